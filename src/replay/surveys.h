/* What a Surveyor can give, for searches about one frame or one place. Each is NULL if a VM could not tell.
 */
#pragma once

#include "debug/stop_request.h"
#include "model/debugger/origin.h"

/* The steps of these types: see StopRequest. */
StopRequest *survey_steps(uint32_t types);

/* The last instruction of the thread in any frame at that depth or below. */
StopRequest *survey_up_to_depth(const Model *model, ThreadId id, uint32_t depth);

/* The last step of the frame at that depth, which waits for a call. */
StopRequest *survey_stepped_call(const Model *model, ThreadId id, uint32_t depth);

/* The first instruction of the local variable's frame, and those that store into it. */
StopRequest *survey_stores(const Model *model, Spot local);

/* The writes to a field or an element. */
StopRequest *survey_writes(const Model *model, Location place);
