#include "zephyr/overlay.h"

#include "board/memory_map.h"
#include "board/settings.h"

/* New nodes get a parent of their own. At the root, one would merge with the board's node for the
 * same address. */
#define OWN_NODE "\n&keelboot_nodes {\n"

enum { PARTITIONS_MAX = 2 + 2 * KB_IMAGES_MAX };

struct partition {
    const char *node_label, *label;
    struct kb_area area;
    bool is_mcuboots; /* an application that was built for MCUboot has one of this label */
};

/* The list ends with one that has no label. */
static const struct partition *partitions_of(const struct board *board)
{
    struct partition *list = allocate((PARTITIONS_MAX + 1) * sizeof *list), *next = list;

    for (const struct board_flash *device = board->flashes;
         device < board->flashes + board->flash_count; device++)
        if (device->section && device->mapped && board->code.size &&
            board->code.address - device->flash.base < device->size)
            *next++ = (struct partition){"boot_partition",
                                         "mcuboot",
                                         {&device->flash, board->code.address, board->code.size},
                                         true};

    /* All of it, also where the layout has given its end to another use. */
    if (board->state.size)
        *next++ = (struct partition){
            "keelboot_state_partition",
            "keelboot-state",
            {board->config.layout.state.flash, board->state.address, board->state.size},
            false};
    for (size_t i = 0; i < 2 * board->image_count; i++)
        if (board->slots[i / 2].slot[i % 2].size)
            *next++ = (struct partition){text_of("slot%zu_partition", i), text_of("image-%zu", i),
                                         board->slots[i / 2].slot[i % 2], true};
    return list;
}

static const char *node_of(const struct board *board, const struct board_flash *device)
{
    return device->devicetree ? device->devicetree
                              : text_of("keelboot_flash%td", device - board->flashes);
}

static void print_flash_node(struct buffer *out, const struct board *board,
                             const struct board_flash *device)
{
    const struct kb_flash *flash = &device->flash;
    if (!device->mapped)
        ini_fail(device->section, "devicetree",
                 "Zephyr reaches a flash that is not mapped through its driver's node; give "
                 "that node's label, as in `devicetree = mx25r64`");
    buffer_printf(out,
                  OWN_NODE "\t%s: flash@%x {\n\t\tcompatible = \"soc-nv-flash\";\n"
                           "\t\treg = <0x%x 0x%x>;\n\t\twrite-block-size = <%u>;\n",
                  node_of(board, device), flash->base, flash->base, device->size,
                  flash->write_size);
    if (device->sector_runs == 1)
        buffer_printf(out, "\t\terase-block-size = <%u>;\n", flash->sectors->size);
    buffer_printf(out, "\t};\n};\n");
}

static void print_flash(struct buffer *out, const struct board *board,
                        const struct board_flash *device, const struct partition *partition)
{
    struct buffer nodes = {0};
    for (; partition->label; partition++) {
        uint32_t offset = partition->area.address - device->flash.base;
        if (partition->area.flash == &device->flash)
            buffer_printf(&nodes,
                          "\n\t\t%s: partition@%x {\n\t\t\tlabel = \"%s\";\n"
                          "\t\t\treg = <0x%x 0x%x>;\n\t\t};\n",
                          partition->node_label, offset, partition->label, offset,
                          partition->area.size);
    }
    if (!nodes.size)
        return;
    if (!device->devicetree)
        print_flash_node(out, board, device);
    /* A table of its own, since the board's may be of the kind with zephyr,mapped-partition. */
    buffer_printf(out,
                  "\n&%s {\n\tkeelboot-partitions {\n\t\tcompatible = \"fixed-partitions\";\n"
                  "\t\t#address-cells = <1>;\n\t\t#size-cells = <1>;\n%s\t};\n};\n",
                  node_of(board, device), buffer_text(&nodes));
}

/* Zephyr's RAM leaves out what the bootloader hands over. The word that forwards interrupts stays,
 * since Zephyr's own begins there, or a copy of the vectors that must begin there. */
