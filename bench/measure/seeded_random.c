/* Makes every random number of a program follow from $KEELBOOT_BENCH_SEED. Keys and signatures
 * made this way protect nothing, so the program does not start without that variable. */
#define OPENSSL_SUPPRESS_DEPRECATED /* the other way is a whole provider */
#include <err.h>
#include <openssl/rand.h>
#include <stdlib.h>

#include "base/seeded.h"

static uint64_t seed;

static int draw(unsigned char *bytes, int size)
{
    seeded_fill(&seed, bytes, (size_t)size);
    return 1;
}

static int is_ready(void)
{
    return 1;
}

__attribute__((constructor)) static void replace_randomness(void)
{
    static const RAND_METHOD method = {.bytes = draw, .pseudorand = draw, .status = is_ready};
    const char *text = getenv("KEELBOOT_BENCH_SEED");

    if (!text)
        errx(2, "this copy of the tool makes guessable keys for the benchmark; use build/keelboot");
    seed = strtoull(text, NULL, 0);
    if (!RAND_set_rand_method(&method))
        errx(2, "OpenSSL does not let its randomness be replaced");
}
