#include "model/classes/dispatch.h"

#include "classfile/modified_utf8.h"
#include "model/state/values.h"

static const Member *declared_method(const ModelClass *class, MemberRef reference) {
    for (uint16_t i = 0; class->file && i < class->file->method_count; i++) {
        const Member *method = &class->file->methods[i];
        if (g_str_equal(method->name, reference.name) &&
            g_str_equal(method->descriptor, reference.descriptor)) {
            return method;
        }
    }
    return NULL;
}

/* Whether a class without a file may declare the method. Object's are few enough to know. */
static bool may_declare(const ModelClass *class, MemberRef reference) {
    static const char *const object_methods[] = {"<init>",   "clone",    "equals", "finalize",
                                                 "getClass", "hashCode", "notify", "notifyAll",
                                                 "toString", "wait",     NULL};
    return !class->file && (class->super || g_strv_contains(object_methods, reference.name));
}

/* Keeps in `best` the method of the most specific interface. */
static void search_interfaces(const ModelClass *class, MemberRef reference, Dispatch *best) {
    for (; class; class = class->super) {
        for (uint16_t i = 0; i < class->interface_count; i++) {
            const ModelClass *interface = class->interfaces[i];
            const Member *method = declared_method(interface, reference);
            if (!method || method->access & (ACC_STATIC | ACC_PRIVATE)) {
                search_interfaces(interface, reference, best);
            } else if (!best->owner || model_class_is_a(interface, best->owner)) {
                *best = (Dispatch){interface, method};
            }
        }
    }
}

static bool share_package(const ModelClass *a, const ModelClass *b) {
    const char *end_a = strrchr(a->name, '.'), *end_b = strrchr(b->name, '.');
    size_t length_a = end_a ? (size_t)(end_a - a->name) : 0, length_b = end_b ? (size_t)(end_b - b->name) : 0;
    return a->loader == b->loader && length_a == length_b && strncmp(a->name, b->name, length_a) == 0;
}

/* JVMS 5.4.5: a method without modifier is overridden from its package, or by way of one that is. */
static bool overrides(Dispatch candidate, Dispatch resolved, MemberRef reference) {
    if (candidate.method->access & (ACC_STATIC | ACC_PRIVATE)) return false;
    if (!resolved.owner || resolved.method->access & (ACC_PUBLIC | ACC_PROTECTED)) return true;
    if (share_package(candidate.owner, resolved.owner)) return true;
    for (const ModelClass *between = candidate.owner->super; between && between != resolved.owner;
         between = between->super) {
        Dispatch middle = {between, declared_method(between, reference)};
        if (middle.method && overrides(candidate, middle, reference) &&
            overrides(middle, resolved, reference))
            return true;
    }
    return false;
}

/* With `resolved`, only a method that overrides it counts. */
static Dispatch search(const ModelClass *start, MemberRef reference, const Dispatch *resolved) {
    Dispatch found = {0};
    for (const ModelClass *class = start; class; class = class->super) {
        if (may_declare(class, reference)) return found;
        Dispatch candidate = {class, declared_method(class, reference)};
        if (candidate.method && (!resolved || overrides(candidate, *resolved, reference))) return candidate;
    }
    search_interfaces(start, reference, &found);
    return found;
}

Dispatch dispatch_resolve(const ModelClass *class, MemberRef reference) {
    return search(class, reference, NULL);
}

Dispatch model_select_method(const ModelClass *class, MemberRef reference, const ModelClass *receiver) {
    Dispatch resolved = dispatch_resolve(class, reference);
    if (resolved.owner && resolved.method->access & ACC_PRIVATE) return resolved;
    Dispatch selected = search(receiver, reference, &resolved);
    return selected.owner && selected.method->access & ACC_ABSTRACT ? (Dispatch){0} : selected;
}

/* ---- The next call ---- */

/* The last entry of that name and descriptor: an earlier one is private to another package. -1 if none. */
static int32_t entry_for(const ModelClass *class, MemberRef reference) {
    g_autofree char *name = modified_utf8_to_utf8(reference.name),
                    *descriptor = modified_utf8_to_utf8(reference.descriptor);
    for (uint32_t i = class->vtable_length; i-- > 0;) {
        const ModelMethod *method = class->vtable[i];
        if (g_str_equal(method->name, name) && g_str_equal(method->descriptor, descriptor)) return (int32_t)i;
    }
    return -1;
}

static bool is_public_in_object(MemberRef reference) {
    static const char *const signatures[] = {"equals(Ljava/lang/Object;)Z", "hashCode()I",
                                             "toString()Ljava/lang/String;", NULL};
    g_autofree char *signature = g_strconcat(reference.name, reference.descriptor, NULL);
    return g_strv_contains(signatures, signature);
}

static void find_route(VirtualCall *call, const ModelClass *named) {
    Dispatch resolved = dispatch_resolve(named, call->reference);
    const ModelClass *holder = resolved.owner ? resolved.owner : named;
    bool is_fixed =
        resolved.owner && (resolved.method->access & (ACC_PRIVATE | ACC_FINAL) || holder->access & ACC_FINAL);
    int32_t entry = entry_for(named->vtable ? named : call->receiver, call->reference);
    if (is_fixed) {
        call->route = ROUTE_DIRECT;
    } else if (holder->access & ACC_INTERFACE && (resolved.owner || !is_public_in_object(call->reference))) {
        /* A class's vtable has room for what it inherits from an interface in HotSpot, but not here. */
        call->route = named->access & ACC_INTERFACE ? ROUTE_ITABLE : ROUTE_NONE;
        call->interface = holder;
    } else if (entry >= 0) {
        call->route = ROUTE_VTABLE;
        call->entry = (uint32_t)entry;
    }
}

VirtualCall virtual_call_find(const Model *model) {
    VirtualCall call = {0};
    if (!model_is_at(model, EVENT_INSTRUCTION)) return call;
    const ModelFrame *frame = model_current_frame(model);
    const ModelClass *caller = frame->method->owner;
    Bytecode instruction = model_frame_instruction(frame);
    if (instruction.opcode != OP_invokevirtual && instruction.opcode != OP_invokeinterface) return call;

    call.reference = classfile_member_ref(caller->file, instruction.index);
    uint32_t slot =
        frame->operand_count - 1U - (uint32_t)descriptor_parameter_slots(call.reference.descriptor);
    const ModelObject *object = model_object(model, value_object(model_operand(frame, slot)));
    const ModelClass *named = model_class_named(&model->metaspace, caller, call.reference.class_name);
    if (!object || !object->class->vtable || !named || !model_class_is_a(object->class, named)) return call;
    call.receiver = object->class;
    call.chosen = model_select_method(named, call.reference, call.receiver);
    find_route(&call, named);
    return call;
}