static void print_ram(struct buffer *out, const struct board *board)
{
    struct board *with_word = allocate(sizeof *with_word);
    *with_word = *board;
    with_word->vtor = true;

    struct board_range ram = memory_map_application_ram(with_word);
    if (ram.size < board->ram.size)
        buffer_printf(out,
                      "\n/ {\n\tchosen {\n\t\tzephyr,sram = &keelboot_ram;\n\t};\n};\n" OWN_NODE
                      "\tkeelboot_ram: memory@%x {\n\t\tcompatible = \"mmio-sram\";\n"
                      "\t\treg = <0x%x 0x%x>;\n\t};\n};\n",
                      ram.address, ram.address, ram.size);
}

static void print_shared(struct buffer *out, struct board_range shared)
{
    buffer_printf(
        out,
        "\n/ {\n\tchosen {\n\t\tzephyr,bootloader-info = &keelboot_info;\n\t};\n};\n" OWN_NODE
        "\tsram@%x {\n\t\tcompatible = \"zephyr,memory-region\", \"mmio-sram\";\n"
        "\t\treg = <0x%x 0x%x>;\n\t\tzephyr,memory-region = \"KeelbootShared\";\n\n"
        "\t\tretainedmem {\n\t\t\tcompatible = \"zephyr,retained-ram\";\n"
        "\t\t\t#address-cells = <1>;\n\t\t\t#size-cells = <1>;\n\n"
        "\t\t\tkeelboot_info: boot_info@0 {\n"
        "\t\t\t\tcompatible = \"zephyr,retention\";\n\t\t\t\treg = <0 0x%x>;\n"
        "\t\t\t};\n\t\t};\n\t};\n};\n",
        shared.address, shared.address, shared.size, shared.size);
}

static void print_partitions(struct buffer *out, const struct board *board,
                             const struct kb_area *home, bool replaces)
{
    const struct partition *partitions = partitions_of(board);

    for (const struct partition *each = partitions; each->label; each++)
        if (replaces && each->is_mcuboots && board_flash_of(&each->area)->devicetree)
            buffer_printf(out, "/delete-node/ &%s;\n", each->node_label);
    buffer_printf(out, "\n/ {\n\tchosen {\n\t\tzephyr,flash = &%s;\n\t};\n};\n",
                  node_of(board, board_flash_of(home)));
    for (size_t i = 0; i < board->flash_count; i++)
        print_flash(out, board, &board->flashes[i], partitions);
}

const char *zephyr_overlay(const struct board *board, unsigned index, unsigned slot,
                           enum overlay_partitions partitions)
{
    bool keeps = partitions == PARTITIONS_KEPT;
    const struct kb_area *area = &board->slots[index].slot[slot];
    struct buffer out = {0};

    if (board_home(board, index, slot) != area->address)
        fail("%s: the image runs at 0x%08x, and an overlay can only link it for its slot; %s",
             settings_place(board, "update", "strategy"), board_home(board, index, slot),
             slot == KB_SECONDARY ? "leave out --slot" : "write this overlay by hand");

    buffer_printf(&out,
                  OVERLAY_BANNER
                  "\n/ {\n\tchosen {\n\t\tzephyr,code-partition = &slot%u_partition;\n\t};\n\n"
                  "\tkeelboot_nodes: keelboot {\n\t\t#address-cells = <1>;\n"
                  "\t\t#size-cells = <1>;\n\t\tranges;\n\t};\n};\n\n",
                  2 * index + slot);
    if (!keeps)
        print_partitions(&out, board, area, partitions == PARTITIONS_REPLACED);
    if (board->ram.size)
        print_ram(&out, board);
    /* A shared area outside `ram` came from the devicetree, as the partitions did. */
    if (board->shared.size &&
        (!keeps || board->shared.address - board->ram.address < board->ram.size))
        print_shared(&out, board->shared);
    return buffer_text(&out);
}
