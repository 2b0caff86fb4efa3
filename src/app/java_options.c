#include "app/java_options.h"

#include <glib/gi18n.h>
#include <inttypes.h>

bool option_read_number(const char *name, const char *text, uint64_t least, uint64_t most, uint64_t *number,
                        Error *error) {
    if (g_ascii_string_to_unsigned(text, 10, least, most, number, NULL)) return true;
    g_autofree char *low = g_strdup_printf("%" PRIu64, least), *high = g_strdup_printf("%" PRIu64, most);
    return error_set_usage(error, _("%s needs a whole number from %s to %s, not '%s'."), name, low, high,
                           text);
}

void option_list_add(char ***list, const char *item) {
    size_t length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(item);
    (*list)[length + 1] = NULL;
}

static bool matches(const char *pattern, const char *word) {
    return g_regex_match_simple(pattern, word, G_REGEX_DOLLAR_ENDONLY, 0);
}

/* ---- Sizes and ratios ---- */

bool option_read_size(const char *word, const char *text, size_t least, size_t *size, Error *error) {
    static const char units[] = "kmgt";
    char *end;
    uint64_t number = g_ascii_strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, g_ascii_tolower(*end)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (!g_ascii_isdigit(*text) || end[unit ? 1 : 0] || number > ((uint64_t)INT64_MAX >> shift) ||
        number < least) {
        return error_set_usage(
            error, _("%s has no valid size. Write a whole number of bytes, or add k, m or g, as in 64m."),
            word);
    }
    *size = number << shift;
    return true;
}

static bool read_ratio(const char *word, uint32_t least, uint32_t most, uint32_t *ratio, Error *error) {
    const char *equals = strchr(word, '=');
    g_autofree char *name = g_strndup(word, (size_t)(equals - word));
    uint64_t number;
    if (!option_read_number(name, equals + 1, least, most, &number, error)) return false;
    *ratio = (uint32_t)number;
    return true;
}

/* ---- Refusals ---- */

static bool refuse(const char *word, Error *error) {
    if (matches("^-XX:(\\+Use(?!Serial)\\w+GC|-UseSerialGC)$", word)) {
        return error_set_usage(error,
                               _("%s asks for another collector, but jvmscope shows the Serial one. Leave it "
                                 "out, or use -XX:+UseSerialGC."),
                               word);
    }
    if (matches("^-XX:(Max)?PermSize=", word)) {
        return error_set_usage(
            error,
            _("%s is for the permanent generation, which metaspace has replaced. Use -XX:MaxMetaspaceSize."),
            word);
    }
    if (g_str_equal(word, "-Xcomp")) {
        return error_set_usage(
            error, _("%s is not supported. For the nearest thing, use -Xmixed -XX:CompileThreshold=0."),
            word);
    }
    if (g_str_has_prefix(word, "-X")) {
        return error_set_usage(error, _("%s is not supported. 'jvmscope --help' lists the flags that are."),
                               word);
    }
    return error_set_usage(error, _("Unknown option %s. 'jvmscope --help' lists the options."), word);
}

/* ---- The options ---- */

static bool parse_memory_flag(VmOptions *vm, const char *word, Error *error) {
    enum { MAX_AGE_LIMIT = 16, PERCENT = 100 };
    HeapOptions *heap = &vm->heap;
    const struct {
        const char *prefix;
        size_t least, *size;
    } sizes[] = {
        {"-Xms", 1, &heap->initial_size},
        {"-Xmx", 1, &heap->max_size},
        {"-XX:InitialHeapSize=", 1, &heap->initial_size},
        {"-XX:MaxHeapSize=", 1, &heap->max_size},
        {"-Xmn", 1, &heap->young_size},
        {"-Xss", 1, &vm->stack_size},
        {"-XX:PretenureSizeThreshold=", 0, &heap->pretenure_size_threshold},
        {"-XX:MetaspaceSize=", 1, &heap->metaspace_size},
        {"-XX:MaxMetaspaceSize=", 1, &heap->max_metaspace_size},
        {"-XX:CompressedClassSpaceSize=", 1, &heap->class_space_size},
        {"-XX:MaxDirectMemorySize=", 0, &heap->max_direct_memory_size},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (!g_str_has_prefix(word, sizes[i].prefix)) continue;
        return option_read_size(word, word + strlen(sizes[i].prefix), sizes[i].least, sizes[i].size, error);
    }
    const struct {
        const char *prefix;
        uint32_t least, most, *ratio;
    } ratios[] = {
        {"-XX:NewRatio=", 1, INT32_MAX, &heap->new_ratio},
        {"-XX:SurvivorRatio=", 1, INT32_MAX, &heap->survivor_ratio},
        {"-XX:MaxTenuringThreshold=", 0, MAX_AGE_LIMIT, &heap->max_tenuring_threshold},
        {"-XX:TargetSurvivorRatio=", 0, PERCENT, &heap->target_survivor_ratio},
        {"-XX:SoftRefLRUPolicyMSPerMB=", 0, INT32_MAX, &heap->soft_milliseconds_per_mb},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
        if (!g_str_has_prefix(word, ratios[i].prefix)) continue;
        return read_ratio(word, ratios[i].least, ratios[i].most, ratios[i].ratio, error);
    }
    bool *switched = matches("^-XX:[-+]DisableExplicitGC$", word) ? &heap->disable_explicit_gc
                     : matches("^-XX:[-+]UseTLAB$", word)         ? &heap->use_tlab
                                                                  : NULL;
    if (!switched) return refuse(word, error);
    *switched = g_str_has_prefix(word, "-XX:+");
    return true;
}

