#include "model/code/verdicts.h"

#include "classfile/modified_utf8.h"
#include "compiler/optimiser.h"
#include "model/classes/dispatch.h"
#include "model/code/listing.h"
#include "model/state/spelling.h"

static const char *const reasons[REASON_COUNT] = {
    [REASON_STAYS_LOCAL] =
        N_("No other method or thread can ever see the object, so its fields can be local slots."),
    [REASON_ELIMINATION_OFF] = N_("It is allocated all the same, because of -XX:-EliminateAllocations."),
    [REASON_LOCKED] =
        N_("It is allocated all the same: it is locked, and -XX:-EliminateLocks keeps the lock."),
    [REASON_TOO_LARGE] =
        N_("It is allocated all the same: it is too large, or its length is not a constant."),
    [REASON_NEEDED] = N_("It is allocated all the same: an index or a test needs a real object."),
    [REASON_MERGED] = N_("It is allocated all the same: one variable may hold either it or something else."),
    [REASON_CONTAINED] = N_("It is allocated all the same: it is stored in an object that is not replaced."),
    [REASON_PASSED] =
        N_("It is passed to a method that is not inlined. No other thread sees it, but it must exist."),
    [REASON_UNSEEN] = N_("Its class, or some code that gets it, was not ready yet, so the worst is assumed."),
    [REASON_PASSED_TO_UNCERTAIN] = N_("It is passed to a call whose target is not certain."),
    [REASON_PASSED_TO_NATIVE] = N_("It is passed to a native method, which cannot be looked into."),
    [REASON_PASSED_ON] = N_("It is passed to a method that is not inlined and may keep it."),
    [REASON_KNOWN_TO_JVM] =
        N_("The JVM itself keeps track of threads, references and objects with a finalizer."),
    [REASON_STORED_IN_HEAP] = N_("It is stored in an object that others can reach."),
    [REASON_THROWN] = N_("It is thrown."),
    [REASON_RETURNED] = N_("It is returned to the caller."),
    [REASON_STORED_IN_STATIC] = N_("It is stored in a static field, where any thread can reach it."),
    [REASON_ANALYSIS_OFF] = N_("With -XX:-DoEscapeAnalysis, every object is taken to escape."),
};

static const char *const refusals[REMARK_COUNT] = {
    [REMARK_INLINING_OFF] = N_("-XX:-Inline forbids it."),
    [REMARK_UNSEEN] = N_("The method's class was not ready yet when this code was optimised."),
    [REMARK_UNCERTAIN] = N_("Which method runs is only known when the call is made."),
    [REMARK_NATIVE] = N_("The method is part of the JVM, and has no bytecode to copy."),
    [REMARK_PINNED] = N_("The method needs a frame of its own."),
    [REMARK_TOO_LARGE] = N_("The method is too large, or its caller has grown too large."),
    [REMARK_TOO_DEEP] = N_("The call is recursive, or lies too deep within other inlined calls."),
    [REMARK_UNFIT] =
        N_("The method locks its class, has subroutines, or catches exceptions while operands wait."),
};

void verdict_clear(Verdict *verdict) {
    g_free(verdict->text);
}

/* Takes over the sentence. */
static void add_sentence(Verdict *verdict, char *sentence) {
    GString *text = g_string_new(verdict->text);
    spell_sentence(text, sentence);
    g_free(sentence);
    g_free(verdict->text);
    verdict->text = g_string_free(text, false);
}

/* ---- Allocations ---- */

static Verdict verdict_for(EscapeReason reason) {
    static const char *const titles[] = {N_("No escape"), N_("Escapes as an argument"),
                                         N_("Escapes globally")};
    return (Verdict){reason == REASON_ANALYSIS_OFF ? _("Not analysed") : _(titles[escape_of(reason)]),
                     g_strdup(_(reasons[reason]))};
}

static bool has_decider(EscapeReason reason) {
    return reason != REASON_STAYS_LOCAL && reason != REASON_ELIMINATION_OFF && reason != REASON_ANALYSIS_OFF;
}

