/* AES-128-CMAC behind the call that the meter makes. */
#include "base/memory.h"
#include "crypto/aes/aes.h"
#include "mac_key.h"

void bench_hash(const uint8_t *message, size_t size, uint8_t *tag)
{
    struct kb_aes aes;
    struct kb_cmac cmac;
    kb_aes_start(&aes, bench_key, 16);
    kb_cmac_start(&cmac, &aes);
    kb_cmac_update(&cmac, message, size);
    kb_cmac_finish(&cmac, tag);
    kb_wipe(&aes, sizeof aes);
}
