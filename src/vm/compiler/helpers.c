#include "vm/compiler/helpers.h"

#include "classfile/arithmetic.h"
#include "vm/compiler/code_cache.h"
#include "vm/loading/dispatch.h"
#include "vm/natives/native_call.h"
#include "vm/threads/monitor.h"

/* A larger copy takes time of its own, and so changes how much fuel is left. */
#define LEAST_CHARGED_COPY (1 * KB)

static Thread *running_thread(const Vm *vm) {
    return vm->compiler.machine.entry.thread;
}

static void *pointer_in(Slot slot) {
    return (void *)(uintptr_t)slot.bits;
}

/* ---- Questions ---- */

static Method *selected_so_far(const Class *receiver, Method *resolved) {
    if (!class_is_assignable(receiver, resolved->holder)) return NULL;
    if (method_is_fixed(resolved)) return resolved;
    if (!class_is_interface(resolved->holder)) return receiver->vtable[resolved->vtable_index];
    Method **methods = class_itable(receiver, resolved->holder)->methods;
    return methods ? methods[resolved->index] : NULL;
}

static uint64_t as_callee(Vm *vm, Method *method) {
    if (method) code_cache_prepare_callee(vm, method);
    return (uintptr_t)method;
}

static uint64_t answer(Vm *vm, uint32_t key, QuestionKind kind, uint32_t about) {
    if (!key) return kind == ASK_CAST || kind == ASK_STORE;
    switch (kind) {
    case ASK_CLASS: return (uintptr_t)class_by_id(vm, key);
    case ASK_METHOD: return as_callee(vm, vm->metaspace.methods->pdata[key]);
    case ASK_FRAMELESS: return native_needs_no_frame(vm->metaspace.methods->pdata[key]);
    case ASK_INSTANCE:
    case ASK_CAST: return class_is_assignable(class_by_id(vm, key), class_by_id(vm, about));
    case ASK_STORE: return class_is_assignable(class_by_id(vm, key), class_by_id(vm, about)->component);
    case ASK_DISPATCH:
        return as_callee(vm, selected_so_far(class_by_id(vm, key), vm->metaspace.methods->pdata[about]));
    }
    g_assert_not_reached();
}

static bool is_about(const Lookup *lookup, uint32_t key, uint32_t question) {
    return lookup->key == key && lookup->question == question;
}

/* An answer that has to make way gets a second place, where only this function looks. */
uint64_t machine_ask(Vm *vm, uint32_t key, uint32_t question) {
    Lookup *table = vm->compiler.machine.lookups, *first = &table[lookup_index(key, question)];
    Lookup *second = &table[lookup_index(key + LOOKUP_COUNT / 2, question)], lookup = *second;
    if (is_about(first, key, question)) return first->answer;
    QuestionKind kind = question % (1 << QUESTION_SHIFT);
    if (!is_about(second, key, question))
        lookup = (Lookup){key, question, answer(vm, key, kind, question >> QUESTION_SHIFT)};
    if (!lookup.answer && kind == ASK_DISPATCH) return 0;
    if (first->question) *second = *first;
    *first = lookup;
    return lookup.answer;
}

uint64_t machine_look_up(Vm *vm, Slot *arguments) {
    return machine_ask(vm, arguments[0].u, arguments[1].u);
}

/* ---- The heap ---- */

uint64_t machine_barrier(Vm *vm, Slot *arguments) {
    vm->heap.store_hook(
        vm,
        &(Store){.object = arguments[0].ref, .offset = arguments[1].bits, .size = sizeof(Ref), .type = 'L'});
    return 0;
}

uint64_t machine_keep_alive(Vm *vm, Slot *arguments) {
    return access_keep_alive(vm, arguments[0].ref);
}

uint64_t machine_new(Vm *vm, Slot *arguments) {
    const Class *class = pointer_in(arguments[0]);
    int32_t length = arguments[1].i;
    if (length < 0) return 0;
    return eden_try_allocate(vm, running_thread(vm), class,
                             class->element ? array_size(class, length) : class->instance_size, length,
                             arguments[2].u);
}

