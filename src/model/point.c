#include "model/point.h"

#include "classfile/bytecode.h"

#include <glib/gi18n.h>
#include <inttypes.h>

/* ---- Parsing ---- */

static const struct {
    PointKind kind;
    const char *pattern;
} forms[] = {
    {POINT_STEP, "(?<number>[0-9]+)"},
    {POINT_END, "end"},
    {POINT_COLLECTION, "gc:(?<number>[0-9]+)"},
    {POINT_COLLECTION_END, "gc:(?<number>[0-9]+):end"},
    {POINT_LINE, "(?<name>.+\\.[^.:]+):(?<number>[0-9]+)"},
    {POINT_METHOD, "(?<name>[^:@#]+)\\.(?<method>(?!java$)[^.:@#0-9][^.:@#]*)(@(?<number>[0-9]+))?"},
};

/* NULL if the group took no part in the match. */
static char *group(const GMatchInfo *match, const char *name) {
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

static bool read_match(const GMatchInfo *match, Point *point) {
    g_autofree char *number = group(match, "number"), *occurrence = group(match, "occurrence");
    point->name = group(match, "name");
    point->method = group(match, "method");
    point->has_pc = point->kind == POINT_METHOD && number;
    uint64_t most = point->kind == POINT_STEP ? INT64_MAX : INT32_MAX;
    return g_ascii_string_to_unsigned(number ? number : "0", 10, 0, most, &point->number, NULL) &&
           g_ascii_string_to_unsigned(occurrence ? occurrence : "1", 10, 1, INT64_MAX, &point->occurrence,
                                      NULL);
}

bool point_parse(const char *text, Point *point, Error *error) {
    point_clear(point);
    point->text = g_utf8_make_valid(text, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(forms) && point->kind == POINT_NONE; i++) {
        g_autofree char *pattern = g_strdup_printf("^%s(#(?<occurrence>[0-9]+))?$", forms[i].pattern);
        g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOLLAR_ENDONLY, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, point->text, 0, &match)) continue;
        point->kind = forms[i].kind;
        if (read_match(match, point)) return true;
    }
    return error_set_usage(
        error,
        _("'%s' is not a point. Write a step (120), end, a line (Main.java:8), a method (Main.run or "
          "Main.run@9) or a collection (gc:0 or gc:0:end), and add #3 for the third time."),
        point->text);
}

void point_clear(Point *point) {
    g_free(point->text);
    g_free(point->name);
    g_free(point->method);
    *point = (Point){0};
}

bool point_is_past(const Point *point, const Model *model) {
    if (point->kind == POINT_STEP) return model->step > point->number;
    if (point->kind != POINT_COLLECTION && point->kind != POINT_COLLECTION_END) return false;
    const Timeline *timeline = &model->timeline;
    if (timeline->collection_count <= point->number)
        return point->kind == POINT_COLLECTION && timeline->collection_count == point->number &&
               model->collecting.is_active && model->step > model->collecting.first_step;
    const CollectedEvent *latest =
        &g_array_index(timeline->collections, CollectedEvent, timeline->collections->len - 1);
    return point->kind == POINT_COLLECTION || latest->collection.number > point->number ||
           model->step > latest->next_step;
}

/* ---- Watching ---- */

/* The latest instruction of a frame. Frames are told apart by thread and depth. */
typedef struct {
    MethodId method;
    uint16_t pc;
} Visit;

struct PointWatch {
    const Point *point;
    char *name;
    uint64_t count;
    GHashTable *visits; /* by ThreadId, a GArray of Visit by depth */
};

PointWatch *point_watch_new(const Point *point, const char *name) {
    PointWatch *watch = g_new0(PointWatch, 1);
    watch->point = point;
    watch->name = g_strdup(name);
    watch->visits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    return watch;
}

void point_watch_free(PointWatch *watch) {
    g_hash_table_unref(watch->visits);
    g_free(watch->name);
    g_free(watch);
}

/* Notes the top frame's instruction. Returns the pc of the one that it ran before, or -1 if the frame is new.
 */
