/* Two runs of one program under different flags, side by side. */
#pragma once

#include "app/player.h"
#include "app/room/show.h"

/* The second run has the options' `versus` too. If that is empty, its form for the heap is open. */
MUST_CHECK Show *pair_show_new(const Options *options, Error *error);

/* Side 0 is the left one. */
Player *pair_show_player(const Show *show, size_t side);
