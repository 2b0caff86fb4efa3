/* The instructions of the current method, and its exception table. */
#include "model/code/glossary.h"
#include "model/code/listing.h"
#include "ui/panels/code/code.h"
#include "ui/widgets/breakpoints.h"
#include "ui/widgets/code_link.h"
#include "ui/widgets/optimiser_marks.h"

typedef struct {
    const ModelMethod *method;
    int32_t pc;                 /* where the program stands in it, or -1 */
    const ModelMethod *version; /* the optimised one whose changes are marked, or NULL */
    bool shows_bytes;
} BytecodeListing;

#define ROW_HEIGHT 20.5F
#define SLIDE_ROW_HEIGHT 18.5F
#define LARGE 1.2F /* for a class whose methods are all short */

/* ---- Instructions ---- */

typedef struct {
    Font font;
    float pc_width, bytes_width;
    float cases_width;

    const ExceptionHandler *handler; /* that is about to catch, or NULL */
    const ModelMethod *judged_by;    /* the optimised version that has the verdicts, or NULL */
} Columns;

static const ExceptionHandler *catching_handler(const Scene *scene) {
    if (!model_is_at(scene->model, EVENT_UNWIND) || scene->model->current.unwind.handler < 0) return NULL;
    return &scene->code->handlers[scene->model->current.unwind.handler];
}

static bool is_switch(const Bytecode *instruction) {
    return opcode_info[instruction->opcode].operands == OPERANDS_SWITCH;
}

static bool is_running(const Scene *scene, const BytecodeListing *listing) {
    return listing->method == scene->frame->method;
}

/* The original of code that runs optimised only follows along, and is marked more faintly. */
static void draw_pointer(Scene *scene, Rect row, bool runs) {
    Tone tone = current_tone(scene);
    float x = row.x + 2, y = rect_center(row).y;
    highlight_row(scene, row, key_of("current instruction", !runs),
                  runs ? tone.wash : color_fade(tone.wash, 0.6F));
    draw_begin(scene->list, (Group){.key = key_of("instruction pointer", !runs), .rect = row});
    draw_polygon(scene->list, (Position[]){{x, y - 5}, {x + 8, y}, {x, y + 5}}, 3,
                 runs ? tone.ink : color_fade(tone.ink, 0.45F));
    draw_end(scene->list);
}

/* What a constant-pool entry names takes the metaspace's colour once it is resolved. */
static void draw_comment(Scene *scene, Rect rect, const ModelClass *class, const ListingLine *line,
                         Font font) {
    bool is_resolved =
        bytecode_uses_constant(&line->instruction) && class->is_resolved[line->instruction.index];
    font.size -= 1;
    const char *text = *line->comment == '"' || !bytecode_uses_constant(&line->instruction)
                           ? line->comment
                           : name_within(scene, line->comment, font, rect.width);
    if ((rect.width > 3 * font.size && !is_projected(scene)) || measure(scene, font, text) <= rect.width)
        put_text(scene, rect, ALIGN_RIGHT, font,
                 is_resolved ? scene->theme->metaspace.ink : scene->theme->muted, text);
}

static void take_bytes(Scene *scene, Rect *rect, const ListingLine *line, const Columns *columns) {
    Rect bytes = cut_left(rect, columns->bytes_width);
    cut_left(rect, 10);
    put_text(scene, bytes, ALIGN_LEFT, mono(columns->font.size - 1), scene->theme->muted, line->bytes);
    scene_help(scene, bytes, _("Raw bytes"),
               _("The instruction as it stands in the class file, in hexadecimal: one byte of opcode, "
                 "then its operands."));
}

