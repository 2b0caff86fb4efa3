#include "lessons/publish.h"

#include "export/encode.h"
#include "export/ffmpeg.h"
#include "export/record.h"
#include "lessons/slides.h"
#include "lessons/slideshow.h"
#include "ui/render/svg.h"
#include "viewer/anonymous.h"
#include "viewer/data_path.h"

/* ---- A page ---- */

/* All that comes from a lesson or a program goes through `put`, which escapes every argument. */

#define PICTURE_SHARE 0.78F /* of the page's height */

typedef struct {
    GString *out;
    const Script *script;
    Screen *screen;
} Handout;

G_GNUC_PRINTF(2, 3) static void put(Handout *handout, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(handout->out, markup);
}

static void put_marked(Handout *handout, const char *text) {
    g_auto(GStrv) pieces = g_strsplit(text, "`", -1);
    for (size_t i = 0; pieces[i]; i++) put(handout, i % 2 ? "<code>%s</code>" : "%s", pieces[i]);
}

static void put_element(Handout *handout, const char *tag, const char *class, const char *text) {
    if (!text) return;
    put(handout, "<%s class=\"%s\">", tag, class);
    put_marked(handout, text);
    put(handout, "</%s>\n", tag);
}

static bool put_asset(Handout *handout, const char *tag, const char *relative_path, Error *error) {
    g_autofree char *path = data_path(relative_path);
    g_autoptr(GBytes) bytes = files_read(path, error);
    if (bytes)
        g_string_append_printf(handout->out, "<%s>\n%s</%s>\n", tag,
                               (const char *)g_bytes_get_data(bytes, NULL), tag);
    return bytes;
}

static void put_colors(Handout *handout) {
    const Theme *theme = screen_theme(handout->screen);
    const struct {
        const char *name;
        Color color;
    } colors[] = {{"background", theme->background}, {"panel", theme->panel},
                  {"border", theme->border},         {"text", theme->text},
                  {"muted", theme->muted},           {"accent", theme->accent.ink},
                  {"on-accent", theme->on_accent},   {"touch", theme->touch.ink},
                  {"error", theme->error.ink}};
    put(handout, "<style>:root{");
    for (size_t i = 0; i < G_N_ELEMENTS(colors); i++)
        put(handout, "--%s:#%02x%02x%02x;", colors[i].name, colors[i].color.red, colors[i].color.green,
            colors[i].color.blue);
    put(handout, "}</style>\n");
}

static bool put_head(Handout *handout, Error *error) {
    put(handout,
        "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s</title>\n",
        language_current() == LANGUAGE_CHINESE ? "zh-Hans" : "en",
        phrase_text(handout->script->lesson->title));
    put_colors(handout);
    return put_asset(handout, "style", "assets/page/lesson.css", error);
}

static void put_bar(Handout *handout) {
    put(handout,
        "</head>\n<body>\n<nav hidden><strong>%s</strong><output id=\"count\"></output>\n"
        "<button id=\"previous\" aria-label=\"%s\">←</button><button id=\"next\" "
        "aria-label=\"%s\">→</button></nav>\n"
        "<main aria-live=\"polite\">\n",
        phrase_text(handout->script->lesson->title), _("Go to the stop before"), _("Go to the next stop"));
}

static void put_opening(Handout *handout) {
    const Lesson *lesson = handout->script->lesson;
    put(handout, "<section class=\"page\">\n");
    put_element(handout, "p", "chapter", phrase_text(lesson->chapter));
    put_element(handout, "h1", "title", phrase_text(lesson->title));
    put_element(handout, "p", "summary", phrase_text(lesson->summary));
    put_element(handout, "p", "note", _("Press → to go on, and ← to go back."));
    put(handout, "</section>\n");
}

static void put_closing(Handout *handout) {
    const char *recap = phrase_text(handout->script->lesson->recap);
    g_auto(GStrv) points = g_strsplit(recap ? recap : "", "\n", -1);
    g_autofree char *correction = script_closing_correction(handout->script);
    put(handout, "<section class=\"page\">\n<h2>%s</h2>\n",
        correction ? _("What the lesson says")
        : recap    ? _("What we saw")
                   : _("The end"));
    put_element(handout, "p", "correction", correction);
    put(handout, "<ul>\n");
    for (char **point = points; *point; point++) put_element(handout, "li", "point", *point);
    put(handout, "</ul>\n</section>\n");
}

static void put_labelled(Handout *handout, const char *class, const char *label, const char *text) {
    if (!text) return;
    put(handout, "<p class=\"%s\"><b>%s</b> ", class, label);
    put_marked(handout, text);
    put(handout, "</p>\n");
}

