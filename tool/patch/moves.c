#include "patch/moves.h"

#include "base/bytes.h"

/* A miss costs more where it would take a longer field, and where no guess can mend it. A reference
 * that stayed as it was costs only the choice between two forecasts. */
enum { WORTH_MOVED = 14, WORTH_NEAR = 7, WORTH_STILL_CALL = 3, WORTH_STILL = 1 };

enum {
    LEG_MIN = 12, /* shorter legs match by chance */
    VOTING_LEG_MIN = 48,
    DELTA_MAX = 1 << 24,
    VOTERS_MAX = 512,
    VOTES_EACH = 16,
    SAMPLE_MIN =
        16384, /* a sample has room for these, and for one more in each so many new bytes */
    BYTES_PER_MOVE = 32,
};

/* A buffer as an array. */
#define ITEMS(type, buffer)      ((type *)(void *)(buffer).data)
#define ITEM_COUNT(type, buffer) ((buffer).size / sizeof(type))
#define APPEND(type, buffer, ...)                                                                  \
    (*(type *)(void *)buffer_extend(&(buffer), sizeof(type)) = (type){__VA_ARGS__})

/* There is no room for every move. Those of less worth than the quota save up until one can speak
 * for the others, and the quota rises whenever the list is full. */
struct sample {
    struct move *list;
    size_t count, room;
    uint32_t quota, savings;
};

struct witnesses {
    struct sample absolute, relative; /* the relative ones still lack the base */
};

static void keep_if_due(struct sample *sample, struct move move)
{
    if (move.worth < sample->quota) {
        sample->savings += move.worth;
        if (sample->savings < sample->quota)
            return;
        sample->savings -= sample->quota;
        move.worth = sample->quota;
    }
    sample->list[sample->count++] = move;
}

static void hear(struct sample *sample, struct move move)
{
    while (sample->count == sample->room) {
        sample->quota += sample->quota / 4 + 1;
        sample->count = 0;
        for (size_t i = 0; i < sample->room; i++)
            keep_if_due(sample, sample->list[i]);
    }
    keep_if_due(sample, move);
}

/* Whether most of the bytes around a reference are hits, so that it is the same one. */
static bool is_matched(const struct texts *texts, const struct leg *leg, uint32_t position)
{
    uint32_t start = position - leg->position < 8 ? leg->position : position - 8;
    uint32_t end = leg[1].position - position < 12 ? leg[1].position : position + 12;
    uint32_t hits = 0;

    for (uint32_t at = start; at < end; at++)
        hits += is_hit(texts, at, leg->shift);
    return 2 * hits >= end - start;
}

static bool is_plausible(uint32_t delta)
{
    return delta + DELTA_MAX < 2 * DELTA_MAX;
}

static void hear_site(const struct texts *texts, const struct kb_site *site, uint32_t own_delta,
                      uint32_t delta, struct witnesses *witnesses)
{
    bool changed = delta != own_delta;

    if (site->kind == KB_SITE_ABSOLUTE) {
        hear(&witnesses->absolute,
             (struct move){site->target, delta, delta ? WORTH_MOVED : WORTH_STILL});
    } else if (site->kind == KB_SITE_RELATIVE) { /* the map must be right about both ends */
        uint32_t worth = changed ? WORTH_NEAR : WORTH_STILL;
        hear(&witnesses->relative, (struct move){(uint32_t)site->at, own_delta, worth});
        hear(&witnesses->relative, (struct move){site->target, delta, worth});
    } else if (changed || site->target < texts->old_size) {
        hear(&witnesses->relative,
             (struct move){site->target, delta, changed ? WORTH_MOVED : WORTH_STILL_CALL});
    }
}

static void hear_sites(const struct texts *texts, const struct leg *leg, uint32_t end,
                       struct witnesses *witnesses)
{
    struct bytes old_part = {texts->old_file.data, end + leg->shift};
    struct bytes new_part = {texts->new_file.data, end};
    struct kb_site before = {.at = (int32_t)((leg->position + leg->shift + 1) & ~1U) - 2};
    struct kb_site after = {.at = before.at - (int32_t)leg->shift};

    while (leg->shift % 2 == 0 && next_site(texts->machine, old_part, &before, KB_FIND_ALL)) {
        int32_t position = before.at - (int32_t)leg->shift;
        while (after.at < position)
            if (!next_site(texts->machine, new_part, &after, KB_FIND_ALL))
                return;
        uint32_t delta = after.target - before.target;
        if (after.at != position || after.kind != before.kind || !is_plausible(delta) ||
            !is_matched(texts, leg, (uint32_t)position))
            continue;
        hear_site(texts, &before, -leg->shift, delta, witnesses);
    }
}

/* A word that overlaps a site may have changed for that reason, and so is no witness. */
static void hear_words(const struct texts *texts, const struct leg *leg, uint32_t end,
                       struct witnesses *witnesses)
{
    struct bytes old_part = {texts->old_file.data, end + leg->shift};
    uint32_t first = (leg->position + leg->shift + 3) & ~3U;
    struct kb_site site = {.at = first ? (int32_t)first - 4 : -2};
    bool more_sites = next_site(texts->machine, old_part, &site, KB_FIND_ALL);

