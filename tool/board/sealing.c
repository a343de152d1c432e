#include "board/sealing.h"

#include <string.h>

#include "board/memory_map.h"
#include "board/settings.h"
#include "keelboot/seal.h"
#include "schemes/hashes.h"
#include "sim/device.h"
#include "storage/area.h"

static bool meets(const struct kb_area *a, const struct kb_area *b)
{
    return b->size && a->flash == b->flash && a->address < b->address + b->size &&
           b->address < a->address + a->size;
}

static bool meets_an_image(const struct board *board, const struct kb_area *area)
{
    for (const struct kb_slots *slots = board->slots; slots < board->slots + board->image_count;
         slots++)
        if (meets(area, &slots->slot[KB_PRIMARY]) || meets(area, &slots->slot[KB_SECONDARY]) ||
            meets(area, &slots->otp))
            return true;
    return false;
}

static bool is_boundary(const struct kb_area *area, uint32_t offset)
{
    struct kb_span sector;
    kb_area_sector(area, offset, &sector);
    return sector.start == offset;
}

void sealing_choose(struct board *board)
{
    struct kb_area *state = &board->config.layout.state;
    const char *place = settings_place(board, "update", "state");
    struct kb_span last;

    if (!state->size)
        settings_missing(board, "update", "state", "to hold the seals");
    if (meets_an_image(board, state))
        fail("%s: state: this overlaps an area of an image; move one of the two", place);
    kb_area_sector(state, state->size - 1, &last);
    if (last.end != state->size || last.start == 0 || last.start > state->size ||
        !is_boundary(state, last.start / 2))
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

static void check_secret_range(const struct board *board)
{
    const struct board_range *secret = &board->secret;
    const char *place = settings_place(board, "board", "secret");

    if (!memory_map_is_own(board, secret))
        fail("%s: secret: this overlaps another range of the file; give it a place of its own",
             place);
    if (secret->size < KB_SECRET_SIZE || secret->address % 4)
        fail("%s: secret: give at least %d bytes, at a multiple of 4", place, KB_SECRET_SIZE);
}

void sealing_check_hardware(const struct board *board)
{
    if (board->secret.size)
        check_secret_range(board);
    else if (board->hide)
        settings_missing(board, "board", "secret", "for `hide`");
    if (board->payload.check != CHECK_SEALED)
        return;

    if (!board->secret.size && !board->read_secret)
        settings_missing(board, "board", "secret", "to seal, unless `read-secret` is given");
    if (!board_has(board->protects | board->waives, PROTECTION_SECRET))
        fail("%s: check: this rests on secret-lock, without which a hijacked application can read "
             "the secret and seal code of its own; in [board], list it under `protects` if the "
             "port has it, or accept the risk under `waives`",
             settings_place(board, "payload", "check"));
    if (board_has(board->protects, PROTECTION_SECRET) && !board->pmp && !board->hide &&
        !board->read_secret)
        fail("%s: protects: nothing in this file hides the secret; add `hide` or `pmp = yes`, or "
             "move secret-lock to `waives`",
             settings_place(board, "board", "protects"));
}

/* One that the keys use anyway, if there is one. */
static const char *sha256_symbol(const struct board_trust *trust)
{
    for (size_t i = 0; i < trust->trust.key_count; i++)
        if (strstr(trust->device[i].hash, "kb_sha256_"))
            return trust->device[i].hash;
    return "kb_sha256_small";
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
    const char *sha256 = sha256_symbol(trust);

    buffer_printf(out, "\n#include \"keelboot/seal.h\"\n\nextern const struct kb_hash %s;\n",
                  sha256);
    if (board->read_secret)
        buffer_printf(out, "extern kb_secret %s;\n", board->read_secret);
    else
        buffer_printf(
            out,
            "static bool read_secret(uint8_t *secret)\n{\n    return kb_memory_read(NULL, "
            "0x%08x, secret, KB_SECRET_SIZE) == KB_OK;\n}\n",
            board->secret.address);
    buffer_printf(
        out,
        "static const struct kb_sealed_check sealed_check = {\n"
        "    .check = {kb_check_sealed}, .secret = %s, .sha256 = &%s, .sector_size = %u,\n",
        board->read_secret ? board->read_secret : "read_secret", sha256, check->sector_size);
    print_uses(out, trust);
    buffer_printf(out, "};\n");
    return "&sealed_check.check";
}
