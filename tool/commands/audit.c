/* `audit`: checks a device's audit log, exports it and sums it up. */
#include <stdio.h>
#include <string.h>

#include "audit/export.h"
#include "audit/summary.h"
#include "board/secret.h"
#include "cli/quantity.h"
#include "firmware/firmware.h"
#include "io/file.h"
#include "io/text.h"
#include "keys/device_secret.h"
#include "simulation/device.h"

static struct bytes area_in_dump(const struct arguments *arguments, const struct board *board)
{
    const char *path = arguments->operands[0];
    const struct kb_area *area = &board->audit.place.area;

    if (!area->size)
        fail("%s: this board has no [audit] section, and so no log", board->path);
    uint32_t given = option_number(arguments, "address", 0, UINT32_MAX, 0);
    const struct dump_range range = {area->address, area->size, area->flash->erased,
                                     option_is_set(arguments, "address") ? &given : NULL};
    struct firmware dump = firmware_load_dump(path, &range);
    if (dump.has_address)
        return dump.content;
    if (is_device_file(dump.content)) {
        struct sim_device *device = simulated_device(board);
        device_file_load(device, path);
        return (struct bytes){sim_bytes(&device->audit_area.area, 0), area->size};
    }

    uint32_t usual = dump.content.size == area->size ? area->address : area->flash->base;
    uint32_t start = range.start ? given : usual;
    if (start > area->address || dump.content.size < (size_t)(area->address - start) + area->size)
        fail("%s: taken to start at 0x%08x, these %s bytes do not hold the log, which is %s bytes "
             "at 0x%08x; dump that range, or give the file's --address",
             path, start, grouped(dump.content.size), grouped(area->size), area->address);
    return (struct bytes){dump.content.data + (area->address - start), area->size};
}

static void check_anchor(struct trail *trail, const char *text)
{
    struct buffer tag = {0};
    const char *digits = strncmp(text, "0x", 2) == 0 ? text + 2 : text;

    if (!hex_decode(bytes_of_text(digits), &tag) || tag.size != KB_AUDIT_TAG_SIZE)
        fail("--anchor %s: give the %d hex digits of a tag, as an earlier run printed them", text,
             2 * KB_AUDIT_TAG_SIZE);
    trail_check_anchor(trail, buffer_bytes(&tag));
}

/* In cycles, or 0 if none is given. */
static uint64_t limit_from(const struct arguments *arguments)
{
    if (!option_is_set(arguments, "clock")) {
        const char *limit = option_text(arguments, "limit");
        if (limit && strchr(limit, 's'))
            fail("--limit %s: the log counts cycles; give --clock too, such as 64MHz", limit);
        return option_number(arguments, "limit", 1, UINT32_MAX, 0);
    }
    if (!option_is_set(arguments, "limit"))
        fail("--clock: it only converts a --limit, such as 20ms; give one");
    uint64_t hertz = option_quantity(arguments, "clock", units_of_hertz, 1000000 / 100, "64MHz");
    return hertz * option_quantity(arguments, "limit", units_of_microseconds, 100, "20ms") /
           1000000;
}

static const char *strength(const struct trail *trail, bool has_secret)
{
    if (has_secret)
        return "and every entry is this device's";
    if (trail->lacks_secret)
        return "but its tags were NOT checked; give --secret";
    return "but without a device secret, whoever can write the flash can rebuild it";
}

static void print_chain(struct buffer *out, const struct trail *trail, bool has_secret)
{
    size_t count = trail_count(trail);

    if (count) {
        const struct kb_audit_entry *newest = trail_entry(trail, count - 1);
        buffer_printf(out, "%s entries, %u to %u; the newest has the tag %s\n", grouped(count),
                      trail_entry(trail, 0)->sequence, newest->sequence,
                      hex_of((struct bytes){newest->tag, sizeof newest->tag}));
    }
    if (trail->breach_count) {
        buffer_append(out, buffer_bytes(&trail->breaches));
        buffer_printf(out, "the chain is BROKEN; findings: %s\n", grouped(trail->breach_count));
    } else if (count) {
        buffer_printf(out, "the chain is whole, %s\n", strength(trail, has_secret));
    } else {
        buffer_printf(out,
                      "the log is empty: the device has never booted, or the log was erased\n");
    }
}

