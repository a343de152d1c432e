#include "fuzz/workshop.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

#include "base/seeded.h"
#include "images/view.h"
#include "io/file.h"

enum { KEYS_MAX = 128, ANSWERS_MAX = 512, WORDS_MAX = 64, DIGEST_SIZE = 32 };

extern const struct command command_sign;

void save(const char *path, struct bytes content)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(content.data, 1, content.size, file) != content.size || fclose(file))
        err(2, "%s", path);
}

void workshop_new_key(const char *name)
{
    const struct scheme *scheme = scheme_named(text_of("%.*s", (int)strcspn(name, "."), name));
    save(name, scheme->generate(scheme));
}

const char *workshop_key(const char *name)
{
    static struct buffer made;
    const char *entry = text_of("<%s>", name);

    if (!strstr(buffer_text(&made), entry)) {
        workshop_new_key(name);
        buffer_printf(&made, "%s", entry);
    }
    return name;
}

struct bytes workshop_sign(size_t size, const char *options)
{
    const char *line = text_of("-H 32 --pad-header -S 0 %s payload.bin image.bin", options);
    char *rest = (char *)writable_copy((struct bytes){(const uint8_t *)line, strlen(line) + 1});
    char *words[WORDS_MAX];
    int count = 0;
    uint8_t *payload = allocate(size);
    uint64_t seed = kb_load_le32(hash_bytes(&hash_sha256, bytes_of_text(options)).data);

    seeded_fill(&seed, payload, size);
    save("payload.bin", (struct bytes){payload, size});
    while (rest)
        if (*(words[count] = strsep(&rest, " ")))
            count++;
    PROMISE(command_run(&command_sign, count, words) == EXIT_DONE);
    return file_read("image.bin", SMALL_FILE_MAX);
}

struct bytes signed_part(struct bytes image)
{
    struct kb_header header;

    memcpy(&header, image.data, sizeof header);
    image.size = (size_t)header.header_size + header.payload_size + header.protected_size;
    return image;
}

/* The protected area ends where the next magic stands, and the other with the input. */
static void repair_sizes(uint8_t *bytes, size_t size)
{
    static const uint8_t magic[] = {KB_UNPROTECTED_MAGIC & 0xff, KB_UNPROTECTED_MAGIC >> 8};
    struct kb_header header;

    memcpy(&header, bytes, sizeof header);
    size_t start = (size_t)header.header_size + header.payload_size, end = start;
    while (end + KB_TLV_PREFIX <= size && memcmp(bytes + end, magic, sizeof magic) != 0)
        end++;
    if (end + KB_TLV_PREFIX > size)
        return;
    header.protected_size = (uint16_t)(end - start);
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + start + 2, &header.protected_size, 2);
    memcpy(bytes + end + 2, &(uint16_t){(uint16_t)(size - end)}, 2);
}

struct bytes image_repaired(struct bytes image)
{
    uint8_t *bytes = writable_copy(image);
    struct kb_image view;

    image.data = bytes;
    if (image.size >= sizeof view.header)
        repair_sizes(bytes, image.size);
    if (view_open(&view, image) != KB_OK)
        return image;
    for (struct kb_tlv tlv = {0}; kb_image_next(&view, &tlv) == KB_OK;) {
        bool is_signer = tlv.type == KB_TLV_SIGNER && tlv.size == 1 + 2 * DIGEST_SIZE;
        struct bytes covered = {bytes, is_signer ? view.payload_end : view.signed_end};
        if (is_signer || (tlv.type == KB_TLV_SHA256 && tlv.size == DIGEST_SIZE))
            memcpy(bytes + tlv.offset + tlv.size - DIGEST_SIZE,
                   hash_bytes(&hash_sha256, covered).data, DIGEST_SIZE);
    }
    return image;
}

/* A verifier takes no context, so each key is known by the address of its own copy. */
static struct kb_key originals[KEYS_MAX];
static size_t original_count;

static kb_verdict remember(const struct kb_claim *claim)
{
    static uint8_t accepted[ANSWERS_MAX][DIGEST_SIZE];
    static size_t count;
    struct buffer question = {0};
    uint8_t which = 0;

    while (originals[which].material != claim->key)
        which++;
    buffer_fill(&question, which, 1);
    buffer_append(&question, (struct bytes){claim->message, claim->message_size});
    buffer_append(&question, (struct bytes){claim->signature, claim->signature_size});
    const uint8_t *name = hash_bytes(&hash_sha256, buffer_bytes(&question)).data;
    for (size_t i = 0; i < count; i++)
        if (memcmp(accepted[i], name, DIGEST_SIZE) == 0)
            return KB_ACCEPT;

    kb_verdict verdict = originals[which].verify(claim);
    if (verdict == KB_ACCEPT && count < ANSWERS_MAX)
        memcpy(accepted[count++], name, DIGEST_SIZE);
    return verdict;
}

/* The copy shows the sanitizer a signature that lies out of bounds. */
static kb_verdict believe(const struct kb_claim *claim)
{
    bytes_copy(claim->signature, claim->signature_size);
    return KB_ACCEPT;
}

static struct kb_trust with_verifier(struct kb_trust trust, kb_verifier *verifier)
{
    struct kb_key *keys = allocate(trust.key_count * sizeof *keys);

    for (size_t i = 0; i < trust.key_count; i++) {
        PROMISE(original_count < KEYS_MAX);
        keys[i] = trust.keys[i];
        keys[i].material = bytes_copy(keys[i].material, keys[i].material_size).data;
        originals[original_count++] = keys[i];
        keys[i].verify = verifier;
    }
    trust.keys = keys;
    return trust;
}

struct kb_trust trust_remembering(struct kb_trust trust)
{
    return with_verifier(trust, remember);
}

struct kb_trust trust_gullible(struct kb_trust trust)
{
    return with_verifier(trust, believe);
}
