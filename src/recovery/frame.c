#include "recovery/frame.h"

enum { FIRST_MARKER = 0x0609, FURTHER_MARKER = 0x0414 };

/* 124 characters, which is the most that every client takes on a line. */
enum { LINE_BYTES = 93 };

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
enum { NO_DIGIT = sizeof digits - 1 };

/* CRC-16/XMODEM, a byte at a time: x^16 = x^12 + x^5 + 1. Over a message and its CRC, it is 0. */
static uint16_t crc_of(const uint8_t *bytes, uint32_t size)
{
    uint32_t crc = 0;

    for (uint32_t i = 0; i < size; i++) {
        uint32_t top = (uint8_t)(crc >> 8 ^ bytes[i]);
        top ^= top >> 4;
        crc = crc << 8 ^ top << 12 ^ top << 5 ^ top;
    }
    return (uint16_t)crc;
}

/* No search of `digits`: at 4 MHz and 115,200 baud, the next character comes in 347 cycles. */
static uint32_t value_of(uint32_t character)
{
    if (character >= 'A')
        return character <= 'Z'       ? character - 'A'
               : character - 'a' < 26 ? character - 'a' + 26
                                      : NO_DIGIT;
    if (character >= '0')
        return character <= '9' ? character - '0' + 52 : NO_DIGIT;
    return character == '+' ? 62 : character == '/' ? 63 : NO_DIGIT;
}

static void take_digit(struct kb_frame_reader *reader, uint32_t value)
{
    reader->bits = reader->bits << 6 | value;
    reader->bit_count += 6;
    if (reader->bit_count >= 8) {
        reader->bit_count -= 8;
        if (reader->size < reader->capacity)
            reader->bytes[reader->size] = (uint8_t)(reader->bits >> reader->bit_count);
        reader->size++;
    }
}

static uint32_t finish_line(struct kb_frame_reader *reader)
{
    uint32_t size = reader->size;

    if (size <= KB_FRAME_OVERHEAD || kb_load_be16(reader->bytes) != size - KB_FRAME_PREFIX)
        return 0;
    reader->size = 0;
    if (size > reader->capacity)
        return reader->capacity - KB_FRAME_OVERHEAD;
    if (crc_of(reader->bytes + KB_FRAME_PREFIX, size - KB_FRAME_PREFIX) != 0)
        return 0;
    return size - KB_FRAME_OVERHEAD;
}

/* A marker counts anywhere, so that a frame is found straight after one that was cut off. */
static uint32_t take_other(struct kb_frame_reader *reader, uint8_t byte)
{
    if (byte == '\n') {
        bool ends_text = reader->in_text;

        reader->in_text = false;
        return ends_text ? finish_line(reader) : 0;
    }
    if ((uint16_t)reader->recent == FIRST_MARKER) {
        reader->size = 0;
        reader->bit_count = 0;
        reader->in_text = true;
    } else if ((uint16_t)reader->recent == FURTHER_MARKER) {
        reader->in_text = reader->size != 0;
    } else if (byte == '=') {
        if (reader->in_text)
            reader->bit_count = 0;
    } else if (byte != '\r') {
        reader->in_text = false;
    }
    return 0;
}

uint32_t kb_frame_take(struct kb_frame_reader *reader, uint8_t byte)
{
    reader->recent = reader->recent << 8 | byte;

    uint32_t value = value_of(byte);
    if (value == NO_DIGIT)
        return take_other(reader, byte);
    if (reader->in_text)
        take_digit(reader, value);
    return 0;
}

/* Not inlined, so that the reader has the registers to itself. */
__attribute__((noinline)) uint32_t kb_frame_receive(uint8_t *frame, uint32_t capacity,
                                                    bool (*receive)(uint8_t *byte))
{
    struct kb_frame_reader reader = {.capacity = capacity};
    uint32_t size = 0;
    _Alignas(4) uint8_t byte;

    reader.bytes = frame;
    while (!size && receive(&byte))
        size = kb_frame_take(&reader, byte);
    return size;
}

static void send_line(uint32_t marker, const uint8_t *bytes, uint32_t size, void (*send)(uint8_t))
{
    send((uint8_t)(marker >> 8));
    send((uint8_t)marker);
    for (uint32_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (uint32_t i = 0; i < 4; i++) {
            group = group << 8 | (i < 3 && at + i < size ? bytes[at + i] : 0);
            send(at + i <= size ? (uint8_t)digits[group >> (2 * i + 2) & 63] : '=');
        }
    }
    send('\n');
}

void kb_frame_send(uint8_t *frame, uint32_t size, void (*send)(uint8_t byte))
{
    uint32_t end = size + KB_FRAME_OVERHEAD;

    kb_store_be16(frame, end - KB_FRAME_PREFIX);
    kb_store_be16(frame + KB_FRAME_PREFIX + size, crc_of(frame + KB_FRAME_PREFIX, size));
    for (uint32_t at = 0; at < end; at += LINE_BYTES)
        send_line(at ? FURTHER_MARKER : FIRST_MARKER, frame + at,
                  end - at < LINE_BYTES ? end - at : LINE_BYTES, send);
}
