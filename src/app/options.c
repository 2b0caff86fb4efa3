/* As with `java`, options end at the program, and every word after it belongs to the program. */
#include "app/options.h"

#include "app/argument_files.h"
#include "app/java_options.h"
#include "app/option_table.h"
#include "app/record/record_options.h"
#include "base/nearest.h"
#include "vm/flags/flags.h"

#include <stdio.h>

#define DEFAULT_HISTORY_SIZE (512 * MB)

enum { MIN_WIDTH = 640, MIN_HEIGHT = 480, MAX_SIDE = 8192 };
enum { OLDEST_SOURCE = 7, NEWEST_SOURCE = 99, FEWEST_OBJECTS = 100, MOST_OBJECTS = 2000000000 };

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

static bool read_encoding(Given given, const char **encoding, Error *error) {
    *encoding = given.value;
    g_autofree char *nothing = g_convert("", 0, "UTF-8", given.value, NULL, NULL, NULL);
    return nothing ||
           error_set_usage(error, _("The encoding '%s' is not known. Try UTF-8, GBK, Big5 or ISO-8859-1."),
                           given.value);
}

static bool read_history(Given given, size_t *size, Error *error) {
    g_autofree char *word = g_strjoin(" ", given.name, given.value, NULL);
    uint64_t bytes;
    if (!flags_parse_number(given.value, &bytes) || bytes == 0) return flags_refuse_size(word, error);
    *size = (size_t)MIN(bytes, SIZE_MAX / 2);
    return true;
}

static bool read_max_objects(Given given, uint32_t *count, Error *error) {
    uint64_t number;
    if (!option_read_number(given.name, given.value, FEWEST_OBJECTS, MOST_OBJECTS, &number, error))
        return false;
    *count = (uint32_t)number;
    return true;
}

/* The VM takes these as one word. */
static bool read_module_option(Given given, char ***flags, Error *error) {
    bool names_package = g_str_equal(given.name, "--add-opens") || g_str_equal(given.name, "--add-exports");
    if (names_package &&
        !g_regex_match_simple("^[^/=]+/[^/=]+=[^/=,]+(,[^/=,]+)*$", given.value, G_REGEX_RAW, 0)) {
        return error_set_usage(error, _("%s needs a value like java.base/java.util=ALL-UNNAMED, not '%s'."),
                               given.name, given.value);
    }
    g_autofree char *word = g_strjoin("=", given.name, given.value, NULL);
    option_list_add(flags, word);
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

/* ---- jvmscope's own options ---- */

static bool apply(Options *options, OptionKey key, Given given, Error *error) {
    PictureOptions *picture = &options->picture;
    switch (key) {
    case OPTION_CLASS_PATH: options->class_path = given.value; break;
    case OPTION_JAR: options->program_kind = PROGRAM_JAR; break;
    case OPTION_JDK: options->jdk = given.value; break;
    case OPTION_OUTPUT: options->output = given.value; break;
    case OPTION_INTO_LIBRARY: options->vm.into_library = true; break;
    case OPTION_GC_STRESS: options->vm.heap.collect_at_every_allocation = true; break;
    case OPTION_LIST: options->lesson.lists = true; break;
    case OPTION_CHECK: options->lesson.checks = true; break;
    case OPTION_STOP: options->lesson.stop = given.value; break;
    case OPTION_FULL_SCREEN: picture->is_full_screen = true; break;
    case OPTION_HELP:
        options->help_topic = options->command;
        options->command = COMMAND_HELP;
        break;
    case OPTION_HISTORY: return read_history(given, &options->history_size, error);
    case OPTION_OBJECT: options->has_object = true; return read_object(given, &options->object, error);
    case OPTION_VERSION: options->command = COMMAND_VERSION; break;
    case OPTION_MODULES: return read_module_option(given, &options->vm.flags, error);
    case OPTION_SOURCE:
        return option_read_number(given.name, given.value, OLDEST_SOURCE, NEWEST_SOURCE,
                                  &options->source_version, error);
    case OPTION_MAX_OBJECTS: return read_max_objects(given, &options->vm.max_objects, error);
    case OPTION_ENCODING: return read_encoding(given, &options->encoding, error);
    case OPTION_AT: return point_parse(given.value, &options->at, error);
    case OPTION_FROM: return point_parse(given.value, &options->from, error);
    case OPTION_TO: return point_parse(given.value, &options->to, error);
    case OPTION_VERSUS: options->versus = given.value; break;
    case OPTION_VIEW: picture->has_view = true; return read_view(given, &picture->view, error);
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
    case OPTION_MAX_STEPS:
        return option_read_number(given.name, given.value, 0, INT64_MAX, &options->vm.max_steps, error);
    case OPTION_SEED:
        return option_read_number(given.name, given.value, 0, UINT64_MAX, &options->vm.seed, error);
    case OPTION_FPS: return record_options_read_fps(&options->record, given.value, error);
    case OPTION_ONLY: return record_options_read_only(&options->record, given.value, error);
    case OPTION_PANEL: return record_options_read_panel(&options->record, given.value, error);
    case OPTION_LANGUAGE: options->has_language = true; return read_language(given, error);
    }
    return true;
}

static const Option *find_option(const char *word) {
    size_t length = g_str_has_prefix(word, "--") ? strcspn(word, "=") : strlen(word);
    for (const Option *option = option_table(); option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, word, length) == 0) return option;
    return NULL;
}

