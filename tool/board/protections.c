#include "board/protections.h"

#include <string.h>

#include "board/features.h"
#include "board/hidden_key.h"
#include "board/locks.h"
#include "board/memory_map.h"
#include "board/settings.h"
#include "images/text.h"

static const struct reliance of_code = {PROTECTION_BOOTLOADER,
                                        "replace the bootloader and its keys"};
static const struct reliance of_state = {PROTECTION_STATE,
                                         "forge the update journal and lower a counter kept there"};

static void check_reliance(const struct board *board, bool production, const char *section,
                           const char *key, struct reliance reliance)
{
    const char *place = settings_place(board, section, key);
    const char *name = protection_names[reliance.protection];

    if (board_has(board->protects | board->production_waives, reliance.protection) ||
        (reliance.protection == PROTECTION_READ && hidden_key_range(board).size))
        return;

    const char *obstacle =
        reliance.protection == PROTECTION_READ ? locks_obstacle_to_default_hide(board) : NULL;
    if (obstacle && !board_has(board->waives, PROTECTION_READ))
        fail("%s: %s: the chip can hide the decryption key, but %s. Or list read-lock under "
             "`waives`, and accept that a hijacked application can %s",
             place, key, obstacle, reliance.without);
    if (!board_has(board->waives, reliance.protection))
        fail("%s: %s: this rests on %s, without which a hijacked application can %s; in "
             "[board], list it under `protects` if the port has it, or accept the risk under "
             "`waives`",
             place, key, name, reliance.without);
    if (production)
        fail("%s: waives: this holds only for development, and without %s a hijacked application "
             "can %s; give the product that protection, or accept the risk under "
             "`production-waives`",
             settings_place(board, "board", "waives"), name, reliance.without);
}

static void check_reliances(const struct board *board, bool production)
{
    check_reliance(board, production, "bootloader", "code", of_code);
    if (board->state.size)
        check_reliance(board, production, "update", "state", of_state);
    for (const struct feature *const *each = features; *each; each++)
        if ((*each)->relies_on.without && (*each)->is_used(board))
            check_reliance(board, production, (*each)->section, (*each)->key, (*each)->relies_on);
}

/* A port that is still being written names no lock yet, and its claims are left for production. */
static void check_claims(const struct board *board, bool production)
{
    for (enum board_protection claim = 0; protection_names[claim]; claim++) {
        if (!board_has(board->protects, claim))
            continue;
        const char *waiver =
            board_has(board->production_waives, claim) ? "production-waives" : "waives";
        if (board_has(board->waives, claim))
            fail("%s: %s: %s is also under `protects`; keep it in one of the two",
                 settings_place(board, "board", waiver), waiver, protection_names[claim]);

        const char *shortfall = locks_shortfall(board, claim);
        if (shortfall && (production || locks_are_named(board) || claim == PROTECTION_SECRET))
            fail("%s: protects: the board has no %s, since %s; name a lock that gives it, or move "
                 "it "
                 "to `%swaives`",
                 settings_place(board, "board", "protects"), protection_names[claim], shortfall,
                 production ? "production-" : "");
    }
}

static bool has_own_class(const struct board *board, size_t index)
{
    const struct kb_product *products = board->config.products;
    const uint8_t *own = products ? products[index].class_uuid : NULL;

    for (size_t other = 0; own && other < board->image_count; other++)
        if (other != index && products[other].class_uuid &&
            memcmp(own, products[other].class_uuid, UUID_SIZE) == 0)
            return false;
    return own;
}

/* --rom-fixed takes the CPU's address or the offset in the flash, so neither may fit two homes. */
static bool share_an_address(const struct kb_area *one, const struct kb_area *other)
{
    uint32_t offset = one->address - one->flash->base;
    uint32_t other_offset = other->address - other->flash->base;
    return offset == other_offset || offset == other->address || one->address == other_offset;
}

/* Homes are numbered image by image. A class tells images apart, and vectors one image's slots. */
static void check_homes_differ(const struct board *board, unsigned one, unsigned other)
{
    const struct board_image *image = &board->images[other / 2];
    bool same_image = one / 2 == other / 2;

    if (same_image ? board_has(board->rules, RULE_VECTORS) && one < 2
                   : has_own_class(board, one / 2) && has_own_class(board, other / 2))
        return;
    if (!board_has(board->rules, RULE_ADDRESS))
        fail("%s: rules: nothing tells %s, so one could be installed in another's place; remove "
             "this line%s",
             settings_place(board, "update", "rules"),
             text_of(same_image ? "the two slots of %s apart" : "%s from the other images",
                     ini_title(image->section)),
             same_image ? "" : ", or give each image a `class` of its own");
    if (share_an_address(&board->slots[one / 2].slot[one % 2],
                         &board->slots[other / 2].slot[other % 2]))
        ini_fail(image->section, image->slot[other % 2].entry->key,
                 "%s: an image signed with --rom-fixed for this slot's offset in its flash would "
                 "also fit a slot of %s; move one of the two%s",
                 image->slot[other % 2].entry->key, ini_title(board->images[one / 2].section),
                 same_image ? "" : ", or give each image a `class` of its own");
}

/* With a window, the load address or the one bank names an image. */
static void check_images_differ(const struct board *board)
{
    unsigned step = board_runs_both_slots(board) ? 1 : 2;
    unsigned end = board_traits(board)->home == KB_IN_SLOT ? 2 * (unsigned)board->image_count : 0;

    for (unsigned other = step; other < end; other += step)
        for (unsigned one = 0; one < other; one += step)
            check_homes_differ(board, one, other);
}

void protections_check(const struct board *board)
{
    check_claims(board, false);
    check_reliances(board, false);
    check_images_differ(board);
}

/* No lock covers these ranges, so only memory that cannot be erased keeps them. */
static void check_is_otp(const struct board *board, const struct board_range *range,
                         const struct kb_area *area, enum board_protection protection)
{
    if (range->size && !board_has(board->production_waives, protection) &&
        memory_map_is_erased_in_use(board, board_flash_of(area)))
        ini_fail(range->entry->section, "otp",
                 "otp: this lies in a flash that updates erase, so a hijacked application could "
                 "rewrite it; move it to the chip's OTP, or list %s under `production-waives`",
                 protection_names[protection]);
}

void protections_check_production(const struct board *board)
{
    if (board->decrypt.methods && locks_room_for_key(board).size && !hidden_key_range(board).size)
        fail("%s: this chip can hide the decryption key, and a product must let it; take read-lock "
             "off the waivers",
             settings_place(board, "board", "waives"));
    if (!board->hide && locks_default_hide(board))
        fail("%s: this chip can hide the decryption key, and a product must let it; take read-lock "
             "off the waivers, or say `hide = none` for a part that lacks the means",
             settings_place(board, "board", "waives"));
    check_claims(board, true);
    check_reliances(board, true);
    for (size_t i = 0; i < board->key_count; i++)
        check_is_otp(board, &board->keys[i].otp, &board->keys[i].otp_area, PROTECTION_BOOTLOADER);
    for (size_t i = 0; i < board->image_count; i++)
        check_is_otp(board, &board->images[i].otp, &board->slots[i].otp, PROTECTION_STATE);
    if (!board->state.size && board->counter == COUNTER_NONE && !board->allow_rollback)
        fail("%s: with no `state` area and no `counter`, whoever has an old image can put it back; "
             "add one of them to [update], or accept that with `allow-rollback = yes`",
             settings_place(board, "update", "state"));
}
