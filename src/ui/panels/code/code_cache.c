/* The program's optimised methods, and below them those that are still warming up, the hottest first. */
#include "ui/panels/code/code.h"
#include "ui/widgets/optimiser_marks.h"

#define ROW_HEIGHT 22.0F

static int hottest_first(const void *a, const void *b) {
    const HeatEvent *first = a, *second = b;
    uint64_t left = (uint64_t)first->calls + first->loops, right = (uint64_t)second->calls + second->loops;
    return (left < right) - (left > right);
}

/* ModelMethods. `optimised` gets how many of them are. */
static GPtrArray *list_methods(const Model *model, uint32_t *optimised) {
    GPtrArray *methods = g_ptr_array_new();
    for (uint32_t i = 0; i < model->metaspace.compiled->len; i++)
        if (model_version_is_listed(model, model->metaspace.compiled->pdata[i]))
            g_ptr_array_add(methods, model->metaspace.compiled->pdata[i]);
    *optimised = methods->len;
    g_autoptr(GArray) heats = g_array_copy(model->compiler.heat);
    g_array_sort(heats, hottest_first);
    for (uint32_t i = 0; i < heats->len; i++) {
        const ModelMethod *method = model_heated_method(model, g_array_index(heats, HeatEvent, i));
        if (method && !model_newest_version(model, method)) g_ptr_array_add(methods, (void *)method);
    }
    return methods;
}

/* Where it is narrow the parameters go first, and then the class. */
static void put_name(Scene *scene, Rect row, Color color, const ModelMethod *method) {
    const char *name = keep(scene, spell_method(method));
    if (measure(scene, mono(12), name) > row.width)
        name = format(scene, "%s.%s", method->owner->short_name, method->name);
    if (measure(scene, mono(11), name) > row.width && *method->name != '<') name = method->name;
    put_fitted(scene, row, ALIGN_LEFT, mono(12.5F), 11, color, name);
}

static const char *summarise(Scene *scene, const ModelMethod *version) {
    const Provenance *provenance = version_provenance(version);
    uint32_t replaced = 0;
    for (uint32_t i = 0; i < provenance->allocation_count; i++)
        replaced += allocation_is_replaced(&provenance->allocations[i]);
    return format(scene, _("Calls inlined: %u. Allocations removed: %u of %u. Locks removed: %u."),
                  provenance->scope_count - 1U, replaced, provenance->allocation_count,
                  version_count_removed_locks(version));
}

/* Of its machine code, or where there is none of its optimised bytecode. */
static uint64_t size_of(const Model *model, const ModelMethod *version) {
    uint32_t size = model_machine_code(&model->compiler, version->id).event.size;
    return size ? size : model_method_code(version)->bytes.size;
}

static Tone tone_of(const Scene *scene, const ModelMethod *version) {
    if (model_invalidation(scene->model, version)) return scene->theme->garbage;
    return version == model_version_of_step(scene->model) ? scene->theme->touch : scene->theme->ready;
}

static void offer_version_help(Scene *scene, Rect rect, const ModelMethod *version) {
    static const char *const reasons[] = {
        [INVALID_CLASS_LOADED] = N_("Not entrant: a class has been loaded that overrides a method which it "
                                    "has inlined. No call enters it any more."),
        [INVALID_OTHER_CLASS] =
            N_("Not entrant: a guard has met another class than it had bet on. No call enters it any more."),
        [INVALID_NULL] = N_("Not entrant: a guard has met null. No call enters it any more."),
    };
    Invalidation reason = model_invalidation(scene->model, version);
    scene_help(scene, rect, keep(scene, spell_method(version)),
               reason ? _(reasons[reason]) : summarise(scene, version));
}

static void draw_version(Scene *scene, Rect row, const ModelMethod *version, bool is_current) {
    Tone tone = tone_of(scene, version);
    bool is_entered = !model_invalidation(scene->model, version);
    draw_box(scene->list, rect_inset(row, 1, 1.5F), is_current ? outlined(tone, 5) : filled(tone.wash, 5));
    offer_version_help(scene, row, version);
    row = rect_inset(row, 7, 0);
    int32_t loop_pc = version_provenance(version)->loop_pc;
    if (!is_entered && row.width > 150) take_right(scene, &row, medium(12), tone.ink, _("not entrant"));
    if (row.width > (loop_pc < 0 ? 150 : 210))
        take_right(scene, &row, sans(12), tone.ink, format_size(scene, size_of(scene->model, version)));
    if (loop_pc >= 0) take_right(scene, &row, medium(12), tone.ink, _("loop"));
    put_name(scene, row, is_entered ? scene->theme->text : tone.ink, version);
}

