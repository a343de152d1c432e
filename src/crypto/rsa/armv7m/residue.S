/* kb_residue kb_rsa_residue(const uint32_t *limbs, size_t count), as tally.h states it.
 *
 * One chain of carries runs through both halves of the sum, and round from the upper to the lower.
 *
 * r0, r1  the sum      r2  the next limbs, up to r3 */
#include "base/kernel.inc"

function kb_rsa_residue
    push {lr}
    push {r4-r10}
    mov r2, r0
    add r3, r0, r1, lsl #2
    movs r1, #0
    adds r0, r1, #0
1:  ldm r2!, {r4-r10, lr}
    adcs r0, r4
    adcs r1, r5
    adcs r0, r6
    adcs r1, r7
    adcs r0, r8
    adcs r1, r9
    adcs r0, r10
    adcs r1, lr
    teq r2, r3
    bne 1b
    adcs r0, #0
    adcs r1, #0
    adc r0, #0
    return even, {r4-r10, pc}
end_function kb_rsa_residue
