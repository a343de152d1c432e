#include "signing/for_board.h"

#include <string.h>

#include "base/bytes.h"
#include "board/aarch64.h"
#include "board/choices.h"
#include "board/otp_keys.h"
#include "board/settings.h"
#include "encryption/device_key.h"
#include "images/parts_list.h"
#include "signing/compressed.h"
#include "signing/shared_area.h"

struct target {
    struct arguments *arguments;
    const struct board *board;
    unsigned index, slot;
    const struct board_image *image;
    uint32_t home;
};

/* Adds an option, unless it was given. */
static void imply(const struct target *target, const char *name, const char *value)
{
    if (!option_is_set(target->arguments, name))
        option_add(target->arguments, name, value);
}

/* The same for a number that must be the board's. */
static void insist(const struct target *target, const char *name, uint32_t value)
{
    if (option_number(target->arguments, name, 0, UINT32_MAX, value) != value)
        fail("--%s %s: %s makes this 0x%x; leave the option out", name,
             option_text(target->arguments, name), target->board->path, value);
    imply(target, name, text_of("%u", value));
}

/* A request for a trial is only heard in the secondary slot, and a binary cannot say where it goes.
 * Code that runs in either slot is linked for one, which is never guessed. */
static unsigned slot_of(const struct target *target)
{
    const struct arguments *arguments = target->arguments;
    bool is_request = (option_is_set(arguments, "pad") || option_is_set(arguments, "test")) &&
                      !option_is_set(arguments, "confirm") && !option_is_set(arguments, "clear");

    if (option_is_set(arguments, "slot"))
        return option_equals(arguments, "slot", "secondary") ? KB_SECONDARY : KB_PRIMARY;
    return is_request && !firmware_name_is_hex(arguments->operands[1]) &&
                   board_home(target->board, target->index, KB_PRIMARY) ==
                       board_home(target->board, target->index, KB_SECONDARY)
               ? KB_SECONDARY
               : KB_PRIMARY;
}

static uint32_t offset_in_slot(const struct target *target)
{
    return target->slot == KB_SECONDARY ? target->board->slots[target->index].places[0] : 0;
}

static void imply_slot(const struct target *target)
{
    const struct board *board = target->board;
    const struct kb_area *area = &board->slots[target->index].slot[target->slot];

    insist(target, "header-size", target->image->header_size);
    insist(target, "slot-size", area->size);
    insist(target, "max-align", board->config.layout.trailer_unit);
    insist(target, "erased-val", area->flash->erased);
    imply(target, "hex-addr", text_of("%u", area->address + offset_in_slot(target)));

    /* Where there are several places that an image could be meant for, it names its own. */
    if (board_traits(board)->home == KB_IN_RAM)
        imply(target, "load-addr", text_of("%u", target->home));
    else if (board_runs_both_slots(board) || board->image_count > 1)
        imply(target, "rom-fixed", text_of("%u", target->home));
}

static void imply_policy(const struct target *target)
{
    const struct board *board = target->board;

    if (board->counter != COUNTER_NONE && !option_is_set(target->arguments, "security-counter"))
        fail("%s: this board refuses an image without a security counter; give --security-counter "
             "N, or auto to follow the version",
             settings_place(board, "update", "counter"));
    if (target->image->vendor)
        imply(target, "vid", target->image->vendor);
    if (target->image->product_class)
        imply(target, "cid", target->image->product_class);
}

static void imply_key_format(const struct target *target)
{
    if (otp_keys_exist(target->board))
        imply(target, "public-key-format", "full");
}

static void imply_parts(const struct target *target)
{
    const struct board_payload *payload = &target->board->payload;
    const char *hash = part_hash_names[payload->hash];

    if (!payload->parts)
        return;
    imply(target, "part-hash", hash);
    if (!option_equals(target->arguments, "part-hash", hash))
        fail("--part-hash: %s checks parts with %s; leave the option out", target->board->path,
             hash);
    if (payload->check == CHECK_SAMPLED) {
        insist(target, "parts", payload->parts);
        insist(target, "cell", payload->cell);
    }
    imply(target, "parts", text_of("%u", payload->parts));
    if (payload->cell)
        imply(target, "cell", text_of("%u", payload->cell));
}

static void imply_encryption(const struct target *target)
{
    const struct board *board = target->board;

    if (!option_is_set(target->arguments, "encrypt")) {
        if (board->decrypt.methods && !option_is_set(target->arguments, "clear"))
            fail("%s: this board decrypts, and without a key the firmware would be written in the "
                 "clear; give --encrypt FILE, or --clear if that is meant",
                 settings_place(board, "decrypt", "method"));
        return;
    }
    if (!board->decrypt.methods)
        fail("--encrypt: the bootloader of %s does not decrypt; add a [decrypt] section, or leave "
             "the option out",
             board->path);
    if (board->decrypt.methods == 1U << WRAP_X25519_SHA512)
        imply(target, "hmac-sha", "512");
    if (board->decrypt.verify_first)
        imply(target, "list-ciphertext", NULL);
    if (board_traits(board)->home == KB_IN_RAM && option_is_set(target->arguments, "clear"))
        fail("--clear: with ram-load both slots hold ciphertext; leave the option out");
}

static void check_compression(const struct target *target)
{
    if (compression_flags(target->arguments) && !target->board->config.decompresses)
        fail("--compression: the bootloader of %s does not decompress; add `decompress = yes` to "
             "[update], or leave the option out",
             target->board->path);
}

