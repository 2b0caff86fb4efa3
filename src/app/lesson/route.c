#include "app/lesson/route.h"

#include "app/lesson/rehearsal.h"

static const Run *run_at(const Script *script, Beat beat) {
    return script->lesson->stops[beat.slide - 1].run;
}

Route route_start(const Script *script, Session *session, Side side, Beat goal) {
    Route route = {script, session, side, .goal = goal};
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
    uint64_t step = must_choose ? cues[route->next_stop - 1].steps[route->side]
                                : script_step_at(route->script, route->goal, route->side);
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
    const Run *run = run_at(script, goal);
    if (!route_leads_to(&journey->routes[SIDE_OWN], goal)) journey_clear(journey);
    for (Side side = 0; side < run_side_count(run); side++) {
        if (journey->sessions[side]) {
            route_head_for(&journey->routes[side], goal);
            continue;
        }
        if (!run_options(run, side, look, &journey->options[side], error)) return false;
        journey->sessions[side] =
            session_new(&journey->options[side], (SessionSetup){.is_interactive = true});
        journey->routes[side] = route_start(script, journey->sessions[side], side, goal);
    }
    return true;
}

bool journey_work(Journey *journey, int64_t microseconds, Error *error) {
    for (Side side = 0; side < SIDE_COUNT && journey->sessions[side]; side++) {
        if (!route_work(&journey->routes[side], microseconds)) return false;
        const Error *failure = session_error(journey->sessions[side]);
        if (failure) error_set(error, "%s", failure->message);
    }
    return true;
}

void journey_clear(Journey *journey) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_clear_pointer(&journey->sessions[side], session_free);
        options_clear(&journey->options[side]);
    }
    *journey = (Journey){0};
}
