/* Finds the parts of a FIT's default configuration. */
#include "base/bytes.h"
#include "base/try.h"
#include "fit/fdt.h"

struct node {
    const struct kb_fdt *fdt;
    uint32_t offset; /* 0 if it does not exist; it then has no children or properties */
};

static struct node child(struct node parent, const char *name)
{
    return (struct node){parent.fdt, kb_fdt_child(parent.fdt, parent.offset, name)};
}

static struct kb_bytes property(struct node node, const char *name)
{
    return kb_fdt_property(node.fdt, node.offset, name);
}

static bool has(struct node node, const char *name)
{
    return property(node, name).data;
}

static const char *text(struct node node, const char *name)
{
    return kb_fdt_string(property(node, name));
}

static bool says(struct node node, const char *name, const char *value)
{
    return kb_fdt_same(text(node, name), value);
}

/* True for one cell, or for two of which the first is 0. */
static bool number(struct node node, const char *name, uint32_t *value)
{
    struct kb_bytes cells = property(node, name);

    if (cells.size != 4 && (cells.size != 8 || kb_load_be32(cells.data)))
        return false;
    *value = kb_load_be32(cells.data + cells.size - 4);
    return true;
}

/* `mkimage -E` puts the data after the tree, and with -p at a position in the file. */
static struct kb_bytes content_of(struct node image, struct kb_bytes file)
{
    uint32_t size, offset;

    if (!number(image, "data-size", &size))
        return property(image, "data");
    if (number(image, "data-position", &offset))
        return kb_slice(file, offset, size);
    if (number(image, "data-offset", &offset))
        return kb_slice(file, kb_align(image.fdt->size, 4) + offset, size);
    return (struct kb_bytes){0};
}

static kb_status read_part(struct kb_fit_part *part, struct node image, struct kb_bytes file)
{
    if (has(child(image, "cipher"), "algo"))
        return KB_FIT_UNSUPPORTED;
    if (has(image, "load") && !number(image, "load", &part->load))
        return KB_FIT_ROOM;
    part->content = content_of(image, file);
    return part->content.size ? KB_OK : KB_FIT_DATA;
}

static bool is_compressed(struct node image)
{
    return has(image, "compression") && !says(image, "compression", "none");
}

static kb_status read_kernel(struct kb_fit_part *kernel, struct node image, struct kb_bytes file)
{
    bool anywhere = says(image, "type", "kernel_noload");
    uint32_t entry;

    if (!(anywhere || says(image, "type", "kernel")) || !says(image, "arch", "arm64") ||
        !says(image, "os", "linux"))
        return KB_FIT_KERNEL;
    KB_TRY(read_part(kernel, image, file));
    if (anywhere)
        kernel->load = 0;
    else if (has(image, "entry") && (!number(image, "entry", &entry) || entry != kernel->load))
        return KB_FIT_ALIGNMENT;
    return KB_OK;
}

/* What would change the system that boots is refused, not ignored. `mkimage -f auto` lists the
 * kernel as a loadable too. */
static bool asks_for_more(struct node configuration)
{
    static const char *const others[] = {"firmware", "fpga", "script"};

    for (size_t i = 0; i < KB_COUNT(others); i++)
        if (has(configuration, others[i]))
            return true;
    return !text(configuration, "fdt") ||
           (has(configuration, "loadables") &&
            !says(configuration, "loadables", text(configuration, "kernel")));
}

kb_status kb_fit_open(struct kb_fit *fit, struct kb_bytes bytes)
{
    struct kb_fdt fdt;

    *fit = (struct kb_fit){0};
    if (!kb_fdt_open(&fdt, bytes))
        return KB_FIT_FORM;

    struct node root = {&fdt, fdt.root};
    struct node images = child(root, "images"), choices = child(root, "configurations");
    struct node configuration = child(choices, text(choices, "default"));
    struct node kernel = child(images, text(configuration, "kernel"));
    struct node tree = child(images, text(configuration, "fdt"));
    struct node ramdisk = child(images, text(configuration, "ramdisk"));

    if (!kernel.offset || !has(configuration, "fdt"))
        return KB_FIT_CONFIGURATION;
    if (asks_for_more(configuration))
        return KB_FIT_UNSUPPORTED;
    if (!says(tree, "type", "flat_dt") ||
        (has(configuration, "ramdisk") && !says(ramdisk, "type", "ramdisk")))
        return KB_FIT_CONFIGURATION;
    if (is_compressed(kernel) || is_compressed(tree)) /* the kernel unpacks its ramdisk itself */
        return KB_FIT_COMPRESSED;

    fit->command_line = property(configuration, "cmdline");
    if (fit->command_line.data && !kb_fdt_string(fit->command_line))
        return KB_FIT_FORM;
    KB_TRY(read_kernel(&fit->kernel, kernel, bytes));
    KB_TRY(read_part(&fit->tree, tree, bytes));
    return ramdisk.offset ? read_part(&fit->ramdisk, ramdisk, bytes) : KB_OK;
}
