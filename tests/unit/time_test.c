/* Walks at random through a run, backwards and forwards, and compares each step that it comes to with what
 * the first pass had there. */
#include "app/cli/options.h"
#include "classfile/bytecode.h"
#include "model/json/json.h"
#include "replay/session.h"
#include "support/check.h"
#include "ui/window.h"
#include "viewer/screen.h"

#include <glib/gstdio.h>

enum { STATION_COUNT = 10, SHORT_MOVE = 40, WATCHED_LINE = 54 };

/* What is noted of every step. */
typedef struct {
    uint32_t fingerprint;
    EventType type;
    FrameLocation place;
    bool returns, is_breakpoint;
} Note;

/* And all that can be seen of a few. */
typedef struct {
    uint64_t step;
    char *json;
    Picture *pictures[VIEW_COUNT];
} Station;

typedef struct {
    Options options;
    char *folder, *log;
    Screen *screen;
    Session *session;
    const Model *model;
    GRand *random;
    GArray *notes, *stations;
    int lines_typed;
} Walk;

static void station_clear(void *item) {
    Station *station = item;
    cJSON_free(station->json);
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++) picture_free(station->pictures[kind]);
}

static void walk_free(Walk *walk) {
    session_free(walk->session);
    screen_free(walk->screen);
    options_clear(&walk->options);
    assert_int_equal(g_remove(walk->log) + g_rmdir(walk->folder), 0);
    g_free(walk->log);
    g_free(walk->folder);
    g_rand_free(walk->random);
    g_array_unref(walk->notes);
    g_array_unref(walk->stations);
    g_free(walk);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)

static void finish(Walk *walk) {
    while (!session_work(walk->session, G_TIME_SPAN_SECOND)) {
        if (!session_awaits_typing(walk->session)) continue;
        g_autofree char *line = g_strdup_printf("line %d\n", ++walk->lines_typed);
        session_type(walk->session, line);
    }
    if (session_error(walk->session)) fail_msg("%s", session_error(walk->session)->message);
}

static Walk *walk_with(char *collector, char *size, char *history, char *mode, char *rounds) {
    Walk *walk = g_new0(Walk, 1);
    walk->folder = g_dir_make_tmp(NULL, NULL);
    walk->log = g_build_filename(walk->folder, "log", NULL);
    char *words[] = {"--history", history, mode,      "-XX:CompileThreshold=900", "--collector",
                     collector,   size,    "-Xmx96k", "tests/scenes/Whirl.java",  walk->log,
                     rounds,      NULL};
    g_auto(Error) error = {0};
    assert_true(options_parse(&walk->options, words, &error));
    walk->screen = screen_new(&walk->options.picture, &error);
    walk->session = session_new(&walk->options.run,
                                (SessionSetup){.is_interactive = true,
                                               .skips_at_once = true,
                                               .breakpoints = walk->screen->view.transport.breakpoints});
    walk->model = session_model(walk->session);
    walk->random = g_rand_new_with_seed(1);
    walk->notes = g_array_new(false, false, sizeof(Note));
    walk->stations = g_array_new(false, false, sizeof(Station));
    g_array_set_clear_func(walk->stations, station_clear);
    finish(walk);
    return walk;
}

static Walk *walk_new(char *history, char *mode, char *rounds) {
    return walk_with("serial", "-Xmn24k", history, mode, rounds);
}

static uint32_t below(Walk *walk, uint64_t limit) {
    return (uint32_t)g_rand_int_range(walk->random, 0, (int)limit);
}

/* ---- What a step is like ---- */

static uint32_t fingerprint(const Model *model) {
    uint64_t sum = model->console.text->len +
                   31 * heap_usage_total(&(HeapUsage[]){model_heap_usage(&model->heap)}[0]).used +
                   977 * model->heap.objects.count + 7919 * (uint64_t)model->heap.next_object +
                   model->current.step.thread;
    const ModelFrame *frame = model_current_frame(model);
    for (uint32_t slot = 0; frame && slot < (uint32_t)frame->local_count + frame->operand_count; slot++)
        sum = sum * 33 + (model_slot_type(frame, slot) == SLOT_UNSET ? 0 : frame->slots[slot]);
    return (uint32_t)(sum ^ sum >> 32);
}

