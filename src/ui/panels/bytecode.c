/* The instructions of the current method, and its exception table. */
#include "model/glossary.h"
#include "model/listing.h"
#include "ui/panels/landmarks.h"
#include "ui/panels/panels.h"
#include "ui/panels/time/time.h"

#define ROW_HEIGHT 20.5F
#define LARGE 1.2F /* for a class whose methods are all short */

/* ---- Instructions ---- */

typedef struct {
    Font font;
    float pc_width, bytes_width;
    const ExceptionHandler *handler; /* that is about to catch, or NULL */
} Columns;

static const ExceptionHandler *catching_handler(const Scene *scene) {
    if (!model_is_at(scene->model, EVENT_UNWIND) || scene->model->current.unwind.handler < 0) return NULL;
    return &scene->code->handlers[scene->model->current.unwind.handler];
}

static void draw_pointer(Scene *scene, Rect row, Color color) {
    float x = row.x + 2, y = rect_center(row).y;
    draw_begin(scene->list, (Group){.key = key_of("instruction pointer", 0), .rect = row});
    draw_polygon(scene->list, (Position[]){{x, y - 5}, {x + 8, y}, {x, y + 5}}, 3, color);
    draw_end(scene->list);
}

/* What a constant-pool entry names takes the metaspace's colour once it is resolved. */
static void draw_comment(Scene *scene, Rect rect, const ListingLine *line, Font font) {
    bool is_resolved = bytecode_uses_constant(&line->instruction) &&
                       scene->frame->method->owner->is_resolved[line->instruction.index];
    font.size -= 1;
    const char *text =
        *line->comment == '"' ? line->comment : method_name_within(scene, line->comment, font, rect.width);
    if (rect.width > 3 * font.size || measure(scene, font, line->comment) <= rect.width)
        put_text(scene, rect, ALIGN_RIGHT, font,
                 is_resolved ? scene->theme->metaspace.ink : scene->theme->muted, text);
}

static void draw_instruction(Scene *scene, Rect rect, uint32_t pc, const Columns *columns) {
    const Theme *theme = scene->theme;
    const ModelMethod *method = scene->frame->method;
    g_auto(ListingLine) line = listing_line(method->owner->file, scene->code, pc);
    bool is_current = pc == scene->frame->pc;
    bool is_target =
        (int32_t)pc == scene->explanation->jump || (columns->handler && columns->handler->handler_pc == pc);
    if (is_target && !is_current) highlight_row(scene, rect, key_of("jump target", pc), theme->touch.wash);

    draw_begin(scene->list, (Group){.key = key_with(key_of("instruction", method->id), pc), .rect = rect});
    scene_help(scene, rect, line.mnemonic, glossary_opcode(line.instruction.opcode));
    Font small = mono(columns->font.size - 1);
    Rect gutter = cut_left(&rect, columns->pc_width);
    cut_left(&gutter, 14);
    put_text(scene, gutter, ALIGN_RIGHT, small, offer_instruction_breakpoint(scene, gutter, pc),
             format(scene, "%u", pc));
    cut_left(&rect, 10);
    cut_right(&rect, 2);
    if (columns->bytes_width > 0) {
        Rect bytes = cut_left(&rect, columns->bytes_width);
        cut_left(&rect, 10);
        put_text(scene, bytes, ALIGN_LEFT, small, theme->muted, line.bytes);
        scene_help(scene, bytes, _("Raw bytes"),
                   _("The instruction as it stands in the class file, in hexadecimal: one byte of opcode, "
                     "then its operands."));
    }
    Font font = is_current ? mono_bold(columns->font.size) : columns->font;
    Color color = is_current ? current_tone(scene).ink : theme->text;
    take_left(scene, &rect, font, color, line.mnemonic);
    if (*line.operands) take_left(scene, &rect, font, color, line.operands);
    draw_comment(scene, rect, &line, columns->font);
    draw_end(scene->list);
}

static Columns choose_columns(Scene *scene, const GArray *pcs, float width, float size, bool shows_bytes) {
    Font font = mono(width < 300 ? 12 : 13.5F * size);
    float digit = measure(scene, mono(font.size - 1), "0");
    size_t length = scene->code->bytes.size, longest = length - g_array_index(pcs, uint32_t, pcs->len - 1);
    for (size_t i = 1; i < pcs->len; i++)
        longest = MAX(longest, g_array_index(pcs, uint32_t, i) - g_array_index(pcs, uint32_t, i - 1));
    float bytes_width = digit * (float)(3 * MIN(longest, width < 440 ? 3 : 5) - 1);
    return (Columns){font, 14 + digit * (float)strlen(format(scene, "%2zu", length)),
                     shows_bytes ? bytes_width : 0, catching_handler(scene)};
}

static void draw_instructions(Scene *scene, Rect area, bool shows_bytes) {
    g_autoptr(GArray) pcs = listing_pcs(scene->code);
    bool is_large = shows_bytes && area.width >= 440 &&
                    bytecode_panel_height(scene, area.height) * LARGE <= area.height + PANEL_TITLE_HEIGHT;
    float size = is_large ? LARGE : 1, row = ROW_HEIGHT * size;
    Columns columns = choose_columns(scene, pcs, area.width, size, shows_bytes);
    size_t current = 0;
    while (current + 1 < pcs->len && g_array_index(pcs, uint32_t, current) < scene->frame->pc) current++;

    Rect content = scroll_begin(
        scene, area, (Scrolling){PANE_BYTECODE, (float)pcs->len * row, row, row_span(row, current), 0});
    Rect current_row = row_at(content, row, current);
    Tone tone = current_tone(scene);
    highlight_row(scene, current_row, key_of("current instruction", 0), tone.wash);
    draw_pointer(scene, current_row, tone.ink);
    RowRange rows = rows_in_sight(scene, content, row, pcs->len);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_instruction(scene, row_at(content, row, i), g_array_index(pcs, uint32_t, i), &columns);
    scroll_end(scene);
}

