/* HMAC-SHA-256, with a key of 32 bytes, behind the call that the meter makes. */
#include "crypto/hmac/hmac.h"
#include "crypto/sha2/sha2.h"
#include "mac_key.h"

void bench_hash(const uint8_t *message, size_t size, uint8_t *tag)
{
    struct kb_hmac hmac;
    kb_hmac_start(&hmac, &kb_sha256_fast, KB_SHA256_BLOCK_SIZE, bench_key, sizeof bench_key);
    kb_hmac_update(&hmac, message, size);
    kb_hmac_finish(&hmac, tag);
}
