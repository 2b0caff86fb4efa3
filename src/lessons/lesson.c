#include "lessons/lesson.h"

#include "base/data_path.h"
#include "base/nearest.h"
#include "lessons/fact.h"
#include "lessons/illustration.h"
#include "replay/program/files.h"
#include "ui/lesson/blocks.h"

/* `node` may be NULL, for a member that is left out. */
static bool expect_text(const Lesson *lesson, const cJSON *node, Error *error) {
    return !node || cJSON_IsString(node) ||
           json_file_refuse(lesson->file, node, error, _("This must be some text in double quotes."));
}

static bool expect_switch(const Lesson *lesson, const cJSON *node, Error *error) {
    return !node || cJSON_IsBool(node) ||
           json_file_refuse(lesson->file, node, error, _("\"%s\" must be true or false, without quotes."),
                            node->string);
}

/* The first of these members that the object has, or NULL. */
static const cJSON *first_member(const cJSON *object, const char *const *names) {
    while (*names && !json_member(object, *names)) names++;
    return *names ? json_member(object, *names) : NULL;
}

static bool refuse_without_program(const Lesson *lesson, const cJSON *node, Error *error) {
    return json_file_refuse(lesson->file, node, error,
                            _("This is about a program, but the lesson has no \"program\" so far. Add it."));
}

/* ---- Runs ---- */

#define RUN_MEMBERS "program", "flags", "arguments", "input", "versus"

const cJSON *lesson_new_run(const cJSON *node) {
    return first_member(node, (const char *[]){RUN_MEMBERS, NULL});
}

/* A run of a lesson is a command line, and is judged as one. Since it may come from anyone, it is confined to
 * the lesson's folder. */

static bool refuse_flag(const char *word, Error *error) {
    return error_set(error, _("\"%s\" is no flag of a run. Leave it out."), word);
}

/* These are read before there is a run to confine. */
static bool check_names_no_file(const char *word, Error *error) {
    return !g_regex_match_simple("^(-[^D][^=]*=)?@|^-XX:(Flags|VMOptionsFile)=", word, G_REGEX_RAW, 0) ||
           refuse_flag(word, error);
}

static bool lies_in(const char *path, const char *folder) {
    g_autofree char *start = g_build_filename(folder, "/", NULL), *whole = g_build_filename(path, "/", NULL);
    return g_str_has_prefix(whole, start);
}

/* javac reads the class path too, so its entries start from the lesson's folder, and must stay in it. */
static bool confine(RunOptions *options, const char *folder, Error *error) {
    options->vm.file_access.folder = folder;
    if (!options->class_path) return true;
    g_auto(GStrv) entries = g_strsplit(options->class_path, G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *given = *entry;
        *entry = g_canonicalize_filename(given, folder);
        if (!lies_in(*entry, folder))
            return error_set(error,
                             _("\"%s\" on the class path is outside the lesson's folder, and a lesson sees "
                               "no other files. Move it beside the lesson."),
                             given);
    }
    g_autofree char *class_path = g_strjoinv(G_SEARCHPATH_SEPARATOR_S, entries);
    options->class_path = g_string_chunk_insert(options->text, class_path);
    return true;
}

/* It breaks G1's marking on purpose, so no command line has it. */
#define NO_BARRIER "--no-satb-barrier"

/* The words without it, as far as they come before the program. Free them with g_strfreev. */
static char **without_no_barrier(char *const *words, const char *program, bool *had_it) {
    GPtrArray *kept = g_ptr_array_new();
    for (bool is_flag = true; *words; words++) {
        is_flag = is_flag && !g_str_equal(*words, program);
        if (is_flag && g_str_equal(*words, NO_BARRIER))
            *had_it = true;
        else
            g_ptr_array_add(kept, g_strdup(*words));
    }
    g_ptr_array_add(kept, NULL);
    return (char **)g_ptr_array_free(kept, false);
}

static bool add_versus(const LessonRun *run, RunOptions *options, bool *lacks_barrier, Error *error) {
    g_auto(GStrv) written = g_strsplit_set(run->versus, " \t\r\n", -1);
    g_auto(GStrv) more = without_no_barrier(written, run->program, lacks_barrier);
    for (char **flag = more; *flag; flag++)
        if (!check_names_no_file(*flag, error)) return false;
    g_autofree char *flags = g_strjoinv(" ", more);
    return !*g_strstrip(flags) || run_options_add_flags(options, flags, error);
}

