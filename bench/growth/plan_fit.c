/* The bootloader's work on a FIT, on the host: the tool itself signs one as plain bytes. */
#include "firmware/firmware.h"
#include "io/file.h"
#include "keelboot/fit.h"

int main(int argc, char **argv)
{
    static const struct kb_linux_memory memory = {.room = {0x40000000, 0x10000000}};
    struct kb_linux plan;

    if (argc != 2)
        fail("usage: plan-fit FILE");
    struct bytes fit = file_read(argv[1], FIRMWARE_MAX);
    kb_status status =
        kb_linux_plan(&plan, (struct kb_bytes){fit.data, (uint32_t)fit.size}, &memory);
    if (status != KB_OK)
        fail("%s: %s", argv[1], kb_status_text(status));
    kb_linux_write_tree(&plan, allocate(plan.tree.size));
    return 0;
}
