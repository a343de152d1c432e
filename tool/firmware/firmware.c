#include "firmware/firmware.h"

#include "base/bytes.h"
#include "firmware/pieces.h"
#include "firmware/records.h"
#include "io/file.h"
#include "io/text.h"

/* Files that reach a signing step by mistake, and would otherwise pass for raw code. */
static const struct {
    const char *start, *problem;
} not_firmware[] = {
    {"UF2\nWQ]\x9e", "this is a UF2 file; give the BIN, HEX or ELF file that it was made from"},
    {"DfuSe\x01", "this is a DfuSe file; give the BIN, HEX or ELF file that it was made from"},
    {"-----BEGIN ", "this is a PEM file, not firmware; a key goes after --key"},
    {"version https://git-lfs", "this is a Git LFS pointer; fetch the file with `git lfs pull`"},
};

static bool is_elf(struct bytes file)
{
    return bytes_start_with(file, bytes_of_text("\177ELF"));
}

/* A raw binary that is too large need not be read to be refused. */
static size_t limit_of(const char *path)
{
    struct bytes start = file_start_if_larger(path, FIRMWARE_MAX, SMALL_FILE_MAX);
    bool is_raw = start.size && !is_elf(start) && !records_detect(text_plain(start));
    return is_raw ? FIRMWARE_MAX : FIRMWARE_FILE_MAX;
}

struct firmware firmware_parse(const char *path, struct bytes file)
{
    struct pieces pieces = {.path = path};
    if (is_elf(file)) {
        elf_read(&pieces, file);
        return pieces_join(&pieces, "ELF");
    }
    struct bytes text = text_plain(file);
    const struct record_format *format = records_detect(text);
    if (format) {
        (format == &intel_hex_format ? intel_hex_read : srecord_read)(&pieces, text);
        return pieces_join(&pieces, format->name);
    }

    for (size_t i = 0; i < KB_COUNT(not_firmware); i++)
        if (bytes_start_with(text, bytes_of_text(not_firmware[i].start)))
            fail("%s: %s", path, not_firmware[i].problem);
    if (file.size > FIRMWARE_MAX)
        fail("%s: the firmware is %s bytes and the limit is %s; check that it is the right file",
             path, grouped(file.size), grouped(FIRMWARE_MAX));
    return (struct firmware){.path = path, .format = "raw binary", .content = file};
}

struct firmware firmware_load(const char *path)
{
    return firmware_parse(path, file_read(path, limit_of(path)));
}
