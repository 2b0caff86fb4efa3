#include "lessons/handout.h"

#include "base/data_path.h"
#include "export/page.h"
#include "lessons/question.h"
#include "lessons/slides.h"
#include "lessons/slideshow.h"
#include "replay/program/files.h"
#include "ui/lesson/transcript.h"
#include "ui/render/svg.h"
#include "viewer/anonymous.h"

typedef struct {
    const Handout *handout;
    const Script *script;
    Screen *screen;
    Routes routes;
    SvgSheet sheet;
    GString *out;
} Writer;

/* ---- Text ---- */

static void put_marked(GString *out, const char *text) {
    g_auto(GStrv) pieces = g_strsplit(text, "`", -1);
    for (size_t i = 0; pieces[i]; i++) page_put(out, i % 2 ? "<code>%s</code>" : "%s", pieces[i]);
}

/* `label` may be NULL. Without text there is no element. */
static void put_element(GString *out, const char *tag, const char *class, const char *label,
                        const char *text) {
    if (!text) return;
    page_put(out, "<%s class=\"%s\">", tag, class);
    if (label) page_put(out, "<b>%s</b> ", label);
    put_marked(out, text);
    page_put(out, "</%s>\n", tag);
}

static void put_list_attribute(GString *out, const char *name, char **list) {
    cJSON *array = cJSON_CreateStringArray((const char *const *)list, (int)g_strv_length(list));
    g_autofree char *json = cJSON_PrintUnformatted(array);
    cJSON_Delete(array);
    page_put(out, " %s=\"%s\"", name, json);
}

/* ---- A stop's words ---- */

/* Without the script, the slide before is still in sight, so the answer is folded away. */
static void put_answer(GString *out, const Words *words) {
    page_put(out, "<details class=\"answer\">");
    put_element(out, "summary", "asked", NULL, words->asked);
    page_put(
        out,
        "<p><b>%s</b> <samp>%s</samp> <span class=\"given\" hidden>%s <samp></samp></span></p></details>\n",
        _("Answer"), words->answer, _("You said:"));
}

static void put_quiz(Writer *writer, size_t stop) {
    GString *out = writer->out;
    g_auto(GStrv) spellings = question_spellings(writer->script, stop);
    g_auto(GStrv) choices =
        question_choices(writer->script, stop, session_model(writer->routes.sessions[SIDE_OWN]));
    page_put(out, "<div class=\"reply\" role=\"group\" aria-label=\"%s\"", _("Your answer"));
    put_list_attribute(out, "data-spellings", spellings);
    page_put(out, ">\n");
    for (char **choice = choices; choice && *choice; choice++)
        page_put(out, "<button type=\"button\" class=\"choice\" aria-pressed=\"false\">%s</button>\n",
                 *choice);
    if (!choices)
        page_put(out,
                 "<input aria-label=\"%s\" placeholder=\"%s\" autocomplete=\"off\" autocapitalize=\"off\" "
                 "spellcheck=\"false\"> <button class=\"check\">%s</button>\n",
                 _("Your answer"), _("Your answer"), C_("an answer", "Check"));
    page_put(out, "<output data-right=\"%s\" data-wrong=\"%s\"></output>\n</div>\n", _("✓ Right"),
             _("✗ Not right"));
}

static void put_words(Writer *writer, size_t stop) {
    GString *out = writer->out;
    g_auto(Words) words = script_words(writer->script, stop);
    page_put(out, "<div class=\"words\">\n");
    if (words.answer) put_answer(out, &words);
    put_element(out, "p", "correction", _("In this run"), words.correction);
    put_element(out, "p", words.correction ? "quoted" : "caption", words.correction ? _("As written") : NULL,
                words.caption);
    if (words.question) {
        page_put(out, "<form class=\"quiz\">\n");
        put_element(out, "p", "question", _("Question"), words.question);
        if (script_answer_to(writer->script, stop)) put_quiz(writer, stop);
        page_put(out, "<a class=\"reveal\" href=\"#%zu\">%s</a>\n</form>\n", stop + 2, _("Show the answer"));
    }
    page_put(out, "</div>\n");
}

