#include "vm/runtime/log.h"

#include "vm/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NOT_OPEN = -1, NEW_FILE_MODE = 0666 };

static const char *const known_tags[] = {"age",       "class", "cpu",    "exit",      "gc",
                                         "heap",      "init",  "load",   "metaspace", "phases",
                                         "promotion", "start", "unload", NULL};
static const char *const level_names[] = {"trace", "debug", "info", "warning", "error", "off", NULL};

/* In the order in which they are printed. */
typedef enum { TIME, UPTIME, UPTIME_MILLIS, PID, LEVEL, TAGS, DECORATION_COUNT } Decoration;
static const char *const decoration_names[] = {"time", "uptime", "uptimemillis", "pid", "level",
                                               "tags", NULL};
static const char *const decoration_letters[] = {"t", "u", "um", "p", "l", "tg", NULL};

typedef struct {
    uint32_t tags; /* a bit for each of known_tags */
    bool allows_more;
    LogLevel level;
} Selector;

typedef struct {
    char *name; /* stdout, stderr, or a file's */
    int descriptor;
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

static bool parse_selector(const char *text, Selector *selector) {
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (!sides[0]) return false;
    int level = sides[1] ? index_of(level_names, sides[1], strlen(sides[1])) : LOG_INFO;
    bool is_all = g_str_equal(sides[0], "all");
    *selector = (Selector){.allows_more = is_all || g_str_has_suffix(sides[0], "*"), .level = level};
    if (selector->allows_more) sides[0][strlen(sides[0]) - 1] = '\0';
    if (!is_all) selector->tags = bits_of(sides[0], '+', known_tags, known_tags);
    return level >= 0 && (is_all || selector->tags);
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

static Output *output_named(Log *log, const char *name) {
    if (g_str_has_prefix(name, "file=")) name += strlen("file=");
    if (!*name) name = "stdout";
    for (guint i = 0; i < log->outputs->len; i++) {
        if (g_str_equal(((Output *)log->outputs->pdata[i])->name, name)) return log->outputs->pdata[i];
    }
    Output *output = g_new(Output, 1);
    *output = (Output){g_strdup(name), NOT_OPEN, g_array_new(FALSE, FALSE, sizeof(Selector)),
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

static bool parse_flag(Vm *vm, const char *flag, Error *error) {
    Log *log = &vm->log;
    if (g_str_equal(flag, "disable")) {
        g_ptr_array_set_size(log->outputs, 0);
        return true;
    }
    /* A fourth part would say how to rotate files, which never grow that big here. */
    g_autofree char *padded = g_strconcat(flag, ":::", NULL);
    g_auto(GStrv) parts = g_strsplit(padded, ":", 4);
    g_auto(GStrv) selectors = g_strsplit(*parts[0] ? parts[0] : "all", ",", -1);
    Output *output = output_named(log, parts[1]);
    for (char **text = selectors; *text; text++) {
        Selector selector;
        if (!parse_selector(*text, &selector)) {
            return error_set_usage(
                error, _("-Xlog cannot select '%s'. Try gc, gc*, gc+age=trace or class+load."), *text);
        }
        g_array_append_val(output->selectors, selector);
    }
    if (*parts[2]) output->decorations = bits_of(parts[2], ',', decoration_names, decoration_letters);
    if (!output->decorations && *parts[2] && !g_str_equal(parts[2], "none")) {
        return error_set_usage(
            error,
            _("-Xlog has no decorations '%s'. Choose among time, uptime, uptimemillis, pid, "
              "level and tags, or none."),
            parts[2]);
    }
    return is_console(output) || check_writable(vm, output->name, error);
}

bool log_open(Vm *vm, Error *error) {
    vm->log.outputs = g_ptr_array_new_with_free_func(output_free);
    for (char **flag = vm->options.logs; flag && *flag; flag++) {
        if (!parse_flag(vm, *flag, error)) return false;
    }
    return true;
}

void log_close(Log *log) {
    g_clear_pointer(&log->outputs, g_ptr_array_unref);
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

static char *decoration_text(const Vm *vm, Decoration decoration, const char *tags, LogLevel level) {
    int64_t milliseconds =
        (decoration == TIME ? world_date(vm) : world_uptime(vm)) / NANOSECONDS_PER_MILLISECOND;
    switch (decoration) {
    case TIME: {
        g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(milliseconds / 1000);
        g_autofree char *format = g_strdup_printf("%%FT%%T.%03d%%z", (int)(milliseconds % 1000));
        return g_date_time_format(date, format);
    }
    case UPTIME: return g_strdup_printf("%" PRId64 ".%03ds", milliseconds / 1000, (int)(milliseconds % 1000));
    case UPTIME_MILLIS: return g_strdup_printf("%" PRId64 "ms", milliseconds);
    case PID: return g_strdup_printf("%d", (int)getpid());
    case LEVEL: return g_strdup(level_names[level]);
    default: return g_strdup(tags);
    }
}

/* As HotSpot does, this keeps a file of that name, under the first free name among gc.log.0, gc.log.1 and so
 * on. */
static int open_file(Vm *vm, const char *path) {
    for (int number = 0; S_ISREG(mode_of(vm, path)); number++) {
        g_autofree char *kept = g_strdup_printf("%s.%d", path, number);
        if (!mode_of(vm, kept) &&
            outside_call(vm, (SystemCall){CALL_RENAME, .path = path, .target = kept}) != 0)
            return NOT_OPEN;
    }
    return (int)outside_call(
        vm, (SystemCall){CALL_OPEN, .path = path, .flags = O_WRONLY | O_CREAT, .mode = NEW_FILE_MODE});
}

static void write_line(Vm *vm, Output *output, Bytes line) {
    if (is_console(output)) {
        world_write_console(vm, g_str_equal(output->name, "stdout") ? STREAM_OUT : STREAM_ERR, line);
        return;
    }
    if (output->descriptor == NOT_OPEN) output->descriptor = open_file(vm, output->name);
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
