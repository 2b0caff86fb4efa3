/* The selected object: what it is, why it is alive, and what has happened to it. */
#include "model/explain/collector.h"
#include "model/heap/story.h"
#include "ui/panels/why/why.h"
#include "ui/widgets/value_cell.h"

typedef struct {
    Scene *scene;
    Rect content;
    float used; /* of its height */
    bool draws;
    Span focus; /* what should be in sight */
} Sheet;

/* The next strip. False if it is not to be drawn. */
static inline bool sheet_take(Sheet *sheet, float height, Rect *strip) {
    *strip = (Rect){sheet->content.x, sheet->content.y + sheet->used, sheet->content.width, height};
    sheet->used += height;
    return sheet->draws && scene_shows(sheet->scene, *strip);
}

#define CARD_HEIGHT 54.0F
#define HEADING_HEIGHT 32.0F

enum { SUMMARY_LENGTH = 40 };

static void sheet_heading(Sheet *sheet, const char *title, const char *note, const char *help) {
    Scene *scene = sheet->scene;
    Rect row;
    if (!sheet_take(sheet, HEADING_HEIGHT, &row)) return;
    row = rect_inset(row, 2, 0);
    cut_top(&row, 8);
    scene_help(scene, take_left(scene, &row, bold(13), scene->theme->muted, title), title, help);
    put_note(scene, row, sans(12.5F), scene->theme->muted, note);
}

static void sheet_paragraph(Sheet *sheet, Color color, const char *text) {
    Rect area;
    float height = paragraph_height(sheet->scene, sans(13), text, sheet->content.width - 4);
    if (sheet_take(sheet, height + 4, &area))
        put_paragraph(sheet->scene, rect_inset(area, 2, 0), ALIGN_LEFT, sans(13), color, text);
}

/* ---- The path ---- */

/* The way from a root to the object, a row for each reference; and what the object itself keeps alive. */

#define ROW_HEIGHT 27.0F
#define ARROW_LENGTH 20.0F

enum { FIRST_ROWS = 4, LAST_ROWS = 3 };

static const char *describe_root(Scene *scene, const Link *root) {
    const ModelFrame *frame = link_frame(scene->model, root);
    const ModelThread *thread = model_thread(scene->model, root->thread);
    const char *method = frame ? keep(scene, spell_frame(thread, model_folded_base(thread, frame))) : NULL;
    switch (root->kind) {
    case LINK_VARIABLE: return format(scene, _("Local variable of %s · thread %s"), method, thread->name);
    case LINK_STALE_SLOT:
        return format(scene, _("Leftover local slot of %s · thread %s"), method, thread->name);
    case LINK_OPERAND: return format(scene, _("Operand stack of %s · thread %s"), method, thread->name);
    case LINK_LIBRARY_FRAME: return format(scene, _("Library frame of %s · thread %s"), method, thread->name);
    case LINK_RUNNING_CLASS:
        return format(scene, _("Class of the running %s · thread %s"), method, thread->name);
    case LINK_THREAD: return format(scene, _("Held by the JVM for the thread %s"), thread->name);
    case LINK_STATIC: return format(scene, _("Static field of the class %s"), root->field->owner->short_name);
    default:
        return model_object(scene->model, root->target)->is_pooled ? _("String literal in a constant pool")
                                                                   : _("Held by the JVM");
    }
}

static const char *label_of(Scene *scene, const Link *link) {
    switch (link->kind) {
    case LINK_STATIC: return link->field->name;
    case LINK_STALE_SLOT: return format(scene, _("slot %u"), link->index);
    case LINK_OPERAND: return format(scene, _("operand %u"), link->index);
    case LINK_LIBRARY_FRAME: return _("library code");
    case LINK_RUNNING_CLASS:
    case LINK_LOADER: return _("its loader");
    case LINK_LOADER_KEEPS: return _("has defined");
    case LINK_THREAD:
    case LINK_JVM: return "JVM";
    default: return keep(scene, link_name(scene->model, link));
    }
}