/* ---- A stop's pictures ---- */

/* The whole slide is for a wide screen and for paper. A narrow one shows a panel at a time, each as tall as
 * its content. The text of the picture is taken from panels that have ample room. */

#define PICTURE_SHARE 0.7F /* of the page's height */

#define MOST_PART_HEIGHT 1600.0F
#define AMPLE_WIDTH 900.0F
#define AMPLE_HEIGHT 1200.0F

enum { PART_DRAFTS = 5 };

static Picture *draw(Writer *writer, size_t stop, Slide slide, bool is_dark) {
    writer->screen->view.is_dark = is_dark;
    slide.is_bare = slide.is_still = true;
    return picture_of_stop(writer->screen, writer->script, (Beat){stop + 1, 0}, writer->routes.sessions,
                           slide);
}

static void put_svg(Writer *writer, GString *out, size_t stop, Slide slide, const Picture *light) {
    g_autoptr(Picture) dark = draw(writer, stop, slide, true);
    const Canvas *canvas = writer->screen->canvas;
    svg_append(out, light->list, dark->list, canvas->width, canvas->height, screen_scale(writer->screen),
               &writer->sheet);
}

static float hidden_height(const Picture *picture) {
    const Viewport *diagram = &picture->viewport;
    float sum = MAX(0, diagram->height * diagram->camera.scale - diagram->area.height);
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (picture->panes[pane].limit > 0) sum += picture->panes[pane].limit + picture->panes[pane].row;
    return sum;
}

/* It grows from that height until nothing is scrolled out of sight. */
static Picture *draw_part(Writer *writer, size_t stop, Slide slide, float height) {
    for (int draft = 1;; draft++) {
        screen_resize(writer->screen, (int)slide.part_width, (int)height);
        g_autoptr(Picture) picture = draw(writer, stop, slide, false);
        if (hidden_height(picture) == 0 || height == MOST_PART_HEIGHT || draft == PART_DRAFTS)
            return g_steal_pointer(&picture);
        height = MIN(height + hidden_height(picture), MOST_PART_HEIGHT);
    }
}

static Transcript transcribe(Writer *writer, size_t stop, Slide slide) {
    slide.part_width = AMPLE_WIDTH;
    g_autoptr(Picture) picture = draw_part(writer, stop, slide, AMPLE_HEIGHT);
    Transcript transcript = transcript_of(picture->list);
    if (!arrangement_panel(&slide.arrangement, 0)->follows_lines) return transcript;

    /* The model would tell what the picture has covered. */
    const Model *model = session_model(writer->routes.sessions[slide.side]);
    g_auto(Giveaway) giveaway = {0};
    question_find_giveaway(writer->script, stop, (Models){model, model}, &giveaway);
    if (!giveaway.concealment.words) transcript_tell_objects(&transcript, picture->list, model);
    return transcript;
}

static char *part_name(const Stop *stop, const Slide *slide, const Transcript *transcript) {
    const char *title =
        transcript->title ? transcript->title : arrangement_panel(&slide->arrangement, 0)->name;
    if (!stop->run->versus || arrangement_panel(&slide->arrangement, 0)->is_shared) return g_strdup(title);
    g_autofree char *flags = anonymous_command(stop->run->versus);
    g_autofree char *side =
        slide->side == SIDE_OWN ? g_strdup(_("First run")) : g_strdup_printf(_("Second run, with %s"), flags);
    return g_strconcat(title, " · ", side, NULL);
}

static const Group *first_ring(const Picture *picture) {
    for (size_t i = 0; i < STOP_MOST_HIGHLIGHTS; i++)
        if (highlight_ring(picture, i)) return highlight_ring(picture, i);
    return NULL;
}

