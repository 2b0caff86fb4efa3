/* jdk.internal.misc.Unsafe. A place is an object and an offset in it, or null and an address in native
 * memory. Only one thread runs at a time, so every access is atomic as it is. */
#include "vm/interpreter/activation.h"
#include "vm/loading/initialize.h"
#include "vm/memory_model/shared_access.h"
#include "vm/memory_model/synchronization.h"
#include "vm/natives/reflected.h"
#include "vm/natives/tables.h"
#include "vm/natives/unsafe_guard.h"
#include "vm/schedule/control.h"
#include "vm/threads/monitor.h"

#define LARGEST_BLOCK (64 * GB)

/* The place that starts in `slot`. It takes three, and the value follows. */
static uint8_t *address_of(const NativeCall *call, int slot) {
    Ref object = call->args[slot].ref;
    return object ? object_address(call->vm, object, call->args[slot + 1].bits) : arg_pointer(call, slot + 1);
}

/* ---- Access modes ---- */

/* Unsafe writes its weaker modes as calls of the stronger ones, and HotSpot replaces those methods whole. So
 * what counts is the name of its outermost method. */
static const char *asked_for(const NativeCall *call) {
    const char *name = call->method->name;
    FOR_EACH_ACTIVATION(caller, activation_of(call->thread->frame->caller)) {
        if (caller.method->holder != call->method->holder) break;
        name = caller.method->name;
    }
    return name;
}

static AccessOrder order_by_name(const char *name) {
    return g_str_has_suffix(name, "Acquire")                                     ? ORDER_ACQUIRE
           : g_str_has_suffix(name, "Release")                                   ? ORDER_RELEASE
           : g_str_has_suffix(name, "Opaque") || g_str_has_suffix(name, "Plain") ? ORDER_OPAQUE
                                                                                 : ORDER_VOLATILE;
}

static void refine(const NativeCall *call, SyncKind kind, SharedAccess *access) {
    const char *name = asked_for(call);
    access->is_retried = kind == SYNC_READ && (g_str_has_prefix(name, "getAnd") || strstr(name, "ompareAnd"));
    if (access->order == ORDER_PLAIN) return;
    access->order = order_by_name(name);
    access->is_partial = access->type == 'I' && !strstr(name, "Int") && !strstr(name, "Float");
    uint64_t address = call->args[2].bits;
    if (!*access->object) memory_note_volatile(call->thread, 0, (uint32_t)(address ^ address >> 32), kind);
}

/* Of the place that is the first argument. It is filled in place: a copy of what has just been written
 * stalls. */
static ALWAYS_INLINE void describe_access(SharedAccess *access, const NativeCall *call, SyncKind kind,
                                          char type, bool is_plain) {
    *access = (SharedAccess){arg_handle(call, 1), call->args[2].bits, type,
                             .order = is_plain ? ORDER_PLAIN : ORDER_VOLATILE};
    if (call->vm->memory.is_watching) refine(call, kind, access);
}

/* Without an intrinsic, JDK 21 makes every fence a full one. */
static bool fence(NativeCall *call) {
    if (!call->vm->memory.is_watching) return true;
    const char *name = asked_for(call);
    memory_note_fence(call->thread, g_str_has_prefix(name, "load")    ? ORDER_ACQUIRE
                                    : g_str_has_prefix(name, "store") ? ORDER_RELEASE
                                                                      : ORDER_VOLATILE);
    return true;
}

/* ---- Places ---- */

static inline void keep_referent_alive(const NativeCall *call, char type) {
    Vm *vm = call->vm;
    Ref object = call->args[1].ref;
    if (type == 'L' && object && (void *)object_referent(vm, object_at(vm, object)) == address_of(call, 1))
        access_keep_alive(vm, object_get_ref(vm, object, vm->known.reference_referent));
}

static uint8_t *address_to_write(const NativeCall *call, int slot, size_t size) {
    if (call->args[slot].ref)
        object_will_be_written(call->vm, call->args[slot].ref, call->args[slot + 1].bits, size);
    return address_of(call, slot);
}

static void note_written(const NativeCall *call, int slot, size_t size) {
    if (call->args[slot].ref) object_written(call->vm, call->args[slot].ref, call->args[slot + 1].bits, size);
}

static char value_type(const NativeCall *call) {
    return call->method->descriptor[strlen("(Ljava/lang/Object;J")];
}

static bool guard(const NativeCall *call, int slot, uint64_t size, AccessKind kind) {
    return unsafe_guard(call->thread, call->args[slot].ref, call->args[slot + 1], size, kind);
}

