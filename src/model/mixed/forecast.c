#include "model/mixed/forecast.h"

#include "classfile/modified_utf8.h"
#include "model/dispatch.h"
#include "optimiser/optimiser.h"

typedef struct {
    const Model *model;
    GArray *routines;    /* a Dispatch for each, by its number */
    const Member *empty; /* stands for the constructors that are known to do nothing */
} Survey;

static const ModelClass *class_of(const Survey *survey, Routine routine) {
    return g_array_index(survey->routines, Dispatch, routine.number).owner;
}

static const ModelClass *class_named(const Survey *survey, Routine routine, const char *name) {
    return model_class_named(&survey->model->metaspace, class_of(survey, routine), name);
}

static Routine routine_for(Survey *survey, Dispatch method) {
    uint32_t number = 0;
    while (number < survey->routines->len &&
           g_array_index(survey->routines, Dispatch, number).method != method.method)
        number++;
    if (number == survey->routines->len) g_array_append_val(survey->routines, method);
    return (Routine){number, method.owner->file, method.method};
}

/* ---- Calls ---- */

static bool is_empty_constructor(MemberRef reference) {
    static const char *const classes[] = {"java/lang/Object", "java/lang/Record", "java/lang/Number", NULL};
    return g_str_equal(reference.name, "<init>") && g_strv_contains(classes, reference.class_name);
}

static bool is_fixed(Dispatch resolved, Opcode opcode) {
    return opcode == OP_invokespecial || resolved.method->access & (ACC_PRIVATE | ACC_FINAL | ACC_STATIC) ||
           resolved.owner->access & ACC_FINAL;
}

/* Code is fit to be read once its class is linked, which verifies it. */
static CallTarget target_of(Survey *survey, Dispatch chosen) {
    if (!chosen.owner || !chosen.owner->is_user || chosen.owner->state == CLASS_LOADED ||
        chosen.owner->state == CLASS_FAILED)
        return (CallTarget){.kind = TARGET_UNSEEN};
    if (!chosen.method->code)
        return (CallTarget){.kind = chosen.method->access & ACC_NATIVE ? TARGET_NATIVE : TARGET_UNCERTAIN};
    const ModelCompiler *compiler = &survey->model->compiler;
    return (CallTarget){compiler->is_on && !compiler->cache.inlines ? TARGET_PINNED : TARGET_PROGRAM,
                        routine_for(survey, chosen)};
}

static CallTarget find_target(void *context, Routine caller, const Bytecode *call, ClassHandle receiver) {
    Survey *survey = context;
    if (call->opcode == OP_invokedynamic) return (CallTarget){.kind = TARGET_UNCERTAIN};
    MemberRef reference = classfile_member_ref(caller.file, call->index);
    if (is_empty_constructor(reference) && g_str_equal(reference.descriptor, "()V"))
        return target_of(survey, (Dispatch){class_of(survey, caller), survey->empty});

    const ModelClass *named = class_named(survey, caller, reference.class_name);
    Dispatch resolved = named ? dispatch_resolve(named, reference) : (Dispatch){0};
    if (!named ||
        (resolved.owner && (call->opcode == OP_invokestatic) != !!(resolved.method->access & ACC_STATIC)))
        return (CallTarget){.kind = TARGET_UNSEEN};
    if (resolved.owner && is_fixed(resolved, call->opcode)) return target_of(survey, resolved);
    if (receiver && call->opcode != OP_invokespecial)
        return target_of(survey, model_select_method(named, reference, receiver));
    return (CallTarget){.kind = resolved.owner ? TARGET_UNCERTAIN : TARGET_UNSEEN};
}

/* ---- Classes and fields ---- */

static ClassHandle find_class(void *context, Routine routine, const Bytecode *instruction) {
    if (instruction->opcode == OP_newarray)
        return class_named(context, routine, (char[]){'[', (char)instruction->value, '\0'});
    const char *name = routine.file->constants[instruction->index].text;
    if (instruction->opcode != OP_anewarray) return class_named(context, routine, name);
    g_autofree char *array = g_strdup_printf(*name == '[' ? "[%s" : "[L%s;", name);
    return class_named(context, routine, array);
}

static FieldHandle find_field(void *context, Routine routine, const Bytecode *instruction) {
    MemberRef reference = classfile_member_ref(routine.file, instruction->index);
    const ModelClass *named = class_named(context, routine, reference.class_name);
    g_autofree char *name = modified_utf8_to_utf8(reference.name);
    const ModelField *field = named ? model_field_named(named, name) : NULL;
    return field && *field->descriptor == *reference.descriptor ? field : NULL;
}

static bool is_assignable(G_GNUC_UNUSED void *context, ClassHandle class, ClassHandle target) {
    return model_class_is_a(class, target);
}

static bool has_finalizer(const ModelClass *class) {
    Dispatch found = dispatch_resolve(class, (MemberRef){NULL, "finalize", "()V"});
    return found.owner && found.method->code && found.method->code->bytes.size > 1;
}

static bool list_fields(G_GNUC_UNUSED void *context, ClassHandle handle, GArray *fields) {
    const ModelClass *class = handle;
    for (uint32_t i = 0; i < class->fields->len; i++) {
        const ModelField *field = class->fields->pdata[i];
        g_array_append_vals(fields, &(InstanceField){field, field->name, field->descriptor}, 1);
    }
    return !has_finalizer(class) && !model_class_extends(class, "java.lang.ref.Reference") &&
           !model_class_extends(class, "java.lang.Thread");
}

/* ---- The verdict ---- */

/* judge_allocation takes every optimisation to be on. */
static void heed_flags(const ModelCompiler *compiler, Forecast *forecast) {
    if (!compiler->is_on) return;
    if (!compiler->cache.does_escape_analysis)
        forecast->reason = REASON_ANALYSIS_OFF;
    else if (!compiler->cache.eliminates_allocations && forecast->reason == REASON_STAYS_LOCAL)
        forecast->reason = REASON_ELIMINATION_OFF;
}

bool forecast_allocation(const Model *model, const ModelMethod *method, uint32_t pc, Forecast *forecast) {
    Code just_return = {.max_locals = 1, .bytes = {(const uint8_t[]){OP_return}, 1}};
    Member empty = {.access = ACC_PUBLIC, .name = "nothing", .descriptor = "()V", .code = &just_return};
    g_autoptr(GArray) routines = g_array_new(false, false, sizeof(Dispatch));
    Survey survey = {model, routines, &empty};
    Surroundings surroundings = {&survey, find_target, find_class, find_field, is_assignable, list_fields};
    Routine routine =
        routine_for(&survey, (Dispatch){method->owner, &method->owner->file->methods[method->index]});

    EscapeVerdict verdict;
    if (!judge_allocation(&surroundings, routine, pc, &verdict)) return false;
    Dispatch decider = g_array_index(routines, Dispatch, verdict.decider.scope);
    *forecast = (Forecast){verdict.reason, decider.owner, decider.method, verdict.decider.at};
    heed_flags(&model->compiler, forecast);
    return true;
}
