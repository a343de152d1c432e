/* The small variants take one byte at a time. The block fills from its end, which makes its words
 * little-endian: the first word of the message is block[15]. */
#include "base/memory.h"
#include "crypto/sha2/internal.h"

void kb_sha2_small_update(void *state, const uint8_t *bytes, size_t size)
{
    struct kb_sha2_stream *stream = state;

    for (const uint8_t *end = bytes + size; bytes != end; bytes++) {
        uint32_t at = (stream->block_size - 1) & ~stream->total++;
        ((uint8_t *)(stream + 1))[at] = *bytes;
        if (!at)
            stream->compress.buffer(stream);
    }
}

void kb_sha2_small_finish(void *state, uint8_t *digest)
{
    struct kb_sha2_stream *stream = state;
    uint32_t size = stream->block_size;
    uint8_t *block = (uint8_t *)(stream + 1);
    uint32_t room = (size - 1) & ~stream->total;

    /* The length in bits takes an eighth of a block. */
    block[room] = 0x80;
    for (;; room = size) {
        memset(block, 0, room);
        if (room >= size / 8)
            break;
        stream->compress.buffer(stream);
    }
    ((uint32_t *)block)[0] = stream->total << 3;
    ((uint32_t *)block)[1] = stream->total >> 29;
    stream->compress.buffer(stream);

    /* The chain follows the block, and its words have a sixteenth of the block's size. */
    for (uint32_t i = size / 2; i--;)
        digest[i] = block[size + (i ^ (size / 16 - 1))];
}
