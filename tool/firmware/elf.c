/* ELF, as objcopy reads it: the sections that have content, each at its load address. */
#include <gelf.h>

#include "firmware/pieces.h"

enum { SEGMENTS_MAX = 256 }; /* each costs a pass over the sections */

struct reader {
    struct pieces *pieces;
    struct bytes file;
    Elf *elf;
};

static _Noreturn void fail_damaged(const struct reader *reader)
{
    elf_end(reader->elf);
    fail("%s: the ELF file is cut off or damaged; build or copy it again", reader->pieces->path);
}

static struct bytes file_range(const struct reader *reader, uint64_t offset, uint64_t size)
{
    if (offset > reader->file.size || size > reader->file.size - offset)
        fail_damaged(reader);
    return (struct bytes){reader->file.data + offset, size};
}

/* A segment may also hold the file's own headers and padding, which are no part of the firmware. */
static void add_sections(const struct reader *reader, const GElf_Phdr *segment)
{
    for (Elf_Scn *each = NULL; (each = elf_nextscn(reader->elf, each));) {
        GElf_Shdr section;
        if (!gelf_getshdr(each, &section))
            fail_damaged(reader);
        uint64_t offset = section.sh_offset - segment->p_offset;
        if (section.sh_flags & SHF_ALLOC && section.sh_type != SHT_NOBITS &&
            offset < segment->p_filesz)
            pieces_add(reader->pieces, segment->p_paddr + offset,
                       file_range(reader, section.sh_offset, section.sh_size));
    }
}

void elf_read(struct pieces *pieces, struct bytes file)
{
    struct buffer writable = {0};
    buffer_append(&writable, file);
    elf_version(EV_CURRENT);
    struct reader reader = {pieces, file, elf_memory((char *)writable.data, writable.size)};
    GElf_Ehdr header;
    if (!reader.elf || !gelf_getehdr(reader.elf, &header))
        fail_damaged(&reader);
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        fail("%s: this ELF file is not a linked program; give the linker's output", pieces->path);
    if (header.e_phnum > SEGMENTS_MAX) {
        elf_end(reader.elf);
        fail("%s: the ELF file has %s segments and the limit is %d; convert it with `objcopy -O "
             "ihex`",
             pieces->path, grouped(header.e_phnum), SEGMENTS_MAX);
    }

    /* libelf takes a table that is cut off for an empty one. */
    file_range(&reader, header.e_shoff, (uint64_t)header.e_shnum * header.e_shentsize);
    for (int i = 0; i < header.e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(reader.elf, i, &segment))
            fail_damaged(&reader);
        if (segment.p_type != PT_LOAD || !segment.p_filesz)
            continue;
        struct bytes content = file_range(&reader, segment.p_offset, segment.p_filesz);
        if (header.e_shoff)
            add_sections(&reader, &segment);
        else
            pieces_add(pieces, segment.p_paddr, content);
    }
    elf_end(reader.elf);
}
