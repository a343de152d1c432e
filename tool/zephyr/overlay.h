/* A board file as a devicetree overlay, with the labels that Zephyr uses for MCUboot. */
#ifndef TOOL_ZEPHYR_OVERLAY_H
#define TOOL_ZEPHYR_OVERLAY_H

#include "board/board.h"

#define OVERLAY_BANNER "/* Made by `keelboot overlay` from the board file; do not edit. */\n"

/* What becomes of the devicetree's partitions for MCUboot. They are added where it has none. */
enum overlay_partitions { PARTITIONS_REPLACED, PARTITIONS_ADDED, PARTITIONS_KEPT };

/* For the application that runs as image `index`, from `slot`. */
const char *zephyr_overlay(const struct board *board, unsigned index, unsigned slot,
                           enum overlay_partitions partitions);

#endif
