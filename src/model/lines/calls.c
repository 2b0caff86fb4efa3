#include "model/lines/calls.h"

#include "model/debugger/origin.h"
#include "model/lines/line_stops.h"
#include "model/lines/phrases.h"
#include "model/state/spelling.h"

enum { MOST_ARGUMENTS = 5, TEXT_BLOCK = 16 * 1024, MOST_FRAMES_ASKED = 256 };

/* ---- Arguments ---- */

/* Optimised code drops what it no longer needs. */
static bool may_have_lost(const ModelFrame *frame, uint32_t slot) {
    const Code *code = model_method_code(frame->method);
    return model_local(frame, slot).type == SLOT_UNSET || (code && code_stores_local(code, slot));
}

static uint32_t first_parameter(const ModelFrame *frame) {
    return frame->method->access & ACC_STATIC ? 0 : 1;
}

/* With a model, objects go by what they hold. */
static char *spell_arguments(const Model *model, const ModelFrame *frame, bool is_at_entry) {
    GString *out = g_string_new(NULL);
    uint32_t slot = first_parameter(frame), count = 0;
    for (const char *type = frame->method->descriptor + 1; *type != ')' && count <= MOST_ARGUMENTS;
         type = descriptor_next(type)) {
        Value value = model_local(frame, slot);
        value.letter = *type;
        bool is_known = count < MOST_ARGUMENTS && (is_at_entry || !may_have_lost(frame, slot));
        g_autofree char *text = !is_known ? g_strdup("…")
                                : model   ? phrase_label(model, value)
                                          : spell_value(value);
        g_string_append(g_string_append(out, count++ ? ", " : ""), text);
        slot += (uint32_t)descriptor_slots(*type);
    }
    return g_string_free(out, false);
}

static bool may_have_lost_any(const ModelFrame *frame) {
    uint32_t slot = first_parameter(frame);
    for (const char *type = frame->method->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        if (may_have_lost(frame, slot)) return true;
        slot += (uint32_t)descriptor_slots(*type);
    }
    return false;
}

bool model_needs_call_log(const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    const ModelMethod *checked = NULL;
    for (uint32_t i = 1; thread && i <= MIN(thread->depth, MOST_FRAMES_ASKED); i++) {
        const ModelFrame *frame = &thread->frames[thread->depth - i];
        if (frame == model_current_frame(model) || frame->method == checked || !frame_has_lines(frame))
            continue;
        if (may_have_lost_any(frame)) return true;
        checked = frame->method;
    }
    return false;
}

char *frame_arguments(const CallLog *log, const Model *model, const ModelFrame *frame) {
    uint32_t index = call_log_covers(log, model->step)
                         ? call_log_latest(log, model->current.step.thread, model->step)
                         : NO_CALL;
    while (index != NO_CALL && call_at(log, index)->depth > frame->depth) index = call_at(log, index)->parent;
    const Call *call = index == NO_CALL ? NULL : call_at(log, index);
    if (call && call->depth == frame->depth && call->last_step >= model->step)
        return g_strdup(call->arguments);
    return spell_arguments(NULL, frame, false);
}

/* ---- The log ---- */

CallLog *call_log_new(uint64_t step, uint64_t run_start, uint32_t run) {
    uint64_t limit = call_stretch_end(step), first_step = MAX(limit - 2 * (uint64_t)CALL_ERA, run_start);
    CallLog *log = g_rc_box_new(CallLog);
    *log = (CallLog){run,
                     first_step,
                     first_step,
                     limit,
                     g_array_new(false, false, sizeof(Call)),
                     g_hash_table_new(NULL, NULL),
                     g_string_chunk_new(TEXT_BLOCK)};
    return log;
}

static void clear_log(void *item) {
    CallLog *log = item;
    g_array_unref(log->calls);
    g_hash_table_unref(log->open);
    g_string_chunk_free(log->texts);
}

CallLog *call_log_keep(CallLog *log) {
    return g_rc_box_acquire(log);
}

