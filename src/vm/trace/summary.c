#include "vm/trace/summary.h"

#include "vm/heap/roots.h"
#include "vm/trace/describe.h"

enum {
    MOST_SAMPLED = 2000,
    FIRST_ELEMENTS = 100, /* an array is drawn by its two ends */
    LAST_ELEMENTS = 8,
};

static Summary *summary_of(Vm *vm) {
    return &vm->tracer.summary;
}

void summary_clear(Summary *summary) {
    g_clear_pointer(&summary->described, g_hash_table_unref);
    *summary = (Summary){0};
}

/* Numbers wrap around. */
static bool is_new(const Vm *vm, ObjectId id) {
    ObjectId last_old = vm->tracer.summary.last_old;
    return ((id - last_old - 1) & ~RUNTIME_OBJECT_BIT) <
           ((vm->heap.next_number - last_old) & ~RUNTIME_OBJECT_BIT);
}

bool summary_hides_slowly(const Vm *vm, ObjectId id) {
    const Summary *summary = &vm->tracer.summary;
    if (!id || id & RUNTIME_OBJECT_BIT) return false;
    return summary->has_overflowed ||
           !(is_new(vm, id) || g_hash_table_contains(summary->described, GUINT_TO_POINTER(id)));
}

static void ask_for_keyframe(Vm *vm) {
    vm->tracer.next_keyframe = vm->tracer.hop_deadline = 0;
}

void summary_count(Vm *vm, int change) {
    Summary *summary = summary_of(vm);
    summary->room -= change;
    if (summary->room >= 0) return;
    summary->is_on = summary->has_overflowed = true;
    ask_for_keyframe(vm);
}

/* ---- Sets of objects ---- */

/* A bit for each Ref. */
typedef struct {
    Vm *vm;
    uint8_t *bits;
    GArray *pending; /* of Ref: members whose references have yet to be followed */
    int64_t room;
} Set;

static Set set_new(Vm *vm) {
    return (Set){vm, g_malloc0(vm->heap.reserved / WORD_SIZE / CHAR_BIT + 1),
                 g_array_new(false, false, sizeof(Ref)), INT64_MAX};
}

static void set_clear(Set *set) {
    g_free(set->bits);
    g_array_unref(set->pending);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Set, set_clear)

static inline bool set_has(const Set *set, Ref ref) {
    return set->bits[ref / CHAR_BIT] & 1 << ref % CHAR_BIT;
}

static bool has_references(const Class *class) {
    return class->reference_count || class->element == 'L' || class->strength != STRENGTH_STRONG;
}

static inline void set_add(void *context, Ref *place) {
    Set *set = context;
    Ref ref = *place;
    if (!ref || set_has(set, ref)) return;
    set->bits[ref / CHAR_BIT] |= 1 << ref % CHAR_BIT;
    set->room -= !object_is_runtime(object_at(set->vm, ref));
    if (has_references(class_of(set->vm, ref))) g_array_append_val(set->pending, ref);
}

static void find_live(Set *live) {
    roots_visit(live->vm, set_add, live);
    while (live->pending->len > 0) {
        Ref ref = g_array_index(live->pending, Ref, --live->pending->len);
        object_visit_all(live->vm, object_at(live->vm, ref), set_add, live);
    }
}

/* ---- The sample ---- */

/* Without its bytes a String has no text to show. */
static void add_while_there_is_room(void *context, Ref *place) {
    Set *sample = context;
    Vm *vm = sample->vm;
    if (!*place || (sample->room <= 0 && !object_is_runtime(object_at(vm, *place)))) return;
    set_add(sample, place);
    if (class_of(vm, *place) == vm->known.string)
        object_visit_all(vm, object_at(vm, *place), set_add, sample);
}

static void add_ends_of_array(Set *sample, Ref array) {
    Vm *vm = sample->vm;
    int32_t end = MIN(array_length(vm, array), (int32_t)(ABRIDGED_SIZE / sizeof(Ref)));
    while (end > 0 && !array_get_ref(vm, array, end - 1)) end--;
    for (int32_t i = 0; i < end; i = i + 1 == FIRST_ELEMENTS ? MAX(i + 1, end - LAST_ELEMENTS) : i + 1)
        add_while_there_is_room(sample, &(Ref){array_get_ref(vm, array, i)});
}

