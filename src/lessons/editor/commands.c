/* What the editor's buttons and keys do. */
#include "lessons/editor/editor_state.h"

#include "lessons/editor/sequence.h"
#include "model/json/json.h"

#define NO_ACTION ((Action){.kind = ACTION_NONE})

const EditInfo *edit_info(EditorCommand command) {
    static const EditInfo infos[EDIT_TEXT] = {
        [EDIT_ADD_STOP] = {KEY_CONTROL | KEY_ENTER, "Ctrl+Enter", N_("Add a stop"),
                           N_("Add this moment to a lesson")},
        [EDIT_ADD_SLIDE] = {KEY_CONTROL | KEY_SHIFT | KEY_ENTER, "Ctrl+Shift+Enter", N_("Add a text slide"),
                            N_("Add a slide without the program")},
        [EDIT_SAVE] = {KEY_CONTROL | 's', "Ctrl+S", N_("Save"), N_("Save the lesson with its program")},
        [EDIT_SAVE_AS] = {KEY_CONTROL | KEY_SHIFT | 's', "Ctrl+Shift+S", N_("Save as…"),
                          N_("Save it in another folder")},
        [EDIT_PRESENT] = {KEY_F5, "F5", N_("Present"),
                          N_("Present it from the selected stop. Esc leads back.")},
        [EDIT_UNDO] = {KEY_CONTROL | 'z', "Ctrl+Z", N_("Undo"), N_("Take back the last change")},
        [EDIT_REDO] = {KEY_CONTROL | KEY_SHIFT | 'z', "Ctrl+Shift+Z", N_("Redo"),
                       N_("Make that change again")},
        [EDIT_CLOSE] = {KEY_CONTROL | 'e', "Ctrl+E", "×", N_("Close the editor")},
        [EDIT_PREVIOUS] = {KEY_CONTROL | KEY_UP, "Ctrl+↑", NULL, NULL},
        [EDIT_NEXT] = {KEY_CONTROL | KEY_DOWN, "Ctrl+↓", NULL, NULL},
        [EDIT_MOVE_UP] = {KEY_CONTROL | KEY_SHIFT | KEY_UP, "Ctrl+Shift+↑", "↑", N_("Move this stop up")},
        [EDIT_MOVE_DOWN] = {KEY_CONTROL | KEY_SHIFT | KEY_DOWN, "Ctrl+Shift+↓", "↓",
                            N_("Move this stop down")},
        [EDIT_DELETE] = {KEY_CONTROL | KEY_DELETE, "Ctrl+Delete", "×", N_("Delete this stop")},
        [EDIT_RETAKE] = {0, NULL, N_("Use this moment"),
                         N_("Give this stop the step, the view and the selection that are on show")},
        [EDIT_RING] = {0, NULL, N_("Ring…"), N_("Click on what the class should look at")},
        [EDIT_ASK_VM] = {0, NULL, N_("Ask the VM…"),
                         N_("Let the run give the answer, at the stop where it is shown")},
        [EDIT_TYPE_ANSWER] = {0, NULL, N_("Type the answer"), N_("Give the answer yourself")},
        [EDIT_DELAY_ANSWER] = {0, NULL, NULL, N_("Show the answer one stop later")},
        [EDIT_DROP_RING] = {0, NULL, NULL, N_("Take this ring away")},
        [EDIT_DROP_PANEL] = {0, NULL, NULL, N_("Leave this panel out of the slide")},
        [EDIT_PICK_PROBE] = {0, NULL, NULL, N_("Let this be the answer")},
        [EDIT_CONFIRM] = {0, "Enter", N_("Save"), N_("Save the lesson with its program")},
        [EDIT_DISCARD] = {0, NULL, N_("Don't save"), N_("Give up the changes")},
        [EDIT_CANCEL] = {0, "Esc", N_("Cancel"), N_("Go on editing")},
    };
    return &infos[command];
}

static const Stop *selected(const Editor *editor) {
    return selected_stop(editor) == NO_STOP ? NULL : &editor->draft->lesson->stops[selected_stop(editor)];
}

