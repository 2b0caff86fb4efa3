/* Runs escape analysis on the model, for a method that the VM has not optimised, or never will. The model has
 * the code of the program's classes only, so a verdict that hangs on the library is REASON_UNSEEN. */
#pragma once

#include "model/model.h"

typedef struct {
    EscapeReason reason;
    const ModelClass *class; /* these three name the instruction that decides */
    const Member *method;
    uint16_t pc;
} Forecast;

/* For the allocation at that pc of an original method. False if the optimiser would not judge it. */
MUST_CHECK bool forecast_allocation(const Model *model, const ModelMethod *method, uint32_t pc,
                                    Forecast *forecast);
