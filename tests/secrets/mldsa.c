/* The ML-DSA signer: its flow, and what it leaves on the stack. */
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "mldsa/signer.h"
#include "secrets.h"

enum { SET_COUNT = 3, STACK_SIZE = 192 << 10, RESIDUE_MAX = 32 };

static const struct kb_mldsa_set *const sets[SET_COUNT] = {&kb_mldsa44, &kb_mldsa65, &kb_mldsa87};
static uint8_t seed[MLDSA_SEED_SIZE], randomness[MLDSA_RANDOM_SIZE], secret[MLDSA_SECRET_MAX];
static uint8_t key[KB_MLDSA87_KEY_SIZE], signature[KB_MLDSA87_SIGNATURE_SIZE];

void mldsa_reveal(const void *value, size_t size)
{
    reveal(value, size);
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

bool mldsa_signer(void)
{
    hide(seed, sizeof seed);
    hide(randomness, sizeof randomness);
    for (size_t level = 0; level < SET_COUNT; level++) {
        for (size_t step = 0; step < KB_COUNT(steps); step++) {
            if (!steps[step](sets[level]))
                return false;
            expect_secret(&secret[mldsa_secret_size(sets[level]) - 1], 1);
            hide(secret, sizeof secret);
        }
    }
    return true;
}

/* Moves out whatever earlier calls have left below the caller's frame. */
static __attribute__((noinline)) void take_stack(uint8_t *copy)
{
    uint8_t stack[STACK_SIZE];
    __asm__ volatile("" : "=m"(stack));
    memcpy(copy, stack, sizeof stack);
    explicit_bzero(stack, sizeof stack);
}

/* Two runs with different secrets must leave the same on the stack. Up to RESIDUE_MAX bytes may
 * differ: the test's own saved registers, and revealed flags. */
bool mldsa_residue(void)
{
    static uint8_t left[2][KB_COUNT(steps)][STACK_SIZE];
    for (size_t round = 0; round < 3; round++) { /* the first one binds the library's symbols */
        seed[0] = randomness[0] = (uint8_t)round;
        for (size_t step = 0; step < KB_COUNT(steps); step++) {
            if (!steps[step](&kb_mldsa87))
                return false;
            take_stack(left[round % 2][step]);
        }
    }
    size_t different = 0;
    for (size_t step = 0; step < KB_COUNT(steps); step++)
        for (size_t i = 0; i < STACK_SIZE; i++)
            different += left[0][step][i] != left[1][step][i];
    printf("%zu bytes differ\n", different);
    return different <= RESIDUE_MAX;
}