static bool refuse_for_command(const Options *options, const char *name, Error *error) {
    if (options->command == COMMAND_WINDOW)
        return error_set_usage(
            error, _("%s does not apply to the window. 'jvmscope --help' lists the options that do."), name);
    const char *command = command_info(options->command)->name;
    return error_set_usage(
        error, _("%s does not apply to 'jvmscope %s'. 'jvmscope %s --help' lists the options that do."), name,
        command, command);
}

/* A flag is judged once all are there. Any other word is judged now, since its value would pass for the
 * program. */
static bool take_java_option(Options *options, const char *word, Error *error) {
    if (g_str_equal(word, "-server") || g_str_equal(word, "-client")) return true; /* no VM ever sees these */
    Treatment treatment = treatment_of(word);
    if (treatment < UNRECOGNIZED || g_str_has_prefix(word, "-X")) {
        option_list_add(&options->vm.flags, word);
        return true;
    }
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    Nearest nearest = {.typed = name};
    for (const Option *option = option_table(); option->name; option++)
        if (g_str_has_prefix(option->name, "--")) nearest_consider(&nearest, option->name);
    nearest_consider(&nearest, "--enable-preview");
    if (treatment == UNRECOGNIZED && nearest.word)
        return error_set_usage(error, _("Unknown option %s. Did you mean %s?"), word, nearest.word);
    return flag_refuse(word, treatment, error);
}

/* Reads one option, and moves `words` past it. */
static bool parse_option(Options *options, char *const **words, Error *error) {
    const char *word = *(*words)++;
    const Option *option = find_option(word);
    if (!option) return take_java_option(options, word, error);
    if (!option_is_for(option, options->command)) return refuse_for_command(options, option->name, error);

    const char *equals = strchr(word, '='), *value = equals ? equals + 1 : "";
    if (equals && !option->value) return error_set_usage(error, _("%s takes no value."), option->name);
    if (option->value && !equals && **words) value = *(*words)++;
    if (option->value && !*value)
        return error_set_usage(error, _("%s needs a value after it."), option->name);
    return apply(options, option->key, (Given){option->name, g_string_chunk_insert(options->text, value)},
                 error);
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
        if (g_str_equal(word, command_info(command)->name)) return command;
    return g_strcmp0(word, "help") == 0 ? COMMAND_HELP : COMMAND_WINDOW;
}

static bool has_ending(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && g_ascii_strcasecmp(path + length - strlen(ending), ending) == 0;
}

/* Without a class path, a class that is not in this folder is nowhere. With one, only a command's spelling
 * gives a mistake away. */
static bool check_not_command(const char *word, Error *error) {
    g_autofree char *class_file = g_strconcat(word, ".class", NULL);
    if (strpbrk(word, "./") || g_file_test(class_file, G_FILE_TEST_EXISTS)) return true;
    Nearest nearest = {.typed = word};
    for (Command command = COMMAND_RUN; command < COMMAND_HELP; command++)
        nearest_consider(&nearest, command_info(command)->name);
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
    options->program = g_string_chunk_insert(options->text, word);
    if (options->program_kind == PROGRAM_JAR || has_ending(word, ".jar")) {
        options->program_kind = PROGRAM_JAR;
        return !options->class_path ||
               error_set_usage(error, _("A jar is its own class path. Leave out -cp, or put the jar on it "
                                        "and name the main class."));
    }
    if (has_ending(word, ".jvms")) {
        options->program_kind = PROGRAM_RECORDING;
        return (options->command != COMMAND_RUN && options->command != COMMAND_CHECK) ||
               error_set_usage(
                   error,
                   _("'jvmscope %s' needs a program, but %s is a recording. Open it with 'jvmscope %s'."),
                   command_info(options->command)->name, word, word);
    }
    if (options->command == COMMAND_WINDOW && !options->class_path && command_named(word))
        return error_set_usage(error, _("The command '%s' must come before the options."), word);
    options->program_kind = has_ending(word, ".java")    ? PROGRAM_SOURCE
                            : has_ending(word, ".class") ? PROGRAM_CLASS_FILE
                                                         : PROGRAM_CLASS_NAME;
    return options->command != COMMAND_WINDOW || options->class_path || check_not_command(word, error);
}

