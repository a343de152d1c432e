/* From a raw key, with half the doublings (Antipa and others, "Accelerated verification of ECDSA
 * signatures"). The equation [S]B - [k]A = R is multiplied by a t for which t and t k are both
 * short:
 *
 *     [t S mod L]B - [t k mod 8L]A - [t - 1]R = R
 *
 * The group's order is 8 L, and t is odd and below L, so this holds exactly when the first does. */
#include "base/landing.h"
#include "crypto/bignum/bignum.h"
#include "crypto/ed25519/internal.h"
#include "crypto/sha2/sha2.h"

enum {
    BASE_WIDTH = 6,
    POINT_WIDTH = 4,
    BASE_MULTIPLES = 1 << (BASE_WIDTH - 2),
    POINT_MULTIPLES = 1 << (POINT_WIDTH - 2),
    HALF = 128, /* where the scalar of B is split */
};

/* P, 3P, 5P... for P = B and for P = 2^HALF B. */
static const struct kb_edwards_addend base_multiples[2][BASE_MULTIPLES] = {
#include "crypto/ed25519/base_multiples.inc"
};

/* A scalar times a point that is known only now, or the negative of that. */
struct term {
    bool negative;
    int8_t digits[KB_WINDOW_DIGITS];
    struct kb_edwards_fraction multiples[POINT_MULTIPLES];
};

struct equation {
    struct term a, r;
    int8_t base_digits[KB_WINDOW_DIGITS];
};

/* What holds S and R as the signature has them. */
struct room {
    struct kb_ed25519_scalars scalars, again;
    struct kb_edwards_point point;
};

static struct room *room(void)
{
    return KB_LANDING_IN(verifier, struct room);
}

/* Fills in P, 3P, 5P... from the point P, which is lost. The last entry holds 2P until its turn. */
static void make_multiples(struct term *term, struct kb_edwards_point *point)
{
    struct kb_edwards_fraction *twice = &term->multiples[POINT_MULTIPLES - 1];
    const struct kb_edwards_fraction *step = term->multiples;

    kb_edwards_to_fraction(term->multiples, point);
    kb_edwards_double(point, KB_BY_SQUARING);
    kb_edwards_to_fraction(twice, point);
    for (unsigned i = 1; i < POINT_MULTIPLES; i++, step = twice) {
        kb_edwards_add(point, &step->addend, false, step->denominator);
        kb_edwards_to_fraction(&term->multiples[i], point);
    }
}

/* Whether t is odd and t k = r (or -r) modulo L, with k read afresh. Only a fault makes it false,
 * and could have left an r that anybody can predict. */
static bool is_sound(const uint32_t *r, const uint32_t *t, bool positive,
                     const struct kb_claim *claim)
{
    struct kb_ed25519_scalars *again = &room()->again;

    if (!kb_ed25519_read_scalars(again, claim))
        return false;
    kb_ed25519_scale(again->k, t);
    if (!positive)
        kb_limbs_sub(again->k, kb_ed25519_order, again->k, KB_SCALAR_WORDS);
    return t[0] & 1 && kb_same(again->k, r, sizeof again->k) == KB_ACCEPT;
}

/* Returns how many digits the sum has to walk, or 0 to refuse. Not inlined, to spare the stack. */
static __attribute__((noinline)) unsigned make_digits(struct equation *equation,
                                                      const struct kb_claim *claim)
{
    struct kb_ed25519_scalars *scalars = &room()->scalars;
    uint32_t t[KB_SCALAR_WORDS], *r = scalars->k;

    if (!kb_ed25519_read_scalars(scalars, claim) || kb_limbs_are_zero(scalars->k, KB_SCALAR_WORDS))
        return 0;
    equation->a.negative = kb_ed25519_shorten(r, t, scalars->k);
    equation->r.negative = true;
    if (!is_sound(r, t, equation->a.negative, claim))
        return 0;
    kb_ed25519_scale(scalars->s, t);
    t[0]--;

    kb_window_recode(equation->base_digits, scalars->s, KB_SCALAR_WORDS, BASE_WIDTH);
    const unsigned of_a = kb_window_recode(equation->a.digits, r, KB_SCALAR_WORDS, POINT_WIDTH);
    const unsigned of_r = kb_window_recode(equation->r.digits, t, KB_SCALAR_WORDS, POINT_WIDTH);
    const unsigned longer = of_a > of_r ? of_a : of_r;
    return longer > HALF ? longer : HALF;
}

