/* The run beside the editor: what a lesson calls it, and how it is brought to a stop. */
#include "lessons/editor/editor_state.h"

#include "lessons/dry_run.h"
#include "lessons/editor/sequence.h"
#include "lessons/slides.h"
#include "model/json/json.h"
#include "replay/program/source_file.h"
#include "viewer/pair.h"

Player *editor_player(const Editor *editor, size_t side) {
    Perspective *run = *editor->run;
    return run->type->options(run)->versus ? pair_player(run, side) : side ? NULL : (Player *)run;
}

static Session *session_of(const Editor *editor) {
    return player_session(editor_player(editor, 0));
}

void editor_fit_run(Editor *editor) {
    const Canvas *canvas = editor->screen->canvas;
    Perspective *run = *editor->run;
    run->type->resize(run, MAX(1, canvas->width - (int)(SIDEBAR_WIDTH * screen_scale(editor->screen))),
                      canvas->height);
    editor->is_stale = true;
}

/* ---- Its program ---- */

static void follow_source(Editor *editor, const SourceFile *source) {
    g_autofree char *path = source_file_proper_path(source), *name = g_path_get_basename(path);
    const char *earlier = g_hash_table_lookup(editor->sources, path);
    if (earlier && !g_str_equal(earlier, source->text)) {
        g_auto(GStrv) before = g_strsplit(earlier, "\n", -1);
        g_auto(GStrv) after = g_strsplit(source->text, "\n", -1);
        draft_follow_edit(editor->draft, name, (const char *const *)before, (const char *const *)after);
        if (editor->origin.program) g_clear_pointer(&editor->saved_text, g_free);
    }
    g_hash_table_insert(editor->sources, g_steal_pointer(&path), g_strdup(source->text));
}

static bool copy_program(Editor *editor, const Program *program, Error *error) {
    g_autofree char *folder = g_path_get_dirname(editor->draft->path);
    g_strfreev(editor->start);
    editor->start = bundle_add_program(editor->files, session_options(session_of(editor)), program, error);
    return editor->start && bundle_write(editor->files, folder, editor->staged, error);
}

void editor_follow_program(Editor *editor) {
    const Program *program = session_program(session_of(editor));
    uint32_t number = session_run_number(session_of(editor)) + 1;
    if (!program || number == editor->seen_run) return;
    editor->seen_run = number;
    editor->is_stale = true;
    g_auto(Error) error = {0};
    if (editor->origin.program && !copy_program(editor, program, &error))
        editor_tell(editor, error.message, true);
    for (guint i = 0; program->sources && i < program->sources->len; i++)
        follow_source(editor, program->sources->pdata[i]);
}

/* ---- In a lesson's words ---- */

/* For a lesson that has been opened: those of the written run's words that name files. */
static char **start_of_written_run(const Editor *editor) {
    const RunOptions *options = session_options(session_of(editor));
    g_autofree char *folder = g_path_get_dirname(editor->draft->path);
    char **words = NULL;
    if (options->class_path) {
        g_autoptr(GString) class_path = g_string_new(options->class_path);
        g_string_replace(class_path, folder, ".", 0);
        option_list_extend(&words, (char *[]){"-cp", class_path->str, NULL});
    }
    option_list_add(&words, json_member(editor->written_run, "program")->valuestring);
    return words;
}

static void put_start(cJSON *run, char **start) {
    for (; start[1]; start++) cJSON_AddItemToArray(json_make_list(run, "flags"), cJSON_CreateString(*start));
    json_set_first(run, "program", cJSON_CreateString(*start));
}

cJSON *editor_current_run(const Editor *editor) {
    if (!session_program(session_of(editor)) || (editor->origin.program && !editor->start)) return NULL;
    cJSON *run = capture_flags(editor_player(editor, 0), editor_player(editor, 1));
    if (cJSON_Compare(run, editor->written_flags, true)) {
        cJSON_Delete(run);
        run = cJSON_Duplicate(editor->written_run, true);
    } else {
        g_auto(GStrv) start =
            editor->origin.program ? g_strdupv(editor->start) : start_of_written_run(editor);
        put_start(run, start);
    }
    g_autofree char *input = capture_input(editor_player(editor, 0));
    json_set(run, "input", *input ? cJSON_CreateString(input) : NULL);
    return run;
}

/* ---- Another run ---- */

static bool replace_run(Editor *editor, const RunOptions *options, Error *error) {
    PictureOptions picture = editor->screen->options;
    picture.view = options->versus ? VIEW_HEAP : VIEW_OVERVIEW;
    Perspective *run = (options->versus ? pair_new : player_perspective_new)(options, &picture, error);
    if (!run) return false;
    if (*editor->run) (*editor->run)->type->free(*editor->run);
    *editor->run = run;
    take_looks(run->type->front(run).view, editor_view(editor));
    editor->seen_run = 0;
    editor_fit_run(editor);
    return true;
}

