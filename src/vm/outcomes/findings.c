#include "vm/outcomes/findings.h"

#include "classfile/modified_utf8.h"
#include "vm/heap/object.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/fields.h"
#include "vm/runtime/strings.h"
#include "vm/threads/monitor.h"

#define MOST_TEXT (32 * MB)

enum { LONGEST_PARTIAL_OUTPUT = 4000, MOST_THREAD_NOTES = 32 };

/* ---- Describing ---- */

/* NULL unless it is in the program. */
static char *place_of(const Method *method, uint32_t pc) {
    if (!method || !method->holder->is_user || !method->member->code) return NULL;
    int line = code_line_at(method->member->code, pc);
    const char *file = method->file->source_file;
    g_autofree char *class = class_java_name(method->holder);
    g_autofree char *place = file && line >= 0 ? g_strdup_printf("%s:%d", file, line)
                                               : g_strdup_printf("%s.%s", class, method->name);
    return modified_utf8_to_utf8(place);
}

static char *place_of_thread(const Thread *thread) {
    char *place = NULL;
    for (const Frame *frame = thread->frame; frame->method && !place; frame = frame->caller)
        place = place_of(frame->method, frame->ip ? frame->ip->pc : 0);
    return place;
}

static char *text_of(const Vm *vm, Ref string) {
    size_t count;
    g_autofree uint16_t *units = string ? string_units(vm, string, &count) : NULL;
    return string ? utf16_to_utf8(units, MIN(count, LONGEST_PARTIAL_OUTPUT)) : NULL;
}

SearchFinding *finding_of_exception(Thread *thread, Ref exception) {
    const Vm *vm = thread->vm;
    SearchFinding *finding = finding_new(FINDING_EXCEPTION);
    finding->class_name = class_java_name(class_of(vm, exception));
    finding->detail = text_of(vm, field_get(vm, exception, "detailMessage").ref);
    ThreadNote note = {.name = thread_name(thread), .doing = DOES_THROW};
    Ref backtrace = field_get(vm, exception, "backtrace").ref;
    for (int32_t i = 0; backtrace && !note.place && i < backtrace_depth(vm, backtrace); i++) {
        BacktraceFrame frame = backtrace_frame(vm, backtrace, i);
        note.place = place_of(frame.method, frame.pc);
    }
    g_array_append_val(finding->threads, note);
    return finding;
}

static const Thread *joined_by(const Thread *thread) {
    const Vm *vm = thread->vm;
    return class_is_assignable(class_of(vm, thread->contested), class_of(vm, thread->object)->ancestors[1])
               ? thread_of(vm, thread->contested)
               : NULL;
}

static const Thread *awaited_by(const Thread *thread) {
    const Vm *vm = thread->vm;
    Ref blocker = field_get(vm, thread->object, "parkBlocker").ref;
    switch (thread->awaited.kind) {
    case AWAITS_MONITOR: return monitor_owner(vm, thread->contested);
    case AWAITS_NOTIFY: return joined_by(thread);
    case AWAITS_UNPARK: return blocker ? synchronizer_owner(vm, blocker) : NULL;
    case AWAITS_CLASS: return vm->scheduler.by_id->pdata[thread->awaited.initializer];
    default: return NULL;
    }
}

static ThreadDoing doing_of(const Participant *participant, bool awaits_other) {
    const Thread *thread = participant->thread;
    if (participant->spin.length && thread->awaited.kind != AWAITS_MONITOR) return DOES_SPIN;
    if (thread_is_idle(thread)) return DOES_IDLE;
    switch (thread->awaited.kind) {
    case AWAITS_MONITOR: return DOES_LOCK;
    case AWAITS_NOTIFY: return awaits_other ? DOES_JOIN : DOES_WAIT;
    case AWAITS_UNPARK: return awaits_other ? DOES_LOCK : DOES_PARK;
    case AWAITS_CLASS: return DOES_AWAIT_CLASS;
    case AWAITS_TIME: return DOES_SLEEP;
    default: return DOES_RUN;
    }
}