static bool guard_value(const NativeCall *call, char type, AccessKind kind) {
    return guard(call, 1, (size_t)descriptor_size(type), type == 'L' ? ACCESS_REFERENCE : kind);
}

static bool get_as(NativeCall *call, bool is_plain) {
    char type = call->method->result_type;
    if (!guard_value(call, type, ACCESS_READ)) return false;
    SharedAccess access;
    describe_access(&access, call, SYNC_READ, type, is_plain);
    Ref object = *access.object;
    keep_referent_alive(call, type);
    if (!object) return return_slot(call, value_load(address_of(call, 1), type));
    if (access.offset >= sizeof(uint64_t)) return return_slot(call, memory_read(call->thread, &access));
    uint64_t header[2] = {monitor_mark_word(call->vm, object)};
    memcpy(&header[1], object_address(call->vm, object, sizeof header[0]), sizeof header[1]);
    return return_slot(call, value_load((uint8_t *)header + access.offset, type));
}

static bool get(NativeCall *call) {
    return get_as(call, true);
}

static bool get_volatile(NativeCall *call) {
    return get_as(call, false);
}

static bool put_as(NativeCall *call, bool is_plain) {
    char type = value_type(call);
    if (!guard_value(call, type, ACCESS_WRITE)) return false;
    SharedAccess access;
    describe_access(&access, call, SYNC_WRITE, type, is_plain);
    if (*access.object)
        memory_write(call->thread, &access, &call->args[4]);
    else
        memcpy(address_of(call, 1), &call->args[4], access_size(type));
    return true;
}

static bool put(NativeCall *call) {
    return put_as(call, true);
}

static bool put_volatile(NativeCall *call) {
    return put_as(call, false);
}

/* Serves compareAndSet, which says whether it stored, and compareAndExchange, which says what it found. */
static bool compare_and_store(NativeCall *call) {
    char type = value_type(call);
    if (!guard_value(call, type, ACCESS_WRITE)) return false;
    SharedAccess access;
    describe_access(&access, call, SYNC_UPDATE, type, false);
    const Slot *expected = &call->args[4], *value = expected + descriptor_slots(type);
    keep_referent_alive(call, type);
    Slot found = *access.object ? memory_update(call->thread, &access, expected, value)
                                : value_load(address_of(call, 1), type);
    bool matches = values_are_equal(found, *expected, type);
    if (matches && !*access.object) memcpy(address_of(call, 1), value, access_size(type));
    return return_slot(call, call->method->result_type == 'Z' ? slot_int(matches) : found);
}

/* Gives 0 if there is no room, and Java then throws. */
static bool return_new_memory(NativeCall *call, uint64_t size) {
    Vm *vm = call->vm;
    const Frame *asker = call->thread->frame->caller->caller;
    bool is_for_buffer =
        asker->method && g_str_equal(asker->method->holder->name, "java/nio/DirectByteBuffer");
    uint8_t *memory = size <= LARGEST_BLOCK ? calloc(1, size_saturated(size)) : NULL;
    ObjectId buffer = is_for_buffer ? object_number(vm, asker->locals[0].ref) : 0;
    return !memory ||
           return_block(call, (MemoryBlock){memory, size, MEMORY_ALLOCATED, true, .buffer = buffer});
}

static bool allocate_memory(NativeCall *call) {
    return return_new_memory(call, call->args[1].bits);
}

static bool free_memory(NativeCall *call) {
    native_memory_release(call->vm, call->args[1].bits, MEMORY_ALLOCATED);
    return true;
}

static bool reallocate_memory(NativeCall *call) {
    const NativeMemory *memory = &call->vm->native_memory;
    const MemoryBlock *old = native_memory_find(memory, call->args[1].bits, 0);
    if (!old) return true;
    Bytes kept = {old->start, MIN(old->size, call->args[3].bits)};
    return_new_memory(call, call->args[3].bits);
    void *start = native_memory_pointer(memory, call->result.bits);
    if (!start) return true;
    memcpy(start, kept.data, kept.size);
    scheduler_charge_work(call->thread, WORK_COPY, kept.size);
    return free_memory(call);
}

static bool set_memory(NativeCall *call) {
    if (!guard(call, 1, call->args[4].bits, ACCESS_WRITE)) return false;
    memset(address_to_write(call, 1, call->args[4].bits), call->args[6].i, call->args[4].bits);
    note_written(call, 1, call->args[4].bits);
    scheduler_charge_work(call->thread, WORK_COPY, call->args[4].bits);
    return true;
}