bool lesson_run_options(const LessonRun *run, Side side, const char *jdk, RunOptions *options, Error *error) {
    bool lacks_barrier = false;
    g_auto(GStrv) words = without_no_barrier(run->words, run->program, &lacks_barrier);
    if (!run_options_parse(options, words, error)) return false;
    if (options->program_kind == PROGRAM_RECORDING)
        return run_options_refuse_recording(options, "run", error);
    if (side == SIDE_VERSUS && !add_versus(run, options, &lacks_barrier, error)) return false;
    options->vm.heap.lacks_satb_barrier = lacks_barrier;
    if (!confine(options, run->folder, error)) return false;
    if (options->vm.max_steps == UINT64_MAX) options->vm.max_steps = LESSON_MOST_STEPS;
    options->jdk = jdk;
    return true;
}

/* Beside the lesson, or else among the programs that come with jvmscope. */
static char *find_program(const Lesson *lesson, const char *name) {
    g_autofree char *folder = g_path_get_dirname(lesson->file->path), *bundled = data_path("classes");
    const char *const folders[] = {folder, bundled};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *base = g_canonicalize_filename(folders[i], NULL);
        g_autofree char *path = g_canonicalize_filename(name, base);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return g_steal_pointer(&path);
    }
    return NULL;
}

static bool read_program(const Lesson *lesson, const cJSON *node, LessonRun *run, Error *error) {
    if (!expect_text(lesson, node, error)) return false;
    run->program = find_program(lesson, node->valuestring);
    return run->program ||
           json_file_refuse(lesson->file, node, error,
                            _("There is no file \"%s\" beside the lesson, nor among the demos."),
                            node->valuestring);
}

/* They are one string with spaces between them, or a list. */
static bool add_words(const Lesson *lesson, const cJSON *node, char ***words, Error *error) {
    if (node && cJSON_IsString(node)) {
        g_auto(GStrv) parts = g_strsplit(node->valuestring, " ", -1);
        for (char **part = parts; *part; part++)
            if (**part) option_list_add(words, *part);
        return true;
    }
    for (const cJSON *word = json_first(node); word; word = json_next(node, word)) {
        if (!expect_text(lesson, word, error)) return false;
        option_list_add(words, word->valuestring);
    }
    return true;
}

/* The one of `options` that `name` is near to, unless an option of a run is nearer; or NULL. */
static const char *misspelt_option(const char *name, const char *const *options) {
    Nearest nearest = {.typed = name};
    for (const char *const *option = options; *option; option++) nearest_consider(&nearest, *option);
    const char *meant = nearest.word;
    for (const Option *option = run_option_table; option->name; option++)
        nearest_consider(&nearest, option->name);
    return g_str_has_prefix(name, "--") && nearest.word == meant ? meant : NULL;
}

/* The options that concern the viewer and not the run are the teacher's to give. */
static bool check_flags(const LessonRun *run, Error *error) {
    static const char *const not_flags[] = {"--lang",   "--jdk", "--help", "--version",
                                            "-version", "-h",    "-jar",   NULL};
    static const char *const of_commands[] = {
        "-o",      "--at",   "--from",        "--to",    "--object",  "--only",   "--panel", "--list",
        "--check", "--stop", "--versus",      "--view",  "--statics", "--live",   "--tool",  "--theme",
        "--size",  "--zoom", "--full-screen", "--speed", "--fps",     "--course", NULL};
    for (char **word = run->words; !g_str_equal(*word, run->program); word++) {
        g_autofree char *name = g_strndup(*word, strcspn(*word, "="));
        if (g_strv_contains(not_flags, name)) return refuse_flag(name, error);
        if (g_strv_contains(of_commands, name)) return option_refuse(name, "run", error);
        const char *meant = misspelt_option(name, of_commands);
        if (meant) return error_set(error, _("Unknown option %s. Did you mean %s?"), *word, meant);
        if (!check_names_no_file(*word, error)) return false;
    }
    g_auto(RunOptions) options = {0};
    return lesson_run_options(run, SIDE_OWN, NULL, &options, error) &&
           (g_str_equal(options.program, run->program) || refuse_flag(options.program, error));
}

