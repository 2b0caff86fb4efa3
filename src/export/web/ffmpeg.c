/* A page cannot start ffmpeg, so the browser's own encoders stand in for it: see web/worker/video.js. They
 * work in the background, and a film is always written by a task, which can wait for them. */
#include "export/ffmpeg.h"

#include "platform/files.h"
#include "platform/task.h"

#include <emscripten.h>

typedef enum { VIDEO_BUSY, VIDEO_READY, VIDEO_DONE, VIDEO_FAILED } VideoState;

/* clang-format off */
EM_JS(bool, video_is_possible, (const char *format), { return Module.host.canEncode(UTF8ToString(format)); })

EM_JS(void, video_start, (const char *format, int width, int height, int fps, int sample_count), {
    Module.video = Module.host.startVideo(UTF8ToString(format), width, height, fps, sample_count);
})

EM_JS(void, video_add, (const uint32_t *pixels, size_t size), { Module.video.add(HEAPU8.slice(pixels, pixels + size)); })
EM_JS(void, video_finish, (void), { Module.video.finish(); })
EM_JS(VideoState, video_state, (void), { return Module.video.state; })
EM_JS(size_t, video_size, (void), { return Module.video.bytes.length; })
EM_JS(void, video_take, (void *bytes), { HEAPU8.set(Module.video.bytes, bytes); })
EM_JS(void, video_close, (void), { Module.video = undefined; })
/* clang-format on */

struct Ffmpeg {
    FileFormat format;
    OutputFile *file;
};

static bool refuse(FileFormat format, Error *error) {
    return error_set(error, _("This browser cannot encode %s. Record a GIF instead."),
                     format_info(format)->name);
}

bool ffmpeg_check_for(FileFormat format, Error *error) {
    return format_info(format)->content != CONTENT_FILM || video_is_possible(format_info(format)->name) ||
           refuse(format, error);
}

size_t ffmpeg_encoder_count(G_GNUC_UNUSED FileFormat format) {
    return 1;
}

Ffmpeg *ffmpeg_start(VideoSettings settings, OutputFile *file, Error *error) {
    /* An earlier attempt may have left something. */
    if (HOST_CALL(CALL_TRUNCATE, file->descriptor, .length = 0) != 0 ||
        HOST_CALL(CALL_SEEK, file->descriptor, .flags = SEEK_SET) != 0) {
        output_file_report(file, errno, error);
        return NULL;
    }
    video_start(format_info(settings.format)->name, settings.width, settings.height, settings.fps,
                (int)settings.palette_frames);
    return g_memdup2(&(Ffmpeg){settings.format, file}, sizeof(Ffmpeg));
}

static bool wait_for_encoder(const Ffmpeg *ffmpeg, Error *error) {
    task_yield();
    while (video_state() == VIDEO_BUSY) task_sleep(G_TIME_SPAN_MILLISECOND);
    return video_state() != VIDEO_FAILED || refuse(ffmpeg->format, error);
}

bool ffmpeg_add_frame(Ffmpeg *ffmpeg, const Canvas *canvas, Error *error) {
    if (!wait_for_encoder(ffmpeg, error)) return false;
    video_add(canvas->pixels, (size_t)canvas->width * (size_t)canvas->height * sizeof *canvas->pixels);
    return true;
}

bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error) {
    if (!wait_for_encoder(ffmpeg, error)) return false;
    video_finish();
    if (!wait_for_encoder(ffmpeg, error)) return false;
    void *data = g_malloc(video_size());
    video_take(data);
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, video_size());
    return output_file_write(ffmpeg->file, bytes, error);
}

void ffmpeg_free(Ffmpeg *ffmpeg) {
    video_close();
    g_free(ffmpeg);
}
