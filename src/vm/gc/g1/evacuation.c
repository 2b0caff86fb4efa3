/* The young and the mixed pause: all that is alive in the collection set is copied to other regions.
 *
 * The rest of the heap is not traced. What it keeps alive is found through cards: those that the program has
 * dirtied since the last pause, and those in the remembered sets of the chosen regions. Each reference that
 * is met on the way is entered in the remembered set of the region that it leads to, for later pauses. */
#include "vm/gc/g1/destination.h"
#include "vm/gc/work_list.h"

/* A reference into the collection set that has yet to be followed; or without one, the rest of an array. */
typedef struct {
    Ref *place;
    Ref holder;
    int32_t next_index;
} Task;

typedef struct {
    Thread *thread;
    Vm *vm;
    G1 *g1;
    Regions regions; /* a copy, which is quicker to reach */
    Destination to_survivor, to_old;
    GPtrArray *chosen; /* of HeapRegion: the collection set */
    GArray *old_parts; /* of Space: the other old regions, as far as they were filled at the start */
    Task *stack;
    size_t height, stack_capacity;
    OpenTasks *open_tasks;
    Object *holder; /* the object being scanned, or NULL among the roots */
    size_t folded_stranded_bytes;
    bool has_failed;
    References references;
} Evacuation;

/* ---- Copying one object ---- */

static Placement why_old(const G1 *g1, const HeapRegion *from, const Object *object) {
    if (from->kind == REGION_OLD) return PLACED_EVACUATED;
    if (object->age < g1->policy.tenuring_threshold) return PLACED_OVERFLOW;
    return object->age >= g1->options->max_tenuring_threshold ? PLACED_OLD_ENOUGH : PLACED_EARLY;
}

/* The evacuation fails: the object stays, marked instead of forwarded, and its region will become old. */
static NEVER_INLINE Ref strand(Evacuation *evacuation, const HeapRegion *from, Object *object, size_t size) {
    Vm *vm = evacuation->vm;
    bool is_folded = object_is_folded(vm, object->number);
    if (!is_folded && !step_passes(&vm->tracer))
        gc_announce_copy(evacuation->thread, object, evacuation->holder, (uint8_t *)object, object->age,
                         PLACED_STRANDED);
    if (is_folded || summary_hides(&vm->tracer.summary, vm, object->number))
        evacuation->folded_stranded_bytes += size;
    object->is_marked = evacuation->has_failed = g1_notes(evacuation->g1, from)->has_failed = true;
    return object_ref(vm, object);
}

static ALWAYS_INLINE Ref evacuate(Evacuation *evacuation, const HeapRegion *from, Object *object) {
    Vm *vm = evacuation->vm;
    G1 *g1 = evacuation->g1;
    size_t size = object_size(vm, object);
    bool is_young = from->kind != REGION_OLD && object->age < g1->policy.tenuring_threshold;
    Space *to = is_young ? destination_find_room(&evacuation->to_survivor, size) : NULL;
    bool stays_young = to;
    if (!to) to = destination_find_room(&evacuation->to_old, size);
    if (!to) return strand(evacuation, from, object, size);

    Placement placement = stays_young ? PLACED_SURVIVED : why_old(g1, from, object);
    uint32_t age = MIN(object->age + stays_young, MAX_AGE);
    if (!object_is_folded(vm, object->number) && !step_passes(&vm->tracer))
        gc_announce_copy(evacuation->thread, object, evacuation->holder, to->top, age, placement);
    Ref copy = gc_copy(vm, object, size, to, age, placement);
    destination_note_copy(stays_young ? &evacuation->to_survivor : &evacuation->to_old, to, size);
    g1_notes(g1, from)->survived_bytes += size;
    *(stays_young ? &g1->policy.bytes_by_age[age] : &g1->policy.old_growth) += size;
    return copy;
}

/* ---- Following references ---- */

