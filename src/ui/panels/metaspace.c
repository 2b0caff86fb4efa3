/* The class loaders and their classes. The user's classes are cards with their statics and constant pools,
 * and the JDK's loaders are folded into a line each. */
#include "ui/panels/code/constants.h"
#include "ui/panels/panels.h"
#include "ui/widgets/value_cell.h"

#define GAP 7.0F
#define PADDING 10.0F
#define HEADING_HEIGHT 26.0F
#define BOX_MARGIN 8.0F
#define FOLDED_HEIGHT 33.0F
#define CARD_TITLE_HEIGHT 26.0F
#define DOTS_HEIGHT 14.0F
#define SIDE_WIDTH 140.0F
#define SIDE_GAP 4.0F
#define LEAST_CARD_WIDTH 225.0F

enum { USUAL_STATICS = 4, MOST_STATICS = 200 };

/* A class's card or, with no class, a loader's heading. */
typedef struct {
    const ModelLoader *loader;
    const ModelClass *class;
    Rect rect; /* within the content */
} Tile;

typedef struct {
    Scene *scene;
    size_t static_rows; /* of a card that has not been opened */
    bool has_side;      /* the JDK's loaders stand beside the others, and not below */
    GArray *tiles;
    float height;
} Layout;

static Location class_place(const ModelClass *class) {
    return (Location){.kind = LOCATION_CLASS, .class_id = class->id};
}

static bool has_card(const ModelClass *class) {
    return class->is_user && class->file;
}

/* ---- A class ---- */

static size_t static_rows(const Layout *layout, const ModelClass *class) {
    bool is_open = view_is_unfolded(layout->scene->view, location_key(layout->scene, class_place(class)));
    return MIN(class->statics->len, is_open ? MOST_STATICS : layout->static_rows);
}

static float card_height(size_t static_rows) {
    return CARD_TITLE_HEIGHT + (float)(static_rows + 1) * FIELD_HEIGHT + DOTS_HEIGHT + 4;
}

static bool matters(const Scene *scene, const ModelField *field) {
    Location place = location_of_field(0, field);
    return scene_touches(scene, place) || path_begins_at(scene, NULL, place);
}

/* A folded static takes the last row if the step touches it, or the shown path begins there. */
static void draw_statics(Scene *scene, Rect *rest, const ModelClass *class, size_t rows) {
    for (size_t i = 0; i < rows; i++) {
        const ModelField *field = class->statics->pdata[i];
        for (size_t later = rows; i + 1 == rows && later < class->statics->len; later++)
            if (matters(scene, class->statics->pdata[later])) field = class->statics->pdata[later];
        Rect row = cut_top(rest, FIELD_HEIGHT);
        const char *name = format(scene, "static %s", field->name);
        scene_help(scene, row, name,
                   _("A static field exists once, for the whole class. The specification counts it to the "
                     "method area; HotSpot stores it in the class's Class object, on the heap."));
        Cell cell = {location_of_field(0, field), model_static(scene->model, field), .is_minor = true};
        draw_field(scene, row, name, cell, PADDING);
    }
}

static void draw_class(const Layout *layout, Rect rect, const ModelClass *class) {
    Scene *scene = layout->scene;
    size_t rows = static_rows(layout, class), hidden = class->statics->len - rows;
    const Theme *theme = scene->theme;
    Key key = location_key(scene, class_place(class));
    bool is_touched = scene_touches(scene, class_place(class));
    Style style =
        is_touched ? outlined(theme->touch, 7) : outlined((Tone){theme->metaspace.ink, theme->panel}, 7);
    style.stroke_width = is_touched ? 2 : 1.3F;
    draw_begin(scene->list, (Group){.key = key, .rect = rect, .entrance = {0, 10}});
    draw_box(scene->list, rect, style);
    scene_add_card(scene, rect);
    if (class->statics->len > layout->static_rows)
        scene_on_click(scene, rect, (Action){.kind = ACTION_UNFOLD, .subject = key});

    Rect rest = rect_inset(rect, PADDING, 0), row = cut_top(&rest, CARD_TITLE_HEIGHT);
    scene_help(scene, row, class->name,
               _("A class is loaded from its class file, then linked, which sets its statics to zero, and "
                 "initialized on first use, which runs its static initializers."));
    take_right(scene, &row, sans(12), class->state == CLASS_FAILED ? theme->error.ink : theme->muted,
               _(spell_class_state(class->state)));
    if (hidden)
        take_right(scene, &row, medium(12), theme->accent.ink, format(scene, _("+%zu static"), hidden));
    const char *name = class->short_name;
    put_fitted(scene, row, ALIGN_LEFT, mono_bold(13), 11, theme->text, name);
    draw_statics(scene, &rest, class, rows);
    row = cut_top(&rest, FIELD_HEIGHT);
    scene_help(scene, row, _("Constant pool"), constant_pool_help());
    take_right(scene, &row, sans(12), theme->metaspace.ink, describe_resolution(scene, class));
    put_text(scene, row, ALIGN_LEFT, sans(12.5F), theme->muted, _("constant pool"));
    draw_constant_dots(scene, cut_top(&rest, DOTS_HEIGHT), class);
    draw_end(scene->list);
}

