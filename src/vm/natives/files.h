/* What the natives of java.io and java.nio share: system calls on a thread's behalf. Files 0, 1 and 2 are the
 * program's console, which need not be the process's own. Each fails as its system call does, with errno. */
#pragma once

#include "vm/natives/native_call.h"

/* As outside_call_for and file_system_ask, but they halt the VM if it cannot go on. The answer lasts as long
 * as the scope. */
int64_t file_call(Thread *thread, SystemCall call);
char *file_ask(Thread *thread, SystemCall call, size_t *size);
void file_halt_if_cut_off(Thread *thread);

int file_open(Thread *thread, const char *path, int flags, mode_t mode);
bool file_close(Thread *thread, int file);
int64_t file_seek(Thread *thread, int file, int64_t offset, int whence);

/* Reading may wait, and so let objects move: the buffer must not be in the heap. */
ssize_t file_read(Thread *thread, int file, void *buffer, size_t size);
bool file_write_all(Thread *thread, int file, Bytes bytes);

/* The same with a buffer in native memory. A negative offset means the file's position. */
ssize_t file_read_to(Thread *thread, int file, NativeAddress address, size_t size, int64_t offset);
ssize_t file_write_from(Thread *thread, int file, NativeAddress address, size_t size, int64_t offset);

/* How much can be read without waiting, or -1. */
int64_t file_available(Thread *thread, int file);

/* The status is all zeros after a failure. */
bool file_status(Thread *thread, int file, struct stat *status);
bool path_status(Thread *thread, const char *path, int flags, struct stat *status);
bool store_status(Thread *thread, const char *path, struct statvfs *status);

/* The size of an open file, or -1. */
int64_t file_size(Thread *thread, int file);

/* The strings of a text in which each is closed by NUL. The list lasts as long as the scope. */
const char **split_strings(Thread *thread, const char *text, size_t size, size_t *count);

/* The number inside a java.io.FileDescriptor. */
int file_number(const Vm *vm, Ref file_descriptor);

/* An IOException that says what errno says. */
bool throw_io_error(Thread *thread);

/* Gives what a system call gave or, if that is negative, throws. */
bool return_io_result(NativeCall *call, int64_t outcome);

/* The same for the natives of sun.nio.fs: a UnixException. */
bool throw_errno(NativeCall *call);