static inline bool is_reached(void *context, Ref *place) {
    const Evacuation *evacuation = context;
    const Object *object = object_at(evacuation->vm, *place);
    const HeapRegion *region = regions_find(&evacuation->regions, object);
    if (!region || !region->is_chosen) return true;
    if (object->is_forwarded) *place = object->forward;
    return object->is_forwarded || object->is_marked;
}

/* A copy in Old, or an object that has stayed in a region that will be old. */
static ALWAYS_INLINE bool has_become_old(const Object *object) {
    return object->is_marked || object->placement != PLACED_SURVIVED;
}

/* For a reference of the holder, which is old. */
static void remember(Evacuation *evacuation, const Ref *place) {
    HeapRegion *region = regions_find(&evacuation->regions, object_at(evacuation->vm, *place));
    if (region && region->remembered && !region->is_chosen)
        g1_remember(evacuation->vm, region, evacuation->holder, place);
}

/* Its region if that is in the collection set. Otherwise the object just stays. */
static ALWAYS_INLINE const HeapRegion *chosen_region_of(const Evacuation *evacuation, Ref object) {
    const HeapRegion *region = regions_find(&evacuation->regions, object_at(evacuation->vm, object));
    if (!region || region->is_chosen) return region;
    if (region->kind == REGION_HUMONGOUS) g1_notes(evacuation->g1, region)->is_reached = true;
    return NULL;
}

static ALWAYS_INLINE void push(Evacuation *evacuation, Ref *place, int32_t next_index) {
    if (G_UNLIKELY(evacuation->height == evacuation->stack_capacity)) {
        evacuation->stack_capacity = 2 * evacuation->stack_capacity + KB;
        evacuation->stack = g_renew(Task, evacuation->stack, evacuation->stack_capacity);
    }
    evacuation->stack[evacuation->height++] =
        (Task){place, object_ref(evacuation->vm, evacuation->holder), next_index};
    open_tasks_count(evacuation->vm, evacuation->open_tasks, evacuation->holder, +1);
}

static ALWAYS_INLINE void push_if_chosen(void *context, Ref *place) {
    Evacuation *evacuation = context;
    if (!*place) return;
    if (chosen_region_of(evacuation, *place))
        push(evacuation, place, 0);
    else if (has_become_old(evacuation->holder))
        remember(evacuation, place);
}

/* An array is pushed a chunk at a time, the odd chunk first, so each is copied from its end. */
enum { CHUNK_LENGTH = 50 };

static void push_chunk(Evacuation *evacuation, int32_t start, int32_t end) {
    Object *array = evacuation->holder;
    if (end < array->length) push(evacuation, NULL, end);
    for (int32_t i = start; i < end; i++)
        push_if_chosen(evacuation,
                       (Ref *)((uint8_t *)array + array_offset(evacuation->vm->heap.reference_size, i)));
}

/* The order is HotSpot's, since it decides what fits the survivor regions, and which objects share a region.
 */
static ALWAYS_INLINE void push_references(Evacuation *evacuation, Object *object) {
    Vm *vm = evacuation->vm;
    const Class *class = class_by_id(vm, object->class_id);
    Object *holder = evacuation->holder;
    evacuation->holder = object;
    open_tasks_begin(evacuation->open_tasks, object);
    if (class->element == 'L') {
        push_chunk(evacuation, 0, object->length % CHUNK_LENGTH);
    } else if (class == vm->known.class_class) {
        object_visit_strong(vm, object, push_if_chosen, evacuation);
    } else {
        object_visit_fields_backwards(class, object, push_if_chosen, evacuation);
        Ref *referent = object_referent(vm, object);
        if (referent && (has_become_old(object) || !references_set_aside(&evacuation->references, object)))
            push_if_chosen(evacuation, referent);
    }
    open_tasks_count(vm, evacuation->open_tasks, object, -1);
    evacuation->holder = holder;
}

