#include "model/heap/cost.h"

static const CollectedEvent *latest_pause(const Model *model) {
    const GArray *pauses = model->timeline.collections;
    return pauses->len ? &g_array_index(pauses, CollectedEvent, pauses->len - 1) : NULL;
}

CollectorCost model_collector_cost(const Model *model) {
    return latest_pause(model) ? latest_pause(model)->cost : (CollectorCost){0};
}

uint64_t model_footprint(const Model *model) {
    if (model->is_skipping && latest_pause(model)) return latest_pause(model)->footprint_after;
    uint64_t bytes = 0;
    for (SpaceId id = 0; id < model->heap.shape.space_count; id++) bytes += model->heap.spaces[id].capacity;
    return bytes;
}

HeapUsage model_present_usage(const Model *model) {
    if (model->collecting.is_active) return model->collecting.before;
    return model->is_skipping && latest_pause(model) ? latest_pause(model)->after
                                                     : model_heap_usage(&model->heap);
}

uint64_t model_peak_footprint(const Model *model) {
    uint64_t peak = model_footprint(model);
    for (guint i = 0; i < model->timeline.collections->len; i++) {
        const CollectedEvent *pause = &g_array_index(model->timeline.collections, CollectedEvent, i);
        peak = MAX(peak, MAX(pause->footprint_before, pause->footprint_after));
    }
    return peak;
}

char *spell_duration(uint64_t nanoseconds) {
    double milliseconds = (double)nanoseconds / 1e6;
    bool is_long = milliseconds >= 999.5;
    double amount = is_long ? milliseconds / 1000 : milliseconds;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, amount < 1 ? "%.2g" : amount < 999 ? "%.3g" : "%.0f", amount);
    return g_strdup_printf("%s %s", text, is_long ? "s" : "ms");
}
