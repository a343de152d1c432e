#include "board/settings.h"

#include <string.h>

#include "base/bytes.h"
#include "board/port.h"
#include "board/readers.h"
#include "encryption/device_key.h"
#include "images/parts_list.h"

enum { DEFAULT_HEADER_SIZE = 0x200, DEFAULT_MHZ = 64, DEFAULT_IDLE_SECONDS = 300 };

const char *const core_names[] = {"m0plus", "m3",  "m4",   "m7",   "m23", "m33", "m33dsp",
                                  "m55",    "m85", "rv32", "rv64", "a64", NULL};
const char *const protection_names[] = {"bootloader-lock", "read-lock",   "state-lock",
                                        "slot-lock",       "secret-lock", NULL};
const char *const variant_names[] = {"fast", "small", "prepared", NULL};
const char *const digest_names[] = {"sha256", "sha384", "sha512", "pure", "qdsa", NULL};
static const char *const signature_names[] = {"classic", "manifest", NULL};
const char *const padding_names[] = {"pss", "pkcs1", NULL};
const char *const hash_variant_names[] = {"fast", "small", "compact", NULL};
const char *const staging_names[] = {"either", "start", "offset", NULL};
static const char *const counter_names[] = {"none", "state", "otp", NULL};
static const char *const check_names[] = {"whole", "parts", "sampled", "sealed", NULL};
static const char *const purpose_names[] = {"development", "production", NULL};
static const char *const entry_names[] = {"pin", "request", "failure", NULL};
static const char *const mode_names[] = {"swap-move",  "swap-scratch", "swap-offset", "overwrite",
                                         "direct-xip", "ram-load",     "single",      NULL};
static const char *const rule_names[] = {"address", "vectors", "version", NULL};

struct section_kind {
    const char *kind;
    void *(*begin)(struct board *board, const struct ini_section *section);
    const struct setting *settings; /* ends with {0} */
    bool named;
};

#define BOARD(member) .offset = offsetof(struct board, member)
#define FLASH(member) .offset = offsetof(struct board_flash, member)
#define IMAGE(member) .offset = offsetof(struct board_image, member)
#define KEY(member)   .offset = offsetof(struct board_key, member)

static const struct setting board_settings[] = {
    {"format", read_format, BOARD(format)},
    {"core", read_choice, BOARD(core), "m4", core_names},
    {"vtor", read_yes_or_no, BOARD(vtor)},
    {"interrupts", read_number, BOARD(interrupts), "82", .least = 1, .most = INTERRUPTS_MAX},
    {"pmp", read_yes_or_no, BOARD(pmp)},
    {"ram", read_memory, BOARD(ram), "64K at 0x20000000"},
    {"shared", read_memory, BOARD(shared), "256 at 0x2000ff00"},
    {"start-up", read_c_name, BOARD(start_up), "kb_nrf52840_start_up"},
    {"mhz", read_number, BOARD(mhz), "80", .least = 1, .most = 4000},
    {"speed", read_c_name, BOARD(speed), "kb_stm32l4_speed"},
    {"console", read_c_name, BOARD(console), "kb_mps2_uart"},
    {"clock", read_c_name, BOARD(clock), "kb_mps2_clock"},
    {"watchdog", read_c_name, BOARD(watchdog), "kb_mps2_watchdog"},
    {"lock", read_c_name, BOARD(lock), "kb_cortex_m_write_protect"},
    {"secret", read_memory, BOARD(secret), "32 at 0x0800f800"},
    {"read-secret", read_c_name, BOARD(read_secret)},
    {"hide", read_c_name, BOARD(hide)},
    {"lock-state", read_yes_or_no, BOARD(lock_state)},
    {"jump", read_c_name, BOARD(jump)},
    {"show-bank", read_c_name, BOARD(show_bank), "my_show_bank"},
    {"calendar", read_c_name, BOARD(calendar), "my_calendar"},
    {"protects", read_choices, BOARD(protects), .choices = protection_names},
    {"waives", read_choices, BOARD(waives), .choices = protection_names},
    {"production-waives", read_choices, BOARD(production_waives), .choices = protection_names},
    {0},
};

static const struct setting bootloader_settings[] = {
    {"code", read_memory, BOARD(code), "32K at 0x08000000"},
    {"ram", read_memory, BOARD(boot_ram), "8K at 0x20000000"},
    {"tcm", read_memory, BOARD(tcm), "16K at 0x00000000"},
    {"rom", read_memory, BOARD(rom), "16K at 0x00000000"},
    {"log", read_log, .offset = 0},
    {"start-all-harts", read_yes_or_no, BOARD(start_all_harts)},
    {"watchdog-ms", read_number, BOARD(watchdog_ms), .most = 100000},
    {0},
};

