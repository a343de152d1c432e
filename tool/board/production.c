#include "board/production.h"

#include "board/settings.h"
#include "keelboot/decrypt.h"
#include "keys/examples.h"
#include "schemes/scheme.h"

enum { STAMP_SIZE = 16 };

static void check_key(const struct key *key, const struct board_key *use, bool has_section)
{
    const char *source = example_source(key->scheme->encode(key));

    if (source)
        fail(
            "%s: this is %s, whose private key is published, so anyone could sign for the product; "
            "make a key with `keelboot keygen`",
            key->name, source);
    if (!has_section)
        fail("%s: a --key is for development; give a product's key a [key] section in the board "
             "file, with `purpose = production`",
             key->name);
    if (use->purpose != PURPOSE_PRODUCTION)
        ini_fail(use->section, "purpose",
                 "%s is a development key, which a product must not trust; remove the section, or "
                 "if it is the product's own key, say `purpose = production`",
                 ini_title(use->section));
    if (key->secret.size)
        ini_fail(use->section, "file",
                 "file: %s is a private key, and a product's must not lie with its source; name "
                 "the output of `keelboot getpub --encoding pem`",
                 key->name);
}

void production_check(const struct board *board, const struct board_trust *trust)
{
    const struct kb_decryption *decryption = board->config.decryption;

    for (size_t id = 0; id < trust->key_count; id++)
        check_key(&trust->keys[id], board_key_use(board, id), id < board->key_count);
    if (!decryption || !decryption->secret)
        return;
    const char *source =
        example_source((struct bytes){decryption->secret, decryption->secret_size});
    if (source)
        fail("%s: the decryption key is %s, which is published, so anyone could read the product's "
             "images; make a key of your own",
             settings_place(board, "decrypt", "key"), source);
}

static void describe_area(struct buffer *text, const struct kb_area *area)
{
    buffer_printf(text, "area %x %x\n", area->address, area->size);
}

static void describe_quorums(struct buffer *text, const struct kb_quorum *quorum)
{
    for (; quorum && quorum->needed; quorum++)
        buffer_printf(text, "%x of %x, ", quorum->needed, quorum->keys);
    buffer_printf(text, "\n");
}

struct bytes production_stamp(const struct board *board, const struct board_trust *trust)
{
    const struct kb_key *keys = trust->trust.keys;
    struct buffer text = {0};

    buffer_printf(&text, "keelboot production, format 1\n%s %x %x\n",
                  strategy_names[board->strategy], board->counter,
                  board->config.layout.snapshot_size);
    describe_area(&text, &board->config.layout.state);
    for (size_t i = 0; i < board->image_count; i++) {
        describe_area(&text, &board->slots[i].slot[KB_PRIMARY]);
        describe_area(&text, &board->slots[i].slot[KB_SECONDARY]);
        describe_area(&text, &board->slots[i].otp);
    }
    /* Of a key in OTP a bootloader knows only the place, so one binary serves any such key. */
    for (const struct kb_key *key = keys; key < keys + trust->trust.key_count; key++) {
        const struct board_key *use = board_key_use(board, key->id);
        buffer_printf(&text, "key %x %s %x %x %x %s\n", key->id, trust->keys[key->id].scheme->name,
                      use->retirable, use->expires, use->otp.address,
                      use->otp.size ? "" : hex_of((struct bytes){key->name, key->hash->size}));
    }
    describe_quorums(&text, board->keyring ? board->keyring->quorums : trust->trust.quorums);
    describe_quorums(&text, board->keyring ? board->keyring->upgraded : NULL);
    return (struct bytes){hash_bytes(&hash_sha256, buffer_bytes(&text)).data, STAMP_SIZE};
}

void production_print(const char **config, const char **script, struct bytes stamp)
{
    struct buffer list = {0};

    for (size_t i = 0; i < stamp.size; i++)
        buffer_printf(&list, "%s0x%02x", i ? ", " : "", stamp.data[i]);
    *config = text_of("%s\nextern const uint8_t kb_production_stamp[];\n"
                      "__attribute__((used)) const uint8_t kb_production_stamp[] = {\n    %s};\n",
                      *config, buffer_text(&list));
    *script = text_of("%sEXTERN(kb_production_stamp)\n", *script);
}
