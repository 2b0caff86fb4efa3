/* What the panels of the Threads view have in common: which threads there are, and how each one stands. */
#pragma once

#include "model/lock_spelling.h"
#include "ui/panels/widgets.h"

typedef enum {
    STANDING_RUNNING,
    STANDING_READY,
    STANDING_BLOCKED,
    STANDING_WAITING,
    STANDING_DEADLOCKED,
    STANDING_COUNT
} Standing;

typedef struct {
    GPtrArray *threads;    /* the ModelThreads that are on show, oldest first */
    uint32_t system_count; /* of the JDK's own, whether they are on show or folded */
    GPtrArray *deadlocks;
    Standing *standings; /* by ThreadId */
} Census;

/* While the view has this key unfolded, the JDK's own threads are on show. */
#define SYSTEM_THREADS_KEY key_of("system threads", 0)

Census census_take(const Scene *scene);
void census_clear(Census *census);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Census, census_clear)

Tone standing_tone(const Theme *theme, Standing standing);
const char *standing_name(Standing standing);

/* What the thread is doing, in a sentence. */
const char *describe_standing(Scene *scene, const Census *census, const ModelThread *thread);

static inline Tone thread_tone(const Scene *scene, const Census *census, const ModelThread *thread) {
    return standing_tone(scene->theme, census->standings[thread->id]);
}

/* Cuts the button that has the thread run next off the right of `row`, if the user may choose it now. */
void take_choice_button(Scene *scene, Rect *row, const ModelThread *thread, const char *label);

/* Like put_text, but a name that is too long loses its start: the threads of a pool differ only at the end.
 */
Rect put_thread_name(Scene *scene, Rect area, Align align, Font font, Color color, const char *name);
