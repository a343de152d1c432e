#include "io/text.h"

#include <ctype.h>
#include <iconv.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/bytes.h"

enum { DOS_END_OF_FILE = 0x1a };

/* The content as it is, if it is no text in that encoding. */
static struct bytes to_utf8(struct bytes content, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        fail("this system's iconv cannot read %s; save the file as UTF-8", encoding);
    size_t left = content.size, room = content.size / 2 * 3;
    char *from = (char *)(uintptr_t)content.data, *text = allocate(room + 1), *to = text;
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    return left ? content : (struct bytes){(const uint8_t *)text, (size_t)(to - text)};
}

struct bytes text_plain(struct bytes content)
{
    static const struct {
        const char *mark, *encoding;
        size_t size;
    } marks[] = {
        {"\xff\xfe\0\0", "UTF-32", 4}, {"\xff\xfe", "UTF-16", 2}, {"\xfe\xff", "UTF-16", 2}};

    for (size_t i = 0; i < KB_COUNT(marks); i++)
        if (bytes_start_with(content,
                             (struct bytes){(const uint8_t *)marks[i].mark, marks[i].size}))
            return to_utf8(content, marks[i].encoding);
    return bytes_from(content, bytes_start_with(content, bytes_of_text("\ufeff")) ? 3 : 0);
}

static bool is_blank(uint8_t character)
{
    return isspace(character) || character == DOS_END_OF_FILE;
}

bool text_take_line(struct bytes *text, struct bytes *line)
{
    if (!text->size)
        return false;
    *line = (struct bytes){text->data, 0};
    while (line->size < text->size && line->data[line->size] != '\n' &&
           line->data[line->size] != '\r')
        line->size++;
    *text = bytes_from(*text, line->size);
    *text = bytes_from(*text, bytes_start_with(*text, bytes_of_text("\r\n")) ? 2 : 1);
    while (line->size && is_blank(line->data[line->size - 1]))
        line->size--;
    while (line->size && is_blank(line->data[0]))
        *line = bytes_from(*line, 1);
    return true;
}

bool hex_decode(struct bytes digits, struct buffer *decoded)
{
    uint8_t *bytes = buffer_fill(decoded, 0, digits.size / 2);
    for (size_t i = 0; i < digits.size / 2; i++) {
        int high = OPENSSL_hexchar2int(digits.data[2 * i]);
        int low = OPENSSL_hexchar2int(digits.data[2 * i + 1]);
        if (high < 0 || low < 0)
            return false;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    return digits.size % 2 == 0;
}

bool base64_decode(struct bytes text, struct bytes *decoded)
{
    struct buffer digits = {0};
    bool padded = false;
    buffer_reserve(&digits, text.size + 3);
    for (size_t i = 0; i < text.size; i++) {
        uint8_t digit = text.data[i] == '-' ? '+' : text.data[i] == '_' ? '/' : text.data[i];
        if (digit == '=')
            padded = true;
        else if (!padded && (isalnum(digit) || digit == '+' || digit == '/'))
            buffer_fill(&digits, digit, 1);
        else if (!is_blank(digit))
            return false;
    }
    size_t size = digits.size * 3 / 4;
    if (!size || digits.size % 4 == 1)
        return false;
    buffer_fill(&digits, '=', (4 - digits.size % 4) % 4);
    uint8_t *bytes = allocate(digits.size);
    *decoded = (struct bytes){bytes, size};
    bool is_valid = EVP_DecodeBlock(bytes, digits.data, (int)digits.size) >= 0;
    release(digits.data);
    return is_valid;
}

const char *base64_of(struct bytes bytes)
{
    uint8_t *text = allocate((bytes.size + 2) / 3 * 4 + 1);
    EVP_EncodeBlock(text, bytes.data, (int)bytes.size);
    return (const char *)text;
}

const char *byte_lines(struct bytes bytes, size_t per_line, const char *indent)
{
    const char *new_line = text_of("\n    %s", indent);
    struct buffer out = {0};

    for (size_t i = 0; i < bytes.size; i++)
        buffer_printf(&out, "%s0x%02x,", i % per_line ? " " : new_line, bytes.data[i]);
    buffer_printf(&out, "\n%s", indent);
    return buffer_text(&out);
}

const char *date_of(uint32_t seconds)
{
    struct tm day;
    gmtime_r(&(time_t){seconds}, &day);
    return text_of("%04d-%02d-%02d", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
}

bool date_decode(const char *text, uint32_t *seconds)
{
    if (strlen(text) != sizeof "2030-01-31" - 1)
        return false;
    long year = strtol(text, NULL, 10);
    if (year < 1971 || year > 2105)
        return false;
    struct tm day = {.tm_year = (int)year - 1900,
                     .tm_mon = (int)strtol(text + 5, NULL, 10) - 1,
                     .tm_mday = (int)strtol(text + 8, NULL, 10)};
    *seconds = (uint32_t)timegm(&day);
    return strcmp(date_of(*seconds), text) == 0; /* so 30 February is none */
}