/* The viewer learns how far a TLAB is used from the last object in it. */
static void add_last_of_tlab(Set *sample, const Space *buffer) {
    Ref last = 0;
    for (uint8_t *at = buffer->bottom; at < buffer->top; at += object_size(sample->vm, (Object *)at))
        last = object_ref(sample->vm, at);
    set_add(sample, &last);
}

/* Breadth first, so that each has its path from a root. All that other events name is there. */
static void choose_sample(Set *sample) {
    Vm *vm = sample->vm;
    roots_visit(vm, set_add, sample);
    sample->room = MIN(MOST_SAMPLED, vm->options.max_objects / 4);
    for (guint i = 0; i < sample->pending->len; i++) {
        Ref ref = g_array_index(sample->pending, Ref, i);
        if (class_of(vm, ref)->element && !object_is_runtime(object_at(vm, ref))) {
            add_ends_of_array(sample, ref);
        } else {
            object_visit_all(vm, object_at(vm, ref), add_while_there_is_room, sample);
        }
    }
    for (const GList *link = vm->scheduler.threads.head; link; link = link->next)
        add_last_of_tlab(sample, &((const Thread *)link->data)->tlab.buffer);
}

/* ---- Counting ---- */

static guint hash_row(const void *item) {
    const CensusEvent *row = item;
    return (row->class_id * 31 + row->site.method) * 31 + row->site.pc;
}

static gboolean are_rows_equal(const void *left, const void *right) {
    const CensusEvent *a = left, *b = right;
    return a->class_id == b->class_id && a->site.method == b->site.method && a->site.pc == b->site.pc;
}

typedef struct {
    SummaryEvent event;
    uint64_t bytes_by_age[MAX_AGE + 1];
} SpaceSummary;

static void count_in(SpaceSummary *summary, const Object *object, size_t size) {
    summary->event.count++;
    summary->bytes_by_age[object->age] += size;
}

static void send_summary(Vm *vm, const SpaceSummary *summary) {
    tail_add(vm, summary->bytes_by_age, sizeof summary->bytes_by_age);
    describe_send(vm, (Event){EVENT_SUMMARY, .summary = summary->event});
}

static void send_row(void *row, G_GNUC_UNUSED void *value, void *context) {
    Vm *vm = context;
    const CensusEvent *census = row;
    if (census->site.method) describe_method(vm, vm->metaspace.methods->pdata[census->site.method]);
    describe_send(vm, (Event){EVENT_CENSUS, .census = *census});
}

static void summarise_space(Vm *vm, const Space *space, const Set *sample, const Set *live) {
    g_autoptr(GHashTable) rows = g_hash_table_new_full(hash_row, are_rows_equal, g_free, NULL);
    CensusEvent *row = NULL;
    SpaceSummary summary = {.event.space = space->id};
    SpaceWalk walk = {vm, .space = space->id};
    for (const Object *object; (object = space_walk_next(&walk));) {
        Ref ref = object_ref(vm, object);
        size_t size = object_size(vm, object);
        if (!object_is_there(object)) continue;
        if (object_is_runtime(object) || object->has_monitor || set_has(sample, ref)) {
            if (!object_is_runtime(object))
                g_hash_table_add(summary_of(vm)->described, GUINT_TO_POINTER(object->number));
            describe_object(vm, ref);
        } else {
            count_in(&summary, object, size);
        }
        if (object_is_runtime(object) || !set_has(live, ref)) continue;
        CensusEvent wanted = {object->class_id, object_site(vm, ref), space->id,
                              .step = vm->tracer.step_count};
        if (!row || !are_rows_equal(row, &wanted)) row = g_hash_table_lookup(rows, &wanted);
        if (!row) g_hash_table_add(rows, row = g_memdup2(&wanted, sizeof wanted));
        row->count++;
        row->bytes += size;
    }
    if (space->role == ROLE_RUNTIME) return;
    send_summary(vm, &summary);
    g_hash_table_foreach(rows, send_row, vm);
}

/* Counting stops above `most`. Neighbours are mostly alike, and then the next is found without waiting for a
 * class. */
