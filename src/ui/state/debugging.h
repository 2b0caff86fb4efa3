/* What the user has open for debugging: another source file, a search, a breakpoint's form, or a list to pick
 * from. viewer/debugger.c fills in what needs the session. */
#pragma once

#include "ui/state/feature.h"

/* In place of a class's id in an action on a line. */
#define BROWSED_FILE UINT64_MAX

/* The file that the Source panel shows in place of the running one, until the next step. */
typedef struct {
    char *path; /* NULL if there is none */
    char **lines;
    int line;    /* that is kept in sight, from 1 */
    int ordinal; /* of the current match in that line, from 1; or 0 */
} BrowsedFile;

typedef struct {
    bool is_open;
    GString *text;
    uint32_t position, count; /* of the current match among all, from 1 */
} Finder;

/* Whole lines of the file on show, from 1. */
typedef struct {
    int anchor, end; /* `end` is 0 while nothing is selected */
    bool is_dragged;
    float pressed_x;
} LineSelection;

typedef enum { FIELD_CONDITION, FIELD_HIT_COUNT, FIELD_COUNT } FormField;

typedef struct {
    bool is_open;
    uint32_t index; /* among the breakpoints */
    GString *fields[FIELD_COUNT];
    FormField focus;
    char *problem; /* with what was last entered, or NULL */
} BreakpointForm;

typedef struct {
    char *label;
    const char *note; /* not yet translated; or NULL */
} PickerRow;

typedef struct {
    ActionKind purpose; /* the action that has opened it; ACTION_NONE while it is closed */
    GArray *rows;
    GString *text;   /* which narrows them down */
    uint32_t chosen; /* among those that are left */
} Picker;

typedef struct {
    BrowsedFile browsed;
    Finder finder;
    LineSelection selection;
    BreakpointForm form;
    Picker picker;
    bool has_entries;    /* the program has several tests or main methods */
    char *earlier_input; /* the lines that are on offer, while the program waits for one; or NULL */

    bool knows_run, has_started_before;
    bool has_passing_notice; /* which goes with the next step */
    uint64_t step;           /* at which all this was last looked at */
} Debugging;

extern const ViewFeature debugging_feature;

/* What ACTION_COPY is about, as its subject. */
typedef enum { COPY_POINTED, COPY_LINE, COPY_SOURCE, COPY_CONSOLE, COPY_SENTENCE } Copying;

void browsed_file_clear(BrowsedFile *browsed);

/* The first match, or NULL. Case counts only if what is sought has a capital. */
const char *text_search(const char *text, const char *sought);

/* The indices of the rows that its text leaves. Free them with g_array_unref. */
GArray *picker_matches(const Picker *picker);

static inline bool selection_has(LineSelection selection, int line) {
    return selection.end && line >= MIN(selection.anchor, selection.end) &&
           line <= MAX(selection.anchor, selection.end);
}
