/* The stack frame of a kernel that uses every register: LOCALS bytes, then r0-r2 as they came. */
.macro enter size=LOCALS
    push {r4-r7, lr}
    mov r3, r8
    mov r4, r9
    mov r5, r10
    mov r6, r11
    push {r0-r6}
    grow \size
.endm

.macro leave
    shrink LOCALS + 8
    pop {r0-r4}
    mov r8, r1
    mov r9, r2
    mov r10, r3
    mov r11, r4
    return odd, {r4-r7, pc}
.endm

/* Four limbs between r0-r3 and the frame. */
.macro load_quarter offset
    add r0, sp, #\offset
    ldm r0, {r0-r3}
.endm

.macro store_quarter offset
    add r4, sp, #\offset
    stm r4!, {r0-r3}
.endm
