#include "patch/route.h"

#include <string.h>

#include "base/bytes.h"

enum {
    PATHS_MAX = BREADTH_MAX + 1,
    STINT = 2048,      /* positions weighed before the best path is settled on */
    LONG_RUN = 96,     /* hits that are passed over without weighing anything */
    OUTLOOK = 24,      /* bytes ahead that a path's promise is judged by */
    NEARBY = 32,       /* how far from an anchor short matches are looked for */
    NEARBY_LIFE = 256, /* and for how many bytes after it */
    NO_TURN = -1,
};

/* By how much a path may be worse than the cheapest and still go on, be started, or leap. */
enum { PATH_MARGIN = 24 * BIT, LEAP_MARGIN = 12 * BIT, PARENT_MARGIN = 8 * BIT };

struct path {
    struct kb_patch_course course;
    int32_t cost;
    int32_t outlook; /* the cost, less what the bytes ahead promise to save */
    int32_t turn;    /* its last leap; */
    int8_t leap;     /* or the kind of a newer one that is not recorded yet */
    uint8_t last_error;
};

/* Paths share their earlier leaps, as a tree. */
struct turn {
    struct leg leg;
    int32_t before;
};

struct search {
    const struct texts *texts;
    struct finder *finder;
    struct prices *prices;
    uint32_t breadth, position;
    struct path paths[PATHS_MAX], next[PATHS_MAX]; /* the cheapest path is the first */
    uint32_t path_count, next_count;
    int32_t turn_count;
    struct path settled; /* as it was at `settled_at` */
    uint32_t settled_at;
    struct buffer legs;
    struct route route;
    struct turn turns[]; /* STINT for each path */
};

static int32_t charge(struct price *price, bool learn)
{
    price->count += learn;
    return (int32_t)price->bits;
}

/* Takes a path over the byte at `position`. */
static inline __attribute__((always_inline)) void advance(struct search *search, struct path *path,
                                                          uint32_t position, bool learn)
{
    const struct texts *texts = search->texts;
    struct prices *prices = search->prices;
    struct kb_patch_course *course = &path->course;
    struct price *events = prices->events[situation_of(course, position)];
    uint32_t source = position + course->shift;
    uint8_t byte = texts->wanted[position];

    if (is_hit(texts, position, course->shift)) {
        if ((course->events & 3) != KB_PATCH_LEAP)
            path->cost += charge(&events[KB_PATCH_HIT], learn);
        if (byte != texts->moved[index_of_source(texts, source)])
            path->cost += 2 * BIT;
        kb_course_hit(course, 1, position + 1);
        return;
    }

    bool same_error = false;
    if (course->streak >= 2 && source_exists(texts, source, position)) {
        uint8_t error = (uint8_t)(byte - texts->moved[index_of_source(texts, source)]);
        same_error = error == path->last_error;
        path->last_error = error;
        path->cost += charge(&prices->same_error[same_error], learn);
    }
    if (!same_error)
        path->cost += charge(&prices->literals[position % 2][byte], learn);
    path->cost += charge(&events[KB_PATCH_LITERAL], learn);
    search->route.literals += learn;
    kb_course_note(course, KB_PATCH_LITERAL);
}

static int32_t charge_leap(struct search *search, const struct path *path, const struct leg *leg,
                           bool learn)
{
    struct prices *prices = search->prices;
    uint32_t distance = leg->shift - kb_leap_origin(&path->course, leg->leap, leg->position);

    return charge(&prices->events[situation_of(&path->course, leg->position)][KB_PATCH_LEAP],
                  learn) +
           charge(&prices->leaps[leap_class(leg->leap, distance)], learn) +
           (distance ? charge(&prices->odd_shift[leg->shift % 2], learn) : 0);
}

/* Bit 7 of each byte in which two words differ. */
static uint64_t differences(const uint8_t *left, const uint8_t *right)
{
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    uint64_t one, other;

    memcpy(&one, left, sizeof one);
    memcpy(&other, right, sizeof other);
    one ^= other;
    return (((one & low) + low) | one) & ~low;
}

/* Any hit ahead saves something, and one in an unbroken run saves more. */
static int32_t promise(const struct texts *texts, uint32_t position, uint32_t shift)
{
    if (!source_exists(texts, position + shift, position))
        return 0;
    uint32_t index = index_of_source(texts, position + shift);
    int32_t hits = OUTLOOK;
    int32_t run = OUTLOOK;

    for (int32_t at = OUTLOOK - 8; at >= 0; at -= 8) {
        const uint8_t *wanted = texts->wanted + position + at;
        uint64_t misses = differences(wanted, texts->moved + index + at) &
                          differences(wanted, kept_at(texts, index) + at);
        hits -= (int32_t)((misses >> 7) * UINT64_C(0x0101010101010101) >> 56);
        run = misses ? at + __builtin_ctzll(misses) / 8 : run;
    }
    return (2 * hits + 4 * run) * BIT;
}

