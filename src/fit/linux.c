/* Places a FIT's parts by the arm64 boot protocol (Linux, Documentation/arch/arm64/booting.rst). */
#include "base/bytes.h"
#include "base/try.h"
#include "fit/linux_tree.h"

/* The header of an Image: little-endian fields, of 64 bits but for the magic. */
enum { TEXT_OFFSET = 8, IMAGE_SIZE = 16, FLAGS = 24, MAGIC = 56, HEADER_SIZE = 64 };
enum { IMAGE_MAGIC = 0x644d5241, FLAG_BIG_ENDIAN = 1 };
enum { BLOCK = 2 << 20, TREE_ALIGNMENT = 8, TREE_MAX = 2 << 20 };

static uint64_t end_of(struct kb_extent extent)
{
    return (uint64_t)extent.address + extent.size;
}

static bool overlap(struct kb_extent a, struct kb_extent b)
{
    return a.size && b.size && a.address < end_of(b) && b.address < end_of(a);
}

static kb_status claim(struct kb_extent *extent, uint64_t address, uint32_t size,
                       struct kb_extent room)
{
    if (address < room.address || address + size > end_of(room))
        return KB_FIT_ROOM;
    *extent = (struct kb_extent){(uint32_t)address, size};
    return KB_OK;
}

static kb_status place_kernel(struct kb_linux *plan, struct kb_extent room)
{
    const struct kb_fit_part *kernel = &plan->fit.kernel;
    const uint8_t *header = kernel->content.data;

    if (kernel->content.size < HEADER_SIZE || kb_load_le32(header + MAGIC) != IMAGE_MAGIC ||
        header[FLAGS] & FLAG_BIG_ENDIAN || kb_load_le32(header + TEXT_OFFSET + 4) ||
        kb_load_le32(header + IMAGE_SIZE + 4))
        return KB_FIT_KERNEL;

    /* Before Linux 3.17 the size is 0, and nothing tells how much memory the kernel takes. */
    uint32_t offset = kb_load_le32(header + TEXT_OFFSET), size = kb_load_le32(header + IMAGE_SIZE);
    if (!size || offset % 4)
        return KB_FIT_KERNEL;

    uint64_t address = kernel->load ? kernel->load : kb_align(room.address, BLOCK) + offset;
    if ((address - offset) % BLOCK)
        return KB_FIT_ALIGNMENT;

    /* A signature for UEFI may follow the kernel in its file. */
    return claim(&plan->kernel, address, size > kernel->content.size ? size : kernel->content.size,
                 room);
}

static kb_status place_tree(struct kb_linux *plan, struct kb_extent room)
{
    const struct kb_fit_part *tree = &plan->fit.tree;
    struct kb_fdt fdt;

    if (!kb_fdt_open(&fdt, tree->content))
        return KB_FIT_TREE;
    uint64_t size = kb_linux_tree_size(&fdt, plan->fit.command_line);
    if (size > TREE_MAX)
        return KB_FIT_TREE;
    if (tree->load % TREE_ALIGNMENT)
        return KB_FIT_ALIGNMENT;
    return claim(&plan->tree, tree->load ? tree->load : kb_align(end_of(plan->kernel), BLOCK),
                 (uint32_t)size, room);
}

kb_status kb_linux_plan(struct kb_linux *plan, struct kb_bytes fit,
                        const struct kb_linux_memory *memory)
{
    const struct kb_fit_part *ramdisk = &plan->fit.ramdisk;

    *plan = (struct kb_linux){.reserved = memory->reserved};
    KB_TRY(kb_fit_open(&plan->fit, fit));
    KB_TRY(place_kernel(plan, memory->room));
    KB_TRY(place_tree(plan, memory->room));
    if (ramdisk->load)
        KB_TRY(claim(&plan->ramdisk, ramdisk->load, ramdisk->content.size, memory->room));
    else if (ramdisk->content.data)
        plan->ramdisk =
            (struct kb_extent){memory->fit_address + (uint32_t)(ramdisk->content.data - fit.data),
                               ramdisk->content.size};

    if (overlap(plan->kernel, plan->tree) || overlap(plan->kernel, plan->ramdisk) ||
        overlap(plan->tree, plan->ramdisk))
        return KB_FIT_OVERLAP;
    return KB_OK;
}
