#include "app/java_options.h"

#include "vm/flags/ergonomics.h"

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

void option_list_extend(char ***list, char *const *items) {
    for (; items && *items; items++) option_list_add(list, *items);
}

/* Gives the short spelling of -enableassertions and its like, or NULL for any other word. */
static char *assertion_flag(const char *word) {
    if (!g_str_has_prefix(word, "-e") && !g_str_has_prefix(word, "-d")) return NULL;
    if (g_str_has_suffix(word, "systemassertions") && !strchr(word, ':'))
        return g_strdup_printf("-%csa", word[1]);
    return word[2] == 's' ? g_strdup(word) : g_strdup_printf("-%ca%s", word[1], word + strcspn(word, ":"));
}

/* Those that shape the run. Where a flag has turned on mixed mode, the title says so. */
static void write_title(Options *options, const Flags *flags) {
    GString *title = g_string_assign(options->vm_flags, "");
    if (options->vm.compiler.is_mixed && flags->execution == EXECUTION_UNSAID)
        g_string_append(title, "-Xmixed");
    for (char **word = options->vm.flags; word && *word; word++) {
        bool is_setting = g_str_has_prefix(*word, "-X") || g_str_equal(*word, "--enable-preview");
        if (is_setting && treatment_of(*word) <= STEERS_COMPILER)
            g_string_append_printf(title, "%s%s", title->len ? " " : "", *word);
    }
}

bool java_options_apply(Options *options, Error *error) {
    g_autoptr(Flags) flags = flags_read(options->vm.flags, NULL, ANY_JDK, error);
    if (!flags) return false;
    ergonomics_apply(flags, &options->vm);
    write_title(options, flags);
    return true;
}

bool java_options_settle(Options *options, Error *error) {
    if (!java_options_apply(options, error)) return false;
    g_clear_pointer(&options->vm.assertions, g_strfreev);
    for (char **word = options->vm.flags; word && *word; word++) {
        g_autofree char *assertion = treatment_of(*word) == HONOURED ? assertion_flag(*word) : NULL;
        if (assertion) option_list_add(&options->vm.assertions, assertion);
    }
    return true;
}

bool java_option_parse(Options *options, const char *word, Error *error) {
    option_list_add(&options->vm.flags, word);
    return java_options_settle(options, error);
}
