#include "replay/history.h"

#include "model/folding/snapshot.h"

/* ---- Evicting ---- */

/* How the history stays within its limit. Snapshots get half of it, and beyond that they are thinned out.
 * Then the steps go that are furthest from the viewer. */

/* Snapshots this near to the viewer are worth so many times more, since stepping back needs them. */
enum { NEAR_STEPS = 256 * 1024, NEAR_WORTH = 8, MOST_STRETCHES = 256 };

static void evict_near_snapshot(History *history) {
    snapshot_release(history->near.snapshot);
    history->near = (NearSnapshot){0};
}

static void empty_bookmarks_in(History *history, const Chunk *chunk) {
    if (history->near.place.chunk == chunk) evict_near_snapshot(history);
    for (uint32_t i = 0; i < history->bookmarks->len; i++) {
        Bookmark *bookmark = history->bookmarks->pdata[i];
        if (bookmark->chunk == chunk) *bookmark = (Bookmark){0};
    }
}

static void evict_events(History *history, Chunk *chunk) {
    empty_bookmarks_in(history, chunk);
    history->event_bytes -= chunk->events.size;
    g_free((void *)chunk->events.data);
    *chunk = (Chunk){.start = chunk->start, .snapshot = chunk->snapshot};
}

static void evict_chunks(History *history, Chunk *first, const Chunk *end) {
    while (first != end) {
        g_autofree Chunk *chunk = first;
        first = chunk->next;
        evict_events(history, chunk);
        snapshot_release(chunk->snapshot);
    }
}

static void evict_stretch(History *history, Stretch *stretch) {
    g_ptr_array_remove(history->stretches, stretch);
    evict_chunks(history, stretch->first, NULL);
    encoder_free(stretch->encoder);
    source_free(stretch->source);
    g_free(stretch);
}

/* The stretch then ends at the chunk's first step. It must have no source. */
static void evict_after_start_of(History *history, Stretch *stretch, Chunk *chunk) {
    evict_chunks(history, chunk->next, NULL);
    evict_events(history, chunk);
    encoder_reset(stretch->encoder);
    stretch->last = chunk;
    stretch->end = chunk->start;
    stretch->has_ended = false;
}

/* Each VM has a heap of its own, so only two stay: that of `newest`, and the one that has come furthest. */
static void evict_spare_sources(History *history, const Stretch *newest) {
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

static uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

static Chunk *next_snapshot(const Chunk *chunk) {
    Chunk *next = chunk->next;
    while (next && !next->snapshot) next = next->next;
    return next;
}

/* The one that leaves the shortest way between its neighbours. A stretch keeps its first and its last, and
 * the viewer the one behind it. */
static bool thin_out(History *history, uint64_t viewer, const Bookmark *busy) {
    Chunk *victim = NULL;
    uint64_t least_worth = UINT64_MAX;
    for (uint32_t i = 0; i < history->stretches->len; i++) {
        Chunk *before = ((Stretch *)history->stretches->pdata[i])->first, *chunk = next_snapshot(before);
        for (Chunk *after; chunk && (after = next_snapshot(chunk)); before = chunk, chunk = after) {
            uint64_t worth = moment_step(after->start) - moment_step(before->start);
            if (distance(moment_step(chunk->start), viewer) < NEAR_STEPS) worth *= NEAR_WORTH;
            bool leads_to_viewer = moment_step(chunk->start) <= viewer && viewer < moment_step(after->start);
            if (worth >= least_worth || chunk == busy->chunk || leads_to_viewer) continue;
            least_worth = worth;
            victim = chunk;
        }
    }
    if (victim) g_clear_pointer(&victim->snapshot, snapshot_release);
    return victim != NULL;
}

/* A stretch loses its front, up to its second snapshot. So its source is the last thing to go. */
static bool shorten_furthest(History *history, uint64_t viewer, const Bookmark *busy) {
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
        evict_chunks(history, victim->first, second);
        victim->first = second;
    } else {
        evict_stretch(history, victim);
    }
    return true;
}

/* Spares the way from the last snapshot before `busy` to where that stands. */
static void evict_to_fit(History *history, const Bookmark *busy) {
    const Bookmark *viewer = history->bookmarks->pdata[0];
    uint64_t step = moment_step((viewer->chunk ? viewer : busy)->chunk->start);
    while (history_size(history) > history->limit || history->stretches->len > MOST_STRETCHES) {
        bool has_many_snapshots = history->snapshot_bytes > history->limit / 2;
        if ((has_many_snapshots && thin_out(history, step, busy)) || shorten_furthest(history, step, busy))
            continue;
        evict_near_snapshot(history);
        return;
    }
}

/* ---- Its life ---- */

enum { CHUNK_WEIGHT = 32 * 1024, TAIL_BYTES_PER_WEIGHT = 128 };

History *history_new(size_t limit) {
    History *history = g_new(History, 1);
    *history = (History){.limit = limit, .stretches = g_ptr_array_new(), .bookmarks = g_ptr_array_new()};
    return history;
}

void history_free(History *history) {
    history_truncate(history, 0);
    assert(history_size(history) == 0);
    g_ptr_array_unref(history->stretches);
    g_ptr_array_unref(history->bookmarks);
    g_free(history);
}

size_t history_size(const History *history) {
    return history->event_bytes + history->snapshot_bytes;
}

