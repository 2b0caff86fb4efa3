/* The stack as the source sees it: each frame with its line, and its variables by name. */
#include "classfile/modified_utf8.h"
#include "model/debugger/origin.h"
#include "model/lines/line_stops.h"
#include "model/lines/phrases.h"
#include "ui/panels/lines/lines.h"
#include "ui/widgets/frame_card.h"
#include "ui/widgets/value_cell.h"

#define TITLE_HEIGHT 30.0F
#define ROW_HEIGHT 33.0F
#define CARD_GAP 7.0F
#define PADDING 11.0F
#define COLUMN_GAP 12.0F
#define NAME_FONT mono(13.5F)

enum {
    USUAL_FRAMES = 24,
    MOST_VARIABLES = 96,
    MOST_CLASSES = 24,
    MOST_COLUMNS = 4,
    MOST_IN_ONE_COLUMN = 3,
    ACC_ENUM_CONSTANT = 0x4000
};

typedef struct {
    const char *name;
    Location place;
    Value value;
} NamedValue;

/* A frame, a run of the library's, the fold of a deep stack, or the static fields of a class. */
typedef struct {
    Key key;
    const char *title, *note, *help;
    const ModelFrame *frame; /* if it has lines */
    bool is_fold;
    bool is_brief; /* its variables stand in its title's row */
    NamedValue *variables;
    uint32_t count, columns;
    float name_width, height;
} Card;

/* ---- Listing ---- */

static void add_variable(Card *card, GArray *variables, NamedValue variable) {
    if (card->count < MOST_VARIABLES) card->count = g_array_append_val(variables, variable)->len;
}

/* The columns go by the types and not by the values, so that they stay as the program runs. */
static void add_card(Scene *scene, GArray *cards, Card card, const GArray *variables, float width) {
    float value_width = 0;
    for (uint32_t i = 0; i < card.count; i++) {
        const NamedValue *variable = &g_array_index(variables, NamedValue, i);
        card.name_width = MAX(card.name_width, ceilf(measure(scene, NAME_FONT, variable->name)));
        value_width =
            MAX(value_width, variable->value.type == SLOT_REF || value_is_wide(variable->value) ? 92 : 52);
    }
    width += COLUMN_GAP - 2 * PADDING;
    card.columns = (uint32_t)clamp(width / (card.name_width + 8 + value_width + COLUMN_GAP), 1, MOST_COLUMNS);
    /* A narrow value still shows an object's number, which is better than a variable out of sight. */
    if (card.columns == 1 && card.count > MOST_IN_ONE_COLUMN &&
        2 * (card.name_width + 8 + 60 + COLUMN_GAP) <= width)
        card.columns = 2;
    card.name_width = MIN(card.name_width, width / 2);
    uint32_t rows = (card.count + card.columns - 1) / card.columns;
    card.height = TITLE_HEIGHT + (float)rows * ROW_HEIGHT + (rows ? 5 : 0);
    if (card.count)
        card.variables = arena_copy(&scene->list->arena, variables->data, card.count * sizeof(NamedValue));
    g_array_append_val(cards, card);
}

/* Without -g there are no names, and every slot that holds something is shown. */
static const char *variable_name(Scene *scene, const ModelFrame *frame, uint32_t slot) {
    bool is_in_scope = false;
    const char *name = keep(scene, model_local_name(frame, slot, &is_in_scope));
    if (is_in_scope) return name_is_synthetic(name) ? NULL : name;
    return model_method_code(frame->method)->variable_count ? NULL : format(scene, "local%u", slot);
}

