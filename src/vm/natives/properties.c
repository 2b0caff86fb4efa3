/* What the JDK asks about the machine that it runs on: system properties, the environment, the time zone. */
#include "vm/natives/files.h"
#include "vm/natives/tables.h"

#include <sys/utsname.h>

static const char *noted(Thread *thread, const char *name, const char *text) {
    return scope_keep(thread, outside_text(thread->vm, name, text));
}

/* The language and the country of a locale such as zh_CN.UTF-8. The C locale counts as English. */
static void split_locale(Thread *thread, const char *category, const char **language, const char **country) {
    const char *name = noted(thread, category, g_get_language_names_with_category(category)[0]);
    size_t length = strcspn(name, "_.@");
    bool is_plain = (length == 1 && *name == 'C') || g_str_has_prefix(name, "POSIX");
    *language = is_plain ? "en" : scope_keep(thread, g_strndup(name, length));
    *country = name[length] == '_'
                   ? scope_keep(thread, g_strndup(name + length + 1, strcspn(name + length + 1, ".@")))
                   : NULL;
}

/* The array's layout differs between JDKs, so each index is read from the constant that names it. */
static bool platform_properties(NativeCall *call) {
    Thread *thread = call->thread;
    struct utsname system;
    uname(&system);
    const char *language, *country, *format_language, *format_country;
    split_locale(thread, "LC_MESSAGES", &language, &country);
    split_locale(thread, "LC_CTYPE", &format_language, &format_country);
    const char *const known[][2] = {
        {"display_language", language},
        {"display_country", country},
        {"format_language", format_language},
        {"format_country", format_country},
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
        {"os_name", system.sysname},
        {"os_version", system.release},
        {"os_arch", g_str_equal(system.machine, "x86_64") ? "amd64" : system.machine},
        {"sun_arch_data_model", "64"},
        {"user_dir", noted(thread, "working directory", scope_keep(thread, g_get_current_dir()))},
        {"user_home", g_get_home_dir()},
        {"user_name", g_get_user_name()},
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

/* Keys and values in turn. A later key replaces an earlier one, so the user's come last. */
static bool vm_properties(NativeCall *call) {
    Thread *thread = call->thread;
    const VmOptions *options = &call->vm->options;
    const char *version = scope_keep(thread, g_strdup_printf("%d", call->vm->jdk->version));
    const char *const own[][2] = {
        {"java.home", options->java_home},
        {"sun.nio.MaxDirectMemorySize",
         scope_keep(thread,
                    g_strdup_printf("%zu", heap_direct_memory_limit(&call->vm->heap, &options->heap)))},
        {"java.class.path", options->class_path},
        {"java.library.path", ""},
        {"sun.boot.library.path", scope_keep(thread, g_build_filename(options->java_home, "lib", NULL))},
        {"java.vm.name", "jvmscope"},
        {"java.vm.vendor", "jvmscope"},
        {"java.vm.version", version},
        {"java.vm.info", "interpreted mode"},
        {"java.vm.specification.name", "Java Virtual Machine Specification"},
        {"java.vm.specification.vendor", "Oracle Corporation"},
        {"java.vm.specification.version", version},
        {"jdk.debug", "release"},
        {"sun.java.command", options->main_class ? options->main_class : options->class_path},
    };
    size_t count = 2 * G_N_ELEMENTS(own),
           user_count = options->properties ? g_strv_length(options->properties) : 0,
           opens_count = options->opens ? g_strv_length(options->opens) : 0;
    const char **texts = memcpy(
        scope_keep(thread, g_new(const char *, count + 2 * (user_count + opens_count))), own, sizeof own);
    for (size_t i = 0; i < opens_count; i++) {
        texts[count++] = scope_keep(thread, g_strdup_printf("jdk.module.addopens.%zu", i));
        texts[count++] = options->opens[i];
    }
    for (size_t i = 0; i < user_count; i++) {
        const char *property = options->properties[i];
        size_t key_length = strcspn(property, "=");
        texts[count++] = scope_keep(thread, g_strndup(property, key_length));
        texts[count++] = property + key_length + (property[key_length] == '=');
    }
    return return_ref(call, string_array_from_outside(thread, texts, count));
}

const Native system_props_natives[] = {
    {"platformProperties", platform_properties}, {"vmProperties", vm_properties}, {0}};

/* Names and values in turn, each closed by NUL. */
static Bytes environment_now(Thread *thread) {
    g_auto(GStrv) variables = g_get_environ();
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

const Native process_environment_natives[] = {{"environ", environment}, {0}};

static const char *time_zone_name(Thread *thread) {
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    return noted(thread, "time zone", g_time_zone_get_identifier(zone));
}

static bool system_time_zone(NativeCall *call) {
    return return_ref(call, string_from_outside(call->thread, time_zone_name(call->thread)));
}

const Native time_zone_natives[] = {
    {"getSystemTimeZoneID", system_time_zone}, {"getSystemGMTOffsetID", native_nothing}, {0}};
