/* A board.ini, read and checked: the one statement of a layout, from which come the bootloader's
 * configuration, the linker scripts, the limits of `sign --board` and the simulated device.
 * docs/board-file.md describes the file. Every function here fails with the line to change. */
#ifndef TOOL_BOARD_BOARD_H
#define TOOL_BOARD_BOARD_H

#include "board/ini_file.h"
#include "keelboot/auditor.h"
#include "keelboot/keyring.h"
#include "schemes/c_name.h"

enum { BOARD_FORMAT = 1, BOARD_FLASHES_MAX = 8, BOARD_KEYS_MAX = 32 };

enum board_core {
    CORE_M0PLUS,
    CORE_M3,
    CORE_M4,
    CORE_M7,
    CORE_M23,
    CORE_M33,
    CORE_M33DSP,
    CORE_M55,
    CORE_M85,
    CORE_RV32,
    CORE_RV64,
    CORE_A64
};
enum board_counter { COUNTER_NONE, COUNTER_STATE, COUNTER_OTP };
enum board_rule { RULE_ADDRESS, RULE_VECTORS, RULE_VERSION };
enum board_protection {
    PROTECTION_BOOTLOADER,
    PROTECTION_READ,
    PROTECTION_STATE,
    PROTECTION_SLOT,
    PROTECTION_SECRET
};
enum board_check { CHECK_WHOLE, CHECK_PARTS, CHECK_SAMPLED, CHECK_SEALED };
/* What a file leaves open is chosen with the keys, in variants.c. */
enum { VARIANT_OPEN = VARIANTS };
enum board_hash_variant { HASH_FAST, HASH_SMALL, HASH_COMPACT, HASH_OPEN };
enum board_digest { DIGEST_SHA256, DIGEST_SHA384, DIGEST_SHA512, DIGEST_PURE, DIGEST_QDSA };
enum board_signature { SIGNATURE_CLASSIC, SIGNATURE_MANIFEST };
enum board_purpose { PURPOSE_DEVELOPMENT, PURPOSE_PRODUCTION };

/* "320K at 0x10000", or with "in NAME" of a flash that is not mapped. Size 0 if not given. */
struct board_range {
    uint32_t address, size;
    const char *flash_name;
    const struct ini_entry *entry;
};

/* Every kb_area of the model points at the first member of one of these. It has no driver: a
 * simulator sets its own. Each image's window is a device too, of one sector and without a section.
 */
struct board_flash {
    struct kb_flash flash;
    const struct ini_section *section;
    const char *name;
    const char *driver;                 /* the C name, or NULL */
    const char *context, *start, *stop; /* likewise */
    const char *devicetree;             /* the label of its node in Zephyr, or NULL */
    uint32_t size, sector_runs;
    bool mapped, write_once, driver_maps;
};

struct board_image {
    const struct ini_section *section;
    const char *name;
    uint32_t header_size;
    const char *vendor, *product_class; /* names or UUIDs, as for `sign --vid` and `--cid` */
    struct board_range slot[2], window, otp;
    bool optional;
};

/* How a key is used: a [key NAME] section, or the [verify] section that holds the defaults. */
struct board_key {
    const struct ini_section *section; /* may be NULL */
    const char *file;
    uint32_t variant, hash_variant; /* enum variant, and enum board_hash_variant */
    uint32_t digests;     /* a bit for each enum board_digest; 0: the scheme's usual one */
    uint32_t signature;   /* enum board_signature, for a scheme that has both */
    uint32_t rsa_padding; /* 0 for PSS, 1 for PKCS#1 v1.5 */
    const char *engine, *hash_engine; /* the port's own variants; may be NULL */
    bool retirable;
    uint32_t expires; /* seconds since 1970, or 0 */
    uint32_t purpose; /* enum board_purpose */
    struct board_range otp;
    struct kb_area otp_area;
};

/* [payload]. `check` is an enum board_check, and `hash` an index of part_hashes. */
struct board_payload {
    uint32_t check, hash, parts, cell, cores, sample;
};

/* [decrypt]. `methods` has a bit for each enum wrap_method, and is 0 without the section. */
struct board_decrypt {
    uint32_t methods;
    const char *key;
    bool verify_first, allow_guessing;
    struct kb_decryption *host; /* what config.decryption points at */
};

