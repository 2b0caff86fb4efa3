#include "replay/program/run_options.h"

#include "base/nearest.h"
#include "platform/memory.h"
#include "replay/program/archive.h"
#include "replay/program/files.h"
#include "replay/program/project.h"
#include "vm/flags/ergonomics.h"
#include "vm/schedule/schedule.h"

#define DEFAULT_HISTORY_SIZE (512 * MB)

enum { OLDEST_SOURCE = 7, NEWEST_SOURCE = 99, FEWEST_OBJECTS = 100, MOST_OBJECTS = 2000000000 };

typedef enum {
    OPTION_CLASS_PATH,
    OPTION_JAR,
    OPTION_TEST,
    OPTION_MAIN,
    OPTION_MODULES,
    OPTION_SOURCE,
    OPTION_JDK,
    OPTION_ENCODING,
    OPTION_INTO_LIBRARY,
    OPTION_MAX_STEPS,
    OPTION_MAX_OBJECTS,
    OPTION_SEED,
    OPTION_SCHEDULE,
    OPTION_MEMORY,
    OPTION_RACES,
    OPTION_COLLECTOR,
    OPTION_GC_STRESS,
    OPTION_HISTORY,
} RunOptionKey;

const Option run_option_table[] = {
    {"-cp", OPTION_CLASS_PATH, FOR_PROGRAMS, "PATH", N_("the class path")},
    {"-classpath", OPTION_CLASS_PATH, FOR_PROGRAMS, "PATH", NULL},
    {"--class-path", OPTION_CLASS_PATH, FOR_PROGRAMS, "PATH", NULL},
    {"-jar", OPTION_JAR, FOR_PROGRAMS, NULL, N_("the program is a jar")},
    {"--test", OPTION_TEST, FOR_PROGRAMS, "NAME",
     N_("run that JUnit test: a method, a class, or Class#method")},
    {"--main", OPTION_MAIN, FOR_PROGRAMS, "CLASS", N_("the main class, where a folder has several")},
    {"--add-opens", OPTION_MODULES, FOR_PROGRAMS, "M/P=TO", N_("let reflection into a package of the JDK")},
    {"--add-exports", OPTION_MODULES, FOR_PROGRAMS, "M/P=TO", N_("let code use a package inside the JDK")},
    {"--add-modules", OPTION_MODULES, FOR_PROGRAMS, "M", N_("resolve more of the JDK's modules")},
    {"--add-reads", OPTION_MODULES, FOR_PROGRAMS, "M=TO", NULL},
    {"--enable-native-access", OPTION_MODULES, FOR_PROGRAMS, "M", NULL},
    {"--source", OPTION_SOURCE, FOR_PROGRAMS, "N", N_("the version of the language in source files")},
    {"--jdk", OPTION_JDK, FOR_ALL, "DIR",
     N_("a JDK 17, 21 or 25; otherwise JAVA_HOME, or that of java on PATH")},
    {"--encoding", OPTION_ENCODING, FOR_ALL, "GBK", N_("the encoding of source files, if it is not UTF-8")},
    {"--into-library", OPTION_INTO_LIBRARY, FOR_PROGRAMS, NULL,
     N_("step through the JDK's and the libraries' code too")},
    {"--max-steps", OPTION_MAX_STEPS, FOR_PROGRAMS, "N", N_("stop after N steps")},
    {"--max-objects", OPTION_MAX_OBJECTS, FOR_ALL, "N",
     N_("copy at most N objects for the picture, and summarise the rest")},
    {"--seed", OPTION_SEED, FOR_PROGRAMS, "N", N_("pick another schedule for the threads")},
    {"--schedule", OPTION_SCHEDULE, FOR_PROGRAMS, "TEXT",
     N_("repeat a run that 'jvmscope outcomes' has listed")},
    {"--memory", OPTION_MEMORY, FOR_PROGRAMS, "MODEL",
     N_("what threads see of each other: sequential, x86 or java")},
    {"--races", OPTION_RACES, FOR_PROGRAMS, NULL, N_("look for data races from start to end, and list them")},
    {"--collector", OPTION_COLLECTOR, FOR_PROGRAMS, "NAME",
     N_("a textbook model: mark-sweep, mark-compact, copying, reference-counting")},
    {"--gc-stress", OPTION_GC_STRESS, FOR_PROGRAMS, NULL, N_("collect at every allocation")},
    {"--history", OPTION_HISTORY, FOR_ALL, "512m", N_("the memory for going back in time")},
    {0},
};

