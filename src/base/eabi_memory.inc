/* Clang calls memcpy() and memset() by the names of Arm's run-time ABI. A digit after the name
 * promises an alignment, which these have no use for. */
#ifdef __clang__
.macro name_as name, function
    .global \name, \name\()4, \name\()8
    .thumb_set \name, \function
    .thumb_set \name\()4, \function
    .thumb_set \name\()8, \function
.endm

    .section .text.memset, "ax", %progbits
    .thumb_func
clear:                              /* (to, size) */
    movs    r2, #0
    .thumb_func
fill:                               /* (to, size, value) */
    movs    r3, r1
    movs    r1, r2
    movs    r2, r3
    b       memset

    name_as __aeabi_memcpy, memcpy
    name_as __aeabi_memset, fill
    name_as __aeabi_memclr, clear
#endif