static unsigned entry_of(int digit)
{
    return (unsigned)(digit < 0 ? -digit : digit) / 2;
}

static void add_base(struct kb_edwards_point *sum, const struct kb_edwards_addend *table, int digit)
{
    kb_edwards_add(sum, &table[entry_of(digit)], digit < 0, NULL);
}

static void add_term(struct kb_edwards_point *sum, const struct term *term, int digit)
{
    const struct kb_edwards_fraction *multiple = &term->multiples[entry_of(digit)];
    kb_edwards_add(sum, &multiple->addend, (digit < 0) != term->negative, multiple->denominator);
}

/* False if a fault cut the sum short or left the key out, so that anybody could predict it. */
static bool add_up(struct kb_edwards_point *sum, const struct equation *equation, uint32_t left,
                   const struct kb_claim *claim)
{
    uint32_t key_additions = 0;

    kb_edwards_set_neutral(sum);
    for (;;) {
        left = kb_opaque(left - 1);
        if (left < HALF && equation->base_digits[left])
            add_base(sum, base_multiples[0], equation->base_digits[left]);
        if (left < HALF && equation->base_digits[HALF + left])
            add_base(sum, base_multiples[1], equation->base_digits[HALF + left]);
        if (equation->r.digits[left])
            add_term(sum, &equation->r, equation->r.digits[left]);
        if (equation->a.digits[left]) {
            add_term(sum, &equation->a, equation->a.digits[left]);
            key_additions++;
        }
        if (!left)
            return !kb_opaque(left) && key_additions;
        kb_keep_alive(claim);
        kb_edwards_double(sum, KB_BY_SQUARING);
    }
}

/* Puts y + x and y - x over both denominators. */
static void cross_multiply(struct kb_edwards_addend *addend, const kb_field denominator)
{
    kb_field_multiply(addend->sum, addend->sum, denominator);
    kb_field_multiply(addend->difference, addend->difference, denominator);
    kb_field_canonicalize(addend->sum);
    kb_field_canonicalize(addend->difference);
}

kb_verdict kb_ed25519_fast_challenged(const struct kb_claim *claim)
{
    struct equation equation;
    struct kb_edwards_point *point = &room()->point;

    const unsigned length = make_digits(&equation, claim);
    if (!length || claim->key_size != KB_ED25519_KEY_SIZE || !kb_edwards_decode_key(point, claim))
        return KB_REFUSE;
    make_multiples(&equation.a, point);
    if (!kb_edwards_decode(point, claim->signature, claim))
        return KB_REFUSE;
    make_multiples(&equation.r, point);
    if (!add_up(point, &equation, length, claim))
        return KB_REFUSE;

    struct kb_edwards_fraction *computed = equation.a.multiples, *expected = equation.r.multiples;
    kb_field_subtract(computed->denominator, computed->denominator, computed->denominator);
    kb_edwards_to_fraction(computed, point); /* if skipped, leaves that 0 rather than A */
    cross_multiply(&computed->addend, expected->denominator);
    cross_multiply(&expected->addend, computed->denominator);
    if (kb_field_is_zero(computed->denominator) || kb_field_is_zero(expected->denominator))
        return KB_REFUSE; /* only after a fault, and it would equal anything */
    return kb_same(&computed->addend, &expected->addend, 2 * KB_FIELD_SIZE);
}

kb_verdict kb_ed25519_fast(const struct kb_claim *claim)
{
    if (claim->key_size != KB_ED25519_KEY_SIZE)
        return KB_REFUSE;
    return kb_ed25519_challenge(claim, claim->key, &kb_sha512_small, kb_ed25519_fast_challenged);
}
