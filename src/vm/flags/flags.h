/* The value of every flag in one run, read from java's options as HotSpot reads them. */
#pragma once

#include "vm/flags/flag_table.h"

typedef enum {
    ORIGIN_DEFAULT,
    ORIGIN_COMMAND_LINE,
    ORIGIN_ENVIRONMENT,
    ORIGIN_ERGONOMIC,
    ORIGIN_MANAGEMENT,
} FlagOrigin;

typedef struct {
    uint64_t number; /* a switch too; a negative one in two's complement */
    double real;
    const char *text;
    FlagOrigin origin;
    bool is_given; /* by an option, whatever has become of it since */
} FlagValue;

typedef enum { EXECUTION_UNSAID, EXECUTION_INTERPRETED, EXECUTION_MIXED, EXECUTION_COMPILED } Execution;

typedef struct {
    int jdk;
    Execution execution;   /* -Xint, -Xmixed or -Xcomp */
    const char *collector; /* the flag that chooses one, or NULL */
    bool enables_preview;
    GString *warnings; /* HotSpot's, as lines for stderr */
    GString *report;   /* what the flags ask to have printed at the start */
    GStringChunk *texts;
    FlagValue values[]; /* by flag_index */
} Flags;

/* `words` are java's options, and `from_environment` those among them that a variable holds; either may be
 * NULL. `jdk` may be ANY_JDK. NULL if a word is wrong or refused. */
MUST_CHECK Flags *flags_read(char *const *words, char *const *from_environment, int jdk, Error *error);
void flags_free(Flags *flags);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flags, flags_free)

/* These take the name of a flag in the table. */
const FlagValue *flags_value(const Flags *flags, const char *name);
bool flags_is_on(const Flags *flags, const char *name);
uint64_t flags_number(const Flags *flags, const char *name);

/* Gives a flag the value that the VM has chosen, if that is news. */
void flags_choose(Flags *flags, const char *name, uint64_t number);

/* The same for a default that depends on the collector. A given value stays. */
void flags_set_default(Flags *flags, const char *name, uint64_t number);

/* Changes a flag while the program runs. False if the command line would not take that value. */
MUST_CHECK bool flags_manage(Flags *flags, const Flag *flag, const char *text);

/* Whether the run's JDK has the flag, and it is not locked. */
bool flags_offer(const Flags *flags, const Flag *flag);

/* Add to the report, if they are asked for: -XX:+PrintCommandLineFlags, and -XX:+PrintFlagsFinal. */
void flags_report_changed(Flags *flags);
void flags_report_all(Flags *flags);

/* A whole number as HotSpot takes one: decimal or after 0x, with or without k, m, g or t. */
MUST_CHECK bool flags_parse_number(const char *text, uint64_t *number);

/* Says that `word` has no valid size. Gives false. */
bool flags_refuse_size(const char *word, Error *error);
