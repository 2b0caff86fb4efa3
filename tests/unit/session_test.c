/* Real runs, driven as the window drives them. */
#include "app/cli/options.h"
#include "model/heap/reachability.h"
#include "model/state/library.h"
#include "model/state/spelling.h"
#include "replay/session.h"
#include "support/check.h"
#include "support/comparison.h"

#define ENDLESS "-Xmn4k -Xmx16k tests/samples/Endless.java"

typedef struct {
    Options options;
    Session *session;
    const Model *model;
} Run;

static void run_free(Run *run) {
    session_free(run->session);
    options_clear(&run->options);
    g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

static void run_to(Run *run, const char *text) {
    g_auto(Point) point = {0};
    g_auto(Error) error = {0};
    if (!point_parse(text, &point, &error) || !session_run_to(run->session, &point, &error))
        fail_msg("%s", error.message);
}

static Run *start(const char *line, SessionSetup setup, const char *point) {
    Run *run = g_new0(Run, 1);
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    g_auto(Error) error = {0};
    assert_true(options_parse(&run->options, words, &error));
    run->session = session_new(&run->options.run, setup);
    run->model = session_model(run->session);
    run_to(run, point);
    return run;
}

static void finish(Run *run) {
    g_auto(Error) error = {0};
    assert_true(session_finish(run->session, &error));
}

static void work_until(Run *run, ModelPhase phase) {
    while (run->model->phase != phase) assert_false(session_work(run->session, G_TIME_SPAN_MILLISECOND));
}

/* Says where it stops, as "method:line@depth". */
static char *go(Run *run, Goal goal) {
    session_go(run->session, goal);
    finish(run);
    const ModelFrame *frame = model_current_frame(run->model);
    return g_strdup_printf("%s:%d@%u", frame->method->name, model_frame_line(frame), frame->depth);
}

/* ---- Goals ---- */

TEST(line_enters_calls_and_over_does_not) {
    g_autoptr(Run) run = start("classes/Frames.java", (SessionSetup){0}, "Frames.main");
    assert_text(go(run, GOAL_OVER), "main:20@0");
    assert_text(go(run, GOAL_LINE), "visit:13@1");
    assert_text(go(run, GOAL_OVER), "visit:14@1");
    assert_text(go(run, GOAL_OUT), "main:21@0");
    assert_text(go(run, GOAL_OVER), "main:22@0");
    session_go(run->session, GOAL_OVER);
    finish(run);
    assert_int_equal(run->model->phase, MODEL_ENDED);
}

TEST(out_leaves_one_frame_of_a_recursion_or_by_an_exception) {
    g_autoptr(Run) recursion = start("classes/Recursion.java", (SessionSetup){0}, "Recursion.factorial#3");
    assert_text(go(recursion, GOAL_OUT), "factorial:9@2");
    g_autoptr(Run) unwinding = start("classes/Unwinding.java", (SessionSetup){0}, "Unwinding.divide");
    assert_text(go(unwinding, GOAL_OUT), "share:10@1");
    assert_true(model_is_at(unwinding->model, EVENT_UNWIND));
}

TEST(out_at_a_step_of_class_loading_leaves_the_program_s_frame) {
    g_autoptr(Run) run = start("classes/Frames.java", (SessionSetup){0}, "Frames.<clinit>");
    while (!model_is_at(run->model, EVENT_CLASS_STAGE)) g_free(go(run, GOAL_STEP));
    assert_string_equal(model_current_frame(run->model)->method->name, "<clinit>");
    assert_text(go(run, GOAL_OUT), "main:19@0");
}

TEST(next_collection_stops_at_each_one) {
    g_autoptr(Run) run = start(ENDLESS, (SessionSetup){0}, "0");
    for (uint32_t number = 0; number < 3; number++) {
        g_free(go(run, GOAL_COLLECTION));
        assert_true(model_is_at(run->model, EVENT_GC_BEGIN));
        assert_int_equal(run->model->collecting.collection.number, number);
    }
}

TEST(an_endless_run_can_be_paused_and_restarted) {
    g_autoptr(Run) run = start(ENDLESS, (SessionSetup){.is_interactive = true}, "0");
    for (int round = 0; round < 2; round++) {
        session_go(run->session, GOAL_END);
        work_until(run, MODEL_SKIPPING);
        session_pause(run->session);
        finish(run);
        assert_int_equal(run->model->phase, MODEL_AT_STEP);
        uint64_t step = run->model->step;
        g_free(go(run, GOAL_STEP));
        assert_int_equal(run->model->step, step + 1);
    }
    session_go(run->session, GOAL_END);
    work_until(run, MODEL_SKIPPING);
    session_restart(run->session);
    run->model = session_model(run->session);
    finish(run);
    assert_int_equal(run->model->step, 0);
}

/* ---- Skipping ---- */

static void count_keyframes(void *count, G_GNUC_UNUSED const Model *model, const Event *event) {
    *(int *)count += event->type == EVENT_KEYFRAME;
}

TEST(skipping_to_a_point_gives_what_tracing_to_it_gives) {
    static const char *const points[] = {"300007", "gc:0", "gc:1:end"};
    g_autoptr(Run) traced = start(ENDLESS, (SessionSetup){0}, "0");
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        int keyframes = 0;
        SessionSetup setup = {
            .ring_size = KB, .skips_at_once = true, .observer = count_keyframes, .context = &keyframes};
        g_autoptr(Run) skipped = start(ENDLESS, setup, points[i]);
        assert_int_equal(keyframes, 2);
        session_go_steps(traced->session, skipped->model->step - traced->model->step);
        finish(traced);
        g_autofree char *difference = models_difference(traced->model, skipped->model);
        if (difference) fail_msg("at %s: %s", points[i], difference);
        assert_int_equal(traced->model->current.type, skipped->model->current.type);
        assert_int_equal(traced->model->timeline.collection_count, skipped->model->timeline.collection_count);
    }
}

