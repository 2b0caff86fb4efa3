#include "model/heap/reaches.h"

#include "model/heap/graph.h"

enum { REACH_BITS = 2, REACH_MASK = 3 };

/* As the table of objects has its volumes and pages, with a word for each page. */
struct Reaches {
    Arena arena;
    uint64_t **volumes;
};
static_assert(OBJECTS_PER_PAGE * REACH_BITS == 64, "a page fills a word");

static inline Reach mark_of(const Reaches *reaches, ObjectId id) {
    const uint64_t *volume = reaches->volumes[object_volume_number(id)];
    if (!volume) return REACH_GARBAGE;
    return volume[id / OBJECTS_PER_PAGE % PAGES_PER_VOLUME] >> id % OBJECTS_PER_PAGE * REACH_BITS &
           REACH_MASK;
}

Reach reaches_get(const Reaches *reaches, const ModelObject *object) {
    return object->is_freed ? REACH_GARBAGE : mark_of(reaches, object->id);
}

typedef struct {
    Scanner scanner;
    Reaches *reaches;
    Reach reach;       /* what is being marked */
    ObjectId *pending; /* those that have been marked, and not scanned yet */
    size_t pending_count;
    GArray *referents; /* the ObjectIds that weak references have led to, while only strong ones count */
} Marker;

/* Whether there is such an object is left to its scanning, so this waits for no memory. */
static inline void mark(Marker *marker, ObjectId id) {
    Reaches *reaches = marker->reaches;
    const ObjectPage *page = object_table_page(&marker->scanner.model->heap.objects, id / OBJECTS_PER_PAGE);
    if (!page || mark_of(reaches, id)) return;
    __builtin_prefetch(&page->objects[id % OBJECTS_PER_PAGE]);
    uint64_t **volume = &reaches->volumes[object_volume_number(id)];
    if (!*volume) *volume = ARENA_NEW(&reaches->arena, uint64_t, PAGES_PER_VOLUME);
    (*volume)[id / OBJECTS_PER_PAGE % PAGES_PER_VOLUME] |= (uint64_t)marker->reach
                                                           << id % OBJECTS_PER_PAGE * REACH_BITS;
    marker->pending[marker->pending_count++] = id;
}

static void mark_all(Marker *marker, const GArray *ids) {
    for (uint32_t i = 0; i < ids->len; i++) mark(marker, g_array_index(ids, ObjectId, i));
}

static void mark_target(void *context, Reference reference) {
    Marker *marker = context;
    if (reference.is_weak && marker->reach == REACH_STRONG)
        g_array_append_val(marker->referents, reference.target);
    else
        mark(marker, reference.target);
}

/* Breadth first, so that each object can be fetched from memory some turns ahead of its scanning. */
static void spread(Marker *marker) {
    enum { TURNS_AHEAD = 16 };
    const ObjectTable *table = &marker->scanner.model->heap.objects;
    for (size_t i = 0; i < marker->pending_count; i++) {
        const ModelObject *later = i + TURNS_AHEAD < marker->pending_count
                                       ? object_table_find(table, marker->pending[i + TURNS_AHEAD])
                                       : NULL;
        if (later) {
            __builtin_prefetch(later);
            __builtin_prefetch(later->bytes + OBJECT_HEADER_SIZE);
        }
        const ModelObject *object = model_heap_find(&marker->scanner.model->heap, marker->pending[i]);
        if (object) scan_object(&marker->scanner, object, mark_target, marker);
    }
    marker->pending_count = 0;
}

static void mark_thread(Marker *marker, const ModelThread *thread) {
    for (uint32_t depth = 0; depth < thread->depth; depth++) {
        const ModelFrame *frame = &thread->frames[depth];
        mark(marker, frame_loader(frame));
        for (uint32_t slot = 0; slot < frame_slot_count(frame); slot++)
            mark(marker, frame_reference(frame, slot));
    }
    mark_all(marker, thread->held);
}

Reaches *reaches_new(const Model *model) {
    Reaches *reaches = g_new(Reaches, 1);
    *reaches = (Reaches){.volumes = g_new0(uint64_t *, VOLUME_COUNT)};
    size_t page_count = 0;
    for (uint32_t i = 0; i < model->heap.objects.in_use->len; i++)
        page_count += ((const ObjectVolume *)model->heap.objects.in_use->pdata[i])->page_count;
    g_autofree ObjectId *pending = g_new(ObjectId, page_count * OBJECTS_PER_PAGE);
    g_autoptr(GArray) referents = g_array_new(false, false, sizeof(ObjectId));
    Marker marker = {scanner_for(model), reaches, REACH_STRONG, pending, 0, referents};
    for (uint32_t i = 0; i < model->heap.roots->len; i++) {
        const RootEvent *root = &g_array_index(model->heap.roots, RootEvent, i);
        if (!root_owner(model, root)) mark(&marker, root->object);
    }
    for (ThreadId id = 0; id < model->threads->len; id++)
        if (model_thread(model, id)) mark_thread(&marker, model_thread(model, id));
    spread(&marker);

    marker.reach = REACH_WEAK;
    mark_all(&marker, referents);
    spread(&marker);
    scanner_clear(&marker.scanner);
    return reaches;
}

void reaches_free(Reaches *reaches) {
    arena_clear(&reaches->arena);
    g_free(reaches->volumes);
    g_free(reaches);
}
