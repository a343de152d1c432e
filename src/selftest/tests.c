/* Which primitive is held against which answer. */
#include "base/memory.h"
#include "crypto/aes/aes.h"
#include "crypto/blake2s/blake2s.h"
#include "crypto/chaskey/chaskey.h"
#include "crypto/ecdsa/ecdsa.h"
#include "crypto/ed25519/ed25519.h"
#include "crypto/hmac/hmac.h"
#include "crypto/keccak/keccak.h"
#include "crypto/mldsa/mldsa.h"
#include "crypto/p256/p256.h"
#include "crypto/poly1305/poly1305.h"
#include "crypto/qdsa/qdsa.h"
#include "crypto/rsa/rsa.h"
#include "crypto/sha2/sha2.h"
#include "keelboot/selftest.h"
#include "selftest/answers.inc"

enum {
    SIZE = KB_TEST_INPUT_SIZE,
    FIRST_PIECE = 8, /* less than any block, so that buffering is tested too */
    STACK = 6 << 10,
    MLDSA_STACK = 14 << 10,
};

static void hash(const void *subject, uint8_t *input, uint8_t *output)
{
    const struct kb_hash *algorithm = subject;
    struct kb_hash_state state;

    algorithm->start(&state);
    algorithm->update(&state, input, FIRST_PIECE);
    algorithm->update(&state, input + FIRST_PIECE, SIZE - FIRST_PIECE);
    algorithm->finish(&state, output);
}

static void mac(const void *subject, uint8_t *input, uint8_t *output)
{
    const struct kb_mac *algorithm = subject;
    struct kb_hash_state state;

    algorithm->start(&state, input);
    algorithm->update(&state, input, FIRST_PIECE);
    algorithm->update(&state, input + FIRST_PIECE, SIZE - FIRST_PIECE);
    algorithm->finish(&state, output);
}

static void hmac(const void *subject, uint8_t *input, uint8_t *output)
{
    struct kb_hmac state;

    kb_hmac_start(&state, subject, KB_SHA256_BLOCK_SIZE, input, 32);
    kb_hmac_update(&state, input, SIZE);
    kb_hmac_finish(&state, output);
}

static void hkdf(const void *subject, uint8_t *input, uint8_t *output)
{
    const struct kb_hkdf from = {subject, KB_SHA256_BLOCK_SIZE, input, SIZE, input, 32, input, 16};
    kb_hkdf(&from, output, sizeof answer_hkdf);
}

/* The counter follows the key, and the answer is how the ciphertext ends. */
static void aes256_ctr(const void *subject, uint8_t *input, uint8_t *output)
{
    uint8_t counter[KB_AES_BLOCK_SIZE];
    struct kb_aes aes;

    (void)subject;
    memcpy(counter, input + 32, sizeof counter);
    kb_aes_start(&aes, input, 32);
    kb_aes_ctr(&aes, counter, 0, input, SIZE);
    memcpy(output, input + SIZE - sizeof answer_aes256_ctr, sizeof answer_aes256_ctr);
}

static void aes128_cmac(const void *subject, uint8_t *input, uint8_t *output)
{
    struct kb_aes aes;
    struct kb_cmac cmac;

    (void)subject;
    kb_aes_start(&aes, input, 16);
    kb_cmac_start(&cmac, &aes);
    kb_cmac_update(&cmac, input, SIZE);
    kb_cmac_finish(&cmac, output);
}

/* Each whole block on its own; the answer is the last. */
static void aes128_decrypt(const void *subject, uint8_t *input, uint8_t *output)
{
    uint8_t *block = input;
    struct kb_aes aes;

    (void)subject;
    kb_aes_start(&aes, input, 16);
    for (; block + 2 * KB_AES_BLOCK_SIZE <= input + SIZE; block += 2 * KB_AES_BLOCK_SIZE)
        kb_aes_decrypt(&aes, block, 2);
    memcpy(output, block - KB_AES_BLOCK_SIZE, KB_AES_BLOCK_SIZE);
}

static bool prepare_ed25519(uint8_t *prepared, const uint8_t *key, size_t key_size)
{
    (void)key_size;
    return kb_ed25519_prepare(prepared, key);
}

static bool prepare_p256(uint8_t *prepared, const uint8_t *key, size_t key_size)
{
    (void)key_size;
    return kb_p256_prepare(prepared, key);
}

static bool prepare_mldsa(uint8_t *prepared, const uint8_t *key, size_t key_size)
{
    const struct kb_mldsa_set *set = key_size == KB_MLDSA44_KEY_SIZE   ? &kb_mldsa44
                                     : key_size == KB_MLDSA65_KEY_SIZE ? &kb_mldsa65
                                                                       : &kb_mldsa87;
    return kb_mldsa_prepare(set, prepared, key);
}

