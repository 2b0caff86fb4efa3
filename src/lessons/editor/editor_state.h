/* What the files of the editor share. */
#pragma once

#include "lessons/editor/bundle.h"
#include "lessons/editor/capture.h"
#include "lessons/editor/editor.h"
#include "lessons/editor/rehearsal.h"
#include "lessons/editor/texts.h"

#define SIDEBAR_WIDTH 340.0F

/* The subject of an ACTION_PAGE. */
typedef enum {
    EDIT_ADD_STOP,
    EDIT_ADD_SLIDE,
    EDIT_SAVE,
    EDIT_SAVE_AS,
    EDIT_PRESENT,
    EDIT_UNDO,
    EDIT_REDO,
    EDIT_CLOSE,
    EDIT_PREVIOUS,
    EDIT_NEXT,
    EDIT_MOVE_UP,
    EDIT_MOVE_DOWN,
    EDIT_DELETE,
    EDIT_RETAKE,
    EDIT_RING,
    EDIT_ASK_VM,
    EDIT_TYPE_ANSWER,
    EDIT_DELAY_ANSWER,
    EDIT_SELECT,     /* index: a stop */
    EDIT_DROP_RING,  /* index: among the stop's highlights */
    EDIT_DROP_PANEL, /* index: see arrangement_panel */
    EDIT_PICK_PROBE, /* index: among `probes` */
    EDIT_CONFIRM,
    EDIT_DISCARD,
    EDIT_CANCEL,
    EDIT_TEXT, /* and those after it: see text_action */
} EditorCommand;

/* Not yet translated. */
typedef struct {
    uint32_t key;
    const char *key_name; /* NULL without a key */
    const char *label, *help;
} EditInfo;

typedef enum { SHEET_NONE, SHEET_FOLDER, SHEET_LEAVING } Sheet;

typedef struct {
    Perspective perspective;
    Perspective **run;
    Perspective *presenter; /* in front of all else, unless it is NULL */
    const View *slide_view; /* the presenter's own, which it does not show while the user explores */
    const char *jdk;
    Screen *screen; /* the whole window */
    Picture *picture;
    bool is_stale;
    double now;

    Draft *draft;
    Rehearsal *rehearsal,
        *dry_run; /* the one that is under way, and the last of the whole lesson; may be NULL */
    uint32_t tried_revision;

    /* A new lesson's program stays where it is. Its copy is in `files`, and in the folder of the draft. */
    RunOptions origin; /* without a program for a lesson that has been opened */
    char **start;      /* see bundle_add_program; NULL until the program has started */
    Bundle *files, *staged;
    GHashTable *sources;  /* by file name, the text that the stops' lines refer to */
    uint32_t seen_run;    /* 1 more than the session_run_number that those were taken at, or 0 */
    cJSON *written_run;   /* of the stop that the player was opened for, or NULL */
    cJSON *written_flags; /* and what capture_flags made of it */

    char *path, *saved_text; /* NULL until it has been saved */
    Bundle *saved;
    bool is_given_up;

    TextPlace focus; /* whose text is in the box; that has the folder while its sheet is open */
    TextBox box;
    bool has_typed; /* since it got the keyboard */
    bool is_selecting, is_dragging_in_run;
    bool is_ringing;
    GArray *ring_targets; /* NULL until they are needed for the run's picture */
    char **probes;        /* while they are on offer */
    Sheet sheet;
    ActionKind leaving; /* what the user has asked for, and a sheet holds up */

    /* What waits for the run to rest, or for a rehearsal: */
    bool will_add, will_save, will_go, will_arrive;
} Editor;

static inline View *editor_view(const Editor *editor) {
    return &editor->screen->view;
}

static inline size_t selected_stop(const Editor *editor) {
    return editor->draft->now.selected;
}

static inline Action text_action(TextPlace place) {
    return (Action){.kind = ACTION_PAGE,
                    .subject = EDIT_TEXT + place.kind + TEXT_KIND_COUNT * (uint64_t)place.index};
}

static inline TextPlace text_place_of(Action action) {
    uint64_t number = action.subject - EDIT_TEXT;
    return (TextPlace){(TextKind)(number % TEXT_KIND_COUNT), (int)(number / TEXT_KIND_COUNT)};
}

/* ---- editor.c ---- */

/* Puts a notice at the foot of the sidebar. */
void editor_tell(Editor *editor, const char *text, bool is_failure);

/* Keeps a rehearsal going while there is anything to find out. */
void editor_rehearse(Editor *editor);

void editor_present(Editor *editor);

/* ---- runs.c ---- */

/* Side 0 is the only one, or the left. NULL if there is no such side. */
Player *editor_player(const Editor *editor, size_t side);

void editor_fit_run(Editor *editor);

/* Takes note of the program once it has started, and whenever it has been edited. */
void editor_follow_program(Editor *editor);

/* The members of the run that the player has now. NULL unless its program has started. */
cJSON *editor_current_run(const Editor *editor);

/* Puts a player of a lesson's run, or a pair, in place of the present one. */
MUST_CHECK bool editor_open_run(Editor *editor, const LessonRun *run, const GArray *choices, Error *error);
void editor_toggle_pair(Editor *editor);

bool editor_is_at_stop(const Editor *editor);

/* Does as much as can be done by now of going to the selected stop. */
void editor_go_on(Editor *editor);

/* ---- commands.c ---- */

const EditInfo *edit_info(EditorCommand command);
bool edit_is_possible(const Editor *editor, EditorCommand command);

/* Gives what is left for the shell to do. */
Action editor_command(Editor *editor, EditorCommand command, int64_t index);

void editor_add_stop(Editor *editor);
void editor_ring(Editor *editor, const RingTarget *target);

/* ---- typing.c ---- */

/* With TEXT_NONE, the keyboard goes back to the run. */
void editor_focus(Editor *editor, TextPlace place, bool selects_all);
void editor_focus_next(Editor *editor, int direction);

/* For a key or a text while the box has the keyboard. False if it is none of the box's business. */
bool editor_type(Editor *editor, Input input);

/* ---- saving.c ---- */

/* Saves it, or asks where, or waits for its stops to be named. Gives what the user has been held up from. */
Action editor_save(Editor *editor);
Action editor_save_in_typed_folder(Editor *editor);
void editor_ask_for_folder(Editor *editor);

/* Gives the action back, or else holds it up with a sheet. */
Action editor_leave(Editor *editor, ActionKind kind);
void editor_close_sheet(Editor *editor);

/* ---- sidebar.c ---- */

/* With the rings over the run's picture, and any sheet. */
Picture *editor_picture(const Editor *editor);

/* A position on the canvas, in the units of the first player's picture. */
Position editor_position_in_run(const Editor *editor, Position position);
