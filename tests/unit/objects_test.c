/* The Objects view, on the programs of tests/structures, judged by its draw lists. */
#include "model/classes/lookup.h"
#include "model/state/library.h"
#include "support/check.h"
#include "support/driving.h"
#include "support/picture_checks.h"
#include "ui/views/tables.h"
#include "viewer/screen.h"
#include "viewer/why.h"

typedef struct {
    Drive *drive;
    Screen *screen;
    Picture *picture;
} Look;

static void look_clear(Look *look) {
    picture_free(look->picture);
    screen_free(look->screen);
    drive_free(look->drive);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Look, look_clear)

static void start_with(Look *look, const char *command_line, SessionSetup setup) {
    g_auto(Error) error = {0};
    *look = (Look){.drive = drive_new(command_line, setup)};
    look->screen = screen_new(&look->drive->options.picture, &error);
    assert_non_null(look->screen);
}

static void start(Look *look, const char *program) {
    g_autofree char *command_line =
        g_strconcat("--view objects tests/structures/Structures.java ", program, NULL);
    start_with(look, command_line, (SessionSetup){.is_interactive = true});
}

static const Picture *redraw(Look *look) {
    g_auto(Error) error = {0};
    assert_true(why_finish(look->drive->session, &look->screen->view, &error));
    picture_free(look->picture);
    return look->picture = screen_picture(look->screen, look->drive->session);
}

/* Its occurrences count from the start of the run. */
static void go_to(Look *look, const char *point) {
    g_auto(Error) error = {0};
    Session *session = look->drive->session;
    if (!session_go_to_point(session, point, &error) || !session_finish(session, &error) ||
        !session_has_found_point(session, &error))
        fail_msg("%s", error.message);
    redraw(look);
}

static void go(Look *look, Goal goal) {
    g_auto(Error) error = {0};
    session_go(look->drive->session, goal);
    assert_true(session_finish(look->drive->session, &error));
}

static void give(Look *look, Input input) {
    view_apply(&look->screen->view, input_interpret(input, &look->screen->view, look->picture, 1));
    redraw(look);
}

static void press(Look *look, uint32_t key) {
    give(look, (Input){.kind = INPUT_KEY, .key = key});
}

static void click(Look *look, Position position) {
    give(look, (Input){.kind = INPUT_PRESS, .position = position});
    give(look, (Input){.kind = INPUT_RELEASE});
}

static bool is_in_diagram(const Look *look, const Item *item) {
    Rect area = look->picture->viewport.area;
    return position_distance(rect_center(item->clip), rect_center(area)) < 0.1F &&
           item->clip.width <= area.width + 0.1F;
}

/* The first that is this very text, or NULL. */
static const Item *find(const Look *look, const char *text) {
    for (size_t i = 0; i < look->picture->list->items->len; i++) {
        const Item *item = draw_list_item(look->picture->list, i);
        if (is_in_diagram(look, item) && g_strcmp0(item->text, text) == 0) return item;
    }
    return NULL;
}

static Position where(const Look *look, const char *text) {
    const Item *item = find(look, text);
    if (!item) fail_msg("\"%s\" is not in the diagram", text);
    return item ? rect_center(item->rect) : (Position){0};
}

static void assert_stays(const Look *look, const char *text, Position before) {
    if (position_distance(where(look, text), before) > 0.1F) fail_msg("\"%s\" has moved", text);
}

/* The texts are separated by spaces. */
static void assert_row(const Look *look, const char *texts) {
    g_auto(GStrv) row = g_strsplit(texts, " ", -1);
    for (size_t i = 1; row[i]; i++) {
        Position left = where(look, row[i - 1]), right = where(look, row[i]);
        if (left.x >= right.x || fabsf(left.y - right.y) > 0.1F)
            fail_msg("\"%s\" is not beside \"%s\"", row[i], row[i - 1]);
    }
}

