/* Key generation, signing and key exchange with qDSA. */
#include <string.h>

#include "keelboot/qdsv.h"
#include "secrets.h"

bool qdsa_signer(void)
{
    uint8_t seed[32] = "a seed", dh_secret[32] = "another", message[32] = "a message";
    uint8_t key[32], secret[64], signature[64], dh_public[32], shared[2][32];
    hide(seed, sizeof seed);
    hide(dh_secret, sizeof dh_secret);

    int failed = qdsa_keypair(key, secret, seed) | qdsa_dh_keygen(dh_public, dh_secret);
    reveal(key, sizeof key);
    reveal(dh_public, sizeof dh_public);
    failed |= qdsa_sign(signature, message, key, secret);
    failed |= qdsa_dh_exchange(shared[0], key, dh_secret);
    failed |= qdsa_dh_exchange(shared[1], dh_public, secret + 32);
    expect_secret(signature, sizeof signature);
    expect_secret(shared, sizeof shared);

    reveal(&failed, sizeof failed);
    reveal(signature, sizeof signature);
    reveal(shared, sizeof shared);
    return !failed && !qdsa_verify(signature, key, message) &&
           memcmp(shared[0], shared[1], sizeof shared[0]) == 0;
}
