/* A draft has no name, so it goes with the process however that ends. Where the file system has no such files
 * (NFS, FAT), it has a hidden name and a lock, and whoever next writes in that folder removes the drafts that
 * nobody has locked. */
#include "export/output_file.h"

#include "platform/files.h"
#include "replay/program/files.h"

#include <glib/gstdio.h>

#define DRAFT_PREFIX ".jvmscope-draft-"

enum { USUAL_MODE = 0666 }; /* less the umask */
enum { PRIVATE_FILE = 0600, PRIVATE_FOLDER = 0700, MOST_LINKS = 40 };

/* ---- Failing ---- */

static bool report(const char *name, int number, Error *error) {
    if (number == ENOSPC || number == EDQUOT)
        return error_set(
            error, _("Cannot write %s: the disk is full. Free some space, or choose another place."), name);
    return error_set(error, _("Cannot write %s: %s. Choose another place for it."), name, g_strerror(number));
}

bool output_file_report(OutputFile *file, int number, Error *error) {
    file->failure = number;
    return report(file->name, number, error);
}

bool output_file_lacks_room(const OutputFile *file) {
    return file->failure == ENOSPC || file->failure == EDQUOT || file->failure == EFBIG;
}

/* stdio keeps that a write has failed, but not why. One more write tells. */
bool output_check_stdout(Error *error) {
    bool has_failed = ferror(stdout);
    if (has_failed) putchar('\n');
    if (fflush(stdout) != 0) return report(_("the output"), errno, error);
    return !has_failed || report(_("the output"), EIO, error);
}

/* ---- What must not be replaced ---- */

char **output_file_inputs(const RunOptions *options) {
    g_autofree char *class_path = class_path_given(options->class_path);
    char **paths = class_path ? g_strsplit(class_path, G_SEARCHPATH_SEPARATOR_S, -1) : NULL;
    if (options->program && options->program_kind != PROGRAM_CLASS_NAME)
        option_list_add(&paths, options->program);
    option_list_extend(&paths, options->vm.arguments);
    option_list_extend(&paths, options->argument_files);
    option_list_add(&paths, "/dev/stdin");
    return paths;
}

static bool is_same_file(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool is_code(const char *path) {
    static const char *const endings[] = {".java", ".class", ".jar", ".kt", ".scala", ".groovy", NULL};
    const char *ending = strrchr(path, '.');
    g_autofree char *lower = g_ascii_strdown(ending ? ending : "", -1);
    return g_strv_contains(endings, lower);
}

static bool check_is_no_input(const OutputFile *file, char *const *inputs, Error *error) {
    struct stat old, input;
    bool is_ordinary = g_stat(file->name, &old) == 0 && S_ISREG(old.st_mode);
    for (; is_ordinary && inputs && *inputs; inputs++)
        if (g_stat(*inputs, &input) == 0 && is_same_file(&old, &input))
            return error_set(error,
                             _("Cannot write %s: it is an input of this command. Choose another name."),
                             file->name);
    return (!is_code(file->name) && !is_code(file->path)) ||
           error_set(error, _("Cannot write %s: that name is for a program's code. Choose another name."),
                     file->name);
}

/* ---- Drafts ---- */

/* An empty one may be so new that it has not been locked yet. */
static void remove_if_abandoned(const char *draft) {
    enum { SECONDS_TO_LOCK = 60 };
    int descriptor = (int)HOST_CALL(CALL_OPEN, .path = draft, .flags = O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) return;
    struct stat status;
    if (host_status(descriptor, &status) &&
        (status.st_size || time(NULL) - status.st_mtime > SECONDS_TO_LOCK) && file_try_lock(descriptor))
        g_unlink(draft);
    host_close(descriptor);
}

static void remove_abandoned_drafts(const char *folder) {
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *draft =
            g_str_has_prefix(name, DRAFT_PREFIX) ? g_build_filename(folder, name, NULL) : NULL;
        if (draft) remove_if_abandoned(draft);
    }
}

