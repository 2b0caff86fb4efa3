/* An object borrows a Monitor from a table while it is held or wanted, and has its index in the header. */
#include "vm/threads/monitor.h"

#include "vm/heap/access.h"
#include "vm/interpreter/activation.h"
#include "vm/memory_model/synchronization.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/schedule/control.h"

#define MADE_UP_ADDRESS UINT64_C(0x7f0000000000)

static Monitor *monitor_at(const Vm *vm, Ref object) {
    return vm->scheduler.monitors->pdata[object_monitor(vm, object)];
}

static Monitor *borrow(Vm *vm, Ref object) {
    Scheduler *scheduler = &vm->scheduler;
    if (vm->tracer.is_on) summary_reveal(vm, object);
    if (!scheduler->free_monitor) {
        scheduler->free_monitor = scheduler->monitors->len;
        g_ptr_array_add(scheduler->monitors, g_new0(Monitor, 1));
    }
    Monitor *monitor = scheduler->monitors->pdata[scheduler->free_monitor];
    object_set_monitor(vm, object, scheduler->free_monitor);
    scheduler->free_monitor = monitor->next_free;
    monitor->state.object = object_number(vm, object);
    return monitor;
}

static void give_back(Vm *vm, Ref object) {
    monitor_at(vm, object)->next_free = vm->scheduler.free_monitor;
    vm->scheduler.free_monitor = object_monitor(vm, object);
    object_set_monitor(vm, object, 0);
}

/* With no entries it has no owner. */
static void set_entries(Thread *thread, Monitor *monitor, uint32_t entry_count) {
    if (thread->participant && !entry_count) control_note_unlock(thread, monitor->state.object);
    if (thread->vm->memory.is_watching && !entry_count) memory_note_unlock(thread, monitor->state.object);
    monitor->state.owner = entry_count ? thread->id : 0;
    monitor->state.entry_count = entry_count;
    if (thread->vm->tracer.is_on) trace_monitor(thread->vm, &monitor->state);
    if (entry_count == 0) scheduler_wake_first(&monitor->entering);
}

static void acquire(Thread *thread, Monitor *monitor, uint32_t entry_count) {
    while (monitor->state.owner)
        scheduler_wait(thread, (Awaited){AWAITS_MONITOR, .object = monitor->state.object}, &monitor->entering,
                       WAIT_FOREVER);
    thread->contested = 0;
    if (thread->participant) control_note_lock(thread, monitor->state.object);
    set_entries(thread, monitor, entry_count);
    if (thread->vm->memory.is_watching) memory_note_lock(thread, monitor->state.object);
}

void monitor_enter(Thread *thread, Ref object) {
    Monitor *monitor = monitor_at(thread->vm, object);
    if (!monitor) monitor = borrow(thread->vm, object);
    if (monitor->state.owner == thread->id) {
        set_entries(thread, monitor, monitor->state.entry_count + 1);
    } else {
        monitor->user_count++;
        thread->contested = object;
        if (thread->participant) control_before_lock(thread);
        if (monitor->state.owner) object_inflate(thread->vm, thread->contested);
        acquire(thread, monitor, 1);
    }
}

Thread *monitor_owner(const Vm *vm, Ref object) {
    const Monitor *monitor = monitor_at(vm, object);
    return monitor ? vm->scheduler.by_id->pdata[monitor->state.owner] : NULL;
}

bool monitor_is_held(const Thread *thread, Ref object) {
    const Monitor *monitor = monitor_at(thread->vm, object);
    return monitor && monitor->state.owner == thread->id;
}

uint64_t monitor_mark_word(Vm *vm, Ref object) {
    const Object *header = object_at(vm, object);
    MarkLayout layout = vm->jdk->mark_layout;
    LockBits lock = header->is_inflated ? LOCK_INFLATED : header->has_monitor ? LOCK_THIN : LOCK_NONE;
    if (lock == LOCK_INFLATED || (lock == LOCK_THIN && !layout.locks_in_place))
        return MADE_UP_ADDRESS + (uint64_t)header->number * WORD_SIZE + lock;
    uint64_t hash = header->is_hashed ? (uint64_t)object_identity_hash(vm, object) : 0;
    return hash << layout.hash_shift | (uint64_t)header->age << AGE_SHIFT | lock;
}

static Monitor *owned(Thread *thread, Ref object) {
    if (monitor_is_held(thread, object)) return monitor_at(thread->vm, object);
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return NULL;
}

bool monitor_exit(Thread *thread, Ref object) {
    Monitor *monitor = owned(thread, object);
    if (!monitor) return false;
    set_entries(thread, monitor, monitor->state.entry_count - 1);
    if (!monitor->state.owner && --monitor->user_count == 0) give_back(thread->vm, object);
    return true;
}

static bool is_observed(const Thread *thread) {
    return thread->vm->tracer.is_on || thread->vm->memory.is_watching || thread->participant;
}

bool monitor_enter_quietly(Thread *thread, Ref object) {
    if (!object || is_observed(thread) || object_monitor(thread->vm, object)) return false;
    Monitor *monitor = borrow(thread->vm, object);
    monitor->user_count = monitor->state.entry_count = 1;
    monitor->state.owner = thread->id;
    return true;
}