/* A daemon that waits outside the program is only waiting for work. */
static SearchFinding *finding_of_threads(const Run *run, bool is_idle) {
    SearchFinding *finding =
        finding_new(run->end == RUN_STUCK && !is_idle ? FINDING_DEADLOCK : FINDING_ENDLESS);
    for (uint32_t i = 0; i < run->control->participants->len; i++) {
        const Participant *participant = control_participant(run->control, i);
        const Thread *thread = participant->thread;
        char *place = thread && thread->object ? place_of_thread(thread) : NULL;
        if (!place && (!thread || thread->is_daemon || thread->is_system)) continue;
        const Thread *other = awaited_by(thread);
        ThreadNote note = {thread_name(thread), doing_of(participant, other), place,
                           other ? thread_name(other) : NULL};
        if (run->end == RUN_CUT_OFF && (thread->timer || !other)) note.doing = DOES_RUN;
        if (note.doing == DOES_SPIN && !thread->is_daemon) finding->kind = FINDING_ENDLESS;
        g_array_append_val(finding->threads, note);
    }
    return finding;
}

static void add_access(SearchFinding *finding, const Vm *vm, const char *name, const ActionSite *site,
                       bool writes) {
    const Method *method = site->method ? vm->metaspace.methods->pdata[site->method] : NULL;
    ThreadNote note = {g_utf8_make_valid(name, -1), writes ? DOES_WRITE : DOES_READ,
                       place_of(method, site->pc), NULL};
    g_array_append_val(finding->threads, note);
}

static SearchFinding *finding_of_race(const Vm *vm, const Race *race) {
    SearchFinding *finding = finding_new(FINDING_RACE);
    finding->class_name = g_utf8_make_valid(race->class_name, -1);
    finding->detail = *race->field_name ? g_utf8_make_valid(race->field_name, -1) : NULL;
    add_access(finding, vm, race->thread_names[0], &race->event.first, race->event.first_writes);
    add_access(finding, vm, race->thread_names[1], &race->event.second, race->event.second_writes);
    return finding;
}

/* ---- Telling one from another ---- */

static gint compare_texts(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Which thread does what is left out, since a pool's threads take each other's places. */
static char *key_of_threads(const SearchFinding *finding) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < finding->threads->len; i++) {
        const ThreadNote *note = &g_array_index(finding->threads, ThreadNote, i);
        if (note->doing == DOES_JOIN) continue;
        bool has_place = note->place && note->doing != DOES_RUN;
        g_ptr_array_add(parts, g_strdup_printf("%d %s", note->doing, has_place ? note->place : ""));
    }
    g_ptr_array_sort(parts, compare_texts);
    GString *key = g_string_new(finding->class_name);
    for (guint i = 0; i < parts->len; i++)
        if (!i || !g_str_equal(parts->pdata[i], parts->pdata[i - 1]))
            g_string_append_printf(key, "\n%s", (char *)parts->pdata[i]);
    return g_string_free(key, false);
}

/* ---- Keeping ---- */

static bool has_failed(const Run *run) {
    return run->end != RUN_ENDED || run->uncaught->len;
}

static SearchFinding **find_entry(const Findings *findings, FindingKind kind, const char *key) {
    gpointer index;
    return g_hash_table_lookup_extended(findings->by_key[kind], key, NULL, &index)
               ? (SearchFinding **)&findings->outcomes->findings[kind]->pdata[GPOINTER_TO_UINT(index)]
               : NULL;
}

/* For an output, a run in which nothing else goes wrong is the better one however long it is. */
static bool is_wanted(const Findings *findings, FindingKind kind, const char *key, const Run *run) {
    SearchFinding **entry = find_entry(findings, kind, key);
    if (!entry) {
        bool is_full = findings->outcomes->findings[kind]->len == MOST_FINDINGS ||
                       (kind == FINDING_OUTPUT && findings->size > MOST_TEXT);
        findings->outcomes->meets[BOUND_LIST] |= is_full;
        return !is_full;
    }
    if (kind == FINDING_OUTPUT && (*entry)->has_failed != has_failed(run)) return (*entry)->has_failed;
    return run->control->decisions->len < (*entry)->decision_count;
}

