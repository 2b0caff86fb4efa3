/* A point's occurrences count from the start of its run, so every point of a run watches from there. */
#include "app/lesson/rehearsal.h"

#include "app/lesson/fact.h"
#include "app/lesson/probe.h"

#include <inttypes.h>

#define NOT_YET UINT64_MAX

typedef struct {
    PointWatch *watch; /* NULL for a stop without a point */
    uint64_t reached_at;
} Sighting;

/* One side of a run, with its stops from `first` up to `end`. */
typedef struct {
    const Rehearsal *rehearsal;
    const Lesson *lesson;
    size_t first, end;
    Options options;
    Session *session;
    Sighting sightings[LESSON_MOST_STOPS];
} Walk;

static const Model *model_of(const Walk *walk) {
    return session_model(walk->session);
}

/* `walks` has one for each side. */
static Models models_of(const Walk *walks) {
    return (Models){model_of(&walks[SIDE_OWN]),
                    walks[SIDE_VERSUS].session ? model_of(&walks[SIDE_VERSUS]) : NULL};
}

static bool blame(const Walk *walk, const Stop *stop, const char *member, Error *error) {
    return json_file_blame(walk->lesson->file, json_member(stop->node, member), error);
}

/* ---- Moving ---- */

static void look_out(Walk *walk) {
    for (size_t i = walk->first; i < walk->end; i++) {
        Sighting *sighting = &walk->sightings[i];
        if (sighting->watch && sighting->reached_at == NOT_YET &&
            point_watch_is_reached(sighting->watch, model_of(walk)))
            sighting->reached_at = model_of(walk)->step;
    }
}

static bool take_step(Walk *walk, Error *error) {
    session_go(walk->session, GOAL_STEP);
    if (!session_finish(walk->session, error)) return false;
    look_out(walk);
    return true;
}

static bool has_ended(const Walk *walk) {
    return model_of(walk)->phase == PHASE_ENDED;
}

static bool choose_thread(Walk *walk, const Stop *stop, Cue *cue, Error *error) {
    const char *name = stop->thread->valuestring;
    const ModelThread *thread = model_find_thread(model_of(walk), name);
    if (stop == &walk->lesson->stops[walk->first] || !model_can_choose(model_of(walk), thread)) {
        error_set(error,
                  _("The thread \"%s\" cannot be made to run here. At the stop before, it must be ready, and "
                    "another thread must stand before an instruction."),
                  name);
        return blame(walk, stop, "thread", error);
    }
    cue->chosen = thread->id;
    session_choose(walk->session, thread->id);
    if (!session_finish(walk->session, error)) return false;
    look_out(walk);
    return true;
}

static bool go_to_point(Walk *walk, const Stop *stop, const Sighting *sighting, Error *error) {
    while (sighting->reached_at == NOT_YET && !has_ended(walk))
        if (!take_step(walk, error)) return false;
    if (sighting->reached_at == model_of(walk)->step) return true;
    if (sighting->reached_at == NOT_YET)
        point_watch_report_missed(sighting->watch, model_of(walk), error);
    else
        error_set(error,
                  _("The point %s comes before the stop above it. Add #2 for the second time that it is "
                    "reached, or give \"flags\" here to start the program again."),
                  stop->at.text);
    return blame(walk, stop, "at", error);
}

static bool refuse_end(const Walk *walk, const Stop *stop, const char *member, Error *error) {
    g_autofree char *step = g_strdup_printf("%" PRIu64, model_of(walk)->step);
    error_set(error, _("The run ends at step %s, before \"%s\" is fulfilled. Correct it, or the point."),
              step, member);
    return blame(walk, stop, member, error);
}

static bool go_to_stop(Walk *walk, size_t index, Error *error) {
    const Stop *stop = &walk->lesson->stops[index];
    if (stop->thread && !choose_thread(walk, stop, &walk->rehearsal->script->cues[index], error))
        return false;
    if (stop->at.kind != POINT_NONE && !go_to_point(walk, stop, &walk->sightings[index], error)) return false;
    while (!facts_hold(stop->until, (Models){.own = model_of(walk)}))
        if (has_ended(walk) ? !refuse_end(walk, stop, "until", error) : !take_step(walk, error)) return false;
    for (uint64_t i = 0; i < stop->steps; i++)
        if (has_ended(walk) ? !refuse_end(walk, stop, "steps", error) : !take_step(walk, error)) return false;
    return true;
}

/* ---- Asking ---- */

static bool note(const Walk *walks, const char *probe, const cJSON *node, Cue *cue, Error *error) {
    Finding finding;
    if (!probe_ask(probe, models_of(walks), &finding, error))
        return json_file_blame(walks->lesson->file, node, error);
    g_hash_table_replace(cue->findings, g_strdup(probe), g_memdup2(&finding, sizeof finding));
    return true;
}

static bool note_phrase(const Walk *walks, Phrase phrase, Cue *cue, Error *error) {
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const cJSON *text = phrase.in[language];
        g_auto(GStrv) probes = phrase_probes(text ? text->valuestring : "");
        for (char **probe = probes; *probe; probe++)
            if (!note(walks, *probe, text, cue, error)) return false;
    }
    return true;
}

