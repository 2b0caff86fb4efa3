/* ffmpeg as a child process, which takes raw frames through a pipe and writes a GIF, MP4 or WebM. */
#pragma once

#include "export/output_file.h"
#include "ui/render/canvas.h"
#include "ui/state/file_format.h"

typedef struct {
    FileFormat format;
    size_t encoder; /* counted among those of the format, the best first */
    int width, height, fps;
    size_t palette_frames;           /* for a GIF: this many come first, only to choose the colours from */
    bool (*may_go_on)(Error *error); /* asked again and again while ffmpeg is waited for; may be NULL */
} VideoSettings;

typedef struct Ffmpeg Ffmpeg;

/* Fails if the format needs ffmpeg and it is not installed. */
MUST_CHECK bool ffmpeg_check_for(FileFormat format, Error *error);

/* An ffmpeg may have been built without some, or list one whose library is only a stub. */
size_t ffmpeg_encoder_count(FileFormat format);

/* It writes the file's draft, and borrows the file. The calling thread must have SIGPIPE blocked. */
MUST_CHECK Ffmpeg *ffmpeg_start(VideoSettings settings, OutputFile *file, Error *error);

MUST_CHECK bool ffmpeg_add_frame(Ffmpeg *ffmpeg, const Canvas *canvas, Error *error);
MUST_CHECK bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error);

/* Kills it if it has not finished. */
void ffmpeg_free(Ffmpeg *ffmpeg);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ffmpeg, ffmpeg_free)