static uint64_t new_of(Vm *vm, const Class *class, Slot *arguments) {
    arguments[0].bits = (uintptr_t) class;
    return class ? machine_new(vm, arguments) : 0;
}

uint64_t machine_new_instance(Vm *vm, Slot *arguments) {
    const Class *class = arguments[0].ref ? mirror_class(vm, arguments[0].ref) : NULL;
    bool is_plain = class && class->state == CLASS_INITIALIZED &&
                    !(class->access & (ACC_ABSTRACT | ACC_INTERFACE)) && !class->has_finalizer &&
                    class != vm->known.class_class;
    return new_of(vm, is_plain ? class : NULL, arguments);
}

uint64_t machine_new_array(Vm *vm, Slot *arguments) {
    return new_of(vm, arguments[0].ref ? mirror_class(vm, arguments[0].ref)->array_class : NULL, arguments);
}

uint64_t machine_clone(Vm *vm, Slot *arguments) {
    Ref original = arguments[0].ref;
    const Class *class = class_of(vm, original);
    size_t size = object_size(vm, object_at(vm, original)),
           header = class->element ? ARRAY_HEADER_SIZE : OBJECT_HEADER_SIZE;
    bool is_plain = class_is_assignable(class, vm->known.cloneable) && class->strength == STRENGTH_STRONG &&
                    !class->has_finalizer && size < LEAST_CHARGED_COPY;
    arguments[1] = slot_int(class->element ? array_length(vm, original) : 0);
    Ref copy = (Ref)new_of(vm, is_plain ? class : NULL, arguments);
    if (copy) object_copy(vm, original, header, copy, header, size - header);
    return copy;
}

uint64_t machine_arraycopy(Vm *vm, Slot *arguments) {
    Ref from = arguments[0].ref, to = arguments[2].ref;
    int32_t from_start = arguments[1].i, to_start = arguments[3].i, count = arguments[4].i;
    if (!from || !to) return false;
    const Class *class = class_of(vm, from), *to_class = class_of(vm, to);
    size_t size = class->element_size;
    if (!class->element || !to_class->element || !class_is_assignable(class, to_class) ||
        !array_has_range(vm, from, from_start, count) || !array_has_range(vm, to, to_start, count) ||
        size * (size_t)count >= LEAST_CHARGED_COPY)
        return false;
    object_copy(vm, from, array_offset(size, from_start), to, array_offset(size, to_start),
                size * (size_t)count);
    return true;
}

/* ---- The rest ---- */

uint64_t machine_lock(Vm *vm, Slot *arguments) {
    Thread *thread = running_thread(vm);
    if (monitor_enter_quietly(thread, arguments[0].ref)) return true;
    bool is_held = arguments[0].ref && monitor_is_held(thread, arguments[0].ref);
    if (is_held) monitor_enter(thread, arguments[0].ref);
    return is_held;
}

uint64_t machine_unlock(Vm *vm, Slot *arguments) {
    return monitor_exit_quietly(running_thread(vm), arguments[0].ref);
}

uint64_t machine_remainder(G_GNUC_UNUSED Vm *vm, Slot *arguments) {
    return slot_double(fmod(arguments[0].d, arguments[1].d)).bits;
}

uint64_t machine_saturate(G_GNUC_UNUSED Vm *vm, Slot *arguments) {
    return (arguments[1].i == sizeof(int64_t) ? slot_long(java_d2l(arguments[0].d))
                                              : slot_int(java_d2i(arguments[0].d)))
        .bits;
}

Slot machine_run_frameless(Vm *vm, const Method *method, Slot *arguments) {
    NativeCall call = {.thread = running_thread(vm), .vm = vm, .method = method, .args = arguments};
    method->native(&call);
    return call.result;
}

uint64_t machine_run_native(Vm *vm, Slot *arguments) {
    return machine_run_frameless(vm, pointer_in(arguments[HELPER_ARGUMENTS - 1]), arguments).bits;
}
