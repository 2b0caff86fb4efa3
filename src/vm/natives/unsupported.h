/* What jvmscope leaves out on purpose, and how a program is told. */
#pragma once

#include "vm/types.h"

/* For a native method that has no C function. */
bool throw_missing_native(Thread *thread, const Method *method);

/* For a native library, by the name of its file. */
bool throw_missing_library(Thread *thread, const char *path);
