#include "app/lesson/fact.h"

#include "base/language.h"

#include <inttypes.h>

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
