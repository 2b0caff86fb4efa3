/* One object, opened to its bytes: four to a line, beside what they mean. Where HotSpot would have an address
 * there are no digits, since this VM has none of HotSpot's addresses. */
#include "model/object_layout.h"
#include "model/reachability.h"
#include "ui/panels/classes/classes.h"
#include "ui/panels/classes/mark_word.h"
#include "ui/panels/landmarks.h"
#include "ui/panels/value_cell.h"

#define CHOICES_HEIGHT 30.0F
#define GAP 8.0F

enum { BYTES_PER_LINE = 4 };

typedef struct {
    Scene *scene;
    const ModelObject *object;
    MarkWord word;
    float byte_width;
    bool leads_to_table; /* the step follows its class pointer to find a method */
} Table;

static float line_height(const Scene *scene) {
    return member_height(scene) + 1;
}

const char *padding_help(void) {
    return _("Unused bytes. A field starts at a multiple of its own size, and an object's size is a multiple "
             "of 8.");
}

/* ---- What a part is ---- */

static Place place_of(const ModelObject *object, const ObjectPart *part) {
    if (part->kind == PART_ELEMENT)
        return (Place){.kind = PLACE_ELEMENT, .object = object->id, .index = (uint32_t)part->index};
    if (!part->field || part->field->access & ACC_STATIC) return (Place){PLACE_NONE};
    return (Place){.kind = PLACE_FIELD, .object = object->id, .index = part->field->offset};
}

static Value value_of(const ModelObject *object, const ObjectPart *part) {
    if (part->kind == PART_LENGTH) return value_of_integer(SLOT_INT, object->length);
    if (part->kind == PART_ELEMENT) return model_element(object, part->index);
    return part->kind == PART_FIELD ? model_field(object, part->field) : (Value){0};
}

static bool is_touched(const Table *table, const ObjectPart *part) {
    if (part->kind == PART_CLASS_POINTER) return table->leads_to_table;
    Place place = place_of(table->object, part);
    return place.kind != PLACE_NONE && scene_touches(table->scene, place);
}

/* A long run takes one line, with no digits. */
static bool is_run(const ObjectPart *part) {
    return part->kind == PART_MORE_ELEMENTS || part->kind == PART_VM_FIELD || part->size > sizeof(int64_t);
}

static size_t lines_of(const ObjectPart *part) {
    return is_run(part) ? 1
                        : (part->offset % BYTES_PER_LINE + part->size + BYTES_PER_LINE - 1) / BYTES_PER_LINE;
}

/* ---- Bytes ---- */

static Tone tone_of(const Table *table, const ObjectPart *part) {
    const Theme *theme = table->scene->theme;
    if (is_touched(table, part)) return theme->touch;
    if (part->kind == PART_CLASS_POINTER) return theme->metaspace;
    if (part->kind == PART_PADDING) return (Tone){theme->comment, theme->panel};
    if (part->kind == PART_MARK_WORD || part->kind == PART_LENGTH) return (Tone){theme->text, theme->inset};
    return (Tone){theme->text, object_tone(table->scene, table->object).wash};
}

static uint8_t byte_at(const Table *table, const ObjectPart *part, uint64_t index) {
    if (part->kind == PART_MARK_WORD) return (uint8_t)(table->word.bits >> 8 * index);
    if (part->kind == PART_LENGTH) return (uint8_t)((uint32_t)table->object->length >> 8 * index);
    return part->offset + index < object_known_size(table->object)
               ? table->object->bytes[part->offset + index]
               : 0;
}

/* `column` is as high as the part's lines. */
static void draw_bytes(const Table *table, Rect column, const ObjectPart *part) {
    Scene *scene = table->scene;
    Tone tone = tone_of(table, part);
    Style style = bordered(tone.wash,
                           part->kind == PART_PADDING ? scene->theme->border : color_fade(tone.ink, 0.2F), 4);
    bool is_address = part->kind == PART_CLASS_POINTER || value_object(value_of(table->object, part)) ||
                      (part->kind == PART_MARK_WORD && table->word.is_displaced);
    if (is_address || is_run(part)) {
        draw_box(scene->list, rect_inset(column, 1, 1), style);
        put_text(scene, column, ALIGN_CENTER, sans(12), tone.ink, is_address ? _("address") : "…");
        if (is_address)
            scene_help(scene, column, _("An address"),
                       _("HotSpot has an address here; by default, that of a class or an object is "
                         "compressed to 4 bytes. "
                         "jvmscope has no HotSpot addresses, so it shows only where this one leads."));
        return;
    }
    scene_help(scene, column, _("Bytes in hexadecimal"),
               _("The lowest byte of a number comes first, as on x86 and ARM."));
    for (uint64_t i = 0; i < part->size; i++) {
        uint64_t position = part->offset % BYTES_PER_LINE + i, line = position / BYTES_PER_LINE;
        Rect cell = {column.x + (float)(position % BYTES_PER_LINE) * table->byte_width,
                     column.y + (float)line * line_height(scene), table->byte_width, line_height(scene)};
        draw_box(scene->list, rect_inset(cell, 1, 1), style);
        put_text(scene, cell, ALIGN_CENTER, mono(table->byte_width >= 22 ? 13 : 11), tone.ink,
                 format(scene, "%02x", byte_at(table, part, i)));
    }
}

