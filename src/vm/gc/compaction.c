/* Sliding compaction, once marking is over: compute new addresses, adjust pointers, move. */
#include "vm/gc/shared.h"

/* A live object. Its new address takes the place of its number until it has moved. */
typedef struct {
    Ref ref;
    ObjectId number;
} Survivor;

/* Spaces that are compacted together: their survivors fill the first, then the second, and so on. */
typedef struct {
    Thread *thread;
    Vm *vm;
    Space *const *spaces;  /* ends with NULL */
    const Space *into;     /* if they are regions, the space that they will belong to */
    Space *const *target;  /* while addresses are computed */
    Space *last_filled;    /* while objects move */
    uint8_t *next;         /* where the next survivor goes */
    const uint8_t *end;    /* of the room in the target */
    size_t dead_allowance; /* garbage that may stay at the bottom, to save moving all that lies above it */
    const CompactionSummary *summary; /* may be NULL */
    void *context;                    /* of that */
    GArray *dead_runs;                /* of Bytes: the garbage that does stay */
    Survivor *survivors;
    size_t survivor_count, survivor_capacity;
} Compaction;

static bool takes_step(Compaction *compaction, ObjectId number) {
    return !object_is_folded(compaction->vm, number) && !step_passes(&compaction->vm->tracer);
}

/* The space that the viewer is told of. */
static const Space *space_for(const Compaction *compaction, const Space *part) {
    return compaction->into ? compaction->into : part;
}

/* ---- Phase 2 ---- */

static void add_survivor(Compaction *compaction, Survivor survivor) {
    if (compaction->survivor_count == compaction->survivor_capacity) {
        compaction->survivor_capacity = 2 * compaction->survivor_capacity + 1;
        compaction->survivors = g_renew(Survivor, compaction->survivors, compaction->survivor_capacity);
    }
    compaction->survivors[compaction->survivor_count++] = survivor;
}

static void fill_next(Compaction *compaction, Space *const *target) {
    assert(*target); /* an object fits into its own space, at the latest */
    compaction->target = target;
    compaction->next = (*target)->bottom;
    compaction->end = compaction->summary ? compaction->summary->ends[(*target)->id] : (*target)->end;
}

static void assign_address(Compaction *compaction, Object *object, size_t size) {
    while (size > (size_t)(compaction->end - compaction->next)) fill_next(compaction, compaction->target + 1);
    if (compaction->next != (uint8_t *)object && !compaction->summary &&
        takes_step(compaction, object->number)) {
        const Space *to = space_for(compaction, *compaction->target);
        GcForwardEvent event = {
            .object = object->number, .to = to->id, .offset = space_offset(to, compaction->next)};
        summary_take_step(compaction->thread, (Event){EVENT_GC_FORWARD, .gc_forward = event});
    }
    gc_charge_for(compaction->vm, object->number, COST_OF_FORWARD);
    add_survivor(compaction, (Survivor){object_ref(compaction->vm, object), object->number});
    object->is_forwarded = true;
    object->forward = object_ref(compaction->vm, compaction->next);
    compaction->next += size;
}

static void pass_dead_run(Compaction *compaction, Bytes run) {
    if (compaction->summary)
        run.size = MIN(run.size, (size_t)MAX(compaction->summary->dense_prefix_end - run.data, 0));
    if (run.size > compaction->dead_allowance || run.size < FILLER_ROOM) {
        compaction->dead_allowance = 0;
        return;
    }
    compaction->dead_allowance -= run.size;
    compaction->next += run.size;
    g_array_append_val(compaction->dead_runs, run);
}

static void compute_addresses(Compaction *compaction) {
    Vm *vm = compaction->vm;
    fill_next(compaction, compaction->spaces);
    compaction->dead_runs = g_array_new(FALSE, FALSE, sizeof(Bytes));
    for (Space *const *space = compaction->spaces; *space; space++) {
        for (uint8_t *at = (*space)->bottom, *top = (*space)->top; at < top;) {
            uint8_t *start = at;
            if (((Object *)start)->is_marked) {
                at += object_size(vm, (Object *)at);
                assign_address(compaction, (Object *)start, (size_t)(at - start));
            } else {
                while (at < top && !((Object *)at)->is_marked) at += object_size(vm, (Object *)at);
                pass_dead_run(compaction, (Bytes){start, (size_t)(at - start)});
            }
        }
        compaction->dead_allowance = 0;
    }
}

/* ---- Phase 3 ---- */

