#include "board/hidden_key.h"

#include "board/locks.h"
#include "board/values.h"
#include "io/text.h"

enum { BYTES_PER_LINE = 16 };

struct board_range hidden_key_range(const struct board *board)
{
    if (!board->decrypt.methods || board_has(board->waives, PROTECTION_READ))
        return (struct board_range){0};
    return locks_room_for_key(board);
}

struct board_range hidden_key_rest_of_code(const struct board *board)
{
    struct board_range rest = board->code;
    uint32_t size = hidden_key_range(board).size;

    rest.address += locks_hide_first_page(board) ? size : 0;
    rest.size -= size;
    return rest;
}

/* The code reaches a hidden key through a symbol of the linker's, so that the compiler cannot fold
 * any of its bytes into an instruction. */
const char *hidden_key_print(struct buffer *out, const struct board *board, struct bytes key)
{
    struct board_range range = hidden_key_range(board);
    const char *hide = range.size && !board->pmp ? locks_hide(board) : NULL;

    if (hide)
        buffer_printf(out, "extern kb_lock %s;\n", hide);
    buffer_printf(out, "const struct kb_hiding kb_board_key_hiding = {%s, 0x%08x, 0x%x};\n",
                  hide ? hide : "NULL", range.address, range.size);
    if (range.size)
        buffer_printf(out, "extern const uint8_t kb_hidden_key[];\n"
                           "__attribute__((used, section(\".hidden_key\")))\n");
    buffer_printf(out, "static const uint8_t private_key[] = {%s};\n",
                  byte_lines(key, BYTES_PER_LINE, ""));
    return range.size ? "kb_hidden_key" : "private_key";
}

const char *hidden_key_section(const struct board *board, const char *region)
{
    struct board_range range = hidden_key_range(board);

    if (!range.size)
        return "";
    return text_of(
        "kb_hidden_key = 0x%08x;\n"
        "SECTIONS { .hidden_key kb_hidden_key : AT(kb_hidden_key) { KEEP(*(.hidden_key)) }%s }\n",
        range.address, region ? text_of(" > %s", region) : "");
}

/* The vectors are read at a reset alone, and may share the page. */
const char *hidden_key_script_opening(const struct board *board)
{
    struct board_range range = hidden_key_range(board);

    if (!range.size || !locks_hide_first_page(board))
        return "";
    return text_of(
        "SECTIONS\n{\n    .vectors : { KEEP(*(.vectors.plain)) } > CODE\n"
        "    .hidden_key : { kb_hidden_key = .; KEEP(*(.hidden_key)) . = ALIGN(%u); } > CODE\n}\n"
        "ASSERT(kb_hidden_key + SIZEOF(.hidden_key) == 0x%08x,\n"
        "       \"the vectors and the decryption key must fit the first page\")\n",
        range.size, range.address + range.size);
}

const char *hidden_key_script(const struct board *board)
{
    struct board_range range = hidden_key_range(board);

    if (!range.size || locks_hide_first_page(board))
        return "";
    return text_of(
        "%sASSERT(kb_data_load + kb_data_end - kb_data_start%s <= kb_hidden_key,\n"
        "       \"the last %s of `code` are for the decryption key; enlarge `code` in the "
        "board file\")\n",
        hidden_key_section(board, "CODE"), locks_hide_by_firewall(board) ? " + 16" : "",
        size_text(range.size));
}
