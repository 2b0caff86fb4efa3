/* A compiled frame on the left, and on the right the interpreter frames that it stands for. Each variable has
 * a row across both. The frames on the right keep their keys when they become real, and so stay in their
 * places. */
#include "model/code/versions.h"
#include "model/debugger/virtual_frames.h"
#include "ui/views/compiler/compiler_view.h"

#define ROW_HEIGHT 20.0F
#define CARD_GAP 5.0F
#define PADDING 9.0F
#define PLACE_WIDTH 62.0F

enum { MOST_INTERPRETED = 4 };

typedef struct {
    const ModelFrame *frame;
    const MachineListing *code; /* NULL if the frame is interpreted, or has no machine code */
    bool is_compiled, is_deoptimising, is_replacing;
    float left_width, gap;
} Pairing;

static float card_height(const VirtualFrame *frame) {
    return (float)(frame->variable_count + 1) * ROW_HEIGHT + 6;
}

static bool is_touched(const Scene *scene, const ModelFrame *frame, LocationKind kind, uint32_t slot) {
    return scene_touches(scene, (Location){.kind = kind, .depth = frame->depth, .index = slot});
}

/* ---- The compiled frame ---- */

typedef struct {
    const char *text, *help;
    bool is_register;
} StorageLabel;

static StorageLabel storage_of(Scene *scene, const Pairing *pairing, uint32_t slot) {
    const char *name = pairing->code ? machine_place_of(pairing->code, pairing->frame->pc, slot) : NULL;
    if (!name)
        return (StorageLabel){format(scene, _("slot %u"), slot), _("The value lies in the frame, in memory."),
                              false};
    if (g_str_equal(name, PLACE_SPILLED))
        return (StorageLabel){_("spilled"), _("There were too few registers, so the value waits in memory."),
                              false};
    if (g_str_equal(name, PLACE_CONSTANT))
        return (StorageLabel){_("constant"),
                              _("The compiler knows the value, and has written it into the instructions."),
                              false};
    if (g_str_equal(name, PLACE_NOWHERE))
        return (StorageLabel){_("unused"),
                              _("The machine code has no use for the value, and keeps it nowhere."), false};
    return (StorageLabel){name, _("The value is in this register of the processor, and takes no memory."),
                          true};
}

static void draw_place(Scene *scene, Rect row, const Pairing *pairing, uint32_t slot, Value value,
                       bool is_hot) {
    const Theme *theme = scene->theme;
    StorageLabel storage = storage_of(scene, pairing, slot);
    Rect chip = rect_inset(cut_left(&row, PLACE_WIDTH), 0, 1.5F);
    scene_help(scene, chip, storage.text, storage.help);
    draw_box(scene->list, chip,
             storage.is_register ? filled(theme->ready.ink, 4) : bordered(theme->panel, theme->border, 4));
    put_fitted(scene, rect_inset(chip, 2, 0), ALIGN_CENTER, storage.is_register ? mono_bold(12) : sans(11.5F),
               10.5F, storage.is_register ? theme->on_accent : theme->muted, storage.text);
    cut_left(&row, 7);
    put_fitted(scene, row, ALIGN_LEFT, mono(13), 10.5F, is_hot ? theme->touch.ink : theme->text,
               keep(scene, spell_value(value)));
}

/* The top of the operand stack comes first, since the room may run out. */
static void draw_operands(Scene *scene, Rect row, const Pairing *pairing) {
    const ModelFrame *frame = pairing->frame;
    scene_help(scene, take_left(scene, &row, medium(12), scene->theme->muted, _("Operands")), _("Operands"),
               _("Machine code has no operand stack. What the bytecode would have there, from the top, is in "
                 "registers too."));
    for (uint32_t slot = frame->operand_count; slot-- > 0;) {
        Value value = model_operand(frame, slot);
        if (value.type == SLOT_UNSET) continue;
        float width = PLACE_WIDTH + 18 + measure(scene, mono(13), keep(scene, spell_value(value)));
        if (width > row.width) {
            put_text(scene, row, ALIGN_LEFT, sans(13), scene->theme->muted, "…");
            return;
        }
        draw_place(scene, cut_left(&row, width), pairing, frame->local_count + slot, value,
                   is_touched(scene, frame, LOCATION_OPERAND, slot));
    }
}

