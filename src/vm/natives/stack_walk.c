/* The natives that look at their callers: StackWalker's, and Reflection.getCallerClass. */
#include "vm/loading/access.h"
#include "vm/natives/member_names.h"
#include "vm/natives/tables.h"

enum { FILL_CLASS_REFS_ONLY = 0x2, GET_CALLER_CLASS = 0x4, SHOW_HIDDEN_FRAMES = 0x20 };

static bool is_in(const Frame *frame, const char *class_prefix) {
    return frame->method && g_str_has_prefix(frame->method->holder->name, class_prefix);
}

/* Reflection and method handles are only go-betweens. */
static bool is_go_between(const Frame *frame) {
    return (is_in(frame, "java/lang/reflect/Method") && g_str_equal(frame->method->name, "invoke")) ||
           (is_in(frame, "jdk/internal/reflect/") && strstr(frame->method->holder->name, "MethodAccessor")) ||
           (is_in(frame, "java/lang/invoke/") && frame->method->is_hidden);
}

/* The caller of the method that asks. */
static bool get_caller_class(NativeCall *call) {
    const Frame *frame = call->thread->frame->caller->caller;
    while (is_go_between(frame)) frame = frame->caller;
    return return_class(call, frame->method ? frame->method->holder : NULL);
}

static bool get_class_access_flags(NativeCall *call) {
    return return_int(call, arg_class(call, 0)->access);
}

static bool are_nest_mates(NativeCall *call) {
    return return_int(call, class_nest_host(call->thread, arg_class(call, 0)) ==
                                class_nest_host(call->thread, arg_class(call, 1)));
}

const Native reflection_natives[] = {
    {"getCallerClass", get_caller_class},
    {"getClassAccessFlags", get_class_access_flags},
    {"areNestMates", are_nest_mates},
    {0},
};

/* Fills `buffer` from `start` with up to `count` frames, moves the cursor on, and gives the end index. */
static int32_t fill_frames(Vm *vm, int64_t mode, const Frame **cursor, Ref buffer, int32_t start,
                           int32_t count) {
    int32_t end = start;
    for (; (*cursor)->method && end < start + count; *cursor = (*cursor)->caller) {
        const Frame *frame = *cursor;
        if (frame->method->is_hidden && (!(mode & SHOW_HIDDEN_FRAMES) || mode & GET_CALLER_CLASS)) continue;
        if (mode & FILL_CLASS_REFS_ONLY) {
            array_set_ref(vm, buffer, end++, frame->method->holder->mirror);
            continue;
        }
        Ref info = array_get_ref(vm, buffer, end++);
        member_name_set_method(vm, field_get(vm, info, "memberName").ref, frame->method, REF_INVOKE_SPECIAL);
        field_set(vm, info, "bci", slot_int(frame->ip ? frame->ip->pc : 0));
    }
    return end;
}

/* The walk happens inside this call, so the cursor can live here while Java holds its address. */
static bool call_stack_walk(NativeCall *call) {
    const Slot *args = call->args;
    const Frame *cursor = call->thread->frame;
    while (is_in(cursor, "java/lang/StackStreamFactory") || is_in(cursor, "java/lang/StackWalker"))
        cursor = cursor->caller;
    for (int32_t skipped = 0; skipped < args[3].i && cursor->method; skipped++) cursor = cursor->caller;
    int32_t end = fill_frames(call->vm, args[1].l, &cursor, args[6].ref, args[5].i, args[4].i);
    return call_virtual(call->thread, &call->result, arg_handle(call, 0), "doStackWalk",
                        "(JIIII)Ljava/lang/Object;", (int64_t)(uintptr_t)&cursor, args[3].i, args[4].i,
                        args[5].i, end);
}

static bool fetch_stack_frames(NativeCall *call) {
    return return_int(call, fill_frames(call->vm, call->args[1].l, arg_pointer(call, 3), call->args[7].ref,
                                        call->args[6].i, call->args[5].i));
}

const Native stack_walker_natives[] = {
    {"callStackWalk", call_stack_walk},
    {"fetchStackFrames", fetch_stack_frames},
    {0},
};
const Native stack_stream_factory_natives[] = {{"checkStackWalkModes", native_true}, {0}};

bool native_latest_user_loader(NativeCall *call) {
    for (const Frame *frame = call->thread->frame; frame->method; frame = frame->caller) {
        const Loader *loader = frame->method->holder->loader;
        if (loader->kind >= LOADER_APP && !is_in(frame, "jdk/internal/reflect/"))
            return return_ref(call, loader->object);
    }
    return true;
}