static bool read_versus(const Lesson *lesson, const cJSON *node, LessonRun *run, Error *error) {
    if (!node) return true;
    if (!expect_text(lesson, node, error)) return false;
    run->versus = node->valuestring;
    g_auto(RunOptions) options = {0};
    return lesson_run_options(run, SIDE_VERSUS, NULL, &options, error) ||
           json_file_blame(lesson->file, node, error);
}

/* Adds a run if the lesson's or a stop's object begins one. */
static bool read_run(Lesson *lesson, const cJSON *node, Error *error) {
    const cJSON *program = json_member(node, "program"), *flags = json_member(node, "flags"),
                *arguments = json_member(node, "arguments"), *input = json_member(node, "input");
    const cJSON *versus = json_member(node, "versus"), *first = lesson_new_run(node);
    if (!first) return true;
    if (!program && !lesson->run_count) return refuse_without_program(lesson, first, error);
    if (lesson->run_count == LESSON_MOST_RUNS)
        return json_file_refuse(lesson->file, first, error, _("A lesson can have %d runs at most. Split it."),
                                LESSON_MOST_RUNS);
    LessonRun *run = &lesson->runs[lesson->run_count++];
    *run = (LessonRun){first, .input = cJSON_GetStringValue(input)};
    if (lesson->is_packed) {
        run->versus = cJSON_GetStringValue(versus);
        return true;
    }
    g_autofree char *path = g_canonicalize_filename(lesson->file->path, NULL),
                    *folder = g_path_get_dirname(path);
    run->folder = g_intern_string(folder); /* options borrow it, and may outlive the lesson */
    if (!program) run->program = g_strdup(run[-1].program);
    if ((program && !read_program(lesson, program, run, error)) ||
        !add_words(lesson, flags, &run->words, error))
        return false;
    option_list_add(&run->words, run->program);
    return add_words(lesson, arguments, &run->words, error) && expect_text(lesson, input, error) &&
           (check_flags(run, error) || json_file_blame(lesson->file, flags ? flags : first, error)) &&
           read_versus(lesson, versus, run, error);
}

/* ---- The way to a stop ---- */

#define LEAST_ZOOM 0.5
#define MOST_ZOOM 1.5

static bool read_point(const Lesson *lesson, const cJSON *node, Point *point, Error *error) {
    if (!node) return true;
    g_autofree char *text = cJSON_IsString(node) ? g_strdup(node->valuestring) : cJSON_PrintUnformatted(node);
    return point_parse(text, point, error) || json_file_blame(lesson->file, node, error);
}

static bool read_steps(const Lesson *lesson, const cJSON *node, uint64_t *steps, Error *error) {
    if (!node) return true;
    double count = cJSON_GetNumberValue(node);
    if (!(count >= 0 && count <= LESSON_MOST_STEPS) || count != floor(count))
        return json_file_refuse(lesson->file, node, error,
                                _("\"steps\" must be a whole number from 0 to %d."), LESSON_MOST_STEPS);
    *steps = (uint64_t)count;
    return true;
}

static bool read_way(const Lesson *lesson, Stop *stop, Error *error) {
    const cJSON *node = stop->node, *play = json_member(node, "play");
    stop->thread = json_member(node, "thread");
    bool has_two_sides = run_side_count(stop->run) == SIDE_COUNT;
    if (stop->thread && has_two_sides)
        return json_file_refuse(
            lesson->file, stop->thread, error,
            _("A thread cannot be chosen in two runs side by side. Leave out \"versus\"."));
    stop->read = json_member(node, "read");
    if (stop->read && (stop->thread || has_two_sides))
        return json_file_refuse(
            lesson->file, stop->read, error,
            _("A stop with \"read\" can have neither \"thread\" nor a second run beside it."));
    stop->until = json_member(node, "until");
    stop->play = !play ? PLAY_IF_NEAR : cJSON_IsTrue(play) ? PLAY_ALWAYS : PLAY_NEVER;
    return expect_text(lesson, stop->thread, error) && expect_text(lesson, stop->read, error) &&
           read_point(lesson, json_member(node, "at"), &stop->at, error) &&
           facts_check(lesson->file, stop->until, error) &&
           read_steps(lesson, json_member(node, "steps"), &stop->steps, error) &&
           expect_switch(lesson, play, error);
}

/* ---- What it shows ---- */