static bool is_folded(const Hold *hold, size_t index) {
    return hold->path->len > FIRST_ROWS + LAST_ROWS + 1 && index >= FIRST_ROWS &&
           index + LAST_ROWS < hold->path->len;
}

/* The index of the next link that has a row. */
static size_t next_shown(const Hold *hold, size_t index) {
    return is_folded(hold, index + 1) ? hold->path->len - LAST_ROWS : index + 1;
}

static void draw_link(Scene *scene, Rect row, const Link *link, float label_width) {
    const Theme *theme = scene->theme;
    const char *label = label_of(scene, link);
    Rect name = cut_left(&row, label_width), way = cut_left(&row, ARROW_LENGTH + 10);
    put_text(scene, rect_inset(name, 2, 0), ALIGN_RIGHT,
             fitting(scene, mono(12.5F), 10.5F, label, name.width - 4), theme->text, label);
    float y = rect_center(row).y;
    const Position points[] = {{way.x + 4, y}, {rect_right(way) - 6, y}};
    bool is_weak = link->field && link->field->is_weak;
    draw_arrow(scene->list, points, G_N_ELEMENTS(points),
               (Style){.stroke = theme->text, .stroke_width = 1.6F, .is_dashed = is_weak},
               key_of("link", link->target));
    draw_object_link(scene, rect_inset(row, 1, 2), model_object(scene->model, link->target));
}

static void add_links(Sheet *sheet, const Hold *hold) {
    Scene *scene = sheet->scene;
    float label_width = 0;
    for (size_t i = 0; i < hold->path->len; i = next_shown(hold, i))
        label_width = MAX(label_width, measure(scene, mono(12.5F), label_of(scene, hold_link(hold, i))) + 5);
    label_width = MIN(label_width, sheet->content.width * 0.3F);
    for (size_t i = 0; i < hold->path->len; i = next_shown(hold, i)) {
        Rect row;
        if (sheet_take(sheet, ROW_HEIGHT, &row)) {
            draw_begin(scene->list, (Group){.key = key_of("link", hold_link(hold, i)->target), .rect = row});
            draw_link(scene, row, hold_link(hold, i), label_width);
            draw_end(scene->list);
        }
        size_t folded = next_shown(hold, i) - i - 1;
        if (folded && sheet_take(sheet, ROW_HEIGHT - 6, &row))
            put_text(scene, row, ALIGN_CENTER, sans(12), scene->theme->comment,
                     format(scene, _("… %s more"), format_count(scene, folded)));
    }
}

static void add_kept(Sheet *sheet, const Hold *hold) {
    Scene *scene = sheet->scene;
    Rect row;
    sheet->used += 6;
    if (!sheet_take(sheet, 28, &row)) return;
    draw_box(scene->list, row, filled(scene->theme->inset, 6));
    scene_help(
        scene, row, _("Keeps alive"),
        _("The object itself, and all that can be reached only through it. This is what a collection could "
          "free once the object is dropped. Heap analysers call it the retained size."));
    row = rect_inset(row, 9, 0);
    take_left(scene, &row, medium(13), scene->theme->muted, _("Keeps alive"));
    take_right(scene, &row, bold(13.5F), scene->theme->text, format_size(scene, hold->kept_bytes));
    put_note(scene, row, sans(12.5F), scene->theme->muted,
             hold->kept_count == 1 ? _("only itself")
                                   : format(scene, _("%s objects"), format_count(scene, hold->kept_count)));
}

static bool is_traced_as_alive(const Scene *scene, ObjectId id) {
    const ModelObject *object = model_object(scene->model, id);
    return object && model_has_colours(scene->model) && model_presumes_alive(scene->model, object);
}

