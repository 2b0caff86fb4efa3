#include "vm/natives/files.h"

#include "platform/system.h"
#include "vm/natives/unsafe_guard.h"
#include "vm/schedule/control.h"

void file_halt_if_cut_off(Thread *thread) {
    Vm *vm = thread->vm;
    if (tracer_has_lost_viewer(&vm->tracer)) vm_halt(thread, END_STEP_LIMIT, 0);
    if (!vm->outside.failure) return;
    g_string_assign(vm->failure, vm->outside.failure);
    vm_halt(thread, END_FAILED, 1);
}

int64_t file_call(Thread *thread, SystemCall call) {
    int64_t result = outside_call_for(thread, call);
    if (result < 0) file_halt_if_cut_off(thread);
    bool transfers = call.kind == CALL_READ || call.kind == CALL_READ_AT || call.kind == CALL_WRITE ||
                     call.kind == CALL_WRITE_AT;
    scheduler_charge_work(thread, WORK_SYSTEM_CALL, transfers ? (uint64_t)MAX(result, 0) : 0);
    return result;
}

char *file_ask(Thread *thread, SystemCall call, size_t *size) {
    char *answer =
        file_system_ask(outside_files(&(OutsideFiles){.vm = thread->vm, .thread = thread}), call, size);
    if (!answer) file_halt_if_cut_off(thread);
    scheduler_charge_work(thread, WORK_SYSTEM_CALL, 0);
    return answer ? scope_keep(thread, answer) : NULL;
}

/* The names of the console mean the program's, and not the process's. */
int file_open(Thread *thread, const char *path, int flags, mode_t mode) {
    static const char *const console[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int file = STDIN_FILENO; file <= STDERR_FILENO && !(flags & O_EXCL); file++) {
        if (g_strcmp0(path, console[file]) == 0) return file;
    }
    flags &= ~O_DIRECT; /* Java aligns its buffers by addresses that are made up */
    return (int)file_call(thread, (SystemCall){CALL_OPEN, .path = path, .flags = flags, .mode = mode});
}

bool file_close(Thread *thread, int file) {
    return file_call(thread, (SystemCall){CALL_CLOSE, .file = file}) == 0 || errno == EINTR;
}

int64_t file_seek(Thread *thread, int file, int64_t offset, int whence) {
    return file_call(thread, (SystemCall){CALL_SEEK, file, .offset = offset, .flags = whence});
}

static ssize_t read_input(Thread *thread, void *buffer, size_t size) {
    control_note_effect(thread);
    if (!thread->vm->options.is_searched) return os_read_input(thread, buffer, size);
    Bytes left = control_take_input(thread, size);
    if (left.size) memcpy(buffer, left.data, MIN(size, left.size));
    return (ssize_t)MIN(size, left.size);
}

ssize_t file_read(Thread *thread, int file, void *buffer, size_t size) {
    if (file == STDIN_FILENO) return read_input(thread, buffer, size);
    return file_call(thread, (SystemCall){CALL_READ, file, .answer = buffer, .room = size});
}

bool file_write_all(Thread *thread, int file, Bytes bytes) {
    if (file != STDOUT_FILENO && file != STDERR_FILENO)
        return file_call(thread, (SystemCall){CALL_WRITE, file, .data = bytes}) >= 0;
    Stream stream = file == STDERR_FILENO ? STREAM_ERR : STREAM_OUT;
    control_note_output(thread, stream, bytes);
    return os_write_output(thread->vm, stream, bytes);
}

/* The buffer may be a mapped file, so only as much of it counts as written as was read. */
ssize_t file_read_to(Thread *thread, int file, NativeAddress address, size_t size, int64_t offset) {
    const NativeMemory *memory = &thread->vm->native_memory;
    const MemoryBlock *block = native_memory_find(memory, address, size);
    if (!native_memory_may_access(thread, address, size, ACCESS_READ) || (size && !block->is_writable))
        return fail_with(EFAULT);
    bool is_indirect = size && (block->mapping || file == STDIN_FILENO);
    void *buffer = is_indirect ? scope_keep(thread, g_malloc(size)) : native_memory_pointer(memory, address);
    ssize_t count = offset < 0 ? file_read(thread, file, buffer, size)
                               : file_call(thread, (SystemCall){CALL_READ_AT, file, .offset = offset,
                                                                .answer = buffer, .room = size});
    if (count <= 0 || !is_indirect) return count;
    if (!native_memory_may_access(thread, address, (size_t)count, ACCESS_WRITE)) return fail_with(EFAULT);
    memcpy(native_memory_pointer(memory, address), buffer, (size_t)count);
    return count;
}

ssize_t file_write_from(Thread *thread, int file, NativeAddress address, size_t size, int64_t offset) {
    if (!native_memory_may_access(thread, address, size, ACCESS_READ)) return fail_with(EFAULT);
    Bytes bytes = {native_memory_pointer(&thread->vm->native_memory, address), size};
    if (offset < 0) return size == 0 || file_write_all(thread, file, bytes) ? (ssize_t)size : -1;
    return file_call(thread, (SystemCall){CALL_WRITE_AT, file, .offset = offset, .data = bytes});
}

int64_t file_available(Thread *thread, int file) {
    if (file == STDIN_FILENO && thread->vm->options.is_searched)
        return (int64_t)control_take_input(thread, 0).size;
    if (file == STDIN_FILENO) return MAX(os_available_input(thread->vm), 0);
    struct stat status;
    if (!file_status(thread, file, &status)) return -1;
    int64_t count =
        S_ISREG(status.st_mode) ? -1 : file_call(thread, (SystemCall){CALL_AVAILABLE, .file = file});
    if (count >= 0) return count;
    int64_t position = file_seek(thread, file, 0, SEEK_CUR);
    return position < 0 ? -1 : MAX(status.st_size - position, 0);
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
    return throw_new(thread, "java/io/IOException", "%s", g_strerror(errno));
}

bool return_io_result(NativeCall *call, int64_t outcome) {
    return outcome >= 0 ? return_long(call, outcome) : throw_io_error(call->thread);
}

bool throw_errno(NativeCall *call) {
    return throw_object(call->thread,
                        call_new(call->thread, "sun/nio/fs/UnixException", "(I)V", errno_to_linux(errno)));
}
