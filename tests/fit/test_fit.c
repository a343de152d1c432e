/* The FIT parser on the host. Every input and output is a heap block of its exact size, so the
 * sanitizer sees any access beyond it. tests/qemu/test_linux.py gives it mkimage's own files. */
#include <stdio.h>

#include "fit/specimen.h"
#include "support/test.h"

static struct kb_linux plan;
static struct blob written;

static void assert_inside(struct kb_bytes part, struct kb_bytes whole)
{
    if (part.data)
        assert_true(part.data >= whole.data && part.data + part.size <= whole.data + whole.size);
}

static void assert_in_room(struct kb_extent part)
{
    assert_in_range(part.address, usual_memory.room.address,
                    usual_memory.room.address + usual_memory.room.size);
    assert_true(part.size <= usual_memory.room.address + usual_memory.room.size - part.address);
}

static void check_promises(struct kb_bytes fit)
{
    struct kb_fdt fdt;
    uint8_t *tree = malloc(plan.tree.size);

    assert_inside(plan.fit.kernel.content, fit);
    assert_inside(plan.fit.tree.content, fit);
    assert_inside(plan.fit.ramdisk.content, fit);
    assert_inside(plan.fit.command_line, fit);
    assert_true(plan.kernel.size >= plan.fit.kernel.content.size);
    assert_in_room(plan.kernel);
    assert_in_room(plan.tree);
    if (plan.fit.ramdisk.load)
        assert_in_room(plan.ramdisk);

    kb_linux_write_tree(&plan, tree);
    assert_true(kb_fdt_open(&fdt, (struct kb_bytes){tree, plan.tree.size}));
    written.size = 0;
    append(&written, tree, fdt.size);
    free(tree);
}

/* The bytes start at an odd address. */
static kb_status try_bytes(const struct blob *blob)
{
    uint8_t *block = malloc(blob->size + 1);
    struct kb_bytes fit = {memcpy(block + 1, blob->data, blob->size), blob->size};

    kb_status status = kb_linux_plan(&plan, fit, &usual_memory);
    if (status == KB_OK)
        check_promises(fit);
    free(block);
    return status;
}

static struct blob edited(const char *old, const char *new, const struct inclusions *files)
{
    char source[BLOB_MAX];
    const char *at = strstr(usual_fit, old);

    assert_non_null(at);
    snprintf(source, sizeof source, "%.*s%s%s", (int)(at - usual_fit), usual_fit, new,
             at + strlen(old));
    return flatten(source, files);
}

static kb_status try_files(const struct inclusions *files)
{
    struct blob fit = flatten(usual_fit, files);
    return try_bytes(&fit);
}

static kb_status try_edit(const char *old, const char *new)
{
    struct inclusions files = usual_inclusions();
    struct blob fit = edited(old, new, &files);
    return try_bytes(&fit);
}

/* A property of the tree that was last written, in a child of the root or in that one's child. */
static struct kb_bytes found(const char *node, const char *inner, const char *name)
{
    struct kb_fdt fdt;

    assert_true(kb_fdt_open(&fdt, (struct kb_bytes){written.data, written.size}));
    uint32_t offset = kb_fdt_child(&fdt, fdt.root, node);
    return kb_fdt_property(&fdt, inner ? kb_fdt_child(&fdt, offset, inner) : offset, name);
}

TEST(parts_are_placed_by_the_protocol)
{
    assert_int_equal(try_edit("", ""), KB_OK);
    assert_int_equal(plan.kernel.address, 0x40400000);
    assert_int_equal(plan.kernel.size, KERNEL_MEMORY_SIZE);
    assert_int_equal(plan.tree.address, 0x40800000);
    assert_in_range(plan.ramdisk.address, usual_memory.fit_address,
                    usual_memory.fit_address + BLOB_MAX);

    assert_int_equal(try_edit("type=kernel", "type=kernel_noload entry=#7"), KB_OK);
    assert_int_equal(plan.kernel.address, 0x40200000);
    assert_int_equal(try_edit("#0x40400000", "#0,0x40600000 entry=#0x40600000"), KB_OK);
    assert_int_equal(plan.kernel.address, 0x40600000);
}

