#include "ui/state/file_format.h"

/* A GIF counts time in hundredths of a second, and 25 frames divide those evenly. */
static const FormatInfo formats[FORMAT_COUNT] = {
    [FORMAT_GIF] = {"GIF", ".gif", CONTENT_FILM, 25, N_("An animation for a README or a chat")},
    [FORMAT_MP4] = {"MP4", ".mp4", CONTENT_FILM, 30, N_("A video for slides")},
    [FORMAT_WEBM] = {"WebM", ".webm", CONTENT_FILM, 30, N_("A video for the web")},
    [FORMAT_PNG] = {"PNG", ".png", CONTENT_STILL, 0, N_("This picture, as pixels")},
    [FORMAT_SVG] = {"SVG", ".svg", CONTENT_STILL, 0, N_("This picture, as shapes and text")},
    [FORMAT_JVMS] = {"JVMS", ".jvms", CONTENT_RUN, 0, N_("A file that jvmscope steps through")},
};

const FormatInfo *format_info(FileFormat format) {
    assert(format < FORMAT_COUNT);
    return &formats[format];
}
