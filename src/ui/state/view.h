/* All that a picture depends on besides the model: what the user has chosen, opened, scrolled and typed. */
#pragma once

#include "model/debugger/breakpoints.h"
#include "ui/state/aftermath.h"
#include "ui/state/debugging.h"
#include "ui/state/diagram_state.h"
#include "ui/state/heap_form.h"
#include "ui/state/outcome_table.h"
#include "ui/state/questions.h"
#include "ui/state/text_box.h"

/* As --view spells it. */
const char *view_name(ViewKind kind);
HeapLook view_heap_look(ViewKind kind);

static inline ActionKind view_action(ViewKind kind) {
    return (ActionKind)(ACTION_OVERVIEW + kind);
}

/* The things that scroll. */
typedef enum {
    PANE_SOURCE,
    PANE_BYTECODE,
    PANE_OTHER_VERSION,
    PANE_CODE_CACHE,
    PANE_MACHINE_CODE,
    PANE_INLINING,
    PANE_VIRTUAL_FRAMES,
    PANE_HANDLERS,
    PANE_CONSTANTS,
    PANE_STACK,
    PANE_FRAMES,
    PANE_CALLS,
    PANE_VALUES,
    PANE_HEAP,
    PANE_ROOTS,
    PANE_GC_LOG,
    PANE_POOL,
    PANE_DIRECT,
    PANE_LOADER_SIZES,
    PANE_METASPACE,
    PANE_LOADERS,
    PANE_FIELDS,
    PANE_STATICS,
    PANE_METHODS,
    PANE_VTABLE,
    PANE_ITABLES,
    PANE_BYTES,
    PANE_CONSOLE,
    PANE_FAILURE,
    PANE_THREADS,
    PANE_SHARED_DATA,
    PANE_LOCKS,
    PANE_LANES,
    PANE_MEMORY,
    PANE_ACTIONS,
    PANE_RACES,
    PANE_WHY,
    PANE_TOOL,
    PANE_PAGE,
    PANE_OUTCOMES,
    PANE_KEYS,
    PANE_COUNT
} Pane;

/* A pane follows the action unless the user has scrolled it since the last step. */
typedef struct {
    bool is_held;
    float offset;
} Scroll;

typedef struct {
    bool is_zoomed;
    size_t first; /* among the space's objects */
} SpaceZoom;

typedef struct {
    bool is_open;
    uint32_t index;
    size_t page; /* of its objects, counted from 1; with 0 it follows the step */
} OpenedRegion;

typedef enum { RECORDING_IDLE, RECORDING_CHOOSING, RECORDING_FILMING, RECORDING_SAVING } RecordingState;

typedef struct {
    RecordingState state;
    int percent;               /* of the saving */
    char *notice;              /* what became of the last recording, or NULL */
    bool has_failed, can_stop; /* the latter says so of the saving */
} Recording;

/* Where a point is typed. */
typedef struct {
    bool is_open;
    GString *text;
    char *problem; /* with what was last entered, or NULL */
} JumpForm;

/* The line along which the steps of a run are laid out. */
typedef struct {
    float x, width;
    uint64_t first_step, last_step; /* that are known */
    uint64_t length;                /* how many steps the whole width stands for */
} Track;

uint64_t track_step_at(const Track *track, float x);

/* How the user moves through the run. */
typedef struct {
    double speed; /* steps a second; 0 in a film that goes at the pace of reading */
    bool is_running, is_playing_back, is_into_library;
    bool is_scrubbing;    /* the timeline is being dragged, */
    uint64_t scrubbed_to; /* and this is the step under the pointer */
    Track scrubbed_track; /* as it was when the drag began, since it must not change under the pointer */
    Breakpoints *breakpoints;
    JumpForm jump;
} Transport;

typedef struct {
    Position position;
    bool is_present;
    bool has_rested; /* so help is shown */
    Pane dragged;    /* by its scroll bar; PANE_COUNT if none is */
} Pointer;

/* What the user types for the program. */
typedef struct {
    bool is_typing, is_closed;
    GString *typed;    /* the line that has not been sent yet */
    size_t tail;       /* how many of its bytes stand after the caret */
    GString *composed; /* what an input method is still working on */
} ConsoleInput;

/* The caret's index in the typed text. */
static inline size_t console_input_caret(const ConsoleInput *input) {
    return input->typed->len - MIN(input->tail, input->typed->len);
}

typedef struct Slide Slide;

struct View {
    ViewKind kind;
    Key lone_panel;     /* if not 0, the panel with this landmark is shown in place of the view */
    const Slide *slide; /* and this in place of everything */
    bool is_dark, is_full_screen, shows_keys, hides_header;
    bool hides_caption;         /* of a lone panel, since the shell shows the sentence */
    bool is_film;               /* so it has nothing to click */
    const Aftermath *aftermath; /* or NULL */
    float zoom;

    Transport transport;
    Pointer pointer;
    ConsoleInput input;
    const TextBox *text_box; /* of the lesson editor, while one has the keyboard */
    Recording recording;
    HeapForm heap_form;
    Debugging debugging;
    OutcomeTable outcome_table;
    bool has_copied; /* the java command, with the last key or click */

    bool is_marking;      /* the heap is so large that its garbage is still being looked for, */
    bool is_finding_path; /* or the path to the selected object */

    bool follows_specification; /* statics are shown in the method area, and not in the Class object */
    bool turns_threads_page;    /* from the one that suits the memory model to the other */
    ClassId opened_class;
    ObjectId selected;
    Questions questions;
    DiagramState diagram;
    GHashTable *unfolded;  /* a set of Keys */
    Key just_unfolded;     /* the last of them, until the next step */
    uint32_t extra_frames; /* taken out of a deep stack's fold */
    Scroll scrolls[PANE_COUNT];
    SpaceZoom space_zooms[SPACE_COUNT];
    OpenedRegion opened_region;
};

void view_init(View *view);
void view_clear(View *view);

/* Whether keys stand for characters now, so that an input method should be on. */
bool view_takes_text(const View *view);

/* Whether a step is a line of the source. */
static inline bool view_steps_by_lines(const View *view) {
    return view->kind == VIEW_OBJECTS;
}

bool view_is_unfolded(const View *view, Key key);

/* Carries out an action that concerns only the view, and ignores any other. */
void view_apply(View *view, Action action);

/* Puts up a notice that says why something could not be done. */
void view_complain(View *view, const char *text);

/* Lets every pane follow the action again. */
void view_follow(View *view);

/* Drops the selection, and folds again all that the user has opened. */
void view_fold_all(View *view);

/* Pixels to a layout unit. A large screen shows the same picture larger, and the zoom stops where the
 * panels would no longer fit. */
float view_scale(const View *view, int width, int height);

/* The key of an object's card, wherever it lies. */
static inline Key object_key(ObjectId id) {
    return key_of("object", id);
}
