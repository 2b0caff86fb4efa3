/* What a lesson can ask about mixed mode. */
#include "app/lesson/probes.h"
#include "base/language.h"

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

const ProbeKind compiler_probes[] = {
    {"code", ABOUT_FRAME, ask_code, N_("the code that runs")},
    {"calls", ABOUT_METHOD, ask_calls, N_("the number of calls of %s")},
    {"inlined", ABOUT_METHOD, ask_inlined, N_("the number of calls inlined into %s")},
    {"escape", ABOUT_METHOD, ask_escape, N_("the verdict on the object of %s")},
    {0},
};
