/* Either slot can run. The state area says which one does; without one, or before its first use,
 * the trailers do, as in MCUboot's direct-XIP mode with revert. */
#include "update/direct.h"

#include "base/memory.h"
#include "base/try.h"
#include "storage/checksum.h"
#include "storage/steady.h"
#include "storage/trailer.h"

/* A slot's claim to be the one that last ran, the weakest first. An unmarked image in the primary
 * slot may be the factory's; in the secondary it is a download that nobody has asked for. */
enum claim { EMPTY, DISPLACED, REQUESTED, DOWNLOADED, PERMANENT, UNMARKED, CONFIRMED, TRIED };

/* Headers are not yet authentic here. They only set the order in which slots are verified. */
static enum claim claim_of(const struct kb_boot *boot, unsigned index, unsigned number,
                           struct kb_version *version)
{
    const struct kb_layout *layout = &kb_config_of(boot)->layout;
    const struct kb_area *slot = &kb_slots_of(boot, index)->slot[number];
    KB_OFF_STACK struct kb_header header;

    *version = (struct kb_version){0};
    if (kb_area_read_steady(slot, 0, &header, sizeof header, KB_STEADY_READINGS) != KB_OK ||
        header.magic != KB_IMAGE_MAGIC)
        return EMPTY;
    *version = header.version;

    bool image_ok = kb_trailer_read(layout, slot, KB_IMAGE_OK) == KB_SET;
    if (kb_trailer_read(layout, slot, KB_COPY_DONE) == KB_SET)
        return image_ok ? CONFIRMED : TRIED;
    if (kb_trailer_read(layout, slot, KB_MAGIC) == KB_SET)
        return image_ok ? PERMANENT : REQUESTED;
    if (image_ok)
        return DISPLACED;
    return number == KB_PRIMARY ? UNMARKED : DOWNLOADED;
}

static bool is_unmarked(enum claim claim)
{
    return claim == UNMARKED || claim == DOWNLOADED;
}

/* A displaced image may have a trailer that an application wrote, and so look like a permanent
 * request. The state then keeps its look. Every look has this bit, which no size has. */
#define NO_LOOK (UINT32_C(1) << 31)

static uint32_t look_of(enum claim claim, const struct kb_version *version)
{
    const uint32_t words[] = {claim, kb_version_rank(version), version->build};
    return kb_checksum(KB_STATE_SEED, words, 0, sizeof words / sizeof *words) | NO_LOOK;
}

static enum kb_reading read_spare(struct kb_boot *boot, unsigned index, enum kb_field field)
{
    return kb_trailer_read(&kb_config_of(boot)->layout, kb_spare_slot(boot, index), field);
}

static uint32_t look_of_spare(struct kb_boot *boot, unsigned index)
{
    KB_OFF_STACK struct kb_version version;
    enum claim claim = EMPTY;

    /* One wrong reading makes a slot look empty, and the look is stored for good. */
    for (unsigned attempts = KB_ATTEMPTS; claim == EMPTY && attempts; attempts--)
        claim = claim_of(boot, index, !kb_running_number(boot, index), &version);
    return (claim == CONFIRMED || claim == PERMANENT) &&
                   read_spare(boot, index, KB_SWAP_INFO) != KB_SET
               ? look_of(claim, &version)
               : NO_LOOK;
}

/* Takes the slot with the better claim; of two equal ones, the higher version; else the first. */
static void recall(struct kb_boot *boot, unsigned index)
{
    struct kb_state_head *head = &boot->state.now.head;
    struct kb_image_state *state = kb_state_of(boot, index);
    KB_OFF_STACK struct kb_version versions[2];
    const enum claim claims[] = {claim_of(boot, index, KB_PRIMARY, &versions[0]),
                                 claim_of(boot, index, KB_SECONDARY, &versions[1])};
    unsigned slot = claims[1] > claims[0] ||
                    (claims[1] == claims[0] && kb_version_is_newer(&versions[1], &versions[0]));

    state->slot = (uint8_t)slot;
    state->slot_known = true;
    state->spare_look = claims[!slot] == CONFIRMED ? look_of(CONFIRMED, &versions[!slot]) : NO_LOOK;
    boot->recalled |= (uint8_t)(1U << index);
    if (claims[slot] != REQUESTED && claims[slot] != TRIED)
        return;

    /* It is on trial. Updates are newer, so an image that is not can be the way back. */
    head->changed = head->on_trial |= (1U << index);
    head->step = claims[slot] == TRIED;
    state->outgoing_size =
        claims[!slot] == CONFIRMED || (claims[!slot] >= PERMANENT && claims[!slot] != TRIED &&
                                       kb_version_is_newer(&versions[slot], &versions[!slot]));
    state->fingerprint = kb_version_rank(&versions[slot]);
    state->report.version = versions[slot];
    kb_tell(boot, index, KB_ON_TRIAL, state->outgoing_size ? KB_OK : KB_PREVIOUS_GONE);
}

