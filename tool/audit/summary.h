/* A trail for people. */
#ifndef TOOL_AUDIT_SUMMARY_H
#define TOOL_AUDIT_SUMMARY_H

#include "audit/trail.h"

void summary_of_causes(struct buffer *out, const struct trail *trail);

/* Of the verifications that accepted an image: a refusal can end at any point. */
void summary_of_durations(struct buffer *out, const struct trail *trail);

/* Whether every verification, a refusal too, was timed and took at most `cycles`. */
bool summary_of_limit(struct buffer *out, const struct trail *trail, uint64_t cycles);

#endif
