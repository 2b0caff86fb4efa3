#include "model/snapshot/ledger.h"

#include "model/sharing.h"
#include "model/snapshot/part.h"

typedef struct {
    Model *model;
    bool is_saving;
    uint32_t part_count; /* how many are done */

    GByteArray *written; /* these four while saving */
    GPtrArray *saved;
    const GPtrArray *base;
    size_t *tally;

    const GPtrArray *parts; /* these two while restoring */
    size_t read;
} Clerk;

/* ---- Copying, one way or the other ---- */

static void copy(Clerk *clerk, void *data, size_t size) {
    if (size == 0) return;
    if (clerk->is_saving) {
        g_byte_array_append(clerk->written, data, size);
    } else {
        memcpy(data, ((const Part *)clerk->parts->pdata[clerk->part_count])->bytes + clerk->read, size);
        clerk->read += size;
    }
}

#define COPY(clerk, value) copy(clerk, &(value), sizeof(value))

/* Gives the number as it was saved. */
static uint32_t copy_number(Clerk *clerk, size_t number) {
    uint32_t copied = (uint32_t)number;
    COPY(clerk, copied);
    return copied;
}

/* What changes together belongs in one part. */
static void end_part(Clerk *clerk) {
    if (clerk->is_saving) {
        Part *earlier = clerk->base ? clerk->base->pdata[clerk->part_count] : NULL;
        g_ptr_array_add(clerk->saved,
                        part_keep(earlier, (Bytes){clerk->written->data, clerk->written->len}, clerk->tally));
        g_byte_array_set_size(clerk->written, 0);
    }
    clerk->part_count++;
    clerk->read = 0;
}

static void copy_array(Clerk *clerk, GArray *array) {
    g_array_set_size(array, copy_number(clerk, array->len));
    copy(clerk, array->data, (size_t)array->len * g_array_get_element_size(array));
}

static void copy_string(Clerk *clerk, GString *string) {
    g_string_set_size(string, copy_number(clerk, string->len));
    copy(clerk, string->str, string->len);
}

/* The text may be NULL. */
static void copy_text(Clerk *clerk, char **text) {
    uint32_t size = copy_number(clerk, *text ? strlen(*text) + 1 : 0);
    if (!clerk->is_saving) *text = g_realloc(*text, size);
    copy(clerk, *text, size);
}

/* ---- The parts of the model ---- */

static void copy_position(Clerk *clerk, Model *model) {
    COPY(clerk, model->phase);
    COPY(clerk, model->is_skipping);
    COPY(clerk, model->step);
    COPY(clerk, model->settled_from);
    COPY(clerk, model->current);
    copy_text(clerk, &model->stage_class);
    COPY(clerk, model->born_old);
    COPY(clerk, model->end);
    copy_text(clerk, &model->failure);
    COPY(clerk, model->mark_layout);
    COPY(clerk, model->compiler.is_on);
    COPY(clerk, model->compiler.cache);
    copy_array(clerk, model->compiler.heat);
    COPY(clerk, model->collecting);
    copy_array(clerk, model->sharing->places);
    COPY(clerk, model->sharing->next);
    end_part(clerk);
}

static void copy_space(Clerk *clerk, ModelSpace *space) {
    COPY(clerk, space->capacity);
    COPY(clerk, space->max_capacity);
    COPY(clerk, space->used);
    COPY(clerk, space->is_from);
    COPY(clerk, space->bytes_by_age);
    COPY(clerk, space->runtime);
    COPY(clerk, space->runtime_before);
    COPY(clerk, space->summarised);
    COPY(clerk, space->summarised_before);
    COPY(clerk, space->summarised_by_age);
}

static void copy_heap(Clerk *clerk, ModelHeap *heap) {
    for (SpaceId space = 0; space < SPACE_COUNT; space++) copy_space(clerk, &heap->spaces[space]);
    end_part(clerk);
    for (SpaceId space = 0; space < SPACE_COUNT; space++)
        copy_array(clerk, heap->spaces[space].runtime_ranges);
    end_part(clerk);
    copy_array(clerk, heap->roots);
    COPY(clerk, heap->is_summarised);
    copy_array(clerk, heap->census);
    end_part(clerk);
    g_byte_array_set_size(heap->cards, copy_number(clerk, heap->cards->len));
    copy(clerk, heap->cards->data, heap->cards->len);
    copy_array(clerk, heap->native_blocks);
    end_part(clerk);
    COPY(clerk, heap->next_object);
    COPY(clerk, heap->limits);
    copy_array(clerk, heap->tlabs);
    COPY(clerk, heap->newest_in_old);
    COPY(clerk, heap->is_untidy);
    COPY(clerk, heap->has_runtime_changed);
    end_part(clerk);
}

