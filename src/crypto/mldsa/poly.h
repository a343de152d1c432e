/* Polynomials of 256 coefficients: the functions that have kernels, and the samplers. */
#ifndef KB_MLDSA_POLY_H
#define KB_MLDSA_POLY_H

#include "base/bytes.h"
#include "crypto/mldsa/field.h"
#include "crypto/mldsa/mldsa.h"

enum {
    KB_MLDSA_N = 256,
    KB_MLDSA_RHO_SIZE = 32,
    KB_MLDSA_DIGEST_SIZE = 64, /* tr and mu */
    KB_MLDSA_T1_BITS = 10,
    KB_MLDSA_DROPPED_BITS = 13,
    KB_MLDSA_T1_SIZE = KB_MLDSA_N * KB_MLDSA_T1_BITS / 8,
    KB_MLDSA_PACKED_SIZE = KB_MLDSA_N * 3,
    KB_MLDSA_TWIDDLES = 255,
};

typedef int32_t kb_mldsa_poly[KB_MLDSA_N];

/* A root of unity, and that times 2^32 / q, for Barrett's multiplication. */
struct kb_mldsa_twiddle {
    int32_t value, quotient;
};

/* zeta[k], zeta[2k], zeta[2k + 1] for k = 1, 4 to 7, 16 to 31 and 64 to 127. */
extern const struct kb_mldsa_twiddle kb_mldsa_twiddles[KB_MLDSA_TWIDDLES];

/* Takes coefficients of at most q in size, and gives less than 2^25. Constant-time in portable C.
 */
void kb_mldsa_ntt(kb_mldsa_poly poly);

/* 256 times the inverse transform. Takes coefficients below 2^29 in size, and gives at most 200 q.
 * Constant-time in portable C. */
void kb_mldsa_inverse_ntt(kb_mldsa_poly poly);

/* w = row . vector / 2^32, for the row of a prepared key that has 5, 6 or 8 entries. Takes
 * coefficients below 2^25 in size, and gives less than 2^28. */
typedef void kb_mldsa_product(kb_mldsa_poly w, const uint32_t *row, const int32_t *vector);
kb_mldsa_product kb_mldsa_product5, kb_mldsa_product6, kb_mldsa_product8;

/* w[i] += a[i] v[i] / 2^32 for up to `groups` (at least 1) groups of four, where a[i] is the low 23
 * bits of three bytes. Stops before a group with an a[i] >= q, and returns the groups left. */
size_t kb_mldsa_accumulate(int32_t *w, const int32_t *v, const uint32_t *candidates, size_t groups);

/* w += A[row][column] v / 2^32, where A is the matrix that rho stands for. With coefficients below
 * 2^25 in v, each of w moves by less than q. */
void kb_mldsa_add_entry_product(kb_mldsa_poly w, const kb_mldsa_poly v, const uint8_t *rho,
                                unsigned row, unsigned column);

/* Reads a polynomial of z from fields of 18 or 20 bits, and returns whether the size of every
 * coefficient is below `bound`. May read one byte before `bytes`. */
bool kb_mldsa_unpack_z18(kb_mldsa_poly z, const uint8_t *bytes, int32_t bound);
bool kb_mldsa_unpack_z20(kb_mldsa_poly z, const uint8_t *bytes, int32_t bound);

/* Overwrites the start of w with w1Encode(HighBits(w)): 128 bytes for 16 cells, 192 for 44. */
void kb_mldsa_pack_high_bits16(kb_mldsa_poly w);
void kb_mldsa_pack_high_bits44(kb_mldsa_poly w);

/* Field `index` of a string of fields of up to 24 bits. Reads up to three bytes before it. */
KB_MLDSA_INLINE int32_t kb_mldsa_field(const uint8_t *bytes, unsigned index, unsigned bits)
{
    unsigned end = (index + 1) * bits;
    uint32_t word = kb_load_le32(bytes + (end + 7) / 8 - 4);
    return (int32_t)(word << (-end & 7) >> (32 - bits));
}

#endif
