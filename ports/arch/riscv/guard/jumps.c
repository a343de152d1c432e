/* Puts a trap behind each jump of the C code. A skipped jump would otherwise run into whatever lies
 * next, such as another loop of a copy, with a word of the image for its size.
 *
 * The macros take effect as the one in calls.c does. The assembler widens a c.j that is too short.
 */
__asm__(".macro j target\n"
        "    c.j     \\target\n"
        "    unimp\n"
        ".endm\n"
        ".macro jr target\n"
        "    c.jr    \\target\n"
        "    unimp\n"
        ".endm\n"
        ".macro tail target\n"
        "    jump    \\target, t1\n"
        "    unimp\n"
        ".endm\n"
        ".macro ret\n"
        "    jr      ra\n"
        ".endm");

typedef int kb_file_is_not_empty;
