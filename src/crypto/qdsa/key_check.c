#include "crypto/qdsa/kummer.h"

/* [N]Q must be the neutral point. Decoding has made sure that Q itself is not. */
bool kb_qdsa_key_is_valid(const uint8_t key[KB_QDSA_KEY_SIZE])
{
    static const struct kb_claim no_watchdog;
    struct kb_kummer_wrapped wrapped;
    struct kb_kummer_point room[2];
    struct kb_qdsa_scalar used;
    if (!kb_kummer_decode_wrapped(&wrapped, key, room))
        return false;
    kb_kummer_ladder(&room[0], &wrapped, &kb_qdsa_order, &used, &no_watchdog);

    /* The neutral point is the one whose coordinates, times eps, are all the same. */
    struct kb_f127 *x = room[0].x;
    for (unsigned i = 0; i < 4; i++)
        kb_f127_scale(&x[i], kb_kummer_eps[i]);
    kb_f127_negate(&x[0]);
    bool valid = !kb_f127_settle(&x[0]);
    for (unsigned i = 1; i < 4; i++) {
        kb_f127_add(&x[i], &x[0]);
        valid &= kb_f127_settle(&x[i]);
    }
    return valid;
}
