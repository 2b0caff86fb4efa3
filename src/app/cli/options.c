/* As with `java`, options end at the program, and every word after it belongs to the program. */
#include "app/cli/options.h"

#include "app/desktop/desktop.h"
#include "base/nearest.h"
#include "export/recorder.h"
#include "model/tools/tools.h"
#include "vm/flags/flags.h"

enum { MIN_WIDTH = 640, MIN_HEIGHT = 480, MAX_SIDE = 8192, MOST_FPS = 120 };

/* ---- The tables ---- */

const CommandInfo command_table[COMMAND_HELP] = {
    [COMMAND_WINDOW] = {"", "[options] [PROGRAM]", N_("open the window on a program, or on the gallery"),
                        N_("In the window, ? lists the keys.")},
    [COMMAND_RUN] = {"run", "[options] PROGRAM", N_("run at full speed with no window"),
                     N_("Input, output and the exit status are as with java.")},
    [COMMAND_TRACE] = {"trace", "[-o FILE] [--from P] [--to P] [options] PROGRAM",
                       N_("write each step as a line of JSON"),
                       N_("A step's line gives the state before it, and the lines of its effects follow.")},
    [COMMAND_STATE] = {"state", "[--at P] [options] PROGRAM",
                       N_("print the state as JSON, at the end by default"),
                       N_("It holds the threads, the heap, metaspace, and what the program has printed.")},
    [COMMAND_RECORD] = {"record", "-o FILE [--at P | --from P --to P] [options] PROGRAM",
                        N_("write a film, a still or a recording"),
                        N_("FILE ends in .gif, .mp4 or .webm for a film, in .png or .svg for a still, in "
                           ".jvms for a recording, which opens without a JDK, in .html for a page that plays "
                           "it, or in .hprof for a heap dump.")},
    [COMMAND_CHECK] = {"check", "[options] PROGRAM", N_("compare output and collections with the real java"),
                       N_("The program runs twice. The exit status is 1 if anything differs.")},
    [COMMAND_CLASS] = {"class", "[--json | -o FILE] [options] PROGRAM",
                       N_("show a class file byte by byte, and the verifier at work"),
                       N_("PROGRAM needs no main method, and may also be a folder of classes, or a class of "
                          "the JDK such as java.lang.Integer. FILE ends in .png or .svg for a still, or in "
                          ".class for a copy with the changes of --set.")},
    [COMMAND_OUTCOMES] =
        {"outcomes", "[--json] [--memory MODEL] [options] PROGRAM",
         N_("list all that a threaded program can print, and how it can fail"),
         N_("It searches the orders of the threads. Each output, uncaught exception, deadlock and "
            "data race comes with a schedule, and --schedule repeats that run.")},
    [COMMAND_EXERCISES] = {"exercises", "[--seed N] -o FILE [options] PROGRAM",
                           N_("write a worksheet about a program, and its key"),
                           N_("FILE ends in .html. The page marks answers and explains them, and each seed "
                              "gives other questions. For sheet.html, the teacher's key is sheet-key.html.")},
    [COMMAND_LESSON] = {"lesson", "[--list | --check | -o FILE] [options] [NAME | FILE.json]",
                        N_("present, list, check or export lessons"),
                        N_("FILE ends in .html for a page of slides, in .mp4, .gif or .webm for a film, and "
                           "in .png or .svg for a picture of each slide.")},
};

#define FOR(command) (1U << COMMAND_##command)
#define FOR_MOTION (FOR(WINDOW) | FOR(RECORD) | FOR(LESSON))
#define FOR_PICTURES (FOR_MOTION | FOR(CLASS))
#define FOR_VIEWS (FOR(WINDOW) | FOR(RECORD))

typedef enum {
    OPTION_OUTPUT,
    OPTION_AT,
    OPTION_FROM,
    OPTION_TO,
    OPTION_VIEW,
    OPTION_THEME,
    OPTION_STATICS,
    OPTION_LIVE,
    OPTION_TOOL,
    OPTION_LANGUAGE,
    OPTION_SIZE,
    OPTION_ZOOM,
    OPTION_SPEED,
    OPTION_FPS,
    OPTION_ONLY,
    OPTION_PANEL,
    OPTION_OBJECT,
    OPTION_VERSUS,
    OPTION_MAX_SECONDS,
    OPTION_JSON,
    OPTION_CLASS,
    OPTION_BYTE,
    OPTION_SET,
    OPTION_VERIFY,
    OPTION_QUESTIONS,
    OPTION_EXAM,
    OPTION_LIST,
    OPTION_CHECK,
    OPTION_STOP,
    OPTION_COURSE,
    OPTION_FULL_SCREEN,
    OPTION_HELP,
    OPTION_VERSION,
} OptionKey;

