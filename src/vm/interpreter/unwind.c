#include "vm/interpreter/unwind.h"

#include "vm/interpreter/frame.h"
#include "vm/loading/resolve.h"
#include "vm/runtime/exceptions.h"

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
        if (frame->is_stepped) {
            step_take(thread, &(Event){EVENT_UNWIND,
                                       .unwind = {.exception = object_number(thread->vm, thread->exception),
                                                  .handler = row}});
        }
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