static int64_t count_objects(const Vm *vm, int64_t most) {
    int64_t count = 0;
    ClassId alike = 0;
    size_t size = 0;
    for (const Space *space = NULL; (space = heap_next_part(&vm->heap, space))->id != SPACE_RUNTIME;) {
        for (uint8_t *at = space->bottom; at < space->top && count <= most; at += size) {
            const Object *object = (Object *)at;
            count += object_is_there(object) && !object_is_runtime(object);
            if (object->class_id == alike) continue;
            const Class *class = class_by_id(vm, object->class_id);
            size = object_size(vm, object);
            alike = class->element || class == vm->known.class_class ? 0 : object->class_id;
        }
    }
    return count;
}

bool summary_describe_objects(Vm *vm) {
    Summary *summary = summary_of(vm);
    int64_t most = vm->options.max_objects;
    summary_clear(summary);
    summary->room = most - count_objects(vm, most);
    if (summary->room >= 0) return false;

    *summary = (Summary){.is_on = true,
                         .room = most / 2,
                         .last_old = vm->heap.next_number,
                         .described = g_hash_table_new(NULL, NULL)};
    g_auto(Set) sample = set_new(vm), live = set_new(vm);
    choose_sample(&sample);
    find_live(&live);
    for (SpaceId id = 0; id < SPACE_COUNT && !tracer_has_lost_viewer(&vm->tracer); id++)
        summarise_space(vm, &vm->heap.spaces[id], &sample, &live);
    return true;
}

/* ---- Between keyframes ---- */

static void reveal_one(void *context, Ref *place) {
    Vm *vm = context;
    ObjectId id = object_number(vm, *place);
    if (summary_of(vm)->has_overflowed || !summary_hides_slowly(vm, id)) return;
    g_hash_table_add(summary_of(vm)->described, GUINT_TO_POINTER(id));
    describe_revealed(vm, *place);
    if (class_of(vm, *place) == vm->known.string) object_visit_all(vm, object_at(vm, *place), reveal_one, vm);
}

void summary_reveal(Vm *vm, Ref ref) {
    Summary *summary = summary_of(vm);
    if (!ref || !summary->is_on || summary->has_overflowed) return;
    guint before = g_hash_table_size(summary->described);
    reveal_one(vm, &ref);
    if (!class_of(vm, ref)->element) object_visit_all(vm, object_at(vm, ref), reveal_one, vm);
    /* The step at hand must not lose its objects, so this does not overflow. */
    summary->room -= g_hash_table_size(summary->described) - before;
    if (summary->room < 0) ask_for_keyframe(vm);
}

/* The collector has done its work, but one that copies has yet to empty what it has copied from. */
static void count_again(Vm *vm) {
    for (const Space *space = vm->heap.spaces; space->role != ROLE_RUNTIME; space++) {
        SpaceSummary summary = {.event.space = space->id};
        SpaceWalk walk = {vm, .space = space->id};
        for (const Object *object; (object = space_walk_next(&walk));) {
            if (object_is_there(object) && summary_hides_slowly(vm, object->number))
                count_in(&summary, object, object_size(vm, object));
        }
        send_summary(vm, &summary);
    }
}

static ObjectId summarised_subject(const Vm *vm, const Event *step) {
    ObjectId subjects[2] = {0};
    if (step->type == EVENT_GC_MOVE) subjects[0] = step->gc_move.object;
    if (step->type == EVENT_GC_MARK) subjects[0] = step->gc_mark.object;
    if (step->type == EVENT_GC_FORWARD) subjects[0] = step->gc_forward.object;
    if (step->type == EVENT_GC_ADJUST) subjects[0] = step->gc_adjust.object;
    if (step->type == EVENT_GC_REFERENCE)
        subjects[0] = step->gc_reference.reference, subjects[1] = step->gc_reference.referent;
    return summary_hides_slowly(vm, subjects[0])   ? subjects[0]
           : summary_hides_slowly(vm, subjects[1]) ? subjects[1]
                                                   : 0;
}

void summary_take_step(Thread *thread, Event event) {
    Vm *vm = thread->vm;
    const Summary *summary = summary_of(vm);
    if (vm->tracer.is_on && summary->is_on) {
        ObjectId subject = summarised_subject(vm, &event);
        if (subject) event = (Event){EVENT_GC_SUMMARISED, .gc_summarised = {.object = subject}};
        if (event.type == EVENT_GC_FINISH) {
            count_again(vm);
            event.gc_finish.summarised_moved_bytes = summary->moved_bytes;
            event.gc_finish.summarised_freed_bytes = summary->freed_bytes;
            ask_for_keyframe(vm);
        }
    }
    step_take(thread, &event);
}
