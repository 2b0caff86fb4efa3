#include "lessons/question.h"

static const char *word_of(const Stop *stop) {
    return probe_word(stop->answer->valuestring);
}

/* ---- Giving the answer away ---- */

bool question_is_about_garbage(const Stop *stop) {
    static const char *const words[] = {"reach", "space", "keeps", "garbage", "objects", "count",
                                        "used",  "free",  "class", "copies",  "direct",  NULL};
    return g_strv_contains(words, word_of(stop));
}

/* That a variable keeps its value is for the student to work out. That an object keeps its size is not. */
static bool is_bound_to_stay(const Script *script, size_t index) {
    static const char *const words[] = {"pc",     "return-address", "slots",   "position", "size",
                                        "holder", "loader",         "methods", NULL};
    const Stop *stop = &script->lesson->stops[index];
    const StopResult *result = &script->results[index];
    bool stands_still = stop[1].run == stop->run && result[1].steps[SIDE_OWN] == result->steps[SIDE_OWN] &&
                        !stop_makes_choice(&stop[1]);
    return stands_still || g_strv_contains(words, word_of(stop));
}

static bool is_true_already(const Stop *stop, const Finding *answer, Models models) {
    g_auto(Error) ignored = {0};
    g_auto(Finding) present = {0};
    return probe_ask(stop->answer->valuestring, models, &present, &ignored) &&
           g_str_equal(present.text, answer->text);
}

/* The members of a list, and the parts of a method's name, except those that the question itself has. */
static char **telling_words(const Stop *stop, const Finding *answer) {
    g_auto(GStrv) parts =
        g_strsplit(finding_text(answer), g_str_equal(word_of(stop), "method") ? "." : ", ", -1);
    char **words = NULL;
    for (char **part = parts; *part; part++) {
        g_autofree char *code = g_strconcat("`", *part, "`", NULL);
        if (**part && !strstr(phrase_text(stop->question), code)) option_list_add(&words, *part);
    }
    return words;
}

void question_find_giveaway(const Script *script, size_t index, Models models, Giveaway *giveaway) {
    const Stop *stop = &script->lesson->stops[index];
    const Finding *answer = script_answer_to(script, index);
    if (answer && stop->concealed_count) {
        giveaway->concealment =
            (Concealment){telling_words(stop, answer), stop->concealed, stop->concealed_count};
    } else if (answer && is_bound_to_stay(script, index) && is_true_already(stop, answer, models)) {
        g_auto(Error) ignored = {0};
        giveaway->place_name = probe_place(stop->answer->valuestring);
        bool has_place =
            giveaway->place_name && highlight_parse(giveaway->place_name, &giveaway->place, &ignored);
        giveaway->concealment = (Concealment){telling_words(stop, answer), &giveaway->place, has_place};
    }
}

void giveaway_clear(Giveaway *giveaway) {
    g_strfreev(giveaway->concealment.words);
    g_free(giveaway->place_name);
}

/* ---- Choices ---- */

/* What the probes that have only a few findings commonly find. One without a word serves any probe. */
static const struct {
    const char *word;
    bool are_terms;
    const char *findings[6];
} ranges[] = {
    {"class", true, {N_("not loaded"), N_("loaded"), N_("linked"), N_("initializing"), N_("initialized")}},
    {"reach", true, {N_("reachable"), N_("weakly reachable"), N_("garbage"), N_("freed")}},
    {"collection", true, {N_("young collection"), N_("full collection")}},
    {"colour", true, {N_("white"), N_("queued"), N_("grey"), N_("black"), N_("freed")}},
    {"code", true, {N_("original code"), N_("optimised code")}},
    {"escape", true, {N_("no escape"), N_("escapes as an argument"), N_("escapes globally")}},
    {"state", false, {"RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", "TERMINATED"}},
    {"lock-bits", false, {"00", "01", "10", "11"}},
    {NULL, false, {"true", "false"}},
};

