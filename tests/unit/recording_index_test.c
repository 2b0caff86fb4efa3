/* Skipping to a recording's keyframes must show what reading all its events does. */
#include "export/record_run.h"
#include "model/threads/sharing.h"
#include "support/check.h"
#include "support/comparison.h"
#include "support/driving.h"

#include <glib/gstdio.h>

static char *folder, *path;

/* The state is the program's arguments. */
static int make_recording(void **state) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    folder = g_dir_make_tmp(NULL, NULL);
    path = g_build_filename(folder, "run.jvms", NULL);
    g_autoptr(OutputFile) file = output_file_new(path, (char *[]){NULL}, &error);
    return !file || !options_parse(&options, *state, &error) ||
           !record_run(&options.run, &(Point){0}, &(Point){0}, file, path, &(Progress){0}, &error);
}

static int remove_recording(G_GNUC_UNUSED void **state) {
    int failure = g_remove(path) || g_rmdir(folder);
    g_free(path);
    g_free(folder);
    return failure;
}

static void count_steps(void *count, G_GNUC_UNUSED const Model *model, const Event *event) {
    *(uint64_t *)count += event_is_step(event->type);
}

static Drive *play(SessionSetup setup) {
    g_autofree char *line = g_strconcat("state ", path, NULL);
    return drive_new(line, setup);
}

static void assert_alike(const Model *skipped, const Model *read) {
    assert_int_equal(skipped->step, read->step);
    assert_string_equal(skipped->console.text->str, read->console.text->str);
    assert_int_equal(skipped->timeline.collector_steps, read->timeline.collector_steps);
    assert_int_equal(skipped->schedule.turn_count, read->schedule.turn_count);
    assert_int_equal(skipped->sharing->places->len, read->sharing->places->len);
    assert_null(models_difference(skipped, read));
}

/* The objects are compared byte for byte, so a keyframe withholds just what the events do. */
TEST(a_keyframe_leads_to_the_model_that_the_events_before_it_do) {
    g_autoptr(RecordingFile) file = recording_file_open(path, NULL);
    size_t count = recording_file_keyframe_count(file);
    assert_in_range(count, 3, 10);
    g_autoptr(Drive) reader = play((SessionSetup){0});
    for (size_t i = 0; i < count; i++) {
        uint64_t step = recording_file_keyframe_step(file, i) + 1 + i * 300, steps_read = 0;
        g_autoptr(Drive) skipper =
            play((SessionSetup){.skips_at_once = true, .observer = count_steps, .context = &steps_read});
        drive_steps(skipper, i * 9000); /* so that some of the past has been told already */
        drive_to(skipper, step);
        drive_steps(reader, step - reader->model->step);
        assert_alike(skipper->model, reader->model);
        assert_int_equal(steps_read, 1 + i * 9000 + 2 + i * 300);
    }
}

static bool has_patch(const RecordingFile *file, size_t keyframe) {
    g_autoptr(RecordingReader) reader = recording_reader_new(file);
    recording_reader_go_to(reader, SECTION_KEYFRAME, keyframe);
    ObjectId allocated = 0;
    for (Event event; recording_reader_next(reader, &event, NULL);) {
        if (event.type == EVENT_ALLOCATE) allocated = event.allocate.id;
        if (event.type == EVENT_WRITE && event.write.id != allocated) return true;
    }
    return false;
}

TEST(so_does_one_that_repeats_earlier_blocks_and_patches_them) {
    g_autoptr(RecordingFile) file = recording_file_open(path, NULL);
    g_autoptr(Drive) reader = play((SessionSetup){0});
    g_autoptr(GString) patched = g_string_new(NULL);
    for (size_t i = 0; i < recording_file_keyframe_count(file); i++) {
        uint64_t step = recording_file_keyframe_step(file, i) + 1, steps_read = 0;
        g_autoptr(Drive) skipper =
            play((SessionSetup){.skips_at_once = true, .observer = count_steps, .context = &steps_read});
        drive_to(skipper, step);
        drive_steps(reader, step - reader->model->step);
        assert_alike(skipper->model, reader->model);
        assert_true(i == 0 || steps_read == 3); /* the first is too near for a skip */
        g_string_append_c(patched, has_patch(file, i) ? 'p' : '-');
    }
    assert_non_null(strstr(patched->str, "pp-p")); /* they add up, are dropped, and begin again */
}

TEST(jumps_in_a_large_heap_do_not_pile_up_in_the_history) {
    g_autoptr(RecordingFile) file = recording_file_open(path, NULL);
    size_t count = recording_file_keyframe_count(file);
    assert_in_range(count, 5, 100);
    g_autoptr(Drive) jumper = play((SessionSetup){.is_interactive = true}), reader = play((SessionSetup){0});
    for (size_t i = count; i-- > count - 4;) drive_to(jumper, recording_file_keyframe_step(file, i) + 600);
    assert_in_range(session_playhead(jumper->session)->history->stretches->len, 1, 2);
    drive_to(jumper, jumper->model->step - 1);
    drive_to(reader, jumper->model->step);
    assert_alike(jumper->model, reader->model);
}

static uint64_t go(Drive *drive, Goal goal) {
    g_auto(Error) error = {0};
    session_go(drive->session, goal);
    assert_true(session_finish(drive->session, &error));
    return drive->model->step;
}

TEST(a_skip_passes_neither_a_failure_nor_a_collection_that_is_wanted) {
    g_autoptr(GArray) breakpoints = breakpoints_new();
    uint64_t steps_read = 0;
    g_autoptr(Drive) drive = play((SessionSetup){
        .skips_at_once = true, .breakpoints = breakpoints, .observer = count_steps, .context = &steps_read});
    uint64_t failure = go(drive, GOAL_END);
    assert_true(model_is_at_failure(drive->model));
    assert_true(steps_read < failure / 2);
    uint32_t collection = drive->model->timeline.collection_count - 1;
    assert_true(go(drive, GOAL_END) > failure);
    assert_int_equal(drive->model->end.reason, END_FINISHED);

    g_autoptr(Drive) other = play((SessionSetup){.skips_at_once = true});
    g_autofree char *point = g_strdup_printf("gc:%u", collection);
    drive_to_point(other, point);
    assert_true(model_is_at(other->model, EVENT_GC_BEGIN));
    assert_int_equal(other->model->collecting.collection.number, collection);
}

#define ON_RECORDING_OF(test, arguments) \
    cmocka_unit_test_prestate_setup_teardown(test, make_recording, remove_recording, arguments)

int main(void) {
    char *sprint[] = {"-Xmx32k", "tests/samples/Sprint.java", NULL},
         *rows[] = {"-Xms128m", "-Xmx128m", "tests/samples/Rows.java", NULL},
         *ledger[] = {"tests/samples/Ledger.java", NULL};
    const struct CMUnitTest tests[] = {
        ON_RECORDING_OF(a_keyframe_leads_to_the_model_that_the_events_before_it_do, sprint),
        ON_RECORDING_OF(so_does_one_that_repeats_earlier_blocks_and_patches_them, ledger),
        ON_RECORDING_OF(jumps_in_a_large_heap_do_not_pile_up_in_the_history, rows),
        ON_RECORDING_OF(a_skip_passes_neither_a_failure_nor_a_collection_that_is_wanted, sprint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
