/* What the model and the panels make of mixed mode. */
#include "model/classes/lookup.h"
#include "model/code/listing.h"
#include "model/code/verdicts.h"
#include "support/check.h"
#include "support/driving.h"
#include "support/picture_checks.h"
#include "viewer/screen.h"

#define HOT "tests/samples/Hot.java"
#define MIXED "-Xmixed -XX:CompileThreshold=3 "

static bool advance(Drive *drive, uint64_t count) {
    drive_steps(drive, count);
    return drive->model->phase != MODEL_ENDED;
}

static const ModelMethod *method_named(const Model *model, const char *name) {
    for (uint32_t i = 0; i < model->metaspace.methods->len; i++) {
        const ModelMethod *method = model->metaspace.methods->pdata[i];
        if (method && method->owner->is_user && !method->compiled && g_str_equal(method->name, name))
            return method;
    }
    fail_msg("%s has not run", name);
    return NULL;
}

/* ---- Words ---- */

static void assert_verdict(const Model *model, const char *name, const char *title, const char *part) {
    const ModelMethod *method = method_named(model, name);
    g_auto(Verdict) verdict = verdict_at(model, method, 0, model_newest_version(model, method));
    assert_string_equal(verdict.title, title);
    assert_contains(verdict.text, part);
}

TEST(the_interpreter_foretells_verdicts) {
    g_autoptr(Drive) drive = drive_new(HOT, (SessionSetup){0});
    drive_to_point(drive, "Hot.local");
    assert_verdict(drive->model, "local", "No verdict yet", "not loaded yet");
    drive_to_point(drive, "Hot.stored");
    assert_verdict(drive->model, "local", "No escape", "try -Xmixed");
    assert_verdict(drive->model, "returned", "Escapes globally", "areturn, at pc 16 of Hot.returned(int)");
    assert_verdict(drive->model, "stored", "Escapes globally", "putstatic Hot.last");
}

TEST(the_step_says_what_was_done) {
    g_autoptr(Drive) drive = drive_new(MIXED HOT, (SessionSetup){0});
    while (!model_is_at(drive->model, EVENT_COMPILE)) assert_true(advance(drive, 1));
    g_autoptr(Explanation) explanation = explanation_new(drive->model);
    assert_string_equal(explanation->sentence,
                        "Hot.local(int) is hot: call 4 passes the threshold of 3. The optimiser inlines "
                        "User.<init>, User.setNum, User.getNum and String.length. The object user does not "
                        "escape, and becomes local slots. 1 lock is removed. Later calls run the new code.");
    assert_verdict(drive->model, "local", "No escape", "does not allocate it");
}

static uint32_t compare_with_forecasts(const Model *model, const ModelMethod *version) {
    const Provenance *provenance = version_provenance(version);
    uint32_t compared = 0;
    for (uint32_t i = 0; provenance->loop_pc < 0 && i < provenance->allocation_count; i++) {
        const JudgedAllocation *judged = &provenance->allocations[i];
        Forecast forecast;
        if (judged->spot.scope || judged->verdict.reason == REASON_UNSEEN) continue;
        assert_true(forecast_allocation(model, model_original(version), judged->spot.at, &forecast));
        if (forecast.reason == REASON_UNSEEN) continue;
        if (forecast.reason != judged->verdict.reason)
            fail_msg("%s@%u: reason %d was foretold, not %d", version->name, judged->spot.at, forecast.reason,
                     judged->verdict.reason);
        compared++;
    }
    return compared;
}

TEST(forecasts_are_what_the_optimiser_decides) {
    g_autoptr(Drive) drive =
        drive_new("-Xmixed -XX:CompileThreshold=1 tests/programs/vm/Escapes.java", (SessionSetup){0});
    uint32_t compared = 0;
    while (drive->model->step < 20000 && advance(drive, 1)) {
        const ModelMethod *version = model_version_of_step(drive->model);
        if (version) compared += compare_with_forecasts(drive->model, version);
    }
    assert_in_range(compared, 10, UINT32_MAX);
}

/* ---- Breakpoints ---- */

enum { LAST_LINE = 47 };

static void count_stops_by_line(const char *command_line, uint32_t *stops) {
    g_autoptr(Drive) drive = drive_new(command_line, (SessionSetup){0});
    do {
        for (uint32_t line = 1; line <= LAST_LINE; line++) {
            g_autoptr(GArray) breakpoints = breakpoints_new();
            breakpoints_toggle_line(breakpoints, model_find_class(drive->model, "Hot"), line);
            stops[line] += lookout_stops_here(&(Lookout){.breakpoints = breakpoints}, drive->model);
        }
    } while (advance(drive, 1));
}