TEST(the_schedule_is_bounded_and_the_same_across_a_skip) {
    const char *program = "tests/scenes/Tangles.java crowd 300";
    g_autoptr(Run) skipped = start(program, (SessionSetup){.skips_at_once = true}, "end");
    g_autoptr(Run) traced = start(program, (SessionSetup){0}, "0");
    session_go_steps(traced->session, skipped->model->step + 1);
    finish(traced);
    const Schedule *a = &traced->model->schedule, *b = &skipped->model->schedule;
    assert_true(a->slice_count > 600);
    assert_int_equal(a->slice_count, b->slice_count);
    assert_int_equal(a->slices->len, SCHEDULE_SLICE_LIMIT);
    assert_true(g_hash_table_size(a->lanes) <= 2 * SCHEDULE_SLICE_LIMIT);
    for (size_t i = 0; i < a->slices->len; i++) {
        ThreadId thread = schedule_slice(a, i)->thread;
        assert_int_equal(schedule_slice(a, i)->start, schedule_slice(b, i)->start);
        assert_string_equal(schedule_lane(a, thread)->name, schedule_lane(b, thread)->name);
        assert_int_equal(schedule_lane(a, thread)->changes->len, schedule_lane(b, thread)->changes->len);
    }
}

/* ---- Input ---- */

TEST(typed_lines_reach_the_program) {
    for (int skips = 0; skips < 2; skips++) {
        g_autoptr(Run) run = start("tests/samples/Echo.java",
                                   (SessionSetup){.is_interactive = true, .skips_at_once = skips}, "0");
        session_go(run->session, GOAL_END);
        work_until(run, MODEL_AWAITING_INPUT);
        session_type(run->session, "你好\n");
        while (!strchr(run->model->console.text->str, ']'))
            session_work(run->session, G_TIME_SPAN_MILLISECOND);
        session_end_input(run->session);
        finish(run);
        assert_string_equal(run->model->console.text->str, "你好\n[你好]\ndone\n");
    }
}

TEST(a_run_that_waits_for_input_can_be_closed) {
    g_autoptr(Run) run = start("tests/samples/Echo.java", (SessionSetup){.is_interactive = true}, "0");
    session_go(run->session, GOAL_END);
    work_until(run, MODEL_AWAITING_INPUT);
    assert_string_equal(model_current_frame(run->model)->method->name, "main");
}

/* ---- The library's objects ---- */

