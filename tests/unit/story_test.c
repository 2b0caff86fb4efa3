/* Life stories, which are found by seeking, against what one pass over every step has seen. */
#include "model/heap/story.h"
#include "support/check.h"
#include "support/driving.h"
#include "viewer/why.h"

#define LIVES                                                                                              \
    "-Xmn4k -Xmx64k -XX:MaxTenuringThreshold=3 -XX:PretenureSizeThreshold=300 tests/samples/Lives.java 3 " \
    "150"

#define LIVES_UNDER_G1                                                                 \
    "-XX:+UseG1GC -Xmn4k -Xmx64k -XX:G1HeapRegionSize=512 -XX:MaxTenuringThreshold=1 " \
    "-XX:InitiatingHeapOccupancyPercent=0 -XX:G1HeapWastePercent=0 tests/samples/Lives.java 3 150"

static const char *command_line = LIVES;

enum { SHARE = 3 };

typedef struct {
    GString *text;      /* all but the weakening */
    Reach reach;        /* at the latest step */
    uint64_t weakened;  /* the step after which it was last weak and no longer strong */
    uint64_t counting;  /* that step, as it was when the finalizer came */
    bool was_finalized; /* these steps are 0 for none */
} Life;

typedef struct {
    GArray *lives;          /* by ObjectId */
    GArray *living;         /* the ObjectIds that are no garbage yet */
    GHashTable *site_steps; /* the latest step of each instruction */
    bool is_watching;
} Witness;

static Life *life_of(const Witness *witness, ObjectId id) {
    return !object_id_is_runtime(id) && id < witness->lives->len &&
                   g_array_index(witness->lives, Life, id).text
               ? &g_array_index(witness->lives, Life, id)
               : NULL;
}

static void tell(const Witness *witness, ObjectId id, ChapterKind kind, uint64_t step, SpaceId space,
                 uint32_t age) {
    const Life *life = life_of(witness, id);
    if (life) g_string_append_printf(life->text, "%u@%u:%u/%u ", kind, (unsigned)step, space, age);
}

static void *site_key(Site site) {
    return GUINT_TO_POINTER(site.method << 16 | site.pc);
}

static void see_birth(Witness *witness, const Model *model, const AllocateEvent *birth) {
    g_array_set_size(witness->lives, birth->id + 1);
    g_array_index(witness->lives, Life, birth->id) = (Life){g_string_new(NULL), REACH_STRONG, 0, 0, false};
    g_array_append_val(witness->living, birth->id);
    uint64_t step = birth->site.method
                        ? GPOINTER_TO_UINT(g_hash_table_lookup(witness->site_steps, site_key(birth->site)))
                        : model->step;
    tell(witness, birth->id, CHAPTER_ALLOCATED, step, birth->space, 0);
}

static void see_event(void *context, const Model *model, const Event *event) {
    Witness *witness = context;
    if (!witness->is_watching) return;
    if (event->type == EVENT_ALLOCATE && !object_id_is_runtime(event->allocate.id))
        see_birth(witness, model, &event->allocate);
    if (event->type == EVENT_MOVED && model->current.type == EVENT_GC_MOVE &&
        model->current.gc_move.object == event->moved.id)
        tell(witness, event->moved.id, CHAPTER_MOVED, model->step, event->moved.space, event->moved.age);
    for (size_t i = 0; event->type == EVENT_FREED && i < event->tail.size / sizeof(ObjectId); i++)
        tell(witness, ((const ObjectId *)event->tail.data)[i], CHAPTER_FREED, model->step, event->freed.space,
             0);
}

static void see_step(Witness *witness, const Model *model) {
    for (guint i = witness->living->len; i-- > 0;) {
        ObjectId id = g_array_index(witness->living, ObjectId, i);
        Life *life = life_of(witness, id);
        Reach reach = model_object(model, id) ? model_reach(model, model_object(model, id)) : REACH_GARBAGE;
        if (reach != life->reach && reach != REACH_GARBAGE)
            life->weakened = reach == REACH_WEAK ? model->step - 1 : 0;
        life->reach = reach;
        if (reach != REACH_GARBAGE) continue;
        tell(witness, id, CHAPTER_DROPPED, model->step - 1, 0, 0);
        g_array_remove_index_fast(witness->living, i);
    }
    const ModelFrame *frame = model_current_frame(model);
    if (model_is_at(model, EVENT_INSTRUCTION) || model_is_at(model, EVENT_CALL))
        g_hash_table_insert(witness->site_steps, site_key((Site){frame->method->id, frame->pc}),
                            GUINT_TO_POINTER(model->step));
    const GcReferenceEvent *reference = &model->current.gc_reference;
    Life *life = model_is_at(model, EVENT_GC_REFERENCE) ? life_of(witness, reference->referent) : NULL;
    if (!life || reference->strength != STRENGTH_FINAL) return;
    tell(witness, reference->referent, CHAPTER_FINALIZED, model->step, 0, 0);
    life->was_finalized = true;
    life->counting = life->weakened;
}

