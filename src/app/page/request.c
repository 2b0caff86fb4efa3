#include "app/page/request.h"

#include "replay/program/source_file.h"
#include "ui/views/tables.h"

#define INTO_LIBRARY "--into-library"
#define MEMORY "--memory"
#define SCHEDULE "--schedule"

/* ---- Choosing the program ---- */

static bool may_have_main(const char *path) {
    g_auto(Error) error = {0};
    g_autoptr(SourceFile) source = source_file_read(path, "UTF-8", &error);
    return source && g_hash_table_contains(source->names, "main");
}

/* The higher, the more likely it is what the user wants to run; 0 for a file of data. */
static int rank_of_file(const char *name) {
    if (files_has_ending(name, ".java")) return may_have_main(name) ? 5 : 3;
    return files_has_ending(name, ".jvms")  ? 4
           : files_has_ending(name, ".jar") ? 2
                                            : files_has_ending(name, ".class");
}

/* Of equals, the one that the request names wins. */
static char *choose_program(const cJSON *request) {
    const char *best = message_text(request, "program");
    int best_rank = rank_of_file(best);
    const cJSON *files = cJSON_GetObjectItem(request, "files");
    for (const cJSON *file = files ? files->child : NULL; file; file = file->next) {
        int rank = rank_of_file(file->valuestring);
        if (rank <= best_rank) continue;
        best = file->valuestring;
        best_rank = rank;
    }
    return best_rank ? g_strconcat(*best == '-' ? "./" : "", best, NULL) : NULL;
}

/* ---- Reading ---- */

static bool add_words(char ***words, const char *text, Error *error) {
    g_auto(GStrv) more = NULL;
    bool is_blank = !text[strspn(text, " \t\r\n")];
    if (!is_blank && !g_shell_parse_argv(text, NULL, &more, NULL))
        return error_set_usage(error, _("A quote is not closed in %s."), text);
    option_list_extend(words, more);
    return true;
}

/* Jars that lie beside a source or a class are its libraries, unless a flag says otherwise. */
static void add_libraries(char ***words, const char *program) {
    if (!files_has_ending(program, ".java") && !files_has_ending(program, ".class")) return;
    g_autofree char *jars = class_path_given("*");
    if (jars && files_has_ending(jars, ".jar")) option_list_extend(words, (char *[]){"-cp", jars, NULL});
}

bool request_read_options(const cJSON *request, RunOptions *options, Error *error) {
    g_autofree char *program = choose_program(request);
    if (!program) return error_set(error, _("There is nothing to run. Add a .java, .class or .jar file."));
    g_auto(GStrv) words = NULL;
    add_libraries(&words, program);
    if (!add_words(&words, message_text(request, "flags"), error)) return false;
    option_list_add(&words, program);
    if (!add_words(&words, message_text(request, "args"), error) || !run_options_parse(options, words, error))
        return false;
    if (!g_str_equal(options->program, program))
        return error_set_usage(error, _("'%s' is not a flag. A flag begins with a dash, as -Xmx8m does."),
                               options->program);
    options->vm.file_access.writes_to_memory = true; /* so each run finds the same files */
    if (cJSON_IsString(cJSON_GetObjectItem(request, "versus")) && options->program_kind != PROGRAM_RECORDING)
        options->versus = g_string_chunk_insert(options->text, message_text(request, "versus"));
    return true;
}

bool request_read_looks(const cJSON *request, PictureOptions *picture, Error *error) {
    const char *view = message_text(request, "view"), *panel = message_text(request, "panel");
    if (*panel && !lone_panels_parse(panel, &picture->panel, error)) return false;
    if (lone_panels_follow_lines(picture->panel)) picture->view = VIEW_OBJECTS;
    if (!*view) return true;
    const char *names[VIEW_COUNT + 1] = {NULL};
    for (picture->view = 0; picture->view < VIEW_COUNT; picture->view++) {
        names[picture->view] = view_name(picture->view);
        if (g_str_equal(view, names[picture->view])) return true;
    }
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return error_set_usage(error, _("There is no view called '%s'. --view takes one of these: %s."), view,
                           list);
}

/* Choices are written "step:choice,step:choice": see model_offers_choice. */
void request_prime(const cJSON *request, Session *session) {
    if (session_is_recording(session)) return;
    session_type(session, message_text(request, "input"));
    if (*message_text(request, "eof")) session_end_input(session);
    g_auto(GStrv) numbers = g_strsplit_set(message_text(request, "threads"), ":,", -1);
    for (char **number = numbers; number[0] && number[1]; number += 2)
        journal_choose(session_journal(session), g_ascii_strtoull(number[0], NULL, 10),
                       (ThreadId)g_ascii_strtoull(number[1], NULL, 10));
}

/* ---- Writing ---- */

static void append_word(GString *text, const char *word) {
    g_autofree char *quoted = strpbrk(word, " \t\"'\\#") ? g_shell_quote(word) : g_strdup(word);
    g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
}

