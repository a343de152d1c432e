#ifndef TOOL_IO_PROCESS_H
#define TOOL_IO_PROCESS_H

#include "io/buffer.h"

/* Runs a program from the PATH with `input` as a file on its standard input, and returns its
 * output. Its messages go to the user. Fails, in the name of `what`, unless it succeeds and prints
 * something. `words` ends with NULL. */
struct bytes process_run(const char *what, const char *const *words, struct bytes input);

#endif
