/* What a lesson shows by turning the write barrier off: a live object that marking will never find.
 *
 * A real collector could not know. This looks ahead, by doing the rest of the marking on the side. */
#include "vm/gc/g1/marking.h"

typedef struct {
    const Marking *marking;
    uint8_t *seen;
    GArray *pending;         /* of Ref */
    const uint8_t *findable; /* in the second search, what the first has seen */
    Ref holder;              /* 0 among the roots */
    bool is_over;
    Ref lost, lost_holder;
} Search;

static void add(Search *search, Ref ref) {
    if (!ref || bit_is_set(search->seen, ref)) return;
    bit_set(search->seen, ref);
    g_array_append_val(search->pending, ref);
}

static void add_all(Search *search, const GArray *refs) {
    for (guint i = 0; i < refs->len; i++) add(search, g_array_index(refs, Ref, i));
}

static void add_if_white(void *context, Ref *place) {
    Search *search = context;
    if (marking_is_white(search->marking, *place)) add(search, *place);
}

/* All that the marker can still come to, if the program changes nothing more. */
static void search_findable(Search *search) {
    const Marking *marking = search->marking;
    Vm *vm = marking->vm;
    add_all(search, marking->grey);
    for (guint i = 0; i < marking->queue->len; i++)
        add_if_white(search, &g_array_index(marking->queue, Ref, i));
    if (marking->holder) add(search, object_ref(vm, marking->holder));
    for (guint i = 0; vm->heap.cycle.phase == CYCLE_ROOT_REGIONS && i < marking->root_regions->len; i++) {
        Bytes bytes = g_array_index(marking->root_regions, Bytes, i);
        for (const uint8_t *at = bytes.data; at < bytes.data + bytes.size;
             at += object_size(vm, (const Object *)at))
            add(search, object_ref(vm, at));
    }
    for (guint i = 0; i < vm->heap.roots->len; i++) {
        const Root *root = &g_array_index(vm->heap.roots, Root, i);
        if (root->owner) add_if_white(search, root->place);
    }
    for (guint i = 0; i < search->pending->len; i++)
        object_visit_all(vm, object_at(vm, g_array_index(search->pending, Ref, i)), add_if_white, search);
}

static void look_at(void *context, Ref *place) {
    Search *search = context;
    if (!marking_is_white(search->marking, *place) || bit_is_set(search->findable, *place)) {
        add(search, *place);
    } else if ((search->holder || search->is_over) && !search->lost_holder) {
        search->lost = *place;
        search->lost_holder = search->holder;
    }
}

/* All that the program can reach, up to the objects that the marker cannot. */
static void search_alive(Search *search) {
    Vm *vm = search->marking->vm;
    roots_visit(vm, look_at, search);
    for (guint i = 0; i < search->pending->len; i++) {
        search->holder = g_array_index(search->pending, Ref, i);
        object_visit_strong(vm, object_at(vm, search->holder), look_at, search);
    }
}

void marking_check_for_loss(Marking *marking, bool is_over) {
    Vm *vm = marking->vm;
    marking->has_stored = false;
    Search findable = {marking, bits_new(vm), .pending = g_array_new(false, false, sizeof(Ref))};
    search_findable(&findable);
    Search alive = {marking, bits_new(vm), g_array_set_size(findable.pending, 0), findable.seen,
                    .is_over = is_over};
    search_alive(&alive);
    g_free(findable.seen);
    g_free(alive.seen);
    g_array_unref(alive.pending);
    if (!alive.lost) return;
    vm->heap.cycle.lost = object_number(vm, alive.lost);
    vm->heap.cycle.holder = object_number(vm, alive.lost_holder);
    if (vm->tracer.is_on) trace_cycle(vm, 0);
    vm_halt(marking->thread, END_OBJECT_LOST, 1);
}
