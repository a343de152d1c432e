#include "board/payload.h"

#include "base/bytes.h"
#include "board/features.h"
#include "board/settings.h"
#include "crypto/blake2s/blake2s.h"
#include "crypto/sha2/sha2.h"
#include "images/parts_list.h"
#include "sim/cores.h"
#include "storage/records.h"

enum { DEFAULT_PARTS = 32, PARTS_PER_CORE = 8 };

static const struct c_name names[] = {
    C_NAME(kb_check_parts),
    C_NAME(kb_check_sample),
    C_NAME(kb_pass_serial),
    C_NAME(kb_pass_parallel),
    C_NAME(kb_sha256_fast),
    C_NAME(kb_blake2s_fast),
    {0},
};

static bool is_sampled(const struct board *board)
{
    return board->payload.check == CHECK_SAMPLED;
}

static bool is_by_parts(const struct board *board)
{
    return board->payload.check == CHECK_PARTS || is_sampled(board);
}

/* A classic signature is over the whole image, so it would undo what the parts save. */
static void use_manifest(struct board_key *key)
{
    if (key->section && ini_find(key->section, "signature") && key->signature != SIGNATURE_MANIFEST)
        ini_fail(key->section, "signature",
                 "signature: a check by parts needs a manifest signature; remove the line");
    key->signature = SIGNATURE_MANIFEST;
}

static void check_sampling(const struct board *board)
{
    const struct board_payload *payload = &board->payload;
    const char *place = settings_place(board, "payload", "check");
    static const char *const needed[] = {"parts", "cell", "sample"};

    if (!is_sampled(board))
        return;
    for (size_t i = 0; i < KB_COUNT(needed); i++)
        if (!settings_given(board, "payload", needed[i]))
            settings_missing(board, "payload", needed[i],
                             "for a sampled check, and `keelboot odds` works it out");
    if (payload->sample >= payload->parts)
        settings_refuse(board, "payload", "sample",
                        "this is every part; lower it, or use `check = parts`");
    if (board_traits(board)->home == KB_IN_RAM)
        fail("%s: check: with ram-load each boot makes a new copy, which needs a full check; use "
             "`check = parts`",
             place);
}

/* With several parts for each core, the last to finish keeps the others waiting only briefly. */
uint32_t payload_default_parts(uint32_t cores)
{
    return cores * PARTS_PER_CORE > DEFAULT_PARTS ? cores * PARTS_PER_CORE : DEFAULT_PARTS;
}

static void check_settings(const struct board *board)
{
    static const char *const keys[] = {"hash", "parts", "cell", "cores", "sample"};

    for (size_t i = 0; !is_by_parts(board) && i < KB_COUNT(keys); i++)
        settings_refuse(board, "payload", keys[i],
                        "this needs `check = parts` or `sampled`; add that line");
    if (board->payload.cell % KB_CELL_MIN)
        settings_refuse(board, "payload", "cell",
                        "this is no multiple of the hash's block, 64; round it up");
    if (!is_sampled(board))
        settings_refuse(board, "payload", "sample",
                        "this needs `check = sampled`; change that or remove the line");
}

static void choose(struct board *board)
{
    struct board_payload *payload = &board->payload;

    use_manifest(&board->key_defaults);
    for (size_t i = 0; i < board->key_count; i++)
        use_manifest(&board->keys[i]);

    if (!payload->parts)
        payload->parts = payload_default_parts(payload->cores);

    struct kb_parts_check *check = allocate(sizeof *check);
    *check = (struct kb_parts_check){
        .check = {is_sampled(board) ? kb_check_sample : kb_check_parts},
        .hash = part_hashes[payload->hash],
        .pass = payload->cores > 1 ? kb_pass_parallel : kb_pass_serial,
        .cores = &sim_cores,
        .core_count = payload->cores,
        .entropy = sim_entropy,
        .sample = payload->sample,
        .most_parts = payload->parts,
        .cell = payload->cell,
    };
    board->config.payload = &check->check;
}

static const char *print(struct buffer *out, const struct board *board,
                         const struct board_trust *trust)
{
    const struct kb_parts_check *check = (const struct kb_parts_check *)board->config.payload;
    const char *hash = C_NAME_IN(names, check->hash.hash);

    (void)trust;
    buffer_printf(out, "\nextern const struct kb_hash %s;\n", hash);
    buffer_printf(out, "static const struct kb_parts_check parts_check = {\n");
    buffer_printf(out, "    .check = {%s},\n", C_NAME_IN(names, check->check.run));
    buffer_printf(out, "    .hash = {&%s, %u},\n", hash, check->hash.id);
    buffer_printf(out, "    .pass = %s,\n", C_NAME_IN(names, check->pass));
    if (check->core_count > 1)
        buffer_printf(out, "    .cores = &kb_board_cores, .core_count = %u,\n", check->core_count);
    if (check->sample)
        buffer_printf(
            out, "    .entropy = kb_board_entropy, .sample = %u, .most_parts = %u, .cell = %u,\n",
            check->sample, check->most_parts, check->cell);
    buffer_printf(out, "};\n");
    return "&parts_check.check";
}

const struct feature feature_parts = {
    .section = "payload",
    .key = "check",
    .is_used = is_by_parts,
    .flash = 8 << 10,
    .check = check_settings,
    .stack = 1 << 10,
    .choose = choose,
    .print = print,
    .member = "payload",
};

/* What sampling adds to a check by parts. */
static uint32_t sampled_record(const struct board *board)
{
    (void)board;
    return KB_RECORD_SAMPLED;
}

const struct feature feature_sampled = {
    .section = "payload",
    .key = "check",
    .is_used = is_sampled,
    .flash = 10 << 10,
    .check = check_sampling,
    .record = sampled_record,
    .needs_state = "to remember that an image has had a full check",
    .needs_shared = "for the application to ask for a full check",
    .relies_on = {PROTECTION_SLOT, "change the running slot, which a sample may not notice"},
};