/* Enough for any method of the class, so that the panel keeps its size from call to call. */
float bytecode_panel_height(const Scene *scene, float most) {
    if (!scene->code) return most;
    const ClassFile *file = scene->frame->method->owner->file;
    float height = 0;
    for (size_t i = 0; i < file->method_count && height < most; i++) {
        if (!file->methods[i].code) continue;
        g_autoptr(GArray) pcs = listing_pcs(file->methods[i].code);
        height = MAX(height, PANEL_TITLE_HEIGHT + PANEL_PADDING + ROW_HEIGHT * (float)pcs->len + 1);
    }
    return MIN(height, most);
}

void bytecode_panel(Scene *scene, Rect area, bool shows_bytes) {
    const char *name = scene->code ? keep(scene, spell_method(scene->frame->method)) : "";
    Rect inside = panel_begin_noted(scene, area, _("Bytecode"),
                                    _("The instructions that javac made of this method. The number before "
                                      "each is its pc: its offset in bytes."),
                                    method_name_within(scene, name, sans(13), area.width - 105));
    name_panel(scene, "bytecode");
    if (scene->code)
        draw_instructions(scene, inside, shows_bytes);
    else
        put_hint(scene, inside, _("The instructions of the running method appear here."));
    draw_end(scene->list);
}

/* ---- The exception table ---- */

/* Rows are tried from the top, and the first that fits wins (JVMS 2.10). NULL for a row that is not tried. */
static const char *verdict_on(const Scene *scene, size_t index) {
    if (!model_is_at(scene->model, EVENT_UNWIND)) return NULL;
    int32_t winner = scene->model->current.unwind.handler;
    const ExceptionHandler *handler = &scene->code->handlers[index];
    if (winner >= 0 && index >= (size_t)winner) return index == (size_t)winner ? _("catches") : NULL;
    bool covers = scene->frame->pc >= handler->start_pc && scene->frame->pc < handler->end_pc;
    return covers ? _("other type") : _("other pcs");
}

static void draw_handler(Scene *scene, Rect rect, size_t index) {
    const Theme *theme = scene->theme;
    const ExceptionHandler *handler = &scene->code->handlers[index];
    const char *type = keep(scene, listing_catch_type(scene->frame->method->owner->file, handler));
    const char *verdict = verdict_on(scene, index);
    bool catches = verdict && (int32_t)index == scene->model->current.unwind.handler;
    Color color = catches ? theme->touch.ink : verdict ? theme->muted : theme->text;
    Font font = mono(rect.width < 420 ? 12 : 13.5F);
    if (catches) highlight_row(scene, rect, key_of("catching handler", 0), theme->touch.wash);

    draw_begin(scene->list,
               (Group){.key = key_with(key_of("handler", scene->frame->method->id), index), .rect = rect});
    scene_help(scene, rect, type,
               format(scene,
                      _("Such an exception, thrown from pc %u up to but not at pc %u, is caught at pc %u."),
                      handler->start_pc, handler->end_pc, handler->handler_pc));
    rect = rect_inset(rect, 2, 0);
    take_left(scene, &rect, font, color,
              format(scene, "%2u–%-2u → %-2u", handler->start_pc, handler->end_pc, handler->handler_pc));
    if (verdict && rect.width > 130) take_right(scene, &rect, medium(12), color, verdict);
    put_text(scene, rect, ALIGN_LEFT, font, color, type);
    draw_end(scene->list);
}

static size_t handler_count(const Scene *scene) {
    return scene->code ? scene->code->handler_count : 0;
}

float handlers_panel_height(const Scene *scene) {
    return PANEL_TITLE_HEIGHT + PANEL_PADDING + ROW_HEIGHT * (float)MAX(handler_count(scene), 1) + 1;
}

void handlers_panel(Scene *scene, Rect area) {
    size_t count = handler_count(scene);
    Rect inside = panel_begin_noted(
        scene, area, _("Exception table"),
        _("What try, catch and finally compile to. When an exception reaches a frame, the first row that "
          "covers its pc and fits the type wins. If none does, the frame is popped."),
        count ? _("pcs → handler") : "");
    name_panel(scene, "exceptions");
    if (count) {
        const ExceptionHandler *winner = catching_handler(scene);
        Span focus = row_span(ROW_HEIGHT, winner ? (size_t)(winner - scene->code->handlers) : 0);
        Rect content = scroll_begin(
            scene, inside, (Scrolling){PANE_HANDLERS, (float)count * ROW_HEIGHT, ROW_HEIGHT, focus, 0});
        RowRange rows = rows_in_sight(scene, content, ROW_HEIGHT, count);
        for (size_t i = rows.first; i < rows.end; i++) draw_handler(scene, row_at(content, ROW_HEIGHT, i), i);
        scroll_end(scene);
    } else {
        put_hint(scene, inside, scene->code ? _("No handlers here.") : _("Handlers appear here."));
    }
    draw_end(scene->list);
}
