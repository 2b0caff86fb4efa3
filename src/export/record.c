#include "export/record.h"

#include "events/hprof.h"
#include "export/encode.h"
#include "export/ffmpeg.h"
#include "export/page.h"
#include "export/pair_runs.h"
#include "export/record_dump.h"
#include "export/record_run.h"
#include "model/heap/colours.h"
#include "model/lines/line_stops.h"
#include "viewer/pace.h"
#include "viewer/why.h"

#include <time.h>

enum { GIF_WIDTH = 1280, GIF_HEIGHT = 720 };

static bool read_format(const char *output, FileFormat *format, Error *error) {
    if (!output)
        return error_set_usage(
            error, _("'jvmscope record' needs a file to write: add -o film.gif or -o picture.png."));
    const char *ending = is_page_name(output) ? format_info(FORMAT_JVMS)->ending : strrchr(output, '.');
    for (*format = 0; ending && *format < FORMAT_COUNT; ++*format)
        if (g_ascii_strcasecmp(ending, format_info(*format)->ending) == 0) return true;
    return error_set_usage(error,
                           _("The name %s does not tell a format. End it in .gif, .mp4, .webm, .png, .svg, "
                             ".jvms, .html or .hprof."),
                           output);
}

static bool check_still(const RecordOptions *options, const PictureOptions *picture, Error *error) {
    const char *stray = options->from.kind != POINT_NONE ? "--from"
                        : options->to.kind != POINT_NONE ? "--to"
                        : options->only_collections      ? "--only"
                        : picture->fps                   ? "--fps"
                                                         : NULL;
    return !stray ||
           error_set_usage(error,
                           _("%s is for a film, but %s is a still. Pick its moment with --at, or end the "
                             "name in .gif, .mp4 or .webm."),
                           stray, options->output);
}

static bool is_of_collections(const RecordOptions *options) {
    return options->only_collections ||
           (options->from.kind == POINT_COLLECTION && options->to.kind == POINT_COLLECTION_END &&
            options->from.number == options->to.number);
}

static bool settle_film(RecordOptions *options, PictureOptions *picture, Error *error) {
    if (options->at.kind != POINT_NONE)
        return error_set_usage(
            error,
            _("--at is for a still, but %s is a film. Use --from and --to, or end the name in "
              ".png or .svg."),
            options->output);
    if (options->format == FORMAT_GIF && picture->fps > MOST_GIF_FPS)
        return error_set_usage(error,
                               _("A GIF can have %d frames a second at most. Lower --fps, or record an MP4."),
                               MOST_GIF_FPS);
    if (options->format == FORMAT_GIF && !picture->has_size) {
        picture->width = GIF_WIDTH;
        picture->height = GIF_HEIGHT;
    }
    picture->is_film = true;
    if (is_of_collections(options) && !picture->has_view && picture->view == VIEW_OVERVIEW)
        picture->view = VIEW_HEAP;
    return true;
}

static bool check_run(const RecordOptions *options, const PictureOptions *picture, Error *error) {
    const char *stray = options->at.kind != POINT_NONE ? "--at"
                        : options->only_collections    ? "--only"
                        : picture->fps                 ? "--fps"
                        : options->has_object          ? "--object"
                        : picture->panel               ? "--panel"
                        : options->is_of_pair          ? "--versus"
                                                       : NULL;
    return !stray ||
           error_set_usage(error,
                           _("%s is for a picture or a film, but %s holds a run's steps. Choose those "
                             "with --from and --to, or end the name in .png or .mp4."),
                           stray, options->output);
}

