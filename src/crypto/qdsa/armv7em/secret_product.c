/* On this core the ordinary product runs in constant time. */
#include "crypto/qdsa/field.h"

void kb_f127_multiply_secret(struct kb_f127 *x, const struct kb_f127 *y, const uint16_t *weights)
{
    kb_f127_multiply(x, y, weights);
}