static void put_words(Handout *handout, size_t stop) {
    g_auto(Words) words = script_words(handout->script, stop);
    put(handout, "<div class=\"words\">\n");
    if (words.answer)
        put(handout, "<p class=\"answer\"><b>%s</b> <samp>%s</samp></p>\n", _("Answer"), words.answer);
    put_labelled(handout, "correction", _("In this run"), words.correction);
    if (words.correction)
        put_labelled(handout, "quoted", _("As written"), words.caption);
    else
        put_element(handout, "p", "caption", words.caption);
    if (words.question) {
        put(handout, "<p class=\"question\"><b>%s</b> <span>", _("Question"));
        put_marked(handout, words.question);
        put(handout, "</span> <button class=\"reveal\">%s</button></p>\n", _("Show the answer"));
    }
    put(handout, "</div>\n");
}

static bool put_stop(void *context, size_t stop, Session *const sessions[SIDE_COUNT],
                     G_GNUC_UNUSED Error *error) {
    Handout *handout = context;
    const Canvas *canvas = handout->screen->canvas;
    g_autoptr(Picture) picture = picture_of_stop(handout->screen, handout->script, (Beat){stop + 1, 0},
                                                 sessions, (Slide){.is_bare = true});
    g_autofree char *prefix = g_strdup_printf("stop%zu-", stop + 1);
    g_autofree char *flags = anonymous_command(session_options(sessions[SIDE_OWN])->vm_flags->str);
    put(handout, "<section class=\"stop\">\n<p class=\"flags\">%s</p>\n<figure>\n", flags);
    svg_append(handout->out, picture->list, canvas->width, canvas->height, screen_scale(handout->screen),
               prefix);
    put(handout, "</figure>\n");
    put_words(handout, stop);
    put(handout, "</section>\n");
    return true;
}

