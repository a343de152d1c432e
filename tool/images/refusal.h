/* Telling the user why an image is refused. */
#ifndef TOOL_IMAGES_REFUSAL_H
#define TOOL_IMAGES_REFUSAL_H

#include "keelboot/status.h"

/* The device's sentence, and the way out where there is a likely one. */
const char *refusal_text(kb_status status);

/* Prints "PATH: refused: REASON" on standard error, and returns EXIT_REFUSED. */
int refuse(const char *path, const char *reason);

#endif
