#include "vm/flags/flag_table.h"

#include "base/nearest.h"

/* A row leaves out the columns that do not apply to it. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const Flag flags[] = {
#include "vm/flags/hotspot_flags.def"
};

static const Shorthand shorthands[] = {
    {"-Xms", {"InitialHeapSize", "MinHeapSize"}},
    {"-Xmx", {"MaxHeapSize"}},
    {"-Xmn", {"NewSize", "MaxNewSize"}},
    {"-Xss", {"ThreadStackSize"}},
    {"-Xminf", {"MinHeapFreeRatio"}},
    {"-Xmaxf", {"MaxHeapFreeRatio"}},
    {"-Xmaxjitcodesize", {"ReservedCodeCacheSize"}},
    {"-Xbatch", {"BackgroundCompilation"}, "false"},
    {"-Xcheck:jni", {"CheckJNICalls"}, "true"},
    {"-Xnoclassgc", {"ClassUnloading"}, "false"},
    {"-Xshare:auto", {"UseSharedSpaces"}, "true"},
    {"-Xshare:on", {"UseSharedSpaces"}, "true"},
    {"-Xshare:off", {"UseSharedSpaces"}, "false"},
    {"-Xrs", {"ReduceSignalUsage"}, "true"},
};

/* The options that are no flags. Each pattern has to match the whole word. */
static const struct {
    const char *pattern;
    Treatment treatment;
} other_options[] = {
    {"-D.*|-X(int|mixed|comp)", HONOURED},
    {"-[ed](sa|a(:.+)?)|-(en|dis)able(systemassertions|assertions(:.+)?)", HONOURED},
    {"--(add-(exports|modules|opens|reads)|enable-native-access|sun-misc-unsafe-memory-access)=.+", HONOURED},
    {"--enable-preview", HONOURED},
    {"-Xlog(gc:.+|:.*)?|-verbose(:gc|:class)?|-XshowSettings(:.+)?", PRINTS},
    {"-server|-client|-X(debug|diag|future|noagent)|-verbose:jni", NO_EFFECT},
    /* Every class is verified all the same, which only a damaged one can tell. */
    {"-noverify|-Xverify(:all|:remote|:none)?", NO_EFFECT},
    {"--illegal-access=.*|--finalization=enabled", NO_EFFECT},
    {"-Xshare:dump|-verbose:module", REFUSED_REPORT},
    {"-(javaagent|agentlib|agentpath):.*|-Xrun.*", REFUSED_TOOL},
    {"(-[mp]|--(module|(upgrade-)?module-path|patch-module|limit-modules))(=.*)?", REFUSED_MODULES},
    {"-Xbootclasspath.*", REFUSED_MODULES},
    {"--finalization=disabled|-XX:Flags=.*", REFUSED_BEHAVIOUR},
};

/* Books and articles still have these, which went before JDK 17. */
static const struct {
    const char *pattern, *successor;
} removed_flags[] = {
    {"PrintGC(Time|Date)Stamps", "-Xlog:gc::time,uptime"},
    {"PrintTenuringDistribution", "-Xlog:gc+age=trace"},
    {"PrintHeapAtGC", "-Xlog:gc+heap=debug"},
    {"PrintGCApplication(Stopped|Concurrent)Time|PrintSafepointStatistics(Count)?", "-Xlog:safepoint"},
    {"PrintGCCause|PrintGCID", "-Xlog:gc"},
    {"TraceClassLoading", "-Xlog:class+load"},
    {"TraceClassUnloading", "-Xlog:class+unload"},
    {"UseGCLogFileRotation|NumberOfGCLogFiles|GCLogFileSize", "-Xlog:gc:file=gc.log"},
    {"UseCGroupMemoryLimitForHeap", "-XX:MaxRAMPercentage"},
    {"(Use)?CMS\\w+|Use(ConcMarkSweep|ParNew|ParallelOld)GC|ParallelCMSThreads", NULL},
    {"HandlePromotionFailure|AggressiveOpts|UseFastAccessorMethods|UseSpinning|PreBlockSpin", NULL},
    {"PrintReferenceGC|PrintTLAB|PrintAdaptiveSizePolicy|PrintPromotionFailure|UseSplitVerifier", NULL},
    {"FieldsAllocationStyle|CompactFields|UnlockCommercialFeatures|UseStringCache", NULL},
};

#define DEBUG_BUILD_FLAGS \
    "PrintEscapeAnalysis|PrintEliminate(Allocations|Locks)|PrintFieldLayout|TraceBytecodes"

static bool matches(const char *pattern, const char *word) {
    g_autofree char *whole = g_strdup_printf("^(%s)$", pattern);
    return g_regex_match_simple(whole, word, G_REGEX_DOLLAR_ENDONLY | G_REGEX_DOTALL | G_REGEX_RAW, 0);
}

/* ---- Looking up ---- */

size_t flag_count(void) {
    return G_N_ELEMENTS(flags);
}

const Flag *flag_at(size_t index) {
    return &flags[index];
}

size_t flag_index(const Flag *flag) {
    return (size_t)(flag - flags);
}

static gpointer index_by_name(G_GNUC_UNUSED gpointer unused) {
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        g_hash_table_insert(index, (gpointer)flags[i].name, (gpointer)&flags[i]);
    return index;
}