static char **range_of(const char *word, const Model *model) {
    char **choices = NULL;
    if (g_str_equal(word, "space")) {
        for (SpaceId space = 0; space < model->heap.shape.space_count; space++)
            option_list_add(&choices, _(model->heap.shape.spaces[space].name));
        option_list_add(&choices, _("freed"));
        return choices;
    }
    size_t i = 0;
    while (ranges[i].word && !g_str_equal(ranges[i].word, word)) i++;
    for (const char *const *finding = ranges[i].findings; *finding; finding++)
        option_list_add(&choices, ranges[i].are_terms ? _(*finding) : *finding);
    return choices;
}

static bool has(char **list, const char *text) {
    return list && g_strv_contains((const char *const *)list, text);
}

static int compare_naturally(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

char **question_choices(const Script *script, size_t index, const Model *model) {
    const Stop *stop = &script->lesson->stops[index];
    const char *answer = finding_text(script_answer_to(script, index));
    g_auto(GStrv) choices = stop->distractor_count ? NULL : range_of(word_of(stop), model);
    if (choices) return has(choices, answer) ? g_steal_pointer(&choices) : NULL;
    option_list_add(&choices, answer);
    for (size_t i = 0; i < stop->distractor_count; i++) {
        g_autofree char *text = phrase_fill(stop->distractors[i].text, script->results[index].findings);
        if (!has(choices, text)) option_list_add(&choices, text);
    }
    qsort((void *)choices, g_strv_length(choices), sizeof *choices, compare_naturally);
    return choices[1] ? g_steal_pointer(&choices) : NULL;
}

/* In another run a distractor may be the answer, and then its reason is false. */
char *question_why_not(const Script *script, size_t index, const char *choice) {
    const Stop *stop = &script->lesson->stops[index];
    GHashTable *findings = script->results[index].findings;
    if (g_str_equal(choice, finding_text(script_answer_to(script, index)))) return NULL;
    for (size_t i = 0; i < stop->distractor_count; i++) {
        g_autofree char *text = phrase_fill(stop->distractors[i].text, findings);
        if (g_str_equal(text, choice)) return phrase_fill(stop->distractors[i].why, findings);
    }
    return NULL;
}

/* ---- Spellings ---- */

/* The page disregards case, spaces and punctuation. */

G_GNUC_PRINTF(2, 3) static void add_spelling(char ***spellings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!has(*spellings, text)) option_list_add(spellings, text);
}

/* "13, 2" for "#13 Note, #2 int[3]", and "bipush" for "bipush 6". */
static void add_first_words(char ***spellings, const char *list) {
    g_auto(GStrv) members = g_strsplit(list, ", ", -1);
    for (char **member = members; *member; member++) (*member)[strcspn(*member, " ")] = '\0';
    g_autofree char *text = g_strjoinv(", ", members);
    add_spelling(spellings, "%s", text);
}

char **question_spellings(const char *probe, const Finding *answer) {
    static const char *const nothings[] = {N_("empty"), N_("nothing"), N_("none"), NULL};
    static const char *const with_details[] = {"instruction", "object", "objects", "holder", NULL};
    const char *word = probe_word(probe);
    char **spellings = NULL;
    add_spelling(&spellings, "%s", finding_text(answer));
    add_spelling(&spellings, "%s", answer->text);
    if (answer->is_size || (!answer->is_term && g_strv_contains(with_details, word)))
        add_first_words(&spellings, answer->text);
    if (answer->is_size) {
        add_spelling(&spellings, "%" PRId64, answer->number);
        add_spelling(&spellings, "%" PRId64 " B", answer->number);
        add_spelling(&spellings, "%" PRId64 " bytes", answer->number);
        add_spelling(&spellings, "%" PRId64 " %s", answer->number, C_("unit", "bytes"));
    }
    if (g_str_equal(word, "method")) add_spelling(&spellings, "%s", strrchr(answer->text, '.') + 1);
    if (g_str_equal(word, "exception") && !answer->is_term)
        add_spelling(&spellings, "java.lang.%s", answer->text);
    for (size_t i = 0; answer->is_term && g_strv_contains(nothings, answer->text) && nothings[i]; i++) {
        add_spelling(&spellings, "%s", nothings[i]);
        add_spelling(&spellings, "%s", _(nothings[i]));
    }
    return spellings;
}
