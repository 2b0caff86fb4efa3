#include "app/lesson/script.h"

#include "app/lesson/probe.h"

/* In seconds. */
#define LONGEST_WAY 9.0
#define LONGEST_BEAT 0.8

enum { NEAR_STEPS = 12, MOST_BEATS = 90 };

static void free_finding(void *finding) {
    finding_clear(finding);
    g_free(finding);
}

Script *script_new(const Lesson *lesson) {
    Script *script = g_new(Script, 1);
    *script = (Script){lesson, g_new0(Cue, lesson->stop_count)};
    for (size_t i = 0; i < lesson->stop_count; i++)
        script->cues[i].findings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_finding);
    return script;
}

void script_free(Script *script) {
    if (!script) return;
    for (size_t i = 0; i < script->lesson->stop_count; i++) g_hash_table_unref(script->cues[i].findings);
    g_free(script->cues);
    g_free(script);
}

/* ---- Words ---- */

Words script_words(const Script *script, size_t stop) {
    const Stop *written = &script->lesson->stops[stop];
    const cJSON *answer = lesson_answer_at(script->lesson, stop);
    GHashTable *findings = script->cues[stop].findings;
    const char *found = answer ? finding_text(g_hash_table_lookup(findings, answer->valuestring)) : NULL;
    return (Words){found ? g_strdelimit(g_strdup(found), "`", '\'') : NULL,
                   phrase_fill(written->caption, findings), phrase_fill(written->question, findings)};
}

void words_clear(Words *words) {
    g_free(words->answer);
    g_free(words->caption);
    g_free(words->question);
}

/* ---- The way between two stops ---- */

/* 0 if it is not played. */
static uint64_t steps_played(const Script *script, size_t slide, Side side) {
    if (slide < 2 || !script_is_stop(script, slide)) return 0;
    const Stop *stop = &script->lesson->stops[slide - 1];
    if (stop->run != stop[-1].run || stop->play == PLAY_NEVER) return 0;
    uint64_t steps = script->cues[slide - 1].steps[side] - script->cues[slide - 2].steps[side];
    return stop->play == PLAY_ALWAYS || steps <= NEAR_STEPS ? steps : 0;
}

static size_t beat_count(const Script *script, size_t slide) {
    uint64_t steps = MAX(steps_played(script, slide, SIDE_OWN), steps_played(script, slide, SIDE_VERSUS));
    return (size_t)CLAMP(steps, 1, MOST_BEATS);
}

Beat script_setting_out(const Script *script, size_t slide) {
    return (Beat){slide, beat_count(script, slide) - 1};
}

double script_beat_seconds(const Script *script, size_t slide) {
    return MIN(LONGEST_BEAT, LONGEST_WAY / (double)beat_count(script, slide));
}

uint64_t script_step_at(const Script *script, Beat beat, Side side) {
    uint64_t left = steps_played(script, beat.slide, side) * beat.ahead / beat_count(script, beat.slide);
    return script->cues[beat.slide - 1].steps[side] - left;
}
