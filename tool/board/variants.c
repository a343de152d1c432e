#include "board/variants.h"

#include <string.h>

#include "base/bytes.h"
#include "board/features.h"
#include "board/hidden_key.h"
#include "board/mcuboot.h"
#include "board/settings.h"
#include "record/record.h"
#include "schemes/scheme.h"

/* Allowances in bytes, for the largest of the shipped ports. */
enum {
    PORT_FLASH = 5632,
    RETURNS_FLASH = 1 << 10, /* the guard of a Cortex-M's returns */
    LOG_FLASH = 5 << 10,
    QUORUM_FLASH = 2 << 10,
    BUS_FLASH = 2 << 10,
    SKIP_EQUAL_FLASH = 1 << 10,
    MARGIN = 1 << 10, /* for another compiler, and for code that has grown since it was recorded */
};

/* Fastest first. Beyond a few kilobytes of image, the hash counts for more than the verifier. */
static const struct level {
    uint32_t verifier, hash;
} levels[] = {{VARIANT_PREPARED, HASH_FAST},
              {VARIANT_FAST, HASH_FAST},
              {VARIANT_SMALL, HASH_FAST},
              {VARIANT_SMALL, HASH_SMALL}};

/* The core of the benchmark that is nearest to the board's. */
static const char *metered_core(const struct board *board)
{
    if (!board_is_cortex_m(board))
        return "rv32";
    if (board->core == CORE_M23)
        return "m0plus";
    if (board->core == CORE_M0PLUS || board->core == CORE_M3 || board->core == CORE_M4)
        return core_names[board->core];
    return "m3"; /* whose code is no smaller than the M4's */
}

uint32_t variants_extra_flash(const struct board *board)
{
    uint32_t log = board->log ? LOG_FLASH : 0, quorums = board->require ? QUORUM_FLASH : 0;
    uint32_t skipping = board->skip_equal ? SKIP_EQUAL_FLASH : 0, bus = 0;
    uint32_t returns = board_is_cortex_m(board) ? RETURNS_FLASH : 0;

    for (size_t i = 0; i < board->flash_count; i++)
        if (!board->flashes[i].mapped)
            bus = BUS_FLASH;
    return PORT_FLASH + returns + log + quorums + skipping + bus + features_flash(board);
}

/* The unrolled SHA-256 overflows a flash's cache, and is the faster only from RAM. */
static bool runs_through_cache(const struct board *board)
{
    return board->speed && !board->tcm.size && (board->core == CORE_M3 || board->core == CORE_M4);
}

uint32_t variants_compact_saving(const struct board *board)
{
    const char *core = metered_core(board);

    if (!runs_through_cache(board))
        return 0;
    return (uint32_t)(record_required("sha256-fast", core).flash -
                      record_required("sha256-compact", core).flash);
}

static struct board_key settled(const struct board *board, struct board_key use, struct level level)
{
    uint32_t hash = use.variant == VARIANT_SMALL ? HASH_SMALL : HASH_FAST;

    if (use.variant == VARIANT_OPEN) {
        use.variant =
            use.otp.size && level.verifier == VARIANT_PREPARED ? VARIANT_FAST : level.verifier;
        hash = level.hash;
    }
    if (use.hash_variant == HASH_OPEN)
        use.hash_variant = hash == HASH_FAST && runs_through_cache(board) ? HASH_COMPACT : hash;
    return use;
}

/* Code that two keys share counts once. */
static int64_t flash_of(const struct board *board, struct buffer *counted, const char *row)
{
    const char *entry = text_of(" %s ", row);
    struct cost_figures figures = {0};

    if (!strstr(buffer_text(counted), entry))
        record_row(row, metered_core(board), &figures);
    buffer_printf(counted, "%s", entry);
    return figures.flash;
}

/* Where a scheme lacks a variant it has the next, as mode_verifier() says. */
static const char *verifier_row(const struct board *board, const struct used_key *key)
{
    const uint32_t tried[] = {key->use.variant, VARIANT_FAST, VARIANT_SMALL};
    struct cost_figures figures;
    const char *row = NULL;

    for (size_t i = 0; i < KB_COUNT(tried); i++) {
        row = text_of("%s-%s", key->key.scheme->name, variant_names[tried[i]]);
        if (record_row(row, metered_core(board), &figures))
            break;
    }
    return row;
}

/* A hash that has no compact variant has the fast one. */
static const char *hash_row(const struct board *board, const char *name, uint32_t variant)
{
    const char *row = text_of("%s-%s", name, hash_variant_names[variant]);
    struct cost_figures figures;

    return record_row(row, metered_core(board), &figures) ? row : text_of("%s-fast", name);
}

static int64_t key_flash(const struct board *board, struct buffer *counted,
                         const struct used_key *key)
{
    const struct scheme *scheme = key->key.scheme;
    const char *row = verifier_row(board, key);
    int64_t flash = flash_of(board, counted, row);

    /* The row of a prepared verifier includes one key. */
    if (!flash || !strstr(row, "prepared"))
        flash += record_detail(row, metered_core(board), "key");
    if (key->use.hash_engine) /* it gives way to this, whatever the variant */
        flash += flash_of(board, counted, "sha256-fast");
    for (const struct signature_mode *mode = scheme->modes; mode->name; mode++)
        if (mode == scheme->modes || key->use.digests)
            flash +=
                flash_of(board, counted, hash_row(board, mode->hash->name, key->use.hash_variant));
    return flash;
}

static int64_t bootloader_flash(const struct board *board, const struct used_key *keys,
                                size_t count, struct level level)
{
    const char *core = metered_core(board);
    struct buffer counted = {0};
    int64_t flash = record_required("boot-ed25519-1004", core).flash -
                    record_required("ed25519-prepared", core).flash -
                    record_required("sha256-fast", core).flash + variants_extra_flash(board) +
                    MARGIN;

    for (size_t i = 0; i < count; i++)
        flash += key_flash(board, &counted,
                           &(struct used_key){keys[i].key, settled(board, keys[i].use, level)});
    return board_is_cortex_m(board) ? flash : flash * 3 / 2; /* wider code, and its guards */
}

const char *variants_choose(const struct board *board, struct used_key *keys, size_t count)
{
    const struct level *level = levels;
    const struct board_key *open = NULL;
    uint32_t room = mcuboot_rest_of(board, hidden_key_rest_of_code(board)).size;

    for (size_t i = 0; i < count; i++)
        if (keys[i].use.variant == VARIANT_OPEN && (!open || open->otp.size))
            open = &keys[i].use;
    while (open && level < levels + KB_COUNT(levels) - 1 &&
           bootloader_flash(board, keys, count, *level) > room)
        level++;
    for (size_t i = 0; i < count; i++)
        keys[i].use = settled(board, keys[i].use, *level);

    if (!open)
        return NULL;
    return text_of(
        "%s: took `variant = %s` and `hash-variant = %s`, as the fastest that fit `code`; "
        "write those under [verify] to keep them",
        board->path, variant_names[open->variant], hash_variant_names[open->hash_variant]);
}
