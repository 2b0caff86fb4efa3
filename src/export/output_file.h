/* A file that appears whole or not at all, and never in place of an input. It is written as a draft in the
 * folder where it belongs, and gets its name when it is done. */
#pragma once

#include "replay/program/run_options.h"

typedef struct {
    char *name;  /* as the user gave it */
    char *path;  /* the same, with links followed */
    char *draft; /* NULL while the draft has no name, and once it has been put in place */
    int descriptor;
    int stream;  /* a pipe, a device or stdout, which cannot be replaced and gets a copy; otherwise -1 */
    int failure; /* the errno that was last reported, or 0 */
    bool is_numbered;
} OutputFile;

/* The paths of what a run with these options may read. Free them with g_strfreev. */
char **output_file_inputs(const RunOptions *options);

/* Makes the draft, so a place that cannot be written is found before any work is done. It refuses to replace
 * one of `inputs`, which may be NULL, or any source, class file or jar. A named pipe is waited for. */
MUST_CHECK OutputFile *output_file_new(const char *name, char *const *inputs, Error *error);

/* It replaces nothing: in the end Main.gif becomes the first of Main-1.gif, Main-2.gif... that is free. */
MUST_CHECK OutputFile *output_file_new_numbered(const char *name, Error *error);

/* Removes the draft, if there still is one. */
void output_file_free(OutputFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputFile, output_file_free)

/* For a writer that never seeks. A pipe then gets the bytes as they come. */
static inline int output_file_sequential(const OutputFile *file) {
    return file->stream >= 0 ? file->stream : file->descriptor;
}

MUST_CHECK bool output_file_write(OutputFile *file, GBytes *bytes, Error *error);

/* Puts the draft in its place, which `name` then tells. */
bool output_file_finish(OutputFile *file, Error *error);

/* Says that it cannot be written, for the reason that an errno gives. Returns false. */
bool output_file_report(OutputFile *file, int number, Error *error);

/* Whether that reason was a full disk, a quota or a limit on the size of files. */
bool output_file_lacks_room(const OutputFile *file);

/* A whole file at once, with its folder. It may be a copy of code, so the caller must know what it replaces.
 */
MUST_CHECK bool output_file_save(const char *path, GBytes *bytes, Error *error);

/* Saves, if it can, a file of jvmscope's own, which only the user may read. Its folder is made. */
void output_file_save_private(const char *path, GBytes *bytes);

/* Fails unless all that has been printed to stdout has been written. */
MUST_CHECK bool output_check_stdout(Error *error);
