/* Boots one device again and again, with one fault in each boot, and prints what each comes to. */
#ifndef SWEEPER_SWEEP_H
#define SWEEPER_SWEEP_H

#include "sweeper/judge.h"
#include "sweeper/runner.h"

enum model { MODEL_SKIP, MODEL_DOUBLE, MODEL_FLIP, MODEL_READ, MODEL_JUMP, MODEL_COUNT };

/* Where an instruction lies. Shared code, such as memcpy, counts as the code that ran before it. */
enum layer { LAYER_SHARED, LAYER_OUTSIDE, LAYER_HASH, LAYER_SIGNATURE };

struct plan {
    enum model model;
    enum layer depth;     /* the last layer that gets faults */
    uint32_t samples;     /* of an instruction in a kernel, on average, beside the first and last */
    uint32_t one_in;      /* of the places so chosen, this share gets a fault */
    uint32_t seed;        /* of all choices */
    bool shortcuts;       /* they change nothing but the time */
    bool lists_strays;    /* also print each crash after a jump out of the bootloader */
    uint8_t *layers;      /* for each halfword of memory */
    bool *is_aimed_at;    /* the same: an instruction that gets faults, or stray jumps */
    uint32_t bait;        /* an address of the attacker's code */
    uint32_t image;       /* offset of the image that the attacker may change after a failure */
    uint32_t size;        /* of that image */
    uint32_t feed_from;   /* where in it a value that the device has computed may be put; or 0 */
    struct bytes modulus; /* if that value is an RSA signature */
};

/* The runner's chip holds the device as it is before the boot. Returns the number of findings. */
uint64_t sweep(const struct plan *plan, struct judge *judge, struct runner *runner);

#endif
