#include "replay/playhead.h"

#include "model/folding/fold.h"

#define LARGE_SNAPSHOT (16 * MB)

enum {
    /* A snapshot is due once folding has taken twice as long as it would, but not before this much. */
    LEAST_WORK = 60 * 1000,
    COPIED_BYTES_PER_WORK = 32,

    STEPS_BETWEEN_KEEPINGS = 4096,
    LONGEST_STRIDE = 256,
    EVENTS_PER_ADVANCE = 128,
    QUICK_STEPS_BACK = 512, /* from the near snapshot to the viewer */
    SHORTEST_SKIP = 50 * 1000,
    STRETCHES_OF_RECORDING = 1,
    STEPS_PER_RESUMING = 1000 * 1000, /* a VM that is at hand skips these sooner than a checkpoint wakes */

    /* Running again stops early by this share of the way, so that the next steps back are in the history. */
    LEAD_IN_SHARE = 128,
    LONGEST_LEAD_IN = 500 * 1000,
};

void playhead_init(Playhead *playhead, Debuggee *debuggee, History *history) {
    *playhead =
        (Playhead){.debuggee = debuggee, .history = history, .model = model_new(), .decoder = decoder_new()};
    g_ptr_array_add(history->bookmarks, &playhead->bookmark);
}

void playhead_clear(Playhead *playhead) {
    g_ptr_array_remove(playhead->history->bookmarks, &playhead->bookmark);
    source_free(playhead->source);
    decoder_free(playhead->decoder);
    model_free(playhead->model);
}

void playhead_let_go(Playhead *playhead) {
    g_clear_pointer(&playhead->source, source_free);
    playhead->bookmark = (Bookmark){0};
    playhead->decoded_chunk = NULL;
    playhead->work = playhead->next_keeping = playhead->near_step = 0;
    playhead->wants_skip = false;
}

/* ---- Advancing ---- */

static bool is_at_tip(const Bookmark *bookmark) {
    return bookmark->chunk && !bookmark->chunk->next && bookmark->events_read == bookmark->chunk->event_count;
}

Source *playhead_source(const Playhead *playhead) {
    return is_at_tip(&playhead->bookmark) ? playhead->bookmark.stretch->source : playhead->source;
}

bool playhead_can_rest(const Playhead *playhead) {
    return model_is_settled(playhead->model) && !(playhead->source && source_is_skipping(playhead->source));
}

static bool fold(Playhead *playhead, const Event *event) {
    if (playhead->observer) playhead->observer(playhead->context, playhead->model, event);
    model_fold(playhead->model, event);
    playhead->has_collected |= event->type == EVENT_COLLECTED;
    return event_is_step(event->type) || event->type == EVENT_END;
}

/* The history cannot yield while it takes a snapshot, but that one will share all with this. The bookmark may
 * be emptied meanwhile. */
static void prepare_snapshot(Playhead *playhead) {
    if (playhead->yield.call)
        snapshot_release(snapshot_take(playhead->model, &playhead->history->snapshot_bytes, playhead->yield));
}

static void enter_chunk(Playhead *playhead, size_t weight_behind) {
    Model *model = playhead->model;
    playhead->decoded_chunk = NULL;
    playhead->work = playhead->bookmark.chunk->snapshot ? 0 : playhead->work + weight_behind;
    if (playhead->work < MAX(LEAST_WORK, snapshot_cost(model) / COPIED_BYTES_PER_WORK)) return;
    playhead->work = 0;
    Bookmark *bookmark = &playhead->bookmark;
    if (history_has_room_for(playhead->history, model)) {
        prepare_snapshot(playhead);
        if (bookmark->chunk && !bookmark->chunk->snapshot)
            history_add_snapshot(playhead->history, bookmark, model);
    } else if (is_at_tip(bookmark)) {
        playhead->source = history_leave(playhead->history, bookmark);
    }
}

static void leave_finished_chunk(Playhead *playhead) {
    Bookmark *bookmark = &playhead->bookmark;
    const Chunk *chunk = bookmark->chunk;
    if (!chunk || !chunk->next || bookmark->events_read < chunk->event_count) return;
    *bookmark = (Bookmark){bookmark->stretch, chunk->next, 0};
    enter_chunk(playhead, chunk->weight);
}

