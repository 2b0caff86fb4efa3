/* java.lang.invoke.MethodHandleNatives */
#include "vm/natives/member_names.h"

#include "vm/invoke/linkage.h"
#include "vm/loading/dispatch.h"
#include "vm/natives/reflected.h"
#include "vm/natives/tables.h"

/* MemberName.flags holds these above the member's modifiers. */
enum {
    IS_METHOD = 0x10000,
    IS_CONSTRUCTOR = 0x20000,
    IS_FIELD = 0x40000,
    IS_CALLER_SENSITIVE = 0x100000,
    IS_TRUSTED_FINAL = 0x200000,
    KIND_SHIFT = 24,
    KIND_MASK = 0xF,
};

static void set_target(Vm *vm, Ref member_name, const Class *holder, int32_t flags, ReferenceKind kind,
                       uint32_t target) {
    field_set(vm, member_name, "clazz", slot_ref(holder->mirror));
    field_set(vm, member_name, "flags", slot_int(flags | (int32_t)kind << KIND_SHIFT));
    field_set(vm, member_name, "vmindex", slot_long(target));
}

int32_t member_name_flags(const Method *method) {
    bool is_caller_sensitive = member_has_annotation(method->holder, method->member->attributes,
                                                     "Ljdk/internal/reflect/CallerSensitive;");
    return method->access | (method_is_constructor(method) ? IS_CONSTRUCTOR : IS_METHOD) |
           (is_caller_sensitive ? IS_CALLER_SENSITIVE : 0);
}

void member_name_set_method(Vm *vm, Ref member_name, const Method *method, ReferenceKind asked) {
    bool is_direct = method_is_fixed(method) || asked == REF_INVOKE_SPECIAL;
    ReferenceKind kind = method->access & ACC_STATIC ? REF_INVOKE_STATIC
                         : is_direct                 ? REF_INVOKE_SPECIAL
                         : class_is_interface(method->holder) && asked == REF_INVOKE_INTERFACE
                             ? REF_INVOKE_INTERFACE
                             : REF_INVOKE_VIRTUAL;
    /* A virtual call has to name a class, even if the method is inherited from an interface. */
    bool keeps_class = kind == REF_INVOKE_VIRTUAL && class_is_interface(method->holder);
    set_target(vm, member_name,
               keeps_class ? mirror_class(vm, field_get(vm, member_name, "clazz").ref) : method->holder,
               member_name_flags(method), kind, method->id);
}

static void set_field(Vm *vm, Ref member_name, const Field *field, bool is_setter) {
    ReferenceKind kind = field->access & ACC_STATIC ? is_setter ? REF_PUT_STATIC : REF_GET_STATIC
                         : is_setter                ? REF_PUT_FIELD
                                                    : REF_GET_FIELD;
    set_target(vm, member_name, field->holder,
               field->access | IS_FIELD | (field_is_trusted_final(field) ? IS_TRUSTED_FINAL : 0), kind,
               field->offset);
}

static bool init(NativeCall *call) {
    Vm *vm = call->vm;
    Ref member_name = call->args[0].ref, reflected = call->args[1].ref;
    if (g_str_equal(class_of(vm, reflected)->name, "java/lang/reflect/Field")) {
        set_field(vm, member_name, reflected_field(vm, reflected), false);
    } else if (!method_handles_needs_linking(vm, reflected_method(vm, reflected))) {
        member_name_set_method(vm, member_name, reflected_method(vm, reflected), REF_INVOKE_INTERFACE);
    }
    return true;
}

bool member_name_expand(Thread *thread, Handle object, const Method *method) {
    const char *const values[][2] = {{"name", method->name}, {"type", method->descriptor}};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        if (field_get(thread->vm, *object, values[i][0]).ref) continue;
        Ref text = string_literal(thread, values[i][1]);
        if (!text) return false;
        field_set(thread->vm, *object, values[i][0], slot_ref(text));
    }
    return true;
}

static bool expand(NativeCall *call) {
    const Method *method = member_name_method(call->vm, call->args[0].ref);
    return !method || member_name_expand(call->thread, arg_handle(call, 0), method);
}

static void append_descriptor(GString *text, const Class *class) {
    if (class->primitive) {
        g_string_append_c(text, class->primitive);
    } else {
        g_string_append_printf(text, class->element ? "%s" : "L%s;", class->name);
    }
}

/* A MemberName's type is a Class, a MethodType, or already a descriptor. */
static const char *descriptor_of(Thread *thread, Ref type) {
    Vm *vm = thread->vm;
    if (class_of(vm, type) == vm->known.string) return string_text(thread, type);
    GString *text = g_string_new(NULL);
    if (class_of(vm, type) != vm->known.class_class) {
        Ref parameters = field_get(vm, type, "ptypes").ref;
        g_string_append_c(text, '(');
        for (int32_t i = 0; i < array_length(vm, parameters); i++)
            append_descriptor(text, mirror_class(vm, array_get_ref(vm, parameters, i)));
        g_string_append_c(text, ')');
        type = field_get(vm, type, "rtype").ref;
    }
    append_descriptor(text, mirror_class(vm, type));
    return scope_keep(thread, g_string_free(text, FALSE));
}