#define KNOWN(id, known)     .name = #id, .answer = answer_##known, .answer_size = size_##known
#define HASH(id, known)      KNOWN(id, known), .stack = STACK, .compute = hash, .subject = &kb_##id
#define MAC(id, known)       KNOWN(id, known), .stack = STACK, .compute = mac, .subject = &kb_##id
#define OTHER(id)            KNOWN(id, id), .stack = STACK, .compute = (id)
#define VERIFIER(id, known)  KNOWN(id, known), .verify = kb_##id, .key_size = key_size_##known
#define CLASSICAL(id, known) VERIFIER(id, known), .stack = STACK
#define MLDSA(id, known)     VERIFIER(id, known), .stack = MLDSA_STACK
#define PREPARED(by, size)   .prepare = (by), .prepared_size = (size)
#define RSA_PREPARED(bits)   PREPARED(kb_rsa_prepare, KB_RSA_PREPARED_SIZE((bits) / 8))

const struct kb_test kb_tests[] = {
    {HASH(sha256_fast, sha256)},
    {HASH(sha256_compact, sha256)},
    {HASH(sha256_small, sha256)},
    {HASH(sha384_fast, sha384)},
    {HASH(sha384_small, sha384)},
    {HASH(sha512_fast, sha512)},
    {HASH(sha512_compact, sha512)},
    {HASH(sha512_small, sha512)},
    {HASH(blake2s_fast, blake2s)},
    {HASH(sha3_256_fast, sha3_256)},
    {HASH(shake128_fast, shake128)},
    {HASH(shake256_fast, shake256)},
    {HASH(shake256_small, shake256)},
    {HASH(shake256_wide, shake256_wide)},
    {HASH(shake256_wide_small, shake256_wide)},
    {HASH(qdsa_hash, qdsa_hash)},
    {MAC(poly1305_fast, poly1305)},
    {MAC(chaskey12_fast, chaskey12)},
    {OTHER(hmac), .subject = &kb_sha256_fast},
    {OTHER(hkdf), .subject = &kb_sha256_fast},
    {OTHER(aes256_ctr)},
    {OTHER(aes128_cmac)},
    {OTHER(aes128_decrypt)},
    {CLASSICAL(ed25519_small, ed25519)},
    {CLASSICAL(ed25519_fast, ed25519)},
    {CLASSICAL(ed25519_prepared, ed25519), PREPARED(prepare_ed25519, KB_ED25519_PREPARED_SIZE)},
    {CLASSICAL(p256_small, p256)},
    {CLASSICAL(p256_fast, p256)},
    {CLASSICAL(p256_prepared, p256), PREPARED(prepare_p256, KB_P256_PREPARED_SIZE)},
    {CLASSICAL(p384_small, p384)},
    {CLASSICAL(rsa2048_small, rsa2048)},
    {CLASSICAL(rsa2048_fast, rsa2048)},
    {CLASSICAL(rsa2048_prepared, rsa2048), RSA_PREPARED(2048)},
    {CLASSICAL(rsa2048_pkcs1_small, rsa2048_pkcs1)},
    {CLASSICAL(rsa2048_pkcs1_fast, rsa2048_pkcs1)},
    {CLASSICAL(rsa2048_pkcs1_prepared, rsa2048_pkcs1), RSA_PREPARED(2048)},
    {CLASSICAL(rsa3072_small, rsa3072)},
    {CLASSICAL(rsa3072_fast, rsa3072)},
    {CLASSICAL(rsa3072_prepared, rsa3072), RSA_PREPARED(3072)},
    {CLASSICAL(rsa3072_pkcs1_small, rsa3072_pkcs1)},
    {CLASSICAL(rsa3072_pkcs1_fast, rsa3072_pkcs1)},
    {CLASSICAL(rsa3072_pkcs1_prepared, rsa3072_pkcs1), RSA_PREPARED(3072)},
    {CLASSICAL(qdsa_fast, qdsa)},
    {MLDSA(mldsa44_small, mldsa44)},
    {MLDSA(mldsa44_fast, mldsa44)},
    {MLDSA(mldsa44_prepared, mldsa44), PREPARED(prepare_mldsa, KB_MLDSA44_PREPARED_SIZE)},
    {MLDSA(mldsa65_small, mldsa65)},
    {MLDSA(mldsa65_fast, mldsa65)},
    {MLDSA(mldsa65_prepared, mldsa65), PREPARED(prepare_mldsa, KB_MLDSA65_PREPARED_SIZE)},
    {MLDSA(mldsa87_small, mldsa87)},
    {MLDSA(mldsa87_fast, mldsa87)},
    {MLDSA(mldsa87_prepared, mldsa87), PREPARED(prepare_mldsa, KB_MLDSA87_PREPARED_SIZE)},
    {0},
};