/* ---- Loaders ---- */

static bool is_library_loader(const ModelLoader *loader) {
    return loader->kind == LOADER_BOOTSTRAP || loader->kind == LOADER_PLATFORM;
}

const char *loader_help(LoaderKind kind) {
    switch (kind) {
    case LOADER_BOOTSTRAP:
        return _("Part of the JVM itself. It loads the core of the JDK, such as Object and String.");
    case LOADER_PLATFORM:
        return _("Loads more of the JDK's modules, such as java.sql. It asks the bootstrap loader first only "
                 "for a package that is in no module.");
    case LOADER_APP:
        return _("Loads your classes from the class path, after asking the platform loader. A package of one "
                 "of the JDK's modules goes straight to that module's loader.");
    default:
        return _("A loader that the program has made. Its classes differ from those of any other loader, "
                 "even under the same name.");
    }
}

/* The number of a JDK loader's classes goes below its name if the area is high enough. */
static void draw_heading(Scene *scene, Rect area, const ModelLoader *loader) {
    const char *title = loader->kind == LOADER_BOOTSTRAP  ? _("Bootstrap loader")
                        : loader->kind == LOADER_PLATFORM ? _("Platform loader")
                                                          : keep(scene, spell_loader(loader));
    size_t count = loader->classes->len;
    const char *note =
        count ? format(scene, ngettext("%s class", "%s classes", count), format_count(scene, count))
              : _("no classes");
    draw_begin(scene->list, (Group){.key = key_of("loader", loader->id), .rect = area});
    scene_help(scene, area, title, loader_help(loader->kind));
    bool is_high = area.height >= 34;
    Rect lines = rect_around(rect_center(area), area.width - 4, is_high ? 32 : 16), row = cut_top(&lines, 16);
    take_left(scene, &row, fitting(scene, bold(13.5F), 11.5F, title, row.width), scene->theme->metaspace.ink,
              title);
    if (is_high)
        put_text(scene, lines, ALIGN_LEFT, sans(12.5F), scene->theme->muted, note);
    else if (is_library_loader(loader))
        put_note(scene, row, sans(12.5F), scene->theme->muted, note);
    draw_end(scene->list);
}

/* ---- Layout ---- */

static void add_loader(Layout *layout, const ModelLoader *loader, float width) {
    float columns = MAX(1, floorf((width + GAP) / (LEAST_CARD_WIDTH + GAP))), pitch = (width + GAP) / columns;
    Tile heading = {loader, NULL, {0, layout->height, width, HEADING_HEIGHT}};
    g_array_append_val(layout->tiles, heading);
    float top = layout->height += HEADING_HEIGHT, column = 0;
    for (size_t i = 0; i < loader->classes->len; i++) {
        const ModelClass *class = loader->classes->pdata[i];
        if (!has_card(class)) continue;
        if (column == columns) {
            column = 0;
            top = layout->height + GAP;
        }
        Tile card = {
            loader, class, {column++ * pitch, top, pitch - GAP, card_height(static_rows(layout, class))}};
        g_array_append_val(layout->tiles, card);
        layout->height = MAX(layout->height, rect_bottom(card.rect));
    }
}

/* `area` is the inside of the panel. Free the tiles. */
static Layout lay_out(Scene *scene, Rect area) {
    const GPtrArray *loaders = scene->model->metaspace.loaders;
    float spare = area.height - HEADING_HEIGHT - BOX_MARGIN - card_height(0);
    Layout layout = {scene, (size_t)clamp(spare / FIELD_HEIGHT + 0.01F, 1, USUAL_STATICS),
                     area.width >= LEAST_CARD_WIDTH + 2 * SIDE_WIDTH + GAP &&
                         area.height >= 2 * HEADING_HEIGHT + 30,
                     g_array_new(false, false, sizeof(Tile)), 0};
    float width = area.width - 2 * PADDING - (layout.has_side ? SIDE_WIDTH + GAP : 0);
    for (size_t i = 0; i < loaders->len; i++)
        if (loaders->pdata[i] && !is_library_loader(loaders->pdata[i]))
            add_loader(&layout, loaders->pdata[i], width);
    for (size_t i = loaders->len; !layout.has_side && i-- > 0;)
        if (loaders->pdata[i] && is_library_loader(loaders->pdata[i]))
            add_loader(&layout, loaders->pdata[i], width);
    return layout;
}

/* The class whose state or static the step touches, or NULL. */
static const ModelClass *touched_class(const Scene *scene) {
    for (size_t i = 0; i < scene->explanation->touched->len; i++) {
        const Location *place = &g_array_index(scene->explanation->touched, Location, i);
        const ModelClass *class = model_class(scene->model, place->class_id);
        if (class && has_card(class) && place->kind != LOCATION_CONSTANT) return class;
    }
    return NULL;
}

static Key panel_key(void) {
    return key_of("metaspace", 0);
}