static const struct setting mcuboot_settings[] = {
    {"code", read_memory, BOARD(mcuboot.code), "48K at 0x00000000", .required = true},
    {"mode", read_choice, BOARD(mcuboot.mode), .choices = mode_names},
    {"is-locked", read_c_name, BOARD(mcuboot.is_locked), "my_is_locked"},
    {"locked", read_yes_or_no, BOARD(mcuboot.locked)},
    {"primary", read_memory, BOARD(mcuboot.slot[KB_PRIMARY]), "472K at 0x0000c000"},
    {"secondary", read_memory, BOARD(mcuboot.slot[KB_SECONDARY]), "472K at 0x00082000"},
    {0},
};

static const struct setting stages_settings[] = {
    {"first", read_memory, BOARD(stages.first), "4K at 0x00000000", .required = true},
    {"record", read_memory, BOARD(stages.record), "4K at 0x00001000", .required = true},
    {"second-copy", read_memory, BOARD(stages.second), "48K at 0x0000e000", .required = true},
    {"version", read_text, BOARD(stages.version), "1.0.0", .required = true},
    {"signers", read_text, BOARD(stages.signers), "2 of alice, bob, carol"},
    {0},
};

static const struct setting update_settings[] = {
    {"strategy", read_later, BOARD(strategy_entry), "swap"},
    {"state", read_range, BOARD(state), "8K at 0x08008000"},
    {"scratch", read_range, BOARD(scratch), "128K at 0x08060000"},
    {"new-product", read_yes_or_no, BOARD(new_product)},
    {"staging", read_choice, BOARD(staging), .choices = staging_names},
    {"skip-equal", read_yes_or_no, BOARD(skip_equal)},
    {"erase-unrequested", read_yes_or_no, BOARD(config.erases_unrequested)},
    {"decompress", read_yes_or_no, BOARD(config.decompresses)},
    {"trial-boots", read_number, BOARD(trial_boots), .least = 1, .most = UINT8_MAX},
    {"counter", read_choice, BOARD(counter), .choices = counter_names},
    {"rules", read_choices, BOARD(rules), .choices = rule_names},
    {"allow-rollback", read_yes_or_no, BOARD(allow_rollback)},
    {"trailer-unit", read_unit, BOARD(config.layout.trailer_unit), "8", .least = 8,
     .most = KB_WRITE_MAX},
    {0},
};

static const struct setting policy_settings[] = {
    {"require", read_text, BOARD(require), "ed25519 and mldsa65"},
    {"upgrade", read_text, BOARD(upgrade), "ed25519 and mldsa65"},
    {0},
};

static const struct setting payload_settings[] = {
    {"check", read_choice, BOARD(payload.check), "parts", check_names},
    {"hash", read_choice, BOARD(payload.hash), .choices = part_hash_names},
    {"parts", read_number, BOARD(payload.parts), "64", .least = 1, .most = KB_PARTS_MAX},
    {"cell", read_number, BOARD(payload.cell), "256", .least = KB_CELL_MIN, .most = KB_CELL_MAX},
    {"cores", read_number, BOARD(payload.cores), .least = 1, .most = KB_CORES_MAX},
    {"sample", read_number, BOARD(payload.sample), "16", .least = 1, .most = KB_PARTS_MAX},
    {0},
};

static const struct setting decrypt_settings[] = {
    {"method", read_choices, BOARD(decrypt.methods), "x25519", wrap_names, .required = true},
    {"key", read_text, BOARD(decrypt.key), "keys/device.pem"},
    {"verify-first", read_yes_or_no, BOARD(decrypt.verify_first)},
    {"allow-guessing", read_yes_or_no, BOARD(decrypt.allow_guessing)},
    {0},
};

static const struct setting audit_settings[] = {
    {"size", read_number, BOARD(audit.size), "16K", .least = 1, .most = INT32_MAX,
     .required = true},
    {"repeats", read_number, BOARD(audit.repeats), .least = 2, .most = UINT16_MAX},
    {"supply", read_c_name, BOARD(audit.supply)},
    {"send", read_c_name, BOARD(audit.send)},
    {0},
};

static const struct setting recovery_settings[] = {
    {"stream", read_c_name, BOARD(recovery.stream), "kb_mps2_uart"},
    {"enter", read_choices, BOARD(recovery.enter), .choices = entry_names},
    {"pin", read_c_name, BOARD(recovery.pin), "kb_mps2_button"},
    {"buffer", read_number, BOARD(recovery.buffer), .least = 1, .most = 32 << 10},
    {"idle-seconds", read_number, BOARD(recovery.idle_seconds), .most = UINT32_MAX},
    {"wait-ms", read_number, BOARD(recovery.wait_ms), .most = 60000},
    {"permanent", read_yes_or_no, BOARD(recovery.permanent)},
    {0},
};

