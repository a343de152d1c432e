#include "crypto/ed25519/point.h"

static void square(kb_field value, enum kb_edwards_squaring squaring)
{
    if (squaring == KB_BY_SQUARING)
        kb_field_square(value, value, 1);
    else
        kb_field_multiply(value, value, value);
}

void kb_edwards_double(struct kb_edwards_point *point, enum kb_edwards_squaring squaring)
{
    kb_field x, y, z;

    kb_field_multiply(x, point->e, point->f);
    kb_field_multiply(y, point->g, point->h);
    kb_field_multiply(z, point->f, point->g);

    kb_field_add(point->e, x, y);
    square(point->e, squaring);
    square(x, squaring);
    square(y, squaring);
    square(z, squaring);

    kb_field_add(point->h, y, x);
    kb_field_subtract(point->g, y, x);
    kb_field_subtract(point->e, point->e, point->h); /* 2 x y */
    kb_field_add(z, z, z);
    kb_field_subtract(point->f, z, point->g);
}

/* Negating a point swaps y + x with y - x, and negates x y. */
void kb_edwards_add(struct kb_edwards_point *point, const struct kb_edwards_addend *addend,
                    bool negate, const uint32_t *denominator)
{
    kb_field x, y, z, t;

    kb_field_multiply(x, point->e, point->f);
    kb_field_multiply(y, point->g, point->h);
    kb_field_multiply(z, point->f, point->g);
    kb_field_multiply(t, point->e, point->h);

    kb_field_multiply(t, t, addend->product);
    if (denominator)
        kb_field_multiply(z, z, denominator);
    kb_field_add(negate ? point->f : point->g, z, t);
    kb_field_subtract(negate ? point->g : point->f, z, t);

    kb_field_add(z, y, x);
    kb_field_subtract(t, y, x);
    kb_field_multiply(z, z, negate ? addend->difference : addend->sum);
    kb_field_multiply(t, t, negate ? addend->sum : addend->difference);
    kb_field_add(point->h, z, t);
    kb_field_subtract(point->e, z, t);
}