static int run(const struct arguments *arguments)
{
    const char *path = arguments->operands[0];
    const char *csv = option_text(arguments, "csv");
    const char *json = option_text(arguments, "json");
    struct bytes secret = device_secret_load(option_text(arguments, "secret"));
    uint64_t limit = limit_from(arguments);
    struct trail trail = {.may_end_torn = option_is_set(arguments, "power-failed")};
    struct buffer page = {0};

    if (csv && json && strcmp(csv, json) == 0)
        fail("--csv and --json both name %s; give each its own file", csv);
    if (option_is_set(arguments, "board")) {
        const struct board *board = board_load(option_text(arguments, "board"));
        trail_from_area(&trail, path, &board->audit.place, area_in_dump(arguments, board));
        /* Or a forger could pass by writing entries that say that there is no secret. */
        trail.lacks_secret = board_has_secret(board) && !secret.size;
    } else {
        trail_from_list(&trail, path, file_read(path, FIRMWARE_MAX));
    }
    trail_check(&trail, secret);
    if (option_is_set(arguments, "anchor"))
        check_anchor(&trail, option_text(arguments, "anchor"));

    print_chain(&page, &trail, secret.size);
    if (trail_count(&trail))
        summary_of_causes(&page, &trail);
    summary_of_durations(&page, &trail);
    bool in_time = !limit || summary_of_limit(&page, &trail, limit);

    const struct file_output exports[] = {
        {csv, csv ? trail_as_csv(&trail) : (struct bytes){0}, FILE_PLAIN},
        {json, json ? trail_as_json(&trail) : (struct bytes){0}, FILE_PLAIN},
    };
    file_write_all(exports, sizeof exports / sizeof *exports, NULL);
    bool output_is_taken =
        option_equals(arguments, "csv", "-") || option_equals(arguments, "json", "-");
    fputs(buffer_text(&page), output_is_taken ? stderr : stdout);
    return in_time && trail_is_intact(&trail) ? EXIT_DONE : EXIT_REFUSED;
}

static const struct option_spec options[] = {
    {"board", "b", "FILE", "the device's board file, if FILE is a flash dump", OPTION_OPTIONAL},
    {"address", NULL, "N", "where a raw dump starts; else at the log or at its flash",
     OPTION_OPTIONAL},
    {"secret", NULL, "FILE", "the device secret, to check that the device wrote each entry",
     OPTION_OPTIONAL},
    {"anchor", NULL, "TAG", "a tag that was noted earlier, and must still be there",
     OPTION_OPTIONAL},
    {"power-failed", NULL, NULL, "the newest entry of a dump may be torn", OPTION_OPTIONAL},
    {"limit", NULL, "TIME", "for one verification: cycles, or with --clock a time such as 20ms",
     OPTION_OPTIONAL},
    {"clock", NULL, "RATE", "the core's clock during the boot: 64MHz", OPTION_OPTIONAL},
    {"csv", NULL, "FILE", "export the entries; - is standard output", OPTION_OPTIONAL},
    {"json", NULL, "FILE", "likewise", OPTION_OPTIONAL},
    {0},
};

const struct command command_audit = {
    .name = "audit",
    .summary = "Check, export and sum up a device's audit log",
    .operands = "FILE",
    .example = "--board board.ini --csv log.csv dump.bin",
    .details = "With --board, FILE is a flash dump (raw, HEX or S-record) or a simulated device. "
               "Without,\nit is entries end to end, as an application reads them. The exit status "
               "is 1 if the\nlog is empty, broken or unchecked for want of --secret, or if the "
               "limit is missed.",
    .options = options,
    .run = run,
};
