#include "replay/program/xml.h"

#include "replay/program/project.h"

typedef struct {
    Arena *arena;
    Xml *open, *closed; /* the innermost element, and its latest child if it has one */
    GString *text;
} Builder;

static void start_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *name,
                          G_GNUC_UNUSED const char **attributes, G_GNUC_UNUSED const char **values,
                          void *data, G_GNUC_UNUSED GError **error) {
    Builder *builder = data;
    Xml *element = ARENA_NEW(builder->arena, Xml, 1);
    *element = (Xml){arena_strdup(builder->arena, name), "", .parent = builder->open};
    *(builder->closed ? &builder->closed->next : &builder->open->first_child) = element;
    builder->open = element;
    builder->closed = NULL;
    g_string_truncate(builder->text, 0);
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *context, G_GNUC_UNUSED const char *name,
                        void *data, G_GNUC_UNUSED GError **error) {
    Builder *builder = data;
    builder->open->text = g_strstrip(arena_strdup(builder->arena, builder->text->str));
    builder->closed = builder->open;
    builder->open = builder->open->parent;
    g_string_truncate(builder->text, 0);
}

static void add_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length, void *data,
                     G_GNUC_UNUSED GError **error) {
    g_string_append_len(((Builder *)data)->text, text, (gssize)length);
}

const Xml *xml_read(const char *path, Arena *arena, Error *error) {
    static const GMarkupParser parser = {start_element, end_element, .text = add_text};
    g_autofree char *text = build_file_read(path, error);
    if (!text) return NULL;
    g_autoptr(GString) pending = g_string_new(NULL);
    Builder builder = {arena, ARENA_NEW(arena, Xml, 1), NULL, pending};
    const Xml *document = builder.open;
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &builder, NULL);
    g_autoptr(GError) failure = NULL;
    if (!g_markup_parse_context_parse(context, text, -1, &failure) ||
        !g_markup_parse_context_end_parse(context, &failure) || !document->first_child) {
        error_set(error, _("%s is not well-formed XML. %s"), path, failure ? failure->message : "");
        return NULL;
    }
    return document->first_child;
}

const Xml *xml_find(const Xml *element, const char *path) {
    while (element && *path) {
        size_t length = strcspn(path, "/");
        element = element->first_child;
        while (element && (strncmp(element->name, path, length) != 0 || element->name[length]))
            element = element->next;
        path += length + (path[length] == '/');
    }
    return element;
}

const Xml *xml_first_in(const Xml *element, const char *path) {
    element = xml_find(element, path);
    return element ? element->first_child : NULL;
}

const char *xml_text(const Xml *element, const char *path) {
    element = xml_find(element, path);
    return element && *element->text ? element->text : NULL;
}
