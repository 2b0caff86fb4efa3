/* Encoded events, through validation into the model, its JSON, its explanations, snapshots and pictures;
 * and some runs then as a recording through a session, which goes back and forth and asks why.
 *
 * An event that is refused is left out, and the run goes on, since the others still make a recording that
 * someone could write. Two events that no recording has are signs to this target. An `input` says that the
 * next event is to be used only if the last was refused, which lets one run try many changes. A `gate` asks
 * for pictures, which are dear, and its number seeds what a user then does. */
#include "app/cli/options.h"
#include "events/codec.h"
#include "events/recording/writer.h"
#include "fuzz/fuzz.h"
#include "model/folding/fold.h"
#include "model/folding/snapshot.h"
#include "model/json/json.h"
#include "model/validation/validation.h"
#include "ui/render/svg.h"
#include "ui/views/tables.h"
#include "ui/widgets/picture.h"
#include "ui/window.h"
#include "viewer/why.h"

#include <fcntl.h>
#include <unistd.h>

#define MEMORY_LIMIT (2 * MB)

enum { MOST_LOOKS = 4, MOST_CLICKS = 3, MOST_SEEKS = 3 };

typedef struct {
    Model *model;
    Validator *validator;
    RecordingWriter *writer; /* takes what has passed */
    Session *session;        /* once there is one, its model is the one to look at */
    Horizon horizon;
    View view;
    Picture *picture;
    Snapshot *snapshot;
    size_t snapshot_bytes;
    int look_count;
} Viewer;

/* ---- Looking ---- */

static float advance(G_GNUC_UNUSED void *context, G_GNUC_UNUSED Face face, gunichar character) {
    return character < 0x1000 ? 0.6F : 1;
}

static uint32_t below(GRand *random, size_t limit) {
    return (uint32_t)g_rand_int_range(random, 0, (int32_t)limit);
}

static const LonePanel *pick_panel(GRand *random) {
    g_autofree char *list = lone_panel_names();
    g_auto(GStrv) names = g_strsplit(list, ", ", -1);
    return lone_panel_named(names[below(random, g_strv_length(names))]);
}

static const Model *shown_model(const Viewer *viewer) {
    return viewer->session ? session_model(viewer->session) : viewer->model;
}

static void draw(Viewer *viewer, Rect bounds) {
    static const char *const source[] = {"class Main {", "\tint 数 = 1; // \"", "}", NULL};
    static const Theme theme;
    const Ruler ruler = {advance, NULL};
    g_auto(Error) error = {0};
    if (viewer->session) g_assert(why_finish(viewer->session, &viewer->view, &error) || error.message);
    Subject subject = {.model = shown_model(viewer),
                       .title = "Main.java",
                       .flags = "-Xmx4k",
                       .failure = shown_model(viewer)->failure,
                       .source = source,
                       .java_command = "java Main",
                       .is_recording = true,
                       .horizon = &viewer->horizon};
    g_autoptr(Picture) before = viewer->picture;
    viewer->picture = picture_new(&subject, &viewer->view, &theme, &ruler, bounds);
    if (before) draw_list_free(picture_between(before, viewer->picture, 0.5F, &theme, &ruler));
}

static void point_and_click(Viewer *viewer, GRand *random) {
    const GArray *zones = viewer->picture->zones, *items = viewer->picture->list->items;
    if (zones->len) view_apply(&viewer->view, g_array_index(zones, Zone, below(random, zones->len)).action);
    viewer->view.pointer.position =
        rect_center(draw_list_item(viewer->picture->list, below(random, items->len))->rect);
    viewer->view.pointer.is_present = viewer->view.pointer.has_rested = true;
}

static void look(Viewer *viewer, uint32_t seed) {
    if (shown_model(viewer)->phase == MODEL_KEYFRAME) return; /* and neither does the window */
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Rect bounds = {0, 0, 680.0F + (float)below(random, 1200), 500.0F + (float)below(random, 600)};
    viewer->view.kind = below(random, VIEW_COUNT);
    viewer->view.lone_panel = below(random, 4) ? 0 : lone_panel_key(pick_panel(random));
    draw(viewer, bounds);
    for (uint32_t clicks = below(random, MOST_CLICKS + 1); clicks > 0; clicks--) {
        point_and_click(viewer, random);
        draw(viewer, bounds);
    }
    if (below(random, 4)) return;
    g_autoptr(GBytes) svg = svg_encode(viewer->picture->list, (int)bounds.width, (int)bounds.height, 1);
    g_assert(g_utf8_validate_len(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg), NULL));
}

static bool is_at_rest(const Model *model) {
    return (model->phase == MODEL_AT_STEP || model->phase == MODEL_ENDED) && !model->failure;
}

