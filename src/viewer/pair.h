/* Two runs of one program under different flags, side by side. */
#pragma once

#include "viewer/player.h"

/* The second run has the options' `versus` too. If that is empty, its form for the heap is open. */
MUST_CHECK Perspective *pair_new(const RunOptions *run, const PictureOptions *picture, Error *error);

/* Side 0 is the left one. */
Player *pair_player(const Perspective *perspective, size_t side);

/* The side whose step the other follows, and the one that a user looks at. On a small screen they may differ,
 * since only that one is shown. */
size_t pair_leader(const Perspective *perspective);
size_t pair_side_in_front(const Perspective *perspective);

void pair_lead(Perspective *perspective, size_t side);
