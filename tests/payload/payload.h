/* A simulated device with a check by parts, whose settings a test may change. */
#ifndef TESTS_PAYLOAD_H
#define TESTS_PAYLOAD_H

#include "crypto/ed25519/ed25519.h"
#include "keelboot/manifest.h"
#include "keelboot/parts.h"
#include "support/boards.h"
#include "support/rig.h"

static struct sim_device *device;
static struct kb_parts_check check;
static uint64_t entropy_seed;

/* Bytes that the parts' hash has taken, on any thread. */
static _Atomic size_t hashed;

/* The real verifier, but not asked again about what it last accepted. */
static kb_verdict remembering_verifier(const struct kb_claim *claim)
{
    static uint8_t message[32];
    static uint8_t signature[64];

    if (memcmp(message, claim->message, sizeof message) == 0 &&
        memcmp(signature, claim->signature, sizeof signature) == 0)
        return KB_ACCEPT;
    kb_verdict verdict = kb_ed25519_fast(claim);
    if (verdict == KB_ACCEPT) {
        memcpy(message, claim->message, sizeof message);
        memcpy(signature, claim->signature, sizeof signature);
    }
    return verdict;
}

static const struct kb_hash *real_hash;

static void counting_update(void *state, const uint8_t *bytes, size_t size)
{
    hashed += size;
    real_hash->update(state, bytes, size);
}

static bool seeded_entropy(uint8_t *bytes, uint32_t size)
{
    seeded_fill(&entropy_seed, bytes, size);
    return true;
}

/* `payload` is the lines of that section. */
static inline void open_device(const char *strategy, const char *payload)
{
    static struct kb_key key;
    static struct kb_hash counting;
    const char *board = test_board(strategy, "") + strlen("[board]\n");

    device = rig_open(text_of("[board]\nwaives = slot-lock\n%s[payload]\n%s", board, payload));
    key = device->config.trust.keys[0];
    key.form = kb_form_manifest;
    key.verify = remembering_verifier;
    sim_trust(device, (struct kb_trust){.keys = &key, .key_count = 1});

    check = *(const struct kb_parts_check *)device->config.payload;
    real_hash = check.hash.hash;
    counting = *real_hash;
    counting.update = counting_update;
    check.hash.hash = &counting;
    check.entropy = seeded_entropy;
    device->config.payload = &check.check;
    entropy_seed = 1;
}

static inline uint8_t *running_bytes(void)
{
    return sim_bytes(&device->slots[0].slot[KB_PRIMARY], 0);
}

/* As rig_boot(), and `hashed` then tells of this boot alone. */
static inline int boot(void)
{
    hashed = 0;
    return rig_boot(device);
}

#endif
