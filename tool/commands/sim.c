/* `sim`: one action on a simulated device that is kept in a file. */
#include <stdio.h>
#include <string.h>

#include "app/view.h"
#include "base/try.h"
#include "board/trust.h"
#include "encryption/device_key.h"
#include "firmware/firmware.h"
#include "images/refusal.h"
#include "images/text.h"
#include "images/view.h"
#include "io/file.h"
#include "io/text.h"
#include "keelboot/app_patch.h"
#include "keys/device_secret.h"
#include "keys/load.h"
#include "patch/describe.h"
#include "simulation/copies.h"
#include "simulation/device.h"
#include "storage/checksum.h"
#include "storage/trailer.h"
#include "verify/context.h"

enum { EXIT_POWER_FAILED = 3 };

struct staging_order {
    struct sim_download image;
    bool permanent, is_patch, resumes;
};

static uint32_t name_of(const struct sim_download *download)
{
    uint32_t name = (uint32_t)download->size;
    for (size_t i = 0; i < download->size; i++)
        name = kb_checksum(name, &(uint32_t){download->bytes[i]}, 0, 1);
    return name;
}

/* Like an application written for MCUboot, this requests whatever has arrived, so that it is the
 * bootloader that refuses a malformed image. */
static kb_status stage_and_request(struct sim_device *device, const void *argument)
{
    const struct staging_order *order = argument;
    const struct kb_layout *layout = &device->config.layout;
    const struct kb_area *slot;
    struct kb_staging staging;
    struct kb_patching patching;
    struct kb_journal journal;
    uint32_t from = 0;

    KB_TRY((order->is_patch || order->resumes ? kb_stage_prepare : kb_stage_begin)(
        &staging, layout, order->image.index));
    KB_TRY(kb_stage_take_patches(&staging, &patching));
    if (order->resumes) {
        KB_TRY(kb_stage_resume(&staging, &journal, name_of(&order->image), &from));
        printf("downloading from byte %s of %s\n", grouped(from), grouped(order->image.size));
    }
    KB_TRY(kb_stage_write(&staging, order->image.bytes + from, order->image.size - from));
    kb_status form = kb_stage_finish(&staging);
    if (form != KB_OK && order->is_patch)
        return form;
    if (form != KB_OK)
        warn_user("the bootloader will refuse this image: %s", kb_status_text(form));
    KB_TRY(kb_app_slot(layout, order->image.index, false, &slot));
    KB_TRY(kb_trailer_set(layout, slot, KB_MAGIC));
    return order->permanent ? kb_trailer_set(layout, slot, KB_IMAGE_OK) : KB_OK;
}

static struct staging_order order_from(const struct arguments *arguments, const struct board *board,
                                       bool staged)
{
    if (arguments->operand_count != 2)
        fail("%s: name the signed image after it", arguments->operands[0]);
    unsigned index = board_image_index(board, option_text(arguments, "image"));
    const struct kb_slots *slots = &board->slots[index];
    struct firmware file = firmware_load(arguments->operands[1]);
    struct kb_image image;
    bool patches = staged && is_patch(file.content);

    if (patches && board->decrypt.methods)
        fail("%s: " NO_PATCHES_FOR_DECRYPTION, board->path);
    /* Padding to the slot's size is for a probe; a download ends with the image. */
    if (staged && file.content.size > slots->limit && view_open(&image, file.content) == KB_OK)
        file.content.size = image.size;
    uint32_t room = staged ? slots->limit : slots->slot[KB_PRIMARY].size;
    if (file.content.size > room && !patches)
        fail("%s: the image is %s bytes; the slot of %s takes %s", file.path,
             grouped(file.content.size), board->path, grouped(room));
    return (struct staging_order){{index, file.content.data, file.content.size},
                                  option_is_set(arguments, "permanent"),
                                  patches,
                                  option_is_set(arguments, "resume")};
}

