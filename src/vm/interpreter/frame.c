#include "vm/interpreter/frame.h"

#include "vm/interpreter/traps.h"
#include "vm/interpreter/watched_access.h"
#include "vm/invoke/linkage.h"
#include "vm/loading/load.h"
#include "vm/natives/natives.h"
#include "vm/runtime/exceptions.h"
#include "vm/threads/monitor.h"

/* ---- Modes ---- */

/* Which code is stepped, which is folded, and which is the JDK's housekeeping (see Mode). */

/* Besides boot, class loading, linkage and the JDK's static initialisers, these build the JDK's caches the
 * first time that a program formats a number or uses reflection. Shown one by one, those would drown
 * the program's objects. */
static const struct {
    const char *class_prefix;
    const char *method; /* NULL for all */
} cache_builders[] = {
    {TEST_RUNNER_PACKAGE, NULL},
    {"jdk/internal/loader/", NULL},
    {"jdk/internal/jimage/", NULL},
    {"jdk/internal/reflect/MethodAccessorGenerator", NULL},
    {"sun/util/locale/provider/LocaleProviderAdapter", NULL},
    {"sun/util/locale/provider/LocaleResources", NULL},
    {"sun/util/locale/provider/LocaleServiceProviderPool", "getPool"},
    {"sun/util/resources/", NULL},
    {"jdk/internal/reflect/MethodHandleAccessorFactory", NULL},
    {"java/lang/Class", "privateGetDeclaredFields"},
    {"java/lang/Class", "privateGetDeclaredMethods"},
    {"java/lang/Class", "privateGetDeclaredConstructors"},
    {"java/lang/Class", "privateGetPublicMethods"},
    {"java/lang/Class", "getEnumConstantsShared"},
    {"java/lang/invoke/InvokerBytecodeGenerator", NULL},
    {"java/lang/invoke/LambdaFormEditor", NULL},
    {"java/lang/invoke/MethodHandle", "updateForm"},
    {"java/lang/invoke/MethodType", "makeImpl"},
    {"java/nio/charset/Charset", "lookup2"},
    {"java/text/DecimalFormatSymbols", "initialize"},
    {"java/util/Currency", "getInstance"},
    {"java/util/Scanner", "buildFloatAndDecimalPattern"},
    {"java/util/Scanner", "buildIntegerPatternString"},
    {"java/util/Scanner", "linePattern"},
    {"java/util/Scanner", "separatorPattern"},
    {"java/util/Scanner", "useLocale"},
    {"java/util/Scanner$PatternLRUCache", "forName"},
};

static bool is_housekeeping(const Method *method) {
    if (g_str_equal(method->name, "<clinit>")) return true;
    for (size_t i = 0; i < G_N_ELEMENTS(cache_builders); i++) {
        if (!g_str_has_prefix(method->holder->name, cache_builders[i].class_prefix)) continue;
        if (!cache_builders[i].method || g_str_equal(method->name, cache_builders[i].method)) return true;
    }
    return false;
}

/* Sets the method's `modes`. Its entry must be known. */
static void mode_choose(const Vm *vm, Method *method) {
    bool has_bytecode = method->entry == ENTRY_BYTECODE, is_user = method->holder->is_user;
    Mode at_request = has_bytecode && (is_user || (vm->options.into_library && !method->is_hidden))
                          ? MODE_STEPPED
                          : MODE_FOLDED;
    if (!is_user && is_housekeeping(method)) at_request = MODE_HOUSEKEEPING;
    method->modes[MODE_STEPPED] = method->modes[MODE_FOLDED] = (uint8_t)at_request;
    /* The user's code is stepped whoever calls it, as when loading calls the user's class loader. */
    method->modes[MODE_HOUSEKEEPING] = (uint8_t)(is_user ? at_request : MODE_HOUSEKEEPING);
}

/* ---- Frames ---- */

/* A native's locals are its arguments, and never change their types. */
static FlowSlot *map_arguments(const Method *method) {
    FlowSlot *map = ARENA_NEW(&method->holder->loader->arena, FlowSlot, method->local_count), *slot = map;
    if (!(method->access & ACC_STATIC)) slot++->type = SLOT_REF;
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        slot->type = (uint8_t)descriptor_slot_type(*type);
        slot += descriptor_slots(*type);
    }
    return map;
}

void method_allow_plain_calls(Method *method) {
    if (!(method->access & ACC_SYNCHRONIZED) && !method->decoded.has_subroutines && !method->delegates)
        method->plain_start = method->decoded.instructions;
}

void method_prepare(Vm *vm, Method *method) {
    method->native = natives_find(vm, method);
    if (method->native || method->access & ACC_NATIVE) {
        method->entry = ENTRY_NATIVE;
        method->only_computes = natives_only_computes(method);
        method->local_count = method->argument_slots;
        method->argument_map = map_arguments(method);
    } else if (method->access & ACC_ABSTRACT) {
        method->entry = ENTRY_ABSTRACT;
    } else {
        method->entry = ENTRY_BYTECODE;
        method_decode(method);
        watched_access_switch_method(vm, method);
        method->delegates = delegation_watches(method);
        method_allow_plain_calls(method);
    }
    method->is_hidden =
        method->holder->is_hidden || member_has_annotation(method->holder, method->member->attributes,
                                                           "Ljdk/internal/vm/annotation/Hidden;");
    mode_choose(vm, method);
    compiler_watch(vm, method);
    traps_set_in(vm, method);
}