void kb_direct_resume(struct kb_boot *boot)
{
    KB_EACH (boot, index, kb_all_images(boot)) {
        struct kb_image_state *state = kb_state_of(boot, index);

        if (!state->slot_known)
            recall(boot, index);
        else if (state->spare_look < NO_LOOK) /* the state was migrated */
            state->spare_look = look_of_spare(boot, index);
    }
}

static bool outranks_running(struct kb_boot *boot, unsigned index, const struct kb_version *version)
{
    unsigned unsettled = kb_absent_images(boot) | boot->state.now.head.on_trial;

    return boot->running != KB_OK || unsettled >> index & 1 ||
           kb_version_is_newer(version, &kb_image_of(boot, index)->header.version);
}

/* Once confirmed, an update must outrank the image that it displaces. */
kb_status kb_direct_examine(struct kb_boot *boot, unsigned index, enum kb_purpose purpose)
{
    const struct kb_slots *slots = kb_slots_of(boot, index);
    const struct kb_area *slot = kb_spare_slot(boot, index);
    const struct kb_area room = kb_area_part(slot, 0, slots->limit);
    const struct kb_image *candidate = kb_candidate_of(boot, index);

    KB_TRY(kb_verify(boot, index, &room,
                     kb_traits_of(boot)->home == KB_IN_SLOT ? slot : &slots->window, purpose));
    if (purpose == KB_TO_INSTALL)
        return outranks_running(boot, index, &candidate->header.version) ? KB_OK : KB_NOT_NEWER;
    if (boot->recalled >> index & 1) /* the trailers do not name the way back */
        memcpy(kb_state_of(boot, index)->previous, candidate->digest, KB_IDENTITY_SIZE);
    return KB_OK;
}

/* Leaves no request in the running slot's trailer. One that is apart from its image is rewritten,
 * since a request may outlast a torn erase. */
static void mark_as_taken(struct kb_boot *boot, unsigned index, uint32_t size)
{
    const struct kb_layout *layout = &kb_config_of(boot)->layout;
    const struct kb_area *slot = kb_running_slot(boot, index);

    if (kb_trailer_is_apart(layout, slot, size)) {
        kb_trailer_reset(layout, slot, size, KB_TRAILER_CONFIRMED | KB_TRAILER_TAKEN);
        return;
    }
    for (enum kb_field field = KB_COPY_DONE; field <= KB_SWAP_INFO; field++)
        if (kb_trailer_read(layout, slot, field) == KB_BLANK)
            kb_trailer_set(layout, slot, field);
}

/* A request of the way back is marked before the decision is stored, so a later one is new.
 * Any other image is erased if its trailer would claim to run, or ask to. */
static void displace(struct kb_boot *boot, unsigned index, bool is_revert)
{
    struct kb_image_state *state = kb_state_of(boot, index);
    KB_OFF_STACK struct kb_version version;
    enum claim claim = claim_of(boot, index, kb_running_number(boot, index), &version);

    if (state->outgoing_size && !is_revert) {
        if ((claim == REQUESTED || claim == PERMANENT) && kb_config_of(boot)->layout.state.size)
            mark_as_taken(boot, index, state->outgoing_size);
    } else if (is_revert ||
               (claim == CONFIRMED ? kb_version_is_newer(&version, &state->report.version)
                                   : !is_unmarked(claim))) {
        boot->state.now.head.discarding |= 1U << index;
    }
    state->slot ^= 1;
    state->spare_look =
        boot->state.now.head.discarding >> index & 1 ? NO_LOOK : look_of_spare(boot, index);
}