const Flag *flag_named(const char *name) {
    static GOnce once = G_ONCE_INIT;
    return name ? g_hash_table_lookup(g_once(&once, index_by_name, NULL), name) : NULL;
}

bool flag_is_in(const Flag *flag, int jdk) {
    return jdk == ANY_JDK || (jdk >= flag->since && (!flag->until || jdk <= flag->until));
}

char *flag_name_in(const char *word) {
    if (!g_str_has_prefix(word, "-XX:")) return NULL;
    const char *name = word + strlen("-XX:");
    name += *name == '+' || *name == '-';
    return g_strndup(name, strcspn(name, "="));
}

const Shorthand *shorthand_of(const char *word) {
    for (size_t i = 0; i < G_N_ELEMENTS(shorthands); i++) {
        const Shorthand *shorthand = &shorthands[i];
        if (shorthand->value ? g_str_equal(word, shorthand->word) : g_str_has_prefix(word, shorthand->word))
            return shorthand;
    }
    return NULL;
}

const Flag *flag_set_by(const char *word) {
    const Shorthand *shorthand = shorthand_of(word);
    g_autofree char *name = flag_name_in(word);
    return flag_named(shorthand ? shorthand->names[0] : name);
}

Treatment treatment_of(const char *word) {
    const Flag *flag = flag_set_by(word);
    if (flag) return flag->treatment;
    for (size_t i = 0; i < G_N_ELEMENTS(other_options); i++)
        if (matches(other_options[i].pattern, word)) return other_options[i].treatment;
    return UNRECOGNIZED;
}

/* ---- Refusing ---- */

static bool refuse_removed(const char *word, const char *successor, Error *error) {
    if (successor)
        return error_set_usage(error, _("%s was removed before JDK 17, and java refuses it too. Use %s."),
                               word, successor);
    return error_set_usage(error, _("%s was removed before JDK 17, and java refuses it too. Leave it out."),
                           word);
}

static bool refuse_unrecognized_flag(const char *word, const char *name, Error *error) {
    if (matches("(Max)?PermSize", name)) {
        return error_set_usage(
            error,
            _("%s is for the permanent generation, which metaspace has replaced. Use -XX:MaxMetaspaceSize."),
            word);
    }
    if (matches(DEBUG_BUILD_FLAGS, name))
        return error_set_usage(error, _("Only a debug build of HotSpot has %s. Leave it out."), word);
    for (size_t i = 0; i < G_N_ELEMENTS(removed_flags); i++)
        if (matches(removed_flags[i].pattern, name))
            return refuse_removed(word, removed_flags[i].successor, error);
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) nearest_consider(&nearest, flags[i].name);
    if (!nearest.word)
        return error_set_usage(error, _("Unrecognized VM option %s. -XX:+PrintFlagsFinal lists the flags."),
                               word);
    bool is_switch = flag_named(nearest.word)->type == FLAG_BOOL;
    const char *sign = !is_switch ? "" : g_str_has_prefix(word, "-XX:-") ? "-" : "+";
    g_autofree char *meant =
        g_strconcat("-XX:", sign, nearest.word, is_switch ? NULL : strchr(word, '='), NULL);
    return error_set_usage(error, _("Unrecognized VM option %s. Did you mean %s?"), word, meant);
}

static bool refuse_unrecognized(const char *word, Error *error) {
    g_autofree char *name = flag_name_in(word);
    if (name) return refuse_unrecognized_flag(word, name, error);
    return error_set_usage(error, _("Unknown option %s. 'jvmscope --help' lists the options."), word);
}

bool flag_refuse(const char *word, Treatment treatment, Error *error) {
    if (matches("-XX:\\+UseParallelOldGC", word)) return refuse_removed(word, "-XX:+UseParallelGC", error);
    if (treatment == REFUSED_COLLECTOR || matches("-XX:\\+Use(ConcMarkSweep|ParNew)GC", word)) {
        return error_set_usage(
            error,
            _("%s asks for another collector, which jvmscope does not have. Use -XX:+UseG1GC, which "
              "also marks while the program runs, or -XX:+UseParallelGC, or leave it out for Serial."),
            word);
    }
    static const char *const reasons[] = {
        [REFUSED_HEAP_DUMP] = N_("jvmscope writes no heap dumps around collections"),
        [REFUSED_LAYOUT] = N_("it changes objects or their headers in a way that jvmscope cannot show"),
        [REFUSED_POLICY] = N_("it changes a rule of the collector that is fixed in jvmscope"),
        [REFUSED_COMPILER] = N_("it changes what is compiled or inlined by a rule that is fixed in jvmscope"),
        [REFUSED_REPORT] = N_("it asks for output that jvmscope does not write"),
        [REFUSED_TOOL] = N_("agents, debuggers and profilers need the real HotSpot"),
        [REFUSED_MODULES] = N_("jvmscope runs programs from a class path, on the JDK's modules as they are"),
        [REFUSED_BEHAVIOUR] =
            N_("it changes how a program runs or ends in a way that jvmscope does not follow"),
    };
    if (treatment == UNRECOGNIZED) return refuse_unrecognized(word, error);
    return error_set_usage(error, _("%s is not supported: %s. Leave it out."), word, _(reasons[treatment]));
}
