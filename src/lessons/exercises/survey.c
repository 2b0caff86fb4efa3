#include "lessons/exercises/survey.h"

#include "base/scramble.h"

/* In the order in which they get their turns. */
static const ExerciseKind *const kinds[] = {&survivors_exercise, &operands_exercise, &promotion_exercise,
                                            &output_exercise,    &frames_exercise,   &reachable_exercise,
                                            &catch_exercise,     &value_exercise,    &allocation_exercise,
                                            &jump_exercise,      &height_exercise};

/* The start of the run is traced. Of the rest, there are short stretches: from each collection, and at ever
 * greater distances. */
enum { FIRST_STRETCH = 6000, LATER_STRETCH = 400, MOST_STRETCHES = 8, DISTANCE_FACTOR = 6 };

#define AMPLE_OUTPUT (16 * KB)

/* A site keeps a few of its questions, for a program that has few sites. One that never gives any is given
 * up. */
enum { BUCKETS_PER_SITE = 3, MOST_TRIES = 12, EARLY_STEPS = 400 };

typedef struct {
    uint64_t key;
    unsigned tries;
    Exercise *best; /* in `found` */
} Bucket;

typedef struct {
    Exercise exercise;
    Bucket *bucket;
    uint64_t steps_left;
} OpenExercise;

typedef struct {
    Session *session;
    GPtrArray *found;
    GHashTable *buckets;
    GArray *open; /* of OpenExercise */
} Survey;

static void exercise_free(void *exercise) {
    exercise_clear(exercise);
    g_free(exercise);
}

GPtrArray *survey_findings_new(void) {
    return g_ptr_array_new_with_free_func(exercise_free);
}

static void open_exercise_clear(void *open) {
    exercise_clear(&((OpenExercise *)open)->exercise);
}

/* ---- One step ---- */

static RunState state_of(Session *session) {
    const Model *model = session_model(session);
    const ModelThread *thread = model_current_thread(model);
    if (!thread || model->collecting.is_active) return (RunState){.model = model};
    const ModelFrame *frame =
        (model_is_at(model, EVENT_CALL) ? model_stepped_frame : model_top_frame)(thread);
    if (!frame || !frame->is_stepped || !frame->method->owner->is_user || frame->method->compiled ||
        !model_method_code(frame->method))
        return (RunState){.model = model};
    return (RunState){model, frame, session_source(session, frame->method->owner)};
}

/* Not by the method's id, which depends on how many of the JDK's have run. */
static uint64_t where_is(const RunState *now) {
    if (!now->frame) return scramble(now->model->timeline.collection_count);
    const ModelMethod *method = now->frame->method;
    return scramble(scramble(scramble(g_str_hash(method->owner->name)) + method->index) + now->frame->pc);
}

/* The lowest wins. Early turns of a loop have smaller numbers, and a shorter story. */
static double rank_of(const Exercise *exercise) {
    double lateness = 1 + (double)exercise->asked / EARLY_STEPS;
    return (double)exercise->random * lateness * lateness;
}

static Bucket *bucket_for(Survey *survey, const Exercise *exercise) {
    uint64_t key = exercise->site + scramble(exercise->random) % BUCKETS_PER_SITE;
    Bucket *bucket = g_hash_table_lookup(survey->buckets, &key);
    if (bucket) return bucket;
    bucket = g_memdup2(&(Bucket){.key = key}, sizeof *bucket);
    g_hash_table_add(survey->buckets, bucket);
    return bucket;
}

static void try_kind(Survey *survey, size_t kind, const RunState *now, uint64_t where) {
    const Model *model = now->model;
    const ModelFrame *frame = now->frame;

    OpenExercise open = {.steps_left = kinds[kind]->most_steps};
    Exercise *exercise = &open.exercise;
    *exercise =
        (Exercise){kinds[kind],
                   .site = scramble(where + kind),
                   .random = scramble(
                       scramble(scramble(session_options(survey->session)->vm.seed) + model->step) + kind),
                   .asked = model->step,
                   .tells_until = UINT64_MAX,
                   .thread = model->current.step.thread,
                   .depth = frame ? frame->depth : 0,
                   .pc = frame ? frame->pc : 0,
                   .collections = model->timeline.collection_count,
                   .line = frame ? model_frame_line(frame) : -1};
    Bucket *bucket = open.bucket = bucket_for(survey, exercise);
    if (bucket->best ? rank_of(bucket->best) <= rank_of(exercise) : bucket->tries == MOST_TRIES) return;
    if (!kinds[kind]->pose(exercise, now)) {
        exercise_clear(exercise);
        return;
    }
    bucket->tries++;
    exercise_note_shown(exercise, now);
    g_array_append_val(survey->open, open);
}

static void note_answered(Survey *survey, OpenExercise *open) {
    Bucket *bucket = open->bucket;
    if (!bucket->best) g_ptr_array_add(survey->found, bucket->best = g_new0(Exercise, 1));
    if (!open->exercise.answered) open->exercise.answered = session_model(survey->session)->step;
    Exercise former = *bucket->best;
    *bucket->best = open->exercise;
    open->exercise = former;
}

