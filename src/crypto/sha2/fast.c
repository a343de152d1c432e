/* The variants whose whole blocks go to the kernel from where they lie. */
#include "crypto/blocks.h"
#include "crypto/sha2/internal.h"

static const uint64_t sha512_start[8] = {
#include "sha512_start.inc"
};

static const uint64_t sha384_start[8] = {
#include "sha384_start.inc"
};

static const _Alignas(uint64_t) uint32_t sha256_start[8] = {
#include "sha256_start.inc"
};

/* The block follows the head of the state, and the chain follows the block. */
static uint8_t *block_of(struct kb_sha2_stream *stream)
{
    return (uint8_t *)(stream + 1);
}

static uint32_t *chain_of(struct kb_sha2_stream *stream)
{
    return (uint32_t *)(block_of(stream) + stream->block_size);
}

/* A glitch can put a pointer to an image in the state's place, and the image would then name the
 * kernel. So the total is changed first, which flash would not allow. */
static inline __attribute__((always_inline)) void change_total(struct kb_sha2_stream *stream,
                                                               uint32_t total)
{
    stream->total = total;
    if (KB_AFRESH(stream->total) != total)
        __builtin_trap();
}

void kb_sha2_update(void *state, const uint8_t *bytes, size_t size)
{
    while (size) {
        struct kb_sha2_stream *stream = kb_pinned(state);
        size_t block_size = stream->block_size;
        size_t used = stream->total & (block_size - 1);
        size_t taken = size & -block_size;
        const uint8_t *blocks = bytes;

        if (!taken || used) {
            taken = size < block_size - used ? size : block_size - used;
            blocks = block_of(stream);
            kb_copy(block_of(stream) + used, bytes, taken);
        }
        change_total(stream, stream->total + (uint32_t)taken);

        /* Shifts in place of a division: a block is 2^6 or 2^7 bytes. */
        size_t count = (used + taken) >> 6 >> (block_size >> 7);
        if (count)
            stream->compress.blocks(chain_of(stream), blocks, count);
        bytes += taken;
        size -= taken;
    }
}

/* Pads the message and writes `words` 32-bit words of the digest. */
static void finish_words(void *state, uint8_t *digest, size_t words)
{
    struct kb_sha2_stream *stream = kb_pinned(state);
    uint32_t *block = (uint32_t *)block_of(stream);
    uint32_t *chain = chain_of(stream); /* also the end of the block */
    uint32_t total = stream->total;
    uint32_t used = total & (stream->block_size - 1);
    uint32_t *word = block + used / 4;
    uint32_t marker = 0x80u << 8 * (used % 4);

    change_total(stream, ~total);
    *word = (*word & ((marker >> 7) - 1)) | marker;
    word++;
    for (;; word = block) {
        bool has_room = chain - word >= (ptrdiff_t)(stream->block_size / 32); /* for the length */

        while (word != chain)
            *word++ = 0;
        if (has_room) {
            chain[-2] = __builtin_bswap32(total >> 29);
            chain[-1] = __builtin_bswap32(total << 3);
        }
        stream->compress.blocks(chain, block_of(stream), 1);
        if (has_room)
            break;
    }

    size_t high_first = stream->block_size / KB_SHA512_BLOCK_SIZE;
    for (size_t i = 0; i < words; i++)
        kb_store_le32(digest + 4 * i, __builtin_bswap32(chain[i ^ high_first]));
}

void kb_sha2_finish(void *state, uint8_t *digest)
{
    struct kb_sha2_stream *stream = state;
    finish_words(stream, digest, stream->block_size / 8);
}

static void finish384(void *state, uint8_t *digest)
{
    finish_words(state, digest, KB_SHA384_SIZE / 4);
}

static void begin(struct kb_sha2_stream *stream, uint32_t block_size, kb_sha2_compress *compress,
                  const void *initial)
{
    stream->total = 0;
    stream->block_size = block_size;
    KB_STORE_TWICE(stream->compress.blocks, compress);
    uint64_t *chain = (uint64_t *)chain_of(stream);
    for (size_t i = block_size / 16; i--;)
        chain[i] = ((const uint64_t *)initial)[i];
}

static void start256(void *state)
{
    begin(state, KB_SHA256_BLOCK_SIZE, kb_sha256_blocks, sha256_start);
}

static void start256_compact(void *state)
{
    begin(state, KB_SHA256_BLOCK_SIZE, kb_sha256_blocks_compact, sha256_start);
}

static void start384(void *state)
{
    begin(state, KB_SHA512_BLOCK_SIZE, kb_sha512_blocks, sha384_start);
}

static void start384_small(void *state)
{
    begin(state, KB_SHA512_BLOCK_SIZE, kb_sha512_blocks_compact, sha384_start);
}

static void start512(void *state)
{
    begin(state, KB_SHA512_BLOCK_SIZE, kb_sha512_blocks, sha512_start);
}

static void start512_small(void *state)
{
    begin(state, KB_SHA512_BLOCK_SIZE, kb_sha512_blocks_compact, sha512_start);
}

const struct kb_hash kb_sha256_fast = {start256, kb_sha2_update, kb_sha2_finish, KB_SHA256_SIZE};
const struct kb_hash kb_sha256_compact = {start256_compact, kb_sha2_update, kb_sha2_finish,
                                          KB_SHA256_SIZE};
const struct kb_hash kb_sha384_fast = {start384, kb_sha2_update, finish384, KB_SHA384_SIZE};
const struct kb_hash kb_sha384_small = {start384_small, kb_sha2_update, finish384, KB_SHA384_SIZE};
const struct kb_hash kb_sha512_fast = {start512, kb_sha2_update, kb_sha2_finish, KB_SHA512_SIZE};
const struct kb_hash kb_sha512_small = {start512_small, kb_sha2_update, kb_sha2_finish,
                                        KB_SHA512_SIZE};
