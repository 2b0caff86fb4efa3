/* The natives that look at their callers: StackWalker's, and Reflection.getCallerClass. */
#include "vm/invoke/linkage.h"
#include "vm/loading/load.h"
#include "vm/loading/resolve.h"
#include "vm/natives/member_names.h"
#include "vm/natives/tables.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/null_message.h"

enum { MEMBER_FLAGS = 0xFFFFFF, ONLY_CLASSES = 0x2, GET_CALLER_CLASS = 0x4, SHOW_HIDDEN_FRAMES = 0x20 };

static bool is_in(Activation frame, const char *class_prefix) {
    return frame.method && g_str_has_prefix(frame.method->holder->name, class_prefix);
}

/* Reflection and method handles are only go-betweens, and never count as callers. */
static bool is_go_between(Activation frame) {
    return (is_in(frame, "java/lang/reflect/Method") && g_str_equal(frame.method->name, "invoke")) ||
           (is_in(frame, "jdk/internal/reflect/") && strstr(frame.method->holder->name, "Method") &&
            strstr(frame.method->holder->name, "Accessor")) ||
           (is_in(frame, "java/lang/invoke/") && frame.method->is_hidden);
}

/* The caller of the method that asks. */
static bool get_caller_class(NativeCall *call) {
    Activation frame = activation_caller(activation_of(call->thread->frame->caller));
    while (is_go_between(frame)) frame = activation_caller(frame);
    return return_class(call, frame.method ? frame.method->holder : NULL);
}

static bool are_nest_mates(NativeCall *call) {
    return return_int(call, class_nest_host(call->thread, arg_class(call, 0)) ==
                                class_nest_host(call->thread, arg_class(call, 1)));
}

const Native reflection_natives[] = {
    {"getCallerClass()" CLASS, get_caller_class},
    {"getClassAccessFlags(" CLASS ")I", native_class_access_flags},
    {"areNestMates(" CLASS CLASS ")Z", are_nest_mates},
    {0},
};

/* The arguments that both of StackWalker's natives have, wherever this JDK puts them. */
typedef struct {
    int32_t mode, count, start;
    Handle buffer;
} Batch;

static Batch batch_of(const NativeCall *call) {
    int last = call->method->argument_slots - 1;
    Batch batch = {call->args[1].i, call->args[last - 2].i, call->args[last - 1].i, arg_handle(call, last)};
    if (call->vm->jdk->walks_with_frame_infos)
        batch.count = array_length(call->vm, *batch.buffer) - batch.start;
    return batch;
}

/* The method of the frame that a StackFrameInfo has been filled in for. */
static Method *frame_info_method(const Vm *vm, Ref info) {
    if (!vm->jdk->walks_with_frame_infos)
        return member_name_method(vm, field_get(vm, info, "memberName").ref);
    return vm->metaspace.methods
        ->pdata[field_get(vm, field_get(vm, info, "classOrMemberName").ref, "vmtarget").i];
}

static bool fill_frame_info(Thread *thread, Activation frame, Batch batch, int32_t index) {
    Vm *vm = thread->vm;
    const Method *method = frame.method;
    Ref target = method->holder->mirror;
    if (!(batch.mode & ONLY_CLASSES)) {
        Class *class = class_ready(thread, "java/lang/invoke/ResolvedMethodName");
        target = class ? instance_new(thread, class) : 0;
        if (!target) return false;
        field_set(vm, target, "vmholder", slot_ref(method->holder->mirror));
        field_set(vm, target, "vmtarget", slot_long(method->id));
    }
    Ref info = array_get_ref(vm, *batch.buffer, index);
    field_set(vm, info, "classOrMemberName", slot_ref(target));
    field_set(vm, info, "flags",
              slot_int((field_get(vm, info, "flags").i & ~MEMBER_FLAGS) | member_name_flags(method)));
    return true;
}

static bool fill_frame(Thread *thread, Activation frame, Batch batch, int32_t index) {
    Vm *vm = thread->vm;
    if (vm->jdk->walks_with_frame_infos) {
        if (!fill_frame_info(thread, frame, batch, index)) return false;
    } else if (batch.mode & ONLY_CLASSES) {
        array_set_ref(vm, *batch.buffer, index, frame.method->holder->mirror);
    } else {
        member_name_set_method(vm, field_get(vm, array_get_ref(vm, *batch.buffer, index), "memberName").ref,
                               frame.method, REF_INVOKE_SPECIAL);
    }
    if (!(batch.mode & ONLY_CLASSES))
        field_set(vm, array_get_ref(vm, *batch.buffer, index), "bci", slot_int(frame.pc));
    return true;
}

/* Moves the cursor on, and gives how many frames it has filled in. */
static int32_t fill_batch(Thread *thread, Activation *cursor, Batch batch) {
    int32_t count = 0;
    for (; cursor->method && count < batch.count; *cursor = activation_caller(*cursor)) {
        if (cursor->method->is_hidden &&
            (!(batch.mode & SHOW_HIDDEN_FRAMES) || batch.mode & GET_CALLER_CLASS))
            continue;
        if (!fill_frame(thread, *cursor, batch, batch.start + count++)) break;
    }
    scheduler_charge_work(thread, WORK_WALK, (uint64_t)count);
    return count;
}

