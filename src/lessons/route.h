/* Brings a session to a moment of a script, making the lesson's choices of threads on the way. */
#pragma once

#include "lessons/script.h"
#include "replay/session.h"

typedef struct {
    const Script *script;
    Session *session;
    Side side;
    Beat goal;
    size_t next_stop; /* the choices of the stops before this one have been made */
    bool is_seeking;
} Route;

/* For a new session of the run that the beat belongs to. */
Route route_start(const Script *script, Session *session, Side side, Beat goal);

/* Whether the same session can go there: it is in the same run, and no choice has to be taken back. */
bool route_leads_to(const Route *route, Beat goal);
void route_head_for(Route *route, Beat goal);

/* Works for about this long at most. True once it is there, or the program has failed to start. */
bool route_work(Route *route, int64_t microseconds);

/* Sessions of the lesson's own, one for each side, which are replaced whenever a beat needs others. All zero
 * before the first. */
typedef struct {
    RunOptions options[SIDE_COUNT];
    Session *sessions[SIDE_COUNT];
    Route routes[SIDE_COUNT];
} Routes;

MUST_CHECK bool routes_head_for(Routes *routes, const Script *script, Beat goal, Error *error);

/* As route_work. It sets the error if a program has failed to start. */
bool routes_work(Routes *routes, int64_t microseconds, Error *error);

void routes_clear(Routes *routes);
