#include "io/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/buffer.h"

__attribute__((format(printf, 2, 0))) static void print_line(const char *lead, const char *format,
                                                             va_list values)
{
    fputs(lead, stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line("keelboot: ", format, values);
    va_end(values);
    exit(EXIT_UNUSABLE);
}

void warn_user(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line("keelboot: warning: ", format, values);
    va_end(values);
}

const char *grouped(uint64_t number)
{
    uint64_t unit = 1;
    while (number / unit >= 1000)
        unit *= 1000;
    struct buffer text = {0};
    buffer_printf(&text, "%" PRIu64, number / unit);
    for (unit /= 1000; unit; unit /= 1000)
        buffer_printf(&text, ",%03" PRIu64, number / unit % 1000);
    return buffer_text(&text);
}
