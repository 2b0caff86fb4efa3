#include "model/debugger/breakpoints.h"

#include "classfile/modified_utf8.h"
#include "model/code/access.h"
#include "model/code/versions.h"
#include "model/state/spelling.h"

static void breakpoint_clear(void *item) {
    Breakpoint *breakpoint = item;
    g_free(breakpoint->code);
    g_free(breakpoint->label);
    g_free(breakpoint->field);
}

Breakpoints *breakpoints_new(void) {
    Breakpoints *breakpoints = g_array_new(false, false, sizeof(Breakpoint));
    g_array_set_clear_func(breakpoints, breakpoint_clear);
    return breakpoints;
}

/* ---- Naming ---- */

static char *file_name_of(const char *class_name, const ClassFile *file) {
    return file->source_file ? modified_utf8_to_utf8(file->source_file) : model_short_name(class_name);
}

static char *code_of_file(const char *class_name, const ClassFile *file) {
    const char *dot = strrchr(class_name, '.');
    g_autofree char *name = file_name_of(class_name, file);
    return g_strdup_printf("%.*s/%s", dot ? (int)(dot - class_name) : 0, class_name, name);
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

void breakpoints_toggle_line(Breakpoints *breakpoints, const ModelClass *class, uint32_t line) {
    g_autofree char *file = file_name_of(class->name, class->file);
    toggle(breakpoints, (Breakpoint){BREAK_AT_LINE, code_of_file(class->name, class->file), line,
                                     .label = g_strdup_printf("%s:%u", file, line)});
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

void breakpoints_drop_watches(Breakpoints *breakpoints) {
    for (uint32_t i = breakpoints->len; i-- > 0;)
        if (breakpoint_at(breakpoints, i)->kind == BREAK_AT_WRITE) g_array_remove_index(breakpoints, i);
}

guint breakpoints_hash(const Breakpoints *breakpoints) {
    guint hash = 0;
    for (uint32_t i = 0; i < breakpoints->len; i++)
        hash = 31 * hash + g_str_hash(breakpoint_at(breakpoints, i)->label);
    return hash;
}

/* This is asked at every step, and spelling out the code is what takes time. */
static bool has_any(const Breakpoints *breakpoints, BreakKind kind, uint32_t number) {
    for (uint32_t i = 0; i < breakpoints->len; i++)
        if (breakpoint_at(breakpoints, i)->kind == kind && breakpoint_at(breakpoints, i)->number == number)
            return true;
    return false;
}

/* Takes over `code`. */
static bool has_code(const Breakpoints *breakpoints, BreakKind kind, char *code, uint32_t number) {
    bool has = find(breakpoints, &(Breakpoint){kind, code, .number = number}) >= 0;
    g_free(code);
    return has;
}

bool breakpoints_have_line(const Breakpoints *breakpoints, const ModelClass *class, uint32_t line) {
    return has_any(breakpoints, BREAK_AT_LINE, line) &&
           has_code(breakpoints, BREAK_AT_LINE, code_of_file(class->name, class->file), line);
}

bool breakpoints_have_instruction(const Breakpoints *breakpoints, const ModelMethod *method, uint32_t pc) {
    if (method->compiled)
        return breakpoints->len &&
               version_finds_covered(method, pc, is_marked_instruction, breakpoints, &(SourceSpot){0});
    return has_any(breakpoints, BREAK_AT_INSTRUCTION, pc) &&
           has_code(breakpoints, BREAK_AT_INSTRUCTION, code_of_method(method), pc);
}

bool breakpoints_have_watch(const Breakpoints *breakpoints, Location place) {
    return find(breakpoints, &(Breakpoint){BREAK_AT_WRITE, .place = place}) >= 0;
}

/* ---- Looking out ---- */

void lookout_see(void *context, const Model *model, const Event *event) {
    Lookout *lookout = context;
    if (model->phase == MODEL_KEYFRAME) return;
    for (uint32_t i = 0; event->type == EVENT_WRITE && i < lookout->breakpoints->len; i++) {
        const Breakpoint *watch = breakpoint_at(lookout->breakpoints, i);
        if (watch->kind != BREAK_AT_WRITE || (watch->place.object && watch->place.object != event->write.id))
            continue;
        Spot spot = spot_of(model, watch->place);
        lookout->has_seen_write |= spot.object == event->write.id && spot.offset >= event->write.offset &&
                                   spot.offset < event->write.offset + event->tail.size;
    }
}

/* As in any debugger, a line is where the class file's table says that a piece of it starts. */
static bool starts_marked_line(const void *context, const ModelMethod *method, uint32_t pc) {
    const Breakpoints *breakpoints = context;
    if (method->compiled)
        return breakpoints->len &&
               version_finds_covered(method, pc, starts_marked_line, breakpoints, &(SourceSpot){0});
    const Code *code = model_method_code(method);
    for (size_t i = 0; i < code->line_count; i++)
        if (code->lines[i].start_pc == pc &&
            breakpoints_have_line(breakpoints, method->owner, code->lines[i].line))
            return true;
    return false;
}

static bool writes_watched_place(const Breakpoints *breakpoints, const Model *model, Opcode opcode) {
    bool stores =
        opcode == OP_putfield || opcode == OP_putstatic || (opcode >= OP_iastore && opcode <= OP_sastore);
    return stores && has_any(breakpoints, BREAK_AT_WRITE, 0) &&
           breakpoints_have_watch(breakpoints, model_next_access(model).place);
}

bool lookout_stops_here(void *context, const Model *model) {
    Lookout *lookout = context;
    const Breakpoints *breakpoints = lookout->breakpoints;
    bool was_written = lookout->has_seen_write && !lookout->is_write_foreseen;
    lookout->has_seen_write = lookout->is_write_foreseen = false;
    if (!model_is_at(model, EVENT_INSTRUCTION)) return was_written;

    const ModelFrame *frame = model_top_frame(model_current_thread(model));
    const Code *code = model_method_code(frame->method);
    lookout->is_write_foreseen = writes_watched_place(breakpoints, model, code->bytes.data[frame->pc]);
    return was_written || lookout->is_write_foreseen ||
           starts_marked_line(breakpoints, frame->method, frame->pc) ||
           breakpoints_have_instruction(breakpoints, frame->method, frame->pc);
}

/* ---- Having the VM look out ---- */

static bool is_marked(const void *breakpoints, const SourceMethod *method, G_GNUC_UNUSED int32_t previous,
                      uint32_t pc) {
    const Code *code = method->member->code;
    for (size_t i = 0; i < code->line_count; i++) {
        uint32_t line = code->lines[i].line;
        if (code->lines[i].start_pc == pc && has_any(breakpoints, BREAK_AT_LINE, line) &&
            has_code(breakpoints, BREAK_AT_LINE, code_of_file(method->class_name, method->file), line))
            return true;
    }
    return has_any(breakpoints, BREAK_AT_INSTRUCTION, pc) &&
           has_code(breakpoints, BREAK_AT_INSTRUCTION, code_of_source(method), pc);
}

bool lookout_add_stops(const Lookout *lookout, StopRequest *request) {
    if (lookout->has_seen_write || lookout->is_write_foreseen) return false;
    Breakpoints *in_code = breakpoints_new(); /* the list itself may change meanwhile */
    CodeLocation location = {is_marked, true, in_code, (GDestroyNotify)g_array_unref};
    g_ptr_array_add(request->counters, hit_counter_new(location, 1));
    for (uint32_t i = 0; i < lookout->breakpoints->len; i++) {
        const Breakpoint *one = breakpoint_at(lookout->breakpoints, i);
        if (one->is_collectors) return false;
        if (one->kind == BREAK_AT_WRITE) {
            Watchpoint watchpoint = {one->place.object, one->place.class_id, one->place.index,
                                     g_strdup(one->field)};
            g_array_append_val(request->watchpoints, watchpoint);
        } else {
            toggle(in_code, (Breakpoint){one->kind, g_strdup(one->code), .number = one->number});
        }
    }
    return true;
}
