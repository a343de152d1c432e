/* Tables 1 and 2 of FIPS 204: k, l, eta, tau, omega, the bits of z, the cells, lambda / 4. */
#include "crypto/mldsa/mldsa.h"

#define SIZES(n) KB_MLDSA##n##_KEY_SIZE, KB_MLDSA##n##_SIGNATURE_SIZE, KB_MLDSA##n##_PREPARED_SIZE

const struct kb_mldsa_set kb_mldsa44 = {4, 4, 2, 39, 80, 18, 44, 32, SIZES(44)};
const struct kb_mldsa_set kb_mldsa65 = {6, 5, 4, 49, 55, 20, 16, 48, SIZES(65)};
const struct kb_mldsa_set kb_mldsa87 = {8, 7, 2, 60, 75, 20, 16, 64, SIZES(87)};
