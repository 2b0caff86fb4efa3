#include "workbench/gallery.h"

#include "ui/pages/gallery_page.h"
#include "workbench/settings.h"
#include "workbench/thumbnails.h"

#define THUMBNAIL_POLL_TIME 0.04 /* seconds */

#define SCROLL_MARGIN 54.0F /* it leaves room for a shelf's title */
#define GLIDE_SHARE 0.3F    /* of the way that is left, in each frame */

typedef struct {
    Page page;
    Settings settings;
    GPtrArray *all_lessons;
    Course course;
    GPtrArray *lessons; /* of that course */
    Thumbnails *thumbnails;
    Error problem;
    bool has_jdk;

    GArray *entries; /* Open, the recent files, the lessons, the demos */
    size_t chosen;
    float destination; /* of the scrolling */
    bool is_gliding;
    double last_update;
} Gallery;

/* ---- Entries ---- */

static GalleryEntry *entry_at(const Gallery *gallery, size_t index) {
    return &g_array_index(gallery->entries, GalleryEntry, index);
}

static size_t first_card(const Gallery *gallery) {
    return 1 + gallery->settings.recent_count;
}

static size_t entry_count(const Gallery *gallery) {
    return first_card(gallery) + gallery->lessons->len + demo_count();
}

static ThumbnailSubject subject_at(const Gallery *gallery, size_t index) {
    index -= first_card(gallery);
    if (index < gallery->lessons->len) return (ThumbnailSubject){.lesson = gallery->lessons->pdata[index]};
    return (ThumbnailSubject){.demo = demo_at(index - gallery->lessons->len)};
}

/* Its text lasts as long as the scene's picture. */
static GalleryEntry describe(const Gallery *gallery, size_t index, Scene *scene) {
    if (index == 0)
        return (GalleryEntry){ENTRY_OPEN, _("Open a program…"),
                              .summary = _("or drop a file on this window")};
    if (index < first_card(gallery)) {
        const RecentFile *file = &gallery->settings.recent[index - 1];
        return (GalleryEntry){
            ENTRY_RECENT, keep(scene, g_filename_display_basename(file->path)),
            .summary = keep(scene, g_filename_display_name(keep(scene, g_path_get_dirname(file->path))))};
    }
    ThumbnailSubject subject = subject_at(gallery, index);
    const Demo *demo = subject.demo;
    if (demo) return (GalleryEntry){ENTRY_DEMO, demo->name, _(demo->summary), .chapter = demo_topic(demo)};
    const Lesson *lesson = subject.lesson;
    assert(lesson);
    GalleryEntry entry = {ENTRY_LESSON, phrase_text(lesson->title), phrase_text(lesson->summary),
                          phrase_text(lesson->chapter), .stop_count = lesson->stop_count};
    entry.summary = entry.summary ? entry.summary : "";
    entry.chapter = entry.chapter ? entry.chapter : "";
    return entry;
}

static Choice choice_at(const Gallery *gallery, size_t index) {
    char **arguments = NULL;
    if (index < first_card(gallery)) {
        const RecentFile *file = &gallery->settings.recent[index - 1];
        g_shell_parse_argv(file->flags, NULL, &arguments, NULL);
        option_list_add(&arguments, file->path);
        return (Choice){.arguments = arguments};
    }
    ThumbnailSubject subject = subject_at(gallery, index);
    if (subject.demo) return (Choice){demo_arguments(subject.demo), .view = subject.demo->view};
    assert(subject.lesson);
    option_list_add(&arguments, subject.lesson->name);
    return (Choice){arguments, .is_lesson_name = true, .course = gallery->course};
}

void gallery_show_course(Perspective *perspective, Course course) {
    Gallery *gallery = (Gallery *)perspective;
    g_auto(GStrv) names = course_names(course, &gallery->problem);
    g_ptr_array_set_size(gallery->lessons, 0);
    for (char **name = names; name && *name; name++)
        for (guint i = 0; i < gallery->all_lessons->len; i++)
            if (g_str_equal(((Lesson *)gallery->all_lessons->pdata[i])->name, *name))
                g_ptr_array_add(gallery->lessons, gallery->all_lessons->pdata[i]);
    gallery->course = course;
    gallery->chosen = first_card(gallery);
    gallery->is_gliding = false;
    gallery->page.screen->view.scrolls[PANE_PAGE] = (Scroll){0};
}

/* ---- Choosing ---- */

static const Extent *cards_pane(const Gallery *gallery) {
    return &gallery->page.picture->panes[PANE_PAGE];
}

static void choose(Gallery *gallery, size_t index, bool goes_to_top) {
    gallery->chosen = index;
    if (index < first_card(gallery)) return;
    const Extent *pane = cards_pane(gallery);
    Rect place = entry_at(gallery, index)->place;
    float top = place.y - pane->rect.y + pane->offset;
    float highest = top - SCROLL_MARGIN, lowest = top + place.height + PAGE_MARGIN - pane->rect.height;
    float offset = gallery->is_gliding ? gallery->destination : pane->offset;
    gallery->destination = clamp(goes_to_top ? highest : clamp(offset, lowest, highest), 0, pane->limit);
    gallery->is_gliding = true;
}

