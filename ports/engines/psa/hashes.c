#include <psa/crypto.h>

#include "base/memory.h"
#include "crypto/sha2/sha2.h"
#include "engines/psa/engine.h"

struct engine_state {
    psa_hash_operation_t operation;
    psa_status_t status; /* the first failure; nothing is hashed after it */
};

_Static_assert(sizeof(struct engine_state) <= sizeof(struct kb_hash_state),
               "this PSA library needs a larger struct kb_hash_state (keelboot/crypto.h)");

static void start(struct engine_state *engine, psa_algorithm_t algorithm)
{
    engine->operation = psa_hash_operation_init();
    engine->status = psa_crypto_init(); /* does nothing once it has succeeded */
    if (engine->status == PSA_SUCCESS)
        engine->status = psa_hash_setup(&engine->operation, algorithm);
}

static void update(void *state, const uint8_t *bytes, size_t size)
{
    struct engine_state *engine = state;
    if (engine->status == PSA_SUCCESS)
        engine->status = psa_hash_update(&engine->operation, bytes, size);
}

static void finish(struct engine_state *engine, uint8_t *digest, size_t size)
{
    size_t written = 0;
    if (engine->status == PSA_SUCCESS)
        engine->status = psa_hash_finish(&engine->operation, digest, size, &written);
    if (engine->status != PSA_SUCCESS || written != size) {
        psa_hash_abort(&engine->operation);
        memset(digest, KB_FAILED_DIGEST_BYTE, size);
    }
}

#define ENGINE_HASH(bits)                                                                          \
    static void start##bits(void *state)                                                           \
    {                                                                                              \
        start(state, PSA_ALG_SHA_##bits);                                                          \
    }                                                                                              \
    static void finish##bits(void *state, uint8_t *digest)                                         \
    {                                                                                              \
        finish(state, digest, KB_SHA##bits##_SIZE);                                                \
    }                                                                                              \
    const struct kb_hash kb_sha##bits##_psa = {start##bits, update, finish##bits,                  \
                                               KB_SHA##bits##_SIZE}

ENGINE_HASH(256);
ENGINE_HASH(384);
ENGINE_HASH(512);
