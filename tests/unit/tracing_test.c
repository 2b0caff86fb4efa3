/* Tracing as the collector knows it: the colours, their picture, and a collection's film. */
#include "export/record.h"
#include "model/heap/graph.h"
#include "support/check.h"
#include "support/driving.h"
#include "support/picture_checks.h"
#include "ui/panels/tracing/tracing.h"

#define RING " -Xmx4k classes/Reachability.java"
#define AGEING "-Xmn2k -Xmx4k -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=2 classes/Ageing.java"
#define COUNTING "--collector reference-counting -Xmx4k classes/ReferenceCounting.java"
#define WORKERS "-XX:+UseParallelGC -XX:ParallelGCThreads=3 "
#define REGIONS "-XX:+UseG1GC -Xmx4k -XX:G1HeapRegionSize=256 "

typedef struct {
    Drive *drive;
    const Model *model;
    Screen *screen;
    Picture *picture;
    Film *film;
} Run;

static void run_clear(Run *run) {
    film_free(run->film);
    picture_free(run->picture);
    screen_free(run->screen);
    drive_free(run->drive);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static Run run_to(const char *command_line, const char *point) {
    g_auto(Error) error = {0};
    Run run = {.drive = drive_new(command_line, (SessionSetup){.is_interactive = true})};
    run.model = session_model(run.drive->session);
    run.screen = screen_new(&run.drive->options.picture, &error);
    assert_non_null(run.screen);
    run.screen->view.kind = VIEW_HEAP;
    drive_to_point(run.drive, point);
    return run;
}

static const Picture *redraw(Run *run) {
    picture_free(run->picture);
    return run->picture = screen_picture(run->screen, run->drive->session);
}

static void go(Run *run, Goal goal) {
    g_auto(Error) error = {0};
    session_go(run->drive->session, goal);
    assert_true(session_finish(run->drive->session, &error));
}

static Rect rect_in(const Picture *picture, Key key) {
    const Group *group = draw_list_find(picture->list, key);
    return group ? group->rect : (Rect){0};
}

/* ---- The colours ---- */

/* A letter for each of the first eight objects, and then the work list. */
static void assert_colours(const Model *model, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (ObjectId id = 1; id <= 8; id++)
        g_string_append_c(text, "-wgbx"[model_colour(model, model_object(model, id))]);
    g_auto(GreyObjects) grey = model_grey_objects(model, 8);
    assert_int_equal(grey.count, grey.objects->len);
    for (guint i = 0; i < grey.objects->len; i++)
        g_string_append_printf(text, " %u", ((const ModelObject *)grey.objects->pdata[i])->id);
    assert_string_equal(text->str, expected);
}

static void assert_course(const char *command_line, const char *const *expected) {
    g_auto(Run) run = run_to(command_line, "gc:0");
    for (const char *const *colours = expected; *colours; colours++, drive_steps(run.drive, 1))
        assert_colours(run.model, *colours);
    assert_true(run.model->step > run.model->collecting.first_step + 5);
    drive_to(run.drive, run.model->collecting.first_step + 5);
    assert_colours(run.model, expected[5]);
}

TEST(marking_goes_depth_first) {
    assert_course("--collector mark-sweep" RING,
                  (const char *[]){"wwwwwwww", "wwwwwwww", "wwwwwwww", "bwwwwwww", "bgwwwwww 2",
                                   "bggwwwww 2 3", "bbggwwww 4 3", "bbgbwbww 3", "bbbbbbww", NULL});
}

TEST(copying_goes_breadth_first) {
    assert_course("--collector copying" RING,
                  (const char *[]){"wwwwwwww", "wwwwwwww", "wwwwwwww", "gwwwwwww 1", "ggwwwwww 1 2",
                                   "bgwwwwww 2", "bggwwwww 2 3", "bbggwwww 3 4", "bbgggwww 3 4 5", "bbbbbbww",
                                   NULL});
}

static void assert_is_not_white(void *model, Reference reference) {
    const ModelObject *target = model_object(model, reference.target);
    if (target && !reference.is_weak) assert_int_not_equal(model_colour(model, target), COLOUR_WHITE);
}

/* Gives how many are grey. */
static uint64_t assert_no_black_refers_to_white(const Model *model) {
    uint64_t grey = 0;
    for (ObjectId id = 1; id < model->heap.next_object; id++) {
        const ModelObject *object = model_object(model, id);
        MarkingColour colour = object ? model_colour(model, object) : COLOUR_NONE;
        grey += colour == COLOUR_GREY;
        if (colour == COLOUR_BLACK)
            scan_bytes(&(Scanner){.model = model}, object, 0, object->size, assert_is_not_white,
                       (void *)model);
    }
    return grey;
}

/* ---- The picture ---- */

static void check_pause(Run *run) {
    const Model *model = run->model;
    Rect first = rect_in(redraw(run), tracing_node_key(1));
    uint64_t most_grey = 0;
    for (uint32_t number = model->collecting.collection.number;
         model->collecting.is_active && model->collecting.collection.number == number;
         drive_steps(run->drive, 1)) {
        g_auto(GreyObjects) grey = model_grey_objects(model, 1);
        assert_int_equal(assert_no_black_refers_to_white(model), grey.count);
        most_grey = MAX(most_grey, grey.count);
        g_autofree char *flaw = picture_find_flaw(redraw(run));
        if (flaw) fail_msg("%s at step %u", flaw, (unsigned)model->step);
        if (model->collecting.has_traced) continue;
        assert_null(picture_find_text(run->picture, "garbage"));
        Rect now = rect_in(run->picture, tracing_node_key(1));
        if (!picture_find_text(run->picture, "not shown")) assert_memory_equal(&now, &first, sizeof now);
    }
    assert_true(most_grey > 0);
}

TEST(no_collector_gives_garbage_away) {
    const char *const cases[][2] = {{AGEING, "gc:2"},
                                    {"-Xmn2k" RING, "gc:0"},
                                    {WORKERS "-Xmn2k" RING, "gc:0"},
                                    {WORKERS "-Xmn2k" RING, "gc:1"},
                                    {"--collector mark-compact" RING, "gc:0"},
                                    {"--collector mark-sweep" RING, "gc:0"},
                                    {"--collector copying" RING, "gc:0"},
                                    {REGIONS "-Xmn768 classes/lessons/GarbageFirst.java", "gc:1"},
                                    {"tests/recordings/version1.jvms", "gc:0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = run_to(cases[i][0], cases[i][1]);
        check_pause(&run);
    }
}

TEST(what_stays_white_is_garbage_in_the_end) {
    g_auto(Run) run = run_to("--collector mark-sweep" RING, "gc:0");
    run.screen->view.kind = VIEW_OBJECTS;
    drive_steps(run.drive, 5);
    assert_non_null(picture_find_text(redraw(&run), "grey · 24 B"));
    assert_non_null(picture_find_text(run.picture, "work list"));
    go(&run, GOAL_PHASE_END);
    assert_non_null(picture_find_text(redraw(&run), "garbage"));
    assert_null(picture_find_text(run.picture, "white · "));
}

TEST(a_large_graph_is_folded_around_the_work) {
    g_auto(Run) run = run_to("-Xmx1m tests/scenes/LongList.java 2000", "gc:0");
    drive_steps(run.drive, 1000);
    Followed followed = model_followed(run.model);
    assert_false(rect_is_empty(rect_in(redraw(&run), tracing_node_key(followed.holder))));
    assert_false(rect_is_empty(rect_in(run.picture, tracing_node_key(followed.target))));
    assert_non_null(picture_find_text(run.picture, "more objects are not shown"));
    assert_null(picture_find_flaw(run.picture));
}

TEST(counts_fall_one_after_another) {
    g_auto(Run) run = run_to(COUNTING, "0");
    go(&run, GOAL_COLLECTION);
    assert_true(model_is_at(run.model, EVENT_GC_RELEASE));
    uint64_t first = run.model->step;
    assert_non_null(picture_find_text(redraw(&run), "−1"));
    assert_true(model_presumes_alive(run.model, model_object(run.model, 3)));
    drive_steps(run.drive, 1);
    assert_false(model_presumes_alive(run.model, model_object(run.model, 3)));
    go(&run, GOAL_COLLECTION);
    assert_true(model_is_at(run.model, EVENT_GC_BEGIN));
    go(&run, GOAL_COLLECTION_BACK);
    assert_int_equal(run.model->step, first);
}

/* ---- Films ---- */

static Film *film_of(const char *arguments) {
    g_autofree char *line = g_strconcat("record -o a.gif ", arguments, NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_auto(Error) error = {0};
    Options options = {0};
    assert_true(options_parse(&options, words, &error));
    g_autoptr(Screen) screen = screen_new(&options.picture, &error);
    Film *film = record_film(&options.run, screen, &options.record, &(Progress){0}, INFINITY, &error);
    options_clear(&options);
    assert_non_null(film);
    return film;
}

static void assert_tiles_keep_their_size(const Picture *first, const Picture *later) {
    for (ObjectId id = 1; id < 50; id++) {
        Rect was = rect_in(first, object_key(id)), is = rect_in(later, object_key(id));
        if (rect_is_empty(was) || rect_is_empty(is)) continue;
        assert_float_equal(is.width, was.width, 0.01);
        assert_float_equal(is.height, was.height, 0.01);
    }
}

TEST(a_collections_film_is_ready_for_an_article) {
    const char *const calls[] = {"--from gc:2 --to gc:2:end " AGEING,
                                 "--panel roots,heap --from gc:2 --to gc:2:end " AGEING,
                                 "--only gc -Xmn2k" RING};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(Film) film = film_of(calls[i]);
        const Picture *first = film_shot(film, 0)->picture,
                      *last = film_shot(film, film->shots->len - 1)->picture;
        assert_true(picture_count_arrows(first) > 0);
        for (size_t shot = 0; shot < film->shots->len; shot++) {
            const Picture *picture = film_shot(film, shot)->picture;
            assert_tiles_keep_their_size(first, picture);
            assert_null(picture_find_text(picture, "Finish"));
            assert_null(picture_find_text(picture, "Play"));
        }
        assert_non_null(picture_find_text(last, "end of GC("));
        size_t frames = film_frames_before(film, film->length);
        assert_float_equal(film_position(film, frames - 1).dissolved, 1, 0);
        assert_float_equal(film_position(film, frames - (size_t)film->fps).dissolved, 0, 0);
    }
}

TEST(a_caption_stays_until_its_object_has_moved) {
    g_autoptr(Film) film = film_of("--only gc --collector copying" RING);
    const Shot *before = film_shot(film, 3), *after = film_shot(film, 4);
    assert_non_null(picture_find_text(before->picture, "copy #2"));
    assert_non_null(picture_find_text(after->aftermath, "copy #2"));
    assert_null(picture_find_text(after->picture, "copy #2"));
    assert_true(rect_in(after->aftermath, object_key(2)).x > rect_in(before->picture, object_key(2)).x + 100);
}

TEST(only_gc_has_the_steps_between_pauses) {
    const char *const calls[][2] = {{"--only gc " COUNTING, "free #4"},
                                    {"--only gc " REGIONS
                                     "-XX:InitiatingHeapOccupancyPercent=5 classes/lessons/Snapshot.java",
                                     "root regions"}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(Film) film = film_of(calls[i][0]);
        bool is_shown = false;
        for (size_t shot = 0; shot < film->shots->len; shot++) {
            const Item *badge = picture_find_text(film_shot(film, shot)->picture, calls[i][1]);
            is_shown |= badge && g_str_equal(badge->text, calls[i][1]);
            assert_null(picture_find_text(film_shot(film, shot)->picture, "next instruction"));
        }
        assert_true(is_shown);
    }
}

TEST(a_summarised_collection_is_no_longer_for_that) {
    g_autoptr(Film) film = film_of("--fps 1 --only gc --max-objects 1000 tests/scenes/LongList.java 20000");
    assert_true(film->length < 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marking_goes_depth_first),
        cmocka_unit_test(copying_goes_breadth_first),
        cmocka_unit_test(no_collector_gives_garbage_away),
        cmocka_unit_test(what_stays_white_is_garbage_in_the_end),
        cmocka_unit_test(a_large_graph_is_folded_around_the_work),
        cmocka_unit_test(counts_fall_one_after_another),
        cmocka_unit_test(a_collections_film_is_ready_for_an_article),
        cmocka_unit_test(a_caption_stays_until_its_object_has_moved),
        cmocka_unit_test(a_summarised_collection_is_no_longer_for_that),
        cmocka_unit_test(only_gc_has_the_steps_between_pauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
