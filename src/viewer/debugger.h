/* What a player does as a debugger: breakpoints, other source files, searching, copying, choosing a test, and
 * input that is offered again. What takes an Action is a row of the handlers in player_actions.c. */
#pragma once

#include "viewer/player.h"

/* Keeps the view's Debugging up with the session. True if it has changed. */
bool debugger_update(Player *player);

/* Sets the options for that row of the open list. False if the program need not restart for it. */
bool debugger_pick(Player *player, uint64_t row);

/* Each sets or removes one; or, for the actions that edit, opens its form. */
void debugger_break_line(Player *player, Action action, double now);
void debugger_break_instruction(Player *player, Action action, double now);
void debugger_edit_listed(Player *player, Action action, double now);
void debugger_apply_form(Player *player, Action action, double now);

void debugger_open_picker(Player *player, Action action, double now);
void debugger_open_finder(Player *player, Action action, double now);
void debugger_find(Player *player, Action action, double now);
void debugger_copy(Player *player, Action action, double now);
void debugger_type_again(Player *player, Action action, double now);

/* ---- For a shell that makes a new player for each edit ---- */

/* What a restart would keep: the breakpoints on code, and what has been typed. It starts as all zero. */
typedef struct {
    Breakpoints *breakpoints;
    char *input;
} Carryover;

void carryover_take(Carryover *carryover, const Player *player);
void carryover_give(const Carryover *carryover, Player *player); /* before its first update */
void carryover_clear(Carryover *carryover);
