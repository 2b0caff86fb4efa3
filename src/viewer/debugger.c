#include "viewer/debugger.h"

#include "viewer/player_state.h"

static Debugging *debugging_of(const Player *player) {
    return &player->view->debugging;
}

/* Until the next step. */
static void say_in_passing(Player *player, const char *text, bool is_complaint) {
    view_complain(player->view, text);
    player->view->recording.has_failed = is_complaint;
    debugging_of(player)->has_passing_notice = true;
}

/* Only one thing has the keyboard at a time. */
static void take_keyboard(Player *player) {
    View *view = player->view;
    view->input.is_typing = view->heap_form.is_open = view->transport.jump.is_open = view->shows_keys = false;
    view->debugging.form.is_open = view->debugging.finder.is_open = false;
    view->debugging.picker.purpose = ACTION_NONE;
}

/* ---- Breakpoints. What was clicked may be gone by now, since a picture outlives its model. ---- */

static void open_form(Player *player, int index) {
    const Breakpoints *breakpoints = player->view->transport.breakpoints;
    if (index < 0 || (guint)index >= breakpoints->len ||
        breakpoint_at(breakpoints, (size_t)index)->kind == BREAK_AT_WRITE)
        return;
    const BreakFilter *filter = breakpoint_at(breakpoints, (size_t)index)->filter;
    BreakpointForm *form = &debugging_of(player)->form;
    transport_pause(player);
    take_keyboard(player);
    g_string_assign(form->fields[FIELD_CONDITION], filter ? filter->condition_text : "");
    g_string_assign(form->fields[FIELD_HIT_COUNT], filter ? filter->count_text : "");
    g_clear_pointer(&form->problem, g_free);
    form->index = (uint32_t)index;
    form->focus = FIELD_CONDITION;
    form->is_open = true;
}

/* A key means the line that has been found, or else the current one. NULL if there is none. */
static char *path_of_line(const Player *player, Action *action) {
    const BrowsedFile *browsed = &debugging_of(player)->browsed;
    const ModelFrame *frame = model_current_frame(player_model(player));
    if (!action->subject && browsed->ordinal) *action = (Action){action->kind, BROWSED_FILE, browsed->line};
    if (!action->subject && frame)
        *action = (Action){action->kind, frame->method->owner->id, model_frame_line(frame)};
    if (action->subject == BROWSED_FILE) return g_strdup(browsed->path);
    const ModelClass *class = model_class(player_model(player), (ClassId)action->subject);
    return class && class->file && action->index >= 0 ? source_path_of(class->name, class->file) : NULL;
}

void debugger_break_line(Player *player, Action action, G_GNUC_UNUSED double now) {
    Breakpoints *breakpoints = player->view->transport.breakpoints;
    g_autofree char *path = path_of_line(player, &action);
    if (!path) return;
    uint32_t line = (uint32_t)action.index;
    if (action.kind == ACTION_BREAK_LINE || breakpoints_find_line(breakpoints, path, line) < 0)
        breakpoints_toggle_source_line(breakpoints, path, line);
    if (action.kind == ACTION_EDIT_LINE) open_form(player, breakpoints_find_line(breakpoints, path, line));
}

void debugger_break_instruction(Player *player, Action action, G_GNUC_UNUSED double now) {
    Breakpoints *breakpoints = player->view->transport.breakpoints;
    const ModelMethod *method =
        id_list_get(player_model(player)->metaspace.methods, (MethodId)action.subject);
    if (!method || !model_method_code(method)) return;
    uint32_t pc = (uint32_t)action.index;
    if (action.kind == ACTION_BREAK_INSTRUCTION || !breakpoints_have_instruction(breakpoints, method, pc))
        breakpoints_toggle_instruction(breakpoints, method, pc);
    if (action.kind == ACTION_EDIT_INSTRUCTION)
        open_form(player, breakpoints_find_instruction(breakpoints, method, pc));
}

void debugger_edit_listed(Player *player, Action action, G_GNUC_UNUSED double now) {
    open_form(player, (int)action.subject);
}

void debugger_apply_form(Player *player, G_GNUC_UNUSED Action action, G_GNUC_UNUSED double now) {
    BreakpointForm *form = &debugging_of(player)->form;
    const Breakpoints *breakpoints = player->view->transport.breakpoints;
    g_auto(Error) error = {0};
    form->is_open = form->is_open && form->index < breakpoints->len &&
                    !breakpoint_set_filter(breakpoint_at(breakpoints, form->index), player_model(player),
                                           form->fields[FIELD_CONDITION]->str,
                                           form->fields[FIELD_HIT_COUNT]->str, &error);
    g_free(form->problem);
    form->problem = g_strdup(error.message);
}

