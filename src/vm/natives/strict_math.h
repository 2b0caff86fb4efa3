#pragma once

#include <stdbool.h>

/* Must have succeeded before a native of StrictMath is called. It is done once for the whole process, as
 * every JDK gives the same results. */
bool strict_math_open(const char *java_home);