static const Option *const run_tables[] = {run_option_table, NULL};

/* ---- Any option ---- */

const Option *option_find(const Option *const *tables, const char *word) {
    size_t length = g_str_has_prefix(word, "--") ? strcspn(word, "=") : strlen(word);
    for (; *tables; tables++)
        for (const Option *option = *tables; option->name; option++)
            if (strlen(option->name) == length && strncmp(option->name, word, length) == 0) return option;
    return NULL;
}

bool option_is_javas(const char *word) {
    const Option *option = option_find(run_tables, word);
    return option && (option->key == OPTION_CLASS_PATH || option->key == OPTION_MODULES);
}

const char *option_take_value(const Option *option, char *const **words, Error *error) {
    const char *equals = strchr(*(*words)++, '='), *value = equals ? equals + 1 : "";
    if (option->value && !equals && **words) value = *(*words)++;
    if (option->value ? *value != 0 : !equals) return value;
    error_set_usage(error, option->value ? _("%s needs a value after it.") : _("%s takes no value."),
                    option->name);
    return NULL;
}

bool option_refuse(const char *name, const char *command, Error *error) {
    return error_set_usage(
        error, _("%s does not apply to 'jvmscope %s'. 'jvmscope %s --help' lists the options that do."), name,
        command, command);
}

bool option_read_number(const char *name, const char *text, uint64_t least, uint64_t most, uint64_t *number,
                        Error *error) {
    if (g_ascii_string_to_unsigned(text, 10, least, most, number, NULL)) return true;
    g_autofree char *low = g_strdup_printf("%" PRIu64, least), *high = g_strdup_printf("%" PRIu64, most);
    return error_set_usage(error, _("%s needs a whole number from %s to %s, not '%s'."), name, low, high,
                           text);
}

void option_list_add(char ***list, const char *item) {
    size_t length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(item);
    (*list)[length + 1] = NULL;
}

void option_list_extend(char ***list, char *const *items) {
    for (; items && *items; items++) option_list_add(list, *items);
}

/* ---- java's flags ---- */

/* Gives the short spelling of -enableassertions and its like, or NULL for any other word. */
static char *assertion_flag(const char *word) {
    if (!g_str_has_prefix(word, "-e") && !g_str_has_prefix(word, "-d")) return NULL;
    if (g_str_has_suffix(word, "systemassertions") && !strchr(word, ':'))
        return g_strdup_printf("-%csa", word[1]);
    return word[2] == 's' ? g_strdup(word) : g_strdup_printf("-%ca%s", word[1], word + strcspn(word, ":"));
}

/* Those that shape the run. Where a flag has turned on mixed mode, the title says so. */
static void write_title(RunOptions *options, const Flags *flags) {
    GString *title = g_string_assign(options->vm_flags, "");
    if (options->vm.compiler.is_mixed && flags->execution == EXECUTION_UNSAID)
        g_string_append(title, "-Xmixed");
    if (!flags->collector && options->vm.heap.collector != vm_default_options().heap.collector)
        g_string_append_printf(title, "%s--collector=%s", title->len ? " " : "",
                               vm_heap_plan(&options->vm.heap).shape->collector);
    if (options->vm.schedule)
        g_string_append_printf(title, "%s--schedule=%s", title->len ? " " : "", options->vm.schedule);
    else if (options->vm.memory_model != MEMORY_SEQUENTIAL)
        g_string_append_printf(title, "%s--memory=%s", title->len ? " " : "",
                               memory_model_name(options->vm.memory_model));
    for (char **word = options->vm.flags; word && *word; word++) {
        bool is_setting = g_str_has_prefix(*word, "-X") || g_str_equal(*word, "--enable-preview");
        bool is_default_collector = g_str_equal(*word, "-XX:+UseSerialGC");
        if (is_setting && treatment_of(*word) <= CHOOSES_COLLECTOR && !is_default_collector)
            g_string_append_printf(title, "%s%s", title->len ? " " : "", *word);
    }
}

