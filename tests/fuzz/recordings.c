/* A .jvms file, from its blocks to the model. What its events can do is tried much better by events.c. */
#include "events/recording/format.h"
#include "fuzz/fuzz.h"
#include "model/folding/fold.h"
#include "replay/source/playback.h"

/* Anyone who makes up a file can work out its checksums. */
static void mend_checksums(uint8_t *bytes, size_t size) {
    BlockHeader header;
    for (size_t at = OPENING_SIZE; at + BLOCK_HEADER_SIZE <= size;
         at += BLOCK_HEADER_SIZE + (size_t)header.packed_size) {
        G_GNUC_UNUSED bool was_right = block_header_read(bytes + at, &header);
        size_t start = at + BLOCK_HEADER_SIZE;
        header.checksum = recording_checksum((Bytes){bytes + start, MIN(header.packed_size, size - start)});
        block_header_write(&header, bytes + at);
    }
}

void fuzz_recording(Bytes input) {
    g_autofree uint8_t *bytes = g_memdup2(input.data, input.size);
    mend_checksums(bytes, input.size);
    g_auto(Error) error = {0};
    g_autoptr(RecordingFile) file = recording_file_open(fuzz_file((Bytes){bytes, input.size}), &error);
    if (!file) {
        fuzz_check_text(error.message);
        return;
    }
    g_assert(g_utf8_validate(recording_file_description(file)->title, -1, NULL));
    Debuggee debuggee = {.source_type = &recorded_source, .recording = file};
    Source *source = source_new(&debuggee);
    g_autoptr(Model) model = model_new();
    while (model->phase != MODEL_ENDED) {
        if (input.size % 2 && model->phase == MODEL_AT_STEP) source_skip(source, SKIP_TO_END);
        Event event;
        if (!source_next(source, model, &event, 0)) g_assert_not_reached();
        model_fold(model, &event);
        const ModelClass *class =
            event.type == EVENT_CLASS_FILE ? model_class(model, event.class_file.class_id) : NULL;
        g_autofree char *path = class ? playback_source_path(class->file) : NULL;
        for (const char *const *line = path ? recording_file_source(file, path) : NULL; line && *line; line++)
            g_assert(g_utf8_validate(*line, -1, NULL));
    }
    source_free(source);
    error_clear(&debuggee.error);
}
