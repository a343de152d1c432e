/* memory.c for images of many megabytes. LD1 and ST1 of byte lanes take any alignment, in device
 * memory too. */
#include "base/kernel.inc"

function memcpy
    mov     x3, x0
    b       2f
1:  ld1     {v0.16b-v3.16b}, [x1], #64
    st1     {v0.16b-v3.16b}, [x3], #64
2:  subs    x2, x2, #64
    b.hs    1b
    adds    x2, x2, #64
    b.eq    4f
3:  ldrb    w4, [x1], #1
    strb    w4, [x3], #1
    subs    x2, x2, #1
    b.ne    3b
4:  ret
end_function memcpy

function memset
    cbz     x2, 2f
1:  subs    x2, x2, #1
    strb    w1, [x0, x2]
    b.ne    1b
2:  ret
end_function memset

function memcmp
    mov     x3, x0
    mov     w0, #0
1:  cbz     x2, 2f
    ldrb    w0, [x3], #1
    ldrb    w4, [x1], #1
    sub     x2, x2, #1
    subs    w0, w0, w4
    b.eq    1b
2:  ret
end_function memcmp
