/* A run of a lesson is a command line, and is judged as one. Since it may come from anyone, it is confined to
 * the lesson's folder. */
#include "app/data_path.h"
#include "app/java_options.h"
#include "app/lesson/lesson_reader.h"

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
static bool confine(Options *options, const char *folder, Error *error) {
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

bool run_options(const Run *run, Side side, const Options *look, Options *options, Error *error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, "run");
    g_ptr_array_extend(words, run->words, NULL, NULL);
    g_ptr_array_add(words, NULL);
    if (!options_parse(options, (char **)words->pdata, error)) return false;
    g_auto(GStrv) more = g_strsplit(side == SIDE_VERSUS ? run->versus : "", " ", -1);
    for (char **flag = more; *flag; flag++)
        if (**flag && !(check_names_no_file(*flag, error) && java_option_parse(options, *flag, error)))
            return false;
    if (!confine(options, run->folder, error)) return false;
    if (options->vm.max_steps == UINT64_MAX) options->vm.max_steps = LESSON_MOST_STEPS;
    if (look) {
        options->jdk = look->jdk;
        options->picture = look->picture;
    }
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

static bool read_program(const Lesson *lesson, const cJSON *node, Run *run, Error *error) {
    if (!lesson_expect_text(lesson, node, error)) return false;
    run->program = find_program(lesson, node->valuestring);
    return run->program ||
           json_file_refuse(lesson->file, node, error,
                            _("There is no file \"%s\" beside the lesson, nor among the demos."),
                            node->valuestring);
}

/* They are one string with spaces between them, or a list. */
static bool add_words(const Lesson *lesson, const cJSON *node, GPtrArray *words, Error *error) {
    if (node && cJSON_IsString(node)) {
        g_auto(GStrv) parts = g_strsplit(node->valuestring, " ", -1);
        for (char **part = parts; *part; part++)
            if (**part) g_ptr_array_add(words, g_strdup(*part));
        return true;
    }
    for (const cJSON *word = json_first(node); word; word = json_next(node, word)) {
        if (!lesson_expect_text(lesson, word, error)) return false;
        g_ptr_array_add(words, g_strdup(word->valuestring));
    }
    return true;
}

/* The options that concern the viewer and not the run are the teacher's to give. */
static bool check_flags(const Run *run, Error *error) {
    static const char *const not_flags[] = {"--lang",   "--jdk", "--help", "--version",
                                            "-version", "-h",    "-jar",   NULL};
    for (size_t i = 0; i < run->words->len && !g_str_equal(run->words->pdata[i], run->program); i++) {
        g_autofree char *name = g_strndup(run->words->pdata[i], strcspn(run->words->pdata[i], "="));
        if (g_strv_contains(not_flags, name)) return refuse_flag(name, error);
        if (!check_names_no_file(run->words->pdata[i], error)) return false;
    }
    g_auto(Options) options = {0};
    return run_options(run, SIDE_OWN, NULL, &options, error) &&
           (g_str_equal(options.program, run->program) || refuse_flag(options.program, error));
}

static bool read_versus(const Lesson *lesson, const cJSON *node, Run *run, Error *error) {
    if (!node) return true;
    if (!lesson_expect_text(lesson, node, error)) return false;
    run->versus = g_strdup(node->valuestring);
    g_auto(Options) options = {0};
    return run_options(run, SIDE_VERSUS, NULL, &options, error) || json_file_blame(lesson->file, node, error);
}

bool lesson_read_run(Lesson *lesson, const cJSON *node, Error *error) {
    const cJSON *program = json_member(node, "program"), *flags = json_member(node, "flags"),
                *arguments = json_member(node, "arguments"), *input = json_member(node, "input");
    const cJSON *first = program ? program : flags ? flags : arguments ? arguments : input;
    const cJSON *versus = json_member(node, "versus");
    if (!first) first = versus;
    if (!first) return true;
    if (lesson->run_count == LESSON_MOST_RUNS)
        return json_file_refuse(lesson->file, first, error, _("A lesson can have %d runs at most. Split it."),
                                LESSON_MOST_RUNS);
    Run *run = &lesson->runs[lesson->run_count++];
    *run =
        (Run){first, .words = g_ptr_array_new_with_free_func(g_free), .input = cJSON_GetStringValue(input)};
    g_autofree char *path = g_canonicalize_filename(lesson->file->path, NULL),
                    *folder = g_path_get_dirname(path);
    run->folder = g_intern_string(folder); /* options borrow it, and may outlive the lesson */
    if (!program) run->program = g_strdup(run[-1].program);
    if ((program && !read_program(lesson, program, run, error)) ||
        !add_words(lesson, flags, run->words, error))
        return false;
    g_ptr_array_add(run->words, g_strdup(run->program));
    return add_words(lesson, arguments, run->words, error) && lesson_expect_text(lesson, input, error) &&
           (check_flags(run, error) || json_file_blame(lesson->file, flags ? flags : first, error)) &&
           read_versus(lesson, versus, run, error);
}
