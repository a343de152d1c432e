/* `sign`. The options are imgtool's, with the same meanings. */
#include <string.h>

#include "encryption/encrypt.h"
#include "firmware/impostors.h"
#include "io/file.h"
#include "io/text.h"
#include "keys/load.h"
#include "signing/board_signers.h"
#include "signing/bootloader.h"
#include "signing/compressed.h"
#include "signing/for_board.h"
#include "signing/manifest.h"
#include "simulation/acceptance.h"

static void check_options(const struct arguments *arguments)
{
    if (option_is_set(arguments, "endian") && !option_equals(arguments, "endian", "little"))
        fail("--endian %s is not supported: keelboot runs on little-endian cores only",
             option_text(arguments, "endian"));
    if (!option_is_set(arguments, "board") &&
        (option_is_set(arguments, "image") || option_is_set(arguments, "slot")))
        fail("--image and --slot choose within a board file; give --board FILE too");
    if (!option_is_set(arguments, "replaces") &&
        (option_is_set(arguments, "second-copy") || option_is_set(arguments, "application") ||
         option_is_set(arguments, "together")))
        fail("--second-copy, --application and --together are for a bootloader; give --replaces "
             "FILE too");
    option_exclude(arguments, "vector-to-sign", "sig-out");
}

static struct firmware input_from(const struct arguments *arguments)
{
    if (option_is_set(arguments, "data"))
        return firmware_load_data(arguments->operands[0]);
    struct firmware firmware = firmware_load(arguments->operands[0]);
    if (!firmware.has_address && !option_is_set(arguments, "non-bootable"))
        impostors_refuse_data(firmware.path, firmware.content);
    return firmware;
}

static void check_signature_file(const struct arguments *arguments, const struct signers *signers)
{
    const char *signature = option_text(arguments, "sig-out");
    if (signature && (!signers->count || strcmp(signature, arguments->operands[1]) == 0))
        fail("--sig-out: %s", signers->count ? "this is where the image goes; name another file"
                                             : "there is no signature to save; give --key");
}

/* The manifest, until all its signatures can be had; then the image, which holds them. */
static struct bytes vector_to_sign(const struct arguments *arguments, const struct signers *signers,
                                   struct buffer *image)
{
    size_t first = 0;
    while (first < signers->in_manifest && signer_is_ready(&signers->list[first]) &&
           signers->count > signers->in_manifest)
        first++;
    bool manifest = first < signers->in_manifest;
    size_t end = manifest ? signers->in_manifest : signers->count;
    const struct image_hash *hash = manifest ? signers->list[first].mode->hash : signers->hash;

    if (!signers->in_manifest)
        option_exclude(arguments, "vector-to-sign", "fix-sig");
    if (!manifest)
        manifest_sign(image, signers, allocate(signers->count * sizeof(struct bytes)));
    struct bytes message =
        manifest ? manifest_message(buffer_bytes(image), signers) : buffer_bytes(image);
    if (option_equals(arguments, "vector-to-sign", "payload"))
        return message;
    if (option_is_set(arguments, "pure") && !manifest)
        fail("--vector-to-sign: a --pure signature is over no digest; export `payload`");
    for (size_t i = first; i < end; i++)
        if (signers->list[i].mode->hash != hash)
            fail("--vector-to-sign: %s and %s sign different digests; give --sha, or export the "
                 "payload",
                 signers->list[first].key.name, signers->list[i].key.name);
    return hash_bytes(hash, message);
}

static struct bytes signature_lines(const struct bytes *signatures, size_t count)
{
    struct buffer lines = {0};
    for (size_t i = 0; i < count; i++)
        buffer_printf(&lines, "%s%s", i ? "\n" : "", base64_of(signatures[i]));
    return buffer_bytes(&lines);
}

/* Its signatures have passed; a rule or a payload check of the new board may still refuse it. */
static void check_successor_starts(const struct successor *successor, const char *path)
{
    const struct board_trust trust =
        board_trust(successor->board, &(struct arguments){.command = successor->command});
    kb_status status = simulated_acceptance(successor->board, &trust, successor->application);

    if (status != KB_OK)
        successor_refuse_application(successor, path, status);
}

