/* The boot, as the states that docs/internals/updates.md draws. */
#include "keelboot/boot.h"

#include "base/memory.h"
#include "base/try.h"
#include "recovery/entry.h"
#include "update/choose.h"
#include "update/requests.h"
#include "update/stages/stages.h"
#include "update/trial.h"
#include "verify/policy/policy.h"
#include "verify/views.h"

enum state { RESUME, VERIFY, SETTLE, CHOOSE, INSTALL, START };

static kb_status verify_in_place(struct kb_boot *boot, unsigned index)
{
    const struct kb_strategy *strategy = kb_config_of(boot)->strategy;
    const struct kb_area *area = kb_running_slot(boot, index);
    struct kb_area placed;

    if (!strategy->place)
        return kb_verify(boot, index, area, area, KB_TO_RUN);

    /* A copy that fails is made once more, since the fault may have been in reading the slot. */
    for (unsigned copies = 2;;) {
        kb_status status = strategy->place(boot, index, &placed);
        if (status == KB_OK)
            status = kb_verify(boot, index, &placed, &placed, KB_TO_RUN);
        if (status == KB_OK || strategy->traits.home != KB_IN_RAM || !--copies)
            return status;
    }
}

/* An optional image that lacks what it needs is absent too, and the next may need that one. */
static void leave_out_needy(struct kb_boot *boot)
{
    for (unsigned round = 1; round < kb_config_of(boot)->layout.image_count; round++) {
        KB_EACH (boot, index, kb_optional_images(boot) & ~boot->absent) {
            kb_status status = kb_check_needs(boot, 0, 1U << index);

            kb_state_of(boot, index)->report.absent = (uint8_t)status;
            boot->absent |= (uint8_t)((status != KB_OK) << index);
        }
    }
}

static kb_status verify_running(struct kb_boot *boot)
{
    kb_status refusal = KB_OK;
    uint32_t sums[KB_IMAGES_MAX] = {0};

    boot->failed = boot->absent = 0;
    if (kb_config_of(boot)->payload)
        boot->misnamed = 0;
    if (kb_all_images(boot) > 1)
        boot->needs = KB_REFUSE;
    KB_EACH (boot, index, kb_all_images(boot)) {
        kb_status status = verify_in_place(boot, index);

        if (kb_all_images(boot) > 1)
            sums[index] = kb_sum_of_view(kb_image_of(boot, index));
        if (kb_optional_images(boot) >> index & 1) {
            kb_state_of(boot, index)->report.absent = (uint8_t)status;
            boot->absent |= (uint8_t)((status != KB_OK) << index);
        } else if (status != KB_OK) {
            boot->failed |= (uint8_t)(1U << index);
            refusal = status;
        }
    }
    KB_TRY(refusal);
    if (kb_all_images(boot) > 1 &&
        !kb_views_are_apart(boot, kb_all_images(boot) & ~boot->absent, sums))
        return KB_DIGEST;

    /* If the rest cannot run without those, an update may yet give them what they need. */
    uint8_t missing = boot->absent;
    leave_out_needy(boot);
    refusal = kb_check_set(boot, 0);
    if (kb_all_images(boot) > 1)
        boot->needs = KB_ACCEPT ^ refusal;
    if (refusal != KB_OK)
        boot->absent = missing;
    return refusal;
}

/* Gives a confirmation its effect, and cleans up after an update whose images have passed. */
static void settle(struct kb_boot *boot)
{
    const struct kb_strategy *strategy = kb_config_of(boot)->strategy;
    struct kb_state_head *head = &boot->state.now.head;

    if (head->moving)
        return;
    if (strategy->traits.reverts)
        kb_trial_review(boot);
    if (boot->running != KB_OK)
        return;
    head->changed &= head->on_trial;
    if (!head->on_trial)
        kb_raise_floors(boot);
    kb_discard(boot);
    if (strategy->settle)
        strategy->settle(boot);
}

/* UINT32_MAX unless every verdict is KB_ACCEPT. An optional image counts unless the application is
 * told that it is absent. */
static uint32_t entry_address(struct kb_boot *boot)
{
    uint32_t doubt = kb_all_images(boot) > 1 ? KB_AFRESH(boot->needs) ^ KB_ACCEPT : 0;

    KB_EACH (boot, index, kb_all_images(boot) & ~1U) {
        uint32_t told =
            kb_optional_images(boot) >> index & !!kb_state_of(boot, index)->report.absent;
        doubt |= (kb_opaque(kb_image_of(boot, index)->verdict) ^ KB_ACCEPT) & (told - 1);
    }
    return kb_entry_of(kb_image_of(boot, 0)) | kb_spoiler(doubt);
}

static kb_status start(struct kb_boot *boot)
{
    const struct kb_config *config = kb_config_of(boot);

    if (config->stages && kb_stages_conclude(boot))
        return boot->running;
    if (config->recovery &&
        (boot->to_recover || (boot->running != KB_OK && config->recovery->on_failure)))
        return kb_recover(boot);
    KB_TRY(boot->running);

    /* A state area that cannot be written stops updates, never a boot. */
    if (config->strategy->traits.reverts)
        kb_trial_arm(boot);
    kb_state_commit(&boot->state);
    if (config->publish)
        KB_TRY(config->publish(boot));
    config->port.jump(entry_address(boot));
    return KB_OK;
}

static bool keys_changed(const struct kb_boot *boot, uint32_t standing)
{
    return kb_config_of(boot)->keyring && boot->state.now.head.key_standing != standing;
}

/* It ends, because a standing only rises and kb_choose() tries each way once. */
kb_status kb_boot(const struct kb_config *config)
{
    KB_OFF_STACK struct kb_boot storage; /* its reports hold the versions of refused images */
    struct kb_boot *boot = memset(&storage, 0, sizeof storage);
    uint32_t standing = 0;

    if (kb_config_of(boot) != config) /* or its address would keep it all in flash */
        boot->config = config;
    for (enum state state = RESUME;;) {
        switch (state) {
        case RESUME:
            if (config->recovery)
                boot->to_recover = kb_recovery_is_asked_for(boot);
            kb_state_load(&boot->state, &config->layout);
            if (kb_config_of(boot)->stages && kb_stages_steer(boot))
                return KB_OK;
            if (config->strategy->resume)
                config->strategy->resume(boot);
            state = VERIFY;
            break;
        case VERIFY:
            standing = boot->state.now.head.key_standing;
            boot->running = verify_running(boot);
            state = kb_config_of(boot)->stages && kb_stages_is_on_trial(boot) ? START : SETTLE;
            break;
        case SETTLE:
            /* A digest goes by the keys that count, and a revert must find the one recorded. */
            settle(boot);
            state = keys_changed(boot, standing) ? VERIFY : CHOOSE;
            break;
        case CHOOSE:
            state = kb_choose(boot) ? INSTALL : START;
            break;
        case INSTALL:
            config->strategy->install(boot);
            if (kb_config_of(boot)->stages && kb_stages_steer(boot))
                return KB_OK;
            state = VERIFY;
            break;
        case START:
            return start(boot);
        }
    }
}
