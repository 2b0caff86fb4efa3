/* The call of the real `java` that matches ours. */
#pragma once

#include "app/options.h"

/* Its options: the Serial collector, the interpreter, and the heap spelt out in full, since HotSpot's
 * defaults depend on the machine. A heap that is too small for HotSpot is left out. The array frees its
 * strings. */
GPtrArray *java_command_options(const Options *options);

/* Whether the heap is smaller than any that HotSpot accepts. */
bool java_command_lacks_heap(const Options *options);
