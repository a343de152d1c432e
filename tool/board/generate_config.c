#include "board/aarch64.h"
#include "board/auditing.h"
#include "board/choices.h"
#include "board/features.h"
#include "board/generate.h"
#include "board/hidden_key.h"
#include "board/locks.h"
#include "board/otp_keys.h"
#include "board/port.h"
#include "board/quorums.h"
#include "board/riscv.h"
#include "board/strategies.h"
#include "images/text.h"
#include "io/text.h"

enum { BYTES_PER_LINE = 16 };

/* Prints a member of an initialiser, unless `value` is NULL. */
static void print_member(struct buffer *out, const char *name, const char *prefix,
                         const char *value)
{
    if (value)
        buffer_printf(out, "    .%s = %s%s,\n", name, prefix, value);
}

void generate_extern(struct buffer *out, const char *type, const char *name)
{
    if (name)
        buffer_printf(out, "extern %s %s;\n", type, name);
}

static const char *byte_list(struct bytes bytes, const char *indent)
{
    return text_of("{%s}", byte_lines(bytes, BYTES_PER_LINE, indent));
}

static void print_array(struct buffer *out, const char *name, size_t index, struct bytes bytes)
{
    buffer_printf(out, "static _Alignas(4) const uint8_t %s_%zu[] = %s;\n", name, index,
                  byte_list(bytes, ""));
}

const char *generate_area(const struct board *board, const struct kb_area *area)
{
    return text_of("{&flashes[%td], 0x%08x, 0x%x}", board_flash_of(area) - board->flashes,
                   area->address, area->size);
}

static void print_flashes(struct buffer *out, const struct board *board)
{
    for (size_t i = 0; i < board->flash_count; i++) {
        const struct board_flash *device = &board->flashes[i];
        buffer_printf(out, "\n/* %s */\n", device->name);
        generate_extern(out, "const struct kb_flash_driver", device->driver);
        buffer_printf(out, "static const struct kb_sectors sectors_%zu[] = {", i);
        for (size_t run = 0; run < device->sector_runs; run++)
            buffer_printf(out, "%s{%u, %u}", run ? ", " : "", device->flash.sectors[run].size,
                          device->flash.sectors[run].count);
        buffer_printf(out, "};\n");
    }
    port_print_declarations(out, board);
    buffer_printf(out, "\nstatic const struct kb_flash flashes[] = {\n");
    for (size_t i = 0; i < board->flash_count; i++) {
        const struct kb_flash *flash = &board->flashes[i].flash;
        const char *context = board->flashes[i].context;
        buffer_printf(out,
                      "    {.driver = &%s, .keep_alive = %s, .sectors = sectors_%zu,\n     .base = "
                      "0x%08x, .write_size = %u, .erased = 0x%02x%s},\n",
                      board->flashes[i].driver, board->watchdog ? "kb_board_keep_alive" : "NULL", i,
                      flash->base, flash->write_size, flash->erased,
                      context ? text_of(", .context = &%s", context) : "");
    }
    buffer_printf(out, "};\n");
}

static void print_slots(struct buffer *out, const struct board *board)
{
    buffer_printf(out, "\nstatic const struct kb_slots slots[] = {\n");
    for (size_t i = 0; i < board->image_count; i++) {
        const struct kb_slots *slots = &board->slots[i];
        buffer_printf(out, "    {/* %s */\n     .slot = {%s, %s},\n", board->images[i].name,
                      generate_area(board, &slots->slot[KB_PRIMARY]),
                      generate_area(board, &slots->slot[KB_SECONDARY]));
        if (slots->window.size)
            buffer_printf(out, "     .window = %s,\n", generate_area(board, &slots->window));
        if (slots->reaches_trailer)
            buffer_printf(out, "     .reaches_trailer = true,\n");
        if (slots->optional)
            buffer_printf(out, "     .optional = true,\n");
        if (slots->otp.size)
            buffer_printf(out, "     .otp = %s,\n", generate_area(board, &slots->otp));
        buffer_printf(out, "     .limit = %u, .grain = %u, .places = {", slots->limit,
                      slots->grain);
        for (size_t place = 0; place < KB_PLACES; place++)
            buffer_printf(out, "%s%u", place ? ", " : "", slots->places[place]);
        buffer_printf(out, "}},\n");
    }
    buffer_printf(out, "};\n");
}

