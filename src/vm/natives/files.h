/* What the natives of java.io and java.nio share: reading and writing a file descriptor. 0, 1 and 2 are the
 * program's console, which need not be the process's own. Each fails as its system call does, with errno. */
#pragma once

#include "vm/natives/native_call.h"

#include <sys/types.h>

int file_open(Thread *thread, const char *path, int flags, mode_t mode);
void file_close(Vm *vm, int descriptor);

/* Reading may wait, and so let objects move: the buffer must not be in the heap. */
ssize_t file_read(Thread *thread, int descriptor, void *buffer, size_t size);
bool file_write_all(Thread *thread, int descriptor, Bytes bytes);

/* The names in a folder, sorted, so that a program does the same on every file system. NULL with errno. */
GPtrArray *file_list(const char *path);

/* The number inside a java.io.FileDescriptor. */
int file_number(const Vm *vm, Ref file_descriptor);

/* An IOException that says what errno says. */
bool throw_io_error(Thread *thread);

/* Gives what a system call gave or, if that is negative, throws. */
bool return_io_result(NativeCall *call, int64_t outcome);
