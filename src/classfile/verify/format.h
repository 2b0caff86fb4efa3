/* The rules of the class file format (JVMS 4.1 to 4.7) that parsing does not need, but running does. */
#pragma once

#include "classfile/classfile.h"

MUST_CHECK bool verify_format(const ClassFile *file, Error *error);

/* The pcs in a method's tables must begin instructions. Unreadable code is for the verifier to refuse. */
MUST_CHECK bool verify_code_tables(const ClassFile *file, const Member *method, Error *error);
