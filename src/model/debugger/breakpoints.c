#include "model/debugger/breakpoints.h"

#include "base/nearest.h"
#include "base/remote.h"
#include "classfile/modified_utf8.h"
#include "debug/evaluate.h"
#include "model/code/versions.h"
#include "model/debugger/line_diff.h"
#include "model/state/spelling.h"

static void breakpoint_clear(void *item) {
    Breakpoint *breakpoint = item;
    g_free(breakpoint->code);
    g_free(breakpoint->label);
    g_free(breakpoint->field);
    break_filter_unref(breakpoint->filter);
    g_strfreev(breakpoint->source);
}

Breakpoints *breakpoints_new(void) {
    Breakpoints *breakpoints = g_array_new(false, false, sizeof(Breakpoint));
    g_array_set_clear_func(breakpoints, breakpoint_clear);
    return breakpoints;
}

/* ---- Naming ---- */

char *source_path_of(const char *class_name, const ClassFile *file) {
    const char *dot = strrchr(class_name, '.');
    g_autofree char *package =
        g_strdelimit(g_strndup(class_name, dot ? (size_t)(dot + 1 - class_name) : 0), ".", '/');
    g_autofree char *name =
        file->source_file ? modified_utf8_to_utf8(file->source_file) : model_short_name(class_name);
    return g_strconcat(package, name, NULL);
}

static char *label_of_line(const char *source_path, uint32_t line) {
    const char *slash = strrchr(source_path, '/');
    return g_strdup_printf("%s:%u", slash ? slash + 1 : source_path, line);
}

static char *code_of_method(const ModelMethod *method) {
    return g_strconcat(method->owner->name, ".", method->name, method->descriptor, NULL);
}

static char *code_of_source(const SourceMethod *method) {
    g_autofree char *signature = g_strconcat(method->member->name, method->member->descriptor, NULL);
    g_autofree char *text = modified_utf8_to_utf8(signature);
    return g_strconcat(method->class_name, ".", text, NULL);
}

/* The bytes that hold a place. The object is 0 if it does not exist now. */
typedef struct {
    ObjectId object;
    uint64_t offset;
    const ModelField *field;
} Spot;

static Spot spot_of(const Model *model, Location place) {
    const ModelObject *object = model_object(model, place.object);
    const ModelClass *class = object ? object->class : model_class(model, place.class_id);
    if (!class) return (Spot){0};
    if (place.kind == LOCATION_ELEMENT)
        return (Spot){place.object, model_element_offset(class, place.index), NULL};
    const GPtrArray *fields = object ? class->fields : class->statics;
    for (uint32_t i = 0; i < fields->len; i++) {
        const ModelField *field = fields->pdata[i];
        if (field->offset == place.index)
            return (Spot){object ? object->id : class->mirror, field->offset, field};
    }
    return (Spot){0};
}

static char *label_of_place(const Model *model, Location place) {
    const ModelField *field = spot_of(model, place).field;
    if (field && place.kind == LOCATION_STATIC)
        return g_strconcat(field->owner->short_name, ".", field->name, NULL);
    g_autofree char *object = spell_object_id(place.object);
    return field ? g_strconcat(object, ".", field->name, NULL)
                 : g_strdup_printf("%s[%u]", object, place.index);
}

/* ---- The list ---- */

static int find(const Breakpoints *breakpoints, const Breakpoint *wanted) {
    for (uint32_t i = 0; i < breakpoints->len; i++) {
        const Breakpoint *known = breakpoint_at(breakpoints, i);
        if (known->kind == wanted->kind && known->number == wanted->number &&
            g_strcmp0(known->code, wanted->code) == 0 &&
            memcmp(&known->place, &wanted->place, sizeof known->place) == 0)
            return (int)i;
    }
    return -1;
}

/* Takes over its strings. */
static void toggle(Breakpoints *breakpoints, Breakpoint breakpoint) {
    int index = find(breakpoints, &breakpoint);
    if (index < 0) {
        g_array_append_val(breakpoints, breakpoint);
    } else {
        g_array_remove_index(breakpoints, (uint32_t)index);
        breakpoint_clear(&breakpoint);
    }
}