static void add_path(Sheet *sheet, const Hold *hold) {
    Scene *scene = sheet->scene;
    const char *help =
        _("An object is alive if a chain of references leads to it from a GC root. This is a shortest "
          "one; there may be others.");
    if (hold->reach == REACH_GARBAGE) {
        sheet_heading(sheet, _("Why it is garbage"), "", help);
        sheet_paragraph(
            sheet, scene->theme->text,
            is_traced_as_alive(scene, hold->object)
                ? _("Nothing reaches it any more. But the collector has not found that out, and so far "
                    "treats it like any other.")
                : _("Nothing reaches it any more, but it keeps its room until a collection frees it."));
        return;
    }
    if (hold->path->len == 0) {
        sheet_heading(sheet, _("Why it is alive"), "", help);
        sheet_paragraph(sheet, scene->theme->text,
                        _("No path leads to it through the objects that are shown. It is garbage unless a "
                          "summarised one refers to it."));
        return;
    }
    Rect top = {sheet->content.x, sheet->content.y + sheet->used, sheet->content.width, -sheet->used};
    sheet_heading(sheet, _("Why it is alive"),
                  hold->reach == REACH_WEAK ? _("only weakly") : _("path from a GC root"), help);
    sheet_paragraph(sheet, scene->theme->text, describe_root(scene, hold_link(hold, 0)));
    add_links(sheet, hold);
    if (!scene->model->heap.is_summarised) add_kept(sheet, hold);
    top.height += sheet->used;
    if (sheet->draws) name_part(scene, "path", rect_intersect(top, scene->list->clip));
}

/* ---- The story ---- */

/* The life story as a line with a stop for each chapter. What lies ahead of the picture is pale. */

#define RAIL_WIDTH 22.0F
#define TITLE_HEIGHT 21.0F
#define CAUSE_HEIGHT 17.0F
#define PADDING 4.0F
#define REASON_FONT sans(12.5F)

enum { FIRST_CHAPTERS = 40, LAST_CHAPTERS = 20 };

static Tone tone_of(const Scene *scene, const Chapter *chapter) {
    bool has_place = chapter->kind == CHAPTER_ALLOCATED || chapter->kind == CHAPTER_MOVED;
    return has_place ? space_tone(scene, chapter->to.space) : scene->theme->garbage;
}

static void draw_stop(Scene *scene, Rect rail, const Story *story, size_t index, bool is_past) {
    const Theme *theme = scene->theme;
    Position stop = {rail.x + 9, rail.y + PADDING + TITLE_HEIGHT / 2};
    float top = index > 0 ? rail.y : stop.y,
          bottom = index + 1 < story->chapters->len ? rect_bottom(rail) : stop.y;
    draw_box(scene->list, (Rect){stop.x - 1, top, 2, bottom - top}, filled(theme->border, 0));
    Color ink = tone_of(scene, story_chapter(story, index)).ink;
    draw_box(scene->list, rect_around(stop, 11, 11),
             outlined((Tone){ink, is_past ? ink : theme->panel}, 5.5F));
}

static void add_chapter(Sheet *sheet, const Story *story, size_t index) {
    Scene *scene = sheet->scene;
    const Theme *theme = scene->theme;
    const Chapter *chapter = story_chapter(story, index);
    const char *cause = keep(scene, chapter_cause(chapter)),
               *reason = keep(scene, chapter_explanation(story, chapter));
    float reason_height =
        reason ? paragraph_height(scene, REASON_FONT, reason, sheet->content.width - RAIL_WIDTH - 4) : 0;
    float height = TITLE_HEIGHT + CAUSE_HEIGHT + reason_height + 2 * PADDING;
    bool is_past = chapter->step < scene->model->step || chapter->precedes_run;
    bool is_next = !is_past && chapter->step == scene->model->step;
    if (is_next) sheet->focus = (Span){sheet->used, sheet->used + height};
    Rect row;
    if (!sheet_take(sheet, height, &row)) return;

    draw_begin(scene->list,
               (Group){.key = key_with(key_of("chapter", chapter->kind), chapter->step), .rect = row});
    if (is_next || scene_is_pointed_at(scene, row))
        draw_box(scene->list, rect_inset(row, -3, 0), filled(is_next ? theme->touch.wash : theme->inset, 6));
    scene_on_click(scene, row, (Action){.kind = ACTION_GO_TO_STEP, .subject = chapter->step});
    draw_stop(scene, cut_left(&row, RAIL_WIDTH), story, index, is_past);
    cut_right(&row, 4);
    cut_top(&row, PADDING);
    const char *title = keep(scene, chapter_title(scene->model, chapter));
    put_fitted(scene, cut_top(&row, TITLE_HEIGHT), ALIGN_LEFT, medium(14), 12,
               is_next   ? theme->touch.ink
               : is_past ? theme->text
                         : theme->comment,
               title);
    Rect line = cut_top(&row, CAUSE_HEIGHT);
    Color quiet = is_past || is_next ? theme->muted : theme->comment;
    take_right(scene, &line, medium(12), theme->accent.ink,
               format(scene, _("step %s"), format_count(scene, chapter->step)));
    if (cause) put_fitted(scene, line, ALIGN_LEFT, mono(12), 10, quiet, cause);
    if (reason)
        put_paragraph(scene, cut_top(&row, reason_height + 1), ALIGN_LEFT, REASON_FONT, quiet, reason);
    draw_end(scene->list);
}

