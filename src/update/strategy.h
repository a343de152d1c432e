/* How images get from the idle slots to where they run. The boot sequence calls resume() once, and
 * then verifies the running images and calls change() in turn, until nothing changes. */
#ifndef KB_UPDATE_STRATEGY_H
#define KB_UPDATE_STRATEGY_H

#include "keelboot/decrypt.h"
#include "storage/area.h"
#include "verify/policy.h"

struct kb_strategy {
    /* Finishes what a power cut interrupted, and settles a trial that has had its answer. */
    void (*resume)(struct kb_boot *boot);

    /* Takes a requested update, or looks for a way out if boot->running is a refusal. True if the
     * running images must be verified again. */
    bool (*change)(struct kb_boot *boot);

    /* Optional: puts an image where it runs, if that is not its slot, and sets `area` to there. */
    kb_status (*place)(struct kb_boot *boot, unsigned index, struct kb_area *area);

    /* Optional: what a verified image must also meet, given its window. */
    kb_rule *fits;

    const struct kb_differences *differences; /* swap only, optional */
};

/* For a board on which an image is stored in another form than it runs in. */
struct kb_idle_form {
    kb_status (*verify)(struct kb_boot *boot, unsigned index, const struct kb_area *area,
                        const struct kb_area *home, enum kb_purpose purpose);

    /* Swap only: completes the state in RAM for a candidate that has just been verified. */
    kb_status (*begin)(struct kb_boot *boot, unsigned index);

    kb_status (*copy)(struct kb_boot *boot, unsigned index, const struct kb_area *to,
                      const struct kb_area *from, struct kb_span span);
};

static inline const struct kb_idle_form *kb_idle_form_of(const struct kb_boot *boot)
{
    const struct kb_decryption *decryption = kb_config_of(boot)->decryption;
    return decryption ? decryption->form : NULL;
}

/* kb_verify() for an image that is not where it runs. */
static inline __attribute__((always_inline)) kb_status
kb_verify_idle(struct kb_boot *boot, unsigned index, const struct kb_area *area,
               const struct kb_area *home, enum kb_purpose purpose)
{
    const struct kb_idle_form *form = kb_idle_form_of(boot);
    return (form ? form->verify : kb_verify)(boot, index, area, home, purpose);
}

/* kb_area_copy() of an image to or from where it runs. */
static inline __attribute__((always_inline)) kb_status
kb_copy_image(struct kb_boot *boot, unsigned index, const struct kb_area *to,
              const struct kb_area *from, struct kb_span span)
{
    const struct kb_idle_form *form = kb_idle_form_of(boot);
    return form ? form->copy(boot, index, to, from, span) : kb_area_copy(to, from, span);
}

static inline struct kb_record *kb_record_of(struct kb_boot *boot, unsigned index)
{
    return &boot->state.now.records[kb_index(boot, index)];
}

/* A strategy that copies runs the primary slot, whatever the state says. */
static inline __attribute__((always_inline)) unsigned kb_running_number(struct kb_boot *boot,
                                                                        unsigned index)
{
    unsigned mode = kb_config_of(boot)->layout.mode;
    return kb_record_of(boot, index)->slot & (mode == KB_MODE_DIRECT || mode == KB_MODE_RAM_LOAD);
}

/* Inlined: as a function, with its return skipped, it could run on into kb_idle_slot(). */
static inline __attribute__((always_inline)) const struct kb_area *
kb_running_slot(struct kb_boot *boot, unsigned index)
{
    return &kb_slots_of(boot, index)->slot[kb_running_number(boot, index)];
}

const struct kb_area *kb_idle_slot(struct kb_boot *boot, unsigned index);

static inline __attribute__((always_inline)) void kb_tell(struct kb_boot *boot, unsigned index,
                                                          enum kb_outcome outcome, kb_status reason)
{
    kb_record_of(boot, index)->report.outcome = (uint8_t)outcome;
    kb_record_of(boot, index)->report.reason = (uint8_t)reason;
}

#endif