static ALWAYS_INLINE void follow(Evacuation *evacuation, Ref *place) {
    const HeapRegion *region = chosen_region_of(evacuation, *place);
    Object *object = object_at(evacuation->vm, *place);
    if (!region) return;
    if (object->is_forwarded) {
        *place = object->forward;
    } else if (!object->is_marked) {
        *place = evacuate(evacuation, region, object);
        push_references(evacuation, object_at(evacuation->vm, *place));
    }
}

/* The newest task goes first, so copying is depth first. */
static void perform_tasks_above(Evacuation *evacuation, size_t height) {
    while (evacuation->height > height) {
        Task task = evacuation->stack[--evacuation->height];
        Object *holder = evacuation->holder = object_at(evacuation->vm, task.holder);
        if (task.place) {
            follow(evacuation, task.place);
            if (has_become_old(holder)) remember(evacuation, task.place);
        } else {
            push_chunk(evacuation, task.next_index, task.next_index + CHUNK_LENGTH);
        }
        open_tasks_count(evacuation->vm, evacuation->open_tasks, holder, -1);
    }
}

/* For a root, or else a reference of an old object. Like HotSpot, it does not let the stack grow tall. */
static void follow_from(Evacuation *evacuation, Object *holder, Ref *place) {
    enum { USUAL_HEIGHT = 64 };
    evacuation->holder = holder;
    follow(evacuation, place);
    if (holder) remember(evacuation, place);
    if (evacuation->height > 2 * USUAL_HEIGHT + 1) perform_tasks_above(evacuation, USUAL_HEIGHT);
}

static void follow_root(void *context, Ref *place) {
    if (chosen_region_of(context, *place)) follow_from(context, NULL, place);
}

static void keep_alive(void *context, Ref *place) {
    follow_root(context, place);
    perform_tasks_above(context, 0);
}

/* ---- The collection set ---- */

static void choose(Evacuation *evacuation, HeapRegion *region) {
    region->is_chosen = true;
    region->is_candidate = false;
    g1_note_change(evacuation->g1, region);
    g_ptr_array_add(evacuation->chosen, region);
}

/* A humongous object can be freed by the way, if it refers to nothing and few cards may refer to it. */
static bool may_be_reclaimed(const Evacuation *evacuation, HeapRegion *region) {
    enum { MOST_CARDS_PER_MB = 8 };
    G1 *g1 = evacuation->g1;
    if (region->remembered && !g1_holds_array_of_numbers(evacuation->vm, region))
        g1_keep_remembered_set(g1, region, false);
    return g1->options->g1.reclaims_eagerly && region->remembered && !region->is_rebuilding &&
           g_hash_table_size(region->remembered) <= MOST_CARDS_PER_MB * MAX(g1->region_size / MB, 1);
}

static void choose_collection_set(Evacuation *evacuation, CollectionKind kind) {
    G1 *g1 = evacuation->g1;
    FOR_EACH_REGION(g1, region) {
        RegionNotes *notes = g1_notes(g1, region);
        notes->survived_bytes = 0;
        notes->has_failed = false;
        notes->is_reached = region->kind != REGION_HUMONGOUS || !may_be_reclaimed(evacuation, region);
        if (region->kind == REGION_EDEN || region->kind == REGION_SURVIVOR) choose(evacuation, region);
    }
    GPtrArray *candidates = g1->policy.candidates;
    for (uint32_t count = kind == COLLECTION_MIXED ? g1_count_old_regions(g1) : 0; count > 0; count--) {
        HeapRegion *best = g_ptr_array_steal_index(candidates, candidates->len - 1);
        g1_take_region_step(evacuation->thread, best, REGION_IS_CHOSEN);
        choose(evacuation, best);
    }
    FOR_EACH_REGION(g1, region) {
        if (region->space.has_cards && !region->is_chosen)
            g_array_append_val(evacuation->old_parts, region->space);
    }
}

/* ---- Cards ---- */

