#include "estimate/odds.h"

#include <math.h>

#include "keelboot/parts.h"
#include "storage/area.h"

/* So that rounding does not make 1 - 3/4 fall short of 25%. */
static const double tolerance = 1e-12;

static uint32_t divide_up(uint32_t size, uint32_t unit)
{
    return (size - 1) / unit + 1;
}

/* The first parts have one cell more than the rest, and whoever chooses fills those first. */
static uint32_t fewest_parts_holding(const struct sampling *sampling, uint32_t bytes)
{
    uint32_t cells = divide_up(sampling->size, sampling->cell);
    uint32_t needed = divide_up(bytes, sampling->cell);
    uint32_t parts = 0;

    for (uint32_t held = 0; held < needed && parts < sampling->parts; parts++)
        held += cells / sampling->parts + (parts < cells % sampling->parts);
    return parts;
}

double odds_of_detection(const struct sampling *sampling, enum change change, uint32_t bytes)
{
    uint32_t parts = sampling->parts;
    if (change == CHANGE_SCATTERED)
        return 1 - pow(1 - (double)sampling->sample / parts, bytes);

    uint32_t touched = change == CHANGE_CHOSEN ? fewest_parts_holding(sampling, bytes)
                                               : kb_min(divide_up(bytes, sampling->cell), parts);
    if (touched + sampling->sample > parts)
        return 1;
    double missed = 1; /* C(parts - touched, sample) / C(parts, sample) */
    for (uint32_t draw = 0; draw < sampling->sample; draw++)
        missed *= (double)(parts - touched - draw) / (parts - draw);
    return 1 - missed;
}

static bool reaches(const struct sampling *sampling, enum change change, uint32_t bytes,
                    double wanted)
{
    return odds_of_detection(sampling, change, bytes) >= wanted - tolerance;
}

uint32_t odds_least_change(const struct sampling *sampling, enum change change, double wanted)
{
    uint32_t too_few = 0;
    uint32_t enough = sampling->size;

    if (!reaches(sampling, change, enough, wanted))
        return 0;
    while (too_few + 1 < enough) {
        uint32_t middle = too_few + (enough - too_few) / 2;
        if (reaches(sampling, change, middle, wanted))
            enough = middle;
        else
            too_few = middle;
    }
    return enough;
}

uint32_t odds_bytes_hashed(const struct sampling *sampling)
{
    return (uint32_t)((uint64_t)sampling->size * sampling->sample / sampling->parts) +
           kb_min(sampling->size, KB_VECTORS_SIZE) + (sampling->parts + 1) * KB_PART_DIGEST_SIZE;
}

bool odds_choose(struct sampling *sampling, enum change change, uint32_t bytes, double wanted)
{
    uint32_t cells = divide_up(sampling->size, sampling->cell);
    uint32_t most = sampling->parts ? sampling->parts : kb_min(cells, KB_PARTS_MAX);
    struct sampling trial = *sampling;
    uint32_t least_work = UINT32_MAX;

    for (trial.parts = sampling->parts ? most : 2; trial.parts <= most; trial.parts++) {
        trial.sample = 1;
        while (trial.sample < trial.parts && !reaches(&trial, change, bytes, wanted))
            trial.sample++;
        if (trial.sample < trial.parts && odds_bytes_hashed(&trial) < least_work) {
            *sampling = trial;
            least_work = odds_bytes_hashed(&trial);
        }
    }
    return least_work != UINT32_MAX;
}
