#include "lessons/fact.h"

#include "model/state/spelling.h"

enum { MOST_TOLD = 3, MOST_QUOTED_CHARACTERS = 80 };

static void discrepancy_clear(void *item) {
    Discrepancy *discrepancy = item;
    g_free(discrepancy->subject);
    finding_clear(&discrepancy->finding);
}

GArray *discrepancies_new(void) {
    GArray *discrepancies = g_array_new(false, false, sizeof(Discrepancy));
    g_array_set_clear_func(discrepancies, discrepancy_clear);
    return discrepancies;
}

void discrepancies_add(GArray *discrepancies, DiscrepancyKind kind, const char *subject, const cJSON *claim,
                       Finding finding) {
    for (size_t i = 0; i < discrepancies->len; i++) {
        const Discrepancy *known = &g_array_index(discrepancies, Discrepancy, i);
        if (known->kind != kind || g_strcmp0(known->subject, subject) != 0) continue;
        finding_clear(&finding);
        return;
    }
    Discrepancy discrepancy = {kind, g_strdup(subject), claim, finding};
    g_array_append_val(discrepancies, discrepancy);
}

/* ---- Words ---- */

static char *as_code(const char *text) {
    glong length = g_utf8_strlen(text, -1);
    g_autofree char *start = g_utf8_substring(text, 0, MIN(length, MOST_QUOTED_CHARACTERS));
    return g_strdup_printf("`%s%s`", g_strdelimit(start, "`", '\''),
                           length > MOST_QUOTED_CHARACTERS ? "…" : "");
}

/* In the unit of the finding that it is compared with. */
static char *spell_number(const cJSON *number, const Finding *finding) {
    double value = number->valuedouble;
    bool is_size = finding->is_size && value >= 0 && value < (double)INT64_MAX;
    g_autofree char *text = is_size ? spell_size_beside((uint64_t)value, (uint64_t)finding->number)
                                    : cJSON_PrintUnformatted(number);
    return as_code(text);
}

static char *spell_claim(const cJSON *claim, const Finding *finding) {
    if (cJSON_IsNumber(claim)) return spell_number(claim, finding);
    if (cJSON_IsString(claim))
        return as_code(finding->is_term && *claim->valuestring ? _(claim->valuestring) : claim->valuestring);
    const cJSON *part = json_member(claim, "contains"), *least = json_member(claim, "least"),
                *most = json_member(claim, "most");
    if (part && !(finding->text && (least || most) && strstr(finding->text, part->valuestring))) {
        g_autofree char *code = as_code(part->valuestring);
        return g_strdup_printf(_("text with %s in it"), code);
    }
    g_autofree char *low = least ? spell_number(least, finding) : NULL;
    g_autofree char *high = most ? spell_number(most, finding) : NULL;
    if (low && high) return g_strdup_printf(_("between %s and %s"), low, high);
    return low ? g_strdup_printf(_("at least %s"), low) : g_strdup_printf(_("at most %s"), high);
}

/* Sizes that rounding would make look the same are both given in bytes. */
static char *spell_finding(const Finding *finding, const cJSON *claim) {
    const cJSON *bounds[] = {claim, json_member(claim, "least"), json_member(claim, "most")};
    for (size_t i = 0; finding->is_size && i < G_N_ELEMENTS(bounds); i++) {
        double bound = cJSON_GetNumberValue(bounds[i]);
        if (!(bound >= 0 && bound < (double)INT64_MAX)) continue;
        g_autofree char *text = spell_size_beside((uint64_t)finding->number, (uint64_t)bound);
        if (!g_str_equal(text, finding->text)) return as_code(text);
    }
    return as_code(finding_text(finding));
}

static char *tell_false_fact(const Discrepancy *discrepancy) {
    g_autofree char *noun = probe_noun(discrepancy->subject);
    g_autofree char *found = spell_finding(&discrepancy->finding, discrepancy->claim);
    g_autofree char *claimed = spell_claim(discrepancy->claim, &discrepancy->finding);
    *noun = g_ascii_toupper(*noun);
    return g_strdup_printf(_("%s is %s, where the lesson expects %s."), noun, found, claimed);
}

static char *tell_unfulfilled(const cJSON *facts) {
    g_autofree char *all = NULL;
    for (const cJSON *fact = facts->child; fact; fact = fact->next) {
        g_autofree char *noun = probe_noun(fact->string), *claimed = spell_claim(fact, &(Finding){0});
        g_autofree char *clause = g_strdup_printf(_("%s is %s"), noun, claimed), *before = all;
        all = before ? g_strdup_printf(_("%s and %s"), before, clause) : g_steal_pointer(&clause);
    }
    return g_strdup_printf(_("The run ends without a step at which %s."), all);
}

static char *tell(const Discrepancy *discrepancy) {
    g_autofree char *subject = !discrepancy->subject ? NULL
                               : discrepancy->kind == DISCREPANCY_NOTHING_FOUND
                                   ? probe_noun(discrepancy->subject)
                                   : as_code(discrepancy->subject);
    switch (discrepancy->kind) {
    case DISCREPANCY_FALSE_FACT: return tell_false_fact(discrepancy);
    case DISCREPANCY_NOTHING_FOUND:
        return g_strdup_printf(_("The VM cannot tell %s: what the lesson names is not there."), subject);
    case DISCREPANCY_EARLY_POINT:
        return g_strdup_printf(_("The run reaches %s before the previous stop, and not after it."), subject);
    case DISCREPANCY_MISSED_POINT: return g_strdup_printf(_("The run does not reach %s from here."), subject);
    case DISCREPANCY_UNFULFILLED: return tell_unfulfilled(discrepancy->claim);
    case DISCREPANCY_TOO_FEW_STEPS: return g_strdup(_("The run ends before it has taken this stop's steps."));
    case DISCREPANCY_THREAD_NOT_READY:
        return g_strdup_printf(_("The thread %s cannot be made to run here."), subject);
    case DISCREPANCY_VALUE_NOT_OFFERED: return g_strdup_printf(_("No read can return %s here."), subject);
    case DISCREPANCY_AFTER_MISSED_STOP: break;
    }
    return g_strdup(_("This stop goes on from one that the run does not reach."));
}

