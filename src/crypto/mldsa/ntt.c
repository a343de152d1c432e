/* The number-theoretic transform and its inverse, two layers to a pass. */
#include "crypto/mldsa/poly.h"

/* x zeta, in (-q / 4, 5 q / 4) for any x (Barrett). */
KB_MLDSA_INLINE int32_t twist(int32_t x, struct kb_mldsa_twiddle zeta)
{
    uint32_t quotient = (uint32_t)kb_mldsa_multiply_high(x, zeta.quotient);
    return (int32_t)((uint32_t)x * (uint32_t)zeta.value - quotient * KB_MLDSA_Q);
}

KB_MLDSA_INLINE void forward(int32_t *a, int32_t *b, struct kb_mldsa_twiddle zeta)
{
    int32_t twisted = twist(*b, zeta);
    *b = *a - twisted;
    *a += twisted;
}

KB_MLDSA_INLINE void backward(int32_t *a, int32_t *b, struct kb_mldsa_twiddle zeta)
{
    int32_t difference = *b - *a;
    *a += *b;
    *b = twist(difference, zeta);
}

/* The last pass reduces the one coefficient in four that it does not multiply, so that every result
 * is a sum of three reduced numbers. */
KB_MLDSA_INLINE void forward_pass(int32_t *poly, const struct kb_mldsa_twiddle *zeta, unsigned step)
{
    for (int32_t *x = poly; x != poly + KB_MLDSA_N; x += 3 * step, zeta += 3) {
        const struct kb_mldsa_twiddle outer = zeta[0], low = zeta[1], high = zeta[2];
        for (const int32_t *end = x + step; x != end; x++) {
            int32_t a = x[0], b = x[step], c = x[2 * step], d = x[3 * step];
            if (step == 1)
                a = kb_mldsa_reduce(a);
            forward(&a, &c, outer);
            forward(&b, &d, outer);
            forward(&a, &b, low);
            forward(&c, &d, high);
            x[0] = a, x[step] = b, x[2 * step] = c, x[3 * step] = d;
        }
    }
}

/* Reads the table backwards from `zeta`, since a block's inverse twiddle is minus that of its
 * mirror image. The first pass reduces its sums of four, which leaves room for the other six
 * doublings: 64 times 5 q / 2. */
KB_MLDSA_INLINE void backward_pass(int32_t *poly, const struct kb_mldsa_twiddle *zeta,
                                   unsigned step)
{
    for (int32_t *x = poly; x != poly + KB_MLDSA_N; x += 3 * step, zeta -= 3) {
        const struct kb_mldsa_twiddle outer = zeta[-3], high = zeta[-2], low = zeta[-1];
        for (const int32_t *end = x + step; x != end; x++) {
            int32_t a = x[0], b = x[step], c = x[2 * step], d = x[3 * step];
            backward(&a, &b, low);
            backward(&c, &d, high);
            backward(&a, &c, outer);
            backward(&b, &d, outer);
            x[0] = step == 1 ? kb_mldsa_reduce(a) : a;
            x[step] = b, x[2 * step] = c, x[3 * step] = d;
        }
    }
}

void kb_mldsa_ntt(kb_mldsa_poly poly)
{
    forward_pass(poly, kb_mldsa_twiddles, 64);
    forward_pass(poly, kb_mldsa_twiddles + 3, 16);
    forward_pass(poly, kb_mldsa_twiddles + 15, 4);
    forward_pass(poly, kb_mldsa_twiddles + 63, 1);
}

void kb_mldsa_inverse_ntt(kb_mldsa_poly poly)
{
    backward_pass(poly, kb_mldsa_twiddles + 255, 1);
    backward_pass(poly, kb_mldsa_twiddles + 63, 4);
    backward_pass(poly, kb_mldsa_twiddles + 15, 16);
    backward_pass(poly, kb_mldsa_twiddles + 3, 64);
}
