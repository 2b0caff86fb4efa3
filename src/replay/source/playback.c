#include "replay/source/playback.h"

#include "classfile/modified_utf8.h"
#include "model/folding/keyframe.h"
#include "model/state/spelling.h"
#include "model/validation/validation.h"
#include "platform/memory.h"

#define MOST_STATE_BYTES (4 * GB)

/* A keyframe costs about as much as reading this many steps. */
enum { SHORTEST_SKIP = 50 * 1000 };

typedef struct {
    Source source;
    RecordingReader *reader;
    Validator *validator;
    Error error;

    /* Where it stands in the index. */
    size_t keyframe;   /* the next one, or their count */
    size_t past_count; /* of the events of that one's past, which it has given already */

    enum { READS_RUN, WILL_SKIP, READS_PAST, READS_KEYFRAME } state;
    size_t skip_keyframe; /* at which the gap closes */
} Playback;

/* Under a cap on memory, most must be left for the history and for all else. */
static size_t state_limit(void) {
    return MIN(size_saturated(MOST_STATE_BYTES), memory_limit() / 3);
}

static Source *start(Debuggee *debuggee) {
    Playback *playback = g_new(Playback, 1);
    *playback = (Playback){{.debuggee = debuggee},
                           .reader = recording_reader_new(debuggee->recording),
                           .validator = validator_new(state_limit())};
    return &playback->source;
}

static void stop(Source *source) {
    Playback *playback = (Playback *)source;
    recording_reader_free(playback->reader);
    validator_free(playback->validator);
    error_clear(&playback->error);
    g_free(playback);
}

static bool judge(Playback *playback, const Model *model, const Event *event) {
    Verdict verdict = validator_judge(playback->validator, model, event);
    if (verdict == VERDICT_SOUND) return true;
    g_autofree char *step = g_strdup_printf("%" PRIu64, validator_next_step(playback->validator));
    if (verdict == VERDICT_TOO_LARGE) {
        g_autofree char *limit = spell_size(state_limit());
        return error_set(
            &playback->error,
            _("The recording needs more than %s of memory by step %s, which is all that it may take. "
              "Record the program with a smaller heap."),
            limit, step);
    }
    g_autofree char *detail = g_strdup_printf(_("its '%s' event near step %s does not fit those before it"),
                                              event_name(event->type), step);
    return recording_file_report_damage(playback->source.debuggee->recording, detail, &playback->error);
}

static Event end_for(const Playback *playback, const Model *model, EndReason reason) {
    return (Event){EVENT_END, .end = {validator_next_step(playback->validator), reason,
                                      .next_object = model->heap.next_object}};
}

/* ---- Skipping, as a VM would: to a keyframe, by way of what has happened meanwhile ---- */

static const RecordingFile *file_of(const Playback *playback) {
    return playback->source.debuggee->recording;
}

static uint64_t step_of(const Playback *playback, size_t keyframe) {
    return recording_file_keyframe_step(file_of(playback), keyframe);
}

static bool passes(const Event *event, SkipTarget target) {
    switch (event->type) {
    case EVENT_COLLECTED: return event->collected.collection.number >= target.collection;
    case EVENT_LANDMARK: return target.ends_at_failure && event->landmark.kind == LANDMARK_FAILURE;
    case EVENT_SKIPPING: return target.object && event->skipping.next_object > target.object;
    default: return false;
    }
}

static bool is_in_time(const Playback *playback, RecordingReader *lookahead, size_t keyframe,
                       SkipTarget target) {
    if (keyframe == recording_file_keyframe_count(file_of(playback)) ||
        step_of(playback, keyframe) > target.step)
        return false;
    if (target.collection == UINT32_MAX && !target.object && !target.ends_at_failure) return true;
    g_auto(Error) error = {0};
    recording_reader_go_to(lookahead, SECTION_PAST, keyframe);
    size_t given = keyframe == playback->keyframe ? playback->past_count : 0;
    Event event;
    for (size_t i = 0; recording_reader_next(lookahead, &event, &error); i++)
        if (i >= given && passes(&event, target)) return false;
    return !error.message;
}

