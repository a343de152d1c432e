/* Keccak-f[1600], and the way in and out of its state. */
#ifndef KB_KECCAK_PERMUTE_H
#define KB_KECCAK_PERMUTE_H

#include "crypto/keccak/keccak.h"

/* How these three hold a lane is the kernel's own affair, except that zero is zero. They move
 * `count` lanes, at least one, starting at lane `first`, from or to bytes of any alignment. */
void kb_keccak_permute(uint64_t lanes[KB_KECCAK_LANES]);
void kb_keccak_xor_lanes(uint64_t *lanes, size_t first, const uint8_t *bytes, size_t count);
void kb_keccak_read_lanes(const uint64_t *lanes, size_t first, uint8_t *bytes, size_t count);

/* Here a lane is a plain integer, so the state's bytes are those of the standard. */
void kb_keccak_small_permute(uint64_t lanes[KB_KECCAK_LANES]);

#endif
