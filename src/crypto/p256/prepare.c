/* Makes the comb of a key. This runs in the tool, once, so it is written for brevity. */
#include "crypto/p256/comb.h"

/* The point is finite: no sum of teeth is a multiple of n. */
static void make_affine(struct kb_p256_affine *affine, const struct kb_p256_point *point)
{
    kb_p256_element inverse;

    kb_p256_copy(affine->x, point->x);
    kb_p256_copy(affine->y, point->y);
    kb_p256_invert(inverse, point->z);
    kb_p256_scale(affine, inverse);
}

bool kb_p256_prepare(uint8_t prepared[KB_P256_PREPARED_SIZE], const uint8_t key[KB_P256_KEY_SIZE])
{
    struct kb_p256_prepared_key *result = (void *)prepared;
    struct kb_p256_affine teeth[KB_P256_TEETH];
    struct kb_p256_point point;

    if (!kb_p256_decode(&teeth[0], key))
        return false;
    kb_p256_set(&point, teeth[0].x, teeth[0].y);
    for (unsigned tooth = 1; tooth < KB_P256_TEETH; tooth++) {
        for (unsigned i = 0; i < KB_P256_SPACING; i++)
            kb_p256_double(&point);
        make_affine(&teeth[tooth], &point);
    }

    result->tag = KB_P256_PREPARED_TAG;
    for (unsigned entry = 0; entry < KB_P256_COMB_ENTRIES; entry++) {
        kb_p256_set(&point, teeth[KB_P256_TEETH - 1].x, teeth[KB_P256_TEETH - 1].y);
        for (unsigned tooth = 0; tooth < KB_P256_TEETH - 1; tooth++)
            kb_p256_add_entry(&point, &teeth[tooth], entry >> tooth & 1 ? 1 : -1);
        make_affine(&result->comb[entry], &point);
    }
    return true;
}
