#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "board/settings.h"
#include "cli/command.h"
#include "io/file.h"
#include "keelboot/version.h"
#include "pki/pem.h"
#include "schemes/scheme.h"

enum { PROJECT_FILES_MAX = 10 };

struct project {
    struct file_output files[PROJECT_FILES_MAX]; /* with paths inside the project */
    size_t count;
};

/* From starter/embed.cmake, as is STARTER_BOARDS. */
static const struct {
    const char *name;
    const uint8_t *text;
} carried[] = {
#include "starter_files.inc"
};

static const char *carried_text(const char *name)
{
    for (size_t i = 0; i < KB_COUNT(carried); i++)
        if (strcmp(carried[i].name, name) == 0)
            return (const char *)carried[i].text;
    fail("init: this build of keelboot lacks %s; choose another board", name);
}

static const char *fill(const char *text, const char *blank, const char *value)
{
    const char *at = strstr(text, blank);
    return text_of("%.*s%s%s", (int)(at - text), text, value, at + strlen(blank));
}

/* The boards that starter/run-qemu.in knows. */
static bool is_emulated(const char *board)
{
    return strstr(board, "mps") || strstr(board, "virt-rv") || strcmp(board, "microbit") == 0;
}

static const char *finding_keelboot(const struct arguments *arguments)
{
    const char *url = option_text(arguments, "git");
    const char *revision = option_text(arguments, "revision");
    char folder[PATH_MAX];

    if (!url && revision)
        fail("--revision names a commit of a repository; add --git URL");
    if (!url)
        return fill(carried_text("find.cmake"), "@VERSION@",
                    text_of("%d.%d", KB_VERSION_MAJOR, KB_VERSION_MINOR));
    if (!*url || (revision && !*revision))
        fail("--%s: the value is empty; give one, or leave the option out",
             *url ? "revision" : "git");

    /* The build clones from another folder than this one. */
    if (realpath(url, folder))
        url = folder;
    return fill(
        fill(carried_text("fetch.cmake"), "@REVISION@", revision ? revision : "origin/HEAD"),
        "@URL@", url);
}

static void add_text(struct project *project, const char *name, const char *text)
{
    project->files[project->count++] = (struct file_output){name, bytes_of_text(text), FILE_PLAIN};
}

static void add_keys(struct project *project, const char *type)
{
    const struct scheme *scheme = scheme_of_type(type);
    struct bytes der = scheme->generate(scheme);
    struct key key = key_from_der("--type", der);
    scheme_require_signing(&key);
    project->files[project->count++] =
        (struct file_output){"keys/development.pem", pem_encode("PRIVATE KEY", der), FILE_SECRET};
    project->files[project->count++] =
        (struct file_output){"keys/development.pub.pem",
                             pem_encode("PUBLIC KEY", scheme->public_info(&key)), FILE_PLAIN};
}

static void write_project(struct project *project, const char *folder)
{
    for (struct file_output *file = project->files; file < project->files + project->count;
         file++) {
        struct stat status;
        file->path = text_of("%s/%s", folder, file->path);
        if (lstat(file->path, &status) == 0)
            fail("%s: the file exists, and init replaces nothing; choose a new folder", file->path);
    }
    file_write_all(project->files, project->count, text_of("%s/keys", folder));
}

static int run(const struct arguments *arguments)
{
    const char *name = option_text(arguments, "board"), *folder = arguments->operands[0];
    const char *type = option_text(arguments, "type");
    const char *board_file = carried_text(text_of("%s.ini", name));
    const struct board *board = board_parse(name, bytes_of_text(board_file));
    struct project project = {0};

    if (!*folder)
        fail("init: the name of the folder is empty; give one such as firmware");
    add_text(&project, "board.ini", board_file);
    add_text(&project, "main.c", carried_text("main.c"));
    add_text(&project, "toolchain.cmake",
             carried_text(text_of("%s.cmake", core_names[board->core])));
    add_text(&project, "CMakeLists.txt",
             fill(carried_text("CMakeLists.txt"), "@FIND_KEELBOOT@", finding_keelboot(arguments)));
    add_text(&project, "README.md", fill(carried_text("README.md"), "@BOARD@", name));
    add_text(&project, ".gitignore", carried_text("gitignore"));
    add_keys(&project, type ? type : "ed25519");
    if (is_emulated(name))
        project.files[project.count++] = (struct file_output){
            "run-qemu", bytes_of_text(fill(carried_text("run-qemu"), "@BOARD@", name)),
            FILE_SCRIPT};

    write_project(&project, folder);
    printf("%s holds a project for %s. There, run:\n\n"
           "    cmake -B build -G Ninja\n    cmake --build build\n%s",
           folder, name, is_emulated(name) ? "    ./run-qemu\n" : "");
    return EXIT_DONE;
}

static const struct option_spec options[] = {
    {"board", "b", STARTER_BOARDS, "the board to start from", OPTION_REQUIRED},
    {"type", "t", "TYPE", "the key's scheme; ed25519 if not given", OPTION_OPTIONAL},
    {"git", NULL, "URL", "fetch keelboot from here; else it must be installed", OPTION_OPTIONAL},
    {"revision", NULL, "COMMIT", "or a tag; else that repository's newest", OPTION_OPTIONAL},
    {0},
};

const struct command command_init = {
    .name = "init",
    .summary = "Start a project that builds a bootloader and a signed application",
    .operands = "FOLDER",
    .example = "--board mps2-an386 firmware",
    .details = "Writes a board file, a new key, an application and a CMake build into FOLDER. An\n"
               "existing file is never replaced.",
    .options = options,
    .run = run,
};
