#include "lessons/route.h"

#include "lessons/dry_run.h"

static const LessonRun *run_at(const Script *script, Beat beat) {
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
        if (route->script->results[stop].chosen) return false;
    return true;
}

void route_head_for(Route *route, Beat goal) {
    route->goal = goal;
    route->is_seeking = false;
}

/* Gives the session its next goal. False if there is none left. */
static bool go_on(Route *route) {
    const StopResult *results = route->script->results;
    while (route->next_stop < route->goal.slide && !results[route->next_stop].chosen) route->next_stop++;
    bool must_choose = route->next_stop < route->goal.slide;
    uint64_t step = must_choose ? results[route->next_stop - 1].steps[route->side]
                                : script_step_at(route->script, route->goal, route->side);
    if (!route->is_seeking && session_model(route->session)->step != step) {
        session_seek(route->session, step);
        route->is_seeking = true;
        return true;
    }
    if (!must_choose) return false;
    session_choose(route->session, results[route->next_stop++].chosen);
    route->is_seeking = false;
    return true;
}

bool route_work(Route *route, int64_t microseconds) {
    while (session_is_at_rest(route->session) || session_work(route->session, microseconds))
        if (session_error(route->session) || !go_on(route)) return true;
    return false;
}

bool routes_head_for(Routes *routes, const Script *script, Beat goal, Error *error) {
    const LessonRun *run = run_at(script, goal);
    if (!route_leads_to(&routes->routes[SIDE_OWN], goal)) routes_clear(routes);
    for (Side side = 0; side < run_side_count(run); side++) {
        if (routes->sessions[side]) {
            route_head_for(&routes->routes[side], goal);
            continue;
        }
        if (!lesson_run_options(run, side, script->jdk, &routes->options[side], error)) return false;
        routes->sessions[side] = session_new(&routes->options[side], (SessionSetup){.is_interactive = true});
        routes->routes[side] = route_start(script, routes->sessions[side], side, goal);
    }
    return true;
}

bool routes_work(Routes *routes, int64_t microseconds, Error *error) {
    for (Side side = 0; side < SIDE_COUNT && routes->sessions[side]; side++) {
        if (!route_work(&routes->routes[side], microseconds)) return false;
        const Error *failure = session_error(routes->sessions[side]);
        if (failure) error_set(error, "%s", failure->message);
    }
    return true;
}

void routes_clear(Routes *routes) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_clear_pointer(&routes->sessions[side], session_free);
        run_options_clear(&routes->options[side]);
    }
    *routes = (Routes){0};
}