static void assert_under(const Look *look, const char *lower, const char *upper) {
    Position below = where(look, lower), above = where(look, upper);
    if (fabsf(below.x - above.x) > 1 || below.y <= above.y)
        fail_msg("\"%s\" is not under \"%s\"", lower, upper);
}

/* ---- Nothing overlaps ---- */

static void check_picture(Look *look, const char *program) {
    g_autofree char *flaw = picture_find_flaw(redraw(look));
    if (flaw) fail_msg("%s at step %u of %s", flaw, (unsigned)look->drive->model->step, program);
}

/* All is in sight, no text is under 10 pixels, and no variable's name is cut short. */
static void check_legibility(const Look *look, const char *program) {
    const Viewport *viewport = &look->picture->viewport;
    unsigned step = (unsigned)look->drive->model->step;
    if (viewport->width * viewport->camera.scale > viewport->area.width ||
        viewport->height * viewport->camera.scale > viewport->area.height)
        fail_msg("Something is out of sight at step %u of %s", step, program);
    for (size_t i = 0; i < look->picture->list->items->len; i++) {
        const Item *item = draw_list_item(look->picture->list, i);
        if (item->text && is_in_diagram(look, item) &&
            (item->font.size < 10 || g_str_has_suffix(item->text, "…")))
            fail_msg("\"%s\" is hard to read at step %u of %s", item->text, step, program);
    }
}

static void check_run(const char *program, uint64_t steps_between, bool is_of_homework_size) {
    g_auto(Look) look;
    start(&look, program);
    DiagramState *state = &look.screen->view.diagram;
    for (uint32_t i = 0; look.drive->model->phase != MODEL_ENDED; i++) {
        drive_steps(look.drive, steps_between + look.drive->model->step / 12);
        go(&look, GOAL_LINE);
        *state =
            (DiagramState){.shows_insides = i % 3 == 1, .shows_sharing = i % 5 == 2, .shows_all = i % 7 == 3};
        look.screen->view.pointer =
            (Pointer){{500 + (float)(i * 37 % 300), 110 + (float)(i * 53 % 200)}, true, true, PANE_COUNT};
        if (i % 4 == 0) screen_resize(look.screen, i % 12 ? 1024 : 1600, i % 12 ? 768 : 900);
        check_picture(&look, program);
        if (is_of_homework_size && !state->shows_insides && !state->shows_sharing)
            check_legibility(&look, program);
    }
}

TEST(every_structure_can_be_read_and_no_text_overlaps) {
    static const char *const programs[] = {"BinaryHeap", "Chaining", "DigitSum", "Dijkstra",    "Expression",
                                           "Homework",   "Josephus", "Library",  "LruCache",    "MergeSort",
                                           "Playlist",   "Queens",   "RedBlack", "ReverseList", "Roster",
                                           "Rotations",  "Routes",   "SkipList", "Trie",        "UnionFind"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) check_run(programs[i], 25, true);
    check_run("Assorted", 25, false);
    check_run("Big", 25, false);
    check_run("Knots", 1, false);
}

TEST(no_text_overlaps_among_random_links) {
    for (int seed = 1; seed <= 6; seed++) {
        g_autofree char *program = g_strdup_printf("Scramble %d", seed);
        check_run(program, 150, false);
    }
}

/* ---- Nothing jumps ---- */

TEST(a_list_stays_while_it_is_reversed_and_then_turns_round) {
    static const char *const values[] = {"11", "22", "33", "44", "55", "66"};
    Position places[G_N_ELEMENTS(values)];
    g_auto(Look) look;
    start(&look, "ReverseList");
    go_to(&look, "ReverseList.java:14");
    assert_row(&look, "11 22 33 44 55 66");
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) places[i] = where(&look, values[i]);
    go_to(&look, "ReverseList.java:18#2");
    for (const char *const *tag = (const char *[]){"previous", "head", "list", NULL}; *tag; tag++)
        assert_true(where(&look, *tag).x < mix(places[0].x, places[1].x, 0.6F));
    go_to(&look, "ReverseList.java:18#3");
    assert_non_null(find(&look, "was"));
    assert_true(fabsf(where(&look, "current").x - places[2].x) < 1);
    go_to(&look, "ReverseList.java:18#6");
    for (uint64_t step = look.drive->model->step;
         model_frame_line(model_current_frame(look.drive->model)) != 14; step--) {
        for (size_t i = 0; i < G_N_ELEMENTS(values); i++) assert_stays(&look, values[i], places[i]);
        drive_to(look.drive, step - 1);
        redraw(&look);
    }
    go_to(&look, "ReverseList.java:19#6");
    assert_row(&look, "66 55 44 33 22 11");
}