static void print_refusal(struct kb_boot *boot, const struct kb_event *event)
{
    static const char *const roles[] = {"running", "staged", "previous"};

    sim_observe(boot, event);
    if (!event->done || event->status == KB_OK)
        return;

    const struct kb_slots *slots = kb_slots_of(boot, event->index);
    bool one_of_several = event->purpose == KB_TO_RUN && boot->config->layout.image_count > 1;
    if (event->status == KB_NO_IMAGE && (!one_of_several || slots->optional))
        return;
    printf("image %u: %s image refused: %s%s\n", event->index, roles[event->purpose],
           kb_status_text(event->status),
           event->status == KB_TOO_LARGE ? text_of("; the limit is %s bytes", grouped(slots->limit))
                                         : "");
}

/* As it is typed: without the build number, if that is 0. */
static const char *short_version(const struct kb_version *version)
{
    const char *text = version_text(version);
    return version->build ? text : text_of("%.*s", (int)strcspn(text, "+"), text);
}

static void print_standing(const struct board *board, uint32_t standing)
{
    for (size_t id = 0; id < KB_KEYRING_MAX; id++)
        if (standing >> id & 1)
            printf("retired: %s\n", id < board->key_count
                                        ? ini_title(board->keys[id].section)
                                        : text_of("--key number %zu", id - board->key_count + 1));
    if (standing & KB_UPGRADED)
        printf("policy: upgraded\n");
}

static void print_report(const char *subject, const struct kb_report *report)
{
    if (report->outcome != KB_NO_UPDATE)
        printf("%s: last update: %s, %s%s%s\n", subject, short_version(&report->version),
               kb_outcome_text(report->outcome), report->reason ? ": " : "",
               report->reason ? kb_status_text(report->reason) : "");
}

static void print_bootloader(struct sim_device *device)
{
    struct kb_report report;

    kb_read_bootloader_report(&device->config.layout, &report);
    printf("bootloader: %s, in its %s copy\n", short_version(&device->nameplate.version),
           device->nameplate.copy ? "second" : "first");
    print_report("bootloader", &report);
}

static void print_boot(struct sim_device *device, const struct board *board)
{
    const struct kb_layout *layout = &device->config.layout;
    struct sim_wear wear = sim_take_wear(device);

    if (device->config.stages)
        print_bootloader(device);
    for (unsigned i = 0; i < layout->image_count; i++) {
        struct kb_report report = {0};
        if (kb_read_report(layout, i, &report) == KB_OK)
            print_report(text_of("image %u", i), &report);
        if (report.absent)
            printf("image %u: absent: %s\n", i, kb_status_text(report.absent));
        if (device->config.counter)
            printf("image %u: security counter %u\n", i, sim_counter(device, i));
    }
    print_standing(board, kb_read_key_standing(layout));
    printf("flash: %u operations; %u erases, at most %u of one sector; %s bytes programmed\n",
           device->power.operations, wear.erases, wear.most_of_one_sector,
           grouped(wear.programmed));
    printf("booted %s\n", short_version(&device->images[0].header.version));
}

/* Sets `patch` if the action stages one. */
static struct sim_result act(struct sim_device *device, const struct arguments *arguments,
                             const struct board *board, struct bytes *patch)
{
    const char *action = arguments->operands[0];
    bool staged = strcmp(action, "stage") == 0;

    if (staged || strcmp(action, "program") == 0) {
        struct staging_order order = order_from(arguments, board, staged);
        if (order.is_patch)
            *patch = (struct bytes){order.image.bytes, order.image.size};
        return staged ? sim_run(device, stage_and_request, &order)
                      : sim_run(device, sim_program, &order.image);
    }
    bool boots = strcmp(action, "boot") == 0;
    if (!boots && strcmp(action, "confirm") != 0)
        fail("there is no action \"%s\"; choose program, stage, confirm or boot", action);
    if (arguments->operand_count != 1)
        fail("%s: it takes no image", action);
    if (boots) {
        sim_trust(device, board_trust(board, arguments).trust);
        simulated_decryption(device, board, arguments);
        simulated_copies(device, board, arguments);
    }
    return sim_run(device, boots ? sim_boot : sim_confirm, NULL);
}

static enum tear tear_from(const struct arguments *arguments)
{
    for (enum tear tear = 0; tear < TEAR_KINDS; tear++)
        if (option_equals(arguments, "tear", tear_names[tear]))
            return tear;
    return TEAR_PARTIAL;
}

