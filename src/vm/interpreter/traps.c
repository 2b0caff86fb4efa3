#include "vm/interpreter/traps.h"

#include "classfile/modified_utf8.h"
#include "vm/compiler/code_cache.h"
#include "vm/heap/object.h"
#include "vm/interpreter/frame.h"
#include "vm/interpreter/fuse.h"
#include "vm/interpreter/interpreter.h"
#include "vm/trace/conditions.h"

static const Watchpoint *watchpoint_at(const StopRequest *request, guint index) {
    return &g_array_index(request->watchpoints, Watchpoint, index);
}

static Opcode opcode_of(const Method *method, const Instruction *instruction) {
    return method->member->code->bytes.data[instruction->pc];
}

/* ---- Choosing the instructions ---- */

static const Method *original_of(const Method *method) {
    return method->compiled ? method->compiled->scopes[0] : method;
}

static bool may_be_stepped(const Method *method) {
    return method && method->decoded.instructions && method->modes[MODE_STEPPED] == MODE_STEPPED;
}

/* The plans must be those that the viewer would make, so they are made of no more than it is told. */
static void plan(const Vm *vm, const Method *method) {
    const Compiled *compiled = method->compiled;
    uint32_t count = compiled ? compiled->provenance->scope_count : 1;
    g_autofree SourceMethod *scopes = g_new0(SourceMethod, count);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < count; i++) {
        const Method *source = compiled ? compiled->scopes[i] : method;
        const Class *class = source->holder;
        if (!class->is_user && (!vm->options.into_library || class->is_hidden)) continue;
        g_autofree char *name = class_java_name(class);
        g_ptr_array_add(names, modified_utf8_to_utf8(name));
        scopes[i] = (SourceMethod){source->id, names->pdata[names->len - 1], source->file, source->member};
    }
    FrameCode code = {method->id, method->member->code, compiled ? compiled->provenance : NULL, scopes};
    const StopRequest *request = vm->tracer.stops;
    for (guint i = 0; i < request->counters->len; i++) hit_counter_plan(request->counters->pdata[i], &code);
    for (guint i = 0; i < request->breakpoints->len; i++)
        hit_counter_plan(stop_request_breakpoint(request, i)->places, &code);
}

static bool lies_on(const CodeStop *breakpoint, const Method *method, const Instruction *instruction) {
    const HitPlan *plan = hit_counter_find_plan(breakpoint->places, method->id);
    return plan->entries && plan->entries[instruction->pc].hits;
}

static bool is_store_for(const Watchpoint *watchpoint, Opcode opcode) {
    if (!watchpoint->field) return opcode_is_array_store(opcode);
    return opcode == (watchpoint->object ? OP_putfield : OP_putstatic);
}

static bool may_write(const Watchpoint *watchpoint, const Method *method, const Instruction *instruction) {
    if (!is_store_for(watchpoint, opcode_of(method, instruction))) return false;
    if (!watchpoint->field) return true;
    uint16_t index = bytecode_at(method->member->code, instruction->pc).index;
    g_autofree char *name = modified_utf8_to_utf8(classfile_member_ref(method->file, index).name);
    return g_str_equal(name, watchpoint->field);
}

static bool needs_trap(const Vm *vm, const Method *method, const Instruction *instruction) {
    const StopRequest *request = vm->tracer.stops;
    for (guint i = 0; i < request->counters->len; i++)
        if (hit_plan_marks(hit_counter_find_plan(request->counters->pdata[i], method->id), instruction->pc))
            return true;
    for (guint i = 0; i < request->breakpoints->len; i++)
        if (lies_on(stop_request_breakpoint(request, i), method, instruction)) return true;
    for (guint i = 0; i < request->watchpoints->len; i++)
        if (may_write(watchpoint_at(request, i), method, instruction)) return true;
    return original_of(method) == vm->tracer.exiting_method &&
           opcode_is_return(opcode_of(method, instruction));
}

static bool trap_method(const Vm *vm, Method *method) {
    bool has_traps = false;
    plan(vm, method);
    for (uint32_t i = 0; i < method->decoded.instruction_count; i++) {
        Instruction *instruction = &method->decoded.instructions[i];
        if (!instruction->handler || !needs_trap(vm, method, instruction)) continue;
        interpreter_set_trap(instruction, true);
        has_traps = true;
    }
    return has_traps;
}

