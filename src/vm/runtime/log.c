#include "vm/runtime/log.h"

#include "platform/system.h"
#include "vm/machine.h"

enum { NOT_OPEN = -1, NEW_FILE_MODE = 0666 };

static const char *const known_tags[] = {"age",       "class", "cpu",         "ergo",   "exit",
                                         "gc",        "heap",  "init",        "load",   "logging",
                                         "marking",   "task",  "metaspace",   "phases", "promotion",
                                         "safepoint", "start", "stringdedup", "unload", NULL};

/* Tuning articles add these of the collector's, for which we have no lines. To select one gets a warning. */
static const char *const silent_tags[] = {"alloc",       "classhisto", "cleanup",   "compaction", "coops",
                                          "cset",        "freelist",   "humongous", "ihop",       "plab",
                                          "ref",         "refine",     "region",    "remset",     "stats",
                                          "stringtable", "survivor",   "tlab",      "verify",     NULL};
static const char *const level_names[] = {"trace", "debug", "info", "warning", "error", "off", NULL};

/* In the order in which they are printed. */
typedef enum {
    TIME,
    UTC_TIME,
    UPTIME,
    TIME_MILLIS,
    UPTIME_MILLIS,
    TIME_NANOS,
    UPTIME_NANOS,
    HOST,
    PID,
    TID,
    LEVEL,
    TAGS,
    DECORATION_COUNT
} Decoration;
static const char *const decoration_names[] = {
    "time",     "utctime", "uptime", "timemillis", "uptimemillis", "timenanos", "uptimenanos",
    "hostname", "pid",     "tid",    "level",      "tags",         NULL};
static const char *const decoration_letters[] = {"t",  "utc", "u",  "tm", "um", "tn", "un",
                                                 "hn", "p",   "ti", "l",  "tg", NULL};

typedef struct {
    uint32_t tags; /* a bit for each of known_tags */
    bool allows_more;
    LogLevel level;
} Selector;

typedef struct {
    char *name; /* stdout, stderr, or a file's */
    int descriptor;
    bool overwrites;   /* filecount=0 */
    GArray *selectors; /* the last that matches decides */
    uint32_t decorations;
    int widths[DECORATION_COUNT]; /* each column is as wide as its widest entry so far */
} Output;

static int index_of(const char *const *names, const char *name, size_t length) {
    for (int i = 0; names[i]; i++) {
        if (strlen(names[i]) == length && g_ascii_strncasecmp(names[i], name, length) == 0) return i;
    }
    return -1;
}

/* A bit for each word of the list, or 0 if one of them is unknown. */
static uint32_t bits_of(const char *list, char separator, const char *const *names,
                        const char *const *other_names) {
    uint32_t bits = 0;
    for (const char *word = list;; word++) {
        size_t length = strcspn(word, (char[]){separator, '\0'});
        int index = MAX(index_of(names, word, length), index_of(other_names, word, length));
        if (index < 0) return 0;
        bits |= 1U << index;
        word += length;
        if (!*word) return bits;
    }
}

/* ---- Reading the flags ---- */

static bool is_among(const char *const *names, const char *name) {
    return index_of(names, name, strlen(name)) >= 0;
}

/* Whether all the tags are HotSpot's, and one of them has no lines here. */
static bool is_silent(const char *selector) {
    g_autofree char *list = g_strndup(selector, strcspn(selector, "*="));
    g_auto(GStrv) tags = g_strsplit(list, "+", -1);
    bool has_silent_tag = false;
    for (char **tag = tags; *tag; tag++) {
        has_silent_tag |= is_among(silent_tags, *tag);
        if (!is_among(silent_tags, *tag) && !is_among(known_tags, *tag)) return false;
    }
    return has_silent_tag;
}

