#include "io/text.h"

#include <ctype.h>
#include <openssl/asn1.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BYTE_ORDER_MARK = 0xfeff, ASCII_END = 0x80, DOS_END_OF_FILE = 0x1a };

struct encoding {
    size_t width;
    bool big_endian;
};

static uint32_t character_at(struct bytes content, struct encoding encoding, size_t index)
{
    const uint8_t *unit = content.data + index * encoding.width;
    uint32_t character = 0;
    for (size_t i = 0; i < encoding.width; i++)
        character = character << 8 | unit[encoding.big_endian ? i : encoding.width - 1 - i];
    return character;
}

/* A byte order mark tells, or else a start that reads as ASCII. */
static bool has_encoding(struct bytes content, struct encoding encoding)
{
    enum { SAMPLE = 8 };
    if (content.size >= encoding.width && character_at(content, encoding, 0) == BYTE_ORDER_MARK)
        return true;
    if (content.size < SAMPLE * encoding.width)
        return false;
    for (size_t i = 0; i < SAMPLE; i++) {
        uint32_t character = character_at(content, encoding, i);
        if (character >= ASCII_END || !(isprint((int)character) || isspace((int)character)))
            return false;
    }
    return true;
}

static struct bytes to_utf8(struct bytes content, struct encoding encoding)
{
    struct buffer text = {0};
    for (size_t i = 0; i < content.size / encoding.width; i++) {
        uint32_t character = character_at(content, encoding, i);
        uint8_t encoded[4];
        int size = UTF8_putc(encoded, sizeof encoded, character);
        if (character != BYTE_ORDER_MARK)
            buffer_append(&text,
                          size > 0 ? (struct bytes){encoded, (size_t)size} : bytes_of_text("?"));
    }
    buffer_text(&text);
    return buffer_bytes(&text);
}

struct bytes text_plain(struct bytes content)
{
    static const struct encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++)
        if (has_encoding(content, wide[i]))
            return to_utf8(content, wide[i]);
    while (bytes_start_with(content, bytes_of_text("\xef\xbb\xbf")))
        content = bytes_from(content, 3);
    return content;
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
    return EVP_DecodeBlock(bytes, digits.data, (int)digits.size) >= 0;
}

const char *base64_of(struct bytes bytes)
{
    uint8_t *text = allocate((bytes.size + 2) / 3 * 4 + 1);
    EVP_EncodeBlock(text, bytes.data, (int)bytes.size);
    return (const char *)text;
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
