/* The running collection as a list of its phases, and the buttons that finish one or all of them. */
#include "model/explain/collector.h"
#include "ui/panels/heap/heap.h"
#include "ui/widgets/rows.h"

#define ROW_HEIGHT 24.0F
#define CAUSE_HEIGHT 16.0F
#define BUTTONS_HEIGHT 34.0F

enum { MOST_STAGES = GC_PHASE_COUNT + 2 }; /* every phase, the first step and the last */

static const CollectionTexts *texts_of(const Model *model) {
    return &collector_texts(model)->kinds[model->collecting.collection.kind];
}

static const char *help_on(const Model *model, GcPhase phase) {
    if (phase == GC_PHASE_REFERENCES)
        return _("Soft, weak and phantom references whose object was not reached are "
                 "cleared. An object with a finalizer is kept until that has run.");
    const char *help = collector_texts(model)->phase_helps[phase];
    return help ? _(help) : phase == GC_PHASE_CARDS ? card_table_help() : "";
}

static Stage stage_of(Scene *scene, GcPhase phase) {
    const Model *model = scene->model;
    const ModelCollection *collecting = &model->collecting;
    const uint64_t counts[GC_PHASE_COUNT] = {[GC_PHASE_MARK] = collecting->marked_count,
                                             [GC_PHASE_ADDRESSES] = collecting->forwarded_count,
                                             [GC_PHASE_ADJUST] = collecting->adjusted_count,
                                             [GC_PHASE_MOVE] = collecting->moved_count,
                                             [GC_PHASE_SWEEP] = collecting->swept_count};
    bool is_running =
        collecting->is_active && collecting->phase == phase && model->current.type != EVENT_GC_FINISH;
    bool has_begun = collecting->phases_begun & 1U << phase;
    return (Stage){collector_phase_title(model, phase), help_on(model, phase),
                   !has_begun   ? STAGE_AHEAD
                   : is_running ? STAGE_RUNNING
                                : STAGE_DONE,
                   counts[phase] ? format_count(scene, counts[phase]) : NULL};
}

static Stage last_stage(const Model *model) {
    const ModelCollection *collecting = &model->collecting;
    Progress progress = !collecting->is_active                   ? STAGE_DONE
                        : model->current.type == EVENT_GC_FINISH ? STAGE_RUNNING
                                                                 : STAGE_AHEAD;
    if (collecting->stranded_bytes && model->heap.region_size)
        return (Stage){
            _("Evacuation failed"),
            _("Some live objects fitted nowhere. Their regions become old, and only the others are freed."),
            progress, NULL};
    if (collecting->stranded_bytes)
        return (Stage){
            _("Promotion failed"),
            _("Some live objects fitted nowhere, so Eden cannot be emptied. A full collection follows."),
            progress, NULL};
    return (Stage){_(texts_of(model)->last_title), _(texts_of(model)->last_help), progress, NULL};
}

/* Few collections have references to clear, so that phase is listed only once it has begun. */
static size_t list_stages(Scene *scene, Stage stages[MOST_STAGES]) {
    const Model *model = scene->model;
    const ModelCollection *collecting = &model->collecting;
    size_t count = 0;
    stages[count++] = (Stage){_("Stop the world"),
                              _("Every thread of the program waits until the collection is over, so that no "
                                "reference changes meanwhile."),
                              model_is_at(model, EVENT_GC_BEGIN) ? STAGE_RUNNING : STAGE_DONE, NULL};
    if (collecting->collection.is_skipped) {
        stages[count++] = (Stage){_("Give way to a full GC"),
                                  _("The promotion guarantee: a young collection is tried only if Old has "
                                    "room for all that is young, or for what is usually promoted."),
                                  STAGE_AHEAD, NULL};
        return count;
    }
    uint32_t listed = collecting->collection.phases | collecting->phases_begun;
    for (GcPhase position = 0; position < GC_PHASE_COUNT; position++) {
        GcPhase phase = collector_phase_at(model, position);
        if (listed & 1U << phase) stages[count++] = stage_of(scene, phase);
    }
    stages[count++] = last_stage(model);
    return count;
}

float phases_panel_height(Scene *scene) {
    Stage stages[MOST_STAGES];
    return PANEL_TITLE_HEIGHT + CAUSE_HEIGHT + 4 + (float)list_stages(scene, stages) * ROW_HEIGHT +
           (scene->view->is_film ? 0 : BUTTONS_HEIGHT) + PANEL_PADDING;
}

void phases_panel(Scene *scene, Rect area) {
    const Collection *collection = &scene->model->collecting.collection;
    const CollectionTexts *texts = texts_of(scene->model);
    Rect rest = panel_begin_noted(scene, area, "phases",
                                  format(scene, "GC(%u) · %s", collection->id, _(texts->caption)),
                                  _(texts->help), "");
    Rect cause = rect_inset(cut_top(&rest, CAUSE_HEIGHT), 2, 0);
    const char *text = collection->cause == CAUSE_NONE
                           ? ""
                           : format(scene, _("cause: %s"), collection_cause_name(collection->cause));
    cause.y -= 3;
    put_text(scene, cause, ALIGN_LEFT, sans(12.5F), scene->theme->muted, text);
    scene_help(scene, cause, text,
               _("Why the collection was started, in the words of HotSpot's log. \"Allocation Failure\" only "
                 "means that a new object found no room."));
    Rect buttons = cut_bottom(&rest, scene->view->is_film ? 0 : BUTTONS_HEIGHT);
    draw_button_pair(scene, cut_bottom(&buttons, BUTTONS_HEIGHT - 6), ACTION_FINISH_PHASE,
                     ACTION_FINISH_COLLECTION);
    Stage stages[MOST_STAGES];
    draw_stages(scene, rest, stages, list_stages(scene, stages));
    draw_end(scene->list);
}