/* Each learns the text of its file when it is set, and looks at it again in each new run. */
static void follow_sources(Player *player, bool is_new_run) {
    Breakpoints *breakpoints = player->view->transport.breakpoints;
    for (uint32_t i = 0; i < breakpoints->len; i++) {
        Breakpoint *breakpoint = breakpoint_at(breakpoints, i);
        bool is_due = breakpoint->kind == BREAK_AT_LINE && (is_new_run || !breakpoint->source);
        const char *const *lines = is_due ? session_source_at(player->session, breakpoint->code) : NULL;
        if (lines) breakpoint_follow(breakpoint, lines);
    }
    if (is_new_run) breakpoints_drop_doubles(breakpoints);
}

/* ---- Source files ---- */

/* Of the file in the Source panel, or NULL. */
static char *shown_path(const Player *player) {
    const ModelClass *class = model_source_class(player_model(player));
    if (debugging_of(player)->browsed.path) return g_strdup(debugging_of(player)->browsed.path);
    return class && class->file ? source_path_of(class->name, class->file) : NULL;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_path(Player *player, GPtrArray *paths, char *path) {
    if (path && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL) &&
        session_source_at(player->session, path))
        g_ptr_array_add(paths, path);
    else
        g_free(path);
}

/* Those that were compiled, those of the program's loaded classes, and the one on show. */
static GPtrArray *source_paths(Player *player) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const Program *program = session_program(player->session);
    const Model *model = player_model(player);
    for (uint32_t i = 0; program && program->sources && i < program->sources->len; i++)
        add_path(player, paths, source_file_proper_path(program->sources->pdata[i]));
    for (ClassId id = 0; id < model->metaspace.classes->len; id++) {
        const ModelClass *class = model_class(model, id);
        if (class && class->is_user && class->file)
            add_path(player, paths, source_path_of(class->name, class->file));
    }
    add_path(player, paths, shown_path(player));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

static bool is_pointed_at(const Player *player, Key part) {
    const Group *group = draw_list_find(player_picture(player)->list, part);
    return group && player->view->pointer.is_present &&
           rect_contains(group->rect, player->view->pointer.position);
}

static void reveal_source_panel(Player *player) {
    if (!draw_list_find(player_picture(player)->list, landmark_key("source")))
        player->view->lone_panel = landmark_key("source");
}

static void browse(Player *player, const char *path, int line, int ordinal) {
    Debugging *debugging = debugging_of(player);
    BrowsedFile file = {g_strdup(path), g_strdupv((char **)session_source_at(player->session, path)), line,
                        ordinal};
    browsed_file_clear(&debugging->browsed);
    debugging->browsed = file;
    if (!file.lines) browsed_file_clear(&debugging->browsed);
    debugging->selection = (LineSelection){0};
    player->view->scrolls[PANE_SOURCE].is_held = false;
}

/* ---- Searching ---- */

typedef struct {
    const char *path;
    int line, ordinal;
} Match;

static int compare_matches(Match a, Match b) {
    int order = strcmp(a.path, b.path);
    return order ? order : a.line != b.line ? a.line - b.line : a.ordinal - b.ordinal;
}

static GArray *find_matches(Player *player, const GPtrArray *paths, const char *sought) {
    GArray *matches = g_array_new(false, false, sizeof(Match));
    for (uint32_t i = 0; i < paths->len; i++) {
        const char *const *lines = session_source_at(player->session, paths->pdata[i]);
        for (int line = 0; lines[line]; line++) {
            Match match = {paths->pdata[i], line + 1, 1};
            for (const char *at = lines[line]; (at = text_search(at, sought));
                 at += strlen(sought), match.ordinal++)
                g_array_append_val(matches, match);
        }
    }
    return matches;
}

void debugger_open_finder(Player *player, G_GNUC_UNUSED Action action, double now) {
    bool was_open = debugging_of(player)->finder.is_open;
    if (session_error(player->session)) return;
    take_keyboard(player);
    reveal_source_panel(player);
    debugging_of(player)->finder.is_open = true;
    if (!was_open) g_string_truncate(debugging_of(player)->finder.text, 0);
    debugger_find(player, (Action){ACTION_FIND_NEXT, .index = was_open}, now);
}