static Note note_of(const Model *model) {
    Note note = {fingerprint(model), model->phase == MODEL_ENDED ? EVENT_END : model->current.type,
                 .place = frame_location_of(model, GOAL_OVER)};
    if (note.type != EVENT_INSTRUCTION) return note;
    const ModelFrame *frame = model_current_frame(model);
    const Code *code = model_method_code(frame->method);
    Bytecode instruction = bytecode_at(code, frame->pc);
    note.returns = opcode_is_return(instruction.opcode);
    note.is_breakpoint = note.place.line == WATCHED_LINE && code_line_at(code, frame->pc - 1) != WATCHED_LINE;
    return note;
}

/* The timeline shows how much of the run is known, so it is drawn as if no more were. */
static Station station_of(Walk *walk) {
    const Model *model = walk->model;
    cJSON *json = json_of_state(model);
    Station station = {.step = model->step, .json = cJSON_PrintUnformatted(json)};
    cJSON_Delete(json);
    Horizon horizon;
    horizon_init(&horizon);
    horizon_widen(&horizon, model);
    const ModelFrame *frame = model_current_frame(model);
    Subject subject = {model,
                       .title = "",
                       .flags = "",
                       .source = frame ? session_source(walk->session, frame->method->owner) : NULL,
                       .java_command = "",
                       .horizon = &horizon};
    View view;
    view_init(&view);
    for (view.kind = 0; view.kind < VIEW_COUNT; view.kind++)
        station.pictures[view.kind] = picture_new(&subject, &view, screen_theme(walk->screen),
                                                  &walk->screen->fonts->ruler, (Rect){0, 0, 1600, 900});
    view_clear(&view);
    horizon_clear(&horizon);
    return station;
}

static const Note *note_at(const Walk *walk, uint64_t step) {
    return &g_array_index(walk->notes, Note, step);
}

static void take_first_pass(Walk *walk, uint32_t expected_length) {
    for (;; session_go(walk->session, GOAL_STEP), finish(walk)) {
        assert_int_equal(walk->model->step, walk->notes->len);
        Note note = note_of(walk->model);
        g_array_append_val(walk->notes, note);
        bool is_rare = note.type != EVENT_INSTRUCTION && note.type != EVENT_CALL;
        if (note.type == EVENT_END ||
            below(walk, expected_length / STATION_COUNT / (is_rare ? 50 : 1)) == 0) {
            Station station = station_of(walk);
            g_array_append_val(walk->stations, station);
        }
        if (note.type == EVENT_END) return;
    }
}

static void assert_at(Walk *walk, uint64_t step) {
    finish(walk);
    assert_int_equal(walk->model->step, step);
    assert_int_equal(fingerprint(walk->model), note_at(walk, step)->fingerprint);
    const History *history = session_playhead(walk->session)->history;
    assert_true(history_size(history) <= MAX(history->limit, 1));
}

static void assert_at_station(Walk *walk, const Station *first) {
    assert_at(walk, first->step);
    Station again = station_of(walk);
    assert_string_equal(again.json, first->json);
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++)
        if (!draw_list_looks_alike(again.pictures[kind]->list, first->pictures[kind]->list))
            fail_msg("the %s view differs at step %d", view_name(kind), (int)first->step);
    station_clear(&again);
}

/* ---- Where each goal leads back to, worked out from the notes ---- */

static uint64_t last_instruction(const Walk *walk, uint64_t before, ThreadId thread, uint32_t most_depth) {
    for (uint64_t step = before; step-- > 0;) {
        const Note *note = note_at(walk, step);
        if (note->type == EVENT_INSTRUCTION && note->place.thread == thread &&
            note->place.depth <= most_depth)
            return step;
    }
    return 0;
}

static uint64_t start_of_line(const Walk *walk, FrameLocation from, bool enters_calls) {
    uint64_t step = last_instruction(walk, from.step, from.thread, enters_calls ? UINT32_MAX : from.depth);
    while (step > 0) {
        FrameLocation here = note_at(walk, step)->place;
        const Note *before =
            note_at(walk, last_instruction(walk, step, here.thread, enters_calls ? UINT32_MAX : here.depth));
        if (before->place.thread != here.thread || before->place.depth != here.depth ||
            before->place.line != here.line || before->place.pc >= here.pc || before->returns)
            break;
        step = before->place.step;
    }
    return step;
}

