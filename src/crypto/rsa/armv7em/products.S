/* kb_rsa_multiply, kb_rsa_square and kb_rsa_reduce, as products.h states them, in strips of five
 * limbs: the most that the registers hold. A count that five does not divide is padded with the
 * zeros around the operands. None runs long enough to need kb_keep_alive().
 *
 * r0 the sum   r1 the stream   r2 a limb of the sum   r3 a limb of the stream
 * r4-r8 the block   r9-r12, lr the sum's window
 * The carry flag lives from one strip to the next, so nothing between them may change it. A strip's
 * tail stands before its head where that saves a branch. */
#include "base/kernel.inc"
#include "crypto/bignum/armv7em/rows.inc"

    .equ UNROLL, 30     /* rows; a multiple of 5 */
    .equ ROW_SIZE, 26   /* bytes of code */

    .equ STREAM, 0      /* the frame; the stream's start, less BIAS */
    .equ BIAS, 4        /* 4 * SKIP */
    .equ FIRST_ROW, 8   /* these three hold while strips keep their first length */
    .equ LAST, 12       /* the last limb of the stream */
    .equ RESUME, 16     /* where the rows go when they are done */
    .equ SUM, 20        /* where the strip starts in the sum */
    .equ SKIP, 24       /* one more than the rows left out of the loop's first turn */
    .equ SOURCE, 28     /* the next block; in the reduction, the modulus */
    .equ LIMIT, 32      /* of SOURCE; in the reduction, of SUM */
    .equ INVERSE, 36    /* -1/n */
    .equ FRAME, 40

.macro block_row
    row r2, r3, r9, r4, r10, r5, r11, r6, r12, r7, lr, r8
.endm

/* Turns r2 = SKIP into r3 = the address of the first row to run. */
.macro find_first_row
    mov r3, #ROW_SIZE
    mul r2, r2, r3
    adr.w r3, .Lrows - ROW_SIZE + 1
    add r3, r2
.endm

/* Runs a strip's rows from r0, and goes on at RESUME. */
.macro run_rows
    mov r3, #0                      /* or one skip would jump to a limb */
    ldm sp, {r1-r3}
    sub r0, r2
    bx r3
.endm

/* r0 = SUM, r1 = the stream, r2 = count, r8 = SOURCE, r9 = LIMIT, r10 = INVERSE. The first strip's
 * rows leave out `head` limbs of the stream. Clobbers r1-r7. */
.macro open_frame resume, head
    adr.w r5, \resume + 1
    adr.w r5, \resume + 1           /* the same */
    movs r7, #\head
    bl begin_frame
    push {r1-r9}
    unless_stack_is odd, r3, .Lstray
.endm

.macro close_frame
    shrink FRAME
    return odd, {r4-r11, pc}
.endm

.macro store_window
    stm r0, {r9-r12, lr}
.endm

/* The three share one section, to reach the rows with short branches. */
.macro entry_point name
    .global \name
    .type \name, %function
\name:
    push {r4-r11, lr}
.endm