static void copy_frame(Clerk *clerk, ModelFrame *frame) {
    MethodId method = copy_number(clerk, frame->method ? frame->method->id : 0);
    frame->method = id_list_get(clerk->model->metaspace.methods, method);
    COPY(clerk, frame->depth);
    COPY(clerk, frame->pc);
    COPY(clerk, frame->local_count);
    COPY(clerk, frame->operand_count);
    COPY(clerk, frame->is_stepped);
    size_t size = (size_t)(frame->local_count + frame->operand_count) * (sizeof *frame->slots + 1);
    model_frame_reserve(frame, size);
    copy(clerk, frame->slots, size);
}

static void copy_thread(Clerk *clerk, ModelThread *thread) {
    COPY(clerk, thread->object);
    copy_text(clerk, &thread->name);
    COPY(clerk, thread->state);
    COPY(clerk, thread->awaited);
    COPY(clerk, thread->is_daemon);
    COPY(clerk, thread->is_system);
    copy_array(clerk, thread->held);
    COPY(clerk, thread->depth);
    model_thread_reserve(thread, thread->depth);
    for (uint32_t depth = 0; depth < thread->depth; depth++) copy_frame(clerk, &thread->frames[depth]);
}

static void copy_threads(Clerk *clerk, GPtrArray *threads) {
    if (!clerk->is_saving) g_ptr_array_set_size(threads, 0);
    g_ptr_array_set_size(threads, (int)copy_number(clerk, threads->len));
    for (ThreadId id = 0; id < threads->len; id++)
        if (copy_number(clerk, threads->pdata[id] != NULL)) copy_thread(clerk, model_thread_for(threads, id));
    end_part(clerk);
}

static void copy_monitors(Clerk *clerk, GHashTable *monitors) {
    g_autoptr(GList) held = g_hash_table_get_values(monitors);
    uint32_t count = copy_number(clerk, g_hash_table_size(monitors));
    for (GList *item = held; clerk->is_saving && item; item = item->next)
        copy(clerk, item->data, sizeof(MonitorEvent));
    if (!clerk->is_saving) g_hash_table_remove_all(monitors);
    for (MonitorEvent monitor; !clerk->is_saving && count-- > 0; model_monitors_fold(monitors, &monitor))
        COPY(clerk, monitor);
    end_part(clerk);
}

static void copy_schedule(Clerk *clerk, Schedule *schedule) {
    copy_array(clerk, schedule->slices);
    COPY(clerk, schedule->slice_count);
    COPY(clerk, schedule->turn_count);
    COPY(clerk, schedule->is_system_running);
    COPY(clerk, schedule->has_company);
    COPY(clerk, schedule->handover);
    if (!clerk->is_saving) g_hash_table_remove_all(schedule->lanes);
    g_autofree void **threads = g_hash_table_get_keys_as_array(schedule->lanes, NULL);
    uint32_t count = copy_number(clerk, g_hash_table_size(schedule->lanes));
    for (uint32_t i = 0; i < count; i++) {
        ThreadId thread = copy_number(clerk, clerk->is_saving ? GPOINTER_TO_UINT(threads[i]) : 0);
        Lane *lane = schedule_lane_for(schedule, thread, 0);
        copy_text(clerk, &lane->name);
        copy_array(clerk, lane->changes);
    }
    end_part(clerk);
}

static void copy_console(Clerk *clerk, Console *console) {
    copy_string(clerk, console->text);
    copy_array(clerk, console->runs);
    COPY(clerk, console->dropped);
    for (Stream stream = 0; stream <= STREAM_ERR; stream++) copy_string(clerk, console->unfinished[stream]);
    end_part(clerk);
}

static void copy_timeline(Clerk *clerk, Timeline *timeline) {
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        copy_array(clerk, timeline->marks[kind]);
        COPY(clerk, timeline->grain[kind]);
        end_part(clerk);
    }
    copy_array(clerk, timeline->collections);
    COPY(clerk, timeline->collector_steps);
    COPY(clerk, timeline->collection_count);
    end_part(clerk);
}

static void copy_model(Clerk *clerk, Model *model) {
    copy_position(clerk, model);
    copy_heap(clerk, &model->heap);
    copy_threads(clerk, model->threads);
    copy_monitors(clerk, model->monitors);
    copy_schedule(clerk, &model->schedule);
    copy_console(clerk, &model->console);
    copy_timeline(clerk, &model->timeline);
}

GPtrArray *ledger_save(Model *model, const GPtrArray *base, size_t *tally) {
    g_autoptr(GByteArray) written = g_byte_array_new();
    Clerk clerk = {.model = model,
                   .is_saving = true,
                   .written = written,
                   .saved = g_ptr_array_new_with_free_func(part_release),
                   .base = base,
                   .tally = tally};
    copy_model(&clerk, model);
    return clerk.saved;
}

void ledger_restore(Model *model, const GPtrArray *parts) {
    copy_model(&(Clerk){.model = model, .parts = parts}, model);
}