static void clear_life(void *life) {
    if (((Life *)life)->text) g_string_free(((Life *)life)->text, true);
}

static int watch_whole_run(void **state) {
    Witness *witness = *state = g_new(Witness, 1);
    *witness = (Witness){g_array_new(false, true, sizeof(Life)), g_array_new(false, false, sizeof(ObjectId)),
                         g_hash_table_new(NULL, NULL), false};
    g_array_set_clear_func(witness->lives, clear_life);
    g_autoptr(Drive) drive =
        drive_new(command_line, (SessionSetup){.observer = see_event, .context = witness});
    witness->is_watching = true;
    for (see_step(witness, drive->model); drive->model->phase != MODEL_ENDED; see_step(witness, drive->model))
        drive_steps(drive, 1);
    return 0;
}

static int forget_run(void **state) {
    Witness *witness = *state;
    g_array_unref(witness->lives);
    g_array_unref(witness->living);
    g_hash_table_unref(witness->site_steps);
    g_free(witness);
    return 0;
}

/* ---- Comparing ---- */

static void check_story(const Witness *witness, const Story *story, uint32_t seen[]) {
    const Life *life = life_of(witness, story->object);
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t weakened = 0;
    for (size_t i = 0; i < story->chapters->len; i++) {
        const Chapter *chapter = story_chapter(story, i);
        SpaceId space = chapter->kind <= CHAPTER_MOVED   ? chapter->to.space
                        : chapter->kind == CHAPTER_FREED ? chapter->from.space
                                                         : 0;
        seen[chapter->kind]++;
        if (chapter->kind == CHAPTER_WEAKENED)
            weakened = chapter->step;
        else
            g_string_append_printf(text, "%u@%u:%u/%u ", chapter->kind, (unsigned)chapter->step, space,
                                   chapter->age);
    }
    assert_string_equal(text->str, life->text->str);
    assert_int_equal(weakened, life->was_finalized ? life->counting : life->weakened);
}

/* Most objects die young and alike, so those with more to tell are preferred. */
static bool is_chosen(const Witness *witness, ObjectId id, uint32_t share) {
    const Life *life = life_of(witness, id);
    bool is_rare = life && (life->weakened || life->text->len > 80);
    return life && (life->was_finalized || id % (is_rare ? share : 8 * share) == 0);
}

static void stories_tell_what_a_full_trace_shows(void **state) {
    const Witness *witness = *state;
    uint32_t seen[CHAPTER_FREED + 1] = {0};
    g_autoptr(Drive) drive = drive_new(command_line, (SessionSetup){.is_interactive = true});
    drive_to_point(drive, "end");
    drive_to(drive, drive->model->step / 2);
    for (ObjectId id = 1; id < witness->lives->len; id++) {
        if (!is_chosen(witness, id, SHARE)) continue;
        drive_ask(drive, ask_action(ASK_OBJECT, id));
        check_story(witness, drive->view.questions.story, seen);
    }
    for (size_t kind = 0; kind < G_N_ELEMENTS(seen); kind++) assert_int_not_equal(seen[kind], 0);
}

/* The search task gets a moment now and then, and is mostly cancelled by the next move. */
static void a_story_grows_with_the_run_however_it_is_interrupted(void **state) {
    const Witness *witness = *state;
    uint32_t seen[CHAPTER_FREED + 1] = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (ObjectId id = 1; id < witness->lives->len && seen[CHAPTER_ALLOCATED] < 3; id++) {
        if (!is_chosen(witness, id, 1) || life_of(witness, id)->text->len < 52) continue;
        g_autoptr(Drive) drive = drive_new(command_line, (SessionSetup){0});
        drive->view.selected = id;
        while (drive->model->phase != MODEL_ENDED) {
            drive_steps(
                drive, (uint64_t)g_rand_int_range(random, 1, drive->model->collecting.is_active ? 40 : 9000));
            if (g_rand_int_range(random, 0, 4) == 0) drive_ask(drive, ask_action(ASK_NOTHING, 0));
            why_work(drive->session, &drive->view);
            session_work(drive->session, g_rand_int_range(random, 0, 3000));
        }
        drive_ask(drive, ask_action(ASK_NOTHING, 0));
        check_story(witness, drive->view.questions.story, seen);
    }
    assert_int_equal(seen[CHAPTER_ALLOCATED], 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stories_tell_what_a_full_trace_shows),
        cmocka_unit_test(a_story_grows_with_the_run_however_it_is_interrupted),
    };
    int failures = cmocka_run_group_tests(tests, watch_whole_run, forget_run);
    const struct CMUnitTest under_g1[] = {cmocka_unit_test(stories_tell_what_a_full_trace_shows)};
    command_line = LIVES_UNDER_G1;
    return failures + cmocka_run_group_tests(under_g1, watch_whole_run, forget_run);
}
