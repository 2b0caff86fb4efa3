/* The Threads view and its panels. */
#pragma once

#include "model/threads/locks.h"
#include "ui/widgets/widgets.h"

/* ---- Which threads there are ---- */

/* What the panels of the Threads view have in common: which threads there are, and how each one stands. */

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
} ThreadList;

/* While the view has this key unfolded, the JDK's own threads are on show. */
#define SYSTEM_THREADS_KEY key_of("system threads", 0)

ThreadList list_threads(const Scene *scene);
void thread_list_clear(ThreadList *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThreadList, thread_list_clear)

Tone standing_tone(const Theme *theme, Standing standing);
const char *standing_name(Standing standing);

/* What the thread is doing, in a sentence. */
const char *describe_standing(Scene *scene, const ThreadList *list, const ModelThread *thread);

static inline Tone thread_tone(const Scene *scene, const ThreadList *list, const ModelThread *thread) {
    return standing_tone(scene->theme, list->standings[thread->id]);
}

/* Cuts the button that has the thread run next off the right of `row`, if the user may choose it now. */
void take_choice_button(Scene *scene, Rect *row, const ModelThread *thread, const char *label);

/* Like put_text, but too long a name loses its start: the threads of a pool differ at the end. */
Rect put_thread_name(Scene *scene, Rect area, Align align, Font font, Color color, const char *name);

/* The ModelThreads that get one of so many columns, oldest first. Free the array. */
GPtrArray *threads_for_columns(const Scene *scene, const ThreadList *list, uint32_t limit);

/* Those of its highest stepped frame, in a row. */
void draw_thread_operands(Scene *scene, Rect row, const ModelThread *thread);

/* ---- Threads view ---- */

/* It has two pages: the threads' stacks, and memory. This cuts the buttons for the other one, and for the
 * search for outcomes, off the right of `row`. */
void take_view_buttons(Scene *scene, Rect *row);

void threads_panel(Scene *scene, Rect area, const ThreadList *list);

void shared_data_panel(Scene *scene, Rect area);

void locks_panel(Scene *scene, Rect area, const ThreadList *list);
void deadlock_panel(Scene *scene, Rect area, const ThreadList *list);
float deadlock_panel_height(const ThreadList *list);

void lanes_panel(Scene *scene, Rect area, const ThreadList *list);
float lanes_panel_height(const Scene *scene, const ThreadList *list);

/* ---- The memory model ---- */

/* Synchronisation has the colour of the keywords that ask for it. */
static inline Tone synchronization_tone(const Theme *theme) {
    return (Tone){theme->keyword, color_mix(theme->panel, theme->keyword, 0.12F)};
}

static inline Tone buffer_tone(const Theme *theme) {
    return (Tone){theme->literal, color_mix(theme->panel, theme->marker, 0.2F)};
}

void memory_panel(Scene *scene, Rect area, const ThreadList *list);

void happens_before_panel(Scene *scene, Rect area, const ThreadList *list);

void races_panel(Scene *scene, Rect area);
float races_panel_height(Scene *scene, float width); /* 0 while there is no race */
