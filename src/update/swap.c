#include "update/swap.h"

#include "base/try.h"
#include "storage/steady.h"
#include "storage/trailer.h"

static unsigned trailer_for(const struct kb_boot *boot, unsigned index)
{
    return boot->state.now.head.on_trial >> index & 1 ? KB_TRAILER_TRIAL : KB_TRAILER_CONFIRMED;
}

/* A trailer that shares the image's last sector is written in that sector's step. */
static kb_status copy(const struct kb_exchange *exchange, const struct kb_area *to,
                      const struct kb_area *from, struct kb_span span)
{
    struct kb_boot *boot = exchange->boot;
    const struct kb_layout *layout = &kb_config_of(boot)->layout;
    const struct kb_area *primary = kb_running_slot(boot, exchange->index);

    if (layout->scratch.size && to != primary && from != primary)
        return kb_area_copy(to, from, span, false);
    KB_TRY(kb_copy_image(boot, exchange->index, to == primary ? KB_INCOMING : KB_OUTGOING, to, from,
                         span));
    if (!kb_slots_of(boot, exchange->index)->reaches_trailer || to != primary ||
        kb_trailer_is_apart(layout, primary, span.end))
        return KB_OK;
    return kb_trailer_write(layout, primary, trailer_for(boot, exchange->index));
}

kb_status kb_swap_step(struct kb_exchange *exchange, const struct kb_area *to,
                       const struct kb_area *from, struct kb_span span)
{
    struct kb_state *state = &exchange->boot->state;
    kb_status status = KB_OK;

    if (exchange->passed++ < state->now.head.step)
        return KB_OK;
    if (!(exchange->reflashed >> kb_index(exchange->boot, exchange->index) & 1))
        KB_RETRY(status, copy(exchange, to, from, span));
    return status == KB_FLASH_DEAD ? status : kb_state_advance(state);
}

/* What lies in the primary slot beyond the incoming image goes if there is no such image, as when
 * an optional one is taken back. So does any plaintext there: TLVs are parked as they are, and one
 * that was made longer after its check would take it along. */
static kb_status erase_remains(struct kb_boot *boot, unsigned index)
{
    const struct kb_slots *slots = kb_slots_of(boot, index);
    const struct kb_image_state *state = kb_state_of(boot, index);
    uint32_t top = slots->limit - 1; /* which a size of 0 also gives, below */
    struct kb_span last = {0, 0};

    if (!kb_config_of(boot)->sources && !(kb_optional_images(boot) && !state->incoming_size))
        return KB_OK;
    if (state->incoming_size)
        kb_area_sector(&slots->slot[KB_PRIMARY], kb_min(state->incoming_size - 1, top), &last);
    return kb_area_erase(&slots->slot[KB_PRIMARY], last.end,
                         kb_min(state->outgoing_size - 1, top) + 1);
}

/* These need no steps of their own: doing them again does no harm. A trial's trailer is written
 * when the trial is armed. */
static kb_status tidy(struct kb_boot *boot, unsigned index)
{
    const struct kb_layout *layout = &kb_config_of(boot)->layout;
    const struct kb_slots *slots = kb_slots_of(boot, index);
    const struct kb_image_state *state = kb_state_of(boot, index);
    kb_status status;

    KB_RETRY(status, erase_remains(boot, index));
    if (status == KB_FLASH_DEAD)
        return status;
    KB_RETRY(status, kb_vacate_place(boot, index));
    if (status == KB_FLASH_DEAD)
        return status;
    if (trailer_for(boot, index) == KB_TRAILER_CONFIRMED)
        kb_trailer_reset(layout, &slots->slot[KB_PRIMARY], state->incoming_size,
                         KB_TRAILER_CONFIRMED);

    uint32_t parked = slots->places[(state->place ^ KB_PARKED) % KB_PLACES];
    return kb_trailer_reset(layout, &slots->slot[KB_SECONDARY],
                            state->outgoing_size ? parked + state->outgoing_size : 0,
                            KB_TRAILER_ERASED);
}

/* Carries the swap that the state describes as far as the flash allows. */
static void run(struct kb_boot *boot, kb_exchanger *exchanger, unsigned reflashed)
{
    struct kb_state_head *head = &boot->state.now.head;
    struct kb_exchange exchange;

    /* On resuming too: the last mark may be torn, and read differently at the next boot. */
    if (kb_state_save(&boot->state) != KB_OK) {
        kb_state_load(&boot->state, &kb_config_of(boot)->layout);
        return;
    }
    exchange.boot = boot;
    exchange.passed = 0;
    exchange.reflashed = reflashed;
    KB_EACH (boot, index, head->changed) {
        const struct kb_image_state *state = kb_state_of(boot, index);
        uint32_t limit = kb_slots_of(boot, index)->limit;

        exchange.index = index;
        exchange.incoming_size = kb_min(state->incoming_size, limit);
        exchange.outgoing_size = kb_min(state->outgoing_size, limit);
        kb_place_area(boot, index, state->place, &exchange.incoming);
        kb_place_area(boot, index, state->place ^ KB_PARKED, &exchange.parked);
        if (exchanger(&exchange) != KB_OK)
            return;
    }
    KB_EACH (boot, index, head->changed & ~reflashed)
        if (tidy(boot, index) == KB_FLASH_DEAD)
            return;
    KB_EACH (boot, index, reflashed)
        kb_tell(boot, index, KB_REFUSED, KB_REFLASHED);
    head->discarding = reflashed;
    head->on_trial &= ~reflashed;
    head->changed &= ~reflashed;
    boot->installed = (uint8_t)head->changed;
    head->step = head->moving = 0;
}

void kb_swap_install(struct kb_boot *boot, kb_exchanger *exchanger)
{
    const struct kb_config *config = kb_config_of(boot);

    for (const struct kb_source *const *source = config->sources; source && *source; source++) {
        KB_EACH (boot, index, (*source)->begin_swap ? boot->state.now.head.changed : 0) {
            if (!kb_is_revert(boot, index) && (*source)->begin_swap(boot, index) != KB_OK) {
                kb_state_load(&boot->state, &config->layout); /* the request waits */
                return;
            }
        }
    }
    boot->state.now.head.moving = true;
    run(boot, exchanger, 0);
}

/* A primary slot that holds a whole image, and neither of the swap's two, has been programmed
 * since, unless a weak cell hid it when the swap began. One of those two comes out whole in one
 * slot or the other if the swap is simply carried on. */
void kb_swap_resume(struct kb_boot *boot, kb_exchanger *exchanger)
{
    unsigned reflashed = 0;

    if (!boot->state.now.head.moving)
        return;
    if (kb_config_of(boot)->observe)
        boot->unobserved = true;
    KB_EACH (boot, index, boot->state.now.head.changed) {
        const struct kb_area *primary = kb_running_slot(boot, index);
        const struct kb_image *found = kb_candidate_of(boot, index);

        if (kb_verify(boot, index, primary, primary, KB_TO_KEEP) == KB_OK &&
            !kb_is_incoming(boot, index, found) && !kb_is_previous(boot, index, found) &&
            kb_area_check_steady(primary, 0, found->size) == KB_OK)
            reflashed |= 1U << index;
    }
    if (kb_config_of(boot)->observe)
        boot->unobserved = false;
    run(boot, exchanger, reflashed);
}