/* What the caller's instruction names, if it has come to `selected` through a table. */
static const Method *resolved_for(const Frame *caller, const Method *selected, bool is_entry) {
    const Instruction *call = is_entry ? NULL : caller->ip;
    bool is_dispatched =
        call && (call->operation == OP_invokevirtual || call->operation == OP_invokeinterface);
    return is_dispatched ? call->method : selected;
}

static bool throw_abstract(Thread *thread, const Method *resolved, const Method *selected, Ref receiver) {
    OPEN_SCOPE(thread);
    const char *selection = scope_keep(
        thread,
        g_strdup_printf(" Selected method is 'abstract %s'.",
                        java_signature(thread, selected->holder, selected->name, selected->descriptor)));
    return throw_new(
        thread, "java/lang/AbstractMethodError",
        "Receiver class %s does not define or inherit an implementation of the resolved method "
        "'%s%s' of %s %s.%s",
        java_name(thread, class_of(thread->vm, receiver)), resolved->access & ACC_ABSTRACT ? "abstract " : "",
        java_signature(thread, NULL, resolved->name, resolved->descriptor), wording_of_kind(resolved->holder),
        java_name(thread, resolved->holder), selected == resolved ? "" : selection);
}

static void lock(Thread *thread, Frame *frame) {
    frame->lock = frame->method->access & ACC_STATIC ? frame->method->holder->mirror : frame->locals[0].ref;
    frame->next_locking = thread->locking_frame;
    thread->locking_frame = frame;
    if (!monitor_enter_quietly(thread, frame->lock)) monitor_enter(thread, frame->lock);
}

static Exit exit_of(const Method *method) {
    if (method->plain_start || method->profile.start) return EXIT_ACROSS;
    return method->access & ACC_SYNCHRONIZED && !method->delegates ? EXIT_LOCKED : EXIT_SLOW;
}

bool frame_enter(Thread *thread, Method *method, Slot *arguments, bool is_entry) {
    Frame *caller = thread->frame;
    caller->top = arguments;
    while (method && method->entry >= ENTRY_INVOKE_BASIC)
        method = method_handles_redirect(thread, method, arguments);
    if (!method) return false;
    if (method->entry == ENTRY_UNPREPARED) method_prepare(thread->vm, method);
    if (method->replacement && method->modes[caller->mode] != MODE_HOUSEKEEPING) method = method->replacement;
    if (method->entry == ENTRY_ABSTRACT)
        return throw_abstract(thread, resolved_for(caller, method, is_entry), method, arguments[0].ref);
    if (!frame_fits(thread, method, arguments)) return throw_stack_overflow(thread);

    Frame *frame = frame_push(thread, caller, method, arguments, is_entry ? EXIT_SLOW : exit_of(method));
    frame->ip = method->decoded.instructions;
    frame->top = frame_operands(frame);
    frame->is_entry = is_entry;
    if (!frame->is_stepped) frame->site = site_of_frame(thread->vm, caller);
    /* A return address left over from an earlier frame would mislead frame_map. */
    if (method->decoded.has_subroutines)
        memset(arguments + method->argument_slots, 0,
               (method->local_count - method->argument_slots) * sizeof(Slot));
    if (caller->is_stepped && !frame->is_stepped && !is_entry && !step_passes(&thread->vm->tracer))
        step_take(thread, &(Event){.type = EVENT_CALL});
    if (method->delegates) delegation_note_request(thread);
    if (method->access & ACC_SYNCHRONIZED) lock(thread, frame);
    if (method->profile.counts.counts_calls) compiler_count_call(thread);
    return true;
}

bool frame_leave(Thread *thread) {
    Frame *frame = thread->frame;
    if (frame->method->delegates) delegation_note_answer(thread);
    frame_pop(thread, frame);
    if (thread->locking_frame != frame) return true;
    thread->locking_frame = frame->next_locking;
    return monitor_exit(thread, frame->lock);
}

bool frame_unlock_quietly(Thread *thread, const Frame *frame) {
    if (!monitor_exit_quietly(thread, frame->lock)) return false;
    thread->locking_frame = frame->next_locking;
    return true;
}

FlowState **method_flow(Method *method) {
    if (method->decoded.flow) return method->decoded.flow;
    /* The user's methods were analysed when their class was linked. The JDK's are trusted to be sound. */
    Error error = {0};
    method->decoded.flow = flow_analyse(method->file, method->member, &method->holder->loader->arena, &error);
    if (!method->decoded.flow) g_error("%s", error.message);
    return method->decoded.flow;
}

static FrameMap map_of(const Frame *frame, const FlowState *state) {
    return (FrameMap){state->slots, frame->method->local_count,
                      (uint32_t)MIN(state->depth, frame->top - frame_operands(frame))};
}

/* How many return addresses the state has, or -1 if the frame does not hold them all. */
static int count_return_addresses(const Frame *frame, const FlowState *state) {
    FrameMap map = map_of(frame, state);
    int count = 0;
    for (uint32_t i = 0; i < map.local_count + map.operand_count; i++) {
        if (map.slots[i].type != SLOT_RETURN_ADDRESS) continue;
        if (frame_slot(frame, &map, i)->bits != (RETURN_ADDRESS_TAG | map.slots[i].source)) return -1;
        count++;
    }
    return count;
}

FrameMap frame_map(const Frame *frame) {
    Method *method = frame->method;
    if (!frame->ip) return (FrameMap){method->argument_map, method->local_count, 0};
    const FlowState *best = method_flow(method)[frame->ip->pc];
    for (const FlowState *state = best->alternative; state; state = state->alternative) {
        if (count_return_addresses(frame, state) > count_return_addresses(frame, best)) best = state;
    }
    return map_of(frame, best);
}
