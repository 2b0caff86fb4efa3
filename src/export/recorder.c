#include "export/recorder.h"

#include "export/encode.h"
#include "export/ffmpeg.h"
#include "export/pair_shots.h"
#include "export/run_writer.h"
#include "platform/files.h"
#include "platform/task.h"
#include "viewer/anonymous.h"

/* In seconds. */
#define LONGEST_PAUSE 5.0 /* while the user thinks, the film does not go on for ever */
#define SHORTEST_ENDING 1.5
#define FOLLOWING_TIME 0.25 /* within which the second of two runs counts as moving with the first */

#define SHARE_TO_TRY 0.75 /* of a film that has found no room */

static bool has_failed_on_closing;

struct Recorder {
    Screen *screen;
    Session *session;
    Recording *shown;
    double last_time; /* of the film's last shot */

    Recorder *beside;       /* that of a second run, which is filmed too; or NULL */
    size_t side, last_side; /* its own, and the one that has begun the film's last shot */
    bool is_film_of_pair;
    PairShots shots;
    Display display; /* of the whole window, with the scale of a half */

    RunWriter *run; /* while the run is being run again into a file */
    uint64_t first_step, last_step;
    bool is_ended_by_user;
    bool is_done; /* with the run, or with the task */

    /* While there is a task, these are its own, but for the atomic one. */
    Task *task;
    Film *film;
    FileFormat format;
    Fonts *fonts; /* the screen's belong to the window's thread */
    OutputFile *file;
    Error error;
    double encoded_share; /* of the film, as far as the last attempt came */
    _Atomic int percent;
};

static Recorder *recorder_new(Screen *screen, Session *session) {
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){.screen = screen, .session = session, .shown = &screen->view.recording};
    return recorder;
}

/* ---- Saving ---- */

static void note_progress(void *context, size_t done, size_t total) {
    Recorder *recorder = context;
    recorder->percent = (int)(100 * done / total);
    recorder->encoded_share = (double)(done + 1) / (double)total;
}

static bool write_film(Recorder *recorder) {
    error_clear(&recorder->error);
    Export export = {.film = recorder->film,
                     .format = recorder->format,
                     .keeps_fps = recorder->screen->options.fps != 0,
                     .fonts = recorder->fonts,
                     .file = recorder->file,
                     .on_frame = note_progress,
                     .context = recorder};
    return export_run(&export, &recorder->error) && output_file_finish(recorder->file, &recorder->error);
}

/* A file that is only cut off may not play, so ever shorter films are encoded until one fits. */
static bool write_beginning(Recorder *recorder) {
    Film *film = recorder->film;
    double length = film->length;
    while (output_file_lacks_room(recorder->file) && film_frames_before(film, film->length) > 1) {
        film->length *= recorder->encoded_share * SHARE_TO_TRY;
        if (write_film(recorder)) {
            error_set(
                &recorder->error,
                _("There was no room for all of the film. Saved the first %.1f of its %.1f seconds as %s"),
                film->length, length, recorder->file->name);
            return true;
        }
    }
    film->length = length;
    return false;
}

/* Where that fails too, the first failure is the one to tell of. */
static bool write_elsewhere(Recorder *recorder, const char *folder) {
    g_auto(Error) first = recorder->error;
    recorder->error = (Error){0};
    g_autofree char *name = g_path_get_basename(recorder->file->path),
                    *path = g_build_filename(folder, name, NULL);
    OutputFile *file = output_file_new_numbered(path, &recorder->error);
    if (file) {
        output_file_free(recorder->file);
        recorder->file = file;
    }
    return (file && write_film(recorder)) || error_set(&recorder->error, "%s", first.message);
}

/* What was done by hand cannot be made again, so it is not given up at the first failure. */
static void *encode(void *context) {
    Recorder *recorder = context;
    if (!write_film(recorder) && !write_beginning(recorder) && recorder->file->failure &&
        !write_elsewhere(recorder, g_get_home_dir()))
        write_elsewhere(recorder, g_get_tmp_dir());
    if (!tasks_are_cooperative()) recorder->fonts->leave_thread();
    return NULL;
}

static void begin_saving(Recorder *recorder) {
    recorder->percent = recorder->shown->percent = 0;
    recorder->is_done = false;
    recorder->shown->state = RECORDING_SAVING;
    recorder->shown->can_stop = recorder->run != NULL;
}

