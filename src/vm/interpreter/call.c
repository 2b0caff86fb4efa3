#include "vm/interpreter/call.h"

#include "vm/heap/allocate.h"
#include "vm/interpreter/interpreter.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/load.h"
#include "vm/natives/natives.h"
#include "vm/runtime/exceptions.h"

#define C_STACK_NEEDED (128 * KB)
enum { MOST_ARGUMENT_SLOTS = 20 };

bool call_has_room(const Thread *thread) {
    return fiber_stack_left(thread->fiber) >= (thread->is_in_reserve ? C_STACK_NEEDED : 2 * C_STACK_NEEDED);
}

bool call_method(Thread *thread, Method *method, const Slot *arguments, Slot *result) {
    if (!call_has_room(thread)) return throw_stack_overflow(thread);
    Slot *top = thread->frame->top, unwanted;
    if (arguments) memcpy(top, arguments, method->argument_slots * sizeof(Slot));
    if (!frame_enter(thread, method, top, true)) return false;
    return (thread->frame->ip ? interpret : natives_run)(thread, result ? result : &unwanted);
}

static bool call_by_name(Thread *thread, Slot *result, Handle receiver, Class *class, const char *name,
                         const char *descriptor, va_list values) {
    Method *method = class_find_method(class, name, descriptor);
    if (!method)
        return throw_new(thread, "java/lang/NoSuchMethodError", "%s.%s%s", class->name, name, descriptor);
    assert(method->argument_slots <= MOST_ARGUMENT_SLOTS);
    Slot arguments[MOST_ARGUMENT_SLOTS] = {0}, *slot = arguments;
    if (receiver) *slot++ = slot_ref(*receiver);
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        if (descriptor_is_reference(*type)) {
            Handle handle = va_arg(values, Handle);
            *slot = slot_ref(handle ? *handle : 0);
        } else {
            *slot = *type == 'J' ? slot_long(va_arg(values, int64_t)) : slot_int(va_arg(values, int));
        }
        slot += descriptor_slots(*type);
    }
    return call_method(thread, method, arguments, result);
}

bool call_static(Thread *thread, Slot *result, const char *class_name, const char *name,
                 const char *descriptor, ...) {
    Class *class = class_ready(thread, class_name);
    va_list values;
    va_start(values, descriptor);
    bool has_worked = class && call_by_name(thread, result, NULL, class, name, descriptor, values);
    va_end(values);
    return has_worked;
}

bool call_virtual(Thread *thread, Slot *result, Handle receiver, const char *name, const char *descriptor,
                  ...) {
    va_list values;
    va_start(values, descriptor);
    bool has_worked =
        call_by_name(thread, result, receiver, class_of(thread->vm, *receiver), name, descriptor, values);
    va_end(values);
    return has_worked;
}

bool call_special(Thread *thread, Handle receiver, Class *class, const char *name, const char *descriptor,
                  ...) {
    va_list values;
    va_start(values, descriptor);
    bool has_worked = call_by_name(thread, NULL, receiver, class, name, descriptor, values);
    va_end(values);
    return has_worked;
}

Ref call_new(Thread *thread, const char *class_name, const char *descriptor, ...) {
    OPEN_SCOPE(thread);
    Class *class = class_ready(thread, class_name);
    Handle object = handle_new(thread, class ? instance_new(thread, class) : 0);
    va_list values;
    va_start(values, descriptor);
    bool has_worked = *object && call_by_name(thread, NULL, object, class, "<init>", descriptor, values);
    va_end(values);
    return has_worked ? *object : 0;
}
