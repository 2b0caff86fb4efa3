#include "lessons/exercises/pages.h"

#include "classfile/modified_utf8.h"
#include "lessons/figure.h"
#include "lessons/markup.h"
#include "viewer/anonymous.h"
#include "viewer/why.h"

#define STYLE "assets/page/worksheet.css"

enum { FIGURE_WIDTH = 1100, FIGURE_HEIGHT = 570, LONGEST_OPEN_LISTING = 200 };

/* One of an exercise's two pictures. */
typedef struct {
    const Exercise *exercise;
    Session *session;
    bool is_answer;
    char *markup;
} Illustration;

typedef struct {
    const Worksheet *worksheet;
    SvgSheet styles;
    Illustration *illustrations; /* two for each exercise */
    GString *listing;
    GHashTable *listed; /* the sources in it */
} Writer;

/* ---- Pictures ---- */

static uint64_t step_of(const Illustration *illustration) {
    return illustration->is_answer ? illustration->exercise->answered : illustration->exercise->asked;
}

static Picture *draw(const Figure *figure, Slide slide) {
    const Illustration *illustration = figure->context;
    const char *ring = illustration->exercise->rings[illustration->is_answer];
    g_auto(Error) ignored = {0};
    Highlight highlight;
    slide.kind = SLIDE_STOP;
    slide.has_small_text = true;
    slide.is_question_open = !illustration->is_answer;
    slide.hides_comments = slide.hides_garbage = true; /* the latter only while it is asked */
    slide.highlights = &highlight;
    slide.highlight_count = ring && highlight_parse(ring, &highlight, &ignored);
    if (!arrangement_panel(&slide.arrangement, 0)) slide.arrangement = figure->stop->arrangement;
    Screen showing = *figure->screen;
    showing.view.slide = &slide;
    return screen_picture(&showing, illustration->session);
}

/* Without a source, the bytecode takes its place. */
static Arrangement arrangement_of(const Illustration *illustration) {
    const ExerciseKind *kind = illustration->exercise->kind;
    const ModelFrame *frame = model_current_frame(session_model(illustration->session));
    bool has_source = frame && session_source(illustration->session, frame->method->owner);
    Arrangement arrangement = {0};
    for (size_t from = 0, to = 0; from < MOST_SLIDE_COLUMNS; from++) {
        size_t count = 0;
        for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && kind->panels[from][row]; row++) {
            const char *name = kind->panels[from][row];
            const LonePanel *panel =
                lone_panel_named(has_source || !g_str_equal(name, "source") ? name : "bytecode");
            if (!arrangement_has(&arrangement, panel)) arrangement.panels[to][count++] = panel;
        }
        if (!from && illustration->is_answer && kind->answer_panel)
            arrangement.panels[to][count] = lone_panel_named(kind->answer_panel);
        to += count > 0;
    }
    return arrangement;
}

/* A string of the program's may be a path, which a card may also have cut short. */
static GRegex *private_folders(const Session *session) {
    g_autofree char *program = g_canonicalize_filename(session_options(session)->program, NULL);
    g_autofree char *given = g_path_get_dirname(program), *current = g_get_current_dir();
    const Program *prepared = session_program(session);
    const char *const folders[] = {given, current, g_get_home_dir(), prepared ? prepared->jdk.home : ""};
    g_autoptr(GString) pattern = g_string_new("(?<![<\\w])(?:(?!)");
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *valid = g_utf8_make_valid(folders[i], -1), *folder = g_markup_escape_text(valid, -1);
        for (size_t length = strlen(folder); length > 2; length--) {
            g_autofree char *start = g_regex_escape_string(folder, (int)length);
            if (g_utf8_validate(folder, (gssize)length, NULL))
                g_string_append_printf(pattern, folder[length] ? "|%s…" : "|%s(?![\\w.-])", start);
        }
    }
    return g_regex_new(g_string_append_c(pattern, ')')->str, 0, 0, NULL);
}

static void illustrate(Writer *writer, Illustration *illustration, const GRegex *private) {
    static const LessonRun alone;
    Stop stop = {.run = &alone,

                 .arrangement = arrangement_of(illustration)};
    g_autoptr(GString) out = g_string_new(NULL);
    figure_put(out, &(Figure){writer->worksheet->screen, &writer->styles, &stop, FIGURE_WIDTH, FIGURE_HEIGHT,
                              .models = {session_model(illustration->session)}, .draw = draw,
                              .context = illustration});
    illustration->markup = g_regex_replace_literal(private, out->str, -1, 0, "…", 0, NULL);
}