/* A lesson has no arguments of its own, so options may follow its name too. */
static bool set_lessons(Options *options, char *const *words, Error *error) {
    while (*words && options->command == COMMAND_LESSON) {
        option_list_add(&options->lesson.names, *words++);
        if (!parse_options(options, &words, error)) return false;
    }
    options->picture.is_full_screen |= options->lesson.names && !options->picture.has_size;
    return !options->vm.flags ||
           error_set_usage(error, _("A lesson brings its own program and flags. Leave out %s."),
                           options->vm.flags[0]);
}

static bool settle_versus(Options *options, Error *error) {
    if (options->program_kind == PROGRAM_RECORDING)
        return error_set_usage(
            error, _("A recording cannot be run with other flags. Open its program to compare two runs."));
    if (!options->picture.has_view) options->picture.view = VIEW_HEAP;
    g_auto(Options) second = {0};
    if (!options_vary(&second, options, options->versus, error)) return false;

    /* If a compiler's flag is all that differs, both runs have to compile, as on java. */
    g_autoptr(Flags) flags = flags_read(second.vm.flags, NULL, ANY_JDK, error);
    bool is_implied = second.vm.compiler.is_mixed && flags->execution == EXECUTION_UNSAID;
    return !is_implied || options->vm.compiler.is_mixed || java_option_parse(options, "-Xmixed", error);
}

static Options default_options(Command command) {
    return (Options){
        .command = command,
        .encoding = "UTF-8",
        .picture = {.theme = "light", .statics = "hotspot", .width = 1600, .height = 900, .zoom = 1},
        .history_size = DEFAULT_HISTORY_SIZE,
        .vm = vm_default_options(),
        .vm_flags = g_string_new(NULL),
        .text = g_string_chunk_new(KB),
    };
}

/* ---- What java takes from files and variables ---- */

static bool takes_value(const char *word) {
    const Option *option = find_option(word);
    return option && option->value && !strchr(word, '=');
}

static bool is_java_launcher_option(const char *word) {
    const Option *option = find_option(word);
    return option && (option->key == OPTION_CLASS_PATH || option->key == OPTION_MODULES);
}

/* Replaces each @argfile that stands before the program. A file can hold the program too, but no other
 * @argfile. */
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
            may_be_file = !is_value || is_java_launcher_option(*word);
        }
    }
    return g_strv_builder_end(words);
}

/* Adds the flags that a variable holds, and says so as java does. Only JDK_JAVA_OPTIONS is read by java's
 * launcher, and may have its @argfiles and -cp. */
static bool take_variable(Options *options, const char *name, Error *error) {
    const char *text = g_getenv(name);
    bool is_for_launcher = g_str_equal(name, "JDK_JAVA_OPTIONS");
    if (!text) return true;
    fprintf(stderr, "%sPicked up %s: %s\n", is_for_launcher ? "NOTE: " : "", name, text);
    g_auto(GStrv) written = argument_split_variable(name, text, error);
    g_auto(GStrv) words = written && is_for_launcher ? expand_files(written, &options->argument_files, error)
                                                     : g_strdupv(written);
    if (!words) return false;
    g_auto(Options) found = default_options(COMMAND_RUN);
    for (char *const *word = words; *word;) {
        if (**word != '-' || (find_option(*word) && !is_java_launcher_option(*word)))
            return error_set_usage(error, _("%s can hold only options for the VM, and '%s' is none."), name,
                                   *word);
        if (!parse_option(&found, &word, error)) return false;
    }
    option_list_extend(&options->vm.flags, found.vm.flags);
    option_list_extend(&options->vm.environment_flags, found.vm.flags);
    if (found.class_path && !options->class_path && options->program_kind != PROGRAM_JAR)
        options->class_path = g_string_chunk_insert(options->text, found.class_path);
    return true;
}

static bool take_variables(Options *options, Error *error) {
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
    return options->vm.flags && g_strv_contains((const char *const *)options->vm.flags, word);
}

/* As with java, these need no program, and the first lets none run. */
static bool only_prints_flags(const Options *options, bool has_program) {
    return has_flag(options, "-XX:+PrintFlagsInitial") ||
           (!has_program &&
            (has_flag(options, "-XX:+PrintFlagsFinal") || has_flag(options, "-XX:+PrintCommandLineFlags")));
}

