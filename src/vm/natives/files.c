#include "vm/natives/files.h"

#include "vm/outside/mappings.h"

#include <errno.h>
#include <unistd.h>

static void halt_if_cut_off(Thread *thread) {
    Vm *vm = thread->vm;
    if (tracer_has_lost_viewer(&vm->tracer)) vm_halt(thread, END_EXITED, 0);
    if (!vm->outside.trouble) return;
    g_string_assign(vm->failure, vm->outside.trouble);
    vm_halt(thread, END_FAILED, 1);
}

int64_t file_call(Thread *thread, SystemCall call) {
    int64_t result = outside_call(thread->vm, call);
    if (result < 0) halt_if_cut_off(thread);
    return result;
}

char *file_ask(Thread *thread, SystemCall call, size_t *size) {
    char *answer = outside_ask(thread->vm, call, size);
    if (!answer) halt_if_cut_off(thread);
    return answer ? scope_keep(thread, answer) : NULL;
}

int file_open(Thread *thread, const char *path, int flags, mode_t mode) {
    return (int)file_call(thread, (SystemCall){CALL_OPEN, .path = path, .flags = flags, .mode = mode});
}

void file_close(Thread *thread, int file) {
    file_call(thread, (SystemCall){CALL_CLOSE, .file = file});
}

int64_t file_seek(Thread *thread, int file, int64_t offset, int whence) {
    return file_call(thread, (SystemCall){CALL_SEEK, file, .offset = offset, .flags = whence});
}

ssize_t file_read(Thread *thread, int file, void *buffer, size_t size) {
    if (file == STDIN_FILENO) return world_read_input(thread, buffer, size);
    mappings_before_read(thread->vm, file);
    return file_call(thread, (SystemCall){CALL_READ, file, .answer = buffer, .room = size});
}

ssize_t file_read_at(Thread *thread, int file, void *buffer, size_t size, int64_t offset) {
    mappings_before_read(thread->vm, file);
    return file_call(thread,
                     (SystemCall){CALL_READ_AT, file, .offset = offset, .answer = buffer, .room = size});
}

bool file_write_all(Thread *thread, int file, Bytes bytes) {
    if (file == STDOUT_FILENO || file == STDERR_FILENO)
        return world_write_output(thread->vm, file == STDERR_FILENO ? STREAM_ERR : STREAM_OUT, bytes);
    if (file_call(thread, (SystemCall){CALL_WRITE, file, .data = bytes}) < 0) return false;
    mappings_after_write(thread->vm, file, -1, bytes);
    return true;
}

ssize_t file_write_at(Thread *thread, int file, Bytes bytes, int64_t offset) {
    ssize_t count = file_call(thread, (SystemCall){CALL_WRITE_AT, file, .offset = offset, .data = bytes});
    if (count > 0) mappings_after_write(thread->vm, file, offset, (Bytes){bytes.data, (size_t)count});
    return count;
}

static bool fill_in(Thread *thread, SystemCall call, void *status, size_t size) {
    call.answer = memset(status, 0, size);
    call.room = size;
    return file_call(thread, call) >= 0;
}

bool file_status(Thread *thread, int file, struct stat *status) {
    return fill_in(thread, (SystemCall){CALL_STATUS, .file = file}, status, sizeof *status);
}

bool path_status(Thread *thread, const char *path, int flags, struct stat *status) {
    return fill_in(thread, (SystemCall){CALL_STATUS, .path = path, .flags = flags}, status, sizeof *status);
}

bool store_status(Thread *thread, const char *path, struct statvfs *status) {
    return fill_in(thread, (SystemCall){CALL_STORE_STATUS, .path = path}, status, sizeof *status);
}

int64_t file_size(Thread *thread, int file) {
    struct stat status;
    return file_status(thread, file, &status) ? status.st_size : -1;
}

const char **split_strings(Thread *thread, const char *text, size_t size, size_t *count) {
    GPtrArray *strings = g_ptr_array_sized_new(1);
    for (const char *at = text; at < text + size; at += strlen(at) + 1) g_ptr_array_add(strings, (void *)at);
    *count = strings->len;
    return scope_keep(thread, g_ptr_array_free(strings, false));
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
