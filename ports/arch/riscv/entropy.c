/* Entropy from the Zkr extension. Its samples are raw, so 512 bits are hashed into each 256. */
#include "arch/riscv/riscv.h"
#include "base/memory.h"
#include "crypto/sha2/sha2.h"
#include "keelboot/cores.h"

enum { STATUS_SHIFT = 30, STATUS_SAMPLE = 2, STATUS_DEAD = 3 };
enum { SAMPLES = 32, BLOCK_SIZE = 32, POLLS_MAX = 1 << 16 };

kb_entropy kb_board_entropy;

static bool gather(uint16_t samples[SAMPLES])
{
    unsigned count = 0;

    for (uint32_t polls = 0; polls < POLLS_MAX && count < SAMPLES; polls++) {
        uint32_t seed = kb_riscv_seed();
        if (seed >> STATUS_SHIFT == STATUS_DEAD)
            return false;
        if (seed >> STATUS_SHIFT == STATUS_SAMPLE)
            samples[count++] = (uint16_t)seed;
    }
    return count == SAMPLES;
}

bool kb_board_entropy(uint8_t *bytes, uint32_t size)
{
    for (uint32_t at = 0; at < size; at += BLOCK_SIZE) {
        uint16_t samples[SAMPLES];
        uint8_t block[BLOCK_SIZE];
        struct kb_hash_state state;

        if (!gather(samples))
            return false;
        kb_sha256_fast.start(&state);
        kb_sha256_fast.update(&state, (const uint8_t *)samples, sizeof samples);
        kb_sha256_fast.finish(&state, block);
        memcpy(bytes + at, block, size - at < BLOCK_SIZE ? size - at : BLOCK_SIZE);
    }
    return true;
}
