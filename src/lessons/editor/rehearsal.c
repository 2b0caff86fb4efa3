/* A step's number is another with another JDK, or after the least edit. So a moment is named by the nearest
 * point before it. Occurrences count from the start, which takes three passes over the run: to see what could
 * be named there, to count how often each has come by then, and to find at which step it came last. */
#include "lessons/editor/rehearsal.h"

#include "classfile/modified_utf8.h"
#include "lessons/dry_run.h"
#include "lessons/editor/sequence.h"
#include "model/threads/variables.h"
#include "platform/task.h"

#define NEVER ((uint64_t)INT64_MAX)

/* How many steps may lie between a point and the stop that it names. */
enum { NEAR = 20, FAR = 20000, MOST_CANDIDATES = 6 };

typedef struct {
    Point point;
    uint64_t reach;
    bool is_last_resort; /* a few steps from the stop before say it better */
    PointWatch *watch;
    uint64_t step; /* at which it has been reached, or NEVER */
} Candidate;

struct Rehearsal {
    Lesson *lesson;
    Script *script;
    uint32_t revision;
    Task *task;
    _Atomic bool is_cancelled;
    Error error;

    /* For naming a stop; otherwise its index is NO_STOP. */
    size_t index;
    StopPlace moment;
    GArray *choices;
    bool goes_on;  /* from the stop before, */
    uint64_t from; /* which is at this step */
    Candidate candidates[MOST_CANDIDATES];
    size_t candidate_count;
    char *choice; /* its own: the name of a thread, or a value; NULL if it has none */
    bool chooses_value;
};

static bool is_still_wanted(void *rehearsal, Error *error) {
    return !((Rehearsal *)rehearsal)->is_cancelled || error_set(error, _("The lesson has been closed."));
}

/* ---- A pass ---- */

static void look(Rehearsal *rehearsal, const Model *model) {
    task_yield();
    for (size_t i = 0; i < rehearsal->candidate_count; i++) {
        Candidate *candidate = &rehearsal->candidates[i];
        if (point_watch_is_reached(candidate->watch, model)) candidate->step = model->step;
    }
}

static bool run_to_step(Rehearsal *rehearsal, Session *session, uint64_t step) {
    const Model *model = session_model(session);
    Point point = {POINT_STEP, .number = step, .occurrence = 1};
    g_autoptr(PointWatch) goal = point_watch_new(&point, NULL);
    PointWatch *watches[1 + MOST_CANDIDATES] = {goal};
    for (size_t i = 0; i < rehearsal->candidate_count; i++) watches[i + 1] = rehearsal->candidates[i].watch;
    for (look(rehearsal, model); !point_watch_is_reached(goal, model); look(rehearsal, model))
        if (model->phase == MODEL_ENDED ||
            !session_run_to_any(session, watches, G_N_ELEMENTS(watches), &rehearsal->error))
            return false;
    return true;
}

static void note_choice(Rehearsal *rehearsal, const Model *model, uint32_t choice) {
    g_clear_pointer(&rehearsal->choice, g_free);
    rehearsal->chooses_value = model_is_at(model, EVENT_READ);
    if (!rehearsal->moment.chosen || !model_offers_choice(model, choice)) return;
    if (rehearsal->chooses_value) {
        SharedVariable variable = shared_variable_being_read(model);
        rehearsal->choice =
            spell_value(variable_value(&variable, memory_choice(&model->memory, choice - 1)->value));
    } else {
        rehearsal->choice = g_strdup(model_thread(model, choice)->name);
    }
}

/* It makes the choices as a dry run does, so that both count alike. */
static bool run_to_moment(Rehearsal *rehearsal, Session *session) {
    for (guint i = 0; i < rehearsal->choices->len; i++) {
        ThreadChoice choice = g_array_index(rehearsal->choices, ThreadChoice, i);
        if (!run_to_step(rehearsal, session, choice.step)) return false;
        note_choice(rehearsal, session_model(session), choice.thread);
        session_choose(session, choice.thread);
        if (!session_finish(session, &rehearsal->error)) return false;
    }
    return run_to_step(rehearsal, session, rehearsal->moment.step);
}

