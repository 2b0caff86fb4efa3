#include "lessons/handout.h"

#include "lessons/figure.h"
#include "lessons/markup.h"
#include "lessons/question.h"
#include "lessons/slides.h"
#include "lessons/slideshow.h"
#include "ui/lesson/blocks.h"
#include "ui/lesson/prose.h"
#include "ui/render/image.h"
#include "viewer/anonymous.h"

typedef struct {
    const Handout *handout;
    const Script *script;
    Screen *screen;
    Routes routes;
    SvgSheet sheet;
    GString *out;
} Writer;

static void put_list_attribute(GString *out, const char *name, char **list) {
    cJSON *array = cJSON_CreateStringArray((const char *const *)list, (int)g_strv_length(list));
    g_autofree char *json = cJSON_PrintUnformatted(array);
    cJSON_Delete(array);
    page_put(out, " %s=\"%s\"", name, json);
}

/* ---- A stop's words ---- */

/* For the reader who cannot pick a choice and be told: on paper, or without the script. */
static void put_reasons(GString *out, const Script *script, size_t asking) {
    g_autoptr(GArray) choices = question_choices(script, asking, NULL);
    for (guint i = 0; i < choices->len; i++) {
        const AnswerChoice *choice = &g_array_index(choices, AnswerChoice, i);
        g_autofree char *line = choice->why ? g_strdup_printf(_("%s: %s"), choice->text, choice->why) : NULL;
        markup_put_element(out, "div", "reason", NULL, line);
    }
}

/* Without the script, the slide before is still in sight, so the answer is folded away. */
static void put_answer(GString *out, const Script *script, const Stop *asking, const Words *words) {
    g_autofree char *answer = prose_plain(words->answer);
    bool is_late = stop_is_answered_later(asking);
    page_put(out, "<details class=\"answer%s\">", is_late ? " late" : "");
    markup_put_element(out, "summary", "asked", is_late ? _("We asked") : NULL, words->asked);
    page_put(out, "<p><b>%s</b> <samp>%s</samp> <span class=\"given\" hidden>%s <samp></samp></span></p>",
             _("Answer"), answer, _("You said:"));
    put_reasons(out, script, stop_index(script->lesson, asking));
    page_put(out, "</details>\n");
}

static char **spellings_of(const Script *script, size_t stop) {
    const cJSON *probe = script->lesson->stops[stop].answer;
    if (probe) return question_spellings(probe->valuestring, script_answer_to(script, stop));
    g_autofree char *answer = script_answer_text(script, stop), *plain = prose_plain(answer);
    return g_strdupv((char *[]){plain, NULL});
}

static void put_quiz(Writer *writer, size_t stop) {
    GString *out = writer->out;
    const Stop *asking = &writer->script->lesson->stops[stop];
    g_auto(GStrv) spellings = spellings_of(writer->script, stop);
    const Model *model = asking->is_text ? NULL : session_model(writer->routes.sessions[SIDE_OWN]);
    g_autoptr(GArray) choices = question_choices(writer->script, stop, model);
    page_put(out, "<div class=\"reply\" role=\"group\" aria-label=\"%s\"", _("Your answer"));
    put_list_attribute(out, "data-spellings", spellings);
    page_put(out, " data-answering=\"%zu\">\n", stop_index(writer->script->lesson, asking->answering) + 1);
    for (guint i = 0; i < choices->len; i++)
        page_put(out, "<button type=\"button\" class=\"choice\" aria-pressed=\"false\">%s</button>\n",
                 g_array_index(choices, AnswerChoice, i).text);
    if (!choices->len)
        page_put(out,
                 "<input aria-label=\"%s\" placeholder=\"%s\" autocomplete=\"off\" autocapitalize=\"off\" "
                 "spellcheck=\"false\"> <button class=\"check\">%s</button>\n",
                 _("Your answer"), _("Your answer"), C_("an answer", "Check"));
    page_put(out, "<output data-right=\"%s\" data-wrong=\"%s\" data-noted=\"%s\"></output>\n", _("✓ Right"),
             _("✗ Not right"), _("Noted. It is marked with the answer."));
    for (guint i = 0; i < choices->len; i++) {
        const char *why = g_array_index(choices, AnswerChoice, i).why;
        if (!why) continue;
        page_put(out, "<template data-choice=\"%u\">", i);
        markup_put_element(out, "span", "why", NULL, why);
        page_put(out, "</template>\n");
    }
    page_put(out, "</div>\n");
}

static void put_words(Writer *writer, size_t index, const Words *words) {
    if (!words->answer && !words->correction && !words->caption && !words->question) return;
    GString *out = writer->out;
    const Stop *stop = &writer->script->lesson->stops[index];
    page_put(out, "<div class=\"words\">\n");
    if (words->answer) put_answer(out, writer->script, stop->asking, words);
    markup_put_element(out, "p", "correction", _("In this run"), words->correction);
    markup_put_element(out, "p", words->correction ? "quoted" : "caption",
                       words->correction ? _("As written") : NULL, words->caption);
    if (words->question) {
        g_autofree char *label = question_label(writer->script->lesson, stop),
                        *answer = script_answer_text(writer->script, index);
        page_put(out, "<form class=\"quiz\">\n");
        markup_put_element(out, "p", "question", label, words->question);
        if (answer) put_quiz(writer, index);
        page_put(out, "<a class=\"reveal\" href=\"#%zu\">%s</a>\n</form>\n", index + 2,
                 stop_is_answered_later(stop) ? _("Go on") : _("Show the answer"));
    }
    page_put(out, "</div>\n");
}

