#include "factory/rehearsal.h"

#include <string.h>

#include "app/view.h"
#include "base/try.h"
#include "board/settings.h"
#include "images/refusal.h"
#include "images/view.h"
#include "simulation/blank.h"
#include "simulation/device.h"
#include "storage/area.h"

static kb_status run(struct sim_device *device, sim_action *action, const void *argument)
{
    struct sim_result result = sim_run(device, action, argument);
    if (result.end == SIM_BREACH)
        fail("the simulated flash was misused, so nothing was written: %s", device->power.breach);
    return result.status;
}

/* Without padding or trailer, whose place the application may need blank. */
static struct bytes bare_image(const struct firmware *file, uint32_t limit)
{
    struct kb_image image;
    kb_status status = view_open(&image, file->content);

    if (status != KB_OK)
        fail("%s: %s", file->path, refusal_text(status));
    if (image.size > limit)
        fail("%s: the image is %s bytes, and its slot takes %s; sign it with --board", file->path,
             grouped(image.size), grouped(limit));
    return (struct bytes){file->content.data, image.size};
}

static void add_images(struct contents *contents, const struct image_set *set, unsigned slot)
{
    const struct board *board = contents->board;

    for (unsigned i = 0; i < set->count; i++) {
        const struct kb_slots *slots = &board->slots[i];
        uint32_t limit = slot == KB_PRIMARY ? board_running_limit(board, i) : slots->limit;
        uint32_t offset =
            slot == KB_SECONDARY ? slots->places[board->config.layout.staging_place] : 0;
        contents_add(contents, text_of("%simage %s", slot ? "staged " : "", board->images[i].name),
                     kb_area_part(&slots->slot[slot], offset, limit),
                     bare_image(&set->files[i], limit));
    }
}

/* As a probe would, into blank flash. The bootloader itself is no part of the model. */
static kb_status program(struct sim_device *device, const void *argument)
{
    for (const struct content *content = argument; content; content = content->next) {
        struct bytes bytes = content->span.content;
        for (struct sim_flash *model = device->flashes; model->original; model++) {
            const struct kb_area area = {&model->flash, content->span.address,
                                         (uint32_t)bytes.size};
            if (!content->device ||
                (device->config.stages && area.address == device->stages.places.copy[0].address) ||
                model->original != &content->device->flash || area.address < model->first ||
                area.address + area.size > model->first + model->size)
                continue;
            for (uint32_t at = 0, unit = model->flash.write_size; at < area.size; at += unit)
                KB_TRY(kb_area_write(&area, at, bytes.data + at, unit));
        }
    }
    return KB_OK;
}

static bool is_programmed(const struct kb_area *area, uint32_t offset)
{
    return offset < area->size && (*sim_cell(area, offset) & CELL_CONDITION) == CELL_PROGRAMMED;
}

/* Only the units that were programmed, so that the others can still be. */
static void capture(struct contents *contents, const char *title, const struct kb_area *modelled)
{
    for (uint32_t at = 0; at < modelled->size; at++) {
        uint32_t start = at;
        while (is_programmed(modelled, at))
            at++;
        if (at > start)
            contents_add(contents, title,
                         (struct kb_area){sim_flash_of(modelled)->original,
                                          modelled->address + start, at - start},
                         bytes_copy(sim_bytes(modelled, start), at - start));
    }
}

/* With the plain check and no observer: a seal, the record of a full check and a log entry are
 * each about one device, which must make its own. */
static kb_status add_initial_state(struct contents *contents, struct sim_device *device)
{
    const struct kb_config whole = device->config;

    device->config.payload = NULL;
    device->config.observe = NULL;
    KB_TRY(run(device, program, contents->first));
    kb_status status = run(device, sim_boot, NULL);
    device->config = whole;
    KB_TRY(status);

    capture(contents, "initial state", &whole.layout.state);
    for (size_t i = 0; i < whole.layout.image_count; i++)
        capture(contents, "security counter", &whole.layout.images[i].otp);
    return KB_OK;
}

static kb_status request_all(struct sim_device *device, const void *argument)
{
    (void)argument;
    for (unsigned i = 0; i < device->config.layout.image_count; i++)
        KB_TRY(kb_request(&device->config.layout, i, KB_REQUEST_PERMANENT));
    return KB_OK;
}

static kb_status boot_counting_erases(struct sim_device *device, struct kb_version *version,
                                      uint32_t *erases)
{
    sim_take_wear(device);
    KB_TRY(run(device, sim_boot, NULL));
    *erases = sim_take_wear(device).erases;
    *version = device->images[0].header.version;
    return run(device, sim_boot, NULL);
}