static bool skip(Source *source, SkipTarget target) {
    Playback *playback = (Playback *)source;
    g_autoptr(RecordingReader) lookahead = recording_reader_new(file_of(playback));
    size_t end = playback->keyframe;
    while (is_in_time(playback, lookahead, end, target)) end++;
    if (playback->state != READS_RUN || end == playback->keyframe ||
        step_of(playback, end - 1) < validator_next_step(playback->validator) + SHORTEST_SKIP)
        return false;
    playback->state = WILL_SKIP;
    playback->skip_keyframe = end - 1;
    return true;
}

static bool end_skip(Source *source) {
    Playback *playback = (Playback *)source;
    if (playback->state == WILL_SKIP) playback->state = READS_RUN;
    return playback->state != READS_RUN;
}

static bool can_open_gap(const Playback *playback, const Model *model) {
    return playback->state == WILL_SKIP && playback->keyframe <= playback->skip_keyframe &&
           !model->collecting.is_active && (model->phase == MODEL_AT_STEP || model->phase == MODEL_STARTING);
}

static bool open_gap(Playback *playback, const Model *model, Event *event) {
    uint64_t step = step_of(playback, playback->skip_keyframe);
    *event = (Event){EVENT_SKIPPING,
                     .skipping = {validator_next_step(playback->validator), model->heap.next_object}};
    playback->state = READS_PAST;
    recording_reader_go_to(playback->reader, SECTION_PAST, playback->keyframe);
    return validator_skip_to(playback->validator, step) ||
           recording_file_report_damage(file_of(playback), NULL, &playback->error);
}

static void go_to_next_section(Playback *playback) {
    if (playback->state == READS_KEYFRAME)
        playback->state = READS_RUN;
    else if (playback->keyframe == playback->skip_keyframe)
        playback->state = READS_KEYFRAME;
    else
        playback->keyframe++;
    playback->past_count = 0;
    Section section = playback->state == READS_RUN    ? SECTION_RUN
                      : playback->state == READS_PAST ? SECTION_PAST
                                                      : SECTION_KEYFRAME;
    recording_reader_go_to(playback->reader, section, playback->keyframe);
}

static bool read_in_gap(Playback *playback, Event *event) {
    while (!playback->error.message) {
        bool has_come = recording_reader_next(playback->reader, event, &playback->error);
        if (playback->state == READS_RUN || (has_come && playback->state == READS_KEYFRAME)) return has_come;
        if (!has_come)
            go_to_next_section(playback);
        else if (playback->past_count)
            playback->past_count--;
        else if (event->type != EVENT_SKIPPING)
            return true;
    }
    return false;
}

/* ---- Reading ---- */

static bool read_event(Playback *playback, Event *event) {
    bool has_come = playback->state >= READS_PAST
                        ? read_in_gap(playback, event)
                        : recording_reader_next(playback->reader, event, &playback->error);
    if (!has_come || playback->state >= READS_PAST) return has_come;
    if (!event_is_step(event->type)) {
        playback->past_count += event_outlasts_keyframes(event->type);
    } else if (playback->keyframe < recording_file_keyframe_count(file_of(playback)) &&
               event->step.number >= step_of(playback, playback->keyframe)) {
        playback->keyframe++;
        playback->past_count = 0;
    }
    return true;
}

static bool next(Source *source, const Model *model, Event *event,
                 G_GNUC_UNUSED int64_t timeout_microseconds) {
    Playback *playback = (Playback *)source;
    Error *error = &playback->error;
    if (can_open_gap(playback, model) && open_gap(playback, model, event)) return true;
    if (!read_event(playback, event))
        *event = end_for(playback, model,
                         recording_file_is_cut_off(source->debuggee->recording) ? END_CUT_OFF : END_RECORDED);
    if (event->type == EVENT_INSTRUCTION) event->instruction.offers_choice = false;
    if (error->message || !judge(playback, model, event)) {
        *event = end_for(playback, model, END_FAILED);
        event->tail = (Bytes){(const uint8_t *)error->message, strlen(error->message) + 1};
    }
    return true;
}

const SourceType recorded_source = {start, stop, next, .skip = skip, end_skip};

/* ---- The source code that it holds ---- */

char *playback_source_path(const ClassFile *class) {
    if (!class->source_file) return NULL;
    const char *slash = strrchr(class->name, '/');
    g_autofree char *path = g_strdup_printf("%.*s%s", slash ? (int)(slash + 1 - class->name) : 0, class->name,
                                            class->source_file);
    return modified_utf8_to_utf8(path);
}