static bool read_view(const Lesson *lesson, const cJSON *node, Stop *stop, Error *error) {
    const char *names[VIEW_COUNT + 1] = {NULL};
    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++) {
        names[kind] = view_name(kind);
        if (g_strcmp0(cJSON_GetStringValue(node), names[kind]) != 0) continue;
        stop->view = kind;
        stop->arrangement = arrangement_of_view(kind);
        return true;
    }
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return json_file_refuse(lesson->file, node, error, _("\"view\" must be one of: %s."), list);
}

static bool read_panel(const Lesson *lesson, const cJSON *node, Arrangement *arrangement,
                       const LonePanel **place, Error *error) {
    if (!expect_text(lesson, node, error)) return false;
    const LonePanel *panel = lone_panel_named(node->valuestring);
    g_autofree char *names = lone_panel_names();
    if (!panel)
        return json_file_refuse(lesson->file, node, error, _("There is no panel \"%s\". Use one of: %s."),
                                node->valuestring, names);
    if (arrangement_has(arrangement, panel))
        return json_file_refuse(lesson->file, node, error, _("\"%s\" is given twice. Remove one."),
                                panel->name);
    *place = panel;
    return true;
}

static bool check_count(const Lesson *lesson, const cJSON *list, int most, Error *error) {
    return !cJSON_IsArray(list) || (list->child && cJSON_GetArraySize(list) <= most) ||
           json_file_refuse(lesson->file, list, error, _("This list must have from 1 to %d entries."), most);
}

static bool read_panels(const Lesson *lesson, const cJSON *columns, Arrangement *arrangement, Error *error) {
    if (!check_count(lesson, columns, MOST_SLIDE_COLUMNS, error)) return false;
    *arrangement = (Arrangement){0};
    size_t x = 0;
    for (const cJSON *column = json_first(columns); column; column = json_next(columns, column), x++) {
        if (!check_count(lesson, column, MOST_PANELS_IN_COLUMN, error)) return false;
        size_t y = 0;
        for (const cJSON *panel = json_first(column); panel; panel = json_next(column, panel), y++)
            if (!read_panel(lesson, panel, arrangement, &arrangement->panels[x][y], error)) return false;
    }
    return true;
}

static bool read_highlights(const Lesson *lesson, const cJSON *list, Highlight *highlights, size_t *count,
                            Error *error) {
    if (!check_count(lesson, list, STOP_MOST_HIGHLIGHTS, error)) return false;
    for (const cJSON *item = json_first(list); item; item = json_next(list, item)) {
        if (!expect_text(lesson, item, error)) return false;
        if (!highlight_parse(item->valuestring, &highlights[(*count)++], error))
            return json_file_blame(lesson->file, item, error);
    }
    return true;
}

static bool read_zoom(const Lesson *lesson, const cJSON *node, Arrangement *arrangement, Error *error) {
    if (!node) return true;
    double zoom = cJSON_GetNumberValue(node);
    if (!(zoom >= LEAST_ZOOM && zoom <= MOST_ZOOM))
        return json_file_refuse(lesson->file, node, error, _("\"zoom\" must be a number from %g to %g."),
                                LEAST_ZOOM, MOST_ZOOM);
    arrangement->zoom = (float)zoom;
    return true;
}

static bool read_statics(const Lesson *lesson, const cJSON *node, Stop *stop, Error *error) {
    stop->follows_specification = g_strcmp0(cJSON_GetStringValue(node), "specification") == 0;
    return !node || stop->follows_specification || g_strcmp0(cJSON_GetStringValue(node), "hotspot") == 0 ||
           json_file_refuse(lesson->file, node, error,
                            _("\"statics\" must be \"hotspot\" or \"specification\"."));
}

/* The view, the panels and their zoom stay as they were at the stop before, unless this one names others. */
static bool read_picture(const Lesson *lesson, Stop *stop, Error *error) {
    const cJSON *node = stop->node, *view = json_member(node, "view"), *panels = json_member(node, "panels");
    bool is_first = stop == lesson->stops;
    stop->view = is_first ? VIEW_OVERVIEW : stop[-1].view;
    stop->arrangement = is_first ? arrangement_of_view(VIEW_OVERVIEW) : stop[-1].arrangement;
    stop->object = json_member(node, "object");
    stop->class = json_member(node, "class");
    return (!view || read_view(lesson, view, stop, error)) &&
           (!panels || read_panels(lesson, panels, &stop->arrangement, error)) &&
           read_zoom(lesson, json_member(node, "zoom"), &stop->arrangement, error) &&
           expect_text(lesson, stop->object, error) && expect_text(lesson, stop->class, error) &&
           read_statics(lesson, json_member(node, "statics"), stop, error) &&
           read_highlights(lesson, json_member(node, "highlight"), stop->highlights, &stop->highlight_count,
                           error);
}

