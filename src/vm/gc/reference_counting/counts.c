#include "vm/gc/reference_counting/counts.h"

#include "vm/heap/roots.h"
#include "vm/runtime/fields.h"
#include "vm/trace/describe.h"

#define IS_LISTED 0x80000000U /* in the table: it is among the zeros */

/* ---- One count ---- */

static bool has_count(const Vm *vm, Ref ref) {
    const Object *object = object_at(vm, ref);
    return space_holds(vm->heap.allocation_space, object) && !object_is_runtime(object);
}

static size_t index_of(const Vm *vm, Ref ref) {
    return space_offset(vm->heap.allocation_space, object_at(vm, ref)) / sizeof(Object);
}

static uint32_t *entry_of(const Vm *vm, Ref ref) {
    return &g_array_index(counts_of(vm)->table, uint32_t, index_of(vm, ref));
}

uint32_t counts_get(const Vm *vm, Ref object) {
    return has_count(vm, object) ? *entry_of(vm, object) & ~IS_LISTED : 0;
}

static void trace_count(Vm *vm, Ref ref) {
    ObjectId id = object_number(vm, ref);
    if (!summary_hides(&vm->tracer.summary, vm, id))
        describe_send(vm, (Event){EVENT_COUNTED, .counted = {id, counts_get(vm, ref)}});
}

void counts_put_zero(Vm *vm, Ref object) {
    Zero zero = {object, counts_of(vm)->dying};
    *entry_of(vm, object) = IS_LISTED;
    g_array_append_val(counts_of(vm)->zeros, zero);
}

bool counts_take_zero(Vm *vm, Zero *zero) {
    GArray *zeros = counts_of(vm)->zeros;
    while (zeros->len > 0) {
        *zero = g_array_index(zeros, Zero, --zeros->len);
        if ((*entry_of(vm, zero->object) &= ~IS_LISTED) == 0 && has_count(vm, zero->object)) return true;
    }
    return false;
}

static ALWAYS_INLINE void add(Vm *vm, Ref ref, int change) {
    if (!has_count(vm, ref)) return;
    uint32_t count = *entry_of(vm, ref) += (uint32_t)change;
    if (counts_of(vm)->is_stale) return;
    if (count == 0) counts_put_zero(vm, ref);
    if (vm->tracer.is_on) trace_count(vm, ref);
}

static ALWAYS_INLINE void replace(Vm *vm, Ref old, Ref new) {
    if (old == new) return;
    add(vm, new, +1);
    add(vm, old, -1);
}

void counts_add_new(Vm *vm, const uint8_t *room) {
    GArray *table = counts_of(vm)->table;
    Ref ref = object_ref(vm, room);
    if (index_of(vm, ref) >= table->len) g_array_set_size(table, (guint)(index_of(vm, ref) + KB));
    counts_put_zero(vm, ref);
}

/* ---- Referents ---- */

typedef struct {
    Ref referent;
    Strength strength;
    Ref reference;
} WeakEntry;

static int compare_entries(const void *left, const void *right, G_GNUC_UNUSED void *context) {
    const WeakEntry *a = left, *b = right;
    if (a->referent != b->referent) return a->referent < b->referent ? -1 : 1;
    if (a->strength != b->strength) return a->strength < b->strength ? -1 : 1;
    return (a->reference > b->reference) - (a->reference < b->reference);
}

Ref counts_find_weak(const Vm *vm, Ref object) {
    GTreeNode *node = g_tree_lower_bound(counts_of(vm)->weak, &(WeakEntry){.referent = object});
    const WeakEntry *entry = node ? g_tree_node_key(node) : NULL;
    return entry && entry->referent == object ? entry->reference : 0;
}

/* A soft reference counts, since it holds on until memory runs out. So does a final one that has been queued.
 */
static void replace_referent(Vm *vm, Ref reference, Ref old, Ref new) {
    GTree *weak = counts_of(vm)->weak;
    Strength strength = class_of(vm, reference)->strength;
    bool counts =
        strength == STRENGTH_SOFT || (strength == STRENGTH_FINAL && field_get(vm, reference, "next").ref);
    if (old && !g_tree_remove(weak, &(WeakEntry){old, strength, reference})) add(vm, old, -1);
    if (counts) {
        add(vm, new, +1);
    } else if (has_count(vm, new)) {
        g_tree_insert(weak, g_memdup2(&(WeakEntry){new, strength, reference}, sizeof(WeakEntry)), NULL);
        if (counts_of(vm)->is_deferring) vm->tracer.deadline = 0;
    }
}

/* ---- References in the heap ---- */

