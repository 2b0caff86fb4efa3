#include "model/tools/tools.h"

#include "model/heap/census.h"
#include "model/state/library.h"

enum { LONGEST_NAME = 200 };

ToolLine *tool_print(GArray *lines, const char *format, ...) {
    va_list values;
    va_start(values, format);
    ToolLine line = {.text = g_strdup_vprintf(format, values)};
    va_end(values);
    g_array_append_val(lines, line);
    return &g_array_index(lines, ToolLine, lines->len - 1);
}

char *tool_module_of(const Model *model, const ModelClass *class) {
    const ModelObject *module = model_follow(model, model_object(model, class->mirror), "module"),
                      *descriptor = model_follow(model, module, "descriptor");
    g_autofree char *name = library_text(model, model_follow(model, module, "name"), LONGEST_NAME),
                    *version = library_text(
                        model, model_follow(model, model_follow(model, descriptor, "version"), "version"),
                        LONGEST_NAME);
    if (!name || *name == '*') return NULL;
    return version ? g_strconcat(name, "@", version, NULL) : g_steal_pointer(&name);
}

/* ---- jmap -histo ---- */

typedef struct {
    const ModelClass *class;
    Tally tally;
} HistogramRow;

static int most_bytes_first(const void *a, const void *b) {
    uint64_t first = ((const HistogramRow *)a)->tally.bytes, second = ((const HistogramRow *)b)->tally.bytes;
    return (first < second) - (first > second);
}

static void count_in(GArray *rows, Tally *total, const ModelClass *class, Tally more) {
    if (class->id >= rows->len) g_array_set_size(rows, class->id + 1);
    HistogramRow *row = &g_array_index(rows, HistogramRow, class->id);
    *row = (HistogramRow){class, {row->tally.count + more.count, row->tally.bytes + more.bytes}};
    *total = (Tally){total->count + more.count, total->bytes + more.bytes};
}

/* Of a summarised heap the model has all of the JDK's own objects, and a census of the program's live ones.
 */
static void jmap_print(const Model *model, GArray *lines) {
    g_autoptr(GArray) rows = g_array_new(false, true, sizeof(HistogramRow));
    Tally total = {0};
    const GArray *census = model->heap.is_summarised ? model_census(model, CENSUS_BY_CLASS)->rows : NULL;
    for (guint i = 0; census && i < census->len; i++) {
        const CensusRow *row = &g_array_index(census, CensusRow, i);
        count_in(rows, &total, row->class, (Tally){row->count, row->bytes});
    }
    for (const ModelObject *object = NULL;
         (object = object_table_next(&model->heap.objects, object ? object->id : 0));)
        if (!object->is_freed && (!census || object_id_is_runtime(object->id)))
            count_in(rows, &total, object->class, (Tally){1, object->size});
    g_array_sort(rows, most_bytes_first);
    tool_print(lines, " num     #instances         #bytes  class name (module)");
    tool_print(lines, "-------------------------------------------------------");
    for (guint i = 0; i < rows->len; i++) {
        const HistogramRow *row = &g_array_index(rows, HistogramRow, i);
        if (!row->class) break;
        g_autofree char *module = tool_module_of(model, row->class);
        ToolLine *line = tool_print(lines, "%4u: %13" PRIu64 " %14" PRIu64 "  %s%s%s%s", i + 1,
                                    row->tally.count, row->tally.bytes, row->class->name, module ? " (" : "",
                                    module ? module : "", module ? ")" : "");
        line->class = row->class;
    }
    tool_print(lines, "Total %13" PRIu64 " %14" PRIu64, total.count, total.bytes);
}

/* ---- jstat -gcutil ---- */

/* As in jstat, a dash stands for a figure that there is not. */
static void append_figure(GString *row, int width, int decimals, double figure) {
    if (isfinite(figure))
        g_string_append_printf(row, "%*.*f ", width, decimals, figure);
    else
        g_string_append_printf(row, "%*s ", width, "-");
}

