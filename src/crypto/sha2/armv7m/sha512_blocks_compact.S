/* SHA-512, rolled; sha512.inc gives the arguments and the registers. Each round moves the working
 * variables along. Each new word of the schedule is stored twice, 16 words apart, so that no index
 * has to wrap. */
    .set CHAIN, 64 + 256
#include "sha512.inc"

function kb_sha512_blocks_compact
    enter
.Lblock:
    begin_block 1
    ldrd r8, r9, [sp]
    ldrd r10, r11, [sp, #32]
    b .Lsixteen

.Lexpand: /* lr has just left the ring */
    sub lr, #128
1:  ldrd r2, r3, [lr, #8 * 14]
    small_sigma r2, r3, 19, 61, 6, r4
    ldm lr, {r4-r7}
    ldrd r2, r3, [lr, #8 * 9]
    add64 r2, r3, r0, r1
    add64 r2, r3, r4, r5
    small_sigma r6, r7, 1, 8, 7, r4
    add64 r2, r3, r0, r1
    strd r2, r3, [lr, #128]
    strd r2, r3, [lr], #8
    add r0, sp, #W + 128
    cmp lr, r0
    bne 1b
.Lsixteen:
    add lr, sp, #W
.Lround:
    add r0, sp, #40
    ldm r0!, {r2-r7}
    stmdb r0!, {r2-r5}
    strd r10, r11, [r0, #-8]
    ldm r12!, {r0-r1}
    add_e_terms
    add r0, sp, #8
    ldm r0!, {r2-r5, r10-r11}
    stmdb r0!, {r2-r5}
    strd r8, r9, [r0, #-8]
    ldm lr!, {r0-r1}
    end_round
    add r0, sp, #W + 128
    cmp lr, r0
    bne .Lround
    ldr r0, =kb_sha512_rounds + 8 * 80
    cmp r12, r0
    bne .Lexpand

    strd r8, r9, [sp]
    strd r10, r11, [sp, #32]
    end_block .Lblock
end_function kb_sha512_blocks_compact
