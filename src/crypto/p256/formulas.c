/* The two formulas of the group law, in Jacobian coordinates. */
#include "crypto/p256/point.h"

/* The usual result scaled by 1/2, which saves its multiples of 2, 4 and 8. */
void kb_p256_double(struct kb_p256_point *point)
{
    kb_p256_element slope, s;

    kb_p256_sqr(s, point->z);
    kb_p256_add(slope, point->x, s);
    kb_p256_sub(s, point->x, s);
    kb_p256_mul(s, s, slope);
    kb_p256_half(slope, s);
    kb_p256_add(slope, slope, s); /* 3/2 (x^2 - z^4) */

    kb_p256_mul(point->z, point->z, point->y); /* z' = y z */
    kb_p256_sqr(point->y, point->y);
    kb_p256_mul(s, point->x, point->y); /* s = x y^2 */
    kb_p256_sqr(point->y, point->y);

    kb_p256_sqr(point->x, slope);
    kb_p256_sub(point->x, point->x, s);
    kb_p256_sub(point->x, point->x, s); /* x' = slope^2 - 2 s */
    kb_p256_sub(s, s, point->x);
    kb_p256_mul(s, s, slope);
    kb_p256_sub(point->y, s, point->y); /* y' = slope (s - x') - y^4 */
}

void kb_p256_chord(struct kb_p256_point *point, const kb_p256_element x, const kb_p256_element y)
{
    kb_p256_element rise, run, s;

    kb_p256_sqr(rise, point->z);
    kb_p256_mul(run, rise, x);
    kb_p256_sub(run, run, point->x);
    kb_p256_mul(rise, rise, point->z);
    kb_p256_mul(rise, rise, y);
    kb_p256_sub(rise, rise, point->y);

    kb_p256_mul(point->z, point->z, run); /* z' = z run */
    kb_p256_sqr(s, run);
    kb_p256_mul(run, run, s);
    kb_p256_mul(s, s, point->x); /* s = x run^2 */
    kb_p256_mul(point->y, point->y, run);

    kb_p256_sqr(point->x, rise);
    kb_p256_sub(point->x, point->x, run);
    kb_p256_sub(point->x, point->x, s);
    kb_p256_sub(point->x, point->x, s); /* x' = rise^2 - run^3 - 2 s */
    kb_p256_sub(s, s, point->x);
    kb_p256_mul(s, s, rise);
    kb_p256_sub(point->y, s, point->y); /* y' = rise (s - x') - y run^3 */
}
