#include "base/memory.h"
#include "crypto/ecdh/ecdh.h"
#include "crypto/ecdh/secret_product.h"

enum { TOP_BIT = 254 };

/* Two multiples of the point u, as x / z, that differ by u. */
struct ladder {
    kb_field x[2], z[2];
    kb_field u, sum, difference;
};

/* (P, Q) becomes (2P, P + Q). */
static void climb(struct ladder *ladder)
{
    static const kb_field a24 = {121665};
    kb_field *x = ladder->x;
    kb_field *z = ladder->z;

    kb_field_add(ladder->sum, x[0], z[0]);
    kb_field_subtract(ladder->difference, x[0], z[0]);
    kb_field_add(x[0], x[1], z[1]);
    kb_field_subtract(z[0], x[1], z[1]);
    kb_secret_field_multiply(x[0], x[0], ladder->difference);
    kb_secret_field_multiply(z[0], z[0], ladder->sum);
    kb_field_add(x[1], z[0], x[0]);
    kb_field_subtract(z[1], z[0], x[0]);
    kb_secret_field_multiply(x[1], x[1], x[1]);
    kb_secret_field_multiply(z[1], z[1], z[1]);
    kb_secret_field_multiply(z[1], z[1], ladder->u);

    kb_secret_field_multiply(ladder->sum, ladder->sum, ladder->sum);
    kb_secret_field_multiply(ladder->difference, ladder->difference, ladder->difference);
    kb_secret_field_multiply(x[0], ladder->sum, ladder->difference);
    kb_field_subtract(ladder->difference, ladder->sum, ladder->difference); /* 4xz */
    kb_secret_field_multiply(z[0], ladder->difference, a24);
    kb_field_add(z[0], z[0], ladder->sum);
    kb_secret_field_multiply(z[0], z[0], ladder->difference);
}

/* x = x z^(p - 2), and z is used up. The exponent is 255 ones but for bits 2 and 4. */
static void divide(kb_field x, kb_field z, void (*keep_alive)(void))
{
    for (unsigned bit = 0; bit <= TOP_BIT; bit++) {
        if (bit != 2 && bit != 4)
            kb_secret_field_multiply(x, x, z);
        kb_secret_field_multiply(z, z, z);
        if (keep_alive)
            keep_alive();
    }
}

/* With clamping: bit 254 is set, and the lowest three are clear. */
static uint32_t scalar_bit(const uint8_t *scalar, unsigned bit)
{
    return bit == TOP_BIT ? 1 : bit < 3 ? 0 : (uint32_t)scalar[bit / 8] >> bit % 8 & 1U;
}

static void exchange_if(uint32_t bit, struct ladder *ladder)
{
    kb_exchange_if(bit, ladder->x[0], ladder->x[1], KB_FIELD_WORDS);
    kb_exchange_if(bit, ladder->z[0], ladder->z[1], KB_FIELD_WORDS);
}

bool kb_x25519(uint8_t *shared, const uint8_t *scalar, const uint8_t *point,
               void (*keep_alive)(void))
{
    struct ladder ladder = {.x = {{1}}, .z = {{0}, {1}}};

    memcpy(ladder.u, point, KB_FIELD_SIZE);
    ladder.u[KB_FIELD_WORDS - 1] &= UINT32_MAX >> 1;
    memcpy(ladder.x[1], ladder.u, KB_FIELD_SIZE);
    for (unsigned bit = TOP_BIT + 1; bit--;) {
        exchange_if(scalar_bit(scalar, bit), &ladder);
        climb(&ladder);
        exchange_if(scalar_bit(scalar, bit), &ladder);
        if (keep_alive)
            keep_alive();
    }
    divide(ladder.x[0], ladder.z[0], keep_alive);

    bool is_zero = kb_field_is_zero(ladder.x[0]);
    memcpy(shared, ladder.x[0], KB_FIELD_SIZE);
    kb_wipe(&ladder, sizeof ladder);
    return !is_zero;
}
