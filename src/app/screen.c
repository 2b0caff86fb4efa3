#include "app/screen.h"

#include "app/data_path.h"
#include "model/heap/census.h"
#include "ui/views/tables.h"

static bool load_theme(const char *relative_path, Theme *theme, Error *error) {
    g_autofree char *path = data_path(relative_path);
    return theme_load(path, theme, error);
}

Screen *screen_new(const Options *options, Error *error) {
    const PictureOptions *picture = &options->picture;
    g_autoptr(Screen) screen = g_new0(Screen, 1);
    screen->options = options;
    screen->canvas = canvas_new(picture->width, picture->height);
    view_init(&screen->view);
    screen->view.kind = picture->view;
    screen->view.follows_specification = strcmp(picture->statics, "specification") == 0;
    screen->view.questions.shows_census = picture->live != NULL;
    screen->view.questions.census_kind =
        g_strcmp0(picture->live, "site") == 0 ? CENSUS_BY_SITE : CENSUS_BY_CLASS;
    screen->view.is_dark = strcmp(picture->theme, "dark") == 0;
    screen->view.is_full_screen = picture->is_full_screen;
    screen->view.lone_panel = lone_panel_key(options->record.panel);
    screen->view.zoom = (float)picture->zoom;
    screen->view.transport.is_into_library = options->vm.into_library;
    if (picture->speed > 0 || (options->output && !format_is_still(options->record.format)))
        screen->view.transport.speed = picture->speed;

    if (!load_theme("assets/themes/light.json", &screen->light, error)) return NULL;
    if (!load_theme("assets/themes/dark.json", &screen->dark, error)) return NULL;
    screen->fonts = fonts_new(error);
    return screen->fonts ? g_steal_pointer(&screen) : NULL;
}

void screen_free(Screen *screen) {
    if (!screen) return;
    fonts_free(screen->fonts);
    canvas_free(screen->canvas);
    view_clear(&screen->view);
    g_free(screen);
}

void screen_resize(Screen *screen, int width, int height) {
    canvas_free(screen->canvas);
    screen->canvas = canvas_new(MAX(width, 1), MAX(height, 1));
}

/* A part of the window is as large in scale as the whole, as far as it has room. */
float screen_scale(const Screen *screen) {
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

char *screen_title(const Screen *screen) {
    g_autofree char *name = g_path_get_basename(screen->options->program);
    return g_utf8_make_valid(name, -1);
}

void screen_paint(Screen *screen, const Picture *picture) {
    paint(screen->canvas, picture->list, screen->fonts, screen_scale(screen));
}

void screen_paint_between(Screen *screen, const Picture *before, const Picture *after, float time) {
    g_autoptr(DrawList) list =
        picture_between(before, after, time, screen_theme(screen), fonts_ruler(screen->fonts));
    paint(screen->canvas, list, screen->fonts, screen_scale(screen));
}
