#include "replay/source/playback.h"

#include "classfile/modified_utf8.h"
#include "model/state/spelling.h"
#include "model/validation/validation.h"
#include "platform/memory.h"

#define MOST_STATE_BYTES (4 * GB)

typedef struct {
    Source source;
    RecordingReader *reader;
    Validator *validator;
    Error error;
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

static bool next(Source *source, const Model *model, Event *event,
                 G_GNUC_UNUSED int64_t timeout_microseconds) {
    Playback *playback = (Playback *)source;
    Error *error = &playback->error;
    if (!recording_reader_next(playback->reader, event, error))
        *event = end_for(playback, model,
                         recording_file_is_cut_off(source->debuggee->recording) ? END_CUT_OFF : END_RECORDED);
    if (event->type == EVENT_INSTRUCTION) event->instruction.offers_choice = false;
    if (error->message || !judge(playback, model, event)) {
        *event = end_for(playback, model, END_FAILED);
        event->tail = (Bytes){(const uint8_t *)error->message, strlen(error->message) + 1};
    }
    return true;
}

const SourceType recorded_source = {start, stop, .next = next};

/* ---- The source code that it holds ---- */

char *playback_source_path(const ClassFile *class) {
    if (!class->source_file) return NULL;
    const char *slash = strrchr(class->name, '/');
    g_autofree char *path = g_strdup_printf("%.*s%s", slash ? (int)(slash + 1 - class->name) : 0, class->name,
                                            class->source_file);
    return modified_utf8_to_utf8(path);
}
