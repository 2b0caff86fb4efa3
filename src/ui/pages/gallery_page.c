#include "ui/pages/gallery_page.h"

#define USUAL_CARD_WIDTH 290.0F
#define CARD_GAP 18.0F
#define CARD_PADDING 8.0F
#define SHELF_TITLE_HEIGHT 54.0F
#define COURSES_HEIGHT 58.0F

/* ---- Cards ---- */

/* Until its thumbnail is there, a card shows the outline of the Overview. */
static void draw_placeholder(Scene *scene, Rect area) {
    const Theme *theme = scene->theme;
    const Tone spaces[] = {theme->eden, theme->survivor, theme->old};
    draw_box(scene->list, area, filled(theme->background, THUMBNAIL_RADIUS));
    Rect rest = rect_inset(area, area.width * 0.2F, area.height * 0.24F);
    draw_box(scene->list, cut_left(&rest, rest.width * 0.3F),
             filled(color_fade(theme->accent.ink, 0.16F), 5));
    cut_left(&rest, 5);
    float height = (rest.height + 5) / 3;
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        Rect space = row_at(rest, height, i);
        draw_box(scene->list, cut_top(&space, height - 5), filled(color_fade(spaces[i].ink, 0.16F), 5));
    }
}

static void take_start_chip(Scene *scene, Rect *row) {
    Rect chip = cut_right(row, roundf(measure(scene, medium(12.5F), _("Enter starts")) + 18));
    draw_box(scene->list, chip, filled(scene->theme->accent.ink, chip.height / 2));
    put_text(scene, chip, ALIGN_CENTER, medium(12.5F), scene->theme->on_accent, _("Enter starts"));
    cut_right(row, 8);
}

static void draw_card_text(Scene *scene, Rect rest, const GalleryEntry *entry, size_t number,
                           bool is_chosen) {
    const Theme *theme = scene->theme;
    Rect row = cut_top(&rest, 22);
    if (is_chosen) {
        take_start_chip(scene, &row);
    } else if (entry->stop_count) {
        take_right(scene, &row, sans(12.5F), theme->muted,
                   format(scene, ngettext("%zu stop", "%zu stops", entry->stop_count), entry->stop_count));
    }
    put_text(scene, row, ALIGN_LEFT, medium(12.5F), theme->accent.ink,
             entry->kind == ENTRY_LESSON ? format(scene, _("Lesson %zu"), number) : entry->chapter);
    put_fitted(scene, cut_top(&rest, 28), ALIGN_LEFT, bold(17), 13, theme->text, entry->title);
    Font font = fitting_paragraph(scene, sans(14), 12, entry->summary, rest);
    rest.height = MIN(rest.height, paragraph_height(scene, font, entry->summary, rest.width) + 2);
    put_paragraph(scene, rest, ALIGN_LEFT, font, theme->muted, entry->summary);
}

static void draw_card(Scene *scene, const GalleryPage *page, size_t index, size_t number) {
    const Theme *theme = scene->theme;
    const GalleryEntry *entry = &page->entries[index];
    bool is_chosen = index == page->chosen, is_lit = is_chosen || scene_is_pointed_at(scene, entry->place);
    Style ground = bordered(theme->panel, is_lit ? theme->accent.ink : theme->border, 12);
    if (is_chosen) {
        ground.stroke_width = 2.5F;
        draw_box(scene->list, rect_inset(entry->place, -4, -4),
                 filled(color_fade(theme->accent.ink, 0.2F), 16));
    }
    draw_box(scene->list, entry->place, ground);
    scene_on_click(scene, entry->place, page_action(GALLERY_START, index));
    draw_placeholder(scene, entry->thumbnail_place);
    Rect rest = entry->place;
    cut_top(&rest, CARD_PADDING + entry->thumbnail_place.height);
    draw_card_text(scene, rect_inset(rest, 14, 7), entry, number, is_chosen);
}

/* ---- Shelves: the cards of one chapter ---- */

typedef struct {
    size_t columns;
    float card_width, thumbnail_height, row_height;
} Grid;

typedef struct {
    size_t first, count;
    const char *title;
    size_t chapter; /* its number; 0 for the demos */
} Shelf;

static Grid grid_for(float width) {
    Grid grid = {.columns = (size_t)MAX(2, roundf(width / (USUAL_CARD_WIDTH + CARD_GAP) + 0.1F))};
    grid.card_width = floorf((width + CARD_GAP) / (float)grid.columns - CARD_GAP);
    grid.thumbnail_height = roundf((grid.card_width - 2 * CARD_PADDING) / THUMBNAIL_ASPECT);
    float text_height = grid.card_width < USUAL_CARD_WIDTH ? 132 : 120;
    grid.row_height = CARD_PADDING + grid.thumbnail_height + text_height + CARD_GAP;
    return grid;
}