TEST(a_rotation_moves_nodes_only_up_and_down_and_only_at_its_end) {
    static const char *const keys[] = {"10", "20", "30", "40", "50"};
    Position places[G_N_ELEMENTS(keys)];
    g_auto(Look) look;
    start(&look, "Rotations");
    go_to(&look, "Rotations.java:22#2");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) places[i] = where(&look, keys[i]);
    for (const char *const *point = (const char *[]){"Rotations.java:24#2", "Rotations.java:25#2", NULL};
         *point; point++) {
        go_to(&look, *point);
        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) assert_stays(&look, keys[i], places[i]);
    }
    float before = look.picture->viewport.camera.scale;
    go_to(&look, "Rotations.insert#16");
    float growth = look.picture->viewport.camera.scale / before;
    assert_row(&look, "10 40");
    assert_row(&look, "30 50");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        assert_float_equal(where(&look, keys[i]).x - where(&look, "10").x,
                           (places[i].x - places[0].x) * growth, 0.1F);
}

TEST(what_is_lost_fades_where_it_stands_and_then_goes) {
    g_auto(Look) look;
    start(&look, "Josephus");
    go_to(&look, "Josephus.java:23");
    assert_row(&look, "1 2 3 4 5 6");
    Position place = where(&look, "3");
    go(&look, GOAL_LINE);
    redraw(&look);
    assert_stays(&look, "3", place);
    assert_true(find(&look, "3")->style.fill.alpha < find(&look, "4")->style.fill.alpha);
    go_to(&look, "Josephus.java:23#2");
    assert_null(find(&look, "3"));
    assert_row(&look, "1 2 4 5 6");
}

static char *describe_diagram(const Look *look) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < look->picture->list->items->len; i++) {
        const Item *item = draw_list_item(look->picture->list, i);
        Position at = item->points ? item->points[item->point_count / 2] : rect_center(item->rect);
        if (is_in_diagram(look, item))
            g_string_append_printf(text, "%g %g %s %d\n", at.x, at.y, item->text ? item->text : "",
                                   item->style.fill.red);
    }
    return g_string_free(text, false);
}

TEST(the_picture_is_the_same_however_its_step_was_reached) {
    enum { LINES = 30 };
    g_auto(Look) stepped, skipped;
    start(&stepped, "Rotations");
    go_to(&stepped, "Rotations.java:22#10");
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(g_free);
    uint64_t steps[LINES];
    for (size_t i = 0; i < LINES; i++) {
        go(&stepped, GOAL_LINE);
        redraw(&stepped);
        steps[i] = stepped.drive->model->step;
        g_ptr_array_add(pictures, describe_diagram(&stepped));
    }
    for (size_t i = LINES; i-- > 0;) {
        drive_to(stepped.drive, steps[i]);
        redraw(&stepped);
        assert_text(describe_diagram(&stepped), pictures->pdata[i]);
    }
    start_with(&skipped, "--view objects tests/structures/Structures.java Rotations",
               (SessionSetup){.skips_at_once = true});
    drive_to_point(skipped.drive, "Rotations.java:24#10");
    redraw(&skipped);
    assert_int_equal(skipped.drive->model->step, steps[1]);
    assert_text(describe_diagram(&skipped), pictures->pdata[1]);
}

/* ---- Shapes ---- */

