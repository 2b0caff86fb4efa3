/* A point's occurrences count from the start of its run, so every point of a run watches from there. */
#include "app/lesson/rehearsal.h"

#include "app/lesson/fact.h"
#include "app/lesson/probe.h"

#include <inttypes.h>

#define NOT_YET UINT64_MAX

typedef struct {
    PointWatch *watch; /* NULL for a stop without a point */
    uint64_t reached_at;
    bool is_never_reached; /* as an earlier pass over the run has shown */
} Sighting;

/* One side of a run, with its stops from `first` up to `end`. */
typedef struct {
    const Rehearsal *rehearsal;
    const Lesson *lesson;
    bool is_strict;
    Side side;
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

static Cue *cue_of(const Walk *walk, const Stop *stop) {
    return &walk->rehearsal->script->cues[stop - walk->lesson->stops];
}

/* ---- Starting and stepping ---- */

void run_give_input(const Run *run, Session *session) {
    if (run->input) session_type(session, run->input);
    session_end_input(session);
}

static void look_out(Walk *walk) {
    for (size_t i = walk->first; i < walk->end; i++) {
        Sighting *sighting = &walk->sightings[i];
        if (sighting->watch && sighting->reached_at == NOT_YET &&
            point_watch_is_reached(sighting->watch, model_of(walk)))
            sighting->reached_at = model_of(walk)->step;
    }
}

static bool walk_start(Walk *walk, Error *error) {
    const Rehearsal *rehearsal = walk->rehearsal;
    const Run *run = walk->lesson->stops[walk->first].run;
    if (!run_options(run, walk->side, rehearsal->look, &walk->options, error)) return false;
    SessionSetup setup = {
        .is_interactive = true, .may_go_on = rehearsal->may_go_on, .context = rehearsal->context};
    walk->session = session_new(&walk->options, setup);
    run_give_input(run, walk->session);
    if (!session_finish(walk->session, error))
        return session_error(walk->session) && json_file_blame(walk->lesson->file, run->node, error);
    for (size_t i = walk->first; i < walk->end; i++) {
        const Point *point = &walk->lesson->stops[i].at;
        walk->sightings[i].watch = point->kind == POINT_NONE ? NULL : session_watch(walk->session, point);
        walk->sightings[i].reached_at = NOT_YET;
    }
    look_out(walk);
    return true;
}

static void walk_clear(Walk *walk) {
    for (size_t i = walk->first; i < walk->end; i++)
        g_clear_pointer(&walk->sightings[i].watch, point_watch_free);
    g_clear_pointer(&walk->session, session_free);
    options_clear(&walk->options);
    walk->options = (Options){0};
}

static bool take_step(Walk *walk, Error *error) {
    session_go(walk->session, GOAL_STEP);
    if (!session_finish(walk->session, error)) return false;
    look_out(walk);
    return true;
}

/* Every point that is still awaited is watched on the way, at full speed. `other` may be NULL. */
static bool run_to_next_point(Walk *walk, PointWatch *other, Error *error) {
    PointWatch *watches[1 + LESSON_MOST_STOPS] = {other};
    size_t count = 1;
    for (size_t i = walk->first; i < walk->end; i++) watches[count++] = walk->sightings[i].watch;
    if (!session_run_to_any(walk->session, watches, count, error)) return false;
    look_out(walk);
    return true;
}

static bool has_ended(const Walk *walk) {
    return model_of(walk)->phase == MODEL_ENDED;
}

static bool step_to(Walk *walk, uint64_t step, Error *error) {
    Point point = {POINT_STEP, .number = step, .occurrence = 1};
    g_autoptr(PointWatch) watch = point_watch_new(&point, NULL);
    while (!point_watch_is_reached(watch, model_of(walk)) && !has_ended(walk))
        if (!run_to_next_point(walk, watch, error)) return false;
    return true;
}

static bool switch_to(Walk *walk, ThreadId thread, Error *error) {
    session_choose(walk->session, thread);
    if (!session_finish(walk->session, error)) return false;
    look_out(walk);
    return true;
}

/* A watch cannot count backwards, so this starts the run again, and repeats the choices of threads so far. */
static bool go_back(Walk *walk, uint64_t step, Error *error) {
    const Cue *cues = walk->rehearsal->script->cues;
    walk_clear(walk);
    if (!walk_start(walk, error)) return false;
    for (size_t i = walk->first + 1; i < walk->end; i++)
        if (cues[i].chosen &&
            !(step_to(walk, cues[i - 1].steps[walk->side], error) && switch_to(walk, cues[i].chosen, error)))
            return false;
    return step_to(walk, step, error);
}

/* ---- The way to a stop. Each part fails if the stop is missed, too. ---- */

static bool miss(const Walk *walk, const Stop *stop, DiscrepancyKind kind, const char *subject) {
    Cue *cue = cue_of(walk, stop);
    cue->is_missed = true;
    discrepancies_add(cue->discrepancies, kind, subject, stop->until, (Finding){0});
    return false;
}

static bool choose_thread(Walk *walk, const Stop *stop, Error *error) {
    const char *name = stop->thread->valuestring;
    const ModelThread *thread = model_find_thread(model_of(walk), name);
    if (stop == &walk->lesson->stops[walk->first] || !model_can_choose(model_of(walk), thread)) {
        error_set(error,
                  _("The thread \"%s\" cannot be made to run here. At the stop before, it must be ready, and "
                    "another thread must stand before an instruction."),
                  name);
        blame(walk, stop, "thread", error);
        return miss(walk, stop, DISCREPANCY_THREAD_NOT_READY, name);
    }
    cue_of(walk, stop)->chosen = thread->id;
    return switch_to(walk, thread->id, error);
}

/* Whether going back there would undo the choice of a thread. */
static bool is_before_a_choice(const Walk *walk, uint64_t step) {
    const Cue *cues = walk->rehearsal->script->cues;
    for (size_t i = walk->first + 1; i < walk->end; i++)
        if (cues[i].chosen && step <= cues[i - 1].steps[walk->side]) return true;
    return false;
}

/* At the end of the run, this saves running it again for each later point that it has not met either. */
static void note_points_never_reached(Walk *walk, size_t index) {
    for (size_t i = index; i < walk->end && !walk->lesson->stops[i].thread; i++)
        walk->sightings[i].is_never_reached = walk->sightings[i].reached_at == NOT_YET;
}

static bool go_to_point(Walk *walk, size_t index, Error *error) {
    const Stop *stop = &walk->lesson->stops[index];
    const Sighting *sighting = &walk->sightings[index];
    if (sighting->is_never_reached) return miss(walk, stop, DISCREPANCY_MISSED_POINT, stop->at.text);
    while (sighting->reached_at == NOT_YET && !has_ended(walk))
        if (!run_to_next_point(walk, NULL, error)) return false;
    if (sighting->reached_at == model_of(walk)->step) return true;
    if (sighting->reached_at == NOT_YET) {
        point_watch_report_missed(sighting->watch, model_of(walk), error);
        note_points_never_reached(walk, index);
    } else if (walk->is_strict || is_before_a_choice(walk, sighting->reached_at)) {
        error_set(error,
                  _("The point %s comes before the stop above it. Add #2 for the second time that it is "
                    "reached, or give \"flags\" here to start the program again."),
                  stop->at.text);
    } else {
        discrepancies_add(cue_of(walk, stop)->discrepancies, DISCREPANCY_EARLY_POINT, stop->at.text, NULL,
                          (Finding){0});
        return go_back(walk, sighting->reached_at, error);
    }
    blame(walk, stop, "at", error);
    return miss(walk, stop, DISCREPANCY_MISSED_POINT, stop->at.text);
}

/* One step towards fulfilling a member of the stop. */
static bool step_for(Walk *walk, const Stop *stop, const char *member, DiscrepancyKind if_ended,
                     Error *error) {
    if (!has_ended(walk)) return take_step(walk, error);
    g_autofree char *step = g_strdup_printf("%" PRIu64, model_of(walk)->step);
    error_set(error, _("The run ends at step %s, before \"%s\" is fulfilled. Correct it, or the point."),
              step, member);
    blame(walk, stop, member, error);
    return miss(walk, stop, if_ended, NULL);
}

static bool go_to_stop(Walk *walk, size_t index, Error *error) {
    const Stop *stop = &walk->lesson->stops[index];
    bool has_point = stop->at.kind != POINT_NONE;
    if (index > walk->first && cue_of(walk, stop - 1)->is_missed && (stop->thread || !has_point))
        return miss(walk, stop, DISCREPANCY_AFTER_MISSED_STOP, NULL);
    if (stop->thread && !choose_thread(walk, stop, error)) return false;
    if (has_point && !go_to_point(walk, index, error)) return false;
    while (!facts_hold(stop->until, (Models){.own = model_of(walk)}))
        if (!step_for(walk, stop, "until", DISCREPANCY_UNFULFILLED, error)) return false;
    for (uint64_t i = 0; i < stop->steps; i++)
        if (!step_for(walk, stop, "steps", DISCREPANCY_TOO_FEW_STEPS, error)) return false;
    return true;
}

/* Later stops may still be reached, so every side returns to where it set out for the one that is missed. */
static bool go_to_stop_or_stay(Walk *walks, size_t index, Error *error) {
    const Stop *stop = &walks->lesson->stops[index];
    Cue *cue = cue_of(walks, stop);
    Side count = run_side_count(stop->run);
    uint64_t starts[SIDE_COUNT] = {0};
    for (Side side = 0; side < count; side++) starts[side] = model_of(&walks[side])->step;
    bool has_arrived = true;
    for (Side side = 0; side < count && has_arrived; side++)
        has_arrived = go_to_stop(&walks[side], index, error);
    if (has_arrived || !cue->is_missed || walks->is_strict) return has_arrived;

    error_clear(error);
    bool had_chosen = cue->chosen;
    cue->chosen = 0;
    for (Side side = 0; side < count; side++)
        if ((had_chosen || model_of(&walks[side])->step != starts[side]) &&
            !go_back(&walks[side], starts[side], error))
            return false;
    return true;
}

/* ---- Asking ---- */

static bool note(const Walk *walks, const char *probe, const cJSON *node, Cue *cue, Error *error) {
    Finding finding;
    if (probe_ask(probe, models_of(walks), &finding, error)) {
        g_hash_table_replace(cue->findings, g_strdup(probe), g_memdup2(&finding, sizeof finding));
        return true;
    }
    if (walks->is_strict) return json_file_blame(walks->lesson->file, node, error);
    error_clear(error);
    discrepancies_add(cue->discrepancies, DISCREPANCY_NOTHING_FOUND, probe, NULL, (Finding){0});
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
    Cue *cue = cue_of(walks, stop);
    g_autofree char *object = stop->object ? g_strconcat("object ", stop->object->valuestring, NULL) : NULL;
    if (object && !note(walks, object, stop->object, cue, error)) return false;
    if (!stop->class || model_find_class(model_of(walks), stop->class->valuestring)) return true;
    if (walks->is_strict)
        return json_file_refuse(walks->lesson->file, stop->class, error, _("No class \"%s\" is loaded here."),
                                stop->class->valuestring);
    g_autofree char *loader = g_strconcat("loader ", stop->class->valuestring, NULL);
    discrepancies_add(cue->discrepancies, DISCREPANCY_NOTHING_FOUND, loader, NULL, (Finding){0});
    return true;
}

static bool ask(const Walk *walks, size_t index, Error *error) {
    const Stop *stop = &walks->lesson->stops[index];
    const cJSON *answer = lesson_answer_at(walks->lesson, index);
    Cue *cue = cue_of(walks, stop);
    if (!walks->is_strict)
        facts_compare(stop->facts, models_of(walks), cue->discrepancies);
    else if (!facts_require(walks->lesson->file, stop->facts, models_of(walks), error))
        return false;
    return check_opened(walks, stop, error) && note_phrase(walks, stop->caption, cue, error) &&
           note_phrase(walks, stop->question, cue, error) &&
           (!answer || note(walks, answer->valuestring, answer, cue, error));
}

/* ---- Runs ---- */

static bool visit(Walk *walks, size_t index, Error *error) {
    const Rehearsal *rehearsal = walks->rehearsal;
    Cue *cue = &rehearsal->script->cues[index];
    Session *sessions[SIDE_COUNT] = {NULL};
    if (!go_to_stop_or_stay(walks, index, error)) return false;
    for (Side side = 0; side < run_side_count(walks->lesson->stops[index].run); side++) {
        cue->steps[side] = model_of(&walks[side])->step;
        sessions[side] = walks[side].session;
    }
    return (cue->is_missed || ask(walks, index, error)) &&
           (!rehearsal->at_stop || rehearsal->at_stop(rehearsal->context, index, sessions, error));
}

static bool walk_run(const Rehearsal *rehearsal, bool is_strict, size_t first, size_t end, Error *error) {
    const Lesson *lesson = rehearsal->script->lesson;
    Walk walks[SIDE_COUNT] = {0};
    bool is_well = true;
    for (Side side = 0; side < run_side_count(lesson->stops[first].run) && is_well; side++) {
        walks[side] = (Walk){rehearsal, lesson, is_strict, side, first, .end = end};
        is_well = walk_start(&walks[side], error);
    }
    for (size_t i = first; i < end && is_well; i++) is_well = visit(walks, i, error);
    for (Side side = 0; side < SIDE_COUNT; side++) walk_clear(&walks[side]);
    return is_well;
}

static bool walk_runs(const Rehearsal *rehearsal, bool is_strict, Error *error) {
    const Lesson *lesson = rehearsal->script->lesson;
    size_t count = rehearsal->stop_count ? rehearsal->stop_count : lesson->stop_count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && lesson->stops[end].run == lesson->stops[first].run) end++;
        if (!walk_run(rehearsal, is_strict, first, end, error)) return false;
    }
    return true;
}

bool rehearse(const Rehearsal *rehearsal, Error *error) {
    return walk_runs(rehearsal, false, error);
}

bool rehearse_strictly(const Rehearsal *rehearsal, Error *error) {
    return walk_runs(rehearsal, true, error);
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
