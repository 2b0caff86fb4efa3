/* A point's occurrences count from the start of its run, so every point of a run watches from there. */
#include "lessons/dry_run.h"

#include "lessons/fact.h"
#include "model/state/spelling.h"
#include "model/threads/variables.h"
#include "platform/task.h"

#define NOT_YET UINT64_MAX

typedef struct {
    PointWatch *watch; /* NULL for a stop without a point */
    uint64_t reached_at;
    bool is_never_reached; /* as an earlier pass over the run has shown */
} PointHit;

/* One side of a run, with its stops from `first` up to `end`. */
typedef struct {
    const DryRun *dry_run;
    const Lesson *lesson;
    bool is_strict;
    Side side;
    size_t first, end;
    RunOptions options;
    Session *session;
    PointHit hits[LESSON_MOST_STOPS];
} Pass;

static const Model *model_of(const Pass *pass) {
    return session_model(pass->session);
}

/* `passes` has one for each side. */
static Models models_of(const Pass *passes) {
    return (Models){model_of(&passes[SIDE_OWN]),
                    passes[SIDE_VERSUS].session ? model_of(&passes[SIDE_VERSUS]) : NULL};
}

static bool blame(const Pass *pass, const Stop *stop, const char *member, Error *error) {
    return json_file_blame(pass->lesson->file, json_member(stop->node, member), error);
}

static StopResult *result_of(const Pass *pass, const Stop *stop) {
    return script_result(pass->dry_run->script, stop);
}

/* ---- Starting and stepping ---- */

void run_give_input(const LessonRun *run, Session *session) {
    if (run->input) session_type(session, run->input);
    session_end_input(session);
}

/* After every move. */
static void note_hits(Pass *pass) {
    task_yield();
    for (size_t i = pass->first; i < pass->end; i++) {
        PointHit *hit = &pass->hits[i];
        if (hit->watch && hit->reached_at == NOT_YET && point_watch_is_reached(hit->watch, model_of(pass)))
            hit->reached_at = model_of(pass)->step;
    }
}

static bool pass_start(Pass *pass, Error *error) {
    const DryRun *dry_run = pass->dry_run;
    const LessonRun *run = pass->lesson->stops[pass->first].run;
    if (!lesson_run_options(run, pass->side, dry_run->script->jdk, &pass->options, error)) return false;
    SessionSetup setup = {
        .is_interactive = true, .may_go_on = dry_run->may_go_on, .context = dry_run->context};
    pass->session = session_new(&pass->options, setup);
    run_give_input(run, pass->session);
    if (!session_finish(pass->session, error))
        return session_error(pass->session) && json_file_blame(pass->lesson->file, run->node, error);
    for (size_t i = pass->first; i < pass->end; i++) {
        const Point *point = &pass->lesson->stops[i].at;
        pass->hits[i].watch = point->kind == POINT_NONE ? NULL : session_watch(pass->session, point);
        pass->hits[i].reached_at = NOT_YET;
    }
    note_hits(pass);
    return true;
}

static void pass_clear(Pass *pass) {
    for (size_t i = pass->first; i < pass->end; i++) g_clear_pointer(&pass->hits[i].watch, point_watch_free);
    g_clear_pointer(&pass->session, session_free);
    run_options_clear(&pass->options);
}

static bool finish_move(Pass *pass, Error *error) {
    if (!session_finish(pass->session, error)) return false;
    note_hits(pass);
    return true;
}

/* Every point that is still awaited is watched on the way, at full speed. `other` may be NULL. */
static bool run_to_next_point(Pass *pass, PointWatch *other, Error *error) {
    PointWatch *watches[1 + LESSON_MOST_STOPS] = {other};
    size_t count = 1;
    for (size_t i = pass->first; i < pass->end; i++) watches[count++] = pass->hits[i].watch;
    if (!session_run_to_any(pass->session, watches, count, error)) return false;
    note_hits(pass);
    return true;
}

static bool has_ended(const Pass *pass) {
    return model_of(pass)->phase == MODEL_ENDED;
}

static bool step_to(Pass *pass, uint64_t step, Error *error) {
    Point point = {POINT_STEP, .number = step, .occurrence = 1};
    g_autoptr(PointWatch) watch = point_watch_new(&point, NULL);
    while (!point_watch_is_reached(watch, model_of(pass)) && !has_ended(pass))
        if (!run_to_next_point(pass, watch, error)) return false;
    return true;
}

