#include "app/time/history.h"

#include "app/time/forgetting.h"
#include "model/folding/snapshot.h"

enum { CHUNK_WEIGHT = 32 * 1024, TAIL_BYTES_PER_WEIGHT = 128 };

History *history_new(size_t limit) {
    History *history = g_new(History, 1);
    *history = (History){.limit = limit, .stretches = g_ptr_array_new(), .footings = g_ptr_array_new()};
    return history;
}

void history_free(History *history) {
    history_forget_from(history, 0);
    assert(history_size(history) == 0);
    g_ptr_array_unref(history->stretches);
    g_ptr_array_unref(history->footings);
    g_free(history);
}

size_t history_size(const History *history) {
    return history->event_bytes + history->snapshot_bytes;
}

bool history_has_room_for(const History *history, const Model *model) {
    return history->limit && snapshot_whole_size(model) <= history->limit / 2;
}

/* ---- Writing ---- */

static void begin_chunk(History *history, Footing *footing) {
    Stretch *stretch = footing->stretch;
    Chunk *chunk = g_new0(Chunk, 1);
    chunk->start = stretch->end;
    if (stretch->last) {
        Bytes events = encoder_bytes(stretch->encoder);
        stretch->last->events = (Bytes){g_memdup2(events.data, events.size), events.size};
        history->event_bytes += events.size;
        encoder_reset(stretch->encoder);
    }
    *(stretch->last ? &stretch->last->next : &stretch->first) = chunk;
    stretch->last = chunk;
    *footing = (Footing){stretch, chunk, 0};
}

static void note_end(Stretch *stretch, const Model *model) {
    stretch->end = moment_of(model);
    stretch->has_ended = model->phase == MODEL_ENDED;
    if (stretch->has_ended) g_clear_pointer(&stretch->source, source_free);
}

void history_begin_stretch(History *history, Footing *footing, Model *model, Source *source) {
    Stretch *stretch = g_new(Stretch, 1);
    *stretch = (Stretch){.encoder = encoder_new(), .source = source};
    g_ptr_array_add(history->stretches, stretch);
    note_end(stretch, model);
    *footing = (Footing){.stretch = stretch};
    begin_chunk(history, footing);
    forget_spare_sources(history, stretch);
    history_add_snapshot(history, footing, model);
}

void history_add_stride(Footing *footing, const Stride *stride) {
    encoder_add_hops(footing->stretch->encoder, stride->hops, stride->count);
    footing->chunk->weight += 2 * (size_t)stride->count;
    footing->events_read = footing->chunk->event_count += 2 * stride->count;
}

void history_add_event(Footing *footing, const Event *event) {
    encoder_add(footing->stretch->encoder, event);
    footing->chunk->weight += 1 + event->tail.size / TAIL_BYTES_PER_WEIGHT;
    footing->events_read = ++footing->chunk->event_count;
}

void history_add_step(History *history, Footing *footing, const Model *model) {
    note_end(footing->stretch, model);
    if (footing->chunk->weight < CHUNK_WEIGHT) return;
    begin_chunk(history, footing);
    forget_to_fit(history, footing);
}

void history_add_snapshot(History *history, Footing *footing, Model *model) {
    footing->chunk->snapshot = snapshot_take(model, &history->snapshot_bytes);
    forget_to_fit(history, footing);
}

Source *history_leave(History *history, Footing *footing) {
    Stretch *stretch = footing->stretch;
    Source *source = g_steal_pointer(&stretch->source);
    bool is_overgrown = encoder_bytes(stretch->encoder).size > history->limit / 8;
    *footing = (Footing){0};
    if (is_overgrown) forget_after_start_of(history, stretch, stretch->last);
    return source;
}

void history_forget_from(History *history, uint64_t step) {
    for (uint32_t i = history->stretches->len; i-- > 0;) {
        Stretch *stretch = history->stretches->pdata[i];
        g_clear_pointer(&stretch->source, source_free);
        Chunk *chunk = stretch->first;
        while (chunk->next && moment_step(chunk->next->start) < step) chunk = chunk->next;
        if (moment_step(chunk->start) >= step)
            forget_stretch(history, stretch);
        else if (moment_step(stretch->end) >= step)
            forget_after_start_of(history, stretch, chunk);
    }
}

/* ---- Reading ---- */

static Footing last_snapshot(Stretch *stretch, Target target) {
    Footing footing = {0};
    for (Chunk *chunk = stretch ? stretch->first : NULL; chunk && !moment_is_past(chunk->start, target);
         chunk = chunk->next)
        if (chunk->snapshot) footing = (Footing){stretch, chunk, 0};
    return footing;
}

static bool holds(const Stretch *stretch, Target target) {
    if (moment_is_past(stretch->first->start, target)) return false;
    if (stretch->has_ended) return true;
    return target.is_onward && !stretch->source ? moment_is_past(stretch->end, target)
                                                : moment_reaches(stretch->end, target);
}

/* One that leads further is better; and of two that end alike, one that can go on. */
static Stretch *better_of(Stretch *best, Stretch *other) {
    if (!best) return other;
    uint64_t best_end = moment_step(best->end), other_end = moment_step(other->end);
    return other_end > best_end || (other_end == best_end && other->source) ? other : best;
}

Stretch *history_find_stretch(const History *history, Target target) {
    Stretch *best = NULL;
    for (uint32_t i = 0; i < history->stretches->len; i++)
        if (holds(history->stretches->pdata[i], target)) best = better_of(best, history->stretches->pdata[i]);
    return best;
}

Footing history_find(const History *history, Target target) {
    return last_snapshot(history_find_stretch(history, target), target);
}

Footing history_find_source(const History *history, Target target) {
    Stretch *best = NULL;
    for (uint32_t i = 0; i < history->stretches->len; i++) {
        Stretch *stretch = history->stretches->pdata[i];
        if (stretch->source && !moment_is_past(stretch->end, target)) best = better_of(best, stretch);
    }
    return last_snapshot(best, target);
}
