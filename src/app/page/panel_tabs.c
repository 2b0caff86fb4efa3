#include "app/page/panel_tabs.h"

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
    large.view.lone_panel = 0;
    large.view.pointer.is_present = large.view.pointer.has_rested = false;
    return screen_picture(&large, player_session(player));
}

/* Column by column, and then the bars at the bottom. */
static int compare_places(const void *first, const void *second) {
    const Rect *places[] = {&((const Tab *)first)->rect, &((const Tab *)second)->rect};
    double ranks[2];
    for (size_t i = 0; i < 2; i++)
        ranks[i] = (places[i]->y > 0.76 * LARGE_HEIGHT) * 1e9 + roundf(places[i]->x) * 1e4 + places[i]->y;
    return (ranks[0] > ranks[1]) - (ranks[0] < ranks[1]);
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

static void show_panel(Player *player, Key key, bool is_compact, double now) {
    View *view = &player_screen(player)->view;
    view->lone_panel = key;
    view->hides_caption = is_compact;
    player_act(player, (Action){ACTION_NONE}, now); /* which has the picture drawn anew */
}

void panel_tabs_fit(PanelTabs *tabs, Player *player, double now) {
    const Screen *screen = player_screen(player);
    const View *view = &screen->view;
    if (!screen->options.display->is_compact) {
        if (tabs->tabs) show_panel(player, 0, false, now);
        panel_tabs_clear(tabs);
        return;
    }
    bool begins_typing = view->input.is_typing && !tabs->was_typing;
    tabs->was_typing = view->input.is_typing;
    if (begins_typing)
        show_panel(player, tabs->chosen = landmark_key("console"), true, now); /* it has the prompt */
    if ((tabs->tabs && view->lone_panel) || player_model(player)->phase == MODEL_KEYFRAME) return;
    if (tabs->view != view->kind || view->lone_panel) tabs->chosen = view->lone_panel;
    tabs->view = view->kind;
    list_panels(tabs, player);
    if (view->questions.shows_census && !tabs->showed_census) tabs->chosen = landmark_key("live");
    tabs->showed_census = view->questions.shows_census;
    if (!tabs->chosen) tabs->chosen = first_choice(tabs);
    show_panel(player, tabs->chosen, true, now);
}

void panel_tabs_choose(PanelTabs *tabs, Player *player, size_t index, double now) {
    if (!tabs->tabs || index >= tabs->tabs->len) return;
    tabs->chosen = tab_at(tabs, index)->key;
    show_panel(player, tabs->chosen, true, now);
    const Canvas *canvas = player_screen(player)->canvas;
    player_resize(player, canvas->width, canvas->height); /* which ends any motion */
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