/* Only an object that full collections slide down again and again has more chapters than can be read. */
static void add_story(Sheet *sheet, const Story *story) {
    Scene *scene = sheet->scene;
    size_t count = story->chapters->len;
    for (size_t i = 0; i < count; i++) {
        if (i == FIRST_CHAPTERS && count > FIRST_CHAPTERS + LAST_CHAPTERS) {
            i = count - LAST_CHAPTERS;
            sheet_paragraph(sheet, scene->theme->comment,
                            format(scene, _("… %s more"), format_count(scene, i - FIRST_CHAPTERS)));
        }
        add_chapter(sheet, story, i);
    }
    if (!story->is_begun) sheet_paragraph(sheet, scene->theme->muted, _("Looking back…"));
}

/* ---- The panel ---- */

/* NULL until its first chapter has been found. */
static const Story *story_of(const Scene *scene) {
    const Story *story = scene->view->questions.story;
    return story && story->object == scene->view->selected && story->chapters->len ? story : NULL;
}

static bool is_unborn(const Scene *scene) {
    return scene->view->selected >= scene->model->heap.next_object &&
           !object_id_is_runtime(scene->view->selected);
}

static const char *describe_state(Scene *scene, const ModelObject *object) {
    bool is_summarised = scene->model->heap.is_summarised;
    if (!object)
        return is_unborn(scene) ? _("not allocated yet")
               : is_summarised  ? _("summarised, or freed")
                                : _("freed");
    static const char *const colours[] = {[COLOUR_WHITE] = N_("white"),
                                          [COLOUR_GREY] = N_("grey"),
                                          [COLOUR_BLACK] = N_("black"),
                                          [COLOUR_EXEMPT] = NULL};
    const char *colour =
        is_traced_as_alive(scene, object->id) ? colours[model_colour(scene->model, object)] : NULL;
    if (colour && !scene->view->slide) return _(colour);
    if (scene->view->is_marking || scene->hides_garbage || model_presumes_alive(scene->model, object) ||
        (is_summarised && model_traced_reach(scene->model, object) != REACH_STRONG))
        return "";
    Reach reach = model_reach(scene->model, object);
    return reach == REACH_STRONG ? _("alive") : reach == REACH_WEAK ? _("weakly held") : _("garbage");
}

