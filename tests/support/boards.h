/* Small boards for the tests of the device core, as text to which lines can be added. */
#ifndef TESTS_BOARDS_H
#define TESTS_BOARDS_H

#include <string.h>

#include "io/buffer.h"

enum { TEST_PRIMARY = 0x1000, TEST_SECONDARY = 0x3000, TEST_WINDOW = 0x20001000 };

/* One image in slots of 8 KiB with sectors of 1 KiB, a state area, a counter and shared data. The
 * last section is [image]; `update` is more lines for [update]. */
static inline const char *test_board(const char *strategy, const char *update)
{
    bool banked = strcmp(strategy, "dual-bank") == 0;
    bool windowed = banked || strcmp(strategy, "ram-load") == 0;
    return text_of("[board]\nshared = 512 at 0x20000000\n%s"
                   "[flash]\naddress = 0\nsectors = 64 x 1K\nwrite-size = 8\n"
                   "[update]\nstrategy = %s\nstate = 2K at 0\ncounter = state\n%s\n"
                   "[image]\nprimary = 8K at 0x1000\nsecondary = 8K at 0x3000\n%s",
                   banked ? "show-bank = show\n" : "", strategy, update,
                   windowed ? "window = 8K at 0x20001000\n" : "");
}

#define SECOND_IMAGE "[image radio]\nprimary = 8K at 0x5000\nsecondary = 8K at 0x7000\n"

#endif
