/* What the files of the Narrator share. line.c follows the instructions, and sentences.c finds the words. */
#pragma once

#include "model/code/access.h"
#include "model/code/term.h"
#include "model/lines/line.h"
#include "model/lines/line_stops.h"

/* An instruction that has begun. What it has done is known only at a later step. */
typedef struct {
    bool is_pending;
    Bytecode instruction;
    Term *term; /* see term_of_instruction */
    Term **operands;
    uint32_t count;
    Location place;
    Term old;         /* what a store replaces; unset for a variable that is only now declared */
    bool is_inlined;  /* then its variables and its tests are those of another method */
    uint64_t printed; /* how much the console had been given */
} Operation;

struct Narrator {
    Line *line;
    const Model *model;
    Decompiler decompiler; /* its method is NULL before the first instruction */
    uint32_t depth;
    ObjectId first_object; /* that the line may have allocated */
    GPtrArray *stack;      /* a Term for each operand slot */
    Operation operation;
    LineStops stops;
    bool is_unfinished; /* the viewer stands in the middle of the line */
    bool has_inlined;
    bool has_left; /* its frame */

    GPtrArray *sentences;
    const char *tests;   /* the conditions that have not made a sentence yet, or NULL */
    Term *switched;      /* the String that a switch is about */
    Term *latest;        /* the last thing that was worked out, for a line that does nothing else */
    Term changed;        /* what the last sentence is about, if it is a change that the library has made */
    GArray *overwritten; /* ObjectIds */
};

static inline const char *narrator_spell(Narrator *narrator, const Term *term) {
    return term_spell(&narrator->decompiler, term, SPELL_SOURCE);
}

/* Notes a value, and what it looks like now. */
void narrator_evaluate(Narrator *narrator, Term *term, Value value);
void narrator_list_value(Narrator *narrator, const Term *term);

/* ---- Each of these is about the narrator's operation, which has just ended in that way ---- */

void tell_store(Narrator *narrator, Term *stored);
void tell_branch(Narrator *narrator);
void tell_switch(Narrator *narrator, uint32_t next_pc);
void tell_return(Narrator *narrator);
void tell_monitor(Narrator *narrator);
void tell_unused(Narrator *narrator, Term *result);

/* False if it had no effect to speak of. */
bool tell_library_call(Narrator *narrator);

/* The model stands at an `unwind` step; at a `read` step. */
void tell_unwinding(Narrator *narrator);
void tell_choice_of_read(Narrator *narrator);

/* Says where the program has come to, and puts the sentences together. */
void tell_ending(Narrator *narrator);