/* From the current match, or else from the top of the file on show, through all files in a ring. */
void debugger_find(Player *player, Action action, G_GNUC_UNUSED double now) {
    Finder *finder = &debugging_of(player)->finder;
    BrowsedFile *browsed = &debugging_of(player)->browsed;
    g_autoptr(GPtrArray) paths = source_paths(player);
    g_autoptr(GArray) matches = find_matches(player, paths, finder->text->str);
    g_autofree char *path = shown_path(player);
    Match from = {path ? path : "", browsed->ordinal ? browsed->line : 0, browsed->ordinal};
    finder->count = matches->len;
    browsed->ordinal = 0;
    if (matches->len == 0) return;
    uint32_t index = 0;
    while (index < matches->len &&
           compare_matches(g_array_index(matches, Match, index), from) < (action.index > 0))
        index++;
    index = (index + (action.index < 0 ? matches->len - 1 : 0)) % matches->len;
    Match match = g_array_index(matches, Match, index);
    finder->position = index + 1;
    browse(player, match.path, match.line, match.ordinal);
}

/* ---- Lists ---- */

static void add_row(Picker *picker, const char *label, const char *note) {
    g_array_append_vals(picker->rows, &(PickerRow){g_strdup(label), note}, 1);
}

/* One test in a class of its own is no choice. */
static bool has_choice(const GPtrArray *entries) {
    uint32_t count = 0;
    for (uint32_t i = 0; entries && i < entries->len; i++)
        count += ((const ProgramEntry *)entries->pdata[i])->kind != ENTRY_TEST_CLASS;
    return count > 1;
}

void debugger_open_picker(Player *player, Action action, G_GNUC_UNUSED double now) {
    static const char *const notes[] = {[ENTRY_MAIN] = N_("main method"),
                                        [ENTRY_TEST_CLASS] = N_("all its tests"),
                                        [ENTRY_TEST] = N_("test")};
    Picker *picker = &debugging_of(player)->picker;
    const GPtrArray *entries = session_entries(player->session);
    g_autoptr(GPtrArray) paths = action.kind == ACTION_SOURCES ? source_paths(player) : NULL;
    take_keyboard(player);
    g_array_set_size(picker->rows, 0);
    for (uint32_t i = 0; paths && i < paths->len; i++) add_row(picker, paths->pdata[i], NULL);
    for (uint32_t i = 0; !paths && has_choice(entries) && i < entries->len; i++) {
        const ProgramEntry *entry = entries->pdata[i];
        add_row(picker, entry->name, notes[entry->kind]);
    }
    if (picker->rows->len == 0) {
        say_in_passing(player,
                       paths ? _("No source file has been found.")
                             : _("There is no other test or main method to run."),
                       true);
        return;
    }
    g_string_truncate(picker->text, 0);
    picker->purpose = action.kind;
    picker->chosen = 0;
    player->view->scrolls[PANE_PAGE].is_held = false;
}

bool debugger_pick(Player *player, uint64_t row) {
    Picker *picker = &debugging_of(player)->picker;
    if (!picker->purpose || row >= picker->rows->len) return false;
    const char *label = g_array_index(picker->rows, PickerRow, row).label;
    bool is_file = picker->purpose == ACTION_SOURCES;
    picker->purpose = ACTION_NONE;
    if (is_file) {
        browse(player, label, 1, 0);
        reveal_source_panel(player);
        return false;
    }
    bool is_main = ((const ProgramEntry *)session_entries(player->session)->pdata[row])->kind == ENTRY_MAIN;
    const char *name = g_string_chunk_insert_const(player->options.text, label);
    session_halt(player->session);
    player->options.main_class = is_main ? name : NULL;
    player->options.test = is_main ? NULL : name;
    return true;
}

/* ---- Copying ---- */

static char *source_text(Player *player, LineSelection part) {
    g_autofree char *path = shown_path(player);
    const char *const *lines = path ? session_source_at(player->session, path) : NULL;
    GString *text = g_string_new(NULL);
    for (int i = 0; lines && lines[i]; i++)
        if (!part.end || selection_has(part, i + 1)) g_string_append_printf(text, "%s\n", lines[i]);
    return g_string_free(text, false);
}

static char *sentence_text(const Player *player) {
    g_autoptr(Explanation) explanation = view_explanation(player->view, player_model(player));
    return g_strdup(explanation->sentence);
}

