#include "vm/heap/references.h"

#include "vm/heap/roots.h"
#include "vm/runtime/fields.h"
#include "vm/threads/thread.h"

void references_begin(References *references) {
    references->set_aside = g_ptr_array_new();
}

static bool is_soft_but_kept(const References *references, Object *reference) {
    Vm *vm = references->vm;
    /* In a scale model the JDK's own caches take no room from the program, so there is nothing to gain. */
    if (space_holds(&vm->heap.spaces[SPACE_RUNTIME], reference)) return true;
    int64_t idle = static_get(vm, vm->known.soft_reference, "clock").l -
                   field_get(vm, object_ref(vm, reference), "timestamp").l;
    return !references->clears_all_soft &&
           idle <= (int64_t)(vm->heap.free_after_full / MB) * vm->options.heap.soft_milliseconds_per_mb;
}

bool references_set_aside(References *references, Object *reference) {
    Vm *vm = references->vm;
    Ref *referent = object_referent(vm, reference);
    if (!references->set_aside || !*referent || references->is_reached(references->collector, referent))
        return false;
    Strength strength = class_by_id(vm, reference->class_id)->strength;
    if (strength == STRENGTH_SOFT && is_soft_but_kept(references, reference)) return false;
    bool is_being_finalized =
        strength == STRENGTH_FINAL && field_get(vm, object_ref(vm, reference), "next").ref;
    if (is_being_finalized) return false;
    g_ptr_array_add(references->set_aside, reference);
    return true;
}

/* Its referent must not have been reached. */
static bool is_of_program(const Vm *vm, Object *reference) {
    return !object_is_folded(vm, reference->number) &&
           !object_is_runtime(object_at(vm, *object_referent(vm, reference)));
}

static bool has_any_in_doubt(References *references, const GPtrArray *all) {
    for (guint i = 0; i < all->len; i++) {
        if (!references->is_reached(references->collector, object_referent(references->vm, all->pdata[i])) &&
            is_of_program(references->vm, all->pdata[i]))
            return true;
    }
    return false;
}

/* Gives the references of these strengths whose referent has not been reached, and makes them pending. */
static GPtrArray *take_unreached(References *references, GPtrArray *all, Strength strongest,
                                 Strength weakest) {
    Vm *vm = references->vm;
    GPtrArray *unreached = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        Object *reference = all->pdata[i];
        Strength strength = class_by_id(vm, reference->class_id)->strength;
        if (strength < strongest || strength > weakest) continue;
        if (references->is_reached(references->collector, object_referent(vm, reference))) continue;
        g_ptr_array_add(unreached, reference);
        if (is_of_program(vm, reference)) {
            GcReferenceEvent event = {.reference = reference->number,
                                      .referent = object_number(vm, *object_referent(vm, reference)),
                                      .strength = strength};
            summary_take_step(references->thread, (Event){EVENT_GC_REFERENCE, .gc_reference = event});
        }
        field_set(vm, object_ref(vm, reference), "discovered", slot_ref(vm->heap.pending_references));
        vm->heap.pending_references = object_ref(vm, reference);
    }
    return unreached;
}

static void clear_unreached(References *references, GPtrArray *all, Strength strongest, Strength weakest) {
    Vm *vm = references->vm;
    g_autoptr(GPtrArray) unreached = take_unreached(references, all, strongest, weakest);
    for (guint i = 0; i < unreached->len; i++) {
        object_set_ref(vm, object_ref(vm, unreached->pdata[i]), vm->known.reference_referent, 0);
    }
}

/* An object with a finalizer lives on until that has run, and so does all that it refers to. */
static void revive_for_finalizers(References *references, GPtrArray *all) {
    Vm *vm = references->vm;
    g_autoptr(GPtrArray) unreached = take_unreached(references, all, STRENGTH_FINAL, STRENGTH_FINAL);
    for (guint i = 0; i < unreached->len; i++) {
        Ref reference = object_ref(vm, unreached->pdata[i]);
        references->keep_alive(references->collector, object_referent(vm, unreached->pdata[i]));
        field_set(vm, reference, "next", slot_ref(reference));
    }
}

void references_process(References *references) {
    Vm *vm = references->vm;
    g_autoptr(GPtrArray) all = g_steal_pointer(&references->set_aside);
    if (has_any_in_doubt(references, all)) step_take_phase(references->thread, GC_PHASE_REFERENCES);
    clear_unreached(references, all, STRENGTH_SOFT, STRENGTH_WEAK);
    revive_for_finalizers(references, all);
    clear_unreached(references, all, STRENGTH_PHANTOM, STRENGTH_PHANTOM);
    if (!vm->heap.pending_references) return;
    if (vm->tracer.is_on) trace_root(vm, ROOT_PENDING_REFERENCES);
    scheduler_wake_all(&vm->heap.reference_handlers);
}

void references_advance_clock(Vm *vm) {
    if (!vm->known.soft_reference) return; /* a small Eden fills early in the boot */
    static_set(vm, vm->known.soft_reference, "clock",
               slot_long(world_uptime(vm) / NANOSECONDS_PER_MILLISECOND));
}
