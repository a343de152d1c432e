#include "crypto/mldsa/steps.h"

const struct kb_mldsa_sponge_form kb_mldsa_fast_sponge = {
    kb_keccak_start,
    kb_keccak_absorb,
    kb_keccak_finish,
    kb_keccak_squeeze,
};

const struct kb_mldsa_sponge_form kb_mldsa_small_sponge = {
    kb_keccak_small_start,
    kb_keccak_small_absorb,
    kb_keccak_small_finish,
    kb_keccak_small_squeeze,
};

static void hash_start(struct kb_mldsa_run *run)
{
    run->form->start(run->sponge, KB_SHAKE256_RATE);
}

static void hash_update(struct kb_mldsa_run *run, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += KB_SHAKE256_RATE) {
        size_t piece = size - done < KB_SHAKE256_RATE ? size - done : KB_SHAKE256_RATE;
        kb_clear_free_registers();
        kb_keep_alive(KB_AFRESH(run->claim));
        run->form->absorb(run->sponge, (const uint8_t *)bytes + done, piece);
    }
}

static void hash_finish(struct kb_mldsa_run *run, void *digest, size_t size)
{
    kb_clear_free_registers();
    kb_keep_alive(run->claim);
    run->form->finish(run->sponge, KB_SHAKE_SUFFIX);
    kb_clear_free_registers();
    run->form->squeeze(run->sponge, digest, size);
}

bool kb_mldsa_blank(const uint8_t *bytes, size_t size)
{
    while (size--)
        if (bytes[size] != 0x00 && bytes[size] != 0xff)
            return false;
    return true;
}

/* HintBitUnpack accepts one encoding only: omega positions, rising within each row and zero where
 * unused, then for each row the place where its positions end. */
static bool hints_well_formed(const struct kb_mldsa_set *set, const uint8_t *hints)
{
    unsigned at = 0;
    for (unsigned row = 0; row < set->rows; row++) {
        unsigned end = hints[set->hints_max + row];
        if (end < at || end > set->hints_max)
            return false;
        for (int previous = -1; at < end; previous = hints[at++])
            if (hints[at] <= previous)
                return false;
    }
    for (; at < set->hints_max; at++)
        if (hints[at])
            return false;
    return true;
}

bool kb_mldsa_well_formed(const struct kb_mldsa_set *set, const struct kb_mldsa_run *run,
                          size_t key_size, size_t key_body)
{
    const struct kb_claim *claim = run->claim;
    return claim->key_size == key_size && claim->signature_size == set->signature_size &&
           run->context_size <= KB_MLDSA_CONTEXT_MAX &&
           !kb_mldsa_blank(claim->key + key_body, key_size - key_body) &&
           hints_well_formed(set, claim->signature + kb_mldsa_z_offset(set, set->columns));
}

void kb_mldsa_sample_in_ball(const struct kb_mldsa_set *set, struct kb_mldsa_run *run,
                             int32_t words[KB_MLDSA_N / 4])
{
    uint8_t signs[KB_KECCAK_LANE_SIZE];
    hash_start(run);
    hash_update(run, run->claim->signature, set->commitment_size);
    hash_finish(run, signs, sizeof signs);

    for (unsigned i = 0; i < KB_MLDSA_N / 4; i++)
        words[i] = 0;
    int8_t *c = (int8_t *)words;
    uint8_t places[KB_KECCAK_LANE_SIZE];
    for (unsigned drawn = 0, placed = 0; placed < set->weight; drawn++) {
        if (drawn % sizeof places == 0)
            run->form->squeeze(run->sponge, places, sizeof places);
        unsigned place = places[drawn % sizeof places];
        unsigned last = KB_MLDSA_N - set->weight + placed;
        if (place <= last) {
            c[last] = c[place];
            c[place] = (int8_t)(1 - 2 * (signs[placed / 8] >> placed % 8 & 1));
            placed++;
        }
    }
}

