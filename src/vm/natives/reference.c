/* java.lang.ref.Reference */
#include "vm/heap/roots.h"
#include "vm/natives/tables.h"

static bool has_pending(NativeCall *call) {
    return return_int(call, call->vm->heap.pending_references != 0);
}

static bool wait_for_pending(NativeCall *call) {
    Heap *heap = &call->vm->heap;
    while (!heap->pending_references)
        scheduler_wait(call->thread, (Awaited){.kind = AWAITS_COLLECTION}, &heap->reference_handlers,
                       WAIT_FOREVER);
    return true;
}

static bool take_pending(NativeCall *call) {
    Vm *vm = call->vm;
    call->result = slot_ref(vm->heap.pending_references);
    vm->heap.pending_references = 0;
    if (vm->tracer.is_on) trace_root(vm, ROOT_PENDING_REFERENCES);
    return true;
}

static bool refers_to(NativeCall *call) {
    return return_int(call, object_get_ref(call->vm, call->args[0].ref, call->vm->known.reference_referent) ==
                                call->args[1].ref);
}

static bool clear(NativeCall *call) {
    object_set_ref(call->vm, call->args[0].ref, call->vm->known.reference_referent, 0);
    return true;
}

const Native reference_natives[] = {
    {"hasReferencePendingList()Z", has_pending},
    {"waitForReferencePendingList()V", wait_for_pending},
    {"getAndClearReferencePendingList()Ljava/lang/ref/Reference;", take_pending},
    {"refersTo0(" OBJECT ")Z", refers_to},
    {"clear0()V", clear},
    {0},
};
