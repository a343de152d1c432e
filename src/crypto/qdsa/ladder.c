/* The Montgomery ladder. The pair is ([m]base, [m + 1]base) for the bits m read so far, and a step
 * doubles one of the two and makes the other their sum. With H for the Hadamard transform:
 *
 *     doubled = eps             H(eps_hat H(doubled)^2)^2
 *     added   = (1, w1, w2, w3) H(eps_hat H(doubled) H(added))^2
 */
#include "base/memory.h"
#include "crypto/qdsa/kummer.h"

const uint16_t kb_kummer_eps[5] = {114, 57, 66, 418, 0};
const uint16_t kb_kummer_eps_hat[5] = {833, 2499, 1617, 561, 0};

#define NEGATED(w3, w2, w1, w0)                                                                    \
    {                                                                                              \
        {                                                                                          \
            ~w0##U, ~w1##U, ~w2##U, w3##U ^ KB_F127_TOP_MASK                                       \
        }                                                                                          \
    }

const struct kb_kummer_wrapped kb_kummer_base = {{
    NEGATED(0x1be0c3dc, 0x2049c2e7, 0xaeb351a6, 0x4e931a48),
    NEGATED(0x23b416cd, 0x8eaba630, 0x64659818, 0xe07e36df),
    NEGATED(0x5db35c38, 0x4447a24d, 0xc7ae3d05, 0x7215441e),
}};

void kb_kummer_unwrap(struct kb_kummer_point *point, const struct kb_f127 w[3])
{
    for (unsigned i = 0; i < 4; i++) {
        kb_f127_set(&point->x[i], 1);
        for (unsigned j = 0; j < 3; j++)
            if (j + 1 != i)
                kb_f127_times(&point->x[i], &w[j]);
    }
}

static void start(struct kb_kummer_point pair[2], const struct kb_kummer_wrapped *base)
{
    static const uint8_t neutral[4] = {11, 22, 19, 3};
    for (unsigned i = 0; i < 4; i++)
        kb_f127_set(&pair[0].x[i], neutral[i]);
    kb_kummer_unwrap(&pair[1], base->w);
}

/* The pair stays private. Its points differ by the base, so if one fault could put both before the
 * check, the base itself would pass for R. */
void kb_kummer_ladder(struct kb_kummer_point *out, const struct kb_kummer_wrapped *base,
                      const struct kb_qdsa_scalar *n, struct kb_qdsa_scalar *used,
                      const struct kb_claim *claim)
{
    struct kb_kummer_point pair[2];
    memset(used, 0, sizeof *used);
    start(pair, base);
    for (unsigned at = KB_QDSA_SCALAR_BITS; at-- > 0;) {
        unsigned bit = kb_qdsa_scalar_bit(n, at);
        struct kb_f127 *doubled = pair[bit].x;
        struct kb_f127 *added = pair[bit ^ 1].x;
        used->digits[at / 16] = (uint16_t)(2U * used->digits[at / 16] + bit);
        kb_f127_reflect((struct kb_f127 *)pair, 2);
        kb_f127_multiply(added, doubled, kb_kummer_eps_hat);
        kb_f127_square(doubled, kb_kummer_eps_hat);
        kb_f127_reflect((struct kb_f127 *)pair, 2);
        kb_f127_square(doubled, kb_kummer_eps);
        kb_f127_square(added, KB_F127_PLAIN(4));
        kb_f127_multiply(added + 1, base->w, KB_F127_PLAIN(3));
        kb_keep_alive(claim);
    }
    for (unsigned i = 0; i < 4; i++)
        out->x[i] = pair[0].x[i];
}

static void swap_if(struct kb_kummer_point pair[2], unsigned bit)
{
    uint32_t mask = kb_opaque(0 - bit);
    for (unsigned i = 0; i < 4; i++) {
        for (unsigned j = 0; j < KB_F127_WORDS; j++) {
            uint32_t difference = (pair[0].x[i].words[j] ^ pair[1].x[i].words[j]) & mask;
            pair[0].x[i].words[j] ^= difference;
            pair[1].x[i].words[j] ^= difference;
        }
    }
}

void kb_kummer_ladder_secret(struct kb_kummer_point pair[2], const struct kb_kummer_wrapped *base,
                             const struct kb_qdsa_scalar *n)
{
    struct kb_f127 *doubled = pair[0].x;
    struct kb_f127 *added = pair[1].x;
    unsigned swapped = 0;
    start(pair, base);
    for (unsigned at = KB_QDSA_SCALAR_BITS; at-- > 0;) {
        unsigned bit = kb_qdsa_scalar_bit(n, at);
        swap_if(pair, bit ^ swapped);
        swapped = bit;
        kb_f127_reflect((struct kb_f127 *)pair, 2);
        kb_f127_multiply_secret(added, doubled, kb_kummer_eps_hat);
        kb_f127_multiply_secret(doubled, doubled, kb_kummer_eps_hat);
        kb_f127_reflect((struct kb_f127 *)pair, 2);
        kb_f127_multiply_secret(doubled, doubled, kb_kummer_eps);
        kb_f127_multiply_secret(added, added, KB_F127_PLAIN(4));
        kb_f127_multiply_secret(added + 1, base->w, KB_F127_PLAIN(3));
    }
    swap_if(pair, swapped);
}
