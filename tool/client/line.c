#include "client/line.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "base/bytes.h"

enum { BITS_PER_BYTE = 10 }; /* with the start and the stop bit */

static speed_t speed_of(uint32_t baud)
{
    static const struct {
        uint32_t baud;
        speed_t speed;
    } speeds[] = {
        {9600, B9600},     {19200, B19200},     {38400, B38400},     {57600, B57600},
        {115200, B115200}, {230400, B230400},   {460800, B460800},   {500000, B500000},
        {921600, B921600}, {1000000, B1000000}, {2000000, B2000000}, {3000000, B3000000},
    };
    struct buffer known = {0};

    for (size_t i = 0; i < KB_COUNT(speeds); i++) {
        if (speeds[i].baud == baud)
            return speeds[i].speed;
        buffer_printf(&known, "%s%u", i ? ", " : "", speeds[i].baud);
    }
    fail("--baud: %u is no standard rate; use one of %s", baud, buffer_text(&known));
}

struct line line_open(const char *path, uint32_t baud)
{
    speed_t speed = speed_of(baud);
    struct line line = {path, open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), baud};
    struct termios mode;

    if (line.descriptor < 0)
        fail("%s: cannot open the port: %s; %s", path, strerror(errno),
             errno == EACCES ? "join the group that owns it, often dialout"
                             : "check its name and the cable");
    if (tcgetattr(line.descriptor, &mode) != 0)
        fail("%s: this is no serial port; give a device such as /dev/ttyACM0", path);
    if (flock(line.descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("%s: another program is using the port; close that first", path);

    cfmakeraw(&mode);
    mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~(tcflag_t)(CSTOPB | CRTSCTS);
    mode.c_iflag &= ~(tcflag_t)IXOFF;
    if (cfsetspeed(&mode, speed) != 0 || tcsetattr(line.descriptor, TCSANOW, &mode) != 0)
        fail("%s: cannot set %u baud: %s; try another --baud", path, baud, strerror(errno));
    tcflush(line.descriptor, TCIFLUSH);
    return line;
}

uint64_t line_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

uint64_t line_milliseconds(const struct line *line, size_t size)
{
    return (uint64_t)size * BITS_PER_BYTE * 1000 / line->baud;
}

static bool wait_for(const struct line *line, short event, uint64_t deadline)
{
    struct pollfd watched = {.fd = line->descriptor, .events = event};

    for (uint64_t now = line_clock(); now < deadline; now = line_clock())
        if (poll(&watched, 1, (int)(deadline - now)) > 0)
            return true;
    return false;
}

/* The number of bytes that a read or write has moved. */
static size_t moved(const struct line *line, ssize_t result)
{
    if (result < 0 && (errno == EAGAIN || errno == EINTR))
        return 0;
    if (result <= 0)
        fail("%s: the port has gone; plug the device in, and run the same command again",
             line->path);
    return (size_t)result;
}

void line_write(const struct line *line, struct bytes bytes, uint64_t deadline)
{
    while (bytes.size && wait_for(line, POLLOUT, deadline))
        bytes = bytes_from(bytes, moved(line, write(line->descriptor, bytes.data, bytes.size)));
}

bool line_read(const struct line *line, uint8_t *byte, uint64_t deadline)
{
    while (wait_for(line, POLLIN, deadline))
        if (moved(line, read(line->descriptor, byte, 1)))
            return true;
    return false;
}
