/* Tables 1 and 2 of FIPS 204. */
#include "crypto/mldsa/mldsa.h"

const struct kb_mldsa_set kb_mldsa44 = {
    .rows = 4,
    .columns = 4,
    .secret_max = 2,
    .weight = 39,
    .hints_max = 80,
    .z_bits = 18,
    .cells = 44,
    .commitment_size = 32,
    .key_size = KB_MLDSA44_KEY_SIZE,
    .signature_size = KB_MLDSA44_SIGNATURE_SIZE,
    .prepared_size = KB_MLDSA44_PREPARED_SIZE,
};

const struct kb_mldsa_set kb_mldsa65 = {
    .rows = 6,
    .columns = 5,
    .secret_max = 4,
    .weight = 49,
    .hints_max = 55,
    .z_bits = 20,
    .cells = 16,
    .commitment_size = 48,
    .key_size = KB_MLDSA65_KEY_SIZE,
    .signature_size = KB_MLDSA65_SIGNATURE_SIZE,
    .prepared_size = KB_MLDSA65_PREPARED_SIZE,
};

const struct kb_mldsa_set kb_mldsa87 = {
    .rows = 8,
    .columns = 7,
    .secret_max = 2,
    .weight = 60,
    .hints_max = 75,
    .z_bits = 20,
    .cells = 16,
    .commitment_size = 64,
    .key_size = KB_MLDSA87_KEY_SIZE,
    .signature_size = KB_MLDSA87_SIGNATURE_SIZE,
    .prepared_size = KB_MLDSA87_PREPARED_SIZE,
};
