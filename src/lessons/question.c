#include "lessons/question.h"

#include "ui/lesson/prose.h"

static const char *word_of(const Stop *stop) {
    return stop->answer ? probe_word(stop->answer->valuestring) : "";
}

/* ---- Giving the answer away ---- */

/* Whether the answer depends on which objects are alive. */
static bool is_about_garbage(const Stop *stop) {
    static const char *const words[] = {"reach", "space", "keeps", "garbage", "objects", "count",
                                        "used",  "free",  "class", "copies",  "direct",  NULL};
    return g_strv_contains(words, word_of(stop));
}

/* Whether the run goes no further from one stop to a later one. */
static bool stands_still(const Script *script, const Stop *from, const Stop *to) {
    for (const Stop *stop = from + 1; stop <= to; stop++)
        if (stop_makes_choice(stop)) return false;
    return to->run == from->run &&
           script_result(script, to)->steps[SIDE_OWN] == script_result(script, from)->steps[SIDE_OWN];
}

/* That a variable keeps its value is for the student to work out. That an object keeps its size is not. */
static bool is_bound_to_stay(const Script *script, const Stop *asking, const Stop *shown) {
    static const char *const words[] = {"pc",     "return-address", "slots",   "position", "size",
                                        "holder", "loader",         "methods", NULL};
    return stands_still(script, shown, asking->answering) || g_strv_contains(words, word_of(asking));
}

static bool is_true_already(const Stop *stop, const Finding *answer, Models models) {
    g_auto(Error) ignored = {0};
    g_auto(Finding) present = {0};
    return probe_ask(stop->answer->valuestring, models, &present, &ignored) &&
           g_str_equal(present.text, answer->text);
}

/* The members of a list, and the parts of a method's name, except those that the question itself has. */
static char **telling_words(const Stop *stop, const char *answer) {
    g_auto(GStrv) parts = g_strsplit(answer, g_str_equal(word_of(stop), "method") ? "." : ", ", -1);
    char **words = NULL;
    for (char **part = parts; *part; part++) {
        g_autofree char *code = g_strconcat("`", *part, "`", NULL);
        if (**part && !strstr(phrase_text(stop->question), code)) option_list_add(&words, *part);
    }
    return words;
}

/* In the place that its probe is about. */
static Concealment conceal_finding(const Stop *stop, const Finding *found, Arena *arena) {
    g_auto(Error) ignored = {0};
    g_autofree char *name = probe_place(stop->answer->valuestring);
    Highlight *place = ARENA_NEW(arena, Highlight, 1);
    bool has_place = name && highlight_parse(arena_strdup(arena, name), place, &ignored);
    return (Concealment){telling_words(stop, finding_text(found)), place, has_place};
}

/* It has no words if there is nothing to conceal. */
static Concealment concealment_for(const Script *script, size_t asking, size_t shown, Models models,
                                   Arena *arena) {
    const Stop *stop = &script->lesson->stops[asking];
    g_autofree char *answer = script_answer_text(script, asking);
    if (answer && stop->concealed_count) {
        g_autofree char *plain = prose_plain(answer);
        return (Concealment){telling_words(stop, plain), stop->concealed, stop->concealed_count};
    }
    const Finding *found = script_answer_to(script, asking);
    if (found && is_bound_to_stay(script, stop, &script->lesson->stops[shown]) &&
        is_true_already(stop, found, models))
        return conceal_finding(stop, found, arena);
    return (Concealment){0};
}

OpenQuestions open_questions_at(const Script *script, size_t index, Models models) {
    const Stop *stops = script->lesson->stops;
    OpenQuestions open = {0};
    open.concealments = ARENA_NEW(&open.arena, Concealment, index + 1);
    for (size_t i = 0; i <= index; i++) {
        if (!stops[i].answering || stops[i].answering <= &stops[index] || script->results[i].is_missed)
            continue;
        open.is_any_open = true;
        open.hides_garbage |= is_about_garbage(&stops[i]);
        Concealment concealment = concealment_for(script, i, index, models, &open.arena);
        if (concealment.words) open.concealments[open.concealment_count++] = concealment;
    }
    return open;
}

void open_questions_clear(OpenQuestions *open) {
    for (size_t i = 0; i < open->concealment_count; i++) g_strfreev(open->concealments[i].words);
    arena_clear(&open->arena);
}

char *question_label(const Lesson *lesson, const Stop *stop) {
    if (!stop_is_answered_later(stop)) return g_strdup(_("Question"));
    return g_strdup_printf(_("Question until stop %zu"), stop_index(lesson, stop->answering) + 1);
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

static void clear_choice(void *pointer) {
    AnswerChoice *choice = pointer;
    g_free(choice->text);
    g_free(choice->why);
}

/* In another run a distractor may be the answer, and then its reason is false: so the first of a text counts.
 */
static void add_choice(GArray *choices, const char *text, const char *why, size_t id) {
    g_autofree char *plain = prose_plain(text);
    for (guint i = 0; i < choices->len; i++)
        if (g_str_equal(g_array_index(choices, AnswerChoice, i).text, plain)) return;
    AnswerChoice choice = {g_steal_pointer(&plain), g_strdup(why), id};
    g_array_append_val(choices, choice);
}

static int compare_naturally(const void *a, const void *b) {
    return strverscmp(((const AnswerChoice *)a)->text, ((const AnswerChoice *)b)->text);
}

GArray *question_choices(const Script *script, size_t index, const Model *model) {
    const Stop *stop = &script->lesson->stops[index];
    GArray *choices = g_array_new(false, false, sizeof(AnswerChoice));
    g_array_set_clear_func(choices, clear_choice);
    g_autofree char *answer = script_answer_text(script, index);
    if (!answer) return choices;
    if (!stop->distractor_count) {
        g_auto(GStrv) range = model ? range_of(word_of(stop), model) : NULL;
        for (size_t i = 0; has(range, answer) && range[i]; i++)
            add_choice(choices, range[i], NULL,
                       g_str_equal(range[i], answer) ? CHOICE_RIGHT : CHOICE_WRONG + i);
        return choices;
    }
    add_choice(choices, answer, NULL, CHOICE_RIGHT);
    GHashTable *findings = script->results[index].findings;
    for (size_t i = 0; i < stop->distractor_count; i++) {
        g_autofree char *text = phrase_fill(stop->distractors[i].text, findings),
                        *why = phrase_fill(stop->distractors[i].why, findings);
        add_choice(choices, text, why, CHOICE_WRONG + i);
    }
    g_array_sort(choices, compare_naturally);
    return choices->len > 1 ? choices : g_array_set_size(choices, 0);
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
