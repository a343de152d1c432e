#include "audit/summary.h"

#include <stdlib.h>

enum { BAND_MILLIVOLTS = 100 };

struct timing {
    uint32_t band; /* 0 without a reading, and else 1 + the voltage in whole bands */
    uint32_t cycles;
};

void summary_of_causes(struct buffer *out, const struct trail *trail)
{
    size_t counts[UINT8_MAX + 1] = {0};
    bool ongoing[UINT8_MAX + 1] = {0};
    bool any_ongoing = false;

    for (size_t i = 0; i < trail_count(trail); i++) {
        const struct kb_audit_entry *entry = trail_entry(trail, i);
        counts[entry->finding.status]++;
        ongoing[entry->finding.status] |= (entry->flags & KB_AUDIT_ONGOING) != 0;
    }
    buffer_printf(out, "\n%9s  %4s  result\n", "entries", "code");
    for (unsigned status = 0; status <= UINT8_MAX; status++) {
        if (counts[status])
            buffer_printf(out, "%9s%c %4u  %s\n", grouped(counts[status]),
                          ongoing[status] ? '+' : ' ', status, kb_status_text(status));
        any_ongoing |= ongoing[status];
    }
    if (any_ongoing)
        buffer_printf(out, "%10s and perhaps further repeats, which were not written\n", "+");
}

static int compare_timings(const void *left, const void *right)
{
    const struct timing *a = left, *b = right;
    if (a->band != b->band)
        return a->band < b->band ? -1 : 1;
    return (a->cycles > b->cycles) - (a->cycles < b->cycles);
}

/* By nearest rank, so each figure is one that was measured. */
static void print_band(struct buffer *out, const struct timing *sorted, size_t count)
{
    static const size_t percents[] = {50, 90, 99, 100};
    uint32_t low = (sorted->band - 1) * BAND_MILLIVOLTS;

    buffer_printf(out, "%-13s %8s",
                  sorted->band ? text_of("%u-%u mV", low, low + BAND_MILLIVOLTS - 1) : "unknown",
                  grouped(count));
    for (size_t i = 0; i < sizeof percents / sizeof *percents; i++)
        buffer_printf(out, " %13s", grouped(sorted[(percents[i] * count + 99) / 100 - 1].cycles));
    buffer_printf(out, "\n");
}

void summary_of_durations(struct buffer *out, const struct trail *trail)
{
    struct timing *timings = allocate((trail_count(trail) + 1) * sizeof *timings);
    size_t count = 0;

    for (size_t i = 0; i < trail_count(trail); i++) {
        const struct kb_audit_entry *entry = trail_entry(trail, i);
        if (entry->cycles && entry->finding.status == KB_OK)
            timings[count++] = (struct timing){
                entry->millivolts ? 1U + entry->millivolts / BAND_MILLIVOLTS : 0, entry->cycles};
    }
    if (!count)
        return;
    qsort(timings, count, sizeof *timings, compare_timings);
    buffer_printf(out, "\ncycles to accept an image:\n%-13s %8s %13s %13s %13s %13s\n", "supply",
                  "entries", "50%", "90%", "99%", "longest");
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && timings[end].band == timings[start].band)
            end++;
        print_band(out, timings + start, end - start);
    }
}

bool summary_of_limit(struct buffer *out, const struct trail *trail, uint64_t cycles)
{
    const struct kb_audit_entry *longest = NULL;
    size_t late = 0, untimed = 0;

    for (size_t i = 0; i < trail_count(trail); i++) {
        const struct kb_audit_entry *entry = trail_entry(trail, i);
        late += entry->cycles > cycles;
        untimed += !entry->cycles;
        longest = !longest || entry->cycles > longest->cycles ? entry : longest;
    }
    buffer_printf(out, "\nlimit of %s cycles: ", grouped(cycles));
    if (!longest || untimed) {
        buffer_printf(out, "FAIL: %s\n",
                      longest ? text_of("%s entries have no duration; give the "
                                        "board a `clock`",
                                        grouped(untimed))
                              : "there is no entry");
        return false;
    }
    buffer_printf(out, "%s; the longest is entry %u, with %s\n",
                  late ? text_of("FAIL: exceeded by %s", grouped(late)) : "pass", longest->sequence,
                  grouped(longest->cycles));
    return !late;
}
