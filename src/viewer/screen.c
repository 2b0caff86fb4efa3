#include "viewer/screen.h"

#include "base/data_path.h"
#include "model/heap/census.h"
#include "model/tools/tools.h"
#include "ui/pages/page_parts.h"
#include "ui/window.h"
#include "viewer/anonymous.h"

#define HELP_DELAY 0.45

static bool load_theme(const char *relative_path, Theme *theme, Error *error) {
    g_autofree char *path = data_path(relative_path);
    return theme_load(path, theme, error);
}

PictureOptions picture_options_default(OpenFonts *open_fonts, const RecorderType *recorder) {
    static const Display pixels = {canvas_new, canvas_free, paint, canvas_copy, .scale = 0};
    return (PictureOptions){.theme = "light",
                            .statics = "hotspot",
                            .width = 1600,
                            .height = 900,
                            .zoom = 1,
                            .display = &pixels,
                            .open_fonts = open_fonts,
                            .recorder = recorder};
}

Screen *screen_new(const PictureOptions *options, Error *error) {
    g_autoptr(Screen) screen = g_new0(Screen, 1);
    screen->options = *options;
    screen->help_time = INFINITY;
    screen->canvas = options->display->new_canvas(options->width, options->height);
    view_init(&screen->view);
    screen->view.kind = options->view;
    screen->view.hides_header = options->display->has_controls;
    screen->view.follows_specification = strcmp(options->statics, "specification") == 0;
    screen->view.questions.tool = tool_named(options->tool);
    screen->view.questions.shows_census = options->live != NULL;
    screen->view.questions.census_kind =
        g_strcmp0(options->live, "site") == 0 ? CENSUS_BY_SITE : CENSUS_BY_CLASS;
    screen->view.is_dark = strcmp(options->theme, "dark") == 0;
    screen->view.is_full_screen = options->is_full_screen;
    screen->view.lone_panel = options->panel;
    screen->view.zoom = (float)options->zoom;
    if (options->speed > 0 || options->is_film) screen->view.transport.speed = options->speed;

    if (!load_theme("assets/themes/light.json", &screen->light, error)) return NULL;
    if (!load_theme("assets/themes/dark.json", &screen->dark, error)) return NULL;
    screen->fonts = options->open_fonts(error);
    return screen->fonts ? g_steal_pointer(&screen) : NULL;
}

void screen_free(Screen *screen) {
    if (!screen) return;
    fonts_free(screen->fonts);
    screen->options.display->free_canvas(screen->canvas);
    view_clear(&screen->view);
    g_free(screen);
}

void screen_resize(Screen *screen, int width, int height) {
    screen->options.display->free_canvas(screen->canvas);
    screen->canvas = screen->options.display->new_canvas(MAX(width, 1), MAX(height, 1));
}

/* A part of the window is as large in scale as the whole, as far as it has room. */
float screen_scale(const Screen *screen) {
    if (screen->options.display->scale > 0) return screen->options.display->scale;
    const Canvas *canvas = screen->canvas, *window = screen->whole ? screen->whole->canvas : canvas;
    return MIN(view_scale(&screen->view, window->width, window->height),
               view_scale(&(View){.zoom = INFINITY}, canvas->width, canvas->height));
}

Rect screen_bounds(const Screen *screen) {
    float scale = screen_scale(screen);
    return (Rect){0, 0, (float)screen->canvas->width / scale, (float)screen->canvas->height / scale};
}

void screen_apply(Screen *screen, Action action) {
    View *view = &screen->view;
    float zoom = view->zoom, scale = screen_scale(screen);
    do view_apply(view, action);
    while (action.kind == ACTION_ZOOM_OUT && view->zoom > LEAST_WINDOW_ZOOM && screen_scale(screen) == scale);
    if (action.kind == ACTION_ZOOM_IN && screen_scale(screen) == scale) view->zoom = zoom;
}

const Theme *screen_theme(const Screen *screen) {
    return screen->view.is_dark ? &screen->dark : &screen->light;
}

static const char *const *find_source(void *session, const ModelClass *class) {
    return session_source(session, class);
}

/* This is all that a picture learns of a session. */
Picture *screen_picture(const Screen *screen, Session *session) {
    const Model *model = session_model(session);
    const ModelClass *shown = model_source_class(model);
    const Error *failure = session_error(session);
    g_auto(Description) description = session_description(session);
    description_make_anonymous(&description);
    g_autofree char *anonymous =
        failure && screen->is_recorded ? anonymous_message(failure->message, session_options(session)) : NULL;
    Subject subject = {.model = model,
                       .title = description.title,
                       .flags = description.flags,
                       .failure = anonymous ? anonymous
                                  : failure ? failure->message
                                            : NULL,
                       .source = shown ? session_source(session, shown) : NULL,
                       .find_source = find_source,
                       .sources = session,
                       .java_command = description.java_command,
                       .is_scale_model = description.is_scale_model,
                       .is_recording = session_is_recording(session),
                       .horizon = session_horizon(session),
                       .is_seeking = session_seek_progress(session) >= 0,
                       .seek_progress = session_seek_progress(session)};
    return picture_new(&subject, &screen->view, screen_theme(screen), &screen->fonts->ruler,
                       screen_bounds(screen));
}

Scene screen_scene(const Screen *screen) {
    return page_begin(&screen->view, screen_theme(screen), &screen->fonts->ruler, screen_bounds(screen));
}

static void paint_list(Screen *screen, const DrawList *list) {
    screen->options.display->paint(screen->canvas, list, screen->fonts, screen_scale(screen));
}

void screen_paint(Screen *screen, const Picture *picture) {
    paint_list(screen, picture->list);
}

void screen_put(Screen *screen, const Screen *part, int left, int top) {
    screen->options.display->copy(screen->canvas, part->canvas, left, top);
}

/* ---- Time ---- */

void animation_show(Animation *animation, Picture *picture, uint64_t step, double now, double duration) {
    if (duration > 0) {
        animation_end_motion(animation);
        animation->previous = g_steal_pointer(&animation->picture);
        animation->start = now;
        animation->duration = duration;
        if (step != animation->step + 1) picture_cancel_travels(animation->previous);
    }
    picture_free(animation->picture);
    animation->picture = picture;
    animation->step = step;
    animation->needs_paint = true;
}

void animation_end_motion(Animation *animation) {
    g_clear_pointer(&animation->previous, picture_free);
}

void animation_clear(Animation *animation) {
    picture_free(animation->picture);
    picture_free(animation->previous);
}

bool screen_animate(Screen *screen, Animation *animation, double now) {
    if (!animation->previous && !animation->needs_paint) return false;
    if (now >= animation->start + animation->duration || screen->options.display->reduces_motion)
        animation_end_motion(animation);
    g_autoptr(DrawList) moving = NULL;
    if (animation->previous)
        moving = picture_between(animation->previous, animation->picture,
                                 (float)((now - animation->start) / animation->duration),
                                 screen_theme(screen), &screen->fonts->ruler);
    paint_list(screen, moving ? moving : animation->picture->list);
    animation->needs_paint = false;
    return true;
}

void screen_note_input(Screen *screen, InputKind kind, double now) {
    screen->view.pointer.has_rested = false;
    screen->help_time = kind == INPUT_MOVE ? now + HELP_DELAY : INFINITY;
}

bool screen_pointer_settles(Screen *screen, double now) {
    if (now < screen->help_time) return false;
    screen->help_time = INFINITY;
    screen->view.pointer.has_rested = true;
    return true;
}