/* The object and the class to open are asked for only to see that they are there. */
static bool check_opened(const Walk *walks, const Stop *stop, Error *error) {
    g_autofree char *probe = stop->object ? g_strconcat("object ", stop->object->valuestring, NULL) : NULL;
    g_auto(Finding) finding = {0};
    if (probe && !probe_ask(probe, models_of(walks), &finding, error))
        return blame(walks, stop, "object", error);
    return !stop->class || model_find_class(model_of(walks), stop->class->valuestring) ||
           json_file_refuse(walks->lesson->file, stop->class, error, _("No class \"%s\" is loaded here."),
                            stop->class->valuestring);
}

static bool visit(Walk *walks, size_t index, Error *error) {
    const Rehearsal *rehearsal = walks->rehearsal;
    const Stop *stop = &walks->lesson->stops[index];
    const cJSON *answer = lesson_answer_at(walks->lesson, index);
    Cue *cue = &rehearsal->script->cues[index];
    Session *sessions[SIDE_COUNT] = {NULL};
    for (Side side = 0; side < run_side_count(stop->run); side++) {
        if (!go_to_stop(&walks[side], index, error)) return false;
        cue->steps[side] = model_of(&walks[side])->step;
        sessions[side] = walks[side].session;
    }
    return facts_require(walks->lesson->file, stop->facts, models_of(walks), error) &&
           check_opened(walks, stop, error) && note_phrase(walks, stop->caption, cue, error) &&
           note_phrase(walks, stop->question, cue, error) &&
           (!answer || note(walks, answer->valuestring, answer, cue, error)) &&
           (!rehearsal->at_stop || rehearsal->at_stop(rehearsal->context, index, sessions, error));
}

/* ---- Runs ---- */

void run_give_input(const Run *run, Session *session) {
    if (run->input) session_type(session, run->input);
    session_end_input(session);
}

static bool walk_start(Walk *walk, Side side, Error *error) {
    const Rehearsal *rehearsal = walk->rehearsal;
    const Run *run = walk->lesson->stops[walk->first].run;
    if (!run_options(run, side, rehearsal->look, &walk->options, error)) return false;
    SessionSetup setup = {
        .is_interactive = true, .may_go_on = rehearsal->may_go_on, .context = rehearsal->context};
    walk->session = session_new(&walk->options, setup);
    run_give_input(run, walk->session);
    if (!session_finish(walk->session, error))
        return session_error(walk->session) && json_file_blame(walk->lesson->file, run->node, error);
    for (size_t i = walk->first; i < walk->end; i++) {
        const Point *point = &walk->lesson->stops[i].at;
        walk->sightings[i] =
            (Sighting){point->kind == POINT_NONE ? NULL : session_watch(walk->session, point), NOT_YET};
    }
    look_out(walk);
    return true;
}

static void walk_clear(Walk *walk) {
    for (size_t i = walk->first; i < walk->end; i++)
        g_clear_pointer(&walk->sightings[i].watch, point_watch_free);
    g_clear_pointer(&walk->session, session_free);
    options_clear(&walk->options);
}

static bool walk_run(const Rehearsal *rehearsal, size_t first, size_t end, Error *error) {
    const Lesson *lesson = rehearsal->script->lesson;
    Walk walks[SIDE_COUNT] = {0};
    bool is_well = true;
    for (Side side = 0; side < run_side_count(lesson->stops[first].run) && is_well; side++) {
        walks[side] = (Walk){rehearsal, lesson, first, .end = end};
        is_well = walk_start(&walks[side], side, error);
    }
    for (size_t i = first; i < end && is_well; i++) is_well = visit(walks, i, error);
    for (Side side = 0; side < SIDE_COUNT; side++) walk_clear(&walks[side]);
    return is_well;
}

bool rehearse(const Rehearsal *rehearsal, Error *error) {
    const Lesson *lesson = rehearsal->script->lesson;
    size_t count = rehearsal->stop_count ? rehearsal->stop_count : lesson->stop_count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && lesson->stops[end].run == lesson->stops[first].run) end++;
        if (!walk_run(rehearsal, first, end, error)) return false;
    }
    return true;
}

/* ---- In the background ---- */

struct Preparation {
    Rehearsal rehearsal;
    GThread *thread;
    Error error;
    int is_over, is_called_off; /* atomic */
};

static bool is_still_wanted(void *context, Error *error) {
    Preparation *preparation = context;
    return !g_atomic_int_get(&preparation->is_called_off) ||
           error_set(error, _("The lesson has been closed."));
}

static void *prepare(void *context) {
    Preparation *preparation = context;
    bool is_well = rehearse(&preparation->rehearsal, &preparation->error);
    g_atomic_int_set(&preparation->is_over, true);
    return GINT_TO_POINTER(is_well);
}

Preparation *preparation_start(Script *script, const Options *look) {
    Preparation *preparation = g_new0(Preparation, 1);
    preparation->rehearsal = (Rehearsal){script, look, .may_go_on = is_still_wanted, .context = preparation};
    preparation->thread = g_thread_new("rehearsal", prepare, preparation);
    return preparation;
}

bool preparation_is_over(const Preparation *preparation) {
    return g_atomic_int_get(&preparation->is_over);
}

bool preparation_finish(Preparation *preparation, Error *error) {
    g_atomic_int_set(&preparation->is_called_off, true);
    bool is_well = g_thread_join(preparation->thread);
    *error = preparation->error;
    g_free(preparation);
    return is_well;
}
