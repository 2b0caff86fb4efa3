#include "lessons/probe.h"

#define VERSUS "versus "

/* ---- Findings ---- */

void finding_clear(Finding *finding) {
    g_free(finding->text);
    *finding = (Finding){0};
}

const char *finding_text(const Finding *finding) {
    return finding->is_term ? _(finding->text) : finding->text;
}

/* ---- Parsing ---- */

static const ProbeKind *const tables[] = {thread_probes, object_probes, heap_probes, class_probes};

static const char *without_side(const char *probe) {
    return g_str_has_prefix(probe, VERSUS) ? probe + strlen(VERSUS) : probe;
}

static const ProbeKind *kind_of(const char *probe) {
    g_autofree char *word = g_strndup(probe, strcspn(probe, " "));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const ProbeKind *kind = tables[i]; kind->word; kind++)
            if (g_str_equal(kind->word, word)) return kind;
    return NULL;
}

static const char *name_in(const char *probe) {
    const char *space = strchr(probe, ' ');
    return space ? space + 1 : NULL;
}

static bool refuse_word(const char *probe, Error *error) {
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const ProbeKind *kind = tables[i]; kind->word; kind++)
            g_string_append_printf(words, "%s%s", words->len ? ", " : "", kind->word);
    return error_set(error, _("\"%s\" is nothing that the VM can be asked. Begin with one of: %s."), probe,
                     words->str);
}

bool probe_check(const char *probe, Error *error) {
    static const char *const examples[] = {[ABOUT_VARIABLE] = "list.next",
                                           [ABOUT_OBJECT] = "list.next",
                                           [ABOUT_SPACE] = "eden",
                                           [ABOUT_CLASS] = "Main",
                                           [ABOUT_METHOD] = "Main.run"};
    probe = without_side(probe);
    const ProbeKind *kind = kind_of(probe);
    if (!kind) return refuse_word(probe, error);
    if (kind->about == ABOUT_RUN && name_in(probe))
        return error_set(error, _("\"%s\" takes no name after it."), kind->word);
    return name_in(probe) || !examples[kind->about] ||
           error_set(error, _("\"%s\" needs a name after it, as in \"%s %s\"."), probe, probe,
                     examples[kind->about]);
}

char *probe_noun(const char *probe) {
    const char *own = without_side(probe), *name = name_in(own);
    const ProbeKind *kind = kind_of(own);
    g_autofree char *plain = g_strdelimit(g_strdup(name ? name : ""), "`", '\'');
    g_autofree char *code = g_strconcat("`", plain, "`", NULL);
    bool names_thread = name && (kind->about == ABOUT_THREAD || kind->about == ABOUT_FRAME);
    g_autofree char *noun = names_thread ? g_strdup_printf(_("%s of the thread %s"), _(kind->noun), code)
                                         : g_strdup_printf(_(kind->noun), code);
    return own == probe ? g_steal_pointer(&noun) : g_strdup_printf(_("%s in the second run"), noun);
}

const char *probe_word(const char *probe) {
    return kind_of(without_side(probe))->word;
}

char *probe_place(const char *probe) {
    static const char *const words[] = {
        [ABOUT_THREAD] = "thread ", [ABOUT_FRAME] = "thread ", [ABOUT_VARIABLE] = "variable ",
        [ABOUT_OBJECT] = "object ", [ABOUT_SPACE] = "",        [ABOUT_CLASS] = "class ",
        [ABOUT_METHOD] = NULL};
    const char *word = words[kind_of(without_side(probe))->about], *name = name_in(without_side(probe));
    return word && name ? g_strconcat(word, name, NULL) : NULL;
}

/* ---- Asking ---- */

static bool find_thread(Probed *probed, bool needs_frame, Error *error) {
    const Model *model = probed->model;
    probed->thread = probed->name ? model_find_thread(model, probed->name) : model_current_thread(model);
    if (!probed->thread)
        return error_set(error, _("There is no thread called \"%s\" here."),
                         probed->name ? probed->name : "main");
    probed->frame = model_stepped_frame(probed->thread);
    return probed->frame || !needs_frame ||
           error_set(error, _("The thread \"%s\" has no frame here. Choose a point at which it runs."),
                     probed->thread->name);
}

static bool find_variable(Probed *probed, bool needs_object, Error *error) {
    if (!model_find_variable(probed->model, probed->name, &probed->variable))
        return error_set(error,
                         _("There is no variable \"%s\" here. Name a local variable that has been assigned, "
                           "Class.field or #12, and then any fields or [elements]."),
                         probed->name);
    probed->object = model_object(probed->model, value_object(probed->variable.value));
    return probed->object || !needs_object ||
           error_set(error, _("\"%s\" refers to no object here."), probed->name);
}

static bool find_subject(Probed *probed, About about, Error *error) {
    switch (about) {
    case ABOUT_RUN:
    case ABOUT_METHOD: return true;
    case ABOUT_THREAD:
    case ABOUT_FRAME: return find_thread(probed, about == ABOUT_FRAME, error);
    case ABOUT_VARIABLE:
    case ABOUT_OBJECT: return find_variable(probed, about == ABOUT_OBJECT, error);
    case ABOUT_CLASS: probed->class = model_find_class(probed->model, probed->name); return true;
    case ABOUT_SPACE: break;
    }
    probed->space = model_find_space(probed->model, probed->name);
    return probed->space < SPACE_COUNT ||
           error_set(error, _("There is no space called \"%s\". Use eden, s0, s1, from, to or old."),
                     probed->name);
}

bool probe_ask(const char *probe, Models models, Finding *finding, Error *error) {
    const Model *model = without_side(probe) == probe ? models.own : models.versus;
    if (!model) return error_set(error, _("There is no second run here. Give this run \"versus\" flags."));
    probe = without_side(probe);
    const ProbeKind *kind = kind_of(probe);
    Probed probed = {.model = model, .name = name_in(probe)};
    if (!find_subject(&probed, kind->about, error)) return false;
    *finding = kind->ask(&probed);
    return true;
}
