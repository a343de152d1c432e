/* Cuts power in every operation of every scenario, and then in every operation of each recovery. */
#ifndef SIM_TORTURE_H
#define SIM_TORTURE_H

#include "sim/scenarios.h"

/* One sequence of cuts. With the seed, this is all that it takes to repeat it. */
struct sequence {
    unsigned scenario; /* index in scenarios[] */
    bool other_place;  /* the application stages where our library would not */
    uint32_t first_cut;
    enum tear tear;      /* of the first; that of the second comes from the seed */
    uint32_t second_cut; /* 0 for none */
};

struct torture {
    struct life life;
    uint64_t seed;
    uint32_t one_in; /* of the second cuts, drawn from the seed; 1 for all */

    /* Optional: called after each first cut. `operations` is how many the scenario has. */
    void (*progress)(const struct torture *torture, uint32_t operations);

    uint64_t sequences;  /* that have passed */
    struct sequence now; /* after a failure, the one that failed */
};

/* These take a blank device, and are false if a check fails; life.failure then says which. */
bool torture_all(struct torture *torture);
bool torture_one(struct torture *torture, struct sequence sequence);

#endif
