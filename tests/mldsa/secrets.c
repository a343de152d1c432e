/* Runs the signer, as it is built for release, for test_mldsa_tool.py.
 *
 *   flow     under Valgrind, with the secrets undefined: a branch or address on one is an error
 *   leaky    the same, with one deliberate branch, to show that Valgrind sees through the signer
 *   residue  fails if two runs with different secrets leave anything different on the stack */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "base/bytes.h"
#include "mldsa/signer.h"

enum { SET_COUNT = 3, STACK_SIZE = 192 << 10, RESIDUE_MAX = 32 };

static const struct kb_mldsa_set *const sets[SET_COUNT] = {&kb_mldsa44, &kb_mldsa65, &kb_mldsa87};
static uint8_t seed[MLDSA_SEED_SIZE], randomness[MLDSA_RANDOM_SIZE], secret[MLDSA_SECRET_MAX];
static uint8_t key[KB_MLDSA87_KEY_SIZE], signature[KB_MLDSA87_SIGNATURE_SIZE];

void mldsa_reveal(const void *value, size_t size)
{
    VALGRIND_MAKE_MEM_DEFINED(value, size);
}

static bool generate(const struct kb_mldsa_set *set)
{
    mldsa_generate(set, seed, key, secret);
    return true;
}

static bool check(const struct kb_mldsa_set *set)
{
    return mldsa_public_key(set, secret, key);
}

static bool sign(const struct kb_mldsa_set *set)
{
    const struct bytes text = {(const uint8_t *)"keel", 4};
    return mldsa_sign(set, secret, text, text, randomness, signature);
}

static bool (*const steps[])(const struct kb_mldsa_set *) = {generate, check, sign};

static int flow(bool leaky)
{
    VALGRIND_MAKE_MEM_UNDEFINED(seed, sizeof seed);
    VALGRIND_MAKE_MEM_UNDEFINED(randomness, sizeof randomness);
    for (size_t level = 0; level < (leaky ? 1 : SET_COUNT); level++) {
        for (size_t step = 0; step < KB_COUNT(steps); step++) {
            if (!steps[step](sets[level]))
                return 1;
            if (leaky && secret[mldsa_secret_size(sets[level]) - 1] & 1)
                puts("odd");
            VALGRIND_MAKE_MEM_UNDEFINED(secret, sizeof secret);
        }
    }
    return 0;
}

/* Moves out whatever earlier calls have left below the caller's frame. */
static __attribute__((noinline)) void take_stack(uint8_t *copy)
{
    uint8_t stack[STACK_SIZE];
    __asm__ volatile("" : "=m"(stack));
    memcpy(copy, stack, sizeof stack);
    explicit_bzero(stack, sizeof stack);
}

/* Up to RESIDUE_MAX bytes may differ: the test's own saved registers, and revealed flags. */
static int residue(void)
{
    static uint8_t left[2][KB_COUNT(steps)][STACK_SIZE];
    for (size_t round = 0; round < 3; round++) { /* the first one binds the library's symbols */
        seed[0] = randomness[0] = (uint8_t)round;
        for (size_t step = 0; step < KB_COUNT(steps); step++) {
            if (!steps[step](&kb_mldsa87))
                return 1;
            take_stack(left[round % 2][step]);
        }
    }
    size_t different = 0;
    for (size_t step = 0; step < KB_COUNT(steps); step++)
        for (size_t i = 0; i < STACK_SIZE; i++)
            different += left[0][step][i] != left[1][step][i];
    printf("%zu bytes differ\n", different);
    return different > RESIDUE_MAX;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    return strcmp(argv[1], "residue") == 0 ? residue() : flow(strcmp(argv[1], "leaky") == 0);
}