static void add_frame(Scene *scene, GArray *cards, const ModelFrame *frame, float width) {
    g_autoptr(GArray) variables = g_array_new(false, false, sizeof(NamedValue));
    int line = model_frame_line(frame);
    Card card = {
        frame_key(scene, frame),
        format(scene, "%s(%s)", keep(scene, phrase_method(frame->method)),
               keep(scene, frame_arguments(view_calls(scene->view, scene->model), scene->model, frame))),
        line < 0
            ? ""
            : format(scene, frame == model_top_frame(scene->thread) ? _("line %d") : _("waiting at line %d"),
                     line),
        _("One call of a method, with the arguments that it was given and the variables that are in scope."),
        .frame = frame};
    for (uint32_t slot = 0; slot < frame->local_count; slot++) {
        NamedValue variable = {variable_name(scene, frame, slot),
                               {.kind = LOCATION_LOCAL, .depth = frame->depth, .index = slot},
                               model_local(frame, slot)};
        if (variable.name && variable.value.type != SLOT_UNSET) add_variable(&card, variables, variable);
    }
    add_card(scene, cards, card, variables, width);
}

static void add_frames(Scene *scene, GArray *cards, float width) {
    const ModelThread *thread = scene->thread;
    for (uint32_t depth = thread ? thread->depth : 0; depth > 0;) {
        if (cards->len >= USUAL_FRAMES + scene->view->extra_frames && depth > 2) {
            const char *title = format(scene, ngettext("%s more frame", "%s more frames", depth - 1),
                                       format_count(scene, depth - 1));
            add_card(scene, cards,
                     (Card){key_of("folded frames", 0), title, "",
                            _("The middle of a deep stack is folded. Click to see more of it."),
                            .is_fold = true},
                     NULL, width);
            depth = 1;
        }
        const ModelFrame *frame = model_folded_base(thread, &thread->frames[depth - 1]);
        if (frame_has_lines(frame))
            add_frame(scene, cards, frame, width);
        else if (!frame->is_stepped && !(frame->method->owner->is_hidden && depth < thread->depth))
            add_card(scene, cards,
                     (Card){frame_key(scene, frame), keep(scene, spell_frame(thread, frame)), _("library"),
                            .help = _("The JDK's own code runs here, and takes no steps.")},
                     NULL, width);
        depth = frame->depth;
    }
}

static void add_statics(Scene *scene, GArray *cards, float width) {
    const Model *model = scene->model;
    for (ClassId id = 0; id < model->metaspace.classes->len && cards->len < MOST_CLASSES; id++) {
        const ModelClass *class = model_class(model, id);
        if (!class || !class->is_user || class->state < CLASS_INITIALIZING) continue;
        g_autoptr(GArray) variables = g_array_new(false, false, sizeof(NamedValue));
        Card card = {key_of("statics card", id), class->short_name, _("static"),
                     .help = _("Static fields belong to their class, and to no frame or object.")};
        for (uint32_t i = 0; i < class->statics->len; i++) {
            const ModelField *field = class->statics->pdata[i];
            if (!(field->access & (ACC_SYNTHETIC | ACC_ENUM_CONSTANT)))
                add_variable(
                    &card, variables,
                    (NamedValue){field->name, location_of_field(0, field), model_static(model, field)});
        }
        if (card.count) add_card(scene, cards, card, variables, width);
    }
}

static float card_height(const Card *card) {
    return card->is_brief ? TITLE_HEIGHT : card->height;
}

static float height_of(const GArray *cards) {
    float height = 0;
    for (uint32_t i = 0; i < cards->len; i++)
        height += card_height(&g_array_index(cards, Card, i)) + CARD_GAP;
    return height;
}

/* Waiting frames shrink to a row each, from the bottom up, until all fit. A click opens one again. */
static void shrink_frames(const Scene *scene, GArray *cards, float room) {
    float excess = height_of(cards) - CARD_GAP - room;
    for (uint32_t i = cards->len; i-- > 0 && excess > 0;) {
        Card *card = &g_array_index(cards, Card, i);
        if (!card->count || card->frame == thread_line_frame(scene->thread)) continue;
        card->is_brief = !view_is_unfolded(scene->view, card->key);
        excess -= card->height - TITLE_HEIGHT;
    }
}

/* ---- Drawing ---- */

