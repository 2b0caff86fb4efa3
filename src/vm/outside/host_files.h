/* The machine's own file system. Its numbers for open files are the process's descriptors. */
#pragma once

#include "vm/outside/system_call.h"

FileSystem *host_files(void);

/* The same, but a call that would wait for a pipe or a terminal fails with EAGAIN, so that a VM can be
 * stopped meanwhile. */
FileSystem *host_files_without_waiting(void);

/* As in `java`, a write of this thread's to a closed pipe, or beyond the limit on a file's size, then only
 * fails, and it can open as many files as the system allows. */
void host_files_prepare_thread(void);

/* Who creates files, and which permissions are withheld from them. */
Owner host_files_user(void);
bool host_files_is_in_group(gid_t group);
mode_t host_files_mask(void);