static bool settle_dump(RecordOptions *options, const PictureOptions *picture, Error *error) {
    const char *stray = options->from.kind != POINT_NONE ? "--from"
                        : options->to.kind != POINT_NONE ? "--to"
                        : options->only_collections      ? "--only"
                        : options->has_object            ? "--object"
                        : options->is_of_pair            ? "--versus"
                        : picture->fps                   ? "--fps"
                        : picture->panel                 ? "--panel"
                                                         : NULL;
    options->format = FORMAT_PNG; /* like a still, it is of one moment */
    if (options->at.kind == POINT_NONE) options->at = (Point){.kind = POINT_END, .occurrence = 1};
    return !stray ||
           error_set_usage(error, _("%s does not apply to a heap dump. Pick its moment with --at."), stray);
}

bool record_options_settle(RecordOptions *options, PictureOptions *picture, Error *error) {
    if (options->output && files_has_ending(options->output, HPROF_ENDING))
        return settle_dump(options, picture, error);
    if (!read_format(options->output, &options->format, error)) return false;
    if (options->is_of_pair && options->has_object)
        return error_set_usage(error, _("An object belongs to one run. Leave out --object or --versus."));
    switch (format_info(options->format)->content) {
    case CONTENT_FILM: return settle_film(options, picture, error);
    case CONTENT_STILL: return check_still(options, picture, error);
    default: return check_run(options, picture, error);
    }
}

/* ---- Stills and films ---- */

/* Each step moves the film's clock on by its time, and gets a picture only if a frame falls within that. */

/* In seconds. */
#define LONGEST_MOTION 0.95
#define SHORTEST_MOTION 0.08
#define SHORTEST_OUTCOME 1.0
#define COLLECTION_OUTCOME 2.0 /* whose caption has been read already */
#define MOTION_SHARE 0.6       /* of a quick step's time */

typedef struct {
    const RecordOptions *options;
    Screen *screen;
    Progress *progress;
    PairRuns *pair;   /* NULL without --versus */
    Session *session; /* with it, the leader's */
    const Model *model;
    PointWatch *to; /* NULL without --to */
    Film *film;
    uint64_t unpaused_steps;      /* that have been shown since the last pause */
    double time_limit, time_used; /* in seconds of the processor's */
    clock_t last_check;
} Filming;

static bool refuse_as_slow(const Filming *filming, Error *error) {
    g_autofree char *step = g_strdup_printf("%" PRIu64, filming->model->step);
    return error_set(
        error,
        _("The program is still running at step %s, after the %g seconds of processor time that it gets "
          "without a "
          "terminal. Name an earlier point with --at, --from or --to, or lift this limit with --max-steps."),
        step, filming->time_limit);
}

static bool refuse_as_too_long(const Filming *filming, Error *error) {
    g_autofree char *step = g_strdup_printf("%" PRIu64, filming->model->step);
    if (filming->film->length <= FILM_MOST_SECONDS)
        return error_set(
            error,
            _("The recording is too long: it has %d different pictures by step %s. Shorten it with "
              "--from and --to, --only gc or a higher --speed, or lower --fps."),
            FILM_MOST_SHOTS, step);
    return error_set(
        error,
        _("The recording is too long: it would have played for %d minutes by step %s. Shorten it with "
          "--from and --to, --only gc or a higher --speed."),
        FILM_MOST_SECONDS / 60, step);
}

/* Only the way into the unknown is timed: a collection is sure to end, and so is a run to a known step. */
static bool may_go_on(void *context, Error *error) {
    Filming *filming = context;
    clock_t now = clock();
    bool is_retracing = session_seek_progress(filming->session) >= 0 || session_is_asked(filming->session);
    if (!filming->model->collecting.is_active && !is_retracing)
        filming->time_used += (double)(now - filming->last_check) / CLOCKS_PER_SEC;
    filming->last_check = now;
    progress_show_run(filming->progress, filming->model);
    return progress_check(error) &&
           (filming->time_used <= filming->time_limit || refuse_as_slow(filming, error));
}

static bool films_lines(const Filming *filming) {
    return view_steps_by_lines(&filming->screen->view) && !is_of_collections(filming->options) &&
           !filming->pair;
}

