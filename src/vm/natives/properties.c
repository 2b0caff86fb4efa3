/* What the JDK asks about the machine that it runs on: system properties, the environment, the time zone. */
#include "platform/system.h"
#include "vm/natives/files.h"
#include "vm/natives/tables.h"
#include "vm/runtime/launch.h"

static const char *noted(Thread *thread, const char *name, const char *text) {
    return scope_keep(thread, outside_text(thread->vm, name, text));
}

typedef struct {
    const char *language, *country, *script;
} Locale;

/* As with setlocale(LC_ALL, ""), one category that names a locale which is not installed spoils them all.
 * LANGUAGE is only for messages that gettext translates. */
static const char *locale_name(const char *category) {
    if (!system_has_locales()) return "C";
    const char *const variables[] = {"LC_ALL", category, "LANG"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *name = g_getenv(variables[i]);
        if (name && *name) return name;
    }
    return "C";
}

/* A name is like zh_CN.UTF-8 or sr_RS@latin. */
static Locale locale_of(Thread *thread, const char *category) {
    const char *name = noted(thread, category, locale_name(category));
    if (g_str_equal(name, "C") || g_str_equal(name, "POSIX")) name = "en_US";
    size_t length = strcspn(name, "_.@");
    const char *country = name[length] == '_' ? name + length + 1 : NULL;
    return (Locale){
        .language = g_str_has_prefix(name, "C.") ? "en" : scope_keep(thread, g_strndup(name, length)),
        .country = country ? scope_keep(thread, g_strndup(country, strcspn(country, ".@"))) : NULL,
        .script = g_str_has_suffix(name, "@latin")        ? "Latn"
                  : g_str_has_suffix(name, "@cyrillic")   ? "Cyrl"
                  : g_str_has_suffix(name, "@devanagari") ? "Deva"
                                                          : NULL,
    };
}

/* The array's layout differs between JDKs, so each index is read from the constant that names it. */
static bool platform_properties(NativeCall *call) {
    Thread *thread = call->thread;
    SystemName system = system_name();
    Locale display = locale_of(thread, "LC_MESSAGES"), format = locale_of(thread, "LC_CTYPE");
    /* The JDK goes by the user database, and not by HOME and USER. */
    const char *name = scope_keep(thread, user_name(user_real().user)),
               *home = scope_keep(thread, user_home(user_real().user));
    const char *folder = file_ask(thread, (SystemCall){CALL_REAL_PATH, .path = "."}, NULL);
    if (!folder)
        return throw_new(thread, "java/lang/Error",
                         "Properties init: Could not determine current working directory.");
    const char *const known[][2] = {
        {"display_language", display.language},
        {"display_country", display.country},
        {"display_script", display.script},
        {"format_language", format.language},
        {"format_country", format.country},
        {"format_script", format.script},
        {"file_encoding", "UTF-8"},
        {"native_encoding", "UTF-8"},
        {"stdin_encoding", "UTF-8"},
        {"stdout_encoding", "UTF-8"},
        {"stderr_encoding", "UTF-8"},
        {"sun_jnu_encoding", "UTF-8"},
        {"sun_io_unicode_encoding", "UnicodeLittle"},
        {"sun_cpu_endian", "little"},
        {"file_separator", "/"},
        {"path_separator", ":"},
        {"line_separator", "\n"},
        {"java_io_tmpdir", "/tmp"},
        {"os_name", system.name},
        {"os_version", system.release},
        {"os_arch", g_str_equal(system.architecture, "x86_64") ? "amd64" : system.architecture},
        {"sun_arch_data_model", "64"},
        {"user_dir", folder},
        {"user_home", home ? home : "?"},
        {"user_name", name ? name : "?"},
    };
    size_t count = (size_t)class_int_constant(call->method->holder, "FIXED_LENGTH");
    const char **values = scope_keep(thread, g_new0(const char *, count));
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        int32_t index = class_int_constant(call->method->holder,
                                           scope_keep(thread, g_strconcat("_", known[i][0], "_NDX", NULL)));
        if (index >= 0) values[index] = known[i][1];
    }
    return return_ref(call, string_array_from_outside(thread, values, count));
}