static const Option command_options[] = {
    {"-o", OPTION_OUTPUT, FOR(TRACE) | FOR(RECORD) | FOR(CLASS) | FOR(EXERCISES) | FOR(LESSON), "FILE",
     N_("the file to write")},
    {"--at", OPTION_AT, FOR(STATE) | FOR(RECORD), "P", N_("the moment to show")},
    {"--from", OPTION_FROM, FOR(TRACE) | FOR(RECORD), "P", N_("where to begin")},
    {"--to", OPTION_TO, FOR(TRACE) | FOR(RECORD), "P", N_("where to stop")},
    {"--object", OPTION_OBJECT, FOR(STATE) | FOR(RECORD), "N",
     N_("tell that object's life story, and what keeps it alive")},
    {"--only", OPTION_ONLY, FOR(RECORD), "gc", N_("leave out the code between collections")},
    {"--panel", OPTION_PANEL, FOR(RECORD), "NAMES",
     N_("a panel alone, or several such as source,objects, with the explanation as their caption")},
    {"--json", OPTION_JSON, FOR(CLASS) | FOR(OUTCOMES), NULL, N_("print it as JSON")},
    {"--class", OPTION_CLASS, FOR(CLASS), "NAME", N_("which of the classes to show")},
    {"--byte", OPTION_BYTE, FOR(CLASS), "OFFSET", N_("select that byte")},
    {"--set", OPTION_SET, FOR(CLASS), "OFFSET=HEX", N_("change bytes in a copy")},
    {"--verify", OPTION_VERIFY, FOR(CLASS), "METHOD[@PC]", N_("show the verifier there")},
    {"--questions", OPTION_QUESTIONS, FOR(EXERCISES), "10",
     N_("how many to ask, if the program gives so many")},
    {"--exam", OPTION_EXAM, FOR(EXERCISES), NULL,
     N_("leave the answers out of the page, which then marks nothing")},
    {"--list", OPTION_LIST, FOR(LESSON), NULL, N_("print the lessons' names, one a line")},
    {"--check", OPTION_CHECK, FOR(LESSON), NULL,
     N_("run lessons without a window, and check what they claim")},
    {"--stop", OPTION_STOP, FOR(LESSON), "N", N_("start at that stop, or export only it")},
    {"--course", OPTION_COURSE, FOR(LESSON), "whole|first",
     N_("follow the whole course, or the shorter one for a first programming course")},
    {"--max-seconds", OPTION_MAX_SECONDS, FOR(OUTCOMES), "20", N_("end the search after so many seconds")},
    {"--versus", OPTION_VERSUS, FOR(WINDOW) | FOR(RECORD), "'FLAGS'",
     N_("show a second run beside the first, with these flags too, or with the collector of this name")},

    {"--view", OPTION_VIEW, FOR_VIEWS | FOR(STATE), "NAME",
     N_("overview, bytecode, heap, classes or threads")},
    {"--statics", OPTION_STATICS, FOR_VIEWS, "PLACE",
     N_("where the Classes view has static fields: hotspot or specification")},
    {"--live", OPTION_LIVE, FOR_VIEWS, "class|site",
     N_("open the table of live objects, by class or by allocation site")},
    {"--tool", OPTION_TOOL, FOR_VIEWS | FOR(STATE), "NAME",
     N_("show what jstack, jmap or jstat would print")},
    {"--theme", OPTION_THEME, FOR_PICTURES | FOR(EXERCISES), "NAME", N_("light or dark")},
    {"--size", OPTION_SIZE, FOR_PICTURES, "1600x900", N_("the width and the height in pixels")},
    {"--zoom", OPTION_ZOOM, FOR_PICTURES, "1.5", N_("show everything larger or smaller")},
    {"--full-screen", OPTION_FULL_SCREEN, FOR(WINDOW) | FOR(CLASS) | FOR(LESSON), NULL,
     N_("fill the screen")},
    {"--speed", OPTION_SPEED, FOR_MOTION, "N", N_("steps a second; without it, a film leaves time to read")},
    {"--fps", OPTION_FPS, FOR_MOTION, "N", N_("frames a second in a film")},
    {0},
};

