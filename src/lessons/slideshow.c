#include "lessons/slideshow.h"

#include "export/progress.h"
#include "lessons/question.h"
#include "lessons/slides.h"

/* ---- Routes between stops ---- */

static const LessonRun *run_at(const Script *script, Beat beat) {
    return script->lesson->stops[beat.slide - 1].run;
}

Route route_start(const Script *script, Session *session, Side side, Beat goal) {
    Route route = {script, session, side, .goal = goal};
    while (script->lesson->stops[route.next_stop].run != run_at(script, goal)) route.next_stop++;
    if (session_is_recording(session)) route.next_stop = script->lesson->stop_count; /* it has the choices */
    run_give_input(run_at(script, goal), session);
    return route;
}

/* Whether the same session can go there: it is in the same run, and no choice has to be taken back. */
static bool route_leads_to(const Route *route, Beat goal) {
    if (!route->session || run_at(route->script, goal) != run_at(route->script, route->goal)) return false;
    const char *recording = route->script->results[goal.slide - 1].recordings[route->side].path;
    if (recording) return g_str_equal(recording, session_options(route->session)->program);
    for (size_t stop = goal.slide; stop < route->next_stop; stop++)
        if (route->script->results[stop].chosen) return false;
    return true;
}

/* Gives the session its next goal. False if there is none left. */
static bool go_on(Route *route) {
    const StopResult *results = route->script->results;
    while (route->next_stop < route->goal.slide && !results[route->next_stop].chosen) route->next_stop++;
    bool must_choose = route->next_stop < route->goal.slide;
    uint64_t step = must_choose ? results[route->next_stop - 1].steps[route->side]
                                : script_step_at(route->script, route->goal, route->side);
    if (!route->is_seeking && session_model(route->session)->step != step) {
        session_seek(route->session, step);
        route->is_seeking = true;
        return true;
    }
    if (!must_choose) return false;
    session_choose(route->session, results[route->next_stop++].chosen);
    route->is_seeking = false;
    return true;
}

bool route_work(Route *route, int64_t microseconds) {
    while (session_is_at_rest(route->session) || session_work(route->session, microseconds))
        if (session_error(route->session) || !go_on(route)) return true;
    return false;
}

bool routes_head_for(Routes *routes, const Script *script, Beat goal, Error *error) {
    const LessonRun *run = run_at(script, goal);
    for (Side side = 0; side < run_side_count(run); side++)
        if (!route_leads_to(&routes->routes[side], goal)) routes_clear(routes);
    for (Side side = 0; side < run_side_count(run); side++) {
        if (routes->sessions[side]) {
            routes->routes[side].goal = goal;
            routes->routes[side].is_seeking = false;
            continue;
        }
        if (!script_run_options(script, goal.slide - 1, side, &routes->options[side], error)) return false;
        routes->sessions[side] = session_new(&routes->options[side], (SessionSetup){.is_interactive = true});
        routes->routes[side] = route_start(script, routes->sessions[side], side, goal);
    }
    return true;
}

bool routes_work(Routes *routes, int64_t microseconds, Error *error) {
    for (Side side = 0; side < SIDE_COUNT && routes->sessions[side]; side++) {
        if (!route_work(&routes->routes[side], microseconds)) return false;
        const Error *failure = session_error(routes->sessions[side]);
        if (failure) error_set(error, "%s", failure->message);
    }
    return true;
}

bool routes_reach(Routes *routes, const Script *script, Beat goal, Error *error) {
    if (script->lesson->stops[goal.slide - 1].is_text) return progress_check(error);
    if (!routes_head_for(routes, script, goal, error)) return false;
    do {
        if (!progress_check(error)) return false;
    } while (!routes_work(routes, 100 * G_TIME_SPAN_MILLISECOND, error));
    return !error->message;
}

void routes_clear(Routes *routes) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_clear_pointer(&routes->sessions[side], session_free);
        run_options_clear(&routes->options[side]);
    }
    *routes = (Routes){0};
}

/* ---- The dry run, in the background ---- */

static bool is_still_wanted(void *slideshow, Error *error) {
    return !((Slideshow *)slideshow)->is_cancelled || error_set(error, _("The lesson has been closed."));
}

/* Gives the message of its failure, or NULL. */
static void *prepare(void *context) {
    Slideshow *slideshow = context;
    Error error = {0};
    DryRun dry_run = {slideshow->script, .may_go_on = is_still_wanted, .context = slideshow};
    return dry_run_lesson(&dry_run, &error) ? NULL : error.message;
}

