/* A VM that skips to a point, a breakpoint or the end of a call must land where tracing does, with the same
 * model. */
#include "classfile/bytecode.h"
#include "model/classes/lookup.h"
#include "model/code/access.h"
#include "model/threads/sharing.h"
#include "support/check.h"
#include "support/comparison.h"
#include "support/driving.h"

#define WINDING "-Xmx2m -XX:PretenureSizeThreshold=100k tests/samples/Winding.java"
#define MIXED "-Xmixed -XX:CompileThreshold=150 "

enum { MOST_POINTS = 40 };

/* One session traces every step, and the other skips whenever it can. */
typedef struct {
    Drive *traced, *fast;
    Breakpoints *breakpoints;
    int traced_gaps, gaps;
    GRand *random;
} Pair;

static void count_gap(void *gaps, const Model *model, const Event *event) {
    *(int *)gaps += event->type == EVENT_SKIPPING && !model->is_skipping;
}

static Drive *start(const char *arguments, SessionSetup setup) {
    g_autofree char *line = g_strconcat("state ", arguments, NULL);
    return drive_new(line, setup);
}

/* STOPS_SEED=N tries other points and goals. */
static void pair_init(Pair *pair, const char *arguments, bool has_history) {
    const char *seed = g_getenv("STOPS_SEED");
    *pair = (Pair){.breakpoints = breakpoints_new(),
                   .random = g_rand_new_with_seed(g_str_hash(seed ? seed : "1"))};
    SessionSetup setup = {.is_interactive = true,
                          .breakpoints = pair->breakpoints,
                          .observer = count_gap,
                          .context = &pair->traced_gaps};
    pair->traced = start(arguments, setup);
    setup.is_interactive = has_history;
    setup.ring_size = 2 * KB; /* or the VM would have traced the way before it is asked to skip */
    setup.skips_at_once = true;
    setup.context = &pair->gaps;
    pair->fast = start(arguments, setup);
}

static void pair_clear(Pair *pair) {
    drive_free(pair->fast);
    drive_free(pair->traced);
    g_array_unref(pair->breakpoints);
    g_rand_free(pair->random);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

static uint32_t draw(Pair *pair, uint32_t count) {
    return (uint32_t)g_rand_int_range(pair->random, 0, (int32_t)count);
}

static void assert_alike(const Pair *pair) {
    assert_int_equal(pair->fast->model->step, pair->traced->model->step);
    assert_int_equal(pair->traced_gaps, 0);
    assert_int_equal(pair->fast->model->born_old, pair->traced->model->born_old);
    assert_int_equal(pair->fast->model->sharing->places->len, pair->traced->model->sharing->places->len);
    g_autofree char *difference = models_difference(pair->traced->model, pair->fast->model);
    if (difference) fail_msg("At step %d: %s", (int)pair->fast->model->step, difference);
}

/* ---- Points ---- */

/* What the manual says of points, worked out from every instruction of an interpreted run. */
typedef struct {
    GHashTable *counts;   /* by a point's text */
    GHashTable *previous; /* by thread and depth, 1 + the pc that the frame has run last */
    GPtrArray *here;      /* the points of the current step, with their #N */
} Census;

static void census_add(Census *census, char *point) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(census->counts, point)) + 1;
    g_ptr_array_add(census->here, g_strdup_printf("%s#%u", point, count));
    g_hash_table_replace(census->counts, point, GUINT_TO_POINTER(count));
}

static void census_take(Census *census, const Model *model) {
    g_ptr_array_set_size(census->here, 0);
    bool is_thrown_out = model_is_at(model, EVENT_UNWIND) && model->current.unwind.handler < 0;
    if (!model_is_at(model, EVENT_INSTRUCTION) && !is_thrown_out) return;
    const ModelFrame *frame = model_top_frame(model_current_thread(model));
    const ModelClass *class = frame->method->owner;
    const Code *code = model_method_code(frame->method);
    void *key = GUINT_TO_POINTER(frame->depth << 8 | model->current.step.thread);
    int previous = GPOINTER_TO_INT(g_hash_table_lookup(census->previous, key)) - 1,
        line = model_frame_line(frame);
    bool leaves = is_thrown_out || opcode_is_return(code->bytes.data[frame->pc]);
    g_hash_table_insert(census->previous, key, GINT_TO_POINTER(leaves ? 0 : frame->pc + 1));
    if (is_thrown_out || class->is_hidden) return;
    if (line >= 0 &&
        (previous < 0 || previous >= frame->pc || code_line_at(code, (uint32_t)previous) != line))
        census_add(census, g_strdup_printf("%s:%d", class->file->source_file, line));
    if (previous < 0) census_add(census, g_strdup_printf("%s.%s", class->name, frame->method->name));
    census_add(census, g_strdup_printf("%s.%s@%u", class->name, frame->method->name, frame->pc));
}

