/* SMP's serial framing: a length, the message and a CRC, as lines of base64 behind markers. */
#ifndef KB_RECOVERY_FRAME_H
#define KB_RECOVERY_FRAME_H

#include <stdbool.h>
#include <stdint.h>

/* A frame in memory has its length before the message, and its CRC after it. */
enum { KB_FRAME_PREFIX = 2, KB_FRAME_OVERHEAD = 4 };

/* Set `bytes` and `capacity`, and zero the rest. */
struct kb_frame_reader {
    uint8_t *bytes;
    uint32_t capacity;
    uint32_t size; /* decoded so far, counting what did not fit */
    uint32_t bits, bit_count;
    uint32_t recent; /* the last bytes of the line, with the newest lowest */
    bool in_text;
};

/* Takes one byte off the line. When that ends a sound frame, returns the size of the message, which
 * lies at bytes + KB_FRAME_PREFIX; else 0. A message that is too long is given cut off, and
 * unchecked. */
uint32_t kb_frame_take(struct kb_frame_reader *reader, uint8_t byte);

/* Takes bytes until they end a sound frame, and returns as that does; 0 if `receive` has no more.
 */
uint32_t kb_frame_receive(uint8_t *frame, uint32_t capacity, bool (*receive)(uint8_t *byte));

/* Completes the frame around a message of `size` bytes at frame + KB_FRAME_PREFIX, and sends it. */
void kb_frame_send(uint8_t *frame, uint32_t size, void (*send)(uint8_t byte));

static inline uint32_t kb_load_be16(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static inline void kb_store_be16(uint8_t *bytes, uint32_t value)
{
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
}

#endif
