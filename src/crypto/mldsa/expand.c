/* RejNTTPoly of FIPS 204, fused with the product so that no entry of the matrix is ever stored. */
#include "crypto/keccak/keccak.h"
#include "crypto/mldsa/poly.h"

enum { BLOCK_CANDIDATES = KB_SHAKE128_RATE / 3, CANDIDATES_IN_WHOLE_LANES = 8 };

/* Uses `count` candidates, a multiple of four, for up to `room` coefficients, and returns how many
 * it filled. One candidate in a thousand is rejected; its group goes one at a time. */
static size_t use_block(int32_t *w, const int32_t *v, size_t room, const uint32_t *block,
                        size_t count)
{
    size_t filled = 0;
    for (size_t used = 0; used < count && filled < room;) {
        size_t groups = (room - filled < count - used ? room - filled : count - used) / 4;
        if (groups && used % 4 == 0) {
            groups -= kb_mldsa_accumulate(w + filled, v + filled, block + used / 4 * 3, groups);
            filled += 4 * groups;
            used += 4 * groups;
            if (groups)
                continue;
        }
        const uint8_t *bytes = (const uint8_t *)block + 3 * used++;
        int32_t candidate = kb_load_le16(bytes) | (bytes[2] & 0x7f) << 16;
        if (candidate < KB_MLDSA_Q) {
            w[filled] += kb_mldsa_multiply(candidate, v[filled]);
            filled++;
        }
    }
    return filled;
}

void kb_mldsa_add_entry_product(kb_mldsa_poly w, const kb_mldsa_poly v, const uint8_t *rho,
                                unsigned row, unsigned column)
{
    const uint8_t place[2] = {(uint8_t)column, (uint8_t)row};
    struct kb_keccak sponge;
    kb_keccak_start(&sponge, KB_SHAKE128_RATE);
    kb_keccak_absorb(&sponge, rho, KB_MLDSA_RHO_SIZE);
    kb_keccak_absorb(&sponge, place, sizeof place);
    kb_keccak_finish(&sponge, KB_SHAKE_SUFFIX);

    for (size_t filled = 0; filled < KB_MLDSA_N;) {
        size_t room = KB_MLDSA_N - filled;
        size_t count = room + -room % CANDIDATES_IN_WHOLE_LANES;
        if (count > BLOCK_CANDIDATES)
            count = BLOCK_CANDIDATES;
        uint32_t block[KB_SHAKE128_RATE / 4];
        kb_keccak_squeeze(&sponge, (uint8_t *)block, 3 * count);
        filled += use_block(w + filled, v + filled, room, block, count);
    }
}
