#include "arch/aarch64/aarch64.inc"

/* void kb_aarch64_flush(uintptr_t address, size_t size) */
function kb_aarch64_flush
    add     x1, x0, x1
    each_line civac, x0, x1
    ret
end_function kb_aarch64_flush

/* _Noreturn void kb_aarch64_enter(uintptr_t tree, uintptr_t kernel)
 *
 * Turns the MMU and the caches off, wipes the bootloader's RAM, which holds the translation tables
 * and the stack, and starts the kernel with the tree in x0. Every other register is zero, but for
 * x4, the kernel's address. */
function kb_aarch64_enter
    mov     x4, x1
    translation_off
    address_of x1, kb_ram_start     /* both are multiples of 16 */
    address_of x2, kb_stack_top
    each_line civac, x1, x2
1:  stp     xzr, xzr, [x1], #16
    cmp     x1, x2
    b.lo    1b
    dsb     sy
    ic      iallu
    dsb     sy
    isb

    .irp    n, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24
    mov     x\n, #0
    .endr
    .irp    n, 25, 26, 27, 28, 29, 30
    mov     x\n, #0
    .endr
    .irp    n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23
    movi    v\n\().2d, #0
    .endr
    .irp    n, 24, 25, 26, 27, 28, 29, 30, 31
    movi    v\n\().2d, #0
    .endr
    br      x4
end_function kb_aarch64_enter
