/* The events of the memory model (JLS 17.4): what threads may read, what orders them, and where they race.
 *
 * A *location* is a field or an element: an object and an offset in it. A static field is in its class's
 * mirror. Whatever the model, the heap has the value that was written last. Any other that can still be read
 * is told here.
 *
 * An object that these events name may be dead, or hidden by a summary. A method has been described, or is 0.
 */
#pragma once

#include "events/event_parts.h"

typedef enum { MEMORY_SEQUENTIAL, MEMORY_X86, MEMORY_JAVA, MEMORY_MODEL_COUNT } MemoryModelId;

/* As --memory has it. */
static inline const char *memory_model_name(MemoryModelId model) {
    return model == MEMORY_X86 ? "x86" : model == MEMORY_JAVA ? "java" : "sequential";
}

typedef enum {
    RACES_NOT_SOUGHT_YET, /* the program has had one thread only */
    RACES_SOUGHT,
    RACES_SOUGHT_NO_MORE, /* the search has had its share of a long sequential run, and ended at `last_step`
                           */
} RaceSearch;

/* In a keyframe, unless all of it is 0; and when it changes. */
typedef struct {
    MemoryModelId model;
    RaceSearch search;
    uint64_t last_step;
} MemoryEvent;

/* Who has done something, when, and where in the program. It is the same on every machine. */
typedef struct {
    uint64_t step;
    ThreadId thread;
    MethodId method; /* of the program's highest frame, or 0 if there is none */
    ObjectId lock;   /* the monitor that the thread had entered last and still held, or 0 */
    uint16_t pc;
    uint16_t is_in_library; /* the instruction is a call, and it happened in there */
} ActionSite;

/* One write to a location, in a tail. A value is as a `frame` event has it, so a reference is an ObjectId. */
typedef struct {
    uint64_t value;
    uint64_t readers; /* bit n: thread n would read it now, or might; for the program's threads below 64 */
    ActionSite site;  /* all 0 for a default value, or one that every thread has seen */
    uint64_t
        buffer_position; /* x86: 0 in main memory. Else its thread's buffer drains in rising order of this. */
} Version;

enum { MOST_VERSIONS = 40, MOST_TOLD_LOCATIONS = 64 };

/* A location has several values, or they or their readers have changed. Only the latest MOST_TOLD_LOCATIONS
 * are told. Tail: its Versions, from the newest to the oldest. With none, forget the location. */
typedef struct {
    ObjectId object;
    uint32_t offset;
    uint8_t type; /* a descriptor letter; L for any reference */
} VersionsEvent;

/* A step inside an instruction or a folded call: a read has several values to choose from. It returns number
 * `chosen`; journal_choose(journal, step, n + 1) makes that n. Tail: a Version for each, the heap's value
 * first. Under x86, one that is in another thread's buffer has that buffer drain so far. */
typedef struct {
    Step step;
    ObjectId object;
    uint32_t offset;
    uint8_t type;
    uint32_t chosen;
} ReadEvent;

/* As VarHandle has them. A field that is declared volatile has the last. */
typedef enum { ORDER_PLAIN, ORDER_OPAQUE, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_VOLATILE } AccessOrder;

/* JLS 17.4.2, with what else gives or takes an edge. The comments say what the object is, if not a holder. */
typedef enum {
    SYNC_NONE,
    SYNC_READ,
    SYNC_WRITE,
    SYNC_UPDATE,        /* a compare-and-set that has stored `value` */
    SYNC_FAILED_UPDATE, /* one that has found `value` instead */
    SYNC_LOCK,          /* the monitor's */
    SYNC_UNLOCK,
    SYNC_START,  /* the new Thread */
    SYNC_BEGIN,  /* a thread's first action: itself. Its site is in no method. */
    SYNC_END,    /* its last: itself. Whoever takes this edge has joined it, or found it dead. */
    SYNC_UNPARK, /* the Thread that gets the permit */
    SYNC_PARK,
    SYNC_INITIALIZED, /* the mirror of a class whose initialiser has ended */
    SYNC_CLASS_USE,
    SYNC_FREEZE, /* the one whose constructor has ended, having set final fields */
    SYNC_FENCE,  /* none. Its order is acquire, release, or volatile for a full one. */
    SYNC_DRAIN,  /* x86: the write at `source` reaches main memory. The site has only its thread and the step.
                  */
    SYNC_KIND_COUNT
} SyncKind;

enum { KEPT_ACTIONS = 128 };

/* What a thread of the program has done, once there are several. A keyframe repeats the latest KEPT_ACTIONS.
 * Of the library's, only those are told that give an edge, or that work an atomic or a VarHandle for the
 * program. */
typedef struct {
    ActionSite site;
    SyncKind kind;
    AccessOrder order;
    ObjectId object;
    uint32_t offset; /* these three are of a location */
    uint8_t type;
    uint64_t value;
    bool is_final;
    bool is_stale;        /* the heap had another value than this read has returned */
    bool has_edge;        /* from the source to this: the thread has learnt something new by it */
    SyncKind source_kind; /* SYNC_NONE if there is no source */
    ActionSite source;    /* the release that it synchronises with; or else the write that a read has seen */
} ActionEvent;

enum { MOST_RACES = 256 };

/* Two accesses to a location, of which one writes, are not ordered by happens-before (JLS 17.4.5). It is told
 * once for a field, or a class of arrays, and two lines of the program. A keyframe repeats them all.
 * Tail: the Java name of the class that declares the field, or of the array's; the field's name, which is
 * empty for an element; and the names of the two threads. */
typedef struct {
    ObjectId object;
    uint32_t offset;
    uint32_t index; /* of an element */
    bool is_static;
    bool is_of_library; /* the field is: the program shares an object that is not thread-safe */
    bool first_writes, second_writes;
    ActionSite first, second;
    bool is_final; /* so the object has escaped its constructor */
} RaceEvent;

/* ---- Their fields: see event_parts.h ---- */

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SITE_FIELDS(F, site) \
    F(site.step, MOST_STEPS) F(site.thread, ANY_VALUE) F(site.method, ANY_VALUE) F(site.lock, ANY_VALUE) \
    F(site.pc, ANY_VALUE) F(site.is_in_library, true)
/* NOLINTEND(bugprone-macro-parentheses) */
#define FIELDS_OF_MEMORY(F) F(model, MEMORY_JAVA) F(search, RACES_SOUGHT_NO_MORE) F(last_step, MOST_STEPS)
#define FIELDS_OF_VERSIONS(F) F(object, ANY_VALUE) F(offset, ANY_VALUE) F(type, 'Z')
#define FIELDS_OF_READ(F) \
    STEP_FIELDS(F) F(object, ANY_VALUE) F(offset, ANY_VALUE) F(type, 'Z') F(chosen, MOST_VERSIONS - 1)
#define FIELDS_OF_ACTION(F) \
    SITE_FIELDS(F, site) F(kind, SYNC_DRAIN) F(order, ORDER_VOLATILE) F(object, ANY_VALUE) F(offset, ANY_VALUE) \
    F(type, 'Z') F(value, ANY_VALUE) F(is_final, true) F(is_stale, true) F(has_edge, true) \
    F(source_kind, SYNC_DRAIN) SITE_FIELDS(F, source)
#define FIELDS_OF_RACE(F) \
    F(object, ANY_VALUE) F(offset, ANY_VALUE) F(index, ANY_VALUE) F(is_static, true) F(is_of_library, true) \
    F(first_writes, true) F(second_writes, true) SITE_FIELDS(F, first) SITE_FIELDS(F, second) F(is_final, true)
/* clang-format on */
