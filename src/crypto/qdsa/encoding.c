/* Points in 32 bytes.
 *
 * A linear map takes a point to (a, b, 1, z), which is on the surface if k2 z^2 - 2 k3 z + k4 = 0
 * for three polynomials in a and b. The encoding is a and b; the top bit of a's half is t = 1, and
 * that of b's half is the parity of k2 z - k3, which tells the two roots apart. */
#include "base/memory.h"
#include "crypto/qdsa/kummer.h"

enum { Q0 = 3575, Q1 = 9625, Q2 = 4625, Q3 = 12259, Q4 = 11275, Q5 = 7475, Q6 = 6009, Q7 = 43991 };
enum polynomial { K2, K3, K4 };

/* The coefficient of a^i b^j is at [i][j]. */
static const int32_t coefficients[3][3][3] = {
    [K2] = {{(Q4 * Q4), (2 * Q3 * Q1), (Q3 * Q3)},
            {-(2 * Q3 * Q0), -(2 * Q3 * Q2), 0},
            {(Q5 * Q5), 0, 0}},
    [K3] = {{0, (Q3 * Q0), (Q3 * Q2)},
            {-(Q3 * Q1), -(Q6 *Q7), -(Q3 *Q1)},
            {(Q3 * Q2), (Q3 * Q0), 0}},
    [K4] = {{0, 0, (Q5 * Q5)},
            {0, -(2 * Q3 * Q2), -(2 * Q3 * Q0)},
            {(Q3 * Q3), (2 * Q3 * Q1), (Q4 * Q4)}},
};

static const int16_t to_point[4] = {3, 19, 22, -11};
static const int16_t from_point[4] = {1097, 569, 128, -961};

void kb_kummer_convolve(struct kb_kummer_point *out, const struct kb_kummer_point *u,
                        const struct kb_kummer_point *v, kb_f127_product *multiply)
{
    for (unsigned i = 0; i < 4; i++) {
        kb_f127_set(&out->x[i], 0);
        for (unsigned j = 0; j < 4; j++) {
            struct kb_f127 term = u->x[j];
            multiply(&term, &v->x[i ^ j], KB_F127_PLAIN(1));
            kb_f127_add(&out->x[i], &term);
        }
    }
}

void kb_kummer_mix(struct kb_kummer_point *point, const int16_t constants[4],
                   kb_f127_product *multiply)
{
    struct kb_kummer_point u, v;
    for (unsigned i = 0; i < 4; i++) {
        u.x[i] = point->x[i];
        kb_f127_set(&v.x[i], constants[i]);
    }
    kb_kummer_convolve(point, &u, &v, multiply);
}

/* By Horner's rule, in b and then in a. */
static void evaluate(struct kb_f127 *out, enum polynomial which, const struct kb_f127 *a,
                     const struct kb_f127 *b, kb_f127_product *multiply)
{
    kb_f127_set(out, 0);
    for (int i = 2; i >= 0; i--) {
        struct kb_f127 row, coefficient;
        kb_f127_set(&row, coefficients[which][i][2]);
        for (int j = 1; j >= 0; j--) {
            multiply(&row, b, KB_F127_PLAIN(1));
            kb_f127_set(&coefficient, coefficients[which][i][j]);
            kb_f127_add(&row, &coefficient);
        }
        kb_f127_add(out, &row);
        if (i)
            multiply(out, a, KB_F127_PLAIN(1));
    }
}

/* Whether half an encoding holds a value below p. */
static bool load_half(struct kb_f127 *x, const uint8_t *bytes)
{
    memcpy(x, bytes, sizeof *x);
    x->words[3] &= KB_F127_TOP_MASK;
    return !kb_f127_settle(x) || bytes[0] == 0;
}