/* Beside tags there is no room for the number of a constant, whose comment says more. */
static void draw_words(Scene *scene, Rect rect, const BytecodeListing *listing, const ListingLine *line,
                       Font font) {
    uint32_t pc = line->instruction.pc;
    float width = rect.width;
    bool is_gone =
        listing->version && take_marks(scene, &rect, listing->version, (SourceSpot){0, (uint16_t)pc});
    if (listing->method->compiled && provenance_guard_at(version_provenance(listing->method), pc))
        take_tag(scene, &rect, scene->theme->survivor, _("guard"));
    bool is_current = (int32_t)pc == listing->pc;
    Font own = is_current ? mono_bold(font.size) : font;
    Color color = is_current ? current_tone(scene).ink : is_gone ? scene->theme->muted : scene->theme->text;
    Rect word = take_left(scene, &rect, own, color, line->mnemonic);
    if (is_gone) draw_box(scene->list, rect_around(rect_center(word), word.width, 1.3F), filled(color, 0));
    bool is_crowded =
        listing->version && *line->comment && width < 340 && bytecode_uses_constant(&line->instruction);
    if (*line->operands && !is_crowded && !is_switch(&line->instruction))
        take_left(scene, &rect, own, color, line->operands);
    draw_comment(scene, rect, listing->method->owner, line, font);
}

static void draw_instruction(Scene *scene, Rect rect, const BytecodeListing *listing, CodeRow row,
                             const Columns *columns) {
    const ModelMethod *method = listing->method;
    uint32_t pc = row.pc;
    g_auto(ListingLine) line = listing_line(method->owner->file, model_method_code(method), pc);
    bool is_target =
        (int32_t)pc == scene->explanation->jump || (columns->handler && columns->handler->handler_pc == pc);
    if (is_target && is_running(scene, listing) && (int32_t)pc != listing->pc)
        highlight_row(scene, rect, key_of("jump target", pc), scene->theme->touch.wash);

    draw_begin(scene->list, (Group){.key = key_with(key_of("instruction", method->id), pc), .rect = rect});
    if (link_covers(scene, method, pc)) draw_link_band(scene, rect);
    scene_help(scene, rect, line.mnemonic, glossary_opcode(line.instruction.opcode));
    offer_verdict(scene, rect, method, pc, listing->version ? listing->version : columns->judged_by);
    Rect gutter = cut_left(&rect, columns->pc_width);
    cut_left(&gutter, 14);
    put_text(scene, gutter, ALIGN_RIGHT, mono(columns->font.size - 1),
             offer_instruction_breakpoint(scene, gutter, method, pc), format(scene, "%u", pc));
    cut_left(&rect, 10);
    cut_right(&rect, 2);
    if (columns->bytes_width > 0) take_bytes(scene, &rect, &line, columns);
    take_brackets(scene, &rect, row);
    draw_words(scene, rect, listing, &line, columns->font);
    draw_end(scene->list);
}

static void draw_heading(Scene *scene, Rect rect, const ModelMethod *version, CodeRow row,
                         const Columns *columns) {
    Key key = key_with(key_with(key_with(key_of("code heading", version->id), row.pc), row.spot.scope),
                       row.spot.at);
    draw_begin(scene->list, (Group){.key = key, .rect = rect});
    cut_left(&rect, columns->pc_width + 10);
    cut_right(&rect, 2);
    take_brackets(scene, &rect, row);
    draw_code_heading(scene, rect, mono_bold(columns->font.size - 1), version, row);
    draw_end(scene->list);
}

/* ---- The cases of a switch, in rows under it. The default comes last. ---- */

static const char *case_text(Scene *scene, const Bytecode *instruction, uint32_t index) {
    if (index == instruction->case_count) return format(scene, "default: %d", instruction->target);
    SwitchCase each = bytecode_case(instruction, index);
    return format(scene, "%d: %d", each.key, each.target);
}

/* Of the case that the switch is about to take; UINT32_MAX unless the program stands at it. */
static uint32_t taken_case(const Scene *scene, const BytecodeListing *listing, const Bytecode *instruction) {
    const ModelFrame *frame = scene->frame;
    if (!model_is_at(scene->model, EVENT_INSTRUCTION) || !is_running(scene, listing) ||
        frame->pc != instruction->pc)
        return UINT32_MAX;
    int32_t key = value_int(model_operand(frame, frame->operand_count - 1U));
    uint32_t index = 0;
    while (index < instruction->case_count && bytecode_case(instruction, index).key != key) index++;
    return index;
}