bool edit_is_possible(const Editor *editor, EditorCommand command) {
    const Draft *draft = editor->draft;
    const Stop *stop = selected(editor);
    bool is_located = draft->now.is_located;
    switch (command) {
    case EDIT_ADD_STOP: return true;
    case EDIT_ADD_SLIDE: return is_located;
    case EDIT_SAVE:
    case EDIT_PRESENT:
    case EDIT_PREVIOUS:
    case EDIT_NEXT: return draft_count(draft);
    case EDIT_SAVE_AS: return draft_count(draft) && !editor->screen->options.download;
    case EDIT_UNDO: return draft->earlier->len;
    case EDIT_REDO: return draft->undone->len;
    case EDIT_MOVE_UP: return stop && is_located && selected_stop(editor) > 0;
    case EDIT_MOVE_DOWN: return stop && is_located && selected_stop(editor) + 1 < draft_count(draft);
    case EDIT_DELETE: return stop && is_located;
    case EDIT_RETAKE:
    case EDIT_RING:
    case EDIT_DROP_RING: return stop && is_located && !stop->is_text;
    case EDIT_DROP_PANEL: return stop && is_located && arrangement_panel(&stop->arrangement, 1);
    case EDIT_ASK_VM:
    case EDIT_TYPE_ANSWER:
    case EDIT_DELAY_ANSWER: return stop && json_member(draft_node(draft, selected_stop(editor)), "question");
    case EDIT_PICK_PROBE: return stop && editor->probes;
    default: return true;
    }
}

/* ---- Changing the stops ---- */

/* Takes over the sequence. */
static bool put(Editor *editor, Sequence *sequence, size_t selection) {
    g_auto(Error) error = {0};
    Draft *draft = editor->draft;
    draft_begin(draft);
    draft->now.selected = selection;
    bool is_put = draft_end(draft, sequence_put(sequence, draft, &error), false, &error);
    if (!is_put) editor_tell(editor, error.message, true);
    g_ptr_array_unref(sequence);
    view_follow(editor_view(editor));
    return is_put;
}

/* For a change of the selected stop's node alone, after draft_begin. */
static void end_change(Editor *editor) {
    g_auto(Error) error = {0};
    if (!draft_end(editor->draft, true, false, &error)) editor_tell(editor, error.message, true);
    editor->tried_revision = editor->draft->revision - 1;
}

/* The player's moment, with what is in the node; or NULL, once the user has been told why not. */
static Entry *capture_entry(Editor *editor, cJSON *node) {
    const Player *player = editor_player(editor, 0);
    g_autoptr(cJSON) run = editor_current_run(editor);
    if (!run || !player_is_at_rest(player) || !editor->draft->now.is_located) {
        editor_tell(editor, _("A stop needs a run that stands at a step. Pause it, or let it start first."),
                    true);
        cJSON_Delete(node);
        return NULL;
    }
    uint64_t step = player_model(player)->step;
    g_autoptr(cJSON) look = capture_look(player);
    g_autoptr(GArray) choices = capture_choices(player, step);
    capture_selection(player, node);
    return entry_new(node, run, look, choices, step);
}

/* Its first caption is the step's own sentence, which typing replaces. */
void editor_add_stop(Editor *editor) {
    const Player *player = editor_player(editor, 0);
    Entry *entry = capture_entry(editor, cJSON_CreateObject());
    if (!entry) return;
    g_autoptr(Explanation) explanation = view_explanation(&player_screen(player)->view, player_model(player));
    g_autofree char *caption = text_escape_braces(explanation->sentence);
    bool fits = *caption && g_utf8_strlen(caption, -1) <= PHRASE_MOST_CHARACTERS;
    cJSON_AddStringToObject(entry->node, "caption", fits ? caption : UNWRITTEN);
    Sequence *sequence = sequence_of(editor->draft);
    size_t index = sequence_insert(sequence, entry, selected_stop(editor));
    if (put(editor, sequence, index)) editor_focus(editor, (TextPlace){.kind = TEXT_CAPTION}, true);
}

