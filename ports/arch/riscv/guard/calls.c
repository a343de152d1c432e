/* Keeps calls through a pointer inside the bootloader's code. A glitch can put one structure in the
 * place of another, and the address of a slot is then taken for a function.
 *
 * Link-time optimisation makes one assembly file of all the C, and this macro comes first in it. It
 * stands for the instruction of the same name, at which ra and t0 are free. Every trap halts. */
__asm__(".macro jalr target\n"
        "    lla     ra, kb_code_start\n"
        "    lla     t0, kb_code_end\n"
        "    bltu    \\target, ra, .Lstray\\@\n"
        "    bltu    \\target, t0, .Lcall\\@\n"
        ".Lstray\\@:\n"
        "    unimp\n"
        ".Lcall\\@:\n"
        "    c.jalr  \\target\n"
        ".endm");

typedef int kb_file_is_not_empty;