static char *new_draft_name(const char *folder) {
    g_autofree char *unique = g_uuid_string_random();
    return g_strconcat(folder, G_DIR_SEPARATOR_S DRAFT_PREFIX, unique, NULL);
}

static bool make_draft(OutputFile *file, Error *error) {
    g_autofree char *folder = file->stream >= 0 ? g_strdup(g_get_tmp_dir()) : g_path_get_dirname(file->path);
    remove_abandoned_drafts(folder);
    file->descriptor = nameless_file_open(folder, USUAL_MODE);
    if (file->descriptor < 0) {
        file->draft = new_draft_name(folder);
        file->descriptor = (int)HOST_CALL(CALL_OPEN, .path = file->draft, .flags = O_CREAT | O_EXCL | O_RDWR,
                                          .mode = USUAL_MODE);
    }
    if (file->descriptor < 0) return output_file_report(file, errno, error);
    file_try_lock(file->descriptor);
    return true;
}

/* ---- Opening ---- */

/* Unlike realpath, it also follows a link to a file that is not there yet. */
static char *follow_links(const char *name) {
    char *path = g_strdup(name);
    for (int count = 0; count < MOST_LINKS; count++) {
        g_autofree char *target = g_file_read_link(path, NULL), *folder = g_path_get_dirname(path);
        if (!target) break;
        g_free(path);
        path = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return path;
}

/* The descriptor behind a name such as /dev/stdout or /dev/fd/3, or -1. The shell may have opened it to
 * append, or may write more to it later, so even an ordinary file is then not to be replaced. */
static int inherited_descriptor(const char *name, const struct stat *status) {
    int number = descriptor_named(name);
    const int candidates[] = {number < 0 ? STDOUT_FILENO : number, STDERR_FILENO};
    struct stat opened;
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (host_status(candidates[i], &opened) && is_same_file(status, &opened)) return candidates[i];
    return -1;
}

/* Renaming would as readily replace a device, or a file that is protected. */
static bool examine_place(OutputFile *file, Error *error) {
    struct stat old;
    if (!*file->name) return output_file_report(file, ENOENT, error);
    if (g_stat(file->name, &old) != 0) return errno == ENOENT || output_file_report(file, errno, error);
    int inherited = inherited_descriptor(file->name, &old);
    if (inherited >= 0)
        file->stream = (int)HOST_CALL(CALL_DUPLICATE, .file = inherited);
    else if (S_ISFIFO(old.st_mode) || S_ISCHR(old.st_mode))
        file->stream = (int)HOST_CALL(CALL_OPEN, .path = file->name, .flags = O_WRONLY | O_NOCTTY);
    else if (S_ISREG(old.st_mode))
        return HOST_CALL(CALL_ACCESS, .path = file->path, .mode = W_OK) == 0 ||
               output_file_report(file, errno, error);
    else
        return error_set(error, _("Cannot write %s: it is not an ordinary file. Choose another name."),
                         file->name);
    return file->stream >= 0 || output_file_report(file, errno, error);
}

OutputFile *output_file_new(const char *name, char *const *inputs, Error *error) {
    g_autoptr(OutputFile) file = g_new(OutputFile, 1);
    *file = (OutputFile){g_strdup(name), follow_links(name), .descriptor = -1, .stream = -1};
    bool is_open =
        check_is_no_input(file, inputs, error) && examine_place(file, error) && make_draft(file, error);
    return is_open ? g_steal_pointer(&file) : NULL;
}

OutputFile *output_file_new_numbered(const char *name, Error *error) {
    g_autoptr(OutputFile) file = g_new(OutputFile, 1);
    *file = (OutputFile){g_strdup(name), g_strdup(name), .descriptor = -1, .stream = -1, .is_numbered = true};
    return make_draft(file, error) ? g_steal_pointer(&file) : NULL;
}

void output_file_free(OutputFile *file) {
    if (!file) return;
    if (file->draft) g_unlink(file->draft);
    host_close(file->descriptor);
    host_close(file->stream);
    g_free(file->draft);
    g_free(file->path);
    g_free(file->name);
    g_free(file);
}

/* ---- Writing and finishing ---- */

bool output_file_write(OutputFile *file, GBytes *bytes, Error *error) {
    Bytes content = {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
    return write_fully(file->descriptor, content) || output_file_report(file, errno, error);
}

/* These four fail with errno set. */

static bool copy_to_stream(const OutputFile *file) {
    uint8_t buffer[16 * KB];
    for (off_t done = 0;;) {
        int64_t count = HOST_CALL(CALL_READ_AT, file->descriptor, .offset = done, .answer = buffer,
                                  .room = sizeof buffer);
        if (count <= 0) return count == 0;
        if (!write_fully(file->stream, (Bytes){buffer, (size_t)count})) return false;
        done += count;
    }
}

/* Fails with EEXIST if the name is taken, even by another window that saves at the same time. */
static bool give_free_name(OutputFile *file, const char *path) {
    if (!file->draft) return nameless_file_link(file->descriptor, path);
    int claim =
        (int)HOST_CALL(CALL_OPEN, .path = path, .flags = O_WRONLY | O_CREAT | O_EXCL, .mode = USUAL_MODE);
    return claim >= 0 && g_close(claim, NULL) && g_rename(file->draft, path) == 0;
}

static bool replace(OutputFile *file) {
    struct stat old;
    if (g_stat(file->path, &old) != 0) return give_free_name(file, file->path);
    HOST_CALL(CALL_CHANGE_MODE, file->descriptor, .mode = old.st_mode & ACCESSPERMS);
    if (!file->draft) {
        g_autofree char *folder = g_path_get_dirname(file->path), *draft = new_draft_name(folder);
        if (!give_free_name(file, draft)) return false;
        file->draft = g_steal_pointer(&draft);
    }
    return g_rename(file->draft, file->path) == 0;
}

static bool add_numbered(OutputFile *file) {
    const char *ending = strrchr(file->path, '.');
    for (unsigned number = 1;; number++) {
        g_free(file->name);
        file->name = g_strdup_printf("%.*s-%u%s", (int)(ending - file->path), file->path, number, ending);
        if (give_free_name(file, file->name)) return true;
        if (errno != EEXIST) return false;
    }
}

/* Some file systems tell of a full disk only when they are asked to sync. */
bool output_file_finish(OutputFile *file, Error *error) {
    if (file->stream >= 0) return copy_to_stream(file) || output_file_report(file, errno, error);
    if (HOST_CALL(CALL_SYNC, .file = file->descriptor) != 0 ||
        !(file->is_numbered ? add_numbered(file) : replace(file)))
        return output_file_report(file, errno, error);
    g_clear_pointer(&file->draft, g_free);
    return true;
}

bool output_file_save(const char *path, GBytes *bytes, Error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, ACCESSPERMS) != 0) return report(path, errno, error);
    g_autoptr(OutputFile) file = g_new(OutputFile, 1);
    *file = (OutputFile){g_strdup(path), follow_links(path), .descriptor = -1, .stream = -1};
    return examine_place(file, error) && make_draft(file, error) && output_file_write(file, bytes, error) &&
           output_file_finish(file, error);
}

void output_file_save_private(const char *path, GBytes *bytes) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, PRIVATE_FOLDER);
    g_auto(Error) ignored = {0};
    g_autoptr(OutputFile) file = output_file_new(path, NULL, &ignored);
    if (!file) return;
    HOST_CALL(CALL_CHANGE_MODE, file->descriptor, .mode = PRIVATE_FILE);
    if (output_file_write(file, bytes, &ignored)) output_file_finish(file, &ignored);
}
