/* The program's threads with their stacks and locks, and the deadlocks among them. */
#include "classfile/modified_utf8.h"
#include "model/state/spelling.h"
#include "model/threads/locks.h"
#include "model/tools/tools.h"

enum { DEEPEST_STACK = 1024 };

typedef struct {
    const char *status, *detail, *lock;
} Wording;

static const Wording wordings[AWAITS_COLLECTION + 1] = {
    [AWAITS_MONITOR] = {"waiting for monitor entry", " (on object monitor)", "waiting to lock"},
    [AWAITS_NOTIFY] = {"in Object.wait()", " (on object monitor)", "waiting on"},
    [AWAITS_TIME] = {"waiting on condition", " (sleeping)", NULL},
    [AWAITS_UNPARK] = {"waiting on condition", " (parking)", "parking to wait for "},
    [AWAITS_CLASS] = {"waiting on condition", NULL, NULL},
};

static Wording wording_of(const ModelThread *thread) {
    const ModelFrame *top = model_top_frame(thread);
    bool is_notified = thread->awaited.kind == AWAITS_MONITOR && top && !top->method->owner->super &&
                       g_str_has_prefix(top->method->name, "wait");
    return is_notified ? (Wording){"in Object.wait()", " (on object monitor)", "waiting to re-lock in wait()"}
                       : wordings[thread->awaited.kind];
}

static void print_lock(const Model *model, GArray *lines, const char *verb, ObjectId id) {
    const ModelObject *object = model_object(model, id);
    if (!object || !verb) return;
    g_autofree char *number = spell_object_id(id);
    const ModelClass *mirrored = model_mirrored_class(model, object);
    tool_print(lines, "\t- %s <%s> (a %s%s%s)", verb, number, object->class->name, mirrored ? " for " : "",
               mirrored ? mirrored->name : "")
        ->object = id;
}

/* ---- Frames ---- */

static ObjectId object_in(const ModelFrame *frame, uint32_t slot) {
    return slot < frame->local_count && model_slot_type(frame, slot) == SLOT_REF
               ? (ObjectId)frame->slots[slot]
               : 0;
}

/* A synchronized block has a handler that begins: astore, aload the lock, monitorexit. -1 for any other. */
static int lock_slot_of(const Code *code, uint32_t handler) {
    enum { WINDOW = 5 };
    if (handler + WINDOW > code->bytes.size) return -1;
    const uint8_t *at = code->bytes.data + handler;
    at += *at == OP_astore ? 2 : 1;
    if (*at == OP_aload) return at[2] == OP_monitorexit ? at[1] : -1;
    return *at >= OP_aload_0 && *at <= OP_aload_3 && at[1] == OP_monitorexit ? *at - OP_aload_0 : -1;
}

/* The model knows who owns a monitor but not in which frame, so that is read from the code. */
static void print_held_locks(const Model *model, GArray *lines, const ModelFrame *frame, ObjectId wanted) {
    const ModelMethod *method = frame->method;
    const Code *code = model_method_code(method);
    for (uint32_t i = 0; code && i < code->handler_count; i++) {
        const ExceptionHandler *handler = &code->handlers[i];
        int slot = frame->pc >= handler->start_pc && frame->pc < handler->end_pc
                       ? lock_slot_of(code, handler->handler_pc)
                       : -1;
        if (slot >= 0) print_lock(model, lines, "locked", object_in(frame, (uint32_t)slot));
    }
    ObjectId own = method->access & ACC_STATIC ? method->owner->mirror : object_in(frame, 0);
    if (method->access & ACC_SYNCHRONIZED && own != wanted) print_lock(model, lines, "locked", own);
}

/* The model has neither the lines nor the source's name of a class that is not stepped. A Java class is as
 * good as always in the file of its outermost class. */
static char *spell_place(const ModelFrame *frame, bool is_blocked) {
    if (model_frame_is_native(frame)) return g_strdup("Native Method");
    const ModelClass *class = model_original(frame->method)->owner;
    if (!class->file && !class->is_hidden && class->loader->kind <= LOADER_PLATFORM)
        return g_strdup_printf("%.*s.java", (int)strcspn(class->short_name, "$"), class->short_name);
    if (!class->file || !class->file->source_file) return g_strdup("Unknown Source");
    g_autofree char *name = modified_utf8_to_utf8(class->file->source_file);
    ModelFrame shown = *frame;
    /* HotSpot's interpreter has gone past a monitorenter by the time that it blocks. */
    if (is_blocked && !frame->method->compiled && model_method_code(frame->method) &&
        model_frame_instruction(frame).general == OP_monitorenter)
        shown.pc++;
    int line = model_frame_line(&shown);
    return line < 0 ? g_steal_pointer(&name) : g_strdup_printf("%s:%d", name, line);
}

