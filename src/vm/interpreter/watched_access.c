#include "vm/interpreter/watched_access.h"

#include "vm/heap/access.h"
#include "vm/interpreter/activation.h"
#include "vm/interpreter/fuse.h"
#include "vm/interpreter/link.h"
#include "vm/interpreter/slow_path.h"
#include "vm/memory_model/shared_access.h"
#include "vm/memory_model/synchronization.h"
#include "vm/runtime/exceptions.h"

static bool is_on_element(uint8_t operation) {
    return (operation >= OP_iaload && operation <= OP_saload) ||
           (operation >= OP_iastore && operation <= OP_sastore);
}

static uint8_t opcode_at(const Method *method, uint16_t pc) {
    return method->member->code->bytes.data[pc];
}

/* An optimised instruction has been linked as its original. */
static const Field *field_at(const Method *method, uint16_t pc) {
    if (method->compiled) {
        SourceSpot spot = method->compiled->provenance->instructions[pc];
        method = method->compiled->scopes[spot.scope];
        pc = spot.at;
    }
    const uint8_t *index = method->member->code->bytes.data + pc + 1;
    return method->holder->constants[index[0] << 8 | index[1]].field;
}

/* ---- Switching ---- */

uint8_t watched_access_real(const Method *method, const Instruction *instruction) {
    uint8_t opcode = opcode_at(method, instruction->pc);
    return is_on_element(opcode) ? opcode
                                 : field_operation(opcode, *field_at(method, instruction->pc)->descriptor);
}

void watched_access_switch_method(const Vm *vm, Method *method) {
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++) {
        Instruction *instruction = &method->decoded.instructions[i];
        uint8_t operation = instruction->operation;
        if (!vm->memory.is_watching && operation == DO_ACCESS)
            instruction->operation = watched_access_real(method, instruction);
        else if (vm->memory.is_watching &&
                 (is_on_element(operation) || (operation >= DO_GET_BYTE && operation < DO_ACCESS)))
            instruction->operation = DO_ACCESS;
    }
}

/* Fused forms are dropped, to be made again if they are still wanted. */
void watched_access_switch(Vm *vm) {
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        for (Frame *frame = ((Thread *)link->data)->frame; frame->method; frame = frame->caller)
            if (frame->ip && instruction_is_fused(frame->ip))
                frame->ip = method_instruction_at(frame->method, frame->ip->pc);
    }
    for (MethodId id = 1; id < vm->metaspace.methods->len; id++) {
        Method *method = vm->metaspace.methods->pdata[id];
        if (!method || !method->decoded.instructions) continue;
        watched_access_switch_method(vm, method);
        if (method->compiled && vm->tracer.is_on) trace_machine_code(vm, method);
        if (!method->decoded.fused_entries) continue;
        method->decoded.fused_entries = NULL;
        method->decoded.fuse_count = 0;
        if (method->plain_start) method->plain_start = method->decoded.instructions;
        if (method->profile.start) method->profile.start = method->decoded.instructions;
        method_reset_fuse_countdown(method);
    }
}

/* ---- Running ---- */

static bool run_on_element(Thread *thread, uint8_t opcode, Slot *inputs) {
    Vm *vm = thread->vm;
    if (!inputs->ref) return throw_null_pointer(thread);
    const Class *class = class_of(vm, inputs->ref);
    bool stores = opcode >= OP_iastore;
    if (!array_has_range(vm, inputs->ref, inputs[1].i, 1) ||
        (opcode == OP_aastore && inputs[2].ref &&
         !class_is_assignable(class_of(vm, inputs[2].ref), class->component)))
        return throw_for_element(thread, inputs);
    SharedAccess access = {&inputs->ref, array_offset(class->element_size, inputs[1].i),
                           .type = class->element};
    if (stores) {
        inputs[2] = slot_narrow(inputs[2], access.type);
        memory_write(thread, &access, &inputs[2]);
    } else {
        *inputs = memory_read(thread, &access);
    }
    return true;
}

static bool run_on_field(Thread *thread, uint8_t opcode, const Field *field, Slot *inputs) {
    bool is_static = field->access & ACC_STATIC;
    if (is_static)
        memory_note_class_use(thread, field->holder);
    else if (!inputs->ref)
        return throw_null_pointer(thread);
    SharedAccess access = {is_static ? &field->holder->mirror : &inputs->ref, field->offset,
                           *field->descriptor, field->access & ACC_VOLATILE ? ORDER_VOLATILE : ORDER_PLAIN,
                           .is_final = field->access & ACC_FINAL};
    if (opcode == OP_putfield || opcode == OP_putstatic) {
        Slot *value = is_static ? inputs : inputs + 1;
        *value = slot_narrow(*value, access.type);
        memory_write(thread, &access, value);
    } else {
        *inputs = memory_read(thread, &access);
    }
    return true;
}

bool watched_access_run(Thread *thread, Slot *inputs) {
    Frame *frame = thread->frame;
    uint8_t opcode = opcode_at(frame->method, frame->ip->pc);
    memory_note_class_use(thread, activation_of(frame).method->holder);
    if (is_on_element(opcode) ? !run_on_element(thread, opcode, inputs)
                              : !run_on_field(thread, opcode, field_at(frame->method, frame->ip->pc), inputs))
        return false;
    frame->ip++;
    memory_stop_if_spent(thread->vm);
    return true;
}
