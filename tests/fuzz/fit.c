/* `fit`: a FIT image, planned and then written as the AArch64 bootloader does. */
#include "fit/specimen.h"
#include "fuzz/target.h"

static void prepare(void)
{
    static const char placed[] =
        "{ images{ k{ data=@kernel type=kernel_noload arch=arm64 os=linux compression=none "
        "entry=#0,0 } f{ data=@tree type=flat_dt load=#0,0x41000000 } "
        "r{ data-offset=#0 data-size=#4 data-position=#8 type=ramdisk load=#0x42000000 } } "
        "configurations{ default=c c{ kernel=k fdt=f ramdisk=r } } }";
    struct inclusions files = usual_inclusions();

    for (int with_chosen = 1; with_chosen >= 0; with_chosen--) {
        struct blob usual = flatten(usual_fit, &files), other = flatten(placed, &files);
        seed(NO_CHOICE, (struct bytes){usual.data, usual.size});
        seed(NO_CHOICE, (struct bytes){other.data, other.size});
        files.tree = flatten("{ model=m }", &files);
    }
}

static bool lies_in(struct kb_bytes part, struct bytes whole)
{
    return !part.data ||
           (part.data >= whole.data && part.data + part.size <= whole.data + whole.size);
}

static uint64_t end_of(struct kb_extent extent)
{
    return (uint64_t)extent.address + extent.size;
}

static bool is_in_room(struct kb_extent part)
{
    return part.address >= usual_memory.room.address && end_of(part) <= end_of(usual_memory.room);
}

static bool are_apart(struct kb_extent left, struct kb_extent right)
{
    return !right.size || end_of(left) <= right.address || end_of(right) <= left.address;
}

static void run(struct bytes input)
{
    struct kb_linux plan;
    struct kb_fdt written;

    if (kb_linux_plan(&plan, (struct kb_bytes){input.data, (uint32_t)input.size}, &usual_memory) !=
        KB_OK)
        return;
    PROMISE(lies_in(plan.fit.kernel.content, input) && lies_in(plan.fit.tree.content, input));
    PROMISE(lies_in(plan.fit.ramdisk.content, input) && lies_in(plan.fit.command_line, input));
    PROMISE(plan.kernel.size >= plan.fit.kernel.content.size);
    PROMISE(is_in_room(plan.kernel) && is_in_room(plan.tree));
    PROMISE(!plan.fit.ramdisk.load || is_in_room(plan.ramdisk));
    PROMISE(are_apart(plan.kernel, plan.tree) && are_apart(plan.kernel, plan.ramdisk));
    PROMISE(are_apart(plan.tree, plan.ramdisk));

    uint8_t *tree = allocate(plan.tree.size);
    kb_linux_write_tree(&plan, tree);
    PROMISE(kb_fdt_open(&written, (struct kb_bytes){tree, plan.tree.size}));
}

const struct target target_fit = {"fit", prepare, run};