static const Option general_options[] = {
    {"--lang", OPTION_LANGUAGE, FOR_ALL, "en|zh", N_("English or Chinese; otherwise as the locale says")},
    {"--help", OPTION_HELP, FOR_ALL, NULL, N_("print this help")},
    {"-h", OPTION_HELP, FOR_ALL, NULL, NULL},
    {"--version", OPTION_VERSION, FOR_ALL, NULL, N_("print the version")},
    {"-version", OPTION_VERSION, FOR_ALL, NULL, NULL},
    {0},
};

const Option *const option_tables[] = {command_options, run_option_table, general_options, NULL};

/* ---- Values ---- */

/* An option as it was given. */
typedef struct {
    const char *name, *value;
} Given;

static bool read_choice(Given given, const char *first, const char *second, const char **choice,
                        Error *error) {
    *choice = given.value;
    return g_str_equal(given.value, first) || g_str_equal(given.value, second) ||
           error_set_usage(error, _("%s can be %s or %s, but not '%s'."), given.name, first, second,
                           given.value);
}

static bool read_course(Given given, LessonOptions *lesson, Error *error) {
    const char *name = NULL, *whole = course_info(COURSE_WHOLE)->name;
    lesson->has_course = true;
    lesson->course = g_str_equal(given.value, whole) ? COURSE_WHOLE : COURSE_FIRST;
    return read_choice(given, whole, course_info(COURSE_FIRST)->name, &name, error);
}

static bool read_view(Given given, ViewKind *view, Error *error) {
    const char *names[VIEW_COUNT + 1] = {NULL};
    for (*view = 0; *view < VIEW_COUNT; (*view)++) {
        names[*view] = view_name(*view);
        if (g_str_equal(given.value, names[*view])) return true;
    }
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return error_set_usage(error, _("There is no view called '%s'. --view takes one of these: %s."),
                           given.value, list);
}

static bool read_real(Given given, double least, double most, double *number, Error *error) {
    char *end;
    *number = g_ascii_strtod(given.value, &end);
    return (!*end && *number >= least && *number <= most) ||
           error_set_usage(error, _("%s needs a number from %g to %g, not '%s'."), given.name, least, most,
                           given.value);
}

static bool read_size(Given given, PictureOptions *picture, Error *error) {
    g_auto(GStrv) sides = g_strsplit(given.value, "x", 2);
    uint64_t width, height;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, MIN_WIDTH, MAX_SIDE, &width, NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, MIN_HEIGHT, MAX_SIDE, &height, NULL)) {
        return error_set_usage(error, _("--size needs a width and a height from %dx%d to %dx%d, not '%s'."),
                               MIN_WIDTH, MIN_HEIGHT, MAX_SIDE, MAX_SIDE, given.value);
    }
    picture->width = (int)width;
    picture->height = (int)height;
    picture->has_size = true;
    return true;
}

/* Takes 12 and -12 as JSON has them, and #12 and #r12 as the window does. */
static bool read_object(Given given, int64_t *number, Error *error) {
    const char *digits = given.value + (*given.value == '#');
    bool is_runtime = *digits == 'r' || *digits == '-';
    if (!g_ascii_string_to_signed(digits + is_runtime, 10, 1, INT32_MAX, number, NULL))
        return error_set_usage(error, _("--object needs an object's number, such as 12, not '%s'."),
                               given.value);
    if (is_runtime) *number = -*number;
    return true;
}

/* It holds at once, so that a mistake further on is told in it. */
static bool read_language(Given given, Error *error) {
    Language language = language_named(given.value);
    if (language == LANGUAGE_COUNT)
        return error_set_usage(error, _("%s can be %s or %s, but not '%s'."), given.name, "en", "zh",
                               given.value);
    language_set(language);
    return true;
}

static bool read_panels(const char *list, PictureOptions *picture, Error *error) {
    if (!lone_panels_parse(list, &picture->panel, error)) return false;
    if (!picture->has_view && lone_panels_follow_lines(picture->panel)) picture->view = VIEW_OBJECTS;
    return true;
}

static bool read_fps(Given given, int *fps, Error *error) {
    uint64_t number = 0;
    bool is_read = option_read_number(given.name, given.value, 1, MOST_FPS, &number, error);
    *fps = (int)number;
    return is_read;
}

/* ---- Options ---- */

