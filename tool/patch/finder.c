#include "patch/finder.h"

#include <string.h>

#include "base/bytes.h"
#include "patch/suffixes.h"

enum { LENGTH_MIN = 3, LENGTH_MAX = SUFFIX_DEPTH, HASH_BITS = 15, LATEST_REACH = 4096 };

/* Of texts above this size, fewer suffixes are sorted, to save time. */
enum { LARGE_SIZE = 4 << 20, LARGE_STRIDE = 8 };

static const uint8_t latest_lengths[LATEST_KINDS] = {2, 3, 4, 6};

struct finder {
    const struct texts *texts;
    struct suffixes *suffixes;
    uint32_t breadth, hashed;
    struct matches cache[2 * FINDER_LOOKAHEAD];
    uint32_t latest[LATEST_KINDS][1 << HASH_BITS];
};

/* The texts take three times the old file and twice the new one. Of four times each, that leaves
 * the suffixes 3/4 of the old file and 3/2 of the new, and the rest for the route. */
static uint32_t stride_for(const struct texts *texts)
{
    size_t size = (size_t)texts->old_size + texts->new_size;
    size_t room = (size_t)texts->old_size * 3 / 4 + (size_t)texts->new_size * 3 / 2;

    return size > LARGE_SIZE ? LARGE_STRIDE : (uint32_t)(size * sizeof(uint32_t) / (room + 1) + 1);
}

struct finder *finder_new(const struct texts *texts, uint32_t breadth)
{
    struct finder *finder = allocate(sizeof *finder);

    finder->texts = texts;
    finder->suffixes =
        suffixes_of(texts->moved, texts->old_size + texts->new_size, stride_for(texts));
    finder->breadth = breadth;
    memset(finder->cache, 0xff, sizeof finder->cache);
    return finder;
}

void finder_release(struct finder *finder)
{
    release(finder->suffixes);
    release(finder);
}

static uint32_t common_length(const uint8_t *left, const uint8_t *right)
{
    for (uint32_t length = 0; length < LENGTH_MAX; length += 4) {
        uint32_t difference = kb_load_le32(left + length) ^ kb_load_le32(right + length);
        if (difference)
            return length + (uint32_t)__builtin_ctz(difference) / 8;
    }
    return LENGTH_MAX;
}

/* Neighbours in sorted order share the longest starts. Those later in the new file are no use. */
static void add_neighbours(const struct finder *finder, struct matches *matches,
                           struct neighbours near, int32_t step)
{
    const struct texts *texts = finder->texts;
    uint32_t position = matches->position;
    uint32_t end = matches->count + finder->breadth / 2;
    uint32_t rank = near.rank - (step > 0);

    for (uint32_t tries = 4 * finder->breadth; tries && matches->count < end; tries--) {
        rank += (uint32_t)step;
        if (rank >= near.count)
            return;
        uint32_t index = near.starts[rank];
        if (index >= texts->old_size + position)
            continue;
        uint32_t length = common_length(texts->moved + index, texts->wanted + position);
        if (length < LENGTH_MIN)
            return;
        uint32_t shift = source_of_index(texts, index) - position;
        matches->shifts[matches->count++] = shift;
        if (length > matches->longest) {
            matches->longest = length;
            matches->longest_shift = shift;
        }
    }
}

const struct matches *finder_matches(struct finder *finder, uint32_t position)
{
    struct matches *matches = &finder->cache[position % KB_COUNT(finder->cache)];

    if (matches->position != position) {
        matches->position = position;
        matches->count = matches->longest = 0;
        struct neighbours near = suffixes_near(finder->suffixes, finder->texts->wanted + position);
        add_neighbours(finder, matches, near, -1);
        add_neighbours(finder, matches, near, 1);
    }
    return matches;
}

static uint32_t *latest_slot(struct finder *finder, uint64_t start, unsigned kind)
{
    start <<= 8 * (8 - latest_lengths[kind]);
    return &finder->latest[kind][start * UINT64_C(0x9e3779b97f4a7c15) >> (64 - HASH_BITS)];
}

static uint64_t start_at(const struct finder *finder, uint32_t position)
{
    const uint8_t *bytes = finder->texts->wanted + position;
    return kb_load_le32(bytes) | (uint64_t)kb_load_le32(bytes + 4) << 32;
}

void finder_latest(struct finder *finder, uint32_t position, uint32_t shifts[LATEST_KINDS])
{
    uint32_t at =
        position - finder->hashed > LATEST_REACH ? position - LATEST_REACH : finder->hashed;

    for (; at < position; at++) {
        uint64_t start = start_at(finder, at);
#pragma GCC unroll 4
        for (unsigned kind = 0; kind < LATEST_KINDS; kind++)
            *latest_slot(finder, start, kind) = at;
    }
    finder->hashed = position;
    for (unsigned kind = 0; kind < LATEST_KINDS; kind++)
        shifts[kind] =
            KB_SOURCE_NEW + *latest_slot(finder, start_at(finder, position), kind) - position;
}
