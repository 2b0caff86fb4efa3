/* It works in pixels and snaps to them as paint.c does, so at its own size the SVG looks like the PNG. */
#include "ui/render/svg.h"

#include "ui/render/image.h"
#include "ui/render/paint.h"

#define SANS "Inter, 'Noto Sans CJK SC', 'Segoe UI', Helvetica, Arial, sans-serif"
#define MONO "'JetBrains Mono', 'DejaVu Sans Mono', Menlo, Consolas, 'Noto Sans CJK SC', monospace"

/* The layout adds up plain advances, and `!=` in a program has to look like what was typed. */
#define PLAIN_GLYPHS "font-kerning:none;font-variant-ligatures:none;white-space:pre"
#define OPERATOR_SIGNS "!=<>-+&|/*:"

enum { REPLACEMENT_CHARACTER = 0xfffd };

static const struct {
    const char *family;
    int weight;
} faces[FACE_COUNT] = {
    [FACE_SANS] = {SANS, 400}, [FACE_SANS_MEDIUM] = {SANS, 500}, [FACE_SANS_BOLD] = {SANS, 600},
    [FACE_MONO] = {MONO, 400}, [FACE_MONO_BOLD] = {MONO, 700},
};

typedef struct {
    GString *out;
    float scale;
    Rect clip; /* of the open group, if there is one */
    bool is_clipping;
    unsigned clip_count;

    /* In a page: */
    SvgSheet *sheet;
    const Style *dark; /* of the item at hand */
    GString *classes;  /* of the element at hand */
} Svg;

/* ---- The style sheet of a page ---- */

SvgSheet svg_sheet_new(void) {
    return (SvgSheet){g_string_new("figure text{" PLAIN_GLYPHS "}\n"),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), 0};
}

void svg_sheet_clear(SvgSheet *sheet) {
    g_string_free(sheet->rules, true);
    g_hash_table_unref(sheet->numbers);
}

/* Takes over the declarations. */
static void add_class(Svg *svg, char *declarations) {
    GHashTable *numbers = svg->sheet->numbers;
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, declarations));
    if (!number) {
        number = g_hash_table_size(numbers) + 1;
        g_string_append_printf(svg->sheet->rules, ".s%u{%s}\n", number, declarations);
    }
    g_hash_table_insert(numbers, declarations, GUINT_TO_POINTER(number));
    g_string_append_printf(svg->classes, "%ss%u", svg->classes->len ? " " : "", number);
}

static void end_tag(Svg *svg, const char *end) {
    if (svg->sheet) {
        g_string_append_printf(svg->out, " class=\"%s\"", svg->classes->str);
        g_string_truncate(svg->classes, 0);
    }
    g_string_append(svg->out, end);
}

static char *css_color(Color color) {
    return color.alpha == UINT8_MAX
               ? g_strdup_printf("#%02x%02x%02x", color.red, color.green, color.blue)
               : g_strdup_printf("#%02x%02x%02x%02x", color.red, color.green, color.blue, color.alpha);
}

/* A browser that does not know light-dark() keeps the first declaration. */
static char *color_declarations(const char *name, Color light, Color dark) {
    g_autofree char *first = css_color(light), *second = css_color(dark);
    return g_strdup_printf("%s:%s;%s:light-dark(%s,%s)", name, first, name, first, second);
}

/* ---- Attributes ---- */

static void put_number(Svg *svg, const char *name, float value) {
    g_string_append_printf(svg->out, " %s=\"%g\"", name, round(value * 100.0) / 100);
}

static void put_rect(Svg *svg, Rect rect) {
    put_number(svg, "x", rect.x);
    put_number(svg, "y", rect.y);
    put_number(svg, "width", rect.width);
    put_number(svg, "height", rect.height);
}

static void put_color(Svg *svg, const char *name, Color color, Color dark) {
    if (svg->sheet) {
        add_class(svg, color_declarations(name, color, dark));
        return;
    }
    if (color.alpha == 0) {
        g_string_append_printf(svg->out, " %s=\"none\"", name);
        return;
    }
    g_string_append_printf(svg->out, " %s=\"#%02x%02x%02x\"", name, color.red, color.green, color.blue);
    if (color.alpha < UINT8_MAX)
        g_string_append_printf(svg->out, " %s-opacity=\"%.2f\"", name, color.alpha / (double)UINT8_MAX);
}