/* ---- Meanings ---- */

static void draw_term(Scene *scene, Rect row, const char *term, const char *help, const char *value,
                      Color color) {
    scene_help(scene, row, term, help);
    if (measure(scene, code_font(row), value) + measure(scene, note_font(row), term) + 8 <= row.width)
        take_right(scene, &row, code_font(row), color, value);
    put_text(scene, row, ALIGN_LEFT, fitting(scene, note_font(row), 10.5F, term, row.width),
             scene->theme->muted, term);
}

static void draw_value(const Table *table, Rect row, const ObjectPart *part) {
    Scene *scene = table->scene;
    Cell cell = {.place = place_of(table->object, part), .value = value_of(table->object, part)};
    const char *name = part->field ? part->field->name : format(scene, "[%d]", part->index);
    const char *type = part->field ? keep(scene, spell_type(part->field->descriptor)) : _("element");
    scene_help(scene, row, format(scene, "%s %s", type, name),
               format(scene, _("It takes %s, at offset %s of the object."),
                      keep(scene, spell_size(part->size)), format_count(scene, part->offset)));
    draw_field(scene, row, name, cell, 0);
    if (value_object(cell.value)) scene_on_click(scene, row, open_object(value_object(cell.value)));
}

static void draw_meaning(const Table *table, Rect row, const ObjectPart *part) {
    Scene *scene = table->scene;
    const Theme *theme = scene->theme;
    const ModelObject *object = table->object;
    const char *size = keep(scene, spell_size(part->size));
    switch (part->kind) {
    case PART_MARK_WORD:
        draw_term(scene, row, _("mark word"), mark_word_help(), describe_lock(table->word.lock), theme->text);
        break;
    case PART_CLASS_POINTER:
        if (table->leads_to_table)
            highlight_row(scene, row, key_of("class pointer in use", 0), theme->touch.wash);
        draw_term(
            scene, row, row.width >= 170 ? _("class pointer") : _("class"),
            _("The class pointer leads to the class in metaspace, and so to its vtable. Click to open it."),
            object->class->short_name, tone_of(table, part).ink);
        scene_on_click(scene, row, open_class(object->class));
        break;
    case PART_LENGTH:
        draw_term(scene, row, _("length"), _("An array's header also holds the number of its elements."),
                  format(scene, "%d", object->length), theme->text);
        break;
    case PART_MORE_ELEMENTS:
        draw_term(scene, row, _("more elements"), _("The middle of a long array is folded."), size,
                  theme->muted);
        break;
    case PART_VM_FIELD:
        draw_term(
            scene, row, part->field->name,
            _("HotSpot adds this field for its own use. Java code cannot see it, and jvmscope does not have "
              "HotSpot's value."),
            size, theme->muted);
        break;
    case PART_PADDING: draw_term(scene, row, _("padding"), padding_help(), size, theme->muted); break;
    default: draw_value(table, row, part);
    }
}

/* ---- The panel ---- */

static void draw_part(const Table *table, Rect rect, const ObjectPart *part) {
    Scene *scene = table->scene;
    draw_begin(scene->list, (Group){.key = key_of("part", part->offset), .rect = rect});
    Rect first_line = {rect.x, rect.y, rect.width, line_height(scene)};
    take_number(scene, &first_line, part->offset, table->object->size);
    cut_left(&rect, first_line.x - rect.x - 2);
    draw_bytes(table, cut_left(&rect, BYTES_PER_LINE * table->byte_width), part);
    cut_left(&rect, GAP);
    draw_meaning(table, rect_inset(cut_top(&rect, line_height(scene)), 0, 0.5F), part);
    draw_end(scene->list);
}