/* The decoder is behind if the playhead has written the chunk's events so far itself. */
static Advance read_history(Playhead *playhead) {
    Bookmark *bookmark = &playhead->bookmark;
    if (playhead->decoded_chunk != bookmark->chunk) {
        decoder_reset(playhead->decoder);
        playhead->decoded_chunk = bookmark->chunk;
        playhead->decoded_count = 0;
    }
    Event event;
    bookmark->events_read++;
    do {
        if (decoder_next(playhead->decoder, history_events(bookmark), &event) != DECODED_EVENT)
            g_assert_not_reached();
    } while (++playhead->decoded_count < bookmark->events_read);
    return fold(playhead, &event) ? ARRIVED : ADVANCED;
}

/* Its heap is mostly that of the nearest stretch, so their snapshots need not both hold it. */
static void suggest_snapshot(Playhead *playhead) {
    const GPtrArray *stretches = playhead->history->stretches;
    const Chunk *nearest = NULL;
    uint64_t step = playhead->model->step, least = UINT64_MAX;
    for (guint i = 0; i < stretches->len; i++) {
        const Chunk *first = ((const Stretch *)stretches->pdata[i])->first;
        uint64_t start = moment_step(first->start), distance = MAX(start, step) - MIN(start, step);
        if (distance < least) least = distance, nearest = first;
    }
    if (nearest) snapshot_suggest(nearest->snapshot, playhead->model);
}

static void try_to_keep(Playhead *playhead) {
    Model *model = playhead->model;
    bool has_ended = model->phase == MODEL_ENDED;
    if (!playhead->history->limit || !playhead_can_rest(playhead) ||
        (model->step < playhead->next_keeping && !has_ended))
        return;
    playhead->next_keeping = model->step + STEPS_BETWEEN_KEEPINGS;
    if (!history_has_room_for(playhead->history, model)) return;
    /* A keyframe is read about as soon as a large snapshot is restored, and fresh memory can take longer than
     * either. */
    if (playhead->debuggee->recording && snapshot_whole_size(model) > LARGE_SNAPSHOT)
        history_keep_latest(playhead->history, STRETCHES_OF_RECORDING);
    suggest_snapshot(playhead);
    prepare_snapshot(playhead);
    playhead->work = playhead->next_keeping = 0;
    playhead->decoded_chunk = NULL;
    history_begin_stretch(playhead->history, &playhead->bookmark, model, g_steal_pointer(&playhead->source));
}

/* Going back into a large collection, or through its end, costs as much as the heap is large. So a snapshot
 * follows it at once. */
static void keep_step(Playhead *playhead) {
    size_t weight = playhead->bookmark.chunk->weight;
    size_t cost = playhead->has_collected ? snapshot_cost(playhead->model) / COPIED_BYTES_PER_WORK : 0;
    bool is_due = cost >= LEAST_WORK;
    playhead->has_collected = false;
    history_add_step(playhead->history, &playhead->bookmark, playhead->model, is_due);
    if (playhead->bookmark.events_read == 0) enter_chunk(playhead, is_due ? cost : weight);
}

static bool read_stride(Playhead *playhead, Source *source, uint64_t wanted_step) {
    Model *model = playhead->model;
    Bookmark *bookmark = &playhead->bookmark;
    if (wanted_step <= model->step || (bookmark->chunk && model->step == moment_step(bookmark->chunk->start)))
        return false;
    const Stride *stride =
        source_next_stride(source, model, MIN(wanted_step - model->step, LONGEST_STRIDE), &playhead->strides);
    if (!stride) return false;
    if (bookmark->chunk) history_add_stride(bookmark, stride);
    model_fold_stride(model, stride);
    (bookmark->chunk ? keep_step : try_to_keep)(playhead);
    return true;
}

static Advance read_source(Playhead *playhead, Source *source, int64_t timeout_microseconds) {
    Event event;
    if (!source_next(source, playhead->model, &event, timeout_microseconds)) return WAITING;
    Bookmark *bookmark = &playhead->bookmark;
    if (bookmark->chunk) history_add_event(bookmark, &event);
    if (fold(playhead, &event)) {
        (bookmark->chunk ? keep_step : try_to_keep)(playhead);
        return ARRIVED;
    }
    /* One step of the library's may have any number of events. */
    if (bookmark->chunk && history_events(bookmark).size > playhead->history->limit / 4)
        playhead->source = history_leave(playhead->history, bookmark);
    return ADVANCED;
}

/* At the start of a chunk, a stretch that has run into another gives way to it; but only once, since the
 * other may not lead to the target. */