static const char *layout_text(const struct board *board, const char *indent)
{
    const struct kb_layout *layout = &board->config.layout;
    const char *line = text_of("\n%s    ", indent);
    struct buffer out = {0};

    buffer_printf(&out, "{%s.images = slots, .image_count = %u, .mode = %u, .trailer_unit = %u,",
                  line, layout->image_count, layout->mode, layout->trailer_unit);
    buffer_printf(&out,
                  "%s.either_slot = %s, .staging_place = %u, .state_size = %u, .format1_size = %u,",
                  line, layout->either_slot ? "true" : "false", layout->staging_place,
                  layout->state_size, layout->format1_size);
    if (layout->scratch.size)
        buffer_printf(&out, "%s.scratch = %s,", line, generate_area(board, &layout->scratch));
    if (layout->state.size)
        buffer_printf(&out, "%s.state = %s,", line, generate_area(board, &layout->state));
    if (layout->shared_size)
        buffer_printf(&out, "%s.shared = (uint8_t *)0x%08x, .shared_size = %u,", line,
                      board->shared.address, layout->shared_size);
    struct bytes magic = {layout->trailer_magic, sizeof layout->trailer_magic};
    buffer_printf(&out, "%s.trailer_magic = %s,\n%s}", line, byte_list(magic, line + 1), indent);
    return buffer_text(&out);
}

static void print_devices(struct buffer *out, const struct board *board, const char *recovery)
{
    buffer_printf(out, "\n");
    generate_extern(out, "const struct kb_speed", board->speed);
    generate_extern(out, "const struct kb_uart", board->console);
    generate_extern(out, "const struct kb_uart", recovery);
    generate_extern(out, "const struct kb_clock", board->clock);
    generate_extern(out, "const struct kb_watchdog", board->watchdog);
    buffer_printf(out, "const struct kb_devices kb_board_devices = {\n");
    print_member(out, "speed", "&", board->speed);
    print_member(out, "console", "", board->console ? text_of("&%s", board->console) : "NULL");
    print_member(out, "recovery", "&", recovery);
    print_member(out, "clock", "&", board->clock);
    print_member(out, "watchdog", "&", board->watchdog);
    buffer_printf(out, "};\n");
}

/* Only the bootloader needs the driver of `recovery`. */
static void print_common(struct buffer *out, const struct board *board, const char *recovery)
{
    buffer_printf(out, GENERATED_BANNER "#include \"board.h\"\n#include \"keelboot/keyring.h\"\n"
                                        "#include \"keelboot/manifest.h\"\n");
    print_devices(out, board, recovery);
    print_flashes(out, board);
    print_slots(out, board);
    if (board->audit.size)
        auditing_print_place(out, board, generate_area(board, &board->audit.place.area));
}

const char *generate_application_config(const struct board *board)
{
    struct buffer out = {0};
    print_common(&out, board, NULL);
    port_print_flash_hooks(&out, board, "");
    buffer_printf(&out, "\nconst struct kb_layout kb_board_layout = %s;\n", layout_text(board, ""));
    return buffer_text(&out);
}

static bool has_only_key(const struct board_trust *trust)
{
    return trust->trust.key_count == 1 && trust->trust.keys->form != kb_form_carried;
}

/* A form that is called by name, with constant arguments, has them folded into its code. */
static void print_only_form(struct buffer *out, const char *form)
{
    buffer_printf(
        out,
        "\n/* There is one key, and the compiler makes smaller code if it is told so. */\n"
        "static kb_status form_of_only_key(struct kb_image *image, const struct kb_key *key,\n"
        "                                  const struct kb_trust *trust, struct kb_proof *proof)\n"
        "{\n    (void)key;\n    (void)trust;\n"
        "    return %s(image, keys, &kb_config_of(NULL)->trust, proof);\n}\n",
        form);
}

/* A plain swap takes the address of nothing else in the configuration. With a layout of its own,
 * the linker then drops all the rest. */
static void print_known_layout(struct buffer *out, const struct board *board, bool apart)
{
    if (apart)
        buffer_printf(out, "\nstatic const struct kb_layout known = %s;\n", layout_text(board, ""));
    buffer_printf(out,
                  "\nconst struct kb_layout *kb_known_layout(const struct kb_layout *layout)\n"
                  "{\n    (void)layout;\n    return &%s;\n}\n",
                  apart ? "known" : "kb_board_config.layout");
}

