/* Where static fields live. The specification counts them to the method area, and HotSpot keeps them at the
 * end of the Class object, so a switch moves them between this panel and that of the class. */
#include "model/heap/object_layout.h"
#include "ui/views/classes/classes_view.h"
#include "ui/widgets/value_cell.h"

#define CARD_TITLE_HEIGHT 27.0F
#define CARD_PADDING 10.0F
#define CARD_FOOT 5.0F

enum { USUAL_ROWS = 6 };

void draw_static(Scene *scene, Rect row, const ModelField *field) {
    Cell cell = {.place = location_of_field(0, field), .value = model_static(scene->model, field)};
    scene_help(scene, row,
               format(scene, "static %s %s", keep(scene, spell_type(field->descriptor)), field->name),
               _("A static field exists once, for the whole class. It is zero until initialization gives it "
                 "its value."));
    if (scene->view->follows_specification && field->owner->state == CLASS_LOADED) {
        take_right(scene, &row, note_font(row), scene->theme->muted, _("not prepared"));
        cell.value = (Value){0};
    }
    Layer layer = scene->list->layer;
    scene->list->layer = LAYER_CARDS; /* it passes over other panels when the switch moves it */
    draw_field(scene, row, field->name, cell, 0);
    scene->list->layer = layer;
    if (value_object(cell.value)) scene_on_click(scene, row, open_object(value_object(cell.value)));
}

static void draw_rows(Scene *scene, Rect area, const ModelClass *class, const ModelObject *mirror) {
    g_autoptr(GArray) parts = object_layout(scene->model, mirror, 0);
    g_autoptr(GPtrArray) statics = g_ptr_array_new();
    size_t focus = 0;
    for (size_t i = 0; i < parts->len; i++) {
        const ModelField *field = g_array_index(parts, ObjectPart, i).field;
        if (!field || field->owner != class || !(field->access & ACC_STATIC)) continue;
        g_ptr_array_add(statics, (void *)field);
        if (!focus && scene_touches(scene, location_of_field(0, field))) focus = statics->len;
    }
    size_t count = statics->len + 1;
    RowRange rows = rows_begin(scene, area, PANE_STATICS, member_height(scene), count, focus);
    for (size_t i = rows.first; i < rows.end; i++) {
        Rect row = row_at(rows.content, member_height(scene), i);
        const ModelField *field = i ? statics->pdata[i - 1] : NULL;
        take_number(scene, &row, field ? field->offset : 0, mirror->size);
        if (field) {
            draw_static(scene, row, field);
            continue;
        }
        scene_help(
            scene, row, _("The fields of java.lang.Class"),
            _("Every Class object starts alike. The statics follow: references first, then the widest."));
        put_text(scene, row, ALIGN_LEFT, note_font(row), scene->theme->muted,
                 _("header and fields of Class"));
    }
    scroll_end(scene);
    cut_top(&area, member_height(scene));
    if (!statics->len) put_hint(scene, area, _("no static fields"));
}

static void draw_class_object(Scene *scene, Rect card, const ModelClass *class, const ModelObject *mirror) {
    const Theme *theme = scene->theme;
    Tone tone = object_tone(scene, mirror);
    draw_begin(scene->list, (Group){.key = key_of("class object", 0), .rect = card});
    draw_box(scene->list, card, bordered(theme->inset, color_fade(tone.ink, 0.6F), 7));
    Rect rest = rect_inset(card, CARD_PADDING, 0), row = cut_top(&rest, CARD_TITLE_HEIGHT);
    scene_on_click(scene, row, open_object(mirror->id));
    scene_help(
        scene, row, _("The Class object"),
        _("What getClass() returns. It is an ordinary object of the heap, counted here among the JDK's own. "
          "Only a scale model keeps those outside, so that Eden holds just what the program makes."));
    const char *size = format_size(scene, mirror->size);
    take_right(scene, &row, sans(12.5F), theme->muted,
               row.width >= 330 ? format(scene, _("%s, in the heap"), size) : size);
    if (row.width > 170) take_left(scene, &row, mono_bold(13), tone.ink, format_id(scene, mirror->id));
    put_text(scene, row, ALIGN_LEFT, mono_bold(13), theme->text,
             format(scene, "%s.class", class->short_name));
    cut_bottom(&rest, CARD_FOOT);
    draw_rows(scene, rest, class, mirror);
    draw_end(scene->list);
}

static void draw_switch(Scene *scene, Rect row) {
    const char *labels[] = {_("HotSpot"), row.width >= 165 ? _("Specification") : _("Spec")};
    for (size_t side = 0; side < G_N_ELEMENTS(labels); side++) {
        bool is_chosen = (bool)side == scene->view->follows_specification;
        Rect rect = cut_right(&row, measure(scene, medium(12.5F), labels[side]) + 14);
        button(scene, rect_around(rect_center(rect), rect.width, 23), labels[side],
               is_chosen ? BUTTON_CHOSEN : BUTTON_QUIET,
               (Action){.kind = ACTION_PLACE_STATICS, .subject = side});
        scene_help(scene, rect, side ? _("As the specification has it") : _("As HotSpot has it"),
                   side ? _("Statics belong to the class, in the method area. Key: S")
                        : _("Statics lie at the end of the Class object, in the heap. Key: S"));
    }
}

float statics_panel_height(const Scene *scene) {
    const ModelClass *class = topic_class(scene);
    size_t rows = class && !scene->view->follows_specification ? class->statics->len : 0;
    return PANEL_TITLE_HEIGHT + CARD_TITLE_HEIGHT +
           (float)(1 + CLAMP(rows, 1, USUAL_ROWS)) * member_height(scene) + CARD_FOOT + PANEL_PADDING;
}

void statics_panel(Scene *scene, Rect area) {
    const ModelClass *class = topic_class(scene);
    Panel panel = panel_begin(scene, area, "statics", _("Statics"),
                              _("The specification counts static fields to the method area. HotSpot keeps "
                                "them in the heap, in the class's Class object."));
    draw_switch(scene, panel.header);
    const ModelObject *mirror = class ? model_object(scene->model, class->mirror) : NULL;
    if (mirror && scene->view->follows_specification) {
        put_hint(scene, panel.inside,
                 format(scene,
                        class->statics->len
                            ? _("The specification puts them in the method area, so they are shown in %s.")
                            : _("The specification puts them in the method area. %s has none."),
                        class->short_name));
    } else if (mirror) {
        draw_class_object(scene, panel.inside, class, mirror);
    } else {
        put_hint(scene, panel.inside, _("The Class object, with the static fields, appears here."));
    }
    draw_end(scene->list);
}
