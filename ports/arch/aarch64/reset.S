/* The first instructions, after a reset or after firmware that leaves the MMU off. */
#include "arch/aarch64/aarch64.inc"

#define MPIDR_AFFINITY   0xffffff
#define CPACR_SIMD       (3 << 20)
#define CPTR_EL2_SIMD    0x33ff     /* the reserved ones, and no trap on SIMD */
#define HCR_EL2_PLAIN    (1 << 31)  /* EL1 is AArch64; no host extensions */

    .section .vectors.plain, "ax", %progbits
    .global kb_plain_vectors
kb_plain_vectors:
    msr     daifset, #0xf
    mrs     x0, mpidr_el1
    tst     x0, #MPIDR_AFFINITY
    b.ne    kb_core_halt

    address_of x0, exceptions
    compare_with_el2 x1
    b.hi    3f                      /* kb_core_prepare() says why EL3 will not do */
    b.eq    1f
    msr     vbar_el1, x0
    mov     x0, #CPACR_SIMD
    msr     cpacr_el1, x0
    b       2f
1:  msr     vbar_el2, x0
    mov     x0, #CPTR_EL2_SIMD
    msr     cptr_el2, x0
    mov     x0, #HCR_EL2_PLAIN
    msr     hcr_el2, x0
2:  translation_off

    /* What is written with the cache off must not be hidden by a stale line once it is on. */
3:  address_of x0, kb_ram_start
    address_of x1, kb_stack_top
    each_line ivac, x0, x1
    mov     sp, x1

    address_of x0, kb_data_start
    address_of x1, kb_data_load
    address_of x2, kb_data_end
    b       5f
4:  ldr     x3, [x1], #8
    str     x3, [x0], #8
5:  cmp     x0, x2
    b.lo    4b

    address_of x0, kb_bss_start
    address_of x2, kb_zeroed_end
    b       7f
6:  str     xzr, [x0], #8
7:  cmp     x0, x2
    b.lo    6b

    address_of x18, kb_bss_end      /* the shadow stack */
    bl      main
    b       kb_core_halt

/* Every exception halts, also in the kernel until it has set its own table. */
    .section .text.exceptions, "ax", %progbits
    .balign 2048
exceptions:
    .rept   16
    .balign 128
    b       kb_core_halt
    .endr

/* _Noreturn void kb_core_halt(void)
 *
 * Only a reset leaves it: a glitch that skips one jump lands on the next. */
function kb_core_halt
1:  msr     daifset, #0xf
    wfi
    b       1b
    b       1b
end_function kb_core_halt
