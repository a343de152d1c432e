#include "verify/context.h"

/* Alone in its file, so that the linker takes it only if the configuration brings none. */
const struct kb_config *kb_config_of(const struct kb_boot *boot)
{
    return boot->config;
}
