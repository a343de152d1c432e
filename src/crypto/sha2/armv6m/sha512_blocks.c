/* With eight low registers, unrolling would gain little on the compact kernel. */
#include "crypto/sha2/internal.h"

void kb_sha512_blocks(void *chain, const uint8_t *blocks, size_t count)
{
    kb_sha512_blocks_compact(chain, blocks, count);
}
