/* The picture of a collector with workers, and its settings in the form. */
#include "support/check.h"
#include "support/driving.h"
#include "support/picture_checks.h"
#include "viewer/heap_flags.h"
#include "viewer/screen.h"

#define PARALLEL "--view heap -XX:+UseParallelGC "
#define TEAMWORK " -Xmx8k -Xmn4k -XX:SurvivorRatio=2 -XX:YoungPLABSize=16 classes/lessons/Teamwork.java"

static Screen *screen_for(Drive *drive) {
    g_auto(Error) error = {0};
    Screen *screen = screen_new(&drive->options.picture, &error);
    assert_non_null(screen);
    return screen;
}

TEST(nothing_overlaps_however_many_there_are) {
    static const int sizes[][2] = {{1600, 900}, {1024, 768}, {700, 520}};
    const char *const lines[] = {PARALLEL "-XX:ParallelGCThreads=4" TEAMWORK,
                                 PARALLEL "-XX:ParallelGCThreads=20 -Xmx4k classes/CardTable.java"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Drive) drive = drive_new(lines[i], (SessionSetup){0});
        Screen *screen = screen_for(drive);
        drive_to_point(drive, "gc:0");
        for (size_t count = 0; count < 30 && session_model(drive->session)->phase != MODEL_ENDED; count++) {
            screen_resize(screen, sizes[count % 3][0], sizes[count % 3][1]);
            Picture *picture = screen_picture(screen, drive->session);
            assert_null(picture_find_flaw(picture));
            if (session_model(drive->session)->collecting.is_active)
                assert_non_null(picture_find_text(picture, "Workers"));
            picture_free(picture);
            drive_steps(drive, 1);
        }
        screen_free(screen);
    }
}

TEST(the_lanes_are_the_same_on_the_way_back) {
    g_autoptr(Drive) drive = drive_new(PARALLEL "-XX:ParallelGCThreads=4" TEAMWORK, (SessionSetup){0});
    Screen *screen = screen_for(drive);
    drive_to_point(drive, "gc:0");
    drive_steps(drive, 12);
    uint64_t step = session_model(drive->session)->step;
    Picture *first = screen_picture(screen, drive->session);
    assert_non_null(draw_list_find(first->list, key_of("act", step - 1)));
    drive_to_point(drive, "gc:1:end");
    drive_to(drive, step);
    Picture *second = screen_picture(screen, drive->session);
    for (uint64_t each = step - 5; each <= step; each++) {
        const Group *then = draw_list_find(first->list, key_of("act", each)),
                    *now = draw_list_find(second->list, key_of("act", each));
        assert_memory_equal(&then->rect, &now->rect, sizeof(Rect));
    }
    picture_free(first);
    picture_free(second);
    screen_free(screen);
}

TEST(the_form_has_its_settings) {
    g_autoptr(Drive) drive = drive_new(PARALLEL "-XX:-UseAdaptiveSizePolicy" TEAMWORK, (SessionSetup){0});
    HeapForm form = {0};
    heap_flags_open(&form, &drive->options.run);
    heap_flags_judge(&form, &drive->options.run, session_program(drive->session));
    assert_true(heap_form_offers(&form, SETTING_PAUSE_GOAL));
    assert_false(heap_form_offers(&form, SETTING_TARGET_RATIO) || form.in_effect[SETTING_ADAPTIVE]);
    heap_form_adjust(&form, SETTING_WORKERS, 1);
    heap_form_adjust(&form, SETTING_ADAPTIVE, 1);
    heap_flags_judge(&form, &drive->options.run, session_program(drive->session));
    assert_contains(form.command, "-XX:ParallelGCThreads=5 -XX:+UseAdaptiveSizePolicy");
    assert_null(strstr(form.command, "-XX:-UseAdaptiveSizePolicy"));
    heap_form_clear(&form);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_overlaps_however_many_there_are),
        cmocka_unit_test(the_lanes_are_the_same_on_the_way_back),
        cmocka_unit_test(the_form_has_its_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