static void start_encoding(Recorder *recorder) {
    begin_saving(recorder);
    recorder->task = task_start("recorder", encode, recorder);
}

static char *describe_success(const Recorder *recorder) {
    const RunWriter *run = recorder->run;
    g_autofree char *alone = g_path_get_basename(recorder->file->name);
    const char *name = recorder->screen->options.download ? alone : recorder->file->name;
    if (run ? recording_writer_is_full(run->events) : film_is_full(recorder->film))
        return g_strdup_printf(_("The recording could not be any longer. Saved as %s"), name);
    if (!run) return g_strdup_printf(_("Saved as %s"), name);
    g_autofree char *step = g_strdup_printf("%" PRIu64, recording_writer_last_step(run->events));
    return g_strdup_printf(_("Saved the run up to step %s as %s"), step, name);
}

/* Lets go of the recording, and says what has become of it. */
static void conclude(Recorder *recorder) {
    if (recorder->task) task_join(g_steal_pointer(&recorder->task));
    const char *failure = recorder->error.message;
    g_free(recorder->shown->notice);
    recorder->shown->notice = failure ? g_strdup(failure) : describe_success(recorder);
    recorder->shown->has_failed = failure != NULL;
    recorder->shown->state = RECORDING_IDLE;
    void (*download)(const char *) = recorder->screen->options.download;
    if (download && !failure) download(recorder->file->name);
    g_clear_pointer(&recorder->film, film_free);
    pair_shots_clear(&recorder->shots);
    g_clear_pointer(&recorder->run, run_writer_free);
    g_clear_pointer(&recorder->file, output_file_free);
    error_clear(&recorder->error);
}

static bool recorder_update(Recorder *recorder) {
    if (recorder->shown->state != RECORDING_SAVING) return false;
    if (recorder->task) recorder->is_done = task_poll(recorder->task);
    if (recorder->run && !recorder->is_done) {
        uint64_t done = MAX(recording_writer_last_step(recorder->run->events), recorder->first_step) -
                        recorder->first_step;
        note_progress(recorder, done, recorder->last_step - recorder->first_step + 1);
        if (recording_writer_has_stopped(recorder->run->events)) session_stop_rerun(recorder->session);
    }
    if (!recorder->is_done && recorder->percent == recorder->shown->percent) return false;
    recorder->shown->percent = recorder->percent;
    if (recorder->is_done) conclude(recorder);
    return true;
}

/* ---- Saving the run ---- */

static void save_event(void *context, const Model *model, const Event *event) {
    run_writer_add(((Recorder *)context)->run, model, event);
}

static void finish_run(Recorder *recorder, bool is_whole) {
    if (!run_writer_finish(recorder->run, &recorder->error) || is_whole || recorder->is_ended_by_user ||
        recording_writer_is_full(recorder->run->events))
        return;
    g_autofree char *step = g_strdup_printf("%" PRIu64, recording_writer_last_step(recorder->run->events)),
                    *goal = g_strdup_printf("%" PRIu64, recorder->last_step);
    error_set(&recorder->error, _("Saving was interrupted, so %s ends at step %s and not at step %s."),
              recorder->file->name, step, goal);
}

/* What has been written is kept, also when the rerun is stopped. */
static void end_rerun(void *context, bool is_whole) {
    Recorder *recorder = context;
    if (recorder->run->has_begun || recording_writer_has_stopped(recorder->run->events))
        finish_run(recorder, is_whole);
    else
        error_set(&recorder->error,
                  _("Saving was stopped before the first step, so nothing has been written."));
    recorder->is_done = true;
}

static void start_rerun(Recorder *recorder) {
    const Horizon *horizon = session_horizon(recorder->session);
    recorder->first_step = horizon->first_step;
    recorder->last_step = horizon->last_step;
    recorder->is_ended_by_user = false;
    recorder->run = run_writer_new(recorder->session, recorder->file);
    begin_saving(recorder);
    session_rerun(recorder->session,
                  (Listener){save_event, end_rerun, recorder, run_writer_stride_observer(recorder->run)});
}

static bool recorder_is_saving_run(const Recorder *recorder) {
    return recorder->run && !recorder->is_done;
}

