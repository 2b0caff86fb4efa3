#include "model/why/story.h"

#include "classfile/bytecode.h"
#include "model/spelling.h"
#include "model/why/census.h"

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
