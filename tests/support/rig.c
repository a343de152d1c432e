#include "support/rig.h"

#include <stdlib.h>
#include <unistd.h>

#include "images/view.h"
#include "io/file.h"
#include "keys/load.h"

extern const struct command command_keygen, command_sign;

static char folder[] = "/tmp/keelboot-test-XXXXXX";
static const char *const files[] = {"key", "in", "out"};
static struct sim_device *opened;

static void clean_up(void)
{
    char path[sizeof folder + 8];
    for (size_t i = 0; i < KB_COUNT(files); i++) {
        strcpy(stpcpy(stpcpy(path, folder), "/"), files[i]); /* NOLINT(*.strcpy): names are short */
        unlink(path);
    }
    rmdir(folder);
    if (opened)
        sim_close(opened);
}

static void run_command(const struct command *command, const char *line)
{
    char *rest = memcpy(allocate(strlen(line) + 1), line, strlen(line));
    char *words[64];
    int count = 0;

    while (rest)
        words[count++] = strsep(&rest, " ");
    assert_int_equal(command_run(command, count, words), EXIT_DONE);
}

static const char *path_of(const char *name)
{
    if (strstr(folder, "XXXXXX")) {
        assert_non_null(mkdtemp(folder));
        atexit(clean_up);
        run_command(&command_keygen, text_of("-t ed25519 -k %s/key", folder));
    }
    return text_of("%s/%s", folder, name);
}

struct sim_device *rig_open(const char *board_text)
{
    struct key key = key_load(path_of("key"), NULL);
    struct kb_key *keys = allocate(3 * sizeof *keys);

    for (size_t i = 0; i < 3; i++)
        keys[i] = view_trusted_key(&key, &key.scheme->modes[i]);
    if (opened)
        sim_close(opened);
    const struct board *board = board_parse("board.ini", bytes_of_text(board_text));
    opened = sim_open(&board->config, &board->audit.auditor);
    sim_trust(opened, (struct kb_trust){.keys = keys, .key_count = 3});
    for (struct sim_flash *model = opened->flashes; model->original; model++)
        model->mapped = board_flash_of(&(struct kb_area){.flash = model->original})->mapped;
    return opened;
}

const char *rig_layout(const char *name)
{
    const char *path = text_of(KEELBOOT_SOURCE "/tests/layouts/%s.ini", name);
    return (const char *)file_read(path, SMALL_FILE_MAX).data;
}

struct bytes rig_sign(struct bytes payload, const char *options)
{
    file_write(path_of("in"), payload);
    run_command(&command_sign, text_of("-k %s -H 32 --pad-header -S 0 %s %s %s", path_of("key"),
                                       options, path_of("in"), path_of("out")));
    return file_read(path_of("out"), UINT32_MAX);
}

struct bytes rig_image(size_t size, const char *options)
{
    uint8_t *payload = allocate(size);
    uint64_t seed = 0;

    for (const char *letter = options; *letter; letter++)
        seed = seeded_next(&seed) + (uint8_t)*letter;
    seeded_fill(&seed, payload, size);
    return rig_sign((struct bytes){payload, size}, options);
}

kb_status rig_run(struct sim_device *device, sim_action *action, const void *argument)
{
    struct sim_result result = sim_run(device, action, argument);
    assert_string_equal(device->power.breach, "");
    return result.status;
}

void rig_program(struct sim_device *device, unsigned index, struct bytes image)
{
    const struct sim_download download = {index, image.data, image.size};
    assert_int_equal(rig_run(device, sim_program, &download), KB_OK);
}

static kb_status stage_for_trial(struct sim_device *device, const void *argument)
{
    const struct sim_download *download = argument;
    kb_status status = sim_stage(device, download);
    return status ? status : kb_request(&device->config.layout, download->index, KB_REQUEST_TRIAL);
}

void rig_request(struct sim_device *device, unsigned index, struct bytes image)
{
    const struct sim_download download = {index, image.data, image.size};
    assert_int_equal(rig_run(device, stage_for_trial, &download), KB_OK);
}

void rig_confirm(struct sim_device *device)
{
    assert_int_equal(rig_run(device, sim_confirm, NULL), KB_OK);
}

int rig_boot(struct sim_device *device)
{
    const struct kb_image *first = &device->images[0];
    kb_status status = rig_run(device, sim_boot, NULL);

    assert_int_equal(device->entry, status ? 0 : first->area.address + first->header.header_size);
    return status ? -(int)status : first->header.version.major;
}

void rig_expect_report(struct sim_device *device, unsigned index, enum kb_outcome outcome,
                       unsigned major, kb_status reason)
{
    struct kb_report report;

    assert_int_equal(kb_read_report(&device->config.layout, index, &report), KB_OK);
    assert_string_equal(kb_outcome_text(report.outcome), kb_outcome_text(outcome));
    assert_string_equal(kb_status_name(report.reason), kb_status_name(reason));
    assert_int_equal(report.version.major, major);
}
