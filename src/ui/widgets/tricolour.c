#include "ui/widgets/tricolour.h"

#include "ui/widgets/value_cell.h"

MarkingColour tricolour_of(const Scene *scene, const ModelObject *object) {
    const Model *model = scene->model;
    MarkingColour colour = model_colour(model, object);
    return colour == COLOUR_WHITE && !model_presumes_alive(model, object) ? COLOUR_NONE : colour;
}

Tone tricolour_tone(const Scene *scene, MarkingColour colour, SpaceId space) {
    const Theme *theme = scene->theme;
    bool is_light = theme->text.green < theme->panel.green;
    Color white = is_light ? theme->panel : theme->text, black = is_light ? theme->text : theme->background;
    Tone own = space_tone(scene, space);
    switch (colour) {
    case COLOUR_WHITE: return (Tone){black, white};
    case COLOUR_GREY: return (Tone){black, color_mix(white, theme->muted, is_light ? 0.45F : 1)};
    case COLOUR_BLACK: return (Tone){white, black};
    default: return (Tone){own.ink, color_mix(own.wash, own.ink, 0.1F)};
    }
}

static bool is_lost(const Scene *scene, const ModelObject *object) {
    return scene->model->heap.cycle.lost == object->id;
}

Style tricolour_style(const Scene *scene, const ModelObject *object, bool is_touched, float radius) {
    bool stands_out = is_touched || object->is_queued || is_lost(scene, object);
    return (Style){.fill = tricolour_tone(scene, tricolour_of(scene, object), object->space).wash,
                   .stroke = is_lost(scene, object) ? scene->theme->error.ink
                             : stands_out           ? scene->theme->touch.ink
                                                    : space_tone(scene, object->space).ink,
                   .stroke_width = stands_out ? 2.6F : 1.3F,
                   .radius = radius,
                   .is_dashed = object->is_queued && !is_touched};
}

const char *tricolour_name(const Scene *scene, const ModelObject *object) {
    switch (tricolour_of(scene, object)) {
    case COLOUR_WHITE:
        return is_lost(scene, object) ? _("lost") : object->is_queued ? _("queued") : _("white");
    case COLOUR_GREY: return _("grey");
    case COLOUR_BLACK: return _("black");
    default: return NULL;
    }
}

const char *tricolour_help(const Scene *scene, MarkingColour colour) {
    switch (colour) {
    case COLOUR_WHITE:
        return _("A white object has not been reached so far. If it is still white when tracing ends, it is "
                 "garbage.");
    case COLOUR_GREY: return _("A grey object has been reached, and its references have yet to be followed.");
    case COLOUR_BLACK:
        return _("A black object has been reached, and its references have been followed. It is not scanned "
                 "again.");
    default:
        return model_pause_has_colours(scene->model) ? _("This pause does not collect it, so it counts as "
                                                         "alive, whether anything leads to it or not.")
                                                     : _("What is young, or has come into Old since marking "
                                                         "began, counts as alive without a mark.");
    }
}

void draw_tricolour_tag(Scene *scene, Rect card, const ModelObject *object) {
    const char *name = tricolour_name(scene, object);
    if (!name) return;
    Color fill = is_lost(scene, object) ? scene->theme->error.ink
                 : object->is_queued    ? scene->theme->touch.ink
                                        : scene->theme->muted;
    draw_edge_tag(scene, rect_inset(card, 6, -8), fill, name);
}