typedef struct {
    Vm *vm;
    uint32_t count; /* of the references that have changed, but for those into the runtime region */
} Adjustment;

static inline void adjust(void *context, Ref *place) {
    Adjustment *adjustment = context;
    Object *object = object_at(adjustment->vm, *place);
    if (!*place || !object->is_forwarded || object->forward == *place) return;
    *place = object->forward;
    adjustment->count += !space_holds(&adjustment->vm->heap.spaces[SPACE_RUNTIME], object);
}

static void announce_adjustment(Compaction *compaction, ObjectId number, const Adjustment *adjustment) {
    if (adjustment->count == 0 || compaction->summary || !takes_step(compaction, number)) return;
    summary_take_step(compaction->thread,
                      (Event){EVENT_GC_ADJUST, .gc_adjust = {.object = number, .count = adjustment->count}});
}

static void adjust_roots(Compaction *compaction) {
    Adjustment adjustment = {compaction->vm, 0};
    roots_visit(compaction->vm, adjust, &adjustment);
    announce_adjustment(compaction, 0, &adjustment);
    string_pool_visit(&compaction->vm->string_pool, adjust, &adjustment);
}

static void adjust_survivors(Compaction *compaction) {
    for (size_t i = 0; i < compaction->survivor_count; i++) {
        Survivor survivor = compaction->survivors[i];
        Adjustment adjustment = {compaction->vm, 0};
        Object *object = object_at(compaction->vm, survivor.ref);
        gc_charge_for(compaction->vm, survivor.number, COST_OF_ADJUST);
        object_visit_all(compaction->vm, object, adjust, &adjustment);
        announce_adjustment(compaction, survivor.number, &adjustment);
    }
}

/* ---- Phase 4 ---- */

static Space *part_holding(Heap *heap, const void *address) {
    HeapRegion *region = regions_find(&heap->regions, address);
    return region ? &region->space : &heap->spaces[heap_space_of(heap, address)->id];
}

static void move_survivor(Compaction *compaction, SpaceId source, Survivor survivor) {
    Vm *vm = compaction->vm;
    Object *object = object_at(vm, survivor.ref), *target = object_at(vm, object->forward);
    size_t size = object_size(vm, object);
    Space *space = compaction->last_filled;
    if (!space_holds(space, target)) space = part_holding(&vm->heap, target);
    compaction->last_filled = space;
    if (compaction->summary) compaction->summary->before_move(compaction->context, (uint8_t *)target);
    /* HotSpot overwrites the mark word, age and all, unless a hash or a lock makes it worth saving. */
    bool keeps_age = compaction->summary || object->is_hashed || object->has_monitor || object->is_inflated;
    uint32_t old_age = object->age, age = keeps_age ? old_age : 0;
    if (target != object && takes_step(compaction, survivor.number)) {
        GcMoveEvent move = {.object = survivor.number,
                            .to = space->id,
                            .offset = space_offset(space_for(compaction, space), target),
                            .new_age = age,
                            .reason = PLACED_COMPACTED};
        summary_take_step(compaction->thread, (Event){EVENT_GC_MOVE, .gc_move = move});
    }
    gc_charge_for(vm, survivor.number,
                  COST_OF_FORWARD + (target != object ? size / BYTES_COPIED_PER_NANOSECOND : 0));
    if (target != object) object_move(target, object, size);
    target->number = survivor.number;
    target->is_forwarded = target->is_marked = false;
    target->age = age;
    if (space->id != source) target->placement = PLACED_COMPACTED;
    compaction->next =
        MAX(space == compaction->spaces[0] ? compaction->next : space->bottom, (uint8_t *)target + size);
    space->top = MAX(space->top, compaction->next);
    if (space->has_cards) card_table_note_object(&vm->heap.cards, (uint8_t *)target, size);
    if (vm->tracer.is_on && (target != object || age != old_age || space->id != source))
        trace_moved(vm, object_ref(vm, target));
}

static void clear_away_dead(Compaction *compaction) {
    Vm *vm = compaction->vm;
    for (Space *const *space = compaction->spaces; *space && vm->tracer.is_on; space++)
        trace_freed(vm, *space);
    compaction->next = compaction->spaces[0]->bottom;
    for (guint i = 0; i < compaction->dead_runs->len; i++) {
        Bytes run = g_array_index(compaction->dead_runs, Bytes, i);
        object_make_filler(vm, (uint8_t *)run.data, run.size);
        card_table_note_object(&vm->heap.cards, run.data, run.size);
        compaction->next = (uint8_t *)run.data + run.size;
    }
    g_array_unref(compaction->dead_runs);
}

