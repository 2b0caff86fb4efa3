/* Works out an expression in a frame, as Java would. The viewer does so on its model, and the VM on its own
 * memory while it skips, so both stop at the same steps. Nothing is run: the few methods that an expression
 * may call are answered from their objects' fields. */
#pragma once

#include "classfile/classfile.h"
#include "classfile/descriptor.h"
#include "debug/expression.h"

/* A way to read a frame and the heap. Each kind has an Inspector as the first member of its own struct. */
typedef struct Inspector Inspector;

typedef struct {
    /* Fails unless the slot holds that type, since nothing verifies a table of variables. */
    bool (*read_local)(const Inspector *inspector, uint32_t slot, SlotType type, uint64_t *bits);
    /* Declared or inherited, static or not. Without an object, only a static one is found. */
    bool (*read_field)(const Inspector *inspector, const void *class, uint32_t object, const char *name,
                       TypedValue *value);
    int32_t (*length_of)(const Inspector *inspector, uint32_t object); /* -1 if it is no array */
    /* These two fail for what a summary of the heap leaves out. */
    bool (*read_element)(const Inspector *inspector, uint32_t array, int32_t index, TypedValue *value);
    const void *(*class_of)(const Inspector *inspector, uint32_t object);
    const void *(*find_class)(const Inspector *inspector, const char *internal_name); /* if it is loaded */
    const char *(*name_of)(const void *class);                   /* with dots or with slashes */
    const void *(*supertype)(const void *class, uint32_t index); /* the direct ones, then NULL */
} InspectorType;

struct Inspector {
    const InspectorType *type;
    const Code *code;
    uint32_t pc;
    bool has_this;
    const void *class;     /* whose method it is, */
    const ClassFile *file; /* and its file */
};

/* From the bits of a slot or a field, whose descriptor begins with this letter. */
TypedValue typed_value_of(char letter, uint64_t bits);

/* The value is a primitive or a reference. `error` may be NULL, which makes failing cheap. */
MUST_CHECK bool expression_evaluate(const Expr *expr, const Inspector *inspector, TypedValue *value,
                                    Error *error);

/* The same for one that has to be true or false. */
MUST_CHECK bool expression_test(const Expr *expr, const Inspector *inspector, bool *is_true, Error *error);

/* The variable of that name that is in scope, or NULL. */
const LocalVariable *code_variable_named(const Code *code, uint32_t pc, const char *name);
