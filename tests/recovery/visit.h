/* A visit to a simulated device in recovery: requests are queued, then one boot takes them all. */
#ifndef TESTS_RECOVERY_VISIT_H
#define TESTS_RECOVERY_VISIT_H

#include "keelboot/boot.h"
#include "keelboot/recovery.h"
#include "recovery/cbor.h"
#include "recovery/frame.h"
#include "recovery/protocol.h"
#include "support/boards.h"
#include "support/rig.h"

enum { VISIT_FRAME = 1024, VISIT_REPLIES_MAX = 512, VISIT_CHUNK = 700 };

static struct {
    struct kb_recovery recovery;
    uint8_t frame[VISIT_FRAME];
    bool pin, entered;
    kb_status reason;
    struct buffer input;
    size_t taken;
    struct kb_frame_reader reader;
    uint8_t reply[VISIT_FRAME];
    struct bytes replies[VISIT_REPLIES_MAX]; /* whole messages */
    size_t reply_count;
} visit;

static void visit_open(kb_status reason)
{
    visit.entered = true;
    visit.reason = reason;
}

static bool visit_receive(uint8_t *byte)
{
    if (visit.taken == visit.input.size)
        return false;
    *byte = visit.input.data[visit.taken++];
    return true;
}

static void visit_send(uint8_t byte)
{
    uint32_t size = kb_frame_take(&visit.reader, byte);
    assert_true(visit.reply_count < VISIT_REPLIES_MAX);
    if (size)
        visit.replies[visit.reply_count++] = bytes_copy(visit.reply + KB_FRAME_PREFIX, size);
}

static void visit_reset(void)
{
}

static bool visit_pin(void)
{
    return visit.pin;
}

/* A blank device that has every way in. */
static inline struct sim_device *visit_device(const char *board)
{
    static const struct kb_stream stream = {visit_open, visit_receive, visit_send, visit_reset};
    struct sim_device *device = rig_open(board);

    visit.recovery = (struct kb_recovery){.stream = &stream,
                                          .buffer = visit.frame,
                                          .buffer_size = sizeof visit.frame,
                                          .pin = visit_pin,
                                          .on_request = true,
                                          .on_failure = true};
    visit.input.size = visit.taken = 0;
    device->config.recovery = &visit.recovery;
    return device;
}

static inline void queue_byte(uint8_t byte)
{
    buffer_fill(&visit.input, byte, 1);
}

static inline void queue(enum kb_smp_command command, unsigned operation, struct bytes body)
{
    static uint8_t frame[4 * VISIT_FRAME];
    uint8_t *message = frame + KB_FRAME_PREFIX;

    memset(message, 0, KB_SMP_BODY);
    message[KB_SMP_OPERATION] = (uint8_t)operation;
    kb_store_be16(message + KB_SMP_LENGTH, (uint32_t)body.size);
    kb_store_be16(message + KB_SMP_GROUP, command >> 8);
    message[KB_SMP_ID] = (uint8_t)command;
    if (body.size)
        memcpy(message + KB_SMP_BODY, body.data, body.size);
    kb_frame_send(frame, (uint32_t)(KB_SMP_BODY + body.size), queue_byte);
}

/* A body is written between these two. */
static inline struct kb_cbor_writer *body_begin(void)
{
    static uint8_t body[2 * VISIT_FRAME];
    static struct kb_cbor_writer writer;

    writer = (struct kb_cbor_writer){body, sizeof body, 0};
    kb_cbor_put(&writer, KB_CBOR_MAP | KB_CBOR_INDEFINITE);
    return &writer;
}

static inline void queue_body(enum kb_smp_command command, unsigned operation,
                              struct kb_cbor_writer *body)
{
    kb_cbor_put(body, KB_CBOR_BREAK);
    queue(command, operation, (struct bytes){body->bytes, body->size});
}

static inline void put_bytes(struct kb_cbor_writer *body, const char *key, struct bytes bytes)
{
    kb_cbor_put_key(body, key);
    kb_cbor_put_string(body, KB_CBOR_BYTES, bytes.data, (uint32_t)bytes.size);
}

/* `name` is the `sha` of a first chunk, or NULL. */
static inline void queue_chunk(unsigned image, struct bytes file, size_t offset, size_t size,
                               const char *name)
{
    struct kb_cbor_writer *body = body_begin();
    size_t left = file.size - offset;

    put_bytes(body, "data", (struct bytes){file.data + offset, size < left ? size : left});
    kb_cbor_put_number(body, "off", (uint32_t)offset);
    kb_cbor_put_number(body, "len", (uint32_t)file.size);
    kb_cbor_put_number(body, "image", image);
    if (name)
        put_bytes(body, "sha", bytes_of_text(name));
    queue_body(KB_SMP_UPLOAD, KB_SMP_WRITE, body);
}

static inline void queue_upload(unsigned image, struct bytes file)
{
    for (size_t offset = 0; offset < file.size; offset += VISIT_CHUNK)
        queue_chunk(image, file, offset, VISIT_CHUNK, NULL);
}

static inline void queue_read(enum kb_smp_command command)
{
    queue(command, KB_SMP_READ, (struct bytes){0});
}

/* Boots with the pin held, and empties the queue. Power fails if device->power says so. */
static inline enum sim_end visit_with_pin(struct sim_device *device)
{
    visit.reader = (struct kb_frame_reader){.bytes = visit.reply, .capacity = sizeof visit.reply};
    visit.reply_count = 0;
    visit.entered = false;
    visit.pin = true;
    struct sim_result result = sim_run(device, sim_boot, NULL);
    visit.pin = false;
    visit.input.size = visit.taken = 0;

    assert_string_equal(device->power.breach, "");
    assert_int_equal(device->entry, 0);
    assert_true(result.end == SIM_CUT || (visit.entered && result.status != KB_OK));
    return result.end;
}

#define ABSENT UINT32_MAX

/* A value of a reply. Negative places count back from the end. */
static inline struct kb_cbor_item reply_value(int place, const char *key)
{
    size_t index = place < 0 ? visit.reply_count - (size_t)-place : (size_t)place;
    struct kb_cbor_item value = {.number = ABSENT};

    assert_true(index < visit.reply_count);
    struct bytes reply = visit.replies[index];
    struct kb_cbor_reader reader = {reply.data + KB_SMP_BODY, reply.data + reply.size};
    assert_true(kb_cbor_read_map(&reader, text_of("%s ", key), &value));
    assert_ptr_equal(reader.at, reader.end);
    return value;
}

static inline uint32_t reply_number(int place, const char *key)
{
    return reply_value(place, key).number;
}

/* An image list in short: "0:1.0.0 active confirmed;1:2.0.0 pending;" with the slot's number. */
static inline const char *reply_list(int place)
{
    static const char *const flags[] = {"active", "confirmed", "pending", "permanent"};
    struct kb_cbor_reader reader = {.at = reply_value(place, "images").content};
    struct buffer text = {0};

    assert_non_null(reader.at);
    for (reader.end = reader.at + VISIT_FRAME; *reader.at != KB_CBOR_BREAK;) {
        struct kb_cbor_item values[2 + KB_COUNT(flags)] = {0};
        assert_true(
            kb_cbor_read_map(&reader, "slot version active confirmed pending permanent ", values));
        buffer_printf(&text, "%u:%.*s", values[0].number, (int)values[1].number, values[1].content);
        for (size_t i = 0; i < KB_COUNT(flags); i++)
            if (values[2 + i].type == KB_CBOR_TRUE)
                buffer_printf(&text, " %s", flags[i]);
        buffer_printf(&text, ";");
    }
    return buffer_text(&text);
}

#endif
