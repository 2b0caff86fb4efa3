#include "model/debugger/point.h"

#include "base/remote.h"
#include "classfile/modified_utf8.h"

/* ---- Parsing ---- */

static const struct {
    PointKind kind;
    const char *pattern;
} forms[] = {
    {POINT_STEP, "(?<number>[0-9]+)"},
    {POINT_END, "end"},
    {POINT_EXCEPTION, "exception"},
    {POINT_UNCAUGHT, "uncaught"},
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
          "Main.run@9), a collection (gc:0 or gc:0:end), exception or uncaught, and add #3 for the third "
          "time."),
        point->text);
}

void point_clear(Point *point) {
    g_free(point->text);
    g_free(point->name);
    g_free(point->method);
    *point = (Point){0};
}

/* ---- Collections ----
 *
 * They go by the n of GC(n) in the log. That is not the number of pauses before it: a concurrent cycle takes
 * an n of its own, which its Remark and its Cleanup share. */

static const CollectedEvent *pause_at(const Timeline *timeline, guint index) {
    return &g_array_index(timeline->collections, CollectedEvent, index);
}

/* One more than the highest n whose pause has finished. */
static uint32_t next_id(const Timeline *timeline) {
    uint32_t next = 0;
    for (guint i = timeline->collections->len; i-- > 0;) {
        const Collection *collection = &pause_at(timeline, i)->collection;
        next = MAX(next, collection->id + 1);
        if (collection->kind < COLLECTION_REMARK) break;
    }
    return next;
}

static bool is_collection_over(const Point *point, const Model *model) {
    return next_id(&model->timeline) > point->number &&
           !(model->heap.cycle.is_running && model->heap.cycle.id == point->number) &&
           !(model->collecting.is_active && model->collecting.collection.id == point->number);
}

bool point_is_past(const Point *point, const Model *model) {
    if (point->kind == POINT_STEP) return model->step > point->number;
    if (!point_is_of_collection(point)) return false;
    const Timeline *timeline = &model->timeline;
    if (is_collection_over(point, model)) {
        const CollectedEvent *latest = pause_at(timeline, timeline->collections->len - 1);
        return point->kind == POINT_COLLECTION || latest->collection.id != point->number ||
               model->step > latest->next_step;
    }
    const ModelCollection *collecting = &model->collecting;
    uint64_t begun = collecting->is_active && collecting->collection.id == point->number &&
                     model->step > collecting->first_step;
    begun += point_known_pause(point, timeline) != UINT32_MAX;
    return point->kind == POINT_COLLECTION && begun >= point->occurrence;
}

uint32_t point_known_pause(const Point *point, const Timeline *timeline) {
    for (guint i = 0; i < timeline->collections->len; i++)
        if (pause_at(timeline, i)->collection.id == point->number)
            return pause_at(timeline, i)->collection.number;
    return UINT32_MAX;
}

/* A pause takes two n at most: its own, and that of the cycle which it starts. */
uint32_t point_earliest_pause(const Point *point, const Model *model) {
    if (model->heap.shape.space_count && !model->heap.region_size) return (uint32_t)point->number;
    uint32_t ahead = (uint32_t)point->number - MIN(next_id(&model->timeline), (uint32_t)point->number);
    return MAX(model->timeline.collection_count + ahead / 2, model_collections_begun(model));
}

/* ---- Watching ---- */

static void point_free(void *point) {
    point_clear(point);
    g_free(point);
}

static bool spells(const char *modified_utf8, const char *name) {
    g_autofree char *text = modified_utf8 ? modified_utf8_to_utf8(modified_utf8) : NULL;
    return g_strcmp0(text, name) == 0;
}

/* A line is reached from another line, or by a jump back within it; not by a call that returns to it. */
static bool reaches_line(const void *data, const SourceMethod *method, int32_t previous, uint32_t pc) {
    const Point *point = data;
    const Code *code = method->member->code;
    int line = (int)point->number;
    return code_line_at(code, pc) == line && spells(method->file->source_file, point->name) &&
           (previous == FROM_CALLER || previous >= (int32_t)pc ||
            code_line_at(code, (uint32_t)previous) != line);
}

/* a.Tree$Node answers to that, to Tree$Node and to Node. */
static bool answers_to(const char *class_name, const char *name) {
    const char *dot = strrchr(class_name, '.');
    g_autofree char *short_name = model_short_name(class_name);
    return g_str_equal(class_name, name) || g_str_equal(short_name, name) ||
           (dot && g_str_equal(dot + 1, name));
}

static bool reaches_method(const void *data, const SourceMethod *method, int32_t previous, uint32_t pc) {
    const Point *point = data;
    return (point->has_pc ? pc == point->number : previous == FROM_CALLER) &&
           spells(method->member->name, point->method) && answers_to(method->class_name, point->name);
}

/* As much of a point as those two ask about. */
static Point *place_new(const Point *point, const char *name, const char *method) {
    Point place = {
        .name = g_strdup(name), .method = g_strdup(method), .number = point->number, .has_pc = point->has_pc};
    return g_memdup2(&place, sizeof place);
}

static void *copy_place(Message *message, void *data) {
    Point point = data ? *(Point *)data : (Point){0};
    MESSAGE_COPY(message, point);
    const char *name = message_copy_text(message, point.name),
               *method = message_copy_text(message, point.method);
    return data ? data : place_new(&point, name, method);
}

struct PointWatch {
    const Point *point;
    HitCounter *counter;  /* of a line or a method */
    ThrowCounter *throws; /* of an exception */
    uint64_t count;       /* of any other point */
    bool has_looked, has_fired, is_reached;
    uint64_t step;   /* that it has looked at last, */
    ThreadId thread; /* as taken by this thread, or 0 at the end */
};

