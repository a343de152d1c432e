/* The production MAC BENCH_MAC behind the call that the meter makes. */
#include "keelboot/crypto.h"
#include "mac_key.h"

#include BENCH_HEADER

void bench_hash(const uint8_t *message, size_t size, uint8_t *tag)
{
    struct BENCH_STATE state;
    BENCH_MAC.start(&state, bench_key);
    BENCH_MAC.update(&state, message, size);
    BENCH_MAC.finish(&state, tag);
}
