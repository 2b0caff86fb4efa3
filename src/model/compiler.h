/* Mixed mode: how hot each method is, and the methods that the optimiser has made. */
#pragma once

#include "model/metaspace.h"
#include "optimiser/provenance.h"

/* An optimised ModelMethod has the name and the descriptor of its original. Its `owner` is a copy of the
 * original's, whose `file` is the one that the optimiser has written, so it is listed and explained like any
 * other method. */
struct ModelCompiled {
    uint32_t number;
    bool is_stepped; /* others are known only while they are on a stack, and must not be listed */
    const Provenance *provenance;
    const ModelMethod *
        *scopes; /* the method of each; the first is the original. The library's have no code. */
};

typedef struct {
    bool is_on;
    CodeCacheEvent cache;
    GArray *heat; /* HeatEvents, in the order of their methods' ids */
} ModelCompiler;

void model_compiler_init(ModelCompiler *compiler);
void model_compiler_clear(ModelCompiler *compiler);
void model_compiler_fold(ModelCompiler *compiler, const Event *event);

/* All zero for a method that has not run. */
HeatEvent model_heat(const ModelCompiler *compiler, MethodId method);

/* The method itself, unless it is optimised. */
static inline const ModelMethod *model_original(const ModelMethod *method) {
    return method->compiled ? method->compiled->scopes[0] : method;
}

/* ---- For metaspace.c ---- */

void compiled_fold(ModelMetaspace *metaspace, const CompiledEvent *event, Bytes file);

/* Brings the copies of their classes up to date with the class. */
void compiled_follow_class(ModelMetaspace *metaspace, const ModelClass *class);