void kb_direct_install(struct kb_boot *boot)
{
    const struct kb_layout *layout = &kb_config_of(boot)->layout;
    struct kb_state_head *head = &boot->state.now.head;
    bool is_revert = false;

    KB_EACH (boot, index, head->changed) {
        is_revert = kb_state_of(boot, index)->report.outcome == KB_REVERTED;
        displace(boot, index, is_revert);
    }
    if (is_revert || !boot->requested || !layout->state.size)
        return;
    if (kb_state_commit(&boot->state) != KB_OK) {
        /* An update that is not remembered would begin its trial anew at every boot. */
        if (boot->running == KB_OK) {
            kb_state_load(&boot->state, layout);
            kb_direct_resume(boot);
        }
        return;
    }
    /* A request is marked in the one boot that stores the decision; that of a trial, where it can
     * be, when the trial is armed. */
    KB_EACH (boot, index, boot->requested) {
        uint32_t size = kb_candidate_of(boot, index)->size;

        if (!(head->on_trial >> index & 1 &&
              kb_trailer_is_apart(layout, kb_running_slot(boot, index), size)))
            mark_as_taken(boot, index, size);
    }
}

/* Without a state area, an image that runs for good gets a trailer that says so, lest it be taken
 * for a request or lose to a download. The factory's, unmarked in the primary slot, needs none. */
static void mark_as_running(struct kb_boot *boot)
{
    const struct kb_layout *layout = &kb_config_of(boot)->layout;
    KB_OFF_STACK struct kb_version version, other;
    enum claim claim = claim_of(boot, 0, kb_running_number(boot, 0), &version);

    if (claim == CONFIRMED || claim == UNMARKED)
        return;
    /* The older image first gives up its claim, or a cut below would lose a permanent request. */
    if (claim_of(boot, 0, !kb_running_number(boot, 0), &other) != EMPTY && claim == PERMANENT &&
        kb_version_is_newer(&version, &other))
        kb_trailer_reset(layout, kb_spare_slot(boot, 0), 0, 1U << KB_IMAGE_OK);
    kb_trailer_reset(layout, kb_running_slot(boot, 0), kb_image_of(boot, 0)->size,
                     KB_TRAILER_CONFIRMED);
}

/* As MCUboot does with a newer image that nobody has asked for. The magic is read here and again
 * for the claim, since one blank reading must not cost a request. And the running image may have
 * passed by chance, and need its stand-in. */
static void erase_unrequested(struct kb_boot *boot, unsigned index)
{
    const struct kb_area *slot = kb_spare_slot(boot, index);
    const struct kb_image *running = kb_image_of(boot, index);
    KB_OFF_STACK struct kb_version version;

    if (read_spare(boot, index, KB_MAGIC) != KB_SET &&
        is_unmarked(claim_of(boot, index, !kb_running_number(boot, index), &version)) &&
        kb_version_is_newer(&version, &running->header.version) &&
        kb_area_check_steady(kb_running_slot(boot, index), 0, running->size) == KB_OK)
        kb_area_erase(slot, 0, slot->size);
}

void kb_direct_settle(struct kb_boot *boot)
{
    const struct kb_config *config = kb_config_of(boot);

    if (!config->layout.state.size && !boot->state.now.head.on_trial)
        mark_as_running(boot);
    if (config->layout.state.size && boot->recalled) /* before displace() rewrites what told it */
        kb_state_commit(&boot->state);
    KB_EACH (boot, index,
             config->erases_unrequested ? kb_all_images(boot) & ~kb_absent_images(boot) : 0)
        erase_unrequested(boot, index);
}

/* Zephyr asks for a permanent update by writing the trailer of a confirmed image. That, or an old
 * request that could not be marked, is also what a displaced image may have left. */
bool kb_direct_is_spent(struct kb_boot *boot, unsigned index)
{
    KB_OFF_STACK struct kb_version version;
    enum claim claim = claim_of(boot, index, !kb_running_number(boot, index), &version);
    enum kb_reading done = read_spare(boot, index, KB_COPY_DONE);
    uint32_t left = kb_state_of(boot, index)->spare_look;

    if (claim == EMPTY && done == KB_SET && left == NO_LOOK &&
        kb_config_of(boot)->layout.state.size && read_spare(boot, index, KB_IMAGE_OK) == KB_SET)
        claim = CONFIRMED; /* a download that is no image */
    if (done != KB_BLANK && (claim != CONFIRMED || boot->running != KB_OK))
        return true;
    if ((claim != CONFIRMED && claim != PERMANENT) ||
        kb_version_is_newer(&version, &kb_image_of(boot, index)->header.version))
        return false;
    return left == look_of(claim, &version) || read_spare(boot, index, KB_SWAP_INFO) == KB_SET;
}

const struct kb_strategy kb_direct = {KB_DIRECT(KB_IN_SLOT)};