/* `conclude` is called at the moment, and may be NULL. */
static bool pass(Rehearsal *rehearsal, void (*conclude)(Rehearsal *, const Model *)) {
    const LessonRun *run = rehearsal->lesson->stops[rehearsal->index].run;
    g_auto(RunOptions) options = {0};
    if (!lesson_run_options(run, SIDE_OWN, rehearsal->script->jdk, &options, &rehearsal->error)) return false;
    g_autoptr(Session) session = session_new(
        &options, (SessionSetup){.is_interactive = true, .may_go_on = is_still_wanted, .context = rehearsal});
    run_give_input(run, session);
    if (!session_finish(session, &rehearsal->error)) return false;
    for (size_t i = 0; i < rehearsal->candidate_count; i++)
        rehearsal->candidates[i].watch = session_watch(session, &rehearsal->candidates[i].point);
    bool has_arrived = run_to_moment(rehearsal, session);
    if (has_arrived && conclude) conclude(rehearsal, session_model(session));
    g_clear_pointer(&session, session_free);
    for (size_t i = 0; i < rehearsal->candidate_count; i++)
        g_clear_pointer(&rehearsal->candidates[i].watch, point_watch_free);
    return has_arrived;
}

/* ---- Naming ---- */

/* Takes over the text. */
static void propose(Rehearsal *rehearsal, char *text, uint64_t reach, bool is_last_resort) {
    g_autofree char *own = text;
    g_auto(Error) error = {0};
    Candidate candidate = {.reach = reach, .is_last_resort = is_last_resort, .step = NEVER};
    if (!point_parse(own, &candidate.point, &error)) {
        point_clear(&candidate.point);
        return;
    }
    candidate.point.occurrence = NEVER;
    rehearsal->candidates[rehearsal->candidate_count++] = candidate;
}

/* The best first. */
static void propose_points(Rehearsal *rehearsal, const Model *model) {
    const GArray *pauses = model->timeline.collections;
    const CollectedEvent *last = pauses->len ? &g_array_index(pauses, CollectedEvent, pauses->len - 1) : NULL;
    if (model->phase == MODEL_ENDED) propose(rehearsal, g_strdup("end"), 0, false);
    if (model->collecting.is_active)
        propose(rehearsal, g_strdup_printf("gc:%u", model->collecting.collection.id), FAR, false);
    else if (last && last->next_step == model->step)
        propose(rehearsal, g_strdup_printf("gc:%u:end", last->collection.id), 0, false);
    if (model_is_at(model, EVENT_UNWIND)) propose(rehearsal, g_strdup("exception"), NEAR, false);

    const ModelFrame *frame = model_current_frame(model);
    const Code *code = frame ? model_method_code(frame->method) : NULL;
    if (!code) return;
    const ModelClass *class = frame->method->owner;
    g_autofree char *file = class->file->source_file ? modified_utf8_to_utf8(class->file->source_file) : NULL;
    if (file) propose(rehearsal, g_strdup_printf("%s:%d", file, code_line_at(code, frame->pc)), NEAR, false);
    propose(rehearsal, g_strdup_printf("%s.%s@%u", class->name, frame->method->name, frame->pc), FAR, true);
}

static void note_occurrences(Rehearsal *rehearsal, G_GNUC_UNUSED const Model *model) {
    for (size_t i = 0; i < rehearsal->candidate_count; i++) {
        uint64_t hits = point_watch_hits(rehearsal->candidates[i].watch);
        if (hits) rehearsal->candidates[i].point.occurrence = hits;
    }
}

static const Candidate *best_candidate(const Rehearsal *rehearsal) {
    uint64_t step = rehearsal->moment.step, earliest = rehearsal->from + (rehearsal->moment.chosen != 0);
    bool is_near = rehearsal->goes_on && step - rehearsal->from <= NEAR;
    for (size_t i = 0; i < rehearsal->candidate_count && !(is_near && step == rehearsal->from); i++) {
        const Candidate *candidate = &rehearsal->candidates[i];
        if (candidate->step >= earliest && candidate->step <= step &&
            step - candidate->step <= candidate->reach && !(is_near && candidate->is_last_resort))
            return candidate;
    }
    return NULL;
}

static void put_name(const Rehearsal *rehearsal, cJSON *node) {
    const Candidate *best = best_candidate(rehearsal);
    uint64_t step = rehearsal->moment.step;
    if (best) {
        const Point *point = &best->point;
        g_autofree char *text = point->occurrence > 1
                                    ? g_strdup_printf("%s#%" PRIu64, point->text, point->occurrence)
                                    : g_strdup(point->text);
        stop_set_way(node, text, step - best->step);
    } else if (step - rehearsal->from <= FAR) {
        stop_set_way(node, NULL, step - rehearsal->from);
    }
    if (rehearsal->choice)
        json_set_first(node, rehearsal->chooses_value ? "read" : "thread",
                       cJSON_CreateString(rehearsal->choice));
}

