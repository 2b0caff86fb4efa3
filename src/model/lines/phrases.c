#include "model/lines/phrases.h"

#include "model/state/library.h"
#include "model/state/spelling.h"

enum { TEXT_LENGTH = 40, MOST_ITEMS = 12, LIST_LENGTH = 56, MOST_NESTING = 2, MOST_FIELDS = 3 };

static bool is_box(const ModelObject *object) {
    return g_str_has_prefix(object->class->name, "java.lang.") && library_may_have_summary(object) &&
           model_field_value(object, "value").type != SLOT_UNSET &&
           model_field_value(object, "value").type != SLOT_REF;
}

static bool is_string(const ModelObject *object) {
    return g_str_equal(object->class->name, "java.lang.String");
}

bool object_is_plain_value(const ModelObject *object) {
    return is_string(object) || is_box(object) || model_class_extends(object->class, "java.lang.Enum");
}

/* The first public class or interface that says what such an object is for, or NULL. */
static const ModelClass *public_type(const ModelClass *class) {
    static const char *const markers[] = {"Object", "Serializable", "Cloneable", "RandomAccess", NULL};
    if (!class || g_strv_contains(markers, class->short_name)) return NULL;
    const ModelClass *found =
        class->access & ACC_PUBLIC && !g_str_has_prefix(class->short_name, "Abstract") ? class : NULL;
    for (uint32_t i = 0; !found && i < class->interface_count; i++)
        if (class->interfaces[i]->access & ACC_PUBLIC &&
            !g_strv_contains(markers, class->interfaces[i]->short_name))
            found = class->interfaces[i];
    return found ? found : public_type(class->super);
}

/* A program knows the library's inner classes only as a List, a Stream or an Iterator. */
static char *type_of(const ModelObject *object) {
    const ModelClass *known =
        object->class->is_user || object->length >= 0 ? NULL : public_type(object->class);
    return known ? g_strdelimit(g_strdup(known->short_name), "$", '.') : spell_object_type(object);
}

/* ---- What an object holds ---- */

static char *brief(const Model *model, Value value, int nesting);

static void append_brief(GString *out, const char *before, const Model *model, Value value, int nesting) {
    g_autofree char *text = brief(model, value, nesting);
    g_string_append_printf(out, "%s%s", before, text);
}

static int32_t item_count(const Model *model, const ModelObject *object) {
    return object->length >= 0 ? object->length : library_item_count(model, object);
}

/* As an array is written in the source, and as a collection prints itself. */
static char *spell_items(const Model *model, const ModelObject *object, int nesting) {
    g_autoptr(GArray) items = library_items(model, object, MOST_ITEMS);
    for (int32_t i = 0; i < MIN(object->length, MOST_ITEMS); i++)
        g_array_append_vals(items, &(LibraryItem){.value = model_element(object, i)}, 1);
    bool has_braces = object->length >= 0 || strstr(object->class->short_name, "Map") ||
                      (items->len && g_array_index(items, LibraryItem, 0).key.type);
    GString *out = g_string_new(has_braces ? "{" : "[");
    uint32_t shown = 0, count = (uint32_t)item_count(model, object);
    for (; shown < items->len && out->len < LIST_LENGTH; shown++) {
        const LibraryItem *item = &g_array_index(items, LibraryItem, shown);
        const char *comma = shown ? ", " : "";
        if (item->key.type) append_brief(out, comma, model, item->key, nesting - 1);
        append_brief(out, item->key.type ? "=" : comma, model, item->value, nesting - 1);
    }
    if (shown < count) g_string_append_printf(out, _(", … %u more"), count - shown);
    return g_string_free(g_string_append_c(out, has_braces ? '}' : ']'), false);
}

/* NULL unless it is an entry of one of the library's maps. */
static char *spell_entry(const Model *model, const ModelObject *object) {
    Value key = model_field_value(object, "key"), value = model_field_value(object, "value");
    if (object->class->is_user || !key.type || !value.type) return NULL;
    g_autofree char *left = brief(model, key, 0), *right = brief(model, value, 0);
    return g_strconcat(left, "=", right, NULL);
}

static bool links_to_its_kind(const ModelClass *class) {
    for (uint32_t i = 0; i < class->fields->len; i++) {
        const ModelField *field = class->fields->pdata[i];
        g_autofree char *own = g_strdelimit(g_strconcat("L", field->owner->name, ";", NULL), ".", '/');
        if (g_str_equal(field->descriptor + strspn(field->descriptor, "["), own)) return true;
    }
    return false;
}

