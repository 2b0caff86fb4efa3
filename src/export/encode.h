/* Turns a film into the draft of a file. It touches nothing but its arguments, so any thread may do it. */
#pragma once

#include "export/film.h"
#include "export/output_file.h"
#include "export/progress.h"

typedef struct {
    const Film *film; /* a still is its first shot */
    FileFormat format;
    bool keeps_fps; /* otherwise a GIF that comes out too large is made again with fewer frames */
    Fonts *fonts;
    OutputFile *file;

    bool (*may_go_on)(Error *error); /* may be NULL; failing stops the export */
    void (*on_frame)(void *context, size_t done, size_t total);
    void *context;
} Export;

MUST_CHECK bool export_run(const Export *export, Error *error);

/* For a command: the same with a bar of progress and Ctrl+C, and it puts the file in its place. */
MUST_CHECK bool export_to_file(const Film *film, FileFormat format, const Screen *screen, OutputFile *file,
                               Progress *progress, Error *error);