static bool add_property(VmOptions *vm, const char *text, Error *error) {
    if (!*text || *text == '=')
        return error_set_usage(error, _("-D needs the name of a property, as in -Dname=value."));
    g_autofree char *property = g_strconcat(text, strchr(text, '=') ? "" : "=", NULL);
    option_list_add(&vm->properties, property);
    return true;
}

bool java_option_add_opens(Options *options, const char *value, Error *error) {
    if (!matches("^[^/=]+/[^/=]+=[^/=,]+(,[^/=,]+)*$", value))
        return error_set_usage(
            error, _("--add-opens needs a value like java.base/java.util=ALL-UNNAMED, not '%s'."), value);
    option_list_add(&options->vm.opens, value);
    return true;
}

/* Gives the short spelling of -enableassertions and its like, or NULL for any other word. */
static char *assertion_flag(const char *word) {
    if (matches("^-[ed](sa|a(:.+)?)$", word)) return g_strdup(word);
    if (matches("^-(en|dis)ablesystemassertions$", word)) return g_strdup_printf("-%csa", word[1]);
    if (!matches("^-(en|dis)ableassertions(:.+)?$", word)) return NULL;
    return g_strdup_printf("-%ca%s", word[1], word + strcspn(word, ":"));
}

/* Gives what would follow "-Xlog:" for a flag that asks for a log, or NULL for any other word. */
static char *log_flag(const char *word) {
    if (matches("^-Xlog(:|$)", word)) return g_strdup(word + MIN(strlen(word), strlen("-Xlog:")));
    if (g_str_has_prefix(word, "-Xloggc:")) return g_strconcat("gc:file=", word + strlen("-Xloggc:"), NULL);
    if (matches("^(-verbose:gc|-XX:\\+PrintGC)$", word)) return g_strdup("gc");
    if (g_str_equal(word, "-XX:+PrintGCDetails")) return g_strdup("gc*");
    return matches("^-verbose(:class)?$", word) ? g_strdup("class+load,class+unload") : NULL;
}

/* NULL for any other word. */
static bool *compiler_switch(CompilerOptions *compiler, const char *word) {
    const struct {
        const char *name;
        bool *value;
    } switches[] = {
        {"Inline", &compiler->optimisations.inlines},
        {"DoEscapeAnalysis", &compiler->optimisations.does_escape_analysis},
        {"EliminateAllocations", &compiler->optimisations.eliminates_allocations},
        {"EliminateLocks", &compiler->optimisations.eliminates_locks},
        {"PrintCompilation", &compiler->prints},
    };
    for (size_t i = 0; matches("^-XX:[-+]", word) && i < G_N_ELEMENTS(switches); i++)
        if (g_str_equal(word + strlen("-XX:+"), switches[i].name)) return switches[i].value;
    return NULL;
}

static bool parse_flag(VmOptions *vm, const char *word, Error *error) {
    CompilerOptions *compiler = &vm->compiler;
    if (g_str_has_prefix(word, "-XX:CompileThreshold="))
        return read_ratio(word, 0, INT32_MAX / 2, &compiler->threshold, error);
    if (matches("^-X(int|mixed)$", word))
        compiler->is_mixed = g_str_equal(word, "-Xmixed");
    else if (compiler_switch(compiler, word))
        *compiler_switch(compiler, word) = g_str_has_prefix(word, "-XX:+");
    else
        return parse_memory_flag(vm, word, error);
    return true;
}

/* These ask for what is so anyway. */
static bool changes_nothing(const char *word) {
    return matches("^-(server|Xbatch|XX:(\\+UseSerialGC|\\+UseCompressedOops|-TieredCompilation))$", word);
}

bool java_option_parse(Options *options, const char *word, Error *error) {
    VmOptions *vm = &options->vm;
    option_list_add(&vm->flags, word);
    if (g_str_has_prefix(word, "-D")) return add_property(vm, word + strlen("-D"), error);
    g_autofree char *assertion = assertion_flag(word), *log = log_flag(word);
    if (assertion) {
        option_list_add(&vm->assertions, assertion);
    } else if (log) {
        option_list_add(&vm->logs, log);
    } else if (!changes_nothing(word)) {
        if (!parse_flag(vm, word, error)) return false;
        g_string_append_printf(options->vm_flags, "%s%s", options->vm_flags->len ? " " : "", word);
    }
    return true;
}