/* A binary has no holes, so a probe may program the blank flag, and write-once flash could then
 * never set it. A trial in the secondary slot of a swap is confirmed in the primary. */
static void check_confirmable(const struct target *target)
{
    const struct arguments *arguments = target->arguments;
    const struct kb_traits *traits = board_traits(target->board);
    const struct kb_area *area = &target->board->slots[target->index].slot[target->slot];

    if ((option_is_set(arguments, "pad") || option_is_set(arguments, "test")) &&
        !option_is_set(arguments, "confirm") && !option_is_set(arguments, "vector-to-sign") &&
        !firmware_name_is_hex(arguments->operands[1]) && traits->reverts &&
        (traits->either_slot || target->slot == KB_PRIMARY) && board_flash_of(area)->write_once)
        fail("%s: a padded binary covers this slot's confirmation flag, which write-once flash "
             "could then never set; name the output .hex, give --confirm, or if the flash takes a "
             "second write, say `write-once = no` in %s",
             arguments->operands[1], ini_title(board_flash_of(area)->section));
}

static bool starts_with_zeros(struct bytes content, size_t count)
{
    return bytes_start_with(content, (struct bytes){allocate(count), count});
}

/* The room for the header that the firmware itself begins with. */
static uint32_t header_gap(const struct target *target)
{
    return option_is_set(target->arguments, "pad-header") ? 0 : target->image->header_size;
}

static void check_link_address(const struct target *target, const struct firmware *firmware)
{
    const struct board *board = target->board;
    uint32_t home = option_number(target->arguments, "load-addr", 0, UINT32_MAX, target->home);
    uint32_t table = home + target->image->header_size;
    uint32_t gap = header_gap(target);
    const char *way_out =
        text_of("%s runs it from 0x%08x, after the header; link it for that address, as the script "
                "from `keelboot configure --application` does",
                ini_place(target->image->section, NULL), table);

    if (firmware->has_address && firmware->address + gap != table)
        fail("%s: it starts at 0x%08x, and %s", firmware->path, firmware->address, way_out);

    struct bytes code = bytes_from(firmware->content, gap);
    uint32_t reset = code.size >= 8 ? kb_load_le32(code.data + 4) : 0;
    bool is_table = reset && kb_is_vector_table(kb_load_le32(code.data), reset);
    bool is_checked = board_has_rule(board, kb_rule_vectors) ||
                      (is_table && board_has_rule(board, kb_rule_linked));
    if (target->index == 0 && is_checked && (!(reset & 1) || reset - table >= code.size))
        fail("%s: its reset vector, 0x%08x, is not in its code: %s", firmware->path, reset,
             way_out);
}

/* On a board that decompresses, the primary slot may take an image that no update can bring. */
static void set_limits(struct slot *slot, const struct target *target)
{
    slot->limit = target->board->slots[target->index].limit;
    slot->expanded_limit = board_running_limit(target->board, target->index);
    slot->limit_reason =
        text_of("what the slots of %s take, at %s", ini_title(target->image->section),
                ini_place(target->image->section, "primary"));
    if (slot->expanded_limit <= slot->limit || compression_flags(target->arguments))
        return;
    if (option_equals(target->arguments, "slot", "primary"))
        slot->limit = slot->expanded_limit;
    else
        slot->limit_reason =
            text_of("%s, without --compression or --slot primary", slot->limit_reason);
}

void imply_for_bootloader(struct arguments *arguments, const struct board *board)
{
    const struct target target = {.arguments = arguments, .board = board};

    imply_key_format(&target);
    imply_encryption(&target);
}

struct slot slot_for_board(struct arguments *arguments, const struct firmware *firmware)
{
    struct target target = {.arguments = arguments,
                            .board = board_load(option_text(arguments, "board"))};
    if (target.board->image_count > 1 && !option_is_set(arguments, "image"))
        fail("%s: this board has several images; say which one %s is, as in --image %s",
             target.board->path, firmware->path, target.board->images[0].name);
    target.index = board_image_index(target.board, option_text(arguments, "image"));
    target.slot = slot_of(&target);
    if (target.slot == KB_SECONDARY && board_traits(target.board)->one_slot)
        fail("%s: this board has no secondary slot; leave out --slot, --pad and --test",
             settings_place(target.board, "update", "strategy"));
    target.image = &target.board->images[target.index];
    target.home = board_home(target.board, target.index, target.slot);

    imply_slot(&target);
    imply_policy(&target);
    imply_key_format(&target);
    imply_encryption(&target);
    imply_parts(&target);
    check_compression(&target);
    check_confirmable(&target);
    if (!starts_with_zeros(firmware->content, target.image->header_size))
        imply(&target, "pad-header", NULL);
    check_link_address(&target, firmware);
    if (target.index == 0)
        shared_area_check(target.board, firmware,
                          bytes_from(firmware->content, header_gap(&target)));
    if (target.index == 0)
        aarch64_check_payload(target.board, firmware->path,
                              bytes_from(firmware->content, header_gap(&target)));

    struct slot slot = slot_from_options(arguments, firmware);
    slot.board = target.board;
    slot.size -= offset_in_slot(&target);
    set_limits(&slot, &target);
    slot.wrap_methods = target.board->decrypt.methods;
    return slot;
}