static void add_slide(Editor *editor) {
    g_autoptr(cJSON) run = editor_current_run(editor);
    if (run && !json_member(editor->draft->now.root, "program"))
        json_set(editor->draft->now.root, "program", cJSON_Duplicate(json_member(run, "program"), true));
    cJSON *node = cJSON_CreateObject();
    cJSON_AddStringToObject(node, "heading", UNWRITTEN);
    Sequence *sequence = sequence_of(editor->draft);
    size_t index = selected(editor) ? selected_stop(editor) + 1 : sequence->len;
    g_ptr_array_insert(sequence, (gint)index, entry_new(node, NULL, NULL, NULL, 0));
    if (put(editor, sequence, index)) editor_focus(editor, (TextPlace){.kind = TEXT_HEADING}, true);
}

static void move_stop(Editor *editor, size_t to) {
    Sequence *sequence = sequence_of(editor->draft);
    g_ptr_array_insert(sequence, (gint)to, g_ptr_array_steal_index(sequence, (guint)selected_stop(editor)));
    put(editor, sequence, to);
}

static void delete_stop(Editor *editor) {
    Sequence *sequence = sequence_of(editor->draft);
    Entry *entry = g_ptr_array_steal_index(sequence, (guint)selected_stop(editor));
    if (put(editor, sequence, NO_STOP))
        editor_tell(editor, _("The stop has been deleted. Undo brings it back."), false);
    entry_free(entry);
}

/* ---- Rings and panels ---- */

static void set_panels(Entry *entry, const Arrangement *arrangement) {
    json_set(entry->look, "panels", json_of_panels(arrangement));
}

/* The panel of the run's picture that has it, or NULL if it is not on show. */
static const LonePanel *panel_with_ring(const Editor *editor, const char *ring) {
    const Player *player = editor_player(editor, 0);
    Rect rect = capture_ring_place(player, ring);
    View pointing = {.pointer = {rect_center(rect), .is_present = true}};
    return rect_is_empty(rect)
               ? NULL
               : lone_panel_with_key(lone_panel_pointed_at(player_picture(player), &pointing));
}

/* True if the panel had to be added. The diagram of objects goes by several names. */
static bool add_panel_for(const Editor *editor, const char *ring, Arrangement *arrangement) {
    const LonePanel *panel = panel_with_ring(editor, ring);
    bool has_diagram = arrangement_has(arrangement, lone_panel_named("insides")) ||
                       arrangement_has(arrangement, lone_panel_named("sharing"));
    return panel && !(has_diagram && panel == lone_panel_named("objects")) &&
           arrangement_add(arrangement, panel);
}

static void remove_ring(cJSON *node, int index) {
    cJSON *rings = json_make_list(node, "highlight");
    cJSON_DeleteItemFromArray(rings, index);
    if (!rings->child) json_set(node, "highlight", NULL);
}

/* With NULL, those that are not on show. */
static void remove_rings_in(const Editor *editor, cJSON *node, const LonePanel *panel) {
    if (!json_member(node, "highlight")) return;
    const cJSON *rings = json_make_list(node, "highlight");
    for (int i = cJSON_GetArraySize(rings); i-- > 0;)
        if (panel_with_ring(editor, cJSON_GetArrayItem(rings, i)->valuestring) == panel) remove_ring(node, i);
}

/* A second click takes the ring away. */
void editor_ring(Editor *editor, const RingTarget *target) {
    g_autofree char *text = capture_ring(editor_player(editor, 0), target);
    Sequence *sequence = sequence_of(editor->draft);
    Entry *entry = sequence_entry(sequence, selected_stop(editor));
    cJSON *rings = json_make_list(entry->node, "highlight");
    int index = 0;
    for (const cJSON *ring = rings->child; ring && !g_str_equal(ring->valuestring, text); ring = ring->next)
        index++;
    if (index < cJSON_GetArraySize(rings)) {
        remove_ring(entry->node, index);
    } else {
        cJSON_AddItemToArray(rings, cJSON_CreateString(text));
        Arrangement arrangement = selected(editor)->arrangement;
        if (add_panel_for(editor, text, &arrangement)) set_panels(entry, &arrangement);
    }
    put(editor, sequence, selected_stop(editor));
    editor->is_ringing = false;
}

