/* The Compiler view, and what the model knows for it. */
#include "model/code/versions.h"
#include "model/debugger/virtual_frames.h"
#include "support/check.h"
#include "support/driving.h"
#include "support/picture_checks.h"
#include "viewer/screen.h"

#ifdef __x86_64__
static const bool has_back_end = true;
#else
static const bool has_back_end = false;
#endif

#define BETS "--view compiler -Xmixed -XX:CompileThreshold=3 classes/Deoptimisation.java"

static Drive *drive_to_deoptimisation(void) {
    Drive *drive = drive_new(BETS, (SessionSetup){0});
    while (!model_is_at(drive->model, EVENT_DEOPTIMISE)) {
        assert_int_not_equal(drive->model->phase, MODEL_ENDED);
        drive_steps(drive, 1);
    }
    return drive;
}

static Screen *screen_for(Drive *drive) {
    g_auto(Error) error = {0};
    Screen *screen = screen_new(&drive->options.picture, &error);
    assert_non_null(screen);
    screen_resize(screen, 1600, 900);
    return screen;
}

/* ---- The model ---- */

/* "paint@5 size=7; cost@8 size=7; ", for the top frames of the stack. */
static char *spell_frames(const Model *model, uint32_t real_count) {
    g_auto(Arena) arena = {0};
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(VirtualFrame));
    for (uint32_t i = 0; i < real_count; i++)
        virtual_frames_add(frames, model_current_frame(model) - i, &arena);
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < frames->len; i++) {
        const VirtualFrame *frame = &g_array_index(frames, VirtualFrame, i);
        g_string_append_printf(text, "%u %s@%u", frame->depth, frame->method->name, frame->pc);
        for (uint32_t j = 0; j < frame->variable_count; j++)
            g_string_append_printf(text, " %s=%d", frame->variables[j].name,
                                   value_int(frame->variables[j].value));
        g_string_append(text, "; ");
    }
    return g_string_free(text, false);
}

TEST(virtual_frames_are_those_that_a_deoptimisation_makes) {
    g_autoptr(Drive) drive = drive_to_deoptimisation();
    g_autoptr(Explanation) explanation = explanation_new(drive->model);
    assert_contains(explanation->sentence, "made for the class Square, but here comes #3 (Line)");
    assert_contains(explanation->sentence, "interpreter frames for cost and paint");
    g_autofree char *foretold = spell_frames(drive->model, 1);
    assert_string_equal(foretold, "2 paint@5 shape=3 size=7 coats=2; 1 cost@8 shape=3 size=7 price=17; ");
    drive_steps(drive, 1);
    assert_null(model_current_frame(drive->model)->method->compiled);
    g_autofree char *made = spell_frames(drive->model, 2);
    assert_string_equal(made, foretold);
}

TEST(going_back_makes_code_entrant_again) {
    g_autoptr(Drive) drive = drive_to_deoptimisation();
    const Model *model = drive->model;
    assert_int_equal(model_invalidation(model, model_version_on_show(model)), INVALID_OTHER_CLASS);
    drive_to(drive, model->step - 1);
    assert_int_equal(model_invalidation(model, model_version_on_show(model)), INVALID_NOT);
}

TEST(a_listing_that_is_cut_short_is_refused) {
    if (!has_back_end) skip();
    g_autoptr(Drive) drive = drive_to_deoptimisation();
    const ModelCompiler *compiler = &drive->model->compiler;
    Bytes tail =
        model_machine_tail(compiler, model_machine_code(compiler, model_version_on_show(drive->model)->id));
    g_auto(Arena) arena = {0};
    assert_non_null(machine_listing_read(tail, 0, &arena));
    while (tail.size-- > 0) assert_null(machine_listing_read(tail, 0, &arena));
}

/* ---- The picture ---- */

static Position find_text(Screen *screen, Drive *drive, const char *text) {
    g_autoptr(Picture) picture = screen_picture(screen, drive->session);
    const Item *item = picture_find_text(picture, text);
    if (!item) fail_msg("\"%s\" is not shown", text);
    return item ? rect_center(item->rect) : (Position){0};
}

