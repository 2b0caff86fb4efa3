#include "lessons/course.h"

#include "lessons/dry_run.h"
#include "lessons/slides.h"
#include "ui/widgets/scene.h"
#include "viewer/data_path.h"

enum { MOST_COVER_PANELS = 2, LEAST_LONE_WIDTH = 400 };

char **course_names(Error *error) {
    g_autofree char *path = data_path("assets/course.json");
    g_autoptr(JsonFile) file = json_file_read(path, LESSON_MOST_BYTES, error);
    if (!file) return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (const cJSON *name = file->root->child; name; name = name->next)
        if (cJSON_IsString(name)) g_ptr_array_add(names, g_strdup(name->valuestring));
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}

static char *path_of(const char *name) {
    g_autofree char *relative = g_strdup_printf("assets/lessons/%s.json", name);
    return data_path(relative);
}

static Lesson *read_named(const char *name, Error *error) {
    g_autofree char *path = path_of(name);
    return lesson_read(path, error);
}

GPtrArray *course_read(Error *error) {
    g_auto(GStrv) names = course_names(error);
    if (!names) return NULL;
    g_autoptr(GPtrArray) lessons = g_ptr_array_new_with_free_func((GDestroyNotify)lesson_free);
    for (char **name = names; *name; name++) {
        Lesson *lesson = read_named(*name, error);
        if (!lesson) return NULL;
        g_ptr_array_add(lessons, lesson);
    }
    return g_steal_pointer(&lessons);
}

Lesson *course_open(const char *name, Error *error) {
    if (strpbrk(name, "./")) return lesson_read(name, error);
    g_auto(GStrv) names = course_names(error);
    if (!names) return NULL;
    if (g_strv_contains((const char *const *)names, name)) return read_named(name, error);
    error_set_usage(error,
                    _("There is no lesson called '%s'. 'jvmscope lesson --list' lists them, and a file's "
                      "name ends in .json."),
                    name);
    return NULL;
}

Lesson *course_following(const Lesson *lesson) {
    g_auto(Error) ignored = {0};
    g_auto(GStrv) names = course_names(&ignored);
    for (char **name = names; name && name[0] && name[1]; name++) {
        g_autofree char *path = path_of(*name);
        if (g_str_equal(path, lesson->file->path)) return read_named(name[1], &ignored);
    }
    return NULL;
}

/* ---- Thumbnails ---- */

typedef struct {
    Screen *screen;
    const Script *script;
    Picture *picture;
} Cover;

static bool holds_ring(const Picture *picture, const LonePanel *panel) {
    const Group *group = draw_list_find(picture->list, landmark_key(panel->name));
    for (size_t i = 0; group && i < STOP_MOST_HIGHLIGHTS; i++) {
        const Group *ring = highlight_ring(picture, i);
        if (ring && rect_contains(group->rect, rect_center(ring->rect))) return true;
    }
    return false;
}

/* A thumbnail is small, so it keeps only the first panels that the stop points at. */
static Arrangement panels_pointed_at(const Arrangement *all, const Picture *picture) {
    Arrangement kept = {0};
    size_t count = 0;
    for (size_t i = 0; arrangement_panel(all, i) && count < MOST_COVER_PANELS; i++)
        if (holds_ring(picture, arrangement_panel(all, i)))
            kept.panels[count++][0] = arrangement_panel(all, i);
    return kept;
}

/* A narrow panel alone would be stretched thin. */
static bool is_pale(const Arrangement *arrangement) {
    const LonePanel *first = arrangement_panel(arrangement, 0);
    return !first || (!arrangement_panel(arrangement, 1) && first->width < LEAST_LONE_WIDTH);
}

static bool take_cover(void *context, size_t stop, Session *const sessions[SIDE_COUNT],
                       G_GNUC_UNUSED Error *error) {
    Cover *cover = context;
    const Lesson *lesson = cover->script->lesson;
    if (stop != lesson->cover) return true;
    Slide slide = {.is_bare = true};
    Beat beat = {stop + 1, 0};
    g_autoptr(Picture) whole = picture_of_stop(cover->screen, cover->script, beat, sessions, slide);
    slide.arrangement = panels_pointed_at(&lesson->stops[stop].arrangement, whole);
    if (is_pale(&slide.arrangement)) slide.arrangement = lesson->stops[stop].arrangement;
    cover->picture = picture_of_stop(cover->screen, cover->script, beat, sessions, slide);
    return true;
}

Picture *lesson_thumbnail(const Lesson *lesson, const char *jdk, Screen *screen, Error *error) {
    g_autoptr(Script) script = script_new(lesson, jdk);
    Cover cover = {screen, script, NULL};
    DryRun dry_run = {script, lesson->cover + 1, take_cover, .context = &cover};
    return dry_run_lesson(&dry_run, error) ? cover.picture : NULL;
}
