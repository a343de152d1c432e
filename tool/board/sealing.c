#include "board/sealing.h"

#include "board/areas.h"
#include "board/secret.h"
#include "board/settings.h"
#include "keelboot/seal.h"
#include "schemes/hashes.h"
#include "sim/device.h"
#include "storage/area.h"

void sealing_choose(struct board *board)
{
    struct kb_area *state = &board->config.layout.state;
    const char *place = settings_place(board, "update", "state");
    struct kb_span last;

    if (!state->size)
        settings_missing(board, "update", "state", "to hold the seals");
    state_keep_apart(board);
    kb_area_sector(state, state->size - 1, &last);
    if (last.end != state->size || last.start == 0 || last.start > state->size ||
        !area_has_boundary(state, last.start / 2))
        fail("%s: state: with `check = sealed` this is two equal halves of whole sectors, and then "
             "one more sector for the seals; enlarge it",
             place);

    struct kb_sealed_check *check = allocate(sizeof *check);
    *check = (struct kb_sealed_check){.check = {kb_check_sealed},
                                      .secret = sim_secret,
                                      .sha256 = hash_sha256.device,
                                      .sector_size = last.end - last.start};
    state->size = last.start;
    board->config.payload = &check->check;
}

static void print_uses(struct buffer *out, const struct board_trust *trust)
{
    struct buffer names = {0};
    for (size_t i = 0; i < trust->trust.key_count; i++)
        buffer_printf(&names, "%s %s\n", trust->device[i].form, trust->device[i].verifier);

    struct bytes digest = hash_bytes(&hash_sha256, buffer_bytes(&names));
    buffer_printf(out, "    .uses = {");
    for (size_t i = 0; i < KB_SEAL_USES_SIZE; i++)
        buffer_printf(out, "%s0x%02x", i ? ", " : "", digest.data[i]);
    buffer_printf(out, "},\n");
}

const char *sealing_print(struct buffer *out, const struct board *board,
                          const struct board_trust *trust)
{
    const struct kb_sealed_check *check = (const struct kb_sealed_check *)board->config.payload;
    const char *sha256 = secret_hash_symbol(trust);

    buffer_printf(out, "\n#include \"keelboot/seal.h\"\n\nextern const struct kb_hash %s;\n",
                  sha256);
    buffer_printf(
        out,
        "static const struct kb_sealed_check sealed_check = {\n"
        "    .check = {kb_check_sealed}, .secret = %s, .sha256 = &%s, .sector_size = %u,\n",
        secret_symbol(board), sha256, check->sector_size);
    print_uses(out, trust);
    buffer_printf(out, "};\n");
    return "&sealed_check.check";
}
