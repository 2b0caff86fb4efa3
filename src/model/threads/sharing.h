/* The fields and array elements that the program's threads have lately read and written, once it has more
 * than one thread. It notices a lost update: a thread stores what it has worked out from a value that another
 * thread has replaced in the meantime. Only traced steps tell it anything, and yet it must know the same
 * however a step was reached. So it forgets all wherever tracing may be taken up: with each era of steps, at
 * a collection, and at the end of a run that is long enough to be skipped. */
#pragma once

#include "events/hop.h"
#include "model/state/values.h"

enum { SHARING_PLACE_LIMIT = 32, SHARING_READING_LIMIT = 4, SHARING_ERA = 128 * 1024 };

/* A value that a thread has read, and may yet store a result of. */
typedef struct {
    ThreadId thread; /* 0 for none */
    Value value;
    uint32_t depth; /* of the frame that has read it */
    int line;
    bool is_kept;  /* in a local variable, and so beyond that line */
    bool is_stale; /* another thread has written the place since */
} Reading;

typedef struct {
    Location place;
    uint64_t last_step;
    ThreadId last_thread, writer;
    bool was_written; /* by that last access */
    bool is_shared;   /* more than one thread has touched it */
    Reading readings[SHARING_READING_LIMIT];
    uint64_t lost_at; /* the last step that has lost an update, or 0 */
} Shared;

/* What the current step is about to do. */
typedef struct {
    Location place; /* LOCATION_NONE if it is no such access */
    bool writes;
    uint64_t step;
    Reading by; /* its value is what the place holds before the step */
} SharedAccess;

struct Sharing {
    GArray *places; /* of Shared, in the order of their first use */
    SharedAccess next;
};

Sharing *sharing_new(void);
void sharing_free(Sharing *sharing);

/* It is shown every event; a step, once the model has folded it. */
void sharing_fold(Sharing *sharing, const Model *model, const Event *event);

/* See model_longest_stride. */
uint64_t sharing_longest_stride(const Model *model, const Hop *hops, uint64_t most);

/* NULL if no thread has touched the place lately. */
Shared *sharing_find(const Sharing *sharing, Location place);

/* Whether the thread is still at the line that has read the value, or has kept it in a variable. */
bool sharing_is_in_use(const Model *model, const Reading *reading);

/* The stale reading on which the current step's store rests, or NULL if it loses no update. */
const Reading *sharing_loss(const Sharing *sharing);
