#include "viewer/data_path.h"

#include "data_directory.h" /* written by the Makefile */
#include "platform/process.h"

/* The directory is the checkout, or for an installed executable a path from its own folder. */
char *data_path(const char *relative) {
    g_autofree char *path = g_build_filename(DATA_DIRECTORY, relative, NULL);
    g_autofree char *executable = process_executable();
    g_autofree char *folder = executable ? g_path_get_dirname(executable) : NULL;
    return g_canonicalize_filename(path, folder);
}