void breakpoints_toggle_source_line(Breakpoints *breakpoints, const char *source_path, uint32_t line) {
    toggle(breakpoints, (Breakpoint){BREAK_AT_LINE, g_strdup(source_path), line,
                                     .label = label_of_line(source_path, line)});
}

void breakpoints_toggle_line(Breakpoints *breakpoints, const ModelClass *class, uint32_t line) {
    g_autofree char *path = source_path_of(class->name, class->file);
    breakpoints_toggle_source_line(breakpoints, path, line);
}

static bool is_marked_instruction(const void *breakpoints, const ModelMethod *method, uint32_t pc) {
    return breakpoints_have_instruction(breakpoints, method, pc);
}

/* In optimised code it is the original instruction that gets the breakpoint. */
void breakpoints_toggle_instruction(Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc) {
    if (method->compiled) {
        SourceSpot spot = version_origin(method, pc);
        version_finds_covered(method, pc, is_marked_instruction, breakpoints, &spot);
        while (!model_method_code(method->compiled->scopes[spot.scope]) && spot.scope)
            spot = version_provenance(method)->scopes[spot.scope].call;
        method = method->compiled->scopes[spot.scope];
        pc = spot.at;
    }
    toggle(breakpoints,
           (Breakpoint){BREAK_AT_INSTRUCTION, code_of_method(method), pc,
                        .label = g_strdup_printf("%s.%s@%u", method->owner->short_name, method->name, pc)});
}

void breakpoints_toggle_watch(Breakpoints *breakpoints, const Model *model, Location place) {
    const ModelField *field = spot_of(model, place).field;
    toggle(breakpoints, (Breakpoint){BREAK_AT_WRITE, .place = place, .label = label_of_place(model, place),
                                     .field = field ? g_strdup(field->name) : NULL,
                                     .is_collectors = field && g_str_equal(field->owner->name,
                                                                           "java.lang.ref.Reference")});
}

void breakpoints_assign(Breakpoints *breakpoints, const Breakpoints *original) {
    if (breakpoints->len == original->len && breakpoints_hash(breakpoints) == breakpoints_hash(original))
        return;
    g_array_set_size(breakpoints, 0);
    for (uint32_t i = 0; i < original->len; i++) {
        Breakpoint copy = *breakpoint_at(original, i);
        copy.code = g_strdup(copy.code);
        copy.label = g_strdup(copy.label);
        copy.field = g_strdup(copy.field);
        copy.filter = break_filter_ref(copy.filter);
        copy.source = g_strdupv(copy.source);
        g_array_append_val(breakpoints, copy);
    }
}

void breakpoints_drop_watches(Breakpoints *breakpoints) {
    for (uint32_t i = breakpoints->len; i-- > 0;)
        if (breakpoint_at(breakpoints, i)->kind == BREAK_AT_WRITE) g_array_remove_index(breakpoints, i);
}

bool breakpoint_is_written_by(const Breakpoint *watch, const Model *model, const Event *write) {
    if (watch->kind != BREAK_AT_WRITE || (watch->place.object && watch->place.object != write->write.id))
        return false;
    Spot spot = spot_of(model, watch->place);
    return spot.object == write->write.id && spot.offset >= write->write.offset &&
           spot.offset < write->write.offset + write->tail.size;
}

guint breakpoints_hash(const Breakpoints *breakpoints) {
    guint hash = 0;
    for (uint32_t i = 0; i < breakpoints->len; i++)
        hash = 31 * hash + g_str_hash(breakpoint_at(breakpoints, i)->label) +
               g_direct_hash(breakpoint_at(breakpoints, i)->filter);
    return hash;
}

int breakpoints_find_line(const Breakpoints *breakpoints, const char *source_path, uint32_t line) {
    return find(breakpoints, &(Breakpoint){BREAK_AT_LINE, (char *)source_path, .number = line});
}

int breakpoints_find_instruction(const Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc) {
    for (uint32_t i = 0; i < breakpoints->len; i++) {
        const Breakpoint *breakpoint = breakpoint_at(breakpoints, i);
        if (breakpoint->kind == BREAK_AT_INSTRUCTION && breakpoint_lies_at(breakpoint, method, pc))
            return (int)i;
    }
    return -1;
}

