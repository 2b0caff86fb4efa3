#include "ui/widgets/object_card.h"

#include "model/state/library.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/tricolour.h"
#include "ui/widgets/value_cell.h"

#define PADDING 9.0F

enum {
    FOLDED_ROWS = 5,
    FOLDED_FIELDS = 6,
    OPEN_ROWS = 16,
    PAGE_ROWS = 8,
    SUMMARY_LENGTH = 60,
    KEY_LENGTH = 12,
    SAMPLED_ELEMENTS = 64
};

typedef enum { ROW_FIELD, ROW_SUMMARY, ROW_ELEMENTS, ROW_GAP } RowKind;

typedef struct {
    RowKind kind;
    const char *label;
    Cell cell;      /* of a field; the first of a row of elements */
    int32_t across; /* how many elements a row has room for */
    Key page_key;   /* of a gap: what a click on it toggles, or 0 */
} Row;

/* A card's rows, while they are being listed. */
typedef struct {
    Scene *scene;
    const ModelObject *object;
    bool is_open;
    uint32_t page; /* how often the user has asked for more */
    GArray *rows;
} Contents;

static const Location *touched_place_in(const Scene *scene, const ModelObject *object, LocationKind kind) {
    const GArray *touched = scene->explanation->touched;
    for (size_t i = 0; i < touched->len; i++) {
        const Location *place = &g_array_index(touched, Location, i);
        if (place->object == object->id && place->kind == kind) return place;
    }
    return NULL;
}

bool object_is_open(const Scene *scene, const ModelObject *object) {
    if (view_is_unfolded(scene->view, object_key(object->id))) return true;
    return !object->class->is_user && touched_place_in(scene, object, LOCATION_FIELD);
}

static Key page_key(ObjectId id, uint32_t page) {
    return key_with(key_of("page of card", id), page);
}

bool object_is_paged(const Scene *scene, const ModelObject *object) {
    return view_is_unfolded(scene->view, page_key(object->id, 0));
}

/* ---- What a card lists ---- */

static void add_row(Contents *contents, Row row) {
    row.cell.holder = row.cell.place.object = contents->object->id;
    g_array_append_val(contents->rows, row);
}

/* A click on it turns the page. */
static void add_gap(Contents *contents, uint64_t count) {
    Scene *scene = contents->scene;
    if (count)
        add_row(contents, (Row){.kind = ROW_GAP,
                                .label = format(scene, _("… %s more"), format_count(scene, count)),
                                .page_key = page_key(contents->object->id, contents->page)});
}

/* Of `count` rows, those on the page that the user has turned to; `usual` are shown without that. */
static Range turn_to_page(Contents *contents, uint64_t count, uint64_t usual, uint64_t per_row) {
    Scene *scene = contents->scene;
    if (!contents->page || count <= usual) return (Range){0, MIN(count, usual)};
    uint64_t first = usual + MIN(contents->page - 1, (count - usual - 1) / PAGE_ROWS) * PAGE_ROWS;
    add_row(contents, (Row){.kind = ROW_GAP,
                            .label = format(scene, _("… %s before"), format_count(scene, first * per_row)),
                            .page_key = page_key(contents->object->id, contents->page - 1)});
    return (Range){first, MIN(first + PAGE_ROWS, count)};
}

static bool shows_field(const Contents *contents, const ModelField *field) {
    return contents->is_open || field->owner->is_user || field->owner->is_hidden;
}

static void list_fields(Contents *contents) {
    const GPtrArray *fields = contents->object->class->fields;
    uint64_t count = 0, position = 0, hidden = 0;
    for (size_t i = 0; i < fields->len; i++) count += shows_field(contents, fields->pdata[i]);
    Range shown = turn_to_page(contents, count, contents->is_open ? 2 * OPEN_ROWS : FOLDED_FIELDS, 1);
    for (size_t i = 0; i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        Location place = {.kind = LOCATION_FIELD, .index = field->offset, .object = contents->object->id};
        if (!shows_field(contents, field) || position++ < shown.start) continue;
        if (position > shown.end && !scene_touches(contents->scene, place))
            hidden++;
        else
            add_row(contents, (Row){.label = field->name,
                                    .cell = {.place = place,
                                             .value = model_field(contents->object, field),
                                             .is_minor = g_str_has_prefix(field->name, "this$")}});
    }
    add_gap(contents, hidden);
}

