/* The boot sequence: resume, verify, choose, record, jump. */
#include "keelboot/boot.h"

#include "base/try.h"
#include "recovery/entry.h"
#include "update/trial.h"

/* An order on keys, an update, its revert and a fall-back need five. More could only repeat a
 * failure. */
enum { ROUNDS_MAX = 6 };

static kb_status verify_in_place(struct kb_boot *boot, unsigned index)
{
    const struct kb_strategy *strategy = kb_config_of(boot)->strategy;
    const struct kb_area *area = kb_running_slot(boot, index);
    struct kb_area placed;

    if (strategy->place) {
        placed = *area;
        area = &placed;
        KB_TRY(strategy->place(boot, index, &placed));
    }
    KB_TRY(kb_verify(boot, index, area, area, KB_TO_RUN));
    KB_TRY(kb_check_policy_again(boot, index, area));
    return strategy->fits ? strategy->fits(boot, index, &kb_slots_of(boot, index)->window) : KB_OK;
}

static kb_status verify_running(struct kb_boot *boot)
{
    kb_status refusal = KB_OK;

    boot->failed = 0;
    KB_EACH (boot, index, kb_all_images(boot)) {
        kb_status status = verify_in_place(boot, index);
        if (status != KB_OK) {
            boot->failed |= (uint8_t)(1U << index);
            refusal = status;
        }
    }
    return refusal == KB_OK ? kb_verify_set(boot) : refusal;
}

/* The first image's payload if every verdict is KB_ACCEPT, and UINT32_MAX if one is not. No branch
 * is taken on the way, so there is none to skip. */
static uint32_t entry_address(const struct kb_boot *boot)
{
    const struct kb_image *first = kb_image_of(boot, 0);
    uint32_t doubt = kb_opaque(first->verdict) ^ KB_ACCEPT;

    KB_EACH (boot, index, kb_all_images(boot))
        doubt |= kb_opaque(kb_image_of(boot, index)->verdict) ^ KB_ACCEPT;
    return (first->area.address + first->header.header_size) | -((doubt | -doubt) >> 31);
}

static bool change(struct kb_boot *boot, bool to_recover)
{
    const struct kb_config *config = kb_config_of(boot);
    return config->recovery ? kb_recovery_change(boot, to_recover) : config->strategy->change(boot);
}

/* An image's digest goes by the keys that count, and a revert must find the one that was recorded.
 * So no update starts from a verification that came before an order was obeyed. */
static bool keys_changed(const struct kb_boot *boot, uint16_t standing)
{
    return kb_config_of(boot)->keyring && boot->state.now.key_standing != standing;
}

kb_status kb_boot(const struct kb_config *config)
{
    struct kb_boot storage = {.config = config};
    struct kb_boot *boot = kb_pinned(&storage); /* a glitch may shift the stack pointer */
    bool to_recover = config->recovery && kb_recovery_is_asked_for(boot);
    unsigned round = 0;
    uint16_t standing;

    kb_state_load_twice(&boot->state, &config->layout);
    config->strategy->resume(boot);
    do {
        standing = boot->state.now.key_standing;
        boot->running = verify_running(boot);
        if (keys_changed(boot, standing)) /* only by a write that a glitch has sent astray */
            return KB_KEY_RETIRED;
        if (boot->running == KB_OK && boot->state.now.phase == KB_IDLE)
            kb_raise_floors(boot);
    } while (++round < ROUNDS_MAX && (keys_changed(boot, standing) || change(boot, to_recover)));
    if (to_recover || (boot->running != KB_OK && config->recovery && config->recovery->on_failure))
        return kb_recover(boot);
    KB_TRY(boot->running);

    /* A state area that cannot be written stops updates, never a boot. */
    kb_trial_arm(boot);
    kb_state_commit(&boot->state);
    if (config->publish)
        KB_TRY(config->publish(boot));
    config->port.jump(entry_address(boot));
    return KB_OK;
}
