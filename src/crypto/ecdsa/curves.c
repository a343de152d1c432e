#include "crypto/ecdsa/curves.h"

static const uint32_t p256[KB_CURVE_ROWS * 8] = {
#include "crypto/ecdsa/p256.inc"
};

static const uint32_t p384[KB_CURVE_ROWS * 12] = {
#include "crypto/ecdsa/p384.inc"
};

const struct kb_curve kb_p256_curve = {
    .field = {p256, 8, 1},
    .order = {&p256[KB_CURVE_N * 8], 8, 0xee00bc4f},
};

const struct kb_curve kb_p384_curve = {
    .field = {p384, 12, 1},
    .order = {&p384[KB_CURVE_N * 12], 12, 0xe88fdc45},
};