/* A terminal that closes may send SIGHUP more than once, so that alone does not count as impatience. */
static void finish_rerun(Recorder *recorder) {
    fprintf(stderr, "jvmscope: %s\n", _("The run is still being saved. Ctrl+C ends the file where it is."));
    session_pause(recorder->session);
    for (int number = 0; !recorder->is_done && !recording_writer_has_stopped(recorder->run->events) &&
                         (!number || number == SIGHUP);
         number = signals_take_stop())
        session_work(recorder->session, G_TIME_SPAN_MILLISECOND);
    session_stop_rerun(recorder->session);
}

/* ---- Filming ---- */

/* A small screen shows one of two runs at a time. */
static bool films_pair(const Recorder *recorder) {
    return recorder->beside && !recorder->screen->options.display->is_compact;
}

/* The pointer is not recorded, so neither is what lights up under it; nor are the recorder's own controls,
 * nor in a film any others. Free the command of its form with g_free. */
static View plain_view(const Recorder *recorder, const View *view) {
    View plain = *view;
    plain.pointer.is_present = plain.pointer.has_rested = plain.shows_keys = plain.transport.is_running =
        false;
    plain.recording = (Recording){0};
    plain.is_marking = plain.is_finding_path = false;
    const char *command = plain.heap_form.is_open ? plain.heap_form.command : NULL;
    plain.heap_form.command = command ? anonymous_command(command) : NULL;
    plain.is_film = !format_is_still(recorder->format);
    return plain;
}

static Picture *plain_picture(const Recorder *recorder, bool is_aftermath) {
    Screen plain = *recorder->screen;
    plain.view = plain_view(recorder, &recorder->screen->view);
    plain.is_recorded = true;
    Picture *picture = is_aftermath ? film_picture_aftermath(recorder->film, &plain, recorder->session)
                                    : screen_picture(&plain, recorder->session);
    g_free(plain.view.heap_form.command);
    return picture;
}

/* A line's sentence is about the last line anyway. */
static const Model *model_to_note(const Recorder *recorder) {
    const Model *model = session_model(recorder->session);
    bool tells_of_next = model->phase == MODEL_AT_STEP &&
                         (!view_steps_by_lines(&recorder->screen->view) || model->collecting.is_active);
    return tells_of_next ? model : NULL;
}

/* The whole window, with a view that the runs share. It borrows all that it has. */
static Screen screen_of_pair(Recorder *recorder) {
    Screen whole = *recorder->screen->whole;
    whole.view = plain_view(recorder, &recorder->screen->view);
    g_clear_pointer(&whole.view.heap_form.command, g_free);
    whole.view.heap_form.is_open = false;
    whole.view.hides_header = recorder->screen->whole->view.hides_header || whole.view.is_film;
    whole.is_recorded = true;
    recorder->display = *whole.options.display;
    recorder->display.scale = pair_shots_scale(&whole);
    whole.options.display = &recorder->display;
    return whole;
}

/* `own` is the recorder of that run. */
static void draw_side(Recorder *recorder, const Screen *whole, const Recorder *own) {
    View view = plain_view(recorder, &own->screen->view);
    pair_shots_take(&recorder->shots, own->side, whole, &view, own->session);
    pair_shots_note(&recorder->shots, own->side, model_to_note(own));
    g_free(view.heap_form.command);
}

static Picture *picture_of_pair(const Recorder *recorder, const Screen *whole, bool is_aftermath) {
    Session *sessions[SIDES];
    sessions[recorder->side] = recorder->session;
    sessions[!recorder->side] = recorder->beside->session;
    return pair_shots_picture(&recorder->shots, whole, sessions, recorder->side, is_aftermath);
}

static double pause_until(const Recorder *recorder, double now) {
    return MIN(now - recorder->last_time, LONGEST_PAUSE);
}

static void stop(Recorder *recorder, double now) {
    recorder->film->length += MAX(pause_until(recorder, now), SHORTEST_ENDING);
    start_encoding(recorder);
}

/* Of two runs, the one that is ahead in the program counts. */
static uint64_t step_of_shot(const Recorder *recorder) {
    const Model *model = session_model(recorder->session);
    if (!recorder->is_film_of_pair) return model->step;
    return MAX(model_program_steps(model), model_program_steps(session_model(recorder->beside->session)));
}

