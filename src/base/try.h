#ifndef KB_BASE_TRY_H
#define KB_BASE_TRY_H

#include "keelboot/status.h"

/* Returns the call's status from the calling function, unless it is KB_OK. */
#define KB_TRY(call)                                                                               \
    do {                                                                                           \
        kb_status tried = (call);                                                                  \
        if (tried != KB_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#endif
