/* From a prepared key: signed combs over both scalars, which leave 22 doublings. */
#include "crypto/ed25519/comb.h"
#include "crypto/sha2/sha2.h"

static const struct kb_ed25519_comb base_comb = {
#include "crypto/ed25519/base_comb.inc"
};

/* A scalar times a point, or the negative of that. */
struct term {
    struct kb_comb signs;
    const struct kb_ed25519_comb *comb;
    bool negative;
};

static void add_digit(struct kb_edwards_point *sum, const struct kb_edwards_addend *table,
                      int digit, bool negative)
{
    kb_edwards_add(sum, &table[(digit < 0 ? -digit : digit) >> 1], (digit < 0) != negative, NULL);
}

static void add_column(struct kb_edwards_point *sum, const struct term *term, unsigned column)
{
    const unsigned high = column + KB_ED25519_LOW_TEETH * KB_ED25519_COLUMNS;

    add_digit(sum, term->comb->low,
              kb_comb_digit(&term->signs, column, KB_ED25519_COLUMNS, KB_ED25519_LOW_TEETH),
              term->negative);
    add_digit(sum, term->comb->high,
              kb_comb_digit(&term->signs, high, KB_ED25519_COLUMNS, KB_ED25519_HIGH_TEETH),
              term->negative);
}

static const struct kb_ed25519_prepared_key *key_of(const struct kb_claim *claim)
{
    const struct kb_ed25519_prepared_key *key = (const struct kb_ed25519_prepared_key *)claim->key;

    if (claim->key_size != sizeof *key || key->tag != KB_ED25519_PREPARED_TAG ||
        key->closing_tag != KB_ED25519_PREPARED_TAG)
        return NULL;
    return key;
}

kb_verdict kb_ed25519_prepared_challenged(const struct kb_claim *claim)
{
    const struct kb_ed25519_prepared_key *key = key_of(claim);
    struct kb_ed25519_scalars scalars;
    struct kb_edwards_point sum;
    struct term s, k;

    if (!key || !kb_ed25519_read_scalars(&scalars, claim))
        return KB_REFUSE;
    s.comb = &base_comb;
    s.negative = false;
    kb_comb_recode(&s.signs, scalars.s, KB_ED25519_SCALAR_BITS);
    k.comb = &key->comb;
    k.negative = true;
    kb_comb_recode(&k.signs, scalars.k, KB_ED25519_SCALAR_BITS);

    uint32_t column = KB_ED25519_COLUMNS;
    kb_edwards_set_neutral(&sum);
    for (;;) {
        column = kb_opaque(column - 1);
        add_column(&sum, &s, column);
        add_column(&sum, &k, column);
        kb_keep_alive(claim);
        if (!column)
            break;
        kb_edwards_double(&sum);
    }

    /* The combs took an even scalar for the odd one above it. */
    if (scalars.s[0] % 2 == 0)
        kb_edwards_add(&sum, &base_comb.point, true, NULL);
    if (scalars.k[0] % 2 == 0)
        kb_edwards_add(&sum, &key->comb.point, false, NULL);

    /* A sum that a fault cut short is one that anybody can predict. */
    if (kb_opaque(column))
        return KB_REFUSE;
    return kb_edwards_matches(&sum, claim->signature);
}

kb_verdict kb_ed25519_prepared(const struct kb_claim *claim)
{
    const struct kb_ed25519_prepared_key *key = key_of(claim);

    if (!key)
        return KB_REFUSE;
    return kb_ed25519_challenge(claim, key->raw, &kb_sha512_compact,
                                kb_ed25519_prepared_challenged);
}
