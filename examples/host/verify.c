/* Checks an image on the host, as an update server might, with the code that the device runs.
 *
 *     cc verify.c $(pkg-config --cflags --libs keelboot) -o verify
 *     keelboot getpub --key key.pem --encoding raw --output key.der
 *     ./verify key.der app.signed.bin */
#include <stdio.h>
#include <string.h>

#include <crypto/ed25519/ed25519.h>
#include <crypto/sha2/sha2.h>
#include <keelboot/trust.h>

enum { DER_SIZE = 44, RAW_SIZE = 32, IMAGE_MAX = 16 << 20 };

static uint8_t content[IMAGE_MAX];

static kb_status read_content(const struct kb_flash *flash, uint32_t address, void *bytes,
                              uint32_t size)
{
    (void)flash;
    memcpy(bytes, content + address, size);
    return KB_OK;
}

static const uint8_t *map_content(const struct kb_flash *flash, uint32_t address, uint32_t size)
{
    (void)flash;
    (void)size;
    return content + address;
}

/* 0 if the file cannot be read. */
static uint32_t read_file(const char *path, uint8_t *bytes, size_t room)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return 0;
    size_t size = fread(bytes, 1, room, file);
    fclose(file);
    return (uint32_t)size;
}

static kb_status check(const uint8_t der[DER_SIZE], uint32_t image_size)
{
    uint8_t name[KB_DIGEST_MAX];
    struct kb_hash_state state;
    kb_sha256_fast.start(&state);
    kb_sha256_fast.update(&state, der, DER_SIZE);
    kb_sha256_fast.finish(&state, name);

    const struct kb_key key = {.form = kb_form_plain,
                               .verify = kb_ed25519_fast,
                               .hash = &kb_sha256_fast,
                               .name = name,
                               .material = der + DER_SIZE - RAW_SIZE,
                               .material_size = RAW_SIZE,
                               .signature_type = KB_TLV_ED25519};
    const struct kb_flash_driver driver = {.read = read_content, .map = map_content};
    const struct kb_flash flash = {.driver = &driver};
    struct kb_image image;

    kb_status status = kb_image_open(&image, &(struct kb_area){&flash, 0, image_size});
    if (status == KB_OK)
        status = kb_authenticate(&image, &(struct kb_trust){.keys = &key, .key_count = 1});
    return status == KB_OK && image.verdict != KB_ACCEPT ? KB_SIGNATURE : status;
}

int main(int argc, char **argv)
{
    _Alignas(4) uint8_t der[DER_SIZE + 1];
    uint32_t image_size = argc == 3 ? read_file(argv[2], content, sizeof content) : 0;
    if (!image_size || read_file(argv[1], der, sizeof der) != DER_SIZE) {
        fputs("usage: verify KEY IMAGE, with an Ed25519 public key in DER\n", stderr);
        return 2;
    }
    kb_status status = check(der, image_size);
    puts(status == KB_OK ? "accepted" : kb_status_text(status));
    return status != KB_OK;
}
