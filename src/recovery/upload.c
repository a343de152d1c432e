/* An upload is staged in the idle slot and requested, as an application would do it. The next boot
 * verifies and installs it, so it meets the very checks that any update does. */
#include "base/memory.h"
#include "base/try.h"
#include "recovery/session.h"
#include "storage/trailer.h"
#include "update/candidates.h"

kb_status kb_release_idle_slot(struct kb_boot *boot, unsigned index)
{
    if (boot->state.now.phase > KB_TRIAL)
        return KB_UNFINISHED;
    /* Entering recovery has reverted any trial, unless its report gives a reason why not. */
    if (kb_images_on_trial(&boot->state.now) >> index & 1 &&
        kb_record_of(boot, index)->report.reason == KB_OK)
        return KB_IN_TRIAL;
    return kb_state_commit(&boot->state);
}

kb_status kb_request_idle_slot(struct kb_boot *boot, unsigned index, bool permanent)
{
    return kb_trailer_reset(&kb_config_of(boot)->layout, kb_idle_slot(boot, index),
                            permanent ? KB_TRAILER_REQUEST_PERMANENT : KB_TRAILER_REQUEST);
}

/* An image that runs in place is built for one slot. Where neither slot has one that runs, the
 * first is used, unless the header names the other. */
static kb_status choose_slot(struct kb_boot *boot, unsigned index, const struct kb_cbor_item *data)
{
    struct kb_header *header = &kb_image_of(boot, index)->header;
    struct kb_record *record = kb_record_of(boot, index);
    const struct kb_area *slots = kb_slots_of(boot, index)->slot;

    memset(header, 0, sizeof *header);
    memcpy(header, data->content, kb_min(data->number, sizeof *header));
    unsigned wanted = kb_rule_address(boot, index, &slots[KB_PRIMARY]) != KB_OK;
    if (boot->failed >> index & 1 && record->slot == wanted) {
        /* An earlier upload must not come to count as the running image, with no trial. */
        KB_TRY(kb_area_erase(kb_idle_slot(boot, index), 0, 1));
        record->slot ^= 1;
        KB_TRY(kb_state_commit(&boot->state));
    }
    return kb_rule_address(boot, index, kb_idle_slot(boot, index));
}

/* All of the slot is erased, not only what the file needs. A header could otherwise lay TLVs over
 * what is left of older firmware, and the reasons for refusing them would spell it out. */
static kb_status begin(struct kb_session *session, unsigned index, uint32_t size)
{
    struct kb_boot *boot = session->boot;
    struct kb_upload *upload = &session->upload;
    const struct kb_config *config = kb_config_of(boot);
    const struct kb_slots *slots = kb_slots_of(boot, index);

    if (size > slots->slot[KB_PRIMARY].size && size > slots->slot[KB_SECONDARY].size)
        return KB_TOO_LARGE;
    KB_TRY(kb_release_idle_slot(boot, index));
    upload->received = upload->size = 0;
    if (config->layout.mode == KB_MODE_DIRECT && !config->strategy->place)
        KB_TRY(choose_slot(boot, index, &session->arguments[KB_ARG_DATA]));

    const struct kb_area *slot = kb_idle_slot(boot, index);
    KB_TRY(kb_trailer_reset(&config->layout, slot, KB_TRAILER_ERASED));
    KB_TRY(kb_area_erase(slot, 0, slot->size));
    upload->area = kb_area_part(slot, slots->places[config->layout.mode == KB_MODE_SWAP_OFFSET],
                                kb_min(size, slots->limit));
    upload->index = index;
    upload->size = size;
    return KB_OK;
}

static kb_status finish(struct kb_session *session)
{
    const struct kb_upload *upload = &session->upload;

    KB_TRY(kb_image_open(kb_image_of(session->boot, upload->index), &upload->area));
    return kb_request_idle_slot(session->boot, upload->index, kb_recovery_of(session)->permanent);
}

/* Bytes beyond the largest image are dropped: a padded file's trailer never reaches the flash. */
static kb_status take(struct kb_session *session, uint8_t byte)
{
    struct kb_upload *upload = &session->upload;
    uint32_t held = upload->received % sizeof upload->pending;
    uint32_t start = upload->received++ - held;

    upload->pending[held++] = byte;
    if (upload->received == upload->area.size ||
        (upload->received < upload->area.size && held == sizeof upload->pending))
        KB_TRY(kb_area_write(&upload->area, start, upload->pending, held));
    return upload->received == upload->size ? finish(session) : KB_OK;
}

/* Whether a first chunk is of the file that is under way. Keeps its name for the next time. */
static bool resumes(struct kb_upload *upload, const struct kb_cbor_item *name)
{
    bool same = name->number != 0;

    for (uint32_t i = 0; i < sizeof upload->name; i++) {
        uint8_t byte = i < name->number ? name->content[i] : 0;
        same &= upload->name[i] == byte;
        upload->name[i] = byte;
    }
    return same && upload->received < upload->size;
}

unsigned kb_smp_upload(struct kb_session *session)
{
    struct kb_upload *upload = &session->upload;
    const struct kb_cbor_item *data = &session->arguments[KB_ARG_DATA];
    uint32_t offset = session->arguments[KB_ARG_OFF].number;
    uint32_t size = session->arguments[KB_ARG_LEN].number;
    kb_status status = KB_OK;

    if (!session->arguments[KB_ARG_OFF].content || !data->content)
        return KB_RC_INVALID;
    if (offset == 0) {
        if (!size || data->number > size)
            return KB_RC_INVALID;
        /* Some clients count the only image as 1. */
        uint32_t image = session->arguments[KB_ARG_IMAGE].number;
        unsigned index = kb_index(session->boot, image);
        if (image > 1 && image >= kb_config_of(session->boot)->layout.image_count)
            return kb_smp_result_of(session, KB_NO_SUCH_IMAGE);
        if (!resumes(upload, &session->arguments[KB_ARG_SHA]) || size != upload->size ||
            index != upload->index)
            status = begin(session, index, size);
    }
    /* Of a chunk that overlaps, the new part is taken; of a repeat or one after a gap, nothing. */
    if (status == KB_OK && offset <= upload->received) {
        if (data->number > upload->size - offset)
            return KB_RC_INVALID;
        while (status == KB_OK && upload->received - offset < data->number)
            status = take(session, data->content[upload->received - offset]);
    }
    if (status != KB_OK)
        upload->received = upload->size = 0;
    kb_cbor_put_number(&session->reply, "rc", KB_RC_OK);
    kb_cbor_put_number(&session->reply, "off", upload->received);
    return kb_smp_result_of(session, status);
}
