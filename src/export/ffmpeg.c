#include "export/ffmpeg.h"
#include "platform/files.h"
#include "platform/process.h"
#include "platform/task.h"

/* One palette for the whole film, and no dithering: flat colours stay flat and text stays sharp, and a frame
 * stores only the pixels that have changed. */
#define GIF_FILTER                                                            \
    "split[samples][frames];[samples]trim=end_frame=%zu,palettegen[palette];" \
    "[frames]trim=start_frame=%zu,setpts=PTS-STARTPTS[film];"                 \
    "[film][palette]paletteuse=dither=none:diff_mode=rectangle"

/* Players take video of this size to be BT.709, whereas ffmpeg would convert by BT.601 and shift the hues. */
#define VIDEO_COLORS                                                                 \
    "-vf scale=out_color_matrix=bt709:flags=bilinear+accurate_rnd -pix_fmt yuv420p " \
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"

#define MP4_FILE " -movflags +faststart -f mp4"
#define VPX_SPEED " -deadline realtime -cpu-used 8 -g 300"

/* A draft may have no name, so ffmpeg inherits it. */
#define DRAFT_DESCRIPTOR 3

enum { MOST_ENCODERS = 3 };

static const char *const video_encoders[FORMAT_COUNT][MOST_ENCODERS + 1] = {
    [FORMAT_MP4] = {"libx264 -preset veryfast -crf 18" MP4_FILE, "libopenh264 -b:v 8M -g 300" MP4_FILE,
                    "mpeg4 -q:v 2 -g 300" MP4_FILE},
    [FORMAT_WEBM] = {"libvpx-vp9" VPX_SPEED " -row-mt 1 -tune-content screen -crf 22 -b:v 0 -f webm",
                     "libvpx" VPX_SPEED " -crf 10 -b:v 8M -f webm"},
};

struct Ffmpeg {
    VideoSettings settings;
    OutputFile *file;
    PipedChild child;
    GString *complaints;
};

bool ffmpeg_check_for(FileFormat format, Error *error) {
    g_autofree char *path = g_find_program_in_path("ffmpeg");
    return path || format_info(format)->content != CONTENT_FILM ||
           error_set(
               error,
               _("%s is written by ffmpeg, which is not installed. Install the package ffmpeg, or record "
                 "a PNG or an SVG, which need none."),
               format_info(format)->name);
}

/* ---- Starting ---- */

size_t ffmpeg_encoder_count(FileFormat format) {
    return format == FORMAT_GIF ? 1 : g_strv_length((char **)video_encoders[format]);
}

static char *encoder_options(VideoSettings settings) {
    if (settings.format == FORMAT_GIF)
        return g_strdup_printf("-filter_complex " GIF_FILTER " -f gif", settings.palette_frames,
                               settings.palette_frames);
    return g_strconcat(VIDEO_COLORS " -c:v ", video_encoders[settings.format][settings.encoder], NULL);
}

static char **command_line(VideoSettings settings) {
    g_autofree char *encoder = encoder_options(settings);
    g_autofree char *line = g_strdup_printf(
        "ffmpeg -v error -xerror -y -f rawvideo -pixel_format %s -video_size %dx%d -framerate %d -i pipe:0 "
        "-fflags +bitexact %s file:/dev/fd/%d",
        G_BYTE_ORDER == G_LITTLE_ENDIAN ? "bgra" : "argb", settings.width, settings.height, settings.fps,
        encoder, DRAFT_DESCRIPTOR);
    return g_strsplit(line, " ", -1);
}

Ffmpeg *ffmpeg_start(VideoSettings settings, OutputFile *file, Error *error) {
    /* An earlier attempt may have left something. */
    if (HOST_CALL(CALL_TRUNCATE, .file = file->descriptor) != 0) {
        output_file_report(file, errno, error);
        return NULL;
    }
    g_auto(GStrv) words = command_line(settings);
    g_autoptr(GError) failure = NULL;
    Ffmpeg ffmpeg = {.settings = settings, .file = file};
    if (!child_start(&ffmpeg.child, words, file->descriptor, DRAFT_DESCRIPTOR, &failure)) {
        error_set(error, _("ffmpeg cannot be started: %s. Install it again."), failure->message);
        return NULL;
    }
    ffmpeg.complaints = g_string_new(NULL);
    return g_memdup2(&ffmpeg, sizeof ffmpeg);
}

/* ---- Feeding and ending ---- */

static bool poll_ffmpeg(Ffmpeg *ffmpeg, Error *error) {
    task_yield();
    child_poll(&ffmpeg->child, ffmpeg->complaints);
    return !ffmpeg->settings.may_go_on || ffmpeg->settings.may_go_on(error);
}

/* The errno of a write that ffmpeg has complained of, or 0. */
static int write_failure(const Ffmpeg *ffmpeg) {
    static const int known[] = {ENOSPC, EDQUOT, EFBIG, EIO};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (strstr(ffmpeg->complaints->str, g_strerror(known[i]))) return known[i];
    return 0;
}

static bool report_failure(const Ffmpeg *ffmpeg, Error *error) {
    const char *complaints = ffmpeg->complaints->str;
    if (write_failure(ffmpeg)) return output_file_report(ffmpeg->file, write_failure(ffmpeg), error);
    if (!*complaints)
        return error_set(error,
                         _("ffmpeg stopped before it had written %s. Try a smaller size, or another format."),
                         ffmpeg->file->name);
    g_autofree char *first_line = g_utf8_make_valid(complaints, (gssize)strcspn(complaints, "\n"));
    return error_set(error,
                     _("ffmpeg could not write %s, and says \"%s\". Try another format, or another ffmpeg."),
                     ffmpeg->file->name, first_line);
}

/* ffmpeg may end with status 0 after it has failed to write the end of a file, so a complaint about that
 * counts. Any other is only a warning, from a library or a wrapper. */
static bool conclude(Ffmpeg *ffmpeg, bool has_all_frames, Error *error) {
    child_end_input(&ffmpeg->child);
    while (ffmpeg->child.errors >= 0)
        if (!poll_ffmpeg(ffmpeg, error)) return false;
    bool is_whole = child_wait(&ffmpeg->child) && has_all_frames && !write_failure(ffmpeg) &&
                    !strstr(ffmpeg->complaints->str, "Error writing trailer") &&
                    HOST_CALL(CALL_SEEK, ffmpeg->file->descriptor, .flags = SEEK_END) > 0;
    return is_whole || report_failure(ffmpeg, error);
}

bool ffmpeg_add_frame(Ffmpeg *ffmpeg, const Canvas *canvas, Error *error) {
    size_t size = (size_t)canvas->width * (size_t)canvas->height * sizeof *canvas->pixels;
    for (size_t done = 0; done < size;) {
        if (!poll_ffmpeg(ffmpeg, error)) return false;
        int64_t count = HOST_CALL(CALL_WRITE, ffmpeg->child.input,
                                  .data = {(const uint8_t *)canvas->pixels + done, size - done});
        if (count < 0 && errno != EAGAIN) return conclude(ffmpeg, false, error);
        done += (size_t)MAX(count, 0);
    }
    return true;
}

bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error) {
    return conclude(ffmpeg, true, error);
}

void ffmpeg_free(Ffmpeg *ffmpeg) {
    if (!ffmpeg) return;
    child_clear(&ffmpeg->child);
    g_string_free(ffmpeg->complaints, true);
    g_free(ffmpeg);
}