/* Without --speed, a line's time goes by its sentence, which has to be found first. */
static bool prepare_step(Filming *filming, Error *error) {
    return !films_lines(filming) || filming->screen->options.speed > 0 ||
           why_finish(filming->session, &filming->screen->view, error);
}

static double step_seconds(const Filming *filming) {
    double speed = filming->screen->options.speed;
    const Line *line = view_line(&filming->screen->view, filming->model);
    if (films_lines(filming) && speed <= 0 && line) return 1 / pace_line_speed(line);
    const Model *model = filming->model;
    if (speed <= 0) speed = pace_reading_speed(model);
    bool is_unpaused = filming->options->only_collections && !model->collecting.is_active;
    return 1 / (is_unpaused ? pace_unpaused_speed(model, speed, filming->unpaused_steps)
                            : pace_speed(model, speed));
}

static Picture *take_picture(Filming *filming, bool is_aftermath) {
    if (filming->pair) return pair_runs_picture(filming->pair, is_aftermath);
    return is_aftermath ? film_picture_aftermath(filming->film, filming->screen, filming->session)
                        : screen_picture(filming->screen, filming->session);
}

/* With `stays_on_last_step`, the picture is the aftermath itself. */
static bool add_shot(Filming *filming, double seconds, bool stays_on_last_step, Error *error) {
    Film *film = filming->film;
    double motion = MIN(MOTION_SHARE * seconds, LONGEST_MOTION);
    if (motion < SHORTEST_MOTION) motion = 0;
    PairRuns *pair = filming->pair;
    if (!(pair ? pair_runs_draw(pair, error) : why_finish(filming->session, &filming->screen->view, error)))
        return false;
    Picture *aftermath = motion > 0 || stays_on_last_step ? take_picture(filming, true) : NULL;
    Picture *picture =
        stays_on_last_step && aftermath ? g_steal_pointer(&aftermath) : take_picture(filming, false);
    film_add(film, filming->screen, picture,
             pair ? model_program_steps(filming->model) : filming->model->step, motion);
    film_add_aftermath(film, aftermath);
    return true;
}

static void note_step(Filming *filming, bool is_noted) {
    film_note_step(filming->film, is_noted ? filming->model : NULL);
    if (filming->pair) pair_runs_note_step(filming->pair, is_noted);
}

static bool show_for(Filming *filming, double seconds, bool stays_on_last_step, Error *error) {
    Film *film = filming->film;
    bool has_shot = !film->shots->len || film_has_frame_between(film, film->length, film->length + seconds);
    if (has_shot) {
        if (!may_go_on(filming, error) || !add_shot(filming, seconds, stays_on_last_step, error))
            return false;
        filming->last_check = clock(); /* drawing is not the program's time */
    }
    /* A line's sentence is about the last line anyway. A collection's last step is needed even without a
     * frame. */
    note_step(filming, !films_lines(filming) && (has_shot || model_is_at(filming->model, EVENT_GC_FINISH)));
    film->length += seconds;
    return !film_is_full(film) || refuse_as_too_long(filming, error);
}

/* What the last step has led to, before the film ends or cuts to the next collection. What the program does
 * after a collection is none of its business, so the collector keeps the last word. */
static bool show_outcome(Filming *filming, Error *error) {
    bool is_of_collector = filming->film->coming.is_of_collector && filming->model->phase != MODEL_ENDED;
    double speed = filming->screen->options.speed;
    if (!prepare_step(filming, error)) return false;
    double seconds =
        is_of_collector && speed <= 0 ? COLLECTION_OUTCOME : MAX(step_seconds(filming), SHORTEST_OUTCOME);
    bool is_shown = show_for(filming, seconds, is_of_collector, error);
    note_step(filming, false);
    return is_shown;
}