/* A schedule names its model. */
static void append_memory_model(GString *text, const RunOptions *options) {
    g_autofree char *word = options->vm.schedule
                                ? g_strconcat(SCHEDULE "=", options->vm.schedule, NULL)
                                : g_strconcat(MEMORY "=", memory_model_name(options->vm.memory_model), NULL);
    append_word(text, word);
}

static bool has_flag(const RunOptions *options, const char *word) {
    return options->vm.flags && g_strv_contains((const char *const *)options->vm.flags, word);
}

static bool are_equal(char *const *words, char *const *others) {
    return words && others ? g_strv_equal((const char *const *)words, (const char *const *)others)
                           : words == others;
}

/* The request's own text, unless the form of flags, Into library or an outcome has changed the run since. */
static char *flags_of_run(const cJSON *request, const RunOptions *options) {
    const char *given = message_text(request, "flags");
    g_auto(Error) error = {0};
    g_auto(GStrv) words = NULL;
    g_auto(RunOptions) first = {0};
    bool is_read = add_words(&words, given, &error);
    option_list_add(&words, "Main");
    if (!is_read || !run_options_parse(&first, words, &error) ||
        (are_equal(first.vm.flags, options->vm.flags) && first.vm.into_library == options->vm.into_library &&
         first.vm.memory_model == options->vm.memory_model &&
         g_strcmp0(first.vm.schedule, options->vm.schedule) == 0))
        return g_strdup(given);
    GString *text = g_string_new(NULL);
    for (char **word = words; word[1]; word++) {
        if ((g_str_equal(*word, MEMORY) || g_str_equal(*word, SCHEDULE)) && word[2])
            word++;
        else if (!has_flag(&first, *word) && !g_str_equal(*word, INTO_LIBRARY) &&
                 !g_str_has_prefix(*word, MEMORY "=") && !g_str_has_prefix(*word, SCHEDULE "="))
            append_word(text, *word);
    }
    for (char **word = options->vm.flags; word && *word; word++) append_word(text, *word);
    if (options->vm.memory_model != MEMORY_SEQUENTIAL || options->vm.schedule)
        append_memory_model(text, options);
    if (options->vm.into_library) append_word(text, INTO_LIBRARY);
    return g_string_free(text, false);
}

static char *input_so_far(const Console *console) {
    GString *input = g_string_new(NULL);
    for (guint i = 0; i < console->runs->len; i++) {
        const ConsoleRun *run = &g_array_index(console->runs, ConsoleRun, i);
        if (run->stream == STREAM_IN)
            g_string_append_len(input, console->text->str + run->start,
                                (gssize)(console_run_end(console, i) - run->start));
    }
    return g_string_free(input, false);
}

static char *choices_so_far(Session *session) {
    GString *text = g_string_new(NULL);
    uint64_t step = session_model(session)->step;
    for (uint32_t index = 0;; index++) {
        ThreadChoice choice = journal_next_choice(session_journal(session), &index, 0);
        if (choice.step > step) return g_string_free(text, false);
        g_string_append_printf(text, "%s%" PRIu64 ":%u", text->len ? "," : "", choice.step, choice.thread);
    }
}

char *request_of_versus(const cJSON *request, const RunOptions *first, const RunOptions *second) {
    GString *text = g_string_new(message_text(request, "versus"));
    for (char **word = second->vm.flags; word && *word; word++)
        if (!has_flag(first, *word) && !strstr(text->str, *word)) append_word(text, *word);
    const char *collector = vm_heap_plan(&second->vm.heap).shape->collector;
    if (second->vm.heap.collector != first->vm.heap.collector &&
        vm_is_textbook_model(second->vm.heap.collector) && !strstr(text->str, collector))
        append_word(text, collector);
    const char *model = memory_model_name(second->vm.memory_model);
    if (second->vm.memory_model != first->vm.memory_model && !g_str_has_suffix(text->str, model))
        append_memory_model(text, second);
    return g_string_free(text, false);
}

cJSON *request_of_place(const cJSON *request, Session *session, Session *leader, const View *view) {
    const Model *model = session_model(leader);
    bool has_moved = model->step != session_horizon(leader)->first_step;
    g_autofree char *step =
        model->phase == MODEL_ENDED ? g_strdup("end") : g_strdup_printf("%" PRIu64, model->step);
    cJSON *place = cJSON_CreateObject();
    cJSON_AddStringToObject(place, "at", has_moved ? step : "");
    cJSON_AddStringToObject(place, "view", view_name(view->kind));
    const LonePanel *panel = view->hides_caption ? NULL : lone_panel_with_key(view->lone_panel);
    if (panel || view->hides_caption || !view->lone_panel) /* otherwise it is the request's list */
        cJSON_AddStringToObject(place, "panel", panel ? panel->name : "");
    if (session_is_recording(session)) return place;
    g_autofree char *flags = flags_of_run(request, session_options(session)),
                    *input = input_so_far(&model->console), *choices = choices_so_far(session);
    cJSON_AddStringToObject(place, "flags", flags);
    cJSON_AddStringToObject(place, "input", input);
    cJSON_AddStringToObject(place, "eof", view->input.is_closed || *message_text(request, "eof") ? "1" : "");
    cJSON_AddStringToObject(place, "threads", choices);
    return place;
}
