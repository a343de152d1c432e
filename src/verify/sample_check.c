/* The sampled check: k of the N parts and the vectors, but only of an image that an earlier boot
 * has checked in full, in the same place. Anything else gets the check of every part. */
#include "base/bytes.h"
#include "base/memory.h"
#include "storage/shared.h"
#include "verify/context.h"
#include "verify/parts_pass.h"

/* Each try succeeds more often than not, so a sound source never needs this many for one draw. */
enum { TRIES_MAX = 64 };

struct pool {
    kb_entropy *entropy;
    uint32_t left;
    uint8_t bytes[16];
};

/* A source that repeats one byte is stuck, whatever it reports. */
static bool refill(struct pool *pool)
{
    bool varies = false;

    if (!pool->entropy || !pool->entropy(pool->bytes, sizeof pool->bytes))
        return false;
    for (pool->left = 1; pool->left < sizeof pool->bytes; pool->left++)
        varies |= pool->bytes[pool->left] != pool->bytes[0];
    return varies;
}

/* Uniform below a bound of 1 to 256: a value that is too large is drawn again, never reduced. */
static bool draw_below(struct pool *pool, uint32_t bound, uint32_t *drawn)
{
    uint32_t mask = 0;

    while (mask + 1 < bound)
        mask = 2 * mask + 1;
    for (unsigned tries = 0; tries < TRIES_MAX; tries++) {
        if (!pool->left && !refill(pool))
            return false;
        *drawn = pool->bytes[--pool->left] & mask;
        if (*drawn < bound)
            return true;
    }
    return false;
}

/* The first steps of a Fisher-Yates shuffle, and then the vectors. */
static bool choose(const struct kb_parts_check *check, uint16_t count, uint16_t *chosen)
{
    struct pool pool = {.entropy = check->entropy};

    for (uint16_t i = 0; i < count; i++)
        chosen[i] = i;
    for (uint32_t i = 0; i < check->sample; i++) {
        uint32_t offset;
        if (!draw_below(&pool, count - i, &offset))
            return false;
        uint16_t part = chosen[i + offset];
        chosen[i + offset] = chosen[i];
        chosen[i] = part;
    }
    chosen[check->sample] = count;
    return true;
}

/* KB_NO_PARTS if no sample can be drawn. */
static __attribute__((noinline)) kb_status check_sample(const struct kb_parts_check *check,
                                                        struct kb_image *image,
                                                        const struct kb_trust *trust)
{
    uint16_t chosen[KB_PARTS_MAX];
    struct kb_parts_task task = {check, image, trust, .chosen = chosen, .count = check->sample + 1};
    const struct kb_parts_shape *shape = &task.parts.shape;

    if (kb_parts_open(&task.parts, image, check->hash) != KB_OK || shape->cell != check->cell ||
        shape->count > check->most_parts || shape->count <= check->sample ||
        !choose(check, shape->count, chosen))
        return KB_NO_PARTS;
    return kb_run_task(&task, check->sample + 1);
}

/* Names an authenticated image in its slot. */
static void identify(const struct kb_image *image, uint8_t identity[KB_CHECKED_SIZE])
{
    memcpy(identity, image->digest, KB_CHECKED_SIZE);
    kb_store_le32(identity, kb_load_le32(identity) ^ image->area.address);
}

static bool is_blank(const uint8_t checked[KB_CHECKED_SIZE])
{
    static const uint8_t blank[KB_CHECKED_SIZE];
    return kb_same(checked, blank, sizeof blank) == KB_ACCEPT;
}

/* Stores that the image has had no full check, so that a reset draws no new sample. Nothing else is
 * stored: a strategy may have changed the snapshot in RAM for a step that it has yet to take. */
static __attribute__((noinline)) void latch(struct kb_state *state, unsigned index)
{
    struct kb_state stored = {0};

    kb_state_load_twice(&stored, state->layout);
    memset(stored.now.records[index].checked, 0, KB_CHECKED_SIZE);
    kb_state_commit(&stored);
    state->spare = stored.spare;
    state->mark = stored.mark;
    state->mark_end = stored.mark_end;
    state->now.sequence = stored.now.sequence;
}

static bool is_doubted(const struct kb_boot *boot, unsigned index)
{
    uint32_t part;
    return kb_shared_get(&kb_config_of(boot)->layout, KB_SHARED_DOUBT + index, &part, sizeof part);
}

kb_status kb_check_sample(const struct kb_payload_check *check, struct kb_boot *boot,
                          unsigned index, enum kb_purpose purpose)
{
    const struct kb_parts_check *settings = (const struct kb_parts_check *)check;
    struct kb_image *image = kb_image_of(boot, index);
    uint8_t *checked = boot->state.now.records[index].checked;
    uint8_t identity[KB_CHECKED_SIZE];

    if (purpose == KB_TO_RUN && !is_blank(checked)) {
        kb_status sampled = is_doubted(boot, index)
                                ? KB_PART_DIGEST
                                : check_sample(settings, image, &kb_config_of(boot)->trust);
        identify(image, identity);
        if (sampled == KB_OK && kb_same(identity, checked, sizeof identity) == KB_ACCEPT) {
            image->verdict += kb_same(identity, checked, sizeof identity) != KB_ACCEPT;
            return KB_OK;
        }
        if (sampled != KB_NO_PARTS)
            latch(&boot->state, index);
    }

    /* Other purposes come before a copy, and even the same image is new once it is copied. A swap
     * stores the state before it copies, and an overwrite does not. */
    if (purpose != KB_TO_RUN && kb_config_of(boot)->layout.mode == KB_MODE_OVERWRITE)
        latch(&boot->state, index);
    memset(checked, 0, KB_CHECKED_SIZE);
    kb_status status = kb_authenticate_parts(image, &kb_config_of(boot)->trust, settings);
    bool stays = boot->state.now.phase <= KB_TRIAL; /* not under a swap that waits for its flash */
    if (purpose == KB_TO_RUN && stays && status == KB_OK && image->verdict == KB_ACCEPT)
        identify(image, checked);
    else if (purpose == KB_TO_RUN)
        latch(&boot->state, index);
    return status;
}
