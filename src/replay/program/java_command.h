/* The call of the real `java` that matches ours. */
#pragma once

#include "replay/program/program.h"

/* Its options: the Serial collector, the interpreter, and the heap spelt out in full, since HotSpot's
 * defaults depend on the machine. A heap too small for HotSpot is left out. The array frees its strings. */
GPtrArray *java_command_options(const RunOptions *options);

/* The whole command, with the log of collections, quoted for a shell. A source file is compiled first,
 * because `java Main.java` would run the compiler in the heap that is to be watched. `program` is NULL until
 * it has been prepared. Free it with g_free. */
char *java_command_line(const RunOptions *options, const Program *program);

/* Whether the heap is smaller than any that HotSpot accepts. */
bool java_command_lacks_heap(const RunOptions *options);
