#include "base/data_path.h"

#include "data_directory.h" /* written by the Makefile */
#include "platform/process.h"

#ifndef BUILT_DIRECTORY /* which make install defines */
#define BUILT_DIRECTORY "."
#endif

/* The directory is the checkout, or for an installed executable a path from its own folder. */
static char *path_in(const char *directory, const char *relative) {
    g_autofree char *path = g_build_filename(directory, relative, NULL);
    g_autofree char *executable = process_executable();
    g_autofree char *folder = executable ? g_path_get_dirname(executable) : NULL;
    return g_canonicalize_filename(path, folder);
}

char *data_path(const char *relative) {
    return path_in(DATA_DIRECTORY, relative);
}

char *built_path(const char *relative) {
    return path_in(BUILT_DIRECTORY, relative);
}