/* Makes the cards of the set dirty. Their scan fills it again with those that still belong there. */
static void merge_remembered_set(Evacuation *evacuation, HeapRegion *region) {
    Vm *vm = evacuation->vm;
    if (g_hash_table_size(region->remembered) == 0) return;
    g1_take_region_step(evacuation->thread, region, REGION_IS_MERGED);
    gc_charge(vm, (uint64_t)g_hash_table_size(region->remembered) * COST_OF_REMEMBERING);
    GHashTableIter cards;
    g_hash_table_iter_init(&cards, region->remembered);
    for (void *card; g_hash_table_iter_next(&cards, &card, NULL);) {
        uint8_t *start = evacuation->regions.bottom + (size_t)GPOINTER_TO_UINT(card) * CARD_SIZE;
        card_table_dirty(&vm->heap.cards, start);
        if (vm->tracer.is_on) trace_cards(vm, start, start + CARD_SIZE);
    }
    g1_keep_remembered_set(evacuation->g1, region, true);
}

/* A run of dirty cards, as far as it lies in one region. */
typedef struct {
    uint8_t *first_object, *start, *end;
} DirtyRun;

static void find_dirty_runs(const CardTable *cards, const Space *part, GArray *runs) {
    uint8_t *top = part->top;
    if (top == part->bottom) return;
    CardRun run = {.first = card_of(cards, top - 1) + 1};
    while (cards_find_dirty_run(cards, card_of(cards, part->bottom), &run)) {
        uint8_t *start = MAX(card_start(cards, run.first), part->bottom);
        DirtyRun found = {start == part->bottom ? start : card_table_first_object(cards, run.first), start,
                          MIN(card_start(cards, run.end), top)};
        g_array_append_val(runs, found);
    }
}

typedef struct {
    Object *holder;
    Ref *place;
} CardedReference;

typedef struct {
    Object *holder;
    GArray *found; /* of CardedReference */
} CardScan;

static void note_carded(void *context, Ref *place) {
    CardScan *scan = context;
    if (*place) g_array_append_vals(scan->found, &(CardedReference){scan->holder, place}, 1);
}

/* HotSpot pushes these too, so the last is followed first. */
static void scan_dirty_run(Evacuation *evacuation, DirtyRun run, GArray *found) {
    CardScan scan = {.found = found};
    cards_visit(evacuation->vm, run.first_object, run.start, run.end, &scan.holder, note_carded, &scan);
    while (found->len > 0) {
        CardedReference last = g_array_index(found, CardedReference, --found->len);
        follow_from(evacuation, last.holder, last.place);
    }
}

static void scan_dirty_runs(Evacuation *evacuation, const GArray *runs) {
    Vm *vm = evacuation->vm;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(CardedReference));
    for (guint i = 0; i < runs->len; i++) {
        DirtyRun run = g_array_index(runs, DirtyRun, i);
        bool is_in_heap = run.start >= evacuation->regions.bottom;
        if (is_in_heap && cards_concern_program(vm, run.first_object, run.end)) {
            uint32_t first = regions_card(&evacuation->regions, run.start);
            GcCardsEvent step = {.first = first,
                                 .count = regions_card(&evacuation->regions, run.end - 1) + 1 - first};
            step_take(evacuation->thread, &(Event){EVENT_GC_CARDS, .gc_cards = step});
        }
        card_table_set_range(&vm->heap.cards, run.start, run.end, false);
        scan_dirty_run(evacuation, run, found);
        if (is_in_heap && vm->tracer.is_on) trace_cards(vm, run.start, run.end);
    }
}

/* A scale model's static fields are there. */
static void scan_runtime_region(Evacuation *evacuation) {
    const Heap *heap = &evacuation->vm->heap;
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(DirtyRun));
    find_dirty_runs(&heap->cards, &heap->spaces[SPACE_RUNTIME], runs);
    scan_dirty_runs(evacuation, runs);
}

