#ifndef KEELBOOT_VERSION_H
#define KEELBOOT_VERSION_H

/* The build reads the project's version from these three lines. */
#define KB_VERSION_MAJOR 0
#define KB_VERSION_MINOR 1
#define KB_VERSION_PATCH 0

#define KB_QUOTED(number)  #number
#define KB_TEXT_OF(number) KB_QUOTED(number)
#define KB_VERSION_TEXT                                                                            \
    KB_TEXT_OF(KB_VERSION_MAJOR) "." KB_TEXT_OF(KB_VERSION_MINOR) "." KB_TEXT_OF(KB_VERSION_PATCH)

#endif