PointWatch *point_watch_new(const Point *point, const char *name) {
    PointWatch *watch = g_new0(PointWatch, 1);
    watch->point = point;
    if (point->kind >= POINT_EXCEPTION)
        watch->throws = throw_counter_new(point->kind == POINT_UNCAUGHT ? THROW_LEAVES_TEST : THROW_NEW,
                                          point->occurrence);
    if (!point_is_in_code(point) || watch->throws) return watch;
    CodeLocation location = {point->kind == POINT_LINE ? reaches_line : reaches_method, false,
                             place_new(point, name, point->method), point_free, copy_place};
    watch->counter = hit_counter_new(location, point->occurrence);
    return watch;
}

void point_watch_free(PointWatch *watch) {
    g_clear_pointer(&watch->counter, hit_counter_unref);
    g_clear_pointer(&watch->throws, g_atomic_rc_box_release);
    g_free(watch);
}

const Point *point_watch_awaited(const PointWatch *watch) {
    return watch->has_fired ? NULL : watch->point;
}

void point_watch_add_stops(const PointWatch *watch, StopRequest *request) {
    if (watch->has_fired) return;
    if (watch->counter) g_ptr_array_add(request->counters, hit_counter_ref(watch->counter));
    if (watch->throws) g_ptr_array_add(request->throw_counters, g_atomic_rc_box_acquire(watch->throws));
}

static SourceMethod source_of(const ModelMethod *method) {
    const ClassFile *file = method->owner->file;
    return model_method_code(method)
               ? (SourceMethod){method->id, method->owner->name, file, &file->methods[method->index]}
               : (SourceMethod){0};
}

static void plan(HitCounter *counter, const ModelMethod *method) {
    const Provenance *provenance = method->compiled ? method->compiled->provenance : NULL;
    uint32_t count = provenance ? provenance->scope_count : 1;
    g_autofree SourceMethod *scopes = g_new(SourceMethod, count);
    for (uint32_t i = 0; i < count; i++)
        scopes[i] = source_of(provenance ? method->compiled->scopes[i] : method);
    hit_counter_plan(counter, &(FrameCode){method->id, model_method_code(method), provenance, scopes});
}

static bool is_at_instruction(HitCounter *counter, const Model *model) {
    if (!model_is_at(model, EVENT_INSTRUCTION)) return false;
    const ModelThread *thread = model_current_thread(model);
    const ModelFrame *frame = model_top_frame(thread);
    if (!hit_counter_find_plan(counter, frame->method->id)) plan(counter, frame->method);
    return hit_counter_stops(counter, (CodePosition){thread->id, frame->depth, frame->method->id, frame->pc},
                             true);
}

static bool is_at_moment(const PointWatch *watch, const Model *model) {
    const Point *point = watch->point;
    switch (point->kind) {
    case POINT_STEP: return model->step == point->number;
    case POINT_COLLECTION:
        return model_is_at(model, EVENT_GC_BEGIN) && model->collecting.collection.id == point->number;
    case POINT_COLLECTION_END: return watch->count == 0 && is_collection_over(point, model);
    default: return model->phase == MODEL_ENDED;
    }
}

static bool is_at_point(PointWatch *watch, const Model *model) {
    if (watch->counter) return is_at_instruction(watch->counter, model);
    if (watch->throws)
        return model->phase == MODEL_AT_STEP && throw_counter_stops(watch->throws, &model->current, true);
    return is_at_moment(watch, model) && ++watch->count == watch->point->occurrence;
}

bool point_watch_is_reached(PointWatch *watch, const Model *model) {
    ThreadId thread = model->phase == MODEL_ENDED ? 0 : model->current.step.thread;
    if (watch->has_looked && watch->step == model->step && watch->thread == thread) return watch->is_reached;
    watch->has_looked = true;
    watch->step = model->step;
    watch->thread = thread;
    watch->is_reached = !watch->has_fired && is_at_point(watch, model);
    watch->has_fired |= watch->is_reached;
    return watch->is_reached;
}

uint64_t point_watch_hits(const PointWatch *watch) {
    return watch->counter ? watch->counter->count : watch->throws ? watch->throws->count : watch->count;
}

bool point_watch_report_missed(const PointWatch *watch, const Model *model, Error *error) {
    const Point *point = watch->point;
    g_autofree char *steps = g_strdup_printf("%" PRIu64, model->step);
    uint64_t hits = point_watch_hits(watch);
    g_autofree char *count = g_strdup_printf("%" PRIu64, hits);
    if (model->end.reason == END_STEP_LIMIT) {
        return error_set(error, _("The point %s is never reached within %s steps. Raise --max-steps."),
                         point->text, steps);
    }
    if (model->end.reason == END_CUT_OFF) {
        return error_set(error, _("The point %s is never reached: the recording is cut off at step %s."),
                         point->text, steps);
    }
    if (hits) {
        return error_set(error, _("The point %s is never reached: the last time is #%s."), point->text,
                         count);
    }
    if (watch->throws) {
        return error_set(
            error,
            point->kind == POINT_UNCAUGHT
                ? _("The point %s is never reached: no exception leaves the program's code uncaught.")
                : _("The point %s is never reached: no exception is thrown in the program's code."),
            point->text);
    }
    if (point_is_of_collection(point)) {
        uint32_t collections = next_id(&model->timeline);
        if (point->number < collections)
            return error_set(error,
                             _("The point %s is never reached: that is a concurrent cycle without a pause."),
                             point->text);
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