static bool show_step(Filming *filming, LineStops *stops, Error *error) {
    const Model *model = filming->model;
    bool is_stop = !films_lines(filming) || !filming->film->shots->len || line_stops_see(stops, model);
    if (is_stop && !(prepare_step(filming, error) && show_for(filming, step_seconds(filming), false, error)))
        return false;
    filming->unpaused_steps = model->collecting.is_active ? 0 : filming->unpaused_steps + 1;
    session_go(filming->session, GOAL_STEP);
    return true;
}

/* A cycle's steps lie between the program's, and are shown as if they followed each other. So are frees, once
 * they come too thick to stop after each. */
static bool pass_program(Filming *filming, bool was_shown, Error *error) {
    const Model *model = filming->model;
    bool is_quick = pace_unpaused_speed(model, 1, filming->unpaused_steps) > 1;
    bool pauses = filming->film->coming.is_of_pause || !(model->heap.cycle.is_running || is_quick);
    if (was_shown && pauses && !show_outcome(filming, error)) return false;
    if (model->heap.cycle.is_running)
        session_go(filming->session, GOAL_STEP);
    else
        session_go_to_collection_or(filming->session, filming->to);
    return true;
}

static bool end_film(Filming *filming, bool was_shown, Error *error) {
    if (was_shown) return show_outcome(filming, error);
    if (!filming->film->shots->len)
        return error_set(error,
                         _("That part of the run has no collection. Leave out --only gc, or make the heap "
                           "smaller with -Xmx."));
    Shot *last = film_shot(filming->film, filming->film->shots->len - 1);
    filming->film->length = MAX(filming->film->length, last->start + SHORTEST_OUTCOME);
    return true;
}

static bool film_steps(Filming *filming, Error *error) {
    const Model *model = filming->model;
    bool is_all_shown = !filming->options->only_collections, was_shown = is_all_shown;
    LineStops stops = line_stops_from(model);
    while (!(filming->to && point_watch_is_reached(filming->to, model))) {
        if (model->phase == MODEL_ENDED) {
            if (filming->to) return point_watch_report_missed(filming->to, model, error);
            break;
        }
        bool is_shown = is_all_shown || model_is_at_collector(model);
        if (!(is_shown ? show_step(filming, &stops, error) : pass_program(filming, was_shown, error)) ||
            !session_finish(filming->session, error))
            return false;
        was_shown = is_shown;
    }
    return end_film(filming, was_shown, error);
}

static bool select_object(Filming *filming, Error *error) {
    const RecordOptions *options = filming->options;
    return !options->has_object ||
           why_select(filming->session, &filming->screen->view, options->object, error);
}

static bool film_run(Filming *filming, Error *error) {
    const RecordOptions *options = filming->options;
    if (format_is_still(options->format))
        return session_run_to(filming->session, &options->at, error) && select_object(filming, error) &&
               show_for(filming, 0, false, error);

    if (!session_finish(filming->session, error)) return false;
    g_autoptr(PointWatch) to =
        options->to.kind == POINT_NONE ? NULL : session_watch(filming->session, &options->to);
    filming->to = to;
    return session_run_to_start(filming->session, &options->from, &options->to, to, error) &&
           select_object(filming, error) && film_steps(filming, error);
}

static void watch(Filming *filming, Session *session) {
    filming->session = session;
    filming->model = session_model(session);
}

/* Of two runs, --only gc shows the pauses alone. */
static bool film_pair(Filming *filming, Error *error) {
    const RecordOptions *options = filming->options;
    PairRuns *pair = filming->pair;
    bool is_still = format_is_still(options->format), was_shown = !options->only_collections;
    if (!pair_runs_go_to(pair, is_still ? &options->at : &options->from, &options->to, error)) return false;
    if (is_still) return show_for(filming, 0, false, error);
    while (!pair_runs_are_through(pair)) {
        watch(filming, pair_runs_leader(pair));
        bool is_shown = !options->only_collections || filming->model->collecting.is_active;
        if (is_shown
                ? !show_for(filming, step_seconds(filming), false, error) || !pair_runs_step(pair, error)
                : (was_shown && !show_outcome(filming, error)) || !pair_runs_go_to_collection(pair, error))
            return false;
        was_shown = is_shown;
    }
    return end_film(filming, was_shown, error);
}