static bool apply(Options *options, OptionKey key, Given given, Error *error) {
    PictureOptions *picture = &options->picture;
    RecordOptions *record = &options->record;
    switch (key) {
    case OPTION_OUTPUT: record->output = given.value; break;
    case OPTION_JSON: options->prints_json = true; break;
    case OPTION_CLASS: options->inspector.class_name = given.value; break;
    case OPTION_BYTE: options->inspector.byte = given.value; break;
    case OPTION_SET: option_list_add(&options->inspector.changes, given.value); break;
    case OPTION_VERIFY: options->inspector.method = given.value; break;
    case OPTION_QUESTIONS:
        return option_read_number(given.name, given.value, 1, WORKSHEET_MOST_QUESTIONS,
                                  &options->worksheet.question_count, error);
    case OPTION_EXAM: options->worksheet.is_exam = true; break;
    case OPTION_LIST: options->lists = true; break;
    case OPTION_CHECK: options->checks = true; break;
    case OPTION_STOP: options->lesson.stop = given.value; break;
    case OPTION_COURSE: return read_course(given, &options->lesson, error);
    case OPTION_FULL_SCREEN: picture->is_full_screen = true; break;
    case OPTION_HELP:
        options->help_topic = options->command;
        options->command = COMMAND_HELP;
        break;
    case OPTION_OBJECT: record->has_object = true; return read_object(given, &record->object, error);
    case OPTION_VERSION: options->command = COMMAND_VERSION; break;
    case OPTION_AT: return point_parse(given.value, &record->at, error);
    case OPTION_FROM: return point_parse(given.value, &record->from, error);
    case OPTION_TO: return point_parse(given.value, &record->to, error);
    case OPTION_MAX_SECONDS: return read_real(given, 0.1, 1000000, &options->search_seconds, error);
    case OPTION_VERSUS: options->run.versus = given.value; break;
    case OPTION_VIEW: picture->has_view = true; return read_view(given, &picture->view, error);
    case OPTION_TOOL:
        return tool_named(picture->tool = given.value) ||
               error_set_usage(error, _("--tool can be jstack, jmap or jstat, but not '%s'."), given.value);
    case OPTION_LIVE: return read_choice(given, "class", "site", &picture->live, error);
    case OPTION_STATICS: return read_choice(given, "hotspot", "specification", &picture->statics, error);
    case OPTION_THEME:
        picture->has_theme = true;
        return read_choice(given, "light", "dark", &picture->theme, error);
    case OPTION_SIZE: return read_size(given, picture, error);
    case OPTION_ZOOM:
        picture->has_zoom = true;
        return read_real(given, LEAST_WINDOW_ZOOM, MOST_WINDOW_ZOOM, &picture->zoom, error);
    case OPTION_SPEED: return read_real(given, 0.1, 100000, &picture->speed, error);
    case OPTION_FPS: return read_fps(given, &picture->fps, error);
    case OPTION_ONLY:
        record->only_collections = g_str_equal(given.value, "gc");
        return record->only_collections ||
               error_set_usage(error, _("--only can only be gc, not '%s'."), given.value);
    case OPTION_PANEL: return read_panels(given.value, picture, error);
    case OPTION_LANGUAGE: picture->has_language = true; return read_language(given, error);
    }
    return true;
}

static bool refuse_for_command(const Options *options, const char *name, Error *error) {
    if (options->command == COMMAND_WINDOW)
        return error_set_usage(
            error, _("%s does not apply to the window. 'jvmscope --help' lists the options that do."), name);
    return option_refuse(name, command_table[options->command].name, error);
}

/* Reads one option, and moves `words` past it. */
static bool parse_option(Options *options, char *const **words, Error *error) {
    const Option *option = option_find(option_tables, **words);
    if (option && !option_is_for(option, options->command))
        return refuse_for_command(options, option->name, error);
    if (!option || option_find((const Option *[]){run_option_table, NULL}, **words))
        return run_options_take(&options->run, words, option_tables, error);
    const char *value = option_take_value(option, words, error);
    return value && apply(options, (OptionKey)option->key,
                          (Given){option->name, g_string_chunk_insert(options->run.text, value)}, error);
}

/* Stops at the first word that is no option, or once --help or --version has settled all but the language. */
static bool parse_options(Options *options, char *const **words, Error *error) {
    while (**words && ***words == '-' &&
           (options->command < COMMAND_HELP || g_str_has_prefix(**words, "--lang"))) {
        if (!parse_option(options, words, error)) return false;
    }
    return true;
}

