/* Two runs of one program under different flags, side by side. */
#pragma once

#include "viewer/player.h"

/* The second run has the options' `versus` too. If that is empty, its form for the heap is open. */
MUST_CHECK Perspective *pair_new(const RunOptions *run, const PictureOptions *picture, Error *error);

/* Side 0 is the left one. */
Player *pair_player(const Perspective *perspective, size_t side);
