#include "ui/panels/code/constants.h"

#include "model/code/glossary.h"
#include "model/code/listing.h"
#include "ui/panels/code/code.h"

#define ROW_HEIGHT 20.5F

static bool is_symbolic(const ModelClass *class, uint16_t index) {
    return listing_constant_is_symbolic(class->file->constants[index].tag);
}

bool constant_is_unresolved(const ModelClass *class, uint32_t index) {
    return is_symbolic(class, (uint16_t)index) && !class->is_resolved[index];
}

static Location place_of(const ModelClass *class, uint16_t index) {
    return (Location){.kind = LOCATION_CONSTANT, .index = index, .class_id = class->id};
}

unsigned count_symbolic_constants(const ModelClass *class, bool only_resolved) {
    unsigned count = 0;
    for (uint16_t i = 1; i < class->file->constant_count; i++)
        count += is_symbolic(class, i) && (!only_resolved || class->is_resolved[i]);
    return count;
}

const char *describe_resolution(Scene *scene, const ModelClass *class) {
    return format(scene, _("%u of %u resolved"), count_symbolic_constants(class, true),
                  count_symbolic_constants(class, false));
}

const char *constant_pool_help(void) {
    return _("The numbers, strings and names that a class's code refers to. A name starts as a symbolic "
             "reference. "
             "Its first use resolves it to the real class, field, method or object, and the result is kept.");
}

static void explain_constant(Scene *scene, Rect rect, const ModelClass *class, uint16_t index) {
    if (!scene_is_pointed_at(scene, rect)) return;
    const char *state = !is_symbolic(class, index)  ? ""
                        : class->is_resolved[index] ? _("It has been resolved.")
                                                    : _("It is still symbolic.");
    scene_help(scene, rect,
               format(scene, "#%u  %s", index, keep(scene, listing_constant_text(class->file, index))),
               format(scene, "%s %s", glossary_constant(class->file->constants[index].tag), state));
    if (class->resolved_object[index]) scene->hovered = class->resolved_object[index];
}

static void draw_dot(Scene *scene, Rect cell, const ModelClass *class, uint16_t index) {
    const Theme *theme = scene->theme;
    Color ink = scene_touches(scene, place_of(class, index)) ? theme->touch.ink : theme->metaspace.ink;
    bool is_round = cell.width >= 8;
    float width = MAX(1, roundf(cell.width * 0.7F));
    Rect dot = rect_around(rect_center(cell), width, is_round ? width : 8);
    bool is_resolved = class->is_resolved[index];
    Style style = is_round ? bordered(is_resolved ? ink : theme->panel, ink, 4.5F)
                           : filled(color_fade(ink, is_resolved ? 1 : 0.25F), 0);
    draw_begin(scene->list, (Group){.key = location_key(scene, place_of(class, index)), .rect = dot});
    draw_box(scene->list, dot, style);
    draw_end(scene->list);
    explain_constant(scene, cell, class, index);
}

void draw_constant_dots(Scene *scene, Rect area, const ModelClass *class) {
    unsigned count = count_symbolic_constants(class, false), drawn = 0;
    unsigned stride = 1 + count / (unsigned)MAX(area.width, 1);
    float pitch = MIN(12, area.width * (float)stride / (float)MAX(count, 1));
    for (uint16_t i = 1; i < class->file->constant_count; i++)
        if (is_symbolic(class, i) && drawn++ % stride == 0) draw_dot(scene, cut_left(&area, pitch), class, i);
}

void draw_constant_entry(Scene *scene, Rect rect, const ModelClass *class, uint16_t index) {
    const Theme *theme = scene->theme;
    bool is_resolved = class->is_resolved[index], is_touched = scene_touches(scene, place_of(class, index));
    bool is_roomy = rect.width >= 400;
    Font font = mono(is_roomy ? 13 : row_text_size(rect) - 0.5F);
    Color color = is_touched ? theme->touch.ink : is_symbolic(class, index) ? theme->text : theme->muted;
    if (is_touched) highlight_row(scene, rect, key_of("constant in use", index), theme->touch.wash);

    draw_begin(scene->list, (Group){.key = location_key(scene, place_of(class, index)), .rect = rect});
    explain_constant(scene, rect, class, index);
    float number_width = measure(scene, font, format(scene, "#%u", class->file->constant_count));
    put_text(scene, cut_left(&rect, number_width + 2), ALIGN_RIGHT, font, theme->comment,
             format(scene, "#%u", index));
    rect = rect_inset(rect, 4, 0);
    cut_left(&rect, 6);
    if (rect.width > (is_projected(scene) ? 250 : 220)) {
        /* The few long kinds push their own text aside, so that the others' keeps its room. */
        const char *kind = listing_constant_kind(class->file->constants[index].tag);
        Rect word = put_text(scene, rect, ALIGN_LEFT, sans(font.size - 0.5F), theme->muted, kind);
        cut_left(&rect, MAX(word.width + 8, is_roomy || is_projected(scene) ? 100 : 6.3F * font.size));
    }
    if (is_symbolic(class, index) && rect.width < 19 * font.size)
        draw_box(scene->list, rect_around(rect_center(cut_right(&rect, 16)), 8, 8),
                 bordered(is_resolved ? theme->metaspace.ink : theme->panel, theme->metaspace.ink, 4));
    else if (is_symbolic(class, index))
        take_right(scene, &rect, is_resolved ? bold(12) : sans(12),
                   is_resolved ? theme->metaspace.ink : theme->muted,
                   is_resolved ? _("resolved") : _("symbolic"));
    const char *text = keep(scene, listing_constant_text(class->file, index));
    if (is_projected(scene) && is_symbolic(class, index) && *text != '"')
        text = name_within(scene, text, font, rect.width);
    put_text(scene, rect, ALIGN_LEFT, font, color, text);
    draw_end(scene->list);
}

uint16_t latest_constant_entry(const Scene *scene) {
    uint16_t index = 1;
    for (uint32_t pc = 0; pc <= scene->frame->pc;) {
        Bytecode instruction = bytecode_at(scene->code, pc);
        if (bytecode_uses_constant(&instruction)) index = instruction.index;
        pc += instruction.length;
    }
    return index;
}

static void draw_entries(Scene *scene, Rect area, const ModelClass *class) {
    size_t count = class->file->constant_count - 1U;
    RowRange rows =
        rows_begin(scene, area, PANE_CONSTANTS, ROW_HEIGHT, count, latest_constant_entry(scene) - 1U);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_constant_entry(scene, row_at(rows.content, ROW_HEIGHT, i), class, (uint16_t)(i + 1));
    scroll_end(scene);
}

void constants_panel(Scene *scene, Rect area) {
    const ModelClass *class = scene->code ? scene->frame->method->owner : NULL;
    const char *note =
        class ? format(scene, "%s · %s", class->short_name, describe_resolution(scene, class)) : "";
    Rect inside = panel_begin_noted(scene, area, "constants", _("Constant pool"), constant_pool_help(), note);
    if (class)
        draw_entries(scene, inside, class);
    else
        put_hint(scene, inside, _("The constants of the running method's class appear here."));
    draw_end(scene->list);
}