bool kb_mldsa_transform_z(const struct kb_mldsa_set *set, const struct kb_claim *claim,
                          kb_mldsa_poly *z)
{
    for (unsigned column = 0; column < set->columns; column++) {
        const uint8_t *bytes = claim->signature + kb_mldsa_z_offset(set, column);
        kb_clear_free_registers();
        kb_keep_alive(claim);
        if (set->z_bits == 18 ? !kb_mldsa_unpack_z18(z[column], bytes, kb_mldsa_z_bound(set))
                              : !kb_mldsa_unpack_z20(z[column], bytes, kb_mldsa_z_bound(set)))
            return false;
        kb_mldsa_ntt(z[column]);
    }
    return true;
}

void kb_mldsa_transform_t1(kb_mldsa_poly t1, const uint8_t *key, unsigned row)
{
    const uint8_t *bytes = key + KB_MLDSA_RHO_SIZE + row * KB_MLDSA_T1_SIZE;
    for (int32_t *x = t1; x != t1 + KB_MLDSA_N; x += 4, bytes += 5) {
        uint32_t low = kb_load_le32(bytes);
        x[0] = (int32_t)(low & 0x3ff) * KB_MLDSA_T1_SCALE;
        x[1] = (int32_t)(low >> 10 & 0x3ff) * KB_MLDSA_T1_SCALE;
        x[2] = (int32_t)(low >> 20 & 0x3ff) * KB_MLDSA_T1_SCALE;
        x[3] = ((int32_t)(low >> 30) | bytes[4] << 2) * KB_MLDSA_T1_SCALE;
    }
    kb_mldsa_ntt(t1);
}

void kb_mldsa_hash_key(struct kb_mldsa_run *run, uint8_t tr[KB_MLDSA_DIGEST_SIZE])
{
    hash_start(run);
    hash_update(run, run->claim->key, run->claim->key_size);
    hash_finish(run, tr, KB_MLDSA_DIGEST_SIZE);
}

void kb_mldsa_begin(struct kb_mldsa_run *run, const uint8_t *tr, void *mu)
{
    const uint8_t pure_prefix[2] = {0, (uint8_t)run->context_size};
    hash_start(run);
    hash_update(run, tr, KB_MLDSA_DIGEST_SIZE);
    hash_update(run, pure_prefix, sizeof pure_prefix);
    if (run->context_size)
        hash_update(run, run->context, run->context_size);
    hash_update(run, run->claim->message, run->claim->message_size);
    hash_finish(run, mu, KB_MLDSA_DIGEST_SIZE);

    hash_start(run);
    hash_update(run, mu, KB_MLDSA_DIGEST_SIZE);
}

void kb_mldsa_apply_hints(const struct kb_mldsa_set *set, const struct kb_claim *claim,
                          kb_mldsa_poly w, unsigned row)
{
    const uint8_t *hints = claim->signature + kb_mldsa_z_offset(set, set->columns);
    const uint8_t *end = hints + set->hints_max + row;
    for (unsigned at = row ? end[-1] : 0; at < *end; at++)
        w[hints[at]] = kb_mldsa_follow_hint(w[hints[at]], set->cells);
}

void kb_mldsa_pack_with_kernels(const struct kb_mldsa_set *set, kb_mldsa_poly w)
{
    if (set->cells == 16)
        kb_mldsa_pack_high_bits16(w);
    else
        kb_mldsa_pack_high_bits44(w);
}

void kb_mldsa_hash_row(const struct kb_mldsa_set *set, struct kb_mldsa_run *run, const void *w1)
{
    hash_update(run, w1, KB_MLDSA_N / 8 * kb_mldsa_w1_bits(set));
}

void kb_mldsa_end(const struct kb_mldsa_set *set, struct kb_mldsa_run *run, void *commitment)
{
    hash_finish(run, commitment, set->commitment_size);
}
