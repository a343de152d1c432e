/* The check of every part, and the pass on one core. */
#include "base/try.h"
#include "verify/context.h"
#include "verify/parts_pass.h"

kb_status kb_authenticate_manifest(struct kb_image *image, const struct kb_trust *trust,
                                   kb_verdict *signature)
{
    image->payload_credit = KB_ACCEPT;
    kb_status status = kb_authenticate(image, trust);
    image->payload_credit = 0;
    *signature = image->verdict;
    image->verdict = KB_REFUSE;
    return status;
}

/* Not inlined, so that the cursor is not on the stack under the verifier. */
static __attribute__((noinline)) kb_status check_each(const struct kb_parts_task *task,
                                                      kb_verdict signature)
{
    uint32_t matched = 0;

    for (uint32_t position = 0; position < task->count; position++) {
        struct kb_part_cursor cursor;
        kb_part_start(&cursor, &task->parts, task->image, kb_task_part(task, position));
        kb_status status =
            kb_part_step(&cursor, &task->parts, task->image, task->trust, UINT32_MAX);
        kb_verdict result = kb_part_finish(&cursor, &task->parts, task->image);
        KB_TRY(status);

        /* Once into the count and once as a branch, so that a glitch has to beat both. */
        matched += kb_opaque(result) - kb_task_part(task, kb_opaque(position)) == KB_ACCEPT;
        if (kb_opaque(result) - cursor.index != KB_ACCEPT)
            return KB_PART_DIGEST;
    }
    task->image->verdict = signature + matched;
    return KB_OK;
}

kb_status kb_pass_serial(const struct kb_parts_task *task)
{
    kb_verdict signature = KB_REFUSE;
    KB_TRY(kb_authenticate_manifest(task->image, task->trust, &signature));
    return check_each(task, signature);
}

kb_status kb_run_task(const struct kb_parts_task *task, uint32_t count)
{
    kb_status status = task->check->pass(task);
    task->image->verdict -= kb_opaque(count) + !kb_opaque(count);
    return status == KB_OK && task->image->verdict != KB_ACCEPT ? KB_PART_DIGEST : status;
}

kb_status kb_authenticate_parts(struct kb_image *image, const struct kb_trust *trust,
                                const struct kb_parts_check *check)
{
    struct kb_parts_task task = {.check = check, .image = image, .trust = trust};

    kb_status listed = kb_parts_open(&task.parts, image, check->hash);
    if (listed != KB_OK)
        return listed == KB_NO_PARTS ? kb_authenticate(image, trust) : listed;
    task.count = task.parts.shape.count;
    return kb_run_task(&task, *(const volatile uint16_t *)&task.parts.shape.count);
}

kb_status kb_check_parts(const struct kb_payload_check *check, struct kb_boot *boot, unsigned index,
                         enum kb_purpose purpose)
{
    (void)purpose;
    return kb_authenticate_parts(kb_image_of(boot, index), &kb_config_of(boot)->trust,
                                 (const struct kb_parts_check *)check);
}
