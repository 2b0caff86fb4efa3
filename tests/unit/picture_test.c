/* The panels, on real runs, judged by their draw lists. */
#include "app/cli/options.h"
#include "model/classes/class_request.h"
#include "support/picture_checks.h"
#include "viewer/screen.h"

#include <setjmp.h>

#include <cmocka.h>

typedef struct {
    Options options;
    Screen *screen;
    Session *session;
    Picture *picture;
} Run;

static void run_clear(Run *run) {
    picture_free(run->picture);
    session_free(run->session);
    screen_free(run->screen);
    options_clear(&run->options);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static void start(Run *run, const char *command_line) {
    g_auto(GStrv) arguments = g_strsplit(command_line, " ", -1);
    g_auto(Error) error = {0};
    *run = (Run){0};
    assert_true(options_parse(&run->options, arguments, &error));
    run->screen = screen_new(&run->options.picture, &error);
    assert_non_null(run->screen);
    run->session = session_new(&run->options.run, (SessionSetup){0});
}

static const Picture *redraw(Run *run) {
    picture_free(run->picture);
    run->picture = screen_picture(run->screen, run->session);
    return run->picture;
}

static void go_to(Run *run, const char *text) {
    g_auto(Point) point = {0};
    g_auto(Error) error = {0};
    if (!point_parse(text, &point, &error) || !session_run_to(run->session, &point, &error))
        fail_msg("%s", error.message);
    redraw(run);
}

static void take_steps(Run *run, uint64_t count) {
    session_go_steps(run->session, count);
    while (!session_work(run->session, G_USEC_PER_SEC)) {
    }
    redraw(run);
}

static const Item *shown(const Run *run, const char *text) {
    const Item *item = picture_find_text(run->picture, text);
    if (!item) fail_msg("\"%s\" is not shown", text);
    return item;
}

static void click_on(Run *run, const char *text) {
    view_apply(&run->screen->view, picture_action_at(run->picture, rect_center(shown(run, text)->rect)));
    redraw(run);
}

static void assert_color(const Item *item, Color color) {
    assert_memory_equal(&item->style.fill, &color, sizeof color);
}

static void check_layouts_of(Run *run, ViewKind kind) {
    static const struct {
        int width, height;
        float zoom;
    } windows[] = {{1600, 900, 1}, {1024, 768, 1},    {1600, 900, 1.5F},
                   {1024, 768, 3}, {1280, 720, 0.5F}, {900, 1400, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(windows); i++) {
        screen_resize(run->screen, windows[i].width, windows[i].height);
        run->screen->view.zoom = windows[i].zoom;
        run->screen->view.kind = kind;
        run->screen->view.is_dark = i % 3 == 0;
        g_autofree char *flaw = picture_find_flaw(redraw(run));
        if (flaw)
            fail_msg("%s at step %u in layout %zu", flaw, (unsigned)session_model(run->session)->step, i);
    }
}

static void check_every_layout(Run *run) {
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++) check_layouts_of(run, kind);
}

static void nothing_overlaps_or_leaves_its_panel(void **state G_GNUC_UNUSED) {
    const char *const programs[] = {"-Xmn16k -Xmx64k tests/scenes/Crowded.java",
                                    "-Xmn1280 -Xmx4k tests/scenes/Survivors.java"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_auto(Run) run;
        start(&run, programs[i]);
        check_every_layout(&run);
        go_to(&run, "0");
        for (const Model *model = session_model(run.session); model->phase != MODEL_ENDED;) {
            take_steps(&run, 13 + model->step / 10);
            check_every_layout(&run);
        }
    }
}

static void threads_fit_however_many_they_are(void **state G_GNUC_UNUSED) {
    const char *const programs[] = {"classes/ProducerConsumer.java", "tests/scenes/Tangles.java locks 9",
                                    "tests/scenes/Tangles.java self", "tests/scenes/Tangles.java crowd 200"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_auto(Run) run;
        start(&run, programs[i]);
        go_to(&run, "0");
        for (const Model *model = session_model(run.session); model->phase != MODEL_ENDED;) {
            take_steps(&run, 29 + model->step / 3);
            check_layouts_of(&run, VIEW_THREADS);
        }
    }
}

static void a_deadlock_is_drawn_as_its_cycle(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "--view threads tests/scenes/Tangles.java locks 4");
    go_to(&run, "Tangles.mark");
    shown(&run, "4 deadlocked");
    assert_int_equal(picture_count_arrows(run.picture), 8);
    assert_null(picture_find_text(run.picture, "Finalizer"));
    click_on(&run, "of the JDK's own");
    click_on(&run, "Finalizer");
    shown(&run, "Finalizer waits for");
}

