#include "events/recording/read_ahead.h"

#include "platform/task.h"

#define MOST_BYTES_AHEAD (4 * MB)

struct ReadAhead {
    BlockFetcher *fetch;
    const void *context;
    size_t next, end;
    Task *task;

    GMutex lock; /* for the rest */
    GCond changed;
    GQueue blocks; /* of GBytes */
    size_t bytes;
    bool is_over;
};

static void *fetch_all(void *data) {
    ReadAhead *ahead = data;
    for (bool is_over = false; !is_over;) {
        size_t size = 0;
        uint8_t *block = ahead->fetch(ahead->context, ahead->next++, &size);
        g_mutex_lock(&ahead->lock);
        if (block) g_queue_push_tail(&ahead->blocks, g_bytes_new_take(block, size));
        ahead->bytes += size;
        ahead->is_over |= !block || ahead->next == ahead->end;
        task_notify(&ahead->changed);
        while (!ahead->is_over && ahead->bytes > MOST_BYTES_AHEAD)
            task_wait(&ahead->changed, &ahead->lock, NO_DEADLINE);
        is_over = ahead->is_over;
        g_mutex_unlock(&ahead->lock);
    }
    return NULL;
}

ReadAhead *read_ahead_new(BlockFetcher *fetch, const void *context, size_t first, size_t end) {
    if (tasks_are_cooperative() || first == end) return NULL;
    ReadAhead *ahead = g_new(ReadAhead, 1);
    *ahead = (ReadAhead){fetch, context, first, .end = end};
    g_mutex_init(&ahead->lock);
    g_cond_init(&ahead->changed);
    ahead->task = task_start("read-ahead", fetch_all, ahead);
    return ahead;
}

void read_ahead_free(ReadAhead *ahead) {
    if (!ahead) return;
    g_mutex_lock(&ahead->lock);
    ahead->is_over = true;
    task_notify(&ahead->changed);
    g_mutex_unlock(&ahead->lock);
    task_join(ahead->task);
    g_queue_clear_full(&ahead->blocks, (GDestroyNotify)g_bytes_unref);
    g_cond_clear(&ahead->changed);
    g_mutex_clear(&ahead->lock);
    g_free(ahead);
}

uint8_t *read_ahead_take(ReadAhead *ahead) {
    g_mutex_lock(&ahead->lock);
    while (!ahead->blocks.head && !ahead->is_over) task_wait(&ahead->changed, &ahead->lock, NO_DEADLINE);
    GBytes *block = g_queue_pop_head(&ahead->blocks);
    size_t size = 0;
    uint8_t *bytes = block ? g_bytes_unref_to_data(block, &size) : NULL;
    ahead->bytes -= size;
    if (ahead->bytes <= MOST_BYTES_AHEAD / 2) task_notify(&ahead->changed);
    g_mutex_unlock(&ahead->lock);
    return bytes;
}
