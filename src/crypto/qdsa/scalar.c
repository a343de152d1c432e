/* Digits have 16 bits, so that no core needs its long multiply. */
#include "crypto/qdsa/scalar.h"

#include "base/memory.h"
#include "crypto/qdsa/hash.h"

enum { DIGITS = KB_QDSA_SCALAR_DIGITS, TOP = DIGITS - 1, TOP_BITS = KB_QDSA_SCALAR_BITS % 16 };

const struct kb_qdsa_scalar kb_qdsa_order = {
    {0xfa43, 0x7bf3, 0xf4b4, 0xb88c, 0xab00, 0x065e, 0x8036, 0x2d3d, 0xad6b, 0xdf38, 0x2967, 0xfccb,
     0xffff, 0xffff, 0xffff, 0x03ff},
};

/* x = (x << shift) + addend - multiple N, modulo 2^256, where -N is ~N + 1. */
static void step(struct kb_qdsa_scalar *x, unsigned shift, uint32_t addend, uint32_t multiple)
{
    uint32_t sum = addend + multiple;
    for (unsigned i = 0; i < DIGITS; i++, sum >>= 16) {
        sum += ((uint32_t)x->digits[i] << shift) + multiple * (kb_qdsa_order.digits[i] ^ 0xffffU);
        x->digits[i] = (uint16_t)sum;
    }
}

/* N is 2^250 less 186 bits, so the bits from 250 up are a quotient that leaves less than 2N. */
void kb_qdsa_scalar_reduce(struct kb_qdsa_scalar *out, const uint8_t *bytes, size_t size)
{
    size -= KB_QDSA_SCALAR_SIZE - 1;
    out->digits[TOP] = 0;
    memcpy(out, bytes + size, KB_QDSA_SCALAR_SIZE - 1);
    while (size--)
        step(out, 8, bytes[size], out->digits[TOP] >> (TOP_BITS - 8));

    struct kb_qdsa_scalar trial = *out;
    step(&trial, 0, 0, 1);
    step(out, 0, 0, (trial.digits[TOP] >> 15) ^ 1U);
}

void kb_qdsa_challenge(struct kb_qdsa_scalar *h, const uint8_t *commitment, const uint8_t *key,
                       const uint8_t *message)
{
    struct kb_qdsa_sponge sponge;
    kb_qdsa_hash_start(&sponge);
    kb_qdsa_hash_update(&sponge, commitment, KB_QDSA_KEY_SIZE);
    kb_qdsa_hash_update(&sponge, key, KB_QDSA_KEY_SIZE);
    kb_qdsa_hash_update(&sponge, message, KB_QDSA_MESSAGE_SIZE);
    kb_qdsa_scalar_reduce(h, kb_qdsa_hash_close(&sponge), KB_QDSA_HASH_SIZE);
}

/* As r + (N - h) d, which is not negative. */
void kb_qdsa_response(struct kb_qdsa_scalar *s, const struct kb_qdsa_scalar *r,
                      const struct kb_qdsa_scalar *h, const struct kb_qdsa_scalar *d)
{
    uint16_t wide[2 * DIGITS];
    uint32_t difference = 0;
    memcpy(wide, r, sizeof *r);
    for (unsigned i = 0; i < DIGITS; i++) {
        difference = (uint32_t)kb_qdsa_order.digits[i] - h->digits[i] - (difference >> 31);
        uint32_t sum = 0;
        for (unsigned j = 0; j < DIGITS; j++) {
            sum = (sum >> 16) + (difference & 0xffff) * d->digits[j] + wide[i + j];
            wide[i + j] = (uint16_t)sum;
        }
        wide[i + DIGITS] = (uint16_t)(sum >> 16);
    }
    kb_qdsa_scalar_reduce(s, (const uint8_t *)wide, sizeof wide);
    kb_wipe(wide, sizeof wide);
}
