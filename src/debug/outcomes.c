#include "debug/outcomes.h"

static void clear_thread_note(gpointer data) {
    ThreadNote *note = data;
    g_free(note->name);
    g_free(note->place);
    g_free(note->other);
}

SearchFinding *finding_new(FindingKind kind) {
    SearchFinding *finding = g_atomic_rc_box_new0(SearchFinding);
    finding->kind = kind;
    finding->threads = g_array_new(false, false, sizeof(ThreadNote));
    g_array_set_clear_func(finding->threads, clear_thread_note);
    return finding;
}

static void clear_finding(gpointer data) {
    SearchFinding *finding = data;
    g_free(finding->schedule);
    g_free(finding->output);
    g_free(finding->class_name);
    g_free(finding->detail);
    g_array_unref(finding->threads);
}

void finding_unref(gpointer finding) {
    g_atomic_rc_box_release_full(finding, clear_finding);
}

static gpointer share_finding(gconstpointer finding, G_GNUC_UNUSED gpointer unused) {
    return g_atomic_rc_box_acquire((gpointer)finding);
}

Outcomes *outcomes_new(MemoryModelId memory_model, double most_seconds) {
    Outcomes *outcomes = g_new(Outcomes, 1);
    *outcomes = (Outcomes){.memory_model = memory_model, .most_seconds = most_seconds};
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        outcomes->findings[kind] = g_ptr_array_new_with_free_func(finding_unref);
    return outcomes;
}

Outcomes *outcomes_copy(const Outcomes *outcomes) {
    Outcomes *copy = g_memdup2(outcomes, sizeof *outcomes);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        copy->findings[kind] = g_ptr_array_copy(outcomes->findings[kind], share_finding, NULL);
    return copy;
}

void outcomes_free(Outcomes *outcomes) {
    if (!outcomes) return;
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) g_ptr_array_unref(outcomes->findings[kind]);
    g_free(outcomes);
}

bool outcomes_are_complete(const Outcomes *outcomes) {
    for (SearchBound bound = 0; bound < BOUND_COUNT; bound++)
        if (outcomes->meets[bound]) return false;
    return outcomes->is_over;
}
