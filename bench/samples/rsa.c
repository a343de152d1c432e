#define OPENSSL_SUPPRESS_DEPRECATED /* OpenSSL 3 has no other way to a bare MGF1 */
#include <err.h>
#include <openssl/rsa.h>
#include <openssl/sha.h>
#include <openssl/x509.h>
#include <string.h>

#include "base/seeded.h"
#include "samples/rsa_key.h"
#include "samples/sample.h"

/* Raises `prime` to the next one for which 65537 is a valid exponent. */
static void next_prime(BIGNUM *prime, BN_CTX *context)
{
    BN_set_bit(prime, 0);
    while (BN_mod_word(prime, RSA_F4) == 1 || BN_check_prime(prime, context, NULL) != 1)
        BN_add_word(prime, 2);
}

void rsa_key_make(struct rsa_key *key, size_t size, uint64_t *seed)
{
    BN_CTX *context = BN_CTX_new();
    BN_CTX_start(context);
    BIGNUM *goal = BN_CTX_get(context);
    BIGNUM *product = BN_CTX_get(context);
    BIGNUM *prime = BN_CTX_get(context);

    /* The last prime takes the product to just above a random number of full length. */
    key->size = size;
    seeded_fill(seed, key->modulus, size);
    key->modulus[0] |= 0x80;
    BN_bin2bn(key->modulus, (int)size, goal);
    BN_one(product);
    for (size_t i = size / RSA_PRIME_SIZE; i--;) {
        seeded_fill(seed, key->primes[i], RSA_PRIME_SIZE);
        key->primes[i][0] |= 0xe0;
        BN_bin2bn(key->primes[i], RSA_PRIME_SIZE, prime);
        if (i == 0)
            BN_div(prime, NULL, goal, product, context);
        next_prime(prime, context);
        BN_bn2binpad(prime, key->primes[i], sizeof key->primes[i]);
        BN_mul(product, product, prime, context);
    }
    BN_bn2binpad(product, key->modulus, (int)size);
    BN_CTX_free(context);
}

/* Takes the root modulo each prime, and joins the roots by Garner's method. */
void rsa_key_sign(const struct rsa_key *key, const uint8_t *block, uint8_t *signature)
{
    BN_CTX *context = BN_CTX_new();
    BN_CTX_start(context);
    BIGNUM *power = BN_bin2bn(block, (int)key->size, BN_CTX_get(context));
    BIGNUM *joined = BN_CTX_get(context);
    BIGNUM *product = BN_CTX_get(context);
    BIGNUM *prime = BN_CTX_get(context);
    BIGNUM *root = BN_CTX_get(context);
    BIGNUM *inverse = BN_CTX_get(context);

    BN_one(product);
    for (size_t i = 0; i < key->size / RSA_PRIME_SIZE; i++) {
        BN_bin2bn(key->primes[i], sizeof key->primes[i], prime);
        BN_sub(root, prime, BN_value_one());
        BN_set_word(inverse, RSA_F4);
        BN_mod_inverse(inverse, inverse, root, context);
        BN_mod_exp(root, power, inverse, prime, context);

        BN_mod_inverse(inverse, product, prime, context);
        BN_sub(root, root, joined);
        BN_mod_mul(root, root, inverse, prime, context);
        BN_mul(root, root, product, context);
        BN_add(joined, joined, root);
        BN_mul(product, product, prime, context);
    }
    BN_bn2binpad(joined, signature, (int)key->size);
    BN_CTX_free(context);
}

void rsa_encode_pss(uint8_t *block, size_t size, const uint8_t digest[32], const uint8_t salt[32])
{
    uint8_t salted[8 + 32 + 32] = {0};
    uint8_t *hash = block + size - 33;
    uint8_t *masked_salt = hash - 32;

    memcpy(salted + 8, digest, 32);
    memcpy(salted + 8 + 32, salt, 32);
    SHA256(salted, sizeof salted, hash);
    PKCS1_MGF1(block, hash - block, hash, 32, EVP_sha256());
    masked_salt[-1] ^= 1;
    for (size_t i = 0; i < 32; i++)
        masked_salt[i] ^= salt[i];
    block[0] &= 0x7f;
    block[size - 1] = 0xbc;
}

void rsa_encode_pkcs1(uint8_t *block, size_t size, const uint8_t digest[32])
{
    X509_SIG *info = X509_SIG_new();
    X509_ALGOR *algorithm;
    ASN1_OCTET_STRING *octets;
    uint8_t *der = NULL;

    X509_SIG_getm(info, &algorithm, &octets);
    X509_ALGOR_set0(algorithm, OBJ_nid2obj(NID_sha256), V_ASN1_NULL, NULL);
    ASN1_OCTET_STRING_set(octets, digest, 32);
    int der_size = i2d_X509_SIG(info, &der);
    RSA_padding_add_PKCS1_type_1(block, (int)size, der, der_size);
    OPENSSL_free(der);
    X509_SIG_free(info);
}

static void make_sample(struct sample *sample, uint64_t seed, size_t size, bool pss)
{
    struct rsa_key key;
    uint8_t salt[32];
    uint8_t block[KB_RSA3072_SIZE];

    rsa_key_make(&key, size, &seed);
    seeded_fill(&seed, sample->message, sizeof sample->message);
    seeded_fill(&seed, salt, sizeof salt);
    if (pss)
        rsa_encode_pss(block, size, sample->message, salt);
    else
        rsa_encode_pkcs1(block, size, sample->message);
    rsa_key_sign(&key, block, sample->signature);

    memcpy(sample->key, key.modulus, size);
    sample->key_size = sample->signature_size = size;
    sample->prepared_size = KB_RSA_PREPARED_SIZE(size);
    if (!kb_rsa_prepare(sample->prepared, sample->key, size))
        errx(2, "the sample's RSA key cannot be prepared");
}

void sample_rsa2048(struct sample *sample, uint64_t seed)
{
    make_sample(sample, seed, KB_RSA2048_SIZE, true);
}

void sample_rsa3072(struct sample *sample, uint64_t seed)
{
    make_sample(sample, seed, KB_RSA3072_SIZE, true);
}

void sample_rsa2048_pkcs1(struct sample *sample, uint64_t seed)
{
    make_sample(sample, seed, KB_RSA2048_SIZE, false);
}

void sample_rsa3072_pkcs1(struct sample *sample, uint64_t seed)
{
    make_sample(sample, seed, KB_RSA3072_SIZE, false);
}