static void move_survivors(Compaction *compaction) {
    clear_away_dead(compaction);
    const Survivor *survivors = compaction->survivors;
    size_t next = 0;
    compaction->last_filled = compaction->spaces[0];
    for (Space *const *space = compaction->spaces; *space; space++) {
        SpaceId source = (*space)->id;
        (*space)->id = space_for(compaction, *space)->id;
        (*space)->has_cards = space_for(compaction, *space)->has_cards;
        for (; next < compaction->survivor_count &&
               space_holds(*space, object_at(compaction->vm, survivors[next].ref));
             next++) {
            move_survivor(compaction, source, survivors[next]);
        }
        (*space)->top = *space == compaction->last_filled ? compaction->next : (*space)->bottom;
    }
    g_free(compaction->survivors);
}

/* ---- All of them together ---- */

static void compact_all(Thread *thread, Compaction *all, size_t count,
                        void (*begin_phase)(void *context, GcPhase phase), void *context) {
    Vm *vm = thread->vm;
    Compaction runtime = {thread, vm, .spaces = (Space *[]){&vm->heap.spaces[SPACE_RUNTIME], NULL}};
    begin_phase(context, GC_PHASE_ADDRESSES);
    for (size_t i = 0; i < count; i++) compute_addresses(&all[i]);
    compute_addresses(&runtime);

    begin_phase(context, GC_PHASE_ADJUST);
    adjust_roots(&runtime);
    for (size_t i = 0; i < count; i++) adjust_survivors(&all[i]);
    adjust_survivors(&runtime);

    begin_phase(context, GC_PHASE_MOVE);
    move_survivors(&runtime);
    for (size_t i = 0; i < count; i++) move_survivors(&all[i]);
}

void compact_heap(Thread *thread, Space *const *spaces, size_t dead_allowance,
                  void (*begin_phase)(void *context, GcPhase phase), void *context) {
    compact_all(thread, &(Compaction){thread, thread->vm, spaces, .dead_allowance = dead_allowance}, 1,
                begin_phase, context);
}

void compact_as_summarised(Thread *thread, Space *const *spaces, const CompactionSummary *summary,
                           void (*begin_phase)(void *context, GcPhase phase), void *context) {
    Compaction all = {
        thread, thread->vm, spaces, .dead_allowance = SIZE_MAX, .summary = summary, .context = context};
    compact_all(thread, &all, 1, begin_phase, context);
}

/* A pinned region is compacted by itself, with all its garbage allowed to stay. */
void compact_regions(Thread *thread, Space *const *moving, Space *const *pinned,
                     void (*begin_phase)(void *context, GcPhase phase), void *context) {
    Vm *vm = thread->vm;
    size_t count = 0;
    while (pinned[count]) count++;
    g_autofree Compaction *all = g_new(Compaction, count + 1);
    g_autofree Space **lists = g_new0(Space *, 2 * count);
    for (size_t i = 0; i < count; i++) {
        lists[2 * i] = pinned[i];
        all[i] = (Compaction){thread, vm, &lists[2 * i], vm->heap.tenured, .dead_allowance = SIZE_MAX};
    }
    if (*moving) all[count++] = (Compaction){thread, vm, moving, .into = vm->heap.tenured};
    compact_all(thread, all, count, begin_phase, context);
}

void compaction_reset_cards(Heap *heap, const Space *space) {
    bool has_young = heap->regions.count > 0; /* or any region that is collected by itself */
    for (const Space *each = heap->spaces; each->role != ROLE_RUNTIME; each++)
        has_young |= !each->has_cards && space_used(each) > 0;
    card_table_set_range(&heap->cards, space->bottom, space->end, false);
    card_table_set_range(&heap->cards, space->bottom, space->top, has_young);
}

void compact_runtime_region(Thread *thread) {
    Vm *vm = thread->vm;
    Compaction runtime = {thread, vm, .spaces = (Space *[]){&vm->heap.spaces[SPACE_RUNTIME], NULL}};

    compute_addresses(&runtime);
    adjust_roots(&runtime);
    adjust_survivors(&runtime);
    roots_visit_heap(vm, adjust, &(Adjustment){vm, 0});
    move_survivors(&runtime);
    compaction_reset_cards(&vm->heap, &vm->heap.spaces[SPACE_RUNTIME]);
}