static void add_property(GPtrArray *texts, const char *key, const char *value) {
    g_ptr_array_add(texts, g_strdup(key));
    g_ptr_array_add(texts, g_strdup(value));
}

static void add_identity(GPtrArray *texts, const Vm *vm) {
    const CompilerOptions *compiler = &vm->options.compiler;
    g_autofree char *version = launch_vm_version(vm), *feature = g_strdup_printf("%d", vm->jdk->version);
    /* Tools such as JOL start only if the name tells them that objects are laid out as in OpenJDK. */
    add_property(texts, "java.vm.name", "OpenJDK on jvmscope");
    add_property(texts, "java.vm.vendor", "jvmscope");
    add_property(texts, "java.vm.version", version);
    add_property(texts, "java.vm.info",
                 !compiler->is_mixed                          ? "interpreted mode"
                 : vm->flags->execution == EXECUTION_COMPILED ? "compiled mode"
                                                              : "mixed mode");
    add_property(texts, "java.vm.specification.name", "Java Virtual Machine Specification");
    add_property(texts, "java.vm.specification.vendor", "Oracle Corporation");
    add_property(texts, "java.vm.specification.version", feature);
    add_property(texts, "jdk.debug", "release");
}

static void add_launch(GPtrArray *texts, const VmOptions *options) {
    g_autofree char *libraries = g_build_filename(options->java_home, "lib", NULL);
    g_autoptr(GString) command =
        g_string_new(options->main_class ? options->main_class : options->class_path);
    for (char **word = options->arguments; word && *word; word++)
        g_string_append_printf(command, " %s", *word);
    add_property(texts, "java.home", options->java_home);
    add_property(texts, "java.class.path", options->class_path);
    add_property(texts, "java.library.path", "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib");
    add_property(texts, "sun.boot.library.path", libraries);
    add_property(texts, "sun.java.command", command->str);
    add_property(texts, "sun.java.launcher", "SUN_STANDARD");
}

/* The class library learns of these options through properties, which it removes once it has read them. */
static void add_module_options(GPtrArray *texts, char *const *flags) {
    static const char *const lists[][2] = {{"--add-exports=", "addexports"},
                                           {"--add-modules=", "addmods"},
                                           {"--add-opens=", "addopens"},
                                           {"--add-reads=", "addreads"},
                                           {"--enable-native-access=", "enable.native.access"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        int count = 0;
        for (char *const *flag = flags; flag && *flag; flag++) {
            if (!g_str_has_prefix(*flag, lists[i][0])) continue;
            g_autofree char *key = g_strdup_printf("jdk.module.%s.%d", lists[i][1], count++);
            add_property(texts, key, *flag + strlen(lists[i][0]));
        }
    }
}

static void add_flags(GPtrArray *texts, const Vm *vm) {
    const HeapOptions *heap = &vm->options.heap;
    const FlagValue *box_cache = flags_value(vm->flags, "AutoBoxCacheMax");
    g_autofree char *direct = g_strdup_printf("%zu", heap_direct_memory_limit(&vm->heap, heap));
    g_autofree char *highest_box = g_strdup_printf("%d", (int)box_cache->number);
    bool needs_no_shift = flags_number(vm->flags, "MaxHeapSize") <= 2 * GB; /* the heap starts at 2 GB */
    if (heap->use_compressed_oops)
        add_property(texts, "java.vm.compressedOopsMode", needs_no_shift ? "32-bit" : "Zero based");
    add_module_options(texts, vm->options.flags);
    for (char **flag = vm->options.flags; flag && *flag; flag++) {
        const char *value = strchr(*flag, '=');
        if (g_str_has_prefix(*flag, "--sun-misc-unsafe-memory-access="))
            add_property(texts, "sun.misc.unsafe.memory.access", value + 1);
        if (!g_str_has_prefix(*flag, "-D")) continue;
        g_autofree char *key = g_strndup(*flag + strlen("-D"), strcspn(*flag + strlen("-D"), "="));
        add_property(texts, key, value ? value + 1 : "");
    }
    add_property(texts, "sun.nio.MaxDirectMemorySize", direct);
    if (box_cache->is_given) add_property(texts, "java.lang.Integer.IntegerCache.high", highest_box);
}

/* Keys and values in turn. A later key replaces an earlier one. */
static bool vm_properties(NativeCall *call) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    add_identity(texts, call->vm);
    add_launch(texts, &call->vm->options);
    add_flags(texts, call->vm);
    return return_ref(call,
                      string_array_from_outside(call->thread, (const char *const *)texts->pdata, texts->len));
}

