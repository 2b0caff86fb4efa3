#include "vm/outside/journal_parts.h"

Journal *journal_new(void) {
    Journal *journal = g_new0(Journal, 1);
    choices_init(&journal->choices);
    journal->start_date = g_get_real_time() / 1000 * 1000000;
    return journal;
}

void journal_free(Journal *journal) {
    choices_clear(&journal->choices);
    g_free(journal);
}

size_t journal_size(Journal *journal) {
    return sizeof *journal;
}

void journal_choose(Journal *journal, uint64_t step, ThreadId thread) {
    choices_add(&journal->choices, (Choice){step, thread});
}
