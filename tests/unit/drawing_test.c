/* The parts of the interface that know nothing of Java: text, motion, arrows and pixels. */
#include "app/desktop/desktop.h"
#include "ui/draw/motion.h"
#include "ui/draw/routing.h"
#include "ui/draw/theme.h"
#include "ui/render/paint.h"
#include "ui/widgets/syntax.h"

#include <glib/gstdio.h>
#include <setjmp.h>

#include <cmocka.h>

static const Color black = {0, 0, 0, 255}, white = {255, 255, 255, 255};
static const Rect bounds = {0, 0, 400, 400};
static const Font unit_font = {FACE_MONO, 1};

static float fixed_advance(void *context G_GNUC_UNUSED, Face face G_GNUC_UNUSED, gunichar character) {
    return g_unichar_iswide(character) ? 2 : 1;
}

static const Ruler ruler = {fixed_advance, NULL};

static void assert_wraps(const char *text, float width, const char *expected) {
    g_auto(Arena) arena = {0};
    g_autoptr(GPtrArray) lines = text_wrap(&ruler, unit_font, text, width, &arena);
    g_ptr_array_add(lines, NULL);
    g_autofree char *joined = g_strjoinv("|", (char **)lines->pdata);
    assert_string_equal(joined, expected);
}

static void text_wraps_at_spaces_and_between_chinese_characters(void **state G_GNUC_UNUSED) {
    assert_wraps("pops two values", 8, "pops two|values");
    assert_wraps("unbreakable", 4, "unbr|eaka|ble");
    assert_wraps("一二三，四", 6, "一二|三，四");
    assert_wraps("a\n\nb", 9, "a||b");
    assert_wraps("System.out", 9, "System.|out");
    assert_wraps("ab", 0, "a|b");
}

static void text_is_shortened_by_whole_characters(void **state G_GNUC_UNUSED) {
    g_auto(Arena) arena = {0};
    assert_string_equal(text_shorten(&ruler, unit_font, "fits", 4, &arena), "fits");
    assert_string_equal(text_shorten(&ruler, unit_font, "局部变量表", 6, &arena), "局部…");
    assert_string_equal(text_shorten(&ruler, unit_font, "nothing", 0.5F, &arena), "");
    assert_string_equal(text_printable("a\tb\r\n\xff", 6, &arena), "a   b\n\xef\xbf\xbd");
}

static void assert_colours(const char *line, SyntaxState state, const char *expected, SyntaxState after) {
    uint8_t kinds[64] = {0};
    assert_int_equal(syntax_scan_line(line, state, kinds), after);
    for (size_t i = 0; line[i]; i++) kinds[i] = (uint8_t) ".klsc"[kinds[i]];
    assert_string_equal((char *)kinds, expected);
}

static void java_is_coloured(void **state G_GNUC_UNUSED) {
    assert_colours("int in=1.5f;//x", SYNTAX_IN_CODE, "kkk....llll.ccc", SYNTAX_IN_CODE);
    assert_colours("\"\\\"//\"+'\"'/*", SYNTAX_IN_CODE, "ssssss.ssscc", SYNTAX_IN_COMMENT);
    assert_colours("if*/null \"\"\"", SYNTAX_IN_COMMENT, "ccccllll.sss", SYNTAX_IN_TEXT_BLOCK);
}

static void add_card(DrawList *list, uint64_t number, float x, const char *value) {
    Rect rect = {x, 0, 20, 20};
    draw_begin(list, (Group){.key = key_of("card", number), .rect = rect, .value = value});
    draw_box(list, rect, (Style){.fill = black});
    draw_end(list);
}

static void what_stays_glides_and_the_rest_fades(void **state G_GNUC_UNUSED) {
    g_autoptr(DrawList) before = draw_list_new(bounds);
    g_autoptr(DrawList) after = draw_list_new(bounds);
    add_card(before, 1, 0, NULL);
    add_card(before, 2, 50, NULL);
    add_card(after, 1, 100, NULL);
    add_card(after, 3, 200, NULL);
    for (int half = 0; half <= 2; half++) {
        g_autoptr(DrawList) moment = motion_between(before, after, (float)half / 2, &(TravelLook){0});
        assert_int_equal(moment->items->len, 3);
        assert_float_equal(draw_list_item(moment, 0)->rect.x, 50.0F * (float)half, 0.01);
        assert_int_equal(draw_list_item(moment, 1)->style.fill.alpha == 255, half == 0);
        assert_int_equal(draw_list_item(moment, 2)->style.fill.alpha == 255, half == 2);
    }
}