static bool resolve_as_method(Thread *thread, Ref member_name, Class *class, MemberRef ref,
                              ReferenceKind asked) {
    Vm *vm = thread->vm;
    Method *method = method_handles_find_polymorphic(vm, class, ref.name, ref.descriptor);
    if (!method) method = class_find_method(class, ref.name, ref.descriptor);
    if (!method || method_handles_needs_linking(vm, method) ||
        (method_is_constructor(method) && method->holder != class)) {
        return throw_new(thread, "java/lang/NoSuchMethodError", "'%s'",
                         java_signature(thread, class, ref.name, ref.descriptor));
    }
    if ((asked == REF_INVOKE_STATIC) != ((method->access & ACC_STATIC) != 0))
        return throw_wrong_staticness(thread, method);
    member_name_set_method(vm, member_name, method, asked);
    return true;
}

static bool resolve(NativeCall *call) {
    Thread *thread = call->thread;
    Vm *vm = call->vm;
    Ref member_name = call->args[0].ref;
    Class *class = mirror_class(vm, field_get(vm, member_name, "clazz").ref);
    MemberRef ref = {.name = string_text(thread, field_get(vm, member_name, "name").ref),
                     .descriptor = descriptor_of(thread, field_get(vm, member_name, "type").ref)};
    int32_t flags = field_get(vm, member_name, "flags").i;
    ReferenceKind asked = flags >> KIND_SHIFT & KIND_MASK;
    bool is_speculative = call->args[3].i;
    if (flags & IS_FIELD) {
        const Field *field = class_find_field(class, ref.name, ref.descriptor);
        if (!field) return is_speculative || throw_missing_field(thread, class, ref);
        set_field(vm, member_name, field, asked >= REF_PUT_FIELD);
    } else if (!resolve_as_method(thread, member_name, class, ref, asked)) {
        if (is_speculative) exception_take(thread);
        return is_speculative;
    }
    return return_slot(call, call->args[0]);
}

static bool field_offset(NativeCall *call) {
    return return_slot(call, field_get(call->vm, call->args[0].ref, "vmindex"));
}

static bool static_field_base(NativeCall *call) {
    return return_slot(call, field_get(call->vm, call->args[0].ref, "clazz"));
}

/* For the JDK's assertions: a field's offset and class, or a method's index in its table and the name. */
static bool get_vm_info(NativeCall *call) {
    Thread *thread = call->thread;
    Vm *vm = call->vm;
    int32_t flags = field_get(vm, call->args[0].ref, "flags").i;
    Slot index = field_get(vm, call->args[0].ref, "vmindex");
    if (!(flags & IS_FIELD)) {
        const Method *method = member_name_method(vm, call->args[0].ref);
        ReferenceKind kind = flags >> KIND_SHIFT & KIND_MASK;
        bool is_dispatched = kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE;
        index = slot_long(!is_dispatched                       ? -1
                          : class_is_interface(method->holder) ? method->index
                                                               : method->vtable_index);
    }
    Handle box = handle_new(thread, 0);
    Ref info = box_new(thread, 'J', index, box) ? array_of_new(thread, vm->known.object, 2) : 0;
    if (!info) return false;
    array_set_ref(vm, info, 0, *box);
    array_set_ref(vm, info, 1,
                  flags & IS_FIELD ? field_get(vm, call->args[0].ref, "clazz").ref : call->args[0].ref);
    return return_ref(call, info);
}

static bool set_call_site_target(NativeCall *call) {
    field_set(call->vm, call->args[0].ref, "target", call->args[1]);
    return true;
}

const Native method_handle_natives[] = {
    {"init(Ljava/lang/invoke/MemberName;" OBJECT ")V", init},
    {"expand(Ljava/lang/invoke/MemberName;)V", expand},
    {"resolve(Ljava/lang/invoke/MemberName;" CLASS "IZ)Ljava/lang/invoke/MemberName;", resolve},
    {"objectFieldOffset(Ljava/lang/invoke/MemberName;)J", field_offset},
    {"staticFieldOffset(Ljava/lang/invoke/MemberName;)J", field_offset},
    {"staticFieldBase(Ljava/lang/invoke/MemberName;)" OBJECT, static_field_base},
    {"setCallSiteTargetNormal(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
     set_call_site_target},
    {"setCallSiteTargetVolatile(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V",
     set_call_site_target},
    {"clearCallSiteContext(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", native_nothing},
    {"getMemberVMInfo(Ljava/lang/invoke/MemberName;)" OBJECT, get_vm_info},
    /* Only a debug build of HotSpot has constants to compare with Java's. */
    {"getNamedCon(I[" OBJECT ")I", native_nothing},
    {0},
};