TEST(only_chosen_is_changed)
{
    assert_int_equal(try_edit("type=ramdisk", "type=ramdisk load=#0x41000000"), KB_OK);
    assert_memory_equal(found("chosen", NULL, "linux,initrd-start").data, "\0\0\0\0\x41\0\0\0", 8);
    assert_memory_equal(found("chosen", NULL, "linux,initrd-end").data, "\0\0\0\0\x41\0\0\x08", 8);
    assert_string_equal(found("chosen", NULL, "bootargs").data, "new");
    assert_string_equal(found("chosen", NULL, "keep").data, "1");
    assert_string_equal(found("chosen", "inner", "bootargs").data, "inner");
    assert_string_equal(found("last", NULL, "bootargs").data, "last");

    assert_int_equal(try_edit("ramdisk=r cmdline=new", ""), KB_OK);
    assert_null(found("chosen", NULL, "linux,initrd-end").data);
    assert_string_equal(found("chosen", NULL, "bootargs").data, "old");
}

TEST(a_tree_without_chosen_gets_one_and_fills_its_bound)
{
    struct inclusions files = usual_inclusions();

    files.tree = flatten("{ a{ chosen{ } } }", &files);
    assert_int_equal(try_files(&files), KB_OK);
    assert_string_equal(found("chosen", NULL, "bootargs").data, "new");
    assert_null(found("a", "chosen", "bootargs").data);
    assert_int_equal(written.size, plan.tree.size);
}

static const struct {
    const char *old, *new;
    kb_status status;
} edits[] = {
    {"{ images", "} { images", KB_FIT_FORM},
    {"new } } }", "new } }", KB_FIT_FORM},
    {"new } } }", "new } } } { }", KB_FIT_FORM},
    {"hash{ }", "hash{ } late=1", KB_FIT_FORM},
    {"cmdline=new", "cmdline=a|b", KB_FIT_FORM},
    {"images{", "images@1{", KB_FIT_CONFIGURATION},
    {"default=c", "", KB_FIT_CONFIGURATION},
    {"default=c", "default=other", KB_FIT_CONFIGURATION},
    {"kernel=k", "kernel=hash", KB_FIT_CONFIGURATION},
    {"kernel=k", "kernel=#0x6b6b6b6b", KB_FIT_CONFIGURATION},
    {"fdt=f", "", KB_FIT_CONFIGURATION},
    {"fdt=f", "fdt=r", KB_FIT_CONFIGURATION},
    {"ramdisk=r", "ramdisk=gone", KB_FIT_CONFIGURATION},
    {"data=ramdisk", "", KB_FIT_DATA},
    {"data=ramdisk", "data-size=#1", KB_FIT_DATA},
    {"data=ramdisk", "data-size=#0 data-position=#0", KB_FIT_DATA},
    {"data=ramdisk", "data-size=#1 data-offset=#0", KB_FIT_DATA},
    {"data=ramdisk", "data-size=#1 data-offset=#0xffffff00", KB_FIT_DATA},
    {"data=ramdisk", "data-size=#0xffffffff data-position=#2", KB_FIT_DATA},
    {"data=ramdisk", "data-size=#8 data-position=#2", KB_OK},
    {"fdt=f", "fdt=f|f", KB_FIT_UNSUPPORTED},
    {"fdt=f", "fdt=f firmware=k", KB_FIT_UNSUPPORTED},
    {"fdt=f", "fdt=f loadables=r", KB_FIT_UNSUPPORTED},
    {"fdt=f", "fdt=f loadables=k", KB_OK},
    {"hash{", "cipher{ algo=aes256", KB_FIT_UNSUPPORTED},
    {"=none", "=gzip", KB_FIT_COMPRESSED},
    {"flat_dt", "flat_dt compression=lz4", KB_FIT_COMPRESSED},
    {"arm64", "arm", KB_FIT_KERNEL},
    {"os=linux", "os=efi", KB_FIT_KERNEL},
    {"type=kernel", "type=firmware", KB_FIT_KERNEL},
    {"@kernel", "short", KB_FIT_KERNEL},
    {"@tree", "@kernel", KB_FIT_TREE},
    {"0x40400000", "0x40480000", KB_FIT_ALIGNMENT},
    {"0x40400000", "0x40400000 entry=#0x40400040", KB_FIT_ALIGNMENT},
    {"flat_dt", "flat_dt load=#0x41000004", KB_FIT_ALIGNMENT},
    {"0x40400000", "0x40000000", KB_FIT_ROOM},
    {"0x40400000", "0x4de00000", KB_FIT_ROOM},
    {"0x40400000", "0x4dc00000", KB_FIT_ROOM}, /* it fits, and the tree after it does not */
    {"0x40400000", "0xffe00000", KB_FIT_ROOM},
    {"0x40400000", "1,0x40400000", KB_FIT_ROOM},
    {"=gzip", "=gzip load=#0x4dfffff8", KB_OK},
    {"=gzip", "=gzip load=#0x4dfffff9", KB_FIT_ROOM},
    {"=gzip", "=gzip load=#0x40010fff", KB_FIT_ROOM},
    {"=gzip", "=gzip load=#0x40700000", KB_OK},
    {"=gzip", "=gzip load=#0x406fffff", KB_FIT_OVERLAP},
    {"=gzip", "=gzip load=#0x407ffff9", KB_FIT_OVERLAP},
    {"flat_dt", "flat_dt load=#0x403ffff8", KB_FIT_OVERLAP},
};

