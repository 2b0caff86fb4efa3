/* Where the user wants a run to stop, whichever way it goes: before a line, before an instruction, or at a
 * write to a field. Code is named as in its class file, so such a breakpoint outlasts a restart. */
#pragma once

#include "debug/stop_request.h"
#include "model/explain/explanation.h"

typedef enum { BREAK_AT_LINE, BREAK_AT_INSTRUCTION, BREAK_AT_WRITE } BreakKind;

typedef struct {
    BreakKind kind;
    char *code;          /* a line's source path, or an instruction's method with its class */
    uint32_t number;     /* the line or the pc */
    Location place;      /* a field, a static field or an element */
    char *label;         /* Main.java:8, Main.run@9, #12.next */
    char *field;         /* the name of the place, unless that is an element */
    bool is_collectors;  /* the collector writes there too, in the middle of its work */
    BreakFilter *filter; /* or NULL */
    char **source;       /* the lines of which `number` is one; NULL until breakpoint_follow is given them */
} Breakpoint;

typedef GArray Breakpoints;

Breakpoints *breakpoints_new(void);

static inline Breakpoint *breakpoint_at(const Breakpoints *breakpoints, size_t index) {
    return &g_array_index(breakpoints, Breakpoint, index);
}

/* Each sets one, or removes it if it is there. */
void breakpoints_toggle_line(Breakpoints *breakpoints, const ModelClass *class, uint32_t line);
void breakpoints_toggle_source_line(Breakpoints *breakpoints, const char *source_path, uint32_t line);
void breakpoints_toggle_instruction(Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc);
void breakpoints_toggle_watch(Breakpoints *breakpoints, const Model *model, Location place);

/* Makes it a copy of another list. */
void breakpoints_assign(Breakpoints *breakpoints, const Breakpoints *original);

/* For when objects are no longer numbered as they were. */
void breakpoints_drop_watches(Breakpoints *breakpoints);

/* These two give an index, or -1. */
int breakpoints_find_line(const Breakpoints *breakpoints, const char *source_path, uint32_t line);
int breakpoints_find_instruction(const Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc);

bool breakpoints_have_instruction(const Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc);
bool breakpoints_have_watch(const Breakpoints *breakpoints, Location place);

/* Whether it watches a place that the `write` event covers. */
bool breakpoint_is_written_by(const Breakpoint *watch, const Model *model, const Event *write);

/* Changes when the list does. */
guint breakpoints_hash(const Breakpoints *breakpoints);

static inline bool place_can_be_watched(Location place) {
    return place.kind == LOCATION_FIELD || place.kind == LOCATION_STATIC || place.kind == LOCATION_ELEMENT;
}

/* Where a debugger stops without being asked to. */
static inline bool model_is_at_failure(const Model *model) {
    return model_is_at(model, EVENT_UNWIND) && throw_is_failure(model->current.unwind.kind);
}

/* ---- For one that is on code ---- */

/* Whether it stops the run before that instruction, its filter aside. */
bool breakpoint_lies_at(const Breakpoint *breakpoint, const ModelMethod *method, uint32_t pc);

/* Whether it lies anywhere in the classes that are loaded. */
bool breakpoint_has_code(const Breakpoint *breakpoint, const Model *model);

/* As breakpoint_lies_at for the VM, with a copy of what it needs. */
CodeLocation breakpoint_location(const Breakpoint *breakpoint);

/* Empty texts take its filter away. It fails for a mistake in either, and for a name that is sure to be
 * unknown there, and then nothing changes. */
MUST_CHECK bool breakpoint_set_filter(Breakpoint *breakpoint, const Model *model, const char *condition,
                                      const char *count, Error *error);

/* "Main.java:8 if i > 5 #3". Free it with g_free. */
char *breakpoint_spell(const Breakpoint *breakpoint);

/* ---- Sources ---- */

/* The path of a class's source from the root of its packages: com/example/Main.java. Free it with g_free. */
char *source_path_of(const char *class_name, const ClassFile *file);

/* The class whose source is on show: the current frame's, or without one the main class. May be NULL. */
static inline const ModelClass *model_source_class(const Model *model) {
    const ModelFrame *frame = model_current_frame(model);
    return frame ? frame->method->owner : model_main_class(model);
}

/* `lines` is the text of that line breakpoint's file as it is now. If it has been edited since the last call,
 * the breakpoint moves to where its line has gone. */
void breakpoint_follow(Breakpoint *breakpoint, const char *const *lines);

/* For after that: of several on one line, the first stays. */
void breakpoints_drop_doubles(Breakpoints *breakpoints);
