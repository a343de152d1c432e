#include "board/plan.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "board/areas.h"
#include "images/trailer.h"
#include "keelboot/decrypt.h"
#include "storage/format1.h"
#include "storage/shared.h"
#include "storage/trailer.h"

enum { AREAS_MAX = 2 + 4 * KB_IMAGES_MAX };

/* Sums of offsets inside an area must not overflow. */
#define AREA_SIZE_MAX (UINT32_C(1) << 30)

bool plan_refuse(struct plan *plan, const struct kb_area *area, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(plan->fault.reason, sizeof plan->fault.reason, format, arguments);
    va_end(arguments);
    plan->fault.area = area;
    return false;
}

struct kb_span sector_at(const struct kb_area *area, uint32_t offset)
{
    struct kb_span sector;
    kb_area_sector(area, offset, &sector);
    return sector;
}

static const struct kb_traits *traits_of(const struct plan *plan)
{
    return &plan->config->strategy->traits;
}

static bool check_sectors(const struct kb_area *area, struct plan *plan)
{
    uint32_t unit = area->flash->write_size;

    if (unit == 0 || unit > KB_WRITE_MAX || unit & (unit - 1))
        return plan_refuse(plan, area,
                           "its flash has a write size of %u; that must be 1, 2, 4 ... %d", unit,
                           KB_WRITE_MAX);
    if (area->size == 0 || area->size > AREA_SIZE_MAX)
        return plan_refuse(plan, area, "its size must be from one sector to 1 GiB");
    if (!area_has_boundary(area, 0))
        return plan_refuse(plan, area, "it starts inside the sector at %#x; start it on a boundary",
                           area->address + sector_at(area, 0).start);
    if (!area_has_boundary(area, area->size))
        return plan_refuse(
            plan, area,
            "it ends inside a sector, so an erase would reach beyond it; make it %u bytes",
            sector_at(area, area->size - 1).end);
    for (struct kb_span sector = {0, 0}; sector.end < area->size;) {
        sector = sector_at(area, sector.end);
        if ((sector.end - sector.start) % KB_WRITE_MAX)
            return plan_refuse(
                plan, area,
                "it has a sector of %u bytes; describe small pages in groups of %d bytes",
                sector.end - sector.start, KB_WRITE_MAX);
    }
    return true;
}

static bool check_overlaps(struct plan *plan)
{
    const struct kb_config *config = plan->config;
    const struct kb_area *areas[AREAS_MAX] = {&config->layout.state, &config->layout.scratch};
    size_t count = 2;

    for (unsigned i = 0; i < config->layout.image_count; i++) {
        const struct kb_slots *slots = &config->layout.images[i];
        areas[count++] = &slots->slot[KB_PRIMARY];
        areas[count++] = &slots->slot[KB_SECONDARY];
        areas[count++] = &slots->otp;
        if (traits_of(plan)->home == KB_IN_RAM)
            areas[count++] = &slots->window;
    }
    for (size_t later = 1; later < count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            const struct kb_area *a = areas[earlier];
            const struct kb_area *b = areas[later];
            if (areas_meet(a, b))
                return plan_refuse(plan, b,
                                   "it overlaps the area from %#x to %#x; move one of them",
                                   a->address, a->address + (a->size - 1));
        }
    }
    return true;
}

/* The first thing in the configuration that cannot work without a state area, or NULL. */
static const char *state_user(const struct plan *plan)
{
    const struct kb_config *config = plan->config;

    if (traits_of(plan)->journals)
        return "a swap keeps its progress";
    if (config->counter == &kb_state_counter)
        return "this counter is kept";
    if (traits_of(plan)->unasked && config->layout.image_count > 1)
        return "several images are kept in step";
    if (!traits_of(plan)->reverts)
        return NULL;
    if (config->counter) /* a torn confirmation could raise it, and then read as none */
        return "before a counter rises, the confirmation is stored";
    if (config->trial_boots > 1)
        return "several trial boots are counted";
    return config->layout.image_count > 1 ? "several images are kept in step" : NULL;
}