TEST(the_way_back_gives_no_shape) {
    g_auto(Look) cache, tree;
    start(&cache, "LruCache");
    go_to(&cache, "LruCache.java:36#3");
    assert_non_null(find(&cache, "Node  previous | key | next"));
    assert_row(&cache, "\"head\" \"tail\"");
    assert_non_null(find(&cache, "→\"b\""));
    start(&tree, "RedBlack");
    go_to(&tree, "RedBlack.java:68");
    assert_row(&tree, "19 45");
    assert_row(&tree, "8 31 41 50");
}

TEST(links_in_arrays_and_lists_make_towers_tries_and_graphs) {
    g_auto(Look) skips, trie, graph;
    start(&skips, "SkipList");
    go_to(&skips, "SkipList.java:19#14");
    assert_row(&skips, "-1 10 20 30 50 60 70");
    go_to(&skips, "SkipList.java:28");
    assert_row(&skips, "-1 10 20 30 40 50 60 70");
    start(&trie, "Trie");
    go_to(&trie, "Trie.java:21");
    assert_true(where(&trie, "i").x < where(&trie, "t").x && where(&trie, "t").y < where(&trie, "m").y);
    start(&graph, "Dijkstra");
    go_to(&graph, "Dijkstra.java:24");
    assert_row(&graph, "→'A' →'B' →'G'");
    assert_non_null(find(&graph, "8"));
    assert_null(find(&graph, "Edge"));
}

TEST(many_plain_objects_are_the_lines_of_a_table) {
    g_auto(Look) look;
    start(&look, "Roster");
    go_to(&look, "Roster.java:19");
    assert_non_null(find(&look, "Student  name | year | marks"));
    assert_row(&look, "\"Chen\" [61]");
    assert_under(&look, "\"Bob\"", "\"Ann\"");
    assert_under(&look, "[65 90]", "[62 90]");
    assert_row(&look, "→\"Ann\" →\"Bob\"");
}

TEST(a_chain_goes_over_to_the_new_buckets_of_a_table_that_grows) {
    g_auto(Look) look;
    start(&look, "Chaining");
    go_to(&look, "Chaining.java:34#7");
    assert_under(&look, "→\"is\"", "→\"the\"");
}

TEST(a_long_list_is_wrapped_and_tags_that_find_no_room_are_joined) {
    g_auto(Look) look;
    start_with(&look, "--view objects --size 1024x768 tests/structures/Playlist.java",
               (SessionSetup){.is_interactive = true});
    go_to(&look, "Playlist.java:18");
    assert_row(&look, "1 2 3");
    assert_true(where(&look, "13").y > where(&look, "1").y);
    assert_true(where(&look, "bookmark, selected, playing").y < where(&look, "1").y);
}

TEST(the_source_shows_the_last_line_once_the_program_has_ended) {
    g_auto(Look) look;
    start_with(&look, "--view objects --size 1024x768 tests/structures/Routes.java",
               (SessionSetup){.is_interactive = true});
    go_to(&look, "end");
    assert_non_null(picture_find_text(look.picture, "just ran"));
}

TEST(an_index_is_a_marker_at_its_cell) {
    g_auto(Look) search, grid;
    start(&search, "MergeSort");
    go_to(&search, "MergeSort.java:24#2");
    assert_under(&search, "lo", "38");
    assert_under(&search, "mid", "55");
    assert_under(&search, "hi", "82");
    assert_null(find(&search, "wanted"));
    start(&grid, "Routes");
    go_to(&grid, "Routes.java:32#17");
    assert_row(&grid, "row 10");
    assert_true(where(&grid, "column").x > where(&grid, "10").x &&
                where(&grid, "column").y > where(&grid, "10").y);
}

