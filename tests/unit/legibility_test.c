/* What counts as hard to read, and that a ring never does. */
#include "support/check.h"
#include "ui/draw/legibility.h"
#include "ui/lesson/ring.h"
#include "ui/widgets/widgets.h"

static float half_an_em(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Face face,
                        G_GNUC_UNUSED gunichar character) {
    return 0.5F;
}

static const Ruler ruler = {half_an_em, NULL};
static const Theme theme = {.marker = {255, 214, 0, 255}};
static const View view;
static const Rect bounds = {0, 0, 400, 300};

static Scene scene_of(DrawList *list) {
    return (Scene){.view = &view, .theme = &theme, .ruler = &ruler, .list = list};
}

static void put(Scene *scene, float x, float y, float size, const char *text) {
    put_text(scene, (Rect){x, y, 100, 20}, ALIGN_LEFT, sans(size), theme.marker, text);
}

static char *flaws_of(const DrawList *list) {
    g_autoptr(GPtrArray) flaws = g_ptr_array_new_with_free_func(g_free);
    legibility_find_flaws(list, &ruler, 16, flaws);
    g_ptr_array_add(flaws, NULL);
    return g_strjoinv("\n", (char **)flaws->pdata);
}

TEST(each_kind_of_flaw_is_found) {
    g_autoptr(DrawList) list = draw_list_new(bounds);
    Scene scene = scene_of(list);
    put(&scene, 0, 0, 16, "longer than its room");
    put(&scene, 0, 30, 16, "below");
    put(&scene, 20, 36, 16, "above");
    put(&scene, 0, 70, 16, "covered");
    draw_box(list, (Rect){30, 60, 50, 30}, filled(theme.marker, 0));
    list->layer = LAYER_RAISED;
    draw_box(list, (Rect){20, 100, 90, 60}, (Style){.stroke = theme.marker, .stroke_width = 4});
    put(&scene, 0, 110, 16, "ringed");
    put(&scene, 30, 132, 16, "inside");
    put(&scene, 0, 200, 15, "small");
    put(&scene, 0, 290, 16, "clipped");
    assert_text(flaws_of(list), "\"longer than its room\" has no room to be shown whole.\n"
                                "\"above\" overlaps \"below\".\n"
                                "A ring or a box crosses \"covered\".\n"
                                "A ring or a box crosses \"ringed\".\n"
                                "\"clipped\" has no room to be shown whole.\n"
                                "\"small\" is only 15 pixels high.");
}

/* Between rows that are 22 apart there is a gap, and between those that are 16 apart there is none. */
TEST(a_ring_crosses_no_text_wherever_it_is_put) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    size_t whole = 0, broken = 0;
    for (int round = 0; round < 100; round++) {
        g_autoptr(DrawList) list = draw_list_new(bounds);
        Scene scene = scene_of(list);
        for (int row = 0; row < 12; row++)
            put(&scene, 100, (float)(row * (round % 2 ? 22 : 16)), 16, "some words");
        guint texts = list->items->len;
        Rect around = {(float)g_rand_int_range(random, 40, 150), (float)g_rand_int_range(random, 20, 120),
                       (float)g_rand_int_range(random, 100, 200), (float)g_rand_int_range(random, 30, 90)};
        ring_draw(&scene, 1, around);
        assert_text(flaws_of(list), "");
        assert_true(list->items->len > texts);
        *(draw_list_item(list, texts)->style.fill.alpha ? &broken : &whole) += 1;
    }
    assert_true(whole > 10 && broken > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_flaw_is_found),
        cmocka_unit_test(a_ring_crosses_no_text_wherever_it_is_put),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
