#include "vm/outside/journal_parts.h"

#include "vm/outside/host_files.h"

Journal *journal_new(void) {
    return journal_new_with(&(FileAccess){0});
}

Journal *journal_new_with(const FileAccess *access) {
    Journal *journal = g_new0(Journal, 1);
    FileSystem *files = host_files_without_waiting();
    if (access->writes_to_memory || access->folder) {
        journal->overlay = overlay_new(files, access);
        files = overlay_files(journal->overlay);
    } else if (access->twins) {
        files = twin_runs_real_files(access->twins, files);
    }
    call_log_init(&journal->calls, files);
    input_log_init(&journal->input);
    choices_init(&journal->choices);
    return journal;
}

void journal_free(Journal *journal) {
    choices_clear(&journal->choices);
    input_log_clear(&journal->input);
    FileSystem *files = journal->calls.descriptors.system;
    call_log_clear(&journal->calls);
    files->free(files);
    g_free(journal);
}

void journal_expose(Journal *journal, const char *path, bool is_trusted) {
    overlay_expose(journal->overlay, path, is_trusted);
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
