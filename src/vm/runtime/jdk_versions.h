/* All the ways in which the class libraries of JDK 17, 21 and 25 differ in what they expect of a VM. The rest
 * of the VM asks here, and never compares a version number. */
#pragma once

#include "events/events.h"
#include "vm/types.h"

typedef struct {
    int version;
    bool has_thread_holder;      /* a Thread's group, priority and status are in a FieldHolder */
    bool links_with_index;       /* MethodHandleNatives is told the constant-pool index */
    bool has_facts_in_mirror;    /* Class has fields for its modifiers and for being primitive */
    bool has_flexible_main;      /* main may be an instance method, and may take no arguments */
    bool keeps_references_close; /* a class's references go first if the last inherited field is one */
    bool walks_with_frame_infos; /* StackWalker has an int mode, counts for indexes, and no MemberNames */
    bool names_missing_field;    /* NoSuchFieldError gives the field's class and type too */
    bool has_tanh_and_cbrt;      /* HotSpot has code of its own for these two of Math too */
    MarkLayout mark_layout;
    size_t archived_heap_size; /* of the ready-made objects that class data sharing puts into Old; measured */
    const char *protection_domain_field;
    const char *direct_buffer_constructor; /* the descriptor of the one that takes an address and a size */
} JdkVersion;

/* By the version of the JDK's own class files. NULL for a JDK that is not supported. */
const JdkVersion *jdk_version_of(uint16_t class_file_version);
uint16_t jdk_newest_class_file(const JdkVersion *jdk);

/* A field that HotSpot adds to one of the JDK's classes. */
typedef struct {
    const char *class_name, *name, *descriptor;
    int since, until;
} AddedField;

/* The next one for that class after `previous`, which is NULL at first. NULL if there are no more. */
const AddedField *jdk_next_added_field(const JdkVersion *jdk, const char *class_name,
                                       const AddedField *previous);
