#include "replay/breakpoint_search.h"

bool count_hits(SearchCursor *cursor, Lookout lookout, uint64_t limit) {
    uint64_t first = lookout_first_uncounted(&lookout), reached;
    if (first < limit && cursor_survey_pays(cursor, limit - first, limit)) {
        g_autoptr(StopRequest) survey = lookout_survey_hits(&lookout, limit);
        if (cursor_survey(cursor, survey, &reached)) lookout_take_counts(&lookout, survey, reached);
    }
    const Model *model = cursor_model(cursor);
    for (bool is_there = false; (first = lookout_first_uncounted(&lookout)) < limit; is_there = true) {
        if (!(is_there && first == model->step + 1 ? cursor_step(cursor) : cursor_seek(cursor, first)) ||
            model->phase == MODEL_ENDED)
            return false;
        lookout_stops_here(&lookout, model);
    }
    return true;
}

static StopRequest *survey_stops(void *lookout, uint64_t limit) {
    return lookout_survey_stops(lookout, limit);
}

/* A stop that a hit count has singled out is known by now, so only the others need be surveyed. */
static bool search(SearchCursor *cursor, Lookout *lookout, uint64_t floor, uint64_t limit, uint64_t *found) {
    uint64_t far = MAX(floor, limit - MIN(limit, ALWAYS_TRACED));
    g_autoptr(StopRequest) request = lookout_survey_stops(lookout, far);
    if (cursor_find_last(cursor, request ? far : floor, limit, lookout_stops_here, lookout, found))
        return true;
    if (!request) return false;
    uint64_t due = lookout_last_due(lookout, far);
    bool is_due = due != NO_STEP && due >= floor;
    if (request->breakpoints->len &&
        cursor_survey_back(cursor, is_due ? due : floor, far,
                           &(Survey){lookout_stops_here, survey_stops, lookout}, found))
        return true;
    *found = due;
    return is_due && !cursor_is_cancelled(cursor);
}

bool find_last_stop(SearchCursor *cursor, Lookout lookout, uint64_t floor, uint64_t limit, uint64_t *found) {
    if (!count_hits(cursor, lookout, limit)) return false;
    cursor_observe(cursor, lookout_see, &lookout);
    bool has_found = search(cursor, &lookout, floor, limit, found);
    cursor_observe(cursor, NULL, NULL);
    return has_found;
}
