#include "keelboot/app.h"

#include "storage/shared.h"

kb_status kb_request_recovery(const struct kb_layout *layout)
{
    uint8_t *entry = kb_shared_find(layout, KB_SHARED_RECOVERY, sizeof *entry);

    if (!entry)
        return KB_NO_BOOT_DATA;
    if (*entry == KB_RECOVERY_NONE)
        return KB_NO_RECOVERY;
    *entry = KB_RECOVERY_REQUESTED;
    return KB_OK;
}
