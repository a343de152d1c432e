/* Compares each AArch64 kernel with portable C, at every alignment, prints how many cases agreed,
 * and resets. */
#include "base/memory.h"
#include "base/seeded.h"
#include "common/console.h"
#include "crypto/sha2/internal.h"

enum { OFFSETS = 16, BLOCKS_MAX = 5, SIZE_LIMIT = 200 };

static uint8_t input[OFFSETS + BLOCKS_MAX * KB_SHA512_BLOCK_SIZE];
static uint64_t seed = 1;

static uint32_t compare_hashes(kb_sha2_compress *kernel, kb_sha2_compress *twin)
{
    uint32_t agreed = 0;

    for (size_t offset = 0; offset < OFFSETS; offset++) {
        for (size_t count = 0; count <= BLOCKS_MAX; count++) {
            uint64_t ours[8], theirs[8];
            seeded_fill(&seed, input, sizeof input);
            seeded_fill(&seed, ours, sizeof ours);
            memcpy(theirs, ours, sizeof ours);
            kernel(ours, input + offset, count);
            twin(theirs, input + offset, count);
            agreed += kb_same(ours, theirs, sizeof ours) == KB_ACCEPT;
        }
    }
    return agreed;
}

static bool moves_rightly(size_t from, size_t to, size_t size)
{
    uint8_t out[OFFSETS + SIZE_LIMIT + 1];
    bool right = memset(out, 0xa5, sizeof out) == out;

    right &= memcpy(out + to, input + from, size) == out + to;
    for (size_t i = 0; i < sizeof out; i++)
        right &= out[i] == (i - to < size ? input[from + i - to] : 0xa5);
    right &= memcmp(out + to, input + from, size) == 0;

    uint8_t other = out[to + size] = input[from + size] ^ 0x80;
    int order = memcmp(out + to, input + from, size + 1);
    return right && (other > input[from + size] ? order > 0 : order < 0);
}

static uint32_t compare_moves(void)
{
    uint32_t agreed = 0;

    for (size_t offset = 0; offset < OFFSETS; offset++)
        for (size_t size = 0; size < SIZE_LIMIT; size++)
            agreed += moves_rightly(offset, (offset + size) % OFFSETS, size);
    return agreed;
}

static void report(const char *name, uint32_t agreed)
{
    kb_print(name);
    kb_print_decimal(agreed);
}

int main(void)
{
    kb_board_devices.console->start();
    if (kb_core_prepare())
        kb_core_halt();
    report("sha256 ", compare_hashes(kb_sha256_blocks, kb_sha256_blocks_compact));
    report(", sha512 ", compare_hashes(kb_sha512_blocks, kb_sha512_blocks_compact));
    report(", memory ", compare_moves());
    kb_print("\n");
    kb_core_reset();
}
