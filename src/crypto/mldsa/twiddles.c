#include "crypto/mldsa/poly.h"

const struct kb_mldsa_twiddle kb_mldsa_twiddles[KB_MLDSA_TWIDDLES] = {
#include "crypto/mldsa/twiddles.inc"
};
