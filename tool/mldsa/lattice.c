#include "mldsa/lattice.h"

#include "base/memory.h"

enum { CALLEE_STACK_MAX = 8 << 10 };

__attribute__((weak)) void mldsa_reveal(const void *value, size_t size)
{
    (void)value, (void)size;
}

uint32_t mldsa_revealed(uint32_t value)
{
    mldsa_reveal(&value, sizeof value);
    return value;
}

void mldsa_wipe(void *work, size_t size)
{
    uint8_t stack[CALLEE_STACK_MAX];
    kb_wipe(work, size);
    kb_wipe(stack, sizeof stack);
}

void mldsa_hash(struct kb_keccak *sponge, const struct bytes *pieces, size_t count)
{
    kb_keccak_start(sponge, KB_SHAKE256_RATE);
    for (size_t i = 0; i < count; i++)
        kb_keccak_absorb(sponge, pieces[i].data, pieces[i].size);
    kb_keccak_finish(sponge, KB_SHAKE_SUFFIX);
}

void mldsa_expand_row(const struct kb_mldsa_set *set, kb_mldsa_poly *entries, const uint8_t *rho,
                      unsigned row)
{
    kb_mldsa_poly one;
    for (unsigned i = 0; i < KB_MLDSA_N; i++)
        one[i] = KB_MLDSA_2_POW_32;
    for (unsigned column = 0; column < set->columns; column++) {
        memset(entries[column], 0, sizeof *entries);
        kb_mldsa_add_entry_product(entries[column], one, rho, row, column);
    }
}

void mldsa_to_factor(kb_mldsa_poly factor, const kb_mldsa_poly poly)
{
    for (unsigned i = 0; i < KB_MLDSA_N; i++)
        factor[i] = kb_mldsa_multiply(poly[i], KB_MLDSA_2_POW_56);
    kb_mldsa_ntt(factor);
}

int32_t mldsa_centred(int32_t x)
{
    return kb_mldsa_canonical(x + KB_MLDSA_Q / 2) - KB_MLDSA_Q / 2;
}

void mldsa_dot(kb_mldsa_poly sum, kb_mldsa_poly *transforms, kb_mldsa_poly *factors, unsigned count)
{
    for (unsigned i = 0; i < KB_MLDSA_N; i++) {
        int64_t wide = 0;
        for (unsigned j = 0; j < count; j++)
            wide += (int64_t)transforms[j][i] * factors[j][i];
        sum[i] = kb_mldsa_montgomery(wide);
    }
    kb_mldsa_inverse_ntt(sum);
    for (unsigned i = 0; i < KB_MLDSA_N; i++)
        sum[i] = mldsa_centred(sum[i]);
}

uint32_t mldsa_exceeds(const kb_mldsa_poly poly, int32_t bound)
{
    uint32_t signs = 0;
    for (unsigned i = 0; i < KB_MLDSA_N; i++)
        signs |= (uint32_t)(bound - 1 - poly[i]) | (uint32_t)(bound - 1 + poly[i]);
    return signs >> 31;
}
