#include "installer/fielded.h"

#include <string.h>

#include "board/mcuboot.h"
#include "board/plan.h"
#include "installer/payload.h"
#include "simulation/device.h"
#include "storage/trailer.h"

/* As a probe would. The rest of the area is erased. */
static void put(const struct kb_area *area, struct bytes bytes)
{
    memset(sim_bytes(area, 0), area->flash->erased, area->size);
    if (bytes.size)
        memcpy(sim_bytes(area, 0), bytes.data, bytes.size);
    for (uint32_t at = 0; at < area->size; at += area->flash->write_size)
        *sim_cell(area, at) = at < bytes.size ? CELL_PROGRAMMED : CELL_ERASED;
}

static bool holds(const struct kb_area *area, struct bytes bytes)
{
    return !bytes.size ||
           (sim_is_steady(sim_flash_of(area), area->address - sim_flash_of(area)->first,
                          (uint32_t)bytes.size) &&
            memcmp(sim_bytes(area, 0), bytes.data, bytes.size) == 0);
}

static enum kb_reading flag(const struct fielded *fielded, const struct kb_area *slot,
                            enum kb_field field)
{
    return kb_trailer_read(&fielded->device->config.layout, slot, field);
}

/* By one reading, so a weak flag can go either way. */
static bool looks_unconfirmed(const struct fielded *fielded)
{
    const struct kb_area *slot = &fielded->installer.primary;
    uint32_t depth = kb_trailer_depth(&fielded->device->config.layout, KB_IMAGE_OK);
    uint8_t value;

    return kb_area_read(slot, slot->size - depth, &value, 1) == KB_OK &&
           value == slot->flash->erased;
}

/* Empty if there is none. */
static struct bytes image_at(const struct kb_area *slot, uint32_t offset)
{
    const struct kb_area area = kb_area_part(slot, offset, slot->size - offset);
    struct kb_image image;

    if (kb_image_open(&image, &area) != KB_OK)
        return (struct bytes){0};

    const struct bytes bytes = bytes_copy(sim_bytes(&area, 0), image.size);
    return holds(&area, bytes) ? bytes : (struct bytes){0};
}

/* Only the sectors of the two images change, and the trailers. */
static void exchange(const struct fielded *fielded, struct bytes incoming)
{
    const struct kb_area *slots[] = {&fielded->installer.primary, &fielded->secondary};
    const struct bytes images[] = {incoming, image_at(slots[KB_PRIMARY], 0)};
    size_t size = images[0].size > images[1].size ? images[0].size : images[1].size;

    for (unsigned slot = KB_PRIMARY; slot <= KB_SECONDARY; slot++) {
        uint32_t last = sector_at(slots[slot], slots[slot]->size - 1).start;
        const struct kb_area trailer = kb_area_part(slots[slot], last, slots[slot]->size - last);
        const struct kb_area body =
            kb_area_part(slots[slot], 0, sector_at(slots[slot], (uint32_t)size - 1).end);

        put(&trailer, (struct bytes){0});
        put(&body, images[slot]);
    }
    (void)kb_trailer_write(&fielded->device->config.layout, slots[KB_PRIMARY],
                           KB_TRAILER_CONFIRMED);
}

static void swap_if_due(const struct fielded *fielded)
{
    const struct kb_area *primary = &fielded->installer.primary, *secondary = &fielded->secondary;
    bool by_offset = fielded->board->mcuboot.mode == SWAP_BY_OFFSET;
    bool is_requested = flag(fielded, secondary, KB_MAGIC) == KB_SET;
    bool reverts = is_requested ? by_offset && flag(fielded, secondary, KB_COPY_DONE) == KB_SET
                                : flag(fielded, primary, KB_MAGIC) == KB_SET &&
                                      flag(fielded, primary, KB_COPY_DONE) == KB_SET &&
                                      looks_unconfirmed(fielded);

    if (!is_requested && !reverts)
        return;
    const struct bytes incoming =
        image_at(secondary, by_offset && !reverts ? sector_at(secondary, 0).end : 0);
    if (incoming.size)
        exchange(fielded, incoming);
    else /* a request is refused, but a revert is not taken to be checked */
        put(reverts ? primary : secondary, (struct bytes){0});
}

