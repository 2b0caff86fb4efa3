/* The show that the window starts with, and comes back to. */
#pragma once

#include "app/room/page.h"

MUST_CHECK Show *gallery_new(const Options *options, Choice *choice, Error *error);

/* For when it is shown again: it lists the recent files anew. */
void gallery_return(Show *show);
