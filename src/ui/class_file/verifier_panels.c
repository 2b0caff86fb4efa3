/* The verifier in one method: the instructions that it has checked, and the types in the frame. */
#include "model/class_file/meaning.h"
#include "model/code/listing.h"
#include "ui/class_file/class_file_page.h"

#define ROW_HEIGHT 28.0F
#define SLOT_HEIGHT 32.0F

static void methods_panel(Scene *scene, Rect area, const Inspection *inspection) {
    const Theme *theme = scene->theme;
    const ClassFile *file = inspection->verdict.file;
    Rect inside = panel_begin(scene, area, NULL, _("Methods"),
                              _("The verifier checks each method that has code, on its own."))
                      .inside;
    RowRange range =
        rows_begin(scene, inside, PANE_METHODS, ROW_HEIGHT, file->method_count, (size_t)inspection->method);
    for (size_t i = range.first; i < range.end; i++) {
        bool has_code = file->methods[i].code;
        Rect row = draw_choice_row(scene, row_at(range.content, ROW_HEIGHT, i), (int)i == inspection->method,
                                   has_code ? page_action(INSPECT_METHOD, i) : (Action){ACTION_NONE});
        Color color = (int)i == inspection->verdict.method ? theme->error.ink
                      : has_code                           ? theme->text
                                                           : theme->comment;
        put_fitted(scene, row, ALIGN_LEFT, mono(14), 11.5F, color,
                   keep(scene, item_meaning(&inspection->structure,
                                            inspection_method_item(inspection, (int)i), false)));
    }
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- Instructions ---- */

static bool is_at_fault(const Verification *verification) {
    return verification->fault && verification->step + 1 >= verification->step_count;
}

/* The top of a stack says more than its bottom. */
static const char *top_within(Scene *scene, Font font, const char *stack, float width) {
    const char *text = format(scene, "[%s]", stack);
    while (measure(scene, font, text) > width && (stack = strstr(stack + 1, ", ")))
        text = format(scene, "[…%s]", stack);
    return text;
}

static void draw_instruction(Scene *scene, Rect row, const ClassItem *item, const Inspection *inspection) {
    const Theme *theme = scene->theme;
    const Verification *verification = &inspection->verification;
    const Structure *structure = &inspection->structure;
    bool is_instruction = item->format->form == FORM_INSTRUCTION;
    const char *stack = is_instruction ? verification->stacks[item->ordinal] : NULL;
    if (item == inspection->item)
        highlight_row(scene, row, key_of("checked instruction", 0),
                      is_at_fault(verification) ? theme->error.wash : theme->touch.wash);
    if (is_instruction) scene_on_click(scene, row, page_action(INSPECT_PC, item->ordinal));
    explain_item(scene, row, structure, item, UINT32_MAX);
    if (is_instruction && verification->is_declared[item->ordinal]) {
        Rect line = {row.x, row.y, row.width, 1}, dot = rect_around((Position){row.x + 5, row.y}, 8, 8);
        draw_box(scene->list, line, filled(color_fade(theme->accent.ink, 0.45F), 0));
        draw_box(scene->list, dot, filled(theme->accent.ink, 4));
        scene_help(scene, rect_inset(dot, -5, -5), "StackMapTable",
                   _("Paths meet here, so the types are those that the StackMapTable declares."));
    }
    Font font = mono(row.width > 620 ? 15 : 13);
    if (stack)
        take_right(scene, &row, font, theme->string, top_within(scene, font, stack, row.width * 0.45F));
    cut_left(&row, (item->ordinal < 10 ? 3 : item->ordinal < 100 ? 2 : 1) * measure(scene, font, "0"));
    take_left(scene, &row, mono_bold(font.size),
              !is_instruction ? theme->error.ink
              : stack         ? theme->text
                              : theme->comment,
              keep(scene, item_title(structure, item)));
    if (!is_instruction || row.width < 3 * font.size) return;
    const ClassFile *file = inspection->verdict.file;
    g_auto(ListingLine) line = listing_line(file, file->methods[inspection->method].code, item->ordinal);
    put_text(scene, row, ALIGN_LEFT, font, stack ? theme->muted : theme->comment,
             format(scene, "%s %s", line.operands, line.comment) + !*line.operands);
}

static void instructions_panel(Scene *scene, Rect area, const Inspection *inspection) {
    const Structure *structure = &inspection->structure;
    const ClassItem *method = inspection_method_item(inspection, inspection->method),
                    *code = item_code(structure, method);
    Panel panel = panel_begin(scene, area, NULL, _("Instructions"),
                              _("Each is checked once, in order, and never run. On the right is the operand "
                                "stack before it, with its top last."));
    put_note(scene, panel.header, mono(13), scene->theme->muted,
             keep(scene, item_meaning(structure, method, false)));
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (const ClassItem *item = NULL; code && (item = item_next_part(structure, code, item));)
        g_ptr_array_add(rows, (void *)item);
    guint current = 0;
    g_ptr_array_find(rows, inspection->item, &current);
    RowRange range = rows_begin(scene, panel.inside, PANE_BYTECODE, ROW_HEIGHT, rows->len, current);
    for (size_t i = range.first; i < range.end; i++)
        draw_instruction(scene, row_at(range.content, ROW_HEIGHT, i), rows->pdata[i], inspection);
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- The frame ---- */

static void draw_type(Scene *scene, Rect cell, const char *type, bool is_touched) {
    const Theme *theme = scene->theme;
    cell = rect_inset(cell, 3, 2.5F);
    bool is_usable = type && !g_str_equal(type, "top");
    draw_box(scene->list, cell,
             is_touched && type ? outlined(theme->touch, 6)
             : type             ? bordered(theme->inset, theme->border, 6)
                                : dashed(theme->panel, theme->border, 6));
    if (type)
        put_fitted(scene, rect_inset(cell, 5, 0), ALIGN_CENTER, mono(15), 11,
                   is_usable ? theme->text : theme->comment, type);
    if (type && !is_usable)
        scene_help(scene, cell, type,
                   _("Nothing usable: it is not set on every path, or it is the second half of a long or a "
                     "double."));
}

/* Slot 0 of the operand stack is at the bottom. */
static void slots_panel(Scene *scene, Rect area, const Inspection *inspection, bool is_stack) {
    const Theme *theme = scene->theme;
    const Verification *verification = &inspection->verification;
    const Code *code = inspection->verdict.file->methods[inspection->method].code;
    const FrameTypes *sides[] = {&verification->before, &verification->after};
    size_t count = verification->step_count == 0 ? 0 : is_stack ? code->max_stack : code->max_locals;
    Rect inside =
        is_stack
            ? panel_begin_noted(scene, area, NULL, _("Operand stack"),
                                _("The types on the operand stack, before this instruction and after it."),
                                format(scene, "max_stack %u", code->max_stack))
            : panel_begin_noted(scene, area, NULL, _("Local variables"),
                                _("The types in the local slots, before this instruction and after it."),
                                format(scene, "max_locals %u", code->max_locals));
    Rect heads = cut_top(&inside, 20);
    cut_left(&heads, 26);
    put_text(scene, cut_left(&heads, heads.width / 2), ALIGN_CENTER, sans(13), theme->muted, _("before"));
    put_text(scene, heads, ALIGN_CENTER, sans(13), theme->muted, _("after"));

    g_autofree const char **types = g_new0(const char *, 2 * count);
    size_t focus = is_stack ? count - MIN(count, MAX(1, MAX(sides[0]->depth, sides[1]->depth))) : 0;
    for (size_t row = 0; row < count; row++) {
        size_t slot = is_stack ? count - 1 - row : row;
        for (size_t side = 0; side < 2; side++)
            types[2 * row + side] = !is_stack                   ? sides[side]->locals[slot]
                                    : slot < sides[side]->depth ? sides[side]->operands[slot]
                                                                : NULL;
        if (!is_stack && !g_str_equal(types[2 * row], types[2 * row + 1])) focus = row;
    }
    RowRange range =
        rows_begin(scene, inside, is_stack ? PANE_STACK : PANE_VALUES, SLOT_HEIGHT, count, focus);
    for (size_t i = range.first; i < range.end; i++) {
        Rect row = row_at(range.content, SLOT_HEIGHT, i);
        bool differs = g_strcmp0(types[2 * i], types[2 * i + 1]) != 0;
        put_fitted(scene, cut_left(&row, 26), ALIGN_CENTER, mono(13), 9, theme->comment,
                   format(scene, "%zu", is_stack ? count - 1 - i : i));
        draw_type(scene, cut_left(&row, row.width / 2), types[2 * i], differs && is_stack);
        draw_type(scene, row, types[2 * i + 1], differs);
    }
    scroll_end(scene);
    draw_end(scene->list);
}

void verifier_panels(Scene *scene, Rect rest, const ClassFilePage *page) {
    const Inspection *inspection = page->inspection;
    const Code *code = inspection->verdict.file->methods[inspection->method].code;
    if (rest.width < 560) {
        Rect frame = share_bottom(&rest, rest.height * 0.45F);
        instructions_panel(scene, rest, inspection);
        slots_panel(scene, share_left(&frame, (frame.width - PANEL_GAP) / 2), inspection, false);
        slots_panel(scene, frame, inspection, true);
        return;
    }
    float width = rest.width;
    if (width >= 940) methods_panel(scene, share_left(&rest, width * 0.2F), inspection);
    Rect frame = share_right(&rest, width * (width >= 940 ? 0.29F : 0.4F));
    instructions_panel(scene, rest, inspection);
    float share = clamp(((float)code->max_stack + 2) / ((float)code->max_stack + (float)code->max_locals + 4),
                        0.3F, 0.7F);
    slots_panel(scene, share_top(&frame, frame.height * share), inspection, true);
    slots_panel(scene, frame, inspection, false);
}