static void classes_fit_among_many_loaders(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "tests/scenes/Loaders.java");
    go_to(&run, "0");
    for (const Model *model = session_model(run.session); model->phase != MODEL_ENDED;) {
        take_steps(&run, model->step < 520 ? 130 : 7);
        run.screen->view.follows_specification = model->step % 2;
        check_layouts_of(&run, VIEW_CLASSES);
    }
}

static void step_until_shown(Run *run, const char *text) {
    while (!picture_find_text(run->picture, text)) {
        assert_int_not_equal(session_model(run->session)->phase, MODEL_ENDED);
        take_steps(run, 1);
    }
}

static float request_height(const Run *run) {
    return draw_list_find(run->picture->list, key_of("request", 0))->rect.y;
}

static void a_request_goes_up_and_down_and_a_loader_dies(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "--view classes classes/Delegation.java");
    go_to(&run, "Delegation.java:14");
    step_until_shown(&run, "Plugin?");
    float bottom = request_height(&run);
    step_until_shown(&run, "no Plugin");
    assert_true(request_height(&run) < bottom);
    step_until_shown(&run, "seeks Plugin");
    assert_true(request_height(&run) == bottom);

    go_to(&run, "Delegation.java:20");
    shown(&run, "unreachable");
    go_to(&run, "gc:0");
    assert_null(picture_find_text(redraw(&run), "unreachable"));
    step_until_shown(&run, "in the metaspace of Sandbox");
    shown(&run, "frees ");
    go_to(&run, "gc:0:end");
    assert_null(picture_find_text(run.picture, "Sandbox #"));
}

/* The method's name in the row of a vtable or an itable that is lit. */
static void a_request_may_pass_the_parents_by(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "--view classes tests/scenes/Relay.java");
    go_to(&run, "Relay.loadClass");
    step_until_shown(&run, "no Missing");
    g_auto(ClassRequest) request = class_request_find(session_model(run.session));
    assert_int_equal(g_slist_length(request.passers), 2);
    for (const GSList *passer = request.passers; passer; passer = passer->next)
        assert_int_equal(((const ModelLoader *)passer->data)->kind, LOADER_CUSTOM);
}

static const char *entry_in_use(const Run *run) {
    const DrawList *list = run->picture->list;
    const Group *row = draw_list_find(list, key_of("entry in use", 0));
    for (size_t i = 0; row && i < list->items->len; i++) {
        const Item *item = draw_list_item(list, i);
        if (item->text && strchr(item->text, '(') && rect_overlaps(item->rect, row->rect)) return item->text;
    }
    return "";
}

static void a_call_lights_its_entry_and_statics_move(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "--view classes classes/Dispatch.java");
    go_to(&run, "Dispatch.java:9#2");
    take_steps(&run, 1);
    assert_string_equal(entry_in_use(&run), "sleep()");
    shown(&run, "Dog.class");
    go_to(&run, "Dispatch.java:13");
    take_steps(&run, 1);
    assert_string_equal(entry_in_use(&run), "Pet.play()");

    click_on(&run, "Animal");
    shown(&run, "Animal.class");
    assert_null(picture_find_text(run.picture, "in the method area"));
    click_on(&run, "Specification");
    shown(&run, "in the method area");
    assert_null(picture_find_text(run.picture, "Animal.class"));
}

static void an_object_shows_its_hash_lock_and_bytes(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "--view classes tests/scenes/Loaders.java");
    go_to(&run, "Loaders.java:54");
    const Model *model = session_model(run.session);
    const ModelObject *guest = model_object(model, (ObjectId)model_current_frame(model)->slots[4]);
    g_autofree char *word = g_strdup_printf("0x000000%08x01", (unsigned)guest->hash);
    assert_int_not_equal(guest->hash, 0);
    shown(&run, word);
    step_until_shown(&run, "address of a lock record");
    assert_null(picture_find_text(run.picture, word));
    step_until_shown(&run, "[500]");
    shown(&run, "1016");
}

static void a_frame_shows_its_slots_formula_and_links(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "classes/Frames.java");
    go_to(&run, "Frames.compute@9");
    const char *const texts[] = {
        "0 this", "3 c", "constant pool of Frames", "main, pc 16", "waiting at pc 13", "static seed", "666"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) shown(&run, texts[i]);
    assert_color(shown(&run, "3 × 10 = 30"), run.screen->light.touch.ink);
    assert_color(shown(&run, "#4"), run.screen->light.garbage.ink);
    assert_true(picture_count_arrows(run.picture) >= 2);
    assert_string_equal(g_array_index(run.picture->list->travels, Travel, 0).value, "30");

    click_on(&run, "Bytecode");
    shown(&run, "10 0a");
    shown(&run, "Methodref");
}

