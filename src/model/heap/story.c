#include "model/heap/story.h"

#include "model/heap/census.h"
#include "model/state/spelling.h"

Story *story_new(ObjectId object, uint32_t run) {
    Story *story = g_rc_box_new(Story);
    *story = (Story){.object = object,
                     .chapters = g_array_new(false, false, sizeof(Chapter)),
                     .texts = g_string_chunk_new(256),
                     .run = run};
    return story;
}

Story *story_keep(Story *story) {
    return g_rc_box_acquire(story);
}

static void clear_story(void *box) {
    Story *story = box;
    g_array_unref(story->chapters);
    g_string_chunk_free(story->texts);
}

void story_release(Story *story) {
    if (story) g_rc_box_release_full(story, clear_story);
}

const Chapter *story_find(const Story *story, ChapterKind kind) {
    for (size_t i = story->chapters->len; i-- > 0;)
        if (story_chapter(story, i)->kind == kind) return story_chapter(story, i);
    return NULL;
}

static const char *copy(Story *story, const char *text) {
    return text ? g_string_chunk_insert_const(story->texts, text) : NULL;
}

static const char *take(Story *story, char *text) {
    g_autofree char *taken = text;
    return copy(story, taken);
}

void story_introduce(Story *story, const ModelObject *object) {
    story->class_name = copy(story, object->class->name);
    story->type = take(story, spell_object_type(object));
    story->size = object->size;
}

Mention story_mention(Story *story, const Model *model, Site site) {
    const ModelMethod *method = id_list_get(model->metaspace.methods, site.method);
    const Code *code = method ? model_method_code(method) : NULL;
    Bytecode instruction;
    if (!code || !bytecode_read(code, site.pc, &instruction)) return (Mention){0};
    return (Mention){opcode_info[instruction.opcode].name,
                     copy(story, method->owner->name),
                     copy(story, method->name),
                     take(story, spell_site(model, site)),
                     site.pc,
                     code_line_at(code, site.pc)};
}

Chapter story_draft(Story *story, ChapterKind kind, const Model *model) {
    Chapter chapter = {kind, model->step, .is_collectors = model->collecting.is_active,
                       .collection = model->collecting.collection, .limits = model->heap.limits};
    const ModelFrame *frame = chapter.is_collectors ? NULL : model_current_frame(model);
    if (frame) chapter.instruction = story_mention(story, model, (Site){frame->method->id, frame->pc});
    return chapter;
}

Loss story_loss(Story *story, const Model *model, const Link *link) {
    const ModelFrame *frame = link_frame(model, link);
    const ModelThread *thread = model_thread(model, link->thread);
    return (Loss){true,
                  link->kind,
                  link->field && link->field->is_weak,
                  link->holder,
                  link->target,
                  take(story, link_name(model, link)),
                  frame ? take(story, spell_frame(thread, model_folded_base(thread, frame))) : NULL};
}

static bool comes_after(const Chapter *chapter, const Chapter *other) {
    return chapter->step != other->step ? chapter->step > other->step : chapter->kind > other->kind;
}

void story_add(Story *story, Chapter chapter) {
    guint index = story->chapters->len;
    while (index > 0 && comes_after(story_chapter(story, index - 1), &chapter)) index--;
    g_array_insert_val(story->chapters, index, chapter);
}

/* ---- In words ---- */

static char *title_of_move(const Model *model, const Chapter *chapter) {
    const char *to = spell_space(model, chapter->to.space);
    switch (chapter->reason) {
    case PLACED_COPIED: return g_strdup_printf(_("Copied to %s"), to);
    case PLACED_SURVIVED: return g_strdup_printf(_("Copied to %s, age %u"), to, chapter->age);
    case PLACED_OLD_ENOUGH:
    case PLACED_EARLY:
    case PLACED_OVERFLOW:
        if (kind_is_young(chapter->collection.kind))
            return g_strdup_printf(_("Promoted to Old at age %u"), chapter->age);
        break;
    case PLACED_EVACUATED:
        return g_strdup_printf(_("Evacuated to region %u"),
                               (uint32_t)(chapter->to.offset / MAX(model->heap.region_size, 1)));
    case PLACED_STRANDED: return g_strdup_printf(_("Left in %s"), spell_space(model, chapter->from.space));
    default: break;
    }
    return g_strdup_printf(chapter->from.space == chapter->to.space ? _("Slid down in %s") : _("Moved to %s"),
                           to);
}