static void stop_and_look(Viewer *viewer, uint32_t seed) {
    look(viewer, seed);
    if (!is_at_rest(viewer->model)) return;
    cJSON_Delete(json_of_state(viewer->model));
    snapshot_release(viewer->snapshot);
    viewer->snapshot = snapshot_take(viewer->model, &viewer->snapshot_bytes, (Yield){0});
}

/* ---- Folding ---- */

/* So that one step more or less does not spoil all that follows. */
static void renumber(const Viewer *viewer, Event *event) {
    uint64_t next = validator_next_step(viewer->validator);
    if (event_is_step(event->type)) event->step.number = next;
    if (event->type == EVENT_END) event->end.step_count = next;
    if (event->type == EVENT_COLLECTED && viewer->model->collecting.is_active) {
        event->collected.first_step = viewer->model->collecting.first_step;
        event->collected.next_step = next;
    }
}

static bool fold(Viewer *viewer, Event event) {
    renumber(viewer, &event);
    if (validator_judge(viewer->validator, viewer->model, &event) != VERDICT_SOUND) return false;
    if (!event_is_step(event.type)) cJSON_Delete(json_of_event(viewer->model, &event));
    recording_writer_add(viewer->writer, &event);
    model_fold(viewer->model, &event);
    horizon_widen(&viewer->horizon, viewer->model);
    if (event_is_step(event.type)) cJSON_Delete(json_of_event(viewer->model, &event));
    return true;
}

static void finish(Viewer *viewer, uint32_t seed) {
    static const char message[] = "It is damaged.";
    Model *model = viewer->model;
    if (model->phase != MODEL_ENDED && seed % 4)
        fold(viewer, (Event){EVENT_END, .end = {.reason = END_CUT_OFF}});
    if (model->phase != MODEL_ENDED)
        model_fold(
            model,
            &(Event){EVENT_END, {(const uint8_t *)message, sizeof message}, .end = {.reason = END_FAILED}});
    look(viewer, seed);
    if (is_at_rest(model)) cJSON_Delete(json_of_state(model));
    if (!viewer->snapshot) return;
    snapshot_restore(viewer->snapshot, model, (Yield){0});
    look(viewer, seed + 1);
}

/* ---- Travelling ---- */

static void travel(Viewer *viewer, const char *path, uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_auto(Options) options = {0};
    g_auto(Error) error = {0};
    g_assert(options_parse(&options, (char *[]){"state", "run.jvms", NULL}, &error));
    options.run.program = path;
    g_autoptr(Session) session = viewer->session =
        session_new(&options.run, (SessionSetup){.is_interactive = true});
    view_fold_all(&viewer->view);
    const Horizon *horizon = &viewer->horizon;
    for (int seek = 0; seek < MOST_SEEKS && session_finish(session, &error); seek++) {
        session_seek(session,
                     horizon->first_step + below(random, horizon->last_step - horizon->first_step + 1));
        if (!session_finish(session, &error)) break;
        viewer->view.selected = session_model(session)->heap.next_object - 1 - below(random, 8);
        if (!model_object(session_model(session), viewer->view.selected)) viewer->view.selected = 0;
        look(viewer, g_rand_int(random));
        session_go(session, below(random, GOAL_COUNT));
    }
    viewer->session = NULL;
}

void fuzz_events(Bytes input) {
    Viewer viewer = {.model = model_new(), .validator = validator_new(MEMORY_LIMIT)};
    const char *path = fuzz_file((Bytes){0});
    int descriptor = open(path, O_WRONLY);
    viewer.writer =
        recording_writer_new(descriptor, &(Description){"Main.java", "", "java Main", false, false});
    horizon_init(&viewer.horizon);
    view_init(&viewer.view);
    g_autoptr(Decoder) decoder = decoder_new();
    uint32_t seed = 1;
    bool has_passed = false, is_spare = false;
    for (Event event;
         viewer.model->phase != MODEL_ENDED && decoder_next(decoder, input, &event) == DECODED_EVENT;) {
        if (event.type == EVENT_GATE && viewer.look_count++ < MOST_LOOKS)
            stop_and_look(&viewer, seed = (uint32_t)event.gate.step);
        if (event.type == EVENT_GATE || event.type == EVENT_INPUT) {
            is_spare |= event.type == EVENT_INPUT;
            continue;
        }
        if (!is_spare || !has_passed) has_passed = fold(&viewer, event);
        is_spare = false;
    }
    finish(&viewer, seed + 1);
    g_assert(recording_writer_close(viewer.writer) == 0 && close(descriptor) == 0);
    recording_writer_free(viewer.writer);
    if (seed % 3 == 1) travel(&viewer, path, seed);
    picture_free(viewer.picture);
    view_clear(&viewer.view);
    horizon_clear(&viewer.horizon);
    snapshot_release(viewer.snapshot);
    validator_free(viewer.validator);
    model_free(viewer.model);
}