bool run_options_apply(RunOptions *options, Error *error) {
    g_autoptr(Flags) flags = flags_read(options->vm.flags, NULL, ANY_JDK, error);
    if (!flags) return false;
    ergonomics_apply(flags, &options->vm);
    if (!schedule_is_for(options->vm.schedule, options->vm.memory_model)) options->vm.schedule = NULL;
    write_title(options, flags);
    return true;
}

bool run_options_settle(RunOptions *options, Error *error) {
    if (!run_options_apply(options, error)) return false;
    g_clear_pointer(&options->vm.assertions, g_strfreev);
    for (char **word = options->vm.flags; word && *word; word++) {
        g_autofree char *assertion = treatment_of(*word) == HONOURED ? assertion_flag(*word) : NULL;
        if (assertion) option_list_add(&options->vm.assertions, assertion);
    }
    return true;
}

/* A collector that is chosen for a run that has one already takes that one's place. */
static void forget_collector(RunOptions *options) {
    g_auto(GStrv) flags = g_steal_pointer(&options->vm.flags);
    for (char **word = flags; word && *word; word++)
        if (treatment_of(*word) != CHOOSES_COLLECTOR) option_list_add(&options->vm.flags, *word);
    g_auto(RunOptions) defaults = run_options_default();
    options->vm.heap.collector = defaults.vm.heap.collector;
}

static void append_flag(RunOptions *options, const char *word) {
    if (treatment_of(word) == CHOOSES_COLLECTOR) forget_collector(options);
    option_list_add(&options->vm.flags, word);
}

bool run_options_add_flag(RunOptions *options, const char *word, Error *error) {
    append_flag(options, word);
    return run_options_settle(options, error);
}

/* ---- Parsing ---- */

static bool read_encoding(const char *value, const char **encoding, Error *error) {
    *encoding = value;
    g_autofree char *nothing = g_convert("", 0, "UTF-8", value, NULL, NULL, NULL);
    return nothing ||
           error_set_usage(error, _("The encoding '%s' is not known. Try UTF-8, GBK, Big5 or ISO-8859-1."),
                           value);
}

static bool read_history(const char *name, const char *value, size_t *size, Error *error) {
    g_autofree char *word = g_strjoin(" ", name, value, NULL);
    uint64_t bytes;
    if (!flags_parse_number(value, &bytes) || bytes == 0) return flags_refuse_size(word, error);
    *size = (size_t)MIN(bytes, SIZE_MAX / 2);
    return true;
}

static bool read_max_objects(const char *name, const char *value, uint32_t *count, Error *error) {
    uint64_t number;
    if (!option_read_number(name, value, FEWEST_OBJECTS, MOST_OBJECTS, &number, error)) return false;
    *count = (uint32_t)number;
    return true;
}

/* The VM takes these as one word. */
static bool read_module_option(const char *name, const char *value, char ***flags, Error *error) {
    bool names_package = g_str_equal(name, "--add-opens") || g_str_equal(name, "--add-exports");
    if (names_package && !g_regex_match_simple("^[^/=]+/[^/=]+=[^/=,]+(,[^/=,]+)*$", value, G_REGEX_RAW, 0)) {
        return error_set_usage(error, _("%s needs a value like java.base/java.util=ALL-UNNAMED, not '%s'."),
                               name, value);
    }
    g_autofree char *word = g_strjoin("=", name, value, NULL);
    option_list_add(flags, word);
    return true;
}

