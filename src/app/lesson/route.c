#include "app/lesson/route.h"

#include "app/lesson/rehearsal.h"

static const Run *run_at(const Script *script, Beat beat) {
    return script->lesson->stops[beat.slide - 1].run;
}

Route route_start(const Script *script, Session *session, Beat goal) {
    Route route = {script, session, .goal = goal};
    while (script->lesson->stops[route.next_stop].run != run_at(script, goal)) route.next_stop++;
    run_give_input(run_at(script, goal), session);
    return route;
}

bool route_leads_to(const Route *route, Beat goal) {
    if (!route->session || run_at(route->script, goal) != run_at(route->script, route->goal)) return false;
    for (size_t stop = goal.slide; stop < route->next_stop; stop++)
        if (route->script->cues[stop].chosen) return false;
    return true;
}

void route_head_for(Route *route, Beat goal) {
    route->goal = goal;
    route->is_seeking = false;
}

/* Gives the session its next goal. False if there is none left. */
static bool go_on(Route *route) {
    const Cue *cues = route->script->cues;
    while (route->next_stop < route->goal.slide && !cues[route->next_stop].chosen) route->next_stop++;
    bool must_choose = route->next_stop < route->goal.slide;
    uint64_t step =
        must_choose ? cues[route->next_stop - 1].step : script_step_at(route->script, route->goal);
    if (!route->is_seeking && session_model(route->session)->step != step) {
        session_seek(route->session, step);
        route->is_seeking = true;
        return true;
    }
    if (!must_choose) return false;
    session_choose(route->session, cues[route->next_stop++].chosen);
    route->is_seeking = false;
    return true;
}

bool route_work(Route *route, int64_t microseconds) {
    while (session_is_at_rest(route->session) || session_work(route->session, microseconds))
        if (session_error(route->session) || !go_on(route)) return true;
    return false;
}

bool journey_head_for(Journey *journey, const Script *script, const Options *look, Beat goal, Error *error) {
    if (route_leads_to(&journey->route, goal)) {
        route_head_for(&journey->route, goal);
        return true;
    }
    journey_clear(journey);
    if (!run_options(run_at(script, goal), look, &journey->options, error)) return false;
    journey->route =
        route_start(script, session_new(&journey->options, (SessionSetup){.is_interactive = true}), goal);
    return true;
}

void journey_clear(Journey *journey) {
    if (journey->route.session) session_free(journey->route.session);
    options_clear(&journey->options);
    *journey = (Journey){0};
}
