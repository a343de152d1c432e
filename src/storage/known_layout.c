#include "keelboot/layout.h"

/* Alone in its file, so that the linker takes it only if the configuration brings none. */
const struct kb_layout *kb_known_layout(const struct kb_layout *layout)
{
    return layout;
}
