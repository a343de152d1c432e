#include "base/memory.h"
#include "crypto/ed25519/comb.h"
#include "crypto/inverse/inverse.h"

static void divide(kb_field quotient, const kb_field numerator, const kb_field inverse)
{
    kb_field_multiply(quotient, numerator, inverse);
    kb_field_canonicalize(quotient);
}

static void to_addend(struct kb_edwards_addend *addend, const struct kb_edwards_point *point)
{
    struct kb_edwards_fraction fraction;
    kb_field inverse;

    kb_edwards_to_fraction(&fraction, point);
    kb_inverse(inverse, fraction.denominator, kb_field_prime, KB_FIELD_WORDS);
    divide(addend->sum, fraction.addend.sum, inverse);
    divide(addend->difference, fraction.addend.difference, inverse);
    divide(addend->product, fraction.addend.product, inverse);
}

/* Fills a table as kb_comb_digit() expects it. `tooth` starts at the table's first tooth and ends
 * at the one after its last. */
static void fill_table(struct kb_edwards_addend *table, unsigned count,
                       struct kb_edwards_point *tooth)
{
    struct kb_edwards_addend teeth[KB_ED25519_LOW_TEETH];

    for (unsigned t = 0; t < count; t++) {
        to_addend(&teeth[t], tooth);
        for (unsigned i = 0; i < KB_ED25519_COLUMNS; i++)
            kb_edwards_double(tooth, KB_BY_MULTIPLYING);
    }

    const unsigned entries = 1U << (count - 1);
    for (unsigned entry = 0; entry < entries; entry++) {
        struct kb_edwards_point sum;
        kb_edwards_set_neutral(&sum);
        for (unsigned t = 0; t < count; t++)
            kb_edwards_add(&sum, &teeth[t], !((entries | entry) >> t & 1), NULL);
        to_addend(&table[entry], &sum);
    }
}

bool kb_ed25519_prepare(uint8_t prepared[KB_ED25519_PREPARED_SIZE],
                        const uint8_t key[KB_ED25519_KEY_SIZE])
{
    struct kb_ed25519_prepared_key *out = (struct kb_ed25519_prepared_key *)prepared;
    const struct kb_claim claim = {.key = key};
    struct kb_edwards_point point;

    if (!kb_edwards_decode_key(&point, &claim))
        return false;
    out->tag = out->closing_tag = KB_ED25519_PREPARED_TAG;
    memcpy(out->raw, key, sizeof out->raw);
    to_addend(&out->comb.point, &point);
    fill_table(out->comb.low, KB_ED25519_LOW_TEETH, &point);
    fill_table(out->comb.high, KB_ED25519_HIGH_TEETH, &point);
    return true;
}
