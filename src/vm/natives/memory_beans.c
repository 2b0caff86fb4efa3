/* The beans of the memory pools and the collectors: usage, thresholds, the last collection, and the thread
 * that tells listeners. A collection cannot call Java, so it leaves that thread notices, as in HotSpot. */
#include "vm/gc/collector.h"
#include "vm/heap/roots.h"
#include "vm/loading/load.h"
#include "vm/natives/tables.h"
#include "vm/threads/lifecycle.h"

#define HELPER "sun/management/ManagementFactoryHelper"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"
#define POOL "java/lang/management/MemoryPoolMXBean"
#define MANAGER "java/lang/management/MemoryManagerMXBean"
#define COLLECTOR "Ljava/lang/management/GarbageCollectorMXBean;"
#define USAGE "java/lang/management/MemoryUsage"
#define GC_INFO "com/sun/management/GcInfo"
#define BUILDER "Lcom/sun/management/internal/GcInfoBuilder;"

enum { UNDEFINED = -1 };

/* ---- The pools' figures ---- */

static bool is_in_heap(Pool pool) {
    return pool >= POOL_HEAP;
}

static bool is_young(Pool pool) {
    return pool == POOL_HEAP + ROLE_EDEN || pool == POOL_HEAP + ROLE_SURVIVOR;
}

/* These two give NULL for one that this collector does not have. */
static const char *pool_name(const Vm *vm, Pool pool) {
    if (is_in_heap(pool)) return vm->heap.collector->pool_names[pool - POOL_HEAP];
    return pool == POOL_METASPACE ? "Metaspace" : "Compressed Class Space";
}

static const char *manager_name(const Vm *vm, Manager manager) {
    return manager == MANAGER_METASPACE ? "Metaspace Manager"
                                        : vm->heap.collector->manager_names[manager - MANAGER_YOUNG];
}

/* With regions, a young collection may take old ones along. */
static bool manages(const Vm *vm, Manager manager, Pool pool) {
    if (manager == MANAGER_YOUNG && !vm->heap.regions.count) return is_young(pool);
    return is_in_heap(pool) == (manager != MANAGER_METASPACE);
}

static Usage usage_in(Pool pool, const HeapUsage *heap, const MetaspaceUsage *metaspace) {
    if (is_in_heap(pool)) return heap->by_role[pool - POOL_HEAP];
    return pool == POOL_CLASS_SPACE
               ? (Usage){metaspace->class_space, metaspace_commit(metaspace->class_space)}
               : (Usage){metaspace_used(metaspace), metaspace_committed(metaspace)};
}

static Usage usage_now(const Vm *vm, Pool pool) {
    HeapUsage heap = heap_usage(&vm->heap);
    return usage_in(pool, &heap, &vm->metaspace.usage);
}

static SpaceId space_of(const Heap *heap, Pool pool) {
    return shape_find(heap->plan.shape, (SpaceRole)(pool - POOL_HEAP));
}

static size_t initial_size(const Heap *heap, Pool pool) {
    return is_in_heap(pool) ? heap->plan.initial[space_of(heap, pool)] : 0;
}

static int64_t max_size(const Vm *vm, Pool pool) {
    const HeapOptions *options = &vm->options.heap;
    if (is_in_heap(pool) && !vm->heap.plan.max[space_of(&vm->heap, pool)])
        return UNDEFINED; /* it has no room of its own */
    if (is_in_heap(pool) && vm->heap.collector->pool_limit)
        return (int64_t)vm->heap.collector->pool_limit(&vm->heap, (SpaceRole)(pool - POOL_HEAP));
    if (is_in_heap(pool)) return (int64_t)space_max_capacity(&vm->heap.spaces[space_of(&vm->heap, pool)]);
    if (pool == POOL_CLASS_SPACE) return (int64_t)metaspace_class_space_limit(options);
    return options->max_metaspace_size ? (int64_t)options->max_metaspace_size : UNDEFINED;
}

static Ref usage_new(Thread *thread, size_t initial, Usage usage, int64_t max) {
    return call_new(thread, USAGE, "(JJJJ)V", (int64_t)initial, (int64_t)usage.used, (int64_t)usage.capacity,
                    max);
}

