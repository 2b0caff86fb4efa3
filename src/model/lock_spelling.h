/* Locks, waits and deadlocks in words. Free each result with g_free. */
#pragma once

#include "model/locks.h"

/* "fork (#3)" if one of the program's static fields holds it, and otherwise "#3 (Object)" or "Main.class". */
char *spell_lock(const Model *model, const ModelObject *object);

/* "left waits for the monitor of fork (#3), which right holds." For a thread that does wait. */
char *spell_wait(const Model *model, const ModelThread *thread);

/* The sentences that go round a cycle of model_deadlocks. */
char *spell_deadlock(const Model *model, const GPtrArray *cycle);