/* The walk happens inside this call, so the cursor can live here while Java holds its address. */
static bool call_stack_walk(NativeCall *call) {
    const JdkVersion *jdk = call->vm->jdk;
    Batch batch = batch_of(call);
    int32_t skipped = call->args[jdk->walks_with_frame_infos ? 2 : 3].i;
    Activation cursor = activation_of(call->thread->frame);
    while (is_in(cursor, "java/lang/StackStreamFactory") || is_in(cursor, "java/lang/StackWalker"))
        cursor = activation_caller(cursor);
    for (int32_t i = 0; i < skipped && cursor.method; i++) cursor = activation_caller(cursor);
    int32_t count = fill_batch(call->thread, &cursor, batch);
    if (call->thread->exception) return false;
    NativeAddress anchor =
        native_memory_add(call->vm, (MemoryBlock){(uint8_t *)&cursor, .kind = MEMORY_OF_VM});
    bool has_worked = call_virtual(
        call->thread, &call->result, arg_handle(call, 0), "doStackWalk", "(JIIII)Ljava/lang/Object;", anchor,
        skipped, jdk->walks_with_frame_infos ? count : batch.count, batch.start, batch.start + count);
    native_memory_release(call->vm, anchor, MEMORY_OF_VM);
    return has_worked;
}

static bool fetch_stack_frames(NativeCall *call) {
    bool counts = call->vm->jdk->walks_with_frame_infos;
    Batch batch = batch_of(call);
    int32_t count = fill_batch(call->thread, arg_pointer(call, counts ? 2 : 3), batch);
    return !call->thread->exception && return_int(call, counts ? count : batch.start + count);
}

static bool expand_frame_info(NativeCall *call) {
    return member_name_expand(call->thread, arg_handle(call, 0),
                              frame_info_method(call->vm, call->args[0].ref));
}

const Native stack_walker_natives[] = {
    {"expandStackFrameInfo()V", expand_frame_info},
    {"callStackWalk(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[" OBJECT ")" OBJECT,
     call_stack_walk},
    {"callStackWalk(JIII[" OBJECT ")" OBJECT, call_stack_walk},
    {"callStackWalk(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[" OBJECT ")" OBJECT,
     call_stack_walk},
    {"fetchStackFrames(IJIII[" OBJECT ")I", fetch_stack_frames},
    {"fetchStackFrames(JJII[" OBJECT ")I", fetch_stack_frames},
    {"checkStackWalkModes()Z", native_true},
    {0},
};

bool native_latest_user_loader(NativeCall *call) {
    FOR_EACH_ACTIVATION(frame, activation_of(call->thread->frame)) {
        const Loader *loader = frame.method->holder->loader;
        if (loader->kind >= LOADER_APP && !is_in(frame, "jdk/internal/reflect/"))
            return return_ref(call, loader->object);
    }
    return true;
}

/* ---- Protection domains ---- */

/* What a security manager asks of the stack. JDK 24 has removed it. */

/* Its arguments are the action, a context, and the class that has called doPrivileged. */
static bool is_privileged(const Method *method) {
    return g_str_equal(method->name, "executePrivileged") &&
           g_str_equal(method->holder->name, "java/security/AccessController");
}

/* Counts the domains of the callers down to the first privileged one, and puts them in `array` if given. */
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

/* Null stands for full trust. Until there is a manager, that spares Eden a context for each new thread. */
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

const Native security_natives[] = {
    {"getProtectionDomain(" CLASS ")Ljava/security/ProtectionDomain;", native_protection_domain},
    {"getStackAccessControlContext()Ljava/security/AccessControlContext;", get_stack_context},
    {"getInheritedAccessControlContext()Ljava/security/AccessControlContext;", get_inherited_context},
    {"ensureMaterializedForStackWalk(" OBJECT ")V", native_nothing},
    {"getClassContext()[" CLASS, get_class_context},
    {0},
};

/* ---- Stack traces ---- */

/* java.lang.Throwable, NullPointerException and StackTraceElement */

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

static bool get_extended_message(NativeCall *call) {
    if (!flags_is_on(call->vm->flags, "ShowCodeDetailsInExceptionMessages")) return true;
    Ref backtrace = field_get(call->vm, call->args[0].ref, "backtrace").ref;
    if (!backtrace || !backtrace_starts_at_top(call->vm, backtrace)) return true;
    BacktraceFrame top = backtrace_frame(call->vm, backtrace, 0);
    return return_text(call, scope_keep(call->thread, null_message(top.method, top.pc)));
}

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

const Native stack_trace_natives[] = {
    {"fillInStackTrace(I)Ljava/lang/Throwable;", fill_in_stack_trace},
    {"getExtendedNPEMessage()" STRING, get_extended_message},
    {"initStackTraceElements([Ljava/lang/StackTraceElement;" OBJECT "I)V", init_elements},
    {"initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V",
     init_elements_from_throwable},
    {"initStackTraceElement(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V", init_element},
    {0},
};
