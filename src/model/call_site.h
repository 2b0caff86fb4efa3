/* What an invokedynamic instruction is for, which only its bootstrap method tells. */
#pragma once

#include "classfile/classfile.h"

typedef enum {
    CALL_SITE_CONCATENATION,
    CALL_SITE_LAMBDA,
    CALL_SITE_RECORD_METHOD,
    CALL_SITE_PATTERN_SWITCH,
    CALL_SITE_OTHER,
} CallSiteKind;

/* `index` is that of an InvokeDynamic entry. */
CallSiteKind call_site_kind(const ClassFile *file, uint16_t index);
MemberRef call_site_bootstrap(const ClassFile *file, uint16_t index);

/* The constant-pool entry of the bootstrap method's argument number `position`, or 0. */
uint16_t call_site_argument(const ClassFile *file, uint16_t index, uint16_t position);
