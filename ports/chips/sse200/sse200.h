/* The two cores of Arm's SSE-200 subsystem, as in the AN521. */
#ifndef KB_CHIPS_SSE200_H
#define KB_CHIPS_SSE200_H

#define SSE200_INITSVTOR1 0x50021114 /* the second core's vector table */
#define SSE200_CPUWAIT    0x50021118

/* Message unit 0 has four bits for each core, and interrupts that core while one is set. */
#define MHU_CORE0  0x50003000
#define MHU_CORE1  0x50003010
#define MHU_STATUS 0
#define MHU_SET    4
#define MHU_CLEAR  8
#define MHU_IRQ    6

#define MHU_RING  1
#define MHU_AWAKE 2 /* the second core sets this before it looks for a ring */

#ifndef __ASSEMBLER__
#include "arch/cortex-m/cortex_m.h"

extern const uint32_t kb_sse200_vectors[];
void kb_sse200_work(void);
#endif

#endif