static uint64_t destination_of(const Walk *walk, Goal goal) {
    FrameLocation from = frame_location_of(walk->model, goal);
    uint64_t step = MAX(from.step, 1) - 1;
    if (goal == GOAL_LINE_BACK || goal == GOAL_OVER_BACK)
        return start_of_line(walk, from, goal == GOAL_LINE_BACK);
    if (goal == GOAL_OUT_BACK)
        return from.depth ? last_instruction(walk, from.step, from.thread, from.depth - 1) : 0;
    while (goal == GOAL_COLLECTION_BACK && step > 0 && note_at(walk, step)->type != EVENT_GC_BEGIN) step--;
    return step;
}

static void move_at_random(Walk *walk) {
    static const Goal backwards[] = {GOAL_BACK, GOAL_LINE_BACK, GOAL_OVER_BACK, GOAL_OUT_BACK,
                                     GOAL_COLLECTION_BACK};
    static const Goal forwards[] = {GOAL_STEP, GOAL_LINE, GOAL_OVER, GOAL_COLLECTION};
    uint64_t step = walk->model->step, last = walk->notes->len - 1;
    uint32_t choice = below(walk, 10);
    if (choice < 5) {
        uint64_t expected = destination_of(walk, backwards[choice]);
        session_go(walk->session, backwards[choice]);
        assert_at(walk, expected);
    } else if (choice < 9) {
        session_go(walk->session, forwards[choice - 5]);
        finish(walk);
        assert_true(walk->model->step > step || step == last);
        assert_at(walk, walk->model->step);
    } else {
        uint64_t count = 1 + below(walk, SHORT_MOVE);
        session_go_steps(walk->session, count);
        assert_at(walk, MIN(step + count, last));
    }
}

/* Now and then a move is given up on its way, and the background tasks get a little time. */
static void wander(Walk *walk, int visits) {
    g_autofree char *written = NULL, *written_again = NULL;
    int lines_typed = walk->lines_typed;
    assert_true(g_file_get_contents(walk->log, &written, NULL, NULL));
    for (int visit = 0; visit < visits; visit++) {
        if (visit % 3 == 0) {
            session_seek(walk->session, below(walk, walk->notes->len));
            session_work(walk->session, below(walk, 3000));
        }
        const Station *station = &g_array_index(walk->stations, Station, below(walk, walk->stations->len));
        session_seek(walk->session, station->step);
        assert_at_station(walk, station);
        session_work(walk->session, below(walk, 1000));
        for (int i = 0; i < 2; i++) move_at_random(walk);
    }
    assert_true(g_file_get_contents(walk->log, &written_again, NULL, NULL));
    assert_string_equal(written_again, written);
    assert_int_equal(walk->lines_typed, lines_typed);
}

/* ---- The tests ---- */

TEST(a_history_that_holds_all_gives_each_step_again) {
    g_autoptr(Walk) walk = walk_new("512m", "-Xint", "3");
    take_first_pass(walk, 250 * 1000);
    wander(walk, 20);
    assert_int_equal(session_playhead(walk->session)->history->stretches->len, 1);
}

TEST(so_does_one_that_forgets_and_runs_again) {
    g_autoptr(Walk) walk = walk_new("6m", "-Xint", "6");
    take_first_pass(walk, 500 * 1000);
    assert_false(playhead_is_near(session_playhead(walk->session), target_of_step(walk->notes->len / 3)));
    assert_true(playhead_is_near(session_playhead(walk->session), target_of_step(walk->notes->len - 2)));
    assert_true(walk->model->timeline.collection_count > 10);
    wander(walk, 12);
}

TEST(and_one_that_has_room_for_nothing) {
    g_autoptr(Walk) walk = walk_new("1m", "-Xint", "2");
    take_first_pass(walk, 170 * 1000);
    assert_int_equal(session_playhead(walk->session)->history->stretches->len, 0);
    wander(walk, 2);
}

TEST(and_so_it_is_while_methods_are_optimised) {
    g_autoptr(Walk) walk = walk_new("6m", "-Xmixed", "4");
    take_first_pass(walk, 330 * 1000);
    assert_true(walk->model->metaspace.compiled->len > 0);
    wander(walk, 5);
}

TEST(and_under_another_collector) {
    g_autoptr(Walk) walk = walk_with("copying", "-Xms16k", "2m", "-Xint", "3");
    take_first_pass(walk, 150 * 1000);
    assert_true(walk->model->timeline.collection_count > 2);
    wander(walk, 6);
}

static uint64_t go(Walk *walk, Goal goal) {
    session_go(walk->session, goal);
    finish(walk);
    return walk->model->step;
}

static Location static_place(const Walk *walk, const char *name) {
    return location_of_field(0, model_field_named(model_current_frame(walk->model)->method->owner, name));
}