/* ---- The command and the program ---- */

static Command command_named(const char *word) {
    for (Command command = COMMAND_RUN; word && command < COMMAND_HELP; command++)
        if (g_str_equal(word, command_table[command].name)) return command;
    return g_strcmp0(word, "help") == 0 ? COMMAND_HELP : COMMAND_WINDOW;
}

/* Without a class path, a class that is not in this folder is nowhere. With one, only a command's spelling
 * gives a mistake away. */
static bool check_not_command(const char *word, Error *error) {
    g_autofree char *class_file = g_strconcat(word, ".class", NULL);
    if (strpbrk(word, "./") || g_file_test(class_file, G_FILE_TEST_EXISTS)) return true;
    Nearest nearest = {.typed = word};
    for (Command command = COMMAND_RUN; command < COMMAND_HELP; command++)
        nearest_consider(&nearest, command_table[command].name);
    nearest_consider(&nearest, "help");
    bool has_class_path = g_getenv("CLASSPATH"), is_lower = g_ascii_islower(*word);
    if (nearest.word && (is_lower || !has_class_path))
        return error_set_usage(error, _("There is no command '%s'. Did you mean '%s'?"), word, nearest.word);
    return !is_lower || has_class_path ||
           error_set_usage(error,
                           _("'%s' is neither a command nor a class in this folder. 'jvmscope --help' lists "
                             "the commands."),
                           word);
}

static bool set_program(Options *options, const char *word, Error *error) {
    const RunOptions *run = &options->run;
    if (!run_options_set_program(&options->run, word, error)) return false;
    if (run->program_kind == PROGRAM_RECORDING)
        return (options->command != COMMAND_RUN && options->command != COMMAND_CHECK &&
                options->command != COMMAND_OUTCOMES) ||
               run_options_refuse_recording(run, command_table[options->command].name, error);
    if (options->command != COMMAND_WINDOW || run->class_path || run->program_kind == PROGRAM_JAR ||
        run->program_kind == PROGRAM_PROJECT)
        return true;
    return command_named(word)
               ? error_set_usage(error, _("The command '%s' must come before the options."), word)
               : check_not_command(word, error);
}

/* A lesson has no arguments of its own, so options may follow its name too. */
static bool set_lessons(Options *options, char *const *words, Error *error) {
    while (*words && options->command == COMMAND_LESSON) {
        option_list_add(&options->lesson.names, *words++);
        if (!parse_options(options, &words, error)) return false;
    }
    options->picture.is_full_screen |= options->lesson.names && !options->picture.has_size;
    return !options->run.vm.flags ||
           error_set_usage(error, _("A lesson brings its own program and flags. Leave out %s."),
                           options->run.vm.flags[0]);
}

static bool settle_versus(Options *options, Error *error) {
    if (options->run.program_kind == PROGRAM_RECORDING)
        return error_set_usage(
            error, _("A recording cannot be run with other flags. Open its program to compare two runs."));
    if (!options->picture.has_view) options->picture.view = VIEW_HEAP;
    options->record.is_of_pair = true;
    g_auto(RunOptions) second = {0};
    if (!run_options_vary(&second, &options->run, options->run.versus, error)) return false;

    /* If a compiler's flag is all that differs, both runs have to compile, as on java. */
    g_autoptr(Flags) flags = flags_read(second.vm.flags, NULL, ANY_JDK, error);
    bool is_implied = second.vm.compiler.is_mixed && flags->execution == EXECUTION_UNSAID;
    return !is_implied || options->run.vm.compiler.is_mixed ||
           run_options_add_flag(&options->run, "-Xmixed", error);
}

/* ---- What java takes from files and variables ---- */

#define BYTE_ORDER_MARK "\uFEFF"
#define OPTIONS_FILE "-XX:VMOptionsFile="
#define BLANKS " \t\f\r\n"
#define LINE_ENDS "\r\n"
#define LARGEST_FILE MB

/* In an @argfile a quotation has escapes, and it ends with its line unless a backslash joins the next. */
static const char *read_escaped(const char *at, char quote, GString *word) {
    static const char letters[] = "nrtf", meanings[] = "\n\r\t\f";
    while (*at && *at != quote && !strchr(LINE_ENDS, *at)) {
        if (*at != '\\' || !at[1]) {
            g_string_append_c(word, *at++);
        } else if (strchr(LINE_ENDS, *++at)) {
            at += strspn(at, BLANKS);
        } else {
            const char *letter = strchr(letters, *at);
            g_string_append_c(word, letter ? meanings[letter - letters] : *at);
            at++;
        }
    }
    return at + (*at == quote);
}

