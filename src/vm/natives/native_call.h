/* What a native method is written with. It gives true with a result, or false with an exception. It runs in a
 * scope of its own, and its arguments are roots: read them again after anything that can collect. */
#pragma once

#include "vm/heap/allocate.h"
#include "vm/interpreter/call.h"
#include "vm/loading/mirror.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"

#define ILLEGAL_ARGUMENT "java/lang/IllegalArgumentException"

struct NativeCall {
    Thread *thread;
    Vm *vm;
    const Method *method;
    Slot *args; /* by local slot: `this` is 0, and a long or a double takes two */
    Slot result;
};

/* A table of these ends with an empty row. When a later JDK wraps a native in Java code, it adds a 0 to the
 * name. So the row for `yield` also serves `yield0`, unless that has its own. */
typedef struct {
    const char *signature; /* the name and then the descriptor, such as "sleep(J)V" */
    NativeFunction *function;
} Native;

/* Does nothing, and gives 0, false or null. */
bool native_nothing(NativeCall *call);
bool native_true(NativeCall *call);
bool native_minus_one(NativeCall *call);

/* Its first argument is what return_resource has given. */
bool native_release_resource(NativeCall *call);

static inline Handle arg_handle(const NativeCall *call, int slot) {
    return &call->args[slot].ref;
}

static inline Class *arg_class(const NativeCall *call, int slot) {
    return mirror_class(call->vm, call->args[slot].ref);
}

/* False, with a NullPointerException, if the argument is null. */
static inline bool require_arg(const NativeCall *call, int slot) {
    return call->args[slot].ref || throw_null_pointer(call->thread);
}

/* The argument is a long that holds a NativeAddress. */
static inline void *arg_pointer(const NativeCall *call, int slot) {
    return native_memory_pointer(&call->vm->native_memory, call->args[slot].bits);
}

static inline bool return_slot(NativeCall *call, Slot value) {
    call->result = value;
    return true;
}

static inline bool return_int(NativeCall *call, int32_t value) {
    return return_slot(call, slot_int(value));
}

static inline bool return_long(NativeCall *call, int64_t value) {
    return return_slot(call, slot_long(value));
}

static inline bool return_block(NativeCall *call, MemoryBlock block) {
    return return_slot(call, (Slot){.bits = native_memory_add(call->vm, block)});
}

/* Something that only natives look into. It is released with the VM, unless the program does so first. */
static inline bool return_resource(NativeCall *call, void *resource, GDestroyNotify release) {
    return return_block(call, (MemoryBlock){resource, .kind = MEMORY_OF_VM, .release = release});
}

/* These take what a function that may throw has given, and so fail if it did. */
static inline bool return_ref(NativeCall *call, Ref value) {
    return return_slot(call, slot_ref(value)) && !call->thread->exception;
}

static inline bool return_class(NativeCall *call, const Class *class) {
    return return_ref(call, class ? class->mirror : 0);
}

static inline bool return_text(NativeCall *call, const char *modified_utf8) {
    return return_ref(call, modified_utf8 ? string_new(call->thread, modified_utf8) : 0);
}
