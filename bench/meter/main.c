/* The `meter` command: calls one function of an ELF file and prints what the call cost. */
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "meter/emulator.h"

#define USAGE                                                                                      \
    "usage: meter [--profile] m0|m0plus|m3|m4|rv32 ELF FUNCTION [NUMBER|@FILE|len:FILE|out:N]..."

static uint32_t file_size(const char *path)
{
    struct stat status;
    if (stat(path, &status))
        err(2, "%s", path);
    return (uint32_t)status.st_size;
}

static uint32_t place_file(struct emulator *emulator, const char *path)
{
    size_t size = file_size(path);
    uint8_t *bytes = malloc(size + 1);
    FILE *stream = fopen(path, "rb");
    if (!bytes || !stream || fread(bytes, 1, size, stream) != size)
        err(2, "%s", path);
    uint32_t address = emulator_buffer(emulator, bytes, size);
    fclose(stream);
    free(bytes);
    return address;
}

static uint32_t number(const char *word)
{
    char *end;
    uint32_t value = (uint32_t)strtoul(word, &end, 0);
    if (*end)
        errx(2, USAGE);
    return value;
}

static uint32_t place_argument(struct emulator *emulator, const char *word, uint32_t *output_size)
{
    if (strncmp(word, "len:", 4) == 0)
        return file_size(word + 4);
    if (strncmp(word, "out:", 4) == 0) {
        *output_size = number(word + 4);
        return emulator_buffer(emulator, NULL, *output_size);
    }
    return word[0] == '@' ? place_file(emulator, word + 1) : number(word);
}

static void print_output(struct emulator *emulator, uint32_t address, uint32_t size)
{
    printf(" out=");
    for (uint32_t at = 0; at < size; at++) {
        uint8_t byte;
        emulator_read(emulator, address + at, &byte, 1);
        printf("%02x", byte);
    }
}

int main(int argc, char **argv)
{
    bool profile = argc > 1 && strcmp(argv[1], "--profile") == 0;
    argc -= profile;
    argv += profile;
    if (argc < 4 || argc > 4 + EMULATOR_ARGUMENTS_MAX)
        errx(2, USAGE);

    struct emulator *emulator = emulator_open(argv[1], argv[2]);
    uint32_t arguments[EMULATOR_ARGUMENTS_MAX] = {0};
    uint32_t output_sizes[EMULATOR_ARGUMENTS_MAX] = {0};
    for (int i = 4; i < argc; i++)
        arguments[i - 4] = place_argument(emulator, argv[i], &output_sizes[i - 4]);

    struct call call = emulator_call(emulator, argv[3], arguments);
    printf("result=%" PRId32 " instructions=%" PRIu64 " cycles=%" PRIu64 " flash=%" PRIu32
           " ram=%" PRIu32 " stack=%" PRIu32,
           (int32_t)call.result, call.instructions, call.cycles, emulator->program.flash,
           emulator->program.ram, call.stack);
    for (int i = 0; i < EMULATOR_ARGUMENTS_MAX; i++)
        if (output_sizes[i])
            print_output(emulator, arguments[i], output_sizes[i]);
    putchar('\n');
    if (profile)
        tally_print_profile(&emulator->tally, &emulator->program, stderr);
    emulator_close(emulator);
    return 0;
}
