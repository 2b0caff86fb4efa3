#include "model/mixed/coverage.h"

#include "model/mixed/versions.h"
#include "optimiser/coverage.h"

typedef struct {
    const ModelMethod *version;
    InstructionTest *test;
    const void *context;
    SourceSpot *found;
    bool has_found;
} Finder;

static void try_spot(void *context, SourceSpot spot, G_GNUC_UNUSED int32_t previous) {
    Finder *finder = context;
    if (finder->has_found ||
        !finder->test(finder->context, finder->version->compiled->scopes[spot.scope], spot.at))
        return;
    finder->has_found = true;
    *finder->found = spot;
}

bool version_finds_covered(const ModelMethod *version, uint32_t pc, InstructionTest *test,
                           const void *context, SourceSpot *found) {
    const Provenance *provenance = version_provenance(version);
    g_autofree const Code **originals = g_new(const Code *, provenance->scope_count);
    for (uint32_t i = 0; i < provenance->scope_count; i++)
        originals[i] = model_method_code(version->compiled->scopes[i]);
    OptimisedCode optimised = {model_method_code(version), provenance, originals};
    Finder finder = {version, test, context, found, false};
    coverage_visit(&optimised, coverage_pc_above(optimised.code, pc), pc, try_spot, &finder);
    return finder.has_found;
}
