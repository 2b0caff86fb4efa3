/* Both sides move whole batches of events, so one lock costs little and keeps the reasoning short. */
#include "events/ring.h"

#include "platform/task.h"

struct Ring {
    GMutex lock;
    GCond changed;
    uint64_t written, read; /* totals since the start; the difference is what the ring holds */
    bool is_closed;
    size_t capacity;
    uint8_t bytes[];
};

Ring *ring_new(size_t capacity) {
    Ring *ring = g_malloc0(sizeof(Ring) + capacity);
    g_mutex_init(&ring->lock);
    g_cond_init(&ring->changed);
    ring->capacity = capacity;
    return ring;
}

void ring_free(Ring *ring) {
    g_mutex_clear(&ring->lock);
    g_cond_clear(&ring->changed);
    g_free(ring);
}

void ring_write(Ring *ring, const uint8_t *data, size_t size) {
    g_mutex_lock(&ring->lock);
    while (size > 0 && !ring->is_closed) {
        size_t room = ring->capacity - (ring->written - ring->read);
        if (room == 0) {
            task_wait(&ring->changed, &ring->lock, NO_DEADLINE);
            continue;
        }
        size_t at = ring->written % ring->capacity;
        size_t count = MIN(MIN(size, room), ring->capacity - at);
        memcpy(ring->bytes + at, data, count);
        ring->written += count;
        data += count;
        size -= count;
        task_notify(&ring->changed);
    }
    g_mutex_unlock(&ring->lock);
}

size_t ring_read(Ring *ring, uint8_t *data, size_t size, int64_t timeout_microseconds) {
    int64_t deadline = g_get_monotonic_time() + timeout_microseconds;
    bool may_wait = timeout_microseconds > 0;
    if (!may_wait && tasks_are_cooperative() && ring->written == ring->read) task_yield();
    g_mutex_lock(&ring->lock);
    while (ring->written == ring->read && may_wait)
        may_wait = task_wait(&ring->changed, &ring->lock, deadline);
    size_t at = ring->read % ring->capacity;
    size_t count = MIN(MIN(size, ring->written - ring->read), ring->capacity - at);
    memcpy(data, ring->bytes + at, count);
    ring->read += count;
    /* A writer that waits is not woken for less room than is worth its waking. */
    if (ring->written - ring->read <= ring->capacity / 2) task_notify(&ring->changed);
    g_mutex_unlock(&ring->lock);
    return count;
}

void ring_close(Ring *ring) {
    g_mutex_lock(&ring->lock);
    ring->is_closed = true;
    task_notify(&ring->changed);
    g_mutex_unlock(&ring->lock);
}
