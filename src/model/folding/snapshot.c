#include "model/folding/snapshot.h"

#include "model/folding/snapshot_parts.h"
#include "model/heap/reachability.h"

/* Passing an object that has not changed, or copying a frame, takes about as long as copying so many bytes.
 */
enum { OBJECT_COST = 2, FRAME_COST = 64 };

struct Snapshot {
    Part *metaspace; /* the events that it was folded from */
    GPtrArray *objects, *lists, *rest;
};

static size_t own_size(const Snapshot *snapshot) {
    return (snapshot->objects->len + snapshot->rest->len) * sizeof(void *);
}

static void clear(void *item) {
    Snapshot *snapshot = item;
    *snapshot->metaspace->tally -= own_size(snapshot);
    part_release(snapshot->metaspace);
    g_ptr_array_unref(snapshot->objects);
    g_ptr_array_unref(snapshot->lists);
    g_ptr_array_unref(snapshot->rest);
}

void snapshot_release(Snapshot *snapshot) {
    if (snapshot) g_rc_box_release_full(snapshot, clear);
}

static void set_base(Model *model, const Snapshot *snapshot) {
    g_autoptr(Snapshot) old = model->base;
    model->base = g_rc_box_acquire((Snapshot *)snapshot);
}

Snapshot *snapshot_take(Model *model, size_t *tally) {
    Snapshot base = model->base ? *model->base : (Snapshot){0};
    Snapshot *snapshot = g_rc_box_new(Snapshot);
    snapshot->metaspace = part_keep(base.metaspace, encoder_bytes(model->metaspace.story), tally);
    snapshot->objects = objects_save(&model->heap.objects, base.objects, tally);
    snapshot->lists = lists_save(&model->heap, base.lists, tally);
    snapshot->rest = rest_save(model, base.rest, tally);
    *tally += own_size(snapshot);
    set_base(model, snapshot);
    return snapshot;
}

static void refold_metaspace(ModelMetaspace *metaspace, const Part *story) {
    model_metaspace_init(metaspace);
    Decoder *decoder = decoder_new();
    Event event;
    while (decoder_next(decoder, (Bytes){story->bytes, story->size}, &event) == DECODED_EVENT)
        model_metaspace_fold(metaspace, &event);
    decoder_free(decoder);
}

static bool are_same_roots(const GArray *a, const GArray *b) {
    return a->len == b->len && (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(RootEvent)) == 0);
}

void snapshot_restore(const Snapshot *snapshot, Model *model) {
    Snapshot base = model->base ? *model->base : (Snapshot){0};
    ModelMetaspace old = model->metaspace;
    bool has_new_classes = !part_equals(snapshot->metaspace, encoder_bytes(old.story));
    g_autoptr(GArray) roots = g_array_copy(model->heap.roots);
    if (has_new_classes) analysis_forget(model);
    if (has_new_classes) refold_metaspace(&model->metaspace, snapshot->metaspace);
    objects_restore(model, base.objects, snapshot->objects, has_new_classes);
    if (has_new_classes) model_metaspace_clear(&old);
    lists_restore(&model->heap, base.lists, snapshot->lists);
    rest_restore(model, snapshot->rest);
    set_base(model, snapshot);

    if (!are_same_roots(roots, model->heap.roots)) analysis_forget(model);
    analysis_note_restored(model);
    model->revision++;
    model->heap.graph_revision++;
}

static size_t rest_cost(const Model *model) {
    size_t cost = model->heap.objects.count * OBJECT_COST + model->console.text->len +
                  model->console.runs->len * sizeof(ConsoleRun);
    for (ThreadId id = 0; id < model->threads->len; id++)
        cost += model_thread(model, id) ? (size_t)model_thread(model, id)->depth * FRAME_COST : 0;
    return cost;
}

size_t snapshot_cost(const Model *model) {
    return model->heap.objects.changed_bytes + rest_cost(model);
}

size_t snapshot_whole_size(const Model *model) {
    return model->heap.objects.bytes + encoder_bytes(model->metaspace.story).size + rest_cost(model);
}
