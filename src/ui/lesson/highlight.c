/* Every kind finds its place by the keys of the picture's groups, so no panel knows about lessons. */
#include "ui/lesson/highlight.h"

#include "classfile/modified_utf8.h"
#include "model/classes/lookup.h"
#include "ui/lesson/ring.h"
#include "ui/panels/tracing/tracing.h"
#include "ui/views/tables.h"
#include "ui/widgets/frame_card.h"

enum { MOST_NUMBER = UINT16_MAX };

typedef enum { TAKES_NOTHING, TAKES_NAME, TAKES_NUMBERS } Argument;

struct HighlightKind {
    const char *word;
    Argument argument;
    Rect (*find)(Scene *scene, const Highlight *highlight);
    const char *group; /* with the next, the key that find_group looks for */
    uint64_t number;
};

/* ---- Finding the place ---- */

/* Only what can be seen counts: a row may have scrolled half out of its pane. */
static Rect rect_of(const Scene *scene, Key key) {
    const DrawList *list = scene->list;
    const Group *group = draw_list_find(list, key);
    if (!group) return (Rect){0};
    for (size_t i = 0; i < list->items->len; i++) {
        const Item *item = draw_list_item(list, i);
        if (draw_list_group(list, item->group) == group) return rect_intersect(group->rect, item->clip);
    }
    return group->rect;
}

/* Without the room that an object's group keeps for tags above and below its box. */
static Rect card_of(const Scene *scene, Key key) {
    Rect rect = rect_of(scene, key);
    for (size_t i = 0; i < scene->list->items->len; i++) {
        const Item *item = draw_list_item(scene->list, i);
        if (draw_list_group(scene->list, item->group)->key != key) continue;
        return item->kind == ITEM_BOX && item->rect.width >= rect.width - 1 ? rect_intersect(rect, item->rect)
                                                                            : rect;
    }
    return rect;
}

static Rect find_range(const Scene *scene, const Highlight *highlight, Key (*key_at)(Key, uint64_t),
                       Key base) {
    Rect rect = {0};
    for (uint64_t number = highlight->first; number <= highlight->last; number++)
        rect = rect_union(rect, rect_of(scene, key_at(base, number)));
    return rect;
}

static Key key_of_line(Key file, uint64_t line) {
    return key_with(key_with(file, line), 0);
}

static Rect find_lines(Scene *scene, const Highlight *highlight) {
    const char *file = scene->code ? scene->frame->method->owner->file->source_file : NULL;
    if (!file) return (Rect){0};
    return find_range(scene, highlight, key_of_line, key_of(keep(scene, modified_utf8_to_utf8(file)), 0));
}

static Rect find_instructions(Scene *scene, const Highlight *highlight) {
    if (!scene->code) return (Rect){0};
    return find_range(scene, highlight, key_with, key_of("instruction", scene->frame->method->id));
}

static Rect find_offsets(Scene *scene, const Highlight *highlight) {
    return find_range(scene, highlight, key_with, g_str_hash("part"));
}

static Rect find_regions(Scene *scene, const Highlight *highlight) {
    return find_range(scene, highlight, key_with, g_str_hash("region"));
}

static Rect find_frame(Scene *scene, const Highlight *highlight) {
    if (!scene->thread || highlight->first >= scene->thread->depth) return (Rect){0};
    return rect_of(scene, frame_key(scene, model_top_frame(scene->thread) - highlight->first));
}

static Rect find_object(Scene *scene, const Highlight *highlight) {
    Variable variable;
    if (!model_find_variable(scene->model, highlight->name, &variable)) return (Rect){0};
    Rect node = rect_of(scene, tracing_node_key(value_object(variable.value)));
    return rect_is_empty(node) ? card_of(scene, object_key(value_object(variable.value))) : node;
}

static Rect find_variable(Scene *scene, const Highlight *highlight) {
    Variable variable;
    if (!model_find_variable(scene->model, highlight->name, &variable)) return (Rect){0};
    Scene of_its_thread = *scene;
    of_its_thread.thread = variable.thread;
    return rect_of(scene, location_key(&of_its_thread, variable.place));
}

static Rect find_class(Scene *scene, const Highlight *highlight) {
    const ModelClass *class = model_find_class(scene->model, highlight->name);
    if (!class) return (Rect){0};
    return rect_of(scene, location_key(scene, (Location){.kind = LOCATION_CLASS, .class_id = class->id}));
}

