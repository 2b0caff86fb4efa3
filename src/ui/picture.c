/* Divides the window among the panels of each view. */
#include "ui/picture.h"

#include "ui/draw/motion.h"
#include "ui/panels/collector/collector.h"
#include "ui/panels/compiler/compiler.h"
#include "ui/panels/lesson/slide.h"
#include "ui/panels/lone_panel.h"
#include "ui/panels/panels.h"
#include "ui/panels/record_controls.h"
#include "ui/panels/threads/threads_view.h"
#include "ui/panels/time/time.h"
#include "ui/panels/why/why.h"

/* When no frame is left to show, the output gets the room of the code and the stack. */
static bool has_large_console(const Scene *scene) {
    if (scene->view->kind == VIEW_CLASSES) return false;
    return scene->model->phase == PHASE_ENDED && !scene->frame && scene->model->console.text->len > 0;
}

/* Where there is width for it, the console stands beside both bars and so gets more lines. */
static void draw_bottom(Scene *scene, Rect *rest) {
    bool is_low = rest->height < 600, has_console = !has_large_console(scene);
    if (rest->width >= 1000 && rest->width > 1.5F * rest->height) {
        Rect bottom = share_bottom(rest, is_low ? 120 : 140);
        Rect bars = share_left(&bottom, bottom.width * (has_console ? 0.68F : 1));
        timeline_panel(scene, share_bottom(&bars, is_low ? 58 : 66));
        explanation_panel(scene, bars);
        if (has_console) console_panel(scene, bottom);
    } else {
        Rect bottom = share_bottom(rest, is_low ? 58 : 92);
        timeline_panel(scene, share_left(&bottom, bottom.width * (has_console ? 0.5F : 1)));
        if (has_console) console_panel(scene, bottom);
        explanation_panel(scene, share_bottom(rest, is_low ? 50 : 58));
    }
}

static void draw_code_column(Scene *scene, Rect rest) {
    if (scene->model->collecting.is_active) {
        phases_panel(scene, share_bottom(&rest, MIN(phases_panel_height(scene), rest.height * 0.7F)));
        source_panel(scene, rest);
        return;
    }
    float spared = scene->code ? rest.height - source_panel_height(scene) - PANEL_GAP : 0;
    float wanted = bytecode_panel_height(scene, clamp(spared, rest.height * 0.48F, rest.height * 0.75F));
    Rect bytecode = share_bottom(&rest, MAX(wanted, rest.height * 0.33F));
    if (scene->code && model_is_at(scene->model, EVENT_UNWIND))
        handlers_panel(scene, share_bottom(&rest, MIN(handlers_panel_height(scene), rest.height * 0.5F)));
    source_panel(scene, rest);
    bytecode_panel(scene, bytecode, false);
}

static void draw_overview(Scene *scene, Rect rest) {
    why_take_column(scene, &rest);
    float width = rest.width;
    Rect code = share_left(&rest, MIN(width * 0.265F, 560));
    Rect thread = share_left(&rest, clamp(width * 0.265F, MIN(290, width * 0.32F), 520));
    bool is_code_covered = why_share_column(scene, code);
    if (has_large_console(scene)) {
        console_panel(scene, is_code_covered
                                 ? thread
                                 : (Rect){code.x, code.y, rect_right(thread) - code.x, code.height});
    } else {
        if (!is_code_covered) draw_code_column(scene, code);
        thread_panel(scene, thread, false);
    }
    float cache_width = scene->model->compiler.is_on ? clamp(rest.width * 0.3F, 170, 320) : 0;
    Rect column = {rest.x, rest.y, rest.width - cache_width, rest.height};
    Rect metaspace = share_bottom(&rest, metaspace_panel_height(scene, column));
    heap_panel(scene, rest, thread.height < 620);
    if (cache_width > 0) code_cache_panel(scene, share_right(&metaspace, cache_width - PANEL_GAP));
    metaspace_panel(scene, metaspace);
    draw_arrows(scene, (Rect){thread.x, thread.y, rect_right(rest) - thread.x, thread.height});
}

static void draw_bytecode_view(Scene *scene, Rect rest) {
    float width = rest.width;
    Rect first = share_left(&rest, width * 0.32F), second = share_left(&rest, width * 0.32F);
    constants_panel(scene, share_bottom(&first, first.height * 0.44F));
    source_panel(scene, first);
    handlers_panel(scene, share_bottom(&second, MIN(handlers_panel_height(scene), second.height * 0.36F)));
    bytecode_panel(scene, second, true);
    thread_panel(scene, rest, rest.width >= 400 && rest.height >= 560);
}

/* With -Xmixed there are two listings. Where four columns would be too narrow, the source goes below them. */
static void draw_mixed_bytecode_view(Scene *scene, Rect rest) {
    float width = rest.width;
    Rect thread = share_right(&rest, width * (width >= 1300 ? 0.26F : 0.31F));
    if (width >= 1300) {
        Rect first = share_left(&rest, width * 0.23F);
        code_cache_panel(scene, share_bottom(&first, first.height * 0.3F));
        source_panel(scene, first);
    } else {
        Rect below = share_bottom(&rest, rest.height * 0.28F);
        source_panel(scene, share_left(&below, below.width * 0.6F));
        code_cache_panel(scene, below);
    }
    Rect original = share_left(&rest, (rest.width - PANEL_GAP) / 2);
    if (scene->code && (scene->code->handler_count || model_is_at(scene->model, EVENT_UNWIND))) {
        Rect *running = scene->frame->method->compiled ? &rest : &original;
        handlers_panel(scene,
                       share_bottom(running, MIN(handlers_panel_height(scene), running->height * 0.3F)));
    }
    original_panel(scene, original);
    optimised_panel(scene, rest);
    thread_panel(scene, thread, false);
}

