/* Everything that the VM says about itself. The picture is a function of these events and of nothing else.
 *
 * A *step* event stands before its step: when it has been folded, the model shows the state before the step
 * runs, and the events up to the next step event are its effects. Between two steps the state may be
 * incomplete. The stream opens with a keyframe, and closes with `end`.
 *
 * An event is a fixed struct and a tail of any length. Text in a tail is UTF-8, each string closed by NUL. */
#pragma once

#include "events/class_events.h"
#include "events/compiler_events.h"
#include "events/gc_events.h"
#include "events/heap_events.h"
#include "events/memory_events.h"
#include "events/run_events.h"
#include "events/thread_events.h"
#include "events/tracing_events.h"
#include "events/worker_events.h"

/* Constant, member of Event, struct, code. A code is never used again for something else. */
/* clang-format off */
#define EVENTS(X) \
    X(INSTRUCTION,  instruction,  InstructionEvent, 1) \
    X(CALL,         call,         CallEvent,        2) \
    X(CLASS_STAGE,  class_stage,  ClassStageEvent,  3) \
    X(UNWIND,       unwind,       UnwindEvent,      4) \
    X(GC_BEGIN,     gc_begin,     GcBeginEvent,     5) \
    X(GC_MOVE,      gc_move,      GcMoveEvent,      6) \
    X(GC_FINISH,    gc_finish,    GcFinishEvent,    7) \
    X(GC_PHASE,     gc_phase,     GcPhaseEvent,     8) \
    X(GC_CARDS,     gc_cards,     GcCardsEvent,     9) \
    X(GC_MARK,      gc_mark,      GcMarkEvent,      10) \
    X(GC_FORWARD,   gc_forward,   GcForwardEvent,   11) \
    X(GC_ADJUST,    gc_adjust,    GcAdjustEvent,    12) \
    X(GC_REFERENCE, gc_reference, GcReferenceEvent, 13) \
    X(GC_UNLOAD,    gc_unload,    GcUnloadEvent,    14) \
    X(COMPILE,      compile,      CompileEvent,     15) \
    X(GC_SUMMARISED, gc_summarised, GcSummarisedEvent, 16) \
    X(GC_REGION,    gc_region,    GcRegionEvent,    17) \
    X(READ,         read,         ReadEvent,        21) \
    X(GC_SWEEP,     gc_sweep,     GcSweepEvent,     24) \
    X(GC_RELEASE,   gc_release,   GcReleaseEvent,   25) \
    X(DEOPTIMISE,   deoptimise,   DeoptimiseEvent,  26) \
    X(KEYFRAME,     keyframe,     KeyframeEvent,    32) \
    X(SKIPPING,     skipping,     SkippingEvent,    33) \
    X(GATE,         gate,         GateEvent,        34) \
    X(OUTPUT,       output,       OutputEvent,      35) \
    X(INPUT,        input,        InputEvent,       36) \
    X(END,          end,          EndEvent,         37) \
    X(LOADER,       loader,       LoaderEvent,      38) \
    X(CLASS,        class,        ClassEvent,       39) \
    X(FIELD,        field,        FieldEvent,       40) \
    X(CLASS_FILE,   class_file,   ClassFileEvent,   41) \
    X(CLASS_STATE,  class_state,  ClassStateEvent,  42) \
    X(METHOD,       method,       MethodEvent,      43) \
    X(RESOLVED,     resolved,     ResolvedEvent,    44) \
    X(SPACE,        space,        SpaceEvent,       45) \
    X(ALLOCATE,     allocate,     AllocateEvent,    46) \
    X(WRITE,        write,        WriteEvent,       47) \
    X(MOVED,        moved,        MovedEvent,       48) \
    X(FREED,        freed,        FreedEvent,       49) \
    X(COLLECTED,    collected,    CollectedEvent,   50) \
    X(ROOT,         root,         RootEvent,        51) \
    X(THREAD,       thread,       ThreadEvent,      52) \
    X(FRAME,        frame,        FrameEvent,       53) \
    X(STACK,        stack,        StackEvent,       54) \
    X(HELD,         held,         HeldEvent,        55) \
    X(METASPACE,    metaspace,    MetaspaceEvent,   56) \
    X(UNLOADED,     unloaded,     UnloadedEvent,    57) \
    X(LIMITS,       limits,       LimitsEvent,      58) \
    X(TLAB,         tlab,         TlabEvent,        59) \
    X(CARDS,        cards,        CardsEvent,       60) \
    X(NATIVE_BLOCK, native_block, NativeBlockEvent, 61) \
    X(POOLED,       pooled,       PooledEvent,      62) \
    X(VTABLE,       vtable,       VtableEvent,      63) \
    X(HASHED,       hashed,       HashedEvent,      64) \
    X(TURN,         turn,         TurnEvent,        65) \
    X(MONITOR,      monitor,      MonitorEvent,     66) \
    X(WAIT,         wait,         WaitEvent,        67) \
    X(LANDMARK,     landmark,     LandmarkEvent,    68) \
    X(HEAT,         heat,         HeatEvent,        69) \
    X(COMPILED,     compiled,     CompiledEvent,    70) \
    X(CODE_CACHE,   code_cache,   CodeCacheEvent,   71) \
    X(INFLATED,     inflated,     InflatedEvent,    72) \
    X(SUMMARY,      summary,      SummaryEvent,     73) \
    X(CENSUS,       census,       CensusEvent,      74) \
    X(REVEALED,     revealed,     RevealedEvent,    75) \
    X(SHAPE,        shape,        ShapeEvent,       76) \
    X(CYCLE,        cycle,        CycleEvent,       77) \
    X(COUNTED,      counted,      CountedEvent,     78) \
    X(REGION,       region,       RegionEvent,      79) \
    X(MACHINE_CODE, machine_code, MachineCodeEvent, 80) \
    X(SAMPLES,      samples,      SamplesEvent,     81) \
    X(OBJECTS,      objects,      ObjectsEvent,     82) \
    X(WORKER,       worker,       WorkerEvent,      100) \
    X(DENSE_PREFIX, dense_prefix, DensePrefixEvent, 101) \
    X(SIZING,       sizing,       SizingEvent,      102) \
    X(WORK_LIST,    work_list,    WorkListEvent,    110) \
    X(SCANNED,      scanned,      ScannedEvent,     111) \
    X(MEMORY,       memory,       MemoryEvent,      115) \
    X(VERSIONS,     versions,     VersionsEvent,    116) \
    X(ACTION,       action,       ActionEvent,      117) \
    X(RACE,         race,         RaceEvent,        118)
/* clang-format on */

#define AS_TYPE(CONSTANT, member, Struct, code) EVENT_##CONSTANT = (code),
typedef enum { EVENTS(AS_TYPE) EVENT_TYPE_LIMIT } EventType;
#undef AS_TYPE

#define AS_MEMBER(CONSTANT, member, Struct, code) Struct member;
typedef struct {
    EventType type;
    Bytes tail; /* when read from a channel, aligned to 8 bytes */
    union {
        Step step; /* of any step event */
        EVENTS(AS_MEMBER)
    };
} Event;
#undef AS_MEMBER

static inline bool event_is_step(EventType type) {
    return type < EVENT_KEYFRAME;
}

/* Whether it is a step that a collector can take outside any pause, between those of the program. */
static inline bool event_is_unpaused(EventType type) {
    return type == EVENT_GC_PHASE || type == EVENT_GC_MARK || type == EVENT_GC_SUMMARISED ||
           type == EVENT_GC_REFERENCE || type == EVENT_GC_RELEASE;
}

const char *event_name(EventType type);

/* The size of the event's fixed struct. */
size_t event_size(EventType type);
