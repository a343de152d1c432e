/* The products of key agreement: the verifiers' own, except where their time depends on a value. */
#ifndef KB_CRYPTO_ECDH_SECRET_PRODUCT_H
#define KB_CRYPTO_ECDH_SECRET_PRODUCT_H

#include "crypto/bignum/bignum.h"
#include "crypto/field25519/field.h"

/* As kb_limbs_mul_add() and kb_field_multiply(). */
uint32_t kb_secret_mul_add(uint32_t *sum, const uint32_t *a, uint32_t factor, size_t count);
void kb_secret_field_multiply(kb_field product, const kb_field a, const kb_field b);

#endif
