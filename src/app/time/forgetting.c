#include "app/time/forgetting.h"

#include "model/folding/snapshot.h"

/* Snapshots this near to the viewer are worth so many times more, since stepping back needs them. */
enum { NEAR_STEPS = 256 * 1024, NEAR_WORTH = 8, MOST_STRETCHES = 256 };

static void empty_footings_in(History *history, const Chunk *chunk) {
    for (uint32_t i = 0; i < history->footings->len; i++) {
        Footing *footing = history->footings->pdata[i];
        if (footing->chunk == chunk) *footing = (Footing){0};
    }
}

static void forget_events(History *history, Chunk *chunk) {
    empty_footings_in(history, chunk);
    history->event_bytes -= chunk->events.size;
    g_free((void *)chunk->events.data);
    *chunk = (Chunk){.start = chunk->start, .snapshot = chunk->snapshot};
}

static void forget_chunks(History *history, Chunk *first, const Chunk *end) {
    while (first != end) {
        g_autofree Chunk *chunk = first;
        first = chunk->next;
        forget_events(history, chunk);
        snapshot_release(chunk->snapshot);
    }
}

void forget_stretch(History *history, Stretch *stretch) {
    g_ptr_array_remove(history->stretches, stretch);
    forget_chunks(history, stretch->first, NULL);
    encoder_free(stretch->encoder);
    source_free(stretch->source);
    g_free(stretch);
}

void forget_after_start_of(History *history, Stretch *stretch, Chunk *chunk) {
    forget_chunks(history, chunk->next, NULL);
    forget_events(history, chunk);
    encoder_reset(stretch->encoder);
    stretch->last = chunk;
    stretch->end = chunk->start;
    stretch->has_ended = false;
}

void forget_spare_sources(History *history, const Stretch *newest) {
    Stretch *leader = NULL;
    for (uint32_t i = 0; i < history->stretches->len; i++) {
        Stretch *stretch = history->stretches->pdata[i];
        if (!stretch->source || stretch == newest) continue;
        bool leads = !leader || moment_step(stretch->end) > moment_step(leader->end);
        Stretch *spare = leads ? leader : stretch;
        if (leads) leader = stretch;
        if (spare) g_clear_pointer(&spare->source, source_free);
    }
}

/* ---- Choosing what goes ---- */

static uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

static Chunk *next_snapshot(const Chunk *chunk) {
    Chunk *next = chunk->next;
    while (next && !next->snapshot) next = next->next;
    return next;
}

/* The one that leaves the shortest way between its neighbours. A stretch keeps its first and its last. */
static bool thin_out(History *history, uint64_t viewer, const Footing *busy) {
    Chunk *victim = NULL;
    uint64_t least_worth = UINT64_MAX;
    for (uint32_t i = 0; i < history->stretches->len; i++) {
        Chunk *before = ((Stretch *)history->stretches->pdata[i])->first, *chunk = next_snapshot(before);
        for (Chunk *after; chunk && (after = next_snapshot(chunk)); before = chunk, chunk = after) {
            uint64_t worth = moment_step(after->start) - moment_step(before->start);
            if (distance(moment_step(chunk->start), viewer) < NEAR_STEPS) worth *= NEAR_WORTH;
            if (worth >= least_worth || chunk == busy->chunk) continue;
            least_worth = worth;
            victim = chunk;
        }
    }
    if (victim) g_clear_pointer(&victim->snapshot, snapshot_release);
    return victim != NULL;
}

/* A stretch loses its front, up to its second snapshot. So its source is the last thing to go. */
static bool shorten_furthest(History *history, uint64_t viewer, const Footing *busy) {
    Stretch *victim = NULL;
    uint64_t furthest = 0;
    for (uint32_t i = 0; i < history->stretches->len; i++) {
        Stretch *stretch = history->stretches->pdata[i];
        const Chunk *second = next_snapshot(stretch->first);
        bool is_needed = stretch == busy->stretch &&
                         (!second || moment_step(second->start) > moment_step(busy->chunk->start));
        uint64_t away = stretch->source && !second ? 0 : distance(moment_step(stretch->first->start), viewer);
        if (is_needed || (victim && away <= furthest)) continue;
        furthest = away;
        victim = stretch;
    }
    if (!victim) return false;
    Chunk *second = next_snapshot(victim->first);
    if (second) {
        forget_chunks(history, victim->first, second);
        victim->first = second;
    } else {
        forget_stretch(history, victim);
    }
    return true;
}

void forget_to_fit(History *history, const Footing *busy) {
    const Footing *viewer = history->footings->pdata[0];
    uint64_t step = moment_step((viewer->chunk ? viewer : busy)->chunk->start);
    while (history_size(history) > history->limit || history->stretches->len > MOST_STRETCHES) {
        bool has_many_snapshots = history->snapshot_bytes > history->limit / 2;
        if (!(has_many_snapshots && thin_out(history, step, busy)) && !shorten_furthest(history, step, busy))
            return;
    }
}
