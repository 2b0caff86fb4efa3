/* Writes what the site's front page shows into the folder that it is given: gallery.json, with the course and
 * the demos in each language, and a cover for each demo in each language and theme. */
#include "app/desktop/desktop.h"
#include "export/recorder.h"
#include "lessons/course.h"
#include "model/json/json.h"
#include "ui/render/svg.h"
#include "workbench/demos.h"

enum { COVER_WIDTH = 592, COVER_HEIGHT = 370, HERO_WIDTH = 1360, HERO_HEIGHT = 720 };

static bool write_file(const char *folder, const char *name, const char *bytes, size_t size, Error *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644, &failure) ||
           error_set(error, "%s", failure->message);
}

/* ---- Covers ---- */

static bool write_covers(const char *folder, const char *stem, const Demo *demo, Screen *screen,
                         Error *error) {
    for (int variant = 0; variant < 2 * LANGUAGE_COUNT; variant++) {
        language_set(variant / 2);
        screen->view.is_dark = variant % 2;
        g_autoptr(Picture) picture = demo_thumbnail(demo, NULL, screen, error);
        if (!picture) return false;
        g_autoptr(GBytes) svg = svg_encode(picture->list, screen->canvas->width, screen->canvas->height, 1);
        g_autofree char *name =
            g_strdup_printf("covers/%s-%s-%s.svg", stem, language_code(language_current()),
                            screen->view.is_dark ? "dark" : "light");
        if (!write_file(folder, name, g_bytes_get_data(svg, NULL), g_bytes_get_size(svg), error))
            return false;
    }
    return true;
}

static bool write_pictures(const char *folder, Error *error) {
    PictureOptions options = picture_options_default(system_fonts_new, &file_recorder);
    Display display = *options.display;
    display.scale = 1;
    display.has_controls = true;
    options.display = &display;
    g_autoptr(Screen) screen = screen_new(&options, error);
    if (!screen) return false;

    Demo whole = *demo_at(0);
    whole.panel = "";
    screen_resize(screen, HERO_WIDTH, HERO_HEIGHT);
    if (!write_covers(folder, "hero", &whole, screen, error)) return false;

    screen_resize(screen, COVER_WIDTH, COVER_HEIGHT);
    screen->view.hides_caption = true;
    for (size_t i = 0; i < demo_count(); i++)
        if (!write_covers(folder, demo_at(i)->name, demo_at(i), screen, error)) return false;
    return true;
}

/* ---- Lists ---- */

/* In the current language. */
static void add_text(cJSON *entry, const char *name, const char *text) {
    cJSON *languages = cJSON_GetObjectItem(entry, name);
    cJSON_AddStringToObject(languages ? languages : cJSON_AddObjectToObject(entry, name),
                            language_code(language_current()), text ? text : "");
}

static cJSON *json_of_lesson(const Lesson *lesson) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", lesson->name);
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        language_set(language);
        add_text(entry, "chapter", phrase_text(lesson->chapter));
        add_text(entry, "title", phrase_text(lesson->title));
        add_text(entry, "summary", phrase_text(lesson->summary));
    }
    return entry;
}

static bool add_course(cJSON *list, Course course, Error *error) {
    g_auto(GStrv) names = course_names(course, error);
    if (!names) return false;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    cJSON_AddStringToObject(entry, "name", course_info(course)->name);
    cJSON_AddItemToObject(entry, "lessons",
                          cJSON_CreateStringArray((const char *const *)names, (int)g_strv_length(names)));
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        language_set(language);
        add_text(entry, "title", _(course_info(course)->title));
        add_text(entry, "summary", _(course_info(course)->summary));
    }
    return true;
}

static cJSON *json_of_demo(const Demo *demo) {
    g_auto(GStrv) words = demo_arguments(demo);
    char **last = words + g_strv_length(words) - 1;
    g_autofree char *path = g_steal_pointer(last), *source = NULL;
    g_autofree char *flags = g_strjoinv(" ", words);
    g_file_get_contents(path, &source, NULL, NULL); /* its cover has been made from it */
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", demo->name);
    cJSON_AddStringToObject(entry, "view", view_name(demo->view));
    cJSON_AddStringToObject(entry, "flags", flags);
    cJSON_AddStringToObject(entry, "source", source);
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        language_set(language);
        add_text(entry, "chapter", demo_topic(demo));
        add_text(entry, "summary", _(demo->summary));
    }
    return entry;
}

static bool write_lists(const char *folder, Error *error) {
    g_autoptr(GPtrArray) course = course_read(error);
    if (!course) return false;
    cJSON *gallery = cJSON_CreateObject();
    cJSON *lessons = cJSON_AddArrayToObject(gallery, "lessons"),
          *demos = cJSON_AddArrayToObject(gallery, "demos");
    for (guint i = 0; i < course->len; i++) cJSON_AddItemToArray(lessons, json_of_lesson(course->pdata[i]));
    for (size_t i = 0; i < demo_count(); i++) cJSON_AddItemToArray(demos, json_of_demo(demo_at(i)));
    cJSON_AddNumberToObject(gallery, "heroStep", (double)demo_at(0)->step);
    cJSON *courses = cJSON_AddArrayToObject(gallery, "courses");
    bool is_whole = true;
    for (Course each = 0; each < COURSE_COUNT && is_whole; each++)
        is_whole = add_course(courses, each, error);
    g_autofree char *text = json_print(gallery);
    return is_whole && write_file(folder, "gallery.json", text, strlen(text), error);
}

int main(int count, char **arguments) {
    g_auto(Error) error = {0};
    if (count == 2 && write_pictures(arguments[1], &error) && write_lists(arguments[1], &error)) return 0;
    fprintf(stderr, "gallery: %s\n", error.message ? error.message : "Name the site's folder.");
    return 1;
}