/* The keys are in order, so the widest is at one end. */
static uint32_t cases_per_row(Scene *scene, const Bytecode *instruction, Font font, float width) {
    float widest = measure(scene, font, case_text(scene, instruction, instruction->case_count));
    for (uint32_t i = 0; i < instruction->case_count; i += MAX(instruction->case_count - 1, 1))
        widest = MAX(widest, measure(scene, font, case_text(scene, instruction, i)));
    return (uint32_t)MAX(1, width / (widest + font.size));
}

static GArray *rows_with_cases(Scene *scene, const ModelMethod *method, const Columns *columns) {
    g_autoptr(GArray) plain = code_rows(method);
    GArray *rows = g_array_new(false, false, sizeof(CodeRow));
    for (uint32_t i = 0; i < plain->len; i++) {
        CodeRow row = g_array_index(plain, CodeRow, i);
        Bytecode instruction = bytecode_at(model_method_code(method), row.pc);
        g_array_append_val(rows, row);
        if (row.kind != ROW_INSTRUCTION || !is_switch(&instruction)) continue;
        uint32_t count = cases_per_row(scene, &instruction, columns->font, columns->cases_width);
        for (row.kind = ROW_CASES; row.first_case <= instruction.case_count; row.first_case += count)
            g_array_append_val(rows, row);
    }
    return rows;
}

static void draw_cases(Scene *scene, Rect rect, const BytecodeListing *listing, CodeRow row,
                       const Columns *columns) {
    Bytecode instruction = bytecode_at(model_method_code(listing->method), row.pc);
    uint32_t count = cases_per_row(scene, &instruction, columns->font, columns->cases_width),
             taken = taken_case(scene, listing, &instruction);
    draw_begin(scene->list, (Group){.key = key_with(key_with(key_of("cases", listing->method->id), row.pc),
                                                    row.first_case),
                                    .rect = rect});
    rect = cut_right(&rect, columns->cases_width);
    scene_help(scene, rect, opcode_info[instruction.opcode].name,
               _("Each case is a value, and the pc that the switch jumps to for it."));
    for (uint32_t i = row.first_case; i < row.first_case + count && i <= instruction.case_count; i++) {
        Rect cell = cut_left(&rect, columns->cases_width / (float)count);
        if (i == taken) draw_box(scene->list, cell, filled(scene->theme->touch.wash, 5));
        put_fitted(scene, rect_inset(cell, 4, 0), ALIGN_LEFT, columns->font, 10.5F,
                   i == taken ? scene->theme->touch.ink : scene->theme->text,
                   case_text(scene, &instruction, i));
    }
    draw_end(scene->list);
}

/* ---- The listing ---- */

static Columns choose_columns(Scene *scene, const BytecodeListing *listing, float width, float size) {
    const Code *code = model_method_code(listing->method);
    Font font = mono(width < 300 ? 12 : 13.5F * size);
    float digit = measure(scene, mono(font.size - 1), "0");
    uint32_t longest = 0;
    for (uint32_t pc = 0; pc < code->bytes.size; pc += bytecode_length(code, pc))
        longest = MAX(longest, bytecode_length(code, pc));
    float bytes_width = digit * (float)(3 * MIN(longest, width < 440 ? 3U : 5U) - 1);
    float pc_width = 14 + digit * (float)strlen(format(scene, "%2zu", code->bytes.size));
    return (Columns){font,
                     pc_width,
                     listing->shows_bytes ? bytes_width : 0,
                     MAX(width - pc_width - 24, 1),
                     catching_handler(scene),
                     model_newest_version(scene->model, listing->method)};
}