/* ---- What it says ---- */

/* Any of these makes a stop a slide of text. */
static const char *const text_members[] = {"heading", "text", "picture", NULL};

enum { MOST_TEXT_CHARACTERS = 1000, MOST_TEXT_LINES = 20, MOST_NOTES_CHARACTERS = 2000 };

static bool read_long_phrase(const Lesson *lesson, const cJSON *node, int most_characters, Phrase *phrase,
                             Error *error) {
    if (!phrase_read(lesson->file, node, most_characters, phrase, error)) return false;
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const cJSON *text = phrase->in[language];
        g_auto(GStrv) probes = phrase_probes(text ? text->valuestring : "");
        for (char **probe = probes; *probe; probe++)
            if (!probe_check(*probe, error)) return json_file_blame(lesson->file, text, error);
    }
    return true;
}

static bool read_phrase(const Lesson *lesson, const cJSON *node, Phrase *phrase, Error *error) {
    return read_long_phrase(lesson, node, PHRASE_MOST_CHARACTERS, phrase, error);
}

/* One in which braces are only braces. */
static bool read_plain(const Lesson *lesson, const cJSON *object, const char *name, Phrase *phrase,
                       Error *error) {
    return phrase_read(lesson->file, json_member(object, name), PHRASE_MOST_CHARACTERS, phrase, error);
}

/* A phrase alone, or an object with its reason. */
static bool read_distractor(const Lesson *lesson, const cJSON *node, Distractor *distractor, Error *error) {
    static const char *const members[] = {"text", "why", NULL};
    const cJSON *text = json_member(node, "text"), *why = json_member(node, "why");
    if (!text && !why) return read_phrase(lesson, node, &distractor->text, error);
    if (!json_file_check_members(lesson->file, node, members, error)) return false;
    if (!text)
        return json_file_refuse(lesson->file, why, error,
                                _("\"why\" needs a \"text\" beside it: the wrong answer that it is about."));
    return read_phrase(lesson, text, &distractor->text, error) &&
           read_phrase(lesson, why, &distractor->why, error);
}

static bool refuse_without_question(const Lesson *lesson, const cJSON *node, Error *error) {
    return json_file_refuse(lesson->file, node, error,
                            _("\"%s\" goes with a \"question\", which this stop lacks."), node->string);
}

static bool read_quiz(const Lesson *lesson, Stop *stop, Error *error) {
    const cJSON *list = json_member(stop->node, "distractors"),
                *concealed = json_member(stop->node, "conceal");
    const cJSON *either = list ? list : concealed;
    if (either && !phrase_text(stop->question)) return refuse_without_question(lesson, either, error);
    if (!check_count(lesson, list, STOP_MOST_DISTRACTORS, error)) return false;
    for (const cJSON *item = json_first(list); item; item = json_next(list, item))
        if (!read_distractor(lesson, item, &stop->distractors[stop->distractor_count++], error)) return false;
    return read_highlights(lesson, concealed, stop->concealed, &stop->concealed_count, error);
}

/* A probe, or an object with the answer itself. */
static bool read_answer(const Lesson *lesson, const cJSON *node, Stop *stop, Error *error) {
    static const char *const members[] = {"text", NULL};
    if (!node) return true;
    if (json_member(node, "text"))
        return json_file_check_members(lesson->file, node, members, error) &&
               read_phrase(lesson, json_member(node, "text"), &stop->written_answer, error);
    stop->answer = node;
    if (cJSON_IsString(node) && probe_check(node->valuestring, error)) return true;
    const char *hint = _("An answer of your own is written as {\"text\": \"…\"}.");
    g_autofree char *cause = g_steal_pointer(&error->message);
    return json_file_refuse(lesson->file, node, error, "%s %s",
                            cause ? cause : _("This must be some text in double quotes."), hint);
}

