#include "ui/widgets/optimiser_marks.h"

#include "model/code/listing.h"

#define BRACKET_PITCH 7.0F
#define TAG_FONT medium(11.5F)

enum { MOST_BRACKETS = 4 };

/* ---- Rows ---- */

static uint32_t depth_of(const Provenance *provenance, uint32_t scope) {
    return scope ? 1 + depth_of(provenance, provenance->scopes[scope].call.scope) : 0;
}

/* A heading for the scope, and before it one for each around it, unless the row above lies in that. */
static void open_scope(GArray *rows, const Provenance *provenance, uint32_t scope, uint32_t above,
                       uint32_t pc) {
    uint16_t unused = 0;
    if (provenance_spot_in(provenance, (SourceSpot){above, 0}, scope, &unused)) return;
    SourceSpot call = provenance->scopes[scope].call;
    open_scope(rows, provenance, call.scope, above, pc);
    g_array_append_vals(rows, &(CodeRow){ROW_INLINED, pc, depth_of(provenance, scope), .spot = call}, 1);
}

/* Its zeroing may have gone too, so its heading stands before the first instruction that comes after it. */
static bool has_been_made(const Provenance *provenance, const JudgedAllocation *object, SourceSpot origin) {
    uint16_t pc = 0;
    return allocation_is_replaced(object) &&
           provenance_spot_in(provenance, origin, object->spot.scope, &pc) && pc >= object->spot.at;
}

/* What hands over the arguments, or takes the lock, counts to the range of the inlined call. */
static void add_optimised_rows(GArray *rows, const ModelMethod *version, const GArray *pcs) {
    const Provenance *provenance = version_provenance(version);
    g_autofree bool *has_heading = g_new0(bool, provenance->allocation_count);
    for (uint32_t i = 0, above = 0; i < pcs->len; i++) {
        uint32_t pc = g_array_index(pcs, uint32_t, i);
        SourceSpot origin = version_origin(version, pc);
        for (uint32_t j = 0; j < provenance->allocation_count; j++) {
            if (has_heading[j] || !has_been_made(provenance, &provenance->allocations[j], origin)) continue;
            SourceSpot made = provenance->allocations[j].spot;
            open_scope(rows, provenance, made.scope, above, pc);
            g_array_append_vals(
                rows, &(CodeRow){ROW_REPLACED, pc, depth_of(provenance, made.scope), .spot = made}, 1);
            has_heading[j] = true;
            above = made.scope;
        }
        uint32_t scope = MAX(origin.scope, version_scope_of_call(version, origin));
        open_scope(rows, provenance, scope, above, pc);
        g_array_append_vals(rows,
                            &(CodeRow){ROW_INSTRUCTION, pc, depth_of(provenance, scope), .spot = origin}, 1);
        above = scope;
    }
}

GArray *code_rows(const ModelMethod *method) {
    GArray *rows = g_array_new(false, false, sizeof(CodeRow));
    g_autoptr(GArray) pcs = listing_pcs(model_method_code(method));
    if (method->compiled) add_optimised_rows(rows, method, pcs);
    for (uint32_t i = 0; !method->compiled && i < pcs->len; i++)
        g_array_append_vals(rows, &(CodeRow){.pc = g_array_index(pcs, uint32_t, i)}, 1);
    return rows;
}

/* ---- Tags ---- */

static float tag_width(const Scene *scene, const char *text) {
    return measure(scene, TAG_FONT, text) + 16;
}

Rect take_tag(Scene *scene, Rect *row, Tone tone, const char *text) {
    Rect room = cut_right(row, MIN(tag_width(scene, text), row->width));
    cut_left(&room, 4);
    Rect tag = rect_around(rect_center(room), room.width, 17);
    draw_box(scene->list, tag, filled(tone.wash, 5));
    put_text(scene, tag, ALIGN_CENTER, TAG_FONT, tone.ink, text);
    return tag;
}

bool take_marks(Scene *scene, Rect *row, const ModelMethod *version, SourceSpot spot) {
    const Theme *theme = scene->theme;
    const JudgedAllocation *allocation = version_allocation_at(version, spot);
    bool is_inlined = version_scope_of_call(version, spot),
         is_unlocked = version_has_removed_lock(version, spot);
    if (is_unlocked) take_tag(scene, row, theme->blocked, _("no lock"));
    if (is_inlined && (!is_unlocked || row->width > 260)) take_tag(scene, row, theme->ready, _("inlined"));
    if (allocation_is_replaced(allocation))
        take_tag(scene, row, theme->eden, _("replaced"));
    else if (allocation)
        take_tag(scene, row, theme->survivor, _("allocates"));
    return allocation_is_replaced(allocation) || (is_unlocked && !is_inlined);
}