static const ModelObject *held(const Run *run, const char *name) {
    const ModelField *field = model_field_named(model_current_frame(run->model)->method->owner, name);
    return model_object(run->model, value_object(model_static(run->model, field)));
}

static void append_summary(GString *out, const Model *model, Value value, const char *after) {
    if (value.type == SLOT_UNSET) return;
    g_autofree char *summary = library_summary(model, model_object(model, value_object(value)), 10);
    g_string_append_printf(out, "%s%s", summary, after);
}

static char *items_of(const Run *run, const char *name) {
    g_autoptr(GArray) items = library_items(run->model, held(run, name), 10);
    assert_int_equal(items->len, library_item_count(run->model, held(run, name)));
    GString *out = g_string_new(NULL);
    for (uint32_t i = 0; i < items->len; i++) {
        append_summary(out, run->model, g_array_index(items, LibraryItem, i).key, "=");
        append_summary(out, run->model, g_array_index(items, LibraryItem, i).value, ";");
    }
    return g_string_free(out, false);
}

TEST(library_objects_fold_into_what_they_mean) {
    g_autoptr(Run) run = start("tests/samples/Holdings.java", (SessionSetup){0}, "Holdings.java:24");
    const Model *model = run->model;
    assert_text(library_summary(model, held(run, "text"), 4), "\"文 te…\"");
    assert_text(library_summary(model, held(run, "builder"), 10), "\"ab1\"");
    assert_text(library_summary(model, held(run, "box"), 10), "1000");
    assert_text(library_summary(model, held(run, "constant"), 10), "NEW");
    assert_text(library_summary(model, held(run, "failure"), 10), "\"why\"");
    static const char *const three[] = {"list", "linked", "set", "sorted"};
    for (size_t i = 0; i < G_N_ELEMENTS(three); i++) assert_text(items_of(run, three[i]), "1;2;3;");
    assert_text(items_of(run, "pair"), "1;");
    assert_text(items_of(run, "deque"), "0;1;2;3;");
    assert_text(items_of(run, "map"), "\"b\"=2;\"a\"=1;");

    const ModelObject *set = held(run, "set"), *map = model_follow(model, set, "map");
    assert_int_equal(model_owner(model, model_follow(model, map, "table")), set->id);
    assert_int_equal(model_owner(model, map), set->id);
    assert_int_equal(model_owner(model, set), 0);
    assert_int_equal(model_reach(model, model_follow(model, held(run, "weak"), "referent")), REACH_WEAK);
    assert_int_equal(model_reach(model, set), REACH_STRONG);
}

TEST(the_source_of_a_class_is_found) {
    g_autoptr(Run) run = start("classes/Frames.java", (SessionSetup){0}, "User.<init>");
    const char *const *lines = session_source(run->session, model_current_frame(run->model)->method->owner);
    assert_string_equal(lines[0], "public class Frames {");
}

TEST(going_back_forgets_objects_by_the_hundred_thousand) {
    g_autoptr(Run) run =
        start("tests/scenes/LongList.java 200000", (SessionSetup){.is_interactive = true}, "0");
    size_t count = run->model->heap.objects.count;
    session_go_steps(run->session, 3000000);
    finish(run);
    assert_true(run->model->heap.objects.count > count + 150000);
    session_seek(run->session, 0);
    finish(run);
    assert_int_equal(run->model->heap.objects.count, count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_enters_calls_and_over_does_not),
        cmocka_unit_test(out_leaves_one_frame_of_a_recursion_or_by_an_exception),
        cmocka_unit_test(out_at_a_step_of_class_loading_leaves_the_program_s_frame),
        cmocka_unit_test(next_collection_stops_at_each_one),
        cmocka_unit_test(an_endless_run_can_be_paused_and_restarted),
        cmocka_unit_test(skipping_to_a_point_gives_what_tracing_to_it_gives),
        cmocka_unit_test(the_schedule_is_bounded_and_the_same_across_a_skip),
        cmocka_unit_test(typed_lines_reach_the_program),
        cmocka_unit_test(a_run_that_waits_for_input_can_be_closed),
        cmocka_unit_test(library_objects_fold_into_what_they_mean),
        cmocka_unit_test(the_source_of_a_class_is_found),
        cmocka_unit_test(going_back_forgets_objects_by_the_hundred_thousand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
