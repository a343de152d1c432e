#include "torture/application.h"

#include "torture/download.h"
#include "torture/raw.h"
#include "torture/sighting.h"

enum { SWAP_TYPE_TEST = 2, SWAP_TYPE_PERMANENT = 3 };

static const char *const manner_texts[MANNERS] = {"the library", "an MCUboot application",
                                                  "an MCUboot application with offset"};

struct act {
    struct field *field;
    const struct update *update;
    enum manner manner;
    unsigned images; /* a bit for each, or the index of one */
};

static void perform(sim_action *action, struct act act)
{
    if (act.field->is_running && !act.field->oracle.broken)
        field_run(act.field, action, &act);
}

static bool a_write_has_failed(const struct field *field)
{
    const struct sim_power *power = &field->device->power;
    return power->fail_at && power->fail_at <= power->operations;
}

static uint32_t trailer_sector(const struct field *field, const struct kb_area *slot)
{
    return raw_sector(slot, raw_field_offset(&field->device->config.layout, slot, RAW_SWAP_INFO))
        .start;
}

static bool stage_by_library(struct field *field, const struct update *update, unsigned index)
{
    uint8_t number = update->releases[index];
    const struct release *release = &field->catalog.releases[number];
    struct ledger before = field->oracle.ledger;
    uint32_t operations = field->device->power.operations;
    struct download download = {field, index, number, .as_patch = update->as_patch,
                                .resumes = update->resumes};

    oracle_downloading(&field->oracle, index, number);
    kb_status status = download_begin(&download);
    if (status != KB_OK && !a_write_has_failed(field)) {
        if (operations == field->device->power.operations)
            field->oracle.ledger = before;
        FIELD_TELL(field, "  it may not: %s", kb_status_name(status));
        oracle_staging_refused(&field->oracle, status);
        return false;
    }
    if (status == KB_OK)
        status = download_complete(&download);
    if (status != KB_OK && a_write_has_failed(field))
        return false;
    if (status != KB_OK && !release->flaw)
        oracle_object(&field->oracle, RULE_TAKES, "the download fails: %s", kb_status_text(status));
    oracle_staged(&field->oracle, index, number, a_write_has_failed(field) ? MAYBE : YES,
                  field->terms.stages_at_offset ? PLACE_OFFSET : PLACE_START);
    return true;
}

static void stage_as_mcuboot(struct field *field, const struct update *update, unsigned index)
{
    const struct kb_area *slot = field_slot(field, index, false);
    uint8_t number = update->releases[index];
    struct bytes image = field->catalog.releases[number].sent;
    uint32_t start = update->manner == AS_MCUBOOT_OFFSET ? raw_sector(slot, 0).end : 0;
    uint32_t trailer = trailer_sector(field, slot);

    if (update->erases_slot) {
        oracle_secondary_erasing(&field->oracle, index);
        raw_erase(slot, 0, slot->size);
        oracle_secondary_erased(&field->oracle, index);
    }
    oracle_downloading(&field->oracle, index, number);
    if (!update->erases_slot) {
        raw_erase(slot, trailer, slot->size);
        raw_erase(slot, 0, kb_min(start + (uint32_t)image.size, trailer));
    }
    raw_write(slot, start, image);
    oracle_staged(&field->oracle, index, number, YES, start ? PLACE_OFFSET : PLACE_START);
}

static bool stage(struct field *field, const struct update *update, unsigned index)
{
    struct account *image = &field->oracle.ledger.images[index];
    uint32_t at;

    FIELD_TELL(field, "%s downloads %s as image %u", manner_texts[update->manner],
               release_text(&field->catalog, update->releases[index]), index);
    if (update->manner != BY_LIBRARY)
        stage_as_mcuboot(field, update, index);
    else if (!stage_by_library(field, update, index))
        return false;
    if (!sighting_find(field, field_slot(field, index, false), image->parked.release, &at))
        image->parked.whole = NO;
    return true;
}

static void request_by_library(struct field *field, unsigned index, bool permanent,
                               uint8_t downloaded)
{
    struct ledger before = field->oracle.ledger;
    uint32_t operations = field->device->power.operations;

    oracle_requested(&field->oracle, index, permanent, MAYBE);
    kb_status status = kb_request(&field->device->config.layout, index,
                                  permanent ? KB_REQUEST_PERMANENT : KB_REQUEST_TRIAL);
    if (status == KB_OK) {
        oracle_requested(&field->oracle, index, permanent, YES);
        return;
    }
    FIELD_TELL(field, "  it may not: %s", kb_status_name(status));
    if (operations == field->device->power.operations)
        field->oracle.ledger = before;
    /* The library may take an older image for the way back of a trial. */
    const struct release *releases = field->catalog.releases;
    bool is_older =
        releases[downloaded].version <= releases[before.images[index].running.release].version;
    if (downloaded && !releases[downloaded].flaw && !a_write_has_failed(field) &&
        !(status == KB_IN_TRIAL && (is_older || downloaded == before.images[index].parked.release)))
        oracle_object(&field->oracle, RULE_TAKES, "the request fails: %s", kb_status_text(status));
}

