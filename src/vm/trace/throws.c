/* A handler that is sure to throw its exception again does not count as catching it: that of a `finally`, a
 * `synchronized` or a try-with-resources, or a `catch` that only logs. Where it cannot be told, the exception
 * counts as caught, and is judged anew if it is thrown again. So one that is called uncaught is. */
#include "vm/trace/throws.h"

#include "classfile/bytecode.h"
#include "vm/interpreter/frame.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/fields.h"

enum { MOST_HANDLERS_FOLLOWED = 256 }; /* in one frame */

/* ---- Handlers ---- */

typedef struct {
    uint32_t from, to;
} Edge;

/* Whether a rethrow can be reached from wherever an edge leads. From an endless loop it cannot. */
static bool all_lead_to(const Code *code, const GArray *edges, const GArray *rethrows) {
    g_autofree bool *leads = g_new0(bool, code->bytes.size);
    for (guint i = 0; i < rethrows->len; i++) leads[g_array_index(rethrows, uint32_t, i)] = true;
    for (bool has_new = true; has_new;) {
        has_new = false;
        for (guint i = edges->len; i-- > 0;) {
            Edge edge = g_array_index(edges, Edge, i);
            if (leads[edge.to] && !leads[edge.from]) has_new = leads[edge.from] = true;
        }
    }
    for (guint i = 0; i < edges->len; i++)
        if (!leads[g_array_index(edges, Edge, i).to]) return false;
    return true;
}

/* Adds the pcs of its athrows to `rethrows`. False if some path through it keeps the exception. */
static bool find_rethrows(const Code *code, uint32_t start, GArray *rethrows) {
    Bytecode first = bytecode_at(code, start);
    if (first.general != OP_astore) return false;
    g_autofree bool *is_seen = g_new0(bool, code->bytes.size - start);
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    g_array_append_vals(edges, &(Edge){start, start + first.length}, 1);
    for (guint followed = 0; followed < edges->len; followed++) {
        uint32_t pc = g_array_index(edges, Edge, followed).to;
        if (pc <= start || pc >= code->bytes.size) return false;
        if (is_seen[pc - start]) continue;
        is_seen[pc - start] = true;
        Bytecode at = bytecode_at(code, pc);
        uint32_t next = pc + at.length;
        if (at.general == OP_aload && at.index == first.index && next < code->bytes.size &&
            code->bytes.data[next] == OP_athrow) {
            g_array_append_val(rethrows, next);
            is_seen[next - start] = true;
        } else if (opcode_is_return(at.general) || at.general == OP_athrow || at.general == OP_jsr ||
                   at.general == OP_ret || (opcode_is_store(at.general) && at.index == first.index)) {
            return false;
        }
        if (bytecode_falls_through(&at)) g_array_append_vals(edges, &(Edge){pc, next}, 1);
        for (uint32_t i = 0; i < bytecode_target_count(&at); i++)
            g_array_append_vals(edges, &(Edge){pc, (uint32_t)bytecode_target(&at, i)}, 1);
    }
    return all_lead_to(code, edges, rethrows);
}

static bool is_at_rethrow(const Frame *frame) {
    const Code *code = frame->method->member->code;
    uint32_t pc = frame->ip->pc;
    for (uint32_t row = 0; code->bytes.data[pc] == OP_athrow && row < code->handler_count; row++) {
        g_autoptr(GArray) rethrows = g_array_new(false, false, sizeof(uint32_t));
        if (code->handlers[row].handler_pc >= pc ||
            !find_rethrows(code, code->handlers[row].handler_pc, rethrows))
            continue;
        for (guint i = 0; i < rethrows->len; i++)
            if (g_array_index(rethrows, uint32_t, i) == pc) return true;
    }
    return false;
}

/* NULL stands for the ExceptionInInitializerError that does not exist yet. */
static bool is_caught_as(const Class *class, const char *name) {
    static const char *const wrapper[] = {"java/lang/ExceptionInInitializerError", "java/lang/LinkageError",
                                          "java/lang/Error", "java/lang/Throwable", NULL};
    for (uint32_t depth = 0; class && depth <= class->depth; depth++)
        if (g_str_equal(class->ancestors[depth]->name, name)) return true;
    return !class && g_strv_contains(wrapper, name);
}

static bool leaves_method(const Method *method, uint32_t pc, const Class *class, int *handlers_left) {
    const Code *code = method->member->code;
    for (const ExceptionHandler *row = code->handlers; row < code->handlers + code->handler_count; row++) {
        if (!handler_covers(row, pc) ||
            (row->catch_type &&
             !is_caught_as(class, classfile_text(method->file, row->catch_type, CONSTANT_CLASS))))
            continue;
        g_autoptr(GArray) rethrows = g_array_new(false, false, sizeof(uint32_t));
        bool leaves = --*handlers_left > 0 && find_rethrows(code, row->handler_pc, rethrows);
        for (guint i = 0; leaves && i < rethrows->len; i++)
            leaves = leaves_method(method, g_array_index(rethrows, uint32_t, i), class, handlers_left);
        return leaves;
    }
    return true;
}

/* ---- Stacks ---- */

/* The frame that may keep the exception, or NULL. C code between two frames may, unless it only wraps it. */
static const Frame *find_catcher(const Thread *thread) {
    const Class *class = class_of(thread->vm, thread->exception);
    for (const Frame *frame = thread->frame; frame->method; frame = frame->caller) {
        if (!frame->ip || !leaves_method(frame->method, frame->ip->pc, class, &(int){MOST_HANDLERS_FOLLOWED}))
            return frame;
        if (!frame->is_entry || !frame->caller->method) continue;
        if (!g_str_equal(frame->method->name, "<clinit>")) return frame->caller;
        if (!is_caught_as(class, "java/lang/Error")) class = NULL;
    }
    return NULL;
}

static bool is_beneath_test(const Frame *frame) {
    for (; !frame->method->holder->is_user; frame = frame->caller)
        if (!frame->caller->method) return g_str_has_prefix(frame->method->holder->name, TEST_RUNNER_PACKAGE);
    return false;
}

static ThrowKind foresee(const Thread *thread) {
    const Frame *catcher = find_catcher(thread);
    return !catcher ? THROW_UNCAUGHT : is_beneath_test(catcher) ? THROW_LEAVES_TEST : THROW_NEW;
}

ThrowKind throw_judge(Thread *thread, bool has_handler) {
    const Vm *vm = thread->vm;
    const Frame *frame = thread->frame;
    Unwinding *last = &thread->unwinding;
    ObjectId exception = object_number(vm, thread->exception);
    bool has_popped = last->exception == exception && frame->depth < last->depth;
    bool is_from_callee = has_popped && frame->depth + 1 == last->depth;
    last->exception = has_handler ? 0 : exception;
    last->depth = frame->depth;
    if (is_from_callee || is_at_rethrow(frame)) return THROW_GOES_ON;
    /* The library's frames have had it meanwhile, or it wraps one that has been told of. */
    bool is_told =
        last->failure && (last->failure == exception ||
                          last->failure == object_number(vm, field_get(vm, thread->exception, "cause").ref));
    ThrowKind kind = foresee(thread);
    if (kind == THROW_NEW && has_popped) return THROW_GOES_ON;
    if (kind == THROW_NEW)
        return exception_is(thread, "java/lang/OutOfMemoryError") ? THROW_OUT_OF_MEMORY : kind;
    last->failure = exception;
    return is_told ? THROW_GOES_ON : kind;
}
