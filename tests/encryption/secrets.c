/* Opens a key record of each method, and decrypts with its key, while the device's secret is
 * undefined: under Valgrind, a branch or an address that depends on it is an error.
 *
 * Whether a point is usable and whether a tag matches are public, and are declared so below. With
 * an argument it branches on the plaintext, to show that Valgrind follows the secret that far. */
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "encryption/wrap.h"

enum { SCALAR_SIZE = 32 };

static const struct wrapping *wrapping;

static bool agree_in_public(uint8_t *shared, const uint8_t *scalar, const uint8_t *point,
                            void (*keep_alive)(void))
{
    bool usable = wrapping->device.agree(shared, scalar, point, keep_alive);
    VALGRIND_MAKE_MEM_DEFINED(&usable, sizeof usable);
    return usable;
}

/* Valgrind calls this in place of kb_compare(), which still runs on the secrets. */
/* NOLINTBEGIN */
uint32_t I_WRAP_SONAME_FNNAME_ZU(NONE, kb_compare)(const void *, const void *, size_t);
uint32_t I_WRAP_SONAME_FNNAME_ZU(NONE, kb_compare)(const void *left, const void *right, size_t size)
{
    OrigFn original;
    uint32_t result;

    VALGRIND_GET_ORIG_FN(original);
    CALL_FN_W_WWW(result, original, left, right, size);
    VALGRIND_MAKE_MEM_DEFINED(&result, sizeof result);
    return result;
}
/* NOLINTEND */

static struct kb_key_record wrap_for(struct bytes secret, struct bytes content_key)
{
    const struct scheme *scheme = wrapping->scheme;
    struct recipient recipient = {.secret = secret};
    struct kb_key_record record;

    if (scheme)
        recipient.key = key_from_der("device", scalar_as_private_info(scheme, secret));
    struct bytes made =
        scheme ? wrap_by_ecies(&recipient, wrapping->hash, scheme->generate(scheme), content_key)
               : wrap_by_aes(&recipient, content_key);
    memcpy(record.bytes, made.data, record.size = (uint32_t)made.size);
    return record;
}

static bool decrypts(uint32_t key_size, bool leaky)
{
    static const uint8_t plain[100] = "firmware";
    struct bytes secret = random_bytes(wrapping->scheme ? SCALAR_SIZE : key_size);
    struct bytes content_key = random_bytes(key_size);
    struct kb_key_record record = wrap_for(secret, content_key);
    struct kb_content_key key = {.size = key_size};
    struct kb_key_wrap wrap = wrapping->device;
    struct kb_decryption decryption = {0};
    struct kb_cipher_state state;
    uint8_t payload[sizeof plain];

    counter_mode_in_place(content_key, 5, memcpy(payload, plain, sizeof plain), sizeof plain);
    recipient_equip(&decryption, secret, 0);
    wrap.agree = agree_in_public;
    VALGRIND_MAKE_MEM_UNDEFINED(secret.data, secret.size);

    if (wrap.open(&decryption, &wrap, &record, &key, NULL) != KB_OK)
        return false;
    decryption.cipher->start(&state, &key);
    decryption.cipher->apply(&state, 5, payload, sizeof payload);
    if (leaky && payload[1] & 1)
        puts("odd");
    VALGRIND_MAKE_MEM_DEFINED(payload, sizeof payload);
    return memcmp(payload, plain, sizeof plain) == 0;
}

int main(int argc, char **argv)
{
    (void)argv;
    for (wrapping = wrappings; wrapping < wrappings + WRAP_METHODS; wrapping++)
        if (!decrypts(16, argc > 1) || !decrypts(32, argc > 1))
            return 1;
    return 0;
}
