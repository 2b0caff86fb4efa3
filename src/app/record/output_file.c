#include "app/record/output_file.h"

#include "base/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_MODE = 0666 }; /* less the umask */

bool output_file_report(const OutputFile *file, int number, Error *error) {
    if (number == ENOSPC || number == EDQUOT)
        return error_set(error,
                         _("Cannot write %s: the disk is full. Free some space, or choose another place."),
                         file->name);
    return error_set(error, _("Cannot write %s: %s. Choose another place for it."), file->name,
                     g_strerror(number));
}

/* Renaming would as readily replace a device, or a file that is protected. */
static bool check_replaceable(const OutputFile *file, Error *error) {
    struct stat old;
    if (stat(file->path, &old) != 0) return errno == ENOENT || output_file_report(file, errno, error);
    if (!S_ISREG(old.st_mode))
        return error_set(error, _("Cannot write %s: it is not an ordinary file. Choose another name."),
                         file->name);
    return access(file->path, W_OK) == 0 || output_file_report(file, errno, error);
}

static bool make_draft(OutputFile *file, Error *error) {
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autofree char *draft = g_build_filename(folder, ".jvmscope-XXXXXX", NULL);
    file->descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, USUAL_MODE);
    if (file->descriptor < 0) return output_file_report(file, errno, error);
    file->draft = g_steal_pointer(&draft);
    return true;
}

OutputFile *output_file_new(const char *name, Error *error) {
    g_autoptr(OutputFile) file = g_new(OutputFile, 1);
    char *target = realpath(name, NULL);
    *file = (OutputFile){g_strdup(name), g_strdup(target ? target : name), .descriptor = -1};
    free(target);
    return check_replaceable(file, error) && make_draft(file, error) ? g_steal_pointer(&file) : NULL;
}

OutputFile *output_file_new_numbered(const char *name, Error *error) {
    g_autoptr(OutputFile) file = g_new(OutputFile, 1);
    *file = (OutputFile){g_strdup(name), g_strdup(name), .descriptor = -1, .is_numbered = true};
    return make_draft(file, error) ? g_steal_pointer(&file) : NULL;
}

void output_file_free(OutputFile *file) {
    if (!file) return;
    if (file->descriptor >= 0) close(file->descriptor);
    if (file->draft) unlink(file->draft);
    g_free(file->draft);
    g_free(file->path);
    g_free(file->name);
    g_free(file);
}

void output_file_block_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

bool output_file_write(OutputFile *file, GBytes *bytes, Error *error) {
    Bytes content = {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
    return write_fully(file->descriptor, content) || output_file_report(file, errno, error);
}

/* Some file systems tell of a full disk only when they are asked to sync. */
static bool put_in_place(OutputFile *file, Error *error) {
    if (fsync(file->descriptor) != 0 || rename(file->draft, file->path) != 0)
        return output_file_report(file, errno, error);
    g_clear_pointer(&file->draft, g_free);
    return true;
}

static bool replace(OutputFile *file, Error *error) {
    struct stat old;
    if (stat(file->path, &old) == 0) fchmod(file->descriptor, old.st_mode & ACCESSPERMS);
    return put_in_place(file, error);
}

/* Creating the file is what claims a name, even against another window that records at the same time. */
static bool add_numbered(OutputFile *file, Error *error) {
    const char *ending = strrchr(file->name, '.');
    int claim = -1;
    for (unsigned number = 1; claim < 0; number++) {
        g_free(file->path);
        file->path = g_strdup_printf("%.*s-%u%s", (int)(ending - file->name), file->name, number, ending);
        claim = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, USUAL_MODE);
        if (claim < 0 && errno != EEXIST) return output_file_report(file, errno, error);
    }
    close(claim);
    g_free(file->name);
    file->name = g_strdup(file->path);
    if (put_in_place(file, error)) return true;
    unlink(file->path);
    return false;
}

bool output_file_finish(OutputFile *file, Error *error) {
    return file->is_numbered ? add_numbered(file, error) : replace(file, error);
}
