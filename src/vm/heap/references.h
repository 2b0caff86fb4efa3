/* Soft, weak, final and phantom references, for both collectors. While tracing, a collector sets aside each
 * Reference whose referent it has not reached yet. Afterwards those whose referent stayed unreached are
 * cleared, and handed to the JDK's Reference Handler thread. */
#pragma once

#include "vm/heap/object.h"

typedef struct {
    Thread *thread;
    Vm *vm;
    bool clears_all_soft;
    void *collector;
    /* Whether what `place` refers to has been reached; if it has moved, `place` is brought up to date. */
    bool (*is_reached)(void *collector, Ref *place);
    /* Traces from `place` to the end. */
    RefVisitor *keep_alive;
    GPtrArray *set_aside; /* of Object *; NULL while every referent counts as strongly held */
} References;

void references_begin(References *references);

/* False if the referent must be traced like any other field. */
bool references_set_aside(References *references, Object *reference);

/* Once tracing has come to rest. */
void references_process(References *references);

/* Once the collection is over: soft references age from one collection to the next. */
void references_advance_clock(Vm *vm);
