/* A player's table of all that its program can do: the search behind it, and opening one of its runs. */
#pragma once

#include "viewer/player_state.h"

/* Handlers of actions. */
void outcomes_toggle(Player *player, Action action, double now);
void outcomes_search_again(Player *player, Action action, double now);
void outcomes_stop(Player *player, Action action, double now);

/* Gives the options the schedule of a row. True if the player has to restart for it. */
bool outcomes_choose(Player *player, Action action);

/* Before the session restarts or ends. The table is of no more use, unless only the schedule changes. */
void outcomes_end_search(Player *player, bool keeps_table);

/* Lets the search work for a few milliseconds at most. True if the view has changed. */
bool outcomes_update(Player *player, int64_t microseconds);

/* How soon that has more to do: INFINITY without a search. */
double outcomes_next_update(const Player *player);