/* The three things that each panel adds to. */
typedef struct {
    GString *tabs, *pictures, *text;
} Figure;

static void add_part(Writer *writer, size_t stop, Slide slide, Figure figure) {
    g_auto(Transcript) transcript = transcribe(writer, stop, slide);
    g_autofree char *name = part_name(&writer->script->lesson->stops[stop], &slide, &transcript);
    const LonePanel *panel = arrangement_panel(&slide.arrangement, 0);
    float height = panel->height * MAX(1.1F, sqrtf(panel->width / slide.part_width));
    g_autoptr(Picture) picture = draw_part(writer, stop, slide, height);
    const Group *ring = first_ring(picture);
    page_put(figure.tabs, "<button class=\"%s\">%s</button>", ring ? "ringed" : "", name);
    page_put(figure.pictures,
             "<div class=\"picture part%s\" role=\"img\" aria-label=\"%s\" data-ring=\"%.0f\">",
             slide.part_width > PHONE_WIDTH ? " wide" : "", name,
             ring ? rect_center(ring->rect).x * screen_scale(writer->screen) : 0);
    put_svg(writer, figure.pictures, stop, slide, picture);
    page_put(figure.pictures, "</div>\n");
    page_put(figure.text, "<h3>%s</h3>\n<ul>\n", name);
    for (char **line = transcript.lines; *line; line++) page_put(figure.text, "<li>%s</li>\n", *line);
    page_put(figure.text, "</ul>\n");
}

static void put_figure(Writer *writer, size_t stop) {
    g_autoptr(GString) tabs = g_string_new(NULL), pictures = g_string_new(NULL), text = g_string_new(NULL);
    const PictureOptions *options = writer->handout->picture;
    screen_resize(writer->screen, options->width, (int)((float)options->height * PICTURE_SHARE));
    g_autoptr(Picture) whole = draw(writer, stop, (Slide){0}, false);
    page_put(tabs, "<div class=\"tabs\" role=\"group\" aria-label=\"%s\"><button class=\"all\">%s</button>",
             _("Panels"), _("All panels"));
    page_put(pictures, "<div class=\"picture whole\" role=\"img\" aria-label=\"%s\">",
             _("The panels of this stop. Their text follows."));
    put_svg(writer, pictures, stop, (Slide){0}, whole);
    page_put(pictures, "</div>\n");
    page_put(text, "<details class=\"transcript\"><summary>%s</summary>\n<div>\n", _("The picture as text"));
    Slide slide = {0};
    for (size_t part = 0; stop_part(&writer->script->lesson->stops[stop], part, &slide); part++)
        add_part(writer, stop, slide, (Figure){tabs, pictures, text});
    g_string_append_printf(writer->out, "%s</div>\n<figure>\n%s</figure>\n%s</div>\n</details>\n", tabs->str,
                           pictures->str, text->str);
}

/* ---- Slides ---- */

static bool put_stop(Writer *writer, size_t stop, Error *error) {
    if (!routes_reach(&writer->routes, writer->script, (Beat){stop + 1, 0}, error)) return false;
    const Lesson *lesson = writer->script->lesson;
    const StopResult *result = &writer->script->results[stop];
    GString *out = writer->out;
    page_put(out, "<section class=\"stop\" id=\"%zu\" tabindex=\"-1\"", stop + 1);
    if (writer->handout->pack) {
        g_autofree char *name = g_path_get_basename(result->recordings[SIDE_OWN].path);
        page_put(out, " data-recording=\"%s\" data-step=\"%" PRIu64 "\" data-view=\"%s\"", name,
                 result->steps[SIDE_OWN], view_name(lesson->stops[stop].view));
    }
    g_auto(Description) description = session_description(writer->routes.sessions[SIDE_OWN]);
    description_make_anonymous(&description);
    g_autofree char *number = g_strdup_printf(_("Stop %zu of %zu"), stop + 1, lesson->stop_count);
    page_put(out, ">\n<header><h2>%s</h2> <span class=\"flags\">%s</span></header>\n", number,
             description.flags);
    put_words(writer, stop);
    put_figure(writer, stop);
    page_put(out, "</section>\n");
    return true;
}