static void a_value_travels_and_an_arrow_follows_its_target(void **state G_GNUC_UNUSED) {
    g_autoptr(DrawList) before = draw_list_new(bounds);
    g_autoptr(DrawList) after = draw_list_new(bounds);
    draw_arrow(before, (Position[]){{0, 0}, {100, 0}}, 2, (Style){.stroke = black}, key_of("card", 2));
    draw_arrow(after, (Position[]){{0, 0}, {0, 50}, {200, 50}}, 3, (Style){.stroke = black},
               key_of("card", 2));
    add_card(before, 1, 0, NULL);
    add_card(after, 2, 200, "42");
    draw_travel(before, (Travel){key_of("card", 1), key_of("card", 2), NULL});

    g_autoptr(DrawList) moment =
        motion_between(before, after, 0.5F, &(TravelLook){{.stroke = black}, unit_font, &ruler});
    const Item *value = draw_list_item(moment, 1), *arrow = draw_list_item(moment, 2);
    assert_string_equal(value->text, "42");
    assert_in_range(value->rect.x, 60, 160);
    assert_true(position_distance(arrow->points[arrow->point_count - 1], (Position){150, 25}) < 0.1F);
}

static void arrows_go_around_cards(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) cards = g_array_new(false, false, sizeof(Rect));
    g_autoptr(GArray) none = g_array_new(false, false, sizeof(Rect));
    g_autoptr(GArray) ports = g_array_new(false, false, sizeof(Port));
    for (int i = 0; i < 16; i++) {
        int row = i / 4;
        Rect card = {20 + 95 * (float)(i % 4), 20 + 90 * (float)row, 70,
                     (float)g_rand_int_range(random, 25, 75)};
        Port out = {{rect_right(card), card.y + 20}, {rect_right(card) + 6, card.y + 20}};
        Port in = {{card.x, card.y + 10}, {card.x - 12, card.y + 10}};
        g_array_append_val(cards, card);
        g_array_append_vals(ports, (Port[]){out, in}, 2);
    }
    g_autoptr(Router) router = router_new(bounds, (Obstacles){cards, none, none}, ports);
    for (uint32_t arrow = 1; arrow <= 20; arrow++) {
        Port from = g_array_index(ports, Port, (size_t)g_rand_int_range(random, 0, 16) * 2);
        Port to = g_array_index(ports, Port, (size_t)g_rand_int_range(random, 0, 16) * 2 + 1);
        g_autoptr(GArray) line = router_connect(router, from, to, arrow);
        const Position *points = &g_array_index(line, Position, 0);
        assert_true(position_distance(points[0], from.edge) +
                        position_distance(points[line->len - 1], to.edge) <
                    0.1F);
        for (size_t i = 0; i < (size_t)(line->len - 1) * 10; i++) {
            Position point = position_mix(points[i / 10], points[i / 10 + 1], (float)(i % 10) / 10);
            for (size_t card = 0; card < cards->len; card++)
                assert_false(rect_contains(rect_inset(g_array_index(cards, Rect, card), 1, 1), point));
        }
    }
}

static uint8_t grey_at(const Canvas *canvas, int x, int y) {
    return (uint8_t)canvas->pixels[y * canvas->width + x];
}

static void corners_are_smooth_and_clips_hold(void **state G_GNUC_UNUSED) {
    g_autoptr(Canvas) canvas = canvas_new(40, 40);
    canvas_clip(canvas, (Rect){0, 0, 30, 40});
    canvas_box(canvas, (Rect){0, 0, 90, 90}, 10, white, (Color){0}, 0);
    assert_int_equal(grey_at(canvas, 0, 0), 0);
    assert_in_range(grey_at(canvas, 2, 3), 30, 225);
    assert_int_equal(grey_at(canvas, 29, 20), 255);
    assert_int_equal(grey_at(canvas, 30, 20), 0);
}

