/* Measures one verifier over seeded samples, and prints the figures as NAME=VALUE. */
#include <err.h>
#include <inttypes.h>
#include <string.h>

#include "base/bytes.h"
#include "meter/emulator.h"
#include "samples/sample.h"

enum { SEEDS = 8 };

static const struct {
    const char *scheme;
    sample_maker *make;
} makers[] = {
    {"ed25519", sample_ed25519},
    {"p256", sample_p256},
    {"p384", sample_p384},
    {"rsa2048", sample_rsa2048},
    {"rsa3072", sample_rsa3072},
    {"rsa2048_pkcs1", sample_rsa2048_pkcs1},
    {"rsa3072_pkcs1", sample_rsa3072_pkcs1},
    {"mldsa44", sample_mldsa44},
    {"mldsa65", sample_mldsa65},
    {"mldsa87", sample_mldsa87},
    {"qdsa", sample_qdsa},
};

static sample_maker *find_maker(const char *scheme)
{
    for (size_t i = 0; i < KB_COUNT(makers); i++)
        if (strcmp(makers[i].scheme, scheme) == 0)
            return makers[i].make;
    errx(2, "there are no samples of %s; add its maker to " __FILE__, scheme);
}

static struct call verify(struct emulator *emulator, const struct sample *sample, bool prepared)
{
    const struct kb_claim claim = sample_claim(sample, prepared);
    emulator_free_buffers(emulator);
    uint32_t key = emulator_buffer(emulator, claim.key, claim.key_size);
    uint32_t message = emulator_buffer(emulator, claim.message, claim.message_size);
    uint32_t signature = emulator_buffer(emulator, claim.signature, claim.signature_size);
    return EMULATOR_CALL(emulator, "bench_verify", key, (uint32_t)claim.key_size, message,
                         (uint32_t)claim.message_size, signature, (uint32_t)claim.signature_size);
}

int main(int argc, char **argv)
{
    static struct sample sample;
    bool profile = argc > 1 && strcmp(argv[1], "--profile") == 0;
    argv += profile;
    if (argc - profile != 5)
        errx(2, "usage: measure-verify [--profile] CORE ELF SCHEME VARIANT");

    struct emulator *emulator = emulator_open(argv[1], argv[2]);
    sample_maker *make = find_maker(argv[3]);
    bool prepared = strcmp(argv[4], "prepared") == 0;
    uint32_t stack = 0;

    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        make(&sample, seed);
        struct call call = verify(emulator, &sample, prepared);
        if (call.result != 0)
            errx(1, "%s refuses the valid signature of seed %" PRIu64, argv[2], seed);
        stack = call.stack > stack ? call.stack : stack;
    }
    printf("cycles=%" PRIu64 " flash=%zu stack=%" PRIu32 " key=%zu signature=%zu\n",
           (emulator->tally.cycles + SEEDS - 1) / SEEDS,
           emulator->program.flash + (prepared ? sample.prepared_size : 0),
           stack + emulator->program.ram, prepared ? sample.prepared_size : sample.key_size,
           sample.signature_size);
    if (profile) {
        fprintf(stderr, "The sum of %d verifications:\n", SEEDS);
        tally_print_profile(&emulator->tally, &emulator->program, stderr);
    }

    sample.message[0] ^= 1;
    if (verify(emulator, &sample, prepared).result == 0)
        errx(1, "%s accepts an altered message", argv[2]);
    emulator_close(emulator);
    return 0;
}