/* The usage may be an earlier one, and the limit may have fallen since. */
static Ref pool_usage_new(Thread *thread, Pool pool, Usage usage) {
    int64_t max = max_size(thread->vm, pool);
    return usage_new(thread, initial_size(&thread->vm->heap, pool), usage,
                     max == UNDEFINED ? max : MAX(max, (int64_t)usage.capacity));
}

/* ---- The beans, each of which is made when it is first asked for ---- */

static bool keep_bean(Vm *vm, Ref *place, Slot made) {
    if (!*place) roots_add(vm, NULL, place, made.ref); /* unless another thread was quicker */
    return true;
}

/* A threshold of 0 can be set. The young spaces have none for their usage, since they keep filling. */
static bool make_pool(Thread *thread, Pool pool) {
    Ref *place = &thread->vm->management.pools[pool].bean;
    if (*place) return true;
    BEGIN_HOUSEKEEPING(thread);
    Handle name = handle_new(thread, string_new(thread, pool_name(thread->vm, pool)));
    int64_t threshold = is_young(pool) ? UNDEFINED : 0;
    int64_t collection_threshold = is_in_heap(pool) ? 0 : UNDEFINED;
    Slot made;
    return *name &&
           call_static(thread, &made, HELPER, "createMemoryPool", "(" STRING "ZJJ)L" POOL ";", name,
                       is_in_heap(pool), threshold, collection_threshold) &&
           keep_bean(thread->vm, place, made);
}

/* A JDK that jlink has cut down may lack com.sun.management. */
static bool make_manager(Thread *thread, Manager manager) {
    Ref *place = &thread->vm->management.managers[manager].bean;
    if (*place) return true;
    BEGIN_HOUSEKEEPING(thread);
    const char *factory = class_find_in_jdk(thread, EXTENDED_COLLECTOR) ? EXTENDED_COLLECTOR : HELPER;
    Handle name = handle_new(thread, string_new(thread, manager_name(thread->vm, manager)));
    Slot made;
    return !thread->exception &&
           (manager == MANAGER_METASPACE
                ? call_static(thread, &made, HELPER, "createMemoryManager", "(" STRING ")L" MANAGER ";", name)
                : call_static(thread, &made, factory, "createGarbageCollector",
                              "(" STRING STRING ")" COLLECTOR, name, NULL)) &&
           keep_bean(thread->vm, place, made);
}

/* These two give the COUNT for a static method, which asks about them all. */
static Pool own_pool(const NativeCall *call) {
    Pool pool = call->method->access & ACC_STATIC ? POOL_COUNT : 0;
    while (pool < POOL_COUNT && call->vm->management.pools[pool].bean != call->args[0].ref) pool++;
    return pool;
}

static Manager manager_at(const NativeCall *call, int slot) {
    Manager manager = call->method->access & ACC_STATIC ? MANAGER_COUNT : 0;
    while (manager < MANAGER_COUNT && call->vm->management.managers[manager].bean != call->args[slot].ref)
        manager++;
    return manager;
}

static bool return_beans(NativeCall *call, const char *element_name, const Handle *beans, int32_t count) {
    Class *element = class_ready(call->thread, element_name);
    Ref array = element ? array_of_new(call->thread, element, count) : 0;
    for (int32_t i = 0; array && i < count; i++) array_set_ref(call->vm, array, i, *beans[i]);
    return return_ref(call, array);
}

static bool get_pools(NativeCall *call) {
    Manager manager = manager_at(call, 0);
    Handle beans[POOL_COUNT];
    int32_t count = 0;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        if (!pool_name(call->vm, pool) || (manager != MANAGER_COUNT && !manages(call->vm, manager, pool)))
            continue;
        if (!make_pool(call->thread, pool)) return false;
        beans[count++] = &call->vm->management.pools[pool].bean;
    }
    return return_beans(call, POOL, beans, count);
}

static bool get_managers(NativeCall *call) {
    Pool pool = own_pool(call);
    Handle beans[MANAGER_COUNT];
    int32_t count = 0;
    for (Manager manager = 0; manager < MANAGER_COUNT; manager++) {
        if (!manager_name(call->vm, manager) || (pool != POOL_COUNT && !manages(call->vm, manager, pool)))
            continue;
        if (!make_manager(call->thread, manager)) return false;
        beans[count++] = &call->vm->management.managers[manager].bean;
    }
    return return_beans(call, MANAGER, beans, count);
}

