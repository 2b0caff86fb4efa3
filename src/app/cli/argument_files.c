#include "app/cli/argument_files.h"

#include "base/language.h"
#include "replay/program/files.h"
#include "replay/program/run_options.h"

#define BYTE_ORDER_MARK "\uFEFF"
#define OPTIONS_FILE "-XX:VMOptionsFile="
#define BLANKS " \t\f\r\n"
#define LINE_ENDS "\r\n"
#define LARGEST_FILE MB

/* In an @argfile a quotation has escapes, and it ends with its line unless a backslash joins the next. */
static const char *read_escaped(const char *at, char quote, GString *word) {
    static const char letters[] = "nrtf", meanings[] = "\n\r\t\f";
    while (*at && *at != quote && !strchr(LINE_ENDS, *at)) {
        if (*at != '\\' || !at[1]) {
            g_string_append_c(word, *at++);
        } else if (strchr(LINE_ENDS, *++at)) {
            at += strspn(at, BLANKS);
        } else {
            const char *letter = strchr(letters, *at);
            g_string_append_c(word, letter ? meanings[letter - letters] : *at);
            at++;
        }
    }
    return at + (*at == quote);
}

/* NULL if the quotation is not closed. */
static const char *read_quoted(const char *at, char quote, GString *word) {
    const char *end = strchr(at, quote);
    if (end) g_string_append_len(word, at, end - at);
    return end ? end + 1 : NULL;
}

static char **split(const char *at, bool is_argfile, const char *place, Error *error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    while (*(at += strspn(at, BLANKS))) {
        if (is_argfile && *at == '#') {
            at += strcspn(at, LINE_ENDS);
            continue;
        }
        g_autoptr(GString) word = g_string_new(NULL);
        while (at && *at && !strchr(BLANKS, *at) && !(is_argfile && *at == '#')) {
            if (*at == '"' || *at == '\'')
                at = is_argfile ? read_escaped(at + 1, *at, word) : read_quoted(at + 1, *at, word);
            else
                g_string_append_c(word, *at++);
        }
        if (!at) {
            error_set_usage(error, _("A quote is not closed in %s."), place);
            return NULL;
        }
        g_strv_builder_add(words, word->str);
    }
    return g_strv_builder_end(words);
}

static char **read_words(const char *path, bool is_argfile, Error *error) {
    g_autofree char *text = NULL;
    size_t size;
    g_autoptr(GError) failure = NULL;
    if (files_is_larger(path, LARGEST_FILE)) {
        error_set_usage(error, _("%s is too large for a file of options."), path);
    } else if (!g_file_get_contents(path, &text, &size, &failure)) {
        error_set_usage(error, _("Cannot read the file of options. %s."), failure->message);
    } else if (strlen(text) != size) {
        error_set_usage(error, _("The options in %s are not plain text. Save the file as UTF-8."), path);
    } else {
        size_t start = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
        return split(text + start, is_argfile, path, error);
    }
    return NULL;
}

char **argument_expand(const char *word, char ***files, Error *error) {
    bool is_argfile = word[0] == '@' && word[1] && word[1] != '@';
    if (!is_argfile && !g_str_has_prefix(word, OPTIONS_FILE))
        return g_strdupv((char *[]){(char *)word + g_str_has_prefix(word, "@@"), NULL});
    const char *path = word + strlen(is_argfile ? "@" : OPTIONS_FILE);
    option_list_add(files, path);
    return read_words(path, is_argfile, error);
}

char **argument_split_variable(const char *name, const char *text, Error *error) {
    return split(text, false, name, error);
}