char *chapter_title(const Model *model, const Chapter *chapter) {
    switch (chapter->kind) {
    case CHAPTER_ALLOCATED:
        return g_strdup_printf(_("Allocated in %s"), spell_space(model, chapter->to.space));
    case CHAPTER_MOVED: return title_of_move(model, chapter);
    case CHAPTER_WEAKENED: return g_strdup(_("Last strong reference dropped"));
    case CHAPTER_FINALIZED: return g_strdup(_("Kept for its finalizer"));
    case CHAPTER_DROPPED: return g_strdup(_("Last reference dropped"));
    default: return g_strdup_printf(_("Freed from %s"), spell_space(model, chapter->from.space));
    }
}

char *chapter_cause(const Chapter *chapter) {
    if (chapter->instruction.op)
        return g_strdup_printf("%s · %s", chapter->instruction.op, chapter->instruction.spelled);
    if (!chapter->is_collectors) return NULL;
    CollectionKind kind = chapter->collection.kind;
    return g_strdup_printf(kind == COLLECTION_MIXED    ? _("GC(%u), mixed")
                           : kind == COLLECTION_REMARK ? _("GC(%u), Remark")
                           : kind_is_young(kind)       ? _("GC(%u), young")
                                                       : _("GC(%u), full"),
                           chapter->collection.id);
}

/* ---- Reasons ---- */

/* `format` takes the object's size and the room, which are given in bytes if rounding would hide the
 * difference. */
static char *compare_sizes(const char *format, uint64_t size, uint64_t room) {
    g_autofree char *needed = spell_size_beside(size, room), *there = spell_size_beside(room, size);
    return g_strdup_printf(format, needed, there);
}

static char *explain_placement(const Story *story, const Chapter *chapter) {
    const LimitsEvent *limits = &chapter->limits;
    g_autofree char *desired = spell_size(limits->desired_survivor_size);
    bool has_regions = limits->young_regions > 0;
    switch (chapter->reason) {
    case PLACED_HUMONGOUS:
        return compare_sizes(_("It is humongous: it takes %s, more than half a region of %s."), story->size,
                             chapter->room);
    case PLACED_EVACUATED:
        return g_strdup(_("Marking had found much garbage in its region, so a mixed pause emptied that."));
    case PLACED_OLD_ENOUGH:
        return g_strdup_printf(_("Its age has reached the tenuring threshold of %u."),
                               limits->tenuring_threshold);
    case PLACED_EARLY:
        return g_strdup_printf(
            _("More than %s survived last time, which lowered the threshold from %u to %u."), desired,
            limits->max_tenuring_threshold, limits->tenuring_threshold);
    case PLACED_OVERFLOW:
        if (has_regions) return g_strdup(_("The survivor regions that this pause may fill are full."));
        if (limits->worker_count && story->size <= chapter->room)
            return g_strdup(_("The survivor space has no room for another PLAB."));
        return compare_sizes(_("It needs %s, and the survivor space has only %s left."), story->size,
                             chapter->room);
    case PLACED_STRANDED:
        if (has_regions) return g_strdup(_("No region is free to copy it to, so its own becomes old."));
        if (limits->worker_count && story->size <= chapter->room)
            return g_strdup(_("Its worker has been refused room in Old, and does not ask again."));
        return compare_sizes(_("It needs %s, and even Old has only %s left."), story->size, chapter->room);
    case PLACED_PRETENURED:
        return compare_sizes(_("It takes %s, and PretenureSizeThreshold is %s."), story->size, chapter->room);
    case PLACED_TOO_BIG:
        return compare_sizes(_("It takes %s, and all of Eden has only %s."), story->size, chapter->room);
    case PLACED_HALF_EDEN:
        return compare_sizes(_("It takes %s, at least half of Eden's %s, and so much was not free there."),
                             story->size, chapter->room);
    case PLACED_EDEN_FULL: return g_strdup(_("No collection could make room in Eden."));
    default: return NULL;
    }
}