/* NULL if the quotation is not closed. */
static const char *read_quoted(const char *at, char quote, GString *word) {
    const char *end = strchr(at, quote);
    if (end) g_string_append_len(word, at, end - at);
    return end ? end + 1 : NULL;
}

static char **split_words(const char *at, bool is_argfile, const char *place, Error *error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    while (*(at += strspn(at, BLANKS))) {
        if (is_argfile && *at == '#') {
            at += strcspn(at, LINE_ENDS);
            continue;
        }
        g_autoptr(GString) word = g_string_new(NULL);
        while (at && *at && !strchr(BLANKS, *at) && !(is_argfile && *at == '#')) {
            if (*at == '"' || *at == '\'')
                at = is_argfile ? read_escaped(at + 1, *at, word) : read_quoted(at + 1, *at, word);
            else
                g_string_append_c(word, *at++);
        }
        if (!at) {
            error_set_usage(error, _("A quote is not closed in %s."), place);
            return NULL;
        }
        g_strv_builder_add(words, word->str);
    }
    return g_strv_builder_end(words);
}

static char **read_words(const char *path, bool is_argfile, Error *error) {
    g_autofree char *text = NULL;
    size_t size;
    g_autoptr(GError) failure = NULL;
    if (files_is_larger(path, LARGEST_FILE)) {
        error_set_usage(error, _("%s is too large for a file of options."), path);
    } else if (!g_file_get_contents(path, &text, &size, &failure)) {
        error_set_usage(error, _("Cannot read the file of options. %s."), failure->message);
    } else if (strlen(text) != size) {
        error_set_usage(error, _("The options in %s are not plain text. Save the file as UTF-8."), path);
    } else {
        size_t start = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        return split_words(text + start, is_argfile, path, error);
    }
    return NULL;
}

/* What a word of the command line stands for: the words of the file after @ or -XX:VMOptionsFile=, or else
 * itself. @@ is a plain @. The path of a file is added to the list `files`. */
static char **argument_expand(const char *word, char ***files, Error *error) {
    bool is_argfile = word[0] == '@' && word[1] && word[1] != '@';
    if (!is_argfile && !g_str_has_prefix(word, OPTIONS_FILE))
        return g_strdupv((char *[]){(char *)word + g_str_has_prefix(word, "@@"), NULL});
    const char *path = word + strlen(is_argfile ? "@" : OPTIONS_FILE);
    option_list_add(files, path);
    return read_words(path, is_argfile, error);
}

static bool takes_value(const char *word) {
    const Option *option = option_find(option_tables, word);
    return option && option->value && !strchr(word, '=');
}

/* Replaces each @argfile that stands before the program. It can hold the program, but no other @argfile. */
static char **expand_files(char *const *arguments, char ***files, Error *error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool has_program = false, is_value = false, may_be_file = true, is_first = true;
    for (; *arguments; arguments++) {
        g_auto(GStrv) expanded = may_be_file && !has_program ? argument_expand(*arguments, files, error)
                                                             : g_strdupv((char *[]){*arguments, NULL});
        if (!expanded) return NULL;
        for (char **word = expanded; *word; word++, is_first = false) {
            g_strv_builder_add(words, *word);
            has_program |= !is_value && **word != '-' && !(is_first && command_named(*word));
            is_value = !is_value && takes_value(*word);
            may_be_file = !is_value || option_is_javas(*word);
        }
    }
    return g_strv_builder_end(words);
}

/* Adds the flags that a variable holds, and says so as java does. Only JDK_JAVA_OPTIONS is read by java's
 * launcher, and may have its @argfiles and -cp. */