static bool make_choice(Pass *pass, uint32_t choice, Error *error) {
    session_choose(pass->session, choice);
    return finish_move(pass, error);
}

/* A watch cannot count backwards, so this starts the run again, and repeats the choices so far. */
static bool go_back(Pass *pass, uint64_t step, Error *error) {
    const StopResult *results = pass->dry_run->script->results;
    pass_clear(pass);
    if (!pass_start(pass, error)) return false;
    for (size_t i = pass->first + 1; i < pass->end; i++)
        if (results[i].chosen && !(step_to(pass, results[i - 1].steps[pass->side], error) &&
                                   make_choice(pass, results[i].chosen, error)))
            return false;
    return step_to(pass, step, error);
}

/* ---- The way to a stop. Each part fails if the stop is missed, too. ---- */

static bool miss(const Pass *pass, const Stop *stop, DiscrepancyKind kind, const char *subject) {
    StopResult *result = result_of(pass, stop);
    result->is_missed = true;
    discrepancies_add(result->discrepancies, kind, subject, stop->until, (Finding){0});
    return false;
}

static bool choose_thread(Pass *pass, const Stop *stop, Error *error) {
    const char *name = stop->thread->valuestring;
    const ModelThread *thread = model_find_thread(model_of(pass), name);
    if (stop == &pass->lesson->stops[pass->first] || !model_can_choose(model_of(pass), thread)) {
        error_set(error,
                  _("The thread \"%s\" cannot be made to run here. At the stop before, it must be ready, and "
                    "another thread must stand before an instruction."),
                  name);
        blame(pass, stop, "thread", error);
        return miss(pass, stop, DISCREPANCY_THREAD_NOT_READY, name);
    }
    result_of(pass, stop)->chosen = thread->id;
    return make_choice(pass, thread->id, error);
}

/* Counted from 1; or 0 if the next step is no read that has this value to choose from. */
static uint32_t find_value(const Model *model, const char *text) {
    if (!model_is_at(model, EVENT_READ)) return 0;
    uint32_t count = model->memory.choices->len;
    if (g_str_equal(text, "newest") || g_str_equal(text, "oldest")) return *text == 'n' ? 1 : count;
    SharedVariable variable = shared_variable_being_read(model);
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *value =
            spell_value(variable_value(&variable, memory_choice(&model->memory, i)->value));
        if (g_str_equal(value, text)) return i + 1;
    }
    return 0;
}

static bool choose_value(Pass *pass, const Stop *stop, Error *error) {
    const char *text = stop->read->valuestring;
    uint32_t choice = stop == &pass->lesson->stops[pass->first] ? 0 : find_value(model_of(pass), text);
    if (!choice) {
        error_set(error,
                  _("No read can return \"%s\" here. The stop before must stand at a read that has a choice, "
                    "which \"until\": {\"step\": \"read\"} finds."),
                  text);
        blame(pass, stop, "read", error);
        return miss(pass, stop, DISCREPANCY_VALUE_NOT_OFFERED, text);
    }
    if (!model_offers_choice(model_of(pass), choice)) return true; /* it returns that anyway */
    result_of(pass, stop)->chosen = choice;
    return make_choice(pass, choice, error);
}

/* Whether going back there would undo a choice. */
static bool is_before_a_choice(const Pass *pass, uint64_t step) {
    const StopResult *results = pass->dry_run->script->results;
    for (size_t i = pass->first + 1; i < pass->end; i++)
        if (results[i].chosen && step <= results[i - 1].steps[pass->side]) return true;
    return false;
}

/* At the end of the run, this saves running it again for each later point that it has not met either. */
static void note_points_never_reached(Pass *pass, size_t index) {
    for (size_t i = index; i < pass->end && !stop_makes_choice(&pass->lesson->stops[i]); i++)
        pass->hits[i].is_never_reached = pass->hits[i].reached_at == NOT_YET;
}