static void print_stack(const Model *model, GArray *lines, const ModelThread *thread) {
    Awaited awaited = thread->awaited;
    for (uint32_t i = 0; i < MIN(thread->depth, DEEPEST_STACK); i++) {
        const ModelFrame *frame = &thread->frames[thread->depth - 1 - i];
        bool is_blocked = i == 0 && awaited.kind == AWAITS_MONITOR;
        g_autofree char *place = spell_place(frame, is_blocked),
                        *module = tool_module_of(model, frame->method->owner);
        tool_print(lines, "\tat %s.%s(%s%s%s)", frame->method->owner->name, frame->method->name,
                   module ? module : "", module ? "/" : "", place)
            ->thread = thread;
        if (i == 0) print_lock(model, lines, wording_of(thread).lock, awaited.object);
        print_held_locks(model, lines, frame, is_blocked ? awaited.object : 0);
    }
}

/* ---- Threads ---- */

/* Java 21 keeps the priority in a holder. */
static char *spell_heading(const Model *model, const ModelThread *thread) {
    const ModelObject *object = model_object(model, thread->object),
                      *holder = model_follow(model, object, "holder");
    int64_t id = value_integer(model_field_value(object, "tid"));
    int priority = value_int(model_field_value(holder ? holder : object, "priority"));
    GString *heading = g_string_new(NULL);
    g_string_printf(heading, "\"%s\" ", thread->name);
    if (id) g_string_append_printf(heading, "#%" PRId64 " ", id);
    if (thread->is_daemon) g_string_append(heading, "daemon ");
    if (priority) g_string_append_printf(heading, "prio=%d ", priority);
    return g_string_free(heading, false);
}

static void print_thread(const Model *model, GArray *lines, const ModelThread *thread) {
    Wording wording = wording_of(thread);
    g_autofree char *heading = spell_heading(model, thread);
    tool_print(lines, "%s%s", heading, wording.status ? wording.status : "runnable")->thread = thread;
    tool_print(lines, "   java.lang.Thread.State: %s%s", spell_thread_state(thread->state),
               wording.detail ? wording.detail : "")
        ->thread = thread;
    print_stack(model, lines, thread);
    tool_print(lines, "%s", "");
}

/* jstack finds only those that are made of locks. */
static bool print_deadlock(const Model *model, GArray *lines, const GPtrArray *cycle) {
    for (guint i = 0; i < cycle->len; i++) {
        Wait wait = model_wait_of(model, cycle->pdata[i]);
        if ((wait.kind != WAIT_MONITOR && wait.kind != WAIT_LOCK) || !wait.object || !wait.holder)
            return false;
    }
    tool_print(lines, "Found one Java-level deadlock:")->thread = cycle->pdata[0];
    tool_print(lines, "=============================")->thread = cycle->pdata[0];
    for (guint i = 0; i < cycle->len; i++) {
        const ModelThread *thread = cycle->pdata[i];
        Wait wait = model_wait_of(model, thread);
        g_autofree char *number = spell_object_id(wait.object->id);
        tool_print(lines, "\"%s\":", thread->name)->thread = thread;
        tool_print(lines,
                   wait.kind == WAIT_MONITOR ? "  waiting to lock monitor (object %s, a %s),"
                                             : "  waiting for ownable synchronizer %s, (a %s),",
                   number, wait.object->class->name)
            ->object = wait.object->id;
        tool_print(lines, "  which is held by \"%s\"", wait.holder->name)->thread = wait.holder;
        tool_print(lines, "%s", "");
    }
    tool_print(lines, "Java stack information for the threads listed above:")->thread = cycle->pdata[0];
    tool_print(lines, "===================================================")->thread = cycle->pdata[0];
    for (guint i = 0; i < cycle->len; i++) {
        const ModelThread *thread = cycle->pdata[i];
        tool_print(lines, "\"%s\":", thread->name)->thread = thread;
        print_stack(model, lines, thread);
    }
    tool_print(lines, "%s", "");
    return true;
}

void jstack_print(const Model *model, GArray *lines) {
    for (guint i = 0; i < model->threads->len; i++)
        if (model_thread_is_listed(model->threads->pdata[i]))
            print_thread(model, lines, model->threads->pdata[i]);
    g_autoptr(GPtrArray) cycles = model_deadlocks(model);
    uint32_t count = 0;
    const GPtrArray *last = NULL;
    for (guint i = 0; i < cycles->len; i++) {
        if (!print_deadlock(model, lines, cycles->pdata[i])) continue;
        last = cycles->pdata[i];
        count++;
    }
    if (last) tool_print(lines, "Found %u deadlock%s.", count, count > 1 ? "s" : "")->thread = last->pdata[0];
}
