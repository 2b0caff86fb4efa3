#include "viewer/perspective.h"

Front front_of(Screen *screen, const Picture *picture) {
    float scale = screen_scale(screen);
    Rect caret = picture->caret;
    return (Front){screen->canvas,
                   &screen->view,
                   picture_action_at(picture, screen->view.pointer.position).kind != ACTION_NONE,
                   {caret.x * scale, caret.y * scale, caret.width * scale, caret.height * scale}};
}

void take_looks(View *view, const View *source) {
    view->is_dark = source->is_dark;
    view->zoom = source->zoom;
    view->is_full_screen = source->is_full_screen;
}