static void request_as_mcuboot(struct field *field, unsigned index, bool permanent)
{
    const struct kb_layout *layout = &field->device->config.layout;
    const struct kb_area *slot = field_slot(field, index, false);
    uint32_t trailer = raw_field_offset(layout, slot, RAW_SWAP_INFO);
    bool was_blank = raw_is_blank(slot, trailer, slot->size - trailer);
    /* Zephyr's permanent request is the trailer of a confirmed image. Half the releases get it. */
    bool as_zephyr = permanent && field->terms.either_slot && field->terms.has_state &&
                     field->oracle.ledger.images[index].staged.release % 2;

    /* In a trailer that is not blank, an old flag may make the request permanent. */
    oracle_requested(&field->oracle, index, permanent || !was_blank, MAYBE);
    if (!raw_set(layout, slot, RAW_MAGIC, 0))
        return;
    if (as_zephyr)
        raw_set(layout, slot, RAW_COPY_DONE, 1);
    if (permanent)
        raw_set(layout, slot, RAW_IMAGE_OK, 1);
    if (!as_zephyr)
        raw_set(layout, slot, RAW_SWAP_INFO,
                (uint8_t)(index << 4 | (permanent ? SWAP_TYPE_PERMANENT : SWAP_TYPE_TEST)));
    if (was_blank)
        oracle_requested(&field->oracle, index, permanent, YES);
}

static kb_status update_device(struct sim_device *device, const void *argument)
{
    const struct act *act = argument;
    const struct update *update = act->update;
    struct field *field = act->field;
    (void)device;

    for (unsigned i = 0; i < field->terms.images; i++)
        if (update->releases[i] && !stage(field, update, i))
            return KB_OK;
    for (unsigned i = 0; i < field->terms.images; i++) {
        bool permanent = update->asking[i] == ASKS_PERMANENT;
        if (update->asking[i] == ASKS_NOTHING || field->terms.unasked)
            continue;
        FIELD_TELL(field, "%s requests image %u %s", manner_texts[update->manner], i,
                   permanent ? "for good" : "for a trial");
        if (update->manner == BY_LIBRARY)
            request_by_library(field, i, permanent, update->releases[i]);
        else
            request_as_mcuboot(field, i, permanent);
    }
    return KB_OK;
}

void application_update(struct field *field, const struct update *update)
{
    perform(update_device, (struct act){.field = field, .update = update});
}

/* Such an application takes an image without a magic for confirmed, and leaves a flag alone that
 * is not blank. */
static bool confirm_as_mcuboot(const struct field *field, unsigned index)
{
    const struct kb_layout *layout = &field->device->config.layout;
    const struct kb_area *slot = field_slot(field, index, true);

    return !raw_is_blank(slot, slot->size - RAW_MAGIC_SIZE, RAW_MAGIC_SIZE) &&
           raw_set(layout, slot, RAW_IMAGE_OK, 1);
}

static kb_status confirm(struct sim_device *device, const void *argument)
{
    const struct act *act = argument;
    struct field *field = act->field;
    const struct ledger *ledger = &field->oracle.ledger;
    unsigned done = 0;

    FIELD_TELL(field, "%s confirms%s", manner_texts[act->manner],
               act->manner != BY_LIBRARY && act->images + 1 < 1U << field->terms.images
                   ? text_of(" the images %#x", act->images)
                   : "");
    oracle_confirmed(&field->oracle, MAYBE);
    if (act->manner == BY_LIBRARY) {
        kb_status status = kb_confirm(&device->config.layout);
        if (status == KB_OK)
            oracle_confirmed(&field->oracle, YES);
        else
            FIELD_TELL(field, "  that fails: %s", kb_status_name(status));
        return status;
    }
    for (unsigned i = 0; i < field->terms.images; i++)
        if (act->images >> i & 1 && confirm_as_mcuboot(field, i))
            done |= 1U << i;
    if (ledger->trial && !(ledger->trial & ~done))
        oracle_confirmed(&field->oracle, YES);
    return KB_OK;
}

void application_confirm(struct field *field, enum manner manner, unsigned images)
{
    perform(confirm, (struct act){.field = field, .manner = manner, .images = images});
}

static kb_status erase_secondary(struct sim_device *device, const void *argument)
{
    const struct act *act = argument;
    const struct kb_area *slot = field_slot(act->field, act->images, false);
    (void)device;

    FIELD_TELL(act->field, "the application erases the secondary slot of image %u", act->images);
    oracle_secondary_erasing(&act->field->oracle, act->images);
    raw_erase(slot, 0, slot->size);
    oracle_secondary_erased(&act->field->oracle, act->images);
    return KB_OK;
}

void application_erase_secondary(struct field *field, unsigned index)
{
    perform(erase_secondary, (struct act){.field = field, .images = index});
}

static kb_status erase_own_trailer(struct sim_device *device, const void *argument)
{
    const struct act *act = argument;
    struct field *field = act->field;
    const struct kb_area *slot = field_slot(field, act->images, true);
    uint8_t running = field->oracle.ledger.images[act->images].running.release;
    (void)device;

    if (field->catalog.releases[running].plain.size > trailer_sector(field, slot))
        return KB_OK;
    FIELD_TELL(field, "the application erases the trailer of running image %u", act->images);
    oracle_own_trailer_erased(&field->oracle);
    raw_erase(slot, trailer_sector(field, slot), slot->size);
    return KB_OK;
}

void application_erase_own_trailer(struct field *field, unsigned index)
{
    perform(erase_own_trailer, (struct act){.field = field, .images = index});
}