/* ---- com.sun.management.GcInfo ---- */

static Ref usages_new(Thread *thread, const Usage usages[POOL_COUNT]) {
    OPEN_SCOPE(thread);
    Class *class = class_ready(thread, USAGE);
    int32_t count = 0;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) count += pool_name(thread->vm, pool) != NULL;
    Handle array = handle_new(thread, class ? array_of_new(thread, class, count) : 0);
    count = 0;
    for (Pool pool = 0; pool < POOL_COUNT && !thread->exception; pool++) {
        if (!pool_name(thread->vm, pool)) continue;
        Ref usage = pool_usage_new(thread, pool, usages[pool]);
        array_set_ref(thread->vm, *array, count++, usage);
    }
    return thread->exception ? 0 : *array;
}

/* It has one attribute more than the standard ones: how many threads have collected. */
static Ref gc_info_new(Thread *thread, Handle builder, GcInfo info) {
    OPEN_SCOPE(thread);
    Handle before = handle_new(thread, usages_new(thread, info.before));
    Handle after = handle_new(thread, *before ? usages_new(thread, info.after) : 0);
    Handle thread_count = handle_new(thread, *after ? call_new(thread, "java/lang/Integer", "(I)V", 1) : 0);
    Handle attributes =
        handle_new(thread, *thread_count ? array_of_new(thread, thread->vm->known.object, 1) : 0);
    if (!*attributes) return 0;
    array_set_ref(thread->vm, *attributes, 0, *thread_count);
    return call_new(thread, GC_INFO, "(" BUILDER "JJJ[L" USAGE ";[L" USAGE ";[" OBJECT ")V", builder,
                    (int64_t)info.id, info.start / NANOSECONDS_PER_MILLISECOND,
                    info.end / NANOSECONDS_PER_MILLISECOND, before, after, attributes);
}

static bool count_attributes(NativeCall *call) {
    return return_int(call, 1);
}

static bool store_text(NativeCall *call, int slot, const char *text) {
    Ref string = string_new(call->thread, text);
    array_set_ref(call->vm, call->args[slot].ref, 0, string);
    return string;
}

static bool describe_attributes(NativeCall *call) {
    object_store(call->vm, call->args[4].ref, array_offset(sizeof(uint16_t), 0), 'C', slot_int('I'));
    return store_text(call, 3, "GcThreadCount") && store_text(call, 5, "Number of GC threads");
}

static bool get_last_gc_info(NativeCall *call) {
    GcInfo info = call->vm->management.managers[manager_at(call, 1)].last;
    return info.id == 0 || return_ref(call, gc_info_new(call->thread, arg_handle(call, 0), info));
}

/* ---- Notifications ---- */

typedef struct {
    enum { NOTICE_COLLECTION, NOTICE_TRIGGER, NOTICE_CLEAR } kind;
    Manager manager;
    GcInfo collection;
    Pool pool;
    const char *sensor; /* the field of the pool's bean that holds it */
    Usage usage;
} Notice;

static bool announce_collection(Thread *thread, Manager manager, GcInfo collection) {
    Handle bean = &thread->vm->management.managers[manager].bean;
    Slot builder;
    if (!call_virtual(thread, &builder, bean, "getGcInfoBuilder", "()" BUILDER)) return false;
    Handle info = handle_new(thread, gc_info_new(thread, handle_new(thread, builder.ref), collection));
    const char *texts[] = {manager_name(thread->vm, manager),
                           manager == MANAGER_YOUNG ? "end of minor GC" : "end of major GC",
                           collection_cause_name(collection.cause)};
    Handle strings[G_N_ELEMENTS(texts)];
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        strings[i] = handle_new(thread, thread->exception ? 0 : string_new(thread, texts[i]));
    return !thread->exception &&
           call_virtual(thread, NULL, bean, "createGCNotification",
                        "(J" STRING STRING STRING "L" GC_INFO ";)V",
                        (thread->vm->os.start_date + collection.end) / NANOSECONDS_PER_MILLISECOND,
                        strings[0], strings[1], strings[2], info);
}

