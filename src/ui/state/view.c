#include "ui/state/view.h"

#define USUAL_WIDTH 1600.0F
#define USUAL_HEIGHT 900.0F
#define LONE_PANEL_SCALE 1.5F
#define LEAST_WIDTH 680.0F
#define LEAST_HEIGHT 500.0F

enum { FRAMES_PER_CLICK = 25 };

static const double speeds[] = {0.25, 0.5, 1, 1.5, 2, 4, 8, 16, 60, 250, 1000, 1e4, 1e5, 1e6, INFINITY};
static const double zooms[] = {0.5, 0.625, 0.75, 0.875, 1, 1.125, 1.25, 1.5, 1.75, 2, 2.5, 3};

#define AS_ROW(CONSTANT, name, key, heap, ...) {#name, heap},
static const struct {
    const char *name;
    HeapLook heap_look;
} views[] = {VIEWS(AS_ROW)};

const char *view_name(ViewKind kind) {
    return views[kind].name;
}

HeapLook view_heap_look(ViewKind kind) {
    return views[kind].heap_look;
}

/* ---- Features ---- */

static void init_jump_form(View *view) {
    view->transport.jump.text = g_string_new(NULL);
}

static void clear_jump_form(View *view) {
    g_string_free(view->transport.jump.text, true);
    g_free(view->transport.jump.problem);
}

static void open_jump_form(View *view, Action action) {
    if (action.kind != ACTION_JUMP) return;
    view->transport.jump.is_open = true;
    view->input.is_typing = view->heap_form.is_open = false;
    g_string_truncate(view->transport.jump.text, 0);
    g_clear_pointer(&view->transport.jump.problem, g_free);
}

static bool is_jump_form_open(const View *view) {
    return view->transport.jump.is_open;
}

static bool close_jump_form(View *view) {
    bool was_open = is_jump_form_open(view);
    view->transport.jump.is_open = false;
    return was_open;
}

static const ViewFeature jump_form_feature = {init_jump_form, clear_jump_form, open_jump_form,
                                              close_jump_form, .takes_text = is_jump_form_open};

/* Esc closes the first that has something open. */
static const ViewFeature *const features[] = {
    &jump_form_feature, &outcome_table_feature, &debugging_feature, &questions_feature, &diagram_feature,
};

static bool close_feature(View *view) {
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (features[i]->close && features[i]->close(view)) return true;
    return false;
}

bool view_takes_text(const View *view) {
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (features[i]->takes_text && features[i]->takes_text(view)) return true;
    return view->input.is_typing || view->text_box;
}

/* ---- The whole ---- */

void view_init(View *view) {
    *view = (View){.zoom = 1,
                   .pointer.dragged = PANE_COUNT,
                   .transport.speed = 1.5,
                   .unfolded = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                   .transport.breakpoints = breakpoints_new(),
                   .input.typed = g_string_new(NULL),
                   .input.composed = g_string_new(NULL)};
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (features[i]->init) features[i]->init(view);
}

void view_clear(View *view) {
    g_free(view->recording.notice);
    heap_form_clear(&view->heap_form);
    g_array_unref(view->transport.breakpoints);
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (features[i]->clear) features[i]->clear(view);
    g_hash_table_unref(view->unfolded);
    g_string_free(view->input.typed, true);
    g_string_free(view->input.composed, true);
}

bool view_is_unfolded(const View *view, Key key) {
    return g_hash_table_contains(view->unfolded, &key);
}

static void toggle_fold(View *view, Key key) {
    if (!g_hash_table_remove(view->unfolded, &key))
        g_hash_table_add(view->unfolded, g_memdup2(&key, sizeof key));
    view->just_unfolded = key;
}

/* A click selects and opens an object, and a second one undoes both. */
static void select_object(View *view, ObjectId id) {
    bool is_open = view_is_unfolded(view, object_key(id));
    view->selected = is_open ? 0 : id;
    toggle_fold(view, object_key(id));
}

static void toggle_choice(uint32_t *chosen, uint32_t id) {
    *chosen = *chosen == id ? 0 : id;
}

static double next_notch(const double *notches, size_t count, double value, bool goes_up) {
    for (size_t i = 0; i < count; i++) {
        double notch = notches[goes_up ? i : count - 1 - i];
        if (goes_up ? notch > value : notch < value) return notch;
    }
    return value;
}