static void append_percent(GString *row, uint64_t used, uint64_t capacity) {
    append_figure(row, 6, 2, capacity ? 100 * (double)used / (double)capacity : NAN);
}

static void append_spaces(GString *row, const Model *model) {
    const ModelHeap *heap = &model->heap;
    Usage survivors[2] = {0};
    size_t count = heap->region_size != 0; /* G1 has only the second */
    for (SpaceId space = 0; space < SPACE_RUNTIME && count < G_N_ELEMENTS(survivors); space++)
        if (model_space_role(heap, space) == ROLE_SURVIVOR)
            survivors[count++] = (Usage){heap->spaces[space].used, heap->spaces[space].capacity};
    HeapUsage usage = model_heap_usage(heap);
    const Usage columns[] = {survivors[0],
                             survivors[1],
                             usage.by_role[ROLE_EDEN],
                             usage.by_role[ROLE_OLD],
                             {model->metaspace.used, model->metaspace.committed},
                             {0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        append_percent(row, columns[i].used, columns[i].capacity);
}

/* The timeline keeps only the latest pauses, so after many only their total time is known. */
static void append_pauses(GString *row, const Model *model) {
    enum { YOUNG, FULL, CONCURRENT, KIND_COUNT };
    const double nanoseconds_per_second = 1e9;
    const GArray *pauses = model->timeline.collections;
    double counts[KIND_COUNT] = {0}, seconds[KIND_COUNT] = {0}, total = 0;
    for (guint i = 0; i < pauses->len; i++) {
        const CollectedEvent *pause = &g_array_index(pauses, CollectedEvent, i);
        CollectionKind kind = pause->collection.kind;
        int column = kind == COLLECTION_FULL                                   ? FULL
                     : kind == COLLECTION_REMARK || kind == COLLECTION_CLEANUP ? CONCURRENT
                                                                               : YOUNG;
        counts[column]++;
        seconds[column] += (double)pause->duration / nanoseconds_per_second;
        total = (double)pause->cost.paused / nanoseconds_per_second;
    }
    for (int column = 0; column < KIND_COUNT; column++) {
        bool is_known = pauses->len == model->timeline.collection_count &&
                        (column != CONCURRENT || model->heap.region_size);
        append_figure(row, column == YOUNG ? 6 : 5, 0, is_known ? counts[column] : NAN);
        append_figure(row, 9, 3, is_known ? seconds[column] : NAN);
    }
    append_figure(row, 9, 3, total);
}

static void jstat_print(const Model *model, GArray *lines) {
    g_autoptr(GString) row = g_string_new(NULL);
    append_spaces(row, model);
    append_pauses(row, model);
    tool_print(
        lines,
        "  S0     S1     E      O      M     CCS    YGC     YGCT     FGC    FGCT     CGC    CGCT       GCT");
    tool_print(lines, "%s", g_strchomp(row->str));
}

/* ---- All of them ---- */

static const struct {
    const char *name, *command;
    void (*print)(const Model *model, GArray *lines);
} tools[TOOL_COUNT] = {
    [TOOL_JSTACK] = {"jstack", "jstack", jstack_print},
    [TOOL_JMAP] = {"jmap", "jmap -histo", jmap_print},
    [TOOL_JSTAT] = {"jstat", "jstat -gcutil", jstat_print},
};

const char *tool_name(JdkTool tool) {
    return tools[tool].name;
}

const char *tool_command(JdkTool tool) {
    return tools[tool].command;
}

JdkTool tool_named(const char *name) {
    JdkTool tool = TOOL_COUNT - 1;
    while (tool && g_strcmp0(name, tools[tool].name) != 0) tool--;
    return tool;
}

static void clear_line(void *line) {
    g_free(((ToolLine *)line)->text);
}

GArray *tool_output(const Model *model, JdkTool tool) {
    GArray *lines = g_array_new(false, false, sizeof(ToolLine));
    g_array_set_clear_func(lines, clear_line);
    if (model->phase != MODEL_STARTING) tools[tool].print(model, lines);
    return lines;
}
