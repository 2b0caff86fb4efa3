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

static StopRequest *survey_stops(void *lookout, const Model *model) {
    return lookout_survey_stops(lookout, model->step + 1);
}

/* A stop that a hit count has singled out is known by now, so only a later one need be searched for. */
bool find_last_stop(SearchCursor *cursor, Lookout lookout, uint64_t floor, uint64_t limit, uint64_t *found) {
    if (!count_hits(cursor, lookout, limit)) return false;
    uint64_t due = lookout_last_due(&lookout, limit);
    bool is_due = due != NO_STEP && due >= floor;
    g_autoptr(StopRequest) others = lookout_survey_stops(&lookout, limit);
    bool has_others = !others || others->breakpoints->len || others->watchpoints->len;
    cursor_observe(cursor, lookout_see, &lookout);
    cursor_set_surveyor(cursor, survey_stops, &lookout);
    bool has_found = has_others && cursor_find_last(cursor, is_due ? due : floor, limit, lookout_stops_here,
                                                    &lookout, found);
    cursor_set_surveyor(cursor, NULL, NULL);
    cursor_observe(cursor, NULL, NULL);
    if (!has_found) *found = due;
    return has_found || (is_due && !cursor_is_cancelled(cursor));
}
