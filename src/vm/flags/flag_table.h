/* HotSpot's flags and java's other options, and what becomes of each here. The parser of the command line,
 * the VM, -XX:+PrintFlagsFinal and HotSpotDiagnosticMXBean all answer from this one table. */
#pragma once

#include "base/error.h"

typedef enum {
    HONOURED,
    STEERS_COMPILER, /* honoured, and so it needs mixed mode, which is java's default but not ours */
    CHOOSES_COLLECTOR,
    PRINTS,    /* honoured, and changes nothing but what the VM prints */
    NO_EFFECT, /* accepted, because it changes nothing that is shown */
    UNRECOGNIZED,
    /* To ignore the rest would mislead. A flag among them may only be set to the value that it has anyway. */
    REFUSED_COLLECTOR,
    REFUSED_HEAP_DUMP,
    REFUSED_LAYOUT,
    REFUSED_POLICY,
    REFUSED_COMPILER,
    REFUSED_REPORT,
    REFUSED_TOOL,
    REFUSED_MODULES,
    REFUSED_BEHAVIOUR,
} Treatment;

typedef enum {
    FLAG_BOOL,
    FLAG_INT,
    FLAG_UINT,
    FLAG_INTX,
    FLAG_UINTX,
    FLAG_UINT64,
    FLAG_SIZE,
    FLAG_DOUBLE,
    FLAG_TEXT,
    FLAG_TEXTS,
} FlagType;

typedef struct {
    const char *name;
    Treatment treatment;
    FlagType type;
    const char *initial;
    const char *kind; /* in HotSpot's words, such as "C2 product", "manageable" or "diagnostic" */
    struct {
        int64_t least, most; /* both 0 if only its type limits it */
    } range;
    /* Versions of the JDK, or 0. */
    int since, until, deprecated;
    struct {
        int since, until; /* it is gone, but still ignored with a warning */
    } obsolete;
} Flag;

enum { ANY_JDK };

size_t flag_count(void);
const Flag *flag_at(size_t index);
size_t flag_index(const Flag *flag);

/* NULL if no JDK has it. */
const Flag *flag_named(const char *name);
bool flag_is_in(const Flag *flag, int jdk);

/* The name in -XX:+Name, -XX:-Name or -XX:Name=value, to be freed with g_free. NULL for any other word. */
char *flag_name_in(const char *word);

/* A short option that stands for flags. */
typedef struct {
    const char *word;     /* the start of the option, if a value follows */
    const char *names[2]; /* the second may be NULL */
    const char *value;    /* NULL if it follows */
} Shorthand;

/* NULL for any other word. */
const Shorthand *shorthand_of(const char *word);

/* The flag that a word sets, or the first of two; or NULL. */
const Flag *flag_set_by(const char *word);

/* Of any option of java's that is written as one word. */
Treatment treatment_of(const char *word);

/* Says why a word is refused, or is unrecognized. Gives false. */
bool flag_refuse(const char *word, Treatment treatment, Error *error);
