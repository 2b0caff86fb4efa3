#include "app/page/picture_text.h"

#include "app/page/outline.h"
#include "ui/lesson/transcript.h"

enum { MOST_BUTTONS = 200, LONGEST_LABEL = 120 };

static const Zone *zone_at(const Picture *picture, size_t index) {
    return &g_array_index(picture->zones, Zone, index);
}

/* A click beside a dialog closes it. */
static bool has_dialog(const Picture *picture) {
    for (guint i = 0; i < picture->zones->len; i++)
        if (zone_at(picture, i)->action.kind == ACTION_CLOSE && !zone_at(picture, i)->label) return true;
    return false;
}

/* ---- Buttons ---- */

/* The number of zones if there is none. */
static size_t top_zone_at(const Picture *picture, Position position) {
    for (size_t i = picture->zones->len; i-- > 0;)
        if (rect_contains(zone_at(picture, i)->rect, position)) return i;
    return picture->zones->len;
}

/* A sign or a panel's title does not say by itself what a click does. */
static char *label_of_button(const Zone *zone) {
    ActionKind kind = zone->action.kind;
    if (kind == ACTION_ENLARGE) return g_strdup_printf(_("Enlarge: %s"), zone->label);
    if (kind == ACTION_ADJUST_SETTING)
        return g_strjoin(" ", _(setting_info((Setting)zone->action.subject)->label), zone->label, NULL);
    bool is_sign = g_utf8_strlen(zone->label, -1) <= 1;
    return g_strdup(is_sign && kind < ACTION_LISTED_END ? _(action_info(kind)->help) : zone->label);
}

/* The others are backgrounds, or have keys that save a stop at each line, or at each byte of a class file. */
static bool is_worth_a_button(Action action, const char *words) {
    switch (action.kind) {
    case ACTION_NONE:
    case ACTION_CLOSE:
    case ACTION_TYPE:
    case ACTION_DRAG_SCROLL:
    case ACTION_DRAG_TIMELINE:
    case ACTION_BREAK_LINE:
    case ACTION_BREAK_INSTRUCTION: return false;
    case ACTION_PAGE: return g_utf8_strlen(words, -1) > 2;
    case ACTION_ASK: return action.index != ask_action(ASK_NOTHING, 0).index;
    default: return true;
    }
}

/* The texts on which a click goes to one zone. */
typedef struct {
    GString *words; /* NULL if there are none */
    Rect first;
} Caption;

static Caption *captions_of(const Picture *picture) {
    Caption *captions = g_new0(Caption, picture->zones->len);
    bool is_covered = has_dialog(picture);
    for (size_t i = 0; i < picture->list->items->len; i++) {
        const Item *item = draw_list_item(picture->list, i);
        if (item->kind != ITEM_TEXT || (item->layer == LAYER_OVERLAY) != is_covered) continue;
        size_t index = top_zone_at(picture, rect_center(item->rect));
        if (index == picture->zones->len) continue;
        Caption *caption = &captions[index];
        if (!caption->words)
            *caption = (Caption){g_string_new(item->text), item->rect};
        else if (caption->words->len < LONGEST_LABEL)
            g_string_append_printf(caption->words, " %s", item->text);
    }
    return captions;
}

static void add_button(cJSON *buttons, const char *label, Rect rect, Position origin) {
    const float sides[] = {origin.x + rect.x, origin.y + rect.y, rect.width, rect.height};
    cJSON *button = cJSON_CreateObject();
    cJSON_AddStringToObject(button, "label", label);
    cJSON_AddItemToObject(button, "rect", cJSON_CreateFloatArray(sides, G_N_ELEMENTS(sides)));
    cJSON_AddItemToArray(buttons, button);
}

/* The page clicks in the middle of a button, where a dialog or a card's field may lie on top. */
void picture_add_buttons(cJSON *buttons, PlacedPicture placed, bool only_buttons) {
    const Picture *picture = placed.picture;
    g_autofree Caption *captions = only_buttons ? NULL : captions_of(picture);
    for (size_t i = 0, count = 0; i < picture->zones->len; i++) {
        const Zone *zone = zone_at(picture, i);
        g_autoptr(GString) words = captions ? captions[i].words : NULL;
        if (!zone->label && !(words && is_worth_a_button(zone->action, words->str) && count++ < MOST_BUTTONS))
            continue;
        bool is_on_top = top_zone_at(picture, rect_center(zone->rect)) == i;
        g_autofree char *label = zone->label ? label_of_button(zone) : g_strdup(words->str);
        if (is_on_top || words)
            add_button(buttons, label, is_on_top ? zone->rect : captions[i].first, placed.origin);
    }
}

/* ---- Panels ---- */

int compare_in_reading(Rect first, Rect second, float height) {
    const Rect places[] = {first, second};
    double ranks[2];
    for (size_t i = 0; i < 2; i++)
        ranks[i] = (places[i].y > 0.76 * height) * 1e9 + roundf(places[i].x) * 1e4 + places[i].y;
    return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1]);
}

/* The items of a panel, of which the first is its ground. */
typedef struct {
    const Item *items;
    guint count;
} PanelItems;

static int compare_panels(const void *first, const void *second, void *height) {
    return compare_in_reading(((const PanelItems *)first)->items->rect,
                              ((const PanelItems *)second)->items->rect, *(float *)height);
}

static uint32_t outermost_group(const DrawList *list, uint32_t group) {
    while (draw_list_group(list, group)->parent) group = draw_list_group(list, group)->parent;
    return group;
}

static void add_panel(cJSON *panels, const DrawList *list, PanelItems panel) {
    g_autoptr(GArray) items =
        g_array_append_vals(g_array_new(false, false, sizeof(Item)), panel.items, panel.count);
    g_auto(Transcript) transcript = transcript_of(&(DrawList){.items = items, .groups = list->groups});
    if (!transcript.title || !*transcript.lines) return;
    cJSON *lines = outline_add_line(panels, "%s", transcript.title);
    for (char **line = transcript.lines; *line; line++) outline_add_line(lines, "%s", *line);
}

/* Each is a group of the whole picture that begins with its ground. */
void picture_add_panels(cJSON *panels, const Picture *picture) {
    const DrawList *list = picture->list;
    bool is_covered = has_dialog(picture);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(PanelItems));
    for (guint first = 0, end = 0; first < list->items->len; first = end) {
        const Item *ground = draw_list_item(list, first);
        uint32_t group = outermost_group(list, ground->group);
        do end++;
        while (end < list->items->len && outermost_group(list, draw_list_item(list, end)->group) == group);
        if (!group || ground->kind != ITEM_BOX || !ground->style.fill.alpha) continue;
        if (is_covered && ground->layer != LAYER_OVERLAY) continue;
        g_array_append_vals(found, &(PanelItems){ground, end - first}, 1);
    }
    g_array_sort_with_data(found, compare_panels, &draw_list_group(list, 0)->rect.height);
    for (guint i = 0; i < found->len; i++) add_panel(panels, list, g_array_index(found, PanelItems, i));
}