/* Stops it if it is not over. */
static void end_preparation(Slideshow *slideshow) {
    slideshow->is_cancelled = true;
    if (slideshow->preparation)
        slideshow->failure.message = task_join(g_steal_pointer(&slideshow->preparation));
}

/* ---- The slide at hand ---- */

#define POLL_TIME 0.03
#define MOTION_SHARE 0.8 /* of a beat */

enum { WORK_MICROSECONDS = 8000 };

static bool is_ready(const Slideshow *slideshow) {
    return !slideshow->preparation && !slideshow->failure.message;
}

const Stop *slideshow_stop(const Slideshow *slideshow) {
    bool is_stop = is_ready(slideshow) && script_is_stop(slideshow->script, slideshow->beat.slide);
    return is_stop ? &slideshow->lesson->stops[slideshow->beat.slide - 1] : NULL;
}

const Stop *slideshow_program_stop(const Slideshow *slideshow) {
    const Stop *stop = slideshow_stop(slideshow);
    return stop && !stop->is_text ? stop : NULL;
}

/* ---- Votes ---- */

/* NULL unless a stop has been reached. */
static GArray *choices_on_show(const Slideshow *slideshow) {
    if (!slideshow_stop(slideshow) || slideshow->beat.ahead) return NULL;
    return question_choices(slideshow->script, slideshow->beat.slide - 1, NULL);
}

size_t slideshow_choice_count(const Slideshow *slideshow) {
    g_autoptr(GArray) choices = choices_on_show(slideshow);
    return choices ? choices->len : 0;
}

void slideshow_pick(Slideshow *slideshow, size_t choice) {
    g_autoptr(GArray) choices = choices_on_show(slideshow);
    if (!choices || choice >= choices->len) return;
    Vote *vote = &slideshow->votes[slideshow->beat.slide - 1];
    size_t id = g_array_index(choices, AnswerChoice, choice).id;
    vote->choice = vote->choice == id ? CHOICE_NONE : id;
}

/* ---- Pictures ---- */

static char *note_for(const Slideshow *slideshow, size_t number) {
    if (slideshow->failure.message) return g_strdup(_("Mend the lesson and save it, and it opens again."));
    if (number && slideshow->following)
        return g_strdup_printf(_("Next lesson: %s"), phrase_text(slideshow->following->title));
    if (number) return NULL;
    return g_strdup(slideshow->preparation && slideshow->beat.slide
                        ? _("The program is being compiled and tried out…")
                        : _("Press → or click to go on, and ← to go back. ? lists the keys."));
}

static Picture *draw(Slideshow *slideshow) {
    Slide slide = {.has_controls = !slideshow->lesson->is_packed,
                   .is_bare = slideshow->lesson->is_packed,
                   .shows_keys = slideshow->screen->view.shows_keys,
                   .chosen_key = slideshow->chosen_key,
                   .shows_notes = slideshow->shows_notes,
                   .votes = slideshow->votes,
                   .failure = slideshow->failure.message,
                   .arrangement = {{{slideshow->enlarged}}}};
    if (slideshow_program_stop(slideshow) && slideshow->part)
        stop_part(slideshow_stop(slideshow), slideshow->part - 1, &slide);
    if (slideshow_stop(slideshow))
        return picture_of_stop(slideshow->screen, slideshow->script, slideshow->beat,
                               slideshow->routes.sessions, slide);
    size_t number = is_ready(slideshow) ? slideshow->beat.slide : 0;
    g_autofree char *note = note_for(slideshow, number);
    slide.note = note;
    return picture_of_page(slideshow->screen, slideshow->script, number, slide);
}

static void take_picture(Slideshow *slideshow) {
    animation_show(&slideshow->shown, draw(slideshow), slideshow->shown.step, 0, 0);
    slideshow->is_stale = false;
}

static void arrive(Slideshow *slideshow, double now) {
    Beat beat = slideshow->beat;
    const Stop *stop = slideshow_stop(slideshow);
    if (stop && stop->asking && !beat.ahead)
        slideshow->votes[stop_index(slideshow->lesson, stop->asking)].is_answer_seen = true;
    uint64_t step = stop ? script_step_at(slideshow->script, beat, SIDE_OWN) : 0;
    double seconds = stop ? script_beat_seconds(slideshow->script, beat.slide) : INFINITY;
    animation_show(&slideshow->shown, draw(slideshow), step, now,
                   beat.ahead ? MIN(USUAL_MOTION_TIME, MOTION_SHARE * seconds) : USUAL_MOTION_TIME);
    if (slideshow->skips_motion) animation_end_motion(&slideshow->shown);
    slideshow->next_beat_time = beat.ahead ? now + seconds : INFINITY;
    slideshow->is_there = true;
    slideshow->is_stale = false;
}

