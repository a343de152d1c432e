/* The sections of a bootloader. `keelboot configure` writes the script that includes this one: it
 * defines the regions CODE and RAM, and names the first instructions. */
ENTRY(kb_entry)

SECTIONS
{
    .vectors : { kb_entry = .; *(.vectors.*) } > CODE

    /* RAM is never executed, so the bank that holds the bootloader cannot be programmed. */
    .text : { *(.text .text.* .ram_text .rodata .rodata.*) . = ALIGN(8); } > CODE

    /* Never empty, or it would lose its load address, and a raw binary would reach up to RAM. */
    .data : ALIGN(8) {
        kb_data_start = .;
        *(.data .data.*)
        . = ALIGN(8);
        QUAD(0)
        kb_data_end = .;
    } > RAM AT > CODE
    kb_data_load = LOADADDR(.data);

    .bss (NOLOAD) : {
        . = ALIGN(8);
        kb_bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(8);
        kb_zeroed_end = .;
        *(.noinit.*)
        kb_bss_end = .;
    } > RAM

    kb_ram_start = ORIGIN(RAM);
    kb_stack_top = ORIGIN(RAM) + LENGTH(RAM);

    /DISCARD/ : { *(.eh_frame) }
}
