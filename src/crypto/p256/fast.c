/* Verification with a raw key: sliding windows over both scalars, on one chain of doublings. Both
 * tables are affine, so that every addition is the cheap mixed one. */
#include "crypto/p256/p256.h"
#include "crypto/p256/verify.h"
#include "crypto/scalar/recode.h"

enum { G_WIDTH = 7, Q_WIDTH = 5, Q_ENTRIES = 1 << (Q_WIDTH - 2) };

static const struct kb_p256_affine generator_multiples[1 << (G_WIDTH - 2)] = {
#include "crypto/p256/generator_window.inc"
};

/* Divides each point by its z, with one inversion for all. */
static void make_affine(struct kb_p256_affine *points, kb_p256_element *z, size_t count,
                        const struct kb_claim *claim)
{
    kb_p256_element products[Q_ENTRIES], inverse;

    kb_p256_copy(products[0], z[0]);
    for (size_t i = 1; i < count; i++)
        kb_p256_mul(products[i], products[i - 1], z[i]);
    kb_p256_invert(inverse, products[count - 1]);
    kb_keep_alive(claim);
    for (size_t i = count - 1; i > 0; i--) {
        kb_p256_mul(products[i], products[i - 1], inverse);
        kb_p256_scale(&points[i], products[i]);
        kb_p256_mul(inverse, inverse, z[i]);
    }
    kb_p256_scale(&points[0], inverse);
}

/* From Q in table[0], makes 3Q, 5Q... Scaling by the z of 2Q leads to an isomorphic curve, on which
 * 2Q is affine. The group has prime order, so no addition is exceptional.
 * Not inlined: its stack is free again before the digits need theirs. */
static __attribute__((noinline)) void tabulate(struct kb_p256_affine table[Q_ENTRIES],
                                               const struct kb_claim *claim)
{
    struct kb_p256_point twice, multiple;
    kb_p256_element z[Q_ENTRIES - 1];

    kb_p256_set(&twice, table[0].x, table[0].y);
    kb_p256_double(&twice);
    table[1] = table[0];
    kb_p256_scale(&table[1], twice.z);
    kb_p256_set(&multiple, table[1].x, table[1].y);
    for (size_t i = 1; i < Q_ENTRIES; i++) {
        kb_p256_chord(&multiple, twice.x, twice.y);
        kb_p256_copy(table[i].x, multiple.x);
        kb_p256_copy(table[i].y, multiple.y);
        kb_p256_mul(z[i - 1], multiple.z, twice.z);
        kb_keep_alive(claim);
    }
    make_affine(table + 1, z, Q_ENTRIES - 1, claim);
}

/* The digits are also summed as integers. If a glitch has spoilt the recoding or cut the loop
 * short, that does not give the scalars' low words back. */
static __attribute__((noinline)) kb_verdict sum_and_conclude(struct kb_ecdsa_scalars *scalars,
                                                             const struct kb_p256_affine *key_table,
                                                             const struct kb_claim *claim,
                                                             unsigned *starts)
{
    int8_t of_g[KB_WINDOW_DIGITS], of_q[KB_WINDOW_DIGITS];
    struct kb_p256_point sum = {0};
    uint32_t low_words = 0, turns = 0;

    kb_window_recode(of_g, scalars->of[KB_ECDSA_G], G_WIDTH);
    kb_window_recode(of_q, scalars->of[KB_ECDSA_Q], Q_WIDTH);
    for (size_t i = KB_WINDOW_DIGITS; i--; turns = kb_opaque(turns + 1)) {
        kb_keep_alive(claim);
        if (of_g[i])
            *starts += kb_p256_add_entry(&sum, generator_multiples, of_g[i]);
        if (of_q[i])
            *starts += kb_p256_add_entry(&sum, key_table, of_q[i]);
        if (i)
            kb_p256_double(&sum);
        low_words = 2 * low_words + (uint32_t)(of_g[i] + of_q[i]);
    }
    if (turns != KB_WINDOW_DIGITS ||
        low_words != scalars->of[KB_ECDSA_G][0] + scalars->of[KB_ECDSA_Q][0])
        return KB_REFUSE;
    return kb_p256_conclude(&sum, scalars, claim);
}

static kb_verdict attempt(const struct kb_claim *claim, unsigned *starts)
{
    struct kb_p256_affine key_table[Q_ENTRIES];
    struct kb_ecdsa_scalars scalars;

    if (claim->key_size != KB_P256_KEY_SIZE || !kb_p256_decode(&key_table[0], claim->key))
        return KB_REFUSE;
    tabulate(key_table, claim);
    if (!kb_p256_scalars(&scalars, claim))
        return KB_REFUSE;
    return sum_and_conclude(&scalars, key_table, claim, starts);
}

kb_verdict kb_p256_fast(const struct kb_claim *claim)
{
    return kb_ecdsa_verify(attempt, claim);
}
