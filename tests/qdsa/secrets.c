/* Runs everything that touches a secret, with the secrets undefined: under Valgrind, a branch or an
 * address that depends on one is an error. With an argument it makes one such branch on purpose, to
 * show that Valgrind follows a secret all the way to the signature. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "keelboot/qdsv.h"

int main(int argc, char **argv)
{
    (void)argv;
    uint8_t seed[32] = "a seed", dh_secret[32] = "another", message[32] = "a message";
    uint8_t key[32], secret[64], signature[64], dh_public[32], shared[2][32];
    VALGRIND_MAKE_MEM_UNDEFINED(seed, sizeof seed);
    VALGRIND_MAKE_MEM_UNDEFINED(dh_secret, sizeof dh_secret);

    int failed = qdsa_keypair(key, secret, seed) | qdsa_dh_keygen(dh_public, dh_secret);
    VALGRIND_MAKE_MEM_DEFINED(key, sizeof key);
    VALGRIND_MAKE_MEM_DEFINED(dh_public, sizeof dh_public);
    failed |= qdsa_sign(signature, message, key, secret);
    failed |= qdsa_dh_exchange(shared[0], key, dh_secret);
    failed |= qdsa_dh_exchange(shared[1], dh_public, secret + 32);
    if (argc > 1 && signature[40] & 1)
        puts("odd");

    VALGRIND_MAKE_MEM_DEFINED(&failed, sizeof failed);
    VALGRIND_MAKE_MEM_DEFINED(signature, sizeof signature);
    VALGRIND_MAKE_MEM_DEFINED(shared, sizeof shared);
    return failed || qdsa_verify(signature, key, message) ||
           memcmp(shared[0], shared[1], sizeof shared[0]) != 0;
}
