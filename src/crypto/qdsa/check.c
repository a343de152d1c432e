/* Whether R is the sum or the difference of X and Y, by the surface's biquadratic forms B.
 *
 * With x, y and r for the points' Hadamard transforms, that is so if for every pair i < j
 *
 *     B_jj r_i^2 + B_ii r_j^2 = 2 B_ij r_i r_j.
 *
 * B_ij has a factor C = -17235603 / 74166950, so both sides are taken times half its denominator.
 */
#include "crypto/qdsa/kummer.h"

enum { C_NUMERATOR = -17235603, C_HALF_DENOMINATOR = 74166950 / 2 };
enum { X, Y, R };

static const int16_t mu_hat[4] = {-33, 11, 17, 49};
static const int16_t kappa[4] = {4697, -5951, -5753, 1991};

/* Two indices, and the two others. */
static const struct pair {
    uint8_t i, j, k, l;
} pairs[KB_KUMMER_EQUATIONS] = {
    {0, 1, 2, 3}, {0, 2, 1, 3}, {0, 3, 1, 2}, {1, 2, 0, 3}, {1, 3, 0, 2}, {2, 3, 0, 1},
};

static void product(struct kb_f127 *out, const struct kb_f127 *a, const struct kb_f127 *b)
{
    *out = *a;
    kb_f127_times(out, b);
}

/* Never inlined, so that its locals do not add to the deepest stack. */
static __attribute__((noinline)) void convolve_squares(struct kb_kummer_check *check)
{
    struct kb_kummer_point squares[2];
    for (unsigned which = X; which <= Y; which++) {
        for (unsigned i = 0; i < 4; i++)
            squares[which].x[i] = check->points[which].x[i];
        kb_f127_square(squares[which].x, kb_kummer_eps_hat);
        kb_f127_negate(&squares[which].x[0]);
    }
    kb_kummer_convolve(&check->diagonal, &squares[X], &squares[Y], kb_f127_multiply);
}

/* B_ii = mu_hat_i (kappa * u * v)_i, where * convolves, u = eps_hat x^2 and v = eps_hat y^2. */
void kb_kummer_check_start(struct kb_kummer_check *check)
{
    kb_f127_reflect((struct kb_f127 *)check->points, 3);
    for (unsigned which = X; which <= R; which++)
        kb_f127_scale(&check->points[which].x[0], -1);
    convolve_squares(check);
    kb_kummer_mix(&check->diagonal, kappa, kb_f127_multiply);
    for (unsigned i = 0; i < 4; i++)
        kb_f127_scale(&check->diagonal.x[i], mu_hat[i] * C_HALF_DENOMINATOR);
}

/* With m for mu_hat:
 *     G    = (m_i m_j - m_k m_l) x_k x_l y_k y_l + m_k m_l (x_i x_j - x_k x_l)(y_i y_j - y_k y_l)
 *     B_ij = C m_i m_j (m_i m_k - m_j m_l)(m_i m_l - m_j m_k) G */
static void off_diagonal_form(struct kb_f127 *form, const struct kb_kummer_point points[2],
                              const struct pair *pair)
{
    const int32_t m_i = mu_hat[pair->i], m_j = mu_hat[pair->j];
    const int32_t m_k = mu_hat[pair->k], m_l = mu_hat[pair->l];
    struct kb_f127 second;
    kb_f127_set(form, m_i * m_j - m_k * m_l);
    kb_f127_set(&second, m_k * m_l);
    for (unsigned which = X; which <= Y; which++) {
        const struct kb_f127 *x = points[which].x;
        struct kb_f127 own, others;
        product(&own, &x[pair->i], &x[pair->j]);
        product(&others, &x[pair->k], &x[pair->l]);
        kb_f127_times(form, &others);
        kb_f127_negate(&others);
        kb_f127_add(&own, &others);
        kb_f127_times(&second, &own);
    }
    kb_f127_add(form, &second);
    kb_f127_scale(form, m_i * m_j * (m_i * m_k - m_j * m_l));
    kb_f127_scale(form, m_i * m_l - m_j * m_k);
    kb_f127_scale(form, C_NUMERATOR);
}

bool kb_kummer_check_sides(struct kb_f127 left[KB_KUMMER_EQUATIONS],
                           struct kb_f127 right[KB_KUMMER_EQUATIONS],
                           const struct kb_kummer_check *check)
{
    const struct kb_kummer_point *points = check->points;
    for (const struct pair *pair = pairs; pair < pairs + KB_KUMMER_EQUATIONS; pair++) {
        const struct kb_f127 *r_i = &points[R].x[pair->i], *r_j = &points[R].x[pair->j];
        struct kb_f127 term;
        product(left, &check->diagonal.x[pair->j], r_i);
        kb_f127_times(left, r_i);
        product(&term, &check->diagonal.x[pair->i], r_j);
        kb_f127_times(&term, r_j);
        kb_f127_add(left, &term);

        off_diagonal_form(right, points, pair);
        kb_f127_times(right, r_i);
        kb_f127_times(right, r_j);
        /* A zero vector, which only a fault can make of a point, would satisfy every equation. */
        if (kb_f127_settle(left++) || kb_f127_settle(right++))
            return false;
    }
    return true;
}
