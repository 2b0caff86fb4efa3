/* Where the user wants a run to stop, whichever way it goes: before a line, before an instruction, or at a
 * write to a field. Code is named as in its class file, so such a breakpoint outlasts a restart. */
#pragma once

#include "debug/stop_request.h"
#include "model/explain/explanation.h"

typedef enum { BREAK_AT_LINE, BREAK_AT_INSTRUCTION, BREAK_AT_WRITE } BreakKind;

typedef struct {
    BreakKind kind;
    char *code;         /* a line's file with its package, or an instruction's method with its class */
    uint32_t number;    /* the line or the pc */
    Location place;     /* a field, a static field or an element */
    char *label;        /* Main.java:8, Main.run@9, #12.next */
    char *field;        /* the name of the place, unless that is an element */
    bool is_collectors; /* the collector writes there too, in the middle of its work */
} Breakpoint;

typedef GArray Breakpoints;

Breakpoints *breakpoints_new(void);

static inline const Breakpoint *breakpoint_at(const Breakpoints *breakpoints, size_t index) {
    return &g_array_index(breakpoints, Breakpoint, index);
}

/* Each sets one, or removes it if it is there. */
void breakpoints_toggle_line(Breakpoints *breakpoints, const ModelClass *class, uint32_t line);
void breakpoints_toggle_instruction(Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc);
void breakpoints_toggle_watch(Breakpoints *breakpoints, const Model *model, Location place);

/* For when objects are no longer numbered as they were. */
void breakpoints_drop_watches(Breakpoints *breakpoints);

bool breakpoints_have_line(const Breakpoints *breakpoints, const ModelClass *class, uint32_t line);
bool breakpoints_have_instruction(const Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc);
bool breakpoints_have_watch(const Breakpoints *breakpoints, Location place);

/* Changes when the list does. */
guint breakpoints_hash(const Breakpoints *breakpoints);

static inline bool place_can_be_watched(Location place) {
    return place.kind == LOCATION_FIELD || place.kind == LOCATION_STATIC || place.kind == LOCATION_ELEMENT;
}

/* Follows a run, to tell at which steps it is to stop. That is before an instruction that writes a watched
 * place; but what the library writes cannot be foreseen, so there it is the step after. */
typedef struct {
    const Breakpoints *breakpoints;
    bool is_write_foreseen;
    bool has_seen_write;
} Lookout;

/* An Observer, for each event before it is folded. */
void lookout_see(void *context, const Model *model, const Event *event);

/* Ask once before each step. */
bool lookout_stops_here(void *context, const Model *model);

/* Has the VM look out in the steps that it skips. False if it cannot, from here. */
bool lookout_add_stops(const Lookout *lookout, StopRequest *request);