static bool parse(Options *options, char *const *arguments, bool takes_variables, Error *error) {
    *options = default_options(command_named(*arguments));
    if (options->command != COMMAND_WINDOW) arguments++;
    if (options->command == COMMAND_HELP) options->help_topic = command_named(*arguments) % COMMAND_HELP;
    if (!parse_options(options, &arguments, error)) return false;
    if (options->command == COMMAND_HELP) return true;
    if (options->command == COMMAND_WINDOW && *arguments && has_ending(*arguments, ".json"))
        options->command = COMMAND_LESSON;
    if (options->command == COMMAND_LESSON) return set_lessons(options, arguments, error);

    bool prints_flags = only_prints_flags(options, *arguments);
    if (prints_flags) options->command = COMMAND_VERSION;
    bool has_program = *arguments && options->command != COMMAND_VERSION;
    if (has_program && !set_program(options, *arguments, error)) return false;
    bool starts_vm = prints_flags || (has_program && options->program_kind != PROGRAM_RECORDING);
    if ((takes_variables && starts_vm && !take_variables(options, error)) ||
        !java_options_settle(options, error))
        return false;
    if (options->command == COMMAND_VERSION) return true;
    if (has_program) {
        options->vm.arguments = g_strdupv((char **)arguments + 1);
        return (!options->versus || settle_versus(options, error)) &&
               (options->command != COMMAND_RECORD || record_options_settle(options, error));
    }
    if (options->command == COMMAND_WINDOW && !options->class_path && !options->versus &&
        options->program_kind != PROGRAM_JAR)
        return true;
    return error_set_usage(
        error,
        _("No program is given. Name one after the options: Main.java, -cp PATH Main, or -jar app.jar."));
}

bool options_parse(Options *options, char *const *arguments, Error *error) {
    return parse(options, arguments, false, error);
}

bool options_parse_command_line(Options *options, char *const *arguments, Error *error) {
    *options = (Options){0};
    g_auto(GStrv) files = NULL, words = expand_files(arguments, &files, error);
    if (!words || !parse(options, words, true, error)) return false;
    option_list_extend(&options->argument_files, files);
    return true;
}

bool options_parse_after(Options *options, char *const *arguments, const Options *first, Error *error) {
    if (!options_parse(options, arguments, error)) return false;
    options->jdk = first->jdk;
    options->encoding = first->encoding;
    options->vm.seed = first->vm.seed;
    options->history_size = first->history_size;
    options->record.fps = first->record.fps;
    options->vm.max_objects = first->vm.max_objects;
    if (!first->program) option_list_extend(&options->vm.flags, first->vm.flags);
    return java_options_settle(options, error);
}

void options_copy(Options *options, const Options *base) {
    *options = *base;
    options->at = options->from = options->to = (Point){0};
    options->vm_flags = g_string_new(base->vm_flags->str);
    options->text = g_string_chunk_new(KB);
    const char **texts[] = {&options->program,     &options->class_path,    &options->jdk,
                            &options->output,      &options->encoding,      &options->versus,
                            &options->lesson.stop, &options->picture.theme, &options->picture.statics,
                            &options->picture.live};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (*texts[i]) *texts[i] = g_string_chunk_insert(options->text, *texts[i]);
    VmOptions *vm = &options->vm;
    char ***lists[] = {&vm->arguments,         &vm->flags,
                       &vm->environment_flags, &vm->assertions,
                       &options->lesson.names, &options->argument_files};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) *lists[i] = g_strdupv(*lists[i]);
}

bool options_vary(Options *options, const Options *base, const char *flags, Error *error) {
    options_copy(options, base);
    options->versus = NULL;
    g_auto(GStrv) words = g_strsplit_set(flags, " \t\r\n", -1);
    for (char **word = words; *word; word++)
        if (**word) option_list_add(&options->vm.flags, *word);
    return java_options_settle(options, error);
}

void options_clear(Options *options) {
    point_clear(&options->at);
    point_clear(&options->from);
    point_clear(&options->to);
    g_strfreev(options->lesson.names);
    g_strfreev(options->argument_files);
    g_strfreev(options->vm.arguments);
    g_strfreev(options->vm.assertions);
    g_strfreev(options->vm.environment_flags);
    g_strfreev(options->vm.flags);
    if (options->vm_flags) g_string_free(options->vm_flags, true);
    if (options->text) g_string_chunk_free(options->text);
    *options = (Options){0};
}
