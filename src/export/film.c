#include "export/film.h"

#include "model/heap/colours.h"

/* In frames. Times are sums of many fractions, and must not miss a frame by a rounding error. */
#define TOLERANCE 1e-4

#define AFTERMATH_SHARE 0.74F /* of a motion; in the rest, the next step is announced */

static void clear_shot(void *shot) {
    picture_free(((Shot *)shot)->picture);
    picture_free(((Shot *)shot)->aftermath);
}

Film *film_new(const Screen *screen, FileFormat format) {
    int fps = screen->options.fps ? screen->options.fps : format_info(format)->usual_fps;
    Film *film = g_new(Film, 1);
    *film = (Film){.width = screen->canvas->width,
                   .height = screen->canvas->height,
                   .fps = format == FORMAT_GIF ? MIN(fps, MOST_GIF_FPS) : fps,
                   .loops = format == FORMAT_GIF,
                   .shots = g_array_new(false, false, sizeof(Shot))};
    g_array_set_clear_func(film->shots, clear_shot);
    return film;
}

void film_free(Film *film) {
    if (!film) return;
    film_note_step(film, NULL);
    g_array_unref(film->shots);
    g_free(film);
}

/* A window may be resized while it is recorded. */
static float scale_in(const Film *film, const Screen *screen) {
    return screen_scale(screen) * MIN((float)film->width / (float)screen->canvas->width,
                                      (float)film->height / (float)screen->canvas->height);
}

bool film_has_same_look(const Film *film, const Shot *shot, const Screen *screen) {
    return shot->view == screen->view.kind && shot->scale == scale_in(film, screen) &&
           memcmp(&shot->theme, screen_theme(screen), sizeof shot->theme) == 0;
}

void film_add(Film *film, const Screen *screen, Picture *picture, uint64_t step, double motion) {
    Shot shot = {picture,      NULL, *screen_theme(screen), screen->view.kind, scale_in(film, screen), step,
                 film->length, 0};
    Shot *last = film->shots->len ? film_shot(film, film->shots->len - 1) : NULL;
    if (last && last->scale == shot.scale) shot.motion = motion;
    if (last && last->step + 1 != step) picture_cancel_travels(last->picture);
    g_array_append_val(film->shots, shot);
}

void aftermath_note(Aftermath *coming, const Model *model) {
    g_clear_pointer(&coming->explanation, explanation_free);
    *coming = model ? (Aftermath){explanation_new(model), model_is_at_collector(model),
                                  .is_of_pause = model->collecting.is_active}
                    : (Aftermath){0};
}

Picture *aftermath_picture(Aftermath *coming, const Picture *before, const Screen *screen, Session *session) {
    if (!coming->explanation) return NULL;
    Screen own = *screen;
    coming->list = before->list;
    coming->proportions = before->proportions;
    own.view.aftermath = coming;
    return screen_picture(&own, session);
}

void film_note_step(Film *film, const Model *model) {
    aftermath_note(&film->coming, model);
}

Picture *film_picture_aftermath(Film *film, const Screen *screen, Session *session) {
    return film->shots->len ? aftermath_picture(&film->coming, film_shot(film, film->shots->len - 1)->picture,
                                                screen, session)
                            : NULL;
}

void film_add_aftermath(Film *film, Picture *aftermath) {
    if (aftermath) picture_cancel_travels(aftermath);
    film_shot(film, film->shots->len - 1)->aftermath = aftermath;
}

bool film_is_full(const Film *film) {
    return film->length > FILM_MOST_SECONDS || film->shots->len >= FILM_MOST_SHOTS;
}

size_t film_frames_before(const Film *film, double seconds) {
    return (size_t)MAX(0, ceil(seconds * film->fps - TOLERANCE));
}

FilmPosition film_position(const Film *film, size_t frame) {
    size_t first = 0, end = film->shots->len;
    while (end - first > 1) {
        size_t middle = (first + end) / 2;
        if (film_frames_before(film, film_shot(film, middle)->start) <= frame)
            first = middle;
        else
            end = middle;
    }
    const Shot *shot = film_shot(film, first);
    double elapsed = MAX(0, (double)frame / film->fps - shot->start);
    double frames_left = (double)film_frames_before(film, film->length) - 1 - (double)frame;
    return (FilmPosition){
        first, elapsed < shot->motion ? (float)(elapsed / shot->motion) : 1,
        film->loops && first > 0 ? (float)MAX(1 - frames_left / (FILM_LOOP_SECONDS * film->fps), 0) : 0};
}

static DrawList *in_motion(const Film *film, FilmPosition position, const Ruler *ruler) {
    const Shot *shot = film_shot(film, position.shot);
    const Picture *before = film_shot(film, position.shot - 1)->picture;
    float time = position.progress;
    if (!shot->aftermath) return picture_between(before, shot->picture, time, &shot->theme, ruler);
    if (time < AFTERMATH_SHARE)
        return picture_between(before, shot->aftermath, time / AFTERMATH_SHARE, &shot->theme, ruler);
    return picture_between(shot->aftermath, shot->picture, (time - AFTERMATH_SHARE) / (1 - AFTERMATH_SHARE),
                           &shot->theme, ruler);
}

void film_paint(const Film *film, FilmPosition position, Canvas *canvas, Fonts *fonts) {
    const Shot *shot = film_shot(film, position.shot);
    Rect whole = {0, 0, (float)canvas->width, (float)canvas->height};
    canvas_clip(canvas, whole);
    canvas_box(canvas, whole, 0, shot->theme.background, (Color){0}, 0);
    g_autoptr(DrawList) moving = position.progress < 1 ? in_motion(film, position, &fonts->ruler) : NULL;
    paint(canvas, moving ? moving : shot->picture->list, fonts, shot->scale);
    if (position.dissolved == 0) return;

    /* To glide back would look like the collector's undoing its work. */
    g_autoptr(Canvas) first = canvas_new(canvas->width, canvas->height);
    film_paint(film, (FilmPosition){.progress = 1}, first, fonts);
    canvas_dissolve(canvas, first, position.dissolved);
}
