/* With UMAAL the unrolled multiplication is small, and a loop is too slow. */
#include "crypto/ed25519/small.h"

uint32_t kb_ed25519_small_multiply(kb_field product, const kb_field a, const kb_field b)
{
    kb_field_multiply(product, a, b);
    return 0;
}
