/* The image is verified twice: as it is staged, and again with the build read from the spare copy.
 * The build's first bytes wait in RAM until then, so a copy that has vectors has passed. */
#include "update/stages/successor.h"

#include "base/memory.h"
#include "base/try.h"
#include "keelboot/keyring.h"
#include "verify/policy/keyring.h"
#include "verify/reader.h"

enum { QUORUMS_MAX = 8 }; /* the tool keeps to it */

union opening {
    uint8_t bytes[KB_WRITE_MAX];
    struct {
        uint8_t vectors[KB_NAMEPLATE_OFFSET];
        struct kb_nameplate nameplate;
    };
};

/* A flash that can only be read, with the addresses of the staged image. Whatever that gives from
 * one reading to the next, the header and the build are the ones that the device goes by. */
struct installed {
    struct kb_flash flash;
    const struct kb_area *staged;
    const struct kb_area *copy; /* NULL until it is written */
    struct kb_header header;
    struct kb_span build;
    union opening opening;
};

struct installation {
    struct kb_passage passage;
    const struct kb_image *companion;
    uint16_t standing;
};

static void lay_over(uint8_t *bytes, uint32_t offset, uint32_t size, const void *own,
                     struct kb_span span)
{
    uint32_t start = offset > span.start ? offset : span.start;
    uint32_t end = kb_min(offset + size, span.end);

    if (start < end)
        memcpy(bytes + (start - offset), (const uint8_t *)own + (start - span.start), end - start);
}

static kb_status read_installed(const struct kb_flash *flash, uint32_t address, void *bytes,
                                uint32_t size)
{
    const struct installed *view = (const struct installed *)flash;
    uint32_t offset = address - view->staged->address;
    uint32_t rest = view->build.start + (uint32_t)sizeof view->opening;
    uint32_t start = offset > rest ? offset : rest;
    uint32_t end = kb_min(offset + size, view->build.end);

    KB_TRY(kb_area_read(view->staged, offset, bytes, size));
    lay_over(bytes, offset, size, &view->header, (struct kb_span){0, sizeof view->header});
    lay_over(bytes, offset, size, &view->opening, (struct kb_span){view->build.start, rest});
    if (!view->copy || start >= end)
        return KB_OK;
    return kb_area_read(view->copy, start - view->build.start, (uint8_t *)bytes + (start - offset),
                        end - start);
}

/* A retired key signs no bootloader either. */
static kb_status authenticate(struct kb_boot *boot, struct kb_image *image)
{
    const struct kb_quorum *signers = kb_stages_of(boot)->signers;
    struct kb_trust trust = kb_config_of(boot)->trust;
    struct kb_quorum quorums[QUORUMS_MAX + 1] = {0};
    uint32_t retired = 0;

    if (kb_config_of(boot)->keyring) {
        kb_keyring_enforce(boot, KB_TO_INSTALL);
        retired = boot->state.now.head.key_standing;
    }
    if (signers) {
        for (unsigned i = 0; i < QUORUMS_MAX && signers[i].needed; i++)
            quorums[i] = (struct kb_quorum){signers[i].keys & ~retired, signers[i].needed};
        trust.policy = kb_meet_quorums;
        trust.quorums = quorums;
    }
    return kb_authenticate(image, &trust);
}

/* A standing has a bit for each key by its number, which the successor may count otherwise. */
static kb_status carry_standing(const struct kb_boot *boot, const struct kb_nameplate *successor,
                                uint16_t *standing)
{
    const struct kb_nameplate *own = kb_stages_of(boot)->own;
    uint32_t before = boot->state.now.head.key_standing;
    uint32_t after = 0;

    for (unsigned id = 0; id < KB_KEYRING_MAX; id++)
        for (unsigned other = 0; before >> id & 1 && other < KB_NAMEPLATE_KEYS; other++)
            if (other < successor->key_count && successor->keys[other] == own->keys[id])
                after |= UINT32_C(1) << other;
    *standing = (uint16_t)(after | (before & KB_UPGRADED));
    return after && !successor->has_keyring ? KB_REVIVES_KEY : KB_OK;
}

static kb_status check_nameplate(const struct kb_boot *boot, const struct installed *view)
{
    const struct kb_nameplate *own = kb_stages_of(boot)->own, *new = &view->opening.nameplate;

    if ((view->header.flags & KB_FLAGS_BOOTLOADER) != KB_FLAGS_BOOTLOADER ||
        new->format != KB_NAMEPLATE_FORMAT || new->copy != !own->copy)
        return KB_BOOTLOADER_FORM;
    if (kb_same(new->board, own->board, sizeof own->board) != KB_ACCEPT)
        return KB_OTHER_BOARD;
    return kb_version_rank(&new->version) > kb_version_rank(&own->version) ? KB_OK
                                                                           : KB_OLD_BOOTLOADER;
}

