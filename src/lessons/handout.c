/* All that comes from a lesson or a program goes through `put`, which escapes every argument. */
#include "lessons/handout.h"

#include "export/progress.h"
#include "lessons/dry_run.h"
#include "lessons/slides.h"
#include "replay/program/files.h"
#include "ui/render/svg.h"
#include "viewer/anonymous.h"
#include "viewer/data_path.h"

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

/* ---- The head and the bar ---- */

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

/* ---- Slides ---- */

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

GBytes *lesson_handout(Script *script, const PictureOptions *picture, Error *error) {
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