static void drop_panel(Editor *editor, size_t index) {
    const Arrangement *old = &selected(editor)->arrangement;
    const LonePanel *dropped = arrangement_panel(old, index);
    Arrangement rest = {0};
    for (size_t from = 0, to = 0; from < MOST_SLIDE_COLUMNS; from++) {
        size_t count = 0;
        for (size_t row = 0; row < MOST_PANELS_IN_COLUMN && old->panels[from][row]; row++)
            if (old->panels[from][row] != dropped) rest.panels[to][count++] = old->panels[from][row];
        to += count > 0;
    }
    Sequence *sequence = sequence_of(editor->draft);
    Entry *entry = sequence_entry(sequence, selected_stop(editor));
    set_panels(entry, &rest);
    if (dropped) remove_rings_in(editor, entry->node, dropped);
    put(editor, sequence, selected_stop(editor));
}

/* It keeps its words, and the rings that are still on show. Its facts hold only at its old moment. */
static void retake(Editor *editor) {
    size_t index = selected_stop(editor);
    Entry *entry = capture_entry(editor, cJSON_Duplicate(draft_node(editor->draft, index), true));
    if (!entry) return;
    remove_rings_in(editor, entry->node, NULL);
    Arrangement arrangement = capture_arrangement(editor_player(editor, 0));
    const cJSON *rings = json_member(entry->node, "highlight");
    for (const cJSON *ring = json_first(rings); ring; ring = json_next(rings, ring))
        if (add_panel_for(editor, ring->valuestring, &arrangement)) set_panels(entry, &arrangement);
    Sequence *sequence = sequence_of(editor->draft);
    Entry *old = sequence_entry(sequence, index);
    if (editor_is_at_stop(editor) && runs_agree(entry->run, old->run)) {
        capture_selection(editor_player(editor, 0), old->node);
        json_set(old->node, "highlight", cJSON_Duplicate(rings, true));
        cJSON_Delete(old->look);
        old->look = g_steal_pointer(&entry->look);
    } else {
        json_set(entry->node, "facts", NULL);
        g_ptr_array_steal_index(sequence, (guint)index);
        index = sequence_insert(sequence, entry, index - 1);
        entry = old;
    }
    put(editor, sequence, index);
    entry_free(entry);
}

/* ---- Answers ---- */

/* Takes over the answer. */
static void set_answer(Editor *editor, cJSON *answer) {
    draft_begin(editor->draft);
    json_set(draft_node(editor->draft, selected_stop(editor)), "answer", answer);
    end_change(editor);
}

static void type_answer(Editor *editor) {
    cJSON *answer = cJSON_CreateObject();
    cJSON_AddStringToObject(answer, "text", UNWRITTEN);
    set_answer(editor, answer);
    editor_focus(editor, (TextPlace){.kind = TEXT_ANSWER}, true);
}

static bool answer_at(Draft *draft, size_t asking, size_t answering) {
    draft_begin(draft);
    cJSON *node = draft_node(draft, answering);
    g_autofree char *unique = g_uuid_string_random(), *id = g_strdup_printf("answer-%.8s", unique);
    bool is_next = answering == asking + 1;
    if (!is_next && !json_member(node, "id")) json_set_first(node, "id", cJSON_CreateString(id));
    json_set(draft_node(draft, asking), "answer_at",
             is_next ? NULL : cJSON_Duplicate(json_member(node, "id"), true));
    g_auto(Error) error = {0};
    return draft_end(draft, true, false, &error);
}