static void print_keys(struct buffer *out, const struct board_trust *trust)
{
    const struct kb_key *keys = trust->trust.keys;
    for (size_t i = 0; i < trust->trust.key_count; i++) {
        buffer_printf(out, "\n");
        generate_extern(out, "kb_verifier", trust->device[i].verifier);
        generate_extern(out, "const struct kb_hash", trust->device[i].hash);
        if (keys[i].form == kb_form_carried) {
            otp_key_print(out, trust, i);
            continue;
        }
        print_array(out, "name", i, (struct bytes){keys[i].name, keys[i].hash->size});
        if (i == 0 || keys[i].id != keys[i - 1].id)
            print_array(out, "key", keys[i].id, trust->device[i].material);
    }
    if (has_only_key(trust))
        buffer_printf(out, "\nstatic kb_signature_form form_of_only_key;");
    buffer_printf(out, "\nstatic const struct kb_key keys[] = {\n");
    for (size_t i = 0; i < trust->trust.key_count; i++) {
        const struct device_key *device = &trust->device[i];
        bool carried = keys[i].form == kb_form_carried;
        const char *form = has_only_key(trust) ? "form_of_only_key" : device->form;
        buffer_printf(
            out,
            "    {.form = %s, .verify = %s, .hash = &%s,\n     .name = %s, .material = "
            "%s, .material_size = %zu,\n     .signature_type = 0x%02x, .id = %u%s},\n",
            carried ? "kb_form_carried" : form, device->verifier, device->hash,
            carried ? text_of("(const uint8_t *)0x%08x", device->otp) : text_of("name_%zu", i),
            carried ? text_of("(const uint8_t *)&carried_%zu", i) : text_of("key_%u", keys[i].id),
            device->material.size, keys[i].signature_type, keys[i].id,
            has_only_key(trust) ? ", .knows_trust = true" : "");
    }
    buffer_printf(out, "};\n");
    if (has_only_key(trust))
        print_only_form(out, trust->device->form);
    if (trust->trust.buffer)
        buffer_printf(out, "static _Alignas(4) uint8_t buffer[%u];\n", trust->trust.buffer_size);
}

static const char *trust_text(const struct board *board, const struct board_trust *trust)
{
    struct buffer out = {0};

    buffer_printf(&out, "{.keys = keys, .key_count = %u", trust->trust.key_count);
    if (trust->trust.quorums)
        buffer_printf(&out, ",\n        .policy = kb_meet_quorums, .quorums = %s",
                      board->keyring ? "in_force" : quorums_text(trust->trust.quorums));
    if (trust->shared_hash)
        buffer_printf(&out, ",\n        .shared_hash = &%s", trust->shared_hash);
    if (trust->trust.buffer)
        buffer_printf(&out, ",\n        .buffer = buffer, .buffer_size = sizeof buffer");
    return text_of("%s}", buffer_text(&out));
}

static const char *uuid_array(const uint8_t *uuid)
{
    return uuid ? text_of("(const uint8_t[])%s", byte_list((struct bytes){uuid, UUID_SIZE}, "    "))
                : "NULL";
}

static bool has_rules(const struct board *board)
{
    return board->config.rules || board_is_aarch64(board);
}

static void print_policy(struct buffer *out, const struct board *board)
{
    const struct kb_config *config = &board->config;
    if (config->products) {
        buffer_printf(out, "\nstatic const struct kb_product products[] = {\n");
        for (size_t i = 0; i < board->image_count; i++)
            buffer_printf(out, "    {%s, %s},\n", uuid_array(config->products[i].vendor_uuid),
                          uuid_array(config->products[i].class_uuid));
        buffer_printf(out, "};\n");
    }
    if (has_rules(board)) {
        buffer_printf(out, "\nstatic kb_rule *const rules[] = {");
        for (kb_rule *const *rule = config->rules; rule && *rule; rule++)
            buffer_printf(out, "%s, ", rule_symbol(*rule));
        buffer_printf(out, "%sNULL};\n", board_is_aarch64(board) ? "kb_aarch64_rule_linux, " : "");
    }
}

const char *generate_jump(const struct board *board)
{
    if (board->jump)
        return board->jump;
    if (board_is_aarch64(board))
        return "kb_aarch64_jump_linux";
    if (board_is_riscv(board))
        return board->start_all_harts ? "kb_riscv_jump_all" : "kb_riscv_jump";
    return board->vtor ? "kb_cortex_m_jump" : "kb_cortex_m_jump_forwarding";
}

