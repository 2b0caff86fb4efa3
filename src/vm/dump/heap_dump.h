/* Heap dumps that the program or its flags ask for. They are files of the program's, written only once
 * however often the run is repeated. For a dump of a VM that has stopped, see vm_dump_heap. */
#pragma once

#include "vm/threads/thread.h"

/* -XX:+HeapDumpOnOutOfMemoryError, which is for the first error of a run only. */
void heap_dump_on_out_of_memory(Thread *thread, const char *message);

/* It replaces no file. False with errno. */
MUST_CHECK bool heap_dump_to_file(Thread *thread, const char *path);