static void put_opening(GString *out, const Lesson *lesson) {
    page_put(out, "<section class=\"page\" id=\"0\" tabindex=\"-1\">\n");
    put_element(out, "p", "chapter", NULL, phrase_text(lesson->chapter));
    put_element(out, "h1", "title", NULL, phrase_text(lesson->title));
    put_element(out, "p", "summary", NULL, phrase_text(lesson->summary));
    page_put(out, "<p class=\"onward\"><a class=\"primary\" href=\"#1\">%s</a></p>\n", _("Begin"));
    put_element(out, "p", "note", NULL, _("Press → to go on, and ← to go back."));
    page_put(out, "</section>\n");
}

static void put_ways_on(GString *out, const Handout *handout) {
    const Lesson *following = handout->following;
    g_autofree char *label =
        following ? g_strdup_printf(_("Next lesson: %s"), phrase_text(following->title)) : NULL;
    page_put(out, "<p class=\"onward\">\n");
    if (following && handout->following_address)
        page_put(out, "<a class=\"primary following\" href=\"%s\" data-lesson=\"%s\">%s</a>\n",
                 handout->following_address, following->name, label);
    page_put(out, "<button class=\"explore\" hidden>%s</button>\n<a href=\"#0\">%s</a>\n</p>\n",
             _("Explore from here"), _("Begin again"));
    if (following && !handout->following_address)
        page_put(out, "<p class=\"chapter\">%s (<code>%s</code>)</p>\n", label, following->name);
}

static void put_closing(GString *out, const Handout *handout) {
    const Lesson *lesson = handout->script->lesson;
    const char *recap = phrase_text(lesson->recap);
    g_auto(GStrv) points = g_strsplit(recap ? recap : "", "\n", -1);
    g_autofree char *correction = script_closing_correction(handout->script);
    page_put(out, "<section class=\"page\" id=\"%zu\" tabindex=\"-1\">\n<h2>%s</h2>\n",
             lesson->stop_count + 1,
             correction ? _("What the lesson says")
             : recap    ? _("What we saw")
                        : _("The end"));
    put_element(out, "p", "correction", NULL, correction);
    page_put(out, "<ul>\n");
    for (char **point = points; *point; point++) put_element(out, "li", "point", NULL, *point);
    page_put(out, "</ul>\n");
    put_ways_on(out, handout);
    page_put(out, "</section>\n");
}

static void put_bar(GString *out, const Lesson *lesson) {
    page_put(out,
             "<nav hidden><strong>%s</strong><span class=\"tools\"></span><span id=\"count\"></span>\n"
             "<button class=\"explore\" hidden>%s</button>\n<button class=\"previous\" "
             "aria-label=\"%s\">←</button>"
             "<button class=\"next primary\" aria-label=\"%s\">→</button></nav>\n",
             phrase_text(lesson->title), _("Explore"), _("Go to the stop before"), _("Go to the next stop"));
}

static bool put_body(Writer *writer, Error *error) {
    const Handout *handout = writer->handout;
    const Lesson *lesson = writer->script->lesson;
    g_auto(GStrv) names = g_strdupv(handout->pack);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = *name;
        *name = g_path_get_basename(path);
    }
    page_put(writer->out, "</head>\n<body class=\"handout\">\n<div class=\"lesson\"");
    if (names) put_list_attribute(writer->out, "data-files", names);
    page_put(writer->out, ">\n");
    put_bar(writer->out, lesson);
    page_put(writer->out, "<main>\n");
    put_opening(writer->out, lesson);
    for (size_t stop = 0; stop < lesson->stop_count; stop++)
        if (!put_stop(writer, stop, error)) return false;
    put_closing(writer->out, handout);
    page_put(writer->out, "</main>\n<p class=\"announcement\" role=\"status\"></p>\n</div>\n");
    return true;
}