static const struct setting flash_settings[] = {
    {"address", read_number, FLASH(flash.base), .most = UINT32_MAX},
    {"sectors", read_sectors, 0, "4 x 16K, 1 x 64K", .required = true},
    {"write-size", read_unit, FLASH(flash.write_size), "8", .least = 1, .most = KB_WRITE_MAX,
     .required = true},
    {"erased", read_erased, FLASH(flash.erased)},
    {"write-once", read_yes_or_no, FLASH(write_once)},
    {"mapped", read_yes_or_no, FLASH(mapped)},
    {"driver", read_c_name, FLASH(driver)},
    {"driver-maps", read_yes_or_no, FLASH(driver_maps)},
    {"context", read_c_name, FLASH(context)},
    {"start", read_c_name, FLASH(start)},
    {"stop", read_c_name, FLASH(stop)},
    {"devicetree", read_c_name, FLASH(devicetree)},
    {0},
};

static const struct setting image_settings[] = {
    {"primary", read_range, IMAGE(slot[KB_PRIMARY]), "320K at 0x08010000", .required = true},
    {"secondary", read_range, IMAGE(slot[KB_SECONDARY]), "320K at 0x08060000"},
    {"header-size", read_number, IMAGE(header_size), .least = sizeof(struct kb_header),
     .most = UINT16_MAX},
    {"window", read_memory, IMAGE(window), "256K at 0x20010000"},
    {"optional", read_yes_or_no, IMAGE(optional)},
    {"otp", read_range, IMAGE(otp), "256 at 0x1fff7000"},
    {"vendor", read_text, IMAGE(vendor), "example.com"},
    {"class", read_text, IMAGE(product_class), "thermostat"},
    {0},
};

/* [verify] has all but the first few, which are about one key. */
enum { SETTINGS_OF_ONE_KEY = 4 };
static const struct setting key_settings[] = {
    {"file", read_text, KEY(file), "keys/release.pub.pem", .required = true},
    {"purpose", read_choice, KEY(purpose), .choices = purpose_names},
    {"expires", read_date, KEY(expires), "2030-01-31"},
    {"otp", read_memory, KEY(otp), "32 at 0x1fff7000"},
    {"retirable", read_yes_or_no, KEY(retirable)},
    {"variant", read_choice, KEY(variant), .choices = variant_names},
    {"hash", read_choices, KEY(digests), .choices = digest_names},
    {"signature", read_choice, KEY(signature), .choices = signature_names},
    {"rsa-padding", read_choice, KEY(rsa_padding), .choices = padding_names},
    {"hash-variant", read_choice, KEY(hash_variant), .choices = hash_variant_names},
    {"engine", read_c_name, KEY(engine)},
    {"hash-engine", read_c_name, KEY(hash_engine)},
    {0},
};

static size_t take_place(const struct ini_section *section, size_t *count, size_t most)
{
    if (*count == most)
        ini_fail(section, NULL, "a board has at most %zu [%s] sections; remove one", most,
                 section->kind);
    return (*count)++;
}

static void *begin_board(struct board *board, const struct ini_section *section)
{
    (void)section;
    return board;
}

static void *begin_flash(struct board *board, const struct ini_section *section)
{
    struct board_flash *device =
        &board->flashes[take_place(section, &board->flash_count, BOARD_FLASHES_MAX)];
    *device = (struct board_flash){
        .flash.erased = 0xff, .section = section, .mapped = true, .write_once = true};
    device->name = *section->name ? section->name : "flash";
    device->devicetree = device == board->flashes ? "flash0" : NULL;
    return device;
}

static void *begin_image(struct board *board, const struct ini_section *section)
{
    struct board_image *image =
        &board->images[take_place(section, &board->image_count, KB_IMAGES_MAX)];
    *image = (struct board_image){.section = section, .header_size = DEFAULT_HEADER_SIZE};
    image->name = *section->name ? section->name : "image";
    return image;
}

static void *begin_verify(struct board *board, const struct ini_section *section)
{
    board->key_defaults.section = section;
    return &board->key_defaults;
}

static void *begin_key(struct board *board, const struct ini_section *section)
{
    struct board_key *key = &board->keys[take_place(section, &board->key_count, BOARD_KEYS_MAX)];
    *key = board->key_defaults;
    key->section = section;
    return key;
}

/* Sections are read in this order, wherever they stand. */
static const struct section_kind kinds[] = {
    {"board", begin_board, board_settings, false},
    {"bootloader", begin_board, bootloader_settings, false},
    {"stages", begin_board, stages_settings, false},
    {"mcuboot", begin_board, mcuboot_settings, false},
    {"update", begin_board, update_settings, false},
    {"policy", begin_board, policy_settings, false},
    {"payload", begin_board, payload_settings, false},
    {"decrypt", begin_board, decrypt_settings, false},
    {"audit", begin_board, audit_settings, false},
    {"recovery", begin_board, recovery_settings, false},
    {"flash", begin_flash, flash_settings, true},
    {"image", begin_image, image_settings, true},
    {"verify", begin_verify, key_settings + SETTINGS_OF_ONE_KEY, false},
    {"key", begin_key, key_settings, true},
};