/* [audit]. `size` is 0 without one, and the last two are derived. */
struct board_audit {
    uint32_t size, repeats;
    const char *supply, *send;
    struct kb_audit_area place;
    struct kb_auditor auditor;
};

/* [recovery]. Without a stream there is none. `enter` has a bit for each enum board_entry. */
enum board_entry { ENTER_BY_PIN, ENTER_BY_REQUEST, ENTER_ON_FAILURE };
struct board_recovery {
    const char *stream, *pin;
    uint32_t enter, buffer, idle_seconds, wait_ms;
    bool permanent;
};

/* [stages]. `first` is empty without the section, and the last three are derived. */
struct board_stages {
    struct board_range first, record, second;
    const char *version, *signers;
    struct kb_stages *host;         /* what kb_stages_of() gives */
    struct kb_nameplate *nameplate; /* of the first copy, without its keys */
    bool is_second;                 /* `code` is the second copy, and `second` the first */
};

/* [mcuboot]. `code` is empty without the section, and so are the slots unless it is `locked`. */
/* The modes that follow these are known only to be refused. */
enum mcuboot_mode { SWAP_BY_MOVE, SWAP_BY_SCRATCH, SWAP_BY_OFFSET, SWAP_MODES };
struct board_mcuboot {
    struct board_range code, slot[2];
    uint32_t mode;
    bool locked;
    const char *is_locked;
};

struct board {
    const char *path;
    const struct ini_section *sections;

    /* Planned, and complete but for the flash drivers, `trust`, `port` and `observe`. */
    struct kb_config config;
    struct kb_slots slots[KB_IMAGES_MAX];

    struct board_flash flashes[BOARD_FLASHES_MAX + KB_IMAGES_MAX];
    struct board_image images[KB_IMAGES_MAX];
    struct board_key keys[BOARD_KEYS_MAX], key_defaults;
    size_t flash_count, image_count, key_count;

    /* [board]. Drivers are C names, or NULL. Sets have a bit for each enum board_protection. */
    uint32_t format, core, interrupts, mhz, protects;
    uint32_t waives, production_waives; /* the first includes the second */
    bool vtor, lock_state, pmp;
    struct board_range secret;
    const char *read_secret, *hide;
    struct board_range ram, shared;
    const char *start_up, *speed, *console, *clock, *watchdog, *lock, *jump, *show_bank, *calendar;

    /* [policy] */
    const char *require, *upgrade;
    struct kb_keyring *keyring; /* what config.keyring points at */

    /* [bootloader] */
    struct board_range code, boot_ram, tcm, rom;
    uint32_t watchdog_ms;
    bool log, logs_ordinary_boot, start_all_harts;

    /* [update]. `staging` is an enum staging, and `rules` has a bit for each enum board_rule. */
    const struct ini_entry *strategy_entry;
    const struct strategy *strategy; /* the row that it chooses */
    uint32_t staging, counter, rules, trial_boots;
    bool skip_equal, new_product, allow_rollback;
    struct board_range state, scratch;

    struct board_payload payload;
    struct board_audit audit;
    struct board_recovery recovery;
    struct board_decrypt decrypt;
    struct board_stages stages;
    struct board_mcuboot mcuboot;
};

struct board *board_load(const char *path);

/* The same for text in memory; `path` names it in messages. */
struct board *board_parse(const char *path, struct bytes text);

/* The index of the image with this name or number; 0 for NULL. */
unsigned board_image_index(const struct board *board, const char *name);

/* The largest image that can run. Where updates are decompressed, it is larger than any update. */
uint32_t board_running_limit(const struct board *board, unsigned index);

/* Where an image's header lies while it runs, if it was built for this slot: the slot itself with
 * the direct strategy, the window where there is one, and else the primary slot. */
uint32_t board_home(const struct board *board, unsigned index, unsigned slot);

static inline const struct board_flash *board_flash_of(const struct kb_area *area)
{
    return (const struct board_flash *)area->flash;
}

static inline const struct kb_traits *board_traits(const struct board *board)
{
    return &board->config.strategy->traits;
}

/* Whether an image is linked for the slot that it is staged in. */
static inline bool board_runs_both_slots(const struct board *board)
{
    return board_traits(board)->either_slot && board_traits(board)->home == KB_IN_SLOT;
}

static inline bool board_is_cortex_m(const struct board *board)
{
    return board->core <= CORE_M85;
}

static inline bool board_has(uint32_t set, unsigned member)
{
    return set >> member & 1;
}

#endif
