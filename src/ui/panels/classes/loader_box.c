#include "ui/panels/classes/loader_box.h"

#include "model/reachability.h"
#include "ui/panels/panels.h"

#define PADDING 10.0F
#define BAR_HEIGHT 12.0F
#define CHIP_HEIGHT 23.0F
#define CHIP_GAP 4.0F
#define CHIP_FONT mono(13)
#define FOOT_HEIGHT 5.0F

static Key key_of_loader(const ModelLoader *loader) {
    return key_of("loader", loader->id);
}

static bool is_unloading(const Model *model, const ModelLoader *loader) {
    return model_is_at(model, EVENT_GC_UNLOAD) && model->current.gc_unload.loader == loader->id;
}

static bool is_unreachable(const Scene *scene, const ModelLoader *loader) {
    const ModelObject *object =
        loader->kind == LOADER_CUSTOM ? model_object(scene->model, loader->object) : NULL;
    return loader->kind == LOADER_CUSTOM && (!object || scene_reach(scene, object) == REACH_GARBAGE);
}

/* ---- Its classes ---- */

typedef struct {
    const ModelClass *class;
    float x, width;
    size_t row;
} Chip;

/* The chips of all its classes, and the rows of them that are shown: those up to the open class. */
typedef struct {
    GArray *chips;
    size_t first_row, row_count;
    bool has_fold_row;
} Flow;

static Flow flow_classes(Scene *scene, const Topic *topic, LoaderLook look, float width) {
    Flow flow = {.chips = g_array_new(false, false, sizeof(Chip))};
    const GPtrArray *classes = look.loader->classes;
    Chip chip = {0};
    size_t open_row = 0;
    for (size_t i = 0; !look.is_brief && i < classes->len; i++) {
        chip.class = classes->pdata[i];
        if (chip.class->element) continue;
        chip.width = MIN(width, ceilf(measure(scene, CHIP_FONT, chip.class->short_name)) + 14);
        if (chip.x + chip.width > width) {
            chip.x = 0;
            chip.row++;
        }
        if (chip.class == topic->class) open_row = chip.row;
        g_array_append_val(flow.chips, chip);
        chip.x += chip.width + CHIP_GAP;
    }
    flow.row_count = flow.chips->len ? chip.row + 1 : 0;
    flow.has_fold_row = flow.row_count > look.most_rows + 1;
    if (flow.has_fold_row && !view_is_unfolded(scene->view, key_of_loader(look.loader))) {
        flow.first_row = MIN(open_row - open_row % look.most_rows, flow.row_count - look.most_rows);
        flow.row_count = look.most_rows;
    }
    return flow;
}

static const char *help_on_state(ClassState state) {
    static const char *const texts[] = {
        N_("It is loaded, but not linked or initialized yet. Click to open it."),
        N_("It is loaded and linked, but not initialized yet. Click to open it."),
        N_("Its static initializer is running. Click to open it."),
        N_("It is initialized, and ready for use. Click to open it."),
        N_("Its static initializer has thrown, so it can never be used. Click to open it.")};
    return _(texts[state]);
}

static void draw_chip(Scene *scene, const Topic *topic, Rect rect, const ModelClass *class) {
    const Theme *theme = scene->theme;
    Place place = {.kind = PLACE_CLASS, .class_id = class->id};
    Color ink = class->state == CLASS_FAILED           ? theme->error.ink
                : scene_touches(scene, place)          ? theme->touch.ink
                : is_unreachable(scene, class->loader) ? theme->garbage.ink
                                                       : theme->metaspace.ink;
    bool is_open = class == topic->class, is_ready = class->state >= CLASS_INITIALIZING;
    draw_begin(scene->list, (Group){.key = place_key(scene, place), .rect = rect, .entrance = {0, -10}});
    draw_box(
        scene->list, rect,
        is_open ? filled(ink, 6)
                : bordered(is_ready ? theme->panel : (Color){0}, color_fade(ink, is_ready ? 0.7F : 0.3F), 6));
    put_text(scene, rect_inset(rect, 4, 0), ALIGN_CENTER, CHIP_FONT,
             is_open    ? theme->on_accent
             : is_ready ? theme->text
                        : theme->muted,
             class->short_name);
    draw_end(scene->list);
    scene_help(scene, rect, class->name, help_on_state(class->state));
    scene_on_click(scene, rect, open_class(class));
}

