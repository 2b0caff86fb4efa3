#include "ui/window.h"

#include "ui/lesson/slide.h"
#include "ui/pages/page_parts.h"
#include "ui/panels/debugging.h"
#include "ui/panels/outcomes.h"
#include "ui/panels/why/why.h"
#include "ui/views/heap/heap_view.h"

/* While the VM runs untraced, the panels show a state that is long past. */
static void draw_veil(Scene *scene, Rect area) {
    draw_begin(scene->list, (Group){.key = key_of("veil", 0), .rect = area, .layer = LAYER_FLYING});
    draw_box(scene->list, area, filled(color_fade(scene->theme->background, 0.7F), 0));
    draw_end(scene->list);
}

/* A value whose own place is not shown sets out from the nearest thing that is. */
static Key departure_of(const Scene *scene, Location place) {
    const Key choices[] = {location_key(scene, place), object_key(place.object), key_of("formula", 0)};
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
                    (Travel){departure_of(scene, transfer.from), location_key(scene, transfer.to), value});
    }
}

static void draw_window(Scene *scene, Rect rest) {
    const View *view = scene->view;
    if (!view->lone_panel && !view->hides_header && !view->is_film)
        header_panel(scene, cut_top(&rest, rest.height < 640 ? 42 : 52));
    rest = rect_inset(rest, PANEL_GAP, PANEL_GAP);
    if (scene->subject->failure) {
        failure_panel(scene, rest);
        return;
    }
    take_tools_panel(scene, &rest);
    if (rect_is_empty(rest)) return;
    if (view->lone_panel)
        lone_panels_draw(view->lone_panel, scene, rest);
    else
        rest = view_type(view->kind)->draw(scene, rest);
    add_travels(scene);
    trail_overlay(scene, rest);
    if (scene->model->phase == MODEL_SKIPPING) draw_veil(scene, rest);
}

static void draw_overlays(Scene *scene, Rect bounds) {
    const View *view = scene->view;
    if (scene->subject->is_seeking && view->transport.is_running) seek_overlay(scene, bounds);
    if (!view->shows_keys) record_overlay(scene, bounds);
    outcomes_overlay(scene, bounds);
    debugging_overlays(scene, bounds);
    if (view->heap_form.is_open) heap_form_overlay(scene, bounds);
    if (view->transport.jump.is_open) jump_overlay(scene, bounds);
    if (view->shows_keys) keys_overlay(scene, bounds);
}

Picture *picture_new(const Subject *subject, const View *view, const Theme *theme, const Ruler *ruler,
                     Rect bounds) {
    Scene scene = page_begin(view, theme, ruler, bounds);
    scene_init(&scene, scene.picture, subject, view, theme, ruler);

    draw_box(scene.list, bounds, (Style){.fill = theme->background});
    if (view->slide) {
        slide_draw(view->slide, &scene, bounds);
        add_travels(&scene);
    } else {
        draw_window(&scene, bounds);
        draw_overlays(&scene, bounds);
    }
    if (view->pointer.has_rested && !view->shows_keys && view->recording.state != RECORDING_CHOOSING)
        help_overlay(&scene, bounds);
    scene_clear(&scene);
    return scene.picture;
}
