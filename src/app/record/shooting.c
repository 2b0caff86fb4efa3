/* Each step moves the film's clock on by its own time, and gets a picture only if a frame falls within that.
 */
#include "app/record/shooting.h"

#include "app/pace.h"
#include "app/record/record_options.h"
#include "app/why/why.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <time.h>

/* In seconds. */
#define LONGEST_MOTION 0.7
#define SHORTEST_MOTION 0.08
#define SHORTEST_OUTCOME 1.0
#define MOTION_SHARE 0.6 /* of a quick step's time */

typedef struct {
    const Options *options;
    Screen *screen;
    Progress *progress;
    Session *session;
    const Model *model;
    PointWatch *to; /* NULL without --to */
    Film *film;
    double time_limit, time_used; /* in seconds of the processor's */
    clock_t last_check;
} Shooting;

/* ---- Giving up ---- */

static char *step_number(const Shooting *shooting) {
    return g_strdup_printf("%" PRIu64, shooting->model->step);
}

static bool refuse_as_slow(const Shooting *shooting, Error *error) {
    g_autofree char *step = step_number(shooting);
    return error_set(
        error,
        _("The program is still running at step %s, after the %g seconds of processor time that it gets "
          "without a "
          "terminal. Name an earlier point with --at, --from or --to, or lift this limit with --max-steps."),
        step, shooting->time_limit);
}

static bool refuse_as_too_long(const Shooting *shooting, Error *error) {
    g_autofree char *step = step_number(shooting);
    if (shooting->film->length <= FILM_MOST_SECONDS)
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

/* Only the way into the unknown is timed: a collection is sure to end, and so is running up to a known step.
 */
static bool may_go_on(void *context, Error *error) {
    Shooting *shooting = context;
    clock_t now = clock();
    bool is_retracing = session_trip_progress(shooting->session) >= 0 || session_is_asked(shooting->session);
    if (!shooting->model->collecting.is_active && !is_retracing)
        shooting->time_used += (double)(now - shooting->last_check) / CLOCKS_PER_SEC;
    shooting->last_check = now;
    progress_show_run(shooting->progress, shooting->model);
    return progress_check(error) &&
           (shooting->time_used <= shooting->time_limit || refuse_as_slow(shooting, error));
}

/* ---- Filming ---- */

static double step_seconds(const Shooting *shooting) {
    double speed = shooting->options->picture.speed;
    return 1 / pace_speed(shooting->model, speed > 0 ? speed : pace_reading_speed(shooting->model));
}

static bool show_for(Shooting *shooting, double seconds, Error *error) {
    Film *film = shooting->film;
    if (!film->shots->len || film_has_frame_between(film, film->length, film->length + seconds)) {
        View *view = &shooting->screen->view;
        if (!may_go_on(shooting, error) || (view->selected && !why_finish(shooting->session, view, error)))
            return false;
        double motion = MIN(MOTION_SHARE * seconds, LONGEST_MOTION);
        film_add(film, shooting->screen, screen_picture(shooting->screen, shooting->session),
                 shooting->model->step, motion >= SHORTEST_MOTION ? motion : 0);
        shooting->last_check = clock(); /* drawing is not the program's time */
    }
    film->length += seconds;
    return !film_is_full(film) || refuse_as_too_long(shooting, error);
}

/* What the last step has led to, before the film ends or cuts to the next collection. */
static bool show_outcome(Shooting *shooting, Error *error) {
    double seconds = MAX(step_seconds(shooting), SHORTEST_OUTCOME);
    return show_for(shooting, seconds, error);
}

static bool film_steps(Shooting *shooting, Error *error) {
    const Model *model = shooting->model;
    bool is_all_shown = !shooting->options->record.only_collections, was_shown = is_all_shown;
    while (!(shooting->to && point_watch_is_reached(shooting->to, model))) {
        if (model->phase == MODEL_ENDED) {
            if (shooting->to) return point_watch_report_missed(shooting->to, model, error);
            break;
        }
        bool is_shown = is_all_shown || model->collecting.is_active;
        if (is_shown) {
            if (!show_for(shooting, step_seconds(shooting), error)) return false;
            session_go(shooting->session, GOAL_STEP);
        } else {
            if (was_shown && !show_outcome(shooting, error)) return false;
            session_go_to_collection_or(shooting->session, shooting->to);
        }
        was_shown = is_shown;
        if (!session_finish(shooting->session, error)) return false;
    }
    if (was_shown) return show_outcome(shooting, error);
    return shooting->film->shots->len ||
           error_set(error, _("That part of the run has no collection. Leave out --only gc, or make the heap "
                              "smaller with -Xmx."));
}

static bool select_object(Shooting *shooting, Error *error) {
    const Options *options = shooting->options;
    return !options->has_object ||
           why_select(shooting->session, &shooting->screen->view, options->object, error);
}

static bool film_run(Shooting *shooting, Error *error) {
    const Options *options = shooting->options;
    if (format_is_still(options->record.format))
        return session_run_to(shooting->session, &options->at, error) && select_object(shooting, error) &&
               show_for(shooting, 0, error);

    if (!session_finish(shooting->session, error)) return false;
    g_autoptr(PointWatch) to =
        options->to.kind == POINT_NONE ? NULL : session_watch(shooting->session, &options->to);
    shooting->to = to;
    return session_run_to_start(shooting->session, to, error) && select_object(shooting, error) &&
           film_steps(shooting, error);
}

Film *shoot(Screen *screen, Progress *progress, double time_limit, Error *error) {
    const Options *options = screen->options;
    g_autoptr(Film) film = film_new(screen, record_options_fps(&options->record, options->record.format));
    Shooting shooting = {
        options, screen, progress, .film = film, .time_limit = time_limit, .last_check = clock()};
    g_autoptr(Session) session = session_new(
        options, (SessionSetup){.looks_ahead = true, .may_go_on = may_go_on, .context = &shooting});
    shooting.session = session;
    shooting.model = session_model(session);
    return film_run(&shooting, error) ? g_steal_pointer(&film) : NULL;
}