/* Unless the window is very high, it makes way for a collection. In a very low one it opens only while it is
 * needed. A click on its title does the opposite. */
static bool is_folded(const Scene *scene, float column_height) {
    bool is_needed = touched_class(scene) || model_is_at(scene->model, EVENT_CLASS_STAGE);
    bool makes_way =
        scene->model->collecting.is_active ? column_height < 900 : column_height < 480 && !is_needed;
    return makes_way != view_is_unfolded(scene->view, panel_key());
}

float metaspace_panel_height(Scene *scene, Rect column) {
    if (is_folded(scene, column.height)) return FOLDED_HEIGHT;
    float frame = PANEL_TITLE_HEIGHT + PANEL_PADDING;
    column.height = MAX(column.height * 0.3F, MIN(165, column.height / 2));
    Layout layout = lay_out(scene, rect_inset(column, PANEL_PADDING, frame / 2));
    g_array_unref(layout.tiles);
    return MIN(column.height, frame + MAX(layout.height + BOX_MARGIN, 114));
}

static Span find_focus(const Layout *layout) {
    const Scene *scene = layout->scene;
    const ModelClass *class = touched_class(scene);
    if (!class && scene->frame) class = model_original(scene->frame->method)->owner;
    for (size_t i = 0; class && i < layout->tiles->len; i++) {
        const Tile *tile = &g_array_index(layout->tiles, Tile, i);
        if (tile->class == class)
            return (Span){tile->rect.y - HEADING_HEIGHT, rect_bottom(tile->rect) - HEADING_HEIGHT};
    }
    return (Span){0, 0};
}

/* The heading at the top stays, and names the loader of whatever has scrolled up to it. */
static void draw_tiles(const Layout *layout, Rect box) {
    Scene *scene = layout->scene;
    draw_box(scene->list, box, filled(scene->theme->metaspace.wash, 9));
    Rect area = rect_inset(box, PADDING, 0), heading = cut_top(&area, HEADING_HEIGHT);
    cut_bottom(&area, BOX_MARGIN);
    Span focus = find_focus(layout);
    Rect content = scroll_begin(scene, area,
                                (Scrolling){PANE_METASPACE, layout->height - HEADING_HEIGHT, 0, focus,
                                            focus.bottom <= area.height + 0.5F ? 0 : focus.top});
    const ModelLoader *topmost = g_array_index(layout->tiles, Tile, 0).loader;
    for (size_t i = 0; i < layout->tiles->len; i++) {
        Tile tile = g_array_index(layout->tiles, Tile, i);
        tile.rect.x += content.x;
        tile.rect.y += content.y - HEADING_HEIGHT;
        if (!tile.class && tile.rect.y < area.y - HEADING_HEIGHT / 2)
            topmost = tile.loader;
        else if (!scene_shows(scene, tile.rect))
            continue;
        else if (tile.class)
            draw_class(layout, tile.rect, tile.class);
        else
            draw_heading(scene, tile.rect, tile.loader);
    }
    scroll_end(scene);
    draw_heading(scene, heading, topmost);
}

static void draw_side(Scene *scene, Rect side) {
    const GPtrArray *loaders = scene->model->metaspace.loaders;
    float height = (side.height - 2 * SIDE_GAP) / 3;
    draw_direct_memory_box(scene, cut_bottom(&side, height));
    cut_bottom(&side, SIDE_GAP);
    for (size_t i = 0; i < loaders->len; i++) {
        if (!loaders->pdata[i] || !is_library_loader(loaders->pdata[i])) continue;
        Rect box = cut_bottom(&side, height);
        cut_bottom(&side, SIDE_GAP);
        draw_box(scene->list, box, filled(scene->theme->metaspace.wash, 9));
        draw_heading(scene, rect_inset(box, PADDING, 0), loaders->pdata[i]);
    }
}

static void draw_contents(Scene *scene, Rect inside) {
    Layout layout = lay_out(scene, inside);
    if (layout.tiles->len && layout.has_side) {
        draw_side(scene, cut_right(&inside, SIDE_WIDTH));
        cut_right(&inside, GAP);
    }
    if (layout.tiles->len)
        draw_tiles(&layout, inside);
    else
        put_hint(scene, inside, _("Classes appear here as they are loaded."));
    g_array_unref(layout.tiles);
}

void metaspace_panel(Scene *scene, Rect area) {
    Rect inside = panel_begin_noted(
        scene, area, "metaspace", _("Metaspace"),
        _("HotSpot's method area: the code and constant pools of the loaded classes, kept "
          "apart for each loader. It lies in native memory, outside the heap."),
        area.height > FOLDED_HEIGHT ? _("method area · native memory") : _("click to open"));
    scene_on_click(scene, (Rect){area.x, area.y, area.width, FOLDED_HEIGHT},
                   (Action){.kind = ACTION_UNFOLD, .subject = panel_key()});
    if (area.height > FOLDED_HEIGHT) draw_contents(scene, inside);
    draw_end(scene->list);
}
