#include "model/lines/printed_trace.h"

#include "model/classes/lookup.h"
#include "model/state/library.h"

#define ELEMENT_START "\tat "

enum { MESSAGE_LENGTH = 200 };

PrintedTrace *printed_trace_new(uint64_t position) {
    return g_rc_box_dup(sizeof(PrintedTrace), &(PrintedTrace){.position = position});
}

PrintedTrace *printed_trace_keep(PrintedTrace *trace) {
    return g_rc_box_acquire(trace);
}

static void clear_trace(void *item) {
    PrintedTrace *trace = item;
    g_free(trace->heading);
    if (trace->elements) g_ptr_array_unref(trace->elements);
}

void printed_trace_release(PrintedTrace *trace) {
    if (trace) g_rc_box_release_full(trace, clear_trace);
}

/* ---- Reading ---- */

/* What follows "at", or NULL. The trace of a suppressed exception is indented further. */
static const char *element_in(const char *line) {
    size_t tabs = strspn(line, "\t");
    return tabs && g_str_has_prefix(line + tabs - 1, ELEMENT_START) ? line + tabs - 1 + strlen(ELEMENT_START)
                                                                    : NULL;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != 0);
}

static const char *previous_line(const char *text, const char *line) {
    do line--;
    while (line > text && line[-1] != '\n');
    return line;
}

bool is_in_stack_trace(const char *line) {
    return element_in(line) || element_in(next_line(line));
}

bool printed_trace_read(PrintedTrace *trace, const Console *console) {
    if (trace->position - console->dropped >= console->text->len) return false;
    size_t offset = (size_t)(trace->position - console->dropped), run = 0;
    const char *text = console->text->str, *line = text + offset;
    for (; line > text && element_in(line); trace->chosen++) line = previous_line(text, line);
    trace->chosen -= trace->chosen > 0;
    trace->heading = g_strndup(line, strcspn(line, "\n"));
    trace->elements = g_ptr_array_new_with_free_func(g_free);
    while (element_in(line = next_line(line))) {
        const char *element = element_in(line),
                   *slash = g_strrstr_len(element, (gssize)strcspn(element, "(\n"), "/");
        element = slash ? slash + 1 : element;
        g_ptr_array_add(trace->elements, g_strndup(element, strcspn(element, "\r\n")));
    }
    while (console_run_end(console, run) <= offset) run++;
    trace->step = trace->printed_at = MAX(g_array_index(console->runs, ConsoleRun, run).step, 1) - 1;
    return true;
}

/* ---- Matching ---- */

static bool is_element_of(const char *element, const ModelFrame *frame) {
    const ModelMethod *method = frame->method;
    const char *colon = strrchr(element, ':');
    g_autofree char *call = g_strconcat(method->owner->name, ".", method->name, "(", NULL);
    return g_str_has_prefix(element, call) &&
           (!colon ||
            strtol(colon + 1, NULL, 10) == code_written_line_at(model_method_code(method), frame->pc));
}

static bool is_stepped_element(const Model *model, const char *element) {
    const char *dot = g_strrstr_len(element, (gssize)strcspn(element, "("), ".");
    g_autofree char *name = g_strndup(element, dot ? (size_t)(dot - element) : 0);
    const ModelClass *class = model_find_class(model, name);
    return class && class->is_user && g_str_equal(class->name, name);
}

static const ModelFrame *user_frame_below(const ModelThread *thread, uint32_t depth) {
    while (depth-- > 0) {
        const ModelFrame *frame = &thread->frames[depth];
        if (frame->is_stepped && frame->method->owner->is_user && model_method_code(frame->method))
            return frame;
    }
    return NULL;
}

/* A trace may leave out its lowest frames: "... 3 more". */
const ModelFrame *printed_trace_match(const PrintedTrace *trace, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    const ModelFrame *frame = thread ? user_frame_below(thread, thread->depth) : NULL, *chosen = NULL,
                     *last = NULL;
    for (uint32_t i = 0; i < trace->elements->len; i++) {
        const char *element = trace->elements->pdata[i];
        if (frame && is_element_of(element, frame)) {
            if (!chosen && i >= trace->chosen) chosen = frame;
            last = frame;
            frame = user_frame_below(thread, frame->depth);
        } else if (is_stepped_element(model, element)) {
            return NULL;
        }
    }
    return chosen ? chosen : last;
}

bool printed_trace_is_thrown(const PrintedTrace *trace, const Model *model) {
    const ModelObject *exception =
        model_is_at(model, EVENT_UNWIND) ? model_object(model, model->current.unwind.exception) : NULL;
    if (!exception || !strstr(trace->heading, exception->class->name)) return false;
    g_autofree char *message =
        library_text(model, model_follow(model, exception, "detailMessage"), MESSAGE_LENGTH);
    return !message || strstr(trace->heading, message);
}
