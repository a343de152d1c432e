#include "installer/payload.h"

#include <string.h>

#include "board/mcuboot.h"
#include "board/plan.h"
#include "board/settings.h"
#include "schemes/hashes.h"

struct draft {
    const struct board *board;
    struct buffer bytes;
    struct kb_plan plan;
    size_t piece_count, range_count;
};

static struct kb_warrant warrant_for(struct bytes bytes)
{
    struct kb_warrant warrant = {.size = (uint32_t)bytes.size};

    memcpy(warrant.sha256, hash_bytes(&hash_sha256, bytes).data, sizeof warrant.sha256);
    return warrant;
}

static struct kb_piece carry(struct draft *draft, uint32_t to, struct bytes bytes)
{
    const struct kb_piece piece = {to, (uint32_t)draft->bytes.size, (uint32_t)bytes.size};

    buffer_append(&draft->bytes, bytes);
    return piece;
}

static void add_piece(struct draft *draft, uint32_t to, struct bytes bytes)
{
    if (bytes.size)
        draft->plan.pieces[draft->piece_count++] = carry(draft, to, bytes);
}

/* The first sector is no part of what is cleared. */
static void add_cleared(struct draft *draft, const struct board_range *range)
{
    const struct kb_range *first = &draft->plan.first_sector;
    uint32_t skipped = range->address == first->address ? first->size : 0;

    if (range->size)
        draft->plan.cleared[draft->range_count++] =
            (struct kb_range){range->address + skipped, range->size - skipped};
}

/* The warrant is the first piece, and the gate the second: after those, a cut leads back to the
 * installer, which begins the sector again. */
static void plan_replacing(struct draft *draft, const struct installer_parts *parts)
{
    const struct board *board = draft->board;
    const struct kb_area sector = mcuboot_first_sector(board);
    const struct bytes next = board->config.stages ? parts->first_stage : parts->bootloader;
    uint32_t in_sector = kb_min((uint32_t)next.size, sector.size - KB_GATE_SIZE);

    draft->plan.first_sector = (struct kb_range){sector.address, sector.size};
    draft->piece_count = 1;
    add_piece(draft, sector.address, parts->gate);
    add_piece(draft, sector.address + KB_GATE_SIZE, (struct bytes){next.data, in_sector});
    draft->plan.window_pieces = (uint32_t)draft->piece_count;
    add_piece(draft, sector.address + sector.size, bytes_from(next, in_sector));
    if (board->config.stages)
        add_piece(draft, board->code.address, parts->bootloader);
    draft->plan.pieces[0] = (struct kb_piece){sector.address + KB_GATE_WARRANT,
                                              (uint32_t)(draft->bytes.size + sizeof draft->plan),
                                              sizeof(struct kb_warrant)};

    add_cleared(draft, &board->code);
    add_cleared(draft, &board->stages.first);
    add_cleared(draft, &board->stages.record);
    add_cleared(draft, &board->stages.second);
    draft->plan.state = (struct kb_range){board->state.address, board->state.size};
}

/* MCUboot parks the installer at the start of its secondary slot. The application lies as far into
 * the installer as keelboot's secondary slot lies into that. */
static void plan_behind(struct draft *draft, const struct installer_parts *parts)
{
    const struct board *board = draft->board;
    const struct kb_slots *slots = &board->slots[0];
    const struct kb_area secondary = mcuboot_slot(board, KB_SECONDARY);
    uint32_t upload = draft->plan.swaps_by_offset ? sector_at(&secondary, 0).end : 0;
    uint32_t place = slots->slot[KB_SECONDARY].address + slots->places[KB_AT_START];

    add_piece(draft, secondary.address + upload, parts->bootloader);

    size_t before = board->images[0].header_size + draft->bytes.size;
    if (before > place - secondary.address)
        ini_fail(board->images[0].section, "secondary",
                 "secondary: the installer needs the first %s bytes of MCUboot's secondary slot; "
                 "start this after them",
                 grouped(before));
    buffer_fill(&draft->bytes, secondary.flash->erased, place - secondary.address - before);
    draft->plan.application = carry(draft, place, parts->application);
}

struct bytes installer_payload(const struct board *board, const struct installer_parts *parts)
{
    const struct kb_area secondary = mcuboot_slot(board, KB_SECONDARY);
    struct draft draft = {.board = board,
                          .plan = {.format = KB_PLAN_FORMAT,
                                   .mcuboot_address = board->mcuboot.code.address,
                                   .mcuboot = warrant_for(parts->mcuboot),
                                   .secondary = {secondary.address, secondary.size},
                                   .swaps_by_offset = board->mcuboot.mode == SWAP_BY_OFFSET}};

    buffer_append(&draft.bytes, parts->program);
    if (board->mcuboot.locked)
        plan_behind(&draft, parts);
    else
        plan_replacing(&draft, parts);
    buffer_append(&draft.bytes, (struct bytes){(const uint8_t *)&draft.plan, sizeof draft.plan});

    const struct kb_warrant warrant = warrant_for(buffer_bytes(&draft.bytes));
    buffer_append(&draft.bytes, (struct bytes){(const uint8_t *)&warrant, sizeof warrant});
    return buffer_bytes(&draft.bytes);
}

struct kb_plan installer_plan(struct bytes image)
{
    struct kb_header header;
    struct kb_plan plan;

    memcpy(&header, image.data, sizeof header);
    size_t end = (size_t)header.header_size + header.payload_size - sizeof(struct kb_warrant);
    memcpy(&plan, image.data + end - sizeof plan, sizeof plan);
    return plan;
}

/* Behind MCUboot, its swap must not reach the request in keelboot's secondary slot. A swap by
 * offset touches one sector more than the image has. */
uint32_t installer_limit(const struct board *board)
{
    const struct kb_area *own = &board->slots[0].slot[KB_SECONDARY];
    const struct kb_area secondary = mcuboot_slot(board, KB_SECONDARY);

    if (!board->mcuboot.locked)
        return board->slots[0].limit;
    uint32_t end = own->address + sector_at(own, own->size - 1).start - secondary.address;
    return end - (board->mcuboot.mode == SWAP_BY_OFFSET ? sector_at(&secondary, 0).end : 0);
}
