/* A download holds a bootloader's image alone, or an application's and then the bootloader's. */
#include "base/bytes.h"
#include "base/try.h"
#include "storage/trailer.h"
#include "update/places.h"
#include "update/requests.h"
#include "update/stages/successor.h"

enum { READINGS = 2 }; /* nothing is refused, or taken for an application, on the word of one */

struct download {
    struct kb_area bootloader;
    struct kb_image companion; /* opened, if there is one */
    bool has_companion;
};

static bool is_bootloader(const struct kb_header *header)
{
    return header->magic == KB_IMAGE_MAGIC &&
           (header->flags & KB_FLAGS_BOOTLOADER) == KB_FLAGS_BOOTLOADER;
}

static bool find_bootloader(struct kb_boot *boot, struct download *download)
{
    struct kb_area *area = &download->bootloader;
    struct kb_header header;

    if (kb_traits_of(boot)->either_slot) {
        *area = kb_area_part(kb_spare_slot(boot, 0), 0, kb_slots_of(boot, 0)->limit);
    } else {
        boot->places[0] = (uint8_t)kb_find_place(boot, 0);
        kb_place_area(boot, 0, boot->places[0], area);
    }
    download->has_companion = false;
    if (kb_area_read_steady(area, 0, &header, sizeof header, KB_STEADY_READINGS) != KB_OK)
        return false;
    if (is_bootloader(&header))
        return true;
    if (kb_image_open(&download->companion, area) != KB_OK)
        return false;
    download->companion.header = header; /* the state will know it by its version */

    uint32_t next = kb_round_up(download->companion.size, KB_COMPANION_ALIGNMENT);
    if (kb_area_read_steady(area, next, &header, sizeof header, READINGS) != KB_OK)
        return false;
    *area = kb_area_part(area, next, area->size - next);
    download->has_companion = true;
    return is_bootloader(&header);
}

static kb_status take_nothing(struct kb_passage *passage, const struct kb_area *bytes)
{
    (void)passage, (void)bytes;
    return KB_OK;
}

/* The running application must have a trailer that it can confirm in once more. A companion must be
 * one that this bootloader can move. */
static kb_status check_trial_is_possible(struct kb_boot *boot, const struct download *download)
{
    struct kb_image *candidate = kb_candidate_of(boot, 0);
    const struct kb_area *slot = kb_running_slot(boot, 0);

    if (boot->requested != 1)
        return KB_NOT_ALONE;
    if (download->has_companion) {
        *candidate = download->companion;
        return kb_pass_candidate(boot, &(struct kb_passage){.use = take_nothing});
    }
    if (kb_image_open(candidate, slot) != KB_OK ||
        !kb_trailer_is_apart(&kb_config_of(boot)->layout, slot, candidate->size))
        return KB_CANNOT_CONFIRM;
    return KB_OK;
}

static kb_status take(struct kb_boot *boot, const struct download *download, uint16_t *standing)
{
    kb_status possible = check_trial_is_possible(boot, download);

    KB_TRY(kb_image_open(kb_candidate_of(boot, 0), &download->bootloader));
    KB_TRY(possible);
    return kb_install_successor(boot, download->has_companion ? &download->companion : NULL,
                                standing);
}

/* While nothing runs, the slot may hold a stand-in too. */
static void refuse(struct kb_boot *boot, const struct download *download)
{
    if (boot->running != KB_OK)
        return;
    KB_EACH (boot, index, boot->requested & (download->has_companion ? ~0U : ~1U)) {
        kb_state_of(boot, index)->report.version =
            index ? (struct kb_version){0} : download->companion.header.version;
        kb_tell(boot, index, KB_REFUSED, KB_COMPANION);
    }
    boot->state.now.head.discarding = boot->requested;
    kb_discard(boot);
}

static void begin_trial(struct kb_boot *boot, struct kb_succession *succession,
                        const struct download *download, uint16_t standing)
{
    struct kb_state_head *head = &boot->state.now.head;
    struct kb_image *candidate = kb_candidate_of(boot, 0);

    succession->phase = KB_TRYING;
    succession->heir = !kb_own_copy(boot);
    succession->boots = 0;
    succession->together = download->has_companion;
    succession->was_on_trial = (uint8_t)head->on_trial;
    succession->standings[kb_own_copy(boot)] = (uint16_t)head->key_standing;
    succession->standings[!kb_own_copy(boot)] = standing;
    if (download->has_companion) {
        *candidate = download->companion;
        candidate->verdict = KB_REFUSE;
    } else {
        head->on_trial |= 1;
        head->discarding = 1;
        head->step = head->changed = 0;
    }
}

static void tell_observer(struct kb_boot *boot, bool done, kb_status status)
{
    const struct kb_config *config = kb_config_of(boot);

    if (config->observe)
        config->observe(boot, &(struct kb_event){.image = kb_candidate_of(boot, 0),
                                                 .purpose = KB_TO_INSTALL,
                                                 .done = done,
                                                 .decrypts = config->decryption,
                                                 .status = status});
}

/* Not inlined, so that none of this is on the stack of an ordinary boot. */
__attribute__((noinline)) enum kb_offer kb_stages_consider(struct kb_boot *boot)
{
    struct download download;
    unsigned readings = READINGS;
    uint16_t standing = 0;

    while (!find_bootloader(boot, &download))
        if (!--readings)
            return KB_OFFERS_NOTHING;
    boot->request_tried = true;
    tell_observer(boot, false, KB_OK);
    kb_status status = take(boot, &download, &standing);
    if (status != KB_OK && find_bootloader(boot, &download))
        status = take(boot, &download, &standing);
    tell_observer(boot, true, status);

    /* A request waits for a flash that is dead, and for the last update to be finished. */
    struct kb_succession *succession = kb_record(&boot->state, KB_RECORD_SUCCESSION, 0);
    if (status == KB_FLASH_DEAD || status == KB_UNFINISHED)
        return KB_OFFERS_NOTHING;
    if (succession->phase == KB_ALONE || !succession->together)
        succession->report = (struct kb_report){kb_candidate_of(boot, 0)->header.version,
                                                status == KB_OK ? KB_ON_TRIAL : KB_REFUSED,
                                                (uint8_t)status, KB_OK, KB_OK};
    if (status != KB_OK) {
        refuse(boot, &download);
        return KB_OFFERS_NOTHING;
    }
    begin_trial(boot, succession, &download, standing);
    return download.has_companion ? KB_OFFERS_BOTH : KB_OFFERS_BOOTLOADER;
}