static bool plan_snapshot(struct plan *plan)
{
    struct kb_layout *layout = &plan->config->layout;
    size_t each = sizeof(struct kb_image_state) + plan->record_bytes;
    size_t most = (sizeof(union kb_snapshot) - sizeof(struct kb_state_head)) / each;
    bool had_keys = plan->config->decryption && traits_of(plan)->journals;

    layout->state_size = (uint16_t)(sizeof(struct kb_state_head) + layout->image_count * each);
    layout->format1_size = (uint16_t)(KB_FORMAT1_HEAD_SIZE +
                                      layout->image_count * (KB_FORMAT1_IMAGE_SIZE +
                                                             (had_keys ? KB_SWAP_KEYS_SIZE : 0)));
    return layout->image_count <= most ||
           plan_refuse(
               plan, NULL,
               "a swap that decrypts can record the keys of %zu images; use fewer, or overwrite",
               most);
}

static bool check_state(struct plan *plan)
{
    const struct kb_config *config = plan->config;
    const struct kb_area *state = &config->layout.state;

    if (!state->size) {
        const char *user = state_user(plan);
        return !user ||
               plan_refuse(plan, NULL, "%s in the state area; add one of two sectors", user);
    }
    if (!check_sectors(state, plan))
        return false;
    if (!area_has_boundary(state, state->size / 2))
        return plan_refuse(
            plan, state,
            "one half must survive while the other is erased; give it two equal halves "
            "of whole sectors");

    uint32_t unit = state->flash->write_size;
    uint32_t half =
        kb_round_up(config->layout.state_size, unit) + 2 * kb_round_up(sizeof(uint32_t), unit);
    return state->size / 2 >= half ||
           plan_refuse(plan, state, "each half must hold %u bytes; make it %u bytes or more", half,
                       2 * half);
}

static bool plan_trailer(struct plan *plan)
{
    struct kb_layout *layout = &plan->config->layout;
    uint16_t least = 8;

    for (unsigned i = 0; i < 2U * layout->image_count; i++)
        if (least < layout->images[i / 2].slot[i % 2].flash->write_size)
            least = layout->images[i / 2].slot[i % 2].flash->write_size;
    uint16_t unit = layout->trailer_unit ? layout->trailer_unit : least;
    if (unit < least || unit > KB_WRITE_MAX || unit & (unit - 1)) {
        plan->fault.number = &layout->trailer_unit;
        return plan_refuse(
            plan, NULL,
            "trailer fields %u bytes apart could share a write unit; use a power of two "
            "from %u to %d",
            unit, least, KB_WRITE_MAX);
    }

    layout->trailer_unit = unit;
    memcpy(layout->trailer_magic, trailer_magic(unit).data, sizeof layout->trailer_magic);
    return true;
}

uint32_t room_apart(const struct plan *plan, const struct kb_area *slot)
{
    uint32_t depth = kb_trailer_depth(&plan->config->layout, KB_SWAP_INFO);
    return slot->size > depth ? sector_at(slot, slot->size - depth).start : 0;
}

/* Why the slot's trailer must be erased while its image stays, or NULL if it never is. */
static const char *why_apart(const struct plan *plan, const struct kb_slots *slots, unsigned slot)
{
    const struct kb_config *config = plan->config;
    const struct kb_area *area = &slots->slot[slot];
    bool has_trials =
        traits_of(plan)->reverts && (slot == KB_PRIMARY || traits_of(plan)->either_slot);

    if (area->size < kb_trailer_depth(&config->layout, KB_SWAP_INFO) ||
        sector_at(area, room_apart(plan, area)).end != area->size)
        return "it spans several sectors";
    if (has_trials && config->trial_boots > 1)
        return "each of several trial boots writes it anew";
    if (has_trials && !config->layout.state.size)
        return "without a state area it is rewritten to start a trial";
    if (slot == KB_SECONDARY && config->layout.image_count > 1 && !config->layout.state.size &&
        !room_apart(plan, area))
        return "without a state area a refused set must keep its requests longer than its headers";
    return NULL;
}

