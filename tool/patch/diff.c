/* A route shows where addresses went, and a map of that makes a better route possible. So a rough
 * route comes first, and then rounds of both for as long as they are cheap. */
#include "patch/diff.h"

#include "base/bytes.h"
#include "patch/apply.h"
#include "patch/encode.h"
#include "patch/map.h"

enum {
    ROUGH_BREADTH = 4,
    ROUGH_SURCHARGE = 12 * BIT, /* or it would leap about in each table of pointers that moved */
    EFFORT_MAX = 400000,        /* for all rounds together; the first is made in any case */
};

/* In bits. What a stretch really costs depends on the others, so each round tries another price. */
static const uint32_t stretch_prices[] = {32, 32, 24, 44, 28};

static void ignore_progress(uint32_t done, uint32_t size)
{
    (void)done;
    (void)size;
}

static void announce(const struct diff_job *job, const char *step)
{
    if (job->announce)
        job->announce(step);
}

/* Few choices can be weighed thoroughly. */
static uint32_t breadth_for(uint32_t effort)
{
    return effort < EFFORT_MAX / 16 ? BREADTH_MAX : effort < EFFORT_MAX ? 8 : ROUGH_BREADTH;
}

static struct address_map map_along(const struct texts *texts, const struct route *route,
                                    uint32_t price)
{
    struct kb_patch_stretch *stretches = allocate(KB_STRETCHES_MAX * sizeof *stretches);
    const void *mark = allocation_mark();
    struct moves moves = moves_along(texts, route);
    struct address_map map = map_fit(&moves, price, stretches);

    release_since(mark);
    return map;
}

static struct bytes smallest_patch(const struct diff_job *job, struct texts *texts)
{
    progress_function *progress = job->progress ? job->progress : ignore_progress;
    struct patch_plan plan = {.route.effort = texts->new_size,
                              .old_version = job->old_version,
                              .old_build = job->old_build};
    size_t size = job->old_file.size + job->new_file.size;
    struct bytes smallest = {0};
    struct prices prices;

    if (texts->old_size) {
        announce(job, "aligning");
        texts_blank_calls(texts);
        prices_start(&prices, texts->wanted, texts->new_size, ROUGH_SURCHARGE);
        plan.route = route_find(texts, &prices, ROUGH_BREADTH, progress);
    }

    for (size_t round = 0; round < KB_COUNT(stretch_prices); round++) {
        if (round && (job->is_hasty || (round + 1) * (plan.route.effort + size / 16) > EFFORT_MAX))
            break;
        announce(job, "following addresses");
        plan.map = map_along(texts, &plan.route, stretch_prices[round]);
        if (plan.route.legs)
            release(plan.route.legs);
        texts_forecast(texts, &plan.map);
        if (round == 0)
            prices_start(&prices, texts->wanted, texts->new_size, 0);
        announce(job, "matching");
        plan.route =
            route_find(texts, &prices,
                       job->is_hasty ? ROUGH_BREADTH : breadth_for(plan.route.effort), progress);
        announce(job, "coding");
        struct bytes patch = patch_encode(texts, &plan, progress);
        if (round == 0 || patch.size < smallest.size)
            smallest = patch;
    }
    release(plan.route.legs);
    return smallest;
}

struct bytes diff(const struct diff_job *job)
{
    struct texts texts = texts_of(job->old_file, job->new_file, job->machine);

    if (job->releases_files) {
        release(job->old_file.data);
        release(job->new_file.data);
    }
    struct bytes patch = smallest_patch(job, &texts);
    struct patch_files files = {.old_file = texts.old_file, .expected = texts.new_file};

    announce(job, "checking");
    if (patch_apply(&files, patch) != KB_OK || files.new_file.size != texts.new_size)
        fail("the patch does not give back the new file, so it was not written; this is a fault "
             "in keelboot, please report it");
    return patch;
}