/* The first row that is linked to what the pointer is on, or else the current one. */
static size_t row_in_focus(const Scene *scene, const ModelMethod *method, const GArray *rows,
                           size_t current) {
    for (size_t i = 0; i < rows->len; i++)
        if (link_covers(scene, method, g_array_index(rows, CodeRow, i).pc)) return i;
    return current;
}

/* The scene must have a frame, which need not be of that method. */
static void draw_bytecode_listing(Scene *scene, Rect area, BytecodeListing listing) {
    bool is_large = listing.shows_bytes && area.width >= 440 &&
                    bytecode_panel_height(scene, area.height) * LARGE <= area.height + PANEL_TITLE_HEIGHT;
    float size = is_large ? LARGE : 1, height = (is_projected(scene) ? SLIDE_ROW_HEIGHT : ROW_HEIGHT) * size;
    Columns columns = choose_columns(scene, &listing, area.width, size);
    g_autoptr(GArray) rows = rows_with_cases(scene, listing.method, &columns);
    size_t current = 0;
    for (size_t i = 0; i < rows->len && (int32_t)g_array_index(rows, CodeRow, i).pc <= listing.pc; i++)
        if (g_array_index(rows, CodeRow, i).kind != ROW_CASES) current = i;

    Pane pane = is_running(scene, &listing) ? PANE_BYTECODE : PANE_OTHER_VERSION;
    RowRange shown =
        rows_begin(scene, area, pane, height, rows->len, row_in_focus(scene, listing.method, rows, current));
    for (size_t i = shown.first; i < shown.end; i++)
        link_offer_instruction(scene, row_at(shown.content, height, i), listing.method,
                               g_array_index(rows, CodeRow, i).pc);
    if (listing.pc >= 0)
        draw_pointer(scene, row_at(shown.content, height, current), is_running(scene, &listing));
    for (size_t i = shown.first; i < shown.end; i++) {
        CodeRow row = g_array_index(rows, CodeRow, i);
        if (row.kind == ROW_INSTRUCTION)
            draw_instruction(scene, row_at(shown.content, height, i), &listing, row, &columns);
        else if (row.kind == ROW_CASES)
            draw_cases(scene, row_at(shown.content, height, i), &listing, row, &columns);
        else
            draw_heading(scene, row_at(shown.content, height, i), listing.method, row, &columns);
    }
    scroll_end(scene);
}

/* Enough for any method of the class, so that the panel keeps its size from call to call. */
float bytecode_panel_height(const Scene *scene, float most) {
    if (!scene->code) return most;
    const ClassFile *file = model_original(scene->frame->method)->owner->file;
    float height = 0;
    for (size_t i = 0; i < file->method_count && height < most; i++) {
        if (!file->methods[i].code) continue;
        g_autoptr(GArray) pcs = listing_pcs(file->methods[i].code);
        height = MAX(height, PANEL_TITLE_HEIGHT + PANEL_PADDING + ROW_HEIGHT * (float)pcs->len + 1);
    }
    return MIN(height, most);
}

void bytecode_panel(Scene *scene, Rect area, bool shows_bytes) {
    const ModelMethod *method = scene->code ? scene->frame->method : NULL;
    bool is_optimised = method && method->compiled;
    Panel panel =
        panel_begin(scene, area, "bytecode", is_optimised ? _("Optimised bytecode") : _("Bytecode"),
                    is_optimised ? optimised_code_help()
                                 : _("The instructions that javac made of this method. The number before "
                                     "each is its pc: its offset in bytes."));
    if (method) {
        put_note(scene, panel.header, sans(13), scene->theme->muted,
                 method_name_within(scene, keep(scene, spell_method(method)), sans(13), panel.header.width));
        draw_bytecode_listing(
            scene, panel.inside,
            (BytecodeListing){method, scene->frame->pc, .shows_bytes = shows_bytes && !is_optimised});
    } else {
        put_hint(scene, panel.inside, _("The instructions of the running method appear here."));
    }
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
        scene, area, "exceptions", _("Exception table"),
        _("What try, catch and finally compile to. When an exception reaches a frame, the first row that "
          "covers its pc and fits the type wins. If none does, the frame is popped."),
        count ? _("pcs → handler") : "");
    if (count) {
        const ExceptionHandler *winner = catching_handler(scene);
        size_t focus = winner ? (size_t)(winner - scene->code->handlers) : 0;
        RowRange rows = rows_begin(scene, inside, PANE_HANDLERS, ROW_HEIGHT, count, focus);
        for (size_t i = rows.first; i < rows.end; i++)
            draw_handler(scene, row_at(rows.content, ROW_HEIGHT, i), i);
        scroll_end(scene);
    } else {
        put_hint(scene, inside, scene->code ? _("No handlers here.") : _("Handlers appear here."));
    }
    draw_end(scene->list);
}

