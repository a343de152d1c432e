/* The production hash BENCH_HASH behind the call that the meter makes. */
#include "keelboot/crypto.h"

#include BENCH_HEADER

void bench_hash(const uint8_t *message, size_t size, uint8_t *digest);

void bench_hash(const uint8_t *message, size_t size, uint8_t *digest)
{
    struct BENCH_STATE state;
    BENCH_HASH.start(&state);
    BENCH_HASH.update(&state, message, size);
    BENCH_HASH.finish(&state, digest);
}
