#include <unistd.h>

#include "board/aarch64.h"
#include "board/generate.h"
#include "board/hardware.h"
#include "export/fragment.h"
#include "export/header.h"
#include "io/file.h"

#define BANNER "/* Made by `keelboot export` from the board file; do not edit. */\n"

/* The sources are written for these two options, which a user's build will not have. A header's
 * inline functions count as unused once it is pasted into a C file. */
#define PREAMBLE                                                                                   \
    "#if defined(__GNUC__) && !defined(__clang__)\n"                                               \
    "#pragma GCC optimize(\"no-strict-aliasing\", \"no-delete-null-pointer-checks\")\n"            \
    "#endif\n#pragma GCC diagnostic ignored \"-Wunused-function\"\n#include \"keelboot.h\"\n"

/* The port has this in assembly, and only C is exported. */
#define HALT_IN_C                                                                                  \
    "\n#include \"arch/cortex-m/cortex_m.h\"\n\nvoid kb_cortex_m_halt(void)\n{\n"                  \
    "    for (;;)\n        __asm__ volatile(\"cpsid i\");\n}\n"

/* Under CMSIS's name. A start-up file's weak handler gives way, and a second one fails the link, so
 * none is left that hangs at a word which a power cut has torn. */
#define NMI_HANDLER                                                                                \
    "\nvoid NMI_Handler(void);\n\nvoid NMI_Handler(void)\n{\n    kb_cortex_m_nmi();\n}\n"

static void add_file(struct buffer *files, const char *path, const char *text)
{
    struct file_output file = {path, bytes_of_text(text_of(BANNER "%s", text)), FILE_PLAIN};

    if (file_is_foreign(path, BANNER))
        fail(
            "%s: this file is not from `keelboot export`, and would be lost; choose another folder",
            path);
    buffer_append(files, (struct bytes){(const uint8_t *)&file, sizeof file});
}

static const char *c_file(const char *folder, unsigned number)
{
    return text_of("%s/keelboot_%u.c", folder, number);
}

static int run(const struct arguments *arguments)
{
    struct board *board = board_load(option_text(arguments, "board"));
    const char *folder = arguments->operands[0];
    unsigned index = board_image_index(board, option_text(arguments, "image")), number = 1;
    struct buffer files = {0};

    if (!*folder)
        fail("export: the name of the folder is empty; give one such as keelboot");
    hardware_check(board);
    if (board_is_aarch64(board))
        fail("%s: its a64 core starts Linux, which links no library of keelboot's", board->path);

    /* The application has its own clocks and console. */
    board->speed = board->console = board->clock = NULL;
    struct source *library = library_load(
        board, text_of("%s%s%s", generate_application_config(board),
                       board_is_cortex_m(board) ? HALT_IN_C : "",
                       option_is_set(arguments, "own-nmi-handler") ? "" : NMI_HANDLER));
    struct bundle header = export_header(board, library);

    add_file(&files, text_of("%s/keelboot.h", folder), buffer_text(&header.text));
    add_file(&files, text_of("%s/keelboot.ld", folder),
             export_fragment(board, index, option_equals(arguments, "slot", "secondary")));
    for (struct bundle *each = bundle_sources(library, &header); each; each = each->next)
        add_file(&files, c_file(folder, number++),
                 text_of(PREAMBLE "%s", buffer_text(&each->text)));
    file_write_all((const struct file_output *)files.data, files.size / sizeof(struct file_output),
                   folder);

    /* An earlier export may have had more, which a build would still pick up. */
    while (!file_is_foreign(c_file(folder, number), BANNER) && unlink(c_file(folder, number)) == 0)
        number++;
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"board", "b", "FILE", "the board file", OPTION_REQUIRED},
    {"image", NULL, "NAME", "which application; the default is the first", OPTION_OPTIONAL},
    {"slot", NULL, "primary|secondary", "where it runs, with the direct strategy", OPTION_OPTIONAL},
    {"own-nmi-handler", NULL, NULL, "your NMI_Handler calls kb_cortex_m_nmi()", OPTION_OPTIONAL},
    {0},
};

const struct command command_export = {
    .name = "export",
    .summary = "Write the update library for one board, for any build to compile",
    .operands = "FOLDER",
    .example = "--board board.ini keelboot",
    .details = "Writes a few C files, keelboot.h and keelboot.ld into FOLDER. Compile the C files "
               "as they are, and link with `-T keelboot.ld` after your own script.",
    .options = options,
    .run = run,
};
