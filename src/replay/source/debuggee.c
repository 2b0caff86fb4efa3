#include "replay/source/debuggee.h"

#include "platform/files.h"
#include "replay/source/source.h"

enum { READ_END, WRITE_END };

Debuggee *debuggee_new(const RunOptions *options, size_t ring_size, bool has_keyboard) {
    Debuggee *debuggee = g_new(Debuggee, 1);
    *debuggee = (Debuggee){.options = options,
                           .ring_size = ring_size,
                           .has_keyboard = has_keyboard,
                           .journal = journal_new_with(&options->vm.file_access),
                           .failures = g_array_new(false, false, sizeof(uint64_t)),
                           .pipe = {-1, -1},
                           .typed = g_string_new(NULL)};
    checkpoints_init(&debuggee->checkpoints);
    if (options->program_kind == PROGRAM_RECORDING)
        debuggee->recording = recording_file_open(options->program, &debuggee->error);
    else if (has_keyboard)
        pipe_open(debuggee->pipe);
    /* A live source tells the error of a recording that has not opened, as it tells javac's. */
    debuggee->source_type = debuggee->recording ? &recorded_source : &live_source;
    return debuggee;
}

static void close_end(Debuggee *debuggee, int end) {
    host_close(debuggee->pipe[end]);
    debuggee->pipe[end] = -1;
}

void debuggee_free(Debuggee *debuggee) {
    checkpoints_clear(&debuggee->checkpoints);
    journal_free(debuggee->journal);
    g_clear_pointer(&debuggee->recording, recording_file_free);
    close_end(debuggee, WRITE_END);
    close_end(debuggee, READ_END);
    program_clear(&debuggee->program);
    error_clear(&debuggee->error);
    g_string_free(debuggee->typed, true);
    g_array_unref(debuggee->failures);
    g_free(debuggee);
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
static void expose_program(const Debuggee *debuggee) {
    const RunOptions *options = debuggee->options;
    const char *class_path = debuggee->program.class_path;
    g_autofree char *first = g_strndup(class_path, strcspn(class_path, G_SEARCHPATH_SEPARATOR_S));
    journal_expose(debuggee->journal, debuggee->program.jdk.home, true);
    if (options->program_kind == PROGRAM_SOURCE) journal_expose(debuggee->journal, first, false);
    if (options->program_kind == PROGRAM_JAR) journal_expose(debuggee->journal, options->program, false);
    if (options->program_kind == PROGRAM_CLASS_FILE) expose_class_files(debuggee->journal, options->program);
}

bool debuggee_prepare(Debuggee *debuggee, Cancellable cancellable, VmOptions *options) {
    if (!debuggee->is_prepared) {
        if (debuggee->error.message ||
            !program_prepare_while(cancellable, debuggee->options, &debuggee->program, &debuggee->error))
            return false;
        if (debuggee->options->vm.file_access.folder) expose_program(debuggee);
        if (!debuggee->has_keyboard) program_print_notes(&debuggee->program);
        debuggee->is_prepared = true;
    }
    *options = program_vm_options(&debuggee->program, debuggee->options);
    options->journal = debuggee->journal;
    options->file_access.reads_ahead = !debuggee->has_keyboard;
    if (debuggee->pipe[READ_END] >= 0) options->input = debuggee->pipe[READ_END];
    return true;
}

/* Only once the pipe has taken all else, so an endless input is read no faster than the program does. */
static bool take_redirected(Debuggee *debuggee) {
    RedirectedInput *input = debuggee->options->input;
    if (!input || debuggee->typed->len || debuggee->is_input_over) return false;
    Bytes more = redirected_input_read(input, debuggee->redirected_count, &debuggee->is_input_over);
    g_string_append_len(debuggee->typed, (const char *)more.data, (gssize)more.size);
    debuggee->redirected_count += more.size;
    return more.size || debuggee->is_input_over;
}

bool debuggee_feed_input(Debuggee *debuggee) {
    if (debuggee->pipe[WRITE_END] < 0) return false;
    bool has_fed = false;
    do {
        Bytes typed = {(const uint8_t *)debuggee->typed->str, debuggee->typed->len};
        gssize count =
            typed.size ? (gssize)HOST_CALL(CALL_WRITE, debuggee->pipe[WRITE_END], .data = typed) : 0;
        if (count > 0) g_string_erase(debuggee->typed, 0, count);
        has_fed |= count > 0;
    } while (take_redirected(debuggee));
    bool is_over = debuggee->is_input_over && debuggee->typed->len == 0;
    if (is_over) close_end(debuggee, WRITE_END);
    return has_fed || is_over;
}

/* ---- Failures ---- */

/* How many lie before that step. */
static guint count_failures(const Debuggee *debuggee, uint64_t step) {
    guint count = debuggee->failures->len;
    while (count > 0 && g_array_index(debuggee->failures, uint64_t, count - 1) >= step) count--;
    return count;
}

void debuggee_note_failure(Debuggee *debuggee, uint64_t step) {
    GArray *failures = debuggee->failures;
    if (failures->len == 0 || g_array_index(failures, uint64_t, failures->len - 1) < step)
        g_array_append_val(failures, step);
}

uint64_t debuggee_next_failure(const Debuggee *debuggee, uint64_t after) {
    guint index = count_failures(debuggee, after + 1);
    return index < debuggee->failures->len ? g_array_index(debuggee->failures, uint64_t, index) : UINT64_MAX;
}

void debuggee_forget_failures(Debuggee *debuggee, uint64_t from) {
    g_array_set_size(debuggee->failures, count_failures(debuggee, from));
}