static kb_status check_companion(const struct kb_boot *boot, const struct kb_image *image,
                                 const struct kb_image *companion)
{
    uint8_t wanted[KB_COMPANION_SIZE], digest[KB_DIGEST_MAX];
    kb_status named = kb_image_value(image, KB_TLV_COMPANION, wanted, sizeof wanted);

    if (named == KB_TLV_ABSENT)
        return companion ? KB_OTHER_COMPANION : KB_OK;
    KB_TRY(named);
    if (!companion)
        return KB_OTHER_COMPANION;
    KB_TRY(kb_digest(companion, &kb_config_of(boot)->trust, (struct kb_span){0, companion->size},
                     kb_stages_of(boot)->sha256, digest));
    return kb_same(digest, wanted, sizeof wanted) == KB_ACCEPT ? KB_OK : KB_OTHER_COMPANION;
}

static __attribute__((noinline)) kb_status judge(struct installation *installation,
                                                 const struct installed *view)
{
    struct kb_boot *boot = installation->passage.boot;
    struct kb_image *image = kb_candidate_of(boot, 0);
    const struct kb_area stored = image->area;

    image->area = (struct kb_area){&view->flash, view->staged->address, view->staged->size};
    kb_status status = authenticate(boot, image);
    image->area = stored;
    KB_TRY(status);
    KB_TRY(check_nameplate(boot, view));
    KB_TRY(check_companion(boot, image, installation->companion));
    return carry_standing(boot, &view->opening.nameplate, &installation->standing);
}

/* Nothing verifies a copy when it starts, so no one skipped instruction may get past a refusal: the
 * status and the verdict each have a branch of their own. */
#define TRY_JUDGE(installation, view)                                                              \
    do {                                                                                           \
        struct kb_image *judged = kb_candidate_of((installation)->passage.boot, 0);                \
        judged->verdict = kb_opaque(KB_REFUSE);                                                    \
        KB_TRY(judge(installation, view));                                                         \
        if (!kb_accepts(judged->verdict))                                                          \
            return KB_SIGNATURE;                                                                   \
    } while (0)

/* Until the spare copy is whole and on trial, nothing may lead to it. The state is saved even if
 * it has not changed, or a torn snapshot of an earlier attempt could read as whole later. */
static kb_status release_spare_copy(struct kb_boot *boot)
{
    struct kb_succession *succession = kb_succession_find(&boot->state);

    if (succession) {
        kb_clear_other_copy(boot, succession);
        if (succession->phase != KB_ALONE)
            return KB_UNFINISHED;
    }
    KB_TRY(kb_state_save(&boot->state));
    if (kb_recorded_copy(&kb_stages_of(boot)->places) == kb_own_copy(boot))
        return KB_OK;
    KB_TRY(kb_area_erase(&kb_stages_of(boot)->places.copy[!kb_own_copy(boot)], 0, 1));
    return kb_record_copy(boot, kb_own_copy(boot));
}

static kb_status install_from(struct kb_passage *passage, const struct kb_area *bytes)
{
    static const struct kb_flash_driver driver = {.read = read_installed};
    struct installation *installation = (struct installation *)passage;
    struct kb_boot *boot = passage->boot;
    const struct kb_area *spare = &kb_stages_of(boot)->places.copy[!kb_own_copy(boot)];
    struct installed view = {.flash.driver = &driver, .staged = bytes};
    kb_status status;

    view.header = passage->image->header;
    uint32_t size = view.header.payload_size / 2;
    uint32_t start = view.header.header_size + (kb_own_copy(boot) ? 0 : size);
    const struct kb_area build = kb_area_part(bytes, start, size);

    view.build = (struct kb_span){start, start + size};
    if (size <= sizeof view.opening || size > spare->size)
        return KB_BOOTLOADER_FORM;
    KB_TRY(kb_area_read(&build, 0, &view.opening, sizeof view.opening));
    TRY_JUDGE(installation, &view);

    KB_TRY(release_spare_copy(boot));
    KB_RETRY(status, kb_area_erase(spare, 0, 1));
    KB_TRY(status);
    kb_area_erase(spare, size, spare->size); /* the guard would let a failed attempt's rest run */
    KB_RETRY(status,
             kb_area_copy(spare, &build, (struct kb_span){sizeof view.opening, size}, true));
    KB_TRY(status);
    view.copy = spare;
    TRY_JUDGE(installation, &view);
    return kb_area_write(spare, 0, &view.opening, sizeof view.opening);
}

kb_status kb_pass_candidate(struct kb_boot *boot, struct kb_passage *passage)
{
    const struct kb_config *config = kb_config_of(boot);
    const struct kb_image *image = kb_candidate_of(boot, 0);
    const struct kb_area stored = image->area;

    if (image->header.flags & KB_FLAGS_COMPRESSED)
        return KB_COMPRESSED;
    if (image->header.flags & KB_FLAGS_ENCRYPTED && !config->decryption)
        return KB_ENCRYPTED;
    *passage = (struct kb_passage){boot, 0, KB_STAGED, image, passage->use, config->sources};
    return config->sources ? kb_pass_on(passage, &stored) : passage->use(passage, &stored);
}

kb_status kb_install_successor(struct kb_boot *boot, const struct kb_image *companion,
                               uint16_t *standing)
{
    struct installation installation = {.passage.use = install_from, .companion = companion};

    KB_TRY(kb_pass_candidate(boot, &installation.passage));
    *standing = installation.standing;
    return KB_OK;
}