/* Whatever the frame runs next. It stands before its instruction, or in one that cannot jump. */
static void trap_resumption(const Frame *frame, GHashTable *changed) {
    Method *method = frame->method;
    Instruction *current = method_instruction_at(method, frame->ip->pc);
    interpreter_set_trap(current, true);
    if (current + 1 < method->decoded.instructions + method->decoded.instruction_count && current[1].handler)
        interpreter_set_trap(current + 1, true);
    g_hash_table_add(changed, method);
}

/* ---- Setting and removing ---- */

/* A frame that waits in an outdated fused form goes on in the exact one. */
static void fuse_again(Vm *vm, GHashTable *changed) {
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) {
        for (Frame *frame = ((Thread *)link->data)->frame; frame; frame = frame->caller)
            if (frame->is_stepped && g_hash_table_contains(changed, frame->method))
                frame->ip = method_instruction_at(frame->method, frame->ip->pc);
    }
    GHashTableIter methods;
    g_hash_table_iter_init(&methods, changed);
    for (void *method; g_hash_table_iter_next(&methods, &method, NULL);) {
        code_cache_discard(vm, method);
        if (((Method *)method)->decoded.fused_entries) method_fuse(method);
    }
}

static bool is_watched(const StopRequest *request, const Thread *thread, const Frame *frame) {
    return request->frame.thread == thread->id && request->frame.depth + 1 == frame->depth;
}

static void trap_frames(const Thread *thread, GHashTable *changed) {
    Tracer *tracer = &thread->vm->tracer;
    const StopRequest *request = tracer->stops;
    for (const Frame *frame = thread->frame; frame && frame->method; frame = frame->caller) {
        if (!frame->is_stepped) continue;
        bool is_it = is_watched(request, thread, frame);
        if (is_it && request->frame.event == FRAME_EXITS) tracer->exiting_method = original_of(frame->method);
        /* A store that is initialising its class has passed its own trap, and has yet to write. */
        bool may_store = request->watchpoints->len && frame->ip->operation == DO_LINK;
        if (may_store || (is_it && request->frame.event == FRAME_RESUMES)) trap_resumption(frame, changed);
    }
}

void traps_set(Vm *vm) {
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    vm->tracer.exiting_method = NULL;
    for (GList *link = vm->scheduler.threads.head; link; link = link->next) trap_frames(link->data, changed);
    for (MethodId id = 1; id < vm->metaspace.methods->len; id++) {
        Method *method = vm->metaspace.methods->pdata[id];
        if (may_be_stepped(method) && trap_method(vm, method)) g_hash_table_add(changed, method);
    }
    fuse_again(vm, changed);
}

void traps_set_in(Vm *vm, Method *method) {
    if (vm->tracer.stops && may_be_stepped(method)) trap_method(vm, method);
}

void traps_remove(Vm *vm) {
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    for (MethodId id = 1; id < vm->metaspace.methods->len; id++) {
        Method *method = vm->metaspace.methods->pdata[id];
        for (uint32_t i = 0; may_be_stepped(method) && i < method->decoded.instruction_count; i++) {
            if (!interpreter_has_trap(&method->decoded.instructions[i])) continue;
            interpreter_set_trap(&method->decoded.instructions[i], false);
            g_hash_table_add(changed, method);
        }
    }
    fuse_again(vm, changed);
}

/* ---- Deciding ---- */

/* Until a store has been linked, only its field's name is known. */
static bool writes(const Vm *vm, const Frame *frame, const Instruction *store, const Watchpoint *watchpoint) {
    if (!is_store_for(watchpoint, opcode_of(frame->method, store))) return false;
    if (watchpoint->object && object_number(vm, frame_place(frame, store->a)->ref) != watchpoint->object)
        return false;
    if (!watchpoint->field) return frame_place(frame, store->index)->u == watchpoint->index;
    if (store->operation == DO_LINK) return may_write(watchpoint, frame->method, store);
    return (uint32_t)store->operand == watchpoint->index &&
           (watchpoint->object || store->class->id == watchpoint->class_id);
}

