#include "vm/interpreter/slow_path.h"

#include "vm/compiler/deoptimise.h"
#include "vm/heap/allocate.h"
#include "vm/interpreter/watched_access.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/resolve.h"
#include "vm/natives/natives.h"
#include "vm/runtime/exceptions.h"
#include "vm/threads/monitor.h"

static bool go_on_with(Frame *frame, Slot *place, Slot result) {
    *place = result;
    frame->ip++;
    return true;
}

bool slow_path_call(Thread *thread, Method *method, Slot *arguments) {
    if (!frame_enter(thread, method, arguments, false)) return false;
    if (thread->frame->ip) return true;
    Slot result;
    return natives_run(thread, &result) && go_on_with(thread->frame, arguments, result);
}

static bool call_through_interface(Thread *thread, Method *resolved, Slot *arguments) {
    Method *method = dispatch_select(thread, class_of(thread->vm, arguments->ref), resolved);
    return method && slow_path_call(thread, method, arguments);
}

Outcome slow_path_leave(Thread *thread, Slot value) {
    const Frame *frame = thread->frame;
    Slot result = slot_narrow(value, frame->method->result_type);
    bool is_entry = frame->is_entry, has_unlocked = frame_leave(thread);
    if (!is_entry && !has_unlocked) return OUTCOME_THROWN;
    *thread->frame->top = result;
    if (is_entry) return OUTCOME_RETURNED;
    thread->frame->ip++;
    return OUTCOME_DONE;
}

static bool give_new(Frame *frame, Ref object) {
    return object && go_on_with(frame, frame_place(frame, frame->ip->to), slot_ref(object));
}

bool throw_for_element(Thread *thread, const Slot *inputs) {
    Vm *vm = thread->vm;
    int32_t index = inputs[1].i, length = array_length(vm, inputs[0].ref);
    return index < 0 || index >= length ? throw_array_index(thread, index, length)
                                        : throw_array_store(thread, class_of(vm, inputs[2].ref));
}

/* The instructions whose first input is an object. */
static bool run_on_object(Thread *thread, uint8_t operation, Slot *inputs) {
    const Instruction *ip = thread->frame->ip;
    if (!inputs->ref) return throw_null_pointer(thread);
    switch (operation) {
    case OP_checkcast: return throw_class_cast(thread, class_of(thread->vm, inputs->ref), ip->class);
    case OP_athrow: return throw_object(thread, inputs->ref);
    case OP_monitorenter: monitor_enter(thread, inputs->ref); break;
    case OP_monitorexit:
        if (!monitor_exit(thread, inputs->ref)) return false;
        break;
    case OP_invokeinterface: return call_through_interface(thread, ip->method, inputs);
    default: return throw_for_element(thread, inputs);
    }
    thread->frame->ip++;
    return true;
}

static bool run(Thread *thread, uint8_t operation, Slot *inputs) {
    Frame *frame = thread->frame;
    const Instruction *ip = frame->ip;
    switch (operation) {
    case OP_idiv:
    case OP_irem:
    case OP_ldiv:
    case OP_lrem: return throw_new(thread, "java/lang/ArithmeticException", "/ by zero");
    case DO_ACCESS: return watched_access_run(thread, inputs);
    case DO_GUARD: return deoptimise(thread);
    case OP_new: return give_new(frame, instance_new(thread, ip->class));
    case OP_newarray:
    case OP_anewarray: return give_new(frame, array_new(thread, ip->class, inputs->i));
    case OP_multianewarray: return give_new(frame, multi_array_new(thread, ip->class, inputs, ip->operand));
    case OP_jsr:
        frame->top->bits =
            RETURN_ADDRESS_TAG | (ip->pc + bytecode_length(frame->method->member->code, ip->pc));
        frame->ip = instruction_target(ip);
        return true;
    case OP_ret: frame->ip = method_instruction_at(frame->method, inputs->u); return true;
    default: return run_on_object(thread, operation, inputs);
    }
}

Outcome slow_path_run(Thread *thread, uint8_t operation) {
    Slot *inputs = frame_place(thread->frame, thread->frame->ip->a);
    if (opcode_is_return(operation) || operation == DO_RETURN_NARROW) return slow_path_leave(thread, *inputs);
    return run(thread, operation, inputs) ? OUTCOME_DONE : OUTCOME_THROWN;
}

/* ---- Unwinding ---- */

enum { NO_HANDLER = -1 };

/* If the class that a row catches cannot be loaded, that error takes the exception's place. */
static bool catches(Thread *thread, const Method *method, uint16_t catch_type) {
    if (method->compiled) {
        SourceSpot source = method->compiled->provenance->constants[catch_type];
        method = method->compiled->scopes[source.scope];
        catch_type = source.at;
    }
    OPEN_SCOPE(thread);
    Handle exception = handle_new(thread, exception_take(thread));
    Class *caught = resolve_class(thread, method->holder, catch_type);
    if (!caught) return false;
    thread->exception = *exception;
    return class_extends(class_of(thread->vm, *exception), caught);
}

static int32_t find_handler(Thread *thread, const Frame *frame) {
    const Code *code = frame->method->member->code;
    for (uint32_t row = 0; row < code->handler_count; row++) {
        const ExceptionHandler *handler = &code->handlers[row];
        if (!handler_covers(handler, frame->ip->pc)) continue;
        if (!handler->catch_type || catches(thread, frame->method, handler->catch_type)) return (int32_t)row;
    }
    return NO_HANDLER;
}

bool unwind(Thread *thread) {
    for (;;) {
        Frame *frame = thread->frame;
        frame->top = frame_operands(frame);
        int32_t row = find_handler(thread, frame);
        Tracer *tracer = &thread->vm->tracer;
        if (frame->is_stepped && (tracer->channel || !step_passes(tracer))) step_take_unwind(thread, row);
        if (row != NO_HANDLER) {
            frame->ip =
                method_instruction_at(frame->method, frame->method->member->code->handlers[row].handler_pc);
            *frame->top++ = slot_ref(exception_take(thread));
            return true;
        }
        bool was_entry = frame->is_entry;
        ignore_failure(frame_leave(thread));
        if (was_entry) return false;
    }
}
