/* A lesson in the window. It needs no more than a clicker's four buttons, and goes on through the course. */
#pragma once

#include "app/room/show.h"

/* Opens the first lesson that the options name. */
MUST_CHECK Show *presenter_new(const Options *options, Error *error);
