#include "vm/outside/journal_parts.h"

Journal *journal_new(void) {
    Journal *journal = g_new0(Journal, 1);
    call_log_init(&journal->calls);
    input_log_init(&journal->input);
    choices_init(&journal->choices);
    return journal;
}

void journal_free(Journal *journal) {
    choices_clear(&journal->choices);
    input_log_clear(&journal->input);
    call_log_clear(&journal->calls);
    g_free(journal);
}

size_t journal_size(Journal *journal) {
    return sizeof *journal + journal->calls.entries.memory + journal->calls.undo_notes.memory +
           journal->input.bytes.memory + journal->input.arrivals.memory;
}

void journal_choose(Journal *journal, uint64_t step, ThreadId thread) {
    call_log_branch(&journal->calls, step);
    input_log_branch(&journal->input, step);
    choices_add(&journal->choices, (Choice){step, thread});
}