static int visit(PointWatch *watch, const ModelThread *thread) {
    GArray *visits = g_hash_table_lookup(watch->visits, GUINT_TO_POINTER(thread->id));
    if (!visits) {
        visits = g_array_new(false, true, sizeof(Visit));
        g_hash_table_insert(watch->visits, GUINT_TO_POINTER(thread->id), visits);
    }
    g_array_set_size(visits, thread->depth);
    const ModelFrame *frame = model_top_frame(thread);
    Visit *latest = &g_array_index(visits, Visit, frame->depth), previous = *latest;
    *latest = (Visit){frame->method->id, frame->pc};
    if (previous.method != frame->method->id) return -1;
    if (frame->pc > 0) return previous.pc;

    /* Back at pc 0, this is the same call only if the instruction before could jump there. */
    Bytecode before;
    if (!bytecode_read(model_method_code(frame->method), previous.pc, &before)) return -1;
    OperandForm form = opcode_info[before.opcode].operands;
    bool jumps = form == OPERANDS_BRANCH || form == OPERANDS_BRANCH_WIDE || form == OPERANDS_SWITCH;
    return jumps ? previous.pc : -1;
}

/* A line is reached from another line, or by a jump back within it; not by a call that returns to it. */
static bool is_at_line(const PointWatch *watch, const ModelFrame *frame, int previous_pc) {
    const Point *point = watch->point;
    const ModelClass *class = frame->method->owner;
    if (model_frame_line(frame) != (int)point->number ||
        g_strcmp0(class->file->source_file, watch->name) != 0)
        return false;
    return previous_pc < 0 || previous_pc >= frame->pc ||
           code_line_at(model_method_code(frame->method), (uint32_t)previous_pc) != (int)point->number;
}

/* a.Tree$Node answers to that, to Tree$Node and to Node. */
static bool answers_to(const ModelClass *class, const char *name) {
    const char *dot = strrchr(class->name, '.');
    return g_str_equal(class->name, name) || g_str_equal(class->short_name, name) ||
           (dot && g_str_equal(dot + 1, name));
}

static bool is_at_method(const PointWatch *watch, const ModelFrame *frame, int previous_pc) {
    const Point *point = watch->point;
    if (frame->pc != point->number || (!point->has_pc && previous_pc >= 0)) return false;
    return g_str_equal(frame->method->name, point->method) && answers_to(frame->method->owner, watch->name);
}

static bool is_at_instruction(PointWatch *watch, const Model *model) {
    if (!model_is_at(model, EVENT_INSTRUCTION)) return false;
    const ModelThread *thread = model_current_thread(model);
    int previous_pc = visit(watch, thread);
    return (watch->point->kind == POINT_LINE ? is_at_line : is_at_method)(watch, model_top_frame(thread),
                                                                          previous_pc);
}

static bool is_at(PointWatch *watch, const Model *model) {
    const Point *point = watch->point;
    switch (point->kind) {
    case POINT_STEP: return model->step == point->number;
    case POINT_END: return model->phase == PHASE_ENDED;
    case POINT_COLLECTION:
        return model_is_at(model, EVENT_GC_BEGIN) && model->collecting.collection.number == point->number;
    case POINT_COLLECTION_END: return watch->count == 0 && model->timeline.collection_count > point->number;
    default: return is_at_instruction(watch, model);
    }
}

bool point_watch_is_reached(PointWatch *watch, const Model *model) {
    return is_at(watch, model) && ++watch->count == watch->point->occurrence;
}

bool point_watch_report_missed(const PointWatch *watch, const Model *model, Error *error) {
    const Point *point = watch->point;
    g_autofree char *steps = g_strdup_printf("%" PRIu64, model->step);
    g_autofree char *count = g_strdup_printf("%" PRIu64, watch->count);
    if (model->end.reason == END_STEP_LIMIT) {
        return error_set(error, _("The point %s is never reached within %s steps. Raise --max-steps."),
                         point->text, steps);
    }
    if (model->end.reason == END_CUT_OFF) {
        return error_set(error, _("The point %s is never reached: the recording is cut off at step %s."),
                         point->text, steps);
    }
    if (watch->count) {
        return error_set(error, _("The point %s is never reached: the last time is #%s."), point->text,
                         count);
    }
    if (point->kind == POINT_COLLECTION || point->kind == POINT_COLLECTION_END) {
        uint32_t collections = model->timeline.collection_count;
        return error_set(
            error,
            ngettext(
                "The point %s is never reached: the run has %u collection. A smaller heap (-Xmx) has more.",
                "The point %s is never reached: the run has %u collections. A smaller heap (-Xmx) has more.",
                collections),
            point->text, collections);
    }
    return error_set(error,
                     _("The point %s is never reached: the run ends at step %s. 'jvmscope trace' lists what "
                       "it does reach."),
                     point->text, steps);
}
