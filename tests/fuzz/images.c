/* `image` and `manifest`: a byte that asks for repair, and an image. */
#include <string.h>

#include "fuzz/workshop.h"
#include "images/parts_list.h"
#include "images/view.h"
#include "inspection/describe.h"

enum { KEYS_MAX = 16, SAMPLES_MAX = 16, PAYLOAD_SIZE = 200 };

static struct kb_key keys[KEYS_MAX];
static struct kb_trust trust = {.keys = keys}, gullible;
static struct bytes genuine[SAMPLES_MAX];
static size_t genuine_count;

static void trust_key(const char *name, bool in_manifest)
{
    struct key key = key_load(workshop_key(name), NULL);
    uint8_t id = (uint8_t)trust.key_count;

    for (const struct signature_mode *mode = key.scheme->modes; mode->name; mode++) {
        PROMISE(trust.key_count < KEYS_MAX);
        keys[trust.key_count] = view_trusted_key(&key, in_manifest ? mode_in_manifest(mode) : mode);
        keys[trust.key_count++].id = id;
        if (in_manifest)
            break;
    }
}

static bool is_accepted(struct bytes file, const struct kb_trust *by,
                        const struct kb_part_hash *parts)
{
    struct kb_image image;

    PROMISE(view_open(&image, file) == KB_OK);
    kb_status status =
        parts ? kb_authenticate_parts(
                    &image, by, &(struct kb_parts_check){.hash = *parts, .pass = kb_pass_serial})
              : kb_authenticate(&image, by);
    PROMISE((status == KB_OK) == (image.verdict == KB_ACCEPT));
    return status == KB_OK;
}

/* No signature of a manifest covers another, and one that holds is enough here. */
static struct bytes covered_part(struct bytes file)
{
    struct kb_image image;

    PROMISE(view_open(&image, file) == KB_OK);
    for (struct kb_tlv tlv = {0}; kb_image_next(&image, &tlv) == KB_OK;)
        if (tlv.type == KB_TLV_SIGNATURE)
            return (struct bytes){file.data, tlv.offset - KB_TLV_PREFIX};
    return signed_part(file);
}

static void add_samples(const char *const *options, size_t count)
{
    gullible = trust_gullible(trust);
    trust = trust_remembering(trust);
    for (size_t i = 0; i < count; i++) {
        struct bytes image = workshop_sign(PAYLOAD_SIZE, text_of("-v 1.2.3 %s", options[i]));
        PROMISE(is_accepted(image, &trust, NULL));
        genuine[genuine_count++] = covered_part(image);
        seed(false, image);
        seed(true, image);
    }
}

static bool is_genuine(struct bytes file)
{
    for (size_t i = 0; i < genuine_count; i++)
        if (bytes_start_with(file, genuine[i]))
            return true;
    return false;
}

static void check_view(struct bytes file, struct kb_image *image)
{
    uint32_t end = image->payload_end;
    struct kb_tlv tlv = {0};
    kb_status status;

    PROMISE(image->size <= file.size);
    while ((status = kb_image_next(image, &tlv)) == KB_OK) {
        PROMISE(tlv.offset >= end + KB_TLV_PREFIX);
        end = tlv.offset + tlv.size;
        PROMISE(end <= (kb_tlv_is_protected(image, &tlv) ? image->signed_end : image->size));
    }
    PROMISE(status == KB_TLV_ABSENT);

    json_t *description = describe_image(
        &(struct firmware){.path = "image", .format = "raw binary", .content = file}, image);
    PROMISE(description);
    json_decref(description);
}

/* False if it is not well-formed. */
static bool examine(struct bytes input, struct bytes *file)
{
    struct kb_image image;

    forbid_refusal();
    *file = take_number(&input, 1) & 1 ? image_repaired(input) : input;
    if (view_open(&image, *file) != KB_OK)
        return false;
    check_view(*file, &image);
    PROMISE(!is_accepted(*file, &trust, NULL) || is_genuine(*file));
    return true;
}

static void prepare_image(void)
{
    static const char *const options[] = {
        "-k ed25519",
        "-k ed25519 --pure -s 3",
        "-k ed25519 --sha 512 --public-key-format full",
        "-k p256 -s 7 -d (1,2.0.0) --vid example.com --cid lamp --boot-record app",
        "-k p256 --pad-sig --custom-tlv 0xa0 text",
        "-k p384 -F 0x1000",
        "-k rsa2048 -k ed25519",
        "-k rsa2048 --rsa-padding pkcs1",
        "-k ed25519 -E x25519 --clear",
        "-k ed25519 -S 1024 --overwrite-only --confirm",
    };

    workshop_key("x25519");
    trust_key("ed25519", false);
    trust_key("p256", false);
    trust_key("p384", false);
    trust_key("rsa2048", false);
    add_samples(options, KB_COUNT(options));
}

static void run_image(struct bytes input)
{
    struct bytes file;
    examine(input, &file);
}

static void prepare_manifest(void)
{
    static const char *const options[] = {
        "-k qdsa",
        "-k mldsa44 -k ed25519",
        "-k ed25519 --manifest -s 1 --retire p256",
        "-k p256 -k ed25519 --manifest",
        "-k ed25519 --parts 3 --cell 64",
        "-k ed25519 --parts 2 --part-hash blake2s",
        "-k ed25519 --manifest -E x25519 --list-ciphertext --clear",
    };

    workshop_key("x25519");
    trust_key("qdsa", true);
    trust_key("mldsa44", true);
    trust_key("p256", true);
    trust_key("ed25519", true);
    trust.shared_hash = hash_sha256.device;
    add_samples(options, KB_COUNT(options));
}

static void run_manifest(struct bytes input)
{
    struct bytes file;

    if (!examine(input, &file))
        return;
    is_accepted(file, &gullible, NULL);
    for (size_t i = 0; part_hash_names[i]; i++) {
        struct kb_image image;
        struct kb_tlv list;
        if (view_open(&image, file) != KB_OK || kb_image_find(&image, KB_TLV_PARTS, &list) != KB_OK)
            return;
        PROMISE(!is_accepted(file, &trust, &part_hashes[i]) || is_genuine(file));
        is_accepted(file, &gullible, &part_hashes[i]);
    }
}

const struct target target_image = {"image", prepare_image, run_image};
const struct target target_manifest = {"manifest", prepare_manifest, run_manifest};
