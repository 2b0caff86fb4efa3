/* Lessons as a teacher gives them, with a clicker's keys and on a clock of the test's own. */
#include "app/cli/options.h"
#include "lessons/presenter.h"
#include "support/check.h"

#include <glib/gstdio.h>

typedef struct {
    Options options;
    Perspective *perspective;
    double now;
} Lecture;

/* Time stands still while there is work, and then leaps to the next thing that is due. */
static void settle_until(Lecture *lecture, double end) {
    for (;;) {
        lecture->perspective->type->update(lecture->perspective, lecture->now);
        double next = lecture->perspective->type->next_update(lecture->perspective);
        if (next > end || next == INFINITY) return;
        if (next > lecture->now) lecture->now = next + 0.5;
        g_usleep(200);
    }
}

static void settle(Lecture *lecture) {
    settle_until(lecture, INFINITY);
}

static Action tap(Lecture *lecture, uint32_t key) {
    return lecture->perspective->type->handle(lecture->perspective, (Input){.kind = INPUT_KEY, .key = key},
                                              lecture->now);
}

static void press(Lecture *lecture, uint32_t key) {
    tap(lecture, key);
    settle(lecture);
}

static void open_lecture_with(Lecture *lecture, const char *name, const char *option, const char *value) {
    g_auto(Error) error = {0};
    const char *words[] = {"lesson", "--size", "680x500", name, option, value, NULL};
    *lecture = (Lecture){0};
    assert_true(options_parse(&lecture->options, (char **)words, &error));
    lecture->perspective = presenter_new(&lecture->options.lesson, NULL, &lecture->options.picture, &error);
    assert_non_null(lecture->perspective);
    settle(lecture);
}

static void open_lecture(Lecture *lecture, const char *name, const char *stop) {
    open_lecture_with(lecture, name, stop ? "--stop" : NULL, stop);
}

static void close_lecture(Lecture *lecture) {
    lecture->perspective->type->free(lecture->perspective);
    options_clear(&lecture->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lecture, close_lecture)

static uint32_t pixels(const Lecture *lecture) {
    const Canvas *canvas = lecture->perspective->type->front(lecture->perspective).canvas;
    uint32_t hash = 0;
    for (int i = 0; i < canvas->width * canvas->height; i++) hash = hash * 31 + canvas->pixels[i];
    return hash;
}

#define assert_title(lecture, expected) \
    assert_text((lecture)->perspective->type->title((lecture)->perspective), expected)

/* This lesson has two runs, and chooses a thread twice. */
TEST(a_stop_looks_the_same_from_either_side) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "race", NULL);
    uint32_t seen[8] = {pixels(&lecture)};
    for (size_t slide = 1; slide < G_N_ELEMENTS(seen); slide++) {
        press(&lecture, KEY_PAGE_DOWN);
        seen[slide] = pixels(&lecture);
        assert_int_not_equal(seen[slide], seen[slide - 1]);
    }
    for (size_t slide = G_N_ELEMENTS(seen) - 1; slide-- > 0;) {
        press(&lecture, KEY_PAGE_UP);
        assert_int_equal(pixels(&lecture), seen[slide]);
    }
    press(&lecture, KEY_END);
    press(&lecture, KEY_PAGE_DOWN);
    assert_title(&lecture, "A lock - jvmscope");
}

TEST(two_runs_side_by_side_go_back_together) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "escape-analysis", "6");
    uint32_t first = pixels(&lecture);
    press(&lecture, KEY_PAGE_DOWN);
    assert_int_not_equal(pixels(&lecture), first);
    press(&lecture, KEY_PAGE_UP);
    assert_int_equal(pixels(&lecture), first);
}

TEST(a_second_press_cuts_the_way_short) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "recursion", "1");
    double start = lecture.now;
    press(&lecture, KEY_PAGE_DOWN);
    assert_true(lecture.now - start > 5);
    uint32_t arrived = pixels(&lecture);
    press(&lecture, KEY_PAGE_UP);
    tap(&lecture, KEY_PAGE_DOWN);
    settle_until(&lecture, lecture.now + 1);
    assert_int_not_equal(pixels(&lecture), arrived);
    start = lecture.now;
    press(&lecture, KEY_PAGE_DOWN);
    assert_true(lecture.now - start < 2);
    assert_int_equal(pixels(&lecture), arrived);
}

