/* What the files of this folder share. */
#pragma once

#include "vm/heap/access.h"
#include "vm/memory_model/clock.h"
#include "vm/threads/thread.h"

typedef struct Location Location;
typedef struct MemoryModel MemoryModel;

/* What releases have left behind for whoever acquires. The kind and the site are the latest one's. */
typedef struct {
    Clock *clock;
    SyncKind kind;
    ActionSite site;
} Release;

/* A reference that the collector knows of, unless it is null. */
typedef struct {
    Ref object;
    uint32_t index; /* among the heap's roots */
} Rooted;

enum { MOST_OVERWRITERS = 4 };

/* A value that a location has, or has had and may still give to a read. */
typedef struct Write {
    struct Write *older;
    Location *location;
    uint64_t value; /* as in a Version */
    Rooted root;    /* the value, if it is a reference that is no longer in the heap */
    GList among_rooted;
    uint32_t rooted_in; /* the heap's count of collections then */
    Epoch epoch;
    ActionSite site;
    Release *release; /* the location's, as it was until the next write */

    /* x86 */
    GQueue *buffer; /* NULL once it is in main memory */
    GList in_buffer;
    uint64_t slice_end; /* the scheduler's, as a rough time */

    /* java: later writes that this one happens before. It is hidden from whoever knows of one. */
    Epoch overwriters[MOST_OVERWRITERS];
    uint32_t overwriter_count;
} Write;

/* For whom a piece of code touches memory. */
typedef enum {
    BY_JDK,      /* for its own ends. Such races are meant to be there, and get the newest value. */
    FOR_PROGRAM, /* as an ArrayList or a VarHandle does, which is only as safe as its caller makes it */
    BY_PROGRAM,
} Author;

/* An earlier access that a later one may race with. */
typedef struct {
    Epoch epoch;
    uint64_t seen; /* the time of the write that it read or was */
    ActionSite site;
    Author author;
    bool writes, is_plain;
} PastAccess;

/* Offsets that no field has, for what else of an object gives edges. */
enum { OFFSET_OF_MONITOR, OFFSET_OF_PERMIT };

struct Location {
    ObjectId object;
    uint32_t offset;
    char type;
    bool is_final, is_static;
    bool is_shared;    /* several threads have touched it */
    uint8_t told_slot; /* from 1 on, or 0 */
    Write *newest;     /* what the heap has */
    uint32_t write_count;
    Release *release;
    PastAccess *accesses;
    uint32_t access_count, access_capacity;
    Rooted holder;   /* x86: the object, while a drain may yet change what the heap has */
    Epoch forgotten; /* java: whoever does not know of this could have read a write that has been dropped */
};

typedef struct {
    ObjectId object;
    bool is_told;
} HeldMonitor;

typedef struct {
    ThreadId id;
    uint32_t lane;
    Clock *clock;
    char *name;               /* once it has ended */
    uint64_t synchronized_at; /* the time when it last did, with anyone, or waited */
    Release *start;           /* until its first action */
    Release *fenced;          /* by its last release fence, for the writes after that */
    Release *unfenced;        /* what its reads have seen, for its next acquire fence */
    GArray *monitors;         /* of HeldMonitor */
    GArray *constructors;     /* see finals.c */

    /* x86 */
    GQueue buffer;      /* of Write, oldest first */
    uint64_t held_from; /* those from this time on cannot drain just now */
} MemoryThread;

/* One that is being made. */
typedef struct {
    Vm *vm;
    Thread *thread;
    MemoryThread *self;
    Author author;
    ActionSite site;
    Epoch epoch;
    Ref object;
    AccessOrder order;
    bool is_update;         /* the write of a compare-and-set */
    const Clock *guarantee; /* what final fields promise it besides */
} Action;

typedef struct {
    Location *location;
    GArray *versions; /* as the viewer knows them */
} ToldLocation;

struct MemoryState {
    const MemoryModel *model;
    uint64_t time;
    uint64_t reviewed_at; /* the time when it last asked whether to go on watching */
    uint64_t last_step;   /* 0 unless it has stopped for good */
    bool has_cut_corners;
    bool is_settling; /* buffers drain in the order of their writes, with no choice */

    GPtrArray *threads; /* of MemoryThread, by id, or NULL */
    uint32_t thread_count;
    Clock *ended; /* all that the threads which have ended have done */
    Clock *floor; /* all that forgotten releases have ordered */
    Release *full_fences;
    GPtrArray *initialized; /* of Release, by class, or NULL */

    GHashTable *locations;
    GQueue rooted;      /* of Write */
    GHashTable *finals; /* see finals.c */
    bool has_guarantees;
    GByteArray *roles; /* see author.c */

    GArray *races;
    GHashTable *race_keys;

    ToldLocation told[MOST_TOLD_LOCATIONS];
    uint32_t next_told;
    ActionEvent actions[KEPT_ACTIONS];
    uint64_t action_count;
};

static inline bool action_knows(const Action *action, Epoch epoch) {
    return clock_knows(action->self->clock, epoch) || clock_knows(action->guarantee, epoch);
}

/* ---- The models ---- */

