/* Between the options and the window's form for the heap. The form's values go through the parser of the
 * command line, so they mean the same and are refused in the same words. */
#pragma once

#include "replay/program/program.h"
#include "ui/state/heap_form.h"

/* Fills the form with the flags as they were written, and opens it. */
void heap_flags_open(HeapForm *form, const RunOptions *options);

/* Works out what follows from the form's values. `program` is as for java_command_line. */
void heap_flags_judge(HeapForm *form, const RunOptions *options, const Program *program);

/* Replaces the options' heap, the text of their flags and their list of flags, which is not freed. The form
 * must have no problem. */
void heap_flags_apply(const HeapForm *form, RunOptions *options);
