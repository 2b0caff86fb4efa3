#include "export/encode.h"

#include "export/ffmpeg.h"
#include "platform/files.h"
#include "ui/render/svg.h"

/* 2.9 MB for ten seconds at 1280x720. A shorter GIF may be as large as that. */
#define GIF_BYTES_PER_SECOND 290e3
#define GIF_USUAL_PIXELS (1280.0 * 720)
#define GIF_USUAL_SECONDS 10.0

enum { MOST_COLORFUL_SAMPLES = 16, MOTION_SAMPLES = 6 };

/* ---- Stills ---- */

static GBytes *encode_still(const Export *export, Error *error) {
    const Film *film = export->film;
    const Shot *shot = film_shot(film, 0);
    if (export->format == FORMAT_SVG)
        return svg_encode(shot->picture->list, film->width, film->height, shot->scale);
    g_autoptr(Canvas) canvas = canvas_new(film->width, film->height);
    film_paint(film, (FilmPosition){.progress = 1}, canvas, export->fonts);
    return png_file_encode(canvas, error);
}

static bool write_still(const Export *export, Error *error) {
    g_autoptr(GBytes) bytes = encode_still(export, error);
    return bytes && output_file_write(export->file, bytes, error);
}

/* ---- A GIF's colours ---- */

static bool note_colors(GHashTable *seen, const DrawList *list) {
    guint known = g_hash_table_size(seen);
    for (size_t i = 0; i < list->items->len; i++) {
        const Item *item = draw_list_item(list, i);
        Color color = item->style.fill.alpha ? item->style.fill : item->style.stroke;
        g_hash_table_add(
            seen, GUINT_TO_POINTER(item->kind << 24 | color.red << 16 | color.green << 8 | color.blue));
    }
    return g_hash_table_size(seen) > known;
}

/* To choose from all frames, ffmpeg would have to hold them all. These few have the same colours: each shot
 * that brings a new one, and some in which things are half faded. */
static GArray *palette_samples(const Film *film) {
    GArray *samples = g_array_new(false, false, sizeof(FilmPosition));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    size_t count = film->shots->len;
    for (size_t i = 0; i < count && samples->len < MOST_COLORFUL_SAMPLES; i++)
        if (note_colors(seen, film_shot(film, i)->picture->list))
            g_array_append_vals(samples, &(FilmPosition){i, .progress = 1}, 1);
    for (size_t i = 1; i < count; i += count / MOTION_SAMPLES + 1)
        g_array_append_vals(samples, &(FilmPosition){i, .progress = 0.4F}, 1);
    return samples;
}

/* ---- Video ---- */

static bool send_frames(const Export *export, const GArray *samples, Canvas *canvas, Ffmpeg *ffmpeg,
                        Error *error) {
    const Film *film = export->film;
    size_t sample_count = samples ? samples->len : 0, total = MAX(film_frames_before(film, film->length), 1);
    FilmPosition painted = {.shot = SIZE_MAX};
    for (size_t i = 0; i < sample_count + total; i++) {
        size_t frame = i - MIN(i, sample_count);
        FilmPosition position =
            i < sample_count ? g_array_index(samples, FilmPosition, i) : film_position(film, frame);
        export->on_frame(export->context, frame, total);
        if (position.shot != painted.shot || position.progress != painted.progress ||
            position.dissolved != painted.dissolved)
            film_paint(film, position, canvas, export->fonts);
        painted = position;
        if (!ffmpeg_add_frame(ffmpeg, canvas, error)) return false;
    }
    return true;
}

static bool encode_video(const Export *export, size_t encoder, Error *error) {
    const Film *film = export->film;
    bool is_gif = export->format == FORMAT_GIF;
    size_t unit = export->format == FORMAT_MP4 ? 2 : 1; /* H.264 keeps one colour for each 2x2 pixels */
    g_autoptr(Canvas) canvas =
        canvas_new((int)align_up((size_t)film->width, unit), (int)align_up((size_t)film->height, unit));
    g_autoptr(GArray) samples = is_gif ? palette_samples(film) : NULL;
    VideoSettings settings = {export->format,   encoder,   canvas->width,
                              canvas->height,   film->fps, is_gif ? samples->len : 0,
                              export->may_go_on};
    g_autoptr(Ffmpeg) ffmpeg = ffmpeg_start(settings, export->file, error);
    return ffmpeg && send_frames(export, samples, canvas, ffmpeg, error) && ffmpeg_finish(ffmpeg, error);
}

/* Only trying an encoder tells whether it works, and one that does not fails at its first frame. */
static bool write_video(const Export *export, Error *error) {
    export->file->failure = 0;
    for (size_t encoder = 0; !encode_video(export, encoder, error); encoder++) {
        if (encoder + 1 == ffmpeg_encoder_count(export->format) || export->file->failure ||
            (export->may_go_on && !export->may_go_on(error)))
            return false;
        error_clear(error);
    }
    return true;
}

/* ---- A GIF's size ---- */

/* The size of the draft, as a multiple of what is reasonable. */
static double gif_excess(const Export *export) {
    const Film *film = export->film;
    double area = MAX(1, film->width * film->height / GIF_USUAL_PIXELS);
    struct stat draft = {0};
    host_status(export->file->descriptor, &draft);
    return (double)draft.st_size / (GIF_BYTES_PER_SECOND * MAX(film->length, GIF_USUAL_SECONDS) * area);
}

/* A GIF pays for each changed pixel. Fewer colours gain little and blur the text, so frames are dropped. */
static bool write_small_gif(const Export *export, Error *error) {
    static const int lower_rates[] = {20, 10, 5}; /* these too divide the hundredths of a second evenly */
    if (!write_video(export, error)) return false;
    Film film = *export->film;
    Export again = *export;
    again.film = &film;
    for (size_t i = 0; i < G_N_ELEMENTS(lower_rates) && gif_excess(export) > 1; i++) {
        bool is_enough = gif_excess(export) * lower_rates[i] <= film.fps;
        if (!is_enough && i + 1 < G_N_ELEMENTS(lower_rates)) continue;
        film.fps = lower_rates[i];
        if (!write_video(&again, error)) return false;
    }
    return true;
}

/* ---- Any format ---- */

bool export_run(const Export *export, Error *error) {
    signals_block_for_writes();
    if (format_is_still(export->format)) return write_still(export, error);
    return export->format == FORMAT_GIF && !export->keeps_fps ? write_small_gif(export, error)
                                                              : write_video(export, error);
}

static void show_frame(void *progress, size_t done, size_t total) {
    progress_show_bar(progress, done, total);
}

bool export_to_file(const Film *film, FileFormat format, const Screen *screen, OutputFile *file,
                    Progress *progress, Error *error) {
    Export export = {film,       format,  screen->options.fps != 0, screen->fonts, file, progress_check,
                     show_frame, progress};
    return export_run(&export, error) && progress_check(error) && output_file_finish(file, error);
}
