/* What a security manager asks of the stack. JDK 24 has removed it. */
#include "vm/interpreter/activation.h"
#include "vm/loading/load.h"
#include "vm/natives/stack_walk.h"
#include "vm/natives/tables.h"

static bool get_domain(NativeCall *call) {
    return return_ref(call, mirror_protection_domain(call->vm, arg_class(call, 0)));
}

/* Its arguments are the action, a context, and the class that has called doPrivileged. */
static bool is_privileged(const Method *method) {
    return g_str_equal(method->name, "executePrivileged") &&
           g_str_equal(method->holder->name, "java/security/AccessController");
}

/* Counts the domains of the callers down to the first privileged one, and puts them in `array` unless that is
 * 0. */
static int32_t list_domains(const Thread *thread, Ref array, const Frame **privileged) {
    Vm *vm = thread->vm;
    int32_t count = 0;
    Ref previous = 0;
    *privileged = NULL;
    for (Activation call = activation_of(thread->frame); call.method && !*privileged;
         call = activation_caller(call)) {
        if (is_privileged(call.method)) *privileged = call.frame;
        Ref domain = mirror_protection_domain(vm, *privileged ? mirror_class(vm, call.frame->locals[2].ref)
                                                              : call.method->holder);
        if (!domain || domain == previous) continue;
        if (array) array_set_ref(vm, array, count, domain);
        previous = domain;
        count++;
    }
    return count;
}

/* Null stands for full trust. Until there is a manager to ask, that spares Eden a context for each new
 * thread. */
static bool get_stack_context(NativeCall *call) {
    Thread *thread = call->thread;
    Vm *vm = call->vm;
    if (!static_get(vm, class_find_in_jdk(thread, "java/lang/System"), "security").ref) return true;
    const Frame *privileged;
    int32_t count = list_domains(thread, 0, &privileged);
    if (count == 0 && privileged && !privileged->locals[1].ref) return true;

    Class *domain_class = class_ready(thread, "java/security/ProtectionDomain");
    Class *context_class = domain_class ? class_ready(thread, "java/security/AccessControlContext") : NULL;
    Handle domains =
        handle_new(thread, context_class && count ? array_of_new(thread, domain_class, count) : 0);
    Ref context = thread->exception ? 0 : instance_new(thread, context_class);
    if (!context) return false;
    list_domains(thread, *domains, &privileged);
    field_set(vm, context, "context", slot_ref(*domains));
    field_set(vm, context, "privilegedContext", slot_ref(privileged ? privileged->locals[1].ref : 0));
    field_set(vm, context, "isPrivileged", slot_int(privileged != NULL));
    field_set(vm, context, "isAuthorized", slot_int(true));
    return return_ref(call, context);
}

static bool get_inherited_context(NativeCall *call) {
    return return_slot(call, field_get(call->vm, call->thread->object, "inheritedAccessControlContext"));
}

const Native access_controller_natives[] = {
    {"getProtectionDomain(" CLASS ")Ljava/security/ProtectionDomain;", get_domain},
    {"getStackAccessControlContext()Ljava/security/AccessControlContext;", get_stack_context},
    {"getInheritedAccessControlContext()Ljava/security/AccessControlContext;", get_inherited_context},
    {"ensureMaterializedForStackWalk(" OBJECT ")V", native_nothing},
    {0},
};

static bool is_in_class_context(Activation caller) {
    return !is_go_between(caller) && !(caller.method->access & ACC_NATIVE);
}

static bool get_class_context(NativeCall *call) {
    Thread *thread = call->thread;
    int32_t count = 0;
    FOR_EACH_ACTIVATION(caller, activation_of(thread->frame)) count += is_in_class_context(caller);
    Ref array = array_of_new(thread, class_of(call->vm, call->method->holder->mirror), count);
    count = 0;
    FOR_EACH_ACTIVATION(caller, activation_of(thread->frame)) {
        if (array && is_in_class_context(caller))
            array_set_ref(call->vm, array, count++, caller.method->holder->mirror);
    }
    return return_ref(call, array);
}

const Native security_manager_natives[] = {{"getClassContext()[" CLASS, get_class_context}, {0}};
