/* The machine code of the running method or, until it has some, the counters that lead there. */
#include "model/code/machine_glossary.h"
#include "ui/views/compiler/compiler_view.h"
#include "ui/widgets/code_link.h"
#include "ui/widgets/optimiser_marks.h"

#define ROW_HEIGHT 19.0F

/* The instructions, and a heading before those that are cold. */
typedef struct {
    const ModelMethod *version;
    const MachineListing *code;
    uint32_t hot_count;
    Font font;
    int32_t pc;      /* where the frame stands in the optimised bytecode, or -1 */
    uint32_t marked; /* the first instruction that runs next, or UINT32_MAX */
} Listing;

static size_t row_of(const Listing *listing, uint32_t index) {
    return (size_t)index + (index >= listing->hot_count);
}

/* NULL for the heading. */
static const MachineInstruction *instruction_in(const Listing *listing, size_t row) {
    return row == listing->hot_count ? NULL : &listing->code->instructions[row - (row > listing->hot_count)];
}

/* ---- The current step ---- */

/* The code of the least pc from the frame's on that has any. Of several runs the last hot one counts, since a
 * loop's first round has a copy of its own. */
static uint32_t find_marked(const Listing *listing) {
    const MachineInstruction *all = listing->code->instructions;
    uint32_t found = UINT32_MAX;
    for (uint32_t i = 0; listing->pc >= 0 && i < listing->code->instruction_count; i++) {
        if (all[i].pc < listing->pc || (i > 0 && all[i - 1].pc == all[i].pc)) continue;
        if (found == UINT32_MAX || all[i].pc < all[found].pc ||
            (all[i].pc == all[found].pc && !all[i].is_cold))
            found = i;
    }
    return found;
}

static bool has_code_for_step(const Listing *listing) {
    return listing->marked != UINT32_MAX && listing->code->instructions[listing->marked].pc == listing->pc;
}

static bool is_current(const Listing *listing, const MachineInstruction *instruction) {
    return instruction->pc == listing->pc && has_code_for_step(listing) &&
           instruction->is_cold == listing->code->instructions[listing->marked].is_cold;
}

/* A step that has no code stands on a line between two instructions. */
static void draw_pointer(Scene *scene, Rect row, bool has_code) {
    Color ink = current_tone(scene).ink;
    float x = row.x + 1, y = has_code ? rect_center(row).y : row.y;
    draw_begin(scene->list, (Group){.key = key_of("machine pointer", 0), .rect = {x, y - 5, row.width, 10}});
    draw_polygon(scene->list, (Position[]){{x, y - 5}, {x + 8, y}, {x, y + 5}}, 3, ink);
    if (!has_code) draw_box(scene->list, (Rect){x + 6, y - 0.75F, row.width - 7, 1.5F}, filled(ink, 0));
    draw_end(scene->list);
}

static size_t row_in_focus(const Scene *scene, const Listing *listing) {
    for (uint32_t i = 0; i < listing->code->instruction_count; i++) {
        const MachineInstruction *instruction = &listing->code->instructions[i];
        if (instruction->note != NOTE_ENTRY && link_covers(scene, listing->version, instruction->pc))
            return row_of(listing, i);
    }
    return listing->marked == UINT32_MAX ? 0 : row_of(listing, listing->marked);
}

/* ---- Rows ---- */

static void offer_help(Scene *scene, Rect rect, const MachineInstruction *instruction) {
    if (!scene_is_pointed_at(scene, rect)) return;
    GString *help = g_string_new(glossary_machine_instruction(instruction->text));
    if (instruction->note) spell_sentence(help, glossary_note(instruction->note).help);
    scene_help(scene, rect, instruction->text, keep(scene, g_string_free(help, false)));
}

/* What only keeps the JVM's promises is paler than what the program has asked for. */
static void draw_instruction(Scene *scene, Rect rect, const Listing *listing,
                             const MachineInstruction *instruction) {
    const Theme *theme = scene->theme;
    const MachineInstruction *above = instruction > listing->code->instructions ? instruction - 1 : NULL;
    bool runs = is_current(listing, instruction),
         is_own = !instruction->note || instruction->note == NOTE_INTRINSIC;
    if (runs) draw_box(scene->list, rect_inset(rect, -3, 0), filled(current_tone(scene).wash, 2));
    if (link_covers(scene, listing->version, instruction->pc)) draw_link_band(scene, rect);
    offer_help(scene, rect, instruction);

    Font font = runs ? mono_bold(listing->font.size) : listing->font, small = mono(font.size - 1);
    float digit = measure(scene, font, "0");
    cut_left(&rect, 13);
    take_left(scene, &rect, small, theme->muted,
              format(scene, "%0*x", listing->code->size > 0x1000 ? 4 : 3, instruction->offset));
    int length = (int)strcspn(instruction->text, " ");
    const char *operands = instruction->text + length + (instruction->text[length] != '\0');
    Color ink = runs ? current_tone(scene).ink : is_own ? theme->text : theme->muted;
    put_text(scene, cut_left(&rect, digit * (float)MAX(length + 1, 6)), ALIGN_LEFT, font,
             is_own && !runs ? theme->keyword : ink, format(scene, "%.*s", length, instruction->text));
    take_left(scene, &rect, font, ink, operands);
    if (instruction->note && (!above || above->note != instruction->note || above->pc != instruction->pc))
        put_note(scene, rect, sans(11.5F),
                 (instruction->note == NOTE_GUARD ? theme->survivor : theme->ready).ink,
                 glossary_note(instruction->note).label);
}