static Rect find_constant(Scene *scene, const Highlight *highlight) {
    if (!scene->frame) return (Rect){0};
    Location place = {LOCATION_CONSTANT, .index = (uint32_t)highlight->first,
                      .class_id = scene->frame->method->owner->id};
    return rect_of(scene, location_key(scene, place));
}

static Rect find_loader(Scene *scene, const Highlight *highlight) {
    const ModelLoader *loader = model_find_loader(scene->model, highlight->name);
    return loader ? rect_of(scene, key_of("loader", loader->id)) : (Rect){0};
}

static Rect find_thread(Scene *scene, const Highlight *highlight) {
    const ModelThread *thread = model_find_thread(scene->model, highlight->name);
    return thread ? rect_of(scene, key_of("thread", thread->id)) : (Rect){0};
}

static Rect find_space(Scene *scene, const Highlight *highlight) {
    return rect_of(scene, key_of("space", model_find_space(scene->model, highlight->name)));
}

static Rect find_landmark(Scene *scene, const Highlight *highlight) {
    return rect_of(scene, landmark_key(highlight->name));
}

static Rect find_group(Scene *scene, const Highlight *highlight) {
    return rect_of(scene, key_of(highlight->kind->group, highlight->kind->number));
}

/* ---- The kinds ---- */

static const HighlightKind kinds[] = {
    {"line", TAKES_NUMBERS, .find = find_lines},
    {"instruction", TAKES_NUMBERS, .find = find_instructions},
    {"constant", TAKES_NUMBERS, .find = find_constant},
    {"frame", TAKES_NUMBERS, .find = find_frame},
    {"offset", TAKES_NUMBERS, .find = find_offsets},
    {"region", TAKES_NUMBERS, .find = find_regions},
    {"object", TAKES_NAME, .find = find_object},
    {"variable", TAKES_NAME, .find = find_variable},
    {"class", TAKES_NAME, .find = find_class},
    {"loader", TAKES_NAME, .find = find_loader},
    {"thread", TAKES_NAME, .find = find_thread},
    {"eden", .find = find_space},
    {"s0", .find = find_space},
    {"s1", .find = find_space},
    {"from", .find = find_space},
    {"to", .find = find_space},
    {"old", .find = find_space},
    {"runtime", .find = find_space},
    {"stack", .find = find_landmark},
    {"native-stack", .find = find_landmark},
    {"pauses", .find = find_landmark},
    {"work-done", .find = find_landmark},
    {"footprint", .find = find_landmark},
    {"locals", .find = find_landmark},
    {"replaced", .find = find_landmark},
    {"operands", .find = find_landmark},
    {"dynamic-link", .find = find_landmark},
    {"return-address", .find = find_landmark},
    {"store-buffers", .find = find_landmark},
    {"choices", .find = find_landmark},
    {"pc", .find = find_group, "program counter", 0},
    {"card-table", .find = find_group, "card table", 0},
    {"mark-word", .find = find_group, "mark word", 0},
    {"fields", .find = find_group, "section", PANE_FIELDS},
    {"methods", .find = find_group, "section", PANE_METHODS},
    {"vtable", .find = find_group, "section", PANE_VTABLE},
    {"itables", .find = find_group, "section", PANE_ITABLES},
    {"load", .find = find_group, "stage", STAGE_LOAD},
    {"verify", .find = find_group, "stage", STAGE_VERIFY},
    {"prepare", .find = find_group, "stage", STAGE_PREPARE},
    {"resolve", .find = find_group, "stage", STAGE_RESOLVE},
    {"initialize", .find = find_group, "stage", STAGE_INITIALIZE},
};

static const HighlightKind whole_panel = {.find = find_landmark};

const char *highlight_word(size_t index) {
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].argument == TAKES_NOTHING && index-- == 0) return kinds[i].word;
    return NULL;
}

/* ---- Parsing ---- */

static bool parse_range(Highlight *highlight, Error *error) {
    g_auto(GStrv) ends = g_strsplit(highlight->name, "-", 2);
    return (ends[0] && g_ascii_string_to_unsigned(ends[0], 10, 0, MOST_NUMBER, &highlight->first, NULL) &&
            g_ascii_string_to_unsigned(ends[1] ? ends[1] : ends[0], 10, highlight->first, MOST_NUMBER,
                                       &highlight->last, NULL)) ||
           error_set(error, _("\"%s\" needs a number after it, or a range such as 5-9."),
                     highlight->kind->word);
}