/* The entries of one kind. */
static Shelf shelf_of(const GalleryPage *page, EntryKind kind) {
    Shelf shelf = {0};
    for (size_t i = 0; i < page->count; i++) {
        shelf.first += page->entries[i].kind < kind;
        shelf.count += page->entries[i].kind == kind;
    }
    return shelf;
}

/* Each chapter of the course has a shelf, and all the demos share one. The first comes after none, and after
 * the last comes an empty one. */
static Shelf shelf_after(const GalleryPage *page, Shelf before) {
    size_t first = before.count ? before.first + before.count : shelf_of(page, ENTRY_LESSON).first;
    Shelf demos = shelf_of(page, ENTRY_DEMO);
    if (first == page->count) return (Shelf){0};
    if (first == demos.first) return (Shelf){first, demos.count, _("Demos"), 0};
    Shelf shelf = {first, 0, page->entries[first].chapter, before.chapter + 1};
    while (first + shelf.count < demos.first &&
           g_str_equal(page->entries[first + shelf.count].chapter, shelf.title))
        shelf.count++;
    return shelf;
}

static Shelf first_shelf(const GalleryPage *page) {
    return shelf_after(page, (Shelf){0});
}

static float shelf_height(Shelf shelf, Grid grid) {
    size_t rows = (shelf.count + grid.columns - 1) / grid.columns;
    return SHELF_TITLE_HEIGHT + (float)rows * grid.row_height;
}

static void draw_shelf(Scene *scene, Rect rest, GalleryPage *page, Shelf shelf, Grid grid) {
    Rect title = cut_top(&rest, SHELF_TITLE_HEIGHT);
    if (shelf.chapter)
        take_left(scene, &title, bold(22), scene->theme->accent.ink, format(scene, "%zu", shelf.chapter));
    take_left(scene, &title, bold(22), scene->theme->text, shelf.title);
    cut_left(&title, 8);
    cut_top(&title, 5);
    if (!shelf.chapter)
        put_text(scene, title, ALIGN_LEFT, sans(15), scene->theme->muted,
                 _("Small programs to step through on your own."));
    size_t number = shelf.first - shelf_of(page, ENTRY_LESSON).first + 1;
    for (size_t i = 0; i < shelf.count; i++) {
        GalleryEntry *entry = &page->entries[shelf.first + i];
        Rect row = row_at(rest, grid.row_height, i / grid.columns);
        row.x += (float)(i % grid.columns) * (grid.card_width + CARD_GAP);
        entry->place = (Rect){row.x, row.y, grid.card_width, grid.row_height - CARD_GAP};
        entry->thumbnail_place = rect_inset(entry->place, CARD_PADDING, CARD_PADDING);
        entry->thumbnail_place.height = grid.thumbnail_height;
        if (scene_shows(scene, entry->place)) draw_card(scene, page, shelf.first + i, number + i);
    }
}

static void draw_shelves(Scene *scene, Rect area, GalleryPage *page) {
    area = rect_inset(area, PAGE_MARGIN, 0);
    cut_bottom(&area, 4); /* a pane may overhang by this much */
    Grid grid = grid_for(area.width);
    float height = 0;
    for (Shelf shelf = first_shelf(page); shelf.count; shelf = shelf_after(page, shelf))
        height += shelf_height(shelf, grid);
    Rect rest = scroll_begin(scene, area, (Scrolling){.pane = PANE_PAGE, .height = height});
    for (Shelf shelf = first_shelf(page); shelf.count; shelf = shelf_after(page, shelf))
        draw_shelf(scene, cut_top(&rest, shelf_height(shelf, grid)), page, shelf, grid);
    scroll_end(scene);
}

static void take_courses(Scene *scene, Rect *rest, const GalleryPage *page) {
    Rect area = cut_top(rest, COURSES_HEIGHT);
    draw_box(scene->list, cut_bottom(&area, 1), filled(scene->theme->border, 0));
    Rect row = rect_inset(area, PAGE_MARGIN, 11);
    for (size_t i = 0; i < page->course_count; i++) {
        const GalleryCourse *course = &page->courses[i];
        Rect place = cut_left(&row, roundf(measure(scene, medium(14), course->title) + 28));
        button(scene, place, course->title, i == page->course ? BUTTON_PRIMARY : BUTTON_PLAIN,
               page_action(GALLERY_COURSE, i));
        scene_help(scene, place, course->summary, format(scene, _("Key: %s"), "C"));
        cut_left(&row, 8);
    }
    cut_left(&row, 8);
    const char *summary = page->courses[page->course].summary;
    if (paragraph_height(scene, sans(14), summary, MAX(row.width, 1)) <= area.height)
        put_paragraph(scene, (Rect){row.x, area.y, row.width, area.height}, ALIGN_LEFT, sans(14),
                      scene->theme->muted, summary);
}