static bool take_variable(RunOptions *options, const char *name, Error *error) {
    const char *text = g_getenv(name);
    bool is_for_launcher = g_str_equal(name, "JDK_JAVA_OPTIONS");
    if (!text) return true;
    fprintf(stderr, "%sPicked up %s: %s\n", is_for_launcher ? "NOTE: " : "", name, text);
    g_auto(GStrv) written = split_words(text, false, name, error);
    g_auto(GStrv) words = written && is_for_launcher ? expand_files(written, &options->argument_files, error)
                                                     : g_strdupv(written);
    if (!words) return false;
    g_auto(RunOptions) found = run_options_default();
    for (char *const *word = words; *word;) {
        if (**word != '-' || (option_find(option_tables, *word) && !option_is_javas(*word)))
            return error_set_usage(error, _("%s can hold only options for the VM, and '%s' is none."), name,
                                   *word);
        if (!run_options_take(&found, &word, option_tables, error)) return false;
    }
    option_list_extend(&options->vm.flags, found.vm.flags);
    option_list_extend(&options->vm.environment_flags, found.vm.flags);
    if (found.class_path && !options->class_path && options->program_kind != PROGRAM_JAR)
        options->class_path = g_string_chunk_insert(options->text, found.class_path);
    return true;
}

static bool take_variables(RunOptions *options, Error *error) {
    g_auto(GStrv) written = g_steal_pointer(&options->vm.flags);
    if (!take_variable(options, "JDK_JAVA_OPTIONS", error)) return false;
    g_auto(GStrv) for_launcher = g_steal_pointer(&options->vm.flags);
    if (!take_variable(options, "JAVA_TOOL_OPTIONS", error)) return false;
    option_list_extend(&options->vm.flags, for_launcher);
    option_list_extend(&options->vm.flags, written);
    return take_variable(options, "_JAVA_OPTIONS", error);
}

/* ---- The whole command line ---- */

static bool has_flag(const Options *options, const char *word) {
    return options->run.vm.flags && g_strv_contains((const char *const *)options->run.vm.flags, word);
}

/* As with java, these need no program, and the first lets none run. */
static bool only_prints_flags(const Options *options, bool has_program) {
    return has_flag(options, "-XX:+PrintFlagsInitial") ||
           (!has_program &&
            (has_flag(options, "-XX:+PrintFlagsFinal") || has_flag(options, "-XX:+PrintCommandLineFlags")));
}

static bool parse(Options *options, char *const *arguments, bool takes_variables, Error *error) {
    *options = (Options){.command = command_named(*arguments),
                         .run = run_options_default(),
                         .picture = picture_options_default(system_fonts_new, &file_recorder)};
    if (options->command != COMMAND_WINDOW) arguments++;
    if (options->command == COMMAND_HELP) options->help_topic = command_named(*arguments) % COMMAND_HELP;
    if (!parse_options(options, &arguments, error)) return false;
    if (options->command == COMMAND_HELP) return true;
    if (options->command == COMMAND_WINDOW && *arguments && files_has_ending(*arguments, ".json"))
        options->command = COMMAND_LESSON;
    if (options->command == COMMAND_LESSON) return set_lessons(options, arguments, error);

    bool prints_flags = only_prints_flags(options, *arguments);
    if (prints_flags) options->command = COMMAND_VERSION;
    bool has_program = *arguments && options->command != COMMAND_VERSION;
    if (has_program && !set_program(options, *arguments, error)) return false;
    bool starts_vm = prints_flags || (has_program && options->run.program_kind != PROGRAM_RECORDING);
    if ((takes_variables && starts_vm && !take_variables(&options->run, error)) ||
        !run_options_settle(&options->run, error))
        return false;
    if (options->command == COMMAND_VERSION) return true;
    if (has_program) {
        options->run.vm.arguments = g_strdupv((char **)arguments + 1);
        return (!options->run.versus || settle_versus(options, error)) &&
               (options->command != COMMAND_RECORD ||
                record_options_settle(&options->record, &options->picture, error));
    }
    if (options->command == COMMAND_WINDOW && !options->run.class_path && !options->run.versus &&
        options->run.program_kind != PROGRAM_JAR)
        return true;
    return run_options_set_program(&options->run, NULL, error);
}

bool options_parse(Options *options, char *const *arguments, Error *error) {
    return parse(options, arguments, false, error);
}

bool options_parse_command_line(Options *options, char *const *arguments, Error *error) {
    *options = (Options){0};
    g_auto(GStrv) files = NULL, words = expand_files(arguments, &files, error);
    if (!words || !parse(options, words, true, error)) return false;
    option_list_extend(&options->run.argument_files, files);
    return true;
}

void options_clear(Options *options) {
    point_clear(&options->record.at);
    point_clear(&options->record.from);
    point_clear(&options->record.to);
    g_strfreev(options->lesson.names);
    g_strfreev(options->inspector.changes);
    run_options_clear(&options->run);
    *options = (Options){0};
}
