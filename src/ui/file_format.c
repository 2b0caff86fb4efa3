#include "ui/file_format.h"

#include <glib/gi18n.h>

/* A GIF counts time in hundredths of a second, and 25 frames divide those evenly. */
static const FormatInfo formats[FORMAT_COUNT] = {
    [FORMAT_GIF] = {"GIF", ".gif", 25, N_("An animation for a README or a chat")},
    [FORMAT_MP4] = {"MP4", ".mp4", 30, N_("A video for slides")},
    [FORMAT_WEBM] = {"WebM", ".webm", 30, N_("A video for the web")},
    [FORMAT_PNG] = {"PNG", ".png", 0, N_("This picture, as pixels")},
    [FORMAT_SVG] = {"SVG", ".svg", 0, N_("This picture, as shapes and text")},
};

const FormatInfo *format_info(FileFormat format) {
    assert(format < FORMAT_COUNT);
    return &formats[format];
}