/* ---- The sidebar ---- */

static void take_open_button(Scene *scene, Rect *rest, GalleryPage *page) {
    Rect place = page->entries[0].place = cut_top(rest, 38);
    if (page->chosen == 0)
        draw_box(scene->list, rect_inset(place, -4, -4),
                 filled(color_fade(scene->theme->accent.ink, 0.3F), 11));
    button(scene, place, page->entries[0].title, BUTTON_PRIMARY, (Action){.kind = ACTION_OPEN_FILE});
    cut_top(rest, 6);
    const char *hint = page->entries[0].summary;
    put_hint(scene, cut_top(rest, paragraph_height(scene, sans(13), hint, rest->width - 12) + 4), hint);
}

static void take_recent_files(Scene *scene, Rect *rest, GalleryPage *page) {
    Shelf shelf = shelf_of(page, ENTRY_RECENT);
    take_sidebar_heading(scene, rest, _("Recent"));
    if (!shelf.count)
        put_paragraph(scene, rect_inset(cut_top(rest, 36), 10, 0), ALIGN_LEFT, sans(13), scene->theme->muted,
                      _("The files that you open appear here."));
    bool has_room = rest->height > 620;
    for (size_t i = shelf.first; i < shelf.first + shelf.count; i++) {
        GalleryEntry *entry = &page->entries[i];
        entry->place = cut_top(rest, has_room ? 42 : 28);
        Rect row = draw_choice_row(scene, entry->place, i == page->chosen, page_action(GALLERY_START, i));
        scene_help(scene, row, entry->title, entry->summary);
        row = rect_inset(row, 0, 3);
        if (has_room)
            put_text(scene, cut_bottom(&row, 16), ALIGN_LEFT, sans(12), scene->theme->muted, entry->summary);
        put_text(scene, row, ALIGN_LEFT, medium(14), scene->theme->text, entry->title);
    }
}

static void draw_contents(Scene *scene, Rect rest, const GalleryPage *page) {
    size_t rows = 0;
    for (Shelf shelf = first_shelf(page); shelf.count; shelf = shelf_after(page, shelf)) rows++;
    float height = MIN(31, floorf((rest.height - 38) / (float)MAX(rows, 1)));
    if (height < 18) return;
    take_sidebar_heading(scene, &rest, _("Contents"));
    for (Shelf shelf = first_shelf(page); shelf.count; shelf = shelf_after(page, shelf)) {
        bool is_current = page->chosen >= shelf.first && page->chosen < shelf.first + shelf.count;
        Rect row = draw_choice_row(scene, cut_top(&rest, height), is_current,
                                   page_action(GALLERY_SHOW, shelf.first));
        if (shelf.chapter)
            put_text(scene, cut_left(&row, 22), ALIGN_LEFT, sans(12), scene->theme->muted,
                     format(scene, "%zu", shelf.chapter));
        put_fitted(scene, row, ALIGN_LEFT, medium(14), 11,
                   is_current ? scene->theme->accent.ink : scene->theme->text, shelf.title);
    }
}

static void take_problem(Scene *scene, Rect *rest, const char *problem) {
    float width = rest->width - 2 * PAGE_MARGIN;
    Rect area = cut_top(rest, MIN(paragraph_height(scene, medium(14), problem, width) + 20, 100));
    draw_box(scene->list, area, filled(scene->theme->error.wash, 0));
    put_paragraph(scene, rect_inset(area, PAGE_MARGIN, 4), ALIGN_LEFT, medium(14), scene->theme->error.ink,
                  problem);
}

void gallery_page_draw(Scene *scene, Rect rest, GalleryPage *page) {
    const KeyHint hints[] = {{"← → ↑ ↓", _("choose")},
                             {_("Enter"), C_("key hint", "start")},
                             {action_info(ACTION_GALLERY)->key_names, _("comes back here")},
                             {"PgUp PgDn", _("choose with a clicker")},
                             {"F5  .", _("start with a clicker")}};
    take_page_header(scene, &rest, _("See inside the Java Virtual Machine"));
    take_page_footer(scene, &rest, hints, G_N_ELEMENTS(hints));
    Rect sidebar = take_page_sidebar(scene, &rest);
    take_open_button(scene, &sidebar, page);
    take_recent_files(scene, &sidebar, page);
    draw_contents(scene, sidebar, page);
    if (page->problem) take_problem(scene, &rest, page->problem);
    take_courses(scene, &rest, page);
    draw_shelves(scene, rest, page);
}