/* The root with the given parity of D = k3^2 - k2 k4, unless D is zero or has none. */
static bool root_of_discriminant(struct kb_f127 *root, struct kb_f127 k[3], unsigned parity)
{
    struct kb_f127 *discriminant = &k[K4];
    struct kb_f127 square = k[K3];
    kb_f127_square_times(&square, 1);
    kb_f127_times(discriminant, &k[K2]);
    kb_f127_negate(discriminant);
    kb_f127_add(discriminant, &square);
    if (kb_f127_settle(discriminant))
        return false;

    *root = *discriminant;
    kb_f127_square_times(root, 125); /* to the power (p + 1) / 4 */
    if ((root->words[0] & 1) != parity)
        kb_f127_negate(root);
    square = *root;
    kb_f127_square_times(&square, 1);
    return memcmp(&square, discriminant, sizeof square) == 0;
}

bool kb_kummer_decode(struct kb_kummer_point *point, const uint8_t bytes[32])
{
    struct kb_f127 *x = point->x;
    struct kb_f127 k[3];
    if (!(bytes[15] >> 7) || !load_half(&x[0], bytes) || !load_half(&x[1], bytes + 16))
        return false;
    for (unsigned which = K2; which <= K4; which++)
        evaluate(&k[which], which, &x[0], &x[1], kb_f127_multiply);
    if (kb_f127_settle(&k[K2]) || !root_of_discriminant(&x[3], k, bytes[31] >> 7))
        return false;

    /* (a, b, 1, z), all times k2. */
    kb_f127_times(&x[0], &k[K2]);
    kb_f127_times(&x[1], &k[K2]);
    x[2] = k[K2];
    kb_f127_add(&x[3], &k[K3]);
    kb_kummer_mix(point, to_point, kb_f127_multiply);
    kb_f127_negate(&x[0]);
    return true;
}

bool kb_kummer_decode_wrapped(struct kb_kummer_wrapped *wrapped, const uint8_t bytes[32],
                              struct kb_kummer_point room[2])
{
    struct kb_kummer_point *point = &room[0], *products = &room[1];
    if (!kb_kummer_decode(point, bytes))
        return false;
    struct kb_f127 *factor = &products->x[0]; /* x0 / (x1 x2 x3), or zero if any of them is */
    kb_kummer_unwrap(products, point->x + 1);
    kb_f127_invert(factor);
    kb_f127_times(factor, &point->x[0]);
    for (unsigned i = 0; i < 3; i++) {
        wrapped->w[i] = products->x[i + 1];
        kb_f127_times(&wrapped->w[i], factor);
    }
    return !kb_f127_settle(factor);
}

static void times_secret(struct kb_f127 *x, const struct kb_f127 *y)
{
    kb_f127_multiply_secret(x, y, KB_F127_PLAIN(1));
}

/* To the power p - 2, whose only zero bit is bit 1. */
static void invert_secret(struct kb_f127 *x)
{
    const struct kb_f127 base = *x;
    for (int bit = 125; bit >= 0; bit--) {
        times_secret(x, x);
        if (bit != 1)
            times_secret(x, &base);
    }
}

bool kb_kummer_encode_secret(uint8_t bytes[32], const struct kb_kummer_point *point)
{
    struct kb_kummer_point mapped = *point;
    struct kb_f127 *a = &mapped.x[0], *b = &mapped.x[1], *t = &mapped.x[2], *z = &mapped.x[3];
    struct kb_f127 root, k3;
    kb_f127_negate(&mapped.x[0]);
    kb_kummer_mix(&mapped, from_point, kb_f127_multiply_secret);
    invert_secret(t);
    times_secret(a, t);
    times_secret(b, t);
    times_secret(z, t);

    evaluate(&root, K2, a, b, kb_f127_multiply_secret);
    evaluate(&k3, K3, a, b, kb_f127_multiply_secret);
    times_secret(&root, z);
    kb_f127_negate(&k3);
    kb_f127_add(&root, &k3);

    kb_f127_settle(a);
    kb_f127_settle(b);
    kb_f127_settle(&root);
    a->words[3] |= UINT32_C(1) << 31;
    b->words[3] |= root.words[0] << 31;
    memcpy(bytes, a, sizeof *a);
    memcpy(bytes + sizeof *a, b, sizeof *b);
    return !kb_f127_settle(t);
}
