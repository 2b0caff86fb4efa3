#include "app/data_path.h"

#include "data_directory.h" /* written by the Makefile */

#include <glib.h>

char *data_path(const char *relative) {
    return g_build_filename(DATA_DIRECTORY, relative, NULL);
}