/* Keeps the cheapest path first, and behind it those with the best outlook, one for each shift. */
static void offer(struct search *search, const struct path *offered)
{
    struct path *next = search->next;
    struct path path = *offered;
    uint32_t worst = 1;

    for (uint32_t i = 0; i < search->next_count; i++) {
        if (next[i].course.shift != path.course.shift)
            continue;
        if (next[i].cost <= path.cost)
            return;
        if (i == 0) {
            next[0] = path;
            return;
        }
        next[i] = next[--search->next_count];
        break;
    }
    if (search->next_count && path.cost < next[0].cost) {
        path = next[0];
        next[0] = *offered;
    }
    if (search->next_count <= search->breadth) {
        next[search->next_count++] = path;
        return;
    }
    for (uint32_t i = 2; i < search->next_count; i++)
        worst = next[i].outlook > next[worst].outlook ? i : worst;
    if (path.outlook < next[worst].outlook)
        next[worst] = path;
}

/* Offers a leap from this path, counted in the cheapest way. */
static void offer_leap(struct search *search, const struct path *from, uint32_t shift)
{
    const struct kb_patch_course *course = &from->course;
    uint32_t position = search->position;
    struct leg leg = {position, shift, KB_LEAP_NEW};

    if (shift == course->shift || !is_hit(search->texts, position, shift))
        return;
    if (shift == course->earlier_shift) {
        leg.leap = KB_LEAP_EARLIER;
    } else if (position + shift < KB_SOURCE_NEW) {
        const struct price *leaps = search->prices->leaps;
        uint32_t inserted = shift - kb_leap_origin(course, KB_LEAP_SOURCE, position);
        uint32_t replaced = shift - kb_leap_origin(course, KB_LEAP_SHIFT, position);
        leg.leap = leaps[leap_class(KB_LEAP_SOURCE, inserted)].bits <
                           leaps[leap_class(KB_LEAP_SHIFT, replaced)].bits
                       ? KB_LEAP_SOURCE
                       : KB_LEAP_SHIFT;
    }

    int32_t cost = from->cost + charge_leap(search, from, &leg, false);
    int32_t outlook = cost - promise(search->texts, position + 1, shift);
    if (outlook > search->next[0].outlook + LEAP_MARGIN)
        return;

    struct path path = *from;
    path.cost = cost;
    path.outlook = outlook;
    path.leap = (int8_t)leg.leap;
    kb_course_leap(&path.course, shift);
    advance(search, &path, position, false);
    offer(search, &path);
}

/* After a small change, the old file goes on near the anchor, with bytes too common to look up. */
static void offer_nearby(struct search *search, const struct path *from, uint32_t source)
{
    const struct texts *texts = search->texts;
    uint32_t start = kb_load_le32(texts->wanted + search->position) << 8;
    uint32_t end = source + NEARBY < texts->old_size ? source + NEARBY : texts->old_size;

    for (uint32_t at = source > NEARBY ? source - NEARBY : 0; at < end; at++)
        if (kb_load_le32(texts->moved + at) << 8 == start)
            offer_leap(search, from, at - search->position);
}

static void offer_leaps(struct search *search)
{
    const struct path *cheapest = &search->paths[0];
    const struct kb_patch_course *course = &cheapest->course;
    uint32_t position = search->position;

    for (uint32_t i = 0; i < search->path_count; i++) {
        const struct path *path = &search->paths[i];
        if (path->cost > cheapest->cost + PARENT_MARGIN)
            continue;
        offer_leap(search, path, path->course.earlier_shift);
        offer_leap(search, path, path->course.anchor_shift);
    }

    uint32_t latest[LATEST_KINDS];
    finder_latest(search->finder, position, latest);
    for (unsigned kind = 0; kind < LATEST_KINDS; kind++)
        if (kind == 0 || latest[kind] != latest[kind - 1])
            offer_leap(search, cheapest, latest[kind]);

    const struct matches *matches = finder_matches(search->finder, position);
    for (uint32_t i = 0; i < matches->count; i++)
        offer_leap(search, cheapest, matches->shifts[i]);

    /* A match that shows a little later may start here, and a long one may already fit roughly. */
    for (uint32_t ahead = 1; ahead <= FINDER_LOOKAHEAD; ahead += ahead < 4 ? 1 : ahead) {
        if (position + ahead >= search->texts->new_size)
            break;
        matches = finder_matches(search->finder, position + ahead);
        if (matches->longest >= (ahead < 4 ? 4 : 8))
            offer_leap(search, cheapest, matches->longest_shift);
    }

    uint32_t since_anchor = position + course->anchor_shift - course->anchor_source;
    if (since_anchor < NEARBY_LIFE) {
        offer_nearby(search, cheapest, course->anchor_source);
        if (since_anchor > NEARBY)
            offer_nearby(search, cheapest, position + course->anchor_shift);
    }
}