/* The texts in the rows that light up while the pointer is on this one. */
static char *texts_lit_by(Screen *screen, Drive *drive, const char *text) {
    screen->view.pointer.is_present = false;
    screen->view.pointer.position = find_text(screen, drive, text);
    screen->view.pointer.is_present = true;
    g_autoptr(Picture) picture = screen_picture(screen, drive->session);
    Color lit = color_fade(screen_theme(screen)->marker, 0.3F);
    GString *texts = g_string_new(NULL);
    for (size_t i = 0, group = SIZE_MAX; i < picture->list->items->len; i++) {
        const Item *item = draw_list_item(picture->list, i);
        if (memcmp(&item->style.fill, &lit, sizeof lit) == 0) group = item->group;
        if (item->kind == ITEM_TEXT && item->group == group) g_string_append_printf(texts, "%s|", item->text);
    }
    return g_string_free(texts, false);
}

TEST(each_column_lights_up_the_others) {
    if (!has_back_end) skip();
    g_autoptr(Drive) drive = drive_to_deoptimisation();
    Screen *screen = screen_for(drive);
    const char *const pointed[] = {"price = size + ", "iadd", "+0x0a]"};
    for (size_t i = 0; i < G_N_ELEMENTS(pointed); i++) {
        g_autofree char *lit = texts_lit_by(screen, drive, pointed[i]);
        for (size_t j = 0; j < G_N_ELEMENTS(pointed); j++) assert_contains(lit, pointed[j]);
        assert_null(strstr(lit, "imul"));
    }
    screen_free(screen);
}

TEST(a_deoptimisation_is_in_every_panel) {
    g_autoptr(Drive) drive = drive_to_deoptimisation();
    Screen *screen = screen_for(drive);
    const char *const texts[] = {
        "guard",   "Compiled frame", "one compiled frame for 2 calls",           "coats",
        "profile", "not entrant",    has_back_end ? "x86-64" : "no machine code"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) find_text(screen, drive, texts[i]);
    screen_free(screen);
}

static void check_picture(Screen *screen, Drive *drive) {
    g_autoptr(Picture) picture = screen_picture(screen, drive->session);
    g_autofree char *flaw = picture_find_flaw(picture);
    if (flaw) fail_msg("%s at step %u", flaw, (unsigned)drive->model->step);
}

TEST(every_view_shows_a_deoptimisation) {
    g_autoptr(Drive) drive = drive_to_deoptimisation();
    Screen *screen = screen_for(drive);
    for (int step = 0; step < 2; step++, drive_steps(drive, 1))
        for (screen->view.kind = 0; screen->view.kind < VIEW_COUNT; screen->view.kind++)
            check_picture(screen, drive);
    screen_free(screen);
}

/* With the pointer now here, now there. */
static void check_pictures(const char *command_line, uint64_t stride) {
    enum { PICTURES = 60 };
    static const int sizes[][2] = {{1600, 900}, {1280, 720}, {1024, 768}, {680, 500}};
    g_autoptr(Drive) drive = drive_new(command_line, (SessionSetup){0});
    Screen *screen = screen_for(drive);
    for (int i = 0; i < PICTURES && drive->model->phase != MODEL_ENDED; i++) {
        drive_steps(drive, stride);
        screen_resize(screen, sizes[i % 4][0], sizes[i % 4][1]);
        screen->view.pointer.is_present = true;
        screen->view.pointer.position = (Position){(float)(i * 137 % 1000), (float)(i * 53 % 600)};
        check_picture(screen, drive);
    }
    screen_free(screen);
}

TEST(nothing_overlaps) {
    check_pictures(BETS, 7);
    check_pictures("--view compiler -Xmixed -XX:CompileThreshold=1 tests/programs/vm/Escapes.java", 211);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(virtual_frames_are_those_that_a_deoptimisation_makes),
        cmocka_unit_test(going_back_makes_code_entrant_again),
        cmocka_unit_test(a_listing_that_is_cut_short_is_refused),
        cmocka_unit_test(each_column_lights_up_the_others),
        cmocka_unit_test(a_deoptimisation_is_in_every_panel),
        cmocka_unit_test(every_view_shows_a_deoptimisation),
        cmocka_unit_test(nothing_overlaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
