/* From a prepared key: signed combs over both scalars, which leave 22 doublings. */
#include "base/bytes.h"
#include "base/landing.h"
#include "crypto/ed25519/comb.h"
#include "crypto/inverse/inverse.h"
#include "crypto/sha2/sha2.h"

static const struct kb_ed25519_comb base_comb = {
#include "crypto/ed25519/base_comb.inc"
};

enum { TEETH = KB_ED25519_LOW_TEETH + KB_ED25519_HIGH_TEETH };

/* A scalar times the point of a comb. Bit c of row t is the sign of tooth t in column c. */
struct term {
    uint32_t rows[TEETH];
    const struct kb_ed25519_comb *comb;
};

struct room {
    struct kb_ed25519_scalars scalars;
    struct kb_edwards_point sum;
    struct term s, k, k_again;
};

/* `flip` is all ones for the negative of the term, else 0. */
static void start_term(struct term *term, const struct kb_ed25519_comb *comb,
                       const uint32_t *scalar, uint32_t flip)
{
    struct kb_comb recoded;

    kb_comb_recode(&recoded, scalar, KB_SCALAR_WORDS, KB_ED25519_SCALAR_BITS);
    for (unsigned t = 0; t < TEETH; t++)
        term->rows[t] = kb_comb_row(&recoded, t * KB_ED25519_COLUMNS) ^ flip;
    term->comb = comb;
}

/* A table holds the sums whose top sign is +. The others are their negatives. */
static void add_entry(struct kb_edwards_point *sum, const struct kb_edwards_addend *table,
                      uint32_t signs, uint32_t entries)
{
    const bool negate = !(signs & entries);
    kb_edwards_add(sum, &table[(negate ? ~signs : signs) & (entries - 1)], negate, NULL);
}

static void add_column(struct kb_edwards_point *sum, const struct term *term, unsigned column)
{
    const struct kb_ed25519_comb *comb = term->comb;
    uint32_t signs = 0;

#pragma GCC unroll 11
    for (unsigned t = 0; t < TEETH; t++)
        signs |= (term->rows[t] >> column & 1) << t;
    add_entry(sum, comb->low, signs, KB_COUNT(comb->low));
    add_entry(sum, comb->high, signs >> KB_ED25519_LOW_TEETH, KB_COUNT(comb->high));
}

/* Whether R encodes the point, which is lost. */
static kb_verdict matches(struct kb_edwards_point *sum, const struct kb_claim *claim)
{
    struct kb_edwards_point *point = kb_pinned(sum);
    uint32_t *x = point->e, *y = point->h;
    kb_field inverse;

    kb_field_multiply(x, point->e, point->f);
    kb_field_multiply(y, point->g, point->h);
    kb_field_multiply(inverse, point->f, point->g);
    kb_inverse(inverse, inverse, kb_field_prime, KB_FIELD_WORDS);
    kb_field_multiply(x, x, inverse);
    kb_field_multiply(y, y, inverse);
    kb_field_canonicalize(x);

    /* A fault that zeroes a coordinate ends here, where it would match a blank signature. So does
     * one that has led to other memory, which anybody can foresee. */
    if (kb_field_is_zero(y) || point != &KB_LANDING_IN(verifier, struct room)->sum)
        return KB_REFUSE;
    y[KB_FIELD_WORDS - 1] |= x[0] << 31;
    return kb_ed25519_is_r(y, claim);
}

static const struct kb_ed25519_prepared_key *key_of(const struct kb_claim *claim)
{
    const struct kb_ed25519_prepared_key *key = (const struct kb_ed25519_prepared_key *)claim->key;

    if (claim->key_size != sizeof *key || key->tag != KB_ED25519_PREPARED_TAG ||
        key->closing_tag != KB_ED25519_PREPARED_TAG)
        return NULL;
    return key;
}

/* Not inlined, so that its frame is not on the stack while the challenge is hashed. */
__attribute__((noinline)) kb_verdict kb_ed25519_prepared_challenged(const struct kb_claim *claim)
{
    const struct kb_ed25519_prepared_key *key = key_of(claim);
    struct room *room = kb_pinned(KB_LANDING_IN(verifier, struct room));
    struct kb_ed25519_scalars *scalars = &room->scalars;
    struct kb_edwards_point *sum = &room->sum;
    struct term *s = &room->s, *k = &room->k, *k_again = &room->k_again;

    if (!key || !kb_ed25519_read_scalars(scalars, claim))
        return KB_REFUSE;
    start_term(s, &base_comb, scalars->s, 0);
    start_term(k, &key->comb, scalars->k, UINT32_MAX);

    /* Like the challenge, k is derived twice. */
    scalars = kb_pinned(scalars);
    if (!kb_ed25519_read_scalars(scalars, claim))
        return KB_REFUSE;
    start_term(k_again, &key->comb, scalars->k, UINT32_MAX);
    if (kb_same(k->rows, k_again->rows, sizeof k->rows) != KB_ACCEPT)
        return KB_REFUSE;

    uint32_t column = KB_ED25519_COLUMNS;
    kb_edwards_set_neutral(sum);
    for (;;) {
        column = kb_opaque(column - 1);
        add_column(sum, s, column);
        add_column(sum, k, column);
        kb_keep_alive(claim);
        if (!column)
            break;
        kb_edwards_double(sum, KB_BY_MULTIPLYING);
    }

    /* The combs took an even scalar for the odd one above it. */
    if (scalars->s[0] % 2 == 0)
        kb_edwards_add(sum, &base_comb.point, true, NULL);
    if (scalars->k[0] % 2 == 0)
        kb_edwards_add(sum, &key->comb.point, false, NULL);

    /* A sum that a fault cut short is one that anybody can predict. */
    if (kb_opaque(column))
        return KB_REFUSE;
    return matches(sum, claim);
}

kb_verdict kb_ed25519_prepared(const struct kb_claim *claim)
{
    const struct kb_ed25519_prepared_key *key = key_of(claim);

    if (!key)
        return KB_REFUSE;
    return kb_ed25519_challenge(claim, key->raw, &kb_sha512_small, kb_ed25519_prepared_challenged);
}