uint32_t room_in(const struct plan *plan, const struct kb_slots *slots, unsigned slot)
{
    const struct kb_area *area = &slots->slot[slot];

    if (why_apart(plan, slots, slot))
        return room_apart(plan, area);
    return area->size - kb_trailer_depth(&plan->config->layout, KB_SWAP_INFO);
}

static bool check_otp(const struct kb_area *otp, struct plan *plan)
{
    if (!otp->size)
        return plan_refuse(plan, NULL, "this counter needs an OTP area for each image; add one");

    uint32_t entry = kb_round_up(2 * sizeof(uint32_t), otp->flash->write_size);
    if ((otp->address - otp->flash->base) % otp->flash->write_size || otp->size < 2 * entry)
        return plan_refuse(plan, otp, "it must start on a write unit and hold %u bytes or more",
                           2 * entry);
    return true;
}

static bool plan_image(struct plan *plan, struct kb_slots *slots)
{
    memset(slots->places, 0, sizeof slots->places);
    slots->limit = traits_of(plan)->home == KB_IN_SLOT ? UINT32_MAX : slots->window.size;
    if (slots->limit < SMALLEST_IMAGE)
        return plan_refuse(plan, NULL,
                           "this strategy needs a window, where each image runs; add one");
    for (unsigned slot = KB_PRIMARY; slot < plan_slot_count(plan->config); slot++) {
        const char *why = why_apart(plan, slots, slot);

        slots->limit = kb_min(slots->limit, room_in(plan, slots, slot));
        if (slots->limit < SMALLEST_IMAGE)
            return plan_refuse(plan, &slots->slot[slot],
                               "the trailer %s, which leaves no room for an image; add sectors",
                               why ? text_of("takes its last sector (%s)", why) : "takes its end");
    }
    if (plan->config->counter == &kb_otp_counter && !check_otp(&slots->otp, plan))
        return false;
    if (plan->plan_slots && !plan->plan_slots(plan, slots))
        return false;
    slots->reaches_trailer = slots->limit > room_apart(plan, &slots->slot[KB_PRIMARY]);
    return true;
}

bool plan_layout(struct plan *plan)
{
    struct kb_layout *layout = &plan->config->layout;

    layout->either_slot = traits_of(plan)->either_slot;
    if (layout->image_count < 1 || layout->image_count > KB_IMAGES_MAX)
        return plan_refuse(plan, NULL, "a board has from 1 to %d images", KB_IMAGES_MAX);
    if (traits_of(plan)->home == KB_IN_BANK && layout->image_count > 1)
        return plan_refuse(plan, NULL,
                           "the banks switch as a whole, so they can hold one image only");
    if (layout->shared_size && layout->shared_size < KB_SHARED_MINIMUM(layout->image_count)) {
        plan->fault.number = &layout->shared_size;
        return plan_refuse(plan, NULL, "the shared area must hold %zu bytes or more",
                           KB_SHARED_MINIMUM(layout->image_count));
    }
    for (unsigned i = 0; i < 2U * layout->image_count; i++)
        if (i % 2 < plan_slot_count(plan->config) &&
            !check_sectors(&plan->images[i / 2].slot[i % 2], plan))
            return false;
    if (layout->scratch.size && !check_sectors(&layout->scratch, plan))
        return false;
    if (!plan_snapshot(plan) || !check_state(plan) || !check_overlaps(plan) || !plan_trailer(plan))
        return false;
    for (unsigned i = 0; i < layout->image_count; i++)
        if (!plan_image(plan, &plan->images[i]))
            return false;
    return true;
}
