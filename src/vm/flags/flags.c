#include "vm/flags/flags.h"

#define WARNING "OpenJDK 64-Bit Server VM warning: "

enum { NEVER_OLD_ENOUGH = 16, PERCENT = 100 };

static FlagValue *value_of(Flags *flags, const char *name) {
    const Flag *flag = flag_named(name);
    g_assert(flag);
    return &flags->values[flag_index(flag)];
}

const FlagValue *flags_value(const Flags *flags, const char *name) {
    return value_of((Flags *)flags, name);
}

bool flags_is_on(const Flags *flags, const char *name) {
    return flags_number(flags, name);
}

uint64_t flags_number(const Flags *flags, const char *name) {
    return flags_value(flags, name)->number;
}

void flags_choose(Flags *flags, const char *name, uint64_t number) {
    FlagValue *value = value_of(flags, name);
    if (value->origin == ORIGIN_DEFAULT || value->number != number) value->origin = ORIGIN_ERGONOMIC;
    value->number = number;
}

void flags_set_default(Flags *flags, const char *name, uint64_t number) {
    if (!value_of(flags, name)->is_given) value_of(flags, name)->number = number;
}

/* The flag that has to be set before this one may be, or NULL. */
static const char *missing_key(const Flags *flags, const Flag *flag) {
    const char *key = strstr(flag->kind, "diagnostic")     ? "UnlockDiagnosticVMOptions"
                      : strstr(flag->kind, "experimental") ? "UnlockExperimentalVMOptions"
                                                           : NULL;
    return key && !flags_is_on(flags, key) ? key : NULL;
}

bool flags_offer(const Flags *flags, const Flag *flag) {
    return flag_is_in(flag, flags->jdk) && !missing_key(flags, flag);
}

/* ---- Values ---- */

