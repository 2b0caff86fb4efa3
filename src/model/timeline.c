#include "model/timeline.h"

void timeline_init(Timeline *timeline) {
    *timeline = (Timeline){.collections = g_array_new(false, false, sizeof(CollectedEvent))};
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        timeline->marks[kind] = g_array_new(false, false, sizeof(Mark));
    }
}

void timeline_clear(Timeline *timeline) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) g_array_unref(timeline->marks[kind]);
    g_array_unref(timeline->collections);
}

static void copy_array(GArray *array, const GArray *original) {
    g_array_append_vals(g_array_set_size(array, 0), original->data, original->len);
}

void timeline_copy(Timeline *timeline, const Timeline *original) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        copy_array(timeline->marks[kind], original->marks[kind]);
        timeline->grain[kind] = original->grain[kind];
    }
    copy_array(timeline->collections, original->collections);
    timeline->collector_steps = original->collector_steps;
    timeline->collection_count = original->collection_count;
}

static void add_or_merge(GArray *marks, Mark mark, uint64_t grain) {
    Mark *last = marks->len ? &g_array_index(marks, Mark, marks->len - 1) : NULL;
    if (last && mark.step - last->step <= grain) {
        last->count += mark.count;
    } else {
        g_array_append_val(marks, mark);
    }
}

static void coarsen(Timeline *timeline, MarkKind kind) {
    g_autoptr(GArray) fine = timeline->marks[kind];
    timeline->marks[kind] = g_array_new(false, false, sizeof(Mark));
    timeline->grain[kind] = 2 * timeline->grain[kind] + 1;
    for (uint32_t i = 0; i < fine->len; i++) {
        add_or_merge(timeline->marks[kind], g_array_index(fine, Mark, i), timeline->grain[kind]);
    }
}

void timeline_mark(Timeline *timeline, MarkKind kind, uint64_t step) {
    add_or_merge(timeline->marks[kind], (Mark){step, 1}, timeline->grain[kind]);
    while (timeline->marks[kind]->len > TIMELINE_MARK_LIMIT) coarsen(timeline, kind);
}

void timeline_add_collection(Timeline *timeline, const CollectedEvent *collected) {
    if (timeline->collections->len == TIMELINE_COLLECTION_LIMIT) {
        g_array_remove_range(timeline->collections, 0, TIMELINE_COLLECTION_LIMIT / 2);
    }
    g_array_append_val(timeline->collections, *collected);
    timeline->collector_steps += collected->next_step - collected->first_step;
    timeline->collection_count = collected->collection.number + 1;
    timeline_mark(timeline, MARK_COLLECTION, collected->first_step);
}
