#include "board/riscv.h"

#include "board/hidden_key.h"
#include "board/settings.h"

static void refuse_key(const struct board *board, const char *kind, const char *key)
{
    settings_refuse(
        board, kind, key,
        text_of("an %s core has no use for this; remove the line", core_names[board->core]));
}

void riscv_check(const struct board *board)
{
    if (!board_is_riscv(board)) {
        refuse_key(board, "board", "pmp");
        refuse_key(board, "bootloader", "start-all-harts");
    }
    if (board_is_cortex_m(board))
        return;
    refuse_key(board, "board", "vtor");
    refuse_key(board, "bootloader", "tcm");
    if (board_has(board->rules, RULE_VECTORS))
        fail("%s: rules: `vectors` checks a Cortex-M vector table; remove it from the list",
             settings_place(board, "update", "rules"));
}

const char *riscv_symbols(const struct board *board)
{
    return board_is_riscv(board) ? text_of("kb_riscv_mailbox = 0x%08x;\n", board->ram.address) : "";
}

/* A range that the board lacks is made empty, and without `pmp` all are zero. */
static const char *pmp_range(const struct board *board, const char *name, struct board_range range)
{
    uint32_t start = (range.size ? range.address : board->code.address + board->code.size) / 4;
    uint32_t end = start + (range.size + 3) / 4;
    return text_of("kb_pmp_%s_start = 0x%08x;\nkb_pmp_%s_end = 0x%08x;\n", name,
                   board->pmp ? start : 0, name, board->pmp ? end : 0);
}

const char *riscv_pmp_symbols(const struct board *board)
{
    struct board_range state = board->state;

    if (!board_is_riscv(board))
        return "";
    if (state.size && !board_flash_of(&board->config.layout.state)->mapped)
        state.size = 0;

    struct board_range key = hidden_key_range(board);
    return text_of("%s%s%skb_pmp_key_end = 0x%08x;\n", pmp_range(board, "secret", board->secret),
                   pmp_range(board, "code", hidden_key_rest_of_code(board)),
                   pmp_range(board, "state", state),
                   board->pmp && key.size ? (key.address + key.size) / 4 : 0);
}
