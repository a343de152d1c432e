#include "base/bytes.h"
#include "crypto/bignum/bignum.h"
#include "crypto/ed25519/internal.h"

enum { WORDS = KB_SCALAR_WORDS };

const uint32_t kb_ed25519_order[WORDS] = {
#include "crypto/ed25519/order.inc"
};

/* 2^256 - L, so that adding it subtracts L. */
static const uint32_t negated_order[WORDS] = {
#include "crypto/ed25519/negated_order.inc"
};

/* Reduces nine words below 2^32 L to the low eight. L is just above 2^252, so the bits from 252 up
 * are the quotient or one more. */
static void reduce_word(uint32_t rest[WORDS + 1])
{
    uint32_t quotient = rest[WORDS] >> 28 ? UINT32_MAX : rest[WORDS] << 4 | rest[WORDS - 1] >> 28;

    kb_limbs_mul_add(rest, negated_order, quotient, WORDS);
    if (rest[WORDS - 1] >> 31)
        kb_limbs_add(rest, rest, kb_ed25519_order, WORDS);
}

/* Reduces the low 16 words, which are lost. */
static void reduce(uint32_t scalar[WORDS], uint32_t wide[2 * WORDS + 1])
{
    wide[2 * WORDS] = 0;
    for (unsigned i = WORDS + 1; i--;)
        reduce_word(wide + i);
    for (unsigned i = 0; i < WORDS; i++)
        scalar[i] = wide[i];
}

void kb_ed25519_scale(uint32_t scalar[WORDS], const uint32_t factor[WORDS])
{
    uint32_t wide[2 * WORDS + 1];

    for (unsigned i = 0; i < WORDS; i++)
        wide[i] = 0;
    for (unsigned i = 0; i < WORDS; i++)
        wide[WORDS + i] = kb_limbs_mul_add(wide + i, scalar, factor[i], WORDS);
    reduce(scalar, wide);
}

bool kb_ed25519_read_scalars(struct kb_ed25519_scalars *scalars, const struct kb_claim *claim)
{
    uint32_t wide[2 * WORDS + 1];

    if (claim->message_size != KB_ED25519_CHALLENGE_SIZE ||
        claim->signature_size != KB_ED25519_SIGNATURE_SIZE)
        return false;

    for (unsigned i = 0; i < 2 * WORDS; i++)
        wide[i] = kb_load_le32(claim->message + 4 * i);
    reduce(scalars->k, wide);
    for (unsigned i = 0; i < WORDS; i++)
        scalars->s[i] = kb_load_le32(claim->signature + KB_FIELD_SIZE + 4 * i);
    return kb_limbs_below(scalars->s, kb_ed25519_order, WORDS);
}
