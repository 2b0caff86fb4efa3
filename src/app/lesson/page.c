/* All that comes from a lesson or a program goes through `put`, which escapes every argument. */
#include "app/lesson/page.h"

#include "app/data_path.h"
#include "app/lesson/rehearsal.h"
#include "app/lesson/slides.h"
#include "app/program/files.h"
#include "app/record/progress.h"
#include "app/record/secrets.h"
#include "ui/render/svg.h"

#define PICTURE_SHARE 0.78F /* of the page's height */

typedef struct {
    GString *out;
    const Script *script;
    Screen *screen;
} Page;

G_GNUC_PRINTF(2, 3) static void put(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page->out, markup);
}

static void put_marked(Page *page, const char *text) {
    g_auto(GStrv) pieces = g_strsplit(text, "`", -1);
    for (size_t i = 0; pieces[i]; i++) put(page, i % 2 ? "<code>%s</code>" : "%s", pieces[i]);
}

static void put_element(Page *page, const char *tag, const char *class, const char *text) {
    if (!text) return;
    put(page, "<%s class=\"%s\">", tag, class);
    put_marked(page, text);
    put(page, "</%s>\n", tag);
}

static bool put_asset(Page *page, const char *tag, const char *relative_path, Error *error) {
    g_autofree char *path = data_path(relative_path);
    g_autoptr(GBytes) bytes = files_read(path, error);
    if (bytes)
        g_string_append_printf(page->out, "<%s>\n%s</%s>\n", tag, (const char *)g_bytes_get_data(bytes, NULL),
                               tag);
    return bytes;
}

/* ---- The head and the bar ---- */

static void put_colors(Page *page) {
    const Theme *theme = screen_theme(page->screen);
    const struct {
        const char *name;
        Color color;
    } colors[] = {{"background", theme->background}, {"panel", theme->panel},
                  {"border", theme->border},         {"text", theme->text},
                  {"muted", theme->muted},           {"accent", theme->accent.ink},
                  {"on-accent", theme->on_accent},   {"touch", theme->touch.ink},
                  {"error", theme->error.ink}};
    put(page, "<style>:root{");
    for (size_t i = 0; i < G_N_ELEMENTS(colors); i++)
        put(page, "--%s:#%02x%02x%02x;", colors[i].name, colors[i].color.red, colors[i].color.green,
            colors[i].color.blue);
    put(page, "}</style>\n");
}

static bool put_head(Page *page, Error *error) {
    put(page,
        "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s</title>\n",
        language_current() == LANGUAGE_CHINESE ? "zh-Hans" : "en", phrase_text(page->script->lesson->title));
    put_colors(page);
    return put_asset(page, "style", "assets/page/lesson.css", error);
}

static void put_bar(Page *page) {
    put(page,
        "</head>\n<body>\n<nav hidden><strong>%s</strong><output id=\"count\"></output>\n"
        "<button id=\"previous\" aria-label=\"%s\">←</button><button id=\"next\" "
        "aria-label=\"%s\">→</button></nav>\n"
        "<main aria-live=\"polite\">\n",
        phrase_text(page->script->lesson->title), _("Go to the stop before"), _("Go to the next stop"));
}

/* ---- Slides ---- */

static void put_opening(Page *page) {
    const Lesson *lesson = page->script->lesson;
    put(page, "<section class=\"page\">\n");
    put_element(page, "p", "chapter", phrase_text(lesson->chapter));
    put_element(page, "h1", "title", phrase_text(lesson->title));
    put_element(page, "p", "summary", phrase_text(lesson->summary));
    put_element(page, "p", "note", _("Press → to go on, and ← to go back."));
    put(page, "</section>\n");
}

static void put_closing(Page *page) {
    const char *recap = phrase_text(page->script->lesson->recap);
    g_auto(GStrv) points = g_strsplit(recap ? recap : "", "\n", -1);
    g_autofree char *correction = script_closing_correction(page->script);
    put(page, "<section class=\"page\">\n<h2>%s</h2>\n",
        correction ? _("What the lesson says")
        : recap    ? _("What we saw")
                   : _("The end"));
    put_element(page, "p", "correction", correction);
    put(page, "<ul>\n");
    for (char **point = points; *point; point++) put_element(page, "li", "point", *point);
    put(page, "</ul>\n</section>\n");
}

static void put_labelled(Page *page, const char *class, const char *label, const char *text) {
    if (!text) return;
    put(page, "<p class=\"%s\"><b>%s</b> ", class, label);
    put_marked(page, text);
    put(page, "</p>\n");
}

static void put_words(Page *page, size_t stop) {
    g_auto(Words) words = script_words(page->script, stop);
    put(page, "<div class=\"words\">\n");
    if (words.answer)
        put(page, "<p class=\"answer\"><b>%s</b> <samp>%s</samp></p>\n", _("Answer"), words.answer);
    put_labelled(page, "correction", _("In this run"), words.correction);
    if (words.correction)
        put_labelled(page, "quoted", _("As written"), words.caption);
    else
        put_element(page, "p", "caption", words.caption);
    if (words.question) {
        put(page, "<p class=\"question\"><b>%s</b> <span>", _("Question"));
        put_marked(page, words.question);
        put(page, "</span> <button class=\"reveal\">%s</button></p>\n", _("Show the answer"));
    }
    put(page, "</div>\n");
}

static bool put_stop(void *context, size_t stop, Session *const sessions[SIDE_COUNT],
                     G_GNUC_UNUSED Error *error) {
    Page *page = context;
    const Canvas *canvas = page->screen->canvas;
    g_autoptr(Picture) picture =
        picture_of_stop(page->screen, page->script, (Beat){stop + 1, 0}, sessions, (Slide){.is_bare = true});
    g_autofree char *prefix = g_strdup_printf("stop%zu-", stop + 1);
    g_autofree char *flags = anonymous_command(session_options(sessions[SIDE_OWN])->vm_flags->str);
    put(page, "<section class=\"stop\">\n<p class=\"flags\">%s</p>\n<figure>\n", flags);
    svg_append(page->out, picture->list, canvas->width, canvas->height, screen_scale(page->screen), prefix);
    put(page, "</figure>\n");
    put_words(page, stop);
    put(page, "</section>\n");
    return true;
}

static bool may_go_on(G_GNUC_UNUSED void *context, Error *error) {
    return progress_check(error);
}

GBytes *lesson_page(const Lesson *lesson, const Options *options, Error *error) {
    g_autoptr(Screen) screen = screen_new(options, error);
    if (!screen) return NULL;
    screen_resize(screen, options->picture.width, (int)((float)options->picture.height * PICTURE_SHARE));
    g_autoptr(Script) script = script_new(lesson);
    g_autoptr(GString) out = g_string_new(NULL);
    Page page = {out, script, screen};
    if (!put_head(&page, error)) return NULL;
    put_bar(&page);
    put_opening(&page);
    if (!rehearse(&(Rehearsal){script, options, 0, put_stop, may_go_on, &page}, error)) return NULL;
    put_closing(&page);
    put(&page, "</main>\n");
    if (!put_asset(&page, "script", "assets/page/lesson.js", error)) return NULL;
    put(&page, "</body>\n</html>\n");
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
