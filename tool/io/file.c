#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 64 << 10, KEY_FILE_MAX = 64 << 10, GENERATED_FILE_MAX = 64 << 20 };

static _Noreturn void fail_too_large(const char *path, size_t limit)
{
    fail("%s: the file is larger than the limit of %s bytes; check that it is the right one", path,
         grouped(limit));
}

struct bytes file_read(const char *path, size_t limit)
{
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    struct stat status;
    if (file < 0 || fstat(file, &status))
        fail("%s: cannot read: %s", path, strerror(errno));
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > limit)
        fail_too_large(path, limit);

    struct buffer content = {allocate(expected + READ_STEP + 1), 0, expected + READ_STEP + 1};
    for (ssize_t count = 1; count;) {
        count = read(file, buffer_fill(&content, 0, READ_STEP), READ_STEP);
        if (count < 0)
            fail("%s: cannot read: %s", path, strerror(errno));
        content.size -= READ_STEP - (size_t)count;
        if (content.size > limit)
            fail_too_large(path, limit);
    }
    close(file);
    buffer_text(&content);
    return buffer_bytes(&content);
}

/* The functions that return int give 0, or the errno of what went wrong. */
static int write_all(int file, struct bytes content)
{
    while (content.size) {
        ssize_t count = write(file, content.data, content.size);
        if (count < 0)
            return errno;
        content = bytes_from(content, (size_t)count);
    }
    return 0;
}

/* Pipes and devices cannot be replaced. */
static int write_in_place(const char *path, struct bytes content)
{
    int file = open(path, O_WRONLY);
    if (file < 0)
        return errno;
    int error = write_all(file, content);
    return close(file) ? errno : error;
}

static int publish_new(const char *draft, const char *path)
{
    if (link(draft, path) == 0)
        return 0;
    /* Some file systems, such as FAT, have no links: claim the name, then move in. */
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    return file < 0 || close(file) || rename(draft, path) ? errno : 0;
}

static int publish_over(const char *draft, const char *path)
{
    return rename(draft, path) ? errno : 0;
}

static int write_through_draft(const char *path, struct bytes content, mode_t mode,
                               int (*publish)(const char *draft, const char *path))
{
    const char *slash = strrchr(path, '/');
    struct buffer name = {0};
    buffer_printf(&name, "%.*s.keelboot-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path);
    char *draft = (char *)name.data;

    /* Signals wait until the draft is gone. Passing a file size limit becomes a plain error. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    signal(SIGXFSZ, SIG_IGN);

    int file = mkstemp(draft);
    int error = file < 0 ? errno : write_all(file, content);
    if (file >= 0) {
        fchmod(file, mode); /* where it fails, the file system has no modes */
        if (!error && fsync(file))
            error = errno;
        if (close(file) && !error)
            error = errno;
        if (!error)
            error = publish(draft, path);
        unlink(draft);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static int replace(const char *path, const struct stat *status, struct bytes content)
{
    if (status->st_size <= KEY_FILE_MAX && access(path, R_OK) == 0 &&
        strstr((const char *)file_read(path, KEY_FILE_MAX).data, "PRIVATE KEY-----"))
        fail("%s: the file holds a private key, which is never overwritten; name another output",
             path);
    char target[PATH_MAX]; /* a symbolic link stays one */
    if (access(path, W_OK) || !realpath(path, target))
        return errno;
    return write_through_draft(target, content, status->st_mode & ACCESSPERMS, publish_over);
}

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

void file_write(const char *path, struct bytes content)
{
    struct stat status;
    int error;
    if (is_standard_output(path)) {
        file_flush_standard_output();
        error = write_all(STDOUT_FILENO, content);
        path = "standard output";
    } else if (stat(path, &status)) {
        error = write_through_draft(path, content, default_mode(), publish_over);
    } else if (S_ISREG(status.st_mode)) {
        error = replace(path, &status, content);
    } else {
        error = write_in_place(path, content);
    }
    if (error)
        fail("%s: cannot write: %s", path, strerror(error));
}

void file_write_secret(const char *path, struct bytes content)
{
    if (is_standard_output(path)) {
        file_write(path, content);
        return;
    }
    int error = write_through_draft(path, content, S_IRUSR | S_IWUSR, publish_new);
    if (error == EEXIST)
        fail("%s: the file exists, and a key is never written over one; choose another name", path);
    if (error)
        fail("%s: cannot write: %s", path, strerror(error));
}

void file_make_folder(const char *path)
{
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] && path[end] != '/')
            continue;
        const char *folder = text_of("%.*s", (int)end, path);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            fail("%s: cannot make this folder: %s; choose another", folder, strerror(errno));
    }
}

bool file_is_foreign(const char *path, const char *banner)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           !bytes_start_with(file_read(path, GENERATED_FILE_MAX), bytes_of_text(banner));
}

void file_keep_private(const char *path)
{
    umask(S_IRWXG | S_IRWXO);
    if (chmod(path, S_IRUSR | S_IWUSR) != 0 && errno != ENOENT)
        fail("%s: it would hold a private key, and cannot be closed to others: %s; choose another "
             "folder",
             path, strerror(errno));
}

void file_protect_input(const char *input, const char *output)
{
    struct stat from, to;
    if (input && output && stat(input, &from) == 0 && stat(output, &to) == 0 &&
        S_ISREG(from.st_mode) && from.st_dev == to.st_dev && from.st_ino == to.st_ino)
        fail("%s: the output would replace the input %s; name another output", output, input);
}

void file_flush_standard_output(void)
{
    if (fflush(stdout) || ferror(stdout))
        fail("standard output: cannot write: %s", strerror(errno));
}