static char *tell_decider(const ClassFile *file, const Code *code, uint32_t pc, const char *method) {
    if (!code) return g_strdup_printf(_("That is decided at pc %u of %s."), pc, method);
    g_auto(ListingLine) line = listing_line(file, code, pc);
    g_autofree char *instruction = g_strconcat(line.mnemonic, *line.comment ? " " : "", line.comment, NULL);
    return g_strdup_printf(_("That is decided by %s, at pc %u of %s."), instruction, pc, method);
}

static Verdict verdict_of_allocation(const ModelMethod *version, const JudgedAllocation *allocation) {
    Verdict verdict = verdict_for(allocation->verdict.reason);
    SourceSpot spot = allocation->verdict.decider;
    const ModelMethod *decider = version->compiled->scopes[spot.scope];
    g_autofree char *name = spell_method(decider);
    if (has_decider(allocation->verdict.reason))
        add_sentence(&verdict, tell_decider(decider->owner->file, model_method_code(decider), spot.at, name));
    if (allocation_is_replaced(allocation))
        add_sentence(&verdict, g_strdup(_("The optimised code does not allocate it.")));
    return verdict;
}

static Verdict foretell(const Model *model, const ModelMethod *method, uint32_t pc) {
    Forecast forecast;
    if (!forecast_allocation(model, method, pc, &forecast))
        return (Verdict){_("Not analysed"), g_strdup(_("The optimiser would leave this instruction alone."))};
    Verdict verdict =
        forecast.reason != REASON_UNSEEN
            ? verdict_for(forecast.reason)
            : (Verdict){_("No verdict yet"),
                        g_strdup(_("It depends on a class that is not loaded yet, or on code of the "
                                   "library, which only the optimiser reads."))};
    g_autofree char *name = spell_member(
        (MemberRef){forecast.class->file->name, forecast.method->name, forecast.method->descriptor});
    if (has_decider(forecast.reason))
        add_sentence(&verdict, tell_decider(forecast.class->file, forecast.method->code, forecast.pc, name));
    if (forecast.reason == REASON_STAYS_LOCAL)
        add_sentence(&verdict, g_strdup(model->compiler.is_on
                                            ? _("It is allocated until the method is optimised.")
                                            : _("The interpreter allocates it all the same: try -Xmixed.")));
    return verdict;
}

/* An object that leaves its method may yet stay within a caller into which that is inlined. */
static const ModelMethod *find_replacing_caller(const Model *model, const ModelMethod *method, uint32_t pc) {
    for (uint32_t i = 0; i < model->metaspace.compiled->len; i++) {
        const ModelMethod *caller = model->metaspace.compiled->pdata[i];
        const Provenance *provenance = version_provenance(caller);
        for (uint32_t j = 0; caller->compiled->is_stepped && j < provenance->allocation_count; j++) {
            SourceSpot spot = provenance->allocations[j].spot;
            if (spot.scope && spot.at == pc && caller->compiled->scopes[spot.scope] == method &&
                allocation_is_replaced(&provenance->allocations[j]))
                return caller;
        }
    }
    return NULL;
}

/* ---- Any instruction ---- */

Verdict verdict_of_version(const ModelMethod *version, SourceSpot spot) {
    const JudgedAllocation *allocation = version_allocation_at(version, spot);
    const OptimiserRemark *refusal = version_refusal_at(version, spot);
    if (allocation) return verdict_of_allocation(version, allocation);
    if (refusal) return (Verdict){_("Not inlined"), g_strdup(_(refusals[refusal->kind]))};

    Verdict verdict = {0};
    uint32_t scope = version_scope_of_call(version, spot);
    if (scope) {
        g_autofree char *callee = spell_method(version->compiled->scopes[scope]);
        verdict =
            (Verdict){_("Inlined"), g_strdup_printf(_("The code of %s stands in place of the call, so no "
                                                      "frame is pushed for it."),
                                                    callee)};
    }
    if (version_has_removed_lock(version, spot)) {
        if (!scope) verdict.title = _("Lock removed");
        add_sentence(&verdict, g_strdup(_("No other thread can ever see the object, so it is not locked.")));
    }
    return verdict;
}

