/* Tells the viewer what the VM does, as events.
 *
 * Changes to the heap and to metaspace are sent as they happen. Stacks are not: they are described just
 * before each step, as far as they have changed. So the frames that come and go inside a folded call cost
 * nothing.
 *
 * Steps are counted in the same way whether or not they are traced. */
#pragma once

#include "vm/heap/heap.h"
#include "vm/runtime/native_memory.h"
#include "vm/trace/summary.h"

/* How much of Old was in use before a step began. */
typedef struct {
    uint64_t step;
    size_t used;
} OldSample;

typedef struct {
    uint64_t step_count;
    uint64_t unpaused_steps;      /* among them: see event_is_unpaused */
    uint64_t deadline;            /* steps below this number need only be counted */
    uint64_t hop_deadline;        /* and those below this one may be announced by a hop, */
    const Instruction *announced; /* if nothing has happened since the last step but this instruction */
    bool is_on;
    bool has_begun; /* with the program's first instruction */
    bool is_in_pause;
    bool has_stale_threads;
    Channel *channel;
    SkipTarget target;            /* while it is off */
    StopRequest *stops;           /* what else ends that skip, or NULL: see interpreter/traps.h */
    const Method *exiting_method; /* of the frame whose exit it waits for */
    OldSample old_samples[2];     /* the latest is the last */
    uint32_t choice_index;        /* of the next one in the journal */
    int64_t next_progress_time, next_flush_time;
    uint32_t keyframe_count;
    uint64_t next_keyframe;
    uint64_t next_sample; /* the step at which mixed mode is next sampled, or 0 */
    uint64_t stretch_steps;
    uint32_t stretch_count; /* of those that are over */
    SampledStretch stretches[SAMPLED_STRETCHES];
    Summary summary;
    SpaceEvent spaces_told[SPACE_COUNT];
    GByteArray *cards_told; /* Old's */
    GByteArray *tail;       /* room for building one */
} Tracer;

void tracer_init(Tracer *tracer, Channel *channel);
void tracer_clear(Tracer *tracer);

/* The number that the program's next object will get. */
ObjectId tracer_next_object(const Vm *vm);

/* ---- Steps (steps.c). Any of these may halt the VM, at --max-steps. ---- */

/* Counts a step, and sends its event if anyone is looking. The Step in it is filled in here. */
void step_take(Thread *thread, Event *event);

/* A collector's step outside a pause. The viewer hears of both objects even if they are summarised. */
void step_take_about(Thread *thread, Event event, Ref object, Ref other);
void step_take_for_class(Thread *thread, ClassStageEvent event, const char *java_name);
void step_take_for_read(Thread *thread, ReadEvent event, Ref holder, Version *versions, uint32_t count);
void step_take_unwind(Thread *thread, int32_t handler); /* for the pending exception */

/* Counts a step and gives true, if that is all that it needs. Otherwise it is for step_take. */
static inline bool step_passes(Tracer *tracer) {
    bool passes = tracer->step_count < tracer->deadline;
    tracer->step_count += passes;
    return passes;
}

/* The interpreter counts its own steps, and calls this for those from the deadline on. */
void step_announce_instruction(Thread *thread);

/* The same for one at which a trap ends the skip. */
void step_announce_stop(Thread *thread);

/* Enough for any heap that is not summarised, with its cards and its phases. */
uint64_t pause_most_steps(const Vm *vm);

void steps_begin_pause(Thread *thread, Collection collection);
void step_take_phase(Thread *thread, GcPhase phase);
void steps_end_pause(Thread *thread, const CollectedEvent *pause);

/* ---- Dealing with the viewer (tracer.c). Those that give a bool say whether it is still there. ---- */

static inline bool tracer_has_lost_viewer(const Tracer *tracer) {
    return tracer->channel && channel_is_closed(tracer->channel);
}

bool tracer_poll_viewer(Vm *vm);
bool tracer_await_viewer(Vm *vm);
void tracer_await_input(Vm *vm, bool is_awaited);
void tracer_finish(Vm *vm);

/* For every write to the heap while it hears them. */
void tracer_hear_write(Vm *vm, Ref ref, size_t offset, size_t size);

/* Sent even while the tracer is off. */
void trace_output(Vm *vm, Stream stream, Bytes bytes);
void trace_turn(const Thread *next);
void trace_wait(const Thread *thread);

/* ---- Changes, to be reported only while it is on (describe_*.c) ---- */

void trace_loader(Vm *vm, const Loader *loader);
void trace_metaspace(Vm *vm, const Loader *loader);
void trace_unloaded(Vm *vm, const Loader *loader);
void trace_class(Vm *vm, Class *class);
void trace_class_state(Vm *vm, const Class *class);
void trace_resolved(Vm *vm, const Class *class, uint16_t index);

void trace_heat(Vm *vm, Method *method);
void trace_compiled(Vm *vm, Method *method);
void trace_machine_code(Vm *vm, Method *version); /* it has changed, or been made not entrant */
void trace_code_cache(Vm *vm);

void trace_allocate(Vm *vm, Ref ref, size_t size);
void trace_write(Vm *vm, Ref ref, size_t offset, size_t size);
void trace_hashed(Vm *vm, Ref ref);
void trace_cycle(Vm *vm, ObjectId marked); /* or 0 */
void trace_moved(Vm *vm, Ref ref);
void trace_freed(Vm *vm, const Space *space); /* all that is neither marked nor forwarded */
void trace_root(Vm *vm, uint32_t index);
void trace_tlab(Thread *thread);
void trace_cards(Vm *vm, const uint8_t *start, const uint8_t *end); /* those of Old that have changed */
void trace_native_block(Vm *vm, const MemoryBlock *block, bool is_freed);
void trace_pooled(Vm *vm, uint32_t first); /* the string pool's entries from that one on */

void trace_monitor(Vm *vm, const MonitorEvent *monitor);
void trace_thread_end(Thread *thread);

/* The thread has changed, and may not be the one that takes the next step. */
void tracer_note_stale(Thread *thread);