/* Takes over the pictures. */
static void add_shot(Recorder *recorder, const Screen *screen, Picture *picture, Picture *aftermath,
                     double now, double motion) {
    Film *film = recorder->film;
    film->length += pause_until(recorder, now);
    recorder->last_time = now;
    if (!film_has_frame_between(film, film_shot(film, film->shots->len - 1)->start, film->length))
        g_array_remove_index(film->shots, film->shots->len - 1);
    film_add(film, screen, picture, step_of_shot(recorder), motion);
    film_add_aftermath(film, aftermath);
}

static void watch_run(Recorder *recorder, double now, double motion) {
    Film *film = recorder->film;
    g_autoptr(Picture) picture = plain_picture(recorder, false);
    Shot *last = film_shot(film, film->shots->len - 1);
    uint64_t step = session_model(recorder->session)->step;
    if (draw_list_looks_alike(picture->list, last->picture->list)) return;

    /* As in the window, a small change such as a longer timeline does not cut the motion short. */
    if (motion == 0 && step == last->step && now - recorder->last_time < last->motion &&
        film_has_same_look(film, last, recorder->screen)) {
        picture_free(last->picture);
        last->picture = g_steal_pointer(&picture);
        return;
    }
    bool is_one_step =
        motion > 0 && step == last->step + 1 && film_has_same_look(film, last, recorder->screen);
    Picture *aftermath = is_one_step ? plain_picture(recorder, true) : NULL;
    add_shot(recorder, recorder->screen, g_steal_pointer(&picture), aftermath, now, motion);
    film_note_step(film, model_to_note(recorder));
}

/* The run that follows moves a moment after the one that leads, and in the film they move together. */
static void watch_pair(Recorder *recorder, const Recorder *own, double now, double motion) {
    Film *film = recorder->film;
    Screen whole = screen_of_pair(recorder);
    Shot *last = film_shot(film, film->shots->len - 1);
    double elapsed = now - recorder->last_time;
    bool has_moved = session_model(own->session)->step != recorder->shots.noted_steps[own->side];
    bool joins = has_moved ? own->side != recorder->last_side && elapsed < MIN(FOLLOWING_TIME, last->motion)
                           : elapsed < last->motion;
    joins &= film_has_same_look(film, last, &whole);
    Picture *earlier = g_steal_pointer(&recorder->shots.aftermaths[own->side]);
    draw_side(recorder, &whole, own);
    if (!has_moved) recorder->shots.aftermaths[own->side] = g_steal_pointer(&earlier);
    picture_free(earlier);
    if (session_model(own->beside->session)->phase == MODEL_KEYFRAME) return;
    g_autoptr(Picture) picture = picture_of_pair(recorder, &whole, false);
    if (draw_list_looks_alike(picture->list, last->picture->list)) return;
    if (joins) {
        picture_free(last->picture);
        picture_free(last->aftermath);
        last->picture = g_steal_pointer(&picture);
        film_add_aftermath(film, picture_of_pair(recorder, &whole, true));
        return;
    }
    g_clear_pointer(&recorder->shots.aftermaths[!own->side], picture_free);
    recorder->last_side = own->side;
    add_shot(recorder, &whole, g_steal_pointer(&picture),
             has_moved && motion > 0 ? picture_of_pair(recorder, &whole, true) : NULL, now, motion);
}

static void recorder_watch(Recorder *own, double now, double motion) {
    Recorder *recorder =
        films_pair(own) && own->beside->shown->state == RECORDING_FILMING ? own->beside : own;
    if (recorder->shown->state != RECORDING_FILMING) return;
    if (films_pair(recorder) && recorder->is_film_of_pair)
        watch_pair(recorder, own, now, motion);
    else if (recorder == own)
        watch_run(recorder, now, motion);
    if (film_is_full(recorder->film)) stop(recorder, now);
}

static void begin_film(Recorder *recorder) {
    recorder->is_film_of_pair =
        films_pair(recorder) && session_model(recorder->beside->session)->phase != MODEL_KEYFRAME;
    Screen screen = recorder->is_film_of_pair ? screen_of_pair(recorder) : *recorder->screen;
    recorder->film = film_new(&screen, recorder->format);
    if (recorder->is_film_of_pair) {
        draw_side(recorder, &screen, recorder);
        draw_side(recorder, &screen, recorder->beside);
    }
    film_add(recorder->film, &screen,
             recorder->is_film_of_pair ? picture_of_pair(recorder, &screen, false)
                                       : plain_picture(recorder, false),
             step_of_shot(recorder), 0);
    film_note_step(recorder->film, model_to_note(recorder));
}