static bool go_to_point(Pass *pass, size_t index, Error *error) {
    const Stop *stop = &pass->lesson->stops[index];
    const PointHit *hit = &pass->hits[index];
    if (hit->is_never_reached) return miss(pass, stop, DISCREPANCY_MISSED_POINT, stop->at.text);
    while (hit->reached_at == NOT_YET && !has_ended(pass))
        if (!run_to_next_point(pass, NULL, error)) return false;
    if (hit->reached_at == model_of(pass)->step) return true;
    if (hit->reached_at == NOT_YET) {
        point_watch_report_missed(hit->watch, model_of(pass), error);
        note_points_never_reached(pass, index);
    } else if (pass->is_strict || is_before_a_choice(pass, hit->reached_at)) {
        error_set(error,
                  _("The point %s comes before the stop above it. Add #2 for the second time that it is "
                    "reached, or give \"flags\" here to start the program again."),
                  stop->at.text);
    } else {
        discrepancies_add(result_of(pass, stop)->discrepancies, DISCREPANCY_EARLY_POINT, stop->at.text, NULL,
                          (Finding){0});
        return go_back(pass, hit->reached_at, error);
    }
    blame(pass, stop, "at", error);
    return miss(pass, stop, DISCREPANCY_MISSED_POINT, stop->at.text);
}

/* One step towards fulfilling a member of the stop. */
static bool step_for(Pass *pass, const Stop *stop, const char *member, DiscrepancyKind if_ended,
                     Error *error) {
    if (!has_ended(pass)) {
        session_go(pass->session, GOAL_STEP);
        return finish_move(pass, error);
    }
    g_autofree char *step = g_strdup_printf("%" PRIu64, model_of(pass)->step);
    error_set(error, _("The run ends at step %s, before \"%s\" is fulfilled. Correct it, or the point."),
              step, member);
    blame(pass, stop, member, error);
    return miss(pass, stop, if_ended, NULL);
}

/* Slides of text do not move, so it is the last stop before them that counts. */
static bool follows_missed_stop(const Pass *pass, size_t index) {
    while (index > pass->first && pass->lesson->stops[index - 1].is_text) index--;
    return index > pass->first && pass->dry_run->script->results[index - 1].is_missed;
}

static bool go_to_stop(Pass *pass, size_t index, Error *error) {
    const Stop *stop = &pass->lesson->stops[index];
    bool has_point = stop->at.kind != POINT_NONE;
    if (stop->is_text && !stop_first_probe(stop)) return true;
    if (follows_missed_stop(pass, index) && (stop_makes_choice(stop) || !has_point))
        return miss(pass, stop, DISCREPANCY_AFTER_MISSED_STOP, NULL);
    if (stop->thread && !choose_thread(pass, stop, error)) return false;
    if (stop->read && !choose_value(pass, stop, error)) return false;
    if (has_point && !go_to_point(pass, index, error)) return false;
    while (!facts_hold(stop->until, (Models){.own = model_of(pass)}))
        if (!step_for(pass, stop, "until", DISCREPANCY_UNFULFILLED, error)) return false;
    for (uint64_t i = 0; i < stop->steps; i++)
        if (!step_for(pass, stop, "steps", DISCREPANCY_TOO_FEW_STEPS, error)) return false;
    return true;
}

/* Later stops may still be reached, so every side returns to where it set out for the one that is missed. */
static bool go_to_stop_or_stay(Pass *passes, size_t index, Error *error) {
    const Stop *stop = &passes->lesson->stops[index];
    StopResult *result = result_of(passes, stop);
    Side count = run_side_count(stop->run);
    uint64_t starts[SIDE_COUNT] = {0};
    for (Side side = 0; side < count; side++) starts[side] = model_of(&passes[side])->step;
    bool has_arrived = true;
    for (Side side = 0; side < count && has_arrived; side++)
        has_arrived = go_to_stop(&passes[side], index, error);
    if (has_arrived || !result->is_missed || passes->is_strict) return has_arrived;

    error_clear(error);
    bool had_chosen = result->chosen;
    result->chosen = 0;
    for (Side side = 0; side < count; side++)
        if ((had_chosen || model_of(&passes[side])->step != starts[side]) &&
            !go_back(&passes[side], starts[side], error))
            return false;
    return true;
}

/* ---- Asking ---- */

