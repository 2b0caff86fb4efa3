/* The running collection as a list of its phases, and the buttons that finish one or all of them. */
#include "ui/panels/heap/heap.h"
#include "ui/widgets/scene.h"
#include "ui/widgets/widgets.h"

#define ROW_HEIGHT 24.0F
#define CAUSE_HEIGHT 16.0F
#define BUTTONS_HEIGHT 34.0F

enum { MOST_STAGES = 7 };

typedef enum { STAGE_AHEAD, STAGE_RUNNING, STAGE_DONE } Progress;

typedef struct {
    const char *title, *help;
    Progress progress;
    uint64_t count; /* of the objects that it has dealt with, if that is known */
} Stage;

static const char *help_on(GcPhase phase) {
    const char *const texts[] = {
        [GC_PHASE_ROOTS] = _("Each young object that a frame, a static field or the JVM refers to is copied "
                             "to To, or promoted to Old."),
        [GC_PHASE_CARDS] = card_table_help(),
        [GC_PHASE_COPIES] = _("The copies are scanned in the order in which they were made, and the young "
                              "objects that they refer to are copied in turn. Garbage is never looked at."),
        [GC_PHASE_MARK] = _("Everything that the roots lead to gets a mark, in all generations. A class "
                            "loader that gets none is unloaded."),
        [GC_PHASE_REFERENCES] = _("Soft, weak and phantom references whose object was not reached are "
                                  "cleared. An object with a finalizer is kept until that has run."),
        [GC_PHASE_ADDRESSES] = _("Going through the heap from its bottom, each marked object is told where "
                                 "it will lie once the gaps are closed."),
        [GC_PHASE_ADJUST] = _("Every reference to an object that will move is rewritten to the new address."),
        [GC_PHASE_MOVE] =
            _("The objects slide down to their new addresses, over the garbage. They keep their order."),
    };
    return texts[phase];
}

static Stage stage_of(const Model *model, GcPhase phase) {
    const ModelCollection *collecting = &model->collecting;
    const uint64_t counts[] = {[GC_PHASE_MARK] = collecting->marked_count,
                               [GC_PHASE_ADDRESSES] = collecting->forwarded_count,
                               [GC_PHASE_ADJUST] = collecting->adjusted_count,
                               [GC_PHASE_MOVE] = collecting->moved_count};
    bool is_running = collecting->phase == phase && model->current.type != EVENT_GC_FINISH;
    bool has_begun = collecting->phases_begun & 1U << phase;
    return (Stage){spell_gc_phase(phase), help_on(phase),
                   !has_begun   ? STAGE_AHEAD
                   : is_running ? STAGE_RUNNING
                                : STAGE_DONE,
                   counts[phase]};
}

static Stage last_stage(const Model *model) {
    const ModelCollection *collecting = &model->collecting;
    Progress progress = model->current.type == EVENT_GC_FINISH ? STAGE_RUNNING : STAGE_AHEAD;
    if (collecting->collection.kind == COLLECTION_FULL)
        return (Stage){_("Resize and resume"),
                       _("The generations grow or shrink to suit what is left, and the threads go on."),
                       progress, 0};
    if (collecting->stranded_bytes)
        return (Stage){
            _("Promotion failed"),
            _("Some live objects fitted nowhere, so Eden cannot be emptied. A full collection follows."),
            progress, 0};
    return (Stage){_("Free Eden, swap survivors"),
                   _("All that is left in Eden and From is garbage, so both are emptied at once. To becomes "
                     "the new From."),
                   progress, 0};
}

/* Few collections have references to clear, so that phase is listed only once it has begun. */
static size_t list_stages(const Model *model, Stage stages[MOST_STAGES]) {
    const ModelCollection *collecting = &model->collecting;
    size_t count = 0;
    stages[count++] = (Stage){_("Stop the world"),
                              _("Every thread of the program waits until the collection is over, so that no "
                                "reference changes meanwhile."),
                              collecting->has_phase ? STAGE_DONE : STAGE_RUNNING, 0};
    if (collecting->collection.is_skipped) {
        stages[count++] = (Stage){_("Give way to a full GC"),
                                  _("The promotion guarantee: a young collection is tried only if Old has "
                                    "room for all that is young, or for what is usually promoted."),
                                  STAGE_AHEAD, 0};
        return count;
    }
    bool is_young = collecting->collection.kind == COLLECTION_YOUNG;
    for (GcPhase phase = 0; phase <= GC_PHASE_MOVE; phase++) {
        bool is_listed = phase == GC_PHASE_REFERENCES ? collecting->phases_begun & 1U << phase
                                                      : is_young == (phase <= GC_PHASE_COPIES);
        if (is_listed) stages[count++] = stage_of(model, phase);
    }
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
    bool is_young = collection->kind == COLLECTION_YOUNG;
    Rect rest = panel_begin_noted(
        scene, area,
        format(scene, is_young ? _("GC(%u) · young collection") : _("GC(%u) · full collection"),
               collection->number),
        is_young ? _("A young, or minor, collection copies the live objects out of Eden and From. It costs "
                     "as much as is alive there, however much garbage there is.")
                 : _("A full collection marks the live objects of the whole heap and packs them together at "
                     "the bottom of Old."),
        "");
    name_panel(scene, "phases");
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