TEST(a_clicker_blanks_enlarges_explores_and_comes_back) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "race", "3");
    uint32_t stop = pixels(&lecture);
    press(&lecture, '.');
    assert_int_equal(pixels(&lecture), 0);
    press(&lecture, KEY_PAGE_DOWN);
    assert_int_equal(pixels(&lecture), stop);

    press(&lecture, KEY_F5);
    press(&lecture, KEY_PAGE_DOWN);
    press(&lecture, '.');
    for (int panel = 0; panel < 3; panel++) {
        assert_int_not_equal(pixels(&lecture), stop);
        press(&lecture, KEY_PAGE_DOWN);
    }
    assert_int_equal(pixels(&lecture), stop);

    press(&lecture, KEY_F5);
    press(&lecture, '.');
    assert_title(&lecture, "Race.java - step 29 - jvmscope");
    press(&lecture, KEY_PAGE_DOWN);
    assert_title(&lecture, "Race.java - step 30 - jvmscope");
    press(&lecture, KEY_ESCAPE);
    assert_title(&lecture, "A race - 3/6 - jvmscope");
    assert_int_equal(pixels(&lecture), stop);
}

static void point(Lecture *lecture, Input input) {
    lecture->perspective->type->handle(lecture->perspective, input, lecture->now);
    settle_until(lecture, lecture->now);
}

TEST(a_slide_scrolls_by_the_wheel_and_by_its_bar) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "dispatch", "3");
    Perspective *perspective = lecture.perspective;
    perspective->type->resize(perspective, 1000, 500); /* too low for all of the source */
    settle(&lecture);
    Extent source = perspective->type->front(perspective).picture->panes[PANE_SOURCE];
    assert_true(source.limit > 0 && source.offset == source.limit); /* at the lines with the ring */

    point(&lecture, (Input){INPUT_MOVE, .position = rect_center(source.rect)});
    point(&lecture, (Input){INPUT_WHEEL, .notches = -20});
    assert_true(perspective->type->front(perspective).picture->panes[PANE_SOURCE].offset == 0);
    Position foot = {rect_right(source.rect) + 4, rect_bottom(source.rect) - 2};
    point(&lecture, (Input){INPUT_PRESS, .position = foot});
    assert_true(perspective->type->front(perspective).picture->panes[PANE_SOURCE].offset == source.limit);
    assert_title(&lecture, "Which method runs? - 3/7 - jvmscope");
}

/* Whether its slide has these words, whatever their colours and lines. */
static bool says(const Lecture *lecture, const char *words) {
    const DrawList *list = lecture->perspective->type->front(lecture->perspective).picture->list;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < list->items->len; i++)
        if (draw_list_item(list, i)->text) g_string_append(text, draw_list_item(list, i)->text);
    return strstr(text->str, words);
}

static void click_on(Lecture *lecture, const char *label) {
    Front front = lecture->perspective->type->front(lecture->perspective);
    float scale = (float)front.canvas->width / draw_list_group(front.picture->list, 0)->rect.width;
    Position place = {-1, -1};
    for (guint i = 0; i < front.picture->zones->len; i++) {
        Zone zone = g_array_index(front.picture->zones, Zone, i);
        if (g_strcmp0(zone.label, label) == 0) place = position_scale(rect_center(zone.rect), scale);
    }
    point(lecture, (Input){INPUT_PRESS, .position = place});
}

TEST(a_choice_is_picked_by_key_mouse_or_clicker) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "aliasing", "3");
    assert_false(says(&lecture, "Not right") || says(&lecture, "Right"));
    press(&lecture, '3');
    assert_true(says(&lecture, "Not rightThat would hold if"));
    click_on(&lecture, "7");
    assert_true(says(&lecture, "Not rightThere are two tags"));
    press(&lecture, '1');
    press(&lecture, '4');
    assert_false(says(&lecture, "Not right"));
    press(&lecture, KEY_F5);
    press(&lecture, KEY_PAGE_DOWN);
    press(&lecture, '.');
    assert_true(says(&lecture, "Right8"));
    assert_title(&lecture, "References and aliasing - 3/9 - jvmscope");
}

TEST(a_later_answer_repeats_its_question_and_only_then_marks_the_pick) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "passing-by-value", "1");
    press(&lecture, '3');
    for (int stop = 1; stop < 8; stop++) {
        assert_false(says(&lecture, "Not right") || says(&lecture, "Answerfill"));
        press(&lecture, KEY_PAGE_DOWN);
    }
    assert_true(says(&lecture, "We askedOnly one change") &&
                says(&lecture, "AnswerfillNot rightswap: It exchanges"));
    press(&lecture, KEY_HOME);
    press(&lecture, KEY_PAGE_DOWN);
    press(&lecture, '1');
    assert_true(says(&lecture, "Not rightIt raises"));
}

TEST(notes_are_shown_only_when_asked_and_for_one_slide) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "aliasing", NULL);
    assert_false(says(&lecture, "This needs only"));
    click_on(&lecture, "Notes");
    assert_true(says(&lecture, "This needs only"));
    for (int stop = 1; stop <= 3; stop++) press(&lecture, KEY_PAGE_DOWN);
    assert_false(says(&lecture, "Ask how many"));
    press(&lecture, 'n');
    assert_true(says(&lecture, "Ask how many"));
}

