/* void kb_sha2_small_update(void *state, const uint8_t *bytes, size_t size)
 * void kb_sha2_small_finish(void *state, uint8_t *digest)
 *
 * Bytes and digest may have any alignment. r4 is the state throughout. */
#include "base/kernel.inc"

    .set TOTAL, 0 /* struct kb_sha2_stream */
    .set BLOCK_SIZE, 4
    .set COMPRESS, 8
    .set BLOCK, 16

.macro compress
    movs r0, r4
    ldr r1, [r4, #COMPRESS]
    blx r1
.endm

function kb_sha2_small_update
    push {lr}
    push {r4-r6}
    movs r4, r0
    movs r5, r1
    adds r6, r1, r2
1:  cmp r5, r6
    beq 2f
    ldr r1, [r4, #TOTAL]
    ldr r3, [r4, #BLOCK_SIZE]
    ldrb r2, [r5]
    adds r5, #1
    adds r0, r1, #1
    str r0, [r4, #TOTAL]
    subs r3, #1
    bics r3, r1 /* the room after this byte, which is also its place */
    add r3, r4
    strb r2, [r3, #BLOCK]
    bne 1b
    compress
    b 1b
2:  return even, {r4-r6, pc}
end_function kb_sha2_small_update

function kb_sha2_small_finish
    push {lr}
    push {r1, r2, r4-r6} /* r2 keeps the stack aligned */
    movs r4, r0
    ldm r0!, {r5-r6} /* total, block size */
    subs r2, r6, #1
    bics r2, r5
    movs r1, #0x80
1:  adds r0, r4, r2 /* r1 at place r2, and zeros below it */
2:  strb r1, [r0, #BLOCK]
    movs r1, #0
    subs r0, #1
    cmp r0, r4
    bhs 2b
    lsls r2, #3 /* the length takes an eighth of a block */
    cmp r2, r6
    bhs 3f
    compress
    movs r1, #0
    subs r2, r6, #1
    b 1b

3:  lsls r0, r5, #3
    lsrs r1, r5, #29
    str r0, [r4, #BLOCK]
    str r1, [r4, #BLOCK + 4]
    compress

    adds r4, r6 /* the chain follows the block; its words have a sixteenth of the block's size */
    lsrs r2, r6, #4
    subs r2, #1
    lsrs r6, #1
    ldr r1, [sp]
4:  subs r6, #1
    mov r0, r6
    eors r0, r2
    adds r0, r4
    ldrb r0, [r0, #BLOCK]
    strb r0, [r1, r6]
    cmp r6, #0
    bne 4b
    return even, {r1-r2, r4-r6, pc}
end_function kb_sha2_small_finish
