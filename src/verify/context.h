/* All that one boot knows. */
#ifndef KB_VERIFY_CONTEXT_H
#define KB_VERIFY_CONTEXT_H

#include "keelboot/config.h"
#include "storage/state.h"

struct kb_boot {
    kb_status running;   /* the last answer on the images where they run */
    uint8_t failed;      /* a bit for each image that was last refused where it runs */
    bool revert_tried;   /* in this boot */
    uint8_t copied;      /* a bit for each image that this boot has overwritten */
    uint16_t sets_tried; /* bit s: the set s of images has been tried from the idle slots */
    bool in_recovery;    /* what is verified now is only being listed */
    const struct kb_config *config; /* not first, or this could pass for its own `state` */
    struct kb_state state;
};

/* Runs the next statement for each image whose bit is in `set`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared here */
#define KB_EACH(boot, index, set)                                                                  \
    for (unsigned index = 0; (index) < kb_config_of(boot)->layout.image_count; (index)++)          \
        if ((set) >> (index)&1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The index itself. Where there is one image, this tells the compiler that it is 0. */
static inline __attribute__((always_inline)) unsigned kb_index(const struct kb_boot *boot,
                                                               unsigned index)
{
    return kb_config_of(boot)->layout.image_count > 1 ? index : 0;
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

/* The image that was last verified under this index. */
static inline __attribute__((always_inline)) struct kb_image *
kb_image_of(const struct kb_boot *boot, unsigned index)
{
    return &kb_config_of(boot)->images[kb_index(boot, index)];
}

#endif