    for (uint32_t at = first; at + 4 <= old_part.size; at += 4) {
        while (more_sites && (uint32_t)site.at + 4 <= at)
            more_sites = next_site(texts->machine, old_part, &site, KB_FIND_ALL);
        if (more_sites && (uint32_t)site.at < at + 4)
            continue;
        uint32_t value = kb_load_le32(old_part.data + at);
        uint32_t delta = kb_load_le32(texts->new_file.data + (at - leg->shift)) - value;
        /* A change to the upper half alone is mostly another instruction, and counts for little. */
        if (delta == 0 || (is_plausible(delta) && is_matched(texts, leg, at - leg->shift)))
            hear(&witnesses->absolute,
                 (struct move){value, delta, delta % 0x10000 ? WORTH_MOVED : WORTH_STILL});
    }
}

/* A stable radix sort by address. */
static void sort_moves(struct move *moves, size_t count)
{
    const void *mark = allocation_mark();
    struct move *spare = allocate(count * sizeof *spare);

    for (unsigned low = 0; low < 32; low += 8) {
        struct move *from = low % 16 ? spare : moves;
        struct move *to = low % 16 ? moves : spare;
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].address >> low & 255) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].address >> low & 255]++] = from[i];
    }
    release_since(mark);
}

/* A pointer that moved as some leg did may point into that leg, and so votes for a range of bases.
 * Here a move stands for a leg (its delta, its source, its size), or for one end of a range. */
static uint32_t elect_base(struct buffer legs, const struct sample *pointers)
{
    const struct move *leg = ITEMS(struct move, legs);
    size_t leg_count = ITEM_COUNT(struct move, legs);
    size_t voters = 0;
    struct buffer ends = {0};

    sort_moves(ITEMS(struct move, legs), leg_count);
    for (size_t i = 0; i < pointers->count; i++)
        voters += pointers->list[i].delta != 0;
    for (size_t i = 0, seen = 0; i < pointers->count; i++) {
        struct move pointer = pointers->list[i];
        if (!pointer.delta || seen++ % (voters / VOTERS_MAX + 1))
            continue;
        size_t first = 0;
        for (size_t high = leg_count; first < high;) {
            size_t middle = (first + high) / 2;
            if (leg[middle].address < pointer.delta)
                first = middle + 1;
            else
                high = middle;
        }
        for (size_t j = first; j < leg_count && j < first + VOTES_EACH; j++) {
            if (leg[j].address != pointer.delta || pointer.address < leg[j].delta)
                continue;
            uint32_t most = pointer.address - leg[j].delta;
            APPEND(struct move, ends, most < leg[j].worth ? 0 : most - leg[j].worth, 1, 0);
            APPEND(struct move, ends, most + 1, UINT32_MAX, 0);
        }
    }

    const struct move *end = ITEMS(struct move, ends);
    uint32_t base = 0;
    int32_t votes = 0;
    int32_t best = 0;
    sort_moves(ITEMS(struct move, ends), ITEM_COUNT(struct move, ends));
    for (size_t i = 0; i + 1 < ITEM_COUNT(struct move, ends); i++) {
        votes += (int32_t)end[i].delta;
        if (end[i].address == end[i + 1].address)
            continue;
        /* Linkers choose round addresses, which outweighs a few stray votes. */
        uint32_t candidate = roundest(end[i].address, end[i + 1].address - 1);
        int32_t score = votes * (256 + __builtin_ctz(candidate | 1 << 16));
        if (score > best) {
            best = score;
            base = candidate;
        }
    }
    return base;
}

struct moves moves_along(const struct texts *texts, const struct route *route)
{
    size_t room = SAMPLE_MIN + texts->new_size / BYTES_PER_MOVE;
    struct move *list = allocate(2 * room * sizeof *list);
    struct witnesses witnesses = {{.list = list, .room = room},
                                  {.list = list + room, .room = room}};
    const void *mark = allocation_mark();
    struct buffer legs = {0};

    for (const struct leg *leg = route->legs; leg < route->legs + route->count; leg++) {
        uint32_t source = leg->position + leg->shift;
        uint32_t size = leg[1].position - leg->position;
        if (source >= texts->old_size || size < LEG_MIN)
            continue;
        size = size < texts->old_size - source ? size : texts->old_size - source;
        hear_sites(texts, leg, leg->position + size, &witnesses);
        hear_words(texts, leg, leg->position + size, &witnesses);
        if (size >= VOTING_LEG_MIN)
            APPEND(struct move, legs, -leg->shift, source, size);
    }

    struct moves moves = {elect_base(legs, &witnesses.absolute), list, witnesses.absolute.count};
    release_since(mark);
    for (size_t i = 0; i < witnesses.relative.count; i++) {
        list[moves.count] = witnesses.relative.list[i];
        list[moves.count++].address += moves.base;
    }
    sort_moves(list, moves.count);
    return moves;
}
