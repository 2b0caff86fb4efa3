/* What a lesson says, as plain text for the teacher: with the answers, the reasons and the notes. */
#pragma once

#include "lessons/script.h"

/* The opening, which needs no dry run, or a stop. */
void script_print_slide(const Script *script, size_t slide, FILE *out);

void script_print(const Script *script, FILE *out);
