/* Probes of classes, and of what the compiler makes of their methods. */
#include "lessons/probes/probes.h"

#include "model/code/versions.h"

/* ---- Classes, their loaders and metaspace ---- */

static Finding ask_class(const Probed *probed) {
    static const char *const states[] = {N_("loaded"), N_("linked"), N_("initializing"), N_("initialized"),
                                         N_("failed")};
    return found_term(probed->class ? states[probed->class->state] : N_("not loaded"));
}

static Finding ask_loader(const Probed *probed) {
    return probed->class ? found_text(model_loader_name(probed->class->loader)) : found_term(N_("none"));
}

static Finding ask_copies(const Probed *probed) {
    const GPtrArray *classes = probed->model->metaspace.classes;
    int64_t count = 0;
    for (size_t i = 0; probed->class && i < classes->len; i++) {
        const ModelClass *class = classes->pdata[i];
        count += class && g_str_equal(class->name, probed->class->name);
    }
    return found_number(count);
}

static Finding ask_resolved(const Probed *probed) {
    const ModelClass *class = probed->class;
    int64_t count = 0;
    for (size_t i = 0; class && class->file && i < class->file->constant_count; i++)
        count += class->is_resolved[i];
    return found_number(count);
}

static Finding ask_methods(const Probed *probed) {
    return found_number(probed->class && probed->class->file ? probed->class->file->method_count : 0);
}

static Finding ask_asked(const Probed *probed) {
    const Model *model = probed->model;
    const ModelLoader *loader =
        model_is_at(model, EVENT_CLASS_STAGE) ? model_loader(model, model->current.class_stage.loader) : NULL;
    return loader ? found_text(model_loader_name(loader)) : found_term(N_("none"));
}

static Finding ask_metaspace(const Probed *probed) {
    return found_size(probed->model->metaspace.used);
}

/* ---- Mixed mode ---- */

static bool is_named(const ModelMethod *method, const char *name) {
    g_autofree char *own = g_strjoin(".", method->owner->short_name, method->name, NULL);
    return g_str_equal(own, name);
}

/* What the optimiser has last made of the method, or NULL. */
static const Provenance *provenance_of(const Probed *probed) {
    const GPtrArray *methods = probed->model->metaspace.compiled;
    for (size_t i = methods->len; i-- > 0;) {
        const ModelMethod *method = methods->pdata[i];
        if (is_named(method, probed->name)) return method->compiled->provenance;
    }
    return NULL;
}

static Finding ask_code(const Probed *probed) {
    return found_term(probed->frame->method->compiled ? N_("optimised code") : N_("original code"));
}

static Finding ask_calls(const Probed *probed) {
    const GArray *heat = probed->model->compiler.heat;
    for (size_t i = 0; i < heat->len; i++) {
        const HeatEvent *counts = &g_array_index(heat, HeatEvent, i);
        const ModelMethod *method = id_list_get(probed->model->metaspace.methods, counts->method);
        if (method && is_named(method, probed->name)) return found_number(counts->calls);
    }
    return found_number(0);
}

static Finding ask_inlined(const Probed *probed) {
    const Provenance *provenance = provenance_of(probed);
    return provenance ? found_number(provenance->scope_count - 1) : found_term(N_("not optimised"));
}

static Finding ask_escape(const Probed *probed) {
    static const char *const verdicts[] = {N_("no escape"), N_("escapes as an argument"),
                                           N_("escapes globally")};
    const Provenance *provenance = provenance_of(probed);
    if (!provenance) return found_term(N_("not optimised"));
    if (!provenance->allocation_count) return found_term(N_("none"));
    return found_term(verdicts[escape_of(provenance->allocations[0].verdict.reason)]);
}

static Finding ask_bets(const Probed *probed) {
    const Provenance *provenance = provenance_of(probed);
    return provenance ? found_number(provenance->guard_count) : found_term(N_("not optimised"));
}

static Finding ask_not_entrant(const Probed *probed) {
    const GPtrArray *versions = probed->model->metaspace.compiled;
    int64_t count = 0;
    for (size_t i = 0; i < versions->len; i++)
        count += is_named(versions->pdata[i], probed->name) &&
                 model_invalidation(probed->model, versions->pdata[i]);
    return found_number(count);
}

/* In the code on show. Checks and the like have a note, and do not count. */
static Finding ask_machine_code(const Probed *probed) {
    const ModelMethod *version = model_version_on_show(probed->model);
    g_auto(Arena) arena = {0};
    const MachineListing *code =
        version ? model_machine_listing(&probed->model->compiler, version->id, &arena) : NULL;
    if (!code) return found_term(N_("no machine code"));
    int64_t count = 0;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const ModelMethod *source =
            version->compiled->scopes[version_origin(version, code->instructions[i].pc).scope];
        count += !code->instructions[i].note && is_named(source, probed->name);
    }
    return found_number(count);
}

static Finding ask_register(const Probed *probed) {
    const Variable *variable = &probed->variable;
    const ModelFrame *frame =
        variable->place.kind == LOCATION_LOCAL ? &variable->thread->frames[variable->place.depth] : NULL;
    g_auto(Arena) arena = {0};
    const MachineListing *code =
        frame ? model_machine_listing(&probed->model->compiler, frame->method->id, &arena) : NULL;
    const char *place = code ? machine_place_of(code, frame->pc, variable->place.index) : NULL;
    return place ? found_text(g_strdup(place)) : found_term(N_("none"));
}

const ProbeKind class_probes[] = {
    {"class", ABOUT_CLASS, ask_class, N_("the state of the class %s")},
    {"loader", ABOUT_CLASS, ask_loader, N_("the loader of %s")},
    {"copies", ABOUT_CLASS, ask_copies, N_("the number of classes called %s")},
    {"resolved", ABOUT_CLASS, ask_resolved, N_("the number of resolved constants of %s")},
    {"methods", ABOUT_CLASS, ask_methods, N_("the number of methods of %s")},
    {"asked", ABOUT_RUN, ask_asked, N_("the loader that is asked")},
    {"metaspace", ABOUT_RUN, ask_metaspace, N_("the metaspace in use")},
    {"code", ABOUT_FRAME, ask_code, N_("the code that runs")},
    {"calls", ABOUT_METHOD, ask_calls, N_("the number of calls of %s")},
    {"inlined", ABOUT_METHOD, ask_inlined, N_("the number of calls inlined into %s")},
    {"escape", ABOUT_METHOD, ask_escape, N_("the verdict on the object of %s")},
    {"bets", ABOUT_METHOD, ask_bets, N_("the number of guards in %s")},
    {"not-entrant", ABOUT_METHOD, ask_not_entrant, N_("how often the code of %s was taken back")},
    {"machine-code", ABOUT_METHOD, ask_machine_code, N_("the number of machine instructions for %s")},
    {"register", ABOUT_VARIABLE, ask_register, N_("the register of %s")},
    {0},
};
