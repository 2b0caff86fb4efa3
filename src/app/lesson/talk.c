#include "app/lesson/talk.h"

#include "app/lesson/course.h"
#include "app/lesson/slides.h"

#define FRAME_TIME (1.0 / 60)
#define POLL_TIME 0.03
#define MOTION_TIME 0.5
#define MOTION_SHARE 0.8 /* of a beat */

enum { WORK_MICROSECONDS = 8000 };

static bool is_ready(const Talk *talk) {
    return !talk->preparation && !talk->failure.message;
}

const Stop *talk_stop(const Talk *talk) {
    bool is_stop = is_ready(talk) && script_is_stop(talk->script, talk->beat.slide);
    return is_stop ? &talk->lesson->stops[talk->beat.slide - 1] : NULL;
}

/* ---- Pictures ---- */

static char *note_for(const Talk *talk, size_t number) {
    if (talk->failure.message) return g_strdup(_("Mend the lesson and save it, and it opens again."));
    if (number && talk->following)
        return g_strdup_printf(_("Next lesson: %s"), phrase_text(talk->following->title));
    if (number) return NULL;
    return g_strdup(talk->preparation && talk->beat.slide
                        ? _("The program is being compiled and tried out…")
                        : _("Press → or click to go on, and ← to go back. ? lists the keys."));
}

static Picture *draw(Talk *talk) {
    Slide slide = {.has_controls = true,
                   .shows_keys = talk->screen->view.shows_keys,
                   .chosen_key = talk->chosen_key,
                   .failure = talk->failure.message,
                   .arrangement = {{{talk->enlarged}}}};
    Journey *journey = &talk->journey;
    if (talk_stop(talk))
        return picture_of_stop(talk->screen, talk->script, talk->beat, journey->sessions, slide);
    size_t number = is_ready(talk) ? talk->beat.slide : 0;
    g_autofree char *note = note_for(talk, number);
    slide.note = note;
    return picture_of_page(talk->screen, talk->script, number, slide);
}

static void take_picture(Talk *talk) {
    picture_free(talk->picture);
    talk->picture = draw(talk);
    talk->is_stale = false;
    talk->needs_paint = true;
}

static void arrive(Talk *talk, double now) {
    uint64_t step = talk_stop(talk) ? script_step_at(talk->script, talk->beat, SIDE_OWN) : 0;
    double seconds = talk_stop(talk) ? script_beat_seconds(talk->script, talk->beat.slide) : INFINITY;
    picture_free(talk->previous);
    talk->previous = g_steal_pointer(&talk->picture);
    if (step != talk->shown_step + 1) picture_cancel_travels(talk->previous);
    talk->shown_step = step;
    talk->motion_start = now;
    talk->motion_time = talk->beat.ahead ? MIN(MOTION_TIME, MOTION_SHARE * seconds) : MOTION_TIME;
    talk->next_beat_time = talk->beat.ahead ? now + seconds : INFINITY;
    talk->is_there = true;
    take_picture(talk);
}

void talk_redraw(Talk *talk, bool ends_motion) {
    if (ends_motion) g_clear_pointer(&talk->previous, picture_free);
    talk->is_stale = talk->needs_paint = true;
}

static bool repaint(Talk *talk, double now) {
    bool has_moved = talk->previous;
    if (has_moved && now >= talk->motion_start + talk->motion_time)
        g_clear_pointer(&talk->previous, picture_free);
    if (!has_moved && !talk->needs_paint) return false;
    if (talk->previous)
        screen_paint_between(talk->screen, talk->previous, talk->picture,
                             (float)((now - talk->motion_start) / talk->motion_time));
    else
        screen_paint(talk->screen, talk->picture);
    talk->needs_paint = false;
    return true;
}

/* ---- Moving ---- */

static void head_for(Talk *talk, Beat beat) {
    talk->beat = beat;
    talk->enlarged = NULL;
    talk->is_there = false;
    talk->next_beat_time = INFINITY;
    if (talk_stop(talk) &&
        !journey_head_for(&talk->journey, talk->script, talk->screen->options, beat, &talk->failure))
        talk->beat = (Beat){0};
}

void talk_go(Talk *talk, size_t slide) {
    head_for(talk, (Beat){MIN(slide, talk_last_slide(talk)), 0});
}

void talk_advance(Talk *talk) {
    if (talk->beat.ahead || !talk_stop(talk))
        talk_go(talk, talk->beat.slide + !talk->beat.ahead);
    else
        head_for(talk, script_setting_out(talk->script, talk->beat.slide + 1));
}

void talk_fail(Talk *talk, const char *message) {
    if (talk->preparation) preparation_finish(g_steal_pointer(&talk->preparation), &talk->failure);
    error_set(&talk->failure, "%s", message);
    talk_go(talk, talk->beat.slide);
}

static bool has_reached_beat(Talk *talk) {
    return !talk_stop(talk) || journey_work(&talk->journey, WORK_MICROSECONDS, &talk->failure);
}

bool talk_update(Talk *talk, double now) {
    if (talk->preparation && preparation_is_over(talk->preparation)) {
        bool is_well = preparation_finish(g_steal_pointer(&talk->preparation), &talk->failure);
        if (!is_well || talk->beat.slide) head_for(talk, talk->beat);
    }
    if (now >= talk->next_beat_time) head_for(talk, (Beat){talk->beat.slide, talk->beat.ahead - 1});
    if (!talk->is_there && has_reached_beat(talk))
        arrive(talk, now);
    else if (talk->is_there && talk->is_stale)
        take_picture(talk);
    return repaint(talk, now);
}

double talk_next_update(const Talk *talk, double now) {
    if (!talk->is_there) return now;
    double next = talk->previous ? now + FRAME_TIME : talk->preparation ? now + POLL_TIME : INFINITY;
    return MIN(next, talk->next_beat_time);
}

/* ---- Opening and closing ---- */

Talk *talk_new(Lesson *lesson, Screen *screen) {
    Talk *talk = g_new(Talk, 1);
    *talk = (Talk){lesson,           course_following(lesson),  screen, script_new(lesson),
                   .is_there = true, .next_beat_time = INFINITY};
    talk->preparation = preparation_start(talk->script, screen->options);
    take_picture(talk);
    return talk;
}

void talk_free(Talk *talk) {
    if (talk->preparation) preparation_finish(talk->preparation, &talk->failure);
    error_clear(&talk->failure);
    journey_clear(&talk->journey);
    picture_free(talk->picture);
    picture_free(talk->previous);
    script_free(talk->script);
    lesson_free(talk->lesson);
    lesson_free(talk->following);
    g_free(talk);
}
