/* Machine code in a sentence each, translated. */
#pragma once

#include "compiler/machine_listing.h"

typedef struct {
    const char *label, *help;
} NoteWords;

/* Not for NOTE_NONE. */
NoteWords glossary_note(MachineNote note);

/* For the text of an x86-64 instruction. */
const char *glossary_machine_instruction(const char *text);
