/* The layers below the shells, under a shell of the test's own. It is linked without SDL and fontconfig. */
#include "export/record.h"
#include "export/recorder.h"
#include "replay/program/files.h"
#include "support/check.h"
#include "workbench/workbench.h"

enum { WIDTH = 1024, HEIGHT = 768, GLYPH_SIDE = 5 };

/* ---- Fonts in which a character is a small square, with its number as the pattern ---- */

typedef struct {
    Fonts table;
    Glyph *glyph;
} SquareFonts;

static float advance_of(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Face face,
                        G_GNUC_UNUSED gunichar character) {
    return 0.55F;
}

static const Glyph *draw_square(Fonts *fonts, G_GNUC_UNUSED Font font, gunichar character,
                                G_GNUC_UNUSED int phase) {
    Glyph *glyph = ((SquareFonts *)fonts)->glyph;
    *glyph = (Glyph){0, -GLYPH_SIDE, GLYPH_SIDE, GLYPH_SIDE};
    for (int i = 0; i < GLYPH_SIDE * GLYPH_SIDE; i++) glyph->coverage[i] = character >> i & 1 ? UINT8_MAX : 0;
    return glyph;
}

static void leave_thread(void) {}

static void free_squares(Fonts *fonts) {
    g_free(((SquareFonts *)fonts)->glyph);
    g_free(fonts);
}

static Fonts *open_squares(G_GNUC_UNUSED Error *error) {
    SquareFonts *fonts = g_new(SquareFonts, 1);
    *fonts = (SquareFonts){{{advance_of, NULL}, draw_square, leave_thread, free_squares},
                           g_malloc(sizeof(Glyph) + (size_t)GLYPH_SIDE * GLYPH_SIDE)};
    return &fonts->table;
}

/* ---- The shell ---- */

typedef struct {
    RunOptions run;
    Workbench *workbench;
    double now;
} Shell;

static void shell_clear(Shell *shell) {
    workbench_free(shell->workbench);
    run_options_clear(&shell->run);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shell, shell_clear)

static PictureOptions picture_options(void) {
    PictureOptions picture = picture_options_default(open_squares, &file_recorder);
    picture.width = WIDTH;
    picture.height = HEIGHT;
    return picture;
}

static RunOptions run_of_demo(void) {
    RunOptions run;
    g_auto(Error) error = {0};
    assert_true(run_options_parse(&run, (char *[]){"classes/Frames.java", NULL}, &error));
    return run;
}

static void settle(Shell *shell) {
    do workbench_update(shell->workbench, shell->now += 0.25);
    while (workbench_next_update(shell->workbench) < shell->now + 0.04);
}

static void start(Shell *shell, RunOptions run, LessonOptions lesson) {
    g_auto(Error) error = {0};
    PictureOptions picture = picture_options();
    *shell = (Shell){.run = run};
    shell->workbench = workbench_new(&shell->run, &picture, &lesson, NULL, &error);
    assert_non_null(shell->workbench);
    settle(shell);
}

static void press(Shell *shell, uint32_t key) {
    workbench_handle(shell->workbench, (Input){.kind = INPUT_KEY, .key = key}, shell->now);
    settle(shell);
}

static char *checksum_of(const Canvas *canvas) {
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const uint8_t *)canvas->pixels,
                                       (size_t)canvas->width * (size_t)canvas->height *
                                           sizeof *canvas->pixels);
}

static char *pixels_of(const Shell *shell) {
    return checksum_of(workbench_front(shell->workbench).canvas);
}

/* ---- Tests ---- */

TEST(a_step_back_shows_the_same_pixels_again) {
    g_auto(Shell) shell;
    start(&shell, run_of_demo(), (LessonOptions){0});
    press(&shell, KEY_RIGHT);
    assert_text(workbench_title(shell.workbench), "Frames.java - step 1 - jvmscope");
    g_autofree char *first = pixels_of(&shell);
    press(&shell, KEY_RIGHT);
    g_autofree char *second = pixels_of(&shell);
    assert_string_not_equal(first, second);
    press(&shell, KEY_LEFT);
    assert_text(pixels_of(&shell), first);
}

TEST(a_lesson_is_presented) {
    g_auto(Shell) shell;
    start(&shell, run_options_default(), (LessonOptions){(char *[]){"dispatch", NULL}, .stop = "1"});
    press(&shell, KEY_RIGHT);
    g_autofree char *title = workbench_title(shell.workbench);
    assert_contains(title, " - 2/");
}

TEST(a_still_has_the_pixels_of_the_screen) {
    g_auto(Error) error = {0};
    g_auto(RunOptions) run = run_of_demo();
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *path = g_build_filename(folder, "a.png", NULL);
    PictureOptions picture = picture_options();
    RecordOptions options = {.output = path, .at = {POINT_STEP, .number = 20, .occurrence = 1}};
    assert_true(record_options_settle(&options, &picture, &error) &&
                record(&run, &picture, &options, &error));
    g_autoptr(GBytes) png = files_read(path, &error);
    files_remove_tree(folder);
    g_autoptr(Canvas) still = png_file_decode(png, WIDTH, HEIGHT);
    assert_non_null(still);

    g_autoptr(Screen) screen = screen_new(&picture, &error);
    g_autoptr(Session) session = session_new(&run, (SessionSetup){.looks_ahead = true});
    assert_true(session_run_to(session, &options.at, &error));
    g_autoptr(Picture) shown = screen_picture(screen, session);
    screen_paint(screen, shown);
    g_autofree char *expected = checksum_of(screen->canvas);
    assert_text(checksum_of(still), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_back_shows_the_same_pixels_again),
        cmocka_unit_test(a_lesson_is_presented),
        cmocka_unit_test(a_still_has_the_pixels_of_the_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
