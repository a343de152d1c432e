#include <stdio.h>

#include "client/client.h"
#include "io/file.h"
#include "keelboot/audit.h"

enum { LOG_MAX = 64 << 20 };

static void take_entries(const struct client *client, struct kb_cbor_item *entries,
                         struct buffer *log)
{
    struct kb_cbor_reader element;
    struct kb_cbor_item entry = {0};

    while (client_next(client, entries, &element) && kb_cbor_read(&element, &entry)) {
        struct bytes bytes = client_string(client, &entry, KB_CBOR_BYTES);
        if (bytes.size != sizeof(struct kb_audit_entry))
            fail("%s: the device's entries have %zu bytes, and not %zu; use the keelboot that its "
                 "bootloader was built with",
                 client->line.path, bytes.size, sizeof(struct kb_audit_entry));
        buffer_append(log, bytes);
    }
}

static int run(const struct arguments *arguments)
{
    enum { ENTRIES, NEXT, END, KEYS };
    struct client *client = client_connect(arguments);
    struct buffer log = {0};

    for (uint32_t next = 0, end = 1; next < end;) {
        struct kb_cbor_item values[KEYS] = {0};
        uint32_t asked = next;

        kb_cbor_put_number(client_begin(client, KB_SMP_AUDIT, KB_SMP_READ), "off", next);
        client_insist(client, client_ask(client, PACE_QUICK), "read an audit log");
        client_read(client, "entries off end ", values);
        take_entries(client, &values[ENTRIES], &log);
        next = client_number(client, &values[NEXT]);
        end = client_number(client, &values[END]);
        if ((next <= asked && next < end) || log.size > LOG_MAX)
            fail("%s: the device's log has no end; reset it and try again", client->line.path);
    }
    file_write(arguments->operands[0], buffer_bytes(&log));
    fprintf(stderr, "%s: %zu entries\n", arguments->operands[0],
            log.size / sizeof(struct kb_audit_entry));
    return EXIT_DONE;
}

static const struct option_spec options[] = {OPTIONS_OF_CLIENT, {0}};

const struct command command_getlog = {
    .name = "getlog",
    .summary = "Save the audit log of a device that is in serial recovery",
    .operands = "OUT",
    .example = "--port /dev/ttyACM0 device.log",
    .details = "`keelboot audit OUT` shows the entries and checks their chain.",
    .options = options,
    .run = run,
};
