#include "platform/files.h"

#define FIRST_ROOM (4 * KB)
enum { FIRST_FILE = STDERR_FILENO + 1 };

bool system_call_changes(const SystemCall *call) {
    return call->kind >= CALL_WRITE || (call->kind == CALL_OPEN && call->flags & (O_CREAT | O_TRUNC));
}

/* ---- Answers ---- */

int64_t system_call_answer(const SystemCall *call, const void *data, size_t size) {
    if (size > call->room) return fail_with(ERANGE);
    if (size) memcpy(call->answer, data, size);
    return (int64_t)size;
}

int64_t system_call_answer_status(const SystemCall *call, const FileStatus *status) {
    return system_call_answer(call, status, MIN(call->room, sizeof *status));
}

static gint compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Sorted, so that a program does the same on every file system. */
int64_t system_call_answer_names(const SystemCall *call, GPtrArray *names) {
    g_ptr_array_sort(names, compare_names);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) g_string_append_c(g_string_append(list, names->pdata[i]), '\0');
    return system_call_answer(call, list->str, list->len);
}

char *file_system_ask(FileSystem *system, SystemCall call, size_t *size) {
    for (call.room = FIRST_ROOM;; call.room *= 8) {
        g_autofree char *answer = call.answer = g_malloc(call.room + 1);
        int64_t result = system->make(system, &call);
        if (result < 0 && errno == ERANGE) continue;
        if (result < 0) return NULL;
        answer[result] = '\0';
        if (size) *size = (size_t)result;
        return g_steal_pointer(&answer);
    }
}

/* ---- Descriptors ---- */

void descriptors_init(Descriptors *descriptors, FileSystem *system) {
    *descriptors = (Descriptors){system, g_array_new(false, false, sizeof(int))};
}

static int64_t close_file(Descriptors *descriptors, int file) {
    int number = descriptors_get(descriptors, file);
    if (file < FIRST_FILE || number < 0) return 0;
    descriptors_set(descriptors, file, -1);
    return FILE_SYSTEM_CALL(descriptors->system, CALL_CLOSE, .file = number);
}

void descriptors_clear(Descriptors *descriptors) {
    for (guint file = 0; file < descriptors->numbers->len; file++) close_file(descriptors, (int)file);
    g_array_unref(descriptors->numbers);
}

int descriptors_get(const Descriptors *descriptors, int file) {
    return (guint)file < descriptors->numbers->len ? g_array_index(descriptors->numbers, int, file) : -1;
}

void descriptors_set(Descriptors *descriptors, int file, int number) {
    while (descriptors->numbers->len <= (guint)file) g_array_append_vals(descriptors->numbers, &(int){-1}, 1);
    g_array_index(descriptors->numbers, int, file) = number;
}

int descriptors_first_free(const Descriptors *descriptors) {
    int file = FIRST_FILE;
    while (descriptors_get(descriptors, file) >= 0) file++;
    return file;
}

int64_t system_call_make(const SystemCall *call, Descriptors *descriptors) {
    if (call->kind == CALL_FACT) return system_call_answer(call, call->data.data, call->data.size);
    if (call->kind == CALL_END) return 0;
    if (call->kind == CALL_CLOSE) return close_file(descriptors, call->file);
    SystemCall own = *call;
    own.file = descriptors_get(descriptors, call->file);
    int64_t result = descriptors->system->make(descriptors->system, &own);
    bool has_opened = call->kind == CALL_OPEN || call->kind == CALL_DUPLICATE || call->kind == CALL_REOPEN;
    if (result < 0 || !has_opened) return result;
    int file = descriptors_first_free(descriptors);
    descriptors_set(descriptors, file, (int)result);
    return file;
}