/* r0 and r1 point one limb early, so that the last row's loads can move them on. */
local_function rows
.Lrows:
    .set at, 4
    .rept UNROLL - 1
        ldr.n r2, [r0, #at]
        ldr.n r3, [r1, #at]
        block_row
        str.n r2, [r0, #at]
        .set at, at + 4
    .endr
    ldr r2, [r0, #at]!
    ldr r3, [r1, #at]!
    block_row
    ldr r3, [sp, #LAST]
    str r2, [r0]
    teq r1, r3
    bne .Lrows
    add r0, #4
    ldr pc, [sp, #RESUME]
.Lstray:
    udf #0
end_function rows

/* Pushes INVERSE, and leaves the rest of the frame in r1-r9. */
begin_frame:
    add r4, r1, r2, lsl #2
    subs r4, #4
    add r1, r1, r7, lsl #2
    movs r6, r0
    subs r7, r2
1:  adds r7, #UNROLL
    bmi 1b
    adds r7, #1
    movs r2, r7
    find_first_row
    lsls r2, r7, #2
    subs r1, r2
    push {r10}
    bx lr

/* Turns r2 = ring into its count, and clears that many limbs from r0, and r4-r7 and r9-r12. */
clear_sum:
    ldr r2, [r2, #4]
    movs r4, #0
    movs r5, #0
    umull r6, r7, r4, r4
    umull r9, r10, r4, r4
    umull r11, r12, r4, r4
    add r3, r0, r2, lsl #2
1:  stmdb r3!, {r4-r7, r9-r12}
    cmp r3, r0
    bne 1b
    bx lr

entry_point kb_rsa_multiply
    mov r8, r1
    movs r1, r3
    bl clear_sum
    add r9, r8, r2, lsl #2
    open_frame 2f, 0
    mov r1, r8
1:  ldm r1!, {r4-r8}
    str r1, [sp, #SOURCE]
    movs r2, #0
    mov r9, r2
    umull r10, r11, r2, r2
    umull r12, lr, r2, r2
    run_rows
2:  store_window
    ldr r0, [sp, #SUM]
    ldr r1, [sp, #SOURCE]
    ldr r2, [sp, #LIMIT]
    adds r0, #20
    str r0, [sp, #SUM]
    cmp r1, r2
    blo 1b
    close_frame
end_function kb_rsa_multiply

/* One row of a block with itself, as in bignum's sqr256.S: the limb before is doubled in place,
 * and the bit that leaves it starts the window's new word. */
.macro diagonal_row at, before, word, limb, lower:vararg
    and \word, \limb, \before, asr #31
    adcs \before, \before
    ldr r2, [r0, #\at]
    row r2, \limb, \lower, \word, \limb
    str r2, [r0, #\at]
.endm

/* A strip is a block times itself, and twice the block times the limbs above it. */
entry_point kb_rsa_square
    bl clear_sum
    add r3, r0, r2, lsl #3
    subs r3, #16
    stm r3, {r4-r7, r9-r12}         /* the last block reads past the strip before it */
    mov r8, r1
    open_frame 3f, 5
    mov r1, r8
    cmn r0, #0
    b 1f
3:  store_window
    ldr r0, [sp, #SUM]
    ldr r2, [sp, #SKIP]
    ldr r1, [sp, #SOURCE]
    add r0, #20
    sub r3, r2, #UNROLL - 4         /* the next strip is five rows shorter */
    tst r3, r3
    ite mi
    addmi r3, r2, #5
    addpl r3, #1
    str r3, [sp, #SKIP]
1:  ldm r1!, {r4-r8}
    sbc r9, r9, r9
    bic r9, r4, r9
    ldr r2, [r0]
    ldr r3, [sp, #LAST]
    umaal r2, r9, r4, r4
    str r2, [r0]
    diagonal_row 4, r4, r10, r5, r9, r4
    diagonal_row 8, r5, r11, r6, r9, r4, r10, r5
    diagonal_row 12, r6, r12, r7, r9, r4, r10, r5, r11, r6
    diagonal_row 16, r7, lr, r8, r9, r4, r10, r5, r11, r6, r12, r7
    adcs r8, r8
    add r0, #20
    sub r3, r3, r1
    tst r3, r3
    bmi 4f
    str r0, [sp, #SUM]
    str r1, [sp, #SOURCE]
    ldr r2, [sp, #SKIP]
    sub r0, r0, r2, lsl #2
    sub r1, r1, r2, lsl #2
    find_first_row
    bx r3
4:  store_window
    close_frame
end_function kb_rsa_square

/* The first five rows of a strip find its block, the quotient, limb by limb: they run with the low
 * limbs of n in the block's registers. */
entry_point kb_rsa_reduce
    ldm r1, {r1, r2, r10}
    mov r8, r1
    add r9, r0, r2, lsl #2
    movs r3, #5                     /* start so far below the sum that the strips end with it */
    adds r5, r2, #4
    udiv r5, r5, r3
    muls r5, r3
    sub r0, r9, r5, lsl #2
    open_frame 2f, 5
    cmn r0, #0
    b 1f
2:  ldm r0, {r4-r8}
    adcs r9, r4
    adcs r10, r5
    adcs r11, r6
    adcs r12, r7
    adcs lr, r8
    store_window
1:  ldr r0, [sp, #SUM]
    ldr r3, [sp, #LIMIT]
    ldr r2, [sp, #SOURCE]
    ldr r1, [sp, #INVERSE]
    teq r0, r3
    beq 3f
    ldm r2, {r4-r8}
    ldm r0, {r9-r12, lr}
    movs r2, #0                     /* and each of these rows leaves it so */
    .irp at, 0, 4, 8, 12, 16
        mul r3, r9, r1
        str r3, [r0, #\at]
        block_row
    .endr
    ldm r0!, {r4-r8}
    str r0, [sp, #SUM]
    run_rows
3:  movs r0, #0
    adcs r0, r0
    close_frame
end_function kb_rsa_reduce
