/* Cutting a stream of bytes into blocks, for algorithms that treat their last block specially. */
#ifndef KB_CRYPTO_BLOCKS_H
#define KB_CRYPTO_BLOCKS_H

#include "base/bytes.h"
#include "base/memory.h"

/* Takes `count` blocks, one or more and of any alignment, into the state. */
typedef void kb_absorb(void *state, const uint8_t *blocks, size_t count);

/* Copies by words where the core allows it at any alignment. */
static inline void kb_copy(uint8_t *to, const uint8_t *from, size_t size)
{
    for (; size >= 4; size -= 4, to += 4, from += 4)
        kb_store_le32(to, kb_load_le32(from));
    while (size--)
        to[size] = from[size];
}

/* Absorbs every block that is known not to be the last, from where it lies if it is whole there.
 * The rest waits in `held`, which has *held_size bytes: 1 to block_size, or 0 before any input. */
static inline __attribute__((always_inline)) void
kb_absorb_but_last(kb_absorb *absorb, void *state, size_t block_size, uint8_t *held,
                   uint32_t *held_size, const uint8_t *bytes, size_t size)
{
    while (size) {
        size_t used = *held_size;
        if (used == block_size) {
            absorb(state, held, 1);
            used = 0;
        }
        if (!used && size > block_size) {
            size_t count = (size - 1) / block_size;
            absorb(state, bytes, count);
            bytes += count * block_size;
            size -= count * block_size;
        }
        size_t taken = size < block_size - used ? size : block_size - used;
        *held_size = (uint32_t)(used + taken);
        kb_copy(held + used, bytes, taken);
        bytes += taken;
        size -= taken;
    }
}

#endif
