/* The running collection as a list of its phases, and the buttons that finish one or all of them. */
#include "model/explain/collector.h"
#include "ui/panels/heap/heap.h"

#define ROW_HEIGHT 24.0F
#define CAUSE_HEIGHT 16.0F
#define BUTTONS_HEIGHT 34.0F

enum { MOST_STAGES = GC_PHASE_COUNT + 2 }; /* every phase, the first step and the last */

typedef enum { STAGE_AHEAD, STAGE_RUNNING, STAGE_DONE } Progress;

typedef struct {
    const char *title, *help;
    Progress progress;
    uint64_t count; /* of the objects that it has dealt with, if that is known */
} Stage;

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

static Stage stage_of(const Model *model, GcPhase phase) {
    const ModelCollection *collecting = &model->collecting;
    const uint64_t counts[GC_PHASE_COUNT] = {[GC_PHASE_MARK] = collecting->marked_count,
                                             [GC_PHASE_ADDRESSES] = collecting->forwarded_count,
                                             [GC_PHASE_ADJUST] = collecting->adjusted_count,
                                             [GC_PHASE_MOVE] = collecting->moved_count,
                                             [GC_PHASE_SWEEP] = collecting->swept_count};
    bool is_running = collecting->phase == phase && model->current.type != EVENT_GC_FINISH;
    bool has_begun = collecting->phases_begun & 1U << phase;
    return (Stage){spell_gc_phase(phase), help_on(model, phase),
                   !has_begun   ? STAGE_AHEAD
                   : is_running ? STAGE_RUNNING
                                : STAGE_DONE,
                   counts[phase]};
}

static Stage last_stage(const Model *model) {
    const ModelCollection *collecting = &model->collecting;
    Progress progress = model->current.type == EVENT_GC_FINISH ? STAGE_RUNNING : STAGE_AHEAD;
    if (collecting->stranded_bytes)
        return (Stage){
            _("Promotion failed"),
            _("Some live objects fitted nowhere, so Eden cannot be emptied. A full collection follows."),
            progress, 0};
    return (Stage){_(texts_of(model)->last_title), _(texts_of(model)->last_help), progress, 0};
}

/* Few collections have references to clear, so that phase is listed only once it has begun. */
static size_t list_stages(const Model *model, Stage stages[MOST_STAGES]) {
    const ModelCollection *collecting = &model->collecting;
    size_t count = 0;
    stages[count++] = (Stage){_("Stop the world"),
                              _("Every thread of the program waits until the collection is over, so that no "
                                "reference changes meanwhile."),
                              model_is_at(model, EVENT_GC_BEGIN) ? STAGE_RUNNING : STAGE_DONE, 0};
    if (collecting->collection.is_skipped) {
        stages[count++] = (Stage){_("Give way to a full GC"),
                                  _("The promotion guarantee: a young collection is tried only if Old has "
                                    "room for all that is young, or for what is usually promoted."),
                                  STAGE_AHEAD, 0};
        return count;
    }
    uint32_t listed = collecting->collection.phases | collecting->phases_begun;
    for (GcPhase phase = 0; phase < GC_PHASE_COUNT; phase++)
        if (listed & 1U << phase) stages[count++] = stage_of(model, phase);
    stages[count++] = last_stage(model);
    return count;
}

static void draw_stage(Scene *scene, Rect row, const Stage *stage, float font_size) {
    const Theme *theme = scene->theme;
    const Color dots[] = {theme->border, theme->touch.ink, theme->accent.ink},
                inks[] = {theme->muted, theme->touch.ink, theme->text};
    draw_begin(scene->list, (Group){.key = key_of(stage->title, 0), .rect = row});
    scene_help(scene, row, stage->title, stage->help);
    draw_box(scene->list, rect_around(rect_center(cut_left(&row, 14)), 10, 10),
             filled(dots[stage->progress], 5));
    cut_left(&row, 6);
    Font font = (stage->progress == STAGE_RUNNING ? bold : sans)(MIN(font_size, row.height - 2));
    take_left(scene, &row, font, inks[stage->progress], stage->title);
    const char *count = format_count(scene, stage->count);
    if (stage->count && measure(scene, sans(12.5F), count) <= row.width)
        put_text(scene, row, ALIGN_RIGHT, sans(12.5F), theme->muted, count);
    draw_end(scene->list);
}

static void draw_finish_buttons(Scene *scene, Rect row) {
    float width = (row.width - 6) / 2;
    cut_top(&row, 6);
    button(scene, cut_left(&row, width), _(action_info(ACTION_FINISH_PHASE)->label), BUTTON_PLAIN,
           (Action){.kind = ACTION_FINISH_PHASE});
    button(scene, cut_right(&row, width), _(action_info(ACTION_FINISH_COLLECTION)->label), BUTTON_PLAIN,
           (Action){.kind = ACTION_FINISH_COLLECTION});
}

float phases_panel_height(const Scene *scene) {
    Stage stages[MOST_STAGES];
    return PANEL_TITLE_HEIGHT + CAUSE_HEIGHT + 4 + (float)list_stages(scene->model, stages) * ROW_HEIGHT +
           BUTTONS_HEIGHT + PANEL_PADDING;
}

void phases_panel(Scene *scene, Rect area) {
    const Collection *collection = &scene->model->collecting.collection;
    const CollectionTexts *texts = texts_of(scene->model);
    Rect rest = panel_begin_noted(scene, area, "phases",
                                  format(scene, "GC(%u) · %s", collection->id, _(texts->caption)),
                                  _(texts->help), "");
    Rect cause = rect_inset(cut_top(&rest, CAUSE_HEIGHT), 2, 0);
    const char *text = format(scene, _("cause: %s"), collection_cause_name(collection->cause));
    cause.y -= 3;
    put_text(scene, cause, ALIGN_LEFT, sans(12.5F), scene->theme->muted, text);
    scene_help(scene, cause, text,
               _("Why the collection was started, in the words of HotSpot's log. \"Allocation Failure\" only "
                 "means that a new object found no room."));
    draw_finish_buttons(scene, cut_bottom(&rest, BUTTONS_HEIGHT));
    Stage stages[MOST_STAGES];
    size_t count = list_stages(scene->model, stages);
    Font font = bold(13.5F);
    for (size_t i = 0; i < count; i++) font = fitting(scene, font, 10.5F, stages[i].title, rest.width - 20);
    for (size_t i = 0; i < count; i++)
        draw_stage(scene, row_at(rest, MIN(rest.height / (float)count, 30), i), &stages[i], font.size);
    draw_end(scene->list);
}
