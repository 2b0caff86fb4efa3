#include "app/data_path.h"

#include "data_directory.h" /* written by the Makefile */

#include <SDL_filesystem.h>
#include <glib.h>

/* The directory is the checkout, or for an installed executable a path from its own folder. */
char *data_path(const char *relative) {
    g_autofree char *path = g_build_filename(DATA_DIRECTORY, relative, NULL);
    char *executable_folder = SDL_GetBasePath();
    char *absolute = g_canonicalize_filename(path, executable_folder);
    SDL_free(executable_folder);
    return absolute;
}