/* To the next stop that answers no other question, and after the last to the first again. */
static void delay_answer(Editor *editor) {
    Draft *draft = editor->draft;
    size_t asking = selected_stop(editor), later = draft_count(draft) - asking - 1;
    size_t distance = draft_answering_stop(draft, asking) - asking;
    for (size_t tries = 0;
         tries < later && !answer_at(draft, asking, asking + 1 + (distance + tries) % later);)
        tries++;
    editor->tried_revision = draft->revision - 1;
}

/* ---- Any command ---- */

static void select_stop(Editor *editor, size_t index) {
    editor->draft->now.selected = index;
    editor->will_go = true;
    view_follow(editor_view(editor));
}

static void undo(Editor *editor, bool redoes) {
    if (draft_undo(editor->draft, redoes)) select_stop(editor, selected_stop(editor));
}

static void change_stop(Editor *editor, EditorCommand command, size_t index, char **probes) {
    switch (command) {
    case EDIT_MOVE_UP: move_stop(editor, selected_stop(editor) - 1); break;
    case EDIT_MOVE_DOWN: move_stop(editor, selected_stop(editor) + 1); break;
    case EDIT_DELETE: delete_stop(editor); break;
    case EDIT_RETAKE: retake(editor); break;
    case EDIT_ASK_VM: editor->probes = probes ? NULL : capture_probes(editor_player(editor, 0)); break;
    case EDIT_PICK_PROBE:
        set_answer(editor, cJSON_CreateString(probes[MIN(index, g_strv_length(probes) - 1)]));
        break;
    case EDIT_TYPE_ANSWER: type_answer(editor); break;
    case EDIT_DELAY_ANSWER: delay_answer(editor); break;
    case EDIT_DROP_PANEL: drop_panel(editor, index); break;
    case EDIT_DROP_RING:
        draft_begin(editor->draft);
        remove_ring(draft_node(editor->draft, selected_stop(editor)), (int)index);
        end_change(editor);
        break;
    default: break;
    }
}

static Action answer_sheet(Editor *editor, EditorCommand command) {
    Action held = {.kind = command == EDIT_DISCARD ? editor->leaving : ACTION_NONE};
    if (command == EDIT_CONFIRM)
        return editor->sheet == SHEET_FOLDER ? editor_save_in_typed_folder(editor) : editor_save(editor);
    editor->is_given_up = command == EDIT_DISCARD;
    editor_close_sheet(editor);
    return held;
}

Action editor_command(Editor *editor, EditorCommand command, int64_t index) {
    if (editor->sheet) return command >= EDIT_CONFIRM ? answer_sheet(editor, command) : NO_ACTION;
    editor_focus(editor, (TextPlace){0}, false);
    if (!edit_is_possible(editor, command)) return NO_ACTION;
    g_clear_pointer(&editor_view(editor)->recording.notice, g_free);
    g_auto(GStrv) probes = g_steal_pointer(&editor->probes);
    size_t count = draft_count(editor->draft), stop = selected_stop(editor);
    editor->is_ringing = command == EDIT_RING && !editor->is_ringing;
    switch (command) {
    case EDIT_ADD_STOP: editor->will_add = true; break;
    case EDIT_ADD_SLIDE: add_slide(editor); break;
    case EDIT_SAVE: return editor_save(editor);
    case EDIT_SAVE_AS: editor_ask_for_folder(editor); break;
    case EDIT_PRESENT: editor_present(editor); break;
    case EDIT_UNDO:
    case EDIT_REDO: undo(editor, command == EDIT_REDO); break;
    case EDIT_CLOSE: return editor_leave(editor, ACTION_LESSON);
    case EDIT_PREVIOUS: select_stop(editor, stop == NO_STOP ? count - 1 : stop - (stop > 0)); break;
    case EDIT_NEXT: select_stop(editor, stop == NO_STOP ? 0 : MIN(stop + 1, count - 1)); break;
    case EDIT_SELECT: select_stop(editor, (size_t)index < count ? (size_t)index : NO_STOP); break;
    case EDIT_RING: editor->will_go = editor->is_ringing && !editor_is_at_stop(editor); break;
    default: change_stop(editor, command, (size_t)index, probes); break;
    }
    return NO_ACTION;
}
