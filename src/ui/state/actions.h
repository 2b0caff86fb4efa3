/* Everything that a user can ask for. One table gives each action its keys, its button's label and its help,
 * so the keyboard, the buttons and the list of keys cannot disagree. */
#pragma once

#include "base/common.h"
#include "ui/state/view_list.h"

#define AS_VIEW_ACTION(CONSTANT, ...) ACTION_##CONSTANT,

typedef enum {
    ACTION_NONE,
    ACTION_PLAY,
    ACTION_STEP,
    ACTION_LINE,
    ACTION_OVER,
    ACTION_OUT,
    ACTION_COLLECTION,
    ACTION_FINISH_PHASE,
    ACTION_FINISH_COLLECTION,
    ACTION_STEP_COLLECTOR,
    ACTION_STEP_PROGRAM,
    ACTION_OTHER_THREAD,
    ACTION_CONTINUE,
    ACTION_END,
    ACTION_PLAY_BACK,
    ACTION_BACK,
    ACTION_LINE_BACK,
    ACTION_OVER_BACK,
    ACTION_OUT_BACK,
    ACTION_COLLECTION_BACK,
    ACTION_CONTINUE_BACK,
    ACTION_START,
    ACTION_JUMP,
    ACTION_BREAK_LINE, /* a class's id and a line; or 0, for the current line */
    ACTION_EDIT_LINE,  /* likewise */
    ACTION_WATCH,      /* see offer_watch; or 0, for what is under the pointer */
    ACTION_FIND,
    ACTION_SOURCES,
    ACTION_COPY, /* a Copying; a line */
    ACTION_ENTRIES,
    ACTION_RESTART,
    ACTION_FASTER,
    ACTION_SLOWER,
    ACTION_INTO_LIBRARY,
    ACTION_HEAP_FORM,
    ACTION_OUTCOMES,
    ACTION_TYPE,
    ACTION_END_INPUT,
    ACTION_RECORD,
    ACTION_SAVE,
    VIEWS(AS_VIEW_ACTION)

        ACTION_THEME,
    ACTION_LANGUAGE,
    ACTION_STATICS,
    ACTION_THREADS_PAGE,
    ACTION_INSIDES,
    ACTION_SHARING,
    ACTION_SHOW_ALL,
    ACTION_FIT,
    ACTION_NEARER,
    ACTION_FURTHER,
    ACTION_CENSUS,
    ACTION_VALUES,
    ACTION_CALLS,
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_ZOOM_RESET,
    ACTION_ENLARGE, /* the number of a lone panel, or 0 for the one under the pointer */
    ACTION_FULL_SCREEN,
    ACTION_GALLERY,
    ACTION_OPEN_FILE,
    ACTION_SIDE_BY_SIDE,
    ACTION_CLASS_FILE, /* a class's id; or 0, for that of the source on show */
    ACTION_LESSON,
    ACTION_ADD_STOP,
    ACTION_KEYS,
    ACTION_CLOSE,
    ACTION_QUIT,
    ACTION_LISTED_END,
    /* These have no key, and act on what was clicked. */
    ACTION_SELECT = ACTION_LISTED_END, /* an object's id */
    ACTION_UNFOLD,                     /* the key of a group */
    ACTION_OPEN_CLASS,                 /* its id */
    ACTION_OPEN_OBJECT,                /* its id */
    ACTION_PLACE_STATICS,              /* 1 for the method area, 0 for the Class object */
    ACTION_ASK,                        /* see view.h */
    ACTION_MORE_FRAMES,
    ACTION_OPEN_REGION,    /* its index; its page, or -1 to close it */
    ACTION_ZOOM_SPACE,     /* a space; the index of the first object to show, or -1 to zoom out */
    ACTION_SEND_LINES,     /* the index at which the finished lines of the typed text end */
    ACTION_DRAG_SCROLL,    /* a pane */
    ACTION_RECORD_AS,      /* a FileFormat */
    ACTION_CHOOSE,         /* a thread's id, or at a read another choice: see model_offers_choice */
    ACTION_MEMORY_MODEL,   /* its id */
    ACTION_ADJUST_SETTING, /* a Setting; the direction */
    ACTION_APPLY_FORM,
    ACTION_COPY_COMMAND,
    ACTION_PAGE,        /* what they mean is up to the gallery and the file chooser */
    ACTION_PRESENT,     /* a Presenting */
    ACTION_GO_TO_POINT, /* the one that has been typed */
    ACTION_DRAG_TIMELINE,
    ACTION_BREAK_INSTRUCTION, /* a method's id; the pc */
    ACTION_EDIT_INSTRUCTION,  /* likewise */
    ACTION_EDIT_BREAKPOINT,   /* its index */
    ACTION_FOCUS_FIELD,       /* a FormField */
    ACTION_APPLY_BREAKPOINT,
    ACTION_FIND_NEXT,       /* index: 1 for the next match, -1 for the last, 0 for the nearest */
    ACTION_PICK,            /* a row of the picker */
    ACTION_TYPE_AGAIN,      /* 1 for all the lines, 0 for the next */
    ACTION_SEARCH_OUTCOMES, /* a MemoryModelId; the seconds, or 0 */
    ACTION_STOP_OUTCOMES,
    ACTION_OPEN_OUTCOME,    /* a row of their table; or the index -1, for no schedule */
    ACTION_DROP_BREAKPOINT, /* its index */
    ACTION_GO_TO_STEP,      /* its number */
    ACTION_COUNT
} ActionKind;

typedef struct {
    ActionKind kind;
    uint64_t subject;
    int64_t index;
} Action;

/* A key is its character in lower case or one of these, with KEY_CONTROL added while Ctrl is down.
 * KEY_SHIFT is added likewise, but not to digits and signs, which some keyboards have only with Shift. */
enum {
    KEY_RIGHT = 0x110000,
    KEY_LEFT,
    KEY_UP,
    KEY_DOWN,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_ENTER,
    KEY_BACKSPACE,
    KEY_ESCAPE,
    KEY_TAB,
    KEY_F1,
    KEY_F5,
    KEY_F11,
    KEY_CONTROL = 0x1000000,
    KEY_SHIFT = 0x2000000,
};

/* The text is not yet translated. */
typedef struct {
    uint32_t keys[3];
    const char *key_names;
    const char *label;
    const char *help;
} ActionInfo;

const ActionInfo *action_info(ActionKind kind);
ActionKind action_for_key(uint32_t key);

/* The same the other way in time, or ACTION_NONE. */
ActionKind action_reversed(ActionKind kind);