static void follow_open(Survey *survey, const RunState *now) {
    for (guint i = survey->open->len; i-- > 0;) {
        OpenExercise *open = &g_array_index(survey->open, OpenExercise, i);
        ExerciseState state = open->exercise.kind->follow(&open->exercise, now);
        if (state == EXERCISE_ANSWERED) note_answered(survey, open);
        if (state != EXERCISE_OPEN || --open->steps_left == 0) g_array_remove_index(survey->open, i);
    }
}

/* ---- The run ---- */

static bool has_ended(const Survey *survey) {
    return session_model(survey->session)->phase == MODEL_ENDED;
}

/* A collection counts as one step. */
static bool trace_stretch(Survey *survey, size_t length, Error *error) {
    for (size_t count = 0; !has_ended(survey) && (count < length || survey->open->len); count++) {
        RunState now = state_of(survey->session);
        uint64_t where = where_is(&now);
        follow_open(survey, &now);
        for (size_t kind = 0; count < length && kind < G_N_ELEMENTS(kinds); kind++)
            try_kind(survey, kind, &now, where);
        session_go(survey->session, now.model->collecting.is_active ? GOAL_COLLECTION_END : GOAL_STEP);
        if (!session_finish(survey->session, error)) return false;
    }
    return true;
}

/* Printing is by far the slowest thing that a step can do. */
static bool is_worth_going_on(const Survey *survey) {
    return !has_ended(survey) && session_model(survey->session)->console.text->len < AMPLE_OUTPUT;
}

static bool skip_ahead(Survey *survey, Error *error) {
    const Model *model = session_model(survey->session);
    Point far = {POINT_STEP, .number = model->step * DISTANCE_FACTOR, .occurrence = 1};
    g_autoptr(PointWatch) watch = point_watch_new(&far, NULL);
    session_go_to_collection_or(survey->session, watch);
    if (session_finish(survey->session, error)) return true;
    session_pause(survey->session); /* so that it lets go of the watch */
    return false;
}

bool survey_run(Session *session, GPtrArray *found, Error *error) {
    g_autoptr(GHashTable) buckets = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(OpenExercise));
    g_array_set_clear_func(open, open_exercise_clear);
    Survey survey = {session, found, buckets, open};
    if (!session_finish(session, error) || !trace_stretch(&survey, FIRST_STRETCH, error)) return false;
    for (size_t i = 0; i < MOST_STRETCHES && is_worth_going_on(&survey); i++)
        if (!skip_ahead(&survey, error) || !trace_stretch(&survey, LATER_STRETCH, error)) return false;
    return true;
}

/* ---- Picking ---- */

static bool is_the_same(const Exercise *one, const Exercise *other) {
    if (one->kind != other->kind) return false;
    bool is_alike = one->site == other->site || one->kind->reply != REPLY_VALUES;
    return one->answered == other->answered ||
           (is_alike && g_strv_equal((const char *const *)one->answers, (const char *const *)other->answers));
}

/* The lowest is picked, and INFINITY never. A site that has been asked about comes after all others. */
static double cost_of(const Exercise *exercise, const GPtrArray *picked, uint64_t seed) {
    double cost = (double)scramble(scramble(seed) + exercise->site + exercise->asked) / (double)UINT64_MAX;
    for (guint i = 0; i < picked->len; i++) {
        const Exercise *other = picked->pdata[i];
        if (is_the_same(exercise, other) || exercise_gives_away(exercise, other) ||
            exercise_gives_away(other, exercise))
            return INFINITY;
        cost += (exercise->site == other->site) + (exercise->asked == other->asked);
    }
    return cost;
}

static void pick_one(const GPtrArray *found, const ExerciseKind *kind, uint64_t seed, GPtrArray *picked) {
    Exercise *best = NULL;
    double lowest = INFINITY;
    for (guint i = 0; i < found->len; i++) {
        Exercise *exercise = found->pdata[i];
        double cost = exercise->kind == kind ? cost_of(exercise, picked, seed) : INFINITY;
        if (cost >= lowest) continue;
        best = exercise;
        lowest = cost;
    }
    if (best) g_ptr_array_add(picked, best);
}

static int compare_steps(const void *a, const void *b) {
    uint64_t one = (*(Exercise *const *)a)->asked, other = (*(Exercise *const *)b)->asked;
    return (one > other) - (one < other);
}

GPtrArray *survey_pick(const GPtrArray *found, uint64_t seed, size_t count) {
    GPtrArray *picked = g_ptr_array_new();
    for (int is_short = false; is_short <= true;) {
        guint before = picked->len;
        for (size_t kind = 0; kind < G_N_ELEMENTS(kinds) && picked->len < count; kind++)
            if (kinds[kind]->is_last_resort == is_short) pick_one(found, kinds[kind], seed, picked);
        is_short += picked->len == before;
    }
    g_ptr_array_sort(picked, compare_steps);
    return picked;
}
