/* A family is classes whose objects lead on to more of their kind: by the declared types of their fields, or
 * by a cycle among the classes that the references show. Its objects are the nodes of lists, trees and
 * graphs. An array or a collection in which a node keeps its links is merged into that node. */
#include "classfile/reader.h"
#include "ui/views/objects/diagram.h"

enum { MOST_CLASSES = 64, ALPHABET = 26, MOST_ENDS = 2, MOST_MERGED_VALUES = 8 };

typedef uint64_t Classes; /* a bit for each Kin */

typedef struct {
    const ModelClass *class;
    Classes reached, kin;
    bool is_edge; /* its objects only say where a link leads, and at what cost */
    Family *family;
} Kin;

typedef struct {
    Diagram *diagram;
    Kin classes[MOST_CLASSES];
    uint32_t count;
    GHashTable *links; /* the ModelFields that hold them */
} Survey;

/* ---- Declarations ---- */

/* The type that the field or its elements are declared with, if objects of `class` are of it. */
static const ModelClass *recursive_type(const Model *model, const ModelClass *class,
                                        const ModelField *field) {
    const char *type = field->descriptor + (*field->descriptor == '[');
    if (*type != 'L') return NULL;
    g_autofree char *name = g_strndup(type + 1, strcspn(type + 1, ";"));
    const ModelClass *declared = model_class_named(&model->metaspace, field->owner, name);
    bool is_specific = declared && (declared->is_user || declared == field->owner);
    return is_specific && model_class_is_a(class, declared) ? declared : NULL;
}

/* As in List<Node> children. */
static bool has_itself_as_argument(const ModelField *field) {
    const ClassFile *file = field->owner->file;
    for (size_t i = 0; file && g_str_has_prefix(field->descriptor, "Ljava/util/") && i < file->field_count;
         i++) {
        if (!g_str_equal(file->fields[i].name, field->name)) continue;
        Reader reader = {classfile_attribute(file, file->fields[i].attributes, "Signature"), false};
        const char *signature = classfile_text(file, read_u2(&reader), CONSTANT_UTF8);
        const char *found = signature ? strstr(signature, file->name) : NULL;
        return found && found > signature && found[-1] == 'L' && strchr(";<", found[strlen(file->name)]) &&
               !strstr(field->descriptor, "/function/") && !strstr(field->descriptor, "Comparator");
    }
    return false;
}

bool field_is_recursive(const Model *model, const ModelClass *class, const ModelField *field) {
    return recursive_type(model, class, field) || has_itself_as_argument(field);
}

/* ---- Classes ---- */

/* NULL for a figure that is no plain object. */
static Kin *kin_of(Survey *survey, const Figure *figure) {
    const ModelClass *class = figure && figure->form == FORM_RECORD ? figure->object->class : NULL;
    if (!class || class->element || !(class->is_user || figure->is_opened)) return NULL;
    for (uint32_t i = 0; i < survey->count; i++)
        if (survey->classes[i].class == class) return &survey->classes[i];
    if (survey->count == MOST_CLASSES || library_kind(figure->object) != LIBRARY_OTHER) return NULL;
    survey->classes[survey->count] = (Kin){.class = class};
    return &survey->classes[survey->count++];
}

static Classes bit_of(const Survey *survey, const Kin *kin) {
    return kin ? (Classes)1 << (kin - survey->classes) : 0;
}

static bool is_private_container(const Figure *figure) {
    return figure && figure_is_container(figure) && figure->referrer_count == 1 && !figure->is_opened &&
           !figure->merged_into;
}

/* Where an edge object in one of the node's lists leads; NULL if it is none. */
static Figure *far_end(const Figure *node, const Figure *edge) {
    Figure *end = NULL;
    uint32_t ends = 0;
    if (!edge || edge->form != FORM_RECORD || edge->object->class == node->object->class) return NULL;
    FOR_EACH_ENTRY(entry, edge) {
        if (!entry->target) continue;
        if (entry->target->object->class != node->object->class || ++ends > MOST_ENDS) return NULL;
        if (entry->target != node) end = entry->target;
    }
    return end;
}

/* The classes that an entry leads to, at once or through a list of the figure's own. */
static Classes classes_behind(Survey *survey, const Figure *figure, const Entry *entry) {
    if (!is_private_container(entry->target)) return bit_of(survey, kin_of(survey, entry->target));
    Classes classes = 0;
    FOR_EACH_ENTRY(element, entry->target) {
        Kin *kin = kin_of(survey, element->target);
        const Figure *end = far_end(figure, element->target);
        if (kin && end) kin->is_edge = true;
        classes |= bit_of(survey, end ? kin_of(survey, end) : kin);
    }
    return classes;
}

static void note_declarations(Survey *survey, Kin *kin) {
    const Model *model = survey->diagram->model;
    for (uint32_t i = 0; i < kin->class->fields->len; i++) {
        ModelField *field = kin->class->fields->pdata[i];
        if (field->access & ACC_SYNTHETIC || !field_is_recursive(model, kin->class, field)) continue;
        const ModelClass *type = recursive_type(model, kin->class, field);
        g_hash_table_add(survey->links, field);
        for (Kin *other = survey->classes; other < survey->classes + survey->count; other++) {
            if (!model_class_is_a(other->class, type ? type : field->owner)) continue;
            kin->reached |= bit_of(survey, other);
            other->reached |= bit_of(survey, kin);
        }
    }
}

