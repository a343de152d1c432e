/* usage: secrets SUBJECT */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "base/bytes.h"
#include "secrets.h"

void hide(const void *secret, size_t size)
{
    VALGRIND_MAKE_MEM_UNDEFINED(secret, size);
}

void reveal(const void *value, size_t size)
{
    VALGRIND_MAKE_MEM_DEFINED(value, size);
}

void expect_secret(const void *value, size_t size)
{
    for (const uint8_t *byte = value; byte < (const uint8_t *)value + size; byte++) {
        uint8_t hidden_bits = 0;
        if (VALGRIND_GET_VBITS(byte, &hidden_bits, 1) != 1 || !hidden_bits)
            errx(1, "a value does not depend on the secret, or this is not run by Valgrind");
    }
}

/* Whether two strings are equal is public. The comparison itself still runs on the secrets. */
/* NOLINTBEGIN(*reserved-identifier,cert-dcl*,*identifier-naming): the linker's names */
uint32_t __real_kb_compare(const void *left, const void *right, size_t size);
uint32_t __wrap_kb_compare(const void *left, const void *right, size_t size);

uint32_t __wrap_kb_compare(const void *left, const void *right, size_t size)
{
    uint32_t result = __real_kb_compare(left, right, size);
    reveal(&result, sizeof result);
    return result;
}
/* NOLINTEND(*reserved-identifier,cert-dcl*,*identifier-naming) */

/* What the check must catch. */
static bool leak(void)
{
    uint8_t secret[1] = {1};
    hide(secret, sizeof secret);
    return *(volatile uint8_t *)secret & 1 && puts("odd");
}

static const struct {
    const char *name;
    subject *run;
} subjects[] = {
    {"boot", sealed_boot},   {"decryption", decryptor}, {"macs", macs},
    {"mldsa", mldsa_signer}, {"qdsa", qdsa_signer},     {"mldsa-residue", mldsa_residue},
    {"leak", leak},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < KB_COUNT(subjects); i++)
        if (strcmp(argv[1], subjects[i].name) == 0)
            return !subjects[i].run();
    errx(2, "usage: secrets SUBJECT");
}
