/* Euclid's algorithm on (8 L, k), stopped halfway. As Lehmer did, it finds the quotients from the
 * leading 32 bits and applies some 16 bits' worth at a time. A quotient too large for that, about
 * one k in 400, only ends the work early: the result is longer, and as valid. */
#include "crypto/bignum/bignum.h"
#include "crypto/ed25519/internal.h"

enum {
    T_WORDS = 5,
    ROW_WORDS = T_WORDS + KB_SCALAR_WORDS,
    LEADING_MIN = 1 << 16, /* keeps the factors below 2^16, and the error they magnify below this */
    SHIFT_MIN = 126 - 16,  /* so r stops near 2^126, and t <= 8 L / r stays below 2^146 */
};

/* r + t k = 0 modulo 8 L. Row 0 has r > 0, and row 1 has r < 0 in two's complement. So a step only
 * adds one row to the other, and as t cannot overflow, it adds them as one number. */
union row {
    uint32_t words[ROW_WORDS];
    struct {
        uint32_t t[T_WORDS], r[KB_SCALAR_WORDS];
    };
};

/* The magnitude of a new row's r, to within its factors, and how it is made of the old rows. */
struct estimate {
    uint32_t leading, factors[2];
};

static uint32_t bits_from(const union row *row, unsigned shift)
{
    const uint32_t *words = row->r + shift / 32;
    return shift % 32 ? words[0] >> shift % 32 | words[1] << (32 - shift % 32) : words[0];
}

static bool reduce_by(struct estimate *larger, const struct estimate *smaller)
{
    const uint32_t quotient = (larger->leading - LEADING_MIN) / smaller->leading;

    larger->leading -= quotient * smaller->leading;
    larger->factors[0] += quotient * smaller->factors[0];
    larger->factors[1] += quotient * smaller->factors[1];
    return quotient;
}

/* Returns whether it could take a step. Both r are below 2^(shift + 32) in magnitude. */
static bool take_steps(union row rows[2], unsigned shift)
{
    struct estimate estimates[2] = {
        {bits_from(&rows[0], shift), {1, 0}},
        {~bits_from(&rows[1], shift), {0, 1}},
    };
    unsigned larger = estimates[0].leading < estimates[1].leading, steps = 0;
    union row old[2];

    if (estimates[!larger].leading < LEADING_MIN)
        return false;
    for (; reduce_by(&estimates[larger], &estimates[!larger]); larger = !larger)
        steps++;

    for (unsigned i = 0; i < ROW_WORDS; i++) {
        old[0].words[i] = rows[0].words[i];
        old[1].words[i] = rows[1].words[i];
    }
    for (unsigned i = 0; i < 2; i++) {
        kb_limbs_mul_add(rows[i].words, old[i].words, estimates[i].factors[i] - 1, ROW_WORDS);
        kb_limbs_mul_add(rows[i].words, old[!i].words, estimates[i].factors[!i], ROW_WORDS);
    }
    return steps;
}

bool kb_ed25519_shorten(uint32_t r[KB_SCALAR_WORDS], uint32_t t[KB_SCALAR_WORDS],
                        const uint32_t k[KB_SCALAR_WORDS])
{
    union row rows[2];

    for (unsigned i = 0; i < ROW_WORDS; i++)
        rows[0].words[i] = rows[1].words[i] = 0;
    kb_limbs_mul_add(rows[0].r, kb_ed25519_order, 8, KB_SCALAR_WORDS);
    kb_limbs_sub(rows[1].r, rows[1].r, k, KB_SCALAR_WORDS);
    rows[1].t[0] = 1;

    for (unsigned shift = 256 - 32; take_steps(rows, shift) && shift > SHIFT_MIN;) {
        uint32_t leading = bits_from(&rows[0], shift) | ~bits_from(&rows[1], shift);
        for (; leading >> 31 == 0 && shift > SHIFT_MIN; leading <<= 1)
            shift--;
    }

    /* The two t have no common factor, so one is odd. */
    const bool second = rows[1].t[0] & 1;
    const union row *row = &rows[second];
    for (unsigned i = 0; i < KB_SCALAR_WORDS; i++) {
        t[i] = i < T_WORDS ? row->t[i] : 0;
        r[i] = second ? 0 : row->r[i];
    }
    if (second)
        kb_limbs_sub(r, r, row->r, KB_SCALAR_WORDS);
    return second;
}