/* The nearest entry above or below, among the cards or among the others. */
static size_t neighbour(const Gallery *gallery, float direction) {
    Position from = rect_center(entry_at(gallery, gallery->chosen)->place);
    size_t nearest = gallery->chosen, cards = first_card(gallery);
    float least = INFINITY;
    for (size_t i = 0; i < gallery->entries->len; i++) {
        Position to = rect_center(entry_at(gallery, i)->place);
        float onward = (to.y - from.y) * direction, distance = onward * 100 + fabsf(to.x - from.x);
        if ((i < cards) != (gallery->chosen < cards) || onward < 1 || distance >= least) continue;
        nearest = i;
        least = distance;
    }
    return nearest;
}

/* The entry that a key moves to, or SIZE_MAX. */
static size_t entry_for_key(const Gallery *gallery, uint32_t key) {
    size_t count = entry_count(gallery);
    switch (key) {
    case KEY_RIGHT:
    case KEY_PAGE_DOWN:
    case KEY_TAB: return (gallery->chosen + 1) % count;
    case KEY_LEFT:
    case KEY_PAGE_UP:
    case KEY_SHIFT | KEY_TAB: return (gallery->chosen + count - 1) % count;
    case KEY_DOWN: return neighbour(gallery, 1);
    case KEY_UP: return neighbour(gallery, -1);
    case KEY_HOME: return first_card(gallery);
    case KEY_END: return count - 1;
    default: return SIZE_MAX;
    }
}

static Action start(Gallery *gallery, size_t index) {
    gallery->chosen = index;
    if (index > 0) *gallery->page.choice = choice_at(gallery, index);
    return (Action){.kind = index > 0 ? ACTION_NONE : ACTION_OPEN_FILE};
}

static void draw(Gallery *gallery);

/* It draws at once, since the next key goes by the places of the cards. */
static Action switch_course(Gallery *gallery, Course course) {
    settings_remember_course(course);
    gallery_show_course(&gallery->page.perspective, course);
    draw(gallery);
    return (Action){.kind = ACTION_NONE};
}

static Action handle(Perspective *perspective, Input input, double now) {
    Gallery *gallery = (Gallery *)perspective;
    Action action = page_handle(&gallery->page, input, now);
    if (!gallery->page.picture) return action;
    if (input.kind == INPUT_WHEEL || input.kind == INPUT_PRESS) gallery->is_gliding = false;
    if (input.kind == INPUT_KEY) {
        gallery->page.screen->view.is_full_screen |= (input.key & ~(uint32_t)KEY_SHIFT) == KEY_F5;
        if (is_start_key(input.key) || input.key == ' ') return start(gallery, gallery->chosen);
        if (input.key == 'c') return switch_course(gallery, (gallery->course + 1) % COURSE_COUNT);
        size_t index = entry_for_key(gallery, input.key);
        if (index != SIZE_MAX) choose(gallery, index, false);
    }
    if (action.kind != ACTION_PAGE) return action;
    if (action.subject == GALLERY_START) return start(gallery, (size_t)action.index);
    if (action.subject == GALLERY_COURSE) return switch_course(gallery, (Course)action.index);
    choose(gallery, (size_t)action.index, true);
    return action;
}

/* ---- Drawing ---- */

static void glide(Gallery *gallery) {
    Scroll *scroll = &gallery->page.screen->view.scrolls[PANE_PAGE];
    gallery->is_gliding = fabsf(gallery->destination - scroll->offset) > 2;
    *scroll =
        (Scroll){true, mix(scroll->offset, gallery->destination, gallery->is_gliding ? GLIDE_SHARE : 1)};
    gallery->page.is_stale = true;
}

static bool is_in_sight(const Gallery *gallery, size_t index) {
    return rect_overlaps(entry_at(gallery, index)->place, cards_pane(gallery)->rect);
}

/* They lie above the cards, and below the help that floats over those. */
static void paint_with_thumbnails(Gallery *gallery) {
    Screen *screen = gallery->page.screen;
    const DrawList *list = gallery->page.picture->list;
    float scale = screen_scale(screen);
    paint_layers(screen->canvas, list, screen->fonts, scale, 0, LAYER_OVERLAY);
    canvas_clip(screen->canvas, paint_snap(cards_pane(gallery)->rect, scale));
    for (size_t i = first_card(gallery); i < gallery->entries->len; i++) {
        if (!is_in_sight(gallery, i)) continue;
        Rect place = entry_at(gallery, i)->thumbnail_place;
        const Canvas *image =
            thumbnails_get(gallery->thumbnails, subject_at(gallery, i), screen->view.is_dark,
                           (int)ceilf(place.width * scale), (int)ceilf(place.height * scale));
        place = paint_snap(place, scale);
        if (image) canvas_image(screen->canvas, image, (int)place.x, (int)place.y, THUMBNAIL_RADIUS * scale);
    }
    paint_layers(screen->canvas, list, screen->fonts, scale, LAYER_OVERLAY, LAYER_COUNT);
}

