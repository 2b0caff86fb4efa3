/* The editor as a perspective: which inputs are its own and which the run's, and what it does between them.
 */
#include "lessons/editor/editor_state.h"

#include "base/data_path.h"
#include "lessons/editor/sequence.h"
#include "lessons/presenter.h"
#include "platform/task.h"

#define NO_ACTION ((Action){.kind = ACTION_NONE})
#define POLL_TIME 0.02

static Front front_of_run(const Editor *editor) {
    return (*editor->run)->type->front(*editor->run);
}

void editor_tell(Editor *editor, const char *text, bool is_failure) {
    view_complain(editor_view(editor), text);
    editor_view(editor)->recording.has_failed = is_failure;
    editor->is_stale = true;
}

/* ---- Presenting ---- */

void editor_present(Editor *editor) {
    g_auto(Error) error = {0};
    PictureOptions picture = editor->screen->options;
    picture.width = editor->screen->canvas->width;
    picture.height = editor->screen->canvas->height;
    Lesson *lesson = draft_read(editor->draft, &error);
    size_t slide = selected_stop(editor) == NO_STOP ? 0 : selected_stop(editor) + 1;
    editor->presenter = lesson ? presenter_of_lesson(lesson, slide, editor->jdk, &picture, &error) : NULL;
    if (!editor->presenter) {
        editor_tell(editor, error.message, true);
        return;
    }
    View *view = editor->presenter->type->front(editor->presenter).view;
    take_looks(view, editor_view(editor));
    editor->slide_view = view;
    editor->presenter->type->resize(editor->presenter, picture.width, picture.height);
}

static void end_presenting(Editor *editor) {
    Perspective *presenter = g_steal_pointer(&editor->presenter);
    size_t slide = 0;
    if (g_str_equal(presenter_lesson(presenter, &slide)->file->path, editor->draft->path) &&
        slide - 1 < draft_count(editor->draft))
        editor_command(editor, EDIT_SELECT, (int64_t)slide - 1);
    take_looks(editor_view(editor), presenter->type->front(presenter).view);
    take_looks(front_of_run(editor).view, editor_view(editor));
    presenter->type->free(presenter);
    editor_fit_run(editor);
}

static Action give_to_presenter(Editor *editor, Input input) {
    bool is_exploring = editor->presenter->type->front(editor->presenter).view != editor->slide_view;
    Action action = editor->presenter->type->handle(editor->presenter, input, editor->now);
    bool leads_back = action.kind == ACTION_LESSON || action.kind == ACTION_GALLERY ||
                      (action.kind == ACTION_CLOSE && !is_exploring);
    if (!leads_back && action.kind != ACTION_QUIT) return action.kind == ACTION_LANGUAGE ? action : NO_ACTION;
    end_presenting(editor);
    return leads_back ? NO_ACTION : editor_leave(editor, ACTION_QUIT);
}

/* ---- Input ---- */

static Action give_to_run(Editor *editor, Input input) {
    Action action = (*editor->run)->type->handle(*editor->run, input, editor->now);
    float scale = screen_scale(editor->screen);
    take_looks(editor_view(editor), front_of_run(editor).view);
    if (screen_scale(editor->screen) != scale) editor_fit_run(editor);
    if (action.kind != ACTION_NONE && action.kind <= ACTION_JUMP)
        editor->will_go = editor->will_arrive = editor->is_ringing = false;
    switch (action.kind) {
    case ACTION_ADD_STOP: return editor_command(editor, EDIT_ADD_STOP, 0);
    case ACTION_SIDE_BY_SIDE: editor_toggle_pair(editor); return NO_ACTION;
    case ACTION_LESSON:
    case ACTION_GALLERY:
    case ACTION_QUIT: return editor_leave(editor, action.kind);
    default: return action;
    }
}

