/* Kotlin numbers the lines of inlined code from the end of the file on, and says in the SourceDebugExtension
 * attribute (JVMS 4.7.11, JSR 45) what they stand for. */
#pragma once

#include "classfile/classfile.h"

/* Gives each such line one that the class's source file has: its own, or else that of the inlined call. */
void source_map_apply(ClassFile *file);
