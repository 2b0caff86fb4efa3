#include "model/classes/lookup.h"

/* ---- Classes, threads, loaders and spaces ---- */

const ModelClass *model_find_class(const Model *model, const char *name) {
    const GPtrArray *classes = model->metaspace.classes;
    for (size_t i = classes->len; i-- > 0;) {
        const ModelClass *class = classes->pdata[i];
        if (class &&
            (g_str_equal(class->name, name) || (class->is_user && g_str_equal(class->short_name, name))))
            return class;
    }
    return NULL;
}

const ModelThread *model_find_thread(const Model *model, const char *name) {
    for (size_t i = model->threads->len; i-- > 0;) {
        const ModelThread *thread = model->threads->pdata[i];
        if (thread && g_str_equal(thread->name, name)) return thread;
    }
    return NULL;
}

char *model_loader_name(const ModelLoader *loader) {
    return model_short_name(loader->name);
}

const ModelLoader *model_find_loader(const Model *model, const char *name) {
    const GPtrArray *loaders = model->metaspace.loaders;
    for (size_t i = loaders->len; i-- > 0;) {
        g_autofree char *own = loaders->pdata[i] ? model_loader_name(loaders->pdata[i]) : NULL;
        if (g_strcmp0(own, name) == 0) return loaders->pdata[i];
    }
    return NULL;
}

char *model_space_key(const Model *model, SpaceId space) {
    const HeapShape *shape = &model->heap.shape;
    return g_ascii_strdown(space < shape->space_count ? shape->spaces[space].name : "runtime", -1);
}

SpaceId model_find_space(const Model *model, const char *name) {
    if (g_str_equal(name, "from")) return model_from_space(&model->heap);
    if (g_str_equal(name, "to")) return model_to_space(&model->heap);
    if (g_str_equal(name, "runtime")) return SPACE_RUNTIME;
    for (SpaceId space = 0; space < model->heap.shape.space_count; space++) {
        g_autofree char *key = model_space_key(model, space);
        if (g_str_equal(name, key)) return space;
    }
    return SPACE_COUNT;
}

/* ---- Variables ---- */

static bool find_in_thread(const ModelThread *thread, const char *name, Variable *variable) {
    for (uint32_t depth = thread ? thread->depth : 0; depth-- > 0;) {
        const ModelFrame *frame = &thread->frames[depth];
        for (uint32_t slot = 0; frame->is_stepped && slot < frame->local_count; slot++) {
            bool is_in_scope = false;
            g_autofree char *own = model_local_name(frame, slot, &is_in_scope);
            if (!is_in_scope || g_strcmp0(own, name) != 0) continue;
            Location place = {.kind = LOCATION_LOCAL, .depth = depth, .index = slot};
            *variable = (Variable){model_local(frame, slot), place, thread};
            return true;
        }
    }
    return false;
}

static bool find_local(const Model *model, const char *name, Variable *variable) {
    bool is_found = find_in_thread(model_current_thread(model), name, variable);
    for (size_t i = 0; i < model->threads->len && !is_found; i++)
        is_found = find_in_thread(model->threads->pdata[i], name, variable);
    return is_found;
}

static bool find_static(const Model *model, const char *class_name, const char *name, Variable *variable) {
    const ModelClass *class = model_find_class(model, class_name);
    const ModelField *field = class ? model_field_named(class, name) : NULL;
    if (!field || !(field->access & ACC_STATIC)) return false;
    *variable = (Variable){.value = model_static(model, field), .place = location_of_field(0, field)};
    return true;
}

static bool find_numbered(const char *name, Variable *variable) {
    uint64_t id = 0;
    if (*name != '#' || !g_ascii_string_to_unsigned(name + 1, 10, 1, INT32_MAX, &id, NULL)) return false;
    *variable = (Variable){.value = value_of_object((ObjectId)id)};
    return true;
}

/* Goes on from a reference to one of its object's fields, or to an element, which is written "3]". */
static bool follow(const Model *model, const char *part, Variable *variable) {
    const ModelObject *object = model_object(model, value_object(variable->value));
    if (!object) return false;
    if (g_ascii_isdigit(*part)) {
        char *end = NULL;
        uint64_t index = g_ascii_strtoull(part, &end, 10);
        if (!g_str_equal(end, "]") || index >= (uint64_t)MAX(object->length, 0)) return false;
        *variable =
            (Variable){.value = model_element(object, (int32_t)index),
                       .place = {.kind = LOCATION_ELEMENT, .object = object->id, .index = (uint32_t)index}};
        return true;
    }
    const ModelField *field = model_field_named(object->class, part);
    if (!field || field->access & ACC_STATIC) return false;
    *variable =
        (Variable){.value = model_field(object, field), .place = location_of_field(object->id, field)};
    return true;
}

bool model_find_variable(const Model *model, const char *name, Variable *variable) {
    g_auto(GStrv) parts = g_strsplit_set(name, ".[", -1);
    char **part = parts;
    if (!*part) return false;
    if (part[1] && find_local(model, name, variable)) return true; /* a field of a replaced object */
    if (find_numbered(*part, variable) || find_local(model, *part, variable))
        part++;
    else if (part[1] && find_static(model, part[0], part[1], variable))
        part += 2;
    else
        return false;
    while (*part && follow(model, *part, variable)) part++;
    return !*part;
}
