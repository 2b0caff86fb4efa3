/* Usage: make_seeds RECORDING FOLDER NAME
 *
 * Makes the fuzzer's seeds of a recording: FOLDER/events/NAME and NAME-end, FOLDER/recording/NAME, and its
 * class files in FOLDER/class_file. Nearly all of a short recording is the JDK's own classes and objects, and
 * a fuzzer needs small inputs, so those that the program does not touch are left out. */
#include "events/recording/writer.h"
#include "model/folding/fold.h"
#include "model/folding/keyframe.h"
#include "model/validation/validation.h"
#include "replay/source/playback.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 3 }; /* each keeps what is one more reference away from the program */

typedef struct {
    const RecordingFile *file;
    const char *folder, *name;
    GHashTable *objects, *classes; /* the sets of ids to keep */

    Model *model; /* these are for what is kept */
    Validator *validator;
    Encoder *encoder;
    RecordingWriter *writer;
} Slimming;

static void play(Slimming *slimming, void (*see)(Slimming *, const Model *, Event *)) {
    Debuggee debuggee = {.source_type = &recorded_source, .recording = (RecordingFile *)slimming->file};
    Source *source = source_new(&debuggee);
    g_autoptr(Model) model = model_new();
    while (model->phase != MODEL_ENDED) {
        Event event;
        if (!source_next(source, model, &event, 0)) g_assert_not_reached();
        model_fold(model, &event);
        if (model->failure) g_error("%s", model->failure);
        see(slimming, model, &event);
    }
    source_free(source);
    error_clear(&debuggee.error);
}

/* ---- Choosing ---- */

static bool has_object(const Slimming *slimming, ObjectId id) {
    return !object_id_is_runtime(id) || g_hash_table_contains(slimming->objects, GUINT_TO_POINTER(id));
}

static void keep_class(Slimming *slimming, const ModelClass *class) {
    if (!class || !g_hash_table_add(slimming->classes, GUINT_TO_POINTER(class->id))) return;
    keep_class(slimming, class->super);
    keep_class(slimming, class->component);
    for (uint16_t i = 0; i < class->interface_count; i++) keep_class(slimming, class->interfaces[i]);
}

static void keep_object(Slimming *slimming, const Model *model, ObjectId id) {
    if (!model_object(model, id)) return;
    g_hash_table_add(slimming->objects, GUINT_TO_POINTER(id));
    keep_class(slimming, model_object(model, id)->class);
}

static void keep_mentioned(Slimming *slimming, const Model *model, Bytes bytes) {
    for (size_t i = 0; i < bytes.size / sizeof(ObjectId); i++)
        keep_object(slimming, model, ((const ObjectId *)bytes.data)[i]);
}

static void choose(Slimming *slimming, const Model *model, Event *event) {
    if (event->type == EVENT_ALLOCATE && has_object(slimming, event->allocate.id)) {
        keep_object(slimming, model, event->allocate.id);
    } else if (event->type == EVENT_WRITE && has_object(slimming, event->write.id)) {
        const ModelObject *object = model_object(model, event->write.id);
        bool is_small = object->class->fields->len <= 4 && object->length < 0;
        if (is_small || !object_id_is_runtime(object->id)) keep_mentioned(slimming, model, event->tail);
    } else if (event->type == EVENT_FRAME) {
        keep_class(slimming, model_top_frame(model_thread(model, event->frame.thread))->method->owner);
        if (!model_thread(model, event->frame.thread)->is_system)
            keep_mentioned(slimming, model, event->tail);
    } else if (event->type == EVENT_GC_MOVE || event->type == EVENT_GC_MARK) {
        keep_object(slimming, model,
                    event->type == EVENT_GC_MOVE ? event->gc_move.referrer : event->gc_mark.referrer);
    } else if (event->type == EVENT_COMPILED) {
        const ModelCompiled *compiled =
            ((const ModelMethod *)model->metaspace.methods->pdata[event->compiled.id])->compiled;
        for (uint32_t i = 0; i < compiled->provenance->scope_count; i++)
            keep_class(slimming, compiled->scopes[i]->owner);
    } else if (event->type == EVENT_GC_REFERENCE) {
        keep_object(slimming, model, event->gc_reference.reference);
    } else if (event->type == EVENT_CLASS_STATE && model_class(model, event->class_state.class_id)->is_user) {
        keep_class(slimming, model_class(model, event->class_state.class_id));
        keep_object(slimming, model, event->class_state.mirror);
    }
}