static void iinc_is_worked_out_among_the_locals(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "classes/lessons/Increment.java");
    go_to(&run, "Increment.java:6");
    assert_true(rect_bottom(shown(&run, "8 + 1 = 9")->rect) < shown(&run, "Operand stack")->rect.y);
    check_every_layout(&run);
}

static void a_click_opens_a_string(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "classes/Frames.java");
    go_to(&run, "Frames.compute");
    assert_null(picture_find_text(run.picture, "coder"));
    const Group *card = draw_list_find(run.picture->list, object_key(5));
    view_apply(&run.screen->view, picture_action_at(run.picture, rect_center(card->rect)));
    redraw(&run);
    shown(&run, "coder");
    shown(&run, "byte[3]");
}

static void a_term_explains_itself(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "classes/Frames.java");
    go_to(&run, "Frames.compute");
    const char *const terms[] = {"Eden",          "Old",          "bipush",   "Program counter",
                                 "Operand stack", "Dynamic link", "Metaspace"};
    View *view = &run.screen->view;
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
        view->pointer.position = rect_center(shown(&run, terms[i])->rect);
        view->pointer.is_present = view->pointer.has_rested = true;
        assert_non_null(draw_list_find(redraw(&run)->list, key_of("help", 0)));
        assert_null(picture_find_flaw(run.picture));
    }
}

static void a_copied_object_flies_and_leaves_a_forwarding_pointer(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "-Xmn1280 -Xmx4k tests/scenes/Survivors.java");
    go_to(&run, "gc:0");
    while (!model_is_at(session_model(run.session), EVENT_GC_MOVE)) take_steps(&run, 1);
    Key key = object_key(session_model(run.session)->current.gc_move.object);
    Rect eden =
        draw_list_find(run.picture->list,
                       key_of("space", shape_find(&session_model(run.session)->heap.shape, ROLE_EDEN)))
            ->rect;
    assert_true(rect_overlaps(draw_list_find(run.picture->list, key)->rect, eden));
    take_steps(&run, 1);
    eden = draw_list_find(run.picture->list,
                          key_of("space", shape_find(&session_model(run.session)->heap.shape, ROLE_EDEN)))
               ->rect;
    assert_false(rect_overlaps(draw_list_find(run.picture->list, key)->rect, eden));
    shown(&run, "forwarded to S");
}

static void crowds_fold_and_can_be_opened(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start(&run, "tests/scenes/Crowded.java");
    go_to(&run, "Crowded.descend#61");
    shown(&run, "more frames");
    const Group *map = draw_list_find(
        run.picture->list, key_of("map", shape_find(&session_model(run.session)->heap.shape, ROLE_EDEN)));
    assert_non_null(map);
    view_apply(&run.screen->view,
               picture_action_at(run.picture, (Position){map->rect.x + 2, map->rect.y + 2}));
    redraw(&run);
    shown(&run, "objects 1 to");
    click_on(&run, "Zoom out");
    shown(&run, "grey is garbage");

    step_until_shown(&run, "catches");
    shown(&run, "other type");
}

static void start_demo(Run *run, const char *name) {
    g_autofree char *path = g_strdup_printf("classes/%s.flags", name), *flags = NULL;
    assert_true(g_file_get_contents(path, &flags, NULL, NULL));
    g_autofree char *command_line =
        g_strdup_printf("--view heap %s classes/%s.java", g_strchomp(flags), name);
    start(run, command_line);
}

static void nothing_overlaps_during_a_collection(void **state G_GNUC_UNUSED) {
    const char *const demos[] = {"CardTable",    "PromotionFailure", "FullCollection",
                                 "DirectMemory", "ClassUnloading",   "Tlabs"};
    for (size_t i = 0; i < G_N_ELEMENTS(demos); i++) {
        g_auto(Run) run;
        start_demo(&run, demos[i]);
        screen_resize(run.screen, 1024, 768);
        go_to(&run, "0");
        for (const Model *model = session_model(run.session); model->phase != MODEL_ENDED;
             take_steps(&run, 1)) {
            g_autofree char *flaw = picture_find_flaw(run.picture);
            if (flaw) fail_msg("%s at step %u of %s", flaw, (unsigned)model->step, demos[i]);
            if (model->step % 24 != 0) continue;
            check_layouts_of(&run, VIEW_OVERVIEW);
            check_layouts_of(&run, VIEW_HEAP);
        }
    }
}

static Rect place_of(const Run *run, Key key) {
    const Group *group = draw_list_find(run->picture->list, key);
    assert_non_null(group);
    return group->rect;
}