static void list_items(Contents *contents, uint32_t count) {
    Scene *scene = contents->scene;
    Range shown = turn_to_page(contents, count, count > FOLDED_ROWS ? FOLDED_ROWS - 1 : FOLDED_ROWS, 1);
    g_autoptr(GArray) items = library_items_from(scene->model, contents->object, (size_t)shown.start,
                                                 (size_t)(shown.end - shown.start));
    if (count == 0) add_row(contents, (Row){.kind = ROW_GAP, .label = _("empty")});
    for (uint32_t i = 0; i < items->len; i++) {
        LibraryItem item = g_array_index(items, LibraryItem, i);
        uint32_t index = (uint32_t)shown.start + i;
        const ModelObject *key = model_object(scene->model, value_object(item.key));
        const char *label = format_summary(scene, key, KEY_LENGTH);
        if (!label)
            label = item.key.type == SLOT_UNSET ? format(scene, "[%u]", index)
                                                : keep(scene, spell_value(item.key));
        add_row(contents, (Row){.label = label, .cell = {.place.index = index, .value = item.value}});
    }
    add_gap(contents, count - shown.start - items->len);
}

static float index_width(Scene *scene, const ModelObject *array) {
    return measure(scene, mono(FIELD_FONT_SIZE - 1.5F), format(scene, "[%d]", array->length - 1)) + 2;
}

/* Numbers stand side by side, as far as the widest allows. A reference needs a row for its arrow. */
static int32_t elements_across(Scene *scene, const ModelObject *array, float width, int32_t touched) {
    if (descriptor_is_reference(array->class->element)) return 1;
    size_t longest = 2;
    int32_t half = SAMPLED_ELEMENTS / 2;
    const int32_t starts[] = {0, array->length - half, touched - half / 2};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        for (int32_t index = MAX(starts[i], 0); index < array->length && index - starts[i] < half; index++) {
            g_autofree char *text = spell_value(model_element(array, index));
            longest = MAX(longest, strlen(text));
        }
    }
    float cell = measure(scene, mono(FIELD_FONT_SIZE), "0") * (float)longest + 7;
    return MAX(1, (int32_t)((width - 2 * PADDING - index_width(scene, array)) / cell));
}

static void add_elements(Contents *contents, int32_t first, int32_t across) {
    Cell cell = {.place = {.kind = LOCATION_ELEMENT, .index = (uint32_t)first},
                 .value = model_element(contents->object, first)};
    add_row(contents, (Row){across > 1 ? ROW_ELEMENTS : ROW_FIELD, format(contents->scene, "[%d]", first),
                            cell, .across = across});
}

/* A long array shows its first rows, its last, and the one that the step touches. */
static void list_elements(Contents *contents, float width) {
    const ModelObject *array = contents->object;
    const Location *place = touched_place_in(contents->scene, array, LOCATION_ELEMENT);
    int32_t known = model_known_length(array);
    int32_t touched = place && place->index < (uint32_t)known ? (int32_t)place->index : 0;
    int32_t across = elements_across(contents->scene, array, width, touched);
    int32_t rows = known ? (known - 1) / across + 1 : 0, most = contents->is_open ? OPEN_ROWS : FOLDED_ROWS;
    int32_t touched_row = touched / across, head = rows <= most ? rows : most - 2;
    if (contents->page && head < rows) {
        Range shown = turn_to_page(contents, (uint64_t)rows, (uint64_t)head, (uint64_t)across);
        for (uint64_t row = shown.start; row < shown.end; row++)
            add_elements(contents, (int32_t)row * across, across);
        add_gap(contents, (uint64_t)MAX(0, array->length - (int64_t)shown.end * across));
        return;
    }
    if (touched_row >= head && touched_row < rows - 1) head -= 2;
    for (int32_t row = 0; row < rows; row++) {
        int32_t next = row < head ? row : row <= touched_row ? touched_row : rows - 1;
        add_gap(contents, (uint64_t)(next - row) * (uint64_t)across);
        row = next;
        add_elements(contents, row * across, across);
    }
    add_gap(contents, (uint64_t)(array->length - known));
}

