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
    Reach reach;        /* what is being marked */
    GPtrArray *pending; /* ModelObjects that have been marked, and not scanned yet */
    GArray *referents;  /* the ObjectIds that weak references have led to, while only strong ones count */
} Marker;

static inline void mark(Marker *marker, ObjectId id) {
    Reaches *reaches = marker->reaches;
    ModelObject *object =
        mark_of(reaches, id) ? NULL : object_table_find(&marker->scanner.model->heap.objects, id);
    if (!object) return;
    uint64_t **volume = &reaches->volumes[object_volume_number(id)];
    if (!*volume) *volume = ARENA_NEW(&reaches->arena, uint64_t, PAGES_PER_VOLUME);
    (*volume)[id / OBJECTS_PER_PAGE % PAGES_PER_VOLUME] |= (uint64_t)marker->reach
                                                           << id % OBJECTS_PER_PAGE * REACH_BITS;
    g_ptr_array_add(marker->pending, object);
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

/* Waiting for memory takes most of the time, so objects are fetched some turns ahead of their scanning. */
static void spread(Marker *marker) {
    enum { TURNS_AHEAD = 8 };
    const ModelObject *fetched[TURNS_AHEAD];
    for (size_t taken = 0, scanned = 0; marker->pending->len || scanned < taken;) {
        for (; marker->pending->len && taken < scanned + TURNS_AHEAD; taken++) {
            const ModelObject *object = fetched[taken % TURNS_AHEAD] =
                marker->pending->pdata[--marker->pending->len];
            __builtin_prefetch(object);
            __builtin_prefetch(object->bytes + OBJECT_HEADER_SIZE);
        }
        const ModelObject *object = fetched[scanned++ % TURNS_AHEAD];
        if (!object->is_freed) scan_object(&marker->scanner, object, mark_target, marker);
    }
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
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GArray) referents = g_array_new(false, false, sizeof(ObjectId));
    Marker marker = {scanner_for(model), reaches, REACH_STRONG, pending, referents};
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
