/* What a Surveyor can give, for searches about one frame or one place. Each is NULL if a VM could not tell.
 */
#pragma once

#include "debug/stop_request.h"
#include "model/debugger/origin.h"

/* The last instruction of the frame at that depth, which waits for a call. */
StopRequest *survey_call(const Model *model, ThreadId thread, uint32_t depth);

/* The first instruction of the local variable's frame, and those that store into it. */
StopRequest *survey_stores(const Model *model, Spot local);

/* The writes to a field or an element. */
StopRequest *survey_writes(const Model *model, Location place);