static void draw_card(Scene *scene, Rect rect, const ModelObject *object) {
    const Theme *theme = scene->theme;
    const Story *story = story_of(scene);
    Tone tone = object ? object_tone(scene, object) : theme->garbage;
    bool is_alive = object && scene_reach(scene, object) == REACH_STRONG;
    draw_box(scene->list, rect, is_alive ? filled(tone.wash, 8) : dashed(tone.wash, tone.ink, 8));
    Rect lower = rect_inset(rect, 12, 5), upper = cut_top(&lower, 25);
    const char *type = object ? keep(scene, spell_object_type(object)) : story ? story->type : "";
    take_left(scene, &upper, mono_bold(17), tone.ink, format_id(scene, scene->view->selected));
    if (object || story)
        take_right(scene, &upper, sans(13), theme->muted,
                   format_size(scene, object ? object->size : story->size));
    put_fitted(scene, upper, ALIGN_LEFT, mono_bold(17), 12, theme->text, type);

    take_left(scene, &lower, bold(13), tone.ink, describe_state(scene, object));
    if (!object) return;
    take_left(scene, &lower, sans(13), theme->muted,
              object->space == SPACE_RUNTIME ? _("in the runtime region")
              : collector_texts(scene->model)->counts_references
                  ? format(scene, _("count %u"), object->reference_count)
              : !shape_has(&scene->model->heap.shape, ROLE_SURVIVOR)
                  ? format(scene, _("at %s"),
                           keep(scene, spell_address(scene->model, (Address){object->space, object->offset})))
                  : format(scene, _("in %s, age %u"), spell_space(scene->model, object->space), object->age));
    const char *summary = format_summary(scene, object, SUMMARY_LENGTH);
    if (summary) put_note(scene, lower, mono(12.5F), theme->text, summary);
}

static void lay_out(Sheet *sheet) {
    Scene *scene = sheet->scene;
    const Hold *hold = scene->view->is_finding_path ? NULL : model_hold(scene->model, scene->view->selected);
    const Story *story = story_of(scene);
    bool would_spoil =
        scene->view->slide && (scene->hides_garbage || is_traced_as_alive(scene, scene->view->selected));
    if (hold && !would_spoil) add_path(sheet, hold);
    if (scene->view->is_finding_path)
        sheet_paragraph(sheet, scene->theme->muted, _("Looking for a path from a root…"));
    sheet_heading(
        sheet, _("Life story"), story && !scene->view->slide ? _("click to go there") : "",
        _("All that happens to the object, as far as the program has run. What lies ahead is pale."));
    const Story *begun = scene->view->questions.story;
    if (story) add_story(sheet, story);
    if (begun && begun->object == scene->view->selected && begun->has_gaps)
        sheet_paragraph(sheet, scene->theme->muted,
                        _("While the heap is summarised, not all that happens to it can be followed."));
    else if (story)
        return;
    else if (object_id_is_runtime(scene->view->selected))
        sheet_paragraph(sheet, scene->theme->muted,
                        _("The JDK made it for its own use, which takes no steps."));
    else
        sheet_paragraph(sheet, scene->theme->muted,
                        is_unborn(scene) ? _("It begins when the object is allocated.") : _("Looking back…"));
}

static void draw_title(Scene *scene, Rect row) {
    take_close_button(scene, &row);
    if (!scene_has_buttons(scene)) return;
    const Questions *questions = &scene->view->questions;
    const char *label = questions->shows_census ? _("‹ Live objects") : _("Live objects");
    Rect rect = cut_right(&row, measure(scene, medium(12.5F), label) + 18);
    button(scene, rect_inset(rect, 0, (rect.height - 22) / 2), label, BUTTON_PLAIN,
           ask_action(ASK_CENSUS, questions->census_kind));
}

void life_panel(Scene *scene, Rect area) {
    Panel panel =
        panel_begin(scene, area, "life", _("Object"),
                    _("The selected object: why it is alive, and what happens to it from its allocation to "
                      "the collection that frees it."));
    draw_title(scene, panel.header);
    if (scene->view->selected) {
        draw_card(scene, cut_top(&panel.inside, CARD_HEIGHT),
                  model_object(scene->model, scene->view->selected));
        Sheet measured = {scene, panel.inside, .draws = false};
        lay_out(&measured);
        Rect content =
            scroll_begin(scene, panel.inside,
                         (Scrolling){.pane = PANE_WHY, .height = measured.used, .focus = measured.focus});
        lay_out(&(Sheet){scene, content, .draws = true});
        scroll_end(scene);
    } else {
        put_hint(scene, panel.inside, _("Click an object to see why it is alive."));
    }
    draw_end(scene->list);
}
