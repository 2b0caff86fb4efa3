#include "model/folding/fold.h"

#include "model/folding/snapshot.h"
#include "model/heap/reachability.h"
#include "model/threads/sharing.h"

/* The part of the model that a keyframe describes afresh. */
static void init_state(Model *model) {
    model_metaspace_init(&model->metaspace);
    model_compiler_init(&model->compiler);
    model_heap_init(&model->heap);
    model->threads = g_ptr_array_new_with_free_func(model_thread_free);
    model->monitors = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    model_memory_init(&model->memory);
    model->workers = (ModelWorkers){.list = g_array_new(false, true, sizeof(ModelWorker))};
    model->analysis = analysis_new();
}

static void clear_state(Model *model) {
    analysis_free(model->analysis);
    g_array_unref(model->workers.list);
    model_memory_clear(&model->memory);
    g_hash_table_unref(model->monitors);
    g_ptr_array_unref(model->threads);
    model_heap_clear(&model->heap);
    model_compiler_clear(&model->compiler);
    model_metaspace_clear(&model->metaspace);
}

/* Its objects stay readable until the memory is given to those of a new state. */
static Arena take_object_memory(Model *model) {
    Arena memory = model->heap.objects.memory.arena;
    model->heap.objects.memory.arena = (Arena){0};
    return memory;
}

static void give_object_memory(Model *model, Arena memory) {
    arena_recycle(&memory);
    model->heap.objects.memory.arena = memory;
}

Model *model_new(void) {
    Model *model = g_new0(Model, 1);
    init_state(model);
    console_init(&model->console);
    timeline_init(&model->timeline);
    schedule_init(&model->schedule);
    model->sharing = sharing_new();
    return model;
}

void model_free(Model *model) {
    clear_state(model);
    console_clear(&model->console);
    timeline_clear(&model->timeline);
    schedule_clear(&model->schedule);
    sharing_free(model->sharing);
    snapshot_release(model->base);
    g_free(model->stage_class);
    g_free(model->failure);
    g_free(model);
}

void model_reset(Model *model) {
    Arena memory = take_object_memory(model);
    Model *old = model_new();
    model_swap(model, old);
    model_free(old);
    give_object_memory(model, memory);
}

Snapshot *model_take_past(const Model *model, size_t *tally) {
    Model past = *model;
    init_state(&past);
    past.base = NULL;
    Snapshot *snapshot = snapshot_take(&past, tally, (Yield){0});
    snapshot_release(past.base);
    clear_state(&past);
    return snapshot;
}

/* Later snapshots are to share nothing with it, since they have another tally. */
void model_restore_past(Model *model, const Snapshot *past) {
    g_autoptr(Model) restored = model_new();
    snapshot_restore(past, restored, (Yield){0});
    g_clear_pointer(&restored->base, snapshot_release);
    model_swap(model, restored);
}

void model_swap(Model *model, Model *other) {
    Model was = *model;
    *model = *other;
    *other = was;
    model->revision = other->revision = MAX(model->revision, other->revision) + 1;
}

static void fold_step(Model *model, const Event *event) {
    uint64_t number = event->step.number;
    collecting_fold_step(&model->collecting, &model->heap, &model->current, event);
    if (model->collecting.is_active)
        workers_fold_step(&model->workers, event, model->collecting.phase == GC_PHASE_MOVE);
    if (!model->collecting.is_active && event_is_unpaused(event->type))
        timeline_set_unpaused(&model->timeline, model->timeline.unpaused_steps + 1);
    bool starts_afresh = event->type == EVENT_GC_BEGIN;
    if (starts_afresh) model->settled_from = MIN(model->settled_from, number);
    model->born_old = starts_afresh || model->phase == MODEL_KEYFRAME ? 0 : model->heap.newest_in_old;
    model->heap.newest_in_old = 0;
    if (event->type == EVENT_CLASS_STAGE) {
        g_free(model->stage_class);
        model->stage_class = g_strdup((const char *)event->tail.data);
    }
    if (event->type == EVENT_READ) model_memory_fold(&model->memory, event);
    model_heap_tidy(&model->heap, model->collecting.is_active);
    event_copy(&model->current, event);
    model->current.tail = (Bytes){0};
    model->step = number;
    model->phase = MODEL_AT_STEP;
    sharing_fold(model->sharing, model, event);
}

static void fold_keyframe(Model *model, const KeyframeEvent *keyframe) {
    if (model->is_skipping && keyframe->step > 0)
        model->settled_from = align_up(keyframe->step + 1, model->schedule.has_company ? SHARING_ERA : 1);
    Arena memory = take_object_memory(model);
    clear_state(model);
    init_state(model);
    give_object_memory(model, memory);
    model->step = keyframe->step;
    model->mark_layout = keyframe->mark_layout;
    model->heap.next_object = keyframe->next_object;
    timeline_set_unpaused(&model->timeline, keyframe->unpaused_steps);
    model->is_skipping = false;
    model->phase = MODEL_KEYFRAME;
}

/* Only a live thread is known after an untraced step too: the one that ran last, or else the first. */
static ThreadId thread_at_end(const Model *model) {
    ThreadId thread = schedule_slice(&model->schedule, model->schedule.slices->len - 1)->thread;
    for (ThreadId id = 1; !model_thread_is_listed(model_thread(model, thread)) && id <= model->threads->len;
         id++)
        thread = id;
    return thread;
}

static void fold_end(Model *model, const Event *event) {
    model_heap_tidy(&model->heap, model->collecting.is_active);
    model->born_old = 0;
    model->current.step.thread = thread_at_end(model);
    model->end = event->end;
    model->step = event->end.step_count;
    model->phase = MODEL_ENDED;
    if (event->end.reason == END_FAILED)
        model->failure = g_utf8_make_valid((const char *)event->tail.data, -1);
}