static void draw_warming(Scene *scene, Rect row, const ModelMethod *method, bool is_current) {
    offer_heat_help(scene, row, method);
    row = rect_inset(row, 7, 0);
    if (row.width > 210) take_right(scene, &row, mono(12), scene->theme->muted, format_heat(scene, method));
    take_heat(scene, &row, method, row.width);
    put_name(scene, row, is_current ? scene->theme->accent.ink : scene->theme->muted, method);
}

static void draw_methods(Scene *scene, Rect area, const GPtrArray *methods, uint32_t optimised) {
    const ModelMethod *current = model_version_of_step(scene->model);
    if (!current && scene->frame) current = scene->frame->method;
    uint32_t focus = 0;
    g_ptr_array_find((GPtrArray *)methods, current, &focus);
    RowRange rows = rows_begin(scene, area, PANE_CODE_CACHE, ROW_HEIGHT, methods->len, focus);
    for (size_t i = rows.first; i < rows.end; i++) {
        const ModelMethod *method = methods->pdata[i];
        Rect row = row_at(rows.content, ROW_HEIGHT, i);
        draw_begin(scene->list,
                   (Group){.key = key_of("cached method", method->id), .rect = row, .entrance = {0, 10}});
        (i < optimised ? draw_version : draw_warming)(scene, row, method, method == current);
        draw_end(scene->list);
    }
    scroll_end(scene);
}

/* The code lies in the order of its compiling. */
static void draw_filling(Scene *scene, Rect bar, const GPtrArray *versions, uint32_t count, uint64_t used) {
    uint64_t scale = KB, start = 0;
    while (scale < used) scale *= 4;
    scene_help(
        scene, bar, format_usage(scene, used, scale),
        _("The program's compiled methods, to scale. The bar stands for more as they grow: a real code "
          "cache has room for 240 MB."));
    draw_box(scene->list, bar, filled(scene->theme->inset, 3));
    for (uint32_t i = 0; i < count; i++) {
        const ModelMethod *version = versions->pdata[i];
        float unit = bar.width / (float)scale, width = (float)size_of(scene->model, version) * unit;
        Rect part = {bar.x + (float)start * unit, bar.y, width > 3 ? width - 1 : width, bar.height};
        start += size_of(scene->model, version);
        draw_begin(scene->list, (Group){.key = key_of("cached code", version->id), .rect = part});
        draw_box(scene->list, part, filled(tone_of(scene, version).ink, MIN(2, width / 2)));
        offer_version_help(scene, part, version);
        draw_end(scene->list);
    }
}

static void draw_contents(Scene *scene, Panel panel) {
    Rect inside = panel.inside;
    uint32_t optimised = 0, total = scene->model->compiler.cache.method_count;
    g_autoptr(GPtrArray) methods = list_methods(scene->model, &optimised);
    uint64_t used = 0;
    for (uint32_t i = 0; i < optimised; i++) used += size_of(scene->model, methods->pdata[i]);
    put_note(scene, panel.header, sans(13), scene->theme->muted, format_size(scene, used));
    if (inside.height >= 2 * ROW_HEIGHT + 15) {
        draw_filling(scene, rect_inset(cut_top(&inside, 10), 1, 0), methods, optimised, used);
        cut_top(&inside, 5);
    }
    if (total > optimised && inside.height >= 4 * ROW_HEIGHT)
        put_text(scene, rect_inset(cut_bottom(&inside, 18), 7, 0), ALIGN_LEFT, sans(12), scene->theme->muted,
                 format(scene, _("%s more of the library"), format_count(scene, total - optimised)));
    if (methods->len)
        draw_methods(scene, inside, methods, optimised);
    else
        put_hint(scene, inside, _("Hot methods appear here."));
}

void code_cache_panel(Scene *scene, Rect area) {
    Panel panel = panel_begin(scene, area, "code-cache", _("Code cache"),
                              _("Holds the compiled methods, outside the heap. A method with a bar is not in "
                                "it yet: the bar shows its heat."));
    if (!scene->model->compiler.is_on)
        put_hint(scene, panel.inside, _("Nothing is optimised without -Xmixed."));
    else if (panel.inside.height >= ROW_HEIGHT)
        draw_contents(scene, panel);
    draw_end(scene->list);
}