/* An object is its number and as much of what it holds as fits. A String or a box is just its value. */
static const char *text_of(Scene *scene, Value value, const ModelObject *target, float width) {
    const char *label = keep(scene, phrase_label(scene->model, value));
    if (!target || object_is_plain_value(target)) return label;
    const char *id = format_id(scene, target->id), *whole = format(scene, "%s %s", id, label);
    if (measure(scene, mono(11.5F), whole) <= width) return whole;
    const char *typed = format(scene, "%s %s", id, keep(scene, spell_object_type(target)));
    return measure(scene, mono(11.5F), typed) <= width ? typed : id;
}

static void draw_variable(Scene *scene, Rect rect, const NamedValue *variable, float name_width) {
    const Theme *theme = scene->theme;
    const ModelObject *target = model_object(scene->model, value_object(variable->value));
    bool is_written = scene_touches(scene, variable->place);
    draw_begin(scene->list,
               (Group){.key = key_with(location_key(scene, variable->place), g_str_hash(variable->name)),
                       .rect = rect});
    put_text(scene, cut_left(&rect, name_width), ALIGN_LEFT, NAME_FONT, theme->muted, variable->name);
    cut_left(&rect, 8);
    draw_box(scene->list, rect,
             is_written ? outlined(theme->touch, 7) : bordered(theme->panel, theme->border, 7));
    Rect inside = rect_inset(rect, 5, 0);
    const char *text = text_of(scene, variable->value, target, inside.width);
    put_fitted(scene, inside, ALIGN_CENTER, mono(14), 11,
               target       ? object_tone(scene, target).ink
               : is_written ? theme->touch.ink
                            : theme->text,
               text);
    scene_on_click(scene, rect, ask_origin((Spot){variable->place, scene->thread ? scene->thread->id : 0}));
    if (scene_is_pointed_at(scene, rect)) {
        scene->hovered = target ? target->id : 0;
        scene_help(scene, rect,
                   format(scene, "%s = %s", variable->name,
                          keep(scene, phrase_value(scene->model, variable->value))),
                   _("Click to go to the step that put this value here."));
    }
    draw_end(scene->list);
}

static const char *brief_variables(Scene *scene, const Card *card) {
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(card->count, MOST_COLUMNS + 2); i++) {
        const NamedValue *variable = &card->variables[i];
        g_string_append_printf(
            text, "%s%s=%s", i ? " " : "", variable->name,
            text_of(scene, variable->value, model_object(scene->model, value_object(variable->value)), 0));
    }
    return keep(scene,
                g_string_free(g_string_append(text, card->count > MOST_COLUMNS + 2 ? " …" : ""), false));
}

static void draw_title(Scene *scene, Rect row, const Card *card, Color note_color) {
    Font font = card->frame || card->count ? mono_bold(14) : mono(13);
    int line = card->is_brief ? model_frame_line(card->frame) : -1;
    scene_help(scene, row, card->title, card->help);
    if (card->is_brief || (card->frame && view_is_unfolded(scene->view, card->key)))
        scene_on_click(scene, row, (Action){.kind = ACTION_UNFOLD, .subject = card->key});
    take_right(scene, &row, medium(12.5F), note_color,
               line < 0 ? card->note : format(scene, _("line %d"), line));
    take_left(scene, &row, fitting(scene, font, 11.5F, card->title, row.width), scene->theme->text,
              card->title);
    if (card->is_brief && row.width > 50)
        put_text(scene, row, ALIGN_LEFT, mono(12.5F), scene->theme->muted, brief_variables(scene, card));
}