/* Without the functions, a read gets the newest value. */
struct MemoryModel {
    /* Lists the writes that the read may return. Of several with one value, the first counts. */
    uint32_t (*list_readable)(const Action *read, Location *location, Write *readable[MOST_VERSIONS]);

    /* The one of those that it returns if nobody chooses. */
    Write *(*pick)(const Action *read, Location *location, Write *const *readable, uint32_t count);

    /* Whether the viewer is to show the write as what that thread sees. */
    bool (*is_in_sight)(const Action *read, const Write *write);

    /* Before a write. Tells whether older values outlive it, and then `add` gets it as the newest. */
    bool (*prepare_write)(const Action *action, Location *location);
    void (*add)(const Action *action, Write *write);

    /* Gives up older values that would otherwise keep garbage alive. */
    void (*before_collection)(Thread *thread, bool is_full);

    /* Only with buffers: what it takes for a read to return the write; and a full barrier. */
    void (*fetch)(const Action *read, Write *write);
    void (*drain)(Thread *running, MemoryThread *owner);
};

extern const MemoryModel x86_model, java_model;

/* ---- memory.c ---- */

/* The program has started a thread. */
void memory_start_if_wanted(Vm *vm);

MemoryThread *memory_thread(Thread *thread);
void memory_end_thread(Thread *thread);

/* NULL unless it is alive and has done anything. */
MemoryThread *memory_thread_by_id(const Vm *vm, ThreadId id);

/* Of `count`, by the search if there is one, and else 0. */
uint32_t memory_choose(Thread *thread, uint32_t count);

void memory_drain_all(Thread *running);

/* ---- author.c ---- */

/* For whom the top frame works. It may leave the site unset for the JDK, unless it `needs_site`. */
Author author_of(Thread *thread, bool needs_site, ActionSite *site);

/* Whether it is one of the JDK's own objects, or holds its static fields. */
bool author_is_jdk_for(const Vm *vm, Ref object);

/* ---- locations.c ---- */

void locations_init(MemoryState *state);
void locations_clear(Vm *vm);

Location *location_find(MemoryState *state, ObjectId object, uint32_t offset);
Location *location_get(MemoryState *state, ObjectId object, uint32_t offset);

/* Forgets most locations if there are too many. None may be in use. */
void locations_make_room(Thread *thread);

/* As a Version has it. */
uint64_t location_bits(const Vm *vm, const Location *location, Slot value);

/* Makes sure that the newest write has this value, which is the heap's. C and housekeeping write behind its
 * back. */
void location_catch_up(Vm *vm, Location *location, Slot value);

/* A new newest write, of no value yet. The one before it is kept with `old_value` if `keeps_older`. */
Write *location_add_write(Vm *vm, Location *location, Slot old_value, bool keeps_older);

/* If it is the newest, the heap gets the next one's value, which needs the location's `holder`. */
void location_drop_write(Vm *vm, Write *write);

/* Of any write but the newest. */
Slot write_value(const Write *write);

void rooted_set(Vm *vm, Rooted *rooted, Ref object);

/* ---- synchronization.c ---- */

/* Gives the action its time. */
Action action_begin(Thread *thread, Author author, ActionSite site);

void release_add(Release **release, const Clock *clock, SyncKind kind, ActionSite site);
void release_merge(Release **release, const Release *other);
void release_free(void *release);

/* Notes the edge in `event`, if there is one. `release` may be NULL. */
void action_acquire(const Action *action, const Release *release, ActionEvent *event);

/* The thread has synchronised in some way that a processor makes a full barrier of. */
void action_barrier(const Action *action);

/* Housekeeping on the JDK's own objects orders nothing. It would hide races, by the accident of who loads a
 * class. */
bool thread_acts_aside(const Thread *thread, ObjectId object);

/* ---- finals.c ---- */

void finals_init(MemoryState *state);
void finals_note_write(const Action *action, Location *location);

/* Freezes the objects whose constructors have ended. It is enough to do so before the thread next writes. */
void finals_freeze(Thread *thread, MemoryThread *self);

/* For the `guarantee` of a read. `*reads_newest` is set for a final field that no constructor has set in
 * sight. */
const Clock *finals_guarantee(const Action *read, const Location *location, bool *reads_newest);

/* After a read of a reference. */
void finals_follow(const Action *read, const Write *write);

/* ---- races.c ---- */

void races_init(MemoryState *state);

/* Looks for races with the location's earlier accesses, and then adds this one to them. */
void races_check(const Action *action, Location *location, bool writes, uint64_t seen);

/* ---- describe_memory.c ---- */

void describe_search(Vm *vm);
void describe_action(Vm *vm, const ActionEvent *action);
void describe_race(Vm *vm, const Race *race);

/* Takes the step at which a read has a choice. */
void describe_choice(const Action *read, const Location *location, Write *const *writes, uint32_t count,
                     uint32_t chosen);

/* Which locations the viewer is told of; and that one of them, or all, may have changed. */
void told_add(Vm *vm, Location *location);
void told_remove(Vm *vm, Location *location);
void told_update(Vm *vm, const Location *location);
void told_update_all(Vm *vm);
