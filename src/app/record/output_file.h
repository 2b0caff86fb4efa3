/* A file that appears whole or not at all. It is written as a hidden draft beside its place, and renamed. */
#pragma once

#include "base/error.h"

typedef struct {
    char *name;  /* as the user gave it */
    char *path;  /* the same, with links followed */
    char *draft; /* NULL once it has been put in place */
    int descriptor;
} OutputFile;

/* Makes the draft, so a place that cannot be written is found before any work is done. */
MUST_CHECK OutputFile *output_file_new(const char *name, Error *error);

/* Removes the draft, if there still is one. */
void output_file_free(OutputFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputFile, output_file_free)

MUST_CHECK bool output_file_write(OutputFile *file, GBytes *bytes, Error *error);

/* Puts the draft in place of whatever has that name. */
MUST_CHECK bool output_file_replace(OutputFile *file, Error *error);

/* Replaces nothing: Main.gif becomes the first of Main-1.gif, Main-2.gif... that is free, and so does `name`.
 */
MUST_CHECK bool output_file_add_numbered(OutputFile *file, Error *error);

/* Says that it cannot be written, for the reason that an errno gives. Returns false. */
bool output_file_report(const OutputFile *file, int number, Error *error);
