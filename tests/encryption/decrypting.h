/* A simulated device that decrypts with its own AES, and releases that are encrypted for it. */
#ifndef TESTS_ENCRYPTION_DECRYPTING_H
#define TESTS_ENCRYPTION_DECRYPTING_H

#define _GNU_SOURCE /* NOLINT: for memmem() */
#include <stdlib.h>
#include <unistd.h>

#include "encryption/wrap.h"
#include "images/tlvs.h"
#include "images/view.h"
#include "io/file.h"
#include "support/boards.h"
#include "support/rig.h"

enum { HEADER_SIZE = 32, RUN = 8 };

static char key_path[] = "/tmp/keelboot-device-key-XXXXXX";
static struct kb_decryption decryption;
static kb_key_opener *real_opener;
static struct kb_content_key last_key;
static unsigned openings;

static inline kb_status counting_opener(const struct kb_decryption *with,
                                        const struct kb_key_wrap *wrap,
                                        const struct kb_key_record *record,
                                        struct kb_content_key *key, void (*keep_alive)(void))
{
    kb_status status = real_opener(with, wrap, record, key, keep_alive);
    openings++;
    if (status == KB_OK)
        last_key = *key;
    return status;
}

static inline struct recipient new_device_key(enum wrap_method method)
{
    const struct scheme *scheme = wrappings[method].scheme;
    const char *aes = "MDEyMzQ1Njc4OWFiY2RlZmdoaWprbG1ub3BxcnN0dXY=";

    file_write(key_path, scheme ? scheme->generate(scheme) : bytes_of_text(aes));
    return recipient_load(key_path, NULL);
}

static inline struct sim_device *open_board(const char *board, enum wrap_method method)
{
    static struct kb_key_wrap wraps[2];
    struct sim_device *device =
        rig_open(text_of("%s[decrypt]\nmethod = %s\n", board, wrap_names[method]));

    decryption = *device->config.decryption;
    recipient_equip(&decryption, new_device_key(method).secret, 0);
    wraps[0] = wrappings[method].device;
    wraps[0].open = counting_opener;
    real_opener = wrappings[method].device.open;
    decryption.wraps = wraps;
    decryption.gate = kb_gate_signed_digest;
    device->config.decryption = &decryption;
    device->config.trust.key_count = 2; /* SHA-256 and SHA-512, without the pure form */
    openings = 0;
    return device;
}

static inline struct sim_device *open_device(const char *strategy, enum wrap_method method)
{
    return open_board(test_board(strategy, ""), method);
}

static inline struct bytes firmware(uint64_t version)
{
    size_t size = version % 2 ? 3000 : 1700;
    uint8_t *bytes = allocate(size);
    seeded_fill(&version, bytes, size);
    return (struct bytes){bytes, size};
}

static inline struct bytes release_of(unsigned version, const char *options)
{
    return rig_sign(firmware(version),
                    text_of("-v %u -s 1 -L %u -E %s%s", version, TEST_WINDOW, key_path, options));
}

static inline bool shows_any_of(const void *memory, size_t size, struct bytes secret,
                                size_t distance)
{
    for (size_t at = 0; at + RUN <= secret.size; at += distance)
        if (memmem(memory, size, secret.data + at, RUN))
            return true;
    return false;
}

static inline bool holds_plaintext(const struct kb_area *area, unsigned version)
{
    return shows_any_of(sim_bytes(area, 0), area->size, firmware(version), 64);
}

static inline void expect_running(struct sim_device *device, unsigned version)
{
    assert_int_equal(rig_boot(device), version);
    assert_true(holds_plaintext(&device->images[0].area, version));
    for (unsigned any = 1; any <= 3; any++)
        assert_false(holds_plaintext(&device->slots[0].slot[KB_SECONDARY], any));
    assert_false(shows_any_of(device->memory, device->memory_size,
                              (struct bytes){last_key.bytes, last_key.size}, RUN));
}

static inline struct sim_device *running_version_1(const char *strategy, enum wrap_method method)
{
    struct sim_device *device = open_device(strategy, method);
    rig_program(device, 0, rig_sign(firmware(1), "-v 1 -s 1"));
    expect_running(device, 1);
    return device;
}

static inline void expect_refusal(struct sim_device *device, struct bytes image, kb_status reason)
{
    rig_request(device, 0, image);
    expect_running(device, 1);
    rig_expect_report(device, 0, KB_REFUSED, 2, reason);
}

static inline struct kb_image opened(struct bytes image)
{
    struct kb_image view;
    assert_int_equal(view_open(&view, image), KB_OK);
    return view;
}

static inline struct kb_tlv tlv_of(struct bytes image, uint16_t type)
{
    struct kb_image view = opened(image);
    struct kb_tlv tlv;
    assert_int_equal(kb_image_find(&view, type, &tlv), KB_OK);
    return tlv;
}

/* The key record is the last TLV. */
static inline struct bytes with_records(struct bytes image, struct bytes more, uint16_t type,
                                        struct bytes record)
{
    size_t start = opened(image).signed_end;
    size_t end = tlv_of(image, decryption.wraps->type).offset - KB_TLV_PREFIX;
    struct buffer records = {0}, result = {0};

    buffer_append(&records, bytes_from((struct bytes){image.data, end}, start + KB_TLV_PREFIX));
    buffer_append(&records, more);
    tlv_append(&records, type, record);
    buffer_append(&result, (struct bytes){image.data, start});
    buffer_append(&result, tlv_area(KB_UNPROTECTED_MAGIC, &records));
    return buffer_bytes(&result);
}

static inline struct bytes record_of(struct bytes image)
{
    return bytes_from(image, tlv_of(image, decryption.wraps->type).offset);
}

static inline const char *options_for(enum wrap_method method)
{
    return method == WRAP_X25519_SHA512 ? " --hmac-sha 512 --encrypt-keylen 256" : "";
}

static inline int make_key_file(void **state)
{
    (void)state;
    return close(mkstemp(key_path));
}

static inline int remove_key_file(void **state)
{
    (void)state;
    return unlink(key_path);
}

#endif
