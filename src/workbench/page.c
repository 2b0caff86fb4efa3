#include "workbench/page.h"

bool page_init(Page *page, const PerspectiveType *type, const PictureOptions *options, Choice *choice,
               Error *error) {
    *page = (Page){{type}, screen_new(options, error), .choice = choice, .is_stale = true};
    return page->screen;
}

void page_clear(Page *page) {
    picture_free(page->picture);
    screen_free(page->screen);
}

Action page_handle(Page *page, Input input, double now) {
    View *view = &page->screen->view;
    if (!page->picture) return (Action){ACTION_NONE};
    Action action = input_interpret(input, view, page->picture, screen_scale(page->screen));
    switch (action.kind) {
    case ACTION_THEME:
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
    case ACTION_ZOOM_RESET:
    case ACTION_FULL_SCREEN: screen_apply(page->screen, action); break;
    default: break;
    }
    screen_note_input(page->screen, input.kind, now);
    page->is_stale = true;
    return action;
}

bool page_is_due(Page *page, double now) {
    return page->is_stale |= screen_pointer_settles(page->screen, now);
}

void page_keep(Page *page, Scene *scene) {
    picture_free(page->picture);
    page->picture = page_end(scene);
    page->is_stale = false;
}

void page_resize(Perspective *perspective, int width, int height) {
    Page *page = (Page *)perspective;
    screen_resize(page->screen, width, height);
    page->is_stale = true;
}

double page_next_update(const Perspective *perspective) {
    const Page *page = (const Page *)perspective;
    return page->is_stale ? 0 : page->screen->help_time;
}

Front page_front(const Perspective *perspective) {
    const Page *page = (const Page *)perspective;
    return page->picture ? front_of(page->screen, page->picture)
                         : (Front){page->screen->canvas, &page->screen->view, .can_click = false};
}

bool is_start_key(uint32_t key) {
    return key == KEY_ENTER || key == KEY_F5 || key == (KEY_SHIFT | KEY_F5) || key == '.' || key == 'b';
}
