#include "vm/invoke/method_handles.h"

#include "vm/loading/dispatch.h"
#include "vm/loading/members.h"
#include "vm/runtime/exceptions.h"

static bool is_polymorphic(const Vm *vm, const Method *method) {
    bool is_in_handle = method->holder == vm->known.method_handle || method->holder == vm->known.var_handle;
    return is_in_handle && (method->access & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS);
}

static Entry entry_of(const char *name) {
    if (g_str_equal(name, "invokeBasic")) return ENTRY_INVOKE_BASIC;
    if (g_str_equal(name, "linkToStatic") || g_str_equal(name, "linkToSpecial")) return ENTRY_LINK_TO_FIXED;
    return g_str_equal(name, "linkToVirtual") || g_str_equal(name, "linkToInterface") ? ENTRY_LINK_TO_VIRTUAL
                                                                                      : ENTRY_UNPREPARED;
}

static Method *variant_of(Vm *vm, const Method *general, const char *descriptor) {
    g_autofree char *key = g_strconcat(general->name, descriptor, NULL);
    Method *variant = g_hash_table_lookup(vm->metaspace.polymorphic_methods, key);
    if (variant) return variant;
    variant = members_add_variant(vm, general, descriptor);
    variant->entry = entry_of(general->name);
    g_hash_table_insert(vm->metaspace.polymorphic_methods, g_steal_pointer(&key), variant);
    return variant;
}

Method *method_handles_find_polymorphic(Vm *vm, const Class *class, const char *name,
                                        const char *descriptor) {
    if (class != vm->known.method_handle && class != vm->known.var_handle) return NULL;
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (g_str_equal(method->name, name) && is_polymorphic(vm, method))
            return variant_of(vm, method, descriptor);
    }
    return NULL;
}

bool method_handles_needs_linking(const Vm *vm, const Method *method) {
    return is_polymorphic(vm, method) && method->entry < ENTRY_INVOKE_BASIC;
}

Method *member_name_method(const Vm *vm, Ref member_name) {
    return vm->metaspace.methods->pdata[object_get_int(vm, member_name, vm->known.member_name_target)];
}

Method *method_handles_redirect(Thread *thread, const Method *method, const Slot *arguments) {
    const Vm *vm = thread->vm;
    Ref receiver = arguments[0].ref;
    if (method->entry == ENTRY_INVOKE_BASIC) {
        Ref form = object_get_ref(vm, receiver, vm->known.method_handle_form);
        return member_name_method(vm, object_get_ref(vm, form, vm->known.lambda_form_entry));
    }
    Method *target = member_name_method(vm, arguments[method->argument_slots - 1].ref);
    if (target->access & ACC_STATIC) return target;
    if (!receiver) {
        throw_null_pointer(thread);
        return NULL;
    }
    return method->entry == ENTRY_LINK_TO_FIXED ? target
                                                : dispatch_select(thread, class_of(vm, receiver), target);
}