bool monitor_exit_quietly(Thread *thread, Ref object) {
    Monitor *monitor = object && !is_observed(thread) ? monitor_at(thread->vm, object) : NULL;
    if (!monitor || monitor->user_count > 1 || monitor->state.owner != thread->id) return false;
    if (--monitor->state.entry_count > 0) return true;
    monitor->state.owner = monitor->user_count = 0;
    give_back(thread->vm, object);
    return true;
}

bool monitor_wait(Thread *thread, Ref object, int64_t nanoseconds) {
    Monitor *monitor = owned(thread, object);
    if (!monitor) return false;
    uint32_t entry_count = monitor->state.entry_count;
    object_inflate(thread->vm, object);
    set_entries(thread, monitor, 0);
    thread->contested = object;
    scheduler_wait(thread, (Awaited){AWAITS_NOTIFY, .object = monitor->state.object}, &monitor->waiting,
                   nanoseconds);
    acquire(thread, monitor, entry_count);
    return true;
}

/* The notifier still holds the monitor, so a notified thread is BLOCKED until it can enter again. */
bool monitor_notify(Thread *thread, Ref object, bool wakes_all) {
    Monitor *monitor = owned(thread, object);
    for (Thread *waiter; monitor && (waiter = control_pick_waiter(thread, monitor->state.object,
                                                                  &monitor->waiting, wakes_all));) {
        scheduler_requeue(waiter, (Awaited){AWAITS_MONITOR, .object = monitor->state.object},
                          &monitor->entering);
        if (!wakes_all) break;
    }
    return monitor;
}

/* ---- For a thread dump ---- */

/* A synchronized block keeps its lock in a local variable, which its handler loads in order to unlock it. */
static Ref lock_of_block(const Frame *frame, const ExceptionHandler *handler) {
    const Code *code = frame->method->member->code;
    if (handler->catch_type || !handler_covers(handler, frame->ip->pc)) return 0;
    Bytecode first = bytecode_at(code, handler->handler_pc);
    bool keeps_exception = first.general == OP_astore;
    Bytecode load = keeps_exception ? bytecode_at(code, first.pc + first.length) : first;
    if (keeps_exception && load.index == first.index) return 0;
    bool unlocks =
        load.general == OP_aload && bytecode_at(code, load.pc + load.length).opcode == OP_monitorexit;
    return unlocks ? frame->locals[load.index].ref : 0;
}

/* The handler of an inlined synchronized method counts as part of its call. */
static uint32_t scope_of(const Frame *frame, const ExceptionHandler *handler) {
    const Provenance *provenance = frame->method->compiled ? frame->method->compiled->provenance : NULL;
    if (!provenance) return 0;
    SourceSpot spot = provenance->instructions[handler->handler_pc];
    for (uint32_t i = 1; i < provenance->scope_count; i++)
        if (provenance->scopes[i].call.scope == spot.scope && provenance->scopes[i].call.at == spot.at)
            return i;
    return spot.scope;
}

static void add_if_held(GArray *locks, const Thread *thread, HeldLock lock) {
    if (lock.object && monitor_is_held(thread, lock.object)) g_array_append_val(locks, lock);
}

GArray *held_monitors(const Thread *thread) {
    GArray *locks = g_array_new(false, false, sizeof(HeldLock));
    int32_t depth = 0;
    FOR_EACH_ACTIVATION(call, activation_of(thread->frame)) {
        const Frame *frame = call.frame;
        if (call.method->is_hidden) continue;
        const Code *code = frame->method->member->code;
        for (uint32_t i = 0; frame->ip && i < code->handler_count; i++)
            if (scope_of(frame, &code->handlers[i]) == call.scope)
                add_if_held(locks, thread, (HeldLock){lock_of_block(frame, &code->handlers[i]), depth});
        if (call.scope == 0 && frame->method->access & ACC_SYNCHRONIZED)
            add_if_held(locks, thread, (HeldLock){frame->lock, depth});
        depth++;
    }
    return locks;
}

static const Class *ownable_class(const Vm *vm) {
    return g_hash_table_lookup(vm->metaspace.bootstrap->classes,
                               "java/util/concurrent/locks/AbstractOwnableSynchronizer");
}

static Thread *owner_if_ownable(const Vm *vm, Ref object, const Class *ownable) {
    if (!ownable || !class_extends(class_of(vm, object), ownable)) return NULL;
    Ref owner = field_get(vm, object, "exclusiveOwnerThread").ref;
    return owner ? thread_of(vm, owner) : NULL;
}

Thread *synchronizer_owner(const Vm *vm, Ref object) {
    return owner_if_ownable(vm, object, ownable_class(vm));
}

GArray *held_synchronizers(const Thread *thread) {
    Vm *vm = thread->vm;
    GArray *locks = g_array_new(false, false, sizeof(HeldLock));
    const Class *ownable = ownable_class(vm);
    tlabs_make_walkable(vm);
    for (const Space *space = NULL; (space = heap_next_part(&vm->heap, space));)
        for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at)) {
            HeldLock lock = {object_ref(vm, at), 0};
            if (owner_if_ownable(vm, lock.object, ownable) != thread) continue;
            access_keep_alive(vm, lock.object);
            g_array_append_val(locks, lock);
        }
    return locks;
}
