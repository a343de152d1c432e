#include "export/header.h"

#include "base/bytes.h"
#include "images/parts_list.h"

/* Every function that such a header declares is in the library. */
static void offer(struct bundle *header, struct source *library, const char *name)
{
    const struct source *source = library_find(library, NULL, text_of("keelboot/%s", name));

    bundle_add(header, library, source);
    for (const struct piece *piece = source->pieces; piece; piece = piece->next)
        if (piece->is_prototype)
            library_need(library, piece->names->text);
}

static void declare(struct bundle *header, struct source *library, const char *type,
                    const char *name, const char *rest)
{
    if (library_need(library, name))
        buffer_printf(&header->text, "%s %s%s\n", type, name, rest);
}

/* A flash driver that raises the NMI keeps its handler, whether or not anything names it. */
static bool has_nmi_handler(const struct source *library)
{
    for (; library; library = library->next)
        for (const struct piece *piece = library->pieces; piece; piece = piece->next)
            if (piece->is_needed && piece->is_global && names_have(piece->names, "kb_cortex_m_nmi"))
                return true;
    return false;
}

static void declare_board(struct bundle *header, const struct board *board, struct source *library)
{
    buffer_printf(&header->text, "\n/* ---- This board ---- */\nKB_BEGIN_C\n\n"
                                 "extern const struct kb_header kb_own_header; /* of the running "
                                 "image; from keelboot.ld */\n");
    declare(header, library, "extern const struct kb_layout", "kb_board_layout", ";");
    declare(header, library, "extern const struct kb_audit_area", "kb_board_audit_area", ";");
    if (board->payload.parts)
        declare(header, library, "extern const struct kb_hash",
                text_of("kb_%s_fast", part_hash_names[board->payload.hash]), ";");
    declare(header, library, "void", "kb_board_start_flashes",
            "(void); /* comes before any use of the layout */");
    declare(header, library, "void", "kb_board_stop_flashes", "(void);");
    declare(header, library, "void", "kb_board_keep_alive", "(void); /* feeds the watchdog */");
    if (has_nmi_handler(library)) {
        declare(header, library, "void", "kb_cortex_m_nmi",
                "(void); /* for NMI_Handler to call */");
        library_need(library, "NMI_Handler");
    }
    buffer_printf(&header->text, "\nKB_END_C\n");
}

struct bundle export_header(const struct board *board, struct source *library)
{
    static const char *const always[] = {"status.h", "port.h",  "report.h",
                                         "app.h",    "patch.h", "app_patch.h"};
    struct bundle header = {0};

    buffer_printf(&header.text, "#ifndef KEELBOOT_H\n#define KEELBOOT_H\n");
    for (size_t i = 0; i < KB_COUNT(always); i++)
        offer(&header, library, always[i]);
    if (board->payload.parts)
        offer(&header, library, "app_parts.h");
    if (board->audit.size)
        offer(&header, library, "audit.h");
    declare_board(&header, board, library);
    buffer_printf(&header.text, "\n#endif\n");
    return header;
}
