/* Answers to questions of trust, in a form that one skipped instruction cannot turn into "yes". */
#ifndef KEELBOOT_VERDICT_H
#define KEELBOOT_VERDICT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "keelboot/hardening.h"
#include "keelboot/linkage.h"

KB_BEGIN_C

/* KB_ACCEPT means yes, and every other value means no. No code returns KB_ACCEPT as a constant:
 * it only ever comes out of kb_same(). */
typedef uint32_t kb_verdict;

#define KB_ACCEPT UINT32_C(0x6b9d35c6)
#define KB_REFUSE UINT32_C(0)

#define KB_MUST_USE __attribute__((warn_unused_result))

/* For a branch after which the verdict is still needed. A compiler that saw the verdict equal to
 * KB_ACCEPT would use the one for the other, and a skipped branch would then cancel a refusal. */
static inline __attribute__((always_inline)) bool kb_accepts(kb_verdict verdict)
{
    return !kb_opaque(verdict ^ KB_ACCEPT);
}

/* KB_ACCEPT + size if the strings are equal; `size` is below 2^16. Use kb_same(). */
KB_MUST_USE uint32_t kb_compare(const void *left, const void *right, size_t size);

/* KB_ACCEPT if two separate strings are equal, in time that depends on `size` alone. The size is
 * taken out again here, so a comparison that ran over another length is a refusal. */
static inline __attribute__((always_inline)) KB_MUST_USE kb_verdict kb_same(const void *left,
                                                                            const void *right,
                                                                            size_t size)
{
    return kb_compare(left, right, size) - kb_opaque((uint32_t)size);
}

/* The same for a size in memory. It is loaded twice, since a skipped load could leave 0. */
static inline __attribute__((always_inline)) KB_MUST_USE kb_verdict
kb_same_digest(const void *left, const void *right, const volatile uint8_t *size)
{
    uint32_t compared = kb_compare(left, right, *size);
    return compared - *size;
}

KB_END_C

#endif
