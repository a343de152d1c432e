/* Whether an image may run on this device, and the floors that keep older ones out. */
#ifndef KB_VERIFY_POLICY_H
#define KB_VERIFY_POLICY_H

#include "keelboot/keyring.h"
#include "verify/context.h"
#include "verify/signers.h"

/* Opens the image at the start of `area` as kb_image_of(boot, index), and checks all of it: form,
 * signature, contents, counter and rules. `home` is where it would run. */
KB_MUST_USE kb_status kb_verify(struct kb_boot *boot, unsigned index, const struct kb_area *area,
                                const struct kb_area *home, enum kb_purpose purpose);

/* Counter and rules alone, of the image that was last verified. */
KB_MUST_USE kb_status kb_check_policy(const struct kb_boot *boot, unsigned index,
                                      const struct kb_area *home, enum kb_purpose purpose);

/* The rules go by the header in RAM, and the digest by the one in flash. A glitch can part them. */
KB_MUST_USE kb_status kb_confirm_header(const struct kb_image *image);

/* For an image that kb_verify() has passed to run. These checks are branches that a glitch could
 * skip, so they are made twice, from two callers, which must read the same counter. A state with
 * another layout was never loaded, or is not where `boot` points. */
static inline KB_MUST_USE kb_status kb_check_policy_again(const struct kb_boot *boot,
                                                          unsigned index,
                                                          const struct kb_area *home)
{
    const struct kb_config *config = kb_config_of(boot);
    struct kb_image *image = kb_image_of(boot, index);
    uint32_t counter = image->counter;
    kb_status status = kb_check_policy(boot, index, home, KB_TO_RUN);

    if (status == KB_OK && (image->counter != counter || boot->state.layout != &config->layout))
        status = KB_ROLLBACK;
    if (status == KB_OK && config->rules)
        status = kb_confirm_header(image);
    if (status == KB_OK && config->keyring)
        status = kb_keyring_confirm(boot, index);
    else if (status == KB_OK && config->trust.quorums &&
             kb_shortfall(&config->trust, image->signers))
        status = KB_TOO_FEW_SIGNERS;
    if (status != KB_OK)
        image->verdict = KB_REFUSE;
    return status;
}

/* Runs a payload check, or the plain one for NULL. */
static inline KB_MUST_USE kb_status kb_check_payload(const struct kb_payload_check *check,
                                                     struct kb_boot *boot, unsigned index,
                                                     enum kb_purpose purpose)
{
    if (check)
        return check->run(check, boot, index, purpose);
    return kb_authenticate(kb_image_of(boot, index), &kb_config_of(boot)->trust);
}

/* Checks the images that were last verified against each other. */
static inline kb_status kb_verify_set(struct kb_boot *boot)
{
    return kb_config_of(boot)->check_set ? kb_config_of(boot)->check_set(boot) : KB_OK;
}

/* Lifts the counters and versions to those of the images that were last verified, and obeys their
 * orders on keys. They must be confirmed, and verified where they run. */
void kb_raise_floors(struct kb_boot *boot);

#endif