static bool send_notice(Thread *thread, Notice notice) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    if (notice.kind == NOTICE_COLLECTION)
        return announce_collection(thread, notice.manager, notice.collection);
    Handle sensor =
        handle_new(thread, field_get(vm, vm->management.pools[notice.pool].bean, notice.sensor).ref);
    if (notice.kind == NOTICE_CLEAR) return call_virtual(thread, NULL, sensor, "clear", "()V");
    Handle usage = handle_new(thread, pool_usage_new(thread, notice.pool, notice.usage));
    return *usage && call_virtual(thread, NULL, sensor, "trigger", "(L" USAGE ";)V", usage);
}

static void run_notification_thread(Thread *thread) {
    Management *management = &thread->vm->management;
    BEGIN_HOUSEKEEPING(thread);
    if (!thread_attach_to_system(thread, "Notification Thread")) return;
    for (;;) {
        while (management->notices->len == 0)
            scheduler_wait(thread, (Awaited){.kind = AWAITS_COLLECTION}, &management->notifier, WAIT_FOREVER);
        Notice notice = g_array_index(management->notices, Notice, 0);
        g_array_remove_index(management->notices, 0);
        if (!send_notice(thread, notice)) exception_take(thread);
    }
}

static bool start_notification_thread(NativeCall *call) {
    Vm *vm = call->vm;
    if (vm->management.notices) return true;
    if (!thread_new(vm, vm->options.stack_size, true, true, run_notification_thread))
        return throw_out_of_memory(call->thread, "unable to create native thread");
    vm->management.notices = g_array_new(FALSE, FALSE, sizeof(Notice));
    os_own(vm, vm->management.notices, (GDestroyNotify)g_array_unref);
    return true;
}

static void post(Vm *vm, Notice notice) {
    g_array_append_val(vm->management.notices, notice);
    scheduler_wake_all(&vm->management.notifier);
}

/* The sensor for what collections leave fires after each that leaves too much, the other as usage rises. */
static void check_sensor(Vm *vm, Pool pool, Usage usage, bool is_of_collection) {
    Sensor *sensor =
        is_of_collection ? &vm->management.pools[pool].collection_usage : &vm->management.pools[pool].usage;
    bool is_over = sensor->threshold && usage.used >= sensor->threshold;
    if (is_over != sensor->is_on || (is_over && is_of_collection))
        post(vm, (Notice){is_over ? NOTICE_TRIGGER : NOTICE_CLEAR, .pool = pool,
                          .sensor = is_of_collection ? "gcSensor" : "usageSensor", .usage = usage});
    sensor->is_on = is_over;
}

void management_poll(Vm *vm) {
    for (Pool pool = 0; vm->management.notices && pool < POOL_COUNT; pool++)
        check_sensor(vm, pool, usage_now(vm, pool), false);
}

void management_note_pause(Vm *vm, const CollectedEvent *pause, const MetaspaceUsage *metaspace_before,
                           int64_t duration) {
    Management *management = &vm->management;
    CollectionKind kind = pause->collection.kind;
    if (kind >= COLLECTION_REMARK) return; /* no bean counts a cycle's pauses */
    Manager manager = kind_is_young(kind) ? MANAGER_YOUNG : MANAGER_FULL;
    GcInfo *info = &management->managers[manager].last;
    *info = (GcInfo){info->id + 1, pause->collection.cause, .start = os_uptime(vm) - duration,
                     .end = os_uptime(vm)};
    management->managers[manager].total_time += duration;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        info->before[pool] = usage_in(pool, &pause->before, metaspace_before);
        info->after[pool] = usage_in(pool, &pause->after, &vm->metaspace.usage);
        bool is_spared = manager == MANAGER_YOUNG && kind != COLLECTION_MIXED && !is_young(pool);
        if (!manages(vm, manager, pool) || is_spared) continue;
        management->pools[pool].after_collection = info->after[pool];
        check_sensor(vm, pool, info->after[pool], true);
    }
    management_poll(vm);
    if (management->managers[manager].has_listeners)
        post(vm, (Notice){NOTICE_COLLECTION, .manager = manager, .collection = *info});
}

