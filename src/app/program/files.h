/* Small things to do with files and paths. Free each `char *` with g_free. */
#pragma once

#include "base/error.h"

MUST_CHECK bool files_check_readable(const char *path, Error *error);
MUST_CHECK GBytes *files_read(const char *path, Error *error);

/* Whether there is such a file, and it has more bytes than `limit`. */
bool files_is_larger(const char *path, size_t limit);

/* The paths of what is in a folder, sorted; none if it is no folder. */
GPtrArray *files_list(const char *folder);

/* Removes a file, or a folder with all that is in it. Links are not followed. */
void files_remove_tree(const char *path);

/* "Main" for src/Main.java. */
char *files_stem(const char *path);

/* The folder that `package` (a relative path) starts from if it ends in `folder`; NULL if they do not match.
 */
char *files_package_root(const char *folder, const char *package);