static void put_notes(GString *out, const char *notes) {
    if (!notes) return;
    page_put(out, "<details class=\"notes\"><summary>%s</summary>\n", _("Speaker's notes"));
    markup_put_element(out, "p", "said", NULL, notes);
    page_put(out, "</details>\n");
}

/* ---- A slide of text ---- */

static void put_blocks(GString *out, const char *text) {
    g_auto(Arena) arena = {0};
    const TextBlock *blocks = blocks_parse(text, &arena);
    page_put(out, "<div class=\"text\">\n");
    for (const TextBlock *block = blocks; block->text; block++) {
        bool is_point = block->kind == TEXT_POINT;
        if (is_point && (block == blocks || block[-1].kind != TEXT_POINT)) page_put(out, "<ul>\n");
        if (block->kind == TEXT_CODE)
            page_put(out, "<pre class=\"block\" tabindex=\"0\">%s</pre>\n", block->text);
        else
            markup_put_element(out, is_point ? "li" : "p", "block", NULL, block->text);
        if (is_point && block[1].kind != TEXT_POINT) page_put(out, "</ul>\n");
    }
    page_put(out, "</div>\n");
}

static void put_text_slide(GString *out, const Stop *stop, const Words *words) {
    const Image *image = stop_image(stop);
    markup_put_element(out, "h2", "heading", NULL, words->heading);
    if (!words->text && !image) return;
    page_put(out, "<div class=\"content%s\">\n", image && image_is_wide(image) ? " wide" : "");
    if (words->text) put_blocks(out, words->text);
    if (image) {
        g_autofree char *address = image_data_url(image);
        const char *alt = phrase_text(stop->alt);
        page_put(out,
                 "<div class=\"illustration\"><img alt=\"%s\" width=\"%d\" height=\"%d\" src=\"%s\"></div>\n",
                 alt ? alt : _("Picture"), image->width, image->height, address);
    }
    page_put(out, "</div>\n");
}

/* ---- A stop's pictures ---- */

#define PICTURE_SHARE 0.7F /* of the page's height */

static Picture *draw_stop(const Figure *figure, Slide slide) {
    const Writer *writer = figure->context;
    size_t stop = stop_index(writer->script->lesson, figure->stop);
    return picture_of_stop(writer->screen, writer->script, (Beat){stop + 1, 0}, writer->routes.sessions,
                           slide);
}

static void put_figure(Writer *writer, size_t index) {
    const Stop *stop = &writer->script->lesson->stops[index];
    const PictureOptions *options = writer->handout->picture;
    Figure figure = {writer->screen,
                     &writer->sheet,
                     stop,
                     options->width,
                     (int)((float)options->height * PICTURE_SHARE),
                     .has_tabs = true,
                     .draw = draw_stop,
                     .context = writer};
    for (Side side = 0; side < run_side_count(stop->run); side++) {
        const Model *model = session_model(writer->routes.sessions[side]);
        g_auto(OpenQuestions) open = open_questions_at(writer->script, index, (Models){model, model});
        if (!open.concealment_count) figure.models[side] = model;
    }
    figure_put(writer->out, &figure);
}

/* ---- Slides ---- */

static void begin_program_stop(Writer *writer, size_t stop) {
    const Lesson *lesson = writer->script->lesson;
    const StopResult *result = &writer->script->results[stop];
    GString *out = writer->out;
    page_put(out, "<section class=\"stop\" id=\"%zu\" tabindex=\"-1\"", stop + 1);
    if (writer->handout->pack) {
        g_autofree char *name = g_path_get_basename(result->recordings[SIDE_OWN].path);
        page_put(out, " data-recording=\"%s\" data-step=\"%" PRIu64 "\" data-view=\"%s\"", name,
                 result->steps[SIDE_OWN], view_name(lesson->stops[stop].view));
        const char *versus = result->recordings[SIDE_VERSUS].path;
        g_autofree char *second = versus ? g_path_get_basename(versus) : NULL;
        put_list_attribute(out, "data-files", (char *[]){name, second, NULL});
    }
    g_auto(Description) description = session_description(writer->routes.sessions[SIDE_OWN]);
    description_make_anonymous(&description);
    g_autofree char *number = g_strdup_printf(_("Stop %zu of %zu"), stop + 1, lesson->stop_count);
    page_put(out, ">\n<header><h2>%s</h2> <span class=\"flags\">%s</span></header>\n", number,
             description.flags);
}