static char *explain_compaction(const Chapter *chapter) {
    if (chapter->from.space != chapter->to.space)
        return g_strdup(_("A full collection packs everything together, whatever its age."));
    g_autofree char *distance = spell_size(chapter->from.offset - chapter->to.offset);
    return g_strdup_printf(_("It closes a gap of %s below it."), distance);
}

static char *explain_lost_reference(const Loss *loss) {
    g_autofree char *holder = spell_object_id(loss->holder), *target = spell_object_id(loss->target);
    if (loss->is_weak) return g_strdup_printf(_("The reference object %s is cleared."), holder);
    switch (loss->kind) {
    case LINK_VARIABLE:
        return g_strdup_printf(_("The variable %s of %s lets go of %s."), loss->name, loss->frame, target);
    case LINK_STALE_SLOT:
        return g_strdup_printf(_("A leftover local slot of %s lets go of %s."), loss->frame, target);
    case LINK_OPERAND:
        return g_strdup_printf(_("The operand stack of %s lets go of %s."), loss->frame, target);
    case LINK_LIBRARY_FRAME:
    case LINK_RUNNING_CLASS: return g_strdup_printf(_("The frame of %s lets go of %s."), loss->frame, target);
    case LINK_STATIC: return g_strdup_printf(_("The static field %s lets go of %s."), loss->name, target);
    case LINK_FIELD:
        return g_strdup_printf(_("The field %s of %s lets go of %s."), loss->name, holder, target);
    case LINK_ELEMENT:
        return g_strdup_printf(_("Element %s of %s lets go of %s."), loss->name, holder, target);
    default: return g_strdup_printf(_("The JVM lets go of %s."), target);
    }
}

static char *explain_loss(const Story *story, const Loss *loss) {
    if (!loss->is_known) return g_strdup(_("The JDK needed it only for a moment."));
    if (loss->target == story->object) return explain_lost_reference(loss);
    g_autofree char *target = spell_object_id(loss->target), *reason = explain_lost_reference(loss);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("It was reached through %s."), target);
    spell_sentence(text, reason);
    return g_string_free(text, false);
}

static char *explain_freeing(const Chapter *chapter) {
    if (chapter->collection.kind == COLLECTION_REMARK)
        return g_strdup(_("Concurrent marking has not reached it."));
    bool is_eager = chapter->reason == PLACED_HUMONGOUS && kind_is_young(chapter->collection.kind);
    return is_eager ? g_strdup(_("Nothing referred to it, so a young pause reclaimed its regions eagerly."))
                    : NULL;
}

char *chapter_explanation(const Story *story, const Chapter *chapter) {
    switch (chapter->kind) {
    case CHAPTER_ALLOCATED:
        return chapter->precedes_run ? g_strdup(_("The JVM made it before the first step."))
                                     : explain_placement(story, chapter);
    case CHAPTER_MOVED:
        return collection_compacts(&chapter->collection) ? explain_compaction(chapter)
                                                         : explain_placement(story, chapter);
    case CHAPTER_WEAKENED:
    case CHAPTER_DROPPED: return explain_loss(story, &chapter->loss);
    case CHAPTER_FINALIZED: return g_strdup(_("It cannot be freed until finalize() has run."));
    default:
        return chapter->is_collectors ? explain_freeing(chapter)
                                      : g_strdup(_("Its reference count has fallen to 0."));
    }
}
