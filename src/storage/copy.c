#include "base/try.h"
#include "storage/area.h"

__attribute__((noinline)) kb_status kb_area_copy(const struct kb_area *to,
                                                 const struct kb_area *from, struct kb_span span,
                                                 bool may_be_source)
{
    /* A source is what cannot be programmed. */
    unsigned readings = may_be_source && !from->flash->driver->program ? 1 : 2;
    kb_status result = KB_OK;
    struct kb_units *units = &kb_landing.units;

    KB_TRY(kb_area_erase(to, span.start, span.end));
    for (uint32_t at = span.start; at < span.end && result != KB_FLASH_DEAD; at += KB_WRITE_MAX) {
        uint32_t size = kb_min(span.end - at, KB_WRITE_MAX);
        kb_status status = kb_area_read_steady(from, at, units->bytes, size, readings);

        if (status == KB_OK)
            status = kb_area_program(to, at, units, size);
        if (status != KB_OK)
            result = status;
    }
    return result;
}
