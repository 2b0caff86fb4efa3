#include "ui/widgets/tlabs.h"

#include "model/heap/regions.h"

const TlabEvent *tlab_holding(const Model *model, uint64_t offset) {
    for (size_t i = 0; i < model->heap.tlabs->len; i++) {
        const TlabEvent *tlab = &g_array_index(model->heap.tlabs, TlabEvent, i);
        if (offset >= tlab->offset && offset < tlab->offset + tlab->size) return tlab;
    }
    return NULL;
}

uint64_t tlab_used(const Model *model, const TlabEvent *tlab) {
    const ModelSpace *eden = model_space_with(&model->heap, ROLE_EDEN);
    uint64_t region_size = model->heap.region_size;
    g_autoptr(GPtrArray) of_region =
        region_size ? model_region_residents(&model->heap, (uint32_t)(tlab->offset / region_size)) : NULL;
    const GPtrArray *objects = of_region ? of_region : model_space_residents(eden);
    size_t above = objects_search(objects, tlab->offset + tlab->size, true);
    const ModelObject *last = above ? objects->pdata[above - 1] : NULL;
    uint64_t top = ranges_top(eden->runtime_ranges, (Range){tlab->offset, tlab->offset + tlab->size});
    return MAX(top, last ? object_origin(last).offset + last->size : 0) - tlab->offset;
}

const char *tlab_title(Scene *scene, const TlabEvent *tlab) {
    const ModelThread *thread = model_thread(scene->model, tlab->thread);
    return thread ? format(scene, _("TLAB of %s"), thread->name) : _("TLAB");
}

static const char *describe_use(Scene *scene, const TlabEvent *tlab) {
    return format(scene, "%s: %s", tlab_title(scene, tlab),
                  format_usage(scene, tlab_used(scene->model, tlab), tlab->size));
}

void tlab_help(Scene *scene, Rect rect, const TlabEvent *tlab) {
    if (!scene_is_pointed_at(scene, rect)) return;
    scene_help(
        scene, rect, describe_use(scene, tlab),
        _("A thread-local allocation buffer is a piece of Eden that one thread has to itself, so that it can "
          "allocate without a lock. All of it counts as used at once. The objects in it are underlined."));
}

void draw_tlab_band(Scene *scene, Rect tile, ObjectId object) {
    Rect band = {tile.x + 2, rect_bottom(tile) + 1, tile.width - 4, 2};
    draw_begin(scene->list, (Group){.key = key_of("TLAB band", object), .rect = band});
    draw_box(scene->list, band, filled(color_fade(scene->theme->eden.ink, 0.5F), 1));
    draw_end(scene->list);
}

void draw_tlabs(Scene *scene, Rect bar, Rect row) {
    const ModelHeap *heap = &scene->model->heap;
    const Theme *theme = scene->theme;
    float scale = bar.width / (float)MAX(model_space_with(heap, ROLE_EDEN)->capacity, 1);
    for (size_t i = 0; i < heap->tlabs->len; i++) {
        const TlabEvent *tlab = &g_array_index(heap->tlabs, TlabEvent, i);
        Rect frame = {bar.x + (float)tlab->offset * scale, bar.y - 2, MAX((float)tlab->size * scale, 4),
                      bar.height + 4};
        Rect used = frame;
        used.width = MAX(1, frame.width * (float)tlab_used(scene->model, tlab) / (float)tlab->size);
        draw_begin(scene->list, (Group){.key = key_of("TLAB frame", tlab->thread), .rect = frame});
        draw_box(scene->list, frame, bordered(theme->panel, theme->eden.ink, 2));
        draw_box(scene->list, used, filled(theme->eden.ink, 2));
        draw_end(scene->list);
        tlab_help(scene, rect_inset(frame, -2, -2), tlab);
        const char *text = describe_use(scene, tlab);
        if (cut_left(&row, 10).width > 0 && measure(scene, sans(12.5F), text) <= row.width)
            tlab_help(scene, take_left(scene, &row, sans(12.5F), theme->eden.ink, text), tlab);
    }
}
