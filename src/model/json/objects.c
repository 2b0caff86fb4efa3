/* The objects of a space. There may be millions, which would take gigabytes as a tree of cJSON; so cJSON
 * prints what all objects of a class have in common once, and the numbers are filled in between. */
#include "model/json/parts.h"
#include "model/library.h"
#include "model/reachability.h"

enum { SUMMARY_LENGTH = 200, ELEMENT_LIMIT = 100, BUFFER_SIZE = 64 * 1024 };

typedef struct {
    char *name;      /* in quotes */
    char **openings; /* of each field, up to its value */
    bool has_summaries;
} Pattern;

static Pattern *pattern_new(const ModelObject *object) {
    const ModelClass *class = object->class;
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){json_print(cJSON_CreateString(class->name)), g_new0(char *, class->fields->len + 1),
                         library_may_have_summary(object)};
    for (uint32_t i = 0; i < class->fields->len; i++) {
        const ModelField *field = class->fields->pdata[i];
        pattern->openings[i] = json_print(json_of_slot(model_field(object, field), field->name));
        strrchr(pattern->openings[i], ':')[1] = 0;
    }
    return pattern;
}

static void pattern_free(void *item) {
    Pattern *pattern = item;
    if (!pattern) return;
    g_free(pattern->name);
    g_strfreev(pattern->openings);
    g_free(pattern);
}

static void add_item(GString *out, const char *before, cJSON *item) {
    g_autofree char *text = json_print(item);
    g_string_append(g_string_append(out, before), text);
}

/* printf would take most of the time. */
static void add_number(GString *out, const char *before, int64_t number) {
    char digits[24], *end = digits + sizeof digits, *first = end;
    for (int64_t rest = ABS(number); rest || first == end; rest /= 10) *--first = (char)('0' + rest % 10);
    if (number < 0) *--first = '-';
    g_string_append_len(g_string_append(out, before), first, end - first);
}

static void add_value(GString *out, const char *before, Value value) {
    if (value.type == SLOT_INT)
        add_number(out, before, value_int(value));
    else if (value_object(value))
        add_number(out, before, json_object_number(value_object(value)));
    else if (value.type == SLOT_REF)
        g_string_append(g_string_append(out, before), "null");
    else
        add_item(out, before, json_of_value(value));
}

static void add_contents(GString *out, const ModelObject *object, const Pattern *pattern) {
    if (object->length >= 0) add_number(out, ",\"length\":", object->length);
    g_string_append(out, object->length >= 0 ? ",\"elements\":[" : ",\"fields\":[");
    for (int32_t i = 0; i < MIN(object->length, ELEMENT_LIMIT); i++)
        add_value(out, i ? "," : "", model_element(object, i));
    for (uint32_t i = 0; object->length < 0 && i < object->class->fields->len; i++) {
        const ModelField *field = object->class->fields->pdata[i];
        if (i) g_string_append_c(out, ',');
        add_value(out, pattern->openings[i], model_field(object, field));
        add_number(out, ",\"offset\":", field->offset);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static void add_object(GString *out, const Model *model, const ModelObject *object, const Pattern *pattern) {
    Reach reach = model_traced_reach(model, object);
    add_number(out, "{\"id\":", object->id);
    g_string_append(g_string_append(out, ",\"class\":"), pattern->name);
    add_number(out, ",\"size\":", (int64_t)object->size);
    add_number(out, ",\"age\":", object->age);
    g_string_append(g_string_append(out, ",\"reachable\":"), reach != REACH_GARBAGE      ? "true"
                                                             : model->heap.is_summarised ? "null"
                                                                                         : "false");
    if (reach == REACH_WEAK && !model->heap.is_summarised) g_string_append(out, ",\"weakly\":true");
    add_number(out, ",\"offset\":", (int64_t)object->offset);
    if (object->space == SPACE_OLD)
        g_string_append_c(
            g_string_append(g_string_append(out, ",\"placed\":\""), json_placement_name(object->placement)),
            '"');
    if (object->is_pooled) g_string_append(out, ",\"pooled\":true");
    if (object->hash) add_number(out, ",\"hash\":", object->hash);
    g_autofree char *summary = pattern->has_summaries ? library_summary(model, object, SUMMARY_LENGTH) : NULL;
    if (summary) add_item(out, ",\"summary\":", cJSON_CreateString(summary));
    add_contents(out, object, pattern);
    g_string_append_c(out, '}');
}

void json_write_objects(FILE *file, const Model *model, SpaceId space) {
    const GPtrArray *objects = model->heap.spaces[space].objects;
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(pattern_free);
    g_autoptr(GString) out = g_string_new("[");
    bool is_first = true;
    for (uint32_t i = 0; i < objects->len && !ferror(file); i++) {
        const ModelObject *object = objects->pdata[i];
        if (object->space != space) continue;
        if (!id_list_get(patterns, object->class->id))
            id_list_set(patterns, object->class->id, pattern_new(object));
        if (!is_first) g_string_append_c(out, ',');
        is_first = false;
        add_object(out, model, object, patterns->pdata[object->class->id]);
        if (out->len < BUFFER_SIZE) continue;
        fwrite(out->str, 1, out->len, file);
        g_string_truncate(out, 0);
    }
    fputs(g_string_append_c(out, ']')->str, file);
}