bool history_has_room_for(const History *history, const Model *model) {
    return history->limit && snapshot_whole_size(model) <= history->limit / 2;
}

/* ---- Writing ---- */

static void begin_chunk(History *history, Bookmark *bookmark) {
    Stretch *stretch = bookmark->stretch;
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
    *bookmark = (Bookmark){stretch, chunk, 0};
}

static void note_end(Stretch *stretch, const Model *model) {
    stretch->end = moment_of(model);
    stretch->has_ended = model->phase == MODEL_ENDED;
    if (stretch->has_ended) g_clear_pointer(&stretch->source, source_free);
}

void history_begin_stretch(History *history, Bookmark *bookmark, Model *model, Source *source) {
    Stretch *stretch = g_new(Stretch, 1);
    *stretch = (Stretch){.encoder = encoder_new(), .source = source};
    g_ptr_array_add(history->stretches, stretch);
    note_end(stretch, model);
    *bookmark = (Bookmark){.stretch = stretch};
    begin_chunk(history, bookmark);
    evict_spare_sources(history, stretch);
    history_add_snapshot(history, bookmark, model);
}

void history_add_stride(Bookmark *bookmark, const Stride *stride) {
    encoder_add_hops(bookmark->stretch->encoder, stride->hops, stride->count);
    bookmark->chunk->weight += 2 * (size_t)stride->count;
    bookmark->events_read = bookmark->chunk->event_count += 2 * stride->count;
}

void history_add_event(Bookmark *bookmark, const Event *event) {
    encoder_add(bookmark->stretch->encoder, event);
    bookmark->chunk->weight += 1 + event->tail.size / TAIL_BYTES_PER_WEIGHT;
    bookmark->events_read = ++bookmark->chunk->event_count;
}

void history_add_step(History *history, Bookmark *bookmark, const Model *model, bool ends_chunk) {
    note_end(bookmark->stretch, model);
    if (bookmark->chunk->weight < CHUNK_WEIGHT && !ends_chunk) return;
    begin_chunk(history, bookmark);
    evict_to_fit(history, bookmark);
}

void history_add_snapshot(History *history, Bookmark *bookmark, Model *model) {
    bookmark->chunk->snapshot = snapshot_take(model, &history->snapshot_bytes, (Yield){0});
    evict_to_fit(history, bookmark);
}

void history_set_near_snapshot(History *history, Bookmark *bookmark, Model *model) {
    evict_near_snapshot(history);
    if (bookmark->events_read == 0) return;
    history->near = (NearSnapshot){*bookmark, moment_of(model),
                                   snapshot_take(model, &history->snapshot_bytes, (Yield){0})};
    evict_to_fit(history, bookmark);
}

Source *history_leave(History *history, Bookmark *bookmark) {
    Stretch *stretch = bookmark->stretch;
    Source *source = g_steal_pointer(&stretch->source);
    bool is_overgrown = encoder_bytes(stretch->encoder).size > history->limit / 8;
    *bookmark = (Bookmark){0};
    if (is_overgrown) evict_after_start_of(history, stretch, stretch->last);
    return source;
}

static bool is_bookmarked(const History *history, const Stretch *stretch) {
    for (uint32_t i = 0; i < history->bookmarks->len; i++)
        if (((const Bookmark *)history->bookmarks->pdata[i])->stretch == stretch) return true;
    return false;
}

void history_keep_latest(History *history, uint32_t count) {
    for (uint32_t i = 0; i < history->stretches->len && history->stretches->len > count;) {
        if (is_bookmarked(history, history->stretches->pdata[i]))
            i++;
        else
            evict_stretch(history, history->stretches->pdata[i]);
    }
}

void history_truncate(History *history, uint64_t step) {
    for (uint32_t i = history->stretches->len; i-- > 0;) {
        Stretch *stretch = history->stretches->pdata[i];
        g_clear_pointer(&stretch->source, source_free);
        Chunk *chunk = stretch->first;
        while (chunk->next && moment_step(chunk->next->start) < step) chunk = chunk->next;
        if (moment_step(chunk->start) >= step)
            evict_stretch(history, stretch);
        else if (moment_step(stretch->end) >= step)
            evict_after_start_of(history, stretch, chunk);
    }
}

/* ---- Reading ---- */

static Bookmark last_snapshot(Stretch *stretch, Target target) {
    Bookmark bookmark = {0};
    for (Chunk *chunk = stretch ? stretch->first : NULL; chunk && !moment_is_past(chunk->start, target);
         chunk = chunk->next)
        if (chunk->snapshot) bookmark = (Bookmark){stretch, chunk, 0};
    return bookmark;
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

Bookmark history_find(const History *history, Target target) {
    Bookmark found = last_snapshot(history_find_stretch(history, target), target);
    const NearSnapshot *near = &history->near;
    bool is_nearer = near->snapshot && near->place.stretch == found.stretch &&
                     !moment_is_past(near->moment, target) &&
                     moment_step(near->moment) > moment_step(found.chunk->start);
    return is_nearer ? near->place : found;
}

Bookmark history_find_source(const History *history, Target target) {
    Stretch *best = NULL;
    for (uint32_t i = 0; i < history->stretches->len; i++) {
        Stretch *stretch = history->stretches->pdata[i];
        if (stretch->source && !moment_is_past(stretch->end, target)) best = better_of(best, stretch);
    }
    return last_snapshot(best, target);
}
