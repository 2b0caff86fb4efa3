/* A popped frame keeps its buffer for the next one at that depth, so stepping allocates nothing. */
#include "model/threads.h"

#include "classfile/bytecode.h"

#include <glib/gi18n.h>

static void free_frames(ModelThread *thread) {
    for (uint32_t depth = 0; depth < thread->frame_capacity; depth++) g_free(thread->frames[depth].slots);
    g_clear_pointer(&thread->frames, g_free);
    thread->frame_capacity = 0;
}

void model_thread_free(void *item) {
    ModelThread *thread = item;
    if (!thread) return;
    free_frames(thread);
    g_array_unref(thread->held);
    g_free(thread->name);
    g_free(thread);
}

char *thread_display_name(const char *given, ThreadId id) {
    return *given ? g_strdup(given) : g_strdup_printf(_("thread %u"), id);
}

ModelThread *model_thread_for(GPtrArray *threads, ThreadId id) {
    ModelThread *thread = id_list_get(threads, id);
    if (thread) return thread;
    thread = g_new0(ModelThread, 1);
    thread->id = id;
    thread->held = g_array_new(false, false, sizeof(ObjectId));
    id_list_set(threads, id, thread);
    return thread;
}

static void fold_thread(GPtrArray *threads, const ThreadEvent *event, const char *name) {
    ModelThread *thread = model_thread_for(threads, event->id);
    g_free(thread->name);
    thread->name = thread_display_name(name, event->id);
    thread->object = event->object;
    thread->state = event->state;
    thread->awaited = event->awaited;
    thread->is_daemon = event->is_daemon;
    thread->is_system = event->is_system;
}

void model_thread_reserve(ModelThread *thread, uint32_t depth) {
    uint32_t old = thread->frame_capacity;
    if (depth <= old) return;
    thread->frame_capacity = MAX(depth, 2 * old);
    thread->frames = g_renew(ModelFrame, thread->frames, thread->frame_capacity);
    memset(thread->frames + old, 0, (thread->frame_capacity - old) * sizeof(ModelFrame));
}

void model_frame_reserve(ModelFrame *frame, size_t size) {
    if (size <= frame->slot_capacity) return;
    frame->slots = g_realloc(frame->slots, size);
    frame->slot_capacity = size;
}

static void fold_frame(ModelThread *thread, const ModelMethod *method, const FrameEvent *event, Bytes slots) {
    assert(method && event->depth <= thread->depth);
    thread->depth = event->depth + 1;
    model_thread_reserve(thread, thread->depth);

    ModelFrame *frame = &thread->frames[event->depth];
    frame->method = method;
    frame->depth = event->depth;
    frame->pc = event->pc;
    frame->local_count = event->local_count;
    frame->operand_count = event->operand_count;
    frame->is_stepped = event->is_stepped;
    model_frame_reserve(frame, slots.size);
    if (slots.size) memcpy(frame->slots, slots.data, slots.size);
}

static void fold_stack(ModelThread *thread, const StackEvent *event) {
    assert(event->depth <= thread->depth);
    thread->depth = event->depth;
    if (thread->depth == 0 && thread->state == THREAD_TERMINATED) free_frames(thread);
}

static void fold_held(ModelThread *thread, Bytes ids) {
    g_array_set_size(thread->held, 0);
    g_array_append_vals(thread->held, ids.data, ids.size / sizeof(ObjectId));
}

void model_threads_fold(GPtrArray *threads, const ModelMetaspace *metaspace, const Event *event) {
    switch (event->type) {
    case EVENT_THREAD: fold_thread(threads, &event->thread, (const char *)event->tail.data); break;
    case EVENT_FRAME:
        fold_frame(id_list_get(threads, event->frame.thread),
                   id_list_get(metaspace->methods, event->frame.method), &event->frame, event->tail);
        break;
    case EVENT_STACK: fold_stack(id_list_get(threads, event->stack.thread), &event->stack); break;
    case EVENT_HELD: fold_held(id_list_get(threads, event->held.thread), event->tail); break;
    default: g_assert_not_reached();
    }
}

void model_monitors_fold(GHashTable *monitors, const MonitorEvent *event) {
    if (event->owner)
        g_hash_table_insert(monitors, GUINT_TO_POINTER(event->object), g_memdup2(event, sizeof *event));
    else
        g_hash_table_remove(monitors, GUINT_TO_POINTER(event->object));
}

const ModelFrame *model_stepped_frame(const ModelThread *thread) {
    for (uint32_t depth = thread->depth; depth > 0; depth--) {
        const ModelFrame *frame = &thread->frames[depth - 1];
        if (frame->is_stepped && model_method_code(frame->method)) return frame;
    }
    return NULL;
}

int model_frame_line(const ModelFrame *frame) {
    const Code *code = model_method_code(frame->method);
    return code ? code_line_at(code, frame->pc) : -1;
}

const ModelFrame *model_folded_base(const ModelThread *thread, const ModelFrame *frame) {
    while (!frame->is_stepped && frame > thread->frames && !frame[-1].is_stepped) frame--;
    return frame;
}

int model_frame_resume_pc(const ModelFrame *frame) {
    const Code *code = model_method_code(frame->method);
    return code ? (int)(frame->pc + bytecode_at(code, frame->pc).length) : -1;
}