static enum runner after_mcuboot(struct fielded *fielded)
{
    const struct kb_area *primary = &fielded->installer.primary;
    struct sim_power *power = &fielded->device->power;
    const struct sim_power planned = *power;

    power->cut_at = power->fail_at = power->misread_in = 0;
    if (fielded->has_started)
        swap_if_due(fielded);
    fielded->has_started = true;
    bool has_image = image_at(primary, 0).size;
    *power = planned;

    if (holds(primary, fielded->installer_image))
        return RAN_INSTALLER;
    if (holds(primary, fielded->earlier))
        return RAN_EARLIER_APPLICATION;
    return fielded->board->mcuboot.locked && has_image ? RAN_KEELBOOT : RAN_NOTHING;
}

static bool has_pieces(const struct fielded *fielded, size_t count)
{
    const struct kb_plan plan = installer_plan(fielded->installer_image);
    const uint8_t *payload = fielded->installer_image.data + fielded->board->images[0].header_size;

    for (const struct kb_piece *piece = plan.pieces; piece < plan.pieces + count; piece++)
        if (!holds(&(struct kb_area){fielded->code.flash, piece->to, piece->size},
                   (struct bytes){payload + piece->from, piece->size}))
            return false;
    return true;
}

/* Code counts as run only if all its bytes are there. The first two pieces make the gate. */
static enum runner after_gate(const struct fielded *fielded)
{
    const struct kb_area *primary = &fielded->installer.primary;
    uint32_t header_size = fielded->board->images[0].header_size;
    const struct kb_gate gate = {kb_area_part(&fielded->code, 0, KB_GATE_SIZE),
                                 kb_area_part(primary, header_size, primary->size - header_size)};

    if (!has_pieces(fielded, 2))
        return RAN_NOTHING;
    if (kb_gate_choice(&gate) == gate.installer.address)
        return RAN_INSTALLER;
    return has_pieces(fielded, KB_PLAN_PIECES) ? RAN_KEELBOOT : RAN_NOTHING;
}

static kb_status reset(struct sim_device *device, const void *argument)
{
    struct fielded *fielded = *(struct fielded *const *)argument;

    fielded->obstacle = NULL;
    fielded->ran = holds(&fielded->code, fielded->mcuboot) ? after_mcuboot(fielded)
                   : fielded->board->mcuboot.locked        ? RAN_NOTHING
                                                           : after_gate(fielded);
    if (fielded->ran == RAN_INSTALLER)
        fielded->obstacle = kb_install(&fielded->installer);
    return fielded->ran == RAN_KEELBOOT ? sim_boot(device, NULL) : KB_OK;
}

struct sim_result fielded_reset(struct fielded *fielded)
{
    return sim_run(fielded->device, reset, &fielded);
}

static struct kb_area modelled(const struct sim_device *device, unsigned slot, struct kb_area area)
{
    area.flash = device->slots[0].slot[slot].flash;
    return area;
}

static kb_status write_trailer(struct sim_device *device, const void *primary)
{
    return kb_trailer_write(&device->config.layout, primary, KB_TRAILER_TRIAL);
}

struct fielded *fielded_open(const struct board *board, const struct board_trust *trust,
                             struct bytes mcuboot, struct bytes installer, struct bytes earlier)
{
    struct fielded *fielded = allocate(sizeof *fielded);
    const struct kb_area primary = mcuboot_slot(board, KB_PRIMARY);
    const struct kb_area secondary = mcuboot_slot(board, KB_SECONDARY);
    const struct kb_area code = {primary.flash, board->mcuboot.code.address,
                                 board->mcuboot.code.size};
    const struct kb_area further[] = {
        primary, secondary, code, {primary.flash, board->code.address, board->code.size}, {0}};
    struct sim_device *device = simulated_device_with(board, further);

    sim_trust(device, trust->trust);
    *fielded = (struct fielded){
        .board = board,
        .device = device,
        .installer = {&device->config, modelled(device, KB_PRIMARY, primary), NULL},
        .code = modelled(device, KB_PRIMARY, code),
        .secondary = modelled(device, KB_SECONDARY, secondary),
        .mcuboot = mcuboot,
        .installer_image = installer,
        .earlier = earlier,
    };
    put(&fielded->code, mcuboot);
    put(&fielded->installer.primary, installer);
    put(&fielded->secondary, earlier);
    sim_run(device, write_trailer, &fielded->installer.primary);
    return fielded;
}