static bool parse_selector(const char *text, Selector *selector) {
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (!sides[0]) return false;
    int level = sides[1] ? index_of(level_names, sides[1], strlen(sides[1])) : LOG_INFO;
    bool is_all = g_str_equal(sides[0], "all");
    *selector = (Selector){.allows_more = is_all || g_str_has_suffix(sides[0], "*"), .level = level};
    if (selector->allows_more) sides[0][strlen(sides[0]) - 1] = '\0';
    if (!is_all) selector->tags = bits_of(sides[0], '+', known_tags, known_tags);
    return level >= 0 && (is_all || selector->tags || is_silent(text));
}

static void output_free(gpointer data) {
    Output *output = data;
    g_array_unref(output->selectors);
    g_free(output->name);
    g_free(output);
}

static bool is_console(const Output *output) {
    return g_str_equal(output->name, "stdout") || g_str_equal(output->name, "stderr");
}

/* %p stands for the process, and %t for the time at which the VM started. */
static char *output_name(const Vm *vm, const char *text) {
    if (g_str_has_prefix(text, "file=")) text += strlen("file=");
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(vm->os.start_date / NANOSECONDS_PER_SECOND);
    g_autofree char *time = g_date_time_format(start, "%F_%H-%M-%S"),
                    *process = g_strdup_printf("%d", process_own_id());
    GString *name = g_string_new(*text ? text : "stdout");
    g_string_replace(name, "\"", "", 0);
    g_string_replace(name, "%p", process, 1);
    g_string_replace(name, "%t", time, 1);
    return g_string_free(name, false);
}

static Output *output_named(Vm *vm, const char *text) {
    Log *log = &vm->log;
    g_autofree char *name = output_name(vm, text);
    for (guint i = 0; i < log->outputs->len; i++) {
        if (g_str_equal(((Output *)log->outputs->pdata[i])->name, name)) return log->outputs->pdata[i];
    }
    Output *output = g_new(Output, 1);
    *output = (Output){g_strdup(name), NOT_OPEN, .selectors = g_array_new(FALSE, FALSE, sizeof(Selector)),
                       .decorations = 1 << UPTIME | 1 << LEVEL | 1 << TAGS};
    g_ptr_array_add(log->outputs, output);
    return output;
}

/* 0 if there is no such file. */
static mode_t mode_of(Vm *vm, const char *path) {
    struct stat status = {0};
    outside_call(vm, (SystemCall){CALL_STATUS, .path = path, .answer = &status, .room = sizeof status});
    return status.st_mode;
}

static bool check_writable(Vm *vm, const char *path, Error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    mode_t mode = mode_of(vm, path);
    bool is_folder = S_ISDIR(mode);
    if (!is_folder &&
        outside_call(vm, (SystemCall){CALL_ACCESS, .path = mode ? path : folder, .mode = W_OK}) == 0)
        return true;
    return error_set(error, _("Cannot write the log to %s: %s. Name another file after -Xlog."), path,
                     g_strerror(is_folder ? EISDIR : errno));
}

static bool select_lines(Vm *vm, Output *output, const char *list, Error *error) {
    g_auto(GStrv) selectors = g_strsplit(*list ? list : "all", ",", -1);
    for (char **text = selectors; *text; text++) {
        Selector selector;
        if (!parse_selector(*text, &selector)) {
            return error_set_usage(
                error, _("-Xlog cannot select '%s'. Try gc, gc*, gc+age=trace or class+load."), *text);
        }
        if (!is_silent(*text))
            g_array_append_val(output->selectors, selector);
        else if (selector.level < LOG_WARNING)
            g_string_append_printf(vm->log.unmatched, " %.*s", (int)strcspn(*text, "="), *text);
    }
    return true;
}

static char **split_outside_quotes(char *text) {
    bool is_quoted = false;
    for (char *at = text; *at; at++) {
        is_quoted ^= *at == '"';
        if (*at == ':' && !is_quoted) *at = '\n';
    }
    return g_strsplit(text, "\n", -1);
}

