#include "app/room/show.h"

#include "app/lesson/presenter.h"

Front front_of(const Screen *screen, const Picture *picture) {
    float scale = screen_scale(screen);
    Rect caret = picture->caret;
    return (Front){screen->canvas,
                   &screen->view,
                   picture_action_at(picture, screen->view.pointer).kind != ACTION_NONE,
                   {caret.x * scale, caret.y * scale, caret.width * scale, caret.height * scale}};
}

Show *show_open(const Options *options, Error *error) {
    if (options->lesson.names) return presenter_new(options, error);
    return program_show_new(options, error);
}