/* Cuts as much off `rest` as the table needs, up to `most`. */
static void take_table(Scene *scene, Rect *rest, const Topic *topic, float most) {
    const ModelObject *object = topic->object;
    Table table = {scene, object, mark_word_of(scene->model, object), rest->width >= 320 ? 27 : 19,
                   topic->call.route >= ROUTE_VTABLE &&
                       scene_touches(scene, (Place){.kind = PLACE_OBJECT, .object = object->id})};
    const Place *element = topic_touched(scene, PLACE_ELEMENT);
    g_autoptr(GArray) parts = object_layout(
        scene->model, object, element && element->object == object->id ? (int32_t)element->index : 0);
    Scrolling scrolling = {.pane = PANE_BYTES, .row = line_height(scene)};
    for (size_t i = 0; i < parts->len; i++) {
        const ObjectPart *part = &g_array_index(parts, ObjectPart, i);
        float top = scrolling.height;
        scrolling.height += (float)lines_of(part) * line_height(scene);
        if (is_touched(&table, part)) scrolling.focus = (Span){top, scrolling.height};
    }
    Rect area = cut_top(rest, MIN(scrolling.height, floorf(most / line_height(scene)) * line_height(scene)));
    Rect content = scroll_begin(scene, area, scrolling);
    for (size_t i = 0; i < parts->len; i++) {
        const ObjectPart *part = &g_array_index(parts, ObjectPart, i);
        Rect rect = cut_top(&content, (float)lines_of(part) * line_height(scene));
        if (scene_shows(scene, rect_inset(rect, 0, 1))) draw_part(&table, rect, part);
    }
    scroll_end(scene);
}

static void draw_choices(Scene *scene, Rect row, const GPtrArray *objects, const ModelObject *open) {
    scene_help(scene, take_left(scene, &row, sans(12.5F), scene->theme->muted, _("In this frame")),
               _("The objects of the running method"),
               _("Click one to see its bytes, or click any reference."));
    for (size_t i = 0; i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        const char *label = keep(scene, spell_object_id(object->id));
        Tone tone = object_tone(scene, object);
        float width = measure(scene, mono_bold(12), label) + 14;
        if (width + (i + 1 < objects->len ? 16 : 0) > row.width) {
            put_text(scene, row, ALIGN_LEFT, sans(12.5F), scene->theme->muted, "…");
            return;
        }
        Rect chip = cut_left(&row, width);
        cut_left(&row, 4);
        draw_begin(scene->list, (Group){.key = key_of("choice", object->id), .rect = chip});
        draw_box(scene->list, chip, object == open ? outlined(tone, 6) : filled(tone.wash, 6));
        put_text(scene, chip, ALIGN_CENTER, mono_bold(12), tone.ink, label);
        draw_end(scene->list);
        object_tooltip(scene, chip, object);
        scene_on_click(scene, chip, open_object(object->id));
    }
}

static void draw_title(Scene *scene, Rect row, const ModelObject *object) {
    if (scene->view->selected == object->id) take_follow_button(scene, &row, open_object(object->id));
    object_tooltip(scene, row, object);
    take_left(scene, &row, mono_bold(14), object_tone(scene, object).ink,
              keep(scene, spell_object_id(object->id)));
    take_left(scene, &row, mono_bold(14), scene->theme->text, keep(scene, spell_object_type(object)));
    const char *size = keep(scene, spell_size(object->size));
    bool is_garbage = scene_reach(scene, object) == REACH_GARBAGE;
    const char *note = format(scene, is_garbage ? _("%s of garbage in %s") : _("%s in %s"), size,
                              spell_space(object->space));
    put_note(scene, row, sans(13), scene->theme->muted,
             measure(scene, sans(13), note) <= row.width ? note : size);
}

static void draw_contents(Scene *scene, Rect rest, const Topic *topic) {
    const ModelObject *object = topic->object;
    g_autoptr(GPtrArray) at_hand = topic_objects_at_hand(scene);
    if (at_hand->len && rest.height >= 300) {
        Rect row = cut_bottom(&rest, CHOICES_HEIGHT);
        draw_choices(scene, cut_bottom(&row, 22), at_hand, object);
    }
    bool has_room = rest.height >= MARK_WORD_HEIGHT + GAP + 4 * line_height(scene);
    take_table(scene, &rest, topic, rest.height - (has_room ? MARK_WORD_HEIGHT + GAP : 0));
    cut_top(&rest, GAP);
    if (has_room) draw_mark_word(scene, cut_top(&rest, MARK_WORD_HEIGHT), object);
}

void object_panel(Scene *scene, const Topic *topic, Rect area) {
    Rect title,
        inside = panel_begin(scene, area, _("Object"),
                             _("One object as it lies in HotSpot's heap, with each part's offset and bytes. "
                               "It is the one that the step concerns, until you click another."),
                             &title);
    name_panel(scene, "object");
    if (topic->object) {
        draw_title(scene, title, topic->object);
        draw_contents(scene, inside, topic);
    } else {
        put_hint(scene, inside, _("An object's bytes appear here once the program has made one."));
    }
    draw_end(scene->list);
}