/* A picture has room for only a part of the source. Comments may well say what the program prints. */
static void list_source(Writer *writer, const ModelClass *class) {
    const char *const *source = class && class->is_user && class->file && class->file->source_file
                                    ? session_source(writer->worksheet->session, class)
                                    : NULL;
    if (!source || !g_hash_table_add(writer->listed, (void *)source)) return;
    Arena arena = {0};
    const char *const *lines = source_without_comments(source, &arena);
    g_autofree char *name = modified_utf8_to_utf8(class->file->source_file);
    page_put(writer->listing, "<details class=\"listing\"%s><summary>%s</summary>\n<ol>\n",
             g_strv_length((char **)lines) <= LONGEST_OPEN_LISTING ? " open" : "", name);
    for (size_t i = 0; lines[i]; i++)
        if (*lines[i]) page_put(writer->listing, "<li value=\"%zu\">%s</li>\n", i + 1, lines[i]);
    page_put(writer->listing, "</ol></details>\n");
    arena_clear(&arena);
}

static int compare_steps(const void *a, const void *b) {
    uint64_t one = step_of(*(Illustration *const *)a), other = step_of(*(Illustration *const *)b);
    return (one > other) - (one < other);
}

/* In the order of the run, so that the session has to go back only once. */
static bool illustrate_all(Writer *writer, Error *error) {
    Session *session = writer->worksheet->session;
    const GPtrArray *exercises = writer->worksheet->exercises;
    View *view = &writer->worksheet->screen->view;
    g_autoptr(GRegex) private = private_folders(session);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (guint i = 0; i < 2 * exercises->len; i++) {
        writer->illustrations[i] = (Illustration){exercises->pdata[i / 2], session, .is_answer = i % 2};
        g_ptr_array_add(order, &writer->illustrations[i]);
    }
    g_ptr_array_sort(order, compare_steps);
    for (guint i = 0; i < order->len; i++) {
        Illustration *illustration = order->pdata[i];
        session_seek(session, step_of(illustration));
        view->kind = illustration->exercise->kind->view;
        questions_clear(&view->questions);
        if (!why_finish(session, view, error)) return false;
        illustrate(writer, illustration, private);
        const GPtrArray *classes = session_model(session)->metaspace.classes;
        for (guint k = 0; k < classes->len; k++) list_source(writer, classes->pdata[k]);
    }
    return true;
}

/* ---- Questions and answers ---- */

static char *answer_text(const Exercise *exercise) {
    return exercise->choices ? g_strjoinv(", ", exercise->answers) : g_strdup(exercise->answers[0]);
}

static void put_solution(GString *out, const Exercise *exercise, const char *figure) {
    g_autofree char *text = answer_text(exercise);
    page_put(out, "<p class=\"answer\"><b>%s</b> <samp>%s</samp></p>\n", _("Answer"), text);
    for (char **paragraph = exercise->explanation; *paragraph; paragraph++)
        markup_put_element(out, "p", "reason", NULL, *paragraph);
    g_string_append(out, figure);
}

/* It is no secret, but neither a search of the page nor a glance at its source comes upon it. */
static void put_hidden_solution(GString *out, const Exercise *exercise, const char *figure) {
    g_autoptr(GString) markup = g_string_new(NULL);
    put_solution(markup, exercise, figure);
    char **answers = exercise->answers;
    cJSON *solution = cJSON_CreateObject();
    cJSON_AddItemToObject(solution, "answers",
                          cJSON_CreateStringArray((const char *const *)answers, (int)g_strv_length(answers)));
    cJSON_AddStringToObject(solution, "markup", markup->str);
    g_autofree char *json = cJSON_PrintUnformatted(solution),
                    *coded = g_base64_encode((const guchar *)json, strlen(json));
    cJSON_Delete(solution);
    g_string_append_printf(out, "<div class=\"solution\" data-solution=\"%s\" hidden></div>\n", coded);
}

static void put_reply(GString *out, const Exercise *exercise, bool is_marked) {
    static const char *const replies[] = {"values", "text", "one", "some"};
    Reply reply = exercise->kind->reply;
    page_put(out, "<form class=\"reply\" data-reply=\"%s\" aria-label=\"%s\">\n", replies[reply],
             _("Your answer"));
    for (char **choice = exercise->choices; choice && *choice; choice++)
        page_put(out, "<label class=\"choice\"><input type=\"%s\" name=\"reply\" value=\"%s\"> %s</label>\n",
                 reply == REPLY_ONE ? "radio" : "checkbox", *choice, *choice);
    if (!exercise->choices)
        page_put(out,
                 "<label class=\"typed\">%s <input name=\"reply\" autocomplete=\"off\" "
                 "autocapitalize=\"off\" spellcheck=\"false\"></label>\n",
                 _("Your answer"));
    if (is_marked)
        page_put(out,
                 "<span class=\"marking\" hidden><button class=\"check\">%s</button>\n"
                 "<output data-right=\"%s\" data-wrong=\"%s\"></output>\n"
                 "<button type=\"button\" class=\"reveal\" hidden>%s</button></span>\n",
                 C_("an answer", "Check"), _("✓ Right"), _("✗ Not right"), _("Show the answer"));
    page_put(out, "</form>\n");
}

