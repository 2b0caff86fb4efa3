#include "vm/natives/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void close_descriptor(gpointer descriptor) {
    close(GPOINTER_TO_INT(descriptor));
}

void file_close(Vm *vm, int descriptor) {
    world_release(vm, GINT_TO_POINTER(descriptor));
}

int file_open(Thread *thread, const char *path, int flags, mode_t mode) {
    if (flags & (O_CREAT | O_TRUNC)) world_before_change(thread);
    int descriptor = open(path, flags | O_CLOEXEC, mode);
    if (descriptor >= 0) world_own(thread->vm, GINT_TO_POINTER(descriptor), close_descriptor);
    return descriptor;
}

ssize_t file_read(Thread *thread, int descriptor, void *buffer, size_t size) {
    return descriptor == STDIN_FILENO ? world_read_input(thread, buffer, size)
                                      : read(descriptor, buffer, size);
}

bool file_write_all(Thread *thread, int descriptor, Bytes bytes) {
    if (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) {
        return world_write_output(thread->vm, descriptor == STDERR_FILENO ? STREAM_ERR : STREAM_OUT, bytes);
    }
    world_before_change(thread);
    return write_fully(descriptor, bytes);
}

static gint compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *file_list(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder) return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));) g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

int file_number(const Vm *vm, Ref file_descriptor) {
    return field_get(vm, file_descriptor, "fd").i;
}

bool throw_io_error(Thread *thread) {
    return throw_new(thread, "java/io/IOException", "%s",
                     errno == EBADF ? "Stream Closed" : g_strerror(errno));
}

bool return_io_result(NativeCall *call, int64_t outcome) {
    return outcome >= 0 ? return_long(call, outcome) : throw_io_error(call->thread);
}
