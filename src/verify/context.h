/* All that one boot knows. */
#ifndef KB_VERIFY_CONTEXT_H
#define KB_VERIFY_CONTEXT_H

#include "base/landing.h"
#include "keelboot/config.h"
#include "storage/state.h"

/* A set has a bit for each image. */
struct kb_boot {
    kb_status running; /* the last answer on the images where they run */
    uint8_t failed;    /* the set that was refused there */
    uint8_t absent;    /* the same for optional images, which do not count as failed */
    uint8_t installed; /* the set that this boot has last made the running one */
    uint8_t recalled;  /* the set whose running slots it has learnt from their trailers */
    uint8_t requested; /* the set whose candidates are being examined because they were asked for */
    uint8_t misnamed;  /* the set that runs under a digest that has not been checked, or is wrong */
    bool to_recover;   /* serial recovery has been asked for */
    bool unobserved;   /* what is verified now decides nothing that a log should tell */

    /* Each way to other images is tried once. */
    bool revert_tried, request_tried;
    uint16_t sets_tried; /* bit s: stand-ins for the set s */

    kb_verdict needs; /* KB_ACCEPT if several running images meet each other's */

    uint8_t places[KB_IMAGES_MAX];  /* where in its slot each candidate was found */
    const struct kb_config *config; /* not first, or this could pass for its own `state` */
    struct kb_state state;
};

/* An image while it is verified. */
struct kb_subject {
    struct kb_boot *boot;
    struct kb_image *image;
    const struct kb_area *home; /* where it would run */
    unsigned index;
    enum kb_purpose purpose;
    struct kb_proof proof;
};

/* The one that is verified now. It is off the stack, since its proof holds words of the image. */
extern KB_PER_THREAD struct kb_subject kb_subject;

/* Runs the next statement for each image whose bit is in `set`. With one image that is any set but
 * the empty one, which takes less code to test. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared here */
#define KB_EACH(boot, index, set)                                                                  \
    for (unsigned index = 0; (index) < kb_config_of(boot)->layout.image_count; (index)++)          \
        if (kb_config_of(boot)->layout.image_count > 1 ? (set) >> (index)&1 : (set) != 0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The index itself. Where there is one image, this tells the compiler that it is 0. */
static inline __attribute__((always_inline)) unsigned kb_index(const struct kb_boot *boot,
                                                               unsigned index)
{
    return kb_config_of(boot)->layout.image_count > 1 ? index : 0;
}

/* The same for a second way to something of that image. */
static inline __attribute__((always_inline)) unsigned kb_index_afresh(const struct kb_boot *boot,
                                                                      unsigned index)
{
    return kb_config_of(boot)->layout.image_count > 1 ? kb_opaque(index) : 0;
}

/* A floor of one image, in a register of its own, for a comparison with that second way. */
static inline __attribute__((always_inline)) uint32_t *kb_pinned_floor(const struct kb_boot *boot,
                                                                       uint32_t *floor)
{
    return kb_config_of(boot)->layout.image_count > 1 ? kb_pinned(floor) : floor;
}

static inline unsigned kb_all_images(const struct kb_boot *boot)
{
    return (1U << kb_config_of(boot)->layout.image_count) - 1;
}

static inline __attribute__((always_inline)) const struct kb_slots *
kb_slots_of(const struct kb_boot *boot, unsigned index)
{
    return &kb_config_of(boot)->layout.images[kb_index(boot, index)];
}

static inline unsigned kb_optional_images(const struct kb_boot *boot)
{
    unsigned set = 0;

    for (unsigned index = 1; index < kb_config_of(boot)->layout.image_count; index++)
        set |= (unsigned)kb_slots_of(boot, index)->optional << index;
    return set;
}

/* The mask tells the compiler that most boards have none. */
static inline unsigned kb_absent_images(const struct kb_boot *boot)
{
    return boot->absent & kb_optional_images(boot);
}

/* The view of the image that runs. Only its verdict can lead to a jump. */
static inline __attribute__((always_inline)) struct kb_image *
kb_image_of(const struct kb_boot *boot, unsigned index)
{
    return &kb_config_of(boot)->images[kb_index(boot, index)];
}

/* The view of the image that might take its place. */
static inline __attribute__((always_inline)) struct kb_image *
kb_candidate_of(const struct kb_boot *boot, unsigned index)
{
    return kb_image_of(boot, index) + kb_config_of(boot)->layout.image_count;
}

static inline __attribute__((always_inline)) struct kb_image_state *
kb_state_of(struct kb_boot *boot, unsigned index)
{
    return &boot->state.now.images[kb_index(boot, index)];
}

#endif
