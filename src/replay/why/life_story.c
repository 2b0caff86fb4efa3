#include "replay/why/life_story.h"

#include "replay/why/cause.h"

/* A seek forwards is cheaper than one backwards, so a stretch is cut into more than two. */
enum { PROBES = 16, MOST_STEPPED = 20000 };

typedef struct {
    SearchCursor *cursor;
    const Model *model; /* the cursor's */
    Story *story;
    uint64_t end;
    GArray *listed; /* the CollectedEvents of some timeline */
} StorySearch;

static Reach reach_in(const Model *model, ObjectId id) {
    const ModelObject *object = model_object(model, id);
    return object ? model_reach(model, object) : model->heap.is_summarised ? REACH_STRONG : REACH_GARBAGE;
}

static bool is_gone(const Model *model, ObjectId id) {
    return id < model->heap.next_object && !model_object(model, id) && !model->heap.is_summarised;
}

static void note_gaps(const StorySearch *search) {
    search->story->has_gaps |= search->model->heap.is_summarised;
}

/* Goes to that step, to ask what can be reached there. */
static bool seek_and_mark(StorySearch *search, uint64_t step) {
    bool is_there = cursor_seek(search->cursor, step) && cursor_analyse(search->cursor, 0);
    note_gaps(search);
    return is_there;
}

/* ---- Birth ---- */

static bool write_birth(StorySearch *search) {
    Story *story = search->story;
    const Model *model = search->model;
    Birth birth;
    bool is_found = look_for_birth(search->cursor, story->object, &birth);
    note_gaps(search);
    if (!is_found) return false;
    const ModelObject *object = model_object(model, story->object);
    Chapter chapter = {CHAPTER_ALLOCATED,
                       .step = model->step,
                       .precedes_run = birth.precedes_run,
                       .instruction = story_mention(story, model, object->site),
                       .to = {object->space, object->offset},
                       .age = object->age,
                       .reason = object->placement,
                       .room = object->placement == PLACED_HUMONGOUS ? model->heap.region_size
                               : object->placement == PLACED_PRETENURED
                                   ? model->heap.limits.pretenure_size_threshold
                                   : model_space_with(&model->heap, ROLE_EDEN)->capacity};
    story_introduce(story, object);
    story->followed_to = story->end = model->step;
    story->reach = REACH_STRONG;
    if (!birth.precedes_run)
        chapter.step = look_back_for_cause(search->cursor, birth.during, birth.thread, object->site);
    if (cursor_is_cancelled(search->cursor)) return false;
    story_add(story, chapter);
    return true;
}

/* ---- Collections ---- */

static void describe_move(Chapter *chapter, const Model *model, const ModelObject *object) {
    const GcMoveEvent *move = &model->current.gc_move;
    bool stays = move->reason == PLACED_STRANDED;
    const ModelSpace *full =
        &model->heap.spaces[stays ? shape_find(&model->heap.shape, ROLE_OLD) : model_to_space(&model->heap)];
    chapter->kind = CHAPTER_MOVED;
    chapter->to = stays ? chapter->from : (Address){move->to, move->offset};
    chapter->age = stays ? object->age : move->new_age;
    chapter->reason = move->reason;
    chapter->room = full->capacity - MIN(full->used, full->capacity);
}

/* A chapter is added only once its step has been taken, so that none is added twice. */
static bool take_collectors_step(StorySearch *search, const ModelObject *object) {
    Story *story = search->story;
    const Model *model = search->model;
    const Event *step = &model->current;
    Chapter chapter = story_draft(story, CHAPTER_FREED, model);
    chapter.from = (Address){object->space, object->offset};
    chapter.reason = object->placement;
    if (step->type == EVENT_GC_MOVE && step->gc_move.object == story->object)
        describe_move(&chapter, model, object);
    if (step->type == EVENT_GC_REFERENCE && step->gc_reference.referent == story->object &&
        step->gc_reference.strength == STRENGTH_FINAL)
        chapter.kind = CHAPTER_FINALIZED;
    if (!cursor_step(search->cursor)) return false;
    note_gaps(search);
    if (chapter.kind != CHAPTER_FREED || is_gone(model, story->object)) story_add(story, chapter);
    story->followed_to = model->step;
    return true;
}