static void draw(Gallery *gallery) {
    Scene scene = screen_scene(gallery->page.screen);
    g_array_set_size(gallery->entries, (unsigned)entry_count(gallery));
    for (size_t i = 0; i < gallery->entries->len; i++) *entry_at(gallery, i) = describe(gallery, i, &scene);
    GalleryCourse courses[COURSE_COUNT];
    for (Course course = 0; course < COURSE_COUNT; course++)
        courses[course] = (GalleryCourse){_(course_info(course)->title), _(course_info(course)->summary)};
    GalleryPage page = {entry_at(gallery, 0), gallery->entries->len, gallery->chosen,         courses,
                        COURSE_COUNT,         gallery->course,       gallery->problem.message};
    gallery_page_draw(&scene, screen_bounds(gallery->page.screen), &page);
    page_keep(&gallery->page, &scene);
    paint_with_thumbnails(gallery);
}

/* The first card that has no thumbnail yet, or 0. */
static size_t first_bare_card(const Gallery *gallery, bool must_be_in_sight) {
    bool is_dark = gallery->page.screen->view.is_dark;
    for (size_t i = first_card(gallery); i < gallery->entries->len; i++) {
        if (must_be_in_sight && !is_in_sight(gallery, i)) continue;
        if (!thumbnails_is_settled(gallery->thumbnails, subject_at(gallery, i), is_dark)) return i;
    }
    return 0;
}

static void order_thumbnail(Gallery *gallery) {
    size_t card = first_bare_card(gallery, true);
    if (!card) card = first_bare_card(gallery, false);
    if (card)
        thumbnails_start(gallery->thumbnails, subject_at(gallery, card), gallery->page.screen->view.is_dark);
}

static bool update(Perspective *perspective, double now) {
    Gallery *gallery = (Gallery *)perspective;
    gallery->last_update = now;
    gallery->page.is_stale |= thumbnails_collect(gallery->thumbnails, &gallery->problem);
    if (gallery->is_gliding) glide(gallery);
    if (!page_is_due(&gallery->page, now)) return false;
    draw(gallery);
    if (gallery->has_jdk && !thumbnails_is_busy(gallery->thumbnails)) order_thumbnail(gallery);
    return true;
}

static double next_update(const Perspective *perspective) {
    const Gallery *gallery = (const Gallery *)perspective;
    double pause = gallery->is_gliding                       ? FRAME_TIME
                   : thumbnails_is_busy(gallery->thumbnails) ? THUMBNAIL_POLL_TIME
                                                             : INFINITY;
    return MIN(page_next_update(perspective), gallery->last_update + pause);
}

/* ---- Its life ---- */

static char *title(G_GNUC_UNUSED const Perspective *perspective) {
    return g_strdup("jvmscope");
}

static void free_gallery(Perspective *perspective) {
    Gallery *gallery = (Gallery *)perspective;
    thumbnails_free(gallery->thumbnails);
    g_ptr_array_unref(gallery->lessons);
    g_ptr_array_unref(gallery->all_lessons);
    g_array_unref(gallery->entries);
    settings_clear(&gallery->settings);
    error_clear(&gallery->problem);
    page_clear(&gallery->page);
    g_free(gallery);
}

Perspective *gallery_new(const char *jdk, const PictureOptions *options, Choice *choice, Error *error) {
    static const PerspectiveType type = {page_resize,         handle, update, next_update, page_front, title,
                                         .free = free_gallery};
    Gallery *gallery = g_new0(Gallery, 1);
    gallery->entries = g_array_new(false, true, sizeof(GalleryEntry));
    gallery->settings = settings_read(&gallery->problem);
    gallery->lessons = g_ptr_array_new();
    gallery->all_lessons = course_read(&gallery->problem);
    if (!gallery->all_lessons) gallery->all_lessons = g_ptr_array_new();
    Jdk found = {0};
    gallery->has_jdk = jdk_find(jdk, &found, &gallery->problem);
    jdk_clear(&found);
    if (page_init(&gallery->page, &type, options, choice, error))
        gallery->thumbnails = thumbnails_new(jdk, options, error);
    if (!gallery->thumbnails) {
        free_gallery(&gallery->page.perspective);
        return NULL;
    }
    gallery_show_course(&gallery->page.perspective, gallery->settings.course);
    return &gallery->page.perspective;
}

void gallery_return(Perspective *perspective) {
    Gallery *gallery = (Gallery *)perspective;
    gallery->page.screen->view.pointer.is_present = false;
    size_t old_first_card = first_card(gallery);
    settings_clear(&gallery->settings);
    gallery->settings = settings_read(&gallery->problem);
    gallery->chosen = gallery->chosen < old_first_card
                          ? MIN(gallery->chosen, 1)
                          : gallery->chosen - old_first_card + first_card(gallery);
    draw(gallery);
}