static int run(const struct arguments *arguments)
{
    const char *path = option_text(arguments, "flash");
    const char *date = option_text(arguments, "date");
    const char *action = arguments->operands[0];
    const struct board *board = simulated_board(option_text(arguments, "board"));
    struct sim_device *device = simulated_device(board);

    device_file_load(device, path);
    if (option_is_set(arguments, "secret"))
        memcpy(device->secret, device_secret_load(option_text(arguments, "secret")).data,
               sizeof device->secret);
    device->config.observe = print_refusal;
    device->meters.millivolts = (uint16_t)option_number(arguments, "millivolts", 1, UINT16_MAX, 0);
    device->power.cut_at = option_number(arguments, "cut", 1, UINT32_MAX, 0);
    if (date && !date_decode(date, &device->date))
        fail("--date: \"%s\" is not a date from 1971 to 2105; write it like 2030-01-31", date);
    device->power.tear = tear_from(arguments);
    device->power.seed = option_number(arguments, "seed", 0, UINT32_MAX, 1);

    struct bytes patch = {0};
    struct sim_result result = act(device, arguments, board, &patch);
    if (result.end == SIM_BREACH)
        fail("%s: the flash was misused, so nothing was saved: %s", path, device->power.breach);
    device_file_save(device, path);
    if (result.end == SIM_CUT) {
        printf("power failed inside flash operation %u\n", device->power.operations);
        return EXIT_POWER_FAILED;
    }
    if (patch.size && result.status != KB_OK)
        return refuse(action, patch_refusal(result.status, patch));
    if (strcmp(action, "boot") != 0)
        return result.status == KB_OK ? EXIT_DONE : refuse(action, refusal_text(result.status));
    if (result.status != KB_OK) {
        printf("nothing boots: %s\n", result.status == KB_TOO_LARGE ? kb_status_text(result.status)
                                                                    : refusal_text(result.status));
        return EXIT_REFUSED;
    }
    print_boot(device, simulated_copy());
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"flash", "f", "FILE", "the device; a new file is a blank one", OPTION_REQUIRED},
    {"key", "k", "FILE", "a key that the bootloader trusts", OPTION_REPEATED},
    OPTION_DECRYPT_KEY,
    OPTION_PASSPHRASE_FILE,
    {"board", "b", "FILE", "its layout; else a swap between two slots of 320 KiB", OPTION_OPTIONAL},
    {"successor", NULL, "FILE", "the board file of a bootloader that has been staged",
     OPTION_REPEATED},
    {"image", NULL, "NAME", "which of the board's images; else the first", OPTION_OPTIONAL},
    {"permanent", NULL, NULL, "stage with no trial", OPTION_OPTIONAL},
    {"resume", NULL, NULL, "stage so that the same command goes on after a --cut", OPTION_OPTIONAL},
    {"date", NULL, "DATE", "on the device's calendar; else it does not know", OPTION_OPTIONAL},
    {"cut", NULL, "N", "cut the power inside flash operation N, from 1", OPTION_OPTIONAL},
    {"tear", NULL, "unseen|partial|weak|faulting|complete", "what the cut leaves; else partial",
     OPTION_OPTIONAL},
    {"secret", NULL, "FILE", "the device secret; else a fixed one", OPTION_OPTIONAL},
    {"millivolts", NULL, "N", "the supply, for the audit log", OPTION_OPTIONAL},
    {"seed", NULL, "N", "for torn and weak bits; 1 if not given", OPTION_OPTIONAL},
    {0},
};

const struct command command_sim = {
    .name = "sim",
    .summary = "Program, update and boot a simulated device",
    .operands = "ACTION [IMAGE]",
    .example = "--flash device.bin --key key.pem stage app.signed.bin",
    .details = "ACTION is `program IMAGE` (into the primary slot), `stage IMAGE` (or a patch; and "
               "request a "
               "trial),\n`confirm` or `boot`. The exit status is 1 if nothing boots or the device "
               "refuses, and 3\nif the power failed.",
    .options = options,
    .run = run,
};