static void draw_compiled_card(Scene *scene, Rect rect, const Pairing *pairing) {
    const Theme *theme = scene->theme;
    draw_begin(scene->list, (Group){.key = key_of("compiled card", pairing->is_compiled), .rect = rect});
    if (pairing->is_compiled) {
        Tone tone = pairing->is_deoptimising ? theme->error : theme->ready;
        draw_box(scene->list, rect, outlined(tone, 8));
        Rect title = rect_inset(cut_top(&rect, ROW_HEIGHT + 3), PADDING, 0);
        scene_help(
            scene, title, _("Compiled frame"),
            _("One frame serves the method and all that is inlined into it. The compiler notes where each "
              "variable is, so that the interpreter's frames can be made again."));
        put_fitted(scene, title, ALIGN_LEFT, bold(12.5F), 10.5F, tone.ink, _("Compiled frame"));
    } else {
        draw_box(scene->list, rect,
                 pairing->is_replacing ? dashed(theme->touch.wash, theme->touch.ink, 8)
                                       : dashed((Color){0}, theme->border, 8));
        put_paragraph(scene, rect_inset(rect_intersect(rect, scene->list->clip), 6, 2), ALIGN_CENTER,
                      sans(12.5F), pairing->is_replacing ? theme->touch.ink : theme->muted,
                      pairing->is_replacing ? _("A compiled frame takes over the variables now.")
                                            : _("No compiled frame"));
    }
    draw_end(scene->list);
}

/* ---- The interpreter's frames ---- */

/* Across the gap. It has a head while the values go over, to the right or to the left. */
static void draw_tie(Scene *scene, Rect gap, int way) {
    Color color = way ? scene->theme->touch.ink : color_fade(scene->theme->muted, 0.5F);
    float y = rect_center(gap).y, tip = way > 0 ? rect_right(gap) - 1 : gap.x + 1,
          base = tip - 7 * (float)way;
    draw_box(scene->list, rect_around(rect_center(gap), gap.width - (way ? 6 : 0), way ? 1.6F : 1),
             filled(color, 0));
    if (way) draw_polygon(scene->list, (Position[]){{base, y - 4}, {tip, y}, {base, y + 4}}, 3, color);
}

static void draw_variable(Scene *scene, Rect row, const Pairing *pairing, const FrameVariable *variable,
                          bool is_of_top) {
    const Theme *theme = scene->theme;
    bool has_value = variable->value.type != SLOT_UNSET;
    bool is_hot = is_of_top && variable->slot != NO_SLOT &&
                  is_touched(scene, pairing->frame, LOCATION_LOCAL, (uint32_t)variable->slot);
    Rect left = rect_inset(cut_left(&row, pairing->left_width), PADDING, 0),
         gap = cut_left(&row, pairing->gap);
    if (pairing->is_compiled && has_value)
        draw_place(scene, left, pairing, (uint32_t)variable->slot, variable->value, is_hot);
    if (pairing->is_compiled && !variable->name)
        return; /* the compiler's own, or else without debug information */
    if (pairing->is_compiled && has_value) draw_tie(scene, gap, pairing->is_deoptimising);
    if (pairing->is_replacing && is_of_top) draw_tie(scene, gap, -1);

    row = rect_inset(row, PADDING, 0);
    Rect name = row;
    cut_left(&row, MIN(row.width * 0.4F, 60));
    if (!has_value)
        scene_help(scene, row, _("optimised out"),
                   _("The compiled code has no place for this variable here: it is not read again, or it "
                     "equals another value."));
    Rect value = put_fitted(scene, row, ALIGN_RIGHT, has_value ? mono(13) : sans(12), 10.5F,
                            is_hot      ? theme->touch.ink
                            : has_value ? theme->text
                                        : theme->muted,
                            has_value ? keep(scene, spell_value(variable->value)) : _("optimised out"));
    name.width = MAX(value.x - name.x - 6, 0);
    put_fitted(scene, name, ALIGN_LEFT, mono(12.5F), 10.5F, theme->muted,
               variable->name ? variable->name : format(scene, _("slot %u"), (unsigned)variable->slot));
}

