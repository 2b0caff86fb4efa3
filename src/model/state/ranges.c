#include "model/state/ranges.h"

GArray *ranges_new(void) {
    return g_array_new(false, false, sizeof(Range));
}

/* The index of the first that ends at `offset` or above, or else the length. */
static uint32_t search(const GArray *ranges, uint64_t offset) {
    uint32_t low = 0, high = ranges->len;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (g_array_index(ranges, Range, middle).end < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void ranges_add(GArray *ranges, Range added) {
    uint32_t first = search(ranges, added.start), end = first;
    for (; end < ranges->len && g_array_index(ranges, Range, end).start <= added.end; end++) {
        Range touched = g_array_index(ranges, Range, end);
        added = (Range){MIN(added.start, touched.start), MAX(added.end, touched.end)};
    }
    if (end == first) g_array_insert_val(ranges, first, added);
    g_array_index(ranges, Range, first) = added;
    if (end > first + 1) g_array_remove_range(ranges, first + 1, end - first - 1);
}

void ranges_remove(GArray *ranges, Range removed) {
    ranges_add(ranges, removed);
    uint32_t index = search(ranges, removed.start);
    Range around = g_array_index(ranges, Range, index);
    Range below = {around.start, removed.start}, above = {removed.end, around.end};
    g_array_remove_index(ranges, index);
    if (above.start < above.end) g_array_insert_val(ranges, index, above);
    if (below.start < below.end) g_array_insert_val(ranges, index, below);
}

uint64_t ranges_overlap(const GArray *ranges, Range within) {
    uint64_t count = 0;
    for (uint32_t i = search(ranges, within.start); i < ranges->len; i++) {
        Range range = g_array_index(ranges, Range, i);
        if (range.start >= within.end) break;
        count += MIN(range.end, within.end) - MAX(range.start, within.start);
    }
    return count;
}

uint64_t ranges_top(const GArray *ranges, Range within) {
    uint32_t next = search(ranges, within.end);
    if (next < ranges->len && g_array_index(ranges, Range, next).start < within.end) return within.end;
    return next ? MAX(g_array_index(ranges, Range, next - 1).end, within.start) : within.start;
}
