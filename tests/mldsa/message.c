/* Signs or verifies a raw message as the tool would, for test_mldsa_tool.py.
 * Usage: mldsa_message sign|verify KEY MESSAGE SIGNATURE */
#include <stdio.h>
#include <string.h>

#include "io/file.h"
#include "keys/load.h"
#include "mldsa/signer.h"
#include "schemes/scheme.h"

static bool own_code_ran;

void mldsa_reveal(const void *value, size_t size)
{
    (void)value, (void)size;
    own_code_ran = true;
}

static bool verify(const struct key *key, struct bytes message, struct bytes signature)
{
    struct bytes prepared = key->scheme->prepare(key);
    const struct kb_claim claim = {
        prepared.data,  prepared.size,  message.data, message.size,
        signature.data, signature.size, NULL,
    };
    kb_verifier *verifier = key->scheme == &scheme_mldsa44   ? kb_mldsa44_prepared
                            : key->scheme == &scheme_mldsa65 ? kb_mldsa65_prepared
                                                             : kb_mldsa87_prepared;
    return verifier(&claim) == KB_ACCEPT;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        fail("usage: mldsa_message sign|verify KEY MESSAGE SIGNATURE");
    struct key key = key_load(argv[2], NULL);
    struct bytes message = file_read(argv[3], SMALL_FILE_MAX);
    if (strcmp(argv[1], "verify") == 0)
        return verify(&key, message, file_read(argv[4], SMALL_FILE_MAX)) ? EXIT_DONE : EXIT_REFUSED;
    file_write(argv[4], key.scheme->sign(&key, message));
    puts(own_code_ran ? "signed by keelboot" : "signed by OpenSSL");
    return EXIT_DONE;
}