static bool read_memory_model(const char *name, MemoryModelId *model, Error *error) {
    for (MemoryModelId id = 0; id < MEMORY_MODEL_COUNT; id++) {
        if (!g_str_equal(name, memory_model_name(id))) continue;
        *model = id;
        return true;
    }
    return error_set_usage(error, _("There is no memory model '%s'. Choose sequential, x86 or java."), name);
}

static bool check_schedule(const VmOptions *vm, Error *error) {
    return !vm->schedule || schedule_is_for(vm->schedule, vm->memory_model) ||
           error_set_usage(error,
                           _("The schedule %s is not one for --memory %s. It names its own model, so leave "
                             "--memory out."),
                           vm->schedule, memory_model_name(vm->memory_model));
}

static bool read_schedule(const char *text, VmOptions *vm, Error *error) {
    MemoryModelId model;
    g_autoptr(GArray) decisions = schedule_parse(text, &model, error);
    if (!decisions) return false;
    if (vm->schedule || vm->memory_model == MEMORY_SEQUENTIAL) vm->memory_model = model;
    vm->schedule = text;
    return check_schedule(vm, error);
}

void run_options_set_schedule(RunOptions *options, const char *text) {
    g_auto(Error) error = {0};
    if (text) options->vm.memory_model = MEMORY_SEQUENTIAL;
    if (!text || !read_schedule(g_string_chunk_insert_const(options->text, text), &options->vm, &error))
        options->vm.schedule = NULL;
    if (!run_options_apply(options, &error)) g_error("%s", error.message);
}

static bool apply(RunOptions *options, const Option *option, const char *value, Error *error) {
    const char *name = option->name;
    VmOptions *vm = &options->vm;
    switch ((RunOptionKey)option->key) {
    case OPTION_CLASS_PATH: options->class_path = value; break;
    case OPTION_JAR: options->program_kind = PROGRAM_JAR; break;
    case OPTION_TEST: options->test = value; break;
    case OPTION_MAIN: options->main_class = value; break;
    case OPTION_JDK: options->jdk = value; break;
    case OPTION_INTO_LIBRARY: vm->into_library = true; break;
    case OPTION_COLLECTOR: return vm_find_collector(value, &vm->heap.collector, error);
    case OPTION_SCHEDULE: return read_schedule(value, vm, error);
    case OPTION_MEMORY:
        return read_memory_model(value, &vm->memory_model, error) && check_schedule(vm, error);
    case OPTION_RACES: vm->seeks_races = true; break;
    case OPTION_GC_STRESS: vm->heap.collect_at_every_allocation = true; break;
    case OPTION_HISTORY: return read_history(name, value, &options->history_size, error);
    case OPTION_MODULES: return read_module_option(name, value, &vm->flags, error);
    case OPTION_SOURCE:
        return option_read_number(name, value, OLDEST_SOURCE, NEWEST_SOURCE, &options->source_version, error);
    case OPTION_MAX_OBJECTS: return read_max_objects(name, value, &vm->max_objects, error);
    case OPTION_ENCODING: return read_encoding(value, &options->encoding, error);
    case OPTION_MAX_STEPS: return option_read_number(name, value, 0, INT64_MAX, &vm->max_steps, error);
    case OPTION_SEED: return option_read_number(name, value, 0, UINT64_MAX, &vm->seed, error);
    }
    return true;
}