static bool look_alike(Fonts *fonts, Font font, gunichar first, gunichar second) {
    const Glyph *glyph = fonts->glyph(fonts, font, first, 0);
    g_autoptr(GBytes) mask = g_bytes_new(glyph->coverage, (size_t)glyph->width * (size_t)glyph->height);
    glyph = fonts->glyph(fonts, font, second, 0);
    g_autoptr(GBytes) other = g_bytes_new(glyph->coverage, (size_t)glyph->width * (size_t)glyph->height);
    return g_bytes_equal(mask, other);
}

/* Two characters that no font had would both be the same box. */
static void every_face_has_chinese(void **state G_GNUC_UNUSED) {
    g_auto(Error) error = {0};
    g_autoptr(Fonts) fonts = system_fonts_new(&error);
    assert_non_null(fonts);
    for (Face face = 0; face < FACE_COUNT; face++)
        assert_false(look_alike(fonts, (Font){face, 16}, g_utf8_get_char("栈"), g_utf8_get_char("堆")));
    assert_float_equal(text_width(&fonts->ruler, unit_font, "->"), text_width(&fonts->ruler, unit_font, "Wi"),
                       0.001);
}

static void glyphs_have_their_size_even_if_tiny_or_pictures(void **state G_GNUC_UNUSED) {
    g_auto(Error) error = {0};
    g_autoptr(Fonts) fonts = system_fonts_new(&error);
    Font font = {FACE_MONO, 20};
    assert_in_range(fonts->glyph(fonts, font, g_utf8_get_char("🦊"), 0)->height, 20, 30);
    assert_in_range(text_width(&fonts->ruler, font, "🦊"), 20, 30);
    assert_in_range(fonts->glyph(fonts, (Font){FACE_MONO, 0.1F}, 'W', 0)->height, 0, 3);
}

static void *draw_what_has_no_width(void *context) {
    Fonts *fonts = context;
    int width = fonts->glyph(fonts, (Font){FACE_SANS, 16}, 0x200B, 0)->width;
    fonts->leave_thread();
    return GINT_TO_POINTER(width);
}

/* The sanitizer finds what it leaves behind. */
static void another_thread_may_draw_a_glyph_of_no_width(void **state G_GNUC_UNUSED) {
    g_auto(Error) error = {0};
    g_autoptr(Fonts) fonts = system_fonts_new(&error);
    assert_int_equal(GPOINTER_TO_INT(g_thread_join(g_thread_new("drawing", draw_what_has_no_width, fonts))),
                     0);
}

static void a_faulty_theme_is_refused_by_name(void **state G_GNUC_UNUSED) {
    Theme theme;
    g_auto(Error) error = {0};
    g_autofree char *path = NULL;
    assert_true(g_close(g_file_open_tmp(NULL, &path, NULL), NULL));
    assert_true(g_file_set_contents(path, "{\"background\": \"#ffffff\", \"panel\": \"white\"}", -1, NULL));
    assert_false(theme_load(path, &theme, &error));
    assert_non_null(strstr(error.message, "\"panel\""));
    assert_int_equal(g_remove(path), 0);
    assert_false(theme_load(path, &theme, &error));
    assert_non_null(strstr(error.message, path));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_wraps_at_spaces_and_between_chinese_characters),
        cmocka_unit_test(text_is_shortened_by_whole_characters),
        cmocka_unit_test(java_is_coloured),
        cmocka_unit_test(what_stays_glides_and_the_rest_fades),
        cmocka_unit_test(a_value_travels_and_an_arrow_follows_its_target),
        cmocka_unit_test(arrows_go_around_cards),
        cmocka_unit_test(corners_are_smooth_and_clips_hold),
        cmocka_unit_test(every_face_has_chinese),
        cmocka_unit_test(glyphs_have_their_size_even_if_tiny_or_pictures),
        cmocka_unit_test(another_thread_may_draw_a_glyph_of_no_width),
        cmocka_unit_test(a_faulty_theme_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