/* Reverses the bytes of each element as it copies. */
static bool copy_elements(NativeCall *call, size_t element) {
    uint64_t size = call->args[7].bits;
    if (!guard(call, 1, size, ACCESS_READ) || !guard(call, 4, size, ACCESS_WRITE)) return false;
    uint8_t *target = memmove(address_to_write(call, 4, size), address_of(call, 1), size);
    for (size_t start = 0; element > 1 && start < size; start += element) {
        for (size_t low = start, high = start + element - 1; low < high; low++, high--) {
            uint8_t byte = target[low];
            target[low] = target[high];
            target[high] = byte;
        }
    }
    note_written(call, 4, size);
    scheduler_charge_work(call->thread, element > 1 ? WORK_SCAN : WORK_COPY, size);
    return true;
}

static bool copy_memory(NativeCall *call) {
    return copy_elements(call, 1);
}

static bool copy_swap_memory(NativeCall *call) {
    return copy_elements(call, call->args[9].bits);
}

/* The field that is the argument, or NULL with an exception if it is not of that kind. */
static const Field *field_argument(NativeCall *call, bool is_static) {
    const Field *field = reflected_field(call->vm, call->args[1].ref);
    if (is_static == ((field->access & ACC_STATIC) != 0)) return field;
    throw_new(call->thread, ILLEGAL_ARGUMENT, NULL);
    return NULL;
}

static bool object_field_offset(NativeCall *call) {
    const Field *field = field_argument(call, false);
    return field && return_long(call, field->offset);
}

static bool static_field_offset(NativeCall *call) {
    const Field *field = field_argument(call, true);
    return field && return_long(call, field->offset);
}

static bool named_field_offset(NativeCall *call) {
    const char *name = string_text(call->thread, call->args[2].ref);
    const Field *field = class_declared_field(arg_class(call, 1), name, NULL);
    return field ? return_long(call, field->offset)
                 : throw_new(call->thread, "java/lang/InternalError", "%s", name);
}

static bool static_field_base(NativeCall *call) {
    const Field *field = field_argument(call, true);
    return field && return_class(call, field->holder);
}

/* HotSpot means to throw an exception of this name, which the JDK does not have. */
static bool require_array_class(NativeCall *call) {
    return arg_class(call, 1)->element ||
           throw_new(call->thread, "java/lang/NoClassDefFoundError", "java/lang/InvalidClassException");
}

static bool array_base_offset(NativeCall *call) {
    return require_array_class(call) && return_int(call, ARRAY_HEADER_SIZE);
}

static bool array_index_scale(NativeCall *call) {
    return require_array_class(call) && return_int(call, arg_class(call, 1)->element_size);
}

static bool should_be_initialized(NativeCall *call) {
    return return_int(call, arg_class(call, 1)->state != CLASS_INITIALIZED);
}

static bool ensure_initialized(NativeCall *call) {
    return class_initialize(call->thread, arg_class(call, 1));
}

static bool allocate_instance(NativeCall *call) {
    if (!require_arg(call, 1)) return false;
    Class *class = arg_class(call, 1);
    if (class->primitive) return throw_new(call->thread, "java/lang/InstantiationException", NULL);
    if (class->access & (ACC_ABSTRACT | ACC_INTERFACE))
        return throw_new(call->thread, "java/lang/InstantiationException", "%s",
                         java_name(call->thread, class));
    if (class == call->vm->known.class_class)
        return throw_new(call->thread, "java/lang/IllegalAccessException", "%s",
                         java_name(call->thread, class));
    return class_initialize(call->thread, class) && return_ref(call, instance_new(call->thread, class));
}

static bool throw_exception(NativeCall *call) {
    return require_arg(call, 1) && throw_object(call->thread, call->args[1].ref);
}

/* The time is in nanoseconds from now, where 0 is for ever, or else a date in milliseconds. */
static bool park(NativeCall *call) {
    Thread *thread = call->thread;
    control_before_permit(thread);
    control_note_permit(thread, thread);
    bool is_date = call->args[1].i;
    int64_t time = call->args[2].l, nanoseconds = time ? time : WAIT_FOREVER;
    if (is_date)
        nanoseconds = CLAMP(time, 0, INT64_MAX / NANOSECONDS_PER_MILLISECOND) * NANOSECONDS_PER_MILLISECOND -
                      os_date(call->vm);
    memory_note_pause(thread);
    if (!thread->has_permit && nanoseconds > 0 && !field_get(call->vm, thread->object, "interrupted").i) {
        ObjectId blocker = object_number(call->vm, field_get(call->vm, thread->object, "parkBlocker").ref);
        scheduler_wait(thread, (Awaited){AWAITS_UNPARK, .object = blocker}, NULL, nanoseconds);
        control_note_permit(thread, thread);
    }
    if (thread->has_permit) memory_note_permit_taken(thread);
    thread->has_permit = false;
    return true;
}