/* It fills in the script, which is blank. */
static GBytes *lesson_handout(Script *script, const PictureOptions *picture, Error *error) {
    g_autoptr(Screen) screen = screen_new(picture, error);
    if (!screen) return NULL;
    screen_resize(screen, picture->width, (int)((float)picture->height * PICTURE_SHARE));
    g_autoptr(GString) out = g_string_new(NULL);
    Handout handout = {out, script, screen};
    if (!put_head(&handout, error)) return NULL;
    put_bar(&handout);
    put_opening(&handout);
    if (!dry_run_lesson(&(DryRun){script, 0, put_stop, progress_may_go_on, &handout}, error)) return NULL;
    put_closing(&handout);
    put(&handout, "</main>\n");
    if (!put_asset(&handout, "script", "assets/page/lesson.js", error)) return NULL;
    put(&handout, "</body>\n</html>\n");
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

/* ---- Films and stills ---- */

/* Films and stills of a lesson go at the pace of a reader. */

/* A Chinese character has three bytes, and takes about as long to read as three letters. */
#define BYTES_READ_PER_SECOND 18.0

/* In seconds. */
#define LOOKING_TIME 2.0
#define THINKING_TIME 4.0
#define MOTION_TIME 0.6
#define MOTION_SHARE 0.8 /* of a beat */

enum { WORK_MICROSECONDS = 100 * 1000 };

typedef struct {
    const Script *script;
    Screen *screen;
    const RecordOptions *record;
    Routes routes;
} LessonFilming;

static double reading_seconds(const char *text) {
    return text ? (double)strlen(text) / BYTES_READ_PER_SECOND : 0;
}

static void film_page(LessonFilming *filming, Film *film, size_t slide) {
    const Lesson *lesson = filming->script->lesson;
    Picture *picture = picture_of_page(filming->screen, filming->script, slide, (Slide){0});
    film_add(film, filming->screen, picture, UINT64_MAX - 1, MOTION_TIME);
    film->length += LOOKING_TIME + reading_seconds(phrase_text(slide ? lesson->recap : lesson->summary));
}

static double seconds_for(const Script *script, Beat beat) {
    if (beat.ahead) return script_beat_seconds(script, beat.slide);
    g_auto(Words) words = script_words(script, beat.slide - 1);
    return LOOKING_TIME + reading_seconds(words.answer) + reading_seconds(words.correction) +
           reading_seconds(words.caption) + reading_seconds(words.question) +
           (words.question ? THINKING_TIME : 0);
}

static bool film_beat(LessonFilming *filming, Film *film, Beat beat, Error *error) {
    Routes *routes = &filming->routes;
    if (!routes_head_for(routes, filming->script, beat, error)) return false;
    do {
        if (!progress_check(error)) return false;
    } while (!routes_work(routes, WORK_MICROSECONDS, error));
    if (error->message) return false;
    double seconds = seconds_for(filming->script, beat);
    Picture *picture = picture_of_stop(filming->screen, filming->script, beat, routes->sessions, (Slide){0});
    film_add(film, filming->screen, picture, script_step_at(filming->script, beat, SIDE_OWN),
             MIN(MOTION_TIME, MOTION_SHARE * seconds));
    film->length += seconds;
    return !film_is_full(film) ||
           error_set(
               error,
               _("The lesson is too long for a film, which may play for %d minutes and have %d different "
                 "pictures. Split it, or export a page."),
               FILM_MOST_SECONDS / 60, FILM_MOST_SHOTS);
}

static bool film_stop(LessonFilming *filming, Film *film, size_t slide, Error *error) {
    Beat beat = script_first_beat(filming->script, slide);
    if (format_is_still(filming->record->format)) beat.ahead = 0;
    do {
        if (!film_beat(filming, film, beat, error)) return false;
    } while (beat.ahead-- > 0);
    return true;
}

/* The slides from `first` to `last`, with the way to each unless they are stills. */
static Film *film_slides(LessonFilming *filming, size_t first, size_t last, Error *error) {
    g_autoptr(Film) film = film_new(filming->screen, filming->record->format);
    for (size_t slide = first; slide <= last; slide++) {
        if (!script_is_stop(filming->script, slide))
            film_page(filming, film, slide);
        else if (!film_stop(filming, film, slide, error))
            return NULL;
    }
    return g_steal_pointer(&film);
}

/* ---- Files ---- */

static OutputFile *open_output(const char *name, const Lesson *lesson, Error *error) {
    g_auto(GStrv) inputs = NULL;
    option_list_add(&inputs, lesson->file->path);
    for (size_t i = 0; i < lesson->run_count; i++) {
        g_auto(RunOptions) run = {0};
        if (!lesson_run_options(&lesson->runs[i], SIDE_OWN, NULL, &run, error)) return NULL;
        g_auto(GStrv) of_run = output_file_inputs(&run);
        option_list_extend(&inputs, of_run);
    }
    return output_file_new(name, inputs, error);
}

static bool publish_page(Script *script, PictureOptions picture, const char *output, Error *error) {
    picture.is_film = true;
    g_autoptr(OutputFile) file = open_output(output, script->lesson, error);
    g_auto(Progress) progress = progress_start();
    g_autoptr(GBytes) page = file ? lesson_handout(script, &picture, error) : NULL;
    return page && output_file_write(file, page, error) && output_file_finish(file, error);
}

/* talk.png becomes talk-00.png, talk-01.png and so on. */
static char *numbered_name(const char *name, size_t number) {
    const char *ending = strrchr(name, '.');
    return g_strdup_printf("%.*s-%02zu%s", (int)(ending - name), name, number, ending);
}

static bool write_slides(LessonFilming *filming, size_t first, size_t last, OutputFile *file,
                         Progress *progress, Error *error) {
    g_autoptr(Film) film = film_slides(filming, first, last, error);
    return film && export_to_file(film, filming->record->format, filming->screen, file, progress, error);
}

static bool write_stills(LessonFilming *filming, Progress *progress, Error *error) {
    for (size_t slide = 0; slide <= filming->script->lesson->stop_count + 1; slide++) {
        g_autofree char *name = numbered_name(filming->record->output, slide);
        g_autoptr(OutputFile) file = open_output(name, filming->script->lesson, error);
        if (!file || !write_slides(filming, slide, slide, file, progress, error)) return false;
    }
    return true;
}

static bool publish_pictures(Script *script, PictureOptions picture, const char *output, size_t slide,
                             Error *error) {
    RecordOptions record = {.output = output};
    if (!record_options_settle(&record, &picture, error) || !ffmpeg_check_for(record.format, error))
        return false;
    g_autoptr(OutputFile) file = open_output(output, script->lesson, error);
    g_auto(Progress) progress = progress_start();
    g_autoptr(Screen) screen = file ? screen_new(&picture, error) : NULL;
    if (!screen || !dry_run_lesson(&(DryRun){script, .may_go_on = progress_may_go_on}, error)) return false;
    LessonFilming filming = {script, screen, .record = &record};
    size_t last = slide ? slide : script->lesson->stop_count + 1;
    bool is_written = !slide && format_is_still(record.format)
                          ? write_stills(&filming, &progress, error)
                          : write_slides(&filming, slide, last, file, &progress, error);
    routes_clear(&filming.routes);
    return is_written;
}

static bool is_picture(const char *name) {
    for (FileFormat format = 0; format < FORMAT_COUNT; format++)
        if (files_has_ending(name, format_info(format)->ending)) return format != FORMAT_JVMS;
    return false;
}

bool lesson_publish(const Lesson *lesson, const char *jdk, PictureOptions picture, const char *output,
                    size_t slide, Error *error) {
    g_autoptr(Script) script = script_new(lesson, jdk);
    if (files_has_ending(output, ".html"))
        return slide ? error_set_usage(
                           error, _("A page holds the whole lesson. Leave out --stop, or export an SVG."))
                     : publish_page(script, picture, output, error);
    if (is_picture(output)) return publish_pictures(script, picture, output, slide, error);
    return error_set_usage(
        error, _("The name %s does not tell a format. End it in .html, .mp4, .gif, .webm, .png or .svg."),
        output);
}