static bool put_stop(Writer *writer, size_t index, Error *error) {
    if (!routes_reach(&writer->routes, writer->script, (Beat){index + 1, 0}, error)) return false;
    GString *out = writer->out;
    const Stop *stop = &writer->script->lesson->stops[index];
    g_auto(Words) words = script_words(writer->script, index);
    if (stop->is_text) {
        page_put(out, "<section class=\"text-slide\" id=\"%zu\" tabindex=\"-1\">\n", index + 1);
        put_text_slide(out, stop, &words);
    } else {
        begin_program_stop(writer, index);
    }
    put_words(writer, index, &words);
    if (!stop->is_text) put_figure(writer, index);
    put_notes(out, words.notes);
    page_put(out, "</section>\n");
    return true;
}

static void put_opening(GString *out, const Lesson *lesson) {
    page_put(out, "<section class=\"page\" id=\"0\" tabindex=\"-1\">\n");
    markup_put_element(out, "p", "chapter", NULL, phrase_text(lesson->chapter));
    markup_put_element(out, "h1", "title", NULL, phrase_text(lesson->title));
    markup_put_element(out, "p", "summary", NULL, phrase_text(lesson->summary));
    page_put(out, "<p class=\"onward\"><a class=\"primary\" href=\"#1\">%s</a></p>\n", _("Begin"));
    markup_put_element(out, "p", "note", NULL, _("Press → to go on, and ← to go back."));
    put_notes(out, phrase_text(lesson->notes));
    page_put(out, "</section>\n");
}

/* The site shows one of these in place of the usual link to those who have come by a shorter course. */
static void put_other_courses(GString *out, const Lesson *lesson) {
    for (Course course = COURSE_WHOLE + 1; course < COURSE_COUNT; course++) {
        if (!course_has(course, lesson)) continue;
        g_autoptr(Lesson) following = course_following(lesson, course);
        g_autofree char *label =
            following ? g_strdup_printf(_("Next lesson: %s"), phrase_text(following->title)) : NULL;
        page_put(out, "<template data-course=\"%s\" data-lesson=\"%s\">%s</template>\n",
                 course_info(course)->name, following ? following->name : "", label ? label : "");
    }
}

static void put_ways_on(GString *out, const Handout *handout) {
    const Lesson *following = handout->following;
    g_autofree char *label =
        following ? g_strdup_printf(_("Next lesson: %s"), phrase_text(following->title)) : NULL;
    page_put(out, "<p class=\"onward\">\n");
    if (following && handout->following_address)
        page_put(out, "<a class=\"primary following\" href=\"%s\" data-lesson=\"%s\">%s</a>\n",
                 handout->following_address, following->name, label);
    if (handout->pack) put_other_courses(out, handout->script->lesson);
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
    markup_put_element(out, "p", "correction", NULL, correction);
    page_put(out, "<ul>\n");
    for (char **point = points; *point; point++) markup_put_element(out, "li", "point", NULL, *point);
    page_put(out, "</ul>\n");
    put_ways_on(out, handout);
    page_put(out, "</section>\n");
}

static void put_bar(GString *out, const Lesson *lesson) {
    page_put(out, "<nav hidden><strong>%s</strong>", phrase_text(lesson->title));
    if (lesson_has_notes(lesson))
        page_put(out, "<button class=\"show-notes\" aria-pressed=\"false\">%s</button>", _("Notes"));
    page_put(out,
             "<span class=\"tools\"></span><span id=\"count\"></span>\n"
             "<button class=\"explore\" hidden>%s</button>\n<button class=\"previous\" "
             "aria-label=\"%s\">←</button>"
             "<button class=\"next primary\" aria-label=\"%s\">→</button></nav>\n",
             _("Explore"), _("Go to the stop before"), _("Go to the next stop"));
}

static bool put_body(Writer *writer, Error *error) {
    const Handout *handout = writer->handout;
    const Lesson *lesson = writer->script->lesson;
    page_put(writer->out, "</head>\n<body class=\"handout\">\n<div class=\"lesson\">\n");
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

GString *handout_begin(const Handout *handout, Error *error) {
    g_autoptr(Screen) screen = screen_new(handout->picture, error);
    if (!screen) return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    Writer writer = {handout, handout->script, screen, .sheet = svg_sheet_new(), .out = out};
    bool is_written = put_body(&writer, error) &&
                      markup_prepend_head(out, phrase_text(handout->script->lesson->title), screen,
                                          &writer.sheet, "assets/page/lesson.css", error);
    routes_clear(&writer.routes);
    svg_sheet_clear(&writer.sheet);
    return is_written ? g_steal_pointer(&out) : NULL;
}

bool handout_end_plainly(GString *out, Error *error) {
    g_string_append(out, "<script type=\"module\">\n");
    if (!markup_put_asset(out, "assets/page/lesson.js", error)) return false;
    g_string_append(out, "presentAlone();\n</script>\n</body>\n</html>\n");
    return true;
}

bool handout_end_with_player(GString *out, char *const *files, Error *error) {
    for (; *files; files++)
        if (!page_put_file(out, *files, error)) return false;
    return page_put_player(out, error) && g_string_append(out, "</body>\n</html>\n");
}