bool flags_parse_number(const char *text, uint64_t *number) {
    static const char units[] = "kmgt";
    char *end;
    errno = 0;
    uint64_t count = g_ascii_strtoull(text, &end, g_ascii_strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    const char *unit = *end ? strchr(units, g_ascii_tolower(*end)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    *number = count << shift;
    return g_ascii_isdigit(*text) && errno == 0 && !end[unit ? 1 : 0] && count <= UINT64_MAX >> shift;
}

bool flags_refuse_size(const char *word, Error *error) {
    return error_set_usage(
        error, _("%s has no valid size. Write a whole number of bytes, or add k, m or g, as in 64m."), word);
}

static bool is_signed(const Flag *flag) {
    return flag->type == FLAG_INT || flag->type == FLAG_INTX;
}

static int64_t least_of(const Flag *flag) {
    if (flag->range.most || !is_signed(flag)) return flag->range.least;
    return flag->type == FLAG_INT ? INT32_MIN : -INT64_MAX;
}

static uint64_t most_of(const Flag *flag) {
    if (flag->range.most) return (uint64_t)flag->range.most;
    if (is_signed(flag)) return flag->type == FLAG_INT ? INT32_MAX : INT64_MAX;
    return flag->type == FLAG_UINT ? UINT32_MAX : UINT64_MAX;
}

static bool parse_integer(const Flag *flag, const char *text, uint64_t *number) {
    int64_t least = least_of(flag);
    if (*text != '-')
        return flags_parse_number(text, number) && *number >= (uint64_t)MAX(least, 0) &&
               *number <= most_of(flag);
    if (least >= 0 || !flags_parse_number(text + 1, number) || *number > (uint64_t)-least) return false;
    *number = 0 - *number;
    return true;
}

static bool parse_real(const Flag *flag, const char *text, double *real) {
    char *end;
    *real = g_ascii_strtod(text, &end);
    return *text && !*end && isfinite(*real) &&
           (!flag->range.most || (*real >= (double)flag->range.least && *real <= (double)flag->range.most));
}

static bool parse_value(const Flag *flag, const char *text, FlagValue *value) {
    switch (flag->type) {
    case FLAG_BOOL: value->number = g_str_equal(text, "true"); return true;
    case FLAG_DOUBLE: return parse_real(flag, text, &value->real);
    case FLAG_TEXT:
    case FLAG_TEXTS: value->text = text; return true;
    default: return parse_integer(flag, text, &value->number);
    }
}

static bool refuse_value(const Flag *flag, const char *word, const char *text, Error *error) {
    if (flag->type == FLAG_SIZE || flag->type == FLAG_UINT64) return flags_refuse_size(word, error);
    g_autofree char *name = g_strconcat("-XX:", flag->name, NULL);
    if (flag->type == FLAG_DOUBLE)
        return error_set_usage(error, _("%s needs a number from %g to %g, not '%s'."), name,
                               (double)least_of(flag), (double)most_of(flag), text);
    g_autofree char *least = g_strdup_printf("%" PRId64, least_of(flag));
    g_autofree char *most = g_strdup_printf("%" PRIu64, most_of(flag));
    return error_set_usage(error, _("%s needs a whole number from %s to %s, not '%s'."), name, least, most,
                           text);
}

/* An option that is being read. */
typedef struct {
    const char *word;
    FlagOrigin origin;
} Source;

static bool set_flag(Flags *flags, const Flag *flag, const char *text, Source source, Error *error) {
    FlagValue *value = &flags->values[flag_index(flag)];
    FlagValue given = {.origin = source.origin, .is_given = true};
    if (!parse_value(flag, g_string_chunk_insert(flags->texts, text), &given))
        return refuse_value(flag, source.word, text, error);
    bool is_same =
        given.number == value->number && given.real == value->real && g_strcmp0(given.text, value->text) == 0;
    if (flag->treatment > UNRECOGNIZED && !is_same) return flag_refuse(source.word, flag->treatment, error);
    *value = given;
    return true;
}

bool flags_manage(Flags *flags, const Flag *flag, const char *text) {
    g_auto(Error) error = {0};
    return set_flag(flags, flag, text, (Source){flag->name, ORIGIN_MANAGEMENT}, &error);
}

/* ---- Reports, in HotSpot's columns ---- */

static char *spell_value(const Flag *flag, const FlagValue *value) {
    switch (flag->type) {
    case FLAG_BOOL: return g_strdup(value->number ? "true" : "false");
    case FLAG_DOUBLE: return g_strdup_printf("%f", value->real);
    case FLAG_TEXT:
    case FLAG_TEXTS: return g_strdup(value->text);
    default:
        return is_signed(flag) ? g_strdup_printf("%" PRId64, (int64_t)value->number)
                               : g_strdup_printf("%" PRIu64, value->number);
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp((*(const Flag *const *)left)->name, (*(const Flag *const *)right)->name);
}

static GPtrArray *offered_by_name(const Flags *flags) {
    GPtrArray *offered = g_ptr_array_new();
    for (size_t i = 0; i < flag_count(); i++)
        if (flags_offer(flags, flag_at(i))) g_ptr_array_add(offered, (gpointer)flag_at(i));
    g_ptr_array_sort(offered, compare_names);
    return offered;
}

void flags_report_changed(Flags *flags) {
    if (!flags_is_on(flags, "PrintCommandLineFlags")) return;
    g_autoptr(GPtrArray) offered = offered_by_name(flags);
    for (guint i = 0; i < offered->len; i++) {
        const Flag *flag = offered->pdata[i];
        const FlagValue *value = &flags->values[flag_index(flag)];
        if (value->origin == ORIGIN_DEFAULT) continue;
        g_autofree char *text = spell_value(flag, value);
        if (flag->type == FLAG_BOOL)
            g_string_append_printf(flags->report, "-XX:%c%s ", value->number ? '+' : '-', flag->name);
        else
            g_string_append_printf(flags->report, "-XX:%s=%s ", flag->name, text);
    }
    g_string_append_c(flags->report, '\n');
}

static void report_table(Flags *flags) {
    static const char *const types[] = {"bool",     "int",    "uint",   "intx",  "uintx",
                                        "uint64_t", "size_t", "double", "ccstr", "ccstrlist"};
    static const char *const origins[] = {"default", "command line", "environment", "ergonomic",
                                          "management"};
    g_string_append(flags->report, "[Global flags]\n");
    g_autoptr(GPtrArray) offered = offered_by_name(flags);
    for (guint i = 0; i < offered->len; i++) {
        const Flag *flag = offered->pdata[i];
        const FlagValue *value = &flags->values[flag_index(flag)];
        g_autofree char *text = spell_value(flag, value), *kind = g_strdup_printf("{%s}", flag->kind);
        bool is_overruled = value->is_given && value->origin == ORIGIN_ERGONOMIC;
        g_string_append_printf(flags->report, "%9s %-39s  = %-30s %20s {%s%s}\n", types[flag->type],
                               flag->name, text, kind, is_overruled ? "command line, " : "",
                               origins[value->origin]);
    }
}

void flags_report_all(Flags *flags) {
    if (flags_is_on(flags, "PrintFlagsFinal")) report_table(flags);
}

/* ---- Options ---- */

/* -Xss is in bytes where its flag is in K, and -Xminf is a fraction where its flag is a percentage. */
static char *value_of_shorthand(const Shorthand *shorthand, const char *word, Error *error) {
    if (shorthand->value) return g_strdup(shorthand->value);
    const char *text = word + strlen(shorthand->word);
    if (g_str_has_suffix(shorthand->word, "f")) {
        char *end;
        double fraction = g_ascii_strtod(text, &end);
        if (*text && !*end && fraction >= 0 && fraction <= 1)
            return g_strdup_printf("%d", (int)(fraction * PERCENT));
        error_set_usage(error, _("%s needs a number from %g to %g, not '%s'."), shorthand->word, 0.0, 1.0,
                        text);
        return NULL;
    }
    uint64_t size;
    if (!flags_parse_number(text, &size) || size > INT64_MAX || (!size && g_str_has_prefix(word, "-Xmn"))) {
        flags_refuse_size(word, error);
        return NULL;
    }
    return g_strdup_printf("%" PRIu64, g_str_has_prefix(word, "-Xss") ? (size + KB - 1) / KB : size);
}

static bool read_shorthand(Flags *flags, const Shorthand *shorthand, Source source, Error *error) {
    g_autofree char *text = value_of_shorthand(shorthand, source.word, error);
    const Flag *first = flag_named(shorthand->names[0]), *second = flag_named(shorthand->names[1]);
    return text && set_flag(flags, first, text, source, error) &&
           (!second || set_flag(flags, second, text, source, error));
}

/* These three are one setting, and the last that is given decides. */
static void link_tenuring_flags(Flags *flags, const Flag *flag) {
    FlagValue *threshold = value_of(flags, "MaxTenuringThreshold"), *given = &flags->values[flag_index(flag)];
    FlagValue *always = value_of(flags, "AlwaysTenure"), *never = value_of(flags, "NeverTenure");
    if ((given == always || given == never) && given->number) {
        *threshold = *given;
        threshold->number = given == always ? 0 : NEVER_OLD_ENOUGH;
    } else if (given != threshold) {
        return;
    }
    always->number = threshold->number == 0;
    never->number = given == never;
}

static bool read_flag(Flags *flags, const Flag *flag, Source source, Error *error) {
    const char *word = source.word, *key = missing_key(flags, flag), *equals = strchr(word, '=');
    char sign = word[strlen("-XX:")];
    bool has_sign = sign == '+' || sign == '-';
    if (key && !g_str_equal(key, flag->name) && flag->treatment < UNRECOGNIZED)
        return error_set_usage(error, _("%s is locked. Put -XX:+%s before it, as java demands."), word, key);
    if (flag->type == FLAG_BOOL && (!has_sign || equals))
        return error_set_usage(error, _("%s is a switch. Write -XX:+%s or -XX:-%s."), word, flag->name,
                               flag->name);
    if (flag->type != FLAG_BOOL && (has_sign || !equals))
        return error_set_usage(error, _("%s is no switch, and needs a value. Write -XX:%s=VALUE."), word,
                               flag->name);
    if (!set_flag(flags, flag, equals ? equals + 1 : sign == '+' ? "true" : "false", source, error))
        return false;
    link_tenuring_flags(flags, flag);
    if (flag->deprecated && flags->jdk >= flag->deprecated) {
        g_string_append_printf(flags->warnings,
                               WARNING
                               "Option %s was deprecated in version %d.0 and will likely be removed in "
                               "a future release.\n",
                               flag->name, flag->deprecated);
    }
    return true;
}

static void warn_of_removal(Flags *flags, const char *option, int jdk) {
    g_string_append_printf(flags->warnings, WARNING "Ignoring option %s; support was removed in %d.0\n",
                           option, jdk);
}

static bool read_absent_flag(Flags *flags, const Flag *flag, const char *word, Error *error) {
    if (flags->jdk >= flag->obsolete.since && flags->jdk <= flag->obsolete.until) {
        warn_of_removal(flags, flag->name, flag->obsolete.since);
        return true;
    }
    return flags_is_on(flags, "IgnoreUnrecognizedVMOptions") ||
           error_set_usage(error, _("JDK %d has no flag %s. Leave it out, or name another JDK with --jdk."),
                           flags->jdk, word);
}

static bool read_other_option(Flags *flags, const char *word, Error *error) {
    enum { FIRST_WITHOUT_ILLEGAL_ACCESS = 17 };
    Treatment treatment = treatment_of(word);
    if (treatment == UNRECOGNIZED && g_str_has_prefix(word, "-X") &&
        flags_is_on(flags, "IgnoreUnrecognizedVMOptions"))
        return true;
    if (treatment >= UNRECOGNIZED) return flag_refuse(word, treatment, error);
    if (g_str_equal(word, "-D") || g_str_has_prefix(word, "-D="))
        return error_set_usage(error, _("-D needs the name of a property, as in -Dname=value."));
    if (g_str_equal(word, "-Xint")) flags->execution = EXECUTION_INTERPRETED;
    if (g_str_equal(word, "-Xmixed")) flags->execution = EXECUTION_MIXED;
    if (g_str_equal(word, "-Xcomp")) flags->execution = EXECUTION_COMPILED;
    if (g_str_equal(word, "--enable-preview")) flags->enables_preview = true;
    if (g_str_has_prefix(word, "--illegal-access="))
        warn_of_removal(flags, word, FIRST_WITHOUT_ILLEGAL_ACCESS);
    if (g_str_equal(word, "-noverify") || g_str_equal(word, "-Xverify:none")) {
        g_string_append(flags->warnings,
                        WARNING "Options -Xverify:none and -noverify were deprecated in JDK 13 "
                                "and will likely be removed in a future release.\n");
    }
    return true;
}

static bool read_option(Flags *flags, Source source, Error *error) {
    const Shorthand *shorthand = shorthand_of(source.word);
    if (shorthand) return read_shorthand(flags, shorthand, source, error);
    const Flag *flag = flag_set_by(source.word);
    if (!flag) return read_other_option(flags, source.word, error);
    return flag_is_in(flag, flags->jdk) ? read_flag(flags, flag, source, error)
                                        : read_absent_flag(flags, flag, source.word, error);
}

static Flags *flags_new(int jdk) {
    Flags *flags = g_malloc0(sizeof *flags + flag_count() * sizeof(FlagValue));
    flags->jdk = jdk;
    flags->warnings = g_string_new(NULL);
    flags->report = g_string_new(NULL);
    flags->texts = g_string_chunk_new(KB);
    for (size_t i = 0; i < flag_count(); i++) {
        bool is_valid = parse_value(flag_at(i), flag_at(i)->initial, &flags->values[i]);
        g_assert(is_valid);
    }
    return flags;
}

/* These hold wherever they stand. */
static void read_ahead(Flags *flags, char *const *words) {
    bool lists_options = false;
    for (char *const *word = words; word && *word; word++) {
        if (g_str_equal(*word, "-XX:+PrintFlagsInitial") && !flags->report->len) report_table(flags);
    }
    for (char *const *word = words; word && *word; word++) {
        g_autofree char *name = flag_name_in(*word);
        bool is_on = g_str_has_prefix(*word, "-XX:+");
        if (g_strcmp0(name, "IgnoreUnrecognizedVMOptions") == 0) value_of(flags, name)->number = is_on;
        if (g_strcmp0(name, "PrintVMOptions") == 0) lists_options = is_on;
    }
    for (char *const *word = words; lists_options && *word; word++) {
        if (g_str_has_prefix(*word, "-XX:"))
            g_string_append_printf(flags->report, "VM option '%s'\n", *word + strlen("-XX:"));
    }
}

static bool settle_collector(Flags *flags, Error *error) {
    for (size_t i = 0; i < flag_count(); i++) {
        const Flag *flag = flag_at(i);
        if (flag->treatment != CHOOSES_COLLECTOR || !flags->values[i].is_given || !flags->values[i].number)
            continue;
        if (flags->collector)
            return error_set_usage(error,
                                   _("Multiple garbage collectors selected: leave out -XX:+%s or -XX:+%s."),
                                   flags->collector, flag->name);
        flags->collector = flag->name;
    }
    return flags->collector || flags_is_on(flags, "UseSerialGC") ||
           flag_refuse("-XX:-UseSerialGC", REFUSED_COLLECTOR, error);
}

Flags *flags_read(char *const *words, char *const *from_environment, int jdk, Error *error) {
    g_autoptr(Flags) flags = flags_new(jdk);
    read_ahead(flags, words);
    for (char *const *word = words; word && *word; word++) {
        bool is_inherited = from_environment && g_strv_contains((const char *const *)from_environment, *word);
        size_t warned = flags->warnings->len;
        if (!read_option(flags, (Source){*word, is_inherited ? ORIGIN_ENVIRONMENT : ORIGIN_COMMAND_LINE},
                         error))
            return NULL;
        if (!flags_is_on(flags, "PrintWarnings")) g_string_truncate(flags->warnings, warned);
    }
    return settle_collector(flags, error) ? g_steal_pointer(&flags) : NULL;
}

void flags_free(Flags *flags) {
    if (!flags) return;
    g_string_free(flags->warnings, true);
    g_string_free(flags->report, true);
    g_string_chunk_free(flags->texts);
    g_free(flags);
}
