#include "app/data_path.h"

#include "data_directory.h" /* written by the Makefile: the checkout, or where an installed executable finds its share */

#include <SDL_filesystem.h>
#include <glib.h>

char *data_path(const char *relative) {
    g_autofree char *path = g_build_filename(DATA_DIRECTORY, relative, NULL);
    char *executable_folder = SDL_GetBasePath();
    char *absolute = g_canonicalize_filename(path, executable_folder);
    SDL_free(executable_folder);
    return absolute;
}
