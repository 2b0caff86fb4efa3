/* How values, objects, methods and sizes are written for people. Free each `char *` with g_free. */
#pragma once

#include "model/state/values.h"

/* As Java prints it: 30, 1.0E10, true, 'a', null. A reference is its object's number. Unset is "". */
char *spell_value(Value value);

/* "#12" for an object of the program, "#r12" for a runtime object, "null" for 0. */
char *spell_object_id(ObjectId id);

/* "User", or "int[3]" for an array. */
char *spell_object_type(const ModelObject *object);

/* For a sentence: a reference also says what it leads to, as in `#5 ("999")` or `#4 (User)`. */
char *spell_value_fully(const Model *model, Value value);

/* In double quotes with Java's escapes; what follows `max_characters` becomes an ellipsis. */
char *spell_quoted(const char *text, size_t max_characters);

/* "24 B", "2.75 KB", "7.9 MB". */
char *spell_size(uint64_t bytes);

/* The same, but in bytes if rounding would hide that it differs from `other`. */
char *spell_size_beside(uint64_t bytes, uint64_t other);

/* Adds a sentence to a text. Chinese has no space between two. */
void spell_sentence(GString *text, const char *sentence);

/* As a flag of `java` has it: "64m", "1280". */
char *spell_flag_size(uint64_t bytes);

/* Of WHOLE_SHARE: "0.25%", "4.2%", "98%". */
char *spell_share(uint32_t share);

/* "Old+128". */
char *spell_address(const Model *model, Address address);

/* A type of a descriptor, or a class's internal name, without its package: "String[]". */
char *spell_type(const char *descriptor);
char *spell_class_name(const char *internal_name);

/* What a constant-pool entry names: "User.id", "Frames.main(String[])". */
char *spell_member(MemberRef member);

/* "Frames.main(String[])". */
char *spell_method(const ModelMethod *method);

/* The same for a frame, except that the JDK's plumbing behind invokedynamic, method handles and lambdas is
 * named after what it does: "string concatenation". */
char *spell_frame(const ModelThread *thread, const ModelFrame *frame);

const char *spell_role(SpaceRole role);                     /* "Survivor" */
const char *spell_space(const Model *model, SpaceId space); /* "Eden", "S0" */
const char *spell_class_state(ClassState state);            /* "initialized", not yet translated */
const char *spell_thread_state(ThreadState state);          /* "RUNNABLE", as in Thread.State */
const char *spell_gc_phase(GcPhase phase);                  /* "Adjust pointers" */
char *spell_loader(const ModelLoader *loader);              /* "Application class loader", "Sandbox #3" */

/* Why an object lies in Old, in a few words: "promoted at age 3". NULL for one that is young. */
char *spell_placement(const ModelObject *object);

/* The summary line of HotSpot's log, but in a unit small enough for the heap. */
char *spell_log_line(const CollectedEvent *collected);

/* Whether the compiler has made up this name of a variable or a field, such as this$0. */
static inline bool name_is_synthetic(const char *name) {
    return name[0] == '$' || g_str_has_prefix(name, "this$");
}

/* ---- Call sites ---- */

/* What an invokedynamic instruction is for, which only its bootstrap method tells. */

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
