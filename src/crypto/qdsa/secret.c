/* Key pairs, signing and Diffie-Hellman. No branch and no address depends on a secret, not even on
 * whether the operation fails. */
#include "base/memory.h"
#include "crypto/qdsa/hash.h"
#include "crypto/qdsa/kummer.h"

enum { NONCE_KEY_SIZE = KB_QDSA_SECRET_SIZE - KB_QDSA_SCALAR_SIZE, STACK_TO_WIPE = 1024 };

/* The work is done in functions that are never inlined, and this one then takes their place on the
 * stack. That also reaches what the kernels and the compiler spilled. */
static __attribute__((noinline)) void wipe_stack(void)
{
    uint8_t frames[STACK_TO_WIPE];
    kb_wipe(frames, sizeof frames);
}

/* out = bytes if valid, else zeros. */
static bool release(uint8_t *out, const uint8_t *bytes, size_t size, bool valid)
{
    uint32_t mask = kb_opaque(0 - (uint32_t)valid);
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(bytes[i] & mask);
    return valid;
}

static bool multiple(uint8_t bytes[KB_QDSA_KEY_SIZE], const struct kb_kummer_wrapped *base,
                     const struct kb_qdsa_scalar *n)
{
    struct kb_kummer_point pair[2];
    kb_kummer_ladder_secret(pair, base, n);
    return kb_kummer_encode_secret(bytes, &pair[0]);
}

static __attribute__((noinline)) bool exchange(uint8_t *out, const struct kb_kummer_wrapped *base,
                                               const uint8_t *secret)
{
    struct kb_qdsa_scalar n;
    kb_qdsa_scalar_reduce(&n, secret, KB_QDSA_DH_SIZE);
    return release(out, out, KB_QDSA_DH_SIZE, multiple(out, base, &n));
}

static __attribute__((noinline)) void derive_nonce(struct kb_qdsa_scalar *r, const uint8_t *secret,
                                                   const uint8_t *message)
{
    struct kb_qdsa_sponge sponge;
    kb_qdsa_hash_start(&sponge);
    kb_qdsa_hash_update(&sponge, secret, NONCE_KEY_SIZE);
    kb_qdsa_hash_update(&sponge, message, KB_QDSA_MESSAGE_SIZE);
    kb_qdsa_scalar_reduce(r, kb_qdsa_hash_close(&sponge), KB_QDSA_HASH_SIZE);
}

static __attribute__((noinline)) bool sign(uint8_t *signature, const uint8_t *message,
                                           const uint8_t *key, const uint8_t *secret)
{
    struct {
        uint8_t commitment[KB_QDSA_KEY_SIZE];
        struct kb_qdsa_scalar s;
    } made;
    uint8_t own_key[KB_QDSA_KEY_SIZE];
    struct kb_qdsa_scalar d, r, h;
    kb_qdsa_scalar_reduce(&d, secret + NONCE_KEY_SIZE, sizeof d);
    bool valid = multiple(own_key, &kb_kummer_base, &d);
    valid &= kb_same(own_key, key, sizeof own_key) == KB_ACCEPT;

    derive_nonce(&r, secret, message);
    valid &= multiple(made.commitment, &kb_kummer_base, &r);
    kb_qdsa_challenge(&h, made.commitment, own_key, message);
    kb_qdsa_response(&made.s, &r, &h, &d);
    return release(signature, (const uint8_t *)&made, sizeof made, valid);
}

static __attribute__((noinline)) void expand(uint8_t *secret, const uint8_t *seed)
{
    struct kb_qdsa_sponge sponge;
    kb_qdsa_hash_start(&sponge);
    kb_qdsa_hash_update(&sponge, seed, KB_QDSA_SEED_SIZE);
    memcpy(secret, kb_qdsa_hash_close(&sponge), KB_QDSA_SECRET_SIZE);
}

void kb_qdsa_expand(uint8_t secret[KB_QDSA_SECRET_SIZE], const uint8_t seed[KB_QDSA_SEED_SIZE])
{
    expand(secret, seed);
    wipe_stack();
}

bool kb_qdsa_public_key(uint8_t key[KB_QDSA_KEY_SIZE], const uint8_t secret[KB_QDSA_SECRET_SIZE])
{
    return kb_qdsa_dh_public(key, secret + NONCE_KEY_SIZE);
}

bool kb_qdsa_sign(uint8_t signature[KB_QDSA_SIGNATURE_SIZE],
                  const uint8_t message[KB_QDSA_MESSAGE_SIZE], const uint8_t key[KB_QDSA_KEY_SIZE],
                  const uint8_t secret[KB_QDSA_SECRET_SIZE])
{
    bool valid = sign(signature, message, key, secret);
    wipe_stack();
    return valid;
}

bool kb_qdsa_dh_public(uint8_t public_value[KB_QDSA_DH_SIZE], const uint8_t secret[KB_QDSA_DH_SIZE])
{
    bool valid = exchange(public_value, &kb_kummer_base, secret);
    wipe_stack();
    return valid;
}

bool kb_qdsa_dh_shared(uint8_t shared[KB_QDSA_DH_SIZE], const uint8_t peer[KB_QDSA_DH_SIZE],
                       const uint8_t secret[KB_QDSA_DH_SIZE])
{
    struct kb_kummer_wrapped base;
    struct kb_kummer_point room[2];
    if (!kb_kummer_decode_wrapped(&base, peer, room)) {
        memset(shared, 0, KB_QDSA_DH_SIZE);
        return false;
    }
    bool valid = exchange(shared, &base, secret);
    wipe_stack();
    return valid;
}
