#include "app/time/origin.h"

#include "app/program/files.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <unistd.h>

enum { READ_END, WRITE_END };

Origin *origin_new(const Options *options, size_t ring_size, bool has_keyboard) {
    Origin *origin = g_new(Origin, 1);
    *origin = (Origin){.options = options,
                       .ring_size = ring_size,
                       .has_keyboard = has_keyboard,
                       .journal = journal_new_with(&options->vm.file_access),
                       .pipe = {-1, -1},
                       .typed = g_string_new(NULL)};
    if (options->program_kind == PROGRAM_RECORDING)
        origin->recording = recording_file_open(options->program, &origin->error);
    else if (has_keyboard && g_unix_open_pipe(origin->pipe, FD_CLOEXEC, NULL))
        g_unix_set_fd_nonblocking(origin->pipe[WRITE_END], true, NULL);
    return origin;
}

static void close_end(Origin *origin, int end) {
    if (origin->pipe[end] >= 0) close(origin->pipe[end]);
    origin->pipe[end] = -1;
}

void origin_free(Origin *origin) {
    journal_free(origin->journal);
    g_clear_pointer(&origin->recording, recording_file_free);
    close_end(origin, WRITE_END);
    close_end(origin, READ_END);
    program_clear(&origin->program);
    error_clear(&origin->error);
    g_string_free(origin->typed, true);
    g_free(origin);
}

static void expose_class_files(Journal *journal, const char *one) {
    g_autofree char *folder = g_path_get_dirname(one);
    g_autoptr(GPtrArray) paths = files_list(folder);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_str_has_suffix(path, ".class") &&
            !g_file_test(path, G_FILE_TEST_IS_SYMLINK | G_FILE_TEST_IS_DIR))
            journal_expose(journal, path, false);
    }
}

/* Not the whole class path: that has the root of the program's package, which can be any folder above it. */
static void expose_program(const Origin *origin) {
    const Options *options = origin->options;
    const char *class_path = origin->program.class_path;
    g_autofree char *first = g_strndup(class_path, strcspn(class_path, G_SEARCHPATH_SEPARATOR_S));
    journal_expose(origin->journal, origin->program.jdk.home, true);
    if (options->program_kind == PROGRAM_SOURCE) journal_expose(origin->journal, first, false);
    if (options->program_kind == PROGRAM_JAR) journal_expose(origin->journal, options->program, false);
    if (options->program_kind == PROGRAM_CLASS_FILE) expose_class_files(origin->journal, options->program);
}

bool origin_prepare(Origin *origin, Interest interest, VmOptions *options) {
    if (!origin->is_prepared) {
        if (origin->error.message ||
            !program_prepare_while(interest, origin->options, &origin->program, &origin->error))
            return false;
        if (origin->options->vm.file_access.folder) expose_program(origin);
        origin->is_prepared = true;
    }
    *options = program_vm_options(&origin->program, origin->options);
    options->journal = origin->journal;
    options->file_access.reads_ahead = !origin->has_keyboard;
    if (origin->pipe[READ_END] >= 0) options->input = origin->pipe[READ_END];
    return true;
}

void origin_feed_input(Origin *origin) {
    if (origin->pipe[WRITE_END] < 0) return;
    ssize_t count =
        origin->typed->len ? write(origin->pipe[WRITE_END], origin->typed->str, origin->typed->len) : 0;
    if (count > 0) g_string_erase(origin->typed, 0, count);
    if (origin->is_input_over && origin->typed->len == 0) close_end(origin, WRITE_END);
}
