/* Takes the hardening out of the files that it is put in front of, to show that the sweep finds
 * faults. The compiler then sees through every repeated check, and folds it into one. */
#include "base/memory.h"
#include "keelboot/verdict.h"

#define kb_opaque(value)           (value)
#define kb_same(left, right, size) (memcmp(left, right, size) == 0 ? KB_ACCEPT : KB_REFUSE)
