/* A kernel that has an arm64 Image's header, prints one line, and sleeps. It runs anywhere. */
#define UART_DATA 0x09000000

    .global _start
_start:
    b       1f
    .word   0
    .quad   0               /* text offset */
    .quad   3 << 20         /* size in memory */
    .quad   0, 0, 0, 0      /* flags, and reserved */
    .ascii  "ARM\x64"
    .word   0

1:  adr     x1, line
    mov     x2, #UART_DATA
2:  ldrb    w3, [x1], #1
    cbz     w3, 3f
    str     w3, [x2]
    b       2b
3:  wfi
    b       3b

line:
    .asciz  "stand-in: running\n"