/* All runs are found before any is cleaned, since tiny regions share a card. */
static void scan_old_regions(Evacuation *evacuation) {
    Vm *vm = evacuation->vm;
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(DirtyRun));
    if (vm->tracer.is_on) trace_cards(vm, evacuation->regions.bottom, vm->heap.regions.carded_end);
    for (guint i = 0; i < evacuation->old_parts->len; i++)
        find_dirty_runs(&vm->heap.cards, &g_array_index(evacuation->old_parts, Space, i), runs);
    scan_dirty_runs(evacuation, runs);
}

/* ---- Freeing ---- */

static void reclaim_humongous(Evacuation *evacuation) {
    G1 *g1 = evacuation->g1;
    FOR_EACH_REGION(g1, region) {
        if (region->kind != REGION_HUMONGOUS || g1_notes(g1, region)->is_reached) continue;
        g1_take_region_step(evacuation->thread, region, REGION_IS_RECLAIMED);
        g1->policy.old_growth -= MIN(space_capacity(&region->space), g1->policy.old_growth);
        g1_free_region(evacuation->vm, region);
        g1_sum_spaces(g1);
    }
}

static bool is_stranded(const Vm *vm, Ref object) {
    return object_at(vm, object)->is_marked;
}

/* The region becomes old as it is, with fillers for all that has left it or died. */
static void retain_failed(Vm *vm, HeapRegion *region) {
    G1 *g1 = g1_of(&vm->heap);
    Space *space = &region->space;
    g1_scrub(vm, space, space->top, is_stranded);
    g1_set_kind(g1, region, REGION_OLD);
    g1_keep_remembered_set(g1, region, false);
    region->is_chosen = false;
    region->marked_bytes = 0;
    region->mark_top = space->bottom;
    for (uint8_t *at = space->bottom; at < space->top; at += object_size(vm, (Object *)at)) {
        Object *object = (Object *)at;
        if (!object->is_marked) continue;
        object->is_marked = false;
        object->placement = PLACED_STRANDED;
        if (vm->tracer.is_on) trace_moved(vm, object_ref(vm, object));
    }
}

static void free_collection_set(Evacuation *evacuation) {
    G1 *g1 = evacuation->g1;
    for (guint i = 0; i < evacuation->chosen->len; i++) {
        HeapRegion *region = evacuation->chosen->pdata[i];
        (g1_notes(g1, region)->has_failed ? retain_failed : g1_free_region)(evacuation->vm, region);
    }
    g_ptr_array_set_size(g1->eden, 0);
    g_ptr_array_unref(g1->survivors);
    g1->survivors = evacuation->to_survivor.taken;
    g_ptr_array_unref(evacuation->to_old.taken);
    g1->current_eden = g1->retained_eden = NULL;
    g1->retained_old = evacuation->to_old.region;
}

/* ---- The pause ---- */

static void copy_live_objects(Evacuation *evacuation) {
    Thread *thread = evacuation->thread;
    Vm *vm = evacuation->vm;
    G1 *g1 = evacuation->g1;
    uint64_t start = vm->heap.gc_work;
    g1_log_evacuation_part(vm, "Pre Evacuate Collection Set", 0);
    references_begin(&evacuation->references);
    work_list_begin(vm, WORK_STACK);
    step_take_phase(thread, GC_PHASE_ROOTS);
    roots_visit(vm, follow_root, evacuation);
    scan_runtime_region(evacuation);

    step_take_phase(thread, GC_PHASE_CARDS);
    uint64_t before_merging = vm->heap.gc_work;
    FOR_EACH_REGION(g1, region) {
        bool is_in_doubt = region->kind == REGION_HUMONGOUS && !g1_notes(g1, region)->is_reached;
        if (region->is_chosen || is_in_doubt) merge_remembered_set(evacuation, region);
    }
    int64_t merging = gc_time_since(vm, before_merging);
    g1_log_evacuation_part(vm, "Merge Heap Roots", merging);
    scan_old_regions(evacuation);

    step_take_phase(thread, GC_PHASE_COPIES);
    perform_tasks_above(evacuation, 0);
    references_process(&evacuation->references);
    destination_close(&evacuation->to_survivor);
    destination_close(&evacuation->to_old);
    string_pool_sweep(&vm->string_pool, is_reached, evacuation);
    g1_log_evacuation_part(vm, "Evacuate Collection Set", gc_time_since(vm, start) - merging);

    size_t copied_bytes = 0;
    for (guint i = 0; i < evacuation->chosen->len; i++)
        copied_bytes += g1_notes(g1, evacuation->chosen->pdata[i])->survived_bytes;
    g1_learn_survival(g1, copied_bytes, gc_time_since(vm, start));
}