/* While the VM runs untraced, the panels show a state that is long past. */
static void draw_veil(Scene *scene, Rect area) {
    scene->list->layer = LAYER_FLYING;
    draw_begin(scene->list, (Group){.key = key_of("veil", 0), .rect = area});
    draw_box(scene->list, area, filled(color_fade(scene->theme->background, 0.7F), 0));
    draw_end(scene->list);
}

/* A value whose own place is not shown sets out from the nearest thing that is. */
static Key departure_of(const Scene *scene, Place place) {
    const Key choices[] = {place_key(scene, place), object_key(place.object), key_of("formula", 0)};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (draw_list_find(scene->list, choices[i])) return choices[i];
    return key_of("current instruction", 0);
}

static void add_travels(Scene *scene) {
    const GArray *transfers = scene->explanation->transfers;
    for (size_t i = 0; i < transfers->len; i++) {
        Transfer transfer = g_array_index(transfers, Transfer, i);
        const char *value =
            transfer.value.type == SLOT_UNSET ? NULL : keep(scene, spell_value(transfer.value));
        draw_travel(scene->list,
                    (Travel){departure_of(scene, transfer.from), place_key(scene, transfer.to), value});
    }
}

/* Gives the area whose panels show the state of the VM. */
static Rect draw_view(Scene *scene, Rect rest) {
    ViewKind kind = scene->view->kind;
    if (kind == VIEW_HEAP) {
        rest.height += PANEL_GAP;
        timeline_strip(scene, cut_bottom(&rest, 30));
        return draw_heap_view(scene, rest);
    }
    draw_bottom(scene, &rest);
    if (kind == VIEW_OVERVIEW)
        draw_overview(scene, rest);
    else if (kind == VIEW_CLASSES)
        classes_view(scene, rest);
    else if (kind == VIEW_THREADS)
        draw_threads_view(scene, rest, has_large_console(scene));
    else if (has_large_console(scene))
        console_panel(scene, rest);
    else if (scene->model->compiler.is_on)
        draw_mixed_bytecode_view(scene, rest);
    else
        draw_bytecode_view(scene, rest);
    return rest;
}

static void draw_window(Scene *scene, Rect rest) {
    const View *view = scene->view;
    if (!view->lone_panel && !view->hides_header)
        header_panel(scene, cut_top(&rest, rest.height < 640 ? 42 : 52));
    rest = rect_inset(rest, PANEL_GAP, PANEL_GAP);
    if (scene->subject->failure) {
        failure_panel(scene, rest);
        return;
    }
    if (view->lone_panel)
        lone_panel_draw(view->lone_panel, scene, rest);
    else
        rest = draw_view(scene, rest);
    add_travels(scene);
    trail_overlay(scene, rest);
    if (scene->model->phase == PHASE_SKIPPING) draw_veil(scene, rest);
}

static void draw_overlays(Scene *scene, Rect bounds) {
    const View *view = scene->view;
    if (scene->subject->is_on_trip && view->is_running) trip_overlay(scene, bounds);
    record_overlay(scene, bounds);
    if (view->heap_form.is_open) heap_form_overlay(scene, bounds);
    if (view->jump.is_open) jump_overlay(scene, bounds);
    if (view->shows_keys) keys_overlay(scene, bounds);
}

Picture *picture_new(const Subject *subject, const View *view, const Theme *theme, const Ruler *ruler,
                     Rect bounds) {
    Picture *picture = g_new0(Picture, 1);
    picture->list = draw_list_new(bounds);
    picture->zones = g_array_new(false, false, sizeof(Zone));
    picture->second_zones = g_array_new(false, false, sizeof(Zone));
    Scene scene;
    scene_init(&scene, picture, subject, view, theme, ruler);

    draw_box(scene.list, bounds, (Style){.fill = theme->background});
    if (view->slide) {
        slide_draw(view->slide, &scene, bounds);
        add_travels(&scene);
    } else {
        draw_window(&scene, bounds);
        draw_overlays(&scene, bounds);
    }
    if (view->shows_help && !view->shows_keys && view->recording.state != RECORDING_CHOOSING)
        help_overlay(&scene, bounds);
    scene_clear(&scene);
    return picture;
}

void picture_free(Picture *picture) {
    if (!picture) return;
    draw_list_free(picture->list);
    g_array_unref(picture->zones);
    g_array_unref(picture->second_zones);
    g_free(picture);
}

void picture_cancel_travels(Picture *picture) {
    g_array_set_size(picture->list->travels, 0);
}

static Action action_in(const GArray *zones, Position position) {
    for (size_t i = zones->len; i-- > 0;) {
        const Zone *zone = &g_array_index(zones, Zone, i);
        if (rect_contains(zone->rect, position)) return zone->action;
    }
    return (Action){ACTION_NONE};
}

Action picture_action_at(const Picture *picture, Position position) {
    return action_in(picture->zones, position);
}

Action picture_second_action_at(const Picture *picture, Position position) {
    return action_in(picture->second_zones, position);
}

DrawList *picture_between(const Picture *before, const Picture *after, float time, const Theme *theme,
                          const Ruler *ruler) {
    TravelLook look = {outlined(theme->touch, 6), mono_bold(15), ruler};
    return motion_between(before->list, after->list, time, &look);
}
