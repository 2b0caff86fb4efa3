#include "replay/source/checkpoints.h"

#include "model/folding/fold.h"
#include "model/folding/snapshot.h"

/* Those within this share of the run from the newest one lie ever closer, the nearer they are. */
enum { NEAR_SHARE = 8 };

static Checkpoint *checkpoint_at(const Checkpoints *checkpoints, guint index) {
    return &g_array_index(checkpoints->all, Checkpoint, index);
}

static uint64_t distance(const Checkpoint *a, const Checkpoint *b) {
    return MAX(a->instructions, b->instructions) - MIN(a->instructions, b->instructions);
}

/* Gives its link, which is still open. */
static ProcessLink take_out(Checkpoints *checkpoints, guint index) {
    Checkpoint checkpoint = *checkpoint_at(checkpoints, index);
    g_array_remove_index(checkpoints->all, index);
    snapshot_release(checkpoint.past);
    return checkpoint.link;
}

void checkpoints_init(Checkpoints *checkpoints) {
    *checkpoints = (Checkpoints){.all = g_array_new(false, false, sizeof(Checkpoint))};
}

void checkpoints_clear(Checkpoints *checkpoints) {
    checkpoints_truncate(checkpoints, 0);
    g_array_unref(checkpoints->all);
}

void checkpoints_truncate(Checkpoints *checkpoints, uint64_t step) {
    ProcessLink links[MOST_CHECKPOINTS];
    size_t count = 0;
    for (guint i = checkpoints->all->len; i-- > 0;)
        if (checkpoint_at(checkpoints, i)->step >= step) links[count++] = take_out(checkpoints, i);
    links_close(links, count);
}

/* ---- Keeping the limits ---- */

/* A copy shares with the one before it all pages but those that the process has touched in between. A huge
 * page is touched only once, but shows in its growth. */
static uint64_t own_size(const Checkpoints *checkpoints, guint index) {
    Footprint own = checkpoint_at(checkpoints, index)->footprint;
    while (index-- > 0) {
        Footprint earlier = checkpoint_at(checkpoints, index)->footprint;
        uint64_t growth = own.resident - MIN(own.resident, earlier.resident);
        if (earlier.process == own.process) return MIN(own.resident, own.faulted - earlier.faulted + growth);
    }
    return own.resident;
}

uint64_t checkpoints_size(const Checkpoints *checkpoints) {
    enum { BYTES_PER_BYTE_OF_PAGE_TABLE = 512 };
    uint64_t size = checkpoints->past_bytes;
    for (guint i = 0; i < checkpoints->all->len; i++)
        size += own_size(checkpoints, i) +
                checkpoint_at(checkpoints, i)->footprint.resident / BYTES_PER_BYTE_OF_PAGE_TABLE;
    return size;
}

/* How far apart its neighbours are. The run's start is one, and so is the furthest checkpoint. */
static uint64_t gap_without(const Checkpoints *checkpoints, const Checkpoint *checkpoint, uint64_t furthest) {
    uint64_t before = 0, after = furthest, own = checkpoint->instructions;
    for (guint i = 0; i < checkpoints->all->len; i++) {
        uint64_t other = checkpoint_at(checkpoints, i)->instructions;
        if (other < own) before = MAX(before, other);
        if (other > own) after = MIN(after, other);
    }
    return after - before;
}

/* The newest is where the viewer is heading, and where it will most likely want to go back from. */
static guint least_missed(const Checkpoints *checkpoints) {
    guint newest = checkpoints->all->len - 1, victim = newest;
    uint64_t furthest = 0;
    for (guint i = 0; i <= newest; i++) furthest = MAX(furthest, checkpoint_at(checkpoints, i)->instructions);
    double least = INFINITY;
    for (guint i = 0; i < newest; i++) {
        const Checkpoint *checkpoint = checkpoint_at(checkpoints, i);
        uint64_t away = MIN(distance(checkpoint, checkpoint_at(checkpoints, newest)), furthest / NEAR_SHARE);
        double worth = (double)gap_without(checkpoints, checkpoint, furthest) / (double)(away + 1);
        if (worth < least) victim = i;
        least = MIN(least, worth);
    }
    return victim;
}

bool checkpoints_want(const Checkpoints *checkpoints, const Checkpoint *checkpoint) {
    uint64_t spacing = checkpoints_spacing(checkpoints);
    for (guint i = 0; i < checkpoints->all->len; i++)
        if (distance(checkpoint, checkpoint_at(checkpoints, i)) < spacing) return false;
    return checkpoints->most && checkpoint->footprint.resident < checkpoints->most_bytes;
}

void checkpoints_add(Checkpoints *checkpoints, Checkpoint checkpoint, const Model *model, GArray *evicted) {
    checkpoint.step = model->step;
    checkpoint.collection_count = model_collections_begun(model);
    checkpoint.next_object = model->heap.next_object;
    checkpoint.past = model_take_past(model, &checkpoints->past_bytes);
    g_array_append_val(checkpoints->all, checkpoint);
    while (checkpoints->all->len > checkpoints->most ||
           (checkpoints->all->len && checkpoints_size(checkpoints) > checkpoints->most_bytes)) {
        ProcessLink link = take_out(checkpoints, least_missed(checkpoints));
        g_array_append_val(evicted, link);
    }
}

/* ---- Using them ---- */

const Checkpoint *checkpoints_find(const Checkpoints *checkpoints, SkipTarget target) {
    const Checkpoint *best = NULL;
    for (guint i = 0; i < checkpoints->all->len; i++) {
        const Checkpoint *checkpoint = checkpoint_at(checkpoints, i);
        bool is_in_time = checkpoint->step <= target.step &&
                          checkpoint->collection_count <= target.collection &&
                          (!target.object || checkpoint->next_object <= target.object);
        if (is_in_time && (!best || checkpoint->instructions > best->instructions)) best = checkpoint;
    }
    return best;
}

bool checkpoints_resume(Checkpoints *checkpoints, const Checkpoint *checkpoint, ProcessLink *vm) {
    if (link_send(checkpoint->link, (Bytes){0}) && link_receive_link(checkpoint->link, vm)) return true;
    ProcessLink link = take_out(checkpoints, (guint)(checkpoint - checkpoint_at(checkpoints, 0)));
    links_close(&link, 1);
    return false;
}