void g1_evacuate(Safepoint *safepoint, CollectionKind kind) {
    Thread *thread = safepoint->thread;
    Vm *vm = thread->vm;
    G1 *g1 = g1_of(&vm->heap);
    Policy *policy = &g1->policy;
    bool starts_cycle = kind == COLLECTION_CONCURRENT_START;
    g1_begin_pause(safepoint, (Collection){.kind = kind,
                                           .phases = PHASE_BIT(ROOTS) | PHASE_BIT(CARDS) | PHASE_BIT(COPIES) |
                                                     (starts_cycle ? PHASE_BIT(MARK) : 0)});
    g1_log_workers(vm, "evacuation");
    gc_log_threshold(vm, policy->desired_survivor_size, policy->tenuring_threshold);
    g1->survivor_limit =
        MIN(policy->most_survivors, g1->counts[REGION_FREE] + g1->counts[REGION_UNCOMMITTED]);
    memset(policy->bytes_by_age, 0, sizeof policy->bytes_by_age);
    if (starts_cycle) g1_cycle_prepare(vm);

    Evacuation evacuation = {thread,
                             vm,
                             g1,
                             vm->heap.regions,
                             destination_open(vm, REGION_SURVIVOR, NULL, g1->survivor_limit),
                             destination_open(vm, REGION_OLD, g1->retained_old, UINT32_MAX),
                             g_ptr_array_new(),
                             .old_parts = g_array_new(false, false, sizeof(Space)),
                             .open_tasks = open_tasks_new(vm)};
    evacuation.references = (References){.thread = thread,
                                         .vm = vm,
                                         .collector = &evacuation,
                                         .is_reached = is_reached,
                                         .keep_alive = keep_alive};
    choose_collection_set(&evacuation, kind);
    copy_live_objects(&evacuation);
    g_free(evacuation.stack);
    g_clear_pointer(&evacuation.open_tasks, g_hash_table_unref);

    uint64_t after_copying = vm->heap.gc_work;
    reclaim_humongous(&evacuation);
    /* Eager reclaim may have brought Old back under the threshold, and then the cycle is undone. */
    bool marks = starts_cycle &&
                 (safepoint->cause != CAUSE_HUMONGOUS || evacuation.has_failed || g1_needs_cycle(g1, 0));
    if (marks) g1_cycle_mark_roots(thread);
    summary_take_step(
        thread, (Event){EVENT_GC_FINISH, .gc_finish = {.folded_bytes = evacuation.folded_stranded_bytes}});
    free_collection_set(&evacuation);
    g_ptr_array_unref(evacuation.chosen); /* now, since the VM may halt at the end of the pause */
    g_array_unref(evacuation.old_parts);
    g1_log_evacuation_end(vm, gc_time_since(vm, after_copying), evacuation.has_failed);
    safepoint->pause.has_failed = evacuation.has_failed;
    g1_review_pause(safepoint);
    if (starts_cycle) g1_cycle_launch(thread);
    g1_end_pause(safepoint);
    if (starts_cycle) g1_log_cycle_start(vm);
}
