#include "support/failing_flash.h"

#include "base/try.h"

struct failing_flash failing_flash;

kb_status failing_flash_answer(void)
{
    const struct failing_flash *cue = &failing_flash;

    failing_flash.count++;
    if (cue->at_each_access)
        cue->at_each_access();
    if (cue->count < cue->first)
        return KB_OK;
    return cue->how == KB_FLASH_DEAD || cue->count - cue->first < cue->length ? cue->how : KB_OK;
}

static kb_status read_flash(const struct kb_flash *flash, uint32_t address, void *bytes,
                            uint32_t size)
{
    if (!failing_flash.spares_reads)
        KB_TRY(failing_flash_answer());
    return sim_flash_driver.read(flash, address, bytes, size);
}

/* A damaged word has taken its program or erase, as far as anyone knows. */
static kb_status program_flash(const struct kb_flash *flash, uint32_t address, const void *bytes,
                               uint32_t size)
{
    kb_status answer = failing_flash_answer();
    if (answer != KB_FLASH_DEAD)
        KB_TRY(sim_flash_driver.program(flash, address, bytes, size));
    return answer;
}

static kb_status erase_flash(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    kb_status answer = failing_flash_answer();
    if (answer != KB_FLASH_DEAD)
        KB_TRY(sim_flash_driver.erase(flash, address, size));
    return answer;
}

static const struct kb_flash_driver failing_driver = {read_flash, program_flash, erase_flash, NULL};

static void replace_driver(struct sim_device *device, const struct kb_flash_driver *old,
                           const struct kb_flash_driver *new)
{
    for (struct sim_flash *model = device->flashes; model->original; model++)
        if (model->flash.driver == old)
            model->flash.driver = new;
}

kb_status failing_flash_run(struct sim_device *device, const void *action)
{
    failing_flash.count = 0;
    replace_driver(device, &sim_flash_driver, &failing_driver);
    kb_status status = (*(sim_action *const *)action)(device, NULL);
    replace_driver(device, &failing_driver, &sim_flash_driver);
    return status;
}