static bool read_words(const Lesson *lesson, Stop *stop, Error *error) {
    const JsonFile *file = lesson->file;
    const cJSON *node = stop->node, *caption = json_member(node, "caption"),
                *question = json_member(node, "question"), *answer = json_member(node, "answer");
    stop->facts = json_member(node, "facts");
    if (!caption && !question && !first_member(node, text_members))
        return json_file_refuse(file, node, error,
                                _("This stop says nothing. Give it a \"caption\" or a \"question\"."));
    if (!question != !answer)
        return json_file_refuse(
            file, question ? question : answer, error,
            _("\"question\" and \"answer\" go together. The answer is what to ask the VM at the "
              "next stop, such as \"operands\"."));
    return read_phrase(lesson, caption, &stop->caption, error) &&
           read_phrase(lesson, question, &stop->question, error) &&
           read_long_phrase(lesson, json_member(node, "notes"), MOST_NOTES_CHARACTERS, &stop->notes, error) &&
           read_answer(lesson, answer, stop, error) && read_quiz(lesson, stop, error) &&
           facts_check(file, stop->facts, error);
}

/* ---- Slides of text ---- */

/* It comes first, since the braces of code that is left open would be blamed as probes. */
static bool check_lines(const Lesson *lesson, const cJSON *node, Error *error) {
    Phrase phrase;
    if (!phrase_read(lesson->file, node, MOST_TEXT_CHARACTERS, &phrase, error)) return false;
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const cJSON *text = phrase.in[language];
        if (!text) continue;
        g_auto(GStrv) lines = g_strsplit(text->valuestring, "\n", -1);
        if (g_strv_length(lines) > MOST_TEXT_LINES)
            return json_file_refuse(lesson->file, text, error,
                                    _("This text has more than %d lines. Shorten it, or use two stops."),
                                    MOST_TEXT_LINES);
        if (!blocks_are_closed(text->valuestring))
            return json_file_refuse(lesson->file, text, error,
                                    _("Code that begins with a line of ``` must end with one. Add it."));
    }
    return true;
}

static bool read_images(const Lesson *lesson, Stop *stop, Error *error) {
    for (Language language = 0; language < LANGUAGE_COUNT && !lesson->is_packed; language++) {
        const cJSON *name = stop->picture.in[language];
        if (!name) continue;
        stop->images[language] =
            illustration_open(lesson->images, lesson->file->path, name->valuestring, error);
        if (!stop->images[language]) return json_file_blame(lesson->file, name, error);
    }
    return true;
}

static bool read_text_slide(const Lesson *lesson, Stop *stop, Error *error) {
    const cJSON *node = stop->node, *text = json_member(node, "text"), *alt = json_member(node, "alt");
    if (alt && !json_member(node, "picture"))
        return json_file_refuse(lesson->file, alt, error,
                                _("\"alt\" describes a \"picture\", which this stop lacks."));
    return read_phrase(lesson, json_member(node, "heading"), &stop->heading, error) &&
           check_lines(lesson, text, error) &&
           read_long_phrase(lesson, text, MOST_TEXT_CHARACTERS, &stop->text, error) &&
           read_plain(lesson, node, "alt", &stop->alt, error) &&
           read_plain(lesson, node, "picture", &stop->picture, error) && read_images(lesson, stop, error);
}

/* ---- Stops ---- */

#define PROGRAM_MEMBERS                                                                                \
    RUN_MEMBERS, "thread", "read", "at", "until", "steps", "play", "view", "panels", "zoom", "object", \
        "class", "statics", "highlight"

static bool check_members(const Lesson *lesson, const cJSON *node, Error *error) {
    static const char *const members[] = {
        PROGRAM_MEMBERS, "heading",     "text",    "picture", "alt",   "caption", "question", "answer",
        "answer_at",     "distractors", "conceal", "notes",   "facts", "id",      "cover",    NULL};
    if (!json_file_check_members(lesson->file, node, members, error)) return false;
    const cJSON *of_text = first_member(node, text_members),
                *of_program = first_member(node, (const char *[]){PROGRAM_MEMBERS, NULL});
    if (of_program && of_text)
        return json_file_refuse(
            lesson->file, of_program, error,
            _("A stop with \"%s\" shows no program, so it cannot have \"%s\". Use two stops."),
            of_text->string, of_program->string);
    return !of_program || lesson->run_count || json_member(node, "program") ||
           refuse_without_program(lesson, of_program, error);
}