static void print_hand_over(struct buffer *out, const struct board *board)
{
    const char *jump = board->config.stages ? "kb_stages_jump" : generate_jump(board);
    struct board_range code = hidden_key_rest_of_code(board);
    bool hides_secret = board->hide && board->secret.size && !locks_hide_first_page(board);
    bool state_mapped = board->state.size && board_flash_of(&board->config.layout.state)->mapped;

    buffer_printf(out, "\n");
    generate_extern(out, "kb_jump", jump);
    generate_extern(out, "kb_lock", board->lock);
    generate_extern(out, "kb_lock", board->hide);
    buffer_printf(out, "const struct kb_hiding kb_board_hiding = {%s, 0x%08x, 0x%x};\n",
                  hides_secret ? board->hide : "NULL", board->secret.address, board->secret.size);
    buffer_printf(out, "const struct kb_bootloader kb_board_bootloader = {\n");
    print_member(out, "jump", "", jump);
    print_member(out, "lock", "", board->lock);
    buffer_printf(out, "    .locked = {{0x%08x, 0x%x}, {0x%08x, 0x%x}},\n", code.address,
                  board->config.stages ? 0 : code.size, board->state.address,
                  state_mapped && board->lock_state ? board->state.size : 0);
    print_member(out, "logs_ordinary_boot", "", board->logs_ordinary_boot ? "true" : NULL);
    if (board->recovery.stream)
        buffer_printf(out, "    .recovery_idle = {%u, %u},\n", board->recovery.idle_seconds,
                      board->mhz);
    if (board->rom.size)
        buffer_printf(out, "    .rom = {0x%08x, 0x%08x},\n", board->rom.address,
                      board->rom.address + board->rom.size);
    buffer_printf(out, "    .watchdog_ms = %u,\n    .log = %s,\n};\n", board->watchdog_ms,
                  board->log ? "true" : "false");
}

const char *generate_bootloader_config(const struct board *board, const struct board_trust *trust)
{
    const struct kb_config *config = &board->config;
    struct buffer out = {0};

    print_common(&out, board, board->recovery.stream);
    port_print_flash_hooks(&out, board, port_map_checks(board));
    print_keys(&out, trust);
    aarch64_print(&out, board);
    print_policy(&out, board);
    print_hand_over(&out, board);
    const char *feature_members = features_print(&out, board, trust);

    buffer_printf(&out, "\nstatic struct kb_image images[%zu];\n", 2 * board->image_count);
    generate_extern(&out, "kb_status",
                    board->show_bank ? text_of("%s(unsigned slot)", board->show_bank) : NULL);
    buffer_printf(&out, "\nconst struct kb_config kb_board_config = {\n");
    print_member(&out, "layout", "", layout_text(board, "    "));
    print_member(&out, "strategy", "&", board->strategy->device.symbol);
    print_member(&out, "sources", "", sources_text(board));
    print_member(&out, "trial_boots", "", text_of("%u", config->trial_boots));
    print_member(&out, "decompresses", "", config->decompresses ? "true" : NULL);
    print_member(&out, "erases_unrequested", "", config->erases_unrequested ? "true" : NULL);
    print_member(&out, "images", "", "images");
    print_member(&out, "trust", "", trust_text(board, trust));
    print_member(&out, "port.jump", "", "kb_board_jump");
    print_member(&out, "port.show_bank", "", board->show_bank);
    buffer_printf(&out, "%s", feature_members);
    print_member(&out, "counter", "&", counter_symbol(board));
    print_member(&out, "rules", "", has_rules(board) ? "rules" : NULL);
    print_member(&out, "publish", "", config->publish ? "kb_publish" : NULL);
    print_member(&out, "observe", "", board->log || board->audit.size ? "kb_board_observe" : NULL);
    print_member(&out, "products", "", config->products ? "products" : NULL);
    buffer_printf(&out, "};\n");
    buffer_printf(&out, "\nconst struct kb_config *kb_config_of(const struct kb_boot *boot)\n"
                        "{\n    (void)boot;\n    return &kb_board_config;\n}\n");
    print_known_layout(&out, board,
                       has_only_key(trust) && !*feature_members && board_traits(board)->journals);
    return buffer_text(&out);
}