/* Two classes are kin if each leads to the other. */
static void find_kin(Survey *survey) {
    Kin *classes = survey->classes, *end = classes + survey->count;
    for (Kin *through = classes; through < end; through++)
        for (Kin *kin = classes; kin < end; kin++)
            if (kin->reached & bit_of(survey, through)) kin->reached |= through->reached;
    for (Kin *kin = classes; kin < end; kin++) {
        for (Kin *other = classes; other < end; other++) {
            if (!(kin->reached & bit_of(survey, other)) || !(other->reached & bit_of(survey, kin))) continue;
            kin->kin |= bit_of(survey, other);
            if (other < kin) kin->family = other->family;
            if (other < kin) kin->family->has_several_classes |= kin->class->is_user;
        }
        if (!kin->kin || kin->family) continue;
        kin->family = ARENA_NEW(&survey->diagram->arena, Family, 1);
        g_ptr_array_add(survey->diagram->families, kin->family);
    }
}

/* ---- Nodes ---- */

static const char *edge_label(const Diagram *diagram, const Figure *edge) {
    const char *label = NULL;
    FOR_EACH_ENTRY(entry, edge) {
        const char *text = entry->target ? NULL : value_text(diagram, entry->value);
        if (text) label = label ? format(diagram->scene, "%s, %s", label, text) : text;
    }
    return label;
}

/* A place for each letter is as good as certain to stand for that letter. */
static const char *element_label(const Diagram *diagram, const Figure *list, const Entry *element) {
    if (element->key.type != SLOT_UNSET) return value_text(diagram, element->key);
    if (list->object->length < 0) return NULL;
    return list->object->length == ALPHABET ? format(diagram->scene, "%c", 'a' + element->index)
                                            : format(diagram->scene, "%d", element->index);
}

static bool holds_only_links(const Figure *node, const Figure *list) {
    FOR_EACH_ENTRY(element, list) {
        bool is_link =
            element->target && (element->target->family == node->family || far_end(node, element->target));
        if (!is_link && element->value.bits) return false;
    }
    return true;
}

static void merge_list(Diagram *diagram, Figure *node, const Entry *field, GArray *entries) {
    Figure *list = field->target;
    list->merged_into = node;
    FOR_EACH_ENTRY(element, list) {
        if (element->kind == ENTRY_GAP) continue;
        Entry link = *element;
        link.kind = ENTRY_FORWARD;
        link.field = field->field;
        if (link.target) link.label = element_label(diagram, list, element);
        if (link.target && link.target->family != node->family) {
            link.label = edge_label(diagram, link.target);
            link.target->merged_into = node;
            link.via = link.target;
            link.target = far_end(node, link.target);
        }
        g_array_append_val(entries, link);
    }
}

bool entry_has_few_values(const Entry *field) {
    const Figure *list = field->target;
    if (!is_private_container(list) || list->form != FORM_ROW || list->entry_count > MOST_MERGED_VALUES)
        return false;
    FOR_EACH_ENTRY(element, list)
        if (element->target) return false;
    return true;
}

void entry_merge_values(Figure *owner, Entry *field) {
    field->target->merged_into = owner;
    field->kind = ENTRY_VALUE;
    field->via = g_steal_pointer(&field->target);
    field->laid_target = NULL;
}

static void make_node(Survey *survey, Figure *node) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    FOR_EACH_ENTRY(entry, node) {
        bool is_link = g_hash_table_contains(survey->links, entry->field);
        bool is_list = is_link && (*entry->field->descriptor == '[' || has_itself_as_argument(entry->field));
        if (is_link && is_private_container(entry->target) && holds_only_links(node, entry->target)) {
            merge_list(survey->diagram, node, entry, entries);
        } else if (!is_list || entry->value.bits) {
            if (is_link && (entry->target ? entry->target->family == node->family : !entry->value.bits))
                entry->kind = ENTRY_FORWARD;
            if (!is_link && entry_has_few_values(entry)) entry_merge_values(node, entry);
            g_array_append_val(entries, *entry);
        }
        node->family->has_lists |=
            is_list || (is_link && entry->target && entry->target->merged_into == node);
    }
    node->entry_count = entries->len;
    if (entries->len)
        node->entries = arena_copy(&survey->diagram->arena, entries->data, entries->len * sizeof(Entry));
}

static void survey_classes(Survey *survey) {
    FOR_EACH_FIGURE(figure, survey->diagram) {
        Kin *kin = kin_of(survey, figure);
        if (kin)
            FOR_EACH_ENTRY(entry, figure) kin->reached |= classes_behind(survey, figure, entry);
    }
    for (Kin *kin = survey->classes; kin < survey->classes + survey->count; kin++)
        note_declarations(survey, kin);
    for (Kin *kin = survey->classes; kin < survey->classes + survey->count; kin++)
        if (kin->is_edge) kin->reached = 0;
    find_kin(survey);
}

void diagram_find_families(Diagram *diagram) {
    g_autoptr(GHashTable) links = g_hash_table_new(NULL, NULL);
    Survey survey = {diagram, .links = links};
    survey_classes(&survey);
    FOR_EACH_FIGURE(figure, diagram) {
        const Kin *kin = kin_of(&survey, figure);
        if (!kin) continue;
        figure->family = kin->family;
        if (kin->family && !kin->family->first) kin->family->first = figure;
        FOR_EACH_ENTRY(entry, figure) {
            if (classes_behind(&survey, figure, entry) & kin->kin)
                g_hash_table_add(links, (void *)entry->field);
            if (kin->is_edge && entry->target) entry->kind = ENTRY_NAMED;
        }
    }
    FOR_EACH_FIGURE(figure, diagram)
        if (figure->family) make_node(&survey, figure);
    FOR_EACH_FIGURE(figure, diagram) {
        if (figure->family) figure->form = FORM_NODE;
        FOR_EACH_ENTRY(entry, figure) entry->laid_target = entry->target;
    }
}