TEST(the_next_lesson_is_that_of_the_course) {
    g_auto(Lecture) lecture;
    open_lecture_with(&lecture, "linked-list", "--course", "first");
    press(&lecture, KEY_END);
    assert_true(says(&lecture, "Next lesson: A map of the JVM"));
    press(&lecture, KEY_PAGE_DOWN);
    press(&lecture, KEY_END);
    assert_true(says(&lecture, "Next lesson: Recursion"));
}

static void save(Lecture *lecture, const char *path, const char *title, const char *facts) {
    g_autofree char *text = g_strdup_printf(
        "{\"title\": \"%s\", \"program\": \"Call.java\", \"stops\": [{\"caption\": \"c\", \"facts\": {%s}}]}",
        title, facts);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    for (int look = 0; lecture && look < 2; look++)
        lecture->perspective->type->look_at_files(lecture->perspective, lecture->now);
    if (lecture) settle(lecture);
}

TEST(a_saved_lesson_opens_again_at_the_same_stop) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *path = g_build_filename(folder, "a.json", NULL);
    save(NULL, path, "A", "");
    g_auto(Lecture) lecture;
    open_lecture(&lecture, path, "1");
    save(&lecture, path, "B", "\"pc\": 1");
    assert_title(&lecture, "B - 1/1 - jvmscope");
    save(&lecture, path, "C", "broken");
    assert_title(&lecture, "B - cannot start - jvmscope");
    save(&lecture, path, "D", "\"pc\": 0");
    assert_title(&lecture, "D - 1/1 - jvmscope");
    press(&lecture, KEY_PAGE_DOWN);
    assert_int_equal(tap(&lecture, KEY_PAGE_DOWN).kind, ACTION_GALLERY);
    g_remove(path);
    g_rmdir(folder);
}

/* It has a stop that is missed, one that comes early, and a choice of thread that leads nowhere. */
TEST(an_outdated_lesson_is_given_to_its_end_and_back) {
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "tests/version1/outdated.json", NULL);
    uint32_t seen[13] = {pixels(&lecture)};
    for (size_t slide = 1; slide < G_N_ELEMENTS(seen); slide++) {
        press(&lecture, KEY_PAGE_DOWN);
        seen[slide] = pixels(&lecture);
    }
    assert_title(&lecture, "Outdated - 12/12 - jvmscope");
    for (size_t slide = G_N_ELEMENTS(seen) - 1; slide-- > 0;) {
        press(&lecture, KEY_PAGE_UP);
        assert_int_equal(pixels(&lecture), seen[slide]);
    }
}

/* Nothing waits for the picture here, so input also comes in mid-motion and while a run starts. */
TEST(no_order_of_input_breaks_it) {
    static const uint32_t keys[] = {
        KEY_PAGE_DOWN, KEY_PAGE_DOWN, KEY_PAGE_DOWN, KEY_PAGE_UP, KEY_F5, KEY_ESCAPE,
        KEY_HOME,      '.',           'e',           'z',         't'};
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_auto(Lecture) lecture;
    open_lecture(&lecture, "calls", "2");
    const PerspectiveType *type = lecture.perspective->type;
    for (int i = 0; i < 70; i++) {
        Position place = {(float)g_rand_int_range(random, 0, 500), (float)g_rand_int_range(random, 0, 500)};
        if (i % 20 == 0) type->resize(lecture.perspective, 680 + (int)place.x, 500 + (int)place.y / 4);
        if (i % 4 == 0)
            type->handle(lecture.perspective, (Input){.kind = INPUT_PRESS, .position = place}, lecture.now);
        else
            tap(&lecture, keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
        type->update(lecture.perspective, lecture.now += 0.2);
        assert_non_null(type->front(lecture.perspective).canvas);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stop_looks_the_same_from_either_side),
        cmocka_unit_test(two_runs_side_by_side_go_back_together),
        cmocka_unit_test(a_second_press_cuts_the_way_short),
        cmocka_unit_test(a_clicker_blanks_enlarges_explores_and_comes_back),
        cmocka_unit_test(a_slide_scrolls_by_the_wheel_and_by_its_bar),
        cmocka_unit_test(a_choice_is_picked_by_key_mouse_or_clicker),
        cmocka_unit_test(a_later_answer_repeats_its_question_and_only_then_marks_the_pick),
        cmocka_unit_test(notes_are_shown_only_when_asked_and_for_one_slide),
        cmocka_unit_test(the_next_lesson_is_that_of_the_course),
        cmocka_unit_test(a_saved_lesson_opens_again_at_the_same_stop),
        cmocka_unit_test(an_outdated_lesson_is_given_to_its_end_and_back),
        cmocka_unit_test(no_order_of_input_breaks_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