static const struct setting *find_setting(const struct section_kind *kind, const char *key)
{
    for (const struct setting *setting = kind->settings; setting->key; setting++)
        if (strcmp(setting->key, key) == 0)
            return setting;
    return NULL;
}

static const struct section_kind *find_kind(const char *name)
{
    for (size_t i = 0; i < KB_COUNT(kinds); i++)
        if (strcmp(kinds[i].kind, name) == 0)
            return &kinds[i];
    return NULL;
}

static const char *advice_on_key(const struct section_kind *kind, const char *key)
{
    for (size_t i = 0; i < KB_COUNT(kinds); i++)
        if (find_setting(&kinds[i], key))
            return text_of("move it to [%s]", kinds[i].kind);

    size_t count = 0;
    while (kind->settings[count].key)
        count++;
    const char **keys = allocate((count + 1) * sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = kind->settings[i].key;
    return words_advice(key, keys);
}

static void check_heading(const struct ini_section *section)
{
    const struct section_kind *kind = find_kind(section->kind);
    if (!kind) {
        const char *names[KB_COUNT(kinds) + 1] = {0};
        for (size_t i = 0; i < KB_COUNT(kinds); i++)
            names[i] = kinds[i].kind;
        ini_fail(section, NULL, "there is no section [%s]; %s", section->kind,
                 words_advice(section->kind, names));
    }
    if (*section->name && !kind->named)
        ini_fail(section, NULL, "this section takes no name; write [%s]", section->kind);
    if (!is_plain_name(section->name, "_-."))
        ini_fail(section, NULL, "\"%s\" cannot be a name; use letters, digits, _ and -",
                 section->name);
}

static void read_section(struct board *board, const struct section_kind *kind,
                         const struct ini_section *section)
{
    char *model = kind->begin(board, section);
    for (const struct ini_entry *entry = section->entries; entry; entry = entry->next) {
        const struct setting *setting = find_setting(kind, entry->key);
        if (!setting)
            ini_fail(section, entry->key, "%s has no key `%s`; %s", ini_title(section), entry->key,
                     advice_on_key(kind, entry->key));
        setting->read(entry, setting, model + setting->offset);
    }
    for (const struct setting *setting = kind->settings; setting->key; setting++)
        if (setting->required && !ini_find(section, setting->key))
            ini_fail(section, NULL, "%s lacks `%s`; add a line such as `%s = %s`",
                     ini_title(section), setting->key, setting->key, setting->example);
}

void settings_read(struct board *board)
{
    board->vtor = true;
    board->mhz = DEFAULT_MHZ;
    board->recovery.idle_seconds = DEFAULT_IDLE_SECONDS;
    board->lock_state = true;
    board->trial_boots = 1;
    board->rules = 1 << RULE_ADDRESS;
    board->key_defaults.variant = VARIANT_OPEN;
    board->key_defaults.hash_variant = HASH_OPEN;

    for (const struct ini_section *section = board->sections; section; section = section->next)
        check_heading(section);
    for (size_t i = 0; i < KB_COUNT(kinds); i++)
        for (const struct ini_section *section = board->sections; section; section = section->next)
            if (strcmp(section->kind, kinds[i].kind) == 0)
                read_section(board, &kinds[i], section);
    board->waives |= board->production_waives;
}

static const struct ini_section *find_section(const struct board *board, const char *kind)
{
    for (const struct ini_section *section = board->sections; section; section = section->next)
        if (strcmp(section->kind, kind) == 0)
            return section;
    return NULL;
}

const char *settings_place(const struct board *board, const char *kind, const char *key)
{
    const struct ini_section *section = find_section(board, kind);
    return section ? ini_place(section, key) : board->path;
}

bool settings_given(const struct board *board, const char *kind, const char *key)
{
    const struct ini_section *section = find_section(board, kind);
    return section && ini_find(section, key);
}

void settings_refuse(const struct board *board, const char *kind, const char *key,
                     const char *reason)
{
    if (settings_given(board, kind, key))
        fail("%s: %s: %s", settings_place(board, kind, key), key, reason);
}

void settings_missing(const struct board *board, const char *kind, const char *key,
                      const char *purpose)
{
    fail("%s: `%s` is needed %s; add a line such as `%s = %s` to [%s]",
         settings_place(board, kind, key), key, purpose, key,
         find_setting(find_kind(kind), key)->example, kind);
}
