#include "patch/suffixes.h"

#include "base/bytes.h"

enum { WORD = sizeof(uint64_t), BUCKETS = 1 << 16 };

struct suffixes {
    const uint8_t *text;
    uint32_t buckets[BUCKETS + 1]; /* where those with each hash of three bytes begin */
    bool is_sorted[BUCKETS];
    uint32_t starts[];
};

static uint32_t bucket_of(const uint8_t *start)
{
    return (kb_load_le32(start) << 8) * UINT32_C(0x9e3779b1) >> 16;
}

static uint64_t word_at(const uint8_t *bytes)
{
    return __builtin_bswap64(kb_load_le32(bytes) | (uint64_t)kb_load_le32(bytes + 4) << 32);
}

static inline int compare(const uint8_t *left, const uint8_t *right)
{
    for (uint32_t at = 0; at < SUFFIX_DEPTH; at += WORD)
        if (word_at(left + at) != word_at(right + at))
            return word_at(left + at) < word_at(right + at) ? -1 : 1;
    return 0;
}

static uint64_t key_of(const uint8_t *text, uint32_t start, uint32_t depth)
{
    return depth < SUFFIX_DEPTH ? word_at(text + start + depth) : start;
}

/* Bentley and Sedgewick's multikey quicksort, of suffixes that agree in `depth` bytes. The pivot's
 * place is a hash, so that no pattern in a file makes it quadratic.
 * NOLINTNEXTLINE(misc-no-recursion): about as deep as the logarithm of `count` */
static void sort(const uint8_t *text, uint32_t *starts, uint32_t count, uint32_t depth)
{
    while (count > 1) {
        uint32_t chance = (starts[0] + count) * UINT32_C(0x9e3779b1);
        uint64_t pivot = key_of(text, starts[(uint64_t)chance * count >> 32], depth);
        uint32_t below = 0, above = count;

        for (uint32_t at = 0; at < above;) {
            uint32_t start = starts[at];
            uint64_t key = key_of(text, start, depth);
            uint32_t to = key < pivot ? below++ : key > pivot ? --above : at;
            starts[at] = starts[to];
            starts[to] = start;
            at += key <= pivot;
        }
        sort(text, starts, below, depth);
        sort(text, starts + above, count - above, depth);
        starts += below;
        count = above - below;
        depth += WORD;
    }
}

/* Of a run, such as padding, the first suffix will do. */
static bool is_repeat(const uint8_t *text, uint32_t start, uint32_t stride)
{
    return start && compare(text + start - stride, text + start) == 0;
}

struct suffixes *suffixes_of(const uint8_t *text, uint32_t size, uint32_t stride)
{
    struct suffixes *suffixes = allocate(sizeof *suffixes + (size / stride + 1) * sizeof(uint32_t));
    uint32_t *buckets = suffixes->buckets;

    for (uint32_t start = 0; start < size; start += stride)
        buckets[bucket_of(text + start)] += !is_repeat(text, start, stride);
    for (uint32_t bucket = 1; bucket <= BUCKETS; bucket++)
        buckets[bucket] += buckets[bucket - 1];
    for (uint32_t start = 0; start < size; start += stride)
        if (!is_repeat(text, start, stride))
            suffixes->starts[--buckets[bucket_of(text + start)]] = start;
    suffixes->text = text;
    return suffixes;
}

struct neighbours suffixes_near(struct suffixes *suffixes, const uint8_t *bytes)
{
    uint32_t bucket = bucket_of(bytes), low = 0;
    uint32_t *starts = suffixes->starts + suffixes->buckets[bucket];
    uint32_t count = suffixes->buckets[bucket + 1] - suffixes->buckets[bucket];

    if (!suffixes->is_sorted[bucket])
        sort(suffixes->text, starts, count, 0);
    suffixes->is_sorted[bucket] = true;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare(suffixes->text + starts[middle], bytes) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return (struct neighbours){starts, count, low};
}