static void fold_input(Model *model, const InputEvent *input) {
    model_heap_tidy(&model->heap, model->collecting.is_active);
    if (input->is_awaited) {
        model->phase = MODEL_AWAITING_INPUT;
    } else {
        model->phase = model->is_skipping ? MODEL_SKIPPING : MODEL_IN_STEP;
    }
}

static void fold_collected(Model *model, const CollectedEvent *collected) {
    collecting_end(&model->collecting, &model->heap);
    timeline_add_collection(&model->timeline, collected);
}

static void fold_output(Model *model, const Event *event) {
    console_append(&model->console, &event->output, event->tail);
    if (event->output.stream != STREAM_IN)
        timeline_mark(&model->timeline, MARK_OUTPUT, MAX(event->output.step, 1) - 1);
}

static void fold_landmark(Model *model, const LandmarkEvent *landmark) {
    timeline_mark(&model->timeline, landmark->kind == LANDMARK_CLASS_LOAD ? MARK_CLASS_LOAD : MARK_EXCEPTION,
                  landmark->step);
}

void model_fold(Model *model, const Event *event) {
    model->revision++;
    if (event_is_step(event->type)) {
        fold_step(model, event);
        return;
    }
    if (model->phase == MODEL_AT_STEP) model->phase = MODEL_IN_STEP;
    analysis_note(model, event);
    if (event->type == EVENT_MOVED) collecting_count_moved(&model->collecting, &model->heap, &event->moved);
    if (event->type == EVENT_FREED) collecting_count_freed(&model->collecting, &model->heap, event);
    sharing_fold(model->sharing, model, event);
    /* The dead that a collection still lists must not outlast their classes. */
    if (event->type == EVENT_UNLOADED) model_heap_end_collection(&model->heap);

    switch (event->type) {
    case EVENT_KEYFRAME: fold_keyframe(model, &event->keyframe); break;
    case EVENT_SKIPPING:
        model->is_skipping = true;
        model->step = event->skipping.step;
        model->heap.next_object = event->skipping.next_object;
        model->phase = MODEL_SKIPPING;
        break;
    case EVENT_OUTPUT: fold_output(model, event); break;
    case EVENT_LANDMARK: fold_landmark(model, &event->landmark); break;
    case EVENT_INPUT: fold_input(model, &event->input); break;
    case EVENT_END: fold_end(model, event); break;
    case EVENT_COLLECTED: fold_collected(model, &event->collected); break;
    case EVENT_WORK_LIST:
    case EVENT_SCANNED: work_list_fold(&model->collecting.work, &model->heap, event); break;
    case EVENT_WORKER:
    case EVENT_DENSE_PREFIX:
    case EVENT_SIZING: workers_fold(&model->workers, event); break;
    case EVENT_LOADER:
    case EVENT_CLASS:
    case EVENT_FIELD:
    case EVENT_CLASS_FILE:
    case EVENT_CLASS_STATE:
    case EVENT_METHOD:
    case EVENT_COMPILED:
    case EVENT_VTABLE:
    case EVENT_METASPACE:
    case EVENT_UNLOADED:
    case EVENT_RESOLVED: model_metaspace_fold(&model->metaspace, event); break;
    case EVENT_SHAPE:
    case EVENT_SPACE:
    case EVENT_ALLOCATE:
    case EVENT_OBJECTS:
    case EVENT_HASHED:
    case EVENT_COUNTED:
    case EVENT_INFLATED:
    case EVENT_SUMMARY:
    case EVENT_CENSUS:
    case EVENT_REVEALED:
    case EVENT_WRITE:
    case EVENT_MOVED:
    case EVENT_FREED:
    case EVENT_LIMITS:
    case EVENT_CYCLE:
    case EVENT_REGION:
    case EVENT_TLAB:
    case EVENT_CARDS:
    case EVENT_NATIVE_BLOCK:
    case EVENT_POOLED:
    case EVENT_ROOT: model_heap_fold(&model->heap, &model->metaspace, event); break;
    case EVENT_THREAD:
    case EVENT_FRAME:
    case EVENT_STACK:
    case EVENT_HELD: model_threads_fold(model->threads, &model->metaspace, event); break;
    case EVENT_HEAT:
    case EVENT_MACHINE_CODE:
    case EVENT_SAMPLES:
    case EVENT_CODE_CACHE: model_compiler_fold(&model->compiler, event); break;
    case EVENT_MONITOR: model_monitors_fold(model->monitors, &event->monitor); break;
    case EVENT_MEMORY:
    case EVENT_VERSIONS:
    case EVENT_ACTION:
    case EVENT_RACE: model_memory_fold(&model->memory, event); break;
    case EVENT_TURN:
        schedule_fold_turn(&model->schedule, &event->turn, (const char *)event->tail.data);
        break;
    case EVENT_WAIT: schedule_fold_wait(&model->schedule, &event->wait); break;
    default: break;
    }
}

uint64_t model_longest_stride(const Model *model, const Hop *hops, uint64_t most) {
    return model->schedule.has_company ? sharing_longest_stride(model, hops, most) : most;
}

void model_fold_stride(Model *model, const Stride *stride) {
    model->revision += 2 * (uint64_t)stride->count;
    analysis_note(model, &stride->frame);
    model_threads_fold(model->threads, &model->metaspace, &stride->frame);
    model->born_old = 0;
    model->step = model->current.step.number = stride->instruction.step.number;
    model->phase = MODEL_AT_STEP;
    sharing_fold(model->sharing, model, &stride->instruction);
}

uint64_t model_last_keyframe_for(uint64_t step) {
    return MAX(align_down(step, SHARING_ERA), 1) - 1;
}
