#include "model/mixed/verdicts.h"

#include "model/listing.h"
#include "model/mixed/forecast.h"
#include "model/spelling.h"

#include <glib/gi18n.h>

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
