/* The expression that a value on the operand stack stands for, read back from the bytecode. So it needs no
 * source file, and says what really runs: constants are folded, and of `c ? a : b` only one side is left. */
#pragma once

#include "classfile/flow.h"
#include "model/state/values.h"

typedef enum {
    TERM_UNKNOWN, /* it depends on a path that was not seen */
    TERM_CONSTANT,
    TERM_LOCAL,
    TERM_TEMPORARY, /* a variable of the compiler's; its operand is what was stored in it */
    TERM_FIELD,     /* also a static one, and an array's length */
    TERM_ELEMENT,
    TERM_OPERATOR,
    TERM_COMPARISON, /* lcmp and its like, which only a jump uses */
    TERM_CAST,
    TERM_WIDENING, /* a conversion that the source does not show; also unboxing */
    TERM_BOXING,
    TERM_CALL,
    TERM_NEW,
    TERM_NEW_ARRAY,
    TERM_CONCATENATION,
    TERM_LAMBDA,
} TermKind;

/* How tightly an operator binds (JLS 15). */
typedef enum {
    BINDS_OR = 1,
    BINDS_XOR,
    BINDS_AND,
    BINDS_EQUALITY,
    BINDS_RELATION,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY,
    BINDS_PRIMARY,
} Precedence;

/* Class files may nest expressions without limit, and a sentence has room for little. */
enum { MOST_TERM_HEIGHT = 24, LONGEST_TERM_TEXT = 90 };

typedef struct Term Term;
struct Term {
    TermKind kind;
    Precedence precedence;
    Opcode opcode;
    const char *name;   /* of a variable, a member or a class; an operator's sign; a constant's text */
    const char *suffix; /* "++" or "--" if the variable is changed just after it is read; otherwise NULL */
    const char *type;   /* a descriptor, as far as it is known */
    Term **operands;
    uint32_t count, height;
    bool has_receiver, hides_receiver;        /* the first operand; `this` and its like are left out */
    bool is_captured;                         /* a field that stands for a variable of the method around */
    bool is_told;                             /* a sentence has said what this call has done */
    Term *next_item, *first_item, *last_item; /* an array's initializer */

    /* Once it has been worked out: */
    Value value;
    const char *phrase, *brief; /* of an object, as it was then */
};

/* Makes the terms of one method. They live in its arena. */
typedef struct {
    Arena arena;
    const ModelMethod *method;
    const ClassFile *file;
    const Code *code;
    bool has_names;    /* it was compiled with -g */
    FlowState **flow;  /* once it is needed */
    GHashTable *known; /* terms that have been made from the flow alone, by pc */
    uint32_t nesting;
} Decompiler;

/* The method's code must be known. */
void decompiler_init(Decompiler *decompiler, const ModelMethod *method);
void decompiler_clear(Decompiler *decompiler);

/* Takes over a string from g_malloc. */
const char *decompiler_keep(Decompiler *decompiler, char *text);

/* What the instruction makes of these operands, or the place that it stores to. A constructor's call fills in
 * the term of its `new`, and gives that. NULL for one that does neither. */
Term *term_of_instruction(Decompiler *decompiler, const Bytecode *instruction, Term **operands,
                          uint32_t count);

/* What lies in an operand slot before the instruction at `pc`, whichever way the code has come there. */
Term *term_of_operand(Decompiler *decompiler, uint32_t pc, uint32_t slot);

/* Likewise, term_of_instruction for the one at `pc`; NULL if none starts there. */
Term *term_at(Decompiler *decompiler, uint32_t pc);

Term *term_of_operator(Decompiler *decompiler, const char *sign, Precedence precedence, Term *left,
                       Term *right);
Term *term_of_constant(Decompiler *decompiler, Value value);

/* Bytecode has only ints for booleans and chars, so a constant takes its type from where it goes. */
void term_expect(Term *term, const char *type);

void term_add_item(Decompiler *decompiler, Term *array, const Term *item);

/* Without the casts and conversions around it. */
Term *term_bare(Term *term);

/* Its value with the letter of its type. */
Value term_value(const Term *term);

static inline bool opcode_widens(Opcode opcode) {
    return (opcode >= OP_i2l && opcode <= OP_i2d) || opcode == OP_l2f || opcode == OP_l2d || opcode == OP_f2d;
}

static inline bool term_is_widened(const Term *term) {
    return term && opcode_widens(term->opcode);
}

static inline bool term_is_call_of(const Term *term, const char *name) {
    return term->kind == TERM_CALL && term->has_receiver && g_str_equal(term->name, name);
}

typedef enum {
    SPELL_SOURCE,  /* a[i + 1] * 2 */
    SPELL_INDEXES, /* a[3] * 2 */
    SPELL_VALUES,  /* 7 * 2 */
} Spelling;

const char *term_spell(Decompiler *decompiler, const Term *term, Spelling spelling);