const Native system_props_natives[] = {
    {"platformProperties()[" STRING, platform_properties},
    {"vmProperties()[" STRING, vm_properties},
    {0},
};

/* Names and values in turn, each closed by NUL. A confined run has none. */
static Bytes environment_now(Thread *thread) {
    g_auto(GStrv) variables = thread->vm->options.file_access.folder ? g_new0(char *, 1) : g_get_environ();
    GString *text = g_string_new(NULL);
    for (char **variable = variables; *variable; variable++) {
        char *sign = strchr(*variable, '=');
        if (!sign) continue;
        size_t size = strlen(*variable) + 1;
        *sign = '\0';
        g_string_append_len(text, *variable, (gssize)size);
    }
    size_t size = text->len;
    return (Bytes){scope_keep(thread, g_string_free(text, false)), size};
}

/* The same as arrays of bytes. */
static bool environment(NativeCall *call) {
    Thread *thread = call->thread;
    size_t size = 0, count;
    const char *all = file_ask(
        thread, (SystemCall){CALL_FACT, .path = "environment", .data = environment_now(thread)}, &size);
    const char **texts = split_strings(thread, all, size, &count);
    Handle array = handle_new(thread, array_of_new(thread, known_array(call->vm, 'B'), (int32_t)count));
    for (size_t i = 0; i < count && !thread->exception; i++) {
        Ref bytes = byte_array_new(thread, (Bytes){(const uint8_t *)texts[i], strlen(texts[i])});
        array_set_ref(call->vm, *array, (int32_t)i, bytes);
    }
    return return_ref(call, *array);
}

const Native process_environment_natives[] = {{"environ()[[B", environment}, {0}};

static bool system_time_zone(NativeCall *call) {
    g_autoptr(GTimeZone) system = g_time_zone_new_identifier(NULL);
    const char *name = g_getenv("TZ");
    if (!name || !*name) name = system ? g_time_zone_get_identifier(system) : "";
    name += *name == ':';
    if (g_str_has_prefix(name, "posix/")) name += strlen("posix/");
    return return_ref(call, string_from_outside(call->thread, noted(call->thread, "time zone", name)));
}

/* For a zone that the JDK knows by no such name, as with TZ=CST-8. */
static bool system_time_offset(NativeCall *call) {
    g_autoptr(GDateTime) now = g_date_time_new_from_unix_local(os_date(call->vm) / NANOSECONDS_PER_SECOND);
    int minutes = (int)outside_figure(call->vm, "time offset",
                                      now ? g_date_time_get_utc_offset(now) / G_TIME_SPAN_SECOND : 0) /
                  60;
    char name[sizeof "GMT+00:00"] = "GMT";
    if (minutes)
        g_snprintf(name, sizeof name, "GMT%c%02d:%02d", minutes < 0 ? '-' : '+', ABS(minutes) / 60,
                   ABS(minutes) % 60);
    return return_text(call, name);
}

const Native time_zone_natives[] = {
    {"getSystemTimeZoneID(" STRING ")" STRING, system_time_zone},
    {"getSystemGMTOffsetID()" STRING, system_time_offset},
    {0},
};
