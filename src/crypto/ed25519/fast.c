/* From a raw key: one run of doublings, with sliding windows over both scalars. */
#include <stddef.h>

#include "crypto/ed25519/internal.h"
#include "crypto/sha2/sha2.h"

enum {
    BASE_WIDTH = 7,
    KEY_WIDTH = 5,
    BASE_MULTIPLES = 1 << (BASE_WIDTH - 2),
    KEY_MULTIPLES = 1 << (KEY_WIDTH - 2),
};

/* B, 3B, 5B... */
static const struct kb_edwards_addend base_multiples[BASE_MULTIPLES] = {
#include "crypto/ed25519/base_multiples.inc"
};

/* Fills in A, 3A, 5A... from the point A, which is lost. The last entry holds 2A until its turn. */
static void make_multiples(struct kb_edwards_fraction multiples[KEY_MULTIPLES],
                           struct kb_edwards_point *point)
{
    struct kb_edwards_fraction *twice = &multiples[KEY_MULTIPLES - 1];

    kb_edwards_to_fraction(&multiples[0], point);
    kb_edwards_double(point);
    kb_edwards_to_fraction(twice, point);
    for (unsigned i = 1; i < KEY_MULTIPLES; i++) {
        const struct kb_edwards_fraction *step = i == 1 ? &multiples[0] : twice;
        kb_edwards_add(point, &step->addend, false, step->denominator);
        kb_edwards_to_fraction(&multiples[i], point);
    }
}

static unsigned entry_of(int digit)
{
    return (unsigned)(digit < 0 ? -digit : digit) / 2;
}

kb_verdict kb_ed25519_fast_challenged(const struct kb_claim *claim)
{
    struct kb_ed25519_scalars scalars;
    struct kb_edwards_point point;
    struct kb_edwards_fraction key_multiples[KEY_MULTIPLES];
    int8_t s_digits[KB_WINDOW_DIGITS], k_digits[KB_WINDOW_DIGITS];

    if (claim->key_size != KB_ED25519_KEY_SIZE || !kb_ed25519_read_scalars(&scalars, claim) ||
        !kb_edwards_decode(&point, claim))
        return KB_REFUSE;
    make_multiples(key_multiples, &point);
    const unsigned s_count = kb_window_recode(s_digits, scalars.s, BASE_WIDTH);
    const unsigned k_count = kb_window_recode(k_digits, scalars.k, KEY_WIDTH);

    uint32_t left = s_count > k_count ? s_count : k_count;
    uint32_t key_additions = 0;
    kb_edwards_set_neutral(&point);
    while (left) {
        const int8_t s = s_digits[left - 1], k = k_digits[left - 1];
        kb_edwards_double(&point);
        if (s)
            kb_edwards_add(&point, &base_multiples[entry_of(s)], s < 0, NULL);
        if (k) {
            const struct kb_edwards_fraction *multiple = &key_multiples[entry_of(k)];
            kb_edwards_add(&point, &multiple->addend, k > 0, multiple->denominator);
            key_additions++;
        }
        kb_keep_alive(claim);
        left = kb_opaque(left - 1);
    }

    /* A sum that a fault cut short, or left the key out of, is one that anybody can predict. */
    if (kb_opaque(left) || !key_additions)
        return KB_REFUSE;
    return kb_edwards_matches(&point, claim->signature);
}

kb_verdict kb_ed25519_fast(const struct kb_claim *claim)
{
    if (claim->key_size != KB_ED25519_KEY_SIZE)
        return KB_REFUSE;
    return kb_ed25519_challenge(claim, claim->key, &kb_sha512_compact, kb_ed25519_fast_challenged);
}