/* ---- In the background ---- */

static void *rehearse(void *context) {
    Rehearsal *rehearsal = context;
    DryRun dry_run = {rehearsal->script, .may_go_on = is_still_wanted, .context = rehearsal};
    bool is_done =
        rehearsal->index == NO_STOP
            ? dry_run_lesson(&dry_run, &rehearsal->error)
            : pass(rehearsal, propose_points) && pass(rehearsal, note_occurrences) && pass(rehearsal, NULL);
    return is_done ? rehearsal : NULL;
}

static size_t first_unnamed(const Draft *draft) {
    for (size_t i = 0; i < draft_count(draft) && draft->now.is_located; i++)
        if (draft_moment(draft, i)->is_unnamed) return i;
    return NO_STOP;
}

bool draft_needs_naming(const Draft *draft) {
    return first_unnamed(draft) != NO_STOP;
}

Rehearsal *rehearsal_start(const Draft *draft, const char *jdk, Error *error) {
    Lesson *lesson = draft_read(draft, error);
    if (!lesson) return NULL;
    Rehearsal *rehearsal = g_new(Rehearsal, 1);
    *rehearsal = (Rehearsal){lesson, script_new(lesson, jdk), draft->revision, .index = first_unnamed(draft)};
    if (rehearsal->index != NO_STOP) {
        g_autoptr(GPtrArray) sequence = sequence_of(draft);
        const Entry *entry = sequence_entry(sequence, rehearsal->index);
        rehearsal->moment = entry->moment;
        rehearsal->choices = g_array_ref(entry->choices);
        rehearsal->goes_on = !entry->starts_run;
        rehearsal->from = entry->from;
    }
    rehearsal->task = task_start("rehearsal", rehearse, rehearsal);
    return rehearsal;
}

bool rehearsal_is_over(Rehearsal *rehearsal, const Draft *draft) {
    if (rehearsal->revision != draft->revision) rehearsal->is_cancelled = true;
    return task_poll(rehearsal->task);
}

void rehearsal_free(Rehearsal *rehearsal) {
    if (!rehearsal) return;
    rehearsal->is_cancelled = true;
    if (rehearsal->task) task_join(rehearsal->task);
    for (size_t i = 0; i < rehearsal->candidate_count; i++) point_clear(&rehearsal->candidates[i].point);
    if (rehearsal->choices) g_array_unref(rehearsal->choices);
    g_free(rehearsal->choice);
    error_clear(&rehearsal->error);
    script_free(rehearsal->script);
    lesson_free(rehearsal->lesson);
    g_free(rehearsal);
}

static void report_moments(const Script *script, Draft *draft) {
    for (size_t i = 0; i < draft_count(draft); i++) {
        const StopResult *result = &script->results[i];
        StopPlace *moment = draft_moment(draft, i);
        moment->step = result->steps[SIDE_OWN];
        moment->is_missed = result->is_missed;
        if (!draft->now.is_located || result->is_missed) moment->chosen = result->chosen;
    }
    draft->now.is_located = true;
}

bool rehearsal_report(Rehearsal *rehearsal, Draft *draft) {
    bool is_done = task_join(g_steal_pointer(&rehearsal->task));
    if (rehearsal->revision != draft->revision) return false;
    if (rehearsal->error.message) draft_drop_place(draft->path, &rehearsal->error);
    if (rehearsal->index == NO_STOP) {
        if (is_done) report_moments(rehearsal->script, draft);
        return true;
    }
    g_auto(Error) error = {0};
    draft_moment(draft, rehearsal->index)->is_unnamed = false;
    draft_begin(draft);
    if (is_done) put_name(rehearsal, draft_node(draft, rehearsal->index));
    draft_end(draft, true, true, &error);
    return false;
}

const Script *rehearsal_script(const Rehearsal *rehearsal, const Draft *draft) {
    return rehearsal && rehearsal->revision == draft->revision && !rehearsal->error.message
               ? rehearsal->script
               : NULL;
}

const char *rehearsal_failure(const Rehearsal *rehearsal) {
    return rehearsal ? rehearsal->error.message : NULL;
}