void slideshow_redraw(Slideshow *slideshow, bool ends_motion) {
    if (ends_motion) animation_end_motion(&slideshow->shown);
    slideshow->is_stale = slideshow->shown.needs_paint = true;
}

/* ---- Moving ---- */

static void head_for(Slideshow *slideshow, Beat beat) {
    slideshow->beat = beat;
    slideshow->enlarged = NULL;
    slideshow->shows_notes = false;
    view_follow(&slideshow->screen->view);
    slideshow->is_there = false;
    slideshow->next_beat_time = INFINITY;
    if (slideshow_program_stop(slideshow) &&
        !routes_head_for(&slideshow->routes, slideshow->script, beat, &slideshow->failure))
        slideshow->beat = (Beat){0};
}

void slideshow_go(Slideshow *slideshow, size_t slide) {
    head_for(slideshow, (Beat){MIN(slide, slideshow_last_slide(slideshow)), 0});
}

void slideshow_advance(Slideshow *slideshow) {
    if (slideshow->beat.ahead || !slideshow_stop(slideshow))
        slideshow_go(slideshow, slideshow->beat.slide + !slideshow->beat.ahead);
    else
        head_for(slideshow, script_first_beat(slideshow->script, slideshow->beat.slide + 1));
}

void slideshow_fail(Slideshow *slideshow, const char *message) {
    end_preparation(slideshow);
    error_set(&slideshow->failure, "%s", message);
    slideshow_go(slideshow, slideshow->beat.slide);
}

static bool has_reached_beat(Slideshow *slideshow) {
    return !slideshow_program_stop(slideshow) ||
           routes_work(&slideshow->routes, WORK_MICROSECONDS, &slideshow->failure);
}

bool slideshow_update(Slideshow *slideshow, double now) {
    if (slideshow->preparation && task_poll(slideshow->preparation)) {
        end_preparation(slideshow);
        if (slideshow->failure.message || slideshow->beat.slide) head_for(slideshow, slideshow->beat);
    }
    if (now >= slideshow->next_beat_time)
        head_for(slideshow, (Beat){slideshow->beat.slide, slideshow->beat.ahead - 1});
    if (!slideshow->is_there && has_reached_beat(slideshow))
        arrive(slideshow, now);
    else if (slideshow->is_there && slideshow->is_stale)
        take_picture(slideshow);
    return screen_animate(slideshow->screen, &slideshow->shown, now);
}

double slideshow_next_update(const Slideshow *slideshow, double now) {
    if (!slideshow->is_there) return now;
    double next = slideshow->shown.previous ? now + FRAME_TIME
                  : slideshow->preparation  ? now + POLL_TIME
                                            : INFINITY;
    return MIN(next, slideshow->next_beat_time);
}

/* ---- Opening and closing ---- */

Slideshow *slideshow_new(Lesson *lesson, Course course, const char *jdk, Screen *screen) {
    Slideshow *slideshow = g_new(Slideshow, 1);
    *slideshow =
        (Slideshow){lesson,           course_following(lesson, course), screen, script_new(lesson, jdk),
                    .is_there = true, .next_beat_time = INFINITY};
    slideshow->preparation = task_start("dry run", prepare, slideshow);
    take_picture(slideshow);
    return slideshow;
}

Slideshow *slideshow_new_packed(Pack pack, Screen *screen) {
    Slideshow *slideshow = g_new(Slideshow, 1);
    *slideshow =
        (Slideshow){pack.lesson, NULL, screen, pack.script, .is_there = true, .next_beat_time = INFINITY};
    take_picture(slideshow);
    return slideshow;
}

void slideshow_free(Slideshow *slideshow) {
    end_preparation(slideshow);
    error_clear(&slideshow->failure);
    routes_clear(&slideshow->routes);
    animation_clear(&slideshow->shown);
    script_free(slideshow->script);
    lesson_free(slideshow->lesson);
    lesson_free(slideshow->following);
    g_free(slideshow);
}