TEST(each_fault_has_its_refusal)
{
    for (size_t i = 0; i < KB_COUNT(edits); i++) {
        kb_status status = try_edit(edits[i].old, edits[i].new);
        if (status != edits[i].status)
            fail_msg("\"%s\" for \"%s\": %s", edits[i].new, edits[i].old, kb_status_name(status));
    }
}

TEST(the_kernels_header_is_checked)
{
    static const struct {
        uint32_t offset, value;
        kb_status status;
    } words[] = {
        {8, 0x80000, KB_FIT_ALIGNMENT}, {8, 2, KB_FIT_KERNEL},  {12, 1, KB_FIT_KERNEL},
        {16, 0, KB_FIT_KERNEL},         {16, 1, KB_OK},         {16, UINT32_MAX, KB_FIT_ROOM},
        {20, 1, KB_FIT_KERNEL},         {24, 1, KB_FIT_KERNEL}, {24, 0xa, KB_OK},
        {56, 0, KB_FIT_KERNEL},
    };

    for (size_t i = 0; i < KB_COUNT(words); i++) {
        struct inclusions files = usual_inclusions();
        kb_store_le32(files.kernel.data + words[i].offset, words[i].value);
        assert_int_equal(try_files(&files), words[i].status);
    }
}

TEST(a_tree_may_not_outgrow_2_mib)
{
    enum { STRINGS = 2 << 20 };
    struct inclusions files = usual_inclusions();
    struct blob head = edited("data=@tree", "data-position=#2048 data-size=#0x201000", &files);
    struct kb_bytes fit = {NULL, BLOB_MAX + STRINGS + 0x1000};
    uint8_t *bytes = calloc(1, fit.size), *tree = bytes + BLOB_MAX;

    fit.data = memcpy(bytes, head.data, head.size);
    memcpy(tree, files.tree.data, files.tree.size);
    kb_store_be32(tree + sizeof(uint32_t) * KB_FDT_TOTAL_SIZE, STRINGS + 0x1000);
    assert_int_equal(kb_linux_plan(&plan, fit, &usual_memory), KB_OK);
    kb_store_be32(tree + sizeof(uint32_t) * KB_FDT_STRINGS_SIZE, STRINGS);
    assert_int_equal(kb_linux_plan(&plan, fit, &usual_memory), KB_FIT_TREE);
    free(bytes);
}

TEST(every_truncation_is_refused)
{
    struct inclusions files = usual_inclusions();
    struct blob fit = flatten(usual_fit, &files);

    while (fit.size--) {
        assert_int_equal(try_bytes(&fit), KB_FIT_FORM);
        kb_store_be32(fit.data + 4, fit.size);
        assert_int_equal(try_bytes(&fit), KB_FIT_FORM);
    }
}

TEST(no_changed_word_leads_out_of_bounds)
{
    struct inclusions files = usual_inclusions();
    const struct blob original = flatten(usual_fit, &files);
    unsigned accepted = 0, refused = 0;

    for (uint32_t at = 0; at + 4 <= original.size; at += 2) {
        uint32_t old = kb_load_be32(original.data + at);
        const uint32_t values[] = {0,
                                   1,
                                   2,
                                   3,
                                   4,
                                   9,
                                   old - 4,
                                   old - 1,
                                   old + 1,
                                   old + 4,
                                   0x7fffffff,
                                   0xfffffff0,
                                   UINT32_MAX,
                                   original.size,
                                   original.size - at};
        for (size_t i = 0; i < KB_COUNT(values); i++) {
            struct blob fit = original;
            kb_store_be32(fit.data + at, values[i]);
            ++*(try_bytes(&fit) == KB_OK ? &accepted : &refused);
        }
    }
    assert_true(accepted > 1000 && refused > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_are_placed_by_the_protocol),
        cmocka_unit_test(only_chosen_is_changed),
        cmocka_unit_test(a_tree_without_chosen_gets_one_and_fills_its_bound),
        cmocka_unit_test(each_fault_has_its_refusal),
        cmocka_unit_test(the_kernels_header_is_checked),
        cmocka_unit_test(a_tree_may_not_outgrow_2_mib),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(no_changed_word_leads_out_of_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