/* ---- The page around them ---- */

static bool put_asset(GString *out, const char *relative_path, Error *error) {
    g_autofree char *path = data_path(relative_path);
    g_autoptr(GBytes) bytes = files_read(path, error);
    if (bytes) g_string_append(out, g_bytes_get_data(bytes, NULL));
    return bytes;
}

static void put_color(GString *out, Color color) {
    g_string_append_printf(out, "#%02x%02x%02x", color.red, color.green, color.blue);
}

/* With no `dark`, the colours are those of one theme. */
static void put_colors(GString *out, const Theme *light, const Theme *dark) {
    static const struct {
        const char *name;
        size_t offset;
    } colors[] = {{"background", offsetof(Theme, background)}, {"panel", offsetof(Theme, panel)},
                  {"border", offsetof(Theme, border)},         {"text", offsetof(Theme, text)},
                  {"muted", offsetof(Theme, muted)},           {"accent", offsetof(Theme, accent.ink)},
                  {"on-accent", offsetof(Theme, on_accent)},   {"touch", offsetof(Theme, touch.ink)},
                  {"error", offsetof(Theme, error.ink)},       {"right", offsetof(Theme, eden.ink)},
                  {"marker", offsetof(Theme, marker)}};
    g_string_append(out, ".handout,.lesson{");
    for (size_t i = 0; i < G_N_ELEMENTS(colors); i++) {
        g_string_append_printf(out, dark ? "--%s:light-dark(" : "--%s:", colors[i].name);
        put_color(out, G_STRUCT_MEMBER(Color, light, colors[i].offset));
        if (dark) put_color(g_string_append_c(out, ','), G_STRUCT_MEMBER(Color, dark, colors[i].offset));
        g_string_append(out, dark ? ");" : ";");
    }
    g_string_append(out, "}\n");
}

/* It comes last, since the pictures add to the style sheet. */
static bool put_head(Writer *writer, Error *error) {
    g_autoptr(GString) head = g_string_new(NULL);
    page_put_start(head, phrase_text(writer->script->lesson->title), writer->handout->picture);
    g_string_append(head, "<style>\n");
    put_colors(head, &writer->screen->light, NULL);
    g_string_append(head, "@supports (color:light-dark(red,red)){");
    put_colors(head, &writer->screen->light, &writer->screen->dark);
    g_string_append(head, "}\n");
    if (!put_asset(head, "assets/page/lesson.css", error)) return false;
    g_string_append_printf(head, "%s</style>\n", writer->sheet.rules->str);
    g_string_prepend(writer->out, head->str);
    return true;
}

GString *handout_begin(const Handout *handout, Error *error) {
    g_autoptr(Screen) screen = screen_new(handout->picture, error);
    if (!screen) return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    Writer writer = {handout, handout->script, screen, .sheet = svg_sheet_new(), .out = out};
    bool is_written = put_body(&writer, error) && put_head(&writer, error);
    routes_clear(&writer.routes);
    svg_sheet_clear(&writer.sheet);
    return is_written ? g_steal_pointer(&out) : NULL;
}

bool handout_end_plainly(GString *out, Error *error) {
    g_string_append(out, "<script type=\"module\">\n");
    if (!put_asset(out, "assets/page/lesson.js", error)) return false;
    g_string_append(out, "presentAlone();\n</script>\n</body>\n</html>\n");
    return true;
}

bool handout_end_with_player(GString *out, char *const *files, Error *error) {
    for (; *files; files++)
        if (!page_put_file(out, *files, error)) return false;
    return page_put_player(out, error) && g_string_append(out, "</body>\n</html>\n");
}
