/* The kinds of file that can be recorded. The command line, the Record menu and the encoder share this list.
 */
#pragma once

#include "base/common.h"

typedef enum { FORMAT_GIF, FORMAT_MP4, FORMAT_WEBM, FORMAT_PNG, FORMAT_SVG, FORMAT_COUNT } FileFormat;

typedef struct {
    const char *name, *ending;
    int usual_fps;       /* 0 for a still */
    const char *purpose; /* not yet translated */
} FormatInfo;

const FormatInfo *format_info(FileFormat format);

static inline bool format_is_still(FileFormat format) {
    return format_info(format)->usual_fps == 0;
}