/* Takes what follows "-Xlog:". Of the fourth part only filecount=0 counts, since files are not rotated. */
static bool configure(Vm *vm, const char *text, Error *error) {
    enum { SELECTORS, OUTPUT, DECORATIONS, OUTPUT_OPTIONS };
    if (g_str_equal(text, "disable")) log_disable(&vm->log);
    if (g_str_equal(text, "disable") || g_str_equal(text, "async")) return true;
    g_autofree char *padded = g_strconcat(text, ":::", NULL);
    g_auto(GStrv) parts = split_outside_quotes(padded);
    if (g_strv_length(parts) <= OUTPUT_OPTIONS)
        return error_set_usage(error, _("A quote is not closed in %s."), text);
    Output *output = output_named(vm, parts[OUTPUT]);
    if (!select_lines(vm, output, parts[SELECTORS], error)) return false;
    const char *decorations = parts[DECORATIONS];
    if (*decorations) output->decorations = bits_of(decorations, ',', decoration_names, decoration_letters);
    if (!output->decorations && *decorations && !g_str_equal(decorations, "none")) {
        return error_set_usage(
            error,
            _("-Xlog has no decorations '%s'. Choose among time, uptime, uptimemillis, pid, "
              "level and tags, or none."),
            decorations);
    }
    output->overwrites |= g_regex_match_simple("filecount=0\\b", parts[OUTPUT_OPTIONS], G_REGEX_RAW, 0);
    return is_console(output) || check_writable(vm, output->name, error);
}

/* What would follow "-Xlog:" for this option, or NULL. */
static const char *configuration_in(const char *word) {
    if (g_str_has_prefix(word, "-Xlog:")) return word + strlen("-Xlog:");
    if (g_str_equal(word, "-Xlog")) return "";
    if (g_str_equal(word, "-verbose:gc")) return "gc";
    return g_str_equal(word, "-verbose") || g_str_equal(word, "-verbose:class") ? "class+load,class+unload"
                                                                                : NULL;
}

/* The options from before -Xlog work together: one says where to write, and the others how much. */
static bool configure_as_of_old(Vm *vm, const char *file, Error *error) {
    bool has_details = flags_is_on(vm->flags, "PrintGCDetails");
    if (!file && !has_details && !flags_is_on(vm->flags, "PrintGC")) return true;
    g_autofree char *text = g_strdup_printf("%s:\"%s\"", has_details ? "gc*" : "gc", file ? file : "stdout");
    return configure(vm, text, error);
}

bool log_open(Vm *vm, Error *error) {
    vm->log = (Log){g_ptr_array_new_with_free_func(output_free), .unmatched = g_string_new(NULL)};
    if (vm->options.is_quiet) return true;
    const char *file = NULL;
    bool is_valid = configure(vm, "all=warning", error);
    for (char **flag = vm->options.flags; is_valid && flag && *flag; flag++) {
        if (g_str_has_prefix(*flag, "-Xloggc:")) file = *flag + strlen("-Xloggc:");
        if (configuration_in(*flag)) is_valid = configure(vm, configuration_in(*flag), error);
    }
    return is_valid && configure_as_of_old(vm, file, error);
}

void log_select(Vm *vm, const char *selector) {
    g_auto(Error) error = {0};
    bool is_valid = select_lines(vm, output_named(vm, "stdout"), selector, &error);
    g_assert(is_valid);
}

void log_disable(Log *log) {
    g_ptr_array_set_size(log->outputs, 0);
}

void log_close(Log *log) {
    if (!log->outputs) return;
    g_clear_pointer(&log->outputs, g_ptr_array_unref);
    g_string_free(log->unmatched, true);
}

/* ---- Writing ---- */

static bool wants(const Output *output, const char *tags, LogLevel level) {
    uint32_t bits = bits_of(tags, ',', known_tags, known_tags);
    for (guint i = output->selectors->len; i-- > 0;) {
        const Selector *selector = &g_array_index(output->selectors, Selector, i);
        if (selector->tags == (selector->allows_more ? bits & selector->tags : bits))
            return level >= selector->level;
    }
    return false;
}

