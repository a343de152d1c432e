/* `smp`: a byte that chooses a device, and then what a client sends in serial recovery. Each piece
 * is a byte that says whether to frame it as a message, a 16-bit size, and the bytes. */
#include <string.h>

#include "fuzz/devices.h"
#include "keelboot/recovery.h"
#include "recovery/cbor.h"
#include "recovery/frame.h"
#include "recovery/protocol.h"
#include "schemes/hashes.h"

enum { FRAME_SIZE = 512, CHUNK_SIZE = 400, IS_BLANK = 0x80, MESSAGES_MAX = 24 };

/* A swap with an audit log, a swap that decrypts, two images, an overwrite, and a direct one. */
static const unsigned kinds[] = {DEVICE_AUDITED, 3, 5, 7, 8};

static struct device devices[KB_COUNT(kinds)];

static struct {
    bool pin;
    struct buffer sent;
    size_t taken;
    struct kb_frame_reader replies;
} line;

static void open_line(kb_status reason)
{
    (void)reason;
}

static bool receive(uint8_t *byte)
{
    if (line.taken == line.sent.size)
        return false;
    *byte = line.sent.data[line.taken++];
    return true;
}

static void take_reply(uint8_t byte)
{
    uint32_t size = kb_frame_take(&line.replies, byte);
    const uint8_t *message = line.replies.bytes + KB_FRAME_PREFIX;
    struct kb_cbor_reader body = {message + KB_SMP_BODY, message + size};
    struct kb_cbor_item result = {0};

    if (!size)
        return;
    PROMISE(kb_load_be16(message + KB_SMP_LENGTH) == size - KB_SMP_BODY);
    PROMISE(kb_cbor_read_map(&body, "rc ", &result) && body.at == body.end);
}

static void reset(void)
{
    PROMISE(line.replies.size == 0);
}

static bool is_pin_held(void)
{
    return line.pin;
}

static void send_byte(uint8_t byte)
{
    buffer_fill(&line.sent, byte, 1);
}

/* In the frame's buffer, a read past the end of a message would go unseen. */
static void read_alone(struct bytes body)
{
    body = bytes_copy(body.data, body.size);
    struct kb_cbor_reader as_item = {body.data, body.data + body.size}, as_map = as_item;
    struct kb_cbor_item item, values[2] = {0};

    bool is_item = kb_cbor_read(&as_item, &item);
    PROMISE(!is_item || as_item.at <= as_item.end);
    if (kb_cbor_read_map(&as_map, "data off ", values) && values->type == KB_CBOR_BYTES)
        PROMISE(values->number <= as_map.end - values->content);
}

static void send_message(struct bytes message)
{
    uint8_t *frame = allocate(message.size + KB_FRAME_OVERHEAD);

    memcpy(frame + KB_FRAME_PREFIX, message.data, message.size);
    if (message.size >= KB_SMP_BODY)
        kb_store_be16(frame + KB_FRAME_PREFIX + KB_SMP_LENGTH,
                      (uint32_t)message.size - KB_SMP_BODY);
    kb_frame_send(frame, (uint32_t)message.size, send_byte);
    read_alone(bytes_from(message, KB_SMP_BODY));
}

/* Returns the major version that starts after the visit, or 0. */
static unsigned visit(unsigned choice, struct bytes input)
{
    struct device *device = &devices[choice % IS_BLANK % KB_COUNT(devices)];
    bool blank = choice & IS_BLANK;

    line.sent = (struct buffer){0};
    line.taken = 0;
    line.replies = (struct kb_frame_reader){.bytes = allocate(FRAME_SIZE), .capacity = FRAME_SIZE};
    for (unsigned count = 0; input.size && count < MESSAGES_MAX; count++) {
        bool is_message = take_number(&input, 1) & 1;
        struct bytes piece = take_bytes(&input, take_number(&input, 2));
        if (is_message)
            send_message(piece);
        else
            buffer_append(&line.sent, piece);
    }

    device_renew(device);
    for (unsigned index = 0; !blank && index < device->board->image_count; index++)
        device_poke(device->sim->slots[index].slot, 0, device->samples[index][VERSION_1].plain);
    line.pin = true;
    PROMISE(!device_boot(device));
    line.pin = false;
    bool started = device_boot(device);
    PROMISE(started || blank);
    return started ? device->sim->images[0].header.version.major : 0;
}

