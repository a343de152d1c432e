/* What the serial and the parallel pass over an image's parts share. */
#ifndef KB_VERIFY_PARTS_PASS_H
#define KB_VERIFY_PARTS_PASS_H

#include "verify/part.h"

/* A pass leaves KB_ACCEPT + count in the image's verdict, and kb_run_task() takes the count out
 * again, so a pass over too few parts, or none, is a refusal. */
struct kb_parts_task {
    const struct kb_parts_check *check;
    struct kb_image *image;
    const struct kb_trust *trust;
    struct kb_parts parts;
    const uint16_t *chosen; /* the parts' indices; NULL for 0, 1, 2... */
    uint32_t count;
};

/* The count has a say too, or a stale list that a glitch has left could name one part many times.
 */
static inline uint32_t kb_task_part(const struct kb_parts_task *task, uint32_t position)
{
    bool is_sample = task->chosen && task->count != task->parts.shape.count;
    return is_sample ? task->chosen[position] : position;
}

/* `count` is the task's, from the caller's own source. */
KB_MUST_USE kb_status kb_run_task(const struct kb_parts_task *task, uint32_t count);

/* As kb_authenticate(), but a manifest signature is good without the payload. The verdict goes to
 * `signature`, since the image has not earned one. */
KB_MUST_USE kb_status kb_authenticate_manifest(struct kb_image *image, const struct kb_trust *trust,
                                               kb_verdict *signature);

#endif