static bool allocates(Opcode opcode) {
    return (opcode >= OP_new && opcode <= OP_anewarray) || opcode == OP_multianewarray;
}

Verdict verdict_at(const Model *model, const ModelMethod *method, uint32_t pc, const ModelMethod *version) {
    if (method->compiled) return verdict_of_version(method, version_origin(method, pc));
    Verdict verdict = version ? verdict_of_version(version, (SourceSpot){0, (uint16_t)pc}) : (Verdict){0};
    if (!allocates(bytecode_at(model_method_code(method), pc).opcode)) return verdict;
    if (!verdict.title) verdict = foretell(model, method, pc);
    const ModelMethod *caller = find_replacing_caller(model, method, pc);
    g_autofree char *name = caller ? spell_method(caller) : NULL;
    if (caller)
        add_sentence(&verdict,
                     g_strdup_printf(_("Where this method is inlined into %s, the object is replaced "
                                       "by its fields."),
                                     name));
    return verdict;
}

/* ---- Forecasts ---- */

typedef struct {
    const Model *model;
    GArray *methods;     /* a Dispatch for each, by its number */
    const Member *empty; /* stands for the constructors that are known to do nothing */
} Survey;

static const ModelClass *class_of(const Survey *survey, MethodRef method_ref) {
    return g_array_index(survey->methods, Dispatch, method_ref.number).owner;
}

static const ModelClass *class_named(const Survey *survey, MethodRef method_ref, const char *name) {
    return model_class_named(&survey->model->metaspace, class_of(survey, method_ref), name);
}

static MethodRef method_ref_for(Survey *survey, Dispatch method) {
    uint32_t number = 0;
    while (number < survey->methods->len &&
           g_array_index(survey->methods, Dispatch, number).method != method.method)
        number++;
    if (number == survey->methods->len) g_array_append_val(survey->methods, method);
    return (MethodRef){number, method.owner->file, method.method};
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
                        method_ref_for(survey, chosen)};
}

static CallTarget find_target(void *context, MethodRef caller, const Bytecode *call, ClassHandle receiver) {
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

static ClassHandle find_class(void *context, MethodRef method_ref, const Bytecode *instruction) {
    if (instruction->opcode == OP_newarray)
        return class_named(context, method_ref, (char[]){'[', (char)instruction->value, '\0'});
    const char *name = method_ref.file->constants[instruction->index].text;
    if (instruction->opcode != OP_anewarray) return class_named(context, method_ref, name);
    g_autofree char *array = g_strdup_printf(*name == '[' ? "[%s" : "[L%s;", name);
    return class_named(context, method_ref, array);
}

static FieldHandle find_field(void *context, MethodRef method_ref, const Bytecode *instruction) {
    MemberRef reference = classfile_member_ref(method_ref.file, instruction->index);
    const ModelClass *named = class_named(context, method_ref, reference.class_name);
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
    g_autoptr(GArray) methods = g_array_new(false, false, sizeof(Dispatch));
    Survey survey = {model, methods, &empty};
    CompilerEnvironment environment = {&survey,       find_target, find_class, find_field,
                                       is_assignable, list_fields, NULL};
    MethodRef method_ref =
        method_ref_for(&survey, (Dispatch){method->owner, &method->owner->file->methods[method->index]});

    EscapeVerdict verdict;
    if (!judge_allocation(&environment, method_ref, pc, &verdict)) return false;
    Dispatch decider = g_array_index(methods, Dispatch, verdict.decider.scope);
    *forecast = (Forecast){verdict.reason, decider.owner, decider.method, verdict.decider.at};
    heed_flags(&model->compiler, forecast);
    return true;
}