/* So that the teacher can go on editing the program itself. */
static void use_origin(RunOptions *options, const RunOptions *origin) {
    options->program = origin->program;
    options->program_kind = origin->program_kind;
    options->class_path = origin->class_path;
    options->encoding = origin->encoding;
    options->vm.file_access = (FileAccess){.writes_to_memory = true};
    options->vm.max_steps = origin->vm.max_steps;
}

bool editor_open_run(Editor *editor, const LessonRun *run, const GArray *choices, Error *error) {
    g_auto(RunOptions) options = {0};
    if (!lesson_run_options(run, SIDE_OWN, editor->jdk, &options, error)) return false;
    if (editor->origin.program) use_origin(&options, &editor->origin);
    options.versus = run->versus;
    if (!replace_run(editor, &options, error)) { /* a flag that only a lesson has cannot be a pair's */
        error_clear(error);
        options.versus = NULL;
        if (!replace_run(editor, &options, error)) return false;
    }
    for (Side side = 0; side < SIDE_COUNT && editor_player(editor, side); side++) {
        Session *session = player_session(editor_player(editor, side));
        if (run->input) session_type(session, run->input);
        if (run->input || !editor->origin.program) session_end_input(session);
        for (guint i = 0; choices && i < choices->len; i++) {
            ThreadChoice choice = g_array_index(choices, ThreadChoice, i);
            journal_choose(session_journal(session), choice.step, choice.thread);
        }
    }
    cJSON_Delete(editor->written_flags);
    editor->written_flags = capture_flags(editor_player(editor, 0), editor_player(editor, 1));
    return true;
}

void editor_toggle_pair(Editor *editor) {
    RunOptions options = *(*editor->run)->type->options(*editor->run);
    options.versus = options.versus ? NULL : "";
    g_auto(Error) error = {0};
    if (!replace_run(editor, &options, &error)) editor_tell(editor, error.message, true);
}

/* ---- Going to a stop ---- */

/* Whether the player would come to that stop by going to its step. */
static bool leads_to(const Editor *editor, const Entry *entry) {
    g_autoptr(cJSON) run = editor_current_run(editor);
    g_autoptr(GArray) choices = capture_choices(editor_player(editor, 0), entry->moment.step);
    if (!run || !runs_agree(run, entry->run) || !choices_are_equal(choices, entry->choices)) return false;
    return !json_member(entry->run, "input") ||
           entry->moment.step <= session_horizon(session_of(editor))->last_step ||
           session_is_input_over(session_of(editor));
}

static bool is_of_a_run(const Editor *editor) {
    const Draft *draft = editor->draft;
    return selected_stop(editor) != NO_STOP && !draft->lesson->stops[selected_stop(editor)].is_text;
}

bool editor_is_at_stop(const Editor *editor) {
    const Model *model = session_model(session_of(editor));
    return is_of_a_run(editor) && editor->draft->now.is_located && !editor->will_go && !editor->will_arrive &&
           (model->phase == MODEL_AT_STEP || model->phase == MODEL_ENDED) &&
           model->step == draft_moment(editor->draft, selected_stop(editor))->step;
}

static void set_out(Editor *editor) {
    g_autoptr(GPtrArray) sequence = sequence_of(editor->draft);
    const Entry *entry = sequence_entry(sequence, selected_stop(editor));
    if (!leads_to(editor, entry)) {
        g_auto(Error) error = {0};
        if (!editor_open_run(editor, editor->draft->lesson->stops[selected_stop(editor)].run, entry->choices,
                             &error)) {
            editor_tell(editor, error.message, true);
            return;
        }
        cJSON_Delete(editor->written_run);
        editor->written_run = cJSON_Duplicate(entry->run, true);
    }
    if (editor_player(editor, 1)) pair_lead(*editor->run, 0);
    player_act(editor_player(editor, 0), (Action){.kind = ACTION_GO_TO_STEP, .subject = entry->moment.step},
               editor->now);
    editor->will_arrive = true;
}

static void arrive(Editor *editor) {
    const Stop *stop = &editor->draft->lesson->stops[selected_stop(editor)];
    Player *player = editor_player(editor, 0);
    View *view = &player_screen(player)->view;
    uint32_t census = view->questions.census_kind;
    view_fold_all(view);
    stop_set_view(stop, player_model(player), view);
    view->questions.census_kind = census;
    view->lone_panel = arrangement_panel(&stop->arrangement, 1)
                           ? 0
                           : lone_panel_key(arrangement_panel(&stop->arrangement, 0));
    editor_fit_run(editor);
}

void editor_go_on(Editor *editor) {
    if (!is_of_a_run(editor)) editor->will_go = editor->will_arrive = false;
    bool has_started = session_model(session_of(editor))->phase != MODEL_STARTING;
    if (editor->will_go && editor->draft->now.is_located && has_started) {
        editor->will_go = false;
        set_out(editor);
    } else if (editor->will_arrive && player_is_at_rest(editor_player(editor, 0))) {
        editor->will_arrive = false;
        arrive(editor);
    }
}
