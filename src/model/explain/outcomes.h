/* The words for what a search of all runs has found, for the command and the window alike. Free them with
 * g_free. */
#pragma once

#include "debug/outcomes.h"

/* "Deadlock" */
const char *finding_kind_name(FindingKind kind);
const char *finding_kind_help(FindingKind kind);

/* "3 outputs" */
char *finding_count_text(FindingKind kind, unsigned count);

/* The exception, or what is raced on. NULL for the other kinds. */
char *finding_subject(const SearchFinding *finding);

/* "Thread-0 waits at Main.java:12 for a lock that Thread-1 holds" */
char *thread_note_text(const ThreadNote *note);

/* For an output: what else there is to say of its run, or NULL. */
char *finding_remark(const SearchFinding *finding);

/* How far the search has come, or whether it was complete. */
char *outcomes_verdict(const Outcomes *outcomes);

/* A sentence for each thing that has been left out. Free them with g_strfreev. */
char **outcomes_caveats(const Outcomes *outcomes);
