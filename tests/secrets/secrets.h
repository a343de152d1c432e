/* Runs code with its secrets marked as undefined, so that Valgrind reports each branch and each
 * address that depends on one. A subject returns false if a result is wrong. */
#ifndef TESTS_SECRETS_H
#define TESTS_SECRETS_H

#include <stdbool.h>
#include <stddef.h>

void hide(const void *secret, size_t size);

/* For what is public by design, though it is computed from a secret. */
void reveal(const void *value, size_t size);

/* Ends the program unless the secret has reached this value: a subject whose secret is lost on the
 * way would pass whatever its code does. */
void expect_secret(const void *value, size_t size);

typedef bool subject(void);
subject sealed_boot, decryptor, macs, mldsa_signer, mldsa_residue, qdsa_signer;

#endif
