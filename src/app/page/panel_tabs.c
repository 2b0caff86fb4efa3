#include "app/page/panel_tabs.h"

#include "app/page/picture_text.h"
#include "ui/views/tables.h"

enum { LARGE_WIDTH = 1600, LARGE_HEIGHT = 1000 };

typedef struct {
    Key key;
    char *title;
    Rect rect; /* in the large window */
} Tab;

static Tab *tab_at(const PanelTabs *tabs, size_t index) {
    return &g_array_index(tabs->tabs, Tab, index);
}

static void clear_tab(void *tab) {
    g_free(((Tab *)tab)->title);
}

void panel_tabs_clear(PanelTabs *tabs) {
    if (tabs->tabs) g_array_unref(tabs->tabs);
    *tabs = (PanelTabs){0};
}

static const Tab *find_tab(const GArray *list, Key key) {
    for (guint i = 0; list && i < list->len; i++)
        if (g_array_index(list, Tab, i).key == key) return &g_array_index(list, Tab, i);
    return NULL;
}

static Picture *large_picture(const Player *player) {
    Screen large = *player_screen(player);
    float scale = screen_scale(&large);
    large.canvas = &(Canvas){.width = (int)(LARGE_WIDTH * scale), .height = (int)(LARGE_HEIGHT * scale)};
    large.view.lone_panel = large.view.questions.tool = 0;
    large.view.pointer.is_present = large.view.pointer.has_rested = false;
    return screen_picture(&large, player_session(player));
}

static int compare_places(const void *first, const void *second) {
    return compare_in_reading(((const Tab *)first)->rect, ((const Tab *)second)->rect, LARGE_HEIGHT);
}

/* The chosen one keeps its tab even when the large window has no more room for it. */
static void list_panels(PanelTabs *tabs, const Player *player) {
    g_autoptr(GArray) old = tabs->tabs;
    g_autoptr(Picture) picture = large_picture(player);
    tabs->tabs = g_array_new(false, false, sizeof(Tab));
    g_array_set_clear_func(tabs->tabs, clear_tab);
    for (guint i = 0; i < picture->zones->len; i++) {
        const Zone *zone = &g_array_index(picture->zones, Zone, i);
        Key key = zone->action.subject;
        const Group *group = zone->action.kind == ACTION_ENLARGE ? draw_list_find(picture->list, key) : NULL;
        if (group && zone->label && lone_panel_with_key(key) && !find_tab(tabs->tabs, key))
            g_array_append_vals(tabs->tabs, &(Tab){key, g_strdup(zone->label), group->rect}, 1);
    }
    if (player_screen(player)->whole)
        g_array_append_vals(tabs->tabs,
                            &(Tab){landmark_key("comparison"), g_strdup(_("Comparison")), (Rect){0}}, 1);
    const Tab *chosen = find_tab(old, tabs->chosen);
    if (chosen && !find_tab(tabs->tabs, tabs->chosen))
        g_array_append_vals(tabs->tabs, &(Tab){chosen->key, g_strdup(chosen->title), chosen->rect}, 1);
    g_array_sort(tabs->tabs, compare_places);
}

/* The source where a view begins with it, and otherwise its largest panel. */
static Key first_choice(const PanelTabs *tabs) {
    const Tab *best = NULL;
    for (guint i = 0; i < tabs->tabs->len; i++) {
        const Tab *tab = tab_at(tabs, i);
        if (tabs->view == VIEW_OVERVIEW && tab->key == landmark_key("source")) return tab->key;
        if (!best || tab->rect.width * tab->rect.height > best->rect.width * best->rect.height) best = tab;
    }
    return best ? best->key : landmark_key("source");
}

/* A new size has all drawn anew and without motion, on both sides of a comparison. */
static void show_panel(Perspective *shown, const Player *player, Key key, bool is_compact) {
    View *view = &player_screen(player)->view;
    view->lone_panel = key;
    view->hides_caption = is_compact;
    const Canvas *canvas = shown->type->front(shown).canvas;
    shown->type->resize(shown, canvas->width, canvas->height);
}

/* The panel that answers the user's question, as in why_panel; or 0. */
static Key asked_panel(const View *view) {
    return view->selected ? landmark_key("life") : view->questions.shows_census ? landmark_key("live") : 0;
}

/* The panel that the run has just come to need, or else the chosen one. 0 if that has been closed. A tap on
 * an object stays beside its arrows. */
static Key wanted_panel(const PanelTabs *tabs, const View *view) {
    Key asked = asked_panel(view);
    if (view->input.is_typing && !tabs->was_typing) return landmark_key("console"); /* it has the prompt */
    if (asked != tabs->asked &&
        (asked == landmark_key("live") || (tabs->asked && tabs->chosen == tabs->asked)))
        return asked;
    if (view->turns_threads_page != tabs->turned_page) return 0;
    return view->lone_panel || tabs->view != view->kind ? view->lone_panel : tabs->chosen;
}

void panel_tabs_fit(PanelTabs *tabs, Perspective *shown, const Player *player) {
    const Screen *screen = player_screen(player);
    const View *view = &screen->view;
    if (!screen->options.display->is_compact) {
        if (tabs->tabs) show_panel(shown, player, 0, false);
        panel_tabs_clear(tabs);
        return;
    }
    if (player_model(player)->phase == MODEL_KEYFRAME) return;
    tabs->chosen = wanted_panel(tabs, view);
    tabs->view = view->kind;
    tabs->asked = asked_panel(view);
    tabs->turned_page = view->turns_threads_page;
    tabs->was_typing = view->input.is_typing;
    if (tabs->tabs && view->lone_panel && view->lone_panel == tabs->chosen) return;
    list_panels(tabs, player);
    if (!tabs->chosen) tabs->chosen = first_choice(tabs);
    show_panel(shown, player, tabs->chosen, true);
}

void panel_tabs_choose(PanelTabs *tabs, Perspective *shown, const Player *player, size_t index) {
    if (!tabs->tabs || index >= tabs->tabs->len) return;
    tabs->chosen = tab_at(tabs, index)->key;
    show_panel(shown, player, tabs->chosen, true);
}

void panel_tabs_describe(PanelTabs *tabs, const Player *player, cJSON *state) {
    if (tabs->tabs && player_is_at_rest(player)) list_panels(tabs, player);
    cJSON *panels = cJSON_AddArrayToObject(state, "panels");
    for (guint i = 0; tabs->tabs && i < tabs->tabs->len; i++) {
        cJSON *panel = cJSON_CreateObject();
        cJSON_AddStringToObject(panel, "label", tab_at(tabs, i)->title);
        cJSON_AddBoolToObject(panel, "isChosen", tab_at(tabs, i)->key == tabs->chosen);
        cJSON_AddItemToArray(panels, panel);
    }
}
