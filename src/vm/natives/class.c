/* java.lang.Class: what a class is, and its place among others. Its members are in class_members.c. */
#include "vm/loading/initialize.h"
#include "vm/loading/load.h"
#include "vm/loading/resolve.h"
#include "vm/natives/reflected.h"
#include "vm/natives/tables.h"

#define SELF arg_class(call, 0)

static bool is_class_name(const char *name) {
    if (*name == '[') return descriptor_is_field(name);
    return *name && *name != '/' && !strstr(name, "//") && !strpbrk(name, ";[");
}

/* No loader is asked for a name that no class could have. */
static bool for_name(NativeCall *call) {
    Thread *thread = call->thread;
    if (!require_arg(call, 0)) return false;
    char *name = string_text(thread, call->args[0].ref);
    if (strchr(name, '/') || !is_class_name(g_strdelimit(name, ".", '/')))
        return throw_new(thread, "java/lang/ClassNotFoundException", "%s", name);
    Class *class = class_find(thread, loader_of(call->vm, call->args[2].ref), name);
    return class && (!call->args[1].i || class_initialize(thread, class)) && return_class(call, class);
}

static bool get_primitive_class(NativeCall *call) {
    const char *name = string_text(call->thread, call->args[0].ref), *letter = PRIMITIVE_LETTERS;
    while (letter[1] && !g_str_equal(descriptor_primitive_name(*letter), name)) letter++;
    return return_class(call, known_primitive(call->vm, *letter));
}

static bool is_instance(NativeCall *call) {
    return return_int(call,
                      call->args[1].ref && class_is_assignable(class_of(call->vm, call->args[1].ref), SELF));
}

static bool is_assignable_from(NativeCall *call) {
    return require_arg(call, 1) && return_int(call, class_is_assignable(arg_class(call, 1), SELF));
}

static bool is_interface(NativeCall *call) {
    return return_int(call, class_is_interface(SELF));
}

static bool is_array(NativeCall *call) {
    return return_int(call, SELF->element != 0);
}

static bool is_primitive(NativeCall *call) {
    return return_int(call, SELF->primitive != 0);
}

static bool is_hidden(NativeCall *call) {
    return return_int(call, SELF->is_hidden);
}

static bool is_record(NativeCall *call) {
    return return_int(call, class_attribute(SELF, "Record").rest.data != NULL);
}

static bool init_class_name(NativeCall *call) {
    BEGIN_HOUSEKEEPING(call->thread);
    Ref name = string_literal(call->thread, java_name(call->thread, SELF));
    mirror_set(call->vm, SELF, "name", name);
    return return_ref(call, name);
}

static bool get_superclass(NativeCall *call) {
    return return_class(call, class_is_interface(SELF) ? NULL : SELF->super);
}

static bool get_interfaces(NativeCall *call) {
    return return_ref(call, mirrors_of(call->thread, SELF->interfaces, SELF->interface_count));
}

static bool get_modifiers(NativeCall *call) {
    return return_int(call, class_modifiers(SELF));
}

bool native_class_access_flags(NativeCall *call) {
    return return_int(call, SELF->access);
}

static bool get_file_version(NativeCall *call) {
    const ClassFile *file = class_bottom(SELF)->file;
    return return_int(call, file ? (int32_t)((uint32_t)file->minor_version << 16 | file->major_version)
                                 : jdk_newest_class_file(call->vm->jdk));
}

static Class *class_named_at(Thread *thread, Class *class, uint16_t index) {
    return index && classfile_tag(class->file, index) == CONSTANT_CLASS ? resolve_class(thread, class, index)
                                                                        : NULL;
}

/* Two classes that were compiled apart may tell different stories. */
static bool check_member_class(Thread *thread, Class *outer, const Class *inner) {
    Nesting row;
    for (Reader in = nestings_open(outer); nestings_read(&in, &row);) {
        if (!class_is_named_at(outer, row.outer) ||
            g_strcmp0(classfile_text(outer->file, row.inner, CONSTANT_CLASS), inner->name) != 0)
            continue;
        if (resolve_class(thread, outer, row.inner) == inner) return true;
        if (thread->exception) return false;
    }
    return throw_new(thread, "java/lang/IncompatibleClassChangeError",
                     "%s and %s disagree on InnerClasses attribute", java_name(thread, outer),
                     java_name(thread, inner));
}

static bool get_declaring_class(NativeCall *call) {
    Class *outer = class_named_at(call->thread, SELF, class_nesting(SELF).outer);
    return (!outer || check_member_class(call->thread, outer, SELF)) && return_class(call, outer);
}

static bool get_simple_binary_name(NativeCall *call) {
    uint16_t index = class_nesting(SELF).simple_name;
    return return_text(call, index ? classfile_text(SELF->file, index, CONSTANT_UTF8) : NULL);
}