/* A flag is judged once all are there. Any other word is judged now, lest its value pass for the program. */
static bool take_java_option(RunOptions *options, const char *word, const Option *const *tables,
                             Error *error) {
    if (g_str_equal(word, "-server") || g_str_equal(word, "-client")) return true; /* no VM ever sees these */
    Treatment treatment = treatment_of(word);
    if (treatment < UNRECOGNIZED || g_str_has_prefix(word, "-X")) {
        option_list_add(&options->vm.flags, word);
        return true;
    }
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    Nearest nearest = {.typed = name};
    for (; *tables; tables++)
        for (const Option *option = *tables; option->name; option++)
            if (g_str_has_prefix(option->name, "--")) nearest_consider(&nearest, option->name);
    nearest_consider(&nearest, "--enable-preview");
    if (treatment == UNRECOGNIZED && nearest.word)
        return error_set_usage(error, _("Unknown option %s. Did you mean %s?"), word, nearest.word);
    return flag_refuse(word, treatment, error);
}

bool run_options_take(RunOptions *options, char *const **words, const Option *const *tables, Error *error) {
    const Option *option = option_find(run_tables, **words);
    if (!option) return take_java_option(options, *(*words)++, tables, error);
    const char *value = option_take_value(option, words, error);
    return value && apply(options, option, g_string_chunk_insert(options->text, value), error);
}

bool run_options_add_flags(RunOptions *options, const char *flags, Error *error) {
    g_autofree char *text = g_strstrip(g_strdup(flags));
    g_auto(GStrv) words = g_regex_split_simple("[ \t\r\n]+", text, G_REGEX_RAW, 0);
    for (char *const *word = words; *word;) {
        const Option *option = option_find(run_tables, *word);
        if (g_ascii_isalpha(**word)) { /* a collector's name, as in --versus g1 */
            forget_collector(options);
            if (!apply(options, option_find(run_tables, "--collector"), *word++, error)) return false;
            continue;
        }
        if (!option || (option->key != OPTION_COLLECTOR && option->key != OPTION_MEMORY &&
                        option->key != OPTION_SCHEDULE)) {
            append_flag(options, *word++);
            continue;
        }
        if (option->key == OPTION_COLLECTOR) forget_collector(options);
        if (option->key == OPTION_MEMORY) options->vm.schedule = NULL;
        if (!run_options_take(options, &word, run_tables, error)) return false;
    }
    return run_options_settle(options, error);
}

/* Where a class has the name of a folder, the class is meant. As with javac, its source will do for it. */
static ProgramKind kind_of_name(RunOptions *options) {
    g_autofree char *given = class_path_given(options->class_path);
    g_autofree char *name = g_strdelimit(g_strdup(options->program), ".", '/'), *source = NULL;
    g_auto(GStrv) entries = g_strsplit(given ? given : ".", G_SEARCHPATH_SEPARATOR_S, 0);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *class = g_strdup_printf("%s/%s.class", **entry ? *entry : ".", name);
        g_autofree char *text = g_strdup_printf("%s/%s.java", **entry ? *entry : ".", name);
        g_autofree char *entry_name = g_strconcat(name, ".class", NULL);
        g_autoptr(Archive) jar = archive_open(*entry);
        if (jar ? archive_has(jar, entry_name) : g_file_test(class, G_FILE_TEST_EXISTS))
            return PROGRAM_CLASS_NAME;
        if (!source && options->class_path && g_file_test(text, G_FILE_TEST_IS_REGULAR))
            source = g_steal_pointer(&text);
    }
    if (files_is_folder(options->program) || project_is_at(options->program)) return PROGRAM_PROJECT;
    if (source) options->program = g_string_chunk_insert(options->text, source);
    return source ? PROGRAM_SOURCE : PROGRAM_CLASS_NAME;
}

static void choose_kind(RunOptions *options) {
    const char *word = options->program;
    options->program_kind = files_has_ending(word, ".jar")     ? PROGRAM_JAR
                            : files_has_ending(word, ".jvms")  ? PROGRAM_RECORDING
                            : files_has_ending(word, ".java")  ? PROGRAM_SOURCE
                            : files_has_ending(word, ".class") ? PROGRAM_CLASS_FILE
                            : *word                            ? kind_of_name(options)
                                                               : PROGRAM_CLASS_NAME;
}

