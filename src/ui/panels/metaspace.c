/* The class loaders and their classes. The user's classes are cards with their statics and constant pools,
 * and the JDK's loaders are folded into a line each. */
#include "ui/panels/constants.h"
#include "ui/panels/panels.h"
#include "ui/panels/value_cell.h"

#define GAP 7.0F
#define PADDING 10.0F
#define LOADER_TITLE_HEIGHT 28.0F
#define CARD_TITLE_HEIGHT 26.0F
#define DOTS_HEIGHT 14.0F
#define FOLDED_LOADER_HEIGHT 46.0F
#define SIDE_WIDTH 150.0F
#define LEAST_CARD_WIDTH 225.0F

enum { FOLDED_STATICS = 4, MOST_STATICS = 200 };

/* The content is walked twice: once to measure it and to find the focus, and once to draw it. */
typedef struct {
    Scene *scene;
    bool draws;
    Span focus;
    int focus_rank;
} Walk;

static Place class_place(const ModelClass *class) {
    return (Place){.kind = PLACE_CLASS, .class_id = class->id};
}

static Place static_place(const ModelField *field) {
    return (Place){.kind = PLACE_STATIC, .index = field->offset, .class_id = field->owner->id};
}

static bool has_card(const ModelClass *class) {
    return class->is_user && class->file;
}

/* ---- A class ---- */

/* If the step touches a static that is folded away, it takes the last row. */
static size_t shown_statics(const Scene *scene, const ModelClass *class) {
    size_t most =
        view_is_unfolded(scene->view, place_key(scene, class_place(class))) ? MOST_STATICS : FOLDED_STATICS;
    return class->statics->len <= most ? class->statics->len : most - 1;
}

static float card_height(const Scene *scene, const ModelClass *class) {
    size_t shown = shown_statics(scene, class);
    return CARD_TITLE_HEIGHT + (float)(shown + (shown < class->statics->len) + 1) * FIELD_HEIGHT +
           DOTS_HEIGHT + 5;
}

static void draw_statics(Scene *scene, Rect *rest, const ModelClass *class) {
    size_t shown = shown_statics(scene, class);
    for (size_t i = 0; i < shown; i++) {
        const ModelField *field = class->statics->pdata[i];
        for (size_t later = shown; i + 1 == shown && later < class->statics->len; later++)
            if (scene_touches(scene, static_place(class->statics->pdata[later])))
                field = class->statics->pdata[later];
        Rect row = cut_top(rest, FIELD_HEIGHT);
        const char *name = format(scene, "static %s", field->name);
        scene_help(scene, row, name,
                   _("A static field exists once, for the whole class. The specification counts it to the "
                     "method area; HotSpot stores it in the class's Class object, on the heap."));
        draw_field(scene, row, name,
                   (Cell){.place = static_place(field), .value = model_static(scene->model, field)}, PADDING);
    }
    if (shown < class->statics->len)
        put_text(scene, cut_top(rest, FIELD_HEIGHT), ALIGN_CENTER, sans(12), scene->theme->comment,
                 format(scene, _("… %s more"), format_count(scene, class->statics->len - shown)));
}

static void draw_class(Scene *scene, Rect rect, const ModelClass *class) {
    const Theme *theme = scene->theme;
    Key key = place_key(scene, class_place(class));
    bool is_touched = scene_touches(scene, class_place(class));
    Style style =
        is_touched ? outlined(theme->touch, 7) : outlined((Tone){theme->metaspace.ink, theme->panel}, 7);
    style.stroke_width = is_touched ? 2 : 1.3F;
    draw_begin(scene->list, (Group){.key = key, .rect = rect, .entrance = {0, 10}});
    draw_box(scene->list, rect, style);
    scene_add_card(scene, rect);
    if (class->statics->len > FOLDED_STATICS)
        scene_on_click(scene, rect, (Action){.kind = ACTION_UNFOLD, .subject = key});

    Rect rest = rect_inset(rect, PADDING, 0), row = cut_top(&rest, CARD_TITLE_HEIGHT);
    scene_help(scene, row, class->name,
               _("A class is loaded from its class file, then linked, which sets its statics to zero, and "
                 "initialized on first use, which runs its static initializers."));
    take_right(scene, &row, sans(12), class->state == CLASS_FAILED ? theme->error.ink : theme->muted,
               spell_class_state(class->state));
    put_text(scene, row, ALIGN_LEFT, fitting(scene, mono_bold(13), 11, class->short_name, row.width),
             theme->text, class->short_name);
    draw_statics(scene, &rest, class);
    row = cut_top(&rest, FIELD_HEIGHT);
    scene_help(scene, row, _("Constant pool"), constant_pool_help());
    take_right(scene, &row, sans(12), theme->metaspace.ink, describe_resolution(scene, class));
    put_text(scene, row, ALIGN_LEFT, sans(12.5F), theme->muted, _("constant pool"));
    draw_constant_dots(scene, cut_top(&rest, DOTS_HEIGHT), class);
    draw_end(scene->list);
}

