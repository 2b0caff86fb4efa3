/* One object, opened up. */
#include "model/heap/object_layout.h"
#include "ui/views/classes/classes_view.h"
#include "ui/widgets/value_cell.h"

#define MARK_WORD_HEIGHT 106.0F

/* ---- The mark word ---- */

#define PADDING 10.0F

enum { BIT_COUNT = 64 };

/* A run of bits with one meaning, and the box that spells it out. */
typedef struct {
    uint32_t shift, width;
    const char *title, *value, *help;
    bool is_unknown;
    float share; /* of the row of boxes */
} BitField;

static const char *mark_word_help(void) {
    return _(
        "The first 8 bytes of every object, shown as HotSpot lays them out. They hold the identity hash, the "
        "age and the state of the lock.");
}

/* "unlocked". */
static const char *describe_lock(LockBits lock) {
    static const char *const names[] = {N_("locked"), N_("unlocked"), N_("inflated"), N_("marked")};
    return _(names[lock]);
}

static const char *help_on_lock(Scene *scene, MarkWord word) {
    const ModelThread *owner = model_thread(scene->model, word.owner);
    switch (word.lock) {
    case LOCK_THIN:
        return format(
            scene,
            _("00: the thread %s holds a thin lock, which is enough as long as no thread has to wait."),
            owner ? owner->name : "");
    case LOCK_NONE: return _("01: no thread is synchronized on the object.");
    case LOCK_INFLATED:
        return _("10: the object has a real monitor with queues, whether or not it is locked now. Contention "
                 "or wait() gives it one, and so can a hash that is taken while it is locked. HotSpot takes "
                 "an idle monitor away only some time later.");
    default:
        return _("11: the collector has reached the object, and borrows its mark word until it is done.");
    }
}

static const char *binary(Scene *scene, uint64_t bits, uint32_t width) {
    char *digits = ARENA_NEW(&scene->list->arena, char, width + 1);
    for (uint32_t i = 0; i < width; i++) digits[i] = bits >> (width - 1 - i) & 1 ? '1' : '0';
    return digits;
}

static BitField displaced_bits(MarkWord word) {
    static const char *const titles[] = {[LOCK_THIN] = N_("address of a lock record"),
                                         [LOCK_INFLATED] = N_("address of the monitor"),
                                         [LOCK_COLLECTOR] = N_("for the new address")};
    return (BitField){LOCK_BITS,
                      BIT_COUNT - LOCK_BITS,
                      _(titles[word.lock]),
                      word.lock == LOCK_THIN ? _("in the owner's frame") : _("no digits to show"),
                      _("HotSpot puts an address here, and keeps the hash and the age elsewhere meanwhile. "
                        "jvmscope has no HotSpot addresses, so it shows no bits."),
                      true,
                      0.73F};
}

/* From the highest bits to the lowest. Returns how many there are. */
static size_t list_fields(Scene *scene, const ModelObject *object, MarkWord word, BitField fields[3]) {
    size_t count = 0;
    if (word.is_displaced) {
        fields[count++] = displaced_bits(word);
    } else {
        fields[count++] = (BitField){
            word.hash_shift,
            HASH_BITS,
            _("identity hash"),
            object->hash ? format(scene, "0x%x", (unsigned)object->hash) : _("none yet"),
            format(
                scene,
                _("31 bits from bit %u. They stay zero until Object.hashCode() or System.identityHashCode() "
                  "first asks for them, and then never change, wherever the object moves."),
                word.hash_shift),
            .share = 0.52F};
        fields[count++] =
            (BitField){AGE_SHIFT,
                       AGE_BITS,
                       format(scene, _("age %u"), object->age),
                       binary(scene, object->age, AGE_BITS),
                       _("How many young collections have copied it to a survivor space. With 4 bits it "
                         "cannot count past 15, so no higher threshold is ever reached."),
                       .share = 0.21F};
    }
    fields[count++] = (BitField){0,
                                 LOCK_BITS,
                                 describe_lock(word.lock),
                                 binary(scene, word.lock, LOCK_BITS),
                                 help_on_lock(scene, word),
                                 .share = 0.27F};
    return count;
}