static Action press_key(Editor *editor, Input input) {
    const View *view = editor_view(editor);
    uint32_t key = input.key;
    if (view->text_box && editor_type(editor, input)) return NO_ACTION;
    if (editor->sheet)
        return key == KEY_ENTER || key == KEY_ESCAPE
                   ? editor_command(editor, key == KEY_ENTER ? EDIT_CONFIRM : EDIT_CANCEL, 0)
                   : NO_ACTION;
    if (key == (KEY_CONTROL | 'y')) return editor_command(editor, EDIT_REDO, 0);
    for (EditorCommand command = 0; key && command < EDIT_TEXT; command++)
        if (edit_info(command)->key == key) return editor_command(editor, command, 0);
    if ((key & ~KEY_SHIFT) == KEY_TAB && (view->text_box || !view_takes_text(front_of_run(editor).view))) {
        editor_focus_next(editor, key == KEY_TAB ? 1 : -1);
        return NO_ACTION;
    }
    if (key == KEY_ESCAPE && editor->is_ringing) return editor_command(editor, EDIT_RING, 0);
    if (!view->text_box) return give_to_run(editor, input);
    if (action_for_key(key) != ACTION_NONE) editor_focus(editor, (TextPlace){0}, false);
    return key == KEY_ENTER || key == KEY_ESCAPE || view->text_box ? NO_ACTION : give_to_run(editor, input);
}

/* A shell with a field of its own has the caret there. */
static void point_at_text(Editor *editor, Action action, bool is_dragged) {
    TextPlace place = text_place_of(action);
    bool has_focus = editor->sheet || text_places_are_equal(place, editor->focus);
    if (!has_focus && !is_dragged) editor_focus(editor, place, false);
    editor->is_selecting =
        !editor->screen->options.display->has_controls && !editor_view(editor)->input.composed->len;
    if (editor->is_selecting && (has_focus || !is_dragged))
        text_box_move(&editor->box, (size_t)action.index, is_dragged);
}

static Action point_in_sidebar(Editor *editor, Input input, Action action) {
    if (input.kind == INPUT_MOVE && editor->is_selecting)
        action = picture_action_at(editor->picture, editor_view(editor)->pointer.position);
    if (action.kind == ACTION_PAGE && action.subject >= EDIT_TEXT) {
        point_at_text(editor, action, input.kind == INPUT_MOVE);
        return NO_ACTION;
    }
    if (input.kind != INPUT_PRESS) return NO_ACTION;
    if (action.kind == ACTION_CLOSE) return editor_command(editor, EDIT_CANCEL, 0);
    return action.kind == ACTION_PAGE ? editor_command(editor, (EditorCommand)action.subject, action.index)
                                      : NO_ACTION;
}

static bool is_picking_ring(const Editor *editor) {
    return editor->is_ringing && editor_is_at_stop(editor);
}

/* The run is told nothing of the pointer meanwhile, so its picture stands still. */
static void point_at_ring(Editor *editor, Input input) {
    Position pointer = position_scale(editor_view(editor)->pointer.position, screen_scale(editor->screen));
    if (!editor->ring_targets) editor->ring_targets = capture_ring_targets(editor_player(editor, 0));
    const RingTarget *target = ring_target_at(editor->ring_targets, editor_position_in_run(editor, pointer));
    if (input.kind == INPUT_PRESS && target) editor_ring(editor, target);
    if (input.kind != INPUT_WHEEL) return;
    give_to_run(editor, (Input){.kind = INPUT_MOVE, .position = pointer});
    give_to_run(editor, input);
    give_to_run(editor, (Input){.kind = INPUT_LEAVE});
}

static Action point(Editor *editor, Input input) {
    View *view = editor_view(editor);
    Action own = input_interpret(input, view, editor->picture, screen_scale(editor->screen));
    bool is_over_run = view->pointer.position.x < screen_bounds(editor->screen).width - SIDEBAR_WIDTH;
    bool is_runs = !editor->sheet && !editor->is_selecting && view->pointer.dragged == PANE_COUNT &&
                   (editor->is_dragging_in_run || is_over_run);
    if (input.kind == INPUT_RELEASE) editor->is_selecting = editor->is_dragging_in_run = false;
    if (!is_runs) {
        give_to_run(editor, (Input){.kind = INPUT_LEAVE});
        return point_in_sidebar(editor, input, own);
    }
    if (is_picking_ring(editor)) {
        point_at_ring(editor, input);
        return NO_ACTION;
    }
    if (input.kind == INPUT_PRESS) editor_focus(editor, (TextPlace){0}, false);
    editor->is_dragging_in_run |= input.kind == INPUT_PRESS;
    return give_to_run(editor, input);
}

