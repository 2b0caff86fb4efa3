#include "model/json/dump.h"

#include "model/json/parts.h"

static void add_text(cJSON *parent, const char *key, char *text) {
    if (text) cJSON_AddStringToObject(parent, key, text);
    g_free(text);
}

static cJSON *json_of_object(const Dump *dump, DumpIndex index) {
    cJSON *object = cJSON_CreateObject();
    json_add_count(object, "id", index);
    cJSON_AddStringToObject(object, "class", dump_class_of(dump, index)->name);
    add_text(object, "address", g_strdup_printf("0x%" PRIx64, dump_object(dump, index)->address));
    json_add_count(object, "size", dump_shallow(dump, index));
    DumpHeader header = dump_header_of(dump, index);
    if (header.element) json_add_count(object, "length", header.length);
    const DumpClass *mirrored = dump_class_at(dump, header.address);
    if (mirrored) cJSON_AddStringToObject(object, "name", mirrored->name);
    DumpIndex dominator = dump->dominator[index];
    cJSON_AddBoolToObject(object, "reachable", dominator != DUMP_NONE);
    if (dominator == DUMP_NONE) return object;
    json_add_count(object, "retained_bytes", dump_retained(dump, index));
    json_add_index(object, "dominator", dominator == DUMP_ROOTS ? -1 : (int)dominator);
    return object;
}

static void add_path(cJSON *parent, const Browsing *browsing) {
    const Dump *dump = browsing->dump;
    cJSON *path =
        browsing->path->len ? cJSON_AddArrayToObject(parent, "path") : cJSON_AddNullToObject(parent, "path");
    for (guint i = 0; i < browsing->path->len; i++) {
        const DumpLink *link = &g_array_index(browsing->path, DumpLink, i);
        const DumpValue *reference = &link->reference;
        const DumpRoot *root = i ? NULL : dump_root_of(dump, link->object);
        cJSON *step = json_append_object(path);
        cJSON_AddStringToObject(step, "kind",
                                root                   ? dump_root_kind(root).name
                                : reference->is_static ? "static"
                                : reference->name      ? "field"
                                                       : "element");
        json_add_count(step, "id", link->object);
        cJSON_AddStringToObject(step, "class", dump_class_of(dump, link->object)->name);
        if (root)
            add_text(step, "frame", g_strdup(dump_root_frame(dump, root)));
        else if (reference->name)
            cJSON_AddStringToObject(step, "name", reference->name);
        else
            json_add_count(step, "index", reference->index);
        if (link->left_out) json_add_count(step, "left_out", link->left_out);
    }
}

static cJSON *json_of_selected(const Browsing *browsing) {
    cJSON *object = json_of_object(browsing->dump, browsing->selected);
    add_text(object, "text", dump_text(browsing->dump, browsing->selected));
    add_path(object, browsing);
    cJSON *values = cJSON_AddArrayToObject(object, "values");
    for (guint i = 0; i < browsing->values->len; i++) {
        const DumpValue *value = &g_array_index(browsing->values, DumpValue, i);
        DumpIndex target = g_array_index(browsing->targets, DumpIndex, i);
        cJSON *item = json_append_object(values);
        add_text(item, "name", dump_spell_place(value));
        add_text(item, "value", dump_spell_value(value));
        if (target != DUMP_NONE) json_add_count(item, "id", target);
    }
    return object;
}

static cJSON *json_of_summary(const Browsing *browsing) {
    cJSON *summary = cJSON_CreateObject();
    add_text(summary, "explanation", browsing_sentence(browsing));
    if (browsing->selected != DUMP_NONE) cJSON_AddItemToObject(summary, "object", json_of_selected(browsing));
    cJSON *histogram = cJSON_AddArrayToObject(summary, "histogram");
    for (guint i = 0; i < browsing->histogram->len; i++) {
        const DumpClass *class = browsing->histogram->pdata[i];
        cJSON *row = json_append_object(histogram);
        cJSON_AddStringToObject(row, "name", class->name);
        json_add_count(row, "count", class->count);
        json_add_count(row, "bytes", class->shallow);
        json_add_count(row, "retained_bytes", class->retained);
    }
    return summary;
}

void json_write_dump(FILE *file, const Browsing *browsing) {
    const Dump *dump = browsing->dump;
    g_autofree char *summary = json_print(json_of_summary(browsing));
    summary[strlen(summary) - 1] = ','; /* for the closing brace */
    fprintf(file, "%s\"heap\":{\"dump\":{\"used\":%" PRIu64 ",\"live\":%" PRIu64 ",\"objects\":[", summary,
            dump->total_bytes, dump_retained(dump, DUMP_ROOTS));
    for (DumpIndex index = 1; index < dump->objects->len && !ferror(file); index++) {
        g_autofree char *object = json_print(json_of_object(dump, index));
        fprintf(file, "%s%s", index > 1 ? "," : "", object);
    }
    fputs("]}}}\n", file);
}