static void close_topmost(View *view) {
    if (view->shows_keys)
        view->shows_keys = false;
    else if (close_feature(view))
        return;
    else if (view->heap_form.is_open)
        view->heap_form.is_open = false;
    else if (view->recording.state == RECORDING_CHOOSING)
        view->recording.state = RECORDING_IDLE;
    else if (view->recording.notice)
        g_clear_pointer(&view->recording.notice, g_free);
    else if (view->input.is_typing)
        view->input.is_typing = false;
    else if (view->lone_panel)
        view->lone_panel = 0;
    else
        view_fold_all(view);
}

static void show_view(View *view, ViewKind kind) {
    view->kind = kind;
    view->lone_panel = 0;
}

void view_apply(View *view, Action action) {
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++)
        if (action.kind == view_action(kind)) show_view(view, kind);
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (features[i]->apply) features[i]->apply(view, action);
    switch (action.kind) {
    case ACTION_FASTER:
    case ACTION_SLOWER:
        view->transport.speed =
            next_notch(speeds, G_N_ELEMENTS(speeds), view->transport.speed, action.kind == ACTION_FASTER);
        break;
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
        view->zoom = (float)next_notch(zooms, G_N_ELEMENTS(zooms), view->zoom, action.kind == ACTION_ZOOM_IN);
        break;
    case ACTION_ZOOM_RESET: view->zoom = 1; break;
    case ACTION_THEME: view->is_dark = !view->is_dark; break;
    case ACTION_FULL_SCREEN: view->is_full_screen = !view->is_full_screen; break;
    case ACTION_ENLARGE: view->lone_panel = view->lone_panel ? 0 : action.subject; break;
    case ACTION_DROP_BREAKPOINT:
        if (action.subject < view->transport.breakpoints->len)
            g_array_remove_index(view->transport.breakpoints, action.subject);
        break;
    case ACTION_KEYS: view->shows_keys = !view->shows_keys; break;
    case ACTION_TYPE: view->input.is_typing = !view->input.is_closed; break;
    case ACTION_CLOSE: close_topmost(view); break;
    case ACTION_SELECT: select_object(view, (ObjectId)action.subject); break;
    case ACTION_STATICS: view->follows_specification = !view->follows_specification; break;
    case ACTION_THREADS_PAGE:
        view->turns_threads_page ^= view->kind == VIEW_THREADS;
        show_view(view, VIEW_THREADS);
        break;
    case ACTION_PLACE_STATICS: view->follows_specification = action.subject; break;
    case ACTION_OPEN_CLASS: toggle_choice(&view->opened_class, (ClassId)action.subject); break;
    case ACTION_OPEN_OBJECT: toggle_choice(&view->selected, (ObjectId)action.subject); break;
    case ACTION_UNFOLD: toggle_fold(view, action.subject); break;
    case ACTION_ADJUST_SETTING:
        heap_form_adjust(&view->heap_form, (Setting)action.subject, (int)action.index);
        break;
    case ACTION_MORE_FRAMES: view->extra_frames += FRAMES_PER_CLICK; break;
    case ACTION_OPEN_REGION:
        view->opened_region =
            (OpenedRegion){action.index >= 0, (uint32_t)action.subject, (size_t)MAX(action.index, 0)};
        break;
    case ACTION_ZOOM_SPACE:
        view->space_zooms[action.subject] = (SpaceZoom){action.index >= 0, (size_t)MAX(action.index, 0)};
        break;
    default: break;
    }
}

void view_complain(View *view, const char *text) {
    g_free(view->recording.notice);
    view->recording.notice = g_strdup(text);
    view->recording.has_failed = true;
}

void view_follow(View *view) {
    view->just_unfolded = 0;
    for (Pane pane = 0; pane < PANE_COUNT; pane++) view->scrolls[pane].is_held = false;
}

void view_fold_all(View *view) {
    view->selected = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (features[i]->reset) features[i]->reset(view);
    view->opened_class = 0;
    view->extra_frames = 0;
    view->opened_region = (OpenedRegion){0};
    g_hash_table_remove_all(view->unfolded);
    memset(view->space_zooms, 0, sizeof view->space_zooms);
}

float view_scale(const View *view, int width, int height) {
    float fitted = MIN((float)width / USUAL_WIDTH, (float)height / USUAL_HEIGHT);
    float natural = MAX(1, view->lone_panel ? fitted * LONE_PANEL_SCALE : fitted);
    return MIN(natural * view->zoom, MIN((float)width / LEAST_WIDTH, (float)height / LEAST_HEIGHT));
}

uint64_t track_step_at(const Track *track, float x) {
    double steps = round(clamp((x - track->x) / MAX(track->width, 1), 0, 1) * (double)track->length);
    return steps >= (double)(track->last_step - track->first_step) ? track->last_step
                                                                   : track->first_step + (uint64_t)steps;
}