static GArray *list_rows(Scene *scene, const ModelObject *object, float width) {
    Contents contents = {scene, object, object_is_open(scene, object), 0,
                         g_array_new(false, false, sizeof(Row))};
    while (view_is_unfolded(scene->view, page_key(object->id, contents.page))) contents.page++;
    if (object->length >= 0) {
        list_elements(&contents, width);
        return contents.rows;
    }
    const char *summary = format_summary(scene, object, SUMMARY_LENGTH);
    if (summary) add_row(&contents, (Row){.kind = ROW_SUMMARY, .label = summary});
    int32_t item_count = contents.is_open ? -1 : library_item_count(scene->model, object);
    if (item_count >= 0) list_items(&contents, (uint32_t)item_count);
    list_fields(&contents);
    return contents.rows;
}

float object_card_height(Scene *scene, const ModelObject *object, float width) {
    g_autoptr(GArray) rows = list_rows(scene, object, width);
    return BLOCK_HEIGHT + (rows->len ? (float)rows->len * FIELD_HEIGHT + 4 : 0);
}

/* ---- Drawing ---- */

static void draw_elements(Scene *scene, Rect rect, const ModelObject *array, Row row) {
    put_text(scene, cut_left(&rect, index_width(scene, array)), ALIGN_LEFT, mono(FIELD_FONT_SIZE - 1.5F),
             scene->theme->comment, row.label);
    float pitch = rect.width / (float)row.across;
    for (int32_t i = 0; i < row.across && row.cell.place.index < (uint32_t)array->length;
         i++, row.cell.place.index++) {
        row.cell.value = model_element(array, (int32_t)row.cell.place.index);
        draw_element(scene, cut_left(&rect, pitch), row.cell);
    }
}

static void draw_gap(Scene *scene, Rect rect, Row row) {
    put_text(scene, rect, ALIGN_CENTER, sans(12),
             row.page_key ? scene->theme->accent.ink : scene->theme->comment, row.label);
    if (!row.page_key) return;
    scene_on_click(scene, rect, (Action){.kind = ACTION_UNFOLD, .subject = row.page_key});
    scene_help(scene, rect, _("Folded"), _("Click to see more of it. Esc folds it again."));
}

static void draw_rows(Scene *scene, Rect card, const ModelObject *object, bool is_garbage) {
    const Theme *theme = scene->theme;
    g_autoptr(GArray) rows = list_rows(scene, object, card.width);
    Rect rest = rect_inset(card, PADDING, 0);
    cut_top(&rest, BLOCK_HEIGHT - 1);
    for (size_t i = 0; i < rows->len; i++) {
        Row row = g_array_index(rows, Row, i);
        Rect rect = cut_top(&rest, FIELD_HEIGHT);
        row.cell.is_faded = is_garbage;
        switch (row.kind) {
        case ROW_FIELD: draw_field(scene, rect, row.label, row.cell, PADDING); break;
        case ROW_ELEMENTS: draw_elements(scene, rect, object, row); break;
        case ROW_GAP: draw_gap(scene, rect, row); break;
        case ROW_SUMMARY:
            put_text(scene, rect, ALIGN_LEFT, mono(FIELD_FONT_SIZE),
                     is_garbage ? theme->garbage.ink : theme->text, row.label);
            break;
        }
    }
}

/* What matters most about the object, besides its name. */
static const char *note_on(Scene *scene, const ModelObject *object, Shape shape) {
    Reach reach = scene_reach(scene, object);
    if (is_leaked(scene, object)) return _("leaked");
    if (reach != REACH_STRONG) return reach == REACH_WEAK ? _("weak") : _("garbage");

    if (shape == SHAPE_CHIP) return NULL;
    const char *summary = shape == SHAPE_BLOCK ? format_summary(scene, object, KEY_LENGTH) : NULL;
    return summary ? summary : format_size(scene, object->size);
}

static void draw_title(Scene *scene, Rect row, const ModelObject *object, Color ink, Color text,
                       const char *note) {
    Font font = mono_bold(row.width < 100 ? 11.5F : 13);
    Rect number = put_text(scene, row, ALIGN_LEFT, font, ink, format_id(scene, object->id));
    cut_left(&row, number.width + 6);
    const char *type = keep(scene, spell_object_type(object));
    if (note && measure(scene, fitting(scene, font, 0.88F * font.size, type, 0), type) +
                        measure(scene, sans(11.5F), note) + 8 <=
                    row.width)
        take_right(scene, &row, sans(11.5F), scene->theme->muted, note);
    if (row.width > 20) put_fitted(scene, row, ALIGN_LEFT, font, 11, text, type);
}

