#include "update/choose.h"

#include "base/memory.h"
#include "base/try.h"
#include "storage/records.h"
#include "storage/steady.h"
#include "update/requests.h"
#include "update/stages/stages.h"
#include "update/trial.h"
#include "verify/policy/policy.h"

/* A set of candidates, which are taken or refused together. */
struct offer {
    unsigned set;
    unsigned permanent;
    kb_status reasons[KB_IMAGES_MAX];
};

/* What has failed its trial does not come back unasked, unless the revert itself went wrong. */
static bool was_reverted(struct kb_boot *boot, unsigned index)
{
    return kb_state_of(boot, index)->report.outcome == KB_REVERTED &&
           !(boot->installed >> index & 1) &&
           kb_is_incoming(boot, index, kb_candidate_of(boot, index));
}

/* Of the running image, or 0. Only a confirmed image of a set that has passed is a way back, and
 * only if the spare slot can hold it. */
static __attribute__((noinline)) uint32_t way_back_size(const struct kb_boot *boot, unsigned index)
{
    uint32_t size = kb_image_of(boot, index)->size;
    unsigned unfit = kb_absent_images(boot) | boot->state.now.head.on_trial;

    if (kb_config_of(boot)->payload)
        unfit |= boot->misnamed;
    if (boot->running != KB_OK || unfit >> kb_index(boot, index) & 1)
        return 0;
    return size > kb_slots_of(boot, index)->limit ? 0 : size;
}

/* A revert knows its image by the digest, which the running image's check may have passed over. */
static void check_names(struct kb_boot *boot, unsigned set)
{
    KB_EACH (boot, index, kb_config_of(boot)->payload ? set & boot->misnamed : 0) {
        struct kb_image *running = kb_image_of(boot, index);

        if (running->digested &&
            kb_check_digest(running, running->digested, &kb_config_of(boot)->trust) == KB_OK)
            boot->misnamed &= (uint8_t) ~(1U << index);
    }
}

/* The rules and the report go by a header and a counter that were not read when they were hashed,
 * so those must be steady even in a stand-in; a copy's counter is checked again where it runs.
 * A swap finds out that it has copied a torn image, and goes back. So it looks at the rest only if
 * it has no way back, and then simply at every byte. */
static kb_status check_untorn(struct kb_boot *boot, unsigned index)
{
    const struct kb_image *candidate = kb_candidate_of(boot, index);
    bool others_on_trial = kb_all_images(boot) > 1 && boot->state.now.head.on_trial;
    uint32_t size = sizeof candidate->header;

    if (kb_traits_of(boot)->either_slot && kb_config_of(boot)->counter)
        KB_TRY(
            kb_area_check_steady(&candidate->area, candidate->payload_end, candidate->signed_end));
    if (boot->running == KB_OK) {
        if (!kb_traits_of(boot)->journals)
            return kb_check_untorn(boot, index);
        if (!way_back_size(boot, index) || others_on_trial)
            size = candidate->size;
    }
    return kb_area_check_steady(&candidate->area, 0, size);
}

static kb_status examine(struct kb_boot *boot, struct offer *offer)
{
    kb_status of_set = KB_OK;

    KB_EACH (boot, index, offer->set) {
        kb_status status = kb_config_of(boot)->strategy->examine(boot, index, KB_TO_INSTALL);
        if (status == KB_OK)
            status = check_untorn(boot, index);
        if (status == KB_OK && !(boot->requested >> index & 1) && was_reverted(boot, index))
            status = KB_NOT_CONFIRMED;
        offer->reasons[index] = status;
        if (status != KB_OK && of_set != KB_FLASH_DEAD)
            of_set = status == KB_FLASH_DEAD || kb_all_images(boot) == 1 ? status : KB_COMPANION;
    }
    return of_set == KB_OK ? kb_check_set(boot, offer->set) : of_set;
}

/* The header is read again, since the last reading may have been the wrong one. A request waits for
 * a flash that is dead. */
static void refuse(struct kb_boot *boot, const struct offer *offer, kb_status of_set)
{
    KB_EACH (boot, index, offer->set) {
        kb_status reason = offer->reasons[index]; /* NOLINT(*.Assign): examine() had the same set */
        struct kb_image *candidate = kb_candidate_of(boot, index);
        struct kb_header *header = &candidate->header;

        (void)!kb_area_read_steady(&candidate->area, 0, header, sizeof *header, 2);
        kb_state_of(boot, index)->report.version =
            header->magic == KB_IMAGE_MAGIC ? header->version : (struct kb_version){0};
        kb_tell(boot, index, KB_REFUSED, reason != KB_OK ? reason : of_set);
    }
    if (of_set != KB_FLASH_DEAD)
        boot->state.now.head.discarding = offer->set;
    kb_discard(boot);
}