void show_verdict(Scene *scene, Rect rect, Verdict verdict) {
    if (verdict.title) scene_help(scene, rect, verdict.title, verdict.text);
    verdict_clear(&verdict);
}

void offer_verdict(Scene *scene, Rect rect, const ModelMethod *method, uint32_t pc,
                   const ModelMethod *version) {
    if (scene_is_pointed_at(scene, rect))
        show_verdict(scene, rect, verdict_at(scene->model, method, pc, version));
}

/* ---- Ranges ---- */

void take_brackets(Scene *scene, Rect *rect, CodeRow row) {
    for (uint32_t level = 1; level <= MIN(row.depth, MOST_BRACKETS); level++) {
        Rect line = cut_left(rect, BRACKET_PITCH);
        line.width = 2;
        if (row.kind == ROW_INLINED && level == row.depth) cut_top(&line, 4);
        draw_box(scene->list, line, filled(scene->theme->ready.ink, 0));
    }
}

void draw_code_heading(Scene *scene, Rect rect, Font font, const ModelMethod *version, CodeRow row) {
    const Theme *theme = scene->theme;
    if (scene_is_pointed_at(scene, rect)) show_verdict(scene, rect, verdict_of_version(version, row.spot));
    if (row.kind == ROW_REPLACED) {
        const char *type =
            keep(scene, version_allocated_type(version, version_allocation_at(version, row.spot)));
        take_tag(scene, &rect, theme->eden, _("replaced"));
        put_text(scene, rect, ALIGN_LEFT, font, theme->eden.ink, format(scene, "new %s", type ? type : "…"));
        return;
    }
    const char *name =
        keep(scene, spell_method(version->compiled->scopes[version_scope_of_call(version, row.spot)]));
    if (version_has_removed_lock(version, row.spot))
        take_tag(scene, &rect, theme->blocked, _("no lock"));
    else if (measure(scene, font, name) + tag_width(scene, _("inlined")) <= rect.width)
        take_tag(scene, &rect, theme->ready, _("inlined"));
    put_text(scene, rect, ALIGN_LEFT, font, theme->ready.ink,
             method_name_within(scene, name, font, rect.width));
}

/* ---- Heat ---- */

#define SMALL_BAR_WIDTH 30.0F

static Usage usage_of(const Scene *scene, const ModelMethod *method) {
    HeatEvent heat = model_heat(&scene->model->compiler, method->id);
    return (Usage){(uint64_t)heat.calls + heat.loops, scene->model->compiler.cache.threshold};
}

const char *format_heat(Scene *scene, const ModelMethod *method) {
    Usage usage = usage_of(scene, method);
    return usage.used > usage.capacity
               ? _("hot")
               : format(scene, "%s/%s", format_count(scene, usage.used), format_count(scene, usage.capacity));
}

void draw_heat_bar(Scene *scene, Rect bar, const ModelMethod *method) {
    Usage usage = usage_of(scene, method);
    usage.capacity++; /* the threshold must be passed */
    draw_usage_bar(scene, bar, usage, scene->theme->touch.ink, scene->theme->border);
}

void offer_heat_help(Scene *scene, Rect rect, const ModelMethod *method) {
    if (!scene_is_pointed_at(scene, rect)) return;
    HeatEvent heat = model_heat(&scene->model->compiler, method->id);
    scene_help(scene, rect, format(scene, _("Heat of %s"), keep(scene, spell_method(method))),
               format(scene,
                      _("Calls: %u. Loop rounds: %u. A call that brings their sum past %u has the method "
                        "optimised, and so do loop rounds that pass it alone."),
                      heat.calls, heat.loops, scene->model->compiler.cache.threshold));
}

void take_heat(Scene *scene, Rect *row, const ModelMethod *method, float spare) {
    if (method->compiled) {
        if (tag_width(scene, _("optimised")) > spare) return;
        scene_help(scene, take_tag(scene, row, scene->theme->ready, _("optimised")), _("Optimised code"),
                   optimised_code_help());
    } else if (model_heat(&scene->model->compiler, method->id).method && SMALL_BAR_WIDTH + 8 <= spare) {
        Rect room = rect_inset(cut_right(row, SMALL_BAR_WIDTH + 8), 4, 0);
        draw_heat_bar(scene, rect_around(rect_center(room), room.width, 6), method);
        offer_heat_help(scene, room, method);
    }
}

const char *optimised_code_help(void) {
    return _("What the optimiser has made of a hot method. It is bytecode too, with calls inlined, and with "
             "local slots in place of the objects that do not escape.");
}