static bool set_notification_enabled(NativeCall *call) {
    if (!start_notification_thread(call)) return false;
    call->vm->management.managers[manager_at(call, 0)].has_listeners = call->args[2].i;
    return true;
}

const Native gc_info_natives[] = {
    {"getNumGcExtAttributes(" COLLECTOR ")I", count_attributes},
    {"fillGcAttributeInfo(" COLLECTOR "I[" STRING "[C[" STRING ")V", describe_attributes},
    {"getLastGcInfo0(" COLLECTOR "I[" OBJECT "[C[L" USAGE ";[L" USAGE ";)L" GC_INFO ";", get_last_gc_info},
    {"setNotificationEnabled(Lcom/sun/management/GarbageCollectorMXBean;Z)V", set_notification_enabled},
    {0},
};

/* ---- The natives of sun.management ---- */

static bool get_total_usage(NativeCall *call) {
    const Heap *heap = &call->vm->heap;
    bool is_heap = call->args[1].i;
    if (!is_heap)
        return return_ref(call, usage_new(call->thread, 0, usage_now(call->vm, POOL_METASPACE), UNDEFINED));
    return return_ref(call, usage_new(call->thread, heap_plan_total(heap->plan.initial),
                                      (Usage){heap_used(heap), heap_capacity(heap)},
                                      (int64_t)heap_max_capacity(heap)));
}

static bool get_usage(NativeCall *call) {
    Pool pool = own_pool(call);
    return return_ref(call, pool_usage_new(call->thread, pool, usage_now(call->vm, pool)));
}

static bool get_peak_usage(NativeCall *call) {
    Vm *vm = call->vm;
    Pool pool = own_pool(call);
    heap_note_peak(&vm->heap);
    return return_ref(
        call, pool_usage_new(call->thread, pool, usage_in(pool, &vm->heap.peak, &vm->metaspace.usage)));
}

static bool reset_peak_usage(NativeCall *call) {
    Pool pool = own_pool(call);
    if (is_in_heap(pool)) call->vm->heap.peak.by_role[pool - POOL_HEAP] = (Usage){0};
    return true;
}

static bool get_collection_usage(NativeCall *call) {
    Pool pool = own_pool(call);
    return !is_in_heap(pool) ||
           return_ref(call,
                      pool_usage_new(call->thread, pool, call->vm->management.pools[pool].after_collection));
}

/* The arguments are the old threshold and the new. */
static bool set_threshold(NativeCall *call, Sensor *sensor) {
    if (!start_notification_thread(call)) return false;
    sensor->threshold = call->args[3].bits;
    management_poll(call->vm);
    return true;
}

static bool set_usage_threshold(NativeCall *call) {
    return set_threshold(call, &call->vm->management.pools[own_pool(call)].usage);
}

static bool set_collection_threshold(NativeCall *call) {
    return set_threshold(call, &call->vm->management.pools[own_pool(call)].collection_usage);
}

static bool get_collection_count(NativeCall *call) {
    return return_long(call, call->vm->management.managers[manager_at(call, 0)].last.id);
}

static bool get_collection_time(NativeCall *call) {
    return return_long(call, call->vm->management.managers[manager_at(call, 0)].total_time /
                                 NANOSECONDS_PER_MILLISECOND);
}

const Native memory_bean_natives[] = {
    {"getMemoryPools0()[L" POOL ";", get_pools},
    {"getMemoryManagers0()[L" MANAGER ";", get_managers},
    {"getMemoryUsage0(Z)L" USAGE ";", get_total_usage},
    {"getUsage0()L" USAGE ";", get_usage},
    {"getPeakUsage0()L" USAGE ";", get_peak_usage},
    {"resetPeakUsage0()V", reset_peak_usage},
    {"getCollectionUsage0()L" USAGE ";", get_collection_usage},
    {"setUsageThreshold0(JJ)V", set_usage_threshold},
    {"setCollectionThreshold0(JJ)V", set_collection_threshold},
    /* A sensor is looked up in its pool's bean when it is needed. */
    {"setPoolUsageSensor(Lsun/management/Sensor;)V", native_nothing},
    {"setPoolCollectionSensor(Lsun/management/Sensor;)V", native_nothing},
    {"getCollectionCount()J", get_collection_count},
    {"getCollectionTime()J", get_collection_time},
    {0},
};