static bool note(const Pass *passes, const char *probe, const cJSON *node, StopResult *result, Error *error) {
    Finding finding;
    if (probe_ask(probe, models_of(passes), &finding, error)) {
        g_hash_table_replace(result->findings, g_strdup(probe), g_memdup2(&finding, sizeof finding));
        return true;
    }
    if (passes->is_strict) return json_file_blame(passes->lesson->file, node, error);
    error_clear(error);
    discrepancies_add(result->discrepancies, DISCREPANCY_NOTHING_FOUND, probe, NULL, (Finding){0});
    return true;
}

static bool note_phrase(const Pass *passes, Phrase phrase, StopResult *result, Error *error) {
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const cJSON *text = phrase.in[language];
        g_auto(GStrv) probes = phrase_probes(text ? text->valuestring : "");
        for (char **probe = probes; *probe; probe++)
            if (!note(passes, *probe, text, result, error)) return false;
    }
    return true;
}

/* The object and the class to open are asked for only to see that they are there. */
static bool check_opened(const Pass *passes, const Stop *stop, Error *error) {
    StopResult *result = result_of(passes, stop);
    g_autofree char *object = stop->object ? g_strconcat("object ", stop->object->valuestring, NULL) : NULL;
    if (object && !note(passes, object, stop->object, result, error)) return false;
    if (!stop->class || model_find_class(model_of(passes), stop->class->valuestring)) return true;
    if (passes->is_strict)
        return json_file_refuse(passes->lesson->file, stop->class, error,
                                _("No class \"%s\" is loaded here."), stop->class->valuestring);
    g_autofree char *loader = g_strconcat("loader ", stop->class->valuestring, NULL);
    discrepancies_add(result->discrepancies, DISCREPANCY_NOTHING_FOUND, loader, NULL, (Finding){0});
    return true;
}

static bool ask(const Pass *passes, size_t index, Error *error) {
    const Stop *stop = &passes->lesson->stops[index];
    const cJSON *answer = stop->asking ? stop->asking->answer : NULL;
    StopResult *result = result_of(passes, stop);
    if (!passes->is_strict)
        facts_compare(stop->facts, models_of(passes), result->discrepancies);
    else if (!facts_require(passes->lesson->file, stop->facts, models_of(passes), error))
        return false;
    if (!check_opened(passes, stop, error)) return false;
    Phrase phrases[STOP_MOST_PHRASES];
    for (size_t i = 0, count = stop_phrases(stop, phrases); i < count; i++)
        if (!note_phrase(passes, phrases[i], result, error)) return false;
    return !answer || note(passes, answer->valuestring, answer, result, error);
}

/* ---- Runs ---- */

static bool visit(Pass *passes, size_t index, Error *error) {
    const DryRun *dry_run = passes->dry_run;
    StopResult *result = &dry_run->script->results[index];
    Session *sessions[SIDE_COUNT] = {NULL};
    const LessonRun *run = passes->lesson->stops[index].run;
    if (!go_to_stop_or_stay(passes, index, error)) return false;
    for (Side side = 0; side < run_side_count(run); side++) {
        result->steps[side] = model_of(&passes[side])->step;
        sessions[side] = passes[side].session;
    }
    return (!run || result->is_missed || ask(passes, index, error)) &&
           (!dry_run->at_stop || dry_run->at_stop(dry_run->context, index, sessions, error));
}

static bool pass_over_run(const DryRun *dry_run, size_t first, size_t end, Error *error) {
    const Lesson *lesson = dry_run->script->lesson;
    Pass passes[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        passes[side] = (Pass){dry_run, lesson, dry_run->script->is_strict, side, first, .end = end};
    bool is_well = true;
    for (Side side = 0; side < run_side_count(lesson->stops[first].run) && is_well; side++)
        is_well = pass_start(&passes[side], error);
    for (size_t i = first; i < end && is_well; i++) is_well = visit(passes, i, error);
    for (Side side = 0; side < SIDE_COUNT; side++) pass_clear(&passes[side]);
    return is_well;
}

bool dry_run_lesson(const DryRun *dry_run, Error *error) {
    const Lesson *lesson = dry_run->script->lesson;
    size_t count = dry_run->stop_count ? dry_run->stop_count : lesson->stop_count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && lesson->stops[end].run == lesson->stops[first].run) end++;
        if (!pass_over_run(dry_run, first, end, error)) return false;
    }
    return true;
}
