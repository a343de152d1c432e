/* The small variants: one byte at a time, straight into its place in a big-endian word. */
#include "base/memory.h"
#include "crypto/sha2/internal.h"

/* A block is 16 words, and the chain follows it. Byte i of either lies at i ^ swap(). */
static uint32_t swap(const struct kb_sha2_stream *stream)
{
    return stream->block_size / 16 - 1;
}

__attribute__((noinline)) static void put(struct kb_sha2_stream *stream, uint32_t byte)
{
    uint32_t last = stream->block_size - 1;
    uint32_t at = stream->total++ & last;
    ((uint8_t *)(stream + 1))[at ^ last / 16] = (uint8_t)byte;
    if (at == last)
        stream->compress.buffer(stream);
}

static void update(void *state, const uint8_t *bytes, size_t size)
{
    for (const uint8_t *end = bytes + size; bytes != end; bytes++)
        put(state, *bytes);
}

static void finish(void *state, uint8_t *digest)
{
    struct kb_sha2_stream *stream = state;
    uint32_t total = stream->total;
    uint32_t size = stream->block_size;

    /* The length in bits ends an eighth of a block, and only its last five bytes can be set. */
    put(stream, 0x80);
    for (uint32_t zeros = (-(total + 1 + size / 8) & (size - 1)) + size / 8 - 5; zeros; zeros--)
        put(stream, 0);
    for (int shift = 29; shift > 0; shift -= 8)
        put(stream, total >> shift);
    put(stream, total << 3);

    for (uint32_t i = 0; i < size / 2; i++)
        digest[i] = ((const uint8_t *)(stream + 1))[size + (i ^ swap(stream))];
}

static void begin(struct kb_sha2_stream *stream, uint32_t block_size, void (*compress)(void *))
{
    stream->total = 0;
    stream->block_size = block_size;
    stream->compress.buffer = compress;
}

static void start256(void *state)
{
    struct kb_sha256_state *sha = state;
    begin(&sha->stream, KB_SHA256_BLOCK_SIZE, kb_sha256_buffer);
    memcpy(sha->chain, kb_sha2_high, sizeof sha->chain);
}

static void start512(void *state)
{
    struct kb_sha512_state *sha = state;
    begin(&sha->stream, KB_SHA512_BLOCK_SIZE, kb_sha512_buffer);
    for (unsigned i = 0; i < 8; i++)
        sha->chain[i] = (uint64_t)kb_sha2_high[i] << 32 | kb_sha2_low[i];
}

static void start384(void *state)
{
    struct kb_sha512_state *sha = state;
    begin(&sha->stream, KB_SHA512_BLOCK_SIZE, kb_sha512_buffer);
    memcpy(sha->chain, kb_sha384_start, sizeof sha->chain);
}

static void finish384(void *state, uint8_t *digest)
{
    uint8_t whole[KB_SHA512_SIZE];
    finish(state, whole);
    memcpy(digest, whole, KB_SHA384_SIZE);
}

const struct kb_hash kb_sha256_small = {start256, update, finish, KB_SHA256_SIZE};
const struct kb_hash kb_sha384_small = {start384, update, finish384, KB_SHA384_SIZE};
const struct kb_hash kb_sha512_small = {start512, update, finish, KB_SHA512_SIZE};