static Action take(Editor *editor, Input input) {
    switch (input.kind) {
    case INPUT_KEY: return press_key(editor, input);
    case INPUT_TEXT:
    case INPUT_COMPOSITION:
        if (editor_view(editor)->text_box) editor_type(editor, input);
        return editor_view(editor)->text_box || editor->sheet ? NO_ACTION : give_to_run(editor, input);
    case INPUT_ACTION:
        if (editor->sheet) return NO_ACTION;
        editor_focus(editor, (TextPlace){0}, false);
        return give_to_run(editor, input);
    default: return point(editor, input);
    }
}

/* A stop waits for steps that have been asked for, but not for the end of a long run. */
static void add_if_ready(Editor *editor) {
    Player *player = editor_player(editor, 0);
    const Session *session = player_session(player);
    bool is_rehearsing = !editor->draft->now.is_located && editor->rehearsal;
    if (!editor->will_add || is_rehearsing || editor->will_go || editor->will_arrive) return;
    bool is_running = player_screen(player)->view.transport.is_running;
    if (is_running && session_seek_progress(session) < 0 && !session_awaits_typing(session)) {
        player_act(player, (Action){.kind = ACTION_PLAY}, editor->now);
    } else if (player_is_at_rest(player) || session_awaits_typing(session)) {
        editor->will_add = false;
        editor->is_stale = true;
        editor_follow_program(editor);
        editor_add_stop(editor);
    }
}

static Action handle(Perspective *perspective, Input input, double now) {
    Editor *editor = (Editor *)perspective;
    editor->now = now;
    editor->is_stale = true;
    if (editor->presenter) return give_to_presenter(editor, input);
    screen_note_input(editor->screen, input.kind, now);
    Action action = take(editor, input);
    if (player_is_at_rest(editor_player(editor, 0))) add_if_ready(editor);
    return action;
}

/* ---- Between inputs ---- */

void editor_rehearse(Editor *editor) {
    Draft *draft = editor->draft;
    if (editor->rehearsal && !rehearsal_is_over(editor->rehearsal, draft)) return;
    if (editor->rehearsal) {
        Rehearsal *over = g_steal_pointer(&editor->rehearsal);
        if (rehearsal_report(over, draft)) {
            rehearsal_free(editor->dry_run);
            editor->dry_run = g_steal_pointer(&over);
            if (rehearsal_failure(editor->dry_run))
                editor_tell(editor, rehearsal_failure(editor->dry_run), true);
        }
        rehearsal_free(over);
        editor->is_stale = true;
    }
    bool is_naming = draft_needs_naming(draft);
    if (!draft_count(draft) || (!is_naming && editor->tried_revision == draft->revision)) return;
    g_auto(Error) error = {0};
    if (!is_naming) editor->tried_revision = draft->revision;
    editor->rehearsal = rehearsal_start(draft, editor->jdk, &error);
    if (!editor->rehearsal) editor_tell(editor, error.message, true);
}

static bool update(Perspective *perspective, double now) {
    Editor *editor = (Editor *)perspective;
    editor->now = now;
    editor_rehearse(editor);
    if (editor->will_save && !editor->sheet && (!draft_needs_naming(editor->draft) || !editor->rehearsal))
        editor_save(editor);
    if (editor->presenter) return editor->presenter->type->update(editor->presenter, now);
    editor_go_on(editor);
    if ((*editor->run)->type->update(*editor->run, now)) {
        g_clear_pointer(&editor->ring_targets, g_array_unref);
        editor->is_stale = true;
    }
    editor_follow_program(editor);
    add_if_ready(editor);
    editor->is_stale |= screen_pointer_settles(editor->screen, now);
    if (!editor->is_stale) return false;
    picture_free(editor->picture);
    editor->picture = editor_picture(editor);
    editor->screen->options.display->copy(editor->screen->canvas, front_of_run(editor).canvas, 0, 0);
    screen_paint(editor->screen, editor->picture);
    editor->is_stale = false;
    return true;
}