bool breakpoints_have_instruction(const Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc) {
    return breakpoints_find_instruction(breakpoints, method, pc) >= 0;
}

bool breakpoints_have_watch(const Breakpoints *breakpoints, Location place) {
    return find(breakpoints, &(Breakpoint){BREAK_AT_WRITE, .place = place}) >= 0;
}

/* ---- For one that is on code ---- */

/* As in any debugger, a line is where the class file's table says that a piece of it starts. */
static bool starts_line(const Code *code, uint32_t pc, uint32_t line) {
    for (size_t i = 0; i < code->line_count; i++)
        if (code->lines[i].start_pc == pc && code->lines[i].line == line) return true;
    return false;
}

/* This is asked at every step, and spelling out the code is what takes time. */
static bool lies_in_source(const void *data, const SourceMethod *method, G_GNUC_UNUSED int32_t previous,
                           uint32_t pc) {
    const Breakpoint *breakpoint = data;
    bool is_line = breakpoint->kind == BREAK_AT_LINE;
    if (is_line ? !starts_line(method->member->code, pc, breakpoint->number) : pc != breakpoint->number)
        return false;
    g_autofree char *code =
        is_line ? source_path_of(method->class_name, method->file) : code_of_source(method);
    return g_str_equal(code, breakpoint->code);
}

static bool lies_in_original(const void *breakpoint, const ModelMethod *method, uint32_t pc) {
    const ClassFile *file = method->owner->file;
    return lies_in_source(
        breakpoint, &(SourceMethod){method->id, method->owner->name, file, &file->methods[method->index]}, 0,
        pc);
}

bool breakpoint_lies_at(const Breakpoint *breakpoint, const ModelMethod *method, uint32_t pc) {
    return method->compiled
               ? version_finds_covered(method, pc, lies_in_original, breakpoint, &(SourceSpot){0})
               : lies_in_original(breakpoint, method, pc);
}

static void breakpoint_free(void *breakpoint) {
    breakpoint_clear(breakpoint);
    g_free(breakpoint);
}

static void *copy_place(Message *message, void *data) {
    Breakpoint place = data ? *(Breakpoint *)data : (Breakpoint){0};
    MESSAGE_COPY(message, place);
    place.code = (char *)message_copy_text(message, place.code);
    return data ? data : breakpoint_location(&place).data;
}

CodeLocation breakpoint_location(const Breakpoint *breakpoint) {
    Breakpoint copy = {breakpoint->kind, g_strdup(breakpoint->code), .number = breakpoint->number};
    return (CodeLocation){lies_in_source, true, g_memdup2(&copy, sizeof copy), breakpoint_free, copy_place};
}

/* ---- Filters ---- */

/* An inner class knows what it has captured, and the fields of its outer classes, which may not be loaded. */
static bool may_know(const Model *model, const ModelClass *class, const Code *code, uint32_t pc,
                     const char *name) {
    g_autofree char *captured = g_strconcat("val$", name, NULL), *outer_name = g_strdup(class->file->name);
    if (g_str_equal(name, "this") || code_variable_named(code, pc, name)) return true;
    for (const ModelClass *outer = class; outer;) {
        if (model_field_named(outer, name) || model_field_named(outer, captured)) return true;
        char *dollar = strrchr(outer_name, '$');
        if (!dollar) return false;
        *dollar = 0;
        outer = model_class_named(&model->metaspace, class, outer_name);
    }
    return true;
}

typedef struct {
    const ModelClass *class;
    const Code *code;
    uint32_t pc;
} CodePlace;

/* Where it lies in the classes that are loaded. A line may be in several, as a lambda's is. */
static GArray *find_places(const Breakpoint *breakpoint, const Model *model) {
    GArray *places = g_array_new(false, false, sizeof(CodePlace));
    bool is_line = breakpoint->kind == BREAK_AT_LINE;
    for (ClassId id = 0; id < model->metaspace.classes->len; id++) {
        const ModelClass *class = model_class(model, id);
        for (uint16_t i = 0; class && class->file && i < class->file->method_count; i++) {
            SourceMethod method = {0, class->name, class->file, &class->file->methods[i]};
            const Code *code = method.member->code;
            for (uint32_t j = 0; code && j < (is_line ? code->line_count : 1); j++) {
                CodePlace place = {class, code, is_line ? code->lines[j].start_pc : breakpoint->number};
                if (lies_in_source(breakpoint, &method, 0, place.pc)) g_array_append_val(places, place);
            }
        }
    }
    return places;
}

