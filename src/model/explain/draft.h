/* An explanation while it is being written, and what its writers share. Each family of steps has a file here.
 *
 * Text is put together from whole sentences only, so that it can be translated. Every string that these
 * functions return belongs to the draft. */
#pragma once

#include "model/explain/explanation.h"
#include "model/state/spelling.h"

enum { MAX_POPPED = 256 };

typedef struct {
    Value value;
    Location place;
} Popped;

typedef struct {
    const Model *model;
    Explanation *out;
    GString *sentence;
    GPtrArray *texts;
    const ModelThread *thread;
    const ModelFrame *frame; /* the top one */

    /* Only for an instruction. */
    const ModelClass *class;
    Bytecode instruction;
    Popped popped[MAX_POPPED]; /* its operands, the deepest first; a long or a double is one of them */
    uint32_t popped_count;
    SlotType pushed_type;
} Draft;

/* Adds a sentence. */
void draft_say(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
void draft_badge(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
void draft_formula(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Says why the instruction is about to throw. */
void draft_throw(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

const char *draft_keep(Draft *draft, char *text);
const char *draft_brief(Draft *draft, Value value); /* 97, #4 */
const char *draft_value(Draft *draft, Value value); /* 'a' (97), #4 (User) */
const char *draft_object(Draft *draft, ObjectId id);
const char *draft_size(Draft *draft, uint64_t bytes);

/* `count` of the operands from number `first`: "1, 2 and 3". */
const char *draft_popped_list(Draft *draft, uint32_t first, uint32_t count);

/* What the instruction's constant-pool entry names. */
const char *draft_constant(Draft *draft);

void draft_touch(Draft *draft, Location place);
void draft_transfer(Draft *draft, Location from, Location to, Value value);

/* The instruction pushes a value, which it reads from `from` unless that is NOWHERE. */
void draft_push(Draft *draft, Location from, Value value);

/* The instruction stores its last operand. */
void draft_store(Draft *draft, Location to, Value value);

#define NOWHERE ((Location){.kind = LOCATION_NONE})
#define UNKNOWN_VALUE ((Value){.type = SLOT_UNSET})

static inline Location location_of_operand(const ModelFrame *frame, uint32_t slot) {
    return (Location){.kind = LOCATION_OPERAND, .depth = frame->depth, .index = slot};
}

static inline Location location_of_local(uint32_t depth, uint32_t slot) {
    return (Location){.kind = LOCATION_LOCAL, .depth = depth, .index = slot};
}

static inline Location location_of_object(ObjectId id) {
    return (Location){.kind = LOCATION_OBJECT, .object = id};
}

static inline Location location_of_class(ClassId id) {
    return (Location){.kind = LOCATION_CLASS, .class_id = id};
}

/* Optimised code has a pool of its own, whose numbers are not those of its class's. */
static inline Location location_of_constant(const Draft *draft) {
    if (draft->frame->method->compiled) return NOWHERE;
    return (Location){
        .kind = LOCATION_CONSTANT, .class_id = draft->class->id, .index = draft->instruction.index};
}

/* The class that the instruction's class means by this internal name, or NULL if it is not loaded yet. */
const ModelClass *draft_class_named(const Draft *draft, const char *name);

/* Adds what must happen before an instruction that names `class_name`: resolving and loading, and
 * initializing the class `initialized` unless that is NULL. */
void draft_mention_linking(Draft *draft, const char *class_name, const ModelClass *initialized);

/* ---- The families ---- */

void explain_instruction(Draft *draft);

void explain_arithmetic(Draft *draft);
void explain_conversion(Draft *draft);
void explain_comparison(Draft *draft);
void explain_field(Draft *draft);
void explain_array(Draft *draft);
void explain_object(Draft *draft);
void explain_invoke(Draft *draft);
void explain_return(Draft *draft);

void explain_library_call(Draft *draft);
void explain_class_stage(Draft *draft);
void explain_unwind(Draft *draft);
void explain_collection(Draft *draft);
void explain_compilation(Draft *draft);
void explain_deoptimisation(Draft *draft);

/* Adds what the instruction stands for, if the optimiser has made it. */
void explain_origin(Draft *draft);

/* Says why, if the step before has allocated an object straight in Old. */
void explain_birth_in_old(Draft *draft);

/* Adds what the instruction's store means to a concurrent cycle, if anything. */
void explain_barrier(Draft *draft);
void explain_lost_object(Draft *draft);

/* Each of these speaks only if it applies: why another thread runs now; that the store will undo another
 * thread's; why no thread can ever run again. */
void explain_handover(Draft *draft);
void explain_lost_update(Draft *draft);
void explain_standstill(Draft *draft);

/* Adds what the call does to the threads, if it is one of wait(), notify(), start() and their like. */
void explain_thread_call(Draft *draft);

/* A `read` step; and in place of the usual sentence of an instruction that leads to one, if it does. */
void explain_read(Draft *draft);
bool explain_read_in_doubt(Draft *draft, Location place);

/* These add, where it applies, who will see the instruction's write or why its read sees another thread's;
 * and that the step before was a data race. */
void explain_shared_access(Draft *draft);
void explain_race(Draft *draft);

void explain_monitor(Draft *draft, const ModelObject *object);

/* Likewise: that a debugger stops at this exception, in place of all else; that only idle threads are left at
 * the end; that a pool's threads will outlive main, or do. */
void explain_failure(Draft *draft);
bool explain_idle_threads(Draft *draft);
void explain_survivors(Draft *draft);