static void draw_cold_heading(Scene *scene, Rect rect) {
    scene_help(
        scene, rect, _("Rare paths"),
        _("Code for what hardly ever happens lies after the rest, so that the usual path runs straight on."));
    cut_left(&rect, 13);
    take_left(scene, &rect, medium(12), scene->theme->muted, _("Rare paths"));
    draw_box(scene->list, rect_around(rect_center(rect), rect.width, 1), filled(scene->theme->border, 0));
}

static void draw_listing(Scene *scene, Rect area, const Listing *listing) {
    uint32_t count = listing->code->instruction_count;
    RowRange rows = rows_begin(scene, area, PANE_MACHINE_CODE, ROW_HEIGHT,
                               count + (listing->hot_count < count), row_in_focus(scene, listing));
    for (size_t i = rows.first; i < rows.end; i++)
        if (instruction_in(listing, i))
            link_offer_instruction(scene, row_at(rows.content, ROW_HEIGHT, i), listing->version,
                                   instruction_in(listing, i)->pc);
    for (size_t i = rows.first; i < rows.end; i++) {
        Rect rect = row_at(rows.content, ROW_HEIGHT, i);
        draw_begin(scene->list,
                   (Group){.key = key_with(key_of("machine row", listing->version->id), i), .rect = rect});
        if (instruction_in(listing, i))
            draw_instruction(scene, rect, listing, instruction_in(listing, i));
        else
            draw_cold_heading(scene, rect);
        draw_end(scene->list);
    }
    if (listing->marked != UINT32_MAX)
        draw_pointer(scene, row_at(rows.content, ROW_HEIGHT, row_of(listing, listing->marked)),
                     has_code_for_step(listing));
    scroll_end(scene);
}

static void draw_standing(Scene *scene, Rect header, const Listing *listing) {
    const Theme *theme = scene->theme;
    if (model_invalidation(scene->model, listing->version))
        take_tag(scene, &header, theme->error, _("not entrant"));
    else if (listing->pc < 0)
        take_tag(scene, &header, theme->touch,
                 version_provenance(listing->version)->loop_pc < 0 ? _("for later calls")
                                                                   : _("for the loop"));
    cut_right(&header, 4);
    if (listing->pc < 0 || has_code_for_step(listing)) {
        put_note(scene, header, sans(13), theme->muted,
                 format(scene, "%s, %s", listing->code->processor, format_size(scene, listing->code->size)));
        return;
    }
    scene_help(
        scene, header, _("no code for this step"),
        _("A load, a store or a constant only tells the compiler which value is meant. What is never used, "
          "or is known beforehand, needs no code either."));
    put_note(scene, header, sans(13), theme->accent.ink, _("no code for this step"));
}

static void draw_version(Scene *scene, Panel panel, const ModelMethod *version) {
    const MachineListing *code =
        model_machine_listing(&scene->model->compiler, version->id, &scene->list->arena);
    if (!code) {
        put_hint(
            scene, panel.inside,
            _("This run has no machine code, and interprets the optimised bytecode. jvmscope makes machine "
              "code on x86-64, outside the browser. A recording from there shows it anywhere."));
        return;
    }
    Listing listing = {version, code, .font = mono(panel.inside.width < 400 ? 11.5F : 13),
                       .pc = version == scene->frame->method ? scene->frame->pc : -1};
    while (listing.hot_count < code->instruction_count && !code->instructions[listing.hot_count].is_cold)
        listing.hot_count++;
    listing.marked = find_marked(&listing);
    draw_standing(scene, panel.header, &listing);
    draw_listing(scene, panel.inside, &listing);
}

/* ---- Until there is code ---- */

static void draw_counter(Scene *scene, Rect area, const char *name, uint32_t count) {
    const Theme *theme = scene->theme;
    uint32_t threshold = scene->model->compiler.cache.threshold;
    draw_begin(scene->list, (Group){.key = key_of(name, 0), .rect = area});
    Rect row = cut_top(&area, 22);
    take_right(scene, &row, mono_bold(14), theme->touch.ink,
               format(scene, "%s/%s", format_count(scene, count), format_count(scene, threshold)));
    put_text(scene, row, ALIGN_LEFT, medium(13.5F), theme->text, name);
    draw_usage_bar(scene, cut_top(&area, 8), (Usage){count, (uint64_t)threshold + 1}, theme->touch.ink,
                   theme->border);
    draw_end(scene->list);
}

static void draw_counters(Scene *scene, Rect area, const ModelMethod *method) {
    HeatEvent heat = model_heat(&scene->model->compiler, method->id);
    Rect rest = rect_around(rect_center(area), clamp(area.width - 16, 0, 300), MIN(area.height, 136));
    offer_heat_help(scene, rest, method);
    draw_counter(scene, cut_top(&rest, 38), _("Invocation counter"), heat.calls);
    draw_counter(scene, cut_top(&rest, 38), _("Back-edge counter"), heat.loops);
    put_hint(scene, rest, _("The method is interpreted. Its machine code appears here once it is hot."));
}

void machine_code_panel(Scene *scene, Rect area) {
    Panel panel =
        panel_begin(scene, area, "machine-code", _("Machine code"),
                    _("What the processor runs in place of the optimised bytecode, at full speed. While you "
                      "step, the JVM interprets that bytecode, and the mark shows which code belongs to it. "
                      "A loop stands twice: its first round makes the checks."));
    const ModelMethod *version = model_version_on_show(scene->model);
    if (version)
        draw_version(scene, panel, version);
    else if (require_compiler(scene, panel.inside) && scene->code)
        draw_counters(scene, panel.inside, scene->frame->method);
    draw_end(scene->list);
}
