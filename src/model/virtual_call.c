#include "model/virtual_call.h"

#include "classfile/bytecode.h"
#include "classfile/modified_utf8.h"
#include "model/values.h"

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
    Bytecode instruction = bytecode_at(model_method_code(frame->method), frame->pc);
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
