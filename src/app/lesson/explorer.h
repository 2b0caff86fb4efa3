/* The whole program, free to be stepped and clicked, below a bar that leads back to the lesson. It is a run
 * of its own, so nothing that the teacher does there disturbs the script. */
#pragma once

#include "app/lesson/script.h"
#include "app/player.h"
#include "app/room/show.h"

typedef struct Explorer Explorer;

/* It starts at that slide, which is a stop, and paints the presenter's screen. It borrows all. */
MUST_CHECK Explorer *explorer_new(const Script *script, size_t slide, const Options *look, Screen *screen,
                                  Error *error);

/* The theme and full screen stay as the user has left them. */
void explorer_free(Explorer *explorer);

/* After the screen's size or the language has changed. */
void explorer_fit(Explorer *explorer);

/* Gives presenting(PRESENT_EXPLORE) when the user wants to go back, and PRESENT_BLANK likewise. */
Action explorer_handle(Explorer *explorer, Input input, double now);

bool explorer_update(Explorer *explorer, double now);
double explorer_next_update(const Explorer *explorer);
Front explorer_front(const Explorer *explorer);
Player *explorer_player(const Explorer *explorer);