static void count_up(void *vm, Ref *place) {
    add(vm, *place, +1);
}

static ALWAYS_INLINE void count_down(void *vm, Ref *place) {
    add(vm, *place, -1);
}

void counts_drop_references(Vm *vm, Ref object) {
    const Ref *referent = object_referent(vm, object_at(vm, object));
    counts_of(vm)->dying = object_number(vm, object);
    if (referent) replace_referent(vm, object, *referent, 0);
    object_visit_strong(vm, object_at(vm, object), count_down, vm);
    counts_of(vm)->dying = 0;
}

typedef struct {
    Vm *vm;
    const Store *store;
} Overwriting;

static void count_overwritten(void *context, Ref *place) {
    Vm *vm = ((Overwriting *)context)->vm;
    const Store *store = ((Overwriting *)context)->store;
    size_t offset = (size_t)((uint8_t *)place - (uint8_t *)object_address(vm, store->object, store->offset));
    if (offset >= store->size) return;
    Ref new = value_load((const uint8_t *)store->new_value + offset, 'L').ref;
    const Ref *referent = object_referent(vm, object_at(vm, store->object));
    if (referent && place == referent)
        replace_referent(vm, store->object, *place, new);
    else
        replace(vm, *place, new);
}

/* The write barrier. A range is what arraycopy or clone writes. */
static void count_store(Vm *vm, const Store *store) {
    if (store->type && !descriptor_is_reference(store->type)) return;
    if (counts_of(vm)->is_stale || !store->new_value) return;
    Overwriting overwriting = {vm, store};
    char element = store->type ? store->type : class_of(vm, store->object)->element;
    if (!element) object_visit_all(vm, object_at(vm, store->object), count_overwritten, &overwriting);
    for (size_t at = 0; (element == 'L' || element == '[') && at < store->size; at += vm->heap.reference_size)
        count_overwritten(&overwriting, object_address(vm, store->object, store->offset + at));
}

/* ---- References outside it ---- */

/* A thread's references as they were counted, from its lowest frame up. */
typedef struct {
    GArray *refs;
    GArray *starts; /* for each frame, the index of its first */
} CountedStack;

static void free_stack(void *item) {
    CountedStack *stack = item;
    if (!stack) return;
    g_array_unref(stack->refs);
    g_array_unref(stack->starts);
    g_free(stack);
}

static void note_found(void *vm, Ref *place) {
    if (has_count(vm, *place)) g_array_append_val(counts_of(vm)->found, *place);
}

/* What has been found takes the place of those from `first` on. */
static void replace_with_found(Vm *vm, GArray *refs, guint first) {
    GArray *found = counts_of(vm)->found;
    if (first + found->len > refs->len) g_array_set_size(refs, first + found->len);
    for (guint i = first; i < refs->len; i++) {
        Ref *old = &g_array_index(refs, Ref, i),
            new = i - first < found->len ? g_array_index(found, Ref, i - first) : 0;
        replace(vm, *old, new);
        *old = new;
    }
    refs->len = first + found->len;
    found->len = 0;
}

/* A frame that waits for a call cannot change, and neither can any beneath it. */
static void count_stack(Thread *thread) {
    Vm *vm = thread->vm;
    Counts *counts = counts_of(vm);
    if (thread->id >= counts->stacks->len) g_ptr_array_set_size(counts->stacks, (gint)thread->id + 1);
    CountedStack *stack = counts->stacks->pdata[thread->id];
    bool is_new = !stack;
    if (is_new) {
        stack = counts->stacks->pdata[thread->id] = g_new(CountedStack, 1);
        *stack =
            (CountedStack){g_array_new(false, true, sizeof(Ref)), g_array_new(false, true, sizeof(guint))};
    }
    Frame *frame = thread->frame;
    for (; frame->method && (is_new || !frame->is_counted); frame = frame->caller) {
        frame->is_counted = frame != thread->frame;
        g_ptr_array_add(counts->frames, frame);
    }
    if (thread->frame->depth >= stack->starts->len) g_array_set_size(stack->starts, thread->frame->depth + 1);
    guint first = g_array_index(stack->starts, guint, frame->depth);
    while (counts->frames->len > 0) {
        frame = counts->frames->pdata[--counts->frames->len];
        roots_visit_frame(frame, note_found, vm);
        g_array_index(stack->starts, guint, frame->depth) = first + counts->found->len;
    }
    roots_visit_held(thread, note_found, vm);
    replace_with_found(vm, stack->refs, first);
}