static void draw_classes(Scene *scene, const Topic *topic, LoaderLook look, Rect area) {
    Flow flow = flow_classes(scene, topic, look, area.width);
    size_t hidden = flow.chips->len;
    for (size_t i = 0; i < flow.chips->len; i++) {
        Chip chip = g_array_index(flow.chips, Chip, i);
        if (chip.row < flow.first_row || chip.row >= flow.first_row + flow.row_count) continue;
        Rect row = row_at(area, CHIP_HEIGHT + CHIP_GAP, chip.row - flow.first_row);
        Rect rect = {row.x + chip.x, row.y, chip.width, CHIP_HEIGHT};
        if (scene_shows(scene, rect)) draw_chip(scene, topic, rect, chip.class);
        hidden--;
    }
    g_array_unref(flow.chips);
    if (!flow.has_fold_row) return;
    Rect row = row_at(area, CHIP_HEIGHT + CHIP_GAP, flow.row_count);
    put_text(scene, row, ALIGN_LEFT, medium(13), scene->theme->accent.ink,
             hidden ? format(scene, ngettext("%s more class", "%s more classes", hidden),
                             format_count(scene, hidden))
                    : _("Show fewer"));
    scene_on_click(scene, row, (Action){.kind = ACTION_UNFOLD, .subject = key_of_loader(look.loader)});
}

/* ---- The box ---- */

/* It is one thing that moves from loader to loader. */
static void take_request(Scene *scene, Rect *row, const ClassRequest *request) {
    static const char *const patterns[] = {[REQUEST_ASKED] = N_("%s?"),
                                           [REQUEST_MISSED] = N_("no %s"),
                                           [REQUEST_SEARCHING] = N_("seeks %s"),
                                           [REQUEST_FOUND] = N_("has %s")};
    const char *text =
        format(scene, _(patterns[request->state]), keep(scene, model_short_name(request->name)));
    Rect pill =
        rect_inset(cut_right(row, MIN(measure(scene, bold(13), text) + 17, row->width * 0.55F)), 0, 4.5F);
    cut_right(row, 2);
    pill.x += 5;
    Layer layer = scene->list->layer;
    scene->list->layer = LAYER_RAISED;
    draw_begin(scene->list, (Group){.key = key_of("request", 0), .rect = pill});
    draw_box(scene->list, pill, filled(scene->theme->touch.ink, pill.height / 2));
    put_text(scene, rect_inset(pill, 6, 0), ALIGN_CENTER, bold(13), scene->theme->on_accent, text);
    draw_end(scene->list);
    scene->list->layer = layer;
    scene_help(scene, pill, format(scene, _("A request for %s"), request->name),
               _("It goes up from parent to parent, and then down again until a loader finds the class. But "
                 "if the package belongs to one of the JDK's modules, a built-in loader hands it straight to "
                 "that module's loader."));
}

static void take_note(Scene *scene, Rect *row, LoaderLook look, float title_width) {
    const ModelLoader *loader = look.loader;
    const char *size = keep(scene, spell_size(loader->metaspace_used)), *note = size, *longer = NULL;
    size_t count = loader->classes->len;
    bool is_active = look.has_missed || look.has_asked || is_unloading(scene->model, loader);
    if (look.has_missed) {
        note = _("not found");
    } else if (look.has_asked) {
        note = _("waits");
    } else if (is_unloading(scene->model, loader)) {
        note = format(scene, _("frees %s"), size);
    } else if (loader->kind < LOADER_APP || !count) {
        note = count ? format(scene, ngettext("%s class", "%s classes", count), format_count(scene, count))
                     : _("no classes");
        if (loader->metaspace_used) longer = format(scene, "%s · %s", note, size);
    } else if (is_unreachable(scene, loader)) {
        longer = format(scene, _("unreachable · %s"), size);
    }
    if (measure(scene, sans(13), note) + MIN(title_width, 70) > row->width) return;
    if (longer && measure(scene, sans(13), longer) + title_width + 8 <= row->width) note = longer;
    take_right(scene, row, is_active ? medium(13) : sans(13),
               is_active ? scene->theme->touch.ink : scene->theme->muted, note);
}

