#include "replay/breakpoint_search.h"

enum {
    ALWAYS_TRACED = 250 * 1000, /* steps, which take about as long as starting a VM */
    SURVEY_SPEEDUP = 30,
};

/* A survey goes through all the steps from the start. */
static bool is_worth_a_survey(uint64_t first, uint64_t limit) {
    return first < limit && limit - first > ALWAYS_TRACED + limit / SURVEY_SPEEDUP;
}

bool count_hits(SearchCursor *cursor, Lookout lookout, uint64_t limit) {
    uint64_t first = lookout_first_uncounted(&lookout), reached;
    if (is_worth_a_survey(first, limit)) {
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

static bool trace_back(SearchCursor *cursor, Lookout *lookout, uint64_t floor, uint64_t limit,
                       uint64_t *found) {
    cursor_observe(cursor, lookout_see, lookout);
    bool has_found = cursor_find_last(cursor, floor, limit, lookout_stops_here, lookout, found);
    cursor_observe(cursor, NULL, NULL);
    return has_found;
}

bool find_last_stop(SearchCursor *cursor, Lookout lookout, uint64_t floor, uint64_t limit, uint64_t *found) {
    if (!count_hits(cursor, lookout, limit)) return false;
    uint64_t far = limit - MIN(limit, ALWAYS_TRACED), reached = far;
    g_autoptr(StopRequest) survey =
        is_worth_a_survey(floor, far) ? lookout_survey_stops(&lookout, far) : NULL;
    if (!survey) return trace_back(cursor, &lookout, floor, limit, found);
    if (trace_back(cursor, &lookout, far, limit, found)) return true;
    if (survey->breakpoints->len && !cursor_survey(cursor, survey, &reached))
        return trace_back(cursor, &lookout, floor, far, found);
    if (trace_back(cursor, &lookout, MAX(floor, reached), far, found)) return true;
    uint64_t due = lookout_last_due(&lookout, far), latest = survey->latest_stop;
    *found = due == NO_STEP || (latest != NO_STEP && latest > due) ? latest : due;
    return *found != NO_STEP && *found >= floor && !cursor_is_cancelled(cursor);
}
