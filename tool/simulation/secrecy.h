/* Torture on a board that decrypts: a throwaway device key, and images that are encrypted for it.
 */
#ifndef TOOL_SIMULATION_SECRECY_H
#define TOOL_SIMULATION_SECRECY_H

#include "board/board.h"
#include "encryption/encrypt.h"
#include "sim/device.h"

/* Gives the device that key, and a cipher that fails the run if it is used without being started.
 */
void secrecy_equip(struct sim_device *device, const struct board *board, uint64_t seed);

/* For the image with this number. Both key sizes occur, where the method has both. */
const struct encryption *secrecy_for_image(const struct board *board, uint64_t seed,
                                           unsigned number);

#endif