/* Adds a stop, for which there is room. */
static bool read_stop(Lesson *lesson, const cJSON *node, Error *error) {
    if (!check_members(lesson, node, error) || !read_run(lesson, node, error)) return false;
    const cJSON *cover = json_member(node, "cover");
    if (cJSON_IsTrue(cover)) lesson->cover = lesson->stop_count;
    Stop *stop = &lesson->stops[lesson->stop_count++];
    stop->node = node;
    stop->run = lesson->run_count ? &lesson->runs[lesson->run_count - 1] : NULL;
    stop->is_text = !stop->run || first_member(node, text_members);
    return read_way(lesson, stop, error) && read_picture(lesson, stop, error) &&
           read_text_slide(lesson, stop, error) && read_words(lesson, stop, error) &&
           expect_switch(lesson, cover, error);
}

size_t stop_phrases(const Stop *stop, Phrase phrases[STOP_MOST_PHRASES]) {
    const Phrase own[] = {stop->heading, stop->text,
                          stop->caption, stop->question,
                          stop->notes,   stop->asking ? stop->asking->written_answer : (Phrase){{NULL}}};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) phrases[count++] = own[i];
    for (size_t i = 0; i < stop->distractor_count; i++) {
        phrases[count++] = stop->distractors[i].text;
        phrases[count++] = stop->distractors[i].why;
    }
    return count;
}

const cJSON *stop_first_probe(const Stop *stop) {
    Phrase phrases[STOP_MOST_PHRASES];
    for (size_t i = 0, count = stop_phrases(stop, phrases); i < count; i++) {
        for (Language language = 0; language < LANGUAGE_COUNT; language++) {
            const cJSON *text = phrases[i].in[language];
            g_auto(GStrv) probes = phrase_probes(text ? text->valuestring : "");
            if (*probes) return text;
        }
    }
    return stop->asking && stop->asking->answer ? stop->asking->answer : stop->facts;
}

/* ---- From questions to their answers ---- */

/* The first with that id, or NULL. */
static Stop *stop_named(const Lesson *lesson, const cJSON *id) {
    for (size_t i = 0; i < lesson->stop_count; i++)
        if (g_strcmp0(cJSON_GetStringValue(json_member(lesson->stops[i].node, "id")), id->valuestring) == 0)
            return &lesson->stops[i];
    return NULL;
}

static bool check_id(const Lesson *lesson, const Stop *stop, Error *error) {
    const cJSON *id = json_member(stop->node, "id");
    if (!expect_text(lesson, id, error)) return false;
    return !id || stop_named(lesson, id) == stop ||
           json_file_refuse(lesson->file, id, error,
                            _("An earlier stop has the \"id\" \"%s\" too. Rename one."), id->valuestring);
}

static bool link_answer(const Lesson *lesson, Stop *stop, Error *error) {
    const JsonFile *file = lesson->file;
    const cJSON *answer = json_member(stop->node, "answer"), *id = json_member(stop->node, "answer_at");
    if (!answer) return !id || refuse_without_question(lesson, id, error);
    if (id && !cJSON_IsString(id))
        return json_file_refuse(file, id, error,
                                _("\"answer_at\" must be the \"id\" of a later stop, in double quotes."));
    Stop *answering = id ? stop_named(lesson, id) : stop + 1;
    if (id && (!answering || answering <= stop))
        return json_file_refuse(
            file, id, error,
            _("No later stop has the \"id\" \"%s\". Give it to the one that shows the answer."),
            id->valuestring);
    if (answering == lesson->stops + lesson->stop_count)
        return json_file_refuse(file, answer, error,
                                _("A question is answered at the next stop, but this is the last. Add one."));
    if (answering->asking)
        return json_file_refuse(
            file, id ? id : answer, error,
            _("Stop %zu answers the question of stop %zu, and has no room for a second answer. Add a stop."),
            stop_index(lesson, answering) + 1, stop_index(lesson, answering->asking) + 1);
    stop->answering = answering;
    answering->asking = stop;
    return true;
}

static bool link_stop(const Lesson *lesson, Stop *stop, Error *error) {
    const cJSON *probe = stop->run ? NULL : stop_first_probe(stop);
    return (!probe || refuse_without_program(lesson, probe, error)) && check_id(lesson, stop, error) &&
           link_answer(lesson, stop, error);
}

