/* Those who are shown a run's events. */
#pragma once

#include "model/state/model.h"

/* Sees each event just before `model` folds it. */
typedef void (*Observer)(void *context, const Model *model, const Event *event);

typedef struct {
    Observer observer;
    void (*on_end)(void *context,
                   bool is_whole); /* false if it was stopped, or the run has changed meanwhile */
    void *context;
} Listener;
