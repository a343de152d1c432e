/* Opens a key record of each method, and decrypts with its key. Whether a point is usable is
 * public. */
#include <string.h>

#include "encryption/wrap.h"
#include "secrets.h"

static const struct wrapping *wrapping;

static bool agree_in_public(uint8_t *shared, const uint8_t *scalar, const uint8_t *point,
                            void (*keep_alive)(void))
{
    bool usable = wrapping->device.agree(shared, scalar, point, keep_alive);
    reveal(&usable, sizeof usable);
    return usable;
}

static struct recipient new_recipient(uint32_t key_size)
{
    const struct scheme *scheme = wrapping->scheme;

    if (!scheme)
        return (struct recipient){.secret = random_bytes(key_size)};
    if (scheme == &scheme_rsa2048) /* Valgrind takes too long over the search for its primes */
        return recipient_load_private("rsa.pem", NULL);
    struct key key = key_from_der("device", scheme->generate(scheme));
    return (struct recipient){key, secret_for_device(&key), 0};
}

static struct kb_key_record wrap_for(const struct recipient *recipient, struct bytes content_key)
{
    struct bytes made = wrap_key(recipient, (enum wrap_method)(wrapping - wrappings), content_key);
    struct kb_key_record record = {.size = (uint32_t)made.size};

    memcpy(record.bytes, made.data, made.size);
    return record;
}

static bool decrypts(uint32_t key_size)
{
    static const uint8_t plain[100] = "firmware";
    const struct recipient recipient = new_recipient(key_size);
    struct bytes secret = recipient.secret;
    struct bytes content_key = random_bytes(key_size);
    struct kb_key_record record = wrap_for(&recipient, content_key);
    struct kb_content_key key = {.size = key_size};
    struct kb_key_wrap wrap = wrapping->device;
    struct kb_decryption decryption = {0};
    struct kb_cipher_state state;
    uint8_t payload[sizeof plain];

    counter_mode_in_place(content_key, 5, memcpy(payload, plain, sizeof plain), sizeof plain);
    recipient_equip(&decryption, secret, 0);
    wrap.agree = agree_in_public;
    hide(secret.data, secret.size);

    if (wrap.open(&decryption, &wrap, &record, &key, NULL) != KB_OK)
        return false;
    decryption.cipher->start(&state, &key);
    decryption.cipher->apply(&state, 5, payload, sizeof payload);
    expect_secret(payload, sizeof payload);
    reveal(payload, sizeof payload);
    return memcmp(payload, plain, sizeof plain) == 0;
}

bool decryptor(void)
{
    for (wrapping = wrappings; wrapping < wrappings + WRAP_METHODS; wrapping++)
        if (!decrypts(16) || (wrapping != &wrappings[WRAP_RSA] && !decrypts(32)) /* slow */)
            return false;
    return true;
}