/* The section is left open. */
static void put_question(GString *out, const Exercise *exercise, guint index) {
    g_autofree char *number = g_strdup_printf("%u", index + 1);
    page_put(out, "<section class=\"exercise\" id=\"q%s\" data-kind=\"%s\">\n", number, exercise->kind->name);
    markup_put_element(out, "h2", "question", number, exercise->question);
}

/* ---- The two pages ---- */

/* The header is left open. */
static void put_header(GString *out, const Writer *writer, const char *title) {
    const RunOptions *options = session_options(writer->worksheet->session);
    g_auto(Description) description = session_description(writer->worksheet->session);
    description_make_anonymous(&description);
    g_autofree char *seed = g_strdup_printf("%" PRIu64, options->vm.seed),
                    *number = g_strdup_printf(_("Sheet %s"), seed);
    page_put(out, "<main>\n<header><h1>%s</h1>\n<p class=\"run\">%s <code>%s</code></p>\n", title, number,
             description.flags);
}

static bool put_sheet(GString *out, const Writer *writer, const char *program, Error *error) {
    const Worksheet *worksheet = writer->worksheet;
    g_autofree char *title = g_strdup_printf(_("Worksheet: %s"), program);
    page_put(out, "</head>\n<body class=\"handout worksheet\">\n");
    put_header(out, writer, title);
    page_put(out, "<label class=\"student\">%s <input autocomplete=\"off\"></label>\n</header>\n",
             C_("of a student", "Name"));
    markup_put_element(out, "p", "note", NULL,
                       _("Each picture shows the JVM at one moment of a run of this program. `#12` stands "
                         "for object number 12."));
    g_string_append(out, writer->listing->str);
    for (guint i = 0; i < worksheet->exercises->len; i++) {
        const Exercise *exercise = worksheet->exercises->pdata[i];
        const Illustration *pair = &writer->illustrations[2 * (size_t)i];
        put_question(out, exercise, i);
        g_string_append(out, pair[0].markup);
        put_reply(out, exercise, !worksheet->is_exam);
        if (!worksheet->is_exam) put_hidden_solution(out, exercise, pair[1].markup);
        page_put(out, "</section>\n");
    }
    page_put(out,
             "</main>\n<p class=\"score\" role=\"status\" data-text=\"%s\" hidden></p>\n<script "
             "type=\"module\">\n",
             _("{right} of {all} right, {first} at the first try"));
    if (!markup_put_asset(out, "assets/page/lesson.js", error)) return false;
    size_t start = out->len;
    if (!markup_put_asset(out, "assets/page/worksheet.js", error)) return false;
    g_string_erase(out, (gssize)start,
                   (gssize)strcspn(out->str + start, "\n")); /* its import, which stands above */
    g_string_append(out, "</script>\n</body>\n</html>\n");
    return markup_prepend_head(out, title, worksheet->screen, &writer->styles, STYLE, error);
}

static bool put_key(GString *out, const Writer *writer, const char *program, Error *error) {
    const GPtrArray *exercises = writer->worksheet->exercises;
    g_autofree char *title = g_strdup_printf(_("Answer key: %s"), program);
    g_string_append(out, "</head>\n" KEY_MARK "\n");
    put_header(out, writer, title);
    page_put(out, "</header>\n<ol class=\"answers\">\n");
    for (guint i = 0; i < exercises->len; i++) {
        g_autofree char *text = answer_text(exercises->pdata[i]);
        page_put(out, "<li><a href=\"#q%u\">%s</a></li>\n", i + 1, text);
    }
    page_put(out, "</ol>\n");
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        g_autofree char *from = g_strdup_printf("%" PRIu64, exercise->asked),
                        *to = g_strdup_printf("%" PRIu64, exercise->answered);
        g_autofree char *steps = g_strdup_printf(_("Asked at step %s. The picture is of step %s."), from, to);
        put_question(out, exercise, i);
        put_solution(out, exercise, writer->illustrations[2 * i + 1].markup);
        page_put(out, "<p class=\"note\" data-asked=\"%s\" data-answered=\"%s\">%s</p>\n</section>\n", from,
                 to, steps);
    }
    page_put(out, "</main>\n</body>\n</html>\n");
    return markup_prepend_head(out, title, writer->worksheet->screen, &writer->styles, STYLE, error);
}

bool worksheet_put_pages(const Worksheet *worksheet, GString *sheet, GString *key, Error *error) {
    size_t count = 2 * (size_t)worksheet->exercises->len;
    g_autofree Illustration *illustrations = g_new0(Illustration, count);
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_auto(Description) description = session_description(worksheet->session);
    Writer writer = {worksheet, svg_sheet_new(), illustrations, listing, listed};
    bool is_put = illustrate_all(&writer, error) && put_sheet(sheet, &writer, description.title, error) &&
                  put_key(key, &writer, description.title, error);
    for (size_t i = 0; i < count; i++) g_free(illustrations[i].markup);
    svg_sheet_clear(&writer.styles);
    return is_put;
}
