/* Diffie-Hellman with a secret scalar. No branch or address depends on the scalar. */
#ifndef KB_CRYPTO_ECDH_H
#define KB_CRYPTO_ECDH_H

#include "keelboot/decrypt.h"

enum { KB_X25519_POINT_SIZE = 32, KB_P256_POINT_SIZE = 65 };

/* RFC 7748. False if the result is zero, as it is for a point of small order. */
kb_key_agreement kb_x25519;

/* SEC 1. The scalar is big-endian, the point is 04 || x || y, and the result is x. False unless the
 * point is on the curve, and the product is not the point at infinity. */
kb_key_agreement kb_p256_ecdh;

/* Exchanges `count` words if `bit` is 1, and none if it is 0. */
static inline void kb_exchange_if(uint32_t bit, uint32_t *a, uint32_t *b, size_t count)
{
    uint32_t mask = kb_opaque(0 - bit);

    for (size_t i = 0; i < count; i++) {
        uint32_t difference = (a[i] ^ b[i]) & mask;
        a[i] ^= difference;
        b[i] ^= difference;
    }
}

#endif
