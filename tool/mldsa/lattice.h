/* What key generation and signing share. All of it may be given secrets. */
#ifndef TOOL_MLDSA_LATTICE_H
#define TOOL_MLDSA_LATTICE_H

#include "crypto/keccak/keccak.h"
#include "crypto/mldsa/poly.h"
#include "mldsa/signer.h"

enum { MLDSA_ROWS_MAX = 8, MLDSA_COLUMNS_MAX = 7, MLDSA_KEY_SEED_SIZE = 32 };

/* A private key, in the order of its encoding. */
struct mldsa_secret {
    uint8_t rho[KB_MLDSA_RHO_SIZE];
    uint8_t key_seed[MLDSA_KEY_SEED_SIZE]; /* K */
    uint8_t tr[KB_MLDSA_DIGEST_SIZE];
    kb_mldsa_poly s1[MLDSA_COLUMNS_MAX], s2[MLDSA_ROWS_MAX], t0[MLDSA_ROWS_MAX];
};

void mldsa_encode_secret(const struct kb_mldsa_set *set, const struct mldsa_secret *secret,
                         uint8_t *bytes);
void mldsa_decode_secret(const struct kb_mldsa_set *set, struct mldsa_secret *secret,
                         const uint8_t *bytes);

/* SimpleBitPack, BitPack and BitUnpack. In the last two a field holds top - x. Each returns the
 * end of the fields. */
uint8_t *mldsa_pack_plain(uint8_t *bytes, const kb_mldsa_poly poly, unsigned bits);
uint8_t *mldsa_pack(uint8_t *bytes, const kb_mldsa_poly poly, unsigned bits, int32_t top);
const uint8_t *mldsa_unpack(kb_mldsa_poly poly, const uint8_t *bytes, unsigned bits, int32_t top);

/* Starts SHAKE256 over the pieces, ready to be squeezed. */
void mldsa_hash(struct kb_keccak *sponge, const struct bytes *pieces, size_t count);

#define MLDSA_HASH(sponge, ...)                                                                    \
    mldsa_hash(sponge, (const struct bytes[]){__VA_ARGS__},                                        \
               KB_COUNT(((const struct bytes[]){__VA_ARGS__})))

/* The l entries of one row of A. */
void mldsa_expand_row(const struct kb_mldsa_set *set, kb_mldsa_poly *entries, const uint8_t *rho,
                      unsigned row);

/* The form that mldsa_dot() takes on its right: the transform, times 2^24. */
void mldsa_to_factor(kb_mldsa_poly factor, const kb_mldsa_poly poly);

/* The sum of `count` products of a transform and a factor, with coefficients centred on zero. */
void mldsa_dot(kb_mldsa_poly sum, kb_mldsa_poly *transforms, kb_mldsa_poly *factors,
               unsigned count);

/* The representative of least size. */
int32_t mldsa_centred(int32_t x);

/* 1 if a coefficient's size is `bound` or more, else 0. */
uint32_t mldsa_exceeds(const kb_mldsa_poly poly, int32_t bound);

/* Returns its argument, by way of mldsa_reveal(). */
uint32_t mldsa_revealed(uint32_t value);

/* Wipes `work`, and the stack that the caller's callees have used. */
void mldsa_wipe(void *work, size_t size);

#endif
