#include "app/page/outline.h"

#include "model/heap/reachability.h"
#include "model/state/library.h"
#include "model/state/spelling.h"

enum { MOST_THREADS = 12, MOST_FRAMES = 16, MOST_OBJECTS = 40, MOST_VALUES = 24, SUMMARY_LENGTH = 60 };

cJSON *outline_add_line(cJSON *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToArray(list, line);
    cJSON_AddStringToObject(line, "text", text);
    return cJSON_AddArrayToObject(line, "items");
}

static void add_omitted(cJSON *list, size_t count, size_t shown) {
    if (count > shown) outline_add_line(list, _("and %zu more"), count - shown);
}

static void add_value(cJSON *list, const Model *model, const char *name, Value value) {
    g_autofree char *text = spell_value_fully(model, value);
    outline_add_line(list, "%s = %s", name, text);
}

/* ---- Threads ---- */

static void add_locals(cJSON *list, const Model *model, const ModelFrame *frame) {
    for (uint32_t slot = 0, shown = 0; slot < frame->local_count && shown < MOST_VALUES; slot++) {
        Value value = model_local(frame, slot);
        if (value.type == SLOT_UNSET) continue;
        bool is_in_scope = false;
        g_autofree char *name = model_local_name(frame, slot, &is_in_scope);
        g_autofree char *number = g_strdup_printf(_("slot %u"), slot);
        add_value(list, model, name && is_in_scope ? name : number, value);
        slot += value_is_wide(value);
        shown++;
    }
}

static void add_operands(cJSON *list, const Model *model, const ModelFrame *frame) {
    if (!frame->operand_count) return;
    cJSON *operands = outline_add_line(list, "%s", _("Operand stack, from the bottom"));
    for (uint32_t slot = 0; slot < frame->operand_count; slot++) {
        Value value = model_operand(frame, slot);
        g_autofree char *text = spell_value_fully(model, value);
        outline_add_line(operands, "%s", text);
        slot += value_is_wide(value);
    }
}

static void add_frame(cJSON *list, const Model *model, const ModelThread *thread, const ModelFrame *frame) {
    g_autofree char *name = spell_frame(thread, frame);
    int line = frame->is_stepped ? model_frame_line(frame) : -1;
    cJSON *values = line < 0 ? outline_add_line(list, "%s", name)
                             : outline_add_line(list, _("%s, at line %d"), name, line);
    if (!frame->is_stepped) return;
    add_locals(values, model, frame);
    add_operands(values, model, frame);
}

static void add_thread(cJSON *list, const Model *model, const ModelThread *thread) {
    cJSON *frames = outline_add_line(list, _("Thread %s (%s), with its top frame first"), thread->name,
                                     spell_thread_state(thread->state));
    uint32_t depth = thread->depth;
    for (size_t shown = 0; depth > 0 && shown < MOST_FRAMES; shown++) {
        const ModelFrame *frame = model_folded_base(thread, &thread->frames[depth - 1]);
        add_frame(frames, model, thread, frame);
        depth = frame->depth;
    }
    add_omitted(frames, depth, 0);
}

static void add_threads(cJSON *list, const Model *model) {
    const ModelThread *current = model_current_thread(model);
    if (current) add_thread(list, model, current);
    size_t count = 0;
    for (ThreadId id = 0; id < model->threads->len; id++) {
        const ModelThread *thread = model_thread(model, id);
        if (thread != current && model_thread_is_listed(thread) && count++ < MOST_THREADS)
            add_thread(list, model, thread);
    }
    add_omitted(list, count, MOST_THREADS);
}

/* ---- Objects ---- */

static void add_fields(cJSON *list, const Model *model, const ModelObject *object, const GPtrArray *fields) {
    for (guint i = 0; i < MIN(fields->len, MOST_VALUES); i++) {
        const ModelField *field = fields->pdata[i];
        add_value(list, model, field->name, model_field(object, field));
    }
    add_omitted(list, fields->len, MOST_VALUES);
}

static void add_element(cJSON *list, const Model *model, size_t index, Value key, Value value) {
    g_autofree char *name =
        key.type == SLOT_UNSET ? g_strdup_printf("[%zu]", index) : spell_value_fully(model, key);
    add_value(list, model, name, value);
}

