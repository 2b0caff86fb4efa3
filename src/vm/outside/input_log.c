#include "vm/outside/input_log.h"

#include "base/descriptors.h"

#include <errno.h>
#include <unistd.h>

/* So much is read at a time, and no more once so much is waiting. */
#define LOT_SIZE (1 * MB)

void input_log_init(InputLog *log) {
    g_mutex_init(&log->lock);
    tape_init(&log->bytes);
    tape_init(&log->arrivals);
}

void input_log_clear(InputLog *log) {
    tape_clear(&log->arrivals);
    tape_clear(&log->bytes);
    g_mutex_clear(&log->lock);
}

static bool is_before(Moment a, Moment b) {
    return a.step != b.step ? a.step < b.step : a.look < b.look;
}

void input_log_branch(InputLog *log, uint64_t step) {
    g_mutex_lock(&log->lock);
    if (log->settled.step > step) log->settled = (Moment){step, UINT64_MAX};
    g_mutex_unlock(&log->lock);
}

static bool has_next(const InputLog *log, const InputCursor *cursor) {
    return cursor->arrival_count * sizeof(Arrival) < tape_size(&log->arrivals);
}

static bool take_next_by(const InputLog *log, InputCursor *cursor, Moment latest) {
    if (!has_next(log, cursor)) return false;
    Arrival next;
    tape_read(&log->arrivals, cursor->arrival_count * sizeof next, &next, sizeof next);
    if (is_before(latest, next.moment)) return false;
    cursor->latest = next;
    cursor->arrival_count++;
    return true;
}

/* Notes an arrival, if the VM knows all those so far and the descriptor has something to say. */
static void fetch(InputLog *log, const InputCursor *cursor, int descriptor) {
    if (has_next(log, cursor) || cursor->latest.is_last || !can_read(descriptor, 0)) return;
    g_autofree uint8_t *lot = g_malloc(LOT_SIZE);
    errno = ENOSPC;
    ssize_t count = log->bytes.is_full || log->arrivals.is_full ? -1
                    : descriptor < 0                            ? 0
                                                                : read(descriptor, lot, LOT_SIZE);
    Arrival arrival = {cursor->now, cursor->latest.total + (size_t)MAX(count, 0), count <= 0,
                       count < 0 ? errno : 0};
    if (count > 0) tape_add(&log->bytes, lot, (size_t)count);
    tape_add(&log->arrivals, &arrival, sizeof arrival);
}

void input_log_look(InputLog *log, InputCursor *cursor, uint64_t step, int descriptor) {
    cursor->now = (Moment){step, cursor->now.look + 1};
    g_mutex_lock(&log->lock);
    if (is_before(log->settled, cursor->now)) {
        log->settled = cursor->now;
        if (input_cursor_unread(cursor) < LOT_SIZE) fetch(log, cursor, descriptor);
    }
    take_next_by(log, cursor, cursor->now);
    g_mutex_unlock(&log->lock);
}

bool input_log_take_next(InputLog *log, InputCursor *cursor, int descriptor) {
    /* Its own moment, or a later VM would find it at the look that found nothing. */
    InputCursor waiting = *cursor;
    waiting.now.look++;
    g_mutex_lock(&log->lock);
    fetch(log, &waiting, descriptor);
    bool has_taken = take_next_by(log, &waiting, (Moment){UINT64_MAX, UINT64_MAX});
    g_mutex_unlock(&log->lock);
    if (has_taken) *cursor = waiting;
    return has_taken;
}

ssize_t input_log_read(InputLog *log, InputCursor *cursor, void *buffer, size_t size) {
    size_t count = MIN(size, input_cursor_unread(cursor));
    if (count == 0 && cursor->latest.error) {
        errno = cursor->latest.error;
        return -1;
    }
    g_mutex_lock(&log->lock);
    tape_read(&log->bytes, cursor->read_count, buffer, count);
    g_mutex_unlock(&log->lock);
    cursor->read_count += count;
    return (ssize_t)count;
}