static const CollectedEvent *find_listed(const GArray *listed, uint32_t number) {
    uint32_t index = listed->len ? number - g_array_index(listed, CollectedEvent, 0).collection.number : 0;
    return index < listed->len ? &g_array_index(listed, CollectedEvent, index) : NULL;
}

static void read_timeline(StorySearch *search) {
    const GArray *collections = search->model->timeline.collections;
    g_array_append_vals(g_array_set_size(search->listed, 0), collections->data, collections->len);
}

/* A timeline lists only the latest collections, so one look ahead tells of the next few hundred. */
static uint32_t skip_young_collections(StorySearch *search, uint32_t number, uint32_t count) {
    for (; number + 1 < count; number++) {
        if (!find_listed(search->listed, number)) {
            if (!cursor_seek_collection(search->cursor,
                                        MIN(number + TIMELINE_COLLECTION_LIMIT / 2, count - 1)))
                break;
            read_timeline(search);
        }
        const CollectedEvent *collected = find_listed(search->listed, number);
        if (!collected || !kind_spares_old(collected->collection.kind)) break;
    }
    return number;
}

/* `count` collections have begun by the end. Most young ones do nothing to an object in Old. */
static void write_collections(StorySearch *search, uint32_t count) {
    const Model *model = search->model;
    Story *story = search->story;
    if (story_find(story, CHAPTER_FREED) || !cursor_seek(search->cursor, story->followed_to)) return;
    for (const ModelObject *object;
         (object = model_object(model, story->object)) && model->step < search->end;) {
        if (model->collecting.is_active) {
            if (!take_collectors_step(search, object)) return;
            continue;
        }
        uint32_t number = model->timeline.collection_count;
        if (model_space_role(&model->heap, object->space) == ROLE_OLD &&
            object->placement != PLACED_HUMONGOUS)
            number = skip_young_collections(search, number, count);
        if (number >= count || !cursor_seek_collection(search->cursor, number)) return;
        note_gaps(search);
    }
}

/* A collector that counts references frees an object outside any pause. */
static void write_release(StorySearch *search) {
    Story *story = search->story;
    const Model *model = search->model;
    uint64_t low = story_chapter(story, 0)->step, high = search->end;
    if (story_find(story, CHAPTER_FREED)) return;
    while (high - low > 1) {
        uint64_t middle = low + (high - low) / 2;
        if (!cursor_seek(search->cursor, middle)) return;
        *(is_gone(model, story->object) ? &high : &low) = middle;
    }
    if (!cursor_seek(search->cursor, low) || !model_is_at(model, EVENT_GC_RELEASE) ||
        model->current.gc_release.object != story->object)
        return;
    const ModelObject *object = model_object(model, story->object);
    story_add(story, (Chapter){CHAPTER_FREED, low, .from = {object->space, object->offset}});
}

/* ---- Death ---- */

/* Tells of a step after which the object can be reached less well. The reference that it takes away is the
 * one to the first object of the path that shares this fate. */
static bool write_loss(StorySearch *search, ChapterKind kind, uint64_t step) {
    Story *story = search->story;
    const Model *model = search->model;
    if (!cursor_seek(search->cursor, step) || !cursor_analyse(search->cursor, story->object)) return false;
    if (model->heap.is_summarised) return false; /* the loss may have come earlier, unseen */
    Chapter chapter = story_draft(story, kind, model);
    const Hold *hold = model_hold(model, story->object);
    g_autoptr(GArray) path = hold ? g_array_copy(hold->path) : g_array_new(false, false, sizeof(Link));
    if (!cursor_step(search->cursor)) return false;
    Reach left = kind == CHAPTER_WEAKENED ? REACH_WEAK : REACH_GARBAGE;
    guint lost = path->len;
    while (lost > 0 && reach_in(model, g_array_index(path, Link, lost - 1).target) <= left) lost--;
    if (lost < path->len) {
        if (!cursor_seek(search->cursor, step) || !cursor_analyse(search->cursor, story->object))
            return false;
        chapter.loss = story_loss(story, model, hold_link(model_hold(model, story->object), lost));
    }
    story_add(story, chapter);
    return true;
}