static bool gives_way(Playhead *playhead) {
    const Bookmark *bookmark = &playhead->bookmark;
    uint64_t step = playhead->model->step;
    if (!bookmark->chunk || bookmark->events_read || bookmark->chunk == bookmark->stretch->first ||
        playhead->gave_way_at == step)
        return false;
    playhead->gave_way_at = step;
    return history_find_stretch(playhead->history, target_of_step(step)) != bookmark->stretch;
}

static inline Advance advance_once(Playhead *playhead, uint64_t wanted_step, int64_t timeout_microseconds) {
    Bookmark *bookmark = &playhead->bookmark;
    leave_finished_chunk(playhead);
    Source *source = playhead_source(playhead);
    if (!source) {
        /* A keyframe bears the number of the step that follows it. */
        bool has_more = bookmark->chunk && !is_at_tip(bookmark) &&
                        (bookmark->stretch->source || playhead->model->phase == MODEL_KEYFRAME ||
                         playhead->model->step < moment_step(bookmark->stretch->end));
        return has_more ? read_history(playhead) : STRANDED;
    }
    if (gives_way(playhead)) return STRANDED;
    if (playhead->wants_skip) {
        if (source_skip(source, playhead->skip) && bookmark->chunk)
            playhead->source = history_leave(playhead->history, bookmark);
        playhead->wants_skip = false;
    }
    return read_stride(playhead, source, wanted_step) ? ARRIVED
                                                      : read_source(playhead, source, timeout_microseconds);
}

/* Nothing has happened that anybody would have to look into before the wanted step. */
static inline bool is_uneventful(const Playhead *playhead, Advance result) {
    const Model *model = playhead->model;
    const Source *source = playhead_source(playhead);
    return (result == ADVANCED ? model->phase == MODEL_IN_STEP
                               : result == ARRIVED && (model_is_at(model, EVENT_INSTRUCTION) ||
                                                       model_is_at(model, EVENT_CALL))) &&
           playhead->bookmark.chunk && !(source && source->is_at_gate);
}

static void take_near_snapshot(Playhead *playhead) {
    playhead->near_step = 0;
    if (playhead->bookmark.chunk) prepare_snapshot(playhead);
    if (playhead->bookmark.chunk)
        history_set_near_snapshot(playhead->history, &playhead->bookmark, playhead->model);
}

Advance playhead_advance(Playhead *playhead, uint64_t wanted_step, int64_t timeout_microseconds) {
    const Model *model = playhead->model;
    uint64_t last_revision = model->revision + EVENTS_PER_ADVANCE;
    if (playhead->near_step) wanted_step = MIN(wanted_step, playhead->near_step);
    Advance result = advance_once(playhead, wanted_step, timeout_microseconds);
    while (model->step + 1 < wanted_step && model->revision < last_revision &&
           is_uneventful(playhead, result))
        if ((result = advance_once(playhead, wanted_step, 0)) == WAITING) return ADVANCED;
    if (result == ARRIVED && playhead->near_step && model->step >= playhead->near_step)
        take_near_snapshot(playhead);
    return result;
}

/* ---- Skipping ---- */

/* A recording's keyframes all settle within a step, and another is never far. */
static SkipTarget with_lead_in(const Playhead *playhead, SkipTarget target) {
    if (target.step == UINT64_MAX) return target;
    uint64_t lead_in = playhead->history->limit ? MIN(target.step / LEAD_IN_SHARE, LONGEST_LEAD_IN) : 0;
    target.step = playhead->debuggee->recording ? MAX(target.step, 1) - 1
                                                : model_last_keyframe_for(target.step - lead_in);
    return target;
}

void playhead_skip(Playhead *playhead, SkipTarget target) {
    const Stretch *stretch = playhead->bookmark.stretch;
    uint64_t from = stretch ? moment_step(stretch->end) : playhead->model->step;
    playhead->skip = with_lead_in(playhead, target);
    playhead->wants_skip = playhead->skip.step > from + SHORTEST_SKIP;
}

void playhead_stop_skipping(Playhead *playhead) {
    playhead->wants_skip = false;
    if (!playhead->source) return;
    source_withdraw_skip(playhead->source);
    try_to_keep(playhead);
}

static SkipTarget skip_for(Target target) {
    SkipTarget skip = SKIP_TO_END;
    uint64_t number = target.reading / 2;
    if (target.scale == SCALE_STEPS) skip.step = number;
    if (target.scale == SCALE_COLLECTIONS) skip.collection = (uint32_t)number;
    if (target.scale == SCALE_OBJECTS) skip.object = (ObjectId)number;
    return skip;
}