/* ---- The whole ---- */

static bool require(const Lesson *lesson, const char *name, Error *error) {
    const JsonFile *file = lesson->file;
    return json_member(file->root, name) ||
           json_file_refuse(file, file->root, error, _("The lesson has no \"%s\". Add it."), name);
}

static bool read_headings(Lesson *lesson, Error *error) {
    const JsonFile *file = lesson->file;
    const cJSON *comments = json_member(file->root, "comments");
    lesson->hides_comments = cJSON_IsFalse(comments);
    return expect_switch(lesson, comments, error) &&
           read_plain(lesson, file->root, "chapter", &lesson->chapter, error) &&
           read_plain(lesson, file->root, "title", &lesson->title, error) &&
           read_plain(lesson, file->root, "summary", &lesson->summary, error) &&
           read_plain(lesson, file->root, "recap", &lesson->recap, error) &&
           phrase_read(file, json_member(file->root, "notes"), MOST_NOTES_CHARACTERS, &lesson->notes, error);
}

static bool read_stops(Lesson *lesson, const cJSON *stops, Error *error) {
    int count = cJSON_GetArraySize(stops);
    if (!cJSON_IsArray(stops) || count == 0 || count > LESSON_MOST_STOPS)
        return json_file_refuse(lesson->file, stops, error,
                                _("\"stops\" must be a list in [ ] of 1 to %d stops."), LESSON_MOST_STOPS);
    lesson->stops = g_new0(Stop, count);
    lesson->cover = (size_t)count / 2;
    for (const cJSON *stop = stops->child; stop; stop = stop->next)
        if (!read_stop(lesson, stop, error)) return false;
    for (size_t i = 0; i < lesson->stop_count; i++)
        if (!link_stop(lesson, &lesson->stops[i], error)) return false;
    return true;
}

/* Captions alone are about a program that has been forgotten. */
static bool has_something_to_show(const Lesson *lesson) {
    for (size_t i = 0; i < lesson->stop_count; i++)
        if (lesson->stops[i].answering || first_member(lesson->stops[i].node, text_members)) return true;
    return lesson->run_count > 0;
}

static Lesson *read_lesson(JsonFile *file, bool is_packed, Error *error) {
    static const char *const members[] = {"title", "chapter", "summary",  RUN_MEMBERS, "stops",
                                          "recap", "notes",   "comments", NULL};
    g_autoptr(Lesson) lesson = g_new0(Lesson, 1);
    *lesson = (Lesson){file, files_stem(file->path), .is_packed = is_packed, .images = illustrations_new()};
    const cJSON *root = lesson->file->root;
    bool is_read = json_file_check_members(lesson->file, root, members, error) &&
                   require(lesson, "title", error) &&
                   (json_member(root, "stops") || require(lesson, "program", error)) &&
                   require(lesson, "stops", error) && read_headings(lesson, error) &&
                   read_run(lesson, root, error) && read_stops(lesson, json_member(root, "stops"), error) &&
                   (has_something_to_show(lesson) || require(lesson, "program", error));
    return is_read ? g_steal_pointer(&lesson) : NULL;
}

Lesson *lesson_read(const char *path, Error *error) {
    JsonFile *file = json_file_read(path, LESSON_MOST_BYTES, error);
    return file ? lesson_of_file(file, error) : NULL;
}

Lesson *lesson_of_file(JsonFile *file, Error *error) {
    return read_lesson(file, false, error);
}

Lesson *lesson_read_packed(JsonFile *file, Error *error) {
    return read_lesson(file, true, error);
}

bool lesson_has_notes(const Lesson *lesson) {
    for (size_t i = 0; i < lesson->stop_count; i++)
        if (phrase_text(lesson->stops[i].notes)) return true;
    return phrase_text(lesson->notes);
}

void lesson_free(Lesson *lesson) {
    if (!lesson) return;
    for (size_t i = 0; i < lesson->run_count; i++) {
        g_free(lesson->runs[i].program);
        g_strfreev(lesson->runs[i].words);
    }
    for (size_t i = 0; i < lesson->stop_count; i++) point_clear(&lesson->stops[i].at);
    g_free(lesson->stops);
    g_hash_table_unref(lesson->images);
    json_file_free(lesson->file);
    g_free(lesson->name);
    g_free(lesson);
}
