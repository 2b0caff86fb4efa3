/* What the tracer's own files share. */
#pragma once

#include "vm/heap/access.h"
#include "vm/threads/thread.h"

/* Sends an event, with whatever has been added to the tail since the last one. */
void describe_send(Vm *vm, Event event);

void tail_add(Vm *vm, const void *data, size_t size);
void tail_add_text(Vm *vm, const char *modified_utf8);

/* A slot as a `frame` event has it. */
static inline uint64_t told_value(const Vm *vm, Slot slot, SlotType type) {
    static const uint64_t masks[] = {[SLOT_INT] = UINT32_MAX,
                                     [SLOT_FLOAT] = UINT32_MAX,
                                     [SLOT_LONG] = UINT64_MAX,
                                     [SLOT_DOUBLE] = UINT64_MAX,
                                     [SLOT_RETURN_ADDRESS] = UINT32_MAX};
    return type == SLOT_REF ? object_number(vm, slot.ref) : slot.bits & masks[type];
}

/* Each part of a keyframe. */
void describe_metaspace(Vm *vm);
void describe_compiler(Vm *vm);
void describe_heap(Vm *vm);
void describe_all_threads(Vm *vm);

void trace_inflated(Vm *vm, Ref ref);

/* An object with its contents, for the summary. */
void describe_object(Vm *vm, Ref ref);
void describe_revealed(Vm *vm, Ref ref);

/* These send only what the viewer does not know yet. `running` may be NULL. */
void describe_method(Vm *vm, Method *method);
void describe_compiled(Vm *vm, Method *method); /* for describe_method */
void describe_changed_spaces(Vm *vm);
void describe_collector(Vm *vm); /* its limits and its cards */
void describe_changed_threads(Vm *vm, Thread *running);

void describe_keyframe(Vm *vm);
void describe_changes(Vm *vm, Thread *running);
bool tracer_is_skipping(const Tracer *tracer);
ThreadChoice tracer_next_choice(Vm *vm);

/* ---- Sampling mixed mode (samples.c). Each step is offered before it is sent. ---- */

void samples_start(Vm *vm);
void samples_note_instruction(Thread *thread);
void samples_note_step(Vm *vm, EventType type);
void describe_samples(Vm *vm);

/* ---- Skipping (skip.c) ---- */

void skip_turn_on(Vm *vm);
void skip_turn_off(Vm *vm);
bool skip_is_taken(Vm *vm);

/* The next step is to be sent. */
void skip_cut_short(Tracer *tracer);
void skip_send_progress(Vm *vm);
void skip_set_deadline(Vm *vm);
void skip_sample_old(Vm *vm, bool forgets_earlier);

/* While there are stops: a step that is no instruction comes next, or that thread's turn. */
void skip_hear_step(Thread *thread, const Event *step);
void skip_hear_turn(Tracer *tracer, ThreadId next);

/* The model remembers of the step before only whether that has collected, or allocated in Old. */
bool skip_has_spared_old(const Vm *vm);
bool skip_may_end_in(Vm *vm, Collection collection);
bool skip_is_over(const Vm *vm);

/* If one is due. This returns once more for each time that it is resumed, with the tracer on or off. */
void skip_offer_checkpoint(Vm *vm);
