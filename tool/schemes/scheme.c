#include "schemes/scheme.h"

#include <string.h>

const struct scheme *const schemes[] = {
    &scheme_ed25519, &scheme_p256,    &scheme_p384,    &scheme_rsa2048, &scheme_rsa3072,
    &scheme_mldsa44, &scheme_mldsa65, &scheme_mldsa87, &scheme_x25519,  NULL,
};

const struct scheme *scheme_named(const char *name)
{
    for (const struct scheme *const *each = schemes; *each; each++)
        if (strcmp(name, (*each)->name) == 0 ||
            ((*each)->alias && strcmp(name, (*each)->alias) == 0))
            return *each;
    return NULL;
}

const char *scheme_names(void)
{
    struct buffer names = {0};
    for (const struct scheme *const *each = schemes; *each; each++)
        buffer_printf(&names, "%s%s", names.size ? ", " : "", (*each)->name);
    return buffer_text(&names);
}
