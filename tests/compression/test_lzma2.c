/* The decoder, against liblzma. */
#include "compression/peers.h"
#include "images/compression.h"
#include "support/cores.h"
#include "support/failing_flash.h"
#include "support/test.h"

static struct bytes encode(struct bytes input, uint32_t properties)
{
    lzma_options_lzma options;
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    size_t room = lzma_block_buffer_bound(input.size), size = KB_LZMA2_SETTINGS_SIZE;
    uint8_t *stream = allocate(room);

    assert_false(lzma_lzma_preset(&options, 6));
    options.dict_size = 8 << 10;
    options.lc = properties % 9;
    options.lp = properties / 9 % 5;
    options.pb = properties / 45;
    assert_int_equal(
        lzma_raw_buffer_encode(filters, NULL, input.data, input.size, stream, &size, room),
        LZMA_OK);
    return (struct bytes){stream, size};
}

static void expect_output(struct bytes stream, bool is_filtered, struct bytes expected,
                          uint32_t step)
{
    uint8_t *output = allocate(expected.size);

    assert_int_equal(decode_as_device(stream, is_filtered, output, (uint32_t)expected.size, step),
                     KB_OK);
    assert_memory_equal(output, expected.data, expected.size);
}

static struct bytes joined(struct bytes first, struct bytes second)
{
    struct buffer both = {0};

    buffer_append(&both, first);
    buffer_append(&both, second);
    return buffer_bytes(&both);
}

TEST(all_properties_are_decoded)
{
    struct bytes input = like_code(3000, 1);
    unsigned valid = 0;

    for (uint32_t properties = 0; properties <= UINT8_MAX; properties++) {
        if (kb_lzma_properties_are_valid(properties)) {
            expect_output(encode(input, properties), false, input, KB_WRITE_MAX);
            valid++;
        }
    }
    assert_int_equal(valid, 15 * 5);
}

TEST(the_filter_is_undone_at_every_size_and_step)
{
    for (uint32_t size = 1; size < 3000; size += size < 40 ? 1 : 197) {
        struct bytes input = like_code(size, size);
        expect_output(compress_payload(input, KB_FLAG_THUMB), true, input, 1 + size * 7 % 512);
    }
}

/* Noise is stored, and many chunks follow each other. The end repeats what lies 120 KiB back. */
TEST(a_large_payload_is_its_own_dictionary)
{
    uint8_t *noise = allocate(140 << 10);
    seeded_fill(&(uint64_t){1}, noise, 140 << 10);
    struct bytes code = like_code(200 << 10, 2);
    struct bytes input = joined(joined(code, (struct bytes){noise, 140 << 10}), code);

    input = joined(input, bytes_from(input, input.size - (120 << 10)));
    for (uint32_t flags = 0; flags <= KB_FLAG_THUMB; flags += KB_FLAG_THUMB)
        expect_output(compress_payload(input, flags), flags, input, KB_WRITE_MAX);
}

TEST(a_dictionary_that_is_emptied_starts_from_nothing)
{
    struct bytes first = like_code(1501, 3), second = like_code(1500, 4);
    struct bytes start = encode(first, 0x66);

    start.size--;
    expect_output(joined(start, bytes_from(encode(second, 0x5d), KB_LZMA2_SETTINGS_SIZE)), false,
                  joined(first, second), KB_WRITE_MAX);
}

static void expect_agreement(struct bytes stream, uint32_t size)
{
    uint8_t ours[1400], theirs[sizeof ours];
    bool is_sound = decode_by_liblzma(stream, true, theirs, sizeof theirs) == size;

    assert_int_equal(decode_as_device(stream, true, ours, size, KB_WRITE_MAX),
                     is_sound ? KB_OK : KB_STREAM);
    if (is_sound)
        assert_memory_equal(ours, theirs, size);
}

TEST(a_damaged_stream_is_refused_as_liblzma_refuses_it)
{
    struct bytes stream = compress_payload(like_code(1300, 5), KB_FLAG_THUMB);
    uint8_t *bytes = memcpy(allocate(stream.size), stream.data, stream.size);

    for (size_t at = 0; at < stream.size; at++) {
        for (unsigned change = 1; change <= (at < 10 ? UINT8_MAX : 1); change++) {
            bytes[at] ^= (uint8_t)change;
            expect_agreement((struct bytes){bytes, stream.size}, 1300);
            bytes[at] ^= (uint8_t)change;
        }
        expect_agreement((struct bytes){bytes, at}, 1300);
    }
    expect_agreement(stream, 1299);
    expect_agreement(stream, 1301);
}