/* The first fields that hold plain values. A node, or a thing with a name, is known by the first alone. NULL
 * if there are none. */
static char *spell_fields(const Model *model, const ModelObject *object, bool has_names) {
    g_autoptr(GString) out = g_string_new(NULL);
    const GPtrArray *fields = object->class->fields;
    for (uint32_t i = 0, count = 0; i < fields->len && count < MOST_FIELDS; i++) {
        const ModelField *field = fields->pdata[i];
        Value value = model_field(object, field);
        const ModelObject *target = model_object(model, value_object(value));
        if (!field->owner->is_user || field->access & ACC_SYNTHETIC || value.letter == 'Z' ||
            (value.type == SLOT_REF && !(target && object_is_plain_value(target))))
            continue;
        if (count == 0 && (links_to_its_kind(object->class) || (target && is_string(target))))
            return brief(model, value, 0);
        if (count++) g_string_append(out, ", ");
        if (has_names) g_string_append_printf(out, "%s = ", field->name);
        append_brief(out, "", model, value, 0);
    }
    return out->len ? g_strdup(out->str) : NULL;
}

/* ---- Phrases ---- */

static char *brief(const Model *model, Value value, int nesting) {
    const ModelObject *object = model_object(model, value_object(value));
    if (!object) return spell_value(value);
    if (object->class->is_hidden) return g_strdup("lambda");
    g_autofree char *summary = library_summary(model, object, TEXT_LENGTH), *type = type_of(object);
    if (summary && !model_class_extends(object->class, "java.lang.Throwable"))
        return g_steal_pointer(&summary);
    if (nesting > 0 && item_count(model, object) >= 0) return spell_items(model, object, nesting);
    g_autofree char *fields = spell_fields(model, object, false);
    if (!fields) return g_steal_pointer(&type);
    bool are_several = fields[0] != '"' && strstr(fields, ", ");
    return g_strdup_printf(are_several ? "%s(%s)" : "%s %s", type, fields);
}

char *phrase_briefly(const Model *model, Value value) {
    return brief(model, value, MOST_NESTING);
}

char *phrase_label(const Model *model, Value value) {
    return brief(model, value, 0);
}

static char *phrase_object(const Model *model, const ModelObject *object, bool is_new) {
    g_autofree char *type = type_of(object), *id = spell_object_id(object->id);
    g_autofree char *contents = library_summary(model, object, TEXT_LENGTH);
    if (object->class->is_hidden) return g_strdup(_("a lambda"));
    if (contents && !is_box(object) &&
        (object_is_plain_value(object) || model_mirrored_class(model, object)) && !is_new)
        return g_steal_pointer(&contents);
    if (item_count(model, object) == 0)
        return g_strdup_printf(is_new ? _("a new, empty %s") : _("the empty %s"), type);
    if (item_count(model, object) > 0) contents = spell_items(model, object, MOST_NESTING);
    if (!contents) contents = spell_entry(model, object);
    if (contents) return g_strdup_printf(is_new ? _("a new %s %s") : _("the %s %s"), type, contents);
    g_autofree char *fields = spell_fields(model, object, true);
    if (fields) return g_strdup_printf(is_new ? _("a new %s with %s") : _("the %s with %s"), type, fields);
    return is_new ? g_strdup_printf(_("a new %s"), type) : g_strdup_printf(_("the %s %s"), type, id);
}

char *phrase_value(const Model *model, Value value) {
    const ModelObject *object = model_object(model, value_object(value));
    return object ? phrase_object(model, object, false) : spell_value(value);
}

char *phrase_new_value(const Model *model, Value value) {
    const ModelObject *object = model_object(model, value_object(value));
    return object ? phrase_object(model, object, true) : spell_value(value);
}

/* ---- Methods ---- */

bool method_is_lambda(const ModelMethod *method) {
    return method->access & ACC_SYNTHETIC && strstr(method->name, "lambda$");
}

char *phrase_method(const ModelMethod *method) {
    if (g_str_equal(method->name, "<init>")) return g_strconcat("new ", method->owner->short_name, NULL);
    if (g_str_equal(method->name, "<clinit>")) return g_strconcat("static ", method->owner->short_name, NULL);
    return g_strdup(method_is_lambda(method) ? "lambda" : method->name);
}