static void draw_card(Scene *scene, Rect rect, const Card *card) {
    const Theme *theme = scene->theme;
    bool is_current = card->frame && card->frame == thread_line_frame(scene->thread);
    Color accent = current_tone(scene).ink;
    draw_begin(scene->list, (Group){.key = card->key, .rect = rect, .entrance = {0, -rect.height}});
    draw_box(scene->list, rect,
             is_current      ? outlined((Tone){accent, theme->inset}, 9)
             : card->is_fold ? dashed((Color){0}, theme->garbage.ink, 9)
                             : bordered(card->frame ? theme->inset : theme->panel, theme->border, 9));
    if (card->is_fold) scene_on_click(scene, rect, (Action){.kind = ACTION_MORE_FRAMES});
    Rect rest = rect_inset(rect, PADDING, 0);
    draw_title(scene, cut_top(&rest, TITLE_HEIGHT), card, is_current ? accent : theme->muted);
    float pitch = (rest.width + COLUMN_GAP) / (float)card->columns;
    for (uint32_t i = 0; i < card->count && !card->is_brief; i++) {
        Rect cell = rect_inset(row_at(rest, ROW_HEIGHT, i / card->columns), 0, 2.5F);
        cell.x += pitch * (float)(i % card->columns);
        cell.width = pitch - COLUMN_GAP;
        if (scene_shows(scene, cell)) draw_variable(scene, cell, &card->variables[i], card->name_width);
    }
    draw_end(scene->list);
}

static void draw_cards(Scene *scene, Rect rest, const GArray *cards) {
    for (uint32_t i = 0; i < cards->len; i++) {
        const Card *card = &g_array_index(cards, Card, i);
        Rect rect = cut_top(&rest, card_height(card));
        cut_top(&rest, CARD_GAP);
        if (scene_shows(scene, rect)) draw_card(scene, rect, card);
    }
}

/* The card that has just been opened, or else the row of the top one in which the line has written. */
static Span focus_of(const Scene *scene, const GArray *cards) {
    const Card *card = &g_array_index(cards, Card, 0);
    float y = 0;
    for (uint32_t i = 0; i < cards->len; y += card_height(&card[i++]) + CARD_GAP)
        if (card[i].key == scene->view->just_unfolded) return (Span){y, y + card_height(&card[i])};
    for (uint32_t i = card->count; i-- > 0;) {
        Span row = row_span(ROW_HEIGHT, i / card->columns);
        if (scene_touches(scene, card->variables[i].place))
            return (Span){row.top + TITLE_HEIGHT, row.bottom + TITLE_HEIGHT};
    }
    return (Span){0, 0};
}

/* The static fields stay in sight under a deep stack, unless they would crowd out its top frame. */
void frames_panel(Scene *scene, Rect area) {
    Panel panel = panel_begin(scene, area, "frames", _("Frames"),
                              _("One frame for each call that has not returned yet, the newest on top."));
    take_toggle(scene, &panel.header, ACTION_CALLS, calls_panel_is_open(scene));
    if (scene->thread)
        put_note(scene, panel.header, sans(13), scene->theme->muted,
                 format(scene, _("thread %s"), scene->thread->name));
    g_autoptr(GArray) cards = g_array_new(false, false, sizeof(Card)),
                      statics = g_array_new(false, false, sizeof(Card));
    Rect rest = panel.inside;
    add_frames(scene, cards, rest.width);
    add_statics(scene, statics, rest.width);
    shrink_frames(scene, cards, rest.height - height_of(statics));
    if (cards->len && statics->len && height_of(cards) + height_of(statics) > rest.height + CARD_GAP &&
        g_array_index(cards, Card, 0).height + height_of(statics) <= rest.height) {
        draw_cards(scene, cut_bottom(&rest, height_of(statics) - CARD_GAP), statics);
        cut_bottom(&rest, CARD_GAP);
    } else {
        g_array_append_vals(cards, statics->data, statics->len);
    }
    if (cards->len) {
        Scrolling scrolling = {PANE_FRAMES, height_of(cards) - CARD_GAP, .focus = focus_of(scene, cards)};
        draw_cards(scene, scroll_begin(scene, rest, scrolling), cards);
        scroll_end(scene);
    } else {
        put_hint(scene, rest, _("Each call pushes a frame here."));
    }
    draw_end(scene->list);
}
