/* Work that goes on beside its caller, such as a VM beside its viewer.
 *
 * A task has a thread of its own, or else is cooperative: it then runs on a fiber, in slices, whenever the
 * thread that started it waits. Either way it waits only through the functions here, and holds no other lock
 * meanwhile. Times are in microseconds, and deadlines go by g_get_monotonic_time. */
#pragma once

#include "platform/basics.h"

typedef struct Task Task;

#define NO_DEADLINE INT64_MAX

/* For the tasks of the calling thread, while it has none. A platform without threads sets it at its start. */
void tasks_set_cooperative(bool is_on);
bool tasks_are_cooperative(void);

Task *task_start(const char *name, GThreadFunc body, void *data);

/* Whether its body has returned. It yields first. */
bool task_poll(Task *task);

/* Waits for its end, frees it, and gives what its body gave. */
void *task_join(Task *task);

/* As g_cond_wait_until and g_cond_broadcast. */
bool task_wait(GCond *condition, GMutex *lock, int64_t deadline);
void task_notify(GCond *condition);

void task_sleep(int64_t duration);

/* Long work calls this often, and so does whoever polls for its results, so the other side gets a turn. */
void task_yield(void);
