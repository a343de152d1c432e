/* A swap that leaves alone the pieces that both images share. The parked image then lacks them, and
 * is verified as a patchwork of the two slots. */
#include "base/memory.h"
#include "base/try.h"
#include "storage/area.h"
#include "update/candidates.h"
#include "update/swap.h"

enum { COMPARED_AT_ONCE = 128 };

static bool same_piece(const struct kb_area *one, const struct kb_area *other, struct kb_span piece)
{
    uint8_t ours[COMPARED_AT_ONCE];
    uint8_t theirs[COMPARED_AT_ONCE];

    for (uint32_t at = piece.start; at < piece.end; at += sizeof ours)
        if (kb_area_read(one, at, ours, sizeof ours) != KB_OK ||
            kb_area_read(other, at, theirs, sizeof theirs) != KB_OK ||
            memcmp(ours, theirs, sizeof ours) != 0)
            return false;
    return true;
}

/* Only pieces that lie wholly inside both images count, since only those bytes were verified. The
 * first never does: its header must stand in both slots. */
static void compare(struct kb_boot *boot, unsigned index)
{
    const struct kb_slots *slots = kb_slots_of(boot, index);
    struct kb_record *record = kb_record_of(boot, index);
    uint32_t common = kb_min(record->incoming_size, record->outgoing_size);
    struct kb_area incoming;

    kb_place_area(boot, index, record->place, &incoming);
    memset(record->equal, 0, sizeof record->equal);
    for (uint32_t n = 1; (n + 1) * slots->grain <= common; n++)
        if (same_piece(slots->slot, &incoming,
                       (struct kb_span){n * slots->grain, (n + 1) * slots->grain}))
            record->equal[n / 8] |= (uint8_t)(1U << n % 8);
}

static bool is_equal(struct kb_boot *boot, unsigned index, uint32_t offset)
{
    uint32_t n = offset / kb_slots_of(boot, index)->grain;
    return kb_record_of(boot, index)->equal[n / 8] >> n % 8 & 1;
}

/* A flash that can only be read, whose addresses are offsets in the parked image. */
struct patchwork {
    struct kb_flash flash;
    struct kb_boot *boot;
    unsigned index;
    struct kb_area parked;
};

static kb_status read_patchwork(const struct kb_flash *flash, uint32_t address, void *bytes,
                                uint32_t size)
{
    const struct patchwork *patchwork = (const struct patchwork *)flash;
    const struct kb_slots *slots = kb_slots_of(patchwork->boot, patchwork->index);

    for (uint32_t done = 0, part; done < size; done += part) {
        uint32_t at = address + done;
        bool stayed = is_equal(patchwork->boot, patchwork->index, at);
        part = kb_min(size - done, slots->grain - at % slots->grain);
        KB_TRY(kb_area_read(stayed ? slots->slot : &patchwork->parked, at, (uint8_t *)bytes + done,
                            part));
    }
    return KB_OK;
}

static kb_status check_previous(struct kb_boot *boot, unsigned index)
{
    static const struct kb_flash_driver driver = {.read = read_patchwork};
    const struct kb_slots *slots = kb_slots_of(boot, index);
    struct patchwork patchwork = {
        .flash = {.driver = &driver, .keep_alive = slots->slot->flash->keep_alive},
        .boot = boot,
        .index = index,
    };

    kb_place_area(boot, index, kb_record_of(boot, index)->place ^ 2U, &patchwork.parked);
    const struct kb_area area = {&patchwork.flash, 0, slots->limit};
    kb_status status = kb_verify(boot, index, &area, slots->slot, KB_TO_KEEP);
    kb_image_of(boot, index)->area = patchwork.parked; /* the patchwork ends with this call */
    return status;
}

static const struct kb_differences differences = {compare, is_equal, check_previous};

const struct kb_strategy kb_swap_differences = {
    .resume = kb_swap_resume,
    .change = kb_swap_change,
    .differences = &differences,
};