TEST(a_line_stops_as_often_as_in_the_interpreter) {
    uint32_t plain[LAST_LINE + 1] = {0}, mixed[LAST_LINE + 1] = {0};
    count_stops_by_line(HOT, plain);
    count_stops_by_line(MIXED HOT, mixed);
    static const uint32_t lines_that_keep_code[] = {7,  11, 15, 22, 23, 24, 28, 29,
                                                    34, 39, 40, 42, 43, 44, 46};
    for (size_t i = 0; i < G_N_ELEMENTS(lines_that_keep_code); i++) {
        uint32_t line = lines_that_keep_code[i];
        if (!plain[line] || mixed[line] != plain[line])
            fail_msg("line %u stops %u times, not %u", line, mixed[line], plain[line]);
    }
}

TEST(a_breakpoint_in_optimised_code_is_one_on_the_original) {
    g_autoptr(Drive) drive = drive_new(MIXED HOT, (SessionSetup){0});
    while (!model_current_frame(drive->model)->method->compiled) assert_true(advance(drive, 1));
    const ModelMethod *version = model_current_frame(drive->model)->method;
    g_autoptr(GArray) breakpoints = breakpoints_new();
    enum { STORE_OF_NUM = 6 };
    breakpoints_toggle_instruction(breakpoints, version, STORE_OF_NUM);
    assert_string_equal(breakpoint_at(breakpoints, 0)->label, "User.setNum@2");
    g_autoptr(GArray) pcs = listing_pcs(model_method_code(version));
    for (uint32_t i = 0; i < pcs->len; i++) {
        uint32_t pc = g_array_index(pcs, uint32_t, i);
        assert_int_equal(breakpoints_have_instruction(breakpoints, version, pc), pc == STORE_OF_NUM);
    }
    breakpoints_toggle_instruction(breakpoints, version, STORE_OF_NUM);
    assert_int_equal(breakpoints->len, 0);
}

/* ---- The picture ---- */

static Screen *screen_for(Drive *drive) {
    g_auto(Error) error = {0};
    Screen *screen = screen_new(&drive->options.picture, &error);
    assert_non_null(screen);
    return screen;
}

static const Item *shown(const Picture *picture, const char *text) {
    const Item *item = picture_find_text(picture, text);
    if (!item) fail_msg("\"%s\" is not shown", text);
    return item;
}

static Position find_text(Screen *screen, Drive *drive, const char *text) {
    Picture *picture = screen_picture(screen, drive->session);
    Position position = rect_center(shown(picture, text)->rect);
    picture_free(picture);
    return position;
}

TEST(both_listings_and_the_replaced_object_are_shown) {
    g_autoptr(Drive) drive = drive_new("--view bytecode " MIXED HOT, (SessionSetup){0});
    Screen *screen = screen_for(drive);
    drive_to_point(drive, "Hot.java:24#5");
    const char *const texts[] = {"Original",   "Optimised",       "new User",  "no lock",
                                 "2 user.num", "not on the heap", "Code cache"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) find_text(screen, drive, texts[i]);
    screen->view.pointer.position = find_text(screen, drive, "replaced");
    screen->view.pointer.is_present = screen->view.pointer.has_rested = true;
    find_text(screen, drive, "No escape");

    Variable field;
    assert_true(model_find_variable(drive->model, "user.num", &field));
    assert_int_equal(value_int(field.value), 5);
    screen_free(screen);
}

TEST(nothing_overlaps_in_any_view) {
    g_autoptr(Drive) drive = drive_new(MIXED HOT, (SessionSetup){0});
    Screen *screen = screen_for(drive);
    for (uint32_t round = 0; advance(drive, 1);) {
        if (!model_is_at(drive->model, EVENT_COMPILE) && drive->model->step % 50) continue;
        screen_resize(screen, round % 2 ? 1024 : 1600, round % 2 ? 768 : 900);
        screen->view.zoom = round++ % 3 == 2 ? 1.5F : 1;
        for (screen->view.kind = 0; screen->view.kind < VIEW_COUNT; screen->view.kind++) {
            Picture *picture = screen_picture(screen, drive->session);
            g_autofree char *flaw = picture_find_flaw(picture);
            if (flaw) fail_msg("%s at step %u", flaw, (unsigned)drive->model->step);
            picture_free(picture);
        }
    }
    screen_free(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interpreter_foretells_verdicts),
        cmocka_unit_test(the_step_says_what_was_done),
        cmocka_unit_test(forecasts_are_what_the_optimiser_decides),
        cmocka_unit_test(a_line_stops_as_often_as_in_the_interpreter),
        cmocka_unit_test(a_breakpoint_in_optimised_code_is_one_on_the_original),
        cmocka_unit_test(both_listings_and_the_replaced_object_are_shown),
        cmocka_unit_test(nothing_overlaps_in_any_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