void call_log_release(CallLog *log) {
    if (log) g_rc_box_release_full(log, clear_log);
}

uint32_t call_log_latest(const CallLog *log, ThreadId thread, uint64_t step) {
    uint32_t low = 0, high = log->calls->len;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (call_at(log, middle)->first_step <= step)
            low = middle + 1;
        else
            high = middle;
    }
    while (low > 0 && thread && call_at(log, low - 1)->thread != thread) low--;
    return low - 1;
}

static const char *intern(CallLog *log, char *text) {
    const char *kept = g_string_chunk_insert_const(log->texts, text);
    g_free(text);
    return kept;
}

static uint32_t open_index(const CallLog *log, ThreadId thread) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(log->open, GUINT_TO_POINTER(thread))) - 1;
}

static Call *open_call(const CallLog *log, ThreadId thread) {
    uint32_t index = open_index(log, thread);
    return index == NO_CALL ? NULL : &g_array_index(log->calls, Call, index);
}

static void set_open(CallLog *log, ThreadId thread, uint32_t index) {
    g_hash_table_insert(log->open, GUINT_TO_POINTER(thread), GUINT_TO_POINTER(index + 1));
}

static void begin_call(CallLog *log, const Model *model, ThreadId thread, const ModelFrame *frame,
                       bool is_older) {
    Call *parent = open_call(log, thread);
    uint32_t previous = parent ? parent->last_child : NO_CALL;
    Call call = {model->step,
                 UINT64_MAX,
                 thread,
                 frame->depth,
                 open_index(log, thread),
                 previous,
                 NO_CALL,
                 previous == NO_CALL ? 0 : call_at(log, previous)->position + 1,
                 is_older,
                 .name = intern(log, phrase_method(frame->method)),
                 .arguments = intern(log, spell_arguments(NULL, frame, !is_older)),
                 .labels = intern(log, spell_arguments(model, frame, !is_older))};
    if (parent) parent->last_child = log->calls->len;
    set_open(log, thread, log->calls->len);
    g_array_append_val(log->calls, call);
}

static void end_call(CallLog *log, const Model *model, Call *call, Value result) {
    call->last_step = model->step;
    if (result.type != SLOT_UNSET) call->result = intern(log, phrase_label(model, result));
    set_open(log, call->thread, call->parent);
}

static void add_older_calls(CallLog *log, const Model *model) {
    for (ThreadId id = 0; id < model->threads->len; id++) {
        const ModelThread *thread = model_thread(model, id);
        for (uint32_t depth = 0; thread && depth < thread->depth; depth++)
            if (frame_has_lines(&thread->frames[depth]))
                begin_call(log, model, id, &thread->frames[depth], true);
    }
}

static Value result_of(const ModelFrame *frame) {
    char letter = *descriptor_result(frame->method->descriptor);
    Value result = model_operand(frame, frame->operand_count - (uint32_t)descriptor_slots(letter));
    result.letter = letter;
    return result;
}

void call_log_see(CallLog *log, const Model *model) {
    if (log->end++ == log->first_step && model->step > 0) add_older_calls(log, model);
    bool unwinds = model_is_at(model, EVENT_UNWIND);
    if (!unwinds && !model_is_at(model, EVENT_INSTRUCTION)) return;
    ThreadId thread = model->current.step.thread;
    const ModelFrame *frame = model_top_frame(model_current_thread(model));
    if (!frame_has_lines(frame)) return;

    Call *call;
    while ((call = open_call(log, thread)) && call->depth > frame->depth)
        end_call(log, model, call, (Value){0});
    if (!call || call->depth < frame->depth) begin_call(log, model, thread, frame, frame->pc != 0);
    call = open_call(log, thread);
    call->throws = unwinds && model->current.unwind.handler < 0;
    if (call->throws)
        end_call(log, model, call, value_of_object(model->current.unwind.exception));
    else if (!unwinds && opcode_is_return(model_method_code(frame->method)->bytes.data[frame->pc]))
        end_call(log, model, call, result_of(frame));
}