static void draw_frame(Scene *scene, Rect rows, const Pairing *pairing, const VirtualFrame *frame) {
    const Theme *theme = scene->theme;
    bool is_of_top = frame->depth >= pairing->frame->depth;
    Rect card = rows;
    cut_left(&card, pairing->left_width + pairing->gap);
    draw_begin(scene->list, (Group){.key = key_with(key_of("virtual frame", frame->method->id), frame->depth),
                                    .rect = rows,
                                    .entrance = {0, -12}});
    draw_box(scene->list, card,
             pairing->is_deoptimising ? dashed(theme->touch.wash, theme->touch.ink, 8)
             : pairing->is_compiled   ? dashed((Color){0}, theme->muted, 8)
             : is_of_top              ? outlined((Tone){theme->accent.ink, theme->inset}, 8)
                                      : bordered(theme->inset, theme->border, 8));
    Rect title = rect_inset(cut_top(&card, ROW_HEIGHT + 3), PADDING, 0);
    const char *name = keep(scene, spell_method(frame->method));
    scene_help(scene, title, name,
               pairing->is_compiled ? _("This frame does not exist. A stack trace shows it all the same, and "
                                        "a deoptimisation makes it.")
                                    : _("An interpreter frame: each variable has a slot in memory."));
    if (title.width > 150)
        take_right(scene, &title, sans(12), theme->muted, format(scene, _("pc %u"), frame->pc));
    put_fitted(scene, title, ALIGN_LEFT, mono_bold(12.5F), 11, theme->text,
               method_name_within(scene, name, mono_bold(11), title.width));
    cut_top(&rows, ROW_HEIGHT + 3);
    for (uint32_t i = 0; i < frame->variable_count; i++)
        if (scene_shows(scene, row_at(rows, ROW_HEIGHT, i)))
            draw_variable(scene, row_at(rows, ROW_HEIGHT, i), pairing, &frame->variables[i], is_of_top);
    draw_end(scene->list);
}

/* ---- Both ---- */

/* An interpreted frame comes with a few of its interpreted callers, such as a deoptimisation has just made.
 */
static GArray *list_frames(Scene *scene) {
    GArray *frames = g_array_new(false, false, sizeof(VirtualFrame));
    const ModelFrame *frame = scene->frame;
    virtual_frames_add(frames, frame, &scene->list->arena);
    while (!scene->frame->method->compiled && frames->len < MOST_INTERPRETED && frame->depth > 0) {
        frame--;
        if (!frame->is_stepped || frame->method->compiled || !model_method_code(frame->method)) break;
        virtual_frames_add(frames, frame, &scene->list->arena);
    }
    return frames;
}

static void draw_pairing(Scene *scene, Panel panel) {
    const ModelMethod *method = scene->frame->method, *coming = model_version_of_step(scene->model);
    Rect area = panel.inside;
    Pairing pairing = {scene->frame,
                       model_machine_listing(&scene->model->compiler, method->id, &scene->list->arena),
                       method->compiled != NULL,
                       model_is_at(scene->model, EVENT_DEOPTIMISE),
                       coming && version_provenance(coming)->loop_pc >= 0,
                       roundf(area.width * 0.39F),
                       area.width >= 420 ? 36 : 20};
    g_autoptr(GArray) frames = list_frames(scene);
    put_note(scene, panel.header, sans(13), scene->theme->muted,
             pairing.is_compiled ? format(scene,
                                          ngettext("one compiled frame for %u call",
                                                   "one compiled frame for %u calls", frames->len),
                                          frames->len)
                                 : _("interpreted"));
    float height = 2 - CARD_GAP;
    for (uint32_t i = 0; i < frames->len; i++)
        height += card_height(&g_array_index(frames, VirtualFrame, i)) + CARD_GAP;
    bool is_just_enough = height <= area.height && area.height < height + CARD_GAP + ROW_HEIGHT;
    if (pairing.is_compiled && area.height >= 5 * ROW_HEIGHT && !is_just_enough) {
        area.height = MIN(area.height, height + CARD_GAP + ROW_HEIGHT);
        draw_operands(scene, cut_bottom(&area, ROW_HEIGHT), &pairing);
        cut_bottom(&area, CARD_GAP);
    }
    Rect rest =
        rect_inset(scroll_begin(scene, area, (Scrolling){PANE_VIRTUAL_FRAMES, .height = height}), 0, 1);
    draw_compiled_card(scene, (Rect){rest.x, rest.y, pairing.left_width, rest.height}, &pairing);
    for (uint32_t i = 0; i < frames->len; i++) {
        const VirtualFrame *frame = &g_array_index(frames, VirtualFrame, i);
        draw_frame(scene, cut_top(&rest, card_height(frame)), &pairing, frame);
        cut_top(&rest, CARD_GAP);
    }
    scroll_end(scene);
}

void compiled_frame_panel(Scene *scene, Rect area) {
    Panel panel =
        panel_begin(scene, area, "compiled-frame", _("Frames"),
                    _("On the left, where compiled code keeps each value. On the right, the frames that "
                      "the interpreter has, or would have in its place."));
    if (scene->code)
        draw_pairing(scene, panel);
    else
        put_hint(scene, panel.inside, _("The frame of the running method appears here."));
    draw_end(scene->list);
}