static void count_all_stacks(Vm *vm) {
    GPtrArray *stacks = counts_of(vm)->stacks;
    for (ThreadId id = 0; id < stacks->len; id++) {
        if (!stacks->pdata[id] || vm->scheduler.by_id->pdata[id]) continue;
        replace_with_found(vm, ((CountedStack *)stacks->pdata[id])->refs, 0);
        g_clear_pointer(&stacks->pdata[id], free_stack);
    }
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) count_stack(link->data);
    counts_of(vm)->turn_count = vm->scheduler.turn_count;
}

/* Between two collections the string pool only grows. */
static void count_what_vm_holds(Vm *vm) {
    Counts *counts = counts_of(vm);
    const GArray *roots = vm->heap.roots, *pooled = vm->string_pool.entries;
    replace(vm, counts->pending_references, vm->heap.pending_references);
    counts->pending_references = vm->heap.pending_references;
    while (counts->pooled_count < pooled->len)
        add(vm, g_array_index(pooled, PooledString, counts->pooled_count++).string, +1);
    if (counts->root_changes == vm->heap.root_changes) return;
    counts->root_changes = vm->heap.root_changes;
    for (guint i = ROOT_PENDING_REFERENCES + 1; i < roots->len; i++) {
        Ref *place = g_array_index(roots, Root, i).place;
        if (place) note_found(vm, place);
    }
    replace_with_found(vm, counts->roots, 0);
}

/* ---- All of them ---- */

static void count_space(Vm *vm, const Space *space) {
    for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at)) {
        const Ref *referent = object_referent(vm, (Object *)at);
        if (referent) replace_referent(vm, object_ref(vm, at), 0, *referent);
        object_visit_strong(vm, (Object *)at, count_up, vm);
    }
}

bool counts_recount(Vm *vm) {
    Counts *counts = counts_of(vm);
    const Space *space = vm->heap.allocation_space;
    g_autoptr(GArray) before = counts->table;
    counts->table = g_array_set_size(g_array_new(false, true, sizeof(uint32_t)), before->len);
    counts->is_stale = true;
    counts->zeros->len = counts->roots->len = counts->root_changes = counts->pooled_count =
        counts->pending_references = 0;
    g_ptr_array_set_size(counts->stacks, 0);
    g_tree_remove_all(counts->weak);
    count_space(vm, space);
    count_space(vm, &vm->heap.spaces[SPACE_RUNTIME]);
    count_all_stacks(vm);
    count_what_vm_holds(vm);
    counts->is_stale = false;

    bool were_right = true;
    for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at)) {
        Ref ref = object_ref(vm, at);
        if (!object_is_there((Object *)at) || !has_count(vm, ref)) continue;
        if (counts_get(vm, ref) == 0) counts_put_zero(vm, ref);
        if (counts_get(vm, ref) == (g_array_index(before, uint32_t, index_of(vm, ref)) & ~IS_LISTED))
            continue;
        were_right = false;
        if (vm->tracer.is_on) trace_count(vm, ref);
    }
    return were_right;
}

void counts_update(Thread *thread) {
    Vm *vm = thread->vm;
    if (counts_of(vm)->is_stale) counts_recount(vm);
    if (counts_of(vm)->turn_count == vm->scheduler.turn_count)
        count_stack(thread);
    else
        count_all_stacks(vm);
    count_what_vm_holds(vm);
}

/* The boot is not counted as it runs, but afterwards. */
void counts_init(Heap *heap, G_GNUC_UNUSED const HeapOptions *options) {
    Counts *counts = heap->collector_state = g_new(Counts, 1);
    heap->allocation_space = heap->spaces;
    *counts = (Counts){.free_list.space = heap->spaces,
                       .table = g_array_new(false, true, sizeof(uint32_t)),
                       .zeros = g_array_new(false, false, sizeof(Zero)),
                       .weak = g_tree_new_full(compare_entries, NULL, g_free, NULL),
                       .is_stale = true,
                       .stacks = g_ptr_array_new_with_free_func(free_stack),
                       .roots = g_array_new(false, true, sizeof(Ref)),
                       .found = g_array_new(false, false, sizeof(Ref)),
                       .seen = g_array_new(false, false, sizeof(Ref)),
                       .frames = g_ptr_array_new()};
    access_set_hook(heap, count_store);
}

void counts_clear(Heap *heap) {
    Counts *counts = heap->collector_state;
    free_list_clear(&counts->free_list);
    g_array_unref(counts->table);
    g_array_unref(counts->zeros);
    g_tree_unref(counts->weak);
    g_ptr_array_unref(counts->stacks);
    g_array_unref(counts->roots);
    g_array_unref(counts->found);
    g_array_unref(counts->seen);
    g_ptr_array_unref(counts->frames);
}