/* ---- Writing ---- */

static void write_seed(const Slimming *slimming, const char *target, const char *name, Bytes bytes) {
    g_autofree char *path = g_build_filename(slimming->folder, target, name, NULL);
    if (!g_file_set_contents_full(path, (const char *)bytes.data, (gssize)bytes.size, 0, 0666, NULL)) abort();
}

static void write_class(Slimming *slimming, const ModelClass *class) {
    static const char *const lines[] = {"class Main {", "}", NULL};
    g_autofree char *name = g_strdelimit(g_strdup(class->name), "/", '.'),
                    *path = playback_source_path(class->file);
    write_seed(slimming, "class_file", name, class->file->bytes);
    if (path) recording_writer_add_source(slimming->writer, path, lines);
}

static void keep_listed(const Slimming *slimming, Event *event, GArray *kept) {
    const ObjectId *ids = (const ObjectId *)event->tail.data;
    for (size_t i = 0; i < event->tail.size / sizeof *ids; i++) {
        if (model_object(slimming->model, ids[i])) g_array_append_val(kept, ids[i]);
    }
    event->tail = (Bytes){(const uint8_t *)kept->data, kept->len * sizeof *ids};
}

/* Validation then leaves out all that depends on what is missing. */
static void pass_on(Slimming *slimming, const Model *model, Event *event) {
    if (event->type == EVENT_CLASS_FILE)
        write_class(slimming, model_class(model, event->class_file.class_id));
    if ((event->type == EVENT_CLASS &&
         !g_hash_table_contains(slimming->classes, GUINT_TO_POINTER(event->class.id))) ||
        (event->type == EVENT_ALLOCATE && !has_object(slimming, event->allocate.id)) ||
        (event->type == EVENT_ROOT && !has_object(slimming, event->root.object)))
        return;
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(ObjectId));
    if (event->type == EVENT_FREED) keep_listed(slimming, event, kept);
    if (validator_judge(slimming->validator, slimming->model, event) != VERDICT_SOUND) {
        if (event_is_step(event->type)) g_error("A %s step has lost what it needs.", event_name(event->type));
        return;
    }
    model_fold(slimming->model, event);
    encoder_add(slimming->encoder, event);
    recording_writer_add(slimming->writer, event);
}

static void encode(void *encoder, const Event *event) {
    encoder_add(encoder, event);
}

/* Only a keyframe has packed objects. */
static void write_last_keyframe(const Slimming *slimming) {
    g_autoptr(Encoder) encoder = encoder_new();
    g_autofree char *name = g_strconcat(slimming->name, "-end", NULL);
    model_tell(slimming->model, encode, encoder);
    write_seed(slimming, "events", name, encoder_bytes(encoder));
}

int main(int count, char **arguments) {
    if (count != 4) return 2;
    g_auto(Error) error = {0};
    g_autoptr(RecordingFile) file = recording_file_open(arguments[1], &error);
    if (!file) g_error("%s", error.message);
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL), classes = g_hash_table_new(NULL, NULL);
    g_autoptr(Model) model = model_new();
    g_autoptr(Validator) validator = validator_new(GB);
    g_autoptr(Encoder) encoder = encoder_new();
    g_autofree char *path = g_build_filename(arguments[2], "recording", arguments[3], NULL);
    int descriptor = creat(path, 0666);
    g_autoptr(RecordingWriter) writer = recording_writer_new(descriptor, recording_file_description(file));
    Slimming slimming = {file,  arguments[2], arguments[3], objects, classes,
                         model, validator,    encoder,      writer};
    for (int round = 0; round < ROUNDS; round++) play(&slimming, choose);
    play(&slimming, pass_on);
    write_seed(&slimming, "events", slimming.name, encoder_bytes(encoder));
    if (model_can_be_told(model)) write_last_keyframe(&slimming);
    return recording_writer_close(writer) || close(descriptor);
}
