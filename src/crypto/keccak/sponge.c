/* The fast sponge. A full block is permuted only when more bytes are wanted of it. */
#include "crypto/keccak/permute.h"

enum { LANE = KB_KECCAK_LANE_SIZE };

void kb_keccak_start(struct kb_keccak *sponge, size_t rate)
{
    for (unsigned i = 0; i < KB_KECCAK_LANES; i++)
        sponge->lanes[i] = 0;
    sponge->rate = (uint32_t)rate;
    sponge->position = 0;
}

/* Inlined, so that no frame of its own lies under the permutation's. */
static inline __attribute__((always_inline)) void open_block(struct kb_keccak *sponge)
{
    if (sponge->position == sponge->rate) {
        sponge->position = 0;
        kb_keccak_permute(sponge->lanes);
    }
}

/* Claims the next piece of at most `size` bytes of an open block, and returns its size. A piece is
 * either whole lanes, or shorter than a lane and inside one. */
static size_t claim_piece(struct kb_keccak *sponge, size_t size)
{
    size_t offset = sponge->position % LANE;
    size_t piece = offset ? LANE - offset : sponge->rate - sponge->position;
    if (piece > size)
        piece = size < LANE ? size : size - size % LANE;
    sponge->position += (uint32_t)piece;
    return piece;
}

/* Not inlined, so that its lane does not lie under the permutation's frame. */
static __attribute__((noinline)) void xor_byte(struct kb_keccak *sponge, size_t position,
                                               uint8_t byte)
{
    uint64_t lane = 0;
    ((uint8_t *)&lane)[position % LANE] = byte;
    kb_keccak_xor_lanes(sponge->lanes, position / LANE, (uint8_t *)&lane, 1);
}

void kb_keccak_absorb(struct kb_keccak *sponge, const uint8_t *bytes, size_t size)
{
    while (size) {
        open_block(sponge);
        size_t start = sponge->position;
        size_t piece = claim_piece(sponge, size);
        if (piece >= LANE) {
            kb_keccak_xor_lanes(sponge->lanes, start / LANE, bytes, piece / LANE);
        } else {
            /* Inside the lane, whatever a glitch does to the count. */
            for (size_t i = 0; i < piece; i++)
                xor_byte(sponge, start - start % LANE + (start + i) % LANE, bytes[i]);
        }
        bytes += piece;
        size -= piece;
    }
}

void kb_keccak_finish(struct kb_keccak *sponge, uint8_t suffix)
{
    open_block(sponge);
    xor_byte(sponge, sponge->position, suffix);
    xor_byte(sponge, sponge->rate - 1, 0x80);
    sponge->position = sponge->rate;
}

void kb_keccak_squeeze(struct kb_keccak *sponge, uint8_t *bytes, size_t size)
{
    while (size) {
        open_block(sponge);
        size_t start = sponge->position;
        size_t piece = claim_piece(sponge, size);
        if (piece >= LANE) {
            kb_keccak_read_lanes(sponge->lanes, start / LANE, bytes, piece / LANE);
        } else {
            uint64_t lane;
            kb_keccak_read_lanes(sponge->lanes, start / LANE, (uint8_t *)&lane, 1);
            for (size_t i = 0; i < piece; i++)
                bytes[i] = ((uint8_t *)&lane)[start % LANE + i];
        }
        bytes += piece;
        size -= piece;
    }
}
