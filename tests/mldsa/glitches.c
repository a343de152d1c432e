/* Looks for one skipped instruction after which the commitment that the verifier computes no longer
 * depends on the one in the signature: a forger would just copy it there. So each skip gets two
 * runs, the second with the first one's result as c~.
 *
 * Usage: mldsa_glitches CORE ELF VARIANT [FUNCTION_PREFIX_TO_LEAVE_OUT]...
 * The ELF file is the benchmark's for ML-DSA-44. Each instruction is skipped the first time round.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "meter/emulator.h"
#include "mldsa/lattice.h"
#include "samples/sample.h"

enum { COMMITMENT_SIZE = 32, LOW_FLASH_SIZE = 32 << 10, CODE_MAX = 64 << 10, EXIT_ACCEPTED = 77 };

/* A fault ends the emulator's process, so each run has its own, and reports here. */
struct report {
    uint64_t cycles;
    bool compared;
    uint8_t computed[COMMITMENT_SIZE];
    bool reached[CODE_MAX];
};

static struct report *report;
static struct emulator *emulator;
static struct sample sample;
static bool prepared;

static uint32_t code_start(void)
{
    return emulator->program.sections[0].address;
}

static void note_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine, (void)size, (void)context;
    report->reached[(address - code_start()) % CODE_MAX] = true;
}

static void skip_once(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    static bool skipped;
    const bool arm = emulator->tally.timing != NULL;
    const uint32_t next = ((uint32_t)address + size) | arm;
    if (!skipped)
        uc_reg_write(engine, arm ? UC_ARM_REG_PC : UC_RISCV_REG_PC, &next);
    skipped = true;
    emulator->tally.limit = 2 * report->cycles;
    (void)context;
}

static void note_commitment(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)address, (void)size, (void)context;
    uint32_t left = 0;
    uc_reg_read(engine, emulator->tally.timing ? UC_ARM_REG_R0 : UC_RISCV_REG_A0, &left);
    report->compared = uc_mem_read(engine, left, report->computed, COMMITMENT_SIZE) == UC_ERR_OK;
}

static void watch(uc_cb_hookcode_t callback, uint32_t first, uint32_t last)
{
    uc_hook hook;
    uc_hook_add(emulator->engine, &hook, UC_HOOK_CODE, __extension__(void *) callback, NULL, first,
                last);
}

static _Noreturn void verify_and_exit(uint32_t skipped)
{
    const uint32_t compare = program_symbol(&emulator->program, "kb_compare")->address;
    watch(note_commitment, compare, compare);
    if (skipped) {
        close(STDERR_FILENO);
        watch(skip_once, skipped, skipped);
    } else {
        watch(note_instruction, 1, 0);
    }
    const struct kb_claim claim = sample_claim(&sample, prepared);
    struct call call = EMULATOR_CALL(
        emulator, "bench_verify", emulator_buffer(emulator, claim.key, claim.key_size),
        (uint32_t)claim.key_size, emulator_buffer(emulator, claim.message, claim.message_size),
        (uint32_t)claim.message_size,
        emulator_buffer(emulator, claim.signature, claim.signature_size),
        (uint32_t)claim.signature_size);
    if (!skipped)
        report->cycles = call.cycles;
    _exit(call.result == 0 ? EXIT_ACCEPTED : 0);
}

/* With the instruction at that address skipped; 0 skips none. */
static bool accepts(uint32_t skipped)
{
    report->compared = false;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        verify_and_exit(skipped);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        err(2, "fork");
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_ACCEPTED;
}

static bool can_forge(uint32_t skipped)
{
    memset(sample.signature, 0x5a, COMMITMENT_SIZE);
    if (accepts(skipped))
        return true;
    memcpy(sample.signature, report->computed, COMMITMENT_SIZE);
    return report->compared && accepts(skipped);
}

static bool left_out(const char *function, char **prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(function, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return strcmp(function, "bench_verify") == 0; /* it narrows the verdict to an int */
}

int main(int argc, char **argv)
{
    report = mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (argc < 4 || report == MAP_FAILED)
        errx(2, "usage: mldsa_glitches CORE ELF VARIANT [FUNCTION_PREFIX_TO_LEAVE_OUT]...");
    emulator = emulator_open(argv[1], argv[2]);
    uc_mem_map(emulator->engine, 0, LOW_FLASH_SIZE, UC_PROT_READ); /* as on most chips */
    prepared = strcmp(argv[3], "prepared") == 0;

    static const kb_mldsa_poly zero;
    sample_mldsa44(&sample, 1);
    memset(sample.signature, 0, sample.signature_size);
    uint8_t *next = sample.signature + COMMITMENT_SIZE;
    for (unsigned column = 0; column < kb_mldsa44.columns; column++)
        next = mldsa_pack(next, zero, kb_mldsa44.z_bits, 1 << (kb_mldsa44.z_bits - 1));
    if (can_forge(0) || !report->compared)
        errx(2, "without a glitch, the forgery must be refused by the last comparison");

    unsigned skips = 0, forgeries = 0;
    for (uint32_t offset = 0; offset < CODE_MAX; offset++) {
        const uint32_t address = code_start() + offset;
        const struct symbol *function =
            report->reached[offset] ? program_function_at(&emulator->program, address) : NULL;
        if (!function || left_out(function->name, argv + 4))
            continue;
        skips++;
        if (can_forge(address)) {
            printf("forged by skipping %#x in %s\n", address, function->name);
            forgeries++;
        }
    }
    printf("%u skips, %u forgeries\n", skips, forgeries);
    return forgeries || !skips;
}