static void weigh_position(struct search *search)
{
    uint32_t position = search->position;

    search->next_count = 0;
    for (uint32_t i = 0; i < search->path_count; i++) {
        struct path path = search->paths[i];
        advance(search, &path, position, false);
        path.outlook = path.cost - promise(search->texts, position + 1, path.course.shift);
        if (i == 0 || path.outlook <= search->next[0].outlook + PATH_MARGIN)
            offer(search, &path);
    }
    /* While the cheapest path hits, any leap can as well wait. */
    if (!is_hit(search->texts, position, search->paths[0].course.shift))
        offer_leaps(search);

    for (uint32_t i = 0; i < search->next_count; i++) {
        struct path *path = &search->paths[i];
        *path = search->next[i];
        if (path->leap != NO_TURN) {
            search->turns[search->turn_count] =
                (struct turn){{position, path->course.shift, (uint8_t)path->leap}, path->turn};
            path->turn = search->turn_count++;
            path->leap = NO_TURN;
        }
    }
    search->path_count = search->next_count;
    search->position++;
}

/* Passes over most of a long run of the cheapest path, and drops the paths that fall off. */
static void skip_long_run(struct search *search)
{
    const struct kb_patch_course *cheapest = &search->paths[0].course;
    uint32_t position = search->position;

    if (cheapest->streak % 16 != 15)
        return;
    uint32_t run = hits_from(search->texts, position, search->texts->new_size, cheapest->shift);
    if (run < LONG_RUN)
        return;

    uint32_t end = position + run - 8;
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->path_count; i++) {
        struct path *path = &search->paths[i];
        if (i == 0 ||
            hits_from(search->texts, position, end, path->course.shift) == end - position) {
            kb_course_hit(&path->course, end - position, end);
            search->paths[count++] = *path;
        }
    }
    search->path_count = count;
    search->position = end;
}

static void learn_until(struct search *search, uint32_t position)
{
    for (; search->settled_at < position; search->settled_at++) {
        search->settled.cost = 0;
        advance(search, &search->settled, search->settled_at, true);
    }
}

static struct leg *add_legs(struct search *search, size_t count)
{
    return buffer_extend(&search->legs, count * sizeof(struct leg));
}

/* Appends the best path's leaps to the route, learns from them, and goes on from it alone. */
static void settle(struct search *search)
{
    const struct path *best = &search->paths[0];
    size_t count = 0;

    for (uint32_t i = 1; i < search->path_count; i++)
        if (search->position < search->texts->new_size && search->paths[i].outlook < best->outlook)
            best = &search->paths[i];
    for (int32_t turn = best->turn; turn != NO_TURN; turn = search->turns[turn].before)
        count++;
    struct leg *legs = add_legs(search, count);
    size_t at = count;
    for (int32_t turn = best->turn; turn != NO_TURN; turn = search->turns[turn].before)
        legs[--at] = search->turns[turn].leg;

    for (size_t i = 0; i < count; i++) {
        learn_until(search, legs[i].position);
        charge_leap(search, &search->settled, &legs[i], true);
        kb_course_leap(&search->settled.course, legs[i].shift);
    }
    learn_until(search, search->position);
    prices_update(search->prices);

    search->paths[0] = search->settled;
    search->path_count = 1;
    search->turn_count = 0;
}

struct route route_find(const struct texts *texts, struct prices *prices, uint32_t breadth,
                        progress_function *progress)
{
    struct search *search = allocate(sizeof *search + sizeof(struct turn) * STINT * (breadth + 1));

    search->texts = texts;
    search->finder = finder_new(texts, breadth);
    search->prices = prices;
    search->breadth = breadth;
    search->settled.turn = NO_TURN;
    search->settled.leap = NO_TURN;
    search->paths[search->path_count++] = search->settled;

    add_legs(search, 1);
    while (search->position < texts->new_size) {
        skip_long_run(search);
        weigh_position(search);
        if (++search->route.effort % STINT == 0) {
            settle(search);
            progress(search->position, texts->new_size);
        }
    }
    settle(search);
    search->route.count = search->legs.size / sizeof(struct leg);
    add_legs(search, 1)->position = texts->new_size;
    search->route.legs = (const struct leg *)(const void *)search->legs.data;

    const struct route route = search->route;
    finder_release(search->finder);
    release(search);
    return route;
}
