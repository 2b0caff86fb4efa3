/* One object: its life story, and why it is alive. */
#include "model/json/parts.h"
#include "model/state/spelling.h"

static void add_text(cJSON *parent, const char *key, const char *text) {
    if (text) cJSON_AddStringToObject(parent, key, text);
}

static void add_id(cJSON *parent, const char *key, ObjectId id) {
    if (id) cJSON_AddItemToObject(parent, key, json_of_object_id(id));
}

static void add_mention(cJSON *parent, const Mention *instruction) {
    add_text(parent, "class", instruction->class_name);
    add_text(parent, "method", instruction->method);
    json_add_count(parent, "pc", (uint64_t)instruction->pc);
    add_text(parent, "op", instruction->op);
    json_add_index(parent, "line", instruction->line);
}

static void add_loss(cJSON *parent, const Loss *loss) {
    add_text(parent, "kind", link_kind_name(loss->kind));
    add_text(parent, "name", loss->name);
    add_id(parent, "holder", loss->holder);
    add_id(parent, "id", loss->target);
}

static void add_chapter(cJSON *parent, const Model *model, const Story *story, const Chapter *chapter) {
    static const char *const names[] = {"allocated", "moved", "weakened", "finalized", "dropped", "freed"};
    add_text(parent, "event", names[chapter->kind]);
    json_add_count(parent, "step", chapter->step);
    if (chapter->instruction.op) add_mention(parent, &chapter->instruction);
    if (chapter->is_collectors)
        json_add_collection(cJSON_AddObjectToObject(parent, "collection"), &chapter->collection);
    if (chapter->kind == CHAPTER_MOVED || chapter->kind == CHAPTER_FREED)
        json_add_space(parent, "from", model, chapter->from.space);
    if (chapter->kind == CHAPTER_MOVED || chapter->kind == CHAPTER_ALLOCATED) {
        json_add_space(parent, "to", model, chapter->to.space);
        json_add_count(parent, "age", chapter->age);
        add_text(parent, "reason", json_placement_name(chapter->reason));
    }
    if (chapter->loss.is_known) add_loss(cJSON_AddObjectToObject(parent, "reference"), &chapter->loss);
    g_autofree char *title = chapter_title(model, chapter),
                    *explanation = chapter_explanation(story, chapter);
    add_text(parent, "title", title);
    add_text(parent, "explanation", explanation);
}

static void add_link(cJSON *parent, const Model *model, const Link *link) {
    const ModelFrame *frame = link_frame(model, link);
    g_autofree char *name = link_name(model, link);
    add_text(parent, "kind", link_kind_name(link->kind));
    add_text(parent, "name", name);
    if (link->thread) add_text(parent, "thread", model_thread(model, link->thread)->name);
    if (frame) {
        g_autofree char *method = g_strconcat(frame->method->owner->name, ".", frame->method->name, NULL);
        add_text(parent, "frame", method);
    }
    if (link->kind <= LINK_LIBRARY_FRAME || link->kind == LINK_ELEMENT)
        json_add_count(parent, "index", link->index);
    if (link->field && link->field->is_weak) cJSON_AddTrueToObject(parent, "weak");
    add_id(parent, "id", link->target);
    add_text(parent, "class", model_object(model, link->target)->class->name);
}

/* One link at a time, since the path through a long list has millions. */
static char *print_path(const Model *model, const Hold *hold) {
    GString *out = g_string_new("[");
    for (size_t i = 0; i < hold->path->len; i++) {
        cJSON *item = cJSON_CreateObject();
        add_link(item, model, hold_link(hold, i));
        json_print_onto(out, i ? "," : "", item);
    }
    return g_string_free(g_string_append_c(out, ']'), false);
}

cJSON *json_of_life(const Model *model, ObjectId id, const Story *story) {
    cJSON *life = cJSON_CreateObject();
    const Hold *hold = model_hold(model, id);
    if (hold) {
        json_add_object(life, model, id);
        json_add_space(life, "space", model, model_object(model, id)->space);
    } else {
        add_id(life, "id", id);
        add_text(life, "class", story->class_name);
        json_add_count(life, "size", story->size);
    }
    bool is_reachable = hold && hold->reach != REACH_GARBAGE;
    bool is_unknown = model->heap.is_summarised && !(hold && hold->path->len);
    add_text(life, "state",
             is_unknown                  ? "unknown"
             : !hold                     ? "freed"
             : !is_reachable             ? "garbage"
             : hold->reach == REACH_WEAK ? "weak"
                                         : "alive");
    cJSON_AddItemToObject(life, "reachable",
                          is_unknown ? cJSON_CreateNull() : cJSON_CreateBool(is_reachable));
    cJSON *chapters = cJSON_AddArrayToObject(life, "story");
    for (size_t i = 0; story && i < story->chapters->len; i++)
        if (story_chapter(story, i)->step < model->step || story_chapter(story, i)->precedes_run)
            add_chapter(json_append_object(chapters), model, story, story_chapter(story, i));
    g_autofree char *path = is_reachable && !is_unknown ? print_path(model, hold) : g_strdup("null");
    cJSON_AddRawToObject(life, "path", path);
    if (model->heap.is_summarised) return life;
    json_add_count(life, "retained_bytes", hold ? hold->kept_bytes : 0);
    json_add_count(life, "retained_objects", hold ? hold->kept_count : 0);
    return life;
}
