#include "ui/lesson/stage.h"

#define PART_MARGIN 6.0F
#define SIDE_LABEL_HEIGHT 30.0F
#define SHARED_PART 0.4F   /* of the height, for a panel that two sides share */
#define BARE_HEIGHT 542.0F /* what the bar and the words leave of a projector's picture */

/* ---- What the panels are told ---- */

/* The timeline and the chart of a slide end at its step, however far the run has been before. */
static Horizon horizon_until_now(const Subject *subject) {
    Horizon horizon = *subject->horizon;
    horizon.timeline = subject->model->timeline;
    horizon.last_step = model_last_step(subject->model);
    horizon.has_ended = subject->model->phase == MODEL_ENDED;
    horizon.collections_begun = model_collections_begun(subject->model);
    return horizon;
}

static void narrow_subject(const Slide *slide, Scene *scene) {
    Arena *arena = &scene->list->arena;
    Subject *subject = arena_copy(arena, scene->subject, sizeof *subject);
    Horizon horizon = horizon_until_now(subject);
    subject->versus = slide->versus_model;
    subject->horizon = arena_copy(arena, &horizon, sizeof horizon);
    if (subject->source && (slide->is_question_open || slide->hides_comments))
        subject->source = source_without_comments(subject->source, arena);
    scene->subject = subject;
}

/* What the step reads in a frame or an object is part of the question. A class or a handler is its outcome.
 */
static bool is_outcome(Location place) {
    return place.kind == LOCATION_CLASS || place.kind == LOCATION_HANDLER;
}

/* While a question is open, nothing may say what the next step is going to do. */
static void keep_the_answer_back(const Slide *slide, Scene *scene) {
    Explanation *explanation = scene->explanation;
    g_clear_pointer(&explanation->formula, g_free);
    *explanation->sentence = '\0';
    explanation->jump = -1;
    if (scene->model->collecting.is_active)
        g_strlcpy(explanation->badge, "?", strlen(explanation->badge) + 1);
    for (guint i = explanation->touched->len; i-- > 0;)
        if (is_outcome(g_array_index(explanation->touched, Location, i)))
            g_array_remove_index(explanation->touched, i);
    scene->is_question_open = true;
    scene->hides_garbage |= slide->hides_garbage;
}

/* Both sides scroll together. */
static void take_in_scroll_bars(Picture *picture, const Picture *other) {
    for (size_t i = 0; i < other->zones->len; i++) {
        Zone zone = g_array_index(other->zones, Zone, i);
        if (zone.action.kind != ACTION_DRAG_SCROLL) continue;
        g_array_append_val(picture->zones, zone);
        Extent *pane = &picture->panes[zone.action.subject];
        pane->limit = MAX(pane->limit, other->panes[zone.action.subject].limit);
    }
}

static void tell_what_is_wanted(const Slide *slide, Scene *scene) {
    Key *keys = ARENA_NEW(&scene->list->arena, Key, slide->highlight_count + 1);
    for (size_t i = 0; i < slide->highlight_count; i++) keys[i] = highlight_key(scene, &slide->highlights[i]);
    scene->wanted = keys;
}

/* ---- Drawing ---- */

/* The zoom has made the picture's bounds smaller, which must not make its text so. */
static float least_text_size(const Slide *slide, const Scene *scene) {
    if (slide->has_small_text) return 0;
    Rect bounds = rect_scale(draw_list_group(scene->list, 0)->rect, scene->view->zoom);
    return (PROJECTOR_TEXT_SIZE + 0.05F) *
           MIN(bounds.width / PROJECTOR_WIDTH,
               bounds.height / (slide->is_bare ? BARE_HEIGHT : PROJECTOR_HEIGHT));
}

static void draw_side_label(const Slide *slide, Scene *scene, Rect row) {
    Tone tone = slide->side == SIDE_OWN ? scene->theme->accent : scene->theme->runtime;
    const char *text = slide->side == SIDE_OWN ? _("First run")
                                               : format(scene, _("Second run, with %s"), slide->versus_flags);
    draw_box(scene->list, row, filled(tone.ink, 8));
    put_fitted(scene, rect_inset(row, 8, 0), ALIGN_CENTER, bold(19), 11, scene->theme->on_accent, text);
}

static void draw_fitted(const Slide *slide, const Arrangement *arrangement, Scene *scene, Rect area) {
    Enlargement enlargement = arrangement_enlargement(arrangement, area, least_text_size(slide, scene));
    arrangement_draw(arrangement, scene, area, enlargement, !slide->is_bare);
}

static void draw_side(const Slide *slide, Scene *scene, Rect area) {
    Arrangement arrangement = slide->arrangement;
    const LonePanel *shared = slide->versus_flags ? arrangement_take_shared(&arrangement) : NULL;
    if (shared) {
        bool is_alone = !arrangement_panel(&arrangement, 0);
        Rect below = is_alone ? area : share_bottom(&area, roundf(SHARED_PART * area.height));
        if (slide->side == SIDE_OWN)
            draw_fitted(slide, &(Arrangement){{{shared}}, arrangement.zoom}, scene, below);
        if (is_alone) return;
    }
    if (slide->versus_flags) {
        area = (slide->side == SIDE_OWN ? cut_left : cut_right)(&area, area.width / 2 - STAGE_MARGIN);
        draw_side_label(slide, scene, share_top(&area, SIDE_LABEL_HEIGHT));
    }
    if (slide->is_question_open)
        arrangement = arrangement_for_question(&arrangement, scene, area, least_text_size(slide, scene));
    draw_fitted(slide, &arrangement, scene, area);
}

static void draw_part(const Slide *slide, Scene *scene, Rect area) {
    area = rect_inset(area, -STAGE_MARGIN, -STAGE_MARGIN);
    float factor = area.width / slide->part_width;
    arrangement_draw(&slide->arrangement, scene, rect_inset(area, factor * PART_MARGIN, factor * PART_MARGIN),
                     (Enlargement){.factor = factor}, !slide->is_bare);
}

void stage_draw(const Slide *slide, Scene *scene, Rect area) {
    narrow_subject(slide, scene);
    tell_what_is_wanted(slide, scene);
    if (slide->is_question_open) keep_the_answer_back(slide, scene);
    (slide->part_width > 0 ? draw_part : draw_side)(slide, scene, area);
    if (slide->is_still) arrangement_mark_cuts(scene);
    for (size_t i = 0; i < slide->concealment_count; i++) concealment_apply(scene, &slide->concealments[i]);
    highlights_draw(scene, slide->highlights, slide->highlight_count);
    if (!slide->versus_picture) return;
    draw_list_take_in(scene->list, slide->versus_picture->list, (Position){0}, SIDE_VERSUS);
    take_in_scroll_bars(scene->picture, slide->versus_picture);
}
