/* The Java Memory Model (JLS 17.4). A plain read may return any write that has been made, unless that one
 * happens before another write which happens before the read. So plain reads are not even coherent: a second
 * may return an older value than the first. Reads in VarHandle's stronger modes are. A volatile write leaves
 * no older value. */
#include "base/scramble.h"
#include "vm/memory_model/state.h"

enum { MOST_WRITES = 16 /* of one location */, MOST_OLDER_REFERENCES = 4096 };

static bool is_hidden(const Action *read, const Write *write) {
    for (uint32_t i = 0; i < write->overwriter_count; i++)
        if (action_knows(read, write->overwriters[i])) return true;
    return false;
}

static bool is_in_sight(const Action *read, const Write *write) {
    return !is_hidden(read, write);
}

/* The time of the newest write that an access before this read has seen or been. */
static uint64_t coherence_floor(const Action *read, const Location *location) {
    uint64_t floor = 0;
    for (uint32_t i = 0; i < location->access_count; i++)
        if (action_knows(read, location->accesses[i].epoch)) floor = MAX(floor, location->accesses[i].seen);
    return floor;
}

static uint32_t list_readable(const Action *read, Location *location, Write *readable[MOST_VERSIONS]) {
    uint64_t floor = read->order == ORDER_PLAIN ? 0 : coherence_floor(read, location);
    uint32_t count = 0;
    readable[count++] = location->newest;
    for (Write *write = location->newest->older; write && write->epoch.time >= floor; write = write->older)
        if (!is_hidden(read, write)) readable[count++] = write;
    if (!action_knows(read, location->forgotten)) read->vm->memory.state->has_cut_corners = true;
    return count;
}

/* ---- What the seed picks ---- */

/* The thread's last access, if it has not synchronised since. */
static const PastAccess *access_in_force(const MemoryThread *self, const Location *location) {
    const PastAccess *last = NULL;
    for (const PastAccess *past = location->accesses; past < location->accesses + location->access_count;
         past++)
        if (past->site.thread == self->id &&
            past->epoch.time > (last ? last->epoch.time : self->synchronized_at))
            last = past;
    return last;
}

/* Like compiled code, a thread keeps a value in a register at most until it synchronises, with anyone. Within
 * that, the seed decides. Of four, one always gets the oldest value, two draw a value and keep it, and one
 * draws anew. */
static Write *pick(const Action *read, Location *location, Write *const *readable, uint32_t count) {
    if (read->order != ORDER_PLAIN) return location->newest;
    const PastAccess *last = access_in_force(read->self, location);
    uint64_t refreshed_at = MAX(read->self->synchronized_at, last ? last->seen : 0),
             seed = read->vm->options.seed;
    uint32_t oldest = 0;
    while (oldest + 1 < count && readable[oldest]->epoch.time > refreshed_at) oldest++;
    if (seed % 4 == 0 || (last && seed % 4 != 3)) return readable[oldest];
    return readable[scramble(scramble(seed) + read->epoch.time) % (oldest + 1)];
}

/* ---- Writes ---- */

/* Whether some thread would go on reading it. */
static bool is_in_register(const Vm *vm, const Write *write) {
    const Location *location = write->location;
    for (const PastAccess *past = location->accesses; past < location->accesses + location->access_count;
         past++) {
        const MemoryThread *reader = memory_thread_by_id(vm, past->site.thread);
        if (reader && past->seen == write->epoch.time && past == access_in_force(reader, location))
            return true;
    }
    return false;
}

static void forget(Vm *vm, Write *write) {
    Location *location = write->location;
    Epoch hidden_by = write->overwriter_count ? write->overwriters[0] : (Epoch){.time = UINT64_MAX};
    if (hidden_by.time > location->forgotten.time) location->forgotten = hidden_by;
    location_drop_write(vm, write);
    told_update(vm, location);
}

static bool prepare_write(const Action *action, G_GNUC_UNUSED Location *location) {
    return action->author != BY_JDK && action->order != ORDER_VOLATILE;
}

/* The very oldest stays, since it is what a thread that knows of nothing starts from. */
static void make_room(Vm *vm, Location *location) {
    Write *writes[MOST_WRITES + 1] = {0};
    uint32_t count = 0;
    for (Write *write = location->newest; write; write = write->older) writes[count++] = write;
    assert(count == MOST_WRITES + 1);
    uint32_t victim = count - 2;
    while (victim > 1 && is_in_register(vm, writes[victim])) victim--;
    forget(vm, writes[victim]);
}

static void limit_roots(Vm *vm) {
    const GQueue *rooted = &vm->memory.state->rooted;
    if (rooted->length <= MOST_OLDER_REFERENCES) return;
    const GList *link = rooted->head;
    while (link->next && is_in_register(vm, link->data)) link = link->next;
    forget(vm, link->data);
}

static void add(const Action *action, Write *newest) {
    Action plain = {.self = action->self};
    for (Write *write = newest->older, *next; write; write = next) {
        next = write->older;
        if (!action_knows(&plain, write->epoch) || is_hidden(&plain, write)) continue;
        if (write->overwriter_count < MOST_OVERWRITERS)
            write->overwriters[write->overwriter_count++] = newest->epoch;
        else
            forget(action->vm, write);
    }
    if (newest->location->write_count > MOST_WRITES) make_room(action->vm, newest->location);
    limit_roots(action->vm);
}

/* An older reference lives through one collection, unless that is a full one, or for as long as it is being
 * read. Otherwise any idle thread would keep alive all that the others have ever let go of. */
static void before_collection(Thread *thread, bool is_full) {
    Vm *vm = thread->vm;
    for (GList *link = vm->memory.state->rooted.head, *next; link; link = next) {
        next = link->next;
        Write *write = link->data;
        bool is_old = is_full || vm->heap.collection_count - write->rooted_in > 1;
        if (is_old && !is_in_register(vm, write)) forget(vm, write);
    }
}

const MemoryModel java_model = {list_readable, pick, is_in_sight,
                                prepare_write, add,  .before_collection = before_collection};