/* Gives the steps at which it stops on the way to the end, having checked that the way back has the same. */
static GArray *stops_both_ways(Walk *walk) {
    GArray *stops = g_array_new(false, false, sizeof(uint64_t));
    go(walk, GOAL_START);
    for (uint64_t step; step = go(walk, GOAL_BREAKPOINT), session_has_met_breakpoint(walk->session);)
        g_array_append_val(stops, step);
    for (uint32_t i = stops->len; i-- > 0;)
        assert_int_equal(go(walk, GOAL_BREAKPOINT_BACK), g_array_index(stops, uint64_t, i));
    assert_int_equal(go(walk, GOAL_BREAKPOINT_BACK), 0);
    g_array_set_size(walk->screen->view.transport.breakpoints, 0);
    return stops;
}

TEST(breakpoints_and_watches_stop_at_the_same_steps_either_way) {
    g_autoptr(Walk) walk = walk_new("512m", "-Xint", "3");
    Breakpoints *breakpoints = walk->screen->view.transport.breakpoints;
    take_first_pass(walk, 100 * 1000 * 1000);
    go(walk, GOAL_START);
    const ModelMethod *initializer = model_current_frame(walk->model)->method;
    breakpoints_toggle_line(breakpoints, initializer->owner, WATCHED_LINE);
    g_autoptr(GArray) at_line = stops_both_ways(walk);
    assert_int_equal(at_line->len, 3);
    for (uint32_t i = 0; i < at_line->len; i++)
        assert_true(note_at(walk, g_array_index(at_line, uint64_t, i))->is_breakpoint);

    breakpoints_toggle_instruction(breakpoints, model_current_frame(walk->model)->method, 3);
    breakpoints_toggle_watch(breakpoints, walk->model, static_place(walk, "kept"));
    g_autoptr(GArray) in_initializer = stops_both_ways(walk);
    assert_int_equal(in_initializer->len, 2);

    /* It is the library that writes a list's size, so the run stops just after the call. */
    session_seek(walk->session, g_array_index(at_line, uint64_t, 0));
    finish(walk);
    const ModelField *kept = model_field_named(model_current_frame(walk->model)->method->owner, "kept");
    const ModelObject *list = model_object(walk->model, value_object(model_static(walk->model, kept)));
    breakpoints_toggle_watch(breakpoints, walk->model,
                             location_of_field(list->id, model_field_named(list->class, "size")));
    g_autoptr(GArray) sizes = stops_both_ways(walk);
    assert_int_equal(sizes->len, 3);
    for (uint32_t i = 0; i < sizes->len; i++)
        assert_int_equal(note_at(walk, g_array_index(sizes, uint64_t, i) - 1)->type, EVENT_CALL);
}

TEST(another_thread_can_be_chosen_in_the_past) {
    g_autoptr(Walk) walk = walk_new("512m", "-Xint", "3");
    take_first_pass(walk, 100 * 1000);
    uint64_t fork = walk->notes->len * 2 / 5;
    do session_seek(walk->session, ++fork), finish(walk);
    while (!model_next_choice(walk->model));
    ThreadId chosen = model_next_choice(walk->model);
    assert_int_equal(go(walk, GOAL_OTHER_THREAD), fork);
    assert_int_equal(walk->model->current.step.thread, chosen);
    assert_int_equal(session_horizon(walk->session)->last_step, fork);

    int lines_typed = walk->lines_typed;
    go(walk, GOAL_END);
    g_autofree char *written = NULL;
    assert_true(g_file_get_contents(walk->log, &written, NULL, NULL));
    assert_string_equal(written, "line 1\n7\nline 2\n");
    assert_int_equal(walk->lines_typed, lines_typed);
    session_seek(walk->session, fork - 1);
    assert_at(walk, fork - 1);
    go(walk, GOAL_STEP);
    assert_int_equal(walk->model->current.step.thread, chosen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_history_that_holds_all_gives_each_step_again),
        cmocka_unit_test(so_does_one_that_forgets_and_runs_again),
        cmocka_unit_test(and_one_that_has_room_for_nothing),
        cmocka_unit_test(and_so_it_is_while_methods_are_optimised),
        cmocka_unit_test(and_under_another_collector),
        cmocka_unit_test(breakpoints_and_watches_stop_at_the_same_steps_either_way),
        cmocka_unit_test(another_thread_can_be_chosen_in_the_past),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