Film *record_film(const RunOptions *run, Screen *screen, const RecordOptions *options, Progress *progress,
                  double time_limit, Error *error) {
    screen->view.transport.is_into_library = run->vm.into_library;
    screen->view.is_film = !format_is_still(options->format);
    g_autoptr(Film) film = film_new(screen, options->format);
    Filming filming = {
        options, screen, progress, .film = film, .time_limit = time_limit, .last_check = clock()};
    SessionSetup setup = {.looks_ahead = true, .may_go_on = may_go_on, .context = &filming};
    g_autoptr(Session) session = options->is_of_pair ? NULL : session_new(run, setup);
    g_autoptr(PairRuns) pair = filming.pair = session ? NULL : pair_runs_new(run, setup, screen, error);
    if (!session && !pair) return NULL;
    watch(&filming, pair ? pair_runs_leader(pair) : session);
    bool is_whole = (pair ? film_pair : film_run)(&filming, error);
    film->loops = options->format == FORMAT_GIF && film->shots->len > 1;
    return is_whole ? g_steal_pointer(&film) : NULL;
}

/* ---- Any format ---- */

#define MOST_UNATTENDED_SECONDS 60.0

/* On a terminal the user sees the progress and can stop it. A script must not wait for an endless program. */
static double time_limit(const RunOptions *run, const RecordOptions *options, const Progress *progress) {
    const Point *last = format_is_still(options->format) ? &options->at : &options->to;
    bool is_sure_to_end =
        run->program_kind == PROGRAM_RECORDING || run->vm.max_steps != UINT64_MAX || last->kind == POINT_STEP;
    return is_sure_to_end || progress->is_shown ? INFINITY : MOST_UNATTENDED_SECONDS;
}

static bool run_and_dump(const RunOptions *run, const RecordOptions *options, OutputFile *file,
                         Progress *progress, Error *error) {
    if (run->program_kind == PROGRAM_RECORDING)
        return error_set_usage(error,
                               _("A recording does not hold the whole heap. Dump its program instead."));
    Filming filming = {options, .progress = progress, .time_limit = time_limit(run, options, progress),
                       .last_check = clock()};
    g_autoptr(Session) session =
        session_new(run, (SessionSetup){.may_go_on = may_go_on, .context = &filming});
    watch(&filming, session);
    return session_run_to(session, &options->at, error) && record_dump(session, file, error);
}

bool record(const RunOptions *run, const PictureOptions *picture, const RecordOptions *options,
            Error *error) {
    if (!ffmpeg_check_for(options->format, error)) return false;
    g_auto(GStrv) inputs = output_file_inputs(run);
    g_autoptr(OutputFile) file = output_file_new(options->output, inputs, error);
    if (!file) return false;
    g_auto(Progress) progress = progress_start();
    if (files_has_ending(options->output, HPROF_ENDING))
        return run_and_dump(run, options, file, &progress, error);
    if (is_page_name(options->output))
        return page_of_run(run, picture, &options->from, &options->to, file, &progress, error);
    if (options->format == FORMAT_JVMS)
        return record_run(run, &options->from, &options->to, file, file->name, &progress, error);
    g_autoptr(Screen) screen = screen_new(picture, error);
    if (!screen) return false;

    g_autoptr(Film) film =
        record_film(run, screen, options, &progress, time_limit(run, options, &progress), error);
    if (!film || !export_to_file(film, options->format, screen, file, &progress, error)) return false;
    progress_clear(&progress);
    if (progress.is_shown && film->length > 0)
        fprintf(stderr, _("Wrote %s, which plays for %.1f seconds.\n"), file->name, film->length);
    return true;
}