static kb_status change_over(struct sim_device *device, struct rehearsal *result, size_t *culprit)
{
    KB_TRY(run(device, request_all, NULL));
    KB_TRY(run(device, sim_boot, NULL));
    result->changeover_erases = sim_take_wear(device).erases;
    for (unsigned i = 0; i < device->config.layout.image_count; i++) {
        struct kb_report report;
        KB_TRY(kb_read_report(&device->config.layout, i, &report));
        *culprit = i;
        if (report.reason != KB_OK && report.reason != KB_COMPANION)
            return report.reason;
    }
    KB_TRY(run(device, sim_boot, NULL));
    result->next_version = device->images[0].header.version;
    return KB_OK;
}

/* By the TLVs, which hold the digest and are never encrypted. */
static bool is_running(const struct sim_device *device, unsigned index, const struct firmware *file)
{
    struct kb_image image;
    const struct kb_area *slot;

    if (view_open(&image, file->content) != KB_OK ||
        kb_app_slot(&device->config.layout, index, true, &slot) != KB_OK)
        return false;
    uint32_t start = image.header.header_size + image.header.payload_size;
    return memcmp(sim_bytes(slot, start), file->content.data + start, image.size - start) == 0;
}

/* Whether the floors that the product has raised keep the test firmware out. */
static bool shuts_out(const struct board *board, const struct firmware *product,
                      const struct firmware *test)
{
    struct kb_image images[2];
    uint32_t counters[2] = {0};

    for (unsigned i = 0; i < 2; i++)
        if (view_open(&images[i], (i ? product : test)->content) != KB_OK ||
            kb_image_value(&images[i], KB_TLV_COUNTER, &counters[i], 4) != KB_OK)
            counters[i] = 0;
    return (board->counter != COUNTER_NONE && counters[1] > counters[0]) ||
           (board_has(board->rules, RULE_VERSION) &&
            kb_version_rank(&images[1].header.version) >
                kb_version_rank(&images[0].header.version));
}

static const char *judge_change(const struct board *board, const struct sim_device *device,
                                const struct image_set *running, const struct image_set *staged)
{
    bool has_floor = board->counter != COUNTER_NONE || board_has(board->rules, RULE_VERSION);

    for (unsigned i = 0; i < staged->count; i++) {
        const struct firmware *product = &staged->files[i], *test = &running->files[i];
        if (!is_running(device, i, product))
            return text_of("%s: refused: after the request, %s would still run; give the product a "
                           "higher version, in which the build number does not count",
                           product->path, test->path);
        if (has_floor && !is_running(device, i, test) && !shuts_out(board, product, test))
            return text_of(
                "%s: refused: %s could be put back on a shipped device; give the product "
                "a higher %s",
                product->path, test->path,
                board->counter != COUNTER_NONE ? "security counter" : "version");
    }
    return NULL;
}

static const char *blame(const struct sim_device *device, const struct image_set *set,
                         kb_status status)
{
    size_t culprit = 0;

    for (size_t i = 0; i < set->count; i++)
        if (device->images[i].verdict != KB_ACCEPT)
            culprit = i;
    const struct kb_header *header = (const struct kb_header *)set->files[culprit].content.data;
    bool encrypted = header->flags & KB_FLAGS_ENCRYPTED && device->config.decryption &&
                     device->config.strategy->traits.home != KB_IN_RAM;
    return text_of("%s: refused: %s%s", set->files[culprit].path, refusal_text(status),
                   encrypted ? "; the primary slot holds plaintext, so sign it with --clear" : "");
}

struct rehearsal rehearse(struct contents *contents, const struct board_trust *trust,
                          const struct image_set *running, const struct image_set *staged)
{
    struct sim_device *device = simulated_device(contents->board);
    struct bytes blank = blank_note(device);
    struct rehearsal result = {0};
    size_t culprit = 0;

    if (staged->count && device->config.erases_unrequested)
        fail("%s: erase-unrequested: the first boot would erase the product before the test "
             "firmware asks for it; set this to `no`, or leave --staged out",
             settings_place(contents->board, "update", "erase-unrequested"));
    sim_trust(device, trust->trust);
    add_images(contents, running, KB_PRIMARY);
    kb_status status = add_initial_state(contents, device);
    if (status == KB_OK) {
        add_images(contents, staged, KB_SECONDARY);
        blank_restore(device, blank);
        status = run(device, program, contents->first);
    }
    if (status == KB_OK)
        status = boot_counting_erases(device, &result.version, &result.first_boot_erases);
    if (status != KB_OK)
        result.refusal = blame(device, running, status);
    else if (staged->count && (status = change_over(device, &result, &culprit)) != KB_OK)
        result.refusal =
            text_of("%s: refused: %s", staged->files[culprit].path, refusal_text(status));
    else
        result.refusal = judge_change(contents->board, device, running, staged);
    return result;
}
