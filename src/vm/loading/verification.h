/* Runs the verifier over a class that is not the JDK's, and loads the classes that it asks about. */
#pragma once

#include "vm/types.h"

MUST_CHECK bool class_verify(Thread *thread, Class *class);