static void put_stroke(Svg *svg, const Style *style) {
    put_color(svg, "stroke", style->stroke, svg->dark->stroke);
    put_number(svg, "stroke-width", style->stroke_width * svg->scale);
    float dash = DASH_LENGTH * svg->scale;
    if (style->is_dashed)
        g_string_append_printf(svg->out, " stroke-dasharray=\"%g %g\" stroke-dashoffset=\"%g\"", dash,
                               dash * (DASH_PERIOD - 1), dash / 2);
    else
        g_string_append(svg->out, " stroke-linecap=\"round\"");
}

static void put_points(Svg *svg, const Position *points, size_t count) {
    g_string_append(svg->out, " points=\"");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(svg->out, "%s%.1f,%.1f", i ? " " : "", points[i].x * svg->scale,
                               points[i].y * svg->scale);
    g_string_append_c(svg->out, '"');
}

/* XML cannot hold most control characters at all, not even as entities. */
static void put_character(Svg *svg, gunichar character) {
    bool is_forbidden = character < ' ' || character == 0xfffe || character == 0xffff;
    switch (character) {
    case '<': g_string_append(svg->out, "&lt;"); break;
    case '>': g_string_append(svg->out, "&gt;"); break;
    case '&': g_string_append(svg->out, "&amp;"); break;
    default: g_string_append_unichar(svg->out, is_forbidden ? REPLACEMENT_CHARACTER : character);
    }
}

/* Some renderers make ligatures whatever the style says, but none across the edge of a span. */
static void put_characters(Svg *svg, const char *text) {
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        bool could_merge = at > text && strchr(OPERATOR_SIGNS, at[-1]) && strchr(OPERATOR_SIGNS, *at);
        if (could_merge) g_string_append(svg->out, "<tspan>");
        put_character(svg, g_utf8_get_char(at));
        if (could_merge) g_string_append(svg->out, "</tspan>");
    }
}

/* ---- Items ---- */

/* A border lies inside its box, while SVG strokes along the outline. */
static void write_box(Svg *svg, const Item *item) {
    const Style *style = &item->style;
    float inset = style->stroke.alpha ? style->stroke_width * svg->scale / 2 : 0;
    Rect rect = rect_inset(paint_snap(item->rect, svg->scale), inset, inset);
    float radius = MIN(style->radius * svg->scale - inset, MIN(rect.width, rect.height) / 2);
    g_string_append(svg->out, "<rect");
    put_rect(svg, rect);
    if (radius > 0) put_number(svg, "rx", radius);
    put_color(svg, "fill", style->fill, svg->dark->fill);
    if (inset > 0) put_stroke(svg, style);
    end_tag(svg, "/>\n");
    if (!item->image) return;
    g_autofree char *address = image_data_url(item->image);
    g_string_append(svg->out, "<image");
    put_rect(svg, rect);
    g_string_append_printf(svg->out, " href=\"%s\"/>\n", address);
}

/* Its length is given so that it keeps to its place where another font has to stand in. */
static void write_text(Svg *svg, const Item *item) {
    if (!*item->text) return;
    g_string_append(svg->out, "<text");
    put_number(svg, "x", item->rect.x * svg->scale);
    put_number(svg, "y", roundf(item_baseline(item) * svg->scale));
    put_number(svg, "textLength", item->rect.width * svg->scale);
    put_number(svg, "font-size", item->font.size * svg->scale);
    put_color(svg, "fill", item->style.fill, svg->dark->fill);
    const char *family = faces[item->font.face].family;
    int weight = faces[item->font.face].weight;
    if (svg->sheet)
        add_class(svg, g_strdup_printf("font-family:%s;font-weight:%d", family, weight));
    else
        g_string_append_printf(svg->out, " font-family=\"%s\" font-weight=\"%d\" xml:space=\"preserve\"",
                               family, weight);
    end_tag(svg, ">");
    put_characters(svg, item->text);
    g_string_append(svg->out, "</text>\n");
}