static bool refuse(const char *text, Error *error) {
    static const char *const arguments[] = {"", " NAME", " N"};
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_string_append_printf(list, "%s%s%s", i ? ", " : "", kinds[i].word, arguments[kinds[i].argument]);
    return error_set(error, _("\"%s\" cannot be highlighted. Name a panel, or one of these: %s."), text,
                     list->str);
}

bool highlight_parse(const char *text, Highlight *highlight, Error *error) {
    const char *space = strchr(text, ' ');
    g_autofree char *word = g_strndup(text, strcspn(text, " "));
    *highlight = (Highlight){.kind = &whole_panel, .name = space ? space + 1 : text};
    if (lone_panel_named(text)) return true;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!g_str_equal(kinds[i].word, word) || (kinds[i].argument == TAKES_NOTHING) != !space) continue;
        highlight->kind = &kinds[i];
        return kinds[i].argument != TAKES_NUMBERS || parse_range(highlight, error);
    }
    return refuse(text, error);
}

/* ---- Drawing ---- */

static Key ring_key(size_t index) {
    return key_of("highlight", index);
}

Rect highlight_place(Scene *scene, const Highlight *highlight) {
    return highlight->kind->find(scene, highlight);
}

Key highlight_key(const Scene *scene, const Highlight *highlight) {
    Variable variable;
    if (highlight->kind->find == find_object && model_find_variable(scene->model, highlight->name, &variable))
        return object_key(value_object(variable.value));
    return landmark_key(highlight->name);
}

void highlights_draw(Scene *scene, const Highlight *highlights, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Rect rect = highlight_place(scene, &highlights[i]);
        if (!rect_is_empty(rect)) ring_draw(scene, ring_key(i), rect);
    }
}

const Group *highlight_ring(const Picture *picture, size_t index) {
    return draw_list_find(picture->list, ring_key(index));
}

/* ---- Concealing ---- */

static bool is_in_word(char character) {
    return g_ascii_isalnum(character) || character == '#' || character == '_';
}

/* Not the 15 of 150, #15 or 1.15. */
static bool is_whole_word(const char *text, const char *start, const char *end) {
    bool follows_digits = start - text > 1 && strchr(".,", start[-1]) && g_ascii_isdigit(start[-2]);
    bool leads_digits = *end && strchr(".,", *end) && g_ascii_isdigit(end[1]);
    return (start == text || !is_in_word(start[-1])) && !is_in_word(*end) && !follows_digits && !leads_digits;
}

static void conceal_word(Scene *scene, Item *item, const char *word) {
    for (const char *at = strstr(item->text, word); at; at = strstr(at + 1, word)) {
        if (!is_whole_word(item->text, at, at + strlen(word))) continue;
        int start = (int)(at - item->text);
        item->text = format(scene, "%.*s?%s", start, item->text, at + strlen(word));
        item->rect.width = measure(scene, item->font, item->text);
        at = item->text + start;
    }
}

static void conceal_in(Scene *scene, Rect area, char **words) {
    Rect source = rect_of(scene, landmark_key("source")), bytecode = rect_of(scene, landmark_key("bytecode"));
    bool spares_code = rect_is_empty(area);
    for (size_t i = 0; i < scene->list->items->len; i++) {
        Item *item = draw_list_item(scene->list, i);
        Position center = rect_center(item->rect);
        bool is_meant = spares_code ? !rect_contains(source, center) && !rect_contains(bytecode, center)
                                    : rect_contains(area, center);
        for (char **word = words; item->kind == ITEM_TEXT && is_meant && *word; word++)
            conceal_word(scene, item, *word);
    }
}

void concealment_apply(Scene *scene, const Concealment *concealment) {
    if (!concealment->words) return;
    bool has_place = false;
    for (size_t i = 0; i < concealment->place_count; i++) {
        Rect area = highlight_place(scene, &concealment->places[i]);
        if (rect_is_empty(area)) continue;
        conceal_in(scene, area, concealment->words);
        has_place = true;
    }
    if (!has_place) conceal_in(scene, (Rect){0}, concealment->words);
}
