#include "model/schedule.h"

enum { MAIN_THREAD = 1, CHANGE_LIMIT = 4 * SCHEDULE_SLICE_LIMIT };

static void lane_free(void *item) {
    Lane *lane = item;
    g_array_unref(lane->changes);
    g_free(lane->name);
    g_free(lane);
}

Lane *schedule_lane_for(Schedule *schedule, ThreadId thread, uint64_t step) {
    Lane *lane = schedule_lane(schedule, thread);
    if (lane) return lane;
    lane = g_new(Lane, 1);
    *lane = (Lane){.thread = thread, .changes = g_array_new(false, false, sizeof(ActivityChange))};
    g_array_append_vals(lane->changes, &(ActivityChange){step, ACTIVITY_READY}, 1);
    g_hash_table_insert(schedule->lanes, GUINT_TO_POINTER(thread), lane);
    return lane;
}

static void set_activity(Schedule *schedule, ThreadId thread, ActivityChange change) {
    Lane *lane = schedule_lane_for(schedule, thread, change.step);
    GArray *changes = lane->changes;
    if (lane_change(lane, changes->len - 1)->step == change.step) g_array_set_size(changes, changes->len - 1);
    if (changes->len && lane_change(lane, changes->len - 1)->activity == change.activity) return;
    if (changes->len == CHANGE_LIMIT) g_array_remove_index(changes, 0);
    g_array_append_val(changes, change);
}

static void begin_slice(Schedule *schedule, ThreadId thread, uint64_t step) {
    if (schedule->slices->len == SCHEDULE_SLICE_LIMIT) g_array_remove_index(schedule->slices, 0);
    g_array_append_vals(schedule->slices, &(Slice){.thread = thread, .start = step}, 1);
    schedule->slice_count++;
}

void schedule_init(Schedule *schedule) {
    *schedule = (Schedule){.slices = g_array_new(false, false, sizeof(Slice)),
                           .lanes = g_hash_table_new_full(NULL, NULL, NULL, lane_free)};
    schedule_lane_for(schedule, MAIN_THREAD, 0)->name = g_strdup("main");
    begin_slice(schedule, MAIN_THREAD, 0);
}

void schedule_clear(Schedule *schedule) {
    g_array_unref(schedule->slices);
    g_hash_table_unref(schedule->lanes);
}

Activity activity_of(AwaitedKind kind) {
    return kind == AWAITS_NOTHING   ? ACTIVITY_READY
           : kind == AWAITS_MONITOR ? ACTIVITY_BLOCKED
                                    : ACTIVITY_WAITING;
}

static gboolean has_ended_before(G_GNUC_UNUSED void *thread, void *item, void *step) {
    const Lane *lane = item;
    const ActivityChange *last = lane_change(lane, lane->changes->len - 1);
    return last->activity == ACTIVITY_ENDED && last->step < *(const uint64_t *)step;
}

static void end_slice(Schedule *schedule, const TurnEvent *turn) {
    Slice *slice = schedule_slice(schedule, schedule->slices->len - 1);
    slice->end = turn->step;
    slice->reason = turn->reason;
    if (!schedule->is_system_running) schedule->handover = *slice;
    if (turn->reason == TURN_THREAD_ENDED)
        set_activity(schedule, slice->thread, (ActivityChange){turn->step, ACTIVITY_ENDED});
    if (slice->end > slice->start) return;
    g_array_set_size(schedule->slices, schedule->slices->len - 1);
    schedule->slice_count--;
}

void schedule_fold_turn(Schedule *schedule, const TurnEvent *turn, const char *name) {
    end_slice(schedule, turn);
    begin_slice(schedule, turn->thread, turn->step);
    schedule->is_system_running = turn->is_system;
    Lane *lane = schedule_lane_for(schedule, turn->thread, turn->step);
    g_free(lane->name);
    lane->name = thread_display_name(name, turn->thread);
    if (++schedule->turn_count % SCHEDULE_SLICE_LIMIT == 0)
        g_hash_table_foreach_remove(schedule->lanes, has_ended_before, &schedule_slice(schedule, 0)->start);
}

void schedule_fold_wait(Schedule *schedule, const WaitEvent *wait) {
    schedule->has_company |= wait->thread != MAIN_THREAD;
    set_activity(schedule, wait->thread, (ActivityChange){wait->step, activity_of(wait->kind)});
}
