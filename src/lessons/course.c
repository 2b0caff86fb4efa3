#include "lessons/course.h"

#include "base/data_path.h"
#include "lessons/dry_run.h"
#include "lessons/printout.h"
#include "lessons/slides.h"
#include "ui/draw/legibility.h"
#include "ui/lesson/stage.h"

enum { MOST_COVER_PANELS = 2, LEAST_LONE_WIDTH = 400 };

const CourseInfo *course_info(Course course) {
    static const CourseInfo courses[COURSE_COUNT] = {
        [COURSE_WHOLE] = {"whole", "assets/course.json", N_("The whole course"),
                          N_("A course on the JVM's memory, a few minutes at a time.")},
        [COURSE_FIRST] =
            {"first", "assets/first-course.json", N_("A first programming course"),
             N_("The short way: references, calls and garbage, for those who are learning Java.")},
    };
    return &courses[course];
}

char **course_names(Course course, Error *error) {
    g_autofree char *path = data_path(course_info(course)->file);
    g_autoptr(JsonFile) file = json_file_read(path, LESSON_MOST_BYTES, error);
    if (!file) return NULL;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const cJSON *name = file->root->child; name; name = name->next)
        if (cJSON_IsString(name)) g_strv_builder_add(names, name->valuestring);
    return g_strv_builder_end(names);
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
    g_auto(GStrv) names = course_names(COURSE_WHOLE, error);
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
    g_auto(GStrv) names = course_names(COURSE_WHOLE, error);
    if (!names) return NULL;
    if (g_strv_contains((const char *const *)names, name)) return read_named(name, error);
    error_set_usage(error,
                    _("There is no lesson called '%s'. 'jvmscope lesson --list' lists them, and a file's "
                      "name ends in .json."),
                    name);
    return NULL;
}

/* The rest of the names, from the lesson's own; or NULL. */
static char **find_lesson(char **names, const Lesson *lesson) {
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = path_of(*name);
        if (g_str_equal(path, lesson->file->path)) return name;
    }
    return NULL;
}

bool course_has(Course course, const Lesson *lesson) {
    g_auto(Error) ignored = {0};
    g_auto(GStrv) names = course_names(course, &ignored);
    return find_lesson(names, lesson);
}

Lesson *course_following(const Lesson *lesson, Course course) {
    g_auto(Error) ignored = {0};
    g_auto(GStrv) names = course_names(course_has(course, lesson) ? course : COURSE_WHOLE, &ignored);
    char **rest = find_lesson(names, lesson);
    return rest && rest[1] ? read_named(rest[1], &ignored) : NULL;
}

/* ---- Thumbnails ---- */

/* For a dry run that draws its stops. */
typedef struct {
    Screen *screen;
    const Script *script;
    Picture *cover;
    GString *flaws; /* a line for each */
} Drawing;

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
    Drawing *drawing = context;
    const Lesson *lesson = drawing->script->lesson;
    if (stop != lesson->cover) return true;
    Slide slide = {.is_bare = true, .has_small_text = true};
    Beat beat = {stop + 1, 0};
    g_autoptr(Picture) whole = picture_of_stop(drawing->screen, drawing->script, beat, sessions, slide);
    slide.arrangement = panels_pointed_at(&lesson->stops[stop].arrangement, whole);
    if (is_pale(&slide.arrangement)) slide.arrangement = lesson->stops[stop].arrangement;
    drawing->cover = picture_of_stop(drawing->screen, drawing->script, beat, sessions, slide);
    return true;
}

Picture *lesson_thumbnail(const Lesson *lesson, const char *jdk, Screen *screen, Error *error) {
    g_autoptr(Script) script = script_new(lesson, jdk);
    Drawing drawing = {screen, .script = script};
    DryRun dry_run = {script, lesson->cover + 1, take_cover, .context = &drawing};
    return dry_run_lesson(&dry_run, error) ? drawing.cover : NULL;
}

/* ---- Checking ---- */

static bool check_highlights(const Lesson *lesson, const Stop *stop, const Picture *picture, Error *error) {
    const cJSON *list = json_member(stop->node, "highlight");
    size_t index = 0;
    for (const cJSON *item = json_first(list); item; item = json_next(list, item))
        if (!highlight_ring(picture, index++))
            return json_file_refuse(
                lesson->file, item, error,
                _("\"%s\" is not on show at this stop. Add its panel, or give that more room."),
                item->valuestring);
    return true;
}

static void note_flaws(const Drawing *drawing, size_t stop, Language language, const Picture *picture) {
    g_autoptr(GPtrArray) flaws = g_ptr_array_new_with_free_func(g_free);
    legibility_find_flaws(picture->list, &drawing->screen->fonts->ruler,
                          PROJECTOR_TEXT_SIZE / screen_scale(drawing->screen), flaws);
    for (guint i = 0; i < flaws->len; i++)
        g_string_append_printf(drawing->flaws, "%2zu. [%s] %s\n", stop + 1, language_code(language),
                               (char *)flaws->pdata[i]);
}

static bool check_stop(void *context, size_t stop, Session *const sessions[SIDE_COUNT], Error *error) {
    const Drawing *drawing = context;
    const Lesson *lesson = drawing->script->lesson;
    Language own = language_current();
    bool is_well = true;
    for (Language language = 0; language < LANGUAGE_COUNT && is_well; language++) {
        language_set(language);
        g_autoptr(Picture) picture =
            picture_of_stop(drawing->screen, drawing->script, (Beat){stop + 1, 0}, sessions, (Slide){0});
        language_set(own);
        note_flaws(drawing, stop, language, picture);
        is_well = check_highlights(lesson, &lesson->stops[stop], picture, error);
    }
    return is_well;
}

bool lesson_check(const Lesson *lesson, const char *jdk, Screen *screen, FILE *out, Error *error) {
    g_autoptr(Script) script = script_new(lesson, jdk);
    script->is_strict = true;
    g_autoptr(GString) flaws = g_string_new(NULL);
    screen_resize(screen, PROJECTOR_WIDTH, PROJECTOR_HEIGHT);
    Drawing drawing = {screen, script, .flaws = flaws};
    DryRun dry_run = {script, .at_stop = check_stop, .context = &drawing};
    if (!dry_run_lesson(&dry_run, error)) return false;
    script_print(script, out);
    if (flaws->len)
        fprintf(out, _("Hard to read at %dx%d. Show fewer panels, or say less, at these stops:\n%s"),
                PROJECTOR_WIDTH, PROJECTOR_HEIGHT, flaws->str);
    return true;
}