/* ---- Before and after the optimiser ---- */

void original_panel(Scene *scene, Rect area) {
    Panel panel =
        panel_begin(scene, area, "original", _("Original"),
                    _("The instructions that javac made of this method. Tags say what the optimiser "
                      "has done with them; rest on one for the reason."));
    if (scene->code) {
        const ModelFrame *frame = scene->frame;
        const char *name = keep(scene, spell_method(frame->method));
        put_note(scene, panel.header, sans(13), scene->theme->muted,
                 method_name_within(scene, name, sans(13), panel.header.width));
        if (!frame->method->compiled) name_part(scene, "bytecode", area);
        draw_bytecode_listing(scene, panel.inside,
                              (BytecodeListing){model_original(frame->method),
                                                frame->method->compiled
                                                    ? version_original_pc(frame->method, frame->pc)
                                                    : frame->pc,
                                                .version = model_version_on_show(scene->model)});
    } else {
        put_hint(scene, panel.inside, _("The instructions of the running method appear here."));
    }
    draw_end(scene->list);
}

static void draw_warming(Scene *scene, Rect area, const ModelMethod *method) {
    Rect rest = rect_around(rect_center(area), MIN(area.width - 16, 260), MIN(area.height, 110));
    offer_heat_help(scene, rest, method);
    draw_begin(scene->list, (Group){.key = key_of("warming", method->id), .rect = rest});
    Rect row = cut_top(&rest, 24);
    take_right(scene, &row, mono_bold(15), scene->theme->touch.ink, format_heat(scene, method));
    put_text(scene, row, ALIGN_LEFT, medium(14), scene->theme->text, _("Heat"));
    draw_heat_bar(scene, rect_inset(cut_top(&rest, 18), 0, 4), method);
    put_hint(scene, rest, _("Optimised code appears here once calls or loops have made the method hot."));
    draw_end(scene->list);
}

static const char *describe_version(Scene *scene, const ModelMethod *version) {
    int32_t loop_pc = version_provenance(version)->loop_pc;
    if (model_invalidation(scene->model, version)) return _("not entrant");
    if (version != scene->frame->method && loop_pc < 0) return _("for later calls");
    return loop_pc < 0 ? _("running") : format(scene, _("from the loop at pc %d"), loop_pc);
}

void optimised_panel(Scene *scene, Rect area) {
    const ModelMethod *version = model_version_on_show(scene->model);
    Rect inside = panel_begin_noted(scene, area, "optimised", _("Optimised"), optimised_code_help(),
                                    version ? describe_version(scene, version) : "");
    if (version) {
        bool is_running = version == scene->frame->method;
        if (is_running) name_part(scene, "bytecode", area);
        draw_bytecode_listing(scene, inside,
                              (BytecodeListing){version, .pc = is_running ? scene->frame->pc : -1});
    } else if (!scene->model->compiler.is_on) {
        put_hint(scene, inside, _("Nothing is optimised without -Xmixed."));
    } else if (scene->code) {
        draw_warming(scene, inside, scene->frame->method);
    }
    draw_end(scene->list);
}
