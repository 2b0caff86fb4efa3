/* java.lang.Throwable, NullPointerException and StackTraceElement */
#include "vm/natives/stack_walk.h"
#include "vm/natives/tables.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/null_message.h"

static Activation skip_own_frames(Activation call, const Class *throwable, const char *name) {
    while (call.method && g_str_equal(call.method->name, name) &&
           class_extends(throwable, call.method->holder))
        call = activation_caller(call);
    return call;
}

/* The trace begins where the exception is made, not inside its constructors. */
static bool fill_in_stack_trace(NativeCall *call) {
    Vm *vm = call->vm;
    const Class *class = class_of(vm, call->args[0].ref);
    Activation top = skip_own_frames(
        skip_own_frames(activation_of(call->thread->frame), class, "fillInStackTrace"), class, "<init>");
    Ref backtrace = backtrace_new(call->thread, top);
    if (!backtrace) return false;
    field_set(vm, call->args[0].ref, "backtrace", slot_ref(backtrace));
    field_set(vm, call->args[0].ref, "depth", slot_int(backtrace_depth(vm, backtrace)));
    scheduler_charge_work(call->thread, WORK_WALK, (uint64_t)backtrace_depth(vm, backtrace));
    return return_slot(call, call->args[0]);
}

const Native throwable_natives[] = {{"fillInStackTrace(I)Ljava/lang/Throwable;", fill_in_stack_trace}, {0}};

static bool get_extended_message(NativeCall *call) {
    if (!flags_is_on(call->vm->flags, "ShowCodeDetailsInExceptionMessages")) return true;
    Ref backtrace = field_get(call->vm, call->args[0].ref, "backtrace").ref;
    if (!backtrace || !backtrace_starts_at_top(call->vm, backtrace)) return true;
    BacktraceFrame top = backtrace_frame(call->vm, backtrace, 0);
    return return_text(call, scope_keep(call->thread, null_message(top.method, top.pc)));
}

const Native null_pointer_natives[] = {{"getExtendedNPEMessage()" STRING, get_extended_message}, {0}};

static bool init_elements(NativeCall *call) {
    return !call->args[1].ref || backtrace_describe(call->thread, arg_handle(call, 1), arg_handle(call, 0));
}

static bool init_elements_from_throwable(NativeCall *call) {
    call->args[1] = field_get(call->vm, call->args[1].ref, "backtrace");
    return init_elements(call);
}

static bool init_element(NativeCall *call) {
    Vm *vm = call->vm;
    Ref info = call->args[1].ref;
    BacktraceFrame frame = {frame_info_method(vm, info), (uint16_t)field_get(vm, info, "bci").i};
    return backtrace_describe_frame(call->thread, frame, arg_handle(call, 0));
}

const Native stack_trace_element_natives[] = {
    {"initStackTraceElements([Ljava/lang/StackTraceElement;" OBJECT "I)V", init_elements},
    {"initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V",
     init_elements_from_throwable},
    {"initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V", init_element},
    {0},
};