char *discrepancies_text(const GArray *discrepancies) {
    if (!discrepancies->len) return NULL;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MIN(discrepancies->len, MOST_TOLD); i++) {
        g_autofree char *sentence = tell(&g_array_index(discrepancies, Discrepancy, i));
        spell_sentence(text, sentence);
    }
    if (discrepancies->len > MOST_TOLD) {
        g_autofree char *rest =
            g_strdup_printf(_("Further differences: %u."), discrepancies->len - MOST_TOLD);
        spell_sentence(text, rest);
    }
    return g_string_free(text, false);
}

/* ---- Facts ---- */

enum { MOST_FACTS = 32 };

static bool check_claim(const JsonFile *file, const cJSON *claim, Error *error) {
    if (cJSON_IsString(claim) || cJSON_IsNumber(claim)) return true;
    if (!cJSON_IsObject(claim) || !claim->child)
        return json_file_refuse(file, claim, error,
                                _("A fact is text, a number, or an object with contains, least or most."));
    if (!json_file_check_members(file, claim, (const char *[]){"contains", "least", "most", NULL}, error))
        return false;
    for (const cJSON *part = claim->child; part; part = part->next)
        if (!(g_str_equal(part->string, "contains") ? cJSON_IsString : cJSON_IsNumber)(part))
            return json_file_refuse(file, part, error,
                                    _("\"contains\" takes text, and \"least\" and \"most\" a number."));
    return true;
}

bool facts_check(const JsonFile *file, const cJSON *facts, Error *error) {
    if (!facts) return true;
    if (!cJSON_IsObject(facts) || cJSON_GetArraySize(facts) > MOST_FACTS)
        return json_file_refuse(
            file, facts, error,
            _("\"%s\" must be an object with up to %d facts, such as { \"operands\": \"3, 4\" }."),
            facts->string, MOST_FACTS);
    for (const cJSON *fact = facts->child; fact; fact = fact->next) {
        if (!probe_check(fact->string, error)) return json_file_blame(file, fact, error);
        if (!check_claim(file, fact, error)) return false;
    }
    return true;
}

static bool is_equal(const cJSON *number, const Finding *finding) {
    char *end = NULL;
    double found = finding->is_number ? (double)finding->number : g_ascii_strtod(finding->text, &end);
    return (!end || (end > finding->text && !*end)) && found == number->valuedouble;
}

static bool agrees(const cJSON *claim, const Finding *finding) {
    if (cJSON_IsString(claim)) return g_str_equal(claim->valuestring, finding->text);
    if (cJSON_IsNumber(claim)) return is_equal(claim, finding);
    const cJSON *part = json_member(claim, "contains"), *least = json_member(claim, "least"),
                *most = json_member(claim, "most");
    if ((least || most) && !finding->is_number) return false;
    return (!part || strstr(finding->text, part->valuestring)) &&
           (!least || (double)finding->number >= least->valuedouble) &&
           (!most || (double)finding->number <= most->valuedouble);
}

static bool report_false(const cJSON *fact, const Finding *finding, Error *error) {
    g_autofree char *claimed = cJSON_PrintUnformatted(fact);
    g_autofree char *found = finding->is_number && !cJSON_IsString(fact)
                                 ? g_strdup_printf("%" PRId64, finding->number)
                                 : g_strdup_printf("\"%s\"", finding->text);
    return error_set(
        error,
        _("\"%s\" is %s here, but the lesson says %s. Correct the fact and its caption, or the point."),
        fact->string, found, claimed);
}

/* The first that does not hold, or NULL. */
static const cJSON *find_false(const cJSON *facts, Models models, Error *error) {
    for (const cJSON *fact = facts ? facts->child : NULL; fact; fact = fact->next) {
        g_auto(Finding) finding = {0};
        if (!probe_ask(fact->string, models, &finding, error)) return fact;
        if (!agrees(fact, &finding) && !report_false(fact, &finding, error)) return fact;
    }
    return NULL;
}

bool facts_hold(const cJSON *facts, Models models) {
    g_auto(Error) ignored = {0};
    return !find_false(facts, models, &ignored);
}

bool facts_require(const JsonFile *file, const cJSON *facts, Models models, Error *error) {
    const cJSON *fact = find_false(facts, models, error);
    return !fact || json_file_blame(file, fact, error);
}

void facts_compare(const cJSON *facts, Models models, GArray *discrepancies) {
    for (const cJSON *fact = facts ? facts->child : NULL; fact; fact = fact->next) {
        g_auto(Error) ignored = {0};
        Finding finding = {0};
        if (!probe_ask(fact->string, models, &finding, &ignored))
            discrepancies_add(discrepancies, DISCREPANCY_NOTHING_FOUND, fact->string, NULL, finding);
        else if (!agrees(fact, &finding))
            discrepancies_add(discrepancies, DISCREPANCY_FALSE_FACT, fact->string, fact, finding);
        else
            finding_clear(&finding);
    }
}