TEST(collections_show_their_contents_or_their_insides_and_values_their_sharing) {
    g_auto(Look) look;
    start(&look, "Library");
    go_to(&look, "Library.java:18");
    assert_row(&look, "\"Bob\" 15 9 26");
    assert_row(&look, "same small");
    assert_true(position_distance(where(&look, "other"), where(&look, "large")) >
                where(&look, "small").x - where(&look, "same").x);
    assert_null(find(&look, "black"));
    press(&look, 'i');
    assert_true(find(&look, "black") && find(&look, "tail") &&
                find(&look, "HashMap$Node  key | value | next"));
    press(&look, 'i');
    click(&look, where(&look, "insides"));
    assert_true(find(&look, "contents") && find(&look, "insides"));
    assert_null(picture_find_text(look.picture, "pooled"));
    press(&look, 'e');
    assert_non_null(picture_find_text(look.picture, "pooled"));
}

static const ModelObject *object_named(const Model *model, const char *name) {
    Variable variable;
    assert_true(model_find_variable(model, name, &variable));
    return model_object(model, value_object(variable.value));
}

/* As its toString() would. */
static void append_collection(GString *text, const Model *model, const ModelObject *collection) {
    bool is_map = library_kind(collection) == LIBRARY_MAP;
    g_autoptr(GArray) items = library_items(model, collection, 10);
    assert_int_equal(items->len, library_item_count(model, collection));
    g_string_append(text, is_map ? "{" : "[");
    for (guint i = 0; i < items->len; i++) {
        LibraryItem item = g_array_index(items, LibraryItem, i);
        g_autofree char *key =
            is_map ? library_summary(model, model_object(model, value_object(item.key)), 10) : NULL;
        g_autofree char *value = library_summary(model, model_object(model, value_object(item.value)), 10);
        g_string_append_printf(text, "%s%s%s%s", i ? ", " : "", key ? key : "", key ? "=" : "", value);
    }
    g_string_append(text, is_map ? "}\n" : "]\n");
}

TEST(each_kind_of_collection_is_read_as_it_prints_itself) {
    g_auto(Look) look;
    start(&look, "Assorted");
    go_to(&look, "Assorted.java:32");
    const Model *model = look.drive->model;
    const ModelObject *all = object_named(model, "all");
    g_autoptr(GString) read = g_string_new(NULL), unordered = g_string_new(NULL);
    for (int32_t i = 0; i < all->length; i++)
        append_collection(read, model, model_object(model, value_object(model_element(all, i))));
    assert_string_equal(read->str, model->console.text->str);
    append_collection(unordered, model, object_named(model, "set"));
    append_collection(unordered, model, object_named(model, "map"));
    assert_contains(unordered->str, "3=4");
    assert_int_equal(unordered->len, strlen("[1, 2, 3]\n{1=2, 3=4}\n"));
}

/* ---- Folding and the camera ---- */

TEST(a_big_structure_is_folded_round_the_action_and_can_be_opened) {
    g_auto(Look) look;
    start(&look, "Big 3000");
    screen_resize(look.screen, 2000, 2000);
    go_to(&look, "Big.java:28");
    assert_row(&look, "999 1000 1001");
    assert_under(&look, "wanted", "1000000");
    assert_null(find(&look, "12"));
    click(&look, rect_center(picture_find_text(look.picture, "+ more")->rect));
    assert_non_null(find(&look, "12"));
    press(&look, KEY_ESCAPE);
    assert_null(find(&look, "12"));
    press(&look, 'x');
    assert_non_null(draw_list_find(look.picture->list, object_key(2500)));
}

TEST(the_wheel_zooms_about_the_pointer_and_a_drag_pans) {
    g_auto(Look) look;
    start(&look, "ReverseList");
    go_to(&look, "ReverseList.java:14");
    Position first = where(&look, "11"), second = where(&look, "22");
    give(&look, (Input){.kind = INPUT_MOVE, .position = second});
    give(&look, (Input){.kind = INPUT_WHEEL, .notches = 2});
    assert_stays(&look, "22", second);
    assert_true(where(&look, "11").x > first.x + 10);

    give(&look, (Input){.kind = INPUT_PRESS, .position = second});
    give(&look, (Input){.kind = INPUT_MOVE, .position = {second.x + 30, second.y + 50}});
    give(&look, (Input){.kind = INPUT_RELEASE});
    assert_stays(&look, "22", (Position){second.x + 30, second.y + 50});
    assert_int_equal(look.screen->view.selected, 0);
    press(&look, KEY_SHIFT | KEY_UP);
    assert_true(where(&look, "22").y > second.y + 100);
    press(&look, '0');
    assert_stays(&look, "11", first);
    click(&look, first);
    assert_int_not_equal(look.screen->view.selected, 0);
}