bool log_is_on(const Log *log, const char *tags, LogLevel level) {
    for (guint i = 0; i < log->outputs->len; i++) {
        if (wants(log->outputs->pdata[i], tags, level)) return true;
    }
    return false;
}

static char *spell_date(int64_t milliseconds, bool is_utc) {
    g_autoptr(GDateTime) date = is_utc ? g_date_time_new_from_unix_utc(milliseconds / 1000)
                                       : g_date_time_new_from_unix_local(milliseconds / 1000);
    g_autofree char *format = g_strdup_printf("%%FT%%T.%03d%%z", (int)(milliseconds % 1000));
    return g_date_time_format(date, format);
}

static char *decoration_text(const Vm *vm, Decoration decoration, const char *tags, LogLevel level) {
    int64_t date = os_date(vm) / NANOSECONDS_PER_MILLISECOND;
    int64_t uptime = os_uptime(vm) / NANOSECONDS_PER_MILLISECOND;
    switch (decoration) {
    case TIME:
    case UTC_TIME: return spell_date(date, decoration == UTC_TIME);
    case UPTIME: return g_strdup_printf("%" PRId64 ".%03ds", uptime / 1000, (int)(uptime % 1000));
    case TIME_MILLIS: return g_strdup_printf("%" PRId64 "ms", date);
    case UPTIME_MILLIS: return g_strdup_printf("%" PRId64 "ms", uptime);
    case TIME_NANOS:
    case UPTIME_NANOS: return g_strdup_printf("%" PRId64 "ns", os_uptime(vm));
    case HOST: return g_strdup(g_get_host_name());
    case PID:
    case TID: return g_strdup_printf("%d", process_own_id()); /* all threads are green */
    case LEVEL: return g_strdup(level_names[level]);
    default: return g_strdup(tags);
    }
}

/* As HotSpot does, this keeps a file of that name, under the first free name from gc.log.0 on. */
static int open_file(Vm *vm, const Output *output) {
    const char *path = output->name;
    for (int number = 0; !output->overwrites && S_ISREG(mode_of(vm, path)); number++) {
        g_autofree char *kept = g_strdup_printf("%s.%d", path, number);
        if (!mode_of(vm, kept) &&
            outside_call(vm, (SystemCall){CALL_RENAME, .path = path, .target = kept}) != 0)
            return NOT_OPEN;
    }
    return (int)outside_call(vm, (SystemCall){CALL_OPEN, .path = path, .flags = O_WRONLY | O_CREAT | O_TRUNC,
                                              .mode = NEW_FILE_MODE});
}

static void write_line(Vm *vm, Output *output, Bytes line) {
    if (is_console(output)) {
        os_write_console(vm, g_str_equal(output->name, "stdout") ? STREAM_OUT : STREAM_ERR, line);
        return;
    }
    if (output->descriptor == NOT_OPEN) output->descriptor = open_file(vm, output);
    outside_call(vm, (SystemCall){CALL_WRITE, output->descriptor, .data = line});
}

void log_line(Vm *vm, const char *tags, LogLevel level, const char *format, ...) {
    for (guint i = 0; i < vm->log.outputs->len; i++) {
        Output *output = vm->log.outputs->pdata[i];
        if (!wants(output, tags, level)) continue;
        g_autoptr(GString) line = g_string_new(NULL);
        for (Decoration decoration = 0; decoration < DECORATION_COUNT; decoration++) {
            if (!(output->decorations & 1U << decoration)) continue;
            g_autofree char *text = decoration_text(vm, decoration, tags, level);
            output->widths[decoration] = MAX(output->widths[decoration], (int)strlen(text));
            g_string_append_printf(line, "[%-*s]", output->widths[decoration], text);
        }
        if (output->decorations) g_string_append_c(line, ' ');
        va_list values;
        va_start(values, format);
        g_string_append_vprintf(line, format, values);
        va_end(values);
        g_string_append_c(line, '\n');
        write_line(vm, output, (Bytes){(uint8_t *)line->str, line->len});
    }
}