/* The panel follows the class whose state or static the step touches, or else that of the current frame. */
static void consider_for_focus(Walk *walk, const ModelClass *class, Rect rect) {
    const Scene *scene = walk->scene;
    int rank = scene->frame && scene->frame->method->owner == class;
    for (size_t i = 0; i < scene->explanation->touched->len; i++) {
        const Place *place = &g_array_index(scene->explanation->touched, Place, i);
        if (place->class_id == class->id && place->kind != PLACE_CONSTANT) rank = 2;
    }
    if (rank <= walk->focus_rank) return;
    walk->focus_rank = rank;
    walk->focus = (Span){rect.y - GAP, rect_bottom(rect) + GAP};
}

/* ---- Loaders ---- */

static Rect draw_loader_box(Scene *scene, Rect rect, const ModelLoader *loader, const char *title) {
    Tone tone = scene->theme->metaspace;
    draw_box(scene->list, rect, filled(tone.wash, 9));
    Rect row = rect_inset(cut_top(&rect, LOADER_TITLE_HEIGHT), 12, 0);
    const char *helps[] = {
        [LOADER_BOOTSTRAP] =
            _("Part of the JVM itself. It loads the core of the JDK, such as Object and String."),
        [LOADER_PLATFORM] =
            _("Loads the JDK's other modules, such as java.sql. It asks the bootstrap loader first."),
        [LOADER_APP] = _("Loads your classes from the class path. It asks the platform loader first."),
        [LOADER_CUSTOM] = _("A loader that the program has made. Its classes differ from those of any other "
                            "loader, even under the same name."),
    };
    scene_help(scene, row, title, helps[loader->kind]);
    take_left(scene, &row, fitting(scene, bold(13.5F), 11.5F, title, row.width), tone.ink, title);
    return row;
}

static const char *count_classes(Scene *scene, size_t count) {
    return count ? format(scene, ngettext("%s class", "%s classes", count), format_count(scene, count))
                 : _("no classes");
}

/* Returns the height of the cards, which stand in rows. */
static float walk_classes(Walk *walk, Rect area, const ModelLoader *loader) {
    float columns = MAX(1, floorf((area.width + GAP) / (LEAST_CARD_WIDTH + GAP))),
          pitch = (area.width + GAP) / columns;
    float top = area.y, bottom = area.y, column = 0;
    for (size_t i = 0; i < loader->classes->len; i++) {
        const ModelClass *class = loader->classes->pdata[i];
        if (!has_card(class)) continue;
        if (column == columns) {
            column = 0;
            top = bottom + GAP;
        }
        Rect rect = {area.x + column++ * pitch, top, pitch - GAP, card_height(walk->scene, class)};
        bottom = MAX(bottom, rect_bottom(rect));
        if (!walk->draws)
            consider_for_focus(walk, class, rect);
        else if (scene_shows(walk->scene, rect))
            draw_class(walk->scene, rect, class);
    }
    return bottom - area.y;
}

static float walk_user_loader(Walk *walk, Rect area, const ModelLoader *loader) {
    Scene *scene = walk->scene;
    Rect cards = {area.x + PADDING, area.y + LOADER_TITLE_HEIGHT, area.width - 2 * PADDING, 0};
    Walk measuring = {.scene = scene};
    float cards_height = walk_classes(walk->draws ? &measuring : walk, cards, loader);
    area.height = MAX(area.height, LOADER_TITLE_HEIGHT + (cards_height > 0 ? cards_height + PADDING : 0));
    if (!walk->draws || !scene_shows(scene, area)) return area.height;
    draw_begin(scene->list, (Group){.key = key_of("loader", loader->id), .rect = area});
    draw_loader_box(scene, area, loader, keep(scene, spell_loader(loader)));
    walk_classes(walk, cards, loader);
    draw_end(scene->list);
    return area.height;
}

