#include "schemes/hashes.h"

#include <string.h>

#include "crypto/qdsa/qdsa.h"
#include "crypto/sha2/sha2.h"
#include "keelboot/image.h"
#include "pki/openssl.h"

const struct image_hash hash_sha256 = {"sha256", "SHA-256", &kb_sha256_fast, KB_TLV_SHA256};
const struct image_hash hash_sha384 = {"sha384", "SHA-384", &kb_sha384_fast, KB_TLV_SHA384};
const struct image_hash hash_sha512 = {"sha512", "SHA-512", &kb_sha512_fast, KB_TLV_SHA512};

const struct image_hash hash_qdsa = {"qdsa", "the qDSA hash", &kb_qdsa_hash, 0};

static const struct image_hash *const hashes[] = {&hash_sha256, &hash_sha384, &hash_sha512, NULL};

const struct image_hash *hash_named(const char *name)
{
    for (size_t i = 0; hashes[i]; i++)
        if (strcmp(hashes[i]->name, name) == 0)
            return hashes[i];
    return NULL;
}

const struct image_hash *hash_of_tlv(uint16_t type)
{
    for (size_t i = 0; hashes[i]; i++)
        if (hashes[i]->tlv_type == type)
            return hashes[i];
    return NULL;
}

struct bytes hash_bytes(const struct image_hash *hash, struct bytes message)
{
    uint8_t *digest = allocate(EVP_MAX_MD_SIZE);
    size_t size = 0;
    if (!hash->tlv_type) {
        struct kb_hash_state state;
        hash->device->start(&state);
        hash->device->update(&state, message.data, message.size);
        hash->device->finish(&state, digest);
        return (struct bytes){digest, hash->device->size};
    }
    openssl_require(EVP_Q_digest(NULL, hash->name, NULL, message.data, message.size, digest, &size),
                    "hash");
    return (struct bytes){digest, size};
}