/* A window that was opened from a desktop's menu may have a current folder that is not the user's. */
static char *unnumbered_path(const Recorder *recorder) {
    const RunOptions *options = session_options(recorder->session);
    g_autofree char *folder = HOST_CALL(CALL_ACCESS, .path = ".", .mode = W_OK) == 0
                                  ? g_get_current_dir()
                                  : g_strdup(g_get_home_dir());
    g_autofree char *stem = options->program_kind == PROGRAM_CLASS_NAME ? run_options_title(options)
                                                                        : files_stem(options->program);
    return g_strconcat(folder, G_DIR_SEPARATOR_S, stem, format_info(recorder->format)->ending, NULL);
}

static bool prepare(Recorder *recorder, Error *error) {
    if (recorder->format == FORMAT_JVMS && !session_horizon(recorder->session)->has_begun)
        return error_set(error, _("The program has not started, so there is no run to save."));
    if (!ffmpeg_check_for(recorder->format, error)) return false;
    if (!recorder->fonts) recorder->fonts = recorder->screen->options.open_fonts(error);
    g_autofree char *path = unnumbered_path(recorder);
    if (recorder->fonts) recorder->file = output_file_new_numbered(path, error);
    return recorder->file != NULL;
}

static void recorder_start(Recorder *recorder, FileFormat format, double now) {
    if (recorder->shown->state != RECORDING_CHOOSING) return;
    recorder->format = format;
    if (!prepare(recorder, &recorder->error)) {
        conclude(recorder);
        return;
    }
    if (format == FORMAT_JVMS) {
        start_rerun(recorder);
        return;
    }
    begin_film(recorder);
    recorder->last_time = now;
    recorder->shown->state = RECORDING_FILMING;
    if (format_is_still(format)) start_encoding(recorder);
}

static void recorder_save_run(Recorder *recorder, double now) {
    if (recorder->shown->state == RECORDING_FILMING || recorder->shown->state == RECORDING_SAVING) {
        view_complain(&recorder->screen->view,
                      _("Another recording is under way. Save the run when that is done."));
        return;
    }
    g_clear_pointer(&recorder->shown->notice, g_free);
    recorder->shown->state = RECORDING_CHOOSING;
    recorder_start(recorder, FORMAT_JVMS, now);
}

static void recorder_press(Recorder *recorder, double now) {
    Recording *shown = recorder->shown;
    g_clear_pointer(&shown->notice, g_free);
    switch (shown->state) {
    case RECORDING_IDLE: shown->state = RECORDING_CHOOSING; break;
    case RECORDING_CHOOSING: shown->state = RECORDING_IDLE; break;
    case RECORDING_FILMING: stop(recorder, now); break;
    case RECORDING_SAVING:
        recorder->is_ended_by_user = true;
        if (recorder->run) session_stop_rerun(recorder->session);
        break;
    }
}

static void recorder_join(Recorder *left, Recorder *right) {
    left->beside = right;
    right->beside = left;
    right->side = 1;
}

static void recorder_free(Recorder *recorder) {
    if (recorder->beside) recorder->beside->beside = NULL;
    if (recorder->shown->state == RECORDING_FILMING) stop(recorder, recorder->last_time);
    if (recorder_is_saving_run(recorder)) finish_rerun(recorder);
    if (recorder->shown->state == RECORDING_SAVING) {
        conclude(recorder);
        fprintf(stderr, "jvmscope: %s\n", recorder->shown->notice);
        has_failed_on_closing |= recorder->shown->has_failed;
    }
    fonts_free(recorder->fonts);
    g_free(recorder);
}

const RecorderType file_recorder = {recorder_new,   recorder_free,     recorder_press,
                                    recorder_start, recorder_save_run, recorder_is_saving_run,
                                    recorder_watch, recorder_update,   recorder_join};

bool recorder_has_failed_on_closing(void) {
    return has_failed_on_closing;
}
