#include "board/otp_keys.h"

#include "board/memory_map.h"
#include "schemes/scheme.h"

static void check_key(const struct board *board, const struct board_key *key)
{
    const struct kb_flash *flash = key->otp_area.flash;

    if (!memory_map_is_own(board, &key->otp))
        ini_fail(key->section, "otp",
                 "otp: this overlaps another range of the file; give it a place of its own");
    if ((key->otp.address | key->otp.size) % flash->write_size)
        ini_fail(
            key->section, "otp",
            "otp: the size and the address must be multiples of the write size, %u; round them",
            flash->write_size);
    if (key->variant == VARIANT_PREPARED)
        ini_fail(key->section, "otp",
                 "otp: only a key that is built in can be prepared; add `variant = fast` to %s",
                 ini_title(key->section));
    if (board->decrypt.verify_first)
        ini_fail(key->section, "otp",
                 "otp: `verify-first` needs keys that are built in; remove one of the two lines");
}

void otp_keys_check(const struct board *board)
{
    for (size_t i = 0; i < board->key_count; i++)
        if (board->keys[i].otp.size)
            check_key(board, &board->keys[i]);
}

bool otp_keys_exist(const struct board *board)
{
    for (size_t i = 0; i < board->key_count; i++)
        if (board->keys[i].otp.size)
            return true;
    return false;
}

/* DER has one form, so this is the same for every key of a scheme. */
static uint16_t raw_offset(struct bytes encoded, const struct key *key)
{
    for (size_t at = 0; at < encoded.size; at++)
        if (bytes_start_with(bytes_from(encoded, at), key->public_key))
            return (uint16_t)at;
    fail("%s: a device cannot take this key from an image; build it in", key->name);
}

void otp_key_convert(struct kb_key *entry, const struct key *key, const struct board_key *use)
{
    struct kb_carried_key *carried = allocate(sizeof *carried);
    struct bytes encoded = key->scheme->encode(key);

    if (use->otp.size < entry->hash->size)
        ini_fail(use->section, "otp", "otp: the hash of this key has %u bytes; enlarge the area",
                 (unsigned)entry->hash->size);
    *carried = (struct kb_carried_key){entry->form, allocate(encoded.size + 3),
                                       (uint16_t)encoded.size, raw_offset(encoded, key)};
    entry->form = kb_form_carried;
    entry->material = (const uint8_t *)carried;
}

void otp_key_print(struct buffer *out, const struct board_trust *trust, size_t entry)
{
    const struct kb_carried_key *carried = (const void *)trust->trust.keys[entry].material;

    buffer_printf(out,
                  "static _Alignas(4) uint8_t room_%zu[%u];\n"
                  "static const struct kb_carried_key carried_%zu = {%s, room_%zu, %u, %u};\n",
                  entry, carried->encoded_size + 3U, entry, trust->device[entry].form, entry,
                  carried->encoded_size, carried->raw_offset);
}
