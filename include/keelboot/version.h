#ifndef KEELBOOT_VERSION_H
#define KEELBOOT_VERSION_H

/* The build reads the project's version from these three lines. */
#define KB_VERSION_MAJOR 0
#define KB_VERSION_MINOR 1
#define KB_VERSION_PATCH 0

#endif
