#include "app/record/recorder.h"

#include "app/program/files.h"
#include "app/record/export.h"
#include "app/record/ffmpeg.h"
#include "app/record/record_options.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

/* In seconds. */
#define LONGEST_PAUSE 5.0 /* while the user thinks, the film does not go on for ever */
#define SHORTEST_ENDING 1.5

struct Recorder {
    Screen *screen;
    Session *session;
    Recording *shown;
    double last_time; /* of the film's last shot */

    /* While there is a thread, these are its own, but for the two atomic ones. */
    GThread *thread;
    Film *film;
    FileFormat format;
    Fonts *fonts; /* the screen's belong to the window's thread */
    OutputFile *file;
    Error error;
    _Atomic int percent;
    _Atomic bool is_done;
};

Recorder *recorder_new(Screen *screen, Session *session) {
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){.screen = screen, .session = session, .shown = &screen->view.recording};
    return recorder;
}

/* ---- Saving ---- */

static void note_progress(void *context, size_t done, size_t total) {
    Recorder *recorder = context;
    recorder->percent = (int)(100 * done / total);
}

static void *save(void *context) {
    Recorder *recorder = context;
    Export export = {.film = recorder->film,
                     .format = recorder->format,
                     .keeps_fps = recorder->screen->options->record.fps != 0,
                     .fonts = recorder->fonts,
                     .file = recorder->file,
                     .on_frame = note_progress,
                     .context = recorder};
    if (export_run(&export, &recorder->error)) output_file_finish(recorder->file, &recorder->error);
    recorder->is_done = true;
    return NULL;
}

static void start_saving(Recorder *recorder) {
    recorder->percent = recorder->shown->percent = 0;
    recorder->is_done = false;
    recorder->shown->state = RECORDING_SAVING;
    recorder->thread = g_thread_new("recorder", save, recorder);
}

/* Lets go of the recording, and says what has become of it. */
static void conclude(Recorder *recorder) {
    if (recorder->thread) g_thread_join(g_steal_pointer(&recorder->thread));
    const char *failure = recorder->error.message;
    char *notice =
        failure ? g_strdup(failure)
        : film_is_full(recorder->film)
            ? g_strdup_printf(_("The recording could not be any longer. Saved as %s"), recorder->file->name)
            : g_strdup_printf(_("Saved as %s"), recorder->file->name);
    g_free(recorder->shown->notice);
    *recorder->shown = (Recording){.notice = notice, .has_failed = failure != NULL};
    g_clear_pointer(&recorder->film, film_free);
    g_clear_pointer(&recorder->file, output_file_free);
    error_clear(&recorder->error);
}

bool recorder_update(Recorder *recorder) {
    if (!recorder->thread || (!recorder->is_done && recorder->percent == recorder->shown->percent))
        return false;
    recorder->shown->percent = recorder->percent;
    if (recorder->is_done) conclude(recorder);
    return true;
}

/* ---- Filming ---- */

/* The pointer is not recorded, so neither is what lights up under it; nor are the recorder's own controls. */
static Picture *plain_picture(const Recorder *recorder) {
    Screen plain = *recorder->screen;
    plain.view.has_pointer = plain.view.shows_help = plain.view.shows_keys = plain.view.is_running = false;
    plain.view.recording = (Recording){0};
    return screen_picture(&plain, recorder->session);
}

static double pause_until(const Recorder *recorder, double now) {
    return MIN(now - recorder->last_time, LONGEST_PAUSE);
}

static void stop(Recorder *recorder, double now) {
    recorder->film->length += MAX(pause_until(recorder, now), SHORTEST_ENDING);
    start_saving(recorder);
}

void recorder_watch(Recorder *recorder, double now, double motion) {
    if (recorder->shown->state != RECORDING_FILMING) return;
    Film *film = recorder->film;
    g_autoptr(Picture) picture = plain_picture(recorder);
    const Shot *last = film_shot(film, film->shots->len - 1);
    if (draw_list_looks_alike(picture->list, last->picture->list)) return;

    film->length += pause_until(recorder, now);
    recorder->last_time = now;
    if (!film_has_frame_between(film, last->start, film->length))
        g_array_remove_index(film->shots, film->shots->len - 1);
    film_add(film, recorder->screen, g_steal_pointer(&picture), session_model(recorder->session)->step,
             motion);
    if (film_is_full(film)) stop(recorder, now);
}

/* A window that was opened from a desktop's menu may have a current folder that is not the user's. */
static char *unnumbered_path(const Recorder *recorder) {
    const Options *options = recorder->screen->options;
    g_autofree char *folder = access(".", W_OK) == 0 ? g_get_current_dir() : g_strdup(g_get_home_dir());
    g_autofree char *stem = options->program_kind == PROGRAM_CLASS_NAME ? screen_title(recorder->screen)
                                                                        : files_stem(options->program);
    return g_strconcat(folder, G_DIR_SEPARATOR_S, stem, format_info(recorder->format)->ending, NULL);
}

static bool prepare(Recorder *recorder, Error *error) {
    if (!ffmpeg_check_for(recorder->format, error)) return false;
    if (!recorder->fonts) recorder->fonts = fonts_new(error);
    g_autofree char *path = unnumbered_path(recorder);
    if (recorder->fonts) recorder->file = output_file_new_numbered(path, error);
    return recorder->file != NULL;
}

void recorder_start(Recorder *recorder, FileFormat format, double now) {
    if (recorder->shown->state != RECORDING_CHOOSING || format == FORMAT_JVMS) return;
    const Model *model = session_model(recorder->session);
    recorder->format = format;
    if (!prepare(recorder, &recorder->error)) {
        conclude(recorder);
        return;
    }
    recorder->film =
        film_new(recorder->screen, record_options_fps(&recorder->screen->options->record, format));
    film_add(recorder->film, recorder->screen, plain_picture(recorder), model->step, 0);
    recorder->last_time = now;
    recorder->shown->state = RECORDING_FILMING;
    if (format_is_still(format)) start_saving(recorder);
}

void recorder_press(Recorder *recorder, double now) {
    Recording *shown = recorder->shown;
    g_clear_pointer(&shown->notice, g_free);
    switch (shown->state) {
    case RECORDING_IDLE: shown->state = RECORDING_CHOOSING; break;
    case RECORDING_CHOOSING: shown->state = RECORDING_IDLE; break;
    case RECORDING_FILMING: stop(recorder, now); break;
    case RECORDING_SAVING: break;
    }
}

void recorder_free(Recorder *recorder) {
    if (!recorder) return;
    if (recorder->shown->state == RECORDING_FILMING) stop(recorder, recorder->last_time);
    if (recorder->thread) {
        conclude(recorder);
        fprintf(stderr, "jvmscope: %s\n", recorder->shown->notice);
    }
    fonts_free(recorder->fonts);
    g_free(recorder);
}