static void write_polygon(Svg *svg, const Position *points, size_t count, Color color, Color dark) {
    g_string_append(svg->out, "<polygon");
    put_points(svg, points, count);
    put_color(svg, "fill", color, dark);
    end_tag(svg, "/>\n");
}

static void write_line(Svg *svg, const Item *item) {
    g_string_append(svg->out, "<polyline fill=\"none\" stroke-linejoin=\"round\"");
    put_points(svg, item->points, item->point_count);
    put_stroke(svg, &item->style);
    end_tag(svg, "/>\n");
    if (!item->arrow_target) return;

    Position head[3];
    item_arrowhead(item, head);
    write_polygon(svg, head, G_N_ELEMENTS(head), item->style.stroke, svg->dark->stroke);
    g_string_append(svg->out, "<circle");
    put_number(svg, "cx", item->points[0].x * svg->scale);
    put_number(svg, "cy", item->points[0].y * svg->scale);
    put_number(svg, "r", ARROW_DOT_SIZE / 2 * svg->scale);
    put_color(svg, "fill", item->style.stroke, svg->dark->stroke);
    end_tag(svg, "/>\n");
}

/* ---- The document ---- */

/* Items that follow each other with the same clip share a group. */
static void clip_to(Svg *svg, Rect clip) {
    Rect open = svg->clip;
    if (clip.x == open.x && clip.y == open.y && clip.width == open.width && clip.height == open.height)
        return;
    if (svg->is_clipping) g_string_append(svg->out, "</g>\n");
    svg->is_clipping = true;
    svg->clip = clip;
    g_string_append_printf(svg->out, "<clipPath id=\"clip%u\"><rect", ++svg->clip_count);
    put_rect(svg, paint_snap(clip, svg->scale));
    g_string_append_printf(svg->out, "/></clipPath>\n<g clip-path=\"url(#clip%u)\">\n", svg->clip_count);
}

static void write_item(Svg *svg, const Item *item) {
    if (rect_is_empty(item->clip)) return;
    clip_to(svg, item->clip);
    switch (item->kind) {
    case ITEM_BOX: write_box(svg, item); break;
    case ITEM_TEXT: write_text(svg, item); break;
    case ITEM_LINE: write_line(svg, item); break;
    case ITEM_POLYGON:
        write_polygon(svg, item->points, item->point_count, item->style.fill, svg->dark->fill);
        break;
    }
}

static void put_size(Svg *svg, int width, int height) {
    g_string_append_printf(
        svg->out,
        " width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" text-rendering=\"geometricPrecision\">\n", width,
        height, width, height);
}

static void write_items(Svg *svg, const DrawList *list, const DrawList *dark) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        for (size_t i = 0; i < list->items->len; i++) {
            svg->dark = &draw_list_item(dark, i)->style;
            if (draw_list_item(list, i)->layer == layer) write_item(svg, draw_list_item(list, i));
        }
    }
    g_string_append(svg->out, svg->is_clipping ? "</g>\n</svg>\n" : "</svg>\n");
}

GBytes *svg_encode(const DrawList *list, int width, int height, float scale) {
    Svg svg = {
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\""),
        .scale = scale};
    put_size(&svg, width, height);
    g_string_append(svg.out, "<style>text{" PLAIN_GLYPHS "}</style>\n");
    write_items(&svg, list, list);
    return g_string_free_to_bytes(svg.out);
}

void svg_append(GString *out, const DrawList *light, const DrawList *dark, int width, int height, float scale,
                SvgSheet *sheet) {
    g_autoptr(GString) classes = g_string_new(NULL);
    Svg svg = {out, scale, .clip_count = sheet->clip_count, .sheet = sheet, .classes = classes};
    g_string_append(out, "<svg aria-hidden=\"true\"");
    put_size(&svg, width, height);
    write_items(&svg, light, dark->items->len == light->items->len ? dark : light);
    sheet->clip_count = svg.clip_count;
}