static void add_numbers(cJSON *list, const ModelObject *array) {
    g_autoptr(GString) text = g_string_new(NULL);
    int32_t shown = MIN(model_known_length(array), MOST_VALUES);
    for (int32_t i = 0; i < shown; i++) {
        g_autofree char *number = spell_value(model_element(array, i));
        g_string_append_printf(text, "%s%s", i ? ", " : "", number);
    }
    if (shown) outline_add_line(list, "%s%s", text->str, shown < array->length ? ", …" : "");
}

static void add_contents(cJSON *list, const Model *model, const ModelObject *object) {
    int32_t item_count = library_item_count(model, object);
    if (item_count >= 0) {
        g_autoptr(GArray) items = library_items(model, object, MOST_VALUES);
        for (guint i = 0; i < items->len; i++) {
            LibraryItem item = g_array_index(items, LibraryItem, i);
            add_element(list, model, i, item.key, item.value);
        }
        add_omitted(list, (size_t)item_count, items->len);
    } else if (object->length >= 0 && !strchr("L[", object->class->element)) {
        add_numbers(list, object);
    } else if (object->length >= 0) {
        int32_t shown = MIN(model_known_length(object), MOST_VALUES);
        for (int32_t i = 0; i < shown; i++)
            add_element(list, model, (size_t)i, (Value){.type = SLOT_UNSET}, model_element(object, i));
        add_omitted(list, (size_t)object->length, (size_t)shown);
    } else {
        add_fields(list, model, object, object->class->fields);
    }
}

static void add_object(cJSON *list, const Model *model, const ModelObject *object, bool is_garbage) {
    g_autofree char *id = spell_object_id(object->id), *type = spell_object_type(object),
                    *summary = library_summary(model, object, SUMMARY_LENGTH);
    g_autofree char *name = g_strjoin(" ", id, type, summary, NULL);
    cJSON *contents = is_garbage ? outline_add_line(list, _("%s, which is garbage"), name)
                                 : outline_add_line(list, "%s", name);
    if (!summary) add_contents(contents, model, object);
}

/* Nothing is called garbage in a heap that would take long to mark, nor before the collector knows it. */
static void add_space(cJSON *list, const Model *model, SpaceId id) {
    const ModelSpace *space = &model->heap.spaces[id];
    bool is_analysed =
        model->heap.objects.count <= 2 * (size_t)MOST_OBJECTS_WITH_CARDS && !model->collecting.is_active;
    g_autofree char *used = spell_size(space->used), *capacity = spell_size(space->capacity),
                    *usage = g_strdup_printf(_("%s of %s"), used, capacity);
    cJSON *objects = outline_add_line(list, "%s: %s", spell_space(model, id), usage);
    guint next = 0;
    for (size_t shown = 0; next < space->objects->len && shown < MOST_OBJECTS; next++) {
        const ModelObject *object = space->objects->pdata[next];
        if (object->space != id || object->is_freed || (is_analysed && model_owner(model, object))) continue;
        add_object(objects, model, object, is_analysed && model_reach(model, object) == REACH_GARBAGE);
        shown++;
    }
    add_omitted(objects, space->objects->len, next);
}

static void add_statics(cJSON *list, const Model *model) {
    size_t count = 0;
    for (ClassId id = 0; id < model->metaspace.classes->len; id++) {
        const ModelClass *class = model_class(model, id);
        const ModelObject *mirror = class && class->is_user ? model_object(model, class->mirror) : NULL;
        if (mirror && class->statics->len && count++ < MOST_OBJECTS)
            add_fields(outline_add_line(list, _("Static fields of %s"), class->short_name), model, mirror,
                       class->statics);
    }
}

/* ---- All of it ---- */

static void add_source_line(cJSON *list, const ModelFrame *frame, const char *const *source) {
    int number = model_frame_line(frame);
    if (number < 1 || (guint)number > g_strv_length((char **)source)) return;
    g_autofree char *line = g_strstrip(g_strdup(source[number - 1]));
    outline_add_line(list, _("Line %d: %s"), number, line);
}

cJSON *outline_new(const Model *model, const char *const *source) {
    cJSON *outline = cJSON_CreateArray();
    if (source) add_source_line(outline, model_current_frame(model), source);
    add_threads(outline, model);
    add_statics(outline, model);
    for (SpaceId space = 0; space < model->heap.shape.space_count; space++) add_space(outline, model, space);
    return outline;
}