static void draw_forwarding(Scene *scene, Rect rect, const ModelObject *object, Shape shape) {
    Color ink = space_tone(scene, object->space).ink;
    const char *space = spell_space(scene->model, object->space);
    draw_begin(scene->list, (Group){.key = key_of("forwarding pointer", object->id), .rect = rect});
    draw_box(scene->list, rect, dashed((Color){0}, ink, 7));
    const char *number = format_id(scene, object->id);
    const char *text = format(scene, _("%s forwarded to %s"), number, space);
    if (shape == SHAPE_CHIP || measure(scene, medium(12), text) > rect.width - 8)
        text = format(scene, "%s → %s", number, space);
    put_text(scene, rect_inset(rect, 4, 0), ALIGN_CENTER, medium(12), ink, text);
    draw_end(scene->list);
    scene_help(scene, rect, _("Forwarding pointer"),
               _("The object has been copied. Its old header now holds the new address, so that other "
                 "references to it can be corrected."));
}

static void offer_target(Scene *scene, Rect rect, const ModelObject *object) {
    float y = rect.y + BLOCK_HEIGHT / 2, right = rect_right(rect);
    ArrowTarget target = {{{{rect.x - 2, y}, {rect.x - 13, y}}, {{right + 2, y}, {right + 13, y}}},
                          object->id};
    if (rect_contains(scene->list->clip, (Position){rect.x, y})) g_array_append_val(scene->targets, target);
}

static bool is_about_to_move(const Scene *scene, const ModelObject *object) {
    return model_is_at(scene->model, EVENT_GC_MOVE) && scene->model->current.gc_move.object == object->id;
}

/* A tag on the upper edge, where even a long name leaves room. */
static void draw_age(Scene *scene, Rect card, const ModelObject *object, Color ink) {
    bool is_moving = is_about_to_move(scene, object);
    const char *text = is_moving ? scene->explanation->formula : NULL;
    if (!text && scene_role(scene, object->space) != ROLE_SURVIVOR) return;
    if (!text) text = format(scene, _("age %u"), object->age);
    draw_edge_tag(scene, rect_inset(card, 7, -9), is_moving ? scene->theme->touch.ink : ink, text);
}

static Style style_of(const Scene *scene, const ModelObject *object, Color ink) {
    const Theme *theme = scene->theme;
    Reach reach = scene_reach(scene, object);
    Style style = reach == REACH_STRONG
                      ? outlined((Tone){ink, theme->panel}, 7)
                      : dashed(reach == REACH_WEAK ? theme->panel : theme->garbage.wash, ink, 7);
    style.stroke_width = 1.3F;
    if (touched_place_in(scene, object, LOCATION_OBJECT)) {
        style.fill = theme->touch.wash;
        style.stroke = theme->touch.ink;
        style.stroke_width = 2;
    }
    return style;
}

void draw_object(Scene *scene, Rect rect, const ModelObject *object, SpaceId space, Shape shape) {
    if (!scene_shows(scene, rect)) return;
    scene_add_card(scene, rect);
    if (object->space != space) {
        draw_forwarding(scene, rect, object, shape);
        return;
    }
    Color ink = object_tone(scene, object).ink;
    bool is_garbage = scene_reach(scene, object) == REACH_GARBAGE;
    begin_object(scene, rect, object->id, is_about_to_move(scene, object));
    draw_box(scene->list, rect, style_of(scene, object, ink));
    object_tooltip(scene, rect, object);
    draw_path_ring(scene, rect, object->id, 7);
    bool is_open_already =
        object->id != scene->view->selected && view_is_unfolded(scene->view, object_key(object->id));
    scene_on_click(scene, rect,
                   is_open_already ? ask_action(ASK_OBJECT, object->id)
                                   : (Action){.kind = ACTION_SELECT, .subject = object->id});
    Rect title = rect_inset((Rect){rect.x, rect.y, rect.width, MIN(rect.height, BLOCK_HEIGHT)},
                            shape == SHAPE_CHIP ? 6 : PADDING, 0);
    draw_title(scene, title, object, ink, is_garbage ? ink : scene->theme->text,
               note_on(scene, object, shape));
    if (shape == SHAPE_CARD) draw_rows(scene, rect, object, is_garbage);
    /* Chips stand too close together for tags and arrows. */
    if (shape != SHAPE_CHIP) {
        draw_age(scene, rect, object, ink);
        draw_reference_count(scene, rect, object);
        draw_tricolour_tag(scene, rect, object);
        offer_target(scene, rect, object);
    }
    draw_end(scene->list);
}