static void draw_library_loader(Scene *scene, Rect rect, const ModelLoader *loader) {
    const char *count = count_classes(scene, loader->classes->len);
    draw_begin(scene->list, (Group){.key = key_of("loader", loader->id), .rect = rect});
    Rect row = draw_loader_box(
        scene, rect, loader, loader->kind == LOADER_BOOTSTRAP ? _("Bootstrap loader") : _("Platform loader"));
    cut_top(&rect, LOADER_TITLE_HEIGHT - 5);
    if (rect.height < 15)
        put_note(scene, row, sans(12.5F), scene->theme->muted, count);
    else
        put_text(scene, rect_inset(cut_top(&rect, 18), 12, 0), ALIGN_LEFT, sans(12.5F), scene->theme->muted,
                 count);
    draw_end(scene->list);
}

static bool is_library_loader(const ModelLoader *loader) {
    return loader->kind == LOADER_BOOTSTRAP || loader->kind == LOADER_PLATFORM;
}

/* The JDK's loaders stand at the side if there is width for that, and otherwise below. Returns the height. */
static float walk_loaders(Walk *walk, Rect area) {
    const GPtrArray *loaders = walk->scene->model->metaspace.loaders;
    bool has_side = area.width >= 2 * LEAST_CARD_WIDTH + SIDE_WIDTH + 3 * GAP + 2 * PADDING;
    Rect side = cut_right(&area, has_side ? SIDE_WIDTH + GAP : 0);
    float least_height = has_side ? 2 * FOLDED_LOADER_HEIGHT + GAP : 0, y = area.y;
    for (size_t i = 0; i < loaders->len; i++) {
        const ModelLoader *loader = loaders->pdata[i];
        if (loader && !is_library_loader(loader))
            y += walk_user_loader(walk, (Rect){area.x, y, area.width, y == area.y ? least_height : 0},
                                  loader) +
                 GAP;
    }
    float height = MAX(y - area.y - GAP, least_height),
          side_height = (MIN(height, 2.6F * FOLDED_LOADER_HEIGHT + 60) - GAP) / 2;
    Rect next = has_side ? (Rect){side.x + GAP, area.y, SIDE_WIDTH, side_height}
                         : (Rect){area.x, y, area.width, LOADER_TITLE_HEIGHT};
    for (size_t i = loaders->len; i-- > 0;) {
        const ModelLoader *loader = loaders->pdata[i];
        if (!loader || !is_library_loader(loader)) continue;
        if (walk->draws) draw_library_loader(walk->scene, next, loader);
        height = MAX(height, rect_bottom(next) - area.y);
        next.y += next.height + GAP;
    }
    return height;
}

float metaspace_panel_height(Scene *scene, float width) {
    Walk walk = {.scene = scene};
    return PANEL_TITLE_HEIGHT + PANEL_PADDING +
           MAX(60, walk_loaders(&walk, (Rect){.width = width - 2 * PANEL_PADDING}));
}

void metaspace_panel(Scene *scene, Rect area) {
    Rect inside =
        panel_begin_noted(scene, area, _("Metaspace"),
                          _("HotSpot's method area: the code and constant pools of the loaded classes, kept "
                            "apart for each loader. It lies in native memory, outside the heap."),
                          _("method area · native memory"));
    Walk walk = {.scene = scene};
    float height = walk_loaders(&walk, (Rect){.width = inside.width});
    if (scene->model->metaspace.loaders->len) {
        float context = MIN(walk.focus.top, MAX(0, walk.focus.bottom - inside.height));
        walk.draws = true;
        walk_loaders(&walk, scroll_begin(scene, inside,
                                         (Scrolling){.pane = PANE_METASPACE,
                                                     .height = height,
                                                     .focus = {context, context},
                                                     .context = context}));
        scroll_end(scene);
    } else {
        put_hint(scene, inside, _("Classes appear here as they are loaded."));
    }
    draw_end(scene->list);
}