static Census census_new(void) {
    return (Census){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    g_hash_table_new(NULL, NULL), g_ptr_array_new_with_free_func(g_free)};
}

static void census_clear(Census *census) {
    g_hash_table_unref(census->counts);
    g_hash_table_unref(census->previous);
    g_ptr_array_unref(census->here);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, census_clear)

typedef struct {
    Point points[MOST_POINTS];
    uint64_t steps[MOST_POINTS];
    size_t count;
} Itinerary;

static void itinerary_clear(Itinerary *itinerary) {
    for (size_t i = 0; i < itinerary->count; i++) point_clear(&itinerary->points[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Itinerary, itinerary_clear)

/* Two in three are lines or calls, which are the harder to count. */
static Itinerary choose_points(Pair *pair, const char *arguments, uint32_t spacing) {
    g_autoptr(Drive) drive = start(arguments, (SessionSetup){0});
    g_auto(Census) census = census_new();
    Itinerary itinerary = {0};
    for (uint64_t due = spacing; drive->model->phase != MODEL_ENDED && itinerary.count < MOST_POINTS;
         drive_steps(drive, 1)) {
        census_take(&census, drive->model);
        if (drive->model->step < due || census.here->len < (itinerary.count % 3 ? 2 : 1)) continue;
        g_auto(Error) error = {0};
        const char *text = census.here->pdata[draw(pair, MAX(census.here->len - 1, 1))];
        assert_true(point_parse(text, &itinerary.points[itinerary.count], &error));
        itinerary.steps[itinerary.count++] = drive->model->step;
        due = drive->model->step + spacing / 2 + draw(pair, spacing);
    }
    return itinerary;
}

static void watch_all(const Drive *drive, const Itinerary *itinerary, PointWatch **watches) {
    for (size_t i = 0; i < itinerary->count; i++)
        watches[i] = session_watch(drive->session, &itinerary->points[i]);
}

/* The set of those that are reached here. */
static uint64_t ask_all(const Drive *drive, PointWatch **watches, size_t count) {
    uint64_t reached = 0;
    for (size_t i = 0; i < count; i++)
        reached |= (uint64_t)point_watch_is_reached(watches[i], drive->model) << i;
    return reached;
}

/* The points are chosen in a run with `plain` arguments. If those are the same, so must the steps be. */
static void compare_points(const char *plain, const char *arguments, uint32_t spacing) {
    g_auto(Pair) pair;
    pair_init(&pair, arguments, false);
    g_auto(Itinerary) itinerary = choose_points(&pair, plain, spacing);
    PointWatch *traced[MOST_POINTS], *fast[MOST_POINTS];
    watch_all(pair.traced, &itinerary, traced);
    watch_all(pair.fast, &itinerary, fast);
    size_t count = itinerary.count, stops = 0;
    assert_int_equal(ask_all(pair.traced, traced, count) | ask_all(pair.fast, fast, count), 0);
    for (; pair.fast->model->phase != MODEL_ENDED; stops++) {
        uint64_t reached = 0;
        while (!reached && pair.traced->model->phase != MODEL_ENDED) {
            drive_steps(pair.traced, 1);
            reached = ask_all(pair.traced, traced, count);
        }
        g_auto(Error) error = {0};
        assert_true(session_run_to_any(pair.fast->session, fast, count, &error));
        assert_alike(&pair);
        assert_int_equal(ask_all(pair.fast, fast, count), reached);
        if (plain == arguments && stops < count)
            assert_int_equal(pair.fast->model->step, itinerary.steps[stops]);
    }
    assert_in_range(count, 3, MOST_POINTS);
    assert_in_range(stops, count / 2, count + 1);
    assert_in_range(pair.gaps, stops / 2, INT_MAX);
    if (plain == arguments) assert_int_equal(stops, count + 1);
    for (size_t i = 0; i < count; i++) point_watch_free(traced[i]), point_watch_free(fast[i]);
}

static void compare_own_points(const char *arguments, uint32_t spacing) {
    compare_points(arguments, arguments, spacing);
}

TEST(points_in_loops_calls_handlers_lambdas_and_late_classes) {
    compare_own_points(WINDING, 9000);
}

TEST(points_of_several_threads) {
    compare_own_points(WINDING " threads", 70000);
}

TEST(points_in_the_library) {
    compare_own_points("--into-library --max-steps 200000 " WINDING, 9000);
}

TEST(points_in_other_programs) {
    static const char *const names[] = {"Pipelines", "Recursion", "Sieve", "Springs", "Trees", "Words"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *arguments = g_strdup_printf("--max-steps 80000 bench/workloads/%s.java", names[i]);
        compare_own_points(arguments, 12000);
    }
}

TEST(points_in_optimised_code) {
    compare_points(WINDING, MIXED WINDING, 9000);
}

/* Of `nothing` the optimiser leaves no instruction at all. */
TEST(inlined_calls_and_lines_count_as_interpreted_ones_do) {
    static const char *const texts[] = {"Winding.twice",   "Winding.nothing", "Winding.startsWithLoop",
                                        "Winding.fib",     "Winding.java:15", "Winding.java:28",
                                        "Winding.java:35", "Winding.java:58", "Winding.twice@3"};
    g_autoptr(Drive) plain = start(WINDING, (SessionSetup){0});
    g_auto(Census) census = census_new();
    for (; plain->model->phase != MODEL_ENDED; drive_steps(plain, 1)) census_take(&census, plain->model);

    g_autoptr(Drive) mixed = start(MIXED WINDING, (SessionSetup){.skips_at_once = true});
    g_auto(Itinerary) beyond = {0};
    g_auto(Error) error = {0};
    for (; beyond.count < G_N_ELEMENTS(texts); beyond.count++) {
        g_autofree char *text = g_strconcat(texts[beyond.count], "#9999999", NULL);
        assert_true(point_parse(text, &beyond.points[beyond.count], &error));
    }
    PointWatch *watches[MOST_POINTS];
    watch_all(mixed, &beyond, watches);
    assert_true(session_run_to_any(mixed->session, watches, beyond.count, &error));
    for (size_t i = 0; i < beyond.count; i++) {
        g_auto(Error) missed = {0};
        g_autofree char *expected =
            g_strdup_printf("The point %s is never reached: the last time is #%u.", beyond.points[i].text,
                            GPOINTER_TO_UINT(g_hash_table_lookup(census.counts, texts[i])));
        point_watch_report_missed(watches[i], mixed->model, &missed);
        assert_string_equal(missed.message, expected);
        point_watch_free(watches[i]);
    }
}

/* ---- Goals ---- */

static void run_to_goal(Pair *pair, Goal goal) {
    g_auto(Error) error = {0};
    session_go(pair->traced->session, goal);
    session_go(pair->fast->session, goal);
    assert_true(session_finish(pair->traced->session, &error) && session_finish(pair->fast->session, &error));
    assert_alike(pair);
    assert_int_equal(session_has_met_breakpoint(pair->fast->session),
                     session_has_met_breakpoint(pair->traced->session));
}

static bool goes_on(const Pair *pair) {
    return pair->traced->model->phase != MODEL_ENDED;
}

static void wander(Pair *pair, uint32_t steps) {
    drive_steps(pair->traced, steps);
    drive_steps(pair->fast, steps);
}

static void compare_steps_over_and_out(const char *arguments, bool has_history, int most_gaps) {
    g_auto(Pair) pair;
    pair_init(&pair, arguments, has_history);
    wander(&pair, 20000);
    while (goes_on(&pair) && pair.gaps < most_gaps) {
        const ModelFrame *frame = model_current_frame(pair.traced->model);
        bool is_low = !frame || frame->depth == 0 || g_str_equal(frame->method->name, "work");
        run_to_goal(&pair, is_low || draw(&pair, 3) == 0 ? GOAL_OVER : GOAL_OUT);
        if (is_low && draw(&pair, 4) == 0) wander(&pair, draw(&pair, 3000));
    }
    assert_in_range(pair.gaps, 3, INT_MAX);
}

TEST(stepping_over_and_out) {
    compare_steps_over_and_out(WINDING, false, 40);
    compare_steps_over_and_out(MIXED WINDING, true, 40);
}

TEST(stepping_over_and_out_among_threads) {
    compare_steps_over_and_out(WINDING " threads", true, 4);
}

static const ModelField *field_of(const Model *model, const char *name) {
    return model_field_named(model_find_class(model, "Winding"), name);
}

static void set_breakpoint(Pair *pair, uint32_t kind) {
    static const uint32_t lines[] = {35, 36, 49, 53, 58, 83, 93, 96, 97};
    const Model *model = pair->traced->model;
    ObjectId slots = value_object(model_static(model, field_of(model, "slots")));
    ObjectId shared = value_object(model_static(model, field_of(model, "shared")));
    const ModelFrame *frame = model_current_frame(model);
    if (kind == 0 && frame)
        breakpoints_toggle_instruction(pair->breakpoints, frame->method, frame->pc);
    else if (kind == 1)
        breakpoints_toggle_watch(
            pair->breakpoints, model,
            (Location){.kind = LOCATION_ELEMENT, .object = slots, .index = draw(pair, 8)});
    else if (kind == 2)
        breakpoints_toggle_watch(pair->breakpoints, model, location_of_field(shared, field_of(model, "sum")));
    else if (kind == 3)
        breakpoints_toggle_watch(pair->breakpoints, model, location_of_field(0, field_of(model, "total")));
    else
        breakpoints_toggle_line(pair->breakpoints, model_find_class(model, "Winding"),
                                lines[draw(pair, G_N_ELEMENTS(lines))]);
}

static void compare_breakpoints(const char *arguments, bool has_history, int most_gaps) {
    g_auto(Pair) pair;
    pair_init(&pair, arguments, has_history);
    wander(&pair, 20000);
    for (uint32_t round = 0; goes_on(&pair) && pair.gaps < most_gaps; round++) {
        g_array_set_size(pair.breakpoints, 0);
        set_breakpoint(&pair, round % 6);
        for (int i = 0; i < 2; i++) run_to_goal(&pair, GOAL_BREAKPOINT);
    }
    assert_in_range(pair.gaps, 3, INT_MAX);
}

TEST(breakpoints_and_watchpoints) {
    compare_breakpoints(WINDING, true, 40);
    compare_breakpoints(MIXED WINDING, false, 40);
}

TEST(breakpoints_among_threads) {
    compare_breakpoints(WINDING " threads", false, 4);
}

static void type_point(Session *session, const char *text) {
    g_auto(Error) error = {0};
    assert_true(session_go_to_point(session, text, &error) && session_finish(session, &error) &&
                session_has_found_point(session, &error));
}

/* The way then leads through the history, over its gaps, and on with another VM. */
TEST(goals_and_typed_points_after_going_back) {
    static const char *const points[] = {"Winding.java:35#900", "Late.getAsInt#3", "Winding.fib#400"};
    g_auto(Pair) pair;
    pair_init(&pair, WINDING, true);
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        type_point(pair.traced->session, points[i]);
        type_point(pair.fast->session, points[i]);
        assert_alike(&pair);
        int gaps = pair.gaps;
        run_to_goal(&pair, GOAL_BACK);
        for (int depth = 0; depth < 3; depth++) run_to_goal(&pair, GOAL_OUT);
        assert_true(i > 0 || pair.gaps > gaps);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_in_loops_calls_handlers_lambdas_and_late_classes),
        cmocka_unit_test(points_of_several_threads),
        cmocka_unit_test(points_in_the_library),
        cmocka_unit_test(points_in_other_programs),
        cmocka_unit_test(points_in_optimised_code),
        cmocka_unit_test(inlined_calls_and_lines_count_as_interpreted_ones_do),
        cmocka_unit_test(stepping_over_and_out),
        cmocka_unit_test(stepping_over_and_out_among_threads),
        cmocka_unit_test(breakpoints_and_watchpoints),
        cmocka_unit_test(breakpoints_among_threads),
        cmocka_unit_test(goals_and_typed_points_after_going_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
