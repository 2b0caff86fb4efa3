/* The verifier's types and its state. Private to this folder. */
#pragma once

#include "classfile/bytecode.h"
#include "classfile/descriptor.h"
#include "classfile/verify/verifier.h"

/* The first nine are the tags of a StackMapTable. */
typedef enum {
    TYPE_TOP, /* unusable; also the second half of a long or a double */
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LONG,
    TYPE_NULL,
    TYPE_UNINITIALIZED_THIS,
    TYPE_OBJECT,
    TYPE_UNINITIALIZED, /* made by the `new` at `pc`, and no constructor has run yet */
    TYPE_RETURN_ADDRESS,
} TypeKind;

typedef struct {
    TypeKind kind;
    uint16_t pc;
    const char *name; /* of a class or an array; where paths have met, several with dots between them */
} Type;

typedef struct State {
    struct State *alternative; /* as in FlowState */
    struct State *next_queued;
    uint16_t pc, depth;
    bool awaits_constructor; /* on some path, a constructor has not called another one yet */
    bool is_queued;
    Type slots[]; /* the locals, then the operands */
} State;

typedef struct Verifier {
    const ClassFile *file;
    const Member *method;
    const Code *code;
    Hierarchy *hierarchy;
    Arena *arena;
    size_t state_size;
    State *now;
    uint32_t pc;
    bool has_failed;
    const char *fault; /* the first one found */
} Verifier;

/* Notes a fault unless the condition holds. Everything goes on harmlessly after one. */
bool verifier_require(Verifier *verifier, bool holds, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Counts slots or handlers that are about to be looked at. False, with a fault, if that makes too many. */
bool verifier_spend(Verifier *verifier, uint64_t work);

/* Gives false for ANSWER_FAILED too, which stops the verifier. */
bool verifier_heed(Verifier *verifier, Answer answer);

static inline Type type_named(const char *name) {
    return (Type){TYPE_OBJECT, .name = name};
}

static inline bool type_is_wide(Type type) {
    return type.kind == TYPE_LONG || type.kind == TYPE_DOUBLE;
}

Type type_of_descriptor(Verifier *verifier, const char *type);
bool type_equals(Type a, Type b);
bool type_is_assignable(Verifier *verifier, Type type, Type target);

/* The narrowest type that both are assignable to, found without loading a class. */
Type type_merge(Verifier *verifier, Type a, Type b);

/* The type of an array's elements. TYPE_TOP if `array` is none, or if its elements have none of the
 * `letters`. */
Type type_of_element(Verifier *verifier, Type array, const char *letters);

/* For a message. */
const char *type_text(Verifier *verifier, Type type);

/* NULL, with a fault, if the method needs too many. */
State *state_copy(Verifier *verifier, const State *state);

/* ---- The other files ---- */

/* Changes `now` as the instruction would, and checks its operands. */
void verify_instruction(Verifier *verifier, const Bytecode *instruction);

/* Makes `now` what the handler starts with, if it is entered from `state`. */
void verify_enter_handler(Verifier *verifier, const State *state, const ExceptionHandler *handler);
