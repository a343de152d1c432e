/* The inverse cipher. It only ever unwraps a key, so it is built from the forward steps. */
#include "base/memory.h"
#include "crypto/aes/planes.h"

static void undo_affine_map(uint32_t planes[8])
{
    uint32_t before[8];
    memcpy(before, planes, sizeof before);
    for (unsigned i = 0; i < 8; i++)
        planes[i] =
            before[(i + 2) % 8] ^ before[(i + 5) % 8] ^ before[(i + 7) % 8] ^ -(5u >> i & 1);
    kb_wipe(before, sizeof before);
}

/* The S-box is an inversion and then an affine map A, so its inverse is A^-1, S-box, A^-1. */
static void undo_sub_bytes(uint32_t planes[8])
{
    undo_affine_map(planes);
    kb_aes_sub_bytes(planes);
    undo_affine_map(planes);
}

/* ShiftRows and MixColumns both have order 4. */
static void undo(void (*step)(uint32_t planes[8]), uint32_t planes[8])
{
    for (unsigned i = 0; i < 3; i++)
        step(planes);
}

void kb_aes_decrypt(const struct kb_aes *aes, uint8_t *blocks, size_t count)
{
    uint32_t planes[8];

    kb_aes_load(planes, blocks, count);
    kb_aes_add_key(planes, aes->round_keys[aes->rounds]);
    for (size_t round = aes->rounds; round--;) {
        undo(kb_aes_shift_rows, planes);
        undo_sub_bytes(planes);
        kb_aes_add_key(planes, aes->round_keys[round]);
        if (round)
            undo(kb_aes_mix_columns, planes);
    }
    kb_aes_store(planes, blocks, count);
}
