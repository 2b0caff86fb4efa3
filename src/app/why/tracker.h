/* Finds the step that has put a value where it is. For a copy that is the copying step, which then shows the
 * place that it copies from; so one click after another follows a value to its source. */
#pragma once

#include "app/time/scout.h"
#include "model/debugger/origin.h"

/* Fills in the trail's `kind` and `step`, unless the errand is called off. */
void tracker_follow(Scout *scout, Trail *trail);
