/* java.lang.Object and java.lang.String */
#include "vm/memory_model/shared_access.h"
#include "vm/natives/tables.h"
#include "vm/threads/monitor.h"

static bool get_class(NativeCall *call) {
    return return_class(call, class_of(call->vm, call->args[0].ref));
}

static bool hash_code(NativeCall *call) {
    return return_int(call, object_identity_hash(call->vm, call->args[0].ref));
}

static bool clone_object(NativeCall *call) {
    Class *class = class_of(call->vm, call->args[0].ref);
    if (!class_is_assignable(class, call->vm->known.cloneable) || class->strength != STRENGTH_STRONG) {
        return throw_new(call->thread, "java/lang/CloneNotSupportedException", "%s",
                         java_name(call->thread, class));
    }
    scheduler_charge_work(call->thread, WORK_COPY,
                          object_size(call->vm, object_at(call->vm, call->args[0].ref)));
    Handle clone = handle_new(call->thread, object_clone(call->thread, arg_handle(call, 0)));
    if (*clone && call->vm->memory.is_watching) memory_finish_clone(call->thread, arg_handle(call, 0), clone);
    return return_ref(call, *clone);
}

static bool notify(NativeCall *call) {
    return monitor_notify(call->thread, call->args[0].ref, false);
}

static bool notify_all(NativeCall *call) {
    return monitor_notify(call->thread, call->args[0].ref, true);
}

const Native object_natives[] = {
    {"getClass()" CLASS, get_class},
    {"hashCode()I", hash_code},
    {"clone()" OBJECT, clone_object},
    {"notify()V", notify},
    {"notifyAll()V", notify_all},
    {"wait(J)V", native_wait},
    {0},
};

static bool intern(NativeCall *call) {
    Ref bytes = object_get_ref(call->vm, call->args[0].ref, call->vm->known.string_value);
    scheduler_charge_work(call->thread, WORK_SCAN, (uint64_t)array_length(call->vm, bytes));
    return return_ref(call, string_pool_intern(call->vm, call->args[0].ref));
}

const Native string_natives[] = {{"intern()" STRING, intern}, {0}};
const Native string_utf16_natives[] = {{"isBigEndian()Z", native_nothing}, {0}};
