/* A file that appears whole or not at all. It is written as a hidden draft beside its place, and renamed. */
#pragma once

#include "base/error.h"

typedef struct {
    char *name;  /* as the user gave it */
    char *path;  /* the same, with links followed */
    char *draft; /* NULL once it has been put in place */
    int descriptor;
    bool is_numbered;
} OutputFile;

/* Makes the draft, so a place that cannot be written is found before any work is done. */
MUST_CHECK OutputFile *output_file_new(const char *name, Error *error);

/* One that replaces nothing: in the end Main.gif becomes the first of Main-1.gif, Main-2.gif... that is free.
 */
MUST_CHECK OutputFile *output_file_new_numbered(const char *name, Error *error);

/* Removes the draft, if there still is one. */
void output_file_free(OutputFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputFile, output_file_free)

/* For the calling thread, a closed pipe and a file beyond its limit are then errors with a message, and not
 * the end of the process. */
void output_file_block_signals(void);

MUST_CHECK bool output_file_write(OutputFile *file, GBytes *bytes, Error *error);

/* Puts the draft in its place, which `name` then tells. */
bool output_file_finish(OutputFile *file, Error *error);

/* Says that it cannot be written, for the reason that an errno gives. Returns false. */
bool output_file_report(const OutputFile *file, int number, Error *error);
