/* A trail for other programs. Both forms have the same fields. */
#ifndef TOOL_AUDIT_EXPORT_H
#define TOOL_AUDIT_EXPORT_H

#include "audit/trail.h"

struct bytes trail_as_csv(const struct trail *trail);
struct bytes trail_as_json(const struct trail *trail);

#endif