void debugger_copy(Player *player, Action action, G_GNUC_UNUSED double now) {
    LineSelection part = debugging_of(player)->selection;
    const Error *failure = session_error(player->session);
    Copying what = (Copying)action.subject;
    if (what == COPY_POINTED)
        what = part.end || is_pointed_at(player, landmark_key("source")) ? COPY_SOURCE
               : is_pointed_at(player, landmark_key("console"))          ? COPY_CONSOLE
                                                                         : COPY_SENTENCE;
    if (what == COPY_LINE && !selection_has(part, (int)action.index))
        part = (LineSelection){.anchor = (int)action.index, .end = (int)action.index};
    g_autofree char *text = failure                 ? g_strdup(failure->message)
                            : what == COPY_CONSOLE  ? g_strdup(player_model(player)->console.text->str)
                            : what == COPY_SENTENCE ? sentence_text(player)
                                                    : source_text(player, part);
    const PictureOptions *shell = &player->screen->options;
    if (*text && shell->copy_text) shell->copy_text(text);
    say_in_passing(player,
                   !*text                  ? _("There is nothing to copy there yet.")
                   : failure               ? _("The message is on the clipboard.")
                   : what == COPY_CONSOLE  ? _("The console's text is on the clipboard.")
                   : what == COPY_SENTENCE ? _("The sentence is on the clipboard.")
                   : part.end              ? _("That part of the source is on the clipboard.")
                                           : _("The source file is on the clipboard."),
                   !*text);
}

/* ---- Input ---- */

void debugger_type_again(Player *player, Action action, G_GNUC_UNUSED double now) {
    const char *rest = session_earlier_input(player->session);
    g_autofree char *text = g_strndup(rest, action.subject ? strlen(rest) : strcspn(rest, "\n") + 1);
    session_type(player->session, text);
    g_string_truncate(player->view->input.typed, 0);
}

static bool offer_input(Player *player) {
    char **offered = &debugging_of(player)->earlier_input;
    const char *rest = session_awaits_typing(player->session) ? session_earlier_input(player->session) : "";
    player->view->input.is_closed |= session_is_input_over(player->session);
    if (g_str_equal(*offered ? *offered : "", rest)) return false;
    g_free(*offered);
    *offered = *rest ? g_strdup(rest) : NULL;
    return true;
}

/* ---- Keeping up ---- */

/* If the user has not said what to run, and there is no one main method, the window asks. */
static void meet_run(Player *player) {
    Debugging *debugging = debugging_of(player);
    const Program *program = session_program(player->session);
    const Error *failure = session_error(player->session);
    debugging->has_entries = has_choice(session_entries(player->session));
    bool is_open = program ? program->test_class && !player->options.test : failure && failure->is_usage;
    if (debugging->has_entries && is_open && !debugging->has_started_before)
        debugger_open_picker(player, (Action){.kind = ACTION_ENTRIES}, 0);
    g_autofree char *notes = program ? g_strchomp(g_strdup(program->notes->str)) : NULL;
    if (notes && *notes && !debugging->has_started_before) view_complain(player->view, notes);
    debugging->knows_run = debugging->has_started_before = true;
}

static void meet_step(Player *player) {
    Debugging *debugging = debugging_of(player);
    debugging->step = player_model(player)->step;
    browsed_file_clear(&debugging->browsed);
    debugging->selection = (LineSelection){0};
    if (debugging->has_passing_notice) g_clear_pointer(&player->view->recording.notice, g_free);
    debugging->has_passing_notice = false;
    g_auto(Error) error = {0};
    if (session_has_met_breakpoint(player->session) &&
        !breakpoints_check_here(player->view->transport.breakpoints, player_model(player), &error))
        say_in_passing(player, error.message, true);
}

bool debugger_update(Player *player) {
    Debugging *debugging = debugging_of(player);
    if (player_model(player)->phase == MODEL_STARTING) return offer_input(player);
    bool is_new_run = !debugging->knows_run;
    bool is_new_step = session_is_at_rest(player->session) && debugging->step != player_model(player)->step;
    follow_sources(player, is_new_run);
    if (is_new_step) meet_step(player);
    if (is_new_run) meet_run(player);
    return offer_input(player) || is_new_run || is_new_step;
}

/* ---- From one player to the next ---- */

void carryover_take(Carryover *carryover, const Player *player) {
    carryover_clear(carryover);
    *carryover = (Carryover){breakpoints_new(), session_all_input(player->session)};
    breakpoints_assign(carryover->breakpoints, player->view->transport.breakpoints);
    breakpoints_drop_watches(carryover->breakpoints);
}

void carryover_give(const Carryover *carryover, Player *player) {
    if (carryover->breakpoints)
        breakpoints_assign(player->view->transport.breakpoints, carryover->breakpoints);
    session_set_earlier_input(player->session, carryover->input);
}

void carryover_clear(Carryover *carryover) {
    g_clear_pointer(&carryover->breakpoints, g_array_unref);
    g_clear_pointer(&carryover->input, g_free);
}
