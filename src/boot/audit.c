/* From a verification to its entry in the audit log. */
#include "base/memory.h"
#include "crypto/hmac/hmac.h"
#include "crypto/sha2/sha2.h"
#include "keelboot/auditor.h"
#include "storage/audit_ring.h"

/* The format word keeps these tags apart from all else that the secret is used for. */
void kb_audit_tag(const struct kb_hash *sha256, const uint8_t secret[KB_SECRET_SIZE],
                  const struct kb_audit_entry *entry, uint8_t tag[KB_AUDIT_TAG_SIZE])
{
    uint8_t output[KB_SHA256_SIZE];
    struct kb_hmac hmac;

    kb_hmac_start(&hmac, sha256, KB_SHA256_BLOCK_SIZE, secret, KB_SECRET_SIZE);
    kb_hmac_update(&hmac, (const uint8_t *)entry, offsetof(struct kb_audit_entry, tag));
    kb_hmac_finish(&hmac, output);
    memcpy(tag, output, KB_AUDIT_TAG_SIZE);
}

static void describe(struct kb_audit_entry *entry, const struct kb_event *event)
{
    const struct kb_image *image = event->image;

    entry->finding = (struct kb_audit_finding){
        .status = (uint8_t)event->status,
        .purpose = (uint8_t)event->purpose,
        .image = (uint8_t)event->index,
        .scheme = image->signer ? image->signer->signature_type : 0,
        .address = image->area.address,
        .signers = image->signers,
    };
    if (image->header.magic == KB_IMAGE_MAGIC)
        entry->finding.version = image->header.version;
    /* Anyone can cut an encrypted image short, or lay its TLVs over the payload, and the digests or
     * the counters would spell it out. The counter of the view is set only once it is authentic. */
    if (event->decrypts && event->status != KB_OK) {
        entry->finding.counter = image->counter;
        return;
    }
    if (!image->size || kb_image_value(image, KB_TLV_COUNTER, &entry->finding.counter,
                                       sizeof entry->finding.counter) != KB_OK)
        entry->finding.counter = 0;
    memcpy(entry->digest, image->digest, sizeof entry->digest);
}

/* Decaying flash can give a refused image another digest at each boot. */
static bool is_repeat(const struct kb_audit_entry *entry, const struct kb_audit_entry *earlier)
{
    return memcmp(&entry->finding, &earlier->finding, sizeof entry->finding) == 0 &&
           (entry->finding.status != KB_OK ||
            memcmp(entry->digest, earlier->digest, sizeof entry->digest) == 0);
}

/* Sets entry->repeat. False if the log ends in a loop of ongoing entries that holds this one. */
static bool is_news(const struct kb_auditor *auditor, struct kb_audit_entry *entry)
{
    const struct kb_audit_log *log = &auditor->session->log;
    bool looping = true;

    for (uint32_t back = 1; back <= KB_AUDIT_WINDOW; back++) {
        struct kb_audit_entry earlier;
        if (kb_audit_read(log, log->next - back, &earlier) != KB_OK)
            continue;
        looping = looping && earlier.flags & KB_AUDIT_ONGOING;
        if (is_repeat(entry, &earlier)) {
            entry->repeat = (uint16_t)(earlier.repeat + (earlier.repeat < UINT16_MAX));
            if (entry->repeat + 1 >= auditor->repeats)
                entry->flags |= KB_AUDIT_ONGOING;
            return !looping;
        }
    }
    return true;
}

static void chain(const struct kb_auditor *auditor, struct kb_audit_entry *entry)
{
    const struct kb_audit_log *log = &auditor->session->log;
    struct kb_audit_entry previous;
    uint8_t secret[KB_SECRET_SIZE] = {0};

    entry->sequence = log->next;
    if (kb_audit_read(log, log->next - 1, &previous) == KB_OK)
        memcpy(entry->link, previous.tag, sizeof entry->link);
    if (auditor->secret && kb_read_secret(auditor->secret, secret))
        entry->flags |= KB_AUDIT_KEYED;
    kb_audit_tag(auditor->sha256, secret, entry, entry->tag);
    kb_wipe(secret, sizeof secret);
    entry->check = kb_audit_check(entry, sizeof *entry);
}

/* Not inlined, so that none of this is on the stack under a verifier. */
__attribute__((noinline)) void kb_audit_record(const struct kb_auditor *auditor,
                                               const struct kb_event *event,
                                               struct kb_audit_meters meters)
{
    struct kb_audit_session *session = auditor->session;
    struct kb_audit_entry entry = {.format = KB_AUDIT_FORMAT,
                                   .cycles = meters.cycles,
                                   .millivolts = meters.millivolts,
                                   .step = session->step++};

    if (!session->log.place)
        kb_audit_open(&session->log, auditor->place);
    describe(&entry, event);
    if (!is_news(auditor, &entry))
        return;

    session->broken = session->broken || kb_audit_make_room(&session->log) != KB_OK;
    chain(auditor, &entry);
    session->broken = session->broken || kb_audit_append(&session->log, &entry) != KB_OK;
    if (auditor->send)
        auditor->send(&entry);
}