static void an_object_slides_to_the_place_that_was_shown(void **state G_GNUC_UNUSED) {
    enum { FIRST = 6, SECOND = 7 };
    g_auto(Run) run;
    start_demo(&run, "FullCollection");
    go_to(&run, "gc:1");
    Rect second = place_of(&run, object_key(SECOND));
    while (!model_is_at(session_model(run.session), EVENT_GC_MOVE)) take_steps(&run, 1);
    const char *const texts[] = {"stays", "adjusted", "→ Old+176", "Move objects"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) shown(&run, texts[i]);
    Rect destination = place_of(&run, key_of("destination", FIRST));
    take_steps(&run, 1);
    assert_float_equal(place_of(&run, object_key(FIRST)).x, destination.x, 0);
    assert_float_equal(place_of(&run, object_key(SECOND)).x, second.x, 0);
}

static void the_heap_view_names_what_the_demos_are_about(void **state G_GNUC_UNUSED) {
    const char *const cases[][3] = {
        {"CardTable", "gc:0", "#2[300]"},
        {"DynamicThreshold", "gc:2", "2 of 15"},
        {"DynamicThreshold", "gc:2:end", "promoted early, at age 2"},
        {"DeadSpace", "gc:2", "dead space"},
        {"Tlabs", "Tlabs.java:11#2", "TLAB of worker"},

        {"StringPool", "gc:0", "\"dukeduke\""},
        {"LocalRoots", "gc:0", "slot 1"},
        {"Ageing", "gc:1", "GC(0) Pause Young (Allocation Failure)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run;
        start_demo(&run, cases[i][0]);
        go_to(&run, cases[i][1]);
        shown(&run, cases[i][2]);
    }
}

static void a_native_block_outlives_its_buffer(void **state G_GNUC_UNUSED) {
    g_auto(Run) run;
    start_demo(&run, "DirectMemory");
    go_to(&run, "gc:0");
    assert_null(picture_find_text(redraw(&run), "awaits a GC"));
    step_until_shown(&run, "awaits a GC");
    while (!model_is_at(session_model(run.session), EVENT_GC_FINISH)) take_steps(&run, 1);
    shown(&run, "to be freed");
    take_steps(&run, 1);
    assert_null(picture_find_text(run.picture, "to be freed"));
}

static void the_chart_does_not_depend_on_the_way_to_a_step(void **state G_GNUC_UNUSED) {
    g_autoptr(GArray) first = NULL;
    for (int skips = 0; skips < 2; skips++) {
        g_auto(Run) run;
        start(&run, "--view heap -Xmx4k -Xmn1k classes/Ageing.java");
        session_free(run.session);
        run.session = session_new(&run.options.run, (SessionSetup){.skips_at_once = skips});
        go_to(&run, "gc:2");
        g_autoptr(GArray) corners = g_array_new(false, false, sizeof(Position));
        for (size_t i = 0; i < run.picture->list->items->len; i++) {
            const Item *item = draw_list_item(run.picture->list, i);
            if (item->kind == ITEM_POLYGON) g_array_append_vals(corners, item->points, item->point_count);
        }
        if (!first) first = g_array_ref(corners);
        assert_true(corners->len >= 12);
        assert_int_equal(corners->len, first->len);
        assert_memory_equal(corners->data, first->data, first->len * sizeof(Position));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_overlaps_or_leaves_its_panel),
        cmocka_unit_test(threads_fit_however_many_they_are),
        cmocka_unit_test(a_deadlock_is_drawn_as_its_cycle),
        cmocka_unit_test(classes_fit_among_many_loaders),
        cmocka_unit_test(a_request_goes_up_and_down_and_a_loader_dies),
        cmocka_unit_test(a_request_may_pass_the_parents_by),
        cmocka_unit_test(a_call_lights_its_entry_and_statics_move),
        cmocka_unit_test(an_object_shows_its_hash_lock_and_bytes),
        cmocka_unit_test(a_frame_shows_its_slots_formula_and_links),
        cmocka_unit_test(iinc_is_worked_out_among_the_locals),
        cmocka_unit_test(a_click_opens_a_string),
        cmocka_unit_test(a_term_explains_itself),
        cmocka_unit_test(a_copied_object_flies_and_leaves_a_forwarding_pointer),
        cmocka_unit_test(crowds_fold_and_can_be_opened),
        cmocka_unit_test(nothing_overlaps_during_a_collection),
        cmocka_unit_test(an_object_slides_to_the_place_that_was_shown),
        cmocka_unit_test(the_heap_view_names_what_the_demos_are_about),
        cmocka_unit_test(a_native_block_outlives_its_buffer),
        cmocka_unit_test(the_chart_does_not_depend_on_the_way_to_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
