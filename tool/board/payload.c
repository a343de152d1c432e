#include "board/payload.h"

#include "base/bytes.h"
#include "board/sealing.h"
#include "board/settings.h"
#include "images/parts_list.h"
#include "sim/cores.h"

enum { DEFAULT_PARTS = 32, PARTS_PER_CORE = 8 };

static void refuse_key(const struct board *board, const char *key, const char *reason)
{
    if (settings_given(board, "payload", key))
        fail("%s: %s: %s", settings_place(board, "payload", key), key, reason);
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

    for (size_t i = 0; i < KB_COUNT(needed); i++)
        if (!settings_given(board, "payload", needed[i]))
            settings_missing(board, "payload", needed[i],
                             "for a sampled check, and `keelboot odds` works it out");
    if (payload->sample >= payload->parts)
        refuse_key(board, "sample", "this is every part; lower it, or use `check = parts`");
    if (!board->state.size)
        settings_missing(board, "update", "state",
                         "to remember that an image has had a full check");
    if (!board->shared.size)
        settings_missing(board, "board", "shared", "for the application to ask for a full check");
    if (board->strategy == STRATEGY_RAM_LOAD)
        fail("%s: check: with ram-load each boot makes a new copy, which needs a full check; use "
             "`check = parts`",
             place);
    if (!board_has(board->protects | board->waives, PROTECTION_SLOT))
        fail("%s: check: a sample does not stop whoever can write the running slot; add "
             "`slot-lock` to `protects` in [board] if the board prevents that, or else to `waives`",
             place);
}

/* With several parts for each core, the last to finish keeps the others waiting only briefly. */
uint32_t payload_default_parts(uint32_t cores)
{
    return cores * PARTS_PER_CORE > DEFAULT_PARTS ? cores * PARTS_PER_CORE : DEFAULT_PARTS;
}

void payload_choose(struct board *board)
{
    static const char *const keys[] = {"hash", "parts", "cell", "cores", "sample"};
    struct board_payload *payload = &board->payload;

    if (payload->check == CHECK_SEALED)
        sealing_choose(board);
    if (payload->check == CHECK_WHOLE || payload->check == CHECK_SEALED) {
        for (size_t i = 0; i < KB_COUNT(keys); i++)
            refuse_key(board, keys[i], "this needs `check = parts` or `sampled`; add that line");
        return;
    }
    if (payload->cell % KB_CELL_MIN)
        refuse_key(board, "cell", "this is no multiple of the hash's block, 64; round it up");
    if (payload->check == CHECK_SAMPLED)
        check_sampling(board);
    else
        refuse_key(board, "sample", "this needs `check = sampled`; change that or remove the line");
    use_manifest(&board->key_defaults);
    for (size_t i = 0; i < board->key_count; i++)
        use_manifest(&board->keys[i]);

    if (!payload->parts)
        payload->parts = payload_default_parts(payload->cores);

    struct kb_parts_check *check = allocate(sizeof *check);
    *check = (struct kb_parts_check){
        .check = {payload->check == CHECK_SAMPLED ? kb_check_sample : kb_check_parts},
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

const char *payload_print(struct buffer *out, const struct board *board)
{
    const struct board_payload *payload = &board->payload;
    const char *hash = part_hash_names[payload->hash];
    bool sampled = payload->check == CHECK_SAMPLED;

    if (payload->check == CHECK_WHOLE)
        return NULL;
    buffer_printf(out, "\nextern const struct kb_hash kb_%s_fast;\n", hash);
    buffer_printf(out, "static const struct kb_parts_check parts_check = {\n");
    buffer_printf(out, "    .check = {%s},\n", sampled ? "kb_check_sample" : "kb_check_parts");
    buffer_printf(out, "    .hash = {&kb_%s_fast, %u},\n", hash, part_hashes[payload->hash].id);
    if (payload->cores > 1)
        buffer_printf(out,
                      "    .pass = kb_pass_parallel, .cores = &kb_board_cores, .core_count = %u,\n",
                      payload->cores);
    else
        buffer_printf(out, "    .pass = kb_pass_serial,\n");
    if (sampled)
        buffer_printf(
            out, "    .entropy = kb_board_entropy, .sample = %u, .most_parts = %u, .cell = %u,\n",
            payload->sample, payload->parts, payload->cell);
    buffer_printf(out, "};\n");
    return "&parts_check.check";
}
