/* A write that a power cut has torn can read as erased, so no boot appends to what another boot
 * began: its first write erases the spare half and starts with a snapshot. Marks follow it. The
 * first mark proves that the snapshot was written to its end, and each further one is a step. */
#include "storage/state.h"

#include "base/memory.h"
#include "storage/area.h"
#include "storage/checksum.h"

_Static_assert(sizeof(struct kb_snapshot) <= KB_WRITE_MAX, "a snapshot is one write");

static const struct kb_layout *layout_of(const struct kb_state *state)
{
    return kb_known_layout(state->layout);
}

static uint32_t checksum(const struct kb_state *state)
{
    return kb_checksum(KB_STATE_FORMAT, (const uint32_t *)&state->now, 1,
                       kb_snapshot_size(layout_of(state)) / sizeof(uint32_t));
}

static void pass(struct kb_state *state, uint32_t size)
{
    state->mark += kb_round_up(size, layout_of(state)->state.flash->write_size);
}

/* Reads the snapshot at `half`, and returns its sequence number, or 0 if it is not whole. */
static uint32_t read_snapshot(struct kb_state *state, uint32_t half)
{
    const struct kb_layout *layout = layout_of(state);

    if (kb_area_read(&layout->state, half, &state->now, kb_snapshot_size(layout)) != KB_OK ||
        state->now.format != KB_STATE_FORMAT || state->now.check != checksum(state))
        memset(&state->now, 0, sizeof state->now);
    return state->now.sequence;
}

static uint32_t count_marks(struct kb_state *state, uint32_t half)
{
    const struct kb_area *area = &layout_of(state)->state;
    uint32_t count = 0;
    uint32_t mark;

    state->mark = half;
    pass(state, kb_snapshot_size(layout_of(state)));
    while (state->mark < half + area->size / 2 &&
           kb_area_read(area, state->mark, &mark, sizeof mark) == KB_OK && mark == KB_STATE_MARK) {
        pass(state, sizeof mark);
        count++;
    }
    return count;
}

void kb_state_load(struct kb_state *state, const struct kb_layout *layout)
{
    state->layout = kb_known_layout(layout);
    state->mark_end = 0;

    uint32_t second = layout_of(state)->state.size / 2;
    uint32_t in_first = read_snapshot(state, 0);
    uint32_t in_second = read_snapshot(state, second);
    uint32_t newest = in_first > in_second ? 0 : second;
    bool has_older = in_first && in_second;
    if (!read_snapshot(state, newest)) { /* a torn snapshot can be whole on one reading only */
        newest ^= second;
        has_older = false;
        read_snapshot(state, newest);
    }
    state->spare = newest ^ second;

    if (state->now.sequence) {
        uint32_t marks = count_marks(state, newest);
        if (!marks) {
            /* It may be torn: have it written again, and keep the older one until then. */
            state->now.check++;
            if (has_older)
                state->spare = newest;
            return;
        }
        state->now.step += marks - 1;
    }
    state->now.check = checksum(state);
}

static kb_status append(struct kb_state *state, const void *bytes, uint32_t size)
{
    uint32_t at = state->mark;
    pass(state, size);
    return kb_area_write(&layout_of(state)->state, at, bytes, size);
}

static const uint32_t step_mark = KB_STATE_MARK;

static kb_status write_snapshot(struct kb_state *state)
{
    const struct kb_area *area = &layout_of(state)->state;
    uint32_t start = state->spare ? area->size / 2 : 0; /* a half, even after a glitch */
    uint32_t end = start + area->size / 2;

    if (!area->size)
        return KB_OK;
    if (state->layout != layout_of(state)) /* a glitch has led to something that is no state */
        return KB_FLASH_DAMAGED;
    state->now.format = KB_STATE_FORMAT;
    state->now.sequence++;
    state->now.check = checksum(state);
    state->mark = start;
    state->mark_end = 0;

    kb_status status = kb_area_erase(area, start, end);
    if (status == KB_OK)
        status = append(state, &state->now, kb_snapshot_size(layout_of(state)));
    if (status == KB_OK)
        status = append(state, &step_mark, sizeof step_mark);
    if (status == KB_OK) {
        state->mark_end = end;
        state->spare = area->size / 2 - start;
    } else {
        state->now.check++;
    }
    return status;
}

/* A glitch that sends the erase astray may take the newest snapshot with it, and the write then
 * fails. The floors are in RAM alone at that point, so there is a second try. */
kb_status kb_state_save(struct kb_state *state)
{
    return write_snapshot(state) == KB_OK ? KB_OK : write_snapshot(state);
}

kb_status kb_state_commit(struct kb_state *state)
{
    return state->now.check == checksum(state) ? KB_OK : kb_state_save(state);
}

kb_status kb_state_advance(struct kb_state *state)
{
    state->now.step++;
    if (state->mark >= state->mark_end || append(state, &step_mark, sizeof step_mark) != KB_OK)
        return kb_state_save(state);
    state->now.check = checksum(state);
    return KB_OK;
}
