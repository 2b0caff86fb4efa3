/* Each transition gets a vector clock: for each thread, how far into the run that thread's transitions come
 * before it. Transitions count from 1 here, so that 0 is none. */
#include "vm/outcomes/conflicts.h"

#include "base/scramble.h"
#include "debug/outcomes.h"

typedef struct {
    uint64_t place; /* 0 where the table is empty */
    uint32_t write, acquire;
    uint32_t reads; /* the latest since the write, as an index into `reads` */
} PlaceHistory;

typedef struct {
    uint32_t transition, earlier;
} Read;

typedef struct {
    const RunLog *log;
    uint32_t thread_count;
    uint32_t *clocks;
    GArray *by_thread[MOST_SEARCHED_THREADS]; /* of uint32_t: its transitions so far */
    PlaceHistory *places;                     /* a hash table, of which half at most is used */
    uint32_t place_mask;
    Read *reads;
    uint32_t read_count;
    GArray *unordered; /* of uint32_t: those that conflict with the present transition, and were not yet
                          before it */
} Analysis;

static const Transition *transition_at(const Analysis *analysis, uint32_t number) {
    return &g_array_index(analysis->log->transitions, Transition, number - 1);
}

static uint32_t *clock_of(const Analysis *analysis, uint32_t number) {
    return analysis->clocks + (size_t)number * analysis->thread_count;
}

static bool is_before(const Analysis *analysis, uint32_t earlier, uint32_t later) {
    return clock_of(analysis, later)[transition_at(analysis, earlier)->thread] >= earlier;
}

static void order(const Analysis *analysis, uint32_t earlier, uint32_t later) {
    const uint32_t *from = clock_of(analysis, earlier);
    uint32_t *to = clock_of(analysis, later);
    for (uint32_t thread = 0; thread < analysis->thread_count; thread++)
        to[thread] = MAX(to[thread], from[thread]);
}

static uint32_t latest_of(const Analysis *analysis, uint32_t thread) {
    const GArray *list = analysis->by_thread[thread];
    return list->len ? g_array_index(list, uint32_t, list->len - 1) : 0;
}

static PlaceHistory *history_of(const Analysis *analysis, uint64_t place) {
    uint32_t index = (uint32_t)scramble(place) & analysis->place_mask;
    while (analysis->places[index].place && analysis->places[index].place != place)
        index = (index + 1) & analysis->place_mask;
    analysis->places[index].place = place;
    return &analysis->places[index];
}

/* ---- Ordering ---- */

static void note_conflict(Analysis *analysis, uint32_t earlier, uint32_t number) {
    if (!earlier || is_before(analysis, earlier, number)) return;
    g_array_append_val(analysis->unordered, earlier);
    order(analysis, earlier, number);
}

/* An acquire cannot come before the release that it waits for, but it can before the other's acquire. */
static void note_touch(Analysis *analysis, Touch touch, uint32_t number) {
    PlaceHistory *history = history_of(analysis, touch.place);
    switch (touch.kind) {
    case TOUCH_READ:
        note_conflict(analysis, history->write, number);
        analysis->reads[++analysis->read_count] = (Read){number, history->reads};
        history->reads = analysis->read_count;
        break;
    case TOUCH_WRITE:
        for (; history->reads; history->reads = analysis->reads[history->reads].earlier)
            note_conflict(analysis, analysis->reads[history->reads].transition, number);
        note_conflict(analysis, history->write, number);
        history->write = number;
        break;
    case TOUCH_AWAIT:
    case TOUCH_ACQUIRE:
        note_conflict(analysis, history->acquire, number);
        order(analysis, history->write, number);
        if (touch.kind == TOUCH_ACQUIRE && !transition_at(analysis, number)->is_pending)
            history->acquire = number;
        break;
    }
}

static void note_transition(Analysis *analysis, uint32_t number) {
    const Transition *transition = transition_at(analysis, number);
    for (uint32_t thread = 0; thread < analysis->thread_count; thread++)
        if (transition->is_barrier || thread == transition->thread)
            order(analysis, latest_of(analysis, thread), number);
    clock_of(analysis, number)[transition->thread] = number;
    g_array_append_val(analysis->by_thread[transition->thread], number);
    g_array_set_size(analysis->unordered, 0);
    uint32_t end = log_touches_end(analysis->log, number - 1);
    for (uint32_t i = transition->first_touch; i < end; i++)
        note_touch(analysis, g_array_index(analysis->log->touches, Touch, i), number);
}

/* ---- Reversing ---- */

static uint32_t first_after(const Analysis *analysis, uint32_t thread, uint32_t number) {
    const GArray *list = analysis->by_thread[thread];
    guint low = 0, high = list->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(list, uint32_t, middle) <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list->len ? g_array_index(list, uint32_t, low) : 0;
}

/* The other run goes on with what does not depend on `earlier`, and then with `later`. It can begin with any
 * thread whose first transition among these depends on none of the others. */
static ThreadSet find_initials(const Analysis *analysis, uint32_t earlier, uint32_t later) {
    uint32_t firsts[MOST_SEARCHED_THREADS];
    for (uint32_t thread = 0; thread < analysis->thread_count; thread++) {
        uint32_t first = first_after(analysis, thread, earlier);
        bool is_free =
            first && !transition_at(analysis, first)->is_pending && !is_before(analysis, earlier, first);
        firsts[thread] = is_free || first == later ? first : 0;
    }
    ThreadSet initials = 0;
    for (uint32_t thread = 0; thread < analysis->thread_count; thread++) {
        bool is_initial = firsts[thread];
        for (uint32_t other = 0; is_initial && other < analysis->thread_count; other++)
            is_initial =
                other == thread || !firsts[other] || !is_before(analysis, firsts[other], firsts[thread]);
        if (is_initial) initials |= thread_set_of(thread);
    }
    return initials;
}

void conflicts_find_reversals(const RunLog *log, uint32_t thread_count, uint32_t first,
                              ReversalVisitor *visit, void *context) {
    uint32_t place_count = 2U << g_bit_storage(log->touches->len);
    Analysis analysis = {.log = log,
                         .thread_count = thread_count,
                         .clocks = g_new0(uint32_t, (size_t)(log->transitions->len + 1) * thread_count),
                         .places = g_new0(PlaceHistory, place_count),
                         .place_mask = place_count - 1,
                         .reads = g_new(Read, log->touches->len + 1),
                         .unordered = g_array_new(false, false, sizeof(uint32_t))};
    for (uint32_t thread = 0; thread < thread_count; thread++)
        analysis.by_thread[thread] = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t number = 1; number <= log->transitions->len; number++) {
        note_transition(&analysis, number);
        for (guint i = 0; number > first && i < analysis.unordered->len; i++) {
            uint32_t earlier = g_array_index(analysis.unordered, uint32_t, i);
            visit(context, earlier - 1, transition_at(&analysis, number)->thread,
                  find_initials(&analysis, earlier, number));
        }
    }
    for (uint32_t thread = 0; thread < thread_count; thread++) g_array_unref(analysis.by_thread[thread]);
    g_array_unref(analysis.unordered);
    g_free(analysis.reads);
    g_free(analysis.places);
    g_free(analysis.clocks);
}
