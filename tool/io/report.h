/* Messages for the user. Each names the thing, the cause and the way out:
 * "app.bin: the file is empty; build the firmware first". */
#ifndef TOOL_IO_REPORT_H
#define TOOL_IO_REPORT_H

#include <stdint.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

enum exit_status { EXIT_DONE = 0, EXIT_REFUSED = 1, EXIT_UNUSABLE = 2 };

/* Prints one line on standard error and ends the program with EXIT_UNUSABLE. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

/* Prints one line on standard error. */
void warn_user(const char *format, ...) PRINTF_LIKE(1);

/* A number with its thousands marked: "331,904". */
const char *grouped(uint64_t number);

#endif