static int run(const struct arguments *given)
{
    struct arguments completed = *given, *arguments = &completed;
    check_options(arguments);
    const char *output = arguments->operands[1];
    struct firmware firmware = input_from(arguments);
    struct successor successor = {0};
    struct slot slot =
        option_is_set(arguments, "replaces") ? successor_prepare(&successor, arguments, &firmware)
        : option_is_set(arguments, "board")  ? slot_for_board(arguments, &firmware)
                                             : slot_from_options(arguments, &firmware);
    if (successor.application.size)
        check_successor_starts(&successor, option_text(arguments, "application"));
    slot_add_encryption(&slot, arguments);
    struct signers signers =
        slot.board ? signers_for_board(arguments, slot.board) : signers_from_options(arguments);
    if (!signers.count && option_is_set(arguments, "board") &&
        !option_is_set(arguments, "vector-to-sign"))
        fail("%s: no device boots an image without a signature; give --key",
             option_text(arguments, "board"));
    check_signature_file(arguments, &signers);

    struct contents contents = contents_of(&firmware, &slot);
    if (compression_flags(arguments))
        compress_contents(&contents, arguments, &firmware, &slot, &signers);
    struct buffer image = compose_signed_part(arguments, &contents, &slot, &signers);
    slot_check_fit(&slot, &firmware, "even without signatures the image", image.size);
    if (option_is_set(arguments, "vector-to-sign")) {
        file_write(output, vector_to_sign(arguments, &signers, &image));
        return EXIT_DONE;
    }

    if (slot.board && !successor.board)
        signers_check_enough(&signers, arguments, slot.board);
    const struct bytes *signatures = compose_signatures(arguments, &signers, &image);
    if (successor.board)
        successor_check_signers(&successor, buffer_bytes(&image));
    encryption_finish(slot.encryption, &image);
    slot_check_fit(&slot, &firmware, "the signed image", image.size);
    const struct file_output files[] = {
        {option_text(arguments, "sig-out"), signature_lines(signatures, signers.count), FILE_PLAIN},
        {output,
         successor.board ? successor_download(&successor, buffer_bytes(&image))
                         : slot_file(&slot, arguments, output, buffer_bytes(&image)),
         FILE_PLAIN},
    };
    file_write_all(files, sizeof files / sizeof *files, NULL);
    if (!signers.count)
        warn_user("%s: without --key it has only a digest, and keelboot will not boot it", output);
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"key", "k", "FILE", "a private key, pkcs11:URI or awskms:ID", OPTION_REPEATED},
    OPTION_PASSPHRASE_FILE,
    {"version", "v", "VERSION", "major.minor.revision+build", OPTION_REQUIRED},
    {"data", NULL, NULL, "IN is not code: sign its bytes as they are", OPTION_OPTIONAL},

    {"board", "b", "FILE", "take the slot and the product from a board file", OPTION_OPTIONAL},
    {"image", NULL, "NAME", "which image, if the board has several", OPTION_OPTIONAL},
    {"slot", NULL, "primary|secondary", "which of that image's slots", OPTION_OPTIONAL},
    {"header-size", "H", "N", "the room before the vector table", OPTION_OPTIONAL},
    {"pad-header", NULL, NULL, "add that room; else IN starts with that many zeros",
     OPTION_OPTIONAL},
    {"pad-value", NULL, "N", "the byte that fills that room", OPTION_OPTIONAL},
    {"slot-size", "S", "N", "the slot's size; 0 leaves the fit unchecked", OPTION_OPTIONAL},
    {"align", NULL, "1|2|4|8|16|32", "the flash's write size; 1 if not given", OPTION_OPTIONAL},
    {"max-align", NULL, "8|16|32", "the trailer's unit; else 8 or --align", OPTION_OPTIONAL},
    {"max-sectors", "M", "N", "for the trailer's size; 128 if not given", OPTION_OPTIONAL},
    {"overwrite-only", NULL, NULL, "leave room only for the short trailer", OPTION_OPTIONAL},
    {"erased-val", "R", "N", "what erased flash reads: 0xff, or 0", OPTION_OPTIONAL},
    {"pad", NULL, NULL, "fill the slot, with a trailer that asks for a trial", OPTION_OPTIONAL},
    {"test", NULL, NULL, "the same as --pad", OPTION_OPTIONAL},
    {"confirm", NULL, NULL, "fill the slot, with a trailer that confirms", OPTION_OPTIONAL},
    {"hex-addr", "x", "ADDRESS", "where HEX output starts", OPTION_OPTIONAL},

    {"replaces", NULL, "FILE", "IN is a bootloader, for devices with this board file",
     OPTION_OPTIONAL},
    {"second-copy", NULL, "FILE", "that bootloader as built for its second copy", OPTION_OPTIONAL},
    {"application", NULL, "IMAGE", "the signed image that it must accept", OPTION_OPTIONAL},
    {"together", NULL, NULL, "send that image with it, as one update", OPTION_OPTIONAL},

    {"security-counter", "s", "N", "a number, or auto for the version", OPTION_OPTIONAL},
    {"dependencies", "d", "LIST", "\"(image,version),...\" that must be there", OPTION_OPTIONAL},
    {"vid", NULL, "NAME", "the vendor: a domain name or UUID", OPTION_OPTIONAL},
    {"cid", NULL, "NAME", "the product class: a name or UUID", OPTION_OPTIONAL},
    {"boot-record", NULL, "TYPE", "add a measured-boot record", OPTION_OPTIONAL},
    {"custom-tlv", NULL, "TYPE VALUE", "a signed TLV: text, or bytes as 0x...", OPTION_REPEATED},
    {"custom-tlv-file", NULL, "TYPE FILE", "the same from a file", OPTION_REPEATED},
    {"load-addr", "L", "ADDRESS", "the image is loaded into RAM here", OPTION_OPTIONAL},
    {"rom-fixed", "F", "ADDRESS", "the image is linked for the slot here", OPTION_OPTIONAL},
    {"retire", NULL, "KEY", "once this image is confirmed, that key is never trusted",
     OPTION_REPEATED},
    {"upgrade-policy", NULL, NULL, "likewise, the board's `upgrade` replaces `require`",
     OPTION_OPTIONAL},
    {"non-bootable", NULL, NULL, "mark the image as one that never runs", OPTION_OPTIONAL},

    {"sha", NULL, "auto|256|384|512", "the image's hash; auto goes by the key", OPTION_OPTIONAL},
    {"pure", NULL, NULL, "Ed25519 signs the image, not its digest", OPTION_OPTIONAL},
    {"manifest", NULL, NULL, "classical keys sign a manifest too", OPTION_OPTIONAL},
    {"parts", NULL, "N", "list up to N part digests, in a manifest", OPTION_OPTIONAL},
    {"cell", NULL, "BYTES", "interleave the parts in such cells; else chunks", OPTION_OPTIONAL},
    {"part-hash", NULL, "sha256|blake2s", "sha256 if not given", OPTION_OPTIONAL},
    {"rsa-padding", NULL, "pss|pkcs1", "pss if not given; MCUboot has no other", OPTION_OPTIONAL},
    {"public-key-format", NULL, "hash|full", "how the image names its keys", OPTION_OPTIONAL},
    {"pad-sig", NULL, NULL, "pad ECDSA signatures, for MCUboot before 1.5", OPTION_OPTIONAL},

    {"sign-command", NULL, "COMMAND", "signs its input, for each public --key", OPTION_OPTIONAL},
    {"vector-to-sign", NULL, "payload|digest", "write that to OUT, for another signer",
     OPTION_OPTIONAL},
    {"fix-sig", NULL, "FILE", "a signature that was made elsewhere", OPTION_REPEATED},
    {"fix-sig-pubkey", NULL, "FILE", "its public key", OPTION_REPEATED},
    {"sig-out", NULL, "FILE", "also save each signature, as a line of base64", OPTION_OPTIONAL},

    {"encrypt", "E", "FILE", "encrypt for this X25519, P-256, RSA or AES key", OPTION_OPTIONAL},
    {"encrypt-keylen", NULL, "128|256", "AES-128 if not given", OPTION_OPTIONAL},
    {"hmac-sha", NULL, "auto|256|512", "the hash that wraps the key; else 256", OPTION_OPTIONAL},
    {"clear", "c", NULL, "leave the payload plain, for the primary slot", OPTION_OPTIONAL},
    {"save-enctlv", NULL, NULL, "leave MCUboot's trailer room for key records", OPTION_OPTIONAL},
    {"list-ciphertext", NULL, NULL, "sign the ciphertext too, in a manifest", OPTION_OPTIONAL},

    {"compression", NULL, "disabled|lzma2|lzma2armthumb", "the last is for Cortex-M code",
     OPTION_OPTIONAL},
    {"endian", "e", "ORDER", "only little", OPTION_OPTIONAL},
    {0},
};

const struct command command_sign = {
    .name = "sign",
    .alias = "create",
    .summary = "Make a signed image from firmware",
    .operands = "IN OUT",
    .example = "-k key.pem -v 1.2.0 -H 0x200 --pad-header -S 0x50000 app.bin app.signed.bin",
    .details = "IN is raw binary, Intel HEX, S-record or ELF. OUT is Intel HEX if its name ends in "
               ".hex,\nand else raw binary. The options mean what imgtool's do.",
    .options = options,
    .run = run,
};