/* ---- Panels and cards ---- */

TEST(panels_are_named_in_a_list) {
    g_auto(Look) look;
    start(&look, "ReverseList");
    g_auto(Error) error = {0};
    Key *key = &look.screen->view.lone_panel;
    assert_true(lone_panels_parse("source, objects", key, &error) && lone_panels_follow_lines(*key));
    go_to(&look, "ReverseList.java:14");
    assert_true(picture_find_text(look.picture, "Source")->rect.x < where(&look, "11").x);
    assert_null(picture_find_text(look.picture, "Timeline"));
    for (const char *const *list = (const char *[]){"", "source,", "source,nothing", "heap,heap",
                                                    "heap,log,ages,chart,roots", NULL};
         *list; list++) {
        g_auto(Error) refusal = {0};
        assert_false(lone_panels_parse(*list, key, &refusal));
    }
}

TEST(a_card_turns_to_the_rest_of_its_elements_and_names_a_cached_box) {
    g_auto(Look) look;
    start_with(&look, "--size 1600x1400 --zoom 0.6 tests/structures/Library.java", (SessionSetup){0});
    go_to(&look, "Library.java:18");
    assert_true(picture_find_text(look.picture, "→26") && picture_find_text(look.picture, "cached"));

    g_auto(Look) trie;
    start_with(&trie, "tests/structures/Structures.java Trie", (SessionSetup){0});
    go_to(&trie, "Trie.java:20");
    assert_null(picture_find_text(trie.picture, "[12]"));
    for (int page = 0; page < 2; page++)
        click(&trie, rect_center(picture_find_text(trie.picture, " more")->rect));
    assert_non_null(picture_find_text(trie.picture, "[12]"));
    click(&trie, rect_center(picture_find_text(trie.picture, " before")->rect));
    assert_null(picture_find_text(trie.picture, "[12]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_structure_can_be_read_and_no_text_overlaps),
        cmocka_unit_test(no_text_overlaps_among_random_links),
        cmocka_unit_test(a_list_stays_while_it_is_reversed_and_then_turns_round),
        cmocka_unit_test(a_rotation_moves_nodes_only_up_and_down_and_only_at_its_end),
        cmocka_unit_test(what_is_lost_fades_where_it_stands_and_then_goes),
        cmocka_unit_test(the_picture_is_the_same_however_its_step_was_reached),
        cmocka_unit_test(the_way_back_gives_no_shape),
        cmocka_unit_test(links_in_arrays_and_lists_make_towers_tries_and_graphs),
        cmocka_unit_test(many_plain_objects_are_the_lines_of_a_table),
        cmocka_unit_test(a_chain_goes_over_to_the_new_buckets_of_a_table_that_grows),
        cmocka_unit_test(a_long_list_is_wrapped_and_tags_that_find_no_room_are_joined),
        cmocka_unit_test(the_source_shows_the_last_line_once_the_program_has_ended),
        cmocka_unit_test(an_index_is_a_marker_at_its_cell),
        cmocka_unit_test(collections_show_their_contents_or_their_insides_and_values_their_sharing),
        cmocka_unit_test(each_kind_of_collection_is_read_as_it_prints_itself),
        cmocka_unit_test(a_big_structure_is_folded_round_the_action_and_can_be_opened),
        cmocka_unit_test(the_wheel_zooms_about_the_pointer_and_a_drag_pans),
        cmocka_unit_test(panels_are_named_in_a_list),
        cmocka_unit_test(a_card_turns_to_the_rest_of_its_elements_and_names_a_cached_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