static double next_update(const Perspective *perspective) {
    const Editor *editor = (const Editor *)perspective;
    const Perspective *shown = editor->presenter ? editor->presenter : *editor->run;
    bool is_untried = draft_count(editor->draft) && editor->tried_revision != editor->draft->revision;
    bool is_going = !editor->presenter && ((editor->will_go && editor->draft->now.is_located) ||
                                           editor->will_arrive || editor->will_add);
    double poll = tasks_are_cooperative() ? 0 : POLL_TIME;
    double own = editor->rehearsal || is_untried || is_going ? editor->now + poll
                 : editor->presenter                         ? INFINITY
                                                             : editor->screen->help_time;
    return MIN(own, shown->type->next_update(shown));
}

/* ---- The rest of a perspective ---- */

static Front front(const Perspective *perspective) {
    const Editor *editor = (const Editor *)perspective;
    if (editor->presenter) return editor->presenter->type->front(editor->presenter);
    Front own = front_of(editor->screen, editor->picture), run = front_of_run(editor);
    own.can_click |= run.can_click || is_picking_ring(editor);
    if (editor->sheet) return own;
    own.sides[0] = run.sides[0].picture ? run.sides[0] : (PlacedPicture){.picture = run.picture};
    own.sides[1] = run.sides[1];
    if (own.view->text_box) return own;
    own.view = run.view;
    own.caret = run.caret;
    return own;
}

static void resize(Perspective *perspective, int width, int height) {
    Editor *editor = (Editor *)perspective;
    const View *shown = front(perspective).view;
    take_looks(editor_view(editor), shown);
    take_looks(front_of_run(editor).view, shown);
    screen_resize(editor->screen, width, height);
    editor_fit_run(editor);
    if (editor->presenter) editor->presenter->type->resize(editor->presenter, width, height);
}

/* "*Adding 2/3 - Sum.java - step 6 - jvmscope" */
static char *title(const Perspective *perspective) {
    const Editor *editor = (const Editor *)perspective;
    if (editor->presenter) return editor->presenter->type->title(editor->presenter);
    g_autofree char *own = draft_text(editor->draft, NO_STOP, (TextPlace){.kind = TEXT_TITLE});
    g_autofree char *run = (*editor->run)->type->title(*editor->run);
    return g_strdup_printf("%s%s %zu/%zu - %s", editor_is_unsaved(perspective) ? "*" : "", own,
                           selected_stop(editor) + 1, draft_count(editor->draft), run);
}

static void look_at_files(Perspective *perspective, double now) {
    Editor *editor = (Editor *)perspective;
    if (!editor->presenter) (*editor->run)->type->look_at_files(*editor->run, now);
}

bool editor_may_close(Perspective *perspective) {
    Editor *editor = (Editor *)perspective;
    if (editor->presenter) end_presenting(editor);
    editor->is_stale = true;
    return editor->leaving == ACTION_QUIT || editor_leave(editor, ACTION_QUIT).kind == ACTION_QUIT;
}

static void free_editor(Perspective *perspective) {
    Editor *editor = (Editor *)perspective;
    editor_rescue(perspective);
    if (editor->presenter) editor->presenter->type->free(editor->presenter);
    rehearsal_free(editor->rehearsal);
    rehearsal_free(editor->dry_run);
    g_autofree char *folder = g_path_get_dirname(editor->draft->path);
    if (editor->origin.program) files_remove_tree(folder);
    draft_free(editor->draft);
    run_options_clear(&editor->origin);
    g_strfreev(editor->start);
    g_strfreev(editor->probes);
    g_hash_table_unref(editor->files);
    g_hash_table_unref(editor->staged);
    g_hash_table_unref(editor->saved);
    g_hash_table_unref(editor->sources);
    cJSON_Delete(editor->written_run);
    cJSON_Delete(editor->written_flags);
    g_free(editor->path);
    g_free(editor->saved_text);
    g_string_free(editor->box.text, true);
    g_clear_pointer(&editor->ring_targets, g_array_unref);
    picture_free(editor->picture);
    screen_free(editor->screen);
    g_free(editor);
}

/* ---- Opening ---- */