static void consider_names(Nearest *nearest, CodePlace place) {
    const GPtrArray *lists[] = {place.class->fields, place.class->statics};
    for (uint32_t i = 0; i < place.code->variable_count; i++)
        if (code_variable_named(place.code, place.pc, place.code->variables[i].name))
            nearest_consider(nearest, place.code->variables[i].name);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (uint32_t j = 0; j < lists[i]->len; j++)
            nearest_consider(nearest, ((const ModelField *)lists[i]->pdata[j])->name);
}

/* Whether any of its places may know the name, or none is loaded yet. */
static bool check_name(const Breakpoint *breakpoint, const Model *model, const char *name, Error *error) {
    g_autoptr(GArray) places = find_places(breakpoint, model);
    Nearest nearest = {.typed = name};
    for (uint32_t i = 0; i < places->len; i++) {
        CodePlace place = g_array_index(places, CodePlace, i);
        if (may_know(model, place.class, place.code, place.pc, name)) return true;
        if (strlen(name) > 2) consider_names(&nearest, place);
    }
    if (places->len == 0) return true;
    return nearest.word ? error_set(error, _("There is no variable or field %s here. Did you mean %s?"), name,
                                    nearest.word)
                        : error_set(error, _("There is no variable or field %s here."), name);
}

static bool check_names(const Breakpoint *breakpoint, const Model *model, const Expr *expr, Error *error) {
    if (!expr) return true;
    if (expr->kind == EXPR_NAME) return check_name(breakpoint, model, expr->name, error);
    bool may_name_class =
        expr->kind == EXPR_FIELD && expr->left->kind == EXPR_NAME && !g_ascii_islower(*expr->left->name);
    return (may_name_class || check_names(breakpoint, model, expr->left, error)) &&
           check_names(breakpoint, model, expr->right, error) &&
           check_names(breakpoint, model, expr->otherwise, error);
}

bool breakpoint_has_code(const Breakpoint *breakpoint, const Model *model) {
    g_autoptr(GArray) places = find_places(breakpoint, model);
    return places->len > 0;
}

bool breakpoint_set_filter(Breakpoint *breakpoint, const Model *model, const char *condition,
                           const char *count, Error *error) {
    g_autoptr(BreakFilter) filter = break_filter_new(condition, count, error);
    if (!filter || !check_names(breakpoint, model, filter->condition, error)) return false;
    break_filter_unref(breakpoint->filter);
    breakpoint->filter = filter->condition || filter->wanted_hit ? g_steal_pointer(&filter) : NULL;
    return true;
}

char *breakpoint_spell(const Breakpoint *breakpoint) {
    const BreakFilter *filter = breakpoint->filter;
    GString *text = g_string_new(breakpoint->label);
    if (filter && filter->condition) g_string_append_printf(text, " if %s", filter->condition_text);
    if (filter && filter->wanted_hit)
        g_string_append_printf(text, " #%" PRIu64 "%s", filter->wanted_hit, filter->goes_on ? "+" : "");
    return g_string_free(text, false);
}

/* ---- Sources ---- */

void breakpoint_follow(Breakpoint *breakpoint, const char *const *lines) {
    const char *const *old = (const char *const *)breakpoint->source;
    if (old && g_strv_equal(old, lines)) return;
    if (old && breakpoint->number > 0) {
        breakpoint->number = (uint32_t)line_after_edit(old, lines, breakpoint->number - 1) + 1;
        g_free(breakpoint->label);
        breakpoint->label = label_of_line(breakpoint->code, breakpoint->number);
    }
    g_strfreev(breakpoint->source);
    breakpoint->source = g_strdupv((char **)lines);
}

void breakpoints_drop_doubles(Breakpoints *breakpoints) {
    for (uint32_t i = breakpoints->len; i-- > 0;)
        if (find(breakpoints, breakpoint_at(breakpoints, i)) != (int)i) g_array_remove_index(breakpoints, i);
}