/* Sets each one's `is_hit`. */
static bool meets_breakpoint(const Thread *thread, const StopRequest *request,
                             const Instruction *instruction) {
    bool stops = false;
    for (guint i = 0; i < request->breakpoints->len; i++) {
        CodeStop *one = stop_request_breakpoint(request, i);
        const Expr *condition = one->filter ? one->filter->condition : NULL;
        bool is_in_frame =
            !one->thread || (one->thread == thread->id && one->depth + 1 == thread->frame->depth);
        one->is_hit = is_in_frame && lies_on(one, thread->frame->method, instruction) &&
                      !(condition && condition_is_false(thread, instruction->pc, condition));
        stops |= one->is_hit && (!one->filter || !one->counts || one->hits + 1 == one->filter->wanted_hit);
    }
    return stops;
}

static void count_breakpoints(const StopRequest *request) {
    for (guint i = 0; i < request->breakpoints->len; i++)
        stop_request_breakpoint(request, i)->hits += stop_request_breakpoint(request, i)->is_hit;
}

bool traps_note_stop(StopRequest *request, uint64_t step) {
    bool has_more = request->watchpoints->len;
    count_breakpoints(request);
    for (guint i = 0; i < request->breakpoints->len; i++) {
        CodeStop *one = stop_request_breakpoint(request, i);
        if (one->counts && one->is_hit && one->hits == one->filter->wanted_hit) one->due_step = step;
        has_more |= one->due_step == NO_STEP;
    }
    request->latest_stop = step;
    request->is_noted = true;
    return has_more;
}

bool traps_let_pass(Thread *thread, const Instruction *instruction) {
    const Frame *frame = thread->frame;
    StopRequest *request = thread->vm->tracer.stops;
    if (!request || !frame->is_stepped) return true;
    if (request->is_noted) {
        request->is_noted = false;
        return true;
    }
    if (meets_breakpoint(thread, request, instruction)) return false;
    if (is_watched(request, thread, frame) &&
        (request->frame.event == FRAME_RESUMES || opcode_is_return(opcode_of(frame->method, instruction))))
        return false;
    for (guint i = 0; i < request->watchpoints->len; i++)
        if (request->has_seen_write || writes(thread->vm, frame, instruction, watchpoint_at(request, i)))
            return false;

    /* The viewer counts the step at which the VM stops, so either all counters count this one or none. */
    CodePosition at = {thread->id, frame->depth - 1, frame->method->id, instruction->pc};
    HitCounter **counters = (HitCounter **)request->counters->pdata;
    guint count = request->counters->len;
    for (guint i = 1; i < count; i++)
        if (hit_counter_stops(counters[i], at, false)) return false;
    for (guint i = 0; i < count; i++)
        if (hit_counter_stops(counters[i], at, true)) return false;
    count_breakpoints(request);
    return true;
}

void traps_count_step(const StopRequest *request, const Event *step) {
    for (guint i = 0; i < request->throw_counters->len; i++)
        throw_counter_stops(request->throw_counters->pdata[i], step, true);
}

bool traps_catch_step(const Thread *thread, const Event *step) {
    const StopRequest *request = thread->vm->tracer.stops;
    for (guint i = 0; i < request->throw_counters->len; i++)
        if (throw_counter_stops(request->throw_counters->pdata[i], step, false)) return true;
    if (!is_watched(request, thread, thread->frame)) return false;
    return request->frame.event == FRAME_RESUMES || (step->type == EVENT_UNWIND && step->unwind.handler < 0);
}

static bool is_holder(const Vm *vm, Ref ref, const Watchpoint *watchpoint) {
    if (watchpoint->object) return object_number(vm, ref) == watchpoint->object;
    const Class *class =
        watchpoint->class_id < vm->metaspace.classes->len ? class_by_id(vm, watchpoint->class_id) : NULL;
    return class && class->mirror == ref;
}

bool traps_catch_write(const Vm *vm, Ref ref, size_t offset, size_t size) {
    const StopRequest *request = vm->tracer.stops;
    for (guint i = 0; i < request->watchpoints->len; i++) {
        const Watchpoint *watchpoint = watchpoint_at(request, i);
        if (!is_holder(vm, ref, watchpoint)) continue;
        size_t at = watchpoint->field
                        ? watchpoint->index
                        : array_offset(class_of(vm, ref)->element_size, (int32_t)watchpoint->index);
        if (at >= offset && at - offset < size) return true;
    }
    return false;
}