/* ---- Jumping ---- */

static void start_afresh(Playhead *playhead) {
    playhead_let_go(playhead);
    model_reset(playhead->model);
    playhead->source = source_new(playhead->debuggee);
}

/* Goes to the latest checkpoint before the target, unless that lies before `least_step`. */
static bool resume(Playhead *playhead, SkipTarget target, uint64_t least_step) {
    const Checkpoints *checkpoints = &playhead->debuggee->checkpoints;
    for (const Checkpoint *checkpoint;
         (checkpoint = checkpoints_find(checkpoints, target)) && checkpoint->step >= least_step;) {
        Source *source = source_resume(playhead->debuggee, checkpoint, playhead->model);
        if (!source) continue;
        playhead_let_go(playhead);
        playhead->source = source;
        return true;
    }
    return false;
}

static void jump(Playhead *playhead, Bookmark bookmark, Target target) {
    Moment now = moment_of(playhead->model);
    playhead->wants_skip = false;
    if (playhead->bookmark.stretch == bookmark.stretch && !moment_is_past(now, target) &&
        moment_step(now) >= history_step_at(playhead->history, bookmark))
        return;
    playhead_let_go(playhead);
    playhead->bookmark = bookmark;
    snapshot_restore(history_snapshot_at(playhead->history, bookmark), playhead->model, playhead->yield);
}

bool playhead_is_near(const Playhead *playhead, Target target) {
    return history_find(playhead->history, target).chunk != NULL;
}

void playhead_prepare_steps_back(Playhead *playhead, Target target) {
    uint64_t step = target_earliest_step(target);
    if (step > playhead->model->step + QUICK_STEPS_BACK) playhead->near_step = step - QUICK_STEPS_BACK;
}

/* A recording skips to a keyframe as quickly from its start, so restoring a stretch for that would be a
 * waste. */
static Bookmark find_parked(const Playhead *playhead, Target target) {
    const RecordingFile *file = playhead->debuggee->recording;
    Bookmark parked = history_find_source(playhead->history, target);
    bool is_passed = file && parked.chunk &&
                     recording_file_has_keyframe_in(file, moment_step(parked.stretch->end) + SHORTEST_SKIP,
                                                    target_earliest_step(target));
    return is_passed ? (Bookmark){0} : parked;
}

void playhead_head_for(Playhead *playhead, Target target) {
    playhead->near_step = 0;
    playhead_stop_skipping(playhead);
    Bookmark kept = history_find(playhead->history, target);
    if (kept.chunk) {
        jump(playhead, kept, target);
        return;
    }
    Bookmark parked = find_parked(playhead, target);
    Moment now = moment_of(playhead->model);
    bool can_go_on =
        playhead->source && !source_is_skipping(playhead->source) && !moment_is_past(now, target);
    uint64_t own_step = can_go_on ? moment_step(now) : 0,
             parked_step = parked.chunk ? moment_step(parked.stretch->end) : 0;
    uint64_t least_step = can_go_on || parked.chunk ? MAX(own_step, parked_step) + STEPS_PER_RESUMING : 0;
    if (!resume(playhead, with_lead_in(playhead, skip_for(target)), least_step)) {
        if (parked.chunk && !(can_go_on && own_step >= parked_step))
            jump(playhead, parked, target);
        else if (!can_go_on)
            start_afresh(playhead);
    }
    playhead_skip(playhead, skip_for(target));
}

void playhead_begin_copy(Playhead *playhead, Playhead *original) {
    playhead_let_go(playhead);
    playhead->original = snapshot_take(original->model, &playhead->history->snapshot_bytes, original->yield);
    playhead->bookmark = original->bookmark;
}

void playhead_finish_copy(Playhead *playhead) {
    g_autoptr(Snapshot) original = g_steal_pointer(&playhead->original);
    if (original) snapshot_restore(original, playhead->model, playhead->yield);
}

void playhead_swap(Playhead *playhead, Playhead *other) {
    Playhead was = *playhead, is = *other;
    model_swap(playhead->model, other->model);
    is.model = was.model, is.yield = was.yield, is.observer = was.observer, is.context = was.context;
    was.model = other->model, was.yield = other->yield, was.observer = other->observer,
    was.context = other->context;
    is.strides = was.strides, was.strides = other->strides;
    *playhead = is;
    *other = was;
}
