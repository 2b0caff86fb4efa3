/* The kinds of file that can be recorded. The command line, Record menu and encoder share them. */
#pragma once

#include "base/common.h"

typedef enum {
    FORMAT_GIF,
    FORMAT_MP4,
    FORMAT_WEBM,
    FORMAT_PNG,
    FORMAT_SVG,
    FORMAT_JVMS,
    FORMAT_COUNT
} FileFormat;

/* A run is its events, and has no picture. */
typedef enum { CONTENT_FILM, CONTENT_STILL, CONTENT_RUN } FileContent;

typedef struct {
    const char *name, *ending;
    FileContent content;
    int usual_fps;       /* of a film */
    const char *purpose; /* not yet translated */
} FormatInfo;

const FormatInfo *format_info(FileFormat format);

static inline bool format_is_still(FileFormat format) {
    return format_info(format)->content == CONTENT_STILL;
}
