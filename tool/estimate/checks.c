#include "estimate/checks.h"

#include <stdio.h>
#include <string.h>

#include "board/payload.h"
#include "keelboot/parts.h"
#include "storage/area.h"

enum { SAMPLED_ONE_IN = 4 };

/* About how many bytes go into the manifest besides the list, and into a seal's two HMACs. */
enum { MANIFEST_BYTES = 128, SEAL_KEY_BYTES = 160, SEAL_TAG_BYTES = 70, SEAL_HASHED_BYTES = 768 };

static int64_t content_size(struct checked_product product)
{
    return (int64_t)product.image_size + ESTIMATE_HEADER_SIZE;
}

static int64_t with_own_hash(const struct estimate *whole, const char *core, int64_t size)
{
    return estimate_hashing(text_of("%s-%s", whole->hash, whole->choice.hash_variant), core, size);
}

static int64_t without_pass(const struct estimate *whole, struct checked_product product)
{
    return whole->boot.cycles - with_own_hash(whole, product.core, content_size(product));
}

/* When the last core is done, if each job goes to the one that is free first. */
static int64_t shared_out(uint32_t cores, int64_t first_core_busy, int64_t jobs, int64_t job)
{
    int64_t busy[KB_CORES_MAX] = {first_core_busy};
    int64_t end = first_core_busy;

    while (jobs--) {
        int64_t *soonest = busy;
        for (int64_t *core = busy; core < busy + cores; core++)
            if (*core < *soonest)
                soonest = core;
        *soonest += job;
        if (*soonest > end)
            end = *soonest;
    }
    return end;
}

/* With ideal memory: the first core checks the signature, and then joins the others. */
static int64_t by_parts(const struct estimate *whole, struct checked_product product,
                        int64_t one_in)
{
    int64_t size = content_size(product);
    int64_t blocks = (size - 1) / KB_CELL_MIN / payload_default_parts(product.cores) + 1;
    int64_t chunk = blocks * KB_CELL_MIN;
    int64_t count = (size + chunk - 1) / chunk;
    int64_t alone =
        without_pass(whole, product) +
        with_own_hash(whole, product.core, MANIFEST_BYTES + count * KB_PART_DIGEST_SIZE);

    if (one_in > 1)
        alone += estimate_hashing("blake2s-fast", product.core,
                                  kb_min(product.image_size, KB_VECTORS_SIZE));
    /* The bytes that bind a part to its place cost one more block. */
    return shared_out(product.cores, alone, count / one_in,
                      estimate_hashing("blake2s-fast", product.core, chunk + KB_CELL_MIN));
}

/* No signature is checked, but its bytes are read. The HMACs use the keys' variant of SHA-256. */
static int64_t sealed(const struct estimate *whole, struct checked_product product)
{
    const struct choice *choice = &whole->choice;
    const char *core = product.core;
    const char *mac = strcmp(core, "m4") == 0 ? "poly1305-fast" : "chaskey12-fast";
    const char *verifier = text_of("%s-%s", choice->scheme->name, choice->variant);
    const char *sha256 = text_of("sha256-%s", choice->hash_variant);

    return without_pass(whole, product) - record_required(verifier, core).cycles +
           estimate_hashing(mac, core, content_size(product) + whole->signature_size) +
           estimate_hashing("hmac-sha256-fast", core, SEAL_KEY_BYTES) +
           estimate_hashing("hmac-sha256-fast", core, SEAL_TAG_BYTES) +
           estimate_hashing(sha256, core, SEAL_HASHED_BYTES) -
           estimate_hashing("sha256-fast", core, SEAL_HASHED_BYTES);
}

static void print_check(const char *name, int64_t cycles, uint32_t clock, const char *covers)
{
    printf("%-8s %14s %10.1f  %s\n", name, grouped((uint64_t)cycles), 1e3 * (double)cycles / clock,
           covers);
}

void print_checks(const struct estimate *whole, struct checked_product product)
{
    printf("\nThe payload checks ([payload] in board.ini) with %s, %s, on %u core%s:\n\n",
           whole->choice.scheme->name, whole->choice.variant, product.cores,
           product.cores > 1 ? "s" : "");
    printf("%-8s %14s %10s  %s\n", "check", "cycles", "ms", "covers");
    print_check("whole", whole->boot.cycles, product.clock, "every byte, on one core");
    print_check("parts", by_parts(whole, product, 1), product.clock, "every byte, by BLAKE2s");
    print_check("sampled", by_parts(whole, product, SAMPLED_ONE_IN), product.clock,
                "a quarter of the parts; needs entropy");
    print_check("sealed", sealed(whole, product), product.clock,
                "every byte, on one core; needs a hidden secret");
    printf("\nWith the last two, the first boot of each image checks it in full.\n"
           "The last three take more flash than the first table shows.\n");
}