static bool get_declared_classes(NativeCall *call) {
    Reader in = nestings_open(SELF);
    Class **members = scope_keep(call->thread, g_new(Class *, in.rest.size / sizeof(Nesting)));
    size_t count = 0;
    for (Nesting row; nestings_read(&in, &row);) {
        Class *member =
            class_is_named_at(SELF, row.outer) ? class_named_at(call->thread, SELF, row.inner) : NULL;
        if (call->thread->exception) return false;
        if (member) members[count++] = member;
    }
    return return_ref(call, mirrors_of(call->thread, members, count));
}

/* The enclosing class, and the name and the descriptor of the method, if it is in one. */
static bool get_enclosing_method(NativeCall *call) {
    Thread *thread = call->thread;
    Reader in = class_attribute(SELF, "EnclosingMethod");
    Class *outer = class_named_at(thread, SELF, read_u2(&in));
    if (!outer) return !thread->exception;
    Handle info = handle_new(thread, array_of_new(thread, call->vm->known.object, 3));
    if (!*info) return false;
    array_set_ref(call->vm, *info, 0, outer->mirror);
    const ClassFile *file = SELF->file;
    uint16_t method = read_u2(&in);
    for (int i = 1; i <= 2 && classfile_tag(file, method) == CONSTANT_NAME_AND_TYPE && !thread->exception;
         i++) {
        Ref text = string_new(
            thread,
            file->constants[i == 1 ? file->constants[method].first : file->constants[method].second].text);
        array_set_ref(call->vm, *info, i, text);
    }
    return return_ref(call, *info);
}

static bool get_nest_host(NativeCall *call) {
    return return_class(call, class_nest_host(call->thread, SELF));
}

/* The classes of an attribute that lists some, without those that cannot be loaded. A `host` goes first, and
 * those that deny being in its nest are left out too. */
static bool return_listed(NativeCall *call, Class *holder, const char *attribute, Class *host) {
    Thread *thread = call->thread;
    Reader in = class_attribute(holder, attribute);
    size_t listed = read_u2(&in), count = 0;
    Class **classes = scope_keep(thread, g_new(Class *, listed + 1));
    if (host) classes[count++] = host;
    for (size_t i = 0; i < listed; i++) {
        Class *class = class_named_at(thread, holder, read_u2(&in));
        if (exception_is(thread, "java/lang/VirtualMachineError")) return false;
        exception_take(thread);
        if (class && (!host || class_nest_host(thread, class) == host)) classes[count++] = class;
    }
    return return_ref(call, mirrors_of(thread, classes, count));
}

static bool get_nest_members(NativeCall *call) {
    Class *host = class_nest_host(call->thread, SELF);
    return return_listed(call, host, "NestMembers", host);
}

static bool get_permitted_subclasses(NativeCall *call) {
    return !class_attribute(SELF, "PermittedSubclasses").rest.data ||
           return_listed(call, SELF, "PermittedSubclasses", NULL);
}

bool native_protection_domain(NativeCall *call) {
    return return_slot(call, slot_ref(mirror_protection_domain(call->vm, SELF)));
}

static bool get_signers(NativeCall *call) {
    Handle signers = handle_new(call->thread, field_get(call->vm, call->args[0].ref, "signers").ref);
    return !*signers || return_ref(call, object_clone(call->thread, signers));
}

static bool set_signers(NativeCall *call) {
    if (SELF->file) mirror_set(call->vm, SELF, "signers", call->args[1].ref);
    return true;
}

const Native class_natives[] = {
    {"forName0(" STRING "ZLjava/lang/ClassLoader;" CLASS ")" CLASS, for_name},
    {"getPrimitiveClass(" STRING ")" CLASS, get_primitive_class},
    {"isInstance(" OBJECT ")Z", is_instance},
    {"isAssignableFrom(" CLASS ")Z", is_assignable_from},
    {"isInterface()Z", is_interface},
    {"isArray()Z", is_array},
    {"isPrimitive()Z", is_primitive},
    {"isHidden()Z", is_hidden},
    {"isRecord0()Z", is_record},
    {"initClassName()" STRING, init_class_name},
    {"getSuperclass()" CLASS, get_superclass},
    {"getInterfaces0()[" CLASS, get_interfaces},
    {"getModifiers()I", get_modifiers},
    {"getClassAccessFlagsRaw0()I", native_class_access_flags},
    {"getClassFileVersion0()I", get_file_version},
    {"getDeclaringClass0()" CLASS, get_declaring_class},
    {"getSimpleBinaryName0()" STRING, get_simple_binary_name},
    {"getDeclaredClasses0()[" CLASS, get_declared_classes},
    {"getEnclosingMethod0()[" OBJECT, get_enclosing_method},
    {"getNestHost0()" CLASS, get_nest_host},
    {"getNestMembers0()[" CLASS, get_nest_members},
    {"getPermittedSubclasses0()[" CLASS, get_permitted_subclasses},
    {"getProtectionDomain0()Ljava/security/ProtectionDomain;", native_protection_domain},
    {"getSigners()[" OBJECT, get_signers},
    {"setSigners([" OBJECT ")V", set_signers},
    {0},
};