static void add_message(struct buffer *script, enum kb_smp_command command, uint8_t operation,
                        struct bytes body)
{
    const uint8_t head[KB_SMP_BODY] = {
        operation, [KB_SMP_GROUP + 1] = (uint8_t)(command >> 8), [KB_SMP_ID] = (uint8_t)command};

    buffer_append_le(script, true | (uint32_t)(sizeof head + body.size) << 8, 3);
    buffer_append(script, (struct bytes){head, sizeof head});
    buffer_append(script, body);
}

static void add_upload(struct buffer *script, struct bytes file)
{
    for (uint32_t offset = 0; offset < file.size; offset += CHUNK_SIZE) {
        struct kb_cbor_writer body = {allocate(FRAME_SIZE), FRAME_SIZE, 0};
        kb_cbor_put_head(&body, KB_CBOR_MAP, 5);
        kb_cbor_put_number(&body, "off", offset);
        kb_cbor_put_number(&body, "len", (uint32_t)file.size);
        kb_cbor_put_number(&body, "image", 0);
        kb_cbor_put_key(&body, "sha");
        kb_cbor_put_string(&body, KB_CBOR_BYTES, file.data, 4);
        kb_cbor_put_key(&body, "data");
        kb_cbor_put_string(&body, KB_CBOR_BYTES, file.data + offset,
                           kb_min(CHUNK_SIZE, (uint32_t)file.size - offset));
        add_message(script, KB_SMP_UPLOAD, KB_SMP_WRITE, (struct bytes){body.bytes, body.size});
    }
}

static void seed_device(unsigned choice)
{
    static const enum kb_smp_command reads[] = {KB_SMP_CONSOLE_ECHO, KB_SMP_PARAMETERS,
                                                KB_SMP_IMAGE_STATE, KB_SMP_EXPLAIN, KB_SMP_AUDIT};
    struct bytes image = devices[choice].samples[0][VERSION_2].staged;
    struct buffer talk = {0}, raw = {0}, upload = {0}, state = {0};

    add_message(&talk, KB_SMP_ECHO, KB_SMP_WRITE,
                bytes_of_text("\xbf\x61\x64\x62hi\x61x\x9f\xc1\x01\xf6\xff\xff"));
    for (size_t i = 0; i < KB_COUNT(reads); i++)
        add_message(&talk, reads[i], KB_SMP_READ, bytes_of_text("\xa1\x63off\x01"));
    add_message(&talk, KB_SMP_RESET, KB_SMP_WRITE, bytes_of_text(""));
    seed((int)choice, buffer_bytes(&talk));

    PROMISE(visit(choice, buffer_bytes(&talk)) == 1);
    buffer_append_le(&raw, (uint32_t)line.sent.size << 8, 3);
    buffer_append(&raw, buffer_bytes(&line.sent));
    seed((int)choice | IS_BLANK, buffer_bytes(&raw));

    buffer_append(&state, bytes_of_text("\xa2\x67"
                                        "confirm\xf5\x64hash\x58\x20"));
    buffer_append(
        &state, hash_bytes(&hash_sha256, signed_part(devices[choice].samples[0][VERSION_2].plain)));
    add_upload(&upload, image);
    add_message(&upload, KB_SMP_IMAGE_STATE, KB_SMP_WRITE, buffer_bytes(&state));
    PROMISE(visit(choice, buffer_bytes(&upload)) == 2);
    seed((int)choice, buffer_bytes(&upload));
    seed((int)choice | IS_BLANK, buffer_bytes(&upload));
}

static void prepare(void)
{
    static const struct kb_stream stream = {open_line, receive, take_reply, reset};

    for (unsigned i = 0; i < KB_COUNT(devices); i++) {
        device_make(&devices[i], kinds[i], false);
        struct kb_recovery *recovery = allocate(sizeof *recovery);
        *recovery = (struct kb_recovery){
            .stream = &stream,
            .buffer = allocate(FRAME_SIZE),
            .buffer_size = FRAME_SIZE,
            .pin = is_pin_held,
            .read_audit = kinds[i] == DEVICE_AUDITED ? kb_recovery_read_audit : NULL,
            .audit_area = &devices[i].sim->audit_area};
        devices[i].sim->config.recovery = recovery;
        seed_device(i);
    }
}

static void run(struct bytes input)
{
    unsigned choice = take_number(&input, 1);

    forbid_refusal();
    visit(choice, input);
}

const struct target target_smp = {"smp", prepare, run};