/* The object dies during one of the steps from `low` up to `high`. Garbage stays garbage. */
static bool write_death(StorySearch *search, uint64_t low, uint64_t high) {
    const Model *model = search->model;
    ObjectId id = search->story->object;
    while (high - low > MOST_STEPPED) {
        uint64_t stride = (high - low) / PROBES, probe = low + stride;
        for (; probe < high; low = probe, probe += stride) {
            if (!seek_and_mark(search, probe)) return false;
            if (reach_in(model, id) == REACH_GARBAGE) break;
        }
        high = MIN(probe, high);
    }
    if (!seek_and_mark(search, low)) return false;
    do {
        low = model->step;
        if (!cursor_step(search->cursor)) return false;
    } while (reach_in(model, id) != REACH_GARBAGE);
    return write_loss(search, CHAPTER_DROPPED, low);
}

static bool is_strong_or_unborn(void *context, const Model *model) {
    const ModelObject *object = model_object(model, ((const Story *)context)->object);
    return !object || model_reach(model, object) == REACH_STRONG;
}

static void forget_chapters(Story *story, ChapterKind kind) {
    for (guint i = story->chapters->len; i-- > 0;)
        if (story_chapter(story, i)->kind == kind) g_array_remove_index(story->chapters, i);
}

/* Reference.get() makes an object strongly reachable again, so the steps have to be searched one by one. The
 * time that counts is the last before the finalizer, or else before the death, or else before the end. */
static void write_weakening(StorySearch *search) {
    Story *story = search->story;
    const Chapter *last = story_find(story, CHAPTER_FINALIZED);
    if (!last) last = story_find(story, CHAPTER_DROPPED);
    uint64_t weak_at = last ? last->step : search->end, step;
    forget_chapters(story, CHAPTER_WEAKENED);
    if (seek_and_mark(search, weak_at) && reach_in(search->model, story->object) == REACH_WEAK &&
        cursor_find_last(search->cursor, 0, weak_at, is_strong_or_unborn, story, &step))
        write_loss(search, CHAPTER_WEAKENED, step);
}

static void write_fate(StorySearch *search, Reach reach) {
    const Story *story = search->story;
    const Chapter *freed = story_find(story, CHAPTER_FREED);
    if (reach != REACH_GARBAGE || story_find(story, CHAPTER_DROPPED) ||
        write_death(search, MAX(story->end - (story->end > 0), story_chapter(story, 0)->step),
                    freed ? freed->step + 1 : search->end))
        write_weakening(search);
}

/* ---- The whole ---- */

void life_story_extend(SearchCursor *cursor, Story *story, uint64_t end) {
    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(CollectedEvent));
    const Model *model = cursor_model(cursor);
    StorySearch search = {cursor, model, story, end, listed};
    Reach reach = REACH_GARBAGE;
    uint32_t finished = 0;
    if ((story->chapters->len || write_birth(&search)) && seek_and_mark(&search, end)) {
        reach = reach_in(model, story->object);
        finished = model->timeline.collection_count;
        read_timeline(&search);
        bool is_freed = is_gone(model, story->object);
        write_collections(&search, model_collections_begun(model));
        if (is_freed) write_release(&search);
        if (story->reach != REACH_GARBAGE) write_fate(&search, reach);
    }
    if (cursor_is_cancelled(cursor)) return;
    story->is_begun = true;
    story->end = story->followed_to = end;
    story->reach = reach;
    story->collections = finished;
}

bool life_story_skips_to(Story *story, const Model *model) {
    if (!story->is_begun || story->followed_to != story->end) return false;
    if (story->chapters->len == 0) {
        if (story->object < model->heap.next_object) return false;
    } else if (!story_find(story, CHAPTER_FREED)) {
        bool may_have_been_strong = story->reach == REACH_WEAK && model->step != story->end + 1;
        if (model_collections_begun(model) != story->collections || may_have_been_strong ||
            is_gone(model, story->object) || reach_in(model, story->object) != story->reach)
            return false;
    }
    story->end = story->followed_to = model->step;
    return true;
}
