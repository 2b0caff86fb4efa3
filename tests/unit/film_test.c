/* Films before they are encoded: their pace, their limits, and their clock. */
#include "app/cli/options.h"
#include "export/record.h"
#include "support/check.h"
#include "support/picture_checks.h"

typedef struct {
    Options options;
    Screen *screen;
    Film *film;
    Error error;
} Take;

static void take_clear(Take *take) {
    film_free(take->film);
    screen_free(take->screen);
    options_clear(&take->options);
    error_clear(&take->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Take, take_clear)

static void make(Take *take, const char *arguments, double time_limit) {
    g_autofree char *line = g_strconcat("record -o a.mp4 ", arguments, NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    Progress progress = {0};
    assert_true(options_parse(&take->options, words, &take->error));
    take->screen = screen_new(&take->options.picture, &take->error);
    assert_non_null(take->screen);
    take->film = record_film(&take->options.run, take->screen, &take->options.record, &progress, time_limit,
                             &take->error);
}

static double seconds_of(const Film *film, size_t shot) {
    return film_shot(film, shot + 1)->start - film_shot(film, shot)->start;
}

TEST(each_step_of_a_small_collection_can_be_read) {
    g_auto(Take) take = {0};
    make(&take, "--panel heap --from gc:0 --to gc:0:end -Xmx64k tests/scenes/LongList.java 5", INFINITY);
    const Film *film = take.film;
    assert_true(film->shots->len > 20);
    for (size_t i = 0; i + 1 < film->shots->len; i++) {
        assert_int_equal(film_shot(film, i + 1)->step, film_shot(film, i)->step + 1);
        assert_true(seconds_of(film, i) > 1.49 && seconds_of(film, i) < 5.01);
        assert_null(picture_find_flaw(film_shot(film, i)->picture));
    }
}

TEST(a_large_collection_hurries_and_still_shows_each_phase) {
    g_auto(Take) take = {0};
    make(&take, "--fps 2 --from gc:0 --to gc:0:end tests/scenes/LongList.java 30000", INFINITY);
    const Film *film = take.film;
    assert_true(film_shot(film, film->shots->len - 1)->step - film_shot(film, 0)->step > 90000);
    assert_true(film->length < 45);
    int phases = 0;
    for (size_t i = 0; i + 1 < film->shots->len; i++)
        phases += picture_find_text(film_shot(film, i)->picture, "phase ") && seconds_of(film, i) > 1.49;
    assert_true(phases >= 4);
}

TEST(frames_fall_on_the_clock) {
    g_auto(Take) take = {0};
    make(&take, "--speed 3 --fps 30 --to 30 classes/Frames.java", INFINITY);
    assert_int_equal(film_frames_before(take.film, take.film->length), 11 * 30);
    for (size_t frame = 0; frame < 300; frame++) {
        FilmPosition position = film_position(take.film, frame);
        assert_int_equal(film_shot(take.film, position.shot)->step, frame / 10);
        if (frame % 10 != 6) assert_int_equal(position.progress < 1, frame >= 10 && frame % 10 < 6);
    }
}

TEST(a_program_that_never_gets_there_is_given_up) {
    const char *const calls[] = {"--only gc tests/scenes/Endless.java", "tests/scenes/Endless.java folded"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_auto(Take) take = {0};
        make(&take, calls[i], 0.5);
        assert_null(take.film);
        assert_contains(take.error.message, "--max-steps");
    }
}

TEST(a_caption_of_either_of_two_runs_stays_until_its_step_has_moved) {
    g_auto(Take) take = {0};
    make(&take, "--only gc --to gc:0:end -Xmn2k -Xmx8k --versus -Xmn1k classes/Ageing.java", INFINITY);
    size_t copies = 0;
    for (size_t i = 1; i < take.film->shots->len; i++) {
        const Item *caption = picture_find_text(film_shot(take.film, i - 1)->picture, " is copied ");
        if (!caption) continue;
        copies++;
        assert_non_null(film_shot(take.film, i)->aftermath);
        assert_non_null(picture_find_text(film_shot(take.film, i)->aftermath, caption->text));
    }
    assert_true(copies > 1);
    assert_null(picture_find_text(film_shot(take.film, 0)->picture, "Record"));
    assert_non_null(
        picture_find_text(film_shot(take.film, take.film->shots->len - 1)->picture, "end of GC("));
}

TEST(a_tile_that_is_drawn_to_scale_keeps_its_width_wherever_it_lands) {
    static const char *const runs[] = {
        "--collector mark-compact -Xmx4k classes/MarkCompact.java",
        "--collector copying -Xmx4k classes/Copying.java",
        "-XX:+UseG1GC -Xmx4k -XX:G1HeapRegionSize=256 -Xmn768 classes/lessons/GarbageFirst.java",
    };
    for (size_t run = 0; run < G_N_ELEMENTS(runs); run++) {
        g_auto(Take) take = {0};
        g_autofree char *arguments =
            g_strconcat("--size 1280x720 --from gc:0 --to gc:0:end ", runs[run], NULL);
        make(&take, arguments, INFINITY);
        size_t moves = 0;
        for (size_t i = 1; i < take.film->shots->len; i++) {
            for (ObjectId id = 1; id < 40; id++) {
                const Group *before =
                                draw_list_find(film_shot(take.film, i - 1)->picture->list, object_key(id)),
                            *after = draw_list_find(film_shot(take.film, i)->picture->list, object_key(id));
                if (!before || !after) continue;
                assert_float_equal(before->rect.width, after->rect.width, 0.1);
                moves += before->rect.x != after->rect.x || before->rect.y != after->rect.y;
            }
        }
        assert_true(moves > 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_of_a_small_collection_can_be_read),
        cmocka_unit_test(a_large_collection_hurries_and_still_shows_each_phase),
        cmocka_unit_test(frames_fall_on_the_clock),
        cmocka_unit_test(a_program_that_never_gets_there_is_given_up),
        cmocka_unit_test(a_caption_of_either_of_two_runs_stays_until_its_step_has_moved),
        cmocka_unit_test(a_tile_that_is_drawn_to_scale_keeps_its_width_wherever_it_lands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
