#include "lessons/script.h"

#include "lessons/fact.h"

/* In seconds. */
#define LONGEST_WAY 9.0
#define LONGEST_BEAT 0.8

enum { NEAR_STEPS = 12, MOST_BEATS = 90 };

static void free_finding(void *finding) {
    finding_clear(finding);
    g_free(finding);
}

Script *script_new(const Lesson *lesson, const char *jdk) {
    Script *script = g_new(Script, 1);
    *script = (Script){lesson, jdk, .results = g_new0(StopResult, lesson->stop_count)};
    for (size_t i = 0; i < lesson->stop_count; i++) {
        script->results[i].findings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_finding);
        script->results[i].discrepancies = discrepancies_new();
    }
    return script;
}

void script_free(Script *script) {
    if (!script) return;
    for (size_t i = 0; i < script->lesson->stop_count; i++) {
        g_hash_table_unref(script->results[i].findings);
        g_array_unref(script->results[i].discrepancies);
        for (Side side = 0; side < SIDE_COUNT; side++) g_free(script->results[i].recordings[side].path);
    }
    g_free(script->results);
    g_free(script);
}

bool script_run_options(const Script *script, size_t stop, Side side, RunOptions *options, Error *error) {
    char *recording = script->results[stop].recordings[side].path;
    return recording ? run_options_parse(options, (char *[]){recording, NULL}, error)
                     : lesson_run_options(script->lesson->stops[stop].run, side, script->jdk, options, error);
}

const Finding *script_answer_to(const Script *script, size_t stop) {
    const Stop *asking = &script->lesson->stops[stop];
    if (!asking->answer || script->results[stop].is_missed) return NULL;
    return g_hash_table_lookup(script_result(script, asking->answering)->findings,
                               asking->answer->valuestring);
}

char *script_answer_text(const Script *script, size_t stop) {
    const Stop *asking = &script->lesson->stops[stop];
    const Finding *found = script_answer_to(script, stop);
    if (found) return g_strdelimit(g_strdup(finding_text(found)), "`", '\'');
    if (!asking->answering || script->results[stop].is_missed) return NULL;
    const StopResult *result = script_result(script, asking->answering);
    return result->is_missed ? NULL : phrase_fill(asking->written_answer, result->findings);
}

/* ---- Words ---- */

/* Takes over the text, which may be NULL. */
static char *with_sentence(char *text, const char *sentence) {
    g_autofree char *start = text;
    GString *whole = g_string_new(start);
    spell_sentence(whole, sentence);
    return g_string_free(whole, false);
}

Words script_words(const Script *script, size_t stop) {
    const Stop *written = &script->lesson->stops[stop];
    const StopResult *result = &script->results[stop];
    const Stop *asking = written->asking;
    char *answer = asking ? script_answer_text(script, stop_index(script->lesson, asking)) : NULL;
    Words words = {answer ? phrase_fill(asking->question, script_result(script, asking)->findings) : NULL,
                   answer,
                   phrase_fill(written->heading, result->findings),
                   phrase_fill(written->text, result->findings),
                   phrase_fill(written->caption, result->findings),
                   phrase_fill(written->question, result->findings),
                   phrase_fill(written->notes, result->findings),
                   discrepancies_text(result->discrepancies)};
    if (!result->is_missed) return words;

    /* Its question is about a moment that does not come, so it is only quoted. */
    g_autofree char *question = g_steal_pointer(&words.question);
    if (question) words.caption = with_sentence(words.caption, question);
    if (!written->is_text)
        words.correction = with_sentence(words.correction, _("So the picture stays where it was."));
    return words;
}

void words_clear(Words *words) {
    g_free(words->asked);
    g_free(words->answer);
    g_free(words->heading);
    g_free(words->text);
    g_free(words->notes);
    g_free(words->caption);
    g_free(words->question);
    g_free(words->correction);
}

char *script_closing_correction(const Script *script) {
    g_autofree char *list = NULL;
    size_t count = 0;
    for (size_t i = 0; i < script->lesson->stop_count; i++) {
        if (!script->results[i].discrepancies->len) continue;
        g_autofree char *before = list, *number = g_strdup_printf("%zu", i + 1);
        list = count++ ? g_strdup_printf(_("%s, %s"), before, number) : g_steal_pointer(&number);
    }
    if (!list || !phrase_text(script->lesson->recap)) return NULL;
    return g_strdup_printf(count == 1
                               ? _("Not all of this may hold: the run differs from the lesson at stop %s.")
                               : _("Not all of this may hold: the run differs from the lesson at stops %s."),
                           list);
}

/* ---- The way between two stops ---- */

/* 0 if it is not played. */
static uint64_t steps_played(const Script *script, size_t slide, Side side) {
    if (slide < 2 || !script_is_stop(script, slide)) return 0;
    const Stop *stop = &script->lesson->stops[slide - 1];
    if (stop->is_text || stop->run != stop[-1].run || stop->play == PLAY_NEVER) return 0;
    uint64_t from = script->results[slide - 2].steps[side], to = script->results[slide - 1].steps[side];
    if (from < script->results[slide - 1].recordings[side].first_step) return 0;
    uint64_t steps = to > from ? to - from : 0;
    return stop->play == PLAY_ALWAYS || steps <= NEAR_STEPS ? steps : 0;
}

static size_t beat_count(const Script *script, size_t slide) {
    uint64_t steps = MAX(steps_played(script, slide, SIDE_OWN), steps_played(script, slide, SIDE_VERSUS));
    return (size_t)CLAMP(steps, 1, MOST_BEATS);
}

Beat script_first_beat(const Script *script, size_t slide) {
    return (Beat){slide, beat_count(script, slide) - 1};
}

double script_beat_seconds(const Script *script, size_t slide) {
    return MIN(LONGEST_BEAT, LONGEST_WAY / (double)beat_count(script, slide));
}

uint64_t script_step_at(const Script *script, Beat beat, Side side) {
    uint64_t left = steps_played(script, beat.slide, side) * beat.ahead / beat_count(script, beat.slide);
    return script->results[beat.slide - 1].steps[side] - left;
}