static Rect bits_within(Rect strip, uint32_t shift, uint32_t width) {
    float pitch = strip.width / BIT_COUNT;
    return (Rect){strip.x + (float)(BIT_COUNT - shift - width) * pitch, strip.y, (float)width * pitch,
                  strip.height};
}

static void draw_bits(Scene *scene, Rect strip, MarkWord word) {
    const Theme *theme = scene->theme;
    scene_help(scene, strip, _("64 bits, the highest on the left"),
               _("A strong mark is a 1. Bits that lead to no box are not in use."));
    for (uint32_t bit = 0; bit < (word.is_displaced ? LOCK_BITS : BIT_COUNT); bit++) {
        Rect cell = bits_within(strip, bit, 1);
        draw_begin(scene->list, (Group){.key = key_of("bit", bit), .rect = cell});
        draw_box(scene->list, rect_inset(cell, 0.5F, 0),
                 filled(word.bits >> bit & 1 ? theme->text : theme->border, 1));
        draw_end(scene->list);
    }
    if (word.is_displaced)
        draw_box(scene->list, rect_inset(bits_within(strip, LOCK_BITS, BIT_COUNT - LOCK_BITS), 1, 0),
                 bordered(theme->panel, theme->border, 2));
}

static void draw_bit_field(Scene *scene, Rect box, Rect strip, const BitField *field) {
    const Theme *theme = scene->theme;
    Rect bits = rect_inset(bits_within(strip, field->shift, field->width), 0.5F, 0);
    float y = rect_bottom(strip) + 1;
    Position band[] = {
        {bits.x, y}, {rect_right(bits), y}, {rect_right(box) - 4, box.y + 1}, {box.x + 4, box.y + 1}};
    draw_begin(scene->list, (Group){.key = key_of("bit field", field->shift), .rect = box});
    draw_polygon(scene->list, band, G_N_ELEMENTS(band),
                 color_fade(theme->muted, field->shift == AGE_SHIFT ? 0.3F : 0.17F));
    draw_box(scene->list, box, bordered(theme->panel, theme->border, 6));
    scene_help(scene, box, field->title, field->help);
    Rect inside = rect_inset(box, 2, 2);
    put_fitted(scene, cut_top(&inside, 16), ALIGN_CENTER, sans(12), 10, theme->muted, field->title);
    put_fitted(scene, inside, ALIGN_CENTER, field->is_unknown ? sans(12.5F) : mono_bold(13), 10, theme->text,
               field->value);
    draw_end(scene->list);
}

static void draw_mark_word(Scene *scene, Rect area, const ModelObject *object) {
    const Theme *theme = scene->theme;
    MarkWord word = mark_word_of(scene->model, object);
    draw_begin(scene->list, (Group){.key = key_of("mark word", 0), .rect = area});
    draw_box(scene->list, area, filled(theme->inset, 8));
    Rect rest = rect_inset(area, PADDING, 0), heading = cut_top(&rest, 26);
    scene_help(scene, heading, _("Mark word"), mark_word_help());
    take_left(scene, &heading, bold(13), theme->text, _("Mark word"));
    if (!word.is_displaced)
        put_note(scene, heading, mono(12), theme->muted,
                 format(scene, "0x%016" G_GINT64_MODIFIER "x", word.bits));

    Rect strip = cut_top(&rest, 12);
    draw_bits(scene, strip, word);
    cut_top(&rest, 22);
    Rect boxes = cut_top(&rest, 38);
    BitField fields[3];
    size_t count = list_fields(scene, object, word, fields);
    for (size_t i = 0; i < count; i++) {
        Rect box = cut_left(&boxes, strip.width * fields[i].share);
        cut_right(&box, i + 1 < count ? 5 : 0);
        draw_bit_field(scene, box, strip, &fields[i]);
    }
    draw_end(scene->list);
}

/* ---- The bytes ---- */

/* One object, opened to its bytes: four to a line, beside what they mean. Where HotSpot would have an address
 * there are no digits, since this VM has none of HotSpot's addresses. */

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

static Location place_of(const ModelObject *object, const ObjectPart *part) {
    if (part->kind == PART_ELEMENT)
        return (Location){.kind = LOCATION_ELEMENT, .object = object->id, .index = (uint32_t)part->index};
    if (!part->field || part->field->access & ACC_STATIC) return (Location){LOCATION_NONE};
    return location_of_field(object->id, part->field);
}

