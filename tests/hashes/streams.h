/* Seeded messages, and the ways in which a caller may cut them up. */
#ifndef TESTS_HASHES_STREAMS_H
#define TESTS_HASHES_STREAMS_H

#include "support/cores.h"
#include "support/test.h"

enum { MESSAGE_MAX = 700 };

/* Random bytes, or every third time words of all zeros and all ones, which make long carries. */
static inline void fill_message(uint64_t *seed, uint8_t *message, size_t size)
{
    bool extreme = seeded_below(seed, 3) == 0;
    seeded_fill(seed, message, size);
    for (size_t i = 0; extreme && i < size; i++)
        message[i] = i % 4 ? message[i - 1] : message[i] < 64 ? 0 : 0xff;
}

/* Pieces are empty, shorter than a block, or several blocks long. */
static inline size_t next_piece(uint64_t *seed, size_t left)
{
    size_t piece = seeded_below(seed, 2U << seeded_below(seed, 9));
    return piece < left ? piece : left;
}

static inline void update_in_pieces(uint64_t *seed, void (*update)(void *, const uint8_t *, size_t),
                                    void *state, const uint8_t *message, size_t size)
{
    for (size_t at = 0, piece; at < size; at += piece) {
        piece = next_piece(seed, size - at);
        update(state, message + at, piece);
    }
}

/* Where the core cannot make unaligned accesses, they become faults. */
static inline struct emulator *with_core_alignment(const char *core, struct emulator *emulator)
{
    if (strcmp(core, "m0plus") == 0 || strcmp(core, "rv32") == 0)
        emulator_require_alignment(emulator);
    return emulator;
}

typedef void reference_function(const void *context, const uint8_t *message, size_t size,
                                uint8_t *digest);

/* Compares one of the benchmark's programs with `reference` on every core, at each alignment and
 * on both sides of every size where the padding changes. */
static inline void check_on_cores(const char *program, size_t digest_size,
                                  reference_function *reference, const void *context)
{
    static const size_t sizes[] = {0,  1,  15, 16,  17,  32,  33,  48,  49,  55,  56,
                                   63, 64, 65, 111, 112, 127, 128, 129, 256, 257, 400};
    uint64_t seed = 1;

    for (size_t core = 0; core < CORE_COUNT; core++) {
        struct emulator *emulator =
            with_core_alignment(core_names[core], core_open_bench(core_names[core], program));
        for (size_t i = 0; i < KB_COUNT(sizes) + 4; i++) {
            size_t size = i < KB_COUNT(sizes) ? sizes[i] : 300;
            uint8_t message[MESSAGE_MAX], expected[KB_DIGEST_MAX], digest[KB_DIGEST_MAX];
            fill_message(&seed, message, size);
            reference(context, message, size, expected);
            core_hash(emulator, message, size, (uint32_t)i % 4, digest, digest_size);
            if (memcmp(digest, expected, digest_size) != 0)
                fail_msg("%s on %s is wrong for %zu bytes", program, core_names[core], size);
        }
        emulator_close(emulator);
    }
}

static inline void assert_wiped(const void *memory, size_t size)
{
    for (size_t i = 0; i < size; i++)
        assert_int_equal(((const uint8_t *)memory)[i], 0);
}

#endif
