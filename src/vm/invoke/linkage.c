#include "vm/invoke/linkage.h"

#include "vm/heap/allocate.h"
#include "vm/heap/roots.h"
#include "vm/interpreter/call.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/loading/mirror.h"
#include "vm/loading/resolve.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"

#define NATIVES "java/lang/invoke/MethodHandleNatives"
#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

/* A MethodType for a method descriptor, a Class for a field descriptor. */
static Ref type_object(Thread *thread, Loader *loader, const char *descriptor) {
    bool is_method = *descriptor == '(';
    Class *result = class_load_type(thread, loader, is_method ? descriptor_result(descriptor) : descriptor);
    if (!result || !is_method) return result ? result->mirror : 0;
    OPEN_SCOPE(thread);
    Handle parameters = handle_new(thread, mirrors_of_parameters(thread, loader, descriptor));
    Slot type;
    bool has_worked = *parameters && call_static(thread, &type, NATIVES, "findMethodHandleType",
                                                 "(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;",
                                                 &result->mirror, parameters);
    return has_worked ? type.ref : 0;
}

typedef struct {
    Handle name, type;
} NameAndType;

static bool resolve_name_and_type(Thread *thread, Class *class, uint16_t index, NameAndType *out) {
    MemberRef ref = classfile_member_ref(class->file, index);
    out->name = handle_new(thread, string_new(thread, ref.name));
    out->type = handle_new(thread, *out->name ? type_object(thread, class->loader, ref.descriptor) : 0);
    return *out->type;
}

static bool link_method_handle(Thread *thread, Class *class, const Constant *handle, Slot *result) {
    NameAndType member;
    Class *holder = resolve_class(thread, class, class->file->constants[handle->second].first);
    return holder && resolve_name_and_type(thread, class, handle->second, &member) &&
           call_static(thread, result, NATIVES, "linkMethodHandleConstant",
                       "(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;", &class->mirror,
                       (int)handle->first, &holder->mirror, member.name, member.type);
}

/* An Object[] of the static arguments. NULL with an exception. */
static Handle resolve_arguments(Thread *thread, Class *class, const BootstrapMethod *bootstrap) {
    Handle array =
        handle_new(thread, array_of_new(thread, thread->vm->known.object, bootstrap->argument_count));
    for (uint16_t i = 0; *array && i < bootstrap->argument_count; i++) {
        uint16_t argument = bootstrap->arguments[i];
        Slot value;
        Ref box;
        if (!resolve_constant(thread, class, argument, &value) ||
            !box_new(thread, classfile_constant_type(class->file, argument), value, &box))
            return NULL;
        array_set_ref(thread->vm, *array, i, box);
    }
    return *array ? array : NULL;
}

/* With an appendix it links a call site, and without one a constant. */
static bool call_bootstrap(Thread *thread, Class *class, uint16_t index, Handle appendix, Slot *result) {
    const BootstrapMethod *bootstrap = &class->file->bootstraps[class->file->constants[index].first];
    Slot value;
    if (!resolve_constant(thread, class, bootstrap->handle, &value)) return false;
    Handle method = handle_new(thread, value.ref);
    NameAndType member;
    if (!resolve_name_and_type(thread, class, index, &member)) return false;
    Handle arguments = resolve_arguments(thread, class, bootstrap);
    if (!arguments) return false;

    bool with_index = thread->vm->jdk->links_with_index;
    const char *name = appendix ? "linkCallSite" : "linkDynamicConstant";
    const char *descriptor =
        scope_keep(thread, g_strconcat("(" OBJECT, with_index ? "I" : "", OBJECT OBJECT OBJECT OBJECT,
                                       appendix ? "[" OBJECT ")" MEMBER_NAME : ")" OBJECT, NULL));
    return with_index ? call_static(thread, result, NATIVES, name, descriptor, &class->mirror, (int)index,
                                    method, member.name, member.type, arguments, appendix)
                      : call_static(thread, result, NATIVES, name, descriptor, &class->mirror, method,
                                    member.name, member.type, arguments, appendix);
}

static bool link_dynamic_constant(Thread *thread, Class *class, uint16_t index, Slot *result) {
    /* A constant may be its own bootstrap argument, and no Java frame would ever stop that. */
    if (!call_has_room(thread)) return throw_stack_overflow(thread);
    return call_bootstrap(thread, class, index, NULL, result);
}

bool linkage_constant(Thread *thread, Class *class, uint16_t index, Ref *object) {
    OPEN_SCOPE(thread);
    BEGIN_HOUSEKEEPING(thread);
    const Constant *constant = &class->file->constants[index];
    if (constant->tag == CONSTANT_METHOD_TYPE)
        return (*object = type_object(thread, class->loader, constant->text));
    Slot result = {0};
    bool has_worked = constant->tag == CONSTANT_METHOD_HANDLE
                          ? link_method_handle(thread, class, constant, &result)
                          : link_dynamic_constant(thread, class, index, &result);
    *object = result.ref;
    return has_worked;
}

static bool link_polymorphic_call(Thread *thread, Class *class, uint16_t index, Handle appendix,
                                  Slot *target) {
    NameAndType member;
    Class *holder = class->constants[index].method->holder;
    return resolve_name_and_type(thread, class, index, &member) &&
           call_static(thread, target, NATIVES, "linkMethod",
                       "(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER_NAME, &class->mirror,
                       (int)REF_INVOKE_VIRTUAL, &holder->mirror, member.name, member.type, appendix);
}

static bool is_settled(const CallSite *site) {
    return site->target || site->failure;
}

static bool link_site(Thread *thread, Class *class, uint16_t index, CallSite *site) {
    Vm *vm = thread->vm;
    OPEN_SCOPE(thread);
    BEGIN_HOUSEKEEPING(thread);
    Handle appendix = handle_new(thread, array_of_new(thread, vm->known.object, 1));
    bool is_dynamic = class->file->constants[index].tag == CONSTANT_INVOKE_DYNAMIC;
    Slot member_name;
    if (!*appendix ||
        !(is_dynamic ? call_bootstrap : link_polymorphic_call)(thread, class, index, appendix, &member_name))
        return false;
    Method *target = member_name_method(vm, member_name.ref);
    if (!class_initialize(thread, target->holder)) return false;
    if (is_settled(site)) return true; /* another thread was quicker */
    site->target = target;
    roots_add(vm, class->loader, &site->appendix, array_get_ref(vm, *appendix, 0));
    resolve_mark(vm, class, index);
    return true;
}

bool linkage_call_site(Thread *thread, Class *class, uint16_t index, CallSite *site) {
    if (!is_settled(site) && !link_site(thread, class, index, site)) {
        if (!exception_is(thread, "java/lang/LinkageError")) return false;
        Ref failure = exception_take(thread);
        if (!is_settled(site)) roots_add(thread->vm, class->loader, &site->failure, failure);
    }
    return site->target || throw_object(thread, site->failure);
}

/* ---- Signature-polymorphic methods ---- */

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
