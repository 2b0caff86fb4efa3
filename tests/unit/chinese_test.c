/* Chinese as it is drawn: its glyphs, its line breaks, and every view. */
#include "app/cli/options.h"
#include "app/desktop/desktop.h"
#include "support/check.h"
#include "support/picture_checks.h"
#include "workbench/demos.h"

static char *catalogue_text(void) {
    char *text = NULL;
    assert_true(g_file_get_contents("assets/translations/zh_CN.po", &text, NULL, NULL));
    return text;
}

static GBytes *shape_of(Fonts *fonts, Face face, gunichar character) {
    const Glyph *glyph = fonts->glyph(fonts, (Font){face, 12}, character, 0);
    return g_bytes_new(glyph->coverage, (size_t)glyph->width * (size_t)glyph->height);
}

TEST(no_glyph_is_a_box) {
    enum { NO_CHARACTER = 0x10fffd };
    g_auto(Error) error = {0};
    g_autoptr(Fonts) fonts = system_fonts_new(&error);
    g_autofree char *text = catalogue_text();
    for (Face face = 0; face < FACE_COUNT; face++) {
        g_autoptr(GBytes) box = shape_of(fonts, face, NO_CHARACTER),
                          other = shape_of(fonts, face, NO_CHARACTER - 1);
        assert_true(g_bytes_equal(box, other));
        for (const char *at = text; *at; at = g_utf8_next_char(at)) {
            if ((uint8_t)*at < 0x80) continue;
            g_autoptr(GBytes) shape = shape_of(fonts, face, g_utf8_get_char(at));
            if (g_bytes_equal(shape, box)) fail_msg("U+%04X has no glyph", g_utf8_get_char(at));
        }
    }
}

static float one_unit(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Face face,
                      G_GNUC_UNUSED gunichar character) {
    return 1;
}

TEST(punctuation_stays_with_what_it_opens_or_closes) {
    const Ruler ruler = {one_unit, NULL};
    const char *text =
        "抛出 ArithmeticException。请看“局部变量表”（this、参数），然后调用 finalize()，再问：为什么？……好！";
    for (int width = 4; width < 40; width++) {
        Arena arena = {0};
        g_autoptr(GPtrArray) lines = text_wrap(&ruler, (Font){FACE_SANS, 1}, text, (float)width, &arena);
        for (size_t i = 0; i < lines->len; i++) {
            const char *line = lines->pdata[i];
            assert_true(g_utf8_strlen(line, -1) <= width);
            if (g_regex_match_simple("^[。，、：？！）”…)]|[（“]$", line, 0, 0))
                fail_msg("%d: %s", width, line);
        }
        arena_clear(&arena);
    }
}

static void check_views(Screen *screen, Session *session, const char *name) {
    static const int sizes[][2] = {{1600, 900}, {1024, 768}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        screen_resize(screen, sizes[i][0], sizes[i][1]);
        for (screen->view.kind = 0; screen->view.kind < VIEW_COUNT; screen->view.kind++) {
            g_autoptr(Picture) picture = screen_picture(screen, session);
            g_autofree char *flaw = picture_find_flaw(picture);
            if (flaw)
                fail_msg("%s, %s view at %d: %s", name, view_name(screen->view.kind), sizes[i][0], flaw);
            assert_non_null(picture_find_text(picture, "字节码"));
        }
    }
}

TEST(no_view_overflows) {
    language_set(LANGUAGE_CHINESE);
    for (size_t i = 0; i < demo_count(); i += 5) {
        const Demo *demo = demo_at(i);
        g_auto(GStrv) arguments = demo_arguments(demo);
        g_auto(Options) options = {0};
        g_auto(Error) error = {0};
        assert_true(options_parse(&options, arguments, &error));
        g_autoptr(Screen) screen = screen_new(&options.picture, &error);
        g_autoptr(Session) session = session_new(&options.run, (SessionSetup){0});
        assert_true(session_finish(session, &error));
        session_go_steps(session, demo->step);
        assert_true(session_finish(session, &error));
        check_views(screen, session, demo->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_glyph_is_a_box),
        cmocka_unit_test(punctuation_stays_with_what_it_opens_or_closes),
        cmocka_unit_test(no_view_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
