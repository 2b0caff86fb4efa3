#include "model/explain/outcomes.h"

const char *finding_kind_name(FindingKind kind) {
    static const char *const names[] = {
        [FINDING_OUTPUT] = N_("Prints"),     [FINDING_EXCEPTION] = N_("Uncaught"),
        [FINDING_DEADLOCK] = N_("Deadlock"), [FINDING_ENDLESS] = N_("No end"),
        [FINDING_RACE] = N_("Data race"),
    };
    return _(names[kind]);
}

const char *finding_kind_help(FindingKind kind) {
    static const char *const helps[] = {
        [FINDING_OUTPUT] = N_("One thing that the program can print, by the time that it ends."),
        [FINDING_EXCEPTION] =
            N_("In some order of the threads, this exception is thrown and nothing catches it."),
        [FINDING_DEADLOCK] = N_("In some order of the threads, each waits for something that none will do."),
        [FINDING_ENDLESS] = N_("In some order of the threads, the program does not end, or not in the time "
                               "that the search has."),
        [FINDING_RACE] =
            N_("Two threads use the same variable, one of them writes it, and nothing orders the two."),
    };
    return _(helps[kind]);
}

char *finding_count_text(FindingKind kind, unsigned count) {
    switch (kind) {
    case FINDING_OUTPUT: return g_strdup_printf(ngettext("%u output", "%u outputs", count), count);
    case FINDING_EXCEPTION:
        return g_strdup_printf(ngettext("%u uncaught exception", "%u uncaught exceptions", count), count);
    case FINDING_DEADLOCK: return g_strdup_printf(ngettext("%u deadlock", "%u deadlocks", count), count);
    case FINDING_ENDLESS:
        return g_strdup_printf(ngettext("%u run not seen to end", "%u runs not seen to end", count), count);
    default: return g_strdup_printf(ngettext("%u data race", "%u data races", count), count);
    }
}

char *finding_subject(const SearchFinding *finding) {
    if (finding->kind == FINDING_EXCEPTION)
        return g_strjoin(": ", finding->class_name, finding->detail, NULL);
    if (finding->kind != FINDING_RACE) return NULL;
    return finding->detail ? g_strjoin(".", finding->class_name, finding->detail, NULL)
                           : g_strdup_printf(_("an element of %s"), finding->class_name);
}

static char *deed_of(const ThreadNote *note) {
    const char *name = note->name, *other = note->other ? note->other : "?";
    switch (note->doing) {
    case DOES_READ: return g_strdup_printf(_("%s reads"), name);
    case DOES_WRITE: return g_strdup_printf(_("%s writes"), name);
    case DOES_THROW: return g_strdup_printf(_("%s throws it"), name);
    case DOES_LOCK: return g_strdup_printf(_("%s waits for a lock that %s holds"), name, other);
    case DOES_JOIN: return g_strdup_printf(_("%s waits for %s to end"), name, other);
    case DOES_AWAIT_CLASS: return g_strdup_printf(_("%s waits for a class that %s initialises"), name, other);
    case DOES_WAIT: return g_strdup_printf(_("%s waits to be notified"), name);
    case DOES_PARK: return g_strdup_printf(_("%s waits to be woken"), name);
    case DOES_SLEEP: return g_strdup_printf(_("%s sleeps for ever"), name);
    case DOES_IDLE:
        return g_strdup_printf(_("%s waits for more tasks, since nothing has shut it down"), name);
    case DOES_SPIN: return g_strdup_printf(_("%s loops for ever and sees no change"), name);
    default: return g_strdup_printf(_("%s still ran when the run was cut off"), name);
    }
}

char *thread_note_text(const ThreadNote *note) {
    g_autofree char *deed = deed_of(note);
    return note->place ? g_strdup_printf(C_("what a thread does, and where", "%s (%s)"), deed, note->place)
                       : g_steal_pointer(&deed);
}

char *finding_remark(const SearchFinding *finding) {
    if (finding->kind != FINDING_OUTPUT) return NULL;
    if (finding->exit_status) return g_strdup_printf(_("with exit status %d"), finding->exit_status);
    return finding->has_failed ? g_strdup(_("only in a run that also fails")) : NULL;
}

char *outcomes_verdict(const Outcomes *outcomes) {
    unsigned count = (unsigned)MIN(outcomes->run_count, UINT_MAX);
    g_autofree char *runs =
        g_strdup_printf(ngettext("%u run in %.1f s", "%u runs in %.1f s", count), count, outcomes->seconds);
    return g_strdup_printf(!outcomes->is_over ? _("Searching: %s so far.")
                           : outcomes_are_complete(outcomes)
                               ? _("The search is complete: %s.")
                               : _("The search is not complete, so there may be more: %s."),
                           runs);
}

static char *bound_text(const Outcomes *outcomes, SearchBound bound) {
    switch (bound) {
    case BOUND_TIME:
        return g_strdup_printf(
            _("Its %g s are up. Fewer threads, or fewer rounds of a loop, make fewer runs."),
            outcomes->most_seconds);
    case BOUND_USER: return g_strdup(_("You stopped it."));
    case BOUND_LENGTH:
        return g_strdup(_("Some runs are too long to be searched to their end, or have none."));
    case BOUND_THREADS:
        return g_strdup_printf(_("With more than %d threads, it only tries orders at random."),
                               MOST_SEARCHED_THREADS);
    case BOUND_LIST: return g_strdup(_("It has found more than it can list."));
    case BOUND_VALUES:
        return g_strdup(_("Some reads could have returned older values than were remembered."));
    default: return g_strdup(_("The program does not always do the same under the same schedule."));
    }
}

char **outcomes_caveats(const Outcomes *outcomes) {
    g_autoptr(GStrvBuilder) caveats = g_strv_builder_new();
    for (SearchBound bound = 0; bound < BOUND_COUNT; bound++) {
        g_autofree char *text = outcomes->meets[bound] ? bound_text(outcomes, bound) : NULL;
        if (text) g_strv_builder_add(caveats, text);
    }
    if (outcomes->memory_model == MEMORY_JAVA)
        g_strv_builder_add(caveats, _("Outcomes in which a read returns a write that has yet to happen (load "
                                      "buffering) are left out."));
    if (outcomes->has_waited_long)
        g_strv_builder_add(caveats, _("A timeout of a second or more expires only when all threads wait."));
    if (outcomes->has_read_clock)
        g_strv_builder_add(caveats,
                           _("The program reads the clock or draws random numbers. Other values of those "
                             "are not tried."));
    return g_strv_builder_end(caveats);
}
