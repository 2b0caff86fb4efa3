#include "export/pair_shots.h"

#include "export/film.h"
#include "ui/pages/page_parts.h"

void pair_shots_clear(PairShots *shots) {
    for (size_t side = 0; side < SIDES; side++) {
        g_clear_pointer(&shots->pictures[side], picture_free);
        g_clear_pointer(&shots->aftermaths[side], picture_free);
        aftermath_note(&shots->coming[side], NULL);
    }
}

/* A screen that is only good for pictures: it borrows all that it has. */
static Screen half_of(const Screen *whole, const View *view, const Canvas *half) {
    Screen screen = *whole;
    screen.canvas = (Canvas *)half;
    screen.whole = whole;
    screen.view = *view;
    screen.view.hides_header = true;
    return screen;
}

float pair_shots_scale(const Screen *whole) {
    if (pair_sides_area(whole, &whole->view).height == 0) return screen_scale(whole);
    Screen half =
        half_of(whole, &whole->view,
                &(Canvas){.width = whole->canvas->width / 2, .height = whole->canvas->height * 2 / 3});
    return screen_scale(&half);
}

void pair_shots_note(PairShots *shots, size_t side, const Model *model) {
    aftermath_note(&shots->coming[side], model && model->phase == MODEL_AT_STEP ? model : NULL);
    if (model) shots->noted_steps[side] = model->step;
}

void pair_shots_take(PairShots *shots, size_t side, const Screen *whole, const View *view, Session *session) {
    float height = pair_sides_area(whole, &whole->view).height * screen_scale(whole);
    Canvas half = {.width = whole->canvas->width / 2, .height = (int)height};
    Screen screen = half_of(whole, view, &half);
    g_autoptr(Picture) before = g_steal_pointer(&shots->pictures[side]);
    g_clear_pointer(&shots->aftermaths[side], picture_free);
    if (half.height <= 0) return;
    if (before && session_model(session)->step == shots->noted_steps[side] + 1)
        shots->aftermaths[side] = aftermath_picture(&shots->coming[side], before, &screen, session);
    shots->pictures[side] = screen_picture(&screen, session);
}

Picture *pair_shots_picture(const PairShots *shots, const Screen *whole, Session *const sessions[SIDES],
                            size_t leader, bool is_aftermath) {
    if (is_aftermath && !shots->aftermaths[0] && !shots->aftermaths[1]) return NULL;
    Rect area = pair_sides_area(whole, &whole->view);
    Scene scene = screen_scene(whole);
    draw_box(scene.list, screen_bounds(whole), filled(scene.theme->background, 0));
    for (size_t side = 0; side < SIDES; side++) {
        const Picture *own =
            is_aftermath && shots->aftermaths[side] ? shots->aftermaths[side] : shots->pictures[side];
        if (own)
            draw_list_take_in(scene.list, own->list, (Position){side ? area.width / 2 : 0, area.y}, side);
    }
    g_autoptr(Picture) frame = pair_frame_picture(whole, &whole->view, sessions, leader);
    draw_list_take_in(scene.list, frame->list, (Position){0}, SIDES);
    return scene.picture;
}