/* As if the flash had read otherwise when the stream was checked. */
TEST(the_decoder_does_not_rest_on_the_check)
{
    static struct kb_lzma2 decoder;
    uint8_t output[301];
    const struct kb_area stream = view_area(compress_payload(like_code(300, 6), 0));

    for (uint32_t size = 299; size <= 301; size += 2) {
        const struct kb_area installed = view_area((struct bytes){output, size});
        kb_lzma2_start(&decoder, &stream, &installed, false);
        assert_int_equal(kb_lzma2_read(&decoder, 0, output, size), KB_STREAM);
        assert_int_equal(kb_lzma2_read(&decoder, 0, output, 1), KB_STREAM);
    }
}

static const struct kb_flash_driver *sound_driver;

static kb_status read_fallibly(const struct kb_flash *flash, uint32_t address, void *bytes,
                               uint32_t size)
{
    KB_TRY(failing_flash_answer());
    return sound_driver->read(flash, address, bytes, size);
}

static struct kb_area fallible_area(struct bytes content)
{
    static const struct kb_flash_driver driver = {.read = read_fallibly};
    struct kb_area area = view_area(content);

    sound_driver = area.flash->driver;
    ((struct kb_flash *)(uintptr_t)area.flash)->driver = &driver;
    return area;
}

TEST(a_failed_read_is_made_again_and_a_dead_flash_is_not_taken_for_a_bad_stream)
{
    static struct kb_lzma2 decoder;
    uint8_t output[3000];
    const struct bytes input = like_code(sizeof output, 7);
    const struct kb_area stream = fallible_area(compress_payload(input, 0));
    const struct kb_area installed = fallible_area((struct bytes){output, sizeof output});

    for (unsigned dead = 0; dead < 2; dead++) {
        failing_flash =
            (struct failing_flash){.how = dead ? KB_FLASH_DEAD : KB_FLASH_DAMAGED, .length = 1};
        do {
            kb_status status = KB_OK;

            failing_flash.first++;
            failing_flash.count = 0;
            memset(output, 0, sizeof output);
            kb_lzma2_start(&decoder, &stream, &installed, false);
            for (uint32_t at = 0; at < sizeof output && status == KB_OK; at += 100)
                status = kb_lzma2_read(&decoder, at, output + at, 100);
            if (dead && failing_flash.count >= failing_flash.first)
                assert_int_equal(status, KB_FLASH_DEAD);
            else
                assert_memory_equal(output, input.data, sizeof output);
        } while (failing_flash.first <= failing_flash.count);
        assert_true(failing_flash.first > 10);
    }
}

/* A struct kb_area over plain memory, as a 32-bit core lays it out. */
static uint32_t area_on_core(struct emulator *emulator, uint32_t address, size_t size)
{
    const uint32_t flash[8] = {program_symbol(&emulator->program, "kb_memory_driver")->address};
    const uint32_t area[] = {emulator_buffer(emulator, flash, sizeof flash), address,
                             (uint32_t)size};

    return emulator_buffer(emulator, area, sizeof area);
}

TEST(a_core_decodes_the_same)
{
    enum { SIZE = 16 << 10 };
    struct bytes input = like_code(SIZE, 7), stream = compress_payload(input, KB_FLAG_THUMB);
    struct emulator *emulator = core_open_kernels("m4");
    uint32_t decoder = emulator_buffer(emulator, NULL, sizeof(struct kb_lzma2));
    uint32_t output = emulator_buffer(emulator, NULL, SIZE);
    uint32_t stored = emulator_buffer(emulator, stream.data, stream.size);
    uint8_t *decoded = allocate(SIZE);
    uint64_t cycles = 0;

    EMULATOR_CALL(emulator, "kb_lzma2_start", decoder, area_on_core(emulator, stored, stream.size),
                  area_on_core(emulator, output, SIZE), true);
    for (uint32_t at = 0; at < SIZE; at += KB_WRITE_MAX)
        cycles +=
            EMULATOR_CALL(emulator, "kb_lzma2_read", decoder, at, output + at, KB_WRITE_MAX).cycles;
    emulator_read(emulator, output, decoded, SIZE);
    assert_memory_equal(decoded, input.data, SIZE);
    print_message("%zu bytes to %d on m4: %llu cycles\n", stream.size, SIZE,
                  (unsigned long long)cycles);
    emulator_close(emulator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_properties_are_decoded),
        cmocka_unit_test(the_filter_is_undone_at_every_size_and_step),
        cmocka_unit_test(a_large_payload_is_its_own_dictionary),
        cmocka_unit_test(a_dictionary_that_is_emptied_starts_from_nothing),
        cmocka_unit_test(a_damaged_stream_is_refused_as_liblzma_refuses_it),
        cmocka_unit_test(the_decoder_does_not_rest_on_the_check),
        cmocka_unit_test(
            a_failed_read_is_made_again_and_a_dead_flash_is_not_taken_for_a_bad_stream),
        cmocka_unit_test(a_core_decodes_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
