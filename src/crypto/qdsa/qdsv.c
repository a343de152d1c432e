#include "keelboot/qdsv.h"

#include "crypto/qdsa/qdsa.h"

int qdsa_verify(const uint8_t sig[64], const uint8_t pk[32], const uint8_t msg[32])
{
    const struct kb_claim claim = {
        pk, KB_QDSA_KEY_SIZE, msg, KB_QDSA_MESSAGE_SIZE, sig, KB_QDSA_SIGNATURE_SIZE, NULL,
    };
    return kb_qdsa_fast(&claim) != KB_ACCEPT;
}

int qdsa_keypair(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32])
{
    kb_qdsa_expand(sk, seed);
    return !kb_qdsa_public_key(pk, sk);
}

int qdsa_sign(uint8_t sig[64], const uint8_t msg[32], const uint8_t pk[32], const uint8_t sk[64])
{
    return !kb_qdsa_sign(sig, msg, pk, sk);
}

int qdsa_dh_keygen(uint8_t pk[32], const uint8_t sk[32])
{
    return !kb_qdsa_dh_public(pk, sk);
}

int qdsa_dh_exchange(uint8_t ss[32], const uint8_t pk[32], const uint8_t sk[32])
{
    return !kb_qdsa_dh_shared(ss, pk, sk);
}
