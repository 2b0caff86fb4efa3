/* Parent delegation is the library's own Java code. Watching the methods that do it turns a request for one
 * of the program's classes into steps: each loader that is asked, and each that comes back with nothing. */
#pragma once

#include "vm/types.h"

bool delegation_watches(const Method *method);

/* The top frame, of such a method, has just been pushed, or is about to be popped. */
void delegation_note_request(Thread *thread);
void delegation_note_answer(Thread *thread);
