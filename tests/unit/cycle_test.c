/* A collection that is more than one pause, by a collector that only this test has: Serial, with a concurrent
 * cycle that takes a turn whenever the program calls System.gc(). */
#include "model/explain/explanation.h"
#include "model/folding/fold.h"
#include "model/folding/keyframe.h"
#include "model/validation/validation.h"
#include "support/check.h"
#include "support/comparison.h"
#include "support/driving.h"
#include "vm/gc/shared.h"

/* ---- The collector ---- */

typedef enum { BEGIN, MARK, YOUNG_PAUSE, OWN_PAUSE, END } Turn;

static const Turn turns[] = {BEGIN, MARK, MARK, YOUNG_PAUSE, MARK, OWN_PAUSE, END, YOUNG_PAUSE};

/* A VM has a thread to itself. */
static _Thread_local struct {
    size_t turn;
    ObjectId last_marked; /* it marks the nodes in the order of their births */
} progress;

static bool is_node(const Vm *vm, const Object *object) {
    return g_str_equal(class_by_id(vm, object->class_id)->name, "Cycle");
}

static bool is_marked(const Vm *vm, Ref ref) {
    return is_node(vm, object_at(vm, ref)) && object_number(vm, ref) <= progress.last_marked;
}

static void mark_next(Thread *thread) {
    Vm *vm = thread->vm;
    const Object *next = NULL;
    for (const Space *space = vm->heap.spaces; space->role != ROLE_RUNTIME; space++) {
        for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at)) {
            const Object *object = (Object *)at;
            if (is_node(vm, object) && object->number > progress.last_marked &&
                (!next || object->number < next->number))
                next = object;
        }
    }
    assert(next);
    cycle_take_mark_step(thread, next, NULL);
    cycle_tell_colour(vm, object_ref(vm, next), CYCLE_BLACK);
    progress.last_marked = next->number;
}

static void own_pause(Thread *thread) {
    Safepoint safepoint = {thread, CAUSE_SYSTEM_GC, .is_of_cycle = true};
    pause_begin(&safepoint, (Collection){.kind = COLLECTION_FULL});
    pause_end(&safepoint, THEN_RESUME);
}

static void take_turn(Thread *thread, G_GNUC_UNUSED CollectionCause cause, size_t size) {
    switch (turns[progress.turn++]) {
    case BEGIN: cycle_begin(thread); break;
    case MARK: mark_next(thread); break;
    case YOUNG_PAUSE: collector_default()->collect(thread, CAUSE_STRESS, size); break;
    case OWN_PAUSE: own_pause(thread); break;
    case END: cycle_end(thread->vm); break;
    }
}

static Drive *start(SessionSetup setup) {
    static Collector collector;
    collector = *collector_default();
    collector.collect = take_turn;
    collector.is_marked = is_marked;
    Drive *drive = drive_new("-Xmx12k tests/samples/Cycle.java", setup);
    session_halt(drive->session);
    drive->options.run.vm.heap.collector = &collector;
    session_restart(drive->session);
    drive->model = session_model(drive->session);
    return drive;
}

/* ---- The tests ---- */

static int count_marked(const Model *model) {
    int count = 0;
    for (const ModelObject *object = NULL;
         (object = object_table_next(&model->heap.objects, object ? object->id : 0));)
        count += object->is_marked_by_cycle;
    return count;
}

static void judge(void *context, const Model *model, const Event *event) {
    Validator **validator = context;
    if (*validator) assert_int_equal(validator_judge(*validator, model, event), VERDICT_SOUND);
}

static void fold_into(void *model, const Event *event) {
    model_fold(model, event);
}

static void assert_alike(const Model *model, const Model *other) {
    g_autofree char *difference = models_difference(model, other);
    if (difference) fail_msg("step %" PRIu64 ": %s", model->step, difference);
}

TEST(its_steps_lie_between_the_programs_and_its_marks_outlast_other_pauses) {
    g_autoptr(Validator) validator = NULL;
    g_autoptr(Drive) drive = start((SessionSetup){.observer = judge, .context = &validator});
    validator = validator_new(SIZE_MAX);
    const Model *model = drive->model;
    g_autoptr(GString) story = g_string_new(NULL);
    for (drive_to(drive, 0); model->phase != MODEL_ENDED; drive_steps(drive, 1)) {
        bool is_concurrent = model_is_at(model, EVENT_GC_PHASE) || model_is_at(model, EVENT_GC_MARK);
        if (!model_is_at(model, EVENT_GC_BEGIN) && (!is_concurrent || model->collecting.is_active)) continue;
        g_autoptr(Explanation) explanation = explanation_new(model);
        g_string_append_printf(story, "%.5s %s, %d; ", explanation->badge, explanation->caption,
                               count_marked(model));
    }
    assert_string_equal(story->str, "GC(0) concurrent marking, 0; mark  concurrent marking, 0; "
                                    "mark  concurrent marking, 1; GC(1) young collection, 2; "
                                    "mark  concurrent marking, 2; GC(0) full collection, 3; "
                                    "GC(2) young collection, 0; ");
}

TEST(the_middle_of_it_is_the_same_however_it_is_reached) {
    g_autoptr(Drive) traced = start((SessionSetup){0});
    g_autoptr(Drive) skipped = start((SessionSetup){.skips_at_once = true});
    for (drive_to(traced, 0); count_marked(traced->model) < 3;) drive_steps(traced, 1);
    uint64_t step = traced->model->step;
    drive_to(skipped, step);
    assert_alike(skipped->model, traced->model);

    g_autoptr(Model) told = model_new();
    model_tell(traced->model, fold_into, told);
    assert_alike(told, traced->model);

    drive_to_point(traced, "end");
    assert_int_equal(count_marked(traced->model), 0);
    drive_to(traced, step);
    assert_alike(skipped->model, traced->model);
    assert_true(traced->model->heap.cycle.is_running);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_steps_lie_between_the_programs_and_its_marks_outlast_other_pauses),
        cmocka_unit_test(the_middle_of_it_is_the_same_however_it_is_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