static bool unpark(NativeCall *call) {
    control_before_permit(call->thread);
    Thread *target = call->args[1].ref ? thread_of(call->vm, call->args[1].ref) : NULL;
    if (!target) return true;
    control_note_permit(call->thread, target);
    memory_note_unpark(call->thread, target);
    target->has_permit = true;
    if (target->awaited.kind == AWAITS_UNPARK) scheduler_wake(target);
    return true;
}

/* clang-format off */
#define PLACE OBJECT "J"
#define ACCESSORS(Type, letter) \
    {"get" Type "(" PLACE ")" letter, get}, {"get" Type "Volatile(" PLACE ")" letter, get_volatile}, \
    {"put" Type "(" PLACE letter ")V", put}, {"put" Type "Volatile(" PLACE letter ")V", put_volatile}
#define ATOMICS(Type, letter) \
    {"compareAndSet" Type "(" PLACE letter letter ")Z", compare_and_store}, \
    {"compareAndExchange" Type "(" PLACE letter letter ")" letter, compare_and_store}
/* clang-format on */

const Native unsafe_natives[] = {
    ACCESSORS("Reference", OBJECT),
    ACCESSORS("Boolean", "Z"),
    ACCESSORS("Byte", "B"),
    ACCESSORS("Char", "C"),
    ACCESSORS("Short", "S"),
    ACCESSORS("Int", "I"),
    ACCESSORS("Long", "J"),
    ACCESSORS("Float", "F"),
    ACCESSORS("Double", "D"),
    ATOMICS("Reference", OBJECT),
    ATOMICS("Int", "I"),
    ATOMICS("Long", "J"),
    {"loadFence()V", fence},
    {"storeFence()V", fence},
    {"fullFence()V", fence},
    {"allocateMemory0(J)J", allocate_memory},
    {"reallocateMemory0(JJ)J", reallocate_memory},
    {"freeMemory0(J)V", free_memory},
    {"setMemory0(" OBJECT "JJB)V", set_memory},
    {"copyMemory0(" OBJECT "J" OBJECT "JJ)V", copy_memory},
    {"copySwapMemory0(" OBJECT "J" OBJECT "JJJ)V", copy_swap_memory},
    {"objectFieldOffset0(Ljava/lang/reflect/Field;)J", object_field_offset},
    {"objectFieldOffset1(" CLASS STRING ")J", named_field_offset},
    {"staticFieldOffset0(Ljava/lang/reflect/Field;)J", static_field_offset},
    {"staticFieldBase0(Ljava/lang/reflect/Field;)" OBJECT, static_field_base},
    {"arrayBaseOffset0(" CLASS ")I", array_base_offset},
    {"arrayIndexScale0(" CLASS ")I", array_index_scale},
    {"shouldBeInitialized0(" CLASS ")Z", should_be_initialized},
    {"ensureClassInitialized0(" CLASS ")V", ensure_initialized},
    {"allocateInstance(" CLASS ")" OBJECT, allocate_instance},
    {"throwException(Ljava/lang/Throwable;)V", throw_exception},
    {"park(ZJ)V", park},
    {"unpark(" OBJECT ")V", unpark},
    {"getLoadAverage0([DI)I", native_load_average},
    {0},
};

static bool is_accessing_segment(const Thread *thread, const Method *closer) {
    FOR_EACH_ACTIVATION(caller, activation_of(thread->frame)) {
        if (caller.method == closer) return false;
        if (caller.method->holder == closer->holder) return true;
    }
    return false;
}

/* A shared arena has been marked as closed. Its memory may go once the accesses that have begun are over. */
static bool close_scope(NativeCall *call) {
    const GPtrArray *threads = call->vm->scheduler.by_id;
    for (ThreadId id = 1; id < threads->len; id++) {
        while (threads->pdata[id] && is_accessing_segment(threads->pdata[id], call->method))
            scheduler_yield(call->thread, TURN_YIELDS);
    }
    return return_int(call, true);
}

#define SCOPED "Ljdk/internal/misc/ScopedMemoryAccess$"
const Native scoped_memory_natives[] = {
    {"closeScope0(" SCOPED "Scope;" SCOPED "Scope$ScopedAccessError;)Z", close_scope},
    {"closeScope0(Ljdk/internal/foreign/MemorySessionImpl;)Z", close_scope},
    {"closeScope0(Ljdk/internal/foreign/MemorySessionImpl;" SCOPED "ScopedAccessError;)V", close_scope},
    {0},
};

const Native atomic_long_natives[] = {{"VMSupportsCS8()Z", native_true}, {0}};
