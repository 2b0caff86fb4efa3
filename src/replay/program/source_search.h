/* Finds the source of a class that runs: among those that were compiled, near the class path, in a library's
 * jar of sources, or in the JDK's src.zip. */
#pragma once

#include "replay/program/program.h"

/* `path` is from the root of the packages. Gives the lines, or NULL. Free them with g_strfreev. */
char **source_search(const Program *program, const char *encoding, const char *path, bool may_be_jdks);