static void draw_title(Scene *scene, const Topic *topic, LoaderLook look, Rect row, Color ink) {
    static const char *const names[] = {N_("Bootstrap"), N_("Platform"), N_("Application")};
    const ModelLoader *loader = look.loader;
    const char *full = keep(scene, spell_loader(loader));
    const char *title = loader->kind == LOADER_CUSTOM ? full : _(names[loader->kind]);
    scene_help(scene, row, full, loader_help(loader->kind));
    if (topic->request.holder == loader) {
        take_request(scene, &row, &topic->request);
    } else {
        take_note(scene, &row, look, measure(scene, bold(14), title));
    }
    put_text(scene, row, ALIGN_LEFT, fitting(scene, bold(14), 11, title, row.width), ink, title);
}

static void draw_share(Scene *scene, Rect row, const ModelLoader *loader, Color ink) {
    uint64_t all = scene->model->metaspace.used;
    Rect bar = {row.x, row.y, row.width, 6};
    scene_help(scene, row,
               format(scene, _("%s of the %s of metaspace in use"),
                      keep(scene, spell_size(loader->metaspace_used)), keep(scene, spell_size(all))),
               _("Each loader has a part of metaspace to itself. No ordinary class is freed alone: a full "
                 "collection frees the whole part, once nothing leads to the loader, its classes or their "
                 "instances."));
    draw_usage_bar(scene, bar, (Usage){loader->metaspace_used, all}, ink, scene->theme->panel);
}

static bool has_body(LoaderLook look) {
    return !look.is_brief && look.loader->classes->len > 0;
}

float loader_box_height(Scene *scene, const Topic *topic, LoaderLook look, float width) {
    if (!has_body(look)) return LOADER_TITLE_HEIGHT;
    Flow flow = flow_classes(scene, topic, look, width - 2 * PADDING);
    g_array_unref(flow.chips);
    return LOADER_TITLE_HEIGHT + BAR_HEIGHT +
           (float)(flow.row_count + flow.has_fold_row) * (CHIP_HEIGHT + CHIP_GAP) + FOOT_HEIGHT;
}

void draw_loader_box(Scene *scene, const Topic *topic, LoaderLook look, Rect rect) {
    const Theme *theme = scene->theme;
    const ModelLoader *loader = look.loader;
    bool is_dead = is_unreachable(scene, loader);
    Tone tone = is_dead ? theme->garbage : theme->metaspace;
    Style style = is_dead ? dashed(tone.wash, tone.ink, 8) : filled(tone.wash, 8);
    if (topic->request.holder == loader || is_unloading(scene->model, loader)) {
        style.stroke = theme->touch.ink;
        style.stroke_width = 1.6F;
    }
    draw_begin(scene->list, (Group){.key = key_of_loader(loader), .rect = rect, .entrance = {24, 0}});
    draw_box(scene->list, rect, style);
    Rect rest = rect_inset(rect, PADDING, 0), title = cut_top(&rest, LOADER_TITLE_HEIGHT);
    if (loader->kind == LOADER_CUSTOM && loader->classes->len)
        scene_on_click(scene, title, open_class(loader->classes->pdata[0]));
    draw_title(scene, topic, look, title, tone.ink);
    if (has_body(look)) {
        draw_share(scene, cut_top(&rest, BAR_HEIGHT), loader, tone.ink);
        draw_classes(scene, topic, look, rest);
    }
    draw_end(scene->list);
}
