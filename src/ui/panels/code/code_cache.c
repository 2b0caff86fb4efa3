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

static void draw_version(Scene *scene, Rect row, const ModelMethod *version, bool is_current) {
    Tone tone = version == model_version_of_step(scene->model) ? scene->theme->touch : scene->theme->ready;
    draw_box(scene->list, rect_inset(row, 1, 1.5F), is_current ? outlined(tone, 5) : filled(tone.wash, 5));
    scene_help(scene, row, keep(scene, spell_method(version)), summarise(scene, version));
    row = rect_inset(row, 7, 0);
    int32_t loop_pc = version_provenance(version)->loop_pc;
    if (row.width > (loop_pc < 0 ? 150 : 210))
        take_right(scene, &row, sans(12), tone.ink,
                   format_size(scene, model_method_code(version)->bytes.size));
    if (loop_pc >= 0) take_right(scene, &row, medium(12), tone.ink, _("loop"));
    put_name(scene, row, scene->theme->text, version);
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

static void draw_contents(Scene *scene, Rect inside) {
    uint32_t optimised = 0, total = scene->model->compiler.cache.method_count;
    g_autoptr(GPtrArray) methods = list_methods(scene->model, &optimised);
    if (total > optimised && inside.height >= 3 * ROW_HEIGHT)
        put_text(scene, rect_inset(cut_bottom(&inside, 18), 7, 0), ALIGN_LEFT, sans(12), scene->theme->muted,
                 format(scene, _("%s more of the library"), format_count(scene, total - optimised)));
    if (methods->len)
        draw_methods(scene, inside, methods, optimised);
    else
        put_hint(scene, inside, _("Hot methods appear here."));
}

void code_cache_panel(Scene *scene, Rect area) {
    const ModelCompiler *compiler = &scene->model->compiler;
    Rect inside =
        panel_begin_noted(scene, area, "code-cache", _("Code cache"),
                          _("Holds the optimised methods, outside the heap. Here they are bytecode. A "
                            "method with a bar is not in it yet: the bar shows its heat."),
                          format_size(scene, compiler->cache.code_size));
    if (!compiler->is_on)
        put_hint(scene, inside, _("Nothing is optimised without -Xmixed."));
    else if (inside.height >= ROW_HEIGHT)
        draw_contents(scene, inside);
    draw_end(scene->list);
}
