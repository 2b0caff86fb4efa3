/* The young collection copies what is alive in Eden and From to To, or promotes it to Old. */
#pragma once

#include "vm/types.h"

/* To must be empty. False if some object fitted nowhere: it then stays where it is, nothing is emptied, and a
 * full collection has to follow. */
bool young_collect(Thread *thread);