static Value value_of(const ModelObject *object, const ObjectPart *part) {
    if (part->kind == PART_LENGTH) return value_of_integer(SLOT_INT, object->length);
    if (part->kind == PART_ELEMENT) return model_element(object, part->index);
    return part->kind == PART_FIELD ? model_field(object, part->field) : (Value){0};
}

static bool is_touched(const Table *table, const ObjectPart *part) {
    if (part->kind == PART_CLASS_POINTER) return table->leads_to_table;
    Location place = place_of(table->object, part);
    return place.kind != LOCATION_NONE && scene_touches(table->scene, place);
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
    put_fitted(scene, row, ALIGN_LEFT, note_font(row), 10.5F, scene->theme->muted, term);
}

static void draw_value(const Table *table, Rect row, const ObjectPart *part) {
    Scene *scene = table->scene;
    Cell cell = {.place = place_of(table->object, part), .value = value_of(table->object, part)};
    const char *name = part->field ? part->field->name : format(scene, "[%d]", part->index);
    const char *type = part->field ? keep(scene, spell_type(part->field->descriptor)) : _("element");
    scene_help(scene, row, format(scene, "%s %s", type, name),
               format(scene, _("It takes %s, at offset %s of the object."), format_size(scene, part->size),
                      format_count(scene, part->offset)));
    draw_field(scene, row, name, cell, 0);
    if (value_object(cell.value)) scene_on_click(scene, row, open_object(value_object(cell.value)));
}

static void draw_meaning(const Table *table, Rect row, const ObjectPart *part) {
    Scene *scene = table->scene;
    const Theme *theme = scene->theme;
    const ModelObject *object = table->object;
    const char *size = format_size(scene, part->size);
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
static void take_table(Scene *scene, Rect *rest, const ModelObject *object, float most) {
    Table table = {scene, object, mark_word_of(scene->model, object), rest->width >= 320 ? 27 : 19,
                   virtual_call_find(scene->model).route >= ROUTE_VTABLE &&
                       scene_touches(scene, (Location){.kind = LOCATION_OBJECT, .object = object->id})};
    const Location *element = topic_touched(scene, LOCATION_ELEMENT);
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
        const char *label = format_id(scene, object->id);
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
    take_left(scene, &row, mono_bold(14), object_tone(scene, object).ink, format_id(scene, object->id));
    take_left(scene, &row, mono_bold(14), scene->theme->text, keep(scene, spell_object_type(object)));
    const char *size = format_size(scene, object->size);
    bool is_garbage = scene_reach(scene, object) == REACH_GARBAGE;
    const char *note = format(scene, is_garbage ? _("%s of garbage in %s") : _("%s in %s"), size,
                              spell_space(scene->model, object->space));
    put_note(scene, row, sans(13), scene->theme->muted,
             measure(scene, sans(13), note) <= row.width ? note : size);
}

static void draw_contents(Scene *scene, Rect rest, const ModelObject *object) {
    g_autoptr(GPtrArray) at_hand = topic_objects_at_hand(scene);
    if (at_hand->len && rest.height >= 300) {
        Rect row = cut_bottom(&rest, CHOICES_HEIGHT);
        draw_choices(scene, cut_bottom(&row, 22), at_hand, object);
    }
    bool has_room = rest.height >= MARK_WORD_HEIGHT + GAP + 4 * line_height(scene);
    take_table(scene, &rest, object, rest.height - (has_room ? MARK_WORD_HEIGHT + GAP : 0));
    cut_top(&rest, GAP);
    if (has_room) draw_mark_word(scene, cut_top(&rest, MARK_WORD_HEIGHT), object);
}

void object_panel(Scene *scene, Rect area) {
    const ModelObject *object = topic_object(scene);
    Panel panel = panel_begin(scene, area, "object", _("Object"),
                              _("One object as it lies in HotSpot's heap, with each part's offset and bytes. "
                                "It is the one that the step concerns, until you click another."));
    if (object) {
        draw_title(scene, panel.header, object);
        draw_contents(scene, panel.inside, object);
    } else {
        put_hint(scene, panel.inside, _("An object's bytes appear here once the program has made one."));
    }
    draw_end(scene->list);
}
