#include "verify/policy.h"

#include "base/try.h"
#include "keelboot/keyring.h"

/* An image without a counter has counter 0, and so runs until the device's first rises. */
static kb_status check_counter(const struct kb_boot *boot, unsigned index, enum kb_purpose purpose)
{
    struct kb_image *image = kb_image_of(boot, index);
    uint32_t floor = UINT32_MAX;
    bool has_room = false;

    kb_status found = kb_image_value(image, KB_TLV_COUNTER, &image->counter, sizeof image->counter);
    if (found != KB_OK && found != KB_TLV_ABSENT)
        return found;
    KB_TRY(kb_config_of(boot)->counter->read(boot, index, &floor, &has_room));
    if (image->counter < floor)
        return found == KB_OK ? KB_ROLLBACK : KB_NO_COUNTER;
    if (purpose == KB_TO_INSTALL && image->counter > floor && !has_room)
        return KB_COUNTER_FULL;
    return KB_OK;
}

kb_status kb_check_policy(const struct kb_boot *boot, unsigned index, const struct kb_area *home,
                          enum kb_purpose purpose)
{
    const struct kb_config *config = kb_config_of(boot);

    /* Left over only if a glitch has returned from a check of parts before it came to the parts. */
    if (config->payload && kb_image_of(boot, index)->payload_credit)
        return KB_PART_DIGEST;
    if (config->counter)
        KB_TRY(check_counter(boot, index, purpose));
    for (kb_rule *const *rule = config->rules; rule && *rule; rule++)
        KB_TRY((*rule)(boot, index, home));
    return KB_OK;
}

/* Not inlined, so that the copy is not on the stack under a verifier. */
__attribute__((noinline)) kb_status kb_confirm_header(const struct kb_image *image)
{
    struct kb_header stored;

    KB_TRY(kb_image_read(image, 0, &stored, sizeof stored));
    return kb_same(&stored, &image->header, sizeof stored) == KB_ACCEPT ? KB_OK : KB_DIGEST;
}

static kb_status judge(struct kb_boot *boot, unsigned index, const struct kb_area *area,
                       const struct kb_area *home, enum kb_purpose purpose)
{
    const struct kb_config *config = kb_config_of(boot);
    struct kb_image *image = kb_image_of(boot, index);

    KB_TRY(kb_image_open(image, area));
    if (image->size > kb_slots_of(boot, index)->limit)
        return KB_TOO_LARGE;
    /* The flag stays when the payload is decrypted; ciphertext would fail the digest. */
    kb_status flags = kb_check_flags(image);
    KB_TRY(flags == KB_ENCRYPTED && config->decryption ? KB_OK : flags);
    KB_TRY(config->keyring ? config->keyring->check(boot, index, purpose)
                           : kb_check_payload(config->payload, boot, index, purpose));
    return kb_check_policy(boot, index, home, purpose);
}

/* In recovery the line is the client's, and a client must not be able to flood a log. */
static bool is_observed(const struct kb_boot *boot)
{
    return kb_config_of(boot)->observe && !(kb_config_of(boot)->recovery && boot->in_recovery);
}

kb_status kb_verify(struct kb_boot *boot, unsigned index, const struct kb_area *area,
                    const struct kb_area *home, enum kb_purpose purpose)
{
    struct kb_image *image = kb_image_of(boot, index);
    struct kb_event event = {.image = image,
                             .index = index,
                             .purpose = purpose,
                             .decrypts = kb_config_of(boot)->decryption};

    if (is_observed(boot))
        kb_config_of(boot)->observe(boot, &event);
    event.status = judge(boot, index, area, home, purpose);
    if (event.status != KB_OK)
        image->verdict = KB_REFUSE;
    event.done = true;
    if (is_observed(boot))
        kb_config_of(boot)->observe(boot, &event);
    return event.status;
}

/* The rank is worked out twice, since one that a glitch had made too high would stay for ever. */
static void raise_version(struct kb_record *record, const volatile struct kb_version *version)
{
    struct kb_version once = *version, again = *version;
    uint32_t rank = kb_opaque(kb_version_rank(&once));

    if (record->newest_version < rank && rank == kb_opaque(kb_version_rank(&again)))
        record->newest_version = rank;
}

void kb_raise_floors(struct kb_boot *boot)
{
    const struct kb_counter *counter = kb_config_of(boot)->counter;

    /* A confirmation is stored first: once a floor has risen, there is no way back. */
    if (kb_state_commit(&boot->state) != KB_OK)
        return;
    KB_EACH (boot, index, kb_all_images(boot)) {
        /* The verdict is read through the same register, and so vouches for it. */
        const volatile struct kb_image *image = kb_pinned(kb_image_of(boot, index));
        const uint32_t wanted = image->counter;
        uint32_t floor;
        bool has_room;

        if (image->verdict != KB_ACCEPT)
            return;
        if (kb_config_of(boot)->rules)
            raise_version(&boot->state.now.records[index], &image->header.version);
        /* The second turn mends a value that a glitch has spoilt, so the test and the raise each
         * load their own. A raise that fails is tried again at the next boot. */
        for (unsigned turn = 0; counter && turn < 2; turn++)
            if (counter->read(boot, index, &floor, &has_room) == KB_OK && floor != wanted)
                counter->raise(boot, index, image->counter);
    }
    if (kb_config_of(boot)->keyring)
        kb_config_of(boot)->keyring->obey(boot);
}
