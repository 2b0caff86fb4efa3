/* The calls on a stack, as the program knows them. An optimised frame stands for its own method and for each
 * call that was inlined on the way to its instruction. Whatever looks at callers walks these. */
#pragma once

#include "vm/interpreter/frame.h"

typedef struct {
    const Frame *frame;
    Method *method; /* never an optimised one; NULL below the lowest */
    uint16_t pc;
    uint32_t scope; /* in the frame's provenance, if it has one */
} Activation;

static inline Activation activation_at(const Frame *frame, SourceSpot spot) {
    return (Activation){frame, frame->method->compiled->scopes[spot.scope], spot.at, spot.scope};
}

/* The innermost one of a frame. */
static inline Activation activation_of(const Frame *frame) {
    uint16_t pc = frame->method && frame->ip ? frame->ip->pc : 0;
    if (!frame->method || !frame->method->compiled) return (Activation){frame, frame->method, pc, 0};
    return activation_at(frame, frame->method->compiled->provenance->instructions[pc]);
}

static inline Activation activation_caller(Activation callee) {
    const Frame *frame = callee.frame;
    return callee.scope ? activation_at(frame, frame->method->compiled->provenance->scopes[callee.scope].call)
                        : activation_of(frame->caller);
}

#define FOR_EACH_ACTIVATION(name, top) \
    for (Activation name = (top); (name).method; (name) = activation_caller(name))