/* Takes over the screen and the draft. */
static Editor *editor_of(Perspective **run, const char *jdk, Screen *screen, Draft *draft) {
    static const PerspectiveType type = {resize, handle, update,      next_update,
                                         front,  title,  free_editor, .look_at_files = look_at_files};
    Scene empty = screen_scene(screen);
    Editor editor = {{&type},
                     run,
                     .jdk = jdk,
                     .screen = screen,
                     .picture = empty.picture,
                     .is_stale = true,
                     .draft = draft,
                     .tried_revision = draft->revision - 1,
                     .files = bundle_new(),
                     .staged = bundle_new(),
                     .saved = bundle_new(),
                     .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .box.text = g_string_new(NULL)};
    return g_memdup2(&editor, sizeof editor);
}

void editor_set_run(Perspective *perspective, Perspective **run) {
    Editor *editor = (Editor *)perspective;
    if (editor->presenter) end_presenting(editor);
    g_clear_pointer(&editor->rehearsal, rehearsal_free);
    editor_close_sheet(editor);
    editor->tried_revision = editor->draft->revision - 1;
    editor->seen_run = 0;
    editor->will_go = editor->will_arrive = editor->is_given_up = false;
    editor->run = run;
    if (!run) return;
    if (editor->origin.program) {
        run_options_clear(&editor->origin);
        run_options_copy(&editor->origin, (*run)->type->options(*run));
    }
    take_looks(editor_view(editor), front_of_run(editor).view);
    editor_fit_run(editor);
}

Perspective *editor_new(Perspective **run, bool adds_stop, const char *jdk, const PictureOptions *picture,
                        Error *error) {
    const RunOptions *options = (*run)->type->options(*run);
    if (options->program_kind == PROGRAM_RECORDING) {
        error_set(error, _("A lesson needs its program as a file. Open a .java, .class or .jar file."));
        return NULL;
    }
    g_autoptr(Screen) screen = screen_new(picture, error);
    g_autoptr(GError) failure = NULL;
    g_autofree char *folder = screen ? g_dir_make_tmp("jvmscope-lesson-XXXXXX", &failure) : NULL;
    if (failure) error_set(error, "%s", failure->message);
    if (!folder) return NULL;
    g_autofree char *path = g_build_filename(folder, "lesson.json", NULL), *name = run_options_title(options),
                    *stem = options->program_kind == PROGRAM_CLASS_NAME ? g_strdup(name) : files_stem(name);
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "title", *stem ? stem : UNWRITTEN);
    Editor *editor = editor_of(run, jdk, g_steal_pointer(&screen), draft_new(path, root));
    run_options_copy(&editor->origin, options);
    editor_set_run(&editor->perspective, run);
    editor->will_add = adds_stop;
    if (player_is_at_rest(editor_player(editor, 0))) add_if_ready(editor);
    return &editor->perspective;
}

/* The course's own lessons are never written to. */
static bool note_saved_file(Editor *editor, Error *error) {
    const char *path = editor->draft->path;
    g_autofree char *assets = data_path("assets"), *name = g_path_get_basename(path);
    GBytes *bytes = files_read(path, error);
    if (bytes) g_hash_table_insert(editor->saved, g_steal_pointer(&name), bytes);
    if (!files_lies_in(path, assets)) editor->path = g_strdup(path);
    editor->saved_text = g_strdup(editor->draft->text);
    return bytes;
}

Perspective *editor_open(Perspective **run, const char *path, size_t slide, const char *jdk,
                         const PictureOptions *picture, Error *error) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autoptr(Lesson) lesson = lesson_read(whole, error);
    if (lesson && !lesson->run_count)
        error_set(error, _("A lesson needs its program as a file. Open a .java, .class or .jar file."));
    Screen *screen = lesson && lesson->run_count ? screen_new(picture, error) : NULL;
    if (!screen) return NULL;
    Editor *editor = editor_of(run, jdk, screen, draft_new(whole, cJSON_Duplicate(lesson->file->root, true)));
    size_t stop = CLAMP(slide, 1, lesson->stop_count) - 1;
    editor->draft->now.selected = stop;
    editor->will_go = true;
    while (!lesson->stops[stop].run) stop++;
    editor->written_run = draft_run_at(editor->draft, stop);
    if (note_saved_file(editor, error) && editor_open_run(editor, lesson->stops[stop].run, NULL, error))
        return &editor->perspective;
    editor->is_given_up = true;
    free_editor(&editor->perspective);
    return NULL;
}

const Perspective *editor_presenter(const Perspective *perspective) {
    return ((const Editor *)perspective)->presenter;
}
