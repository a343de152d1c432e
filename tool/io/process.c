#include "io/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/file.h"

extern char **environ;

/* A file, not a pipe: some signers ask for its size, and none has to read it. */
static FILE *as_file(const char *what, struct bytes content)
{
    FILE *file = tmpfile();
    if (!file || (content.size && fwrite(content.data, content.size, 1, file) != 1) ||
        fseek(file, 0, SEEK_SET) != 0)
        fail("%s: a temporary file cannot be written: %s", what, strerror(errno));
    return file;
}

static pid_t start(const char *what, const char *const *words, int input, const int output[2])
{
    posix_spawn_file_actions_t actions;
    char *const *arguments;
    pid_t child;

    memcpy(&arguments, &words, sizeof arguments); /* the interface lacks the const */
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, output[0]);
    posix_spawn_file_actions_addclose(&actions, output[1]);
    int error = posix_spawnp(&child, words[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail("%s: `%s` cannot be run: %s; install it, or put it on the PATH", what, words[0],
             strerror(error));
    return child;
}

struct bytes process_run(const char *what, const char *const *words, struct bytes input)
{
    FILE *file = as_file(what, input);
    struct buffer output = {0};
    uint8_t chunk[4096];
    int ends[2];
    int status;

    if (pipe(ends) != 0)
        fail("%s: %s", what, strerror(errno));
    pid_t child = start(what, words, fileno(file), ends);
    fclose(file);
    close(ends[1]);
    for (ssize_t size;
         output.size <= SMALL_FILE_MAX && (size = read(ends[0], chunk, sizeof chunk)) > 0;)
        buffer_append(&output, (struct bytes){chunk, (size_t)size});
    close(ends[0]);

    if (output.size > SMALL_FILE_MAX)
        fail("%s: it printed more than %s bytes; it should print only its result", what,
             grouped(SMALL_FILE_MAX));
    if (waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) != 0)
        fail("%s: `%s` failed, so nothing was written; see its own message", what, words[0]);
    if (!output.size)
        fail("%s: it printed nothing; it must print its result on standard output", what);
    return buffer_bytes(&output);
}