static void describe_update(struct kb_boot *boot, unsigned index)
{
    struct kb_image_state *state = kb_state_of(boot, index);
    const struct kb_image *candidate = kb_candidate_of(boot, index);

    state->place = boot->places[index];
    state->incoming_size = candidate->size;
    state->outgoing_size = way_back_size(boot, index);
    memcpy(state->previous, kb_image_of(boot, index)->digest, sizeof state->previous);
    state->fingerprint = kb_fingerprint(boot, candidate);
    state->report.version = candidate->header.version;
}

static void accept(struct kb_boot *boot, const struct offer *offer)
{
    struct kb_state_head *head = &boot->state.now.head;
    bool is_trial = kb_traits_of(boot)->reverts && offer->set & ~offer->permanent;

    head->were_absent = (boot->running == KB_OK ? kb_absent_images(boot) : 0);
    KB_EACH (boot, index, offer->set) {
        describe_update(boot, index);
        if (!(boot->requested >> index & 1))
            kb_tell(boot, index, KB_FELL_BACK, boot->running);
        else if (!is_trial)
            kb_tell(boot, index, KB_INSTALLED, KB_OK);
        else
            kb_tell(boot, index, KB_ON_TRIAL,
                    kb_has_way_back(boot, index) ? KB_OK : KB_PREVIOUS_GONE);
    }
    head->changed = offer->set;
    head->on_trial = (is_trial ? head->on_trial | offer->set : head->on_trial & ~offer->set);
    head->discarding = 0;
    boot->revert_tried = false;
}

/* What is requested, with what has failed; then only what has failed; then more, since an image
 * may need an optional one, or the earlier version of another. 0 when nothing is left to try. */
static unsigned next_set(struct kb_boot *boot)
{
    unsigned all = kb_all_images(boot);
    unsigned tried = boot->sets_tried | 1U; /* the empty set */
    unsigned set = boot->failed | (boot->running != KB_OK ? boot->installed : 0);

    if (boot->requested && !boot->request_tried) {
        boot->request_tried = true;
        return all == 1 ? all : set | boot->requested;
    }
    boot->requested = 0;
    if (boot->running == KB_OK)
        return 0;
    if (all == 1)
        return boot->sets_tried++ == 0;
    if (tried >> set & 1)
        set = boot->failed;
    if (tried >> set & 1)
        set = boot->failed | kb_absent_images(boot);
    if (tried >> set & 1)
        set = all & ~kb_optional_images(boot);
    if (tried >> set & 1)
        set = all;
    boot->sets_tried = (uint16_t)(tried | 1U << set);
    return tried >> set & 1 ? 0 : set;
}

static bool choose(struct kb_boot *boot)
{
    struct kb_requests requests;
    struct offer offer;

    kb_read_requests(boot, &requests);
    boot->requested = (uint8_t)requests.requested;
    offer.permanent = requests.permanent;
    if (boot->state.now.head.moving) /* stopped by a dead flash; the next boot goes on */
        return false;
    if (kb_traits_of(boot)->reverts) {
        bool to_recover = kb_config_of(boot)->recovery && boot->to_recover;

        if (kb_trial_revert(boot, requests.requested || to_recover))
            return true;
        if (to_recover && boot->running == KB_OK) /* the client is to decide on a request */
            return false;
        check_names(boot, boot->requested);
    }
    if (kb_config_of(boot)->stages && boot->requested & 1 && !boot->request_tried) {
        enum kb_offer offered = kb_stages_consider(boot);

        if (offered == KB_OFFERS_BOTH)
            accept(boot, &(struct offer){.set = 1});
        if (offered != KB_OFFERS_NOTHING)
            return offered == KB_OFFERS_BOTH;
    }
    while ((offer.set = next_set(boot))) {
        kb_status status = examine(boot, &offer);

        if (status == KB_OK) {
            accept(boot, &offer);
            return true;
        }
        if (boot->running == KB_OK)
            refuse(boot, &offer, status);
    }
    return false;
}

__attribute__((noinline)) bool kb_choose(struct kb_boot *boot)
{
    struct kb_state_head *head = &boot->state.now.head;

    if (!choose(boot))
        return false;
    head->step = head->trial_boots = 0;
    boot->installed = (uint8_t)head->changed;
    KB_EACH (boot, index, head->changed) {
        /* Even the same image is new once it has been copied. */
        uint8_t *sampled = kb_config_of(boot)->payload
                               ? kb_record_find(&boot->state, KB_RECORD_SAMPLED, index)
                               : NULL;
        if (sampled)
            memset(sampled, 0, KB_SAMPLED_SIZE);
        kb_image_of(boot, index)->verdict = KB_REFUSE;
    }
    return true;
}
