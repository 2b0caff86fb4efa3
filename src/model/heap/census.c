#include "model/heap/census.h"

#include "classfile/modified_utf8.h"
#include "model/heap/analysis.h"

uint64_t census_row_key(const CensusRow *row) {
    return (uint64_t)row->class->id << 42 ^ (uint64_t)row->site.method << 16 ^ row->site.pc;
}

static guint hash_row(const void *row) {
    return (guint)(census_row_key(row) % G_MAXINT32);
}

static gboolean are_rows_equal(const void *left, const void *right) {
    const CensusRow *a = left, *b = right;
    return a->class == b->class && a->site.method == b->site.method && a->site.pc == b->site.pc;
}

static void count_in(CensusRow *row, SpaceId space, uint64_t count, uint64_t bytes) {
    row->count += count;
    row->bytes += bytes;
    row->bytes_by_space[space] += bytes;
}

static void add_example(CensusRow *row, ObjectId id) {
    row->example_count++;
    row->newest = MAX(row->newest, id);
    for (ObjectId *old = row->oldest; id && old < row->oldest + CENSUS_EXAMPLES; old++) {
        ObjectId displaced = *old;
        if (displaced && displaced < id) continue;
        *old = id;
        id = displaced;
    }
}

static int compare_rows(const void *left, const void *right) {
    const CensusRow *a = left, *b = right;
    if (a->bytes != b->bytes) return a->bytes > b->bytes ? -1 : 1;
    if (a->oldest[0] != b->oldest[0]) return a->oldest[0] > b->oldest[0] ? 1 : -1;
    return (census_row_key(a) > census_row_key(b)) - (census_row_key(a) < census_row_key(b));
}

static CensusRow row_for(CensusKind kind, const ModelClass *class, Site site) {
    return (CensusRow){.class = class, .site = kind == CENSUS_BY_SITE ? site : (Site){0}};
}

static CensusRow *find_or_add(GHashTable *rows, const CensusRow *wanted) {
    CensusRow *row = g_hash_table_lookup(rows, wanted);
    if (!row) g_hash_table_add(rows, row = g_memdup2(wanted, sizeof *wanted));
    return row;
}

/* The VM has counted a summarised heap, and the objects that the model has are only examples. */
static GHashTable *count_objects(const Model *model, CensusKind kind) {
    const Analysis *analysis = model->analysis;
    GHashTable *rows = g_hash_table_new_full(hash_row, are_rows_equal, g_free, NULL);
    for (uint32_t i = 0; i < model->heap.census->len; i++) {
        const CensusEvent *counted = &g_array_index(model->heap.census, CensusEvent, i);
        CensusRow wanted = row_for(kind, model_class(model, counted->class_id), counted->site);
        if (wanted.class)
            count_in(find_or_add(rows, &wanted), counted->space, counted->count, counted->bytes);
    }
    CensusRow *row = NULL;
    for (Node node = FIRST_OBJECT; node < analysis->graph->nodes->len; node++) {
        const ModelObject *object = graph_node(analysis->graph, node)->object;
        if (!marking_has(analysis->any, node) || object_id_is_runtime(object->id)) continue;
        CensusRow wanted = row_for(kind, object->class, object->site);
        if (!row || !are_rows_equal(row, &wanted)) row = find_or_add(rows, &wanted);
        if (!model->heap.is_summarised) count_in(row, object->space, 1, object->size);
        add_example(row, object->id);
    }
    return rows;
}

static void add_row(void *key, void *value G_GNUC_UNUSED, void *context) {
    const CensusRow *row = key;
    HeapCensus *census = context;
    census->count += row->count;
    census->bytes += row->bytes;
    if (row->count) g_array_append_val(census->rows, *row);
}

const HeapCensus *model_census(const Model *model, CensusKind kind) {
    Analysis *analysis = analysis_of(model);
    if (analysis->census && analysis->census->kind == kind && analysis->census_revision == model->revision)
        return analysis->census;
    census_free(analysis->census);
    analysis->census = g_new(HeapCensus, 1);
    *analysis->census = (HeapCensus){.kind = kind, .rows = g_array_new(false, false, sizeof(CensusRow))};
    analysis->census_revision = model->revision;
    g_autoptr(GHashTable) rows = count_objects(model, kind);
    g_hash_table_foreach(rows, add_row, analysis->census);
    g_array_sort(analysis->census->rows, compare_rows);
    return analysis->census;
}

void census_free(HeapCensus *census) {
    if (census) g_array_unref(census->rows);
    g_free(census);
}

char *spell_site(const Model *model, Site site) {
    const ModelMethod *method = id_list_get(model->metaspace.methods, site.method);
    if (!method) return NULL;
    const Code *code = model_method_code(method);
    int line = code ? code_line_at(code, site.pc) : -1;
    if (line < 0 || !method->owner->file->source_file)
        return g_strdup_printf("%s.%s@%u", method->owner->short_name, method->name, site.pc);
    g_autofree char *file = modified_utf8_to_utf8(method->owner->file->source_file);
    return g_strdup_printf("%s:%d", file, line);
}