bool run_options_set_program(RunOptions *options, const char *word, Error *error) {
    if (!word)
        return error_set_usage(
            error,
            _("No program is given. Name one after the options: Main.java, -cp PATH Main, or -jar app.jar."));
    options->program = g_string_chunk_insert(options->text, word);
    if (options->program_kind != PROGRAM_JAR) choose_kind(options);
    bool has_sources = options->program_kind == PROGRAM_SOURCE || options->program_kind == PROGRAM_PROJECT;
    if (options->main_class && (options->test || !has_sources))
        return error_set_usage(
            error, _("--main chooses among the classes of a folder or a source file, without --test."));
    if (options->test && (options->program_kind == PROGRAM_JAR || options->program_kind == PROGRAM_RECORDING))
        return error_set_usage(error,
                               _("--test needs a folder, a source file, or a class with its class path."));
    return options->program_kind != PROGRAM_JAR || !options->class_path ||
           error_set_usage(error, _("A jar is its own class path. Leave out -cp, or put the jar on it "
                                    "and name the main class."));
}

bool run_options_refuse_recording(const RunOptions *options, const char *command, Error *error) {
    return error_set_usage(
        error, _("'jvmscope %s' needs a program, but %s is a recording. Open it with 'jvmscope %s'."),
        command, options->program, options->program);
}

bool run_options_parse(RunOptions *options, char *const *words, Error *error) {
    *options = run_options_default();
    while (*words && **words == '-')
        if (!run_options_take(options, &words, run_tables, error)) return false;
    if (!run_options_set_program(options, *words, error)) return false;
    options->vm.arguments = g_strdupv((char **)words + 1);
    return run_options_settle(options, error);
}

/* ---- Making and copying ---- */

RunOptions run_options_default(void) {
    return (RunOptions){.encoding = "UTF-8",
                        .history_size = (size_t)memory_budget(DEFAULT_HISTORY_SIZE),
                        .vm = vm_default_options(),
                        .vm_flags = g_string_new(NULL),
                        .text = g_string_chunk_new(KB)};
}

void run_options_copy(RunOptions *options, const RunOptions *base) {
    *options = *base;
    options->vm_flags = g_string_new(base->vm_flags->str);
    options->text = g_string_chunk_new(KB);
    const char **texts[] = {&options->program,    &options->class_path, &options->jdk,
                            &options->encoding,   &options->versus,     &options->test,
                            &options->main_class, &options->vm.schedule};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (*texts[i]) *texts[i] = g_string_chunk_insert(options->text, *texts[i]);
    VmOptions *vm = &options->vm;
    char ***lists[] = {&vm->arguments, &vm->flags, &vm->environment_flags, &vm->assertions,
                       &options->argument_files};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) *lists[i] = g_strdupv(*lists[i]);
}

bool run_options_vary(RunOptions *options, const RunOptions *base, const char *flags, Error *error) {
    run_options_copy(options, base);
    options->versus = NULL;
    return run_options_add_flags(options, flags, error);
}

void run_options_clear(RunOptions *options) {
    g_strfreev(options->argument_files);
    g_strfreev(options->vm.arguments);
    g_strfreev(options->vm.assertions);
    g_strfreev(options->vm.environment_flags);
    g_strfreev(options->vm.flags);
    if (options->vm_flags) g_string_free(options->vm_flags, true);
    if (options->text) g_string_chunk_free(options->text);
    *options = (RunOptions){0};
}

char *run_options_title(const RunOptions *options) {
    bool is_folder = options->program_kind == PROGRAM_PROJECT;
    g_autofree char *path =
        is_folder ? g_canonicalize_filename(options->program, NULL) : g_strdup(options->program);
    if (is_folder && !files_is_folder(path)) *strrchr(path, '/') = 0;
    g_autofree char *name = g_path_get_basename(path);
    return g_utf8_make_valid(name, -1);
}