/* Takes over the finding. True if it is new. */
static bool keep(Findings *findings, SearchFinding *finding, const char *key, const Run *run) {
    FindingKind kind = finding->kind;
    size_t length = kind == FINDING_OUTPUT ? run->output->len : MIN(run->output->len, LONGEST_PARTIAL_OUTPUT);
    finding->output = g_utf8_make_valid(run->output->str, (gssize)length);
    finding->schedule = schedule_text(findings->outcomes->memory_model, run->control->decisions);
    finding->decision_count = run->control->decisions->len;
    finding->exit_status = run->end == RUN_ENDED ? run->vm->end.exit_status : 0;
    finding->has_failed = has_failed(run);
    if (finding->threads->len > MOST_THREAD_NOTES) g_array_set_size(finding->threads, MOST_THREAD_NOTES);
    SearchFinding **entry = find_entry(findings, kind, key);
    if (entry) {
        finding_unref(*entry);
        *entry = finding;
        return false;
    }
    GPtrArray *list = findings->outcomes->findings[kind];
    g_hash_table_insert(findings->by_key[kind], g_strdup(key), GUINT_TO_POINTER(list->len));
    g_ptr_array_add(list, finding);
    findings->size += length + strlen(key) + strlen(finding->schedule);
    return true;
}

static bool offer_by_threads(Findings *findings, SearchFinding *finding, const Run *run) {
    g_autofree char *key = key_of_threads(finding);
    if (is_wanted(findings, finding->kind, key, run)) return keep(findings, finding, key, run);
    finding_unref(finding);
    return false;
}

static bool offer_output(Findings *findings, const Run *run) {
    g_autofree char *key = g_utf8_make_valid(run->output->str, (gssize)run->output->len);
    return is_wanted(findings, FINDING_OUTPUT, key, run) &&
           keep(findings, finding_new(FINDING_OUTPUT), key, run);
}

/* A field is listed once, whichever class has it. */
static bool offer_races(Findings *findings, const Run *run) {
    size_t count;
    const Race *races = memory_races(run->vm, &count);
    bool is_new = false;
    for (const Race *race = races; count && race < races + count; race++) {
        const char *key = *race->field_name ? race->field_name : race->class_name;
        if (is_wanted(findings, FINDING_RACE, key, run))
            is_new |= keep(findings, finding_of_race(run->vm, race), key, run);
    }
    return is_new;
}

bool findings_add_run(Findings *findings, const Run *run, bool is_telling) {
    Outcomes *outcomes = findings->outcomes;
    outcomes->run_count++;
    outcomes->has_read_clock |= run->control->has_read_clock;
    outcomes->has_waited_long |= run->control->has_waited_long;
    outcomes->meets[BOUND_VALUES] |= memory_has_cut_corners(run->vm);
    bool is_idle = run->end == RUN_STUCK && vm_has_only_idle_threads(run->vm),
         is_new = offer_races(findings, run);
    for (guint i = 0; i < run->uncaught->len; i++)
        is_new |= offer_by_threads(findings, g_atomic_rc_box_acquire(run->uncaught->pdata[i]), run);
    if (run->end == RUN_ENDED || is_idle) is_new |= offer_output(findings, run);
    if (run->end == RUN_STUCK || (run->end == RUN_CUT_OFF && is_telling))
        is_new |= offer_by_threads(findings, finding_of_threads(run, is_idle), run);
    return is_new;
}

Findings findings_new(Outcomes *outcomes) {
    Findings findings = {.outcomes = outcomes};
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        findings.by_key[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return findings;
}

void findings_clear(Findings *findings) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) g_hash_table_unref(findings->by_key[kind]);
}
