/* What lies beside the heap and depends on its collector: the string pool, direct buffers' native memory, and
 * metaspace. Each is a list, and the last two have a bar against their limit. */
#include "ui/panels/panels.h"
#include "ui/widgets/value_cell.h"

#define ROW_HEIGHT 22.0F
#define GAUGE_HEIGHT 32.0F

enum { USUAL_ROWS = 6, SUMMARY_LENGTH = 40 };

static float list_height(size_t rows, float above) {
    return PANEL_TITLE_HEIGHT + above + (float)MIN(rows, USUAL_ROWS) * ROW_HEIGHT + PANEL_PADDING;
}

/* Row number `focus` is kept in sight. Close it with scroll_end. */
static RowRange begin_list(Scene *scene, Rect area, Pane pane, size_t count, size_t focus) {
    RowRange rows = rows_begin(scene, area, pane, ROW_HEIGHT, count, focus);
    rows.content = rect_inset(rows.content, 2, 0);
    return rows;
}

static void draw_gauge(Scene *scene, Rect area, const char *text, Usage usage, Tone tone) {
    area = rect_inset(area, 2, 0);
    put_fitted(scene, cut_top(&area, 16), ALIGN_LEFT, sans(12.5F), 10.5F, scene->theme->muted, text);
    cut_top(&area, 4);
    draw_usage_bar(scene, cut_top(&area, 6), usage, tone.ink, scene->theme->border);
}

/* ---- The string pool ---- */

/* The program's own strings, without the thousands of the JDK. */
static GPtrArray *pooled_strings(const Model *model) {
    GPtrArray *strings = g_ptr_array_new();
    for (size_t i = 0; i < model->heap.pooled->len; i++) {
        ModelObject *string = model->heap.pooled->pdata[i];
        if (!object_id_is_runtime(string->id) && !string->is_freed) g_ptr_array_add(strings, string);
    }
    return strings;
}

float string_pool_panel_height(const Scene *scene) {
    g_autoptr(GPtrArray) strings = pooled_strings(scene->model);
    return strings->len ? list_height(strings->len, 0) : 0;
}

void string_pool_panel(Scene *scene, Rect area) {
    g_autoptr(GPtrArray) strings = pooled_strings(scene->model);
    Rect inside = panel_begin_noted(
        scene, area, "strings", _("String pool"),
        _("A table of one String for each text that has been a literal or been interned. The Strings "
          "themselves are ordinary objects in the heap, and the pool does not keep them alive."),
        format_count(scene, strings->len));
    RowRange rows = begin_list(scene, inside, PANE_POOL, strings->len, MAX(strings->len, 1) - 1);
    for (size_t i = rows.first; i < rows.end; i++) {
        const ModelObject *string = strings->pdata[i];
        const char *text = format_summary(scene, string, SUMMARY_LENGTH);
        Rect row = row_at(rows.content, ROW_HEIGHT, i);
        draw_begin(scene->list, (Group){.key = key_of("pooled", string->id), .rect = row});
        object_tooltip(scene, row, string);
        take_right(scene, &row, mono_bold(12.5F), object_tone(scene, string).ink,
                   format_id(scene, string->id));
        bool is_dead = scene_reach(scene, string) == REACH_GARBAGE;
        put_text(scene, row, ALIGN_LEFT, mono(12.5F),
                 is_dead ? scene->theme->garbage.ink : scene->theme->text, text ? text : "");
        draw_end(scene->list);
    }
    scroll_end(scene);
    draw_end(scene->list);
}

/* ---- Direct memory ---- */

static const char *direct_memory_help(void) {
    return _("A DirectByteBuffer is a small object in the heap whose bytes lie in a block of native memory. "
             "The block is freed only after a collection has found the buffer dead. -XX:MaxDirectMemorySize "
             "limits them all together.");
}

static Usage direct_usage(const ModelHeap *heap) {
    Usage usage = {0, heap->limits.direct_memory_limit};
    for (size_t i = 0; i < heap->native_blocks->len; i++)
        usage.used += g_array_index(heap->native_blocks, NativeBlockEvent, i).size;
    return usage;
}

static void draw_native_block(Scene *scene, Rect row, const NativeBlockEvent *block) {
    const Theme *theme = scene->theme;
    const ModelObject *buffer = model_object(scene->model, block->buffer);
    bool is_alive = buffer ? scene_reach(scene, buffer) == REACH_STRONG : scene->model->heap.is_summarised;
    Tone tone = is_alive ? theme->runtime : theme->garbage;
    const char *size = format_size(scene, block->size), *number = format_id(scene, block->buffer);
    draw_begin(scene->list, (Group){.key = key_of("native block", block->buffer), .rect = row});
    if (buffer) object_tooltip(scene, row, buffer);
    Rect name = cut_left(&row, MAX(measure(scene, mono_bold(12.5F), number) + 6, 40)),
         box = rect_inset(row, 0, 1.5F);
    put_text(scene, name, ALIGN_LEFT, mono_bold(12.5F), is_alive ? object_tone(scene, buffer).ink : tone.ink,
             number);
    draw_box(scene->list, box, (is_alive ? bordered : dashed)(tone.wash, tone.ink, 5));
    scene_help(scene, box, format(scene, _("Native block of %s · %s"), number, size),
               is_alive ? direct_memory_help()
               : buffer ? _("Its buffer is garbage, but the block stays until a collection notices that.")
                        : _("Its buffer has been collected. The block is freed when the Reference Handler "
                            "thread runs the buffer's cleaner."));
    box = rect_inset(box, 6, 0);
    take_left(scene, &box, medium(12), is_alive ? theme->text : tone.ink, size);
    put_note(scene, box, sans(11.5F), theme->muted,
             is_alive ? _("in use")
             : buffer ? _("awaits a GC")
                      : _("to be freed"));
    draw_end(scene->list);
}

float direct_memory_panel_height(const Scene *scene) {
    size_t count = scene->model->heap.native_blocks->len;
    return count ? list_height(count, GAUGE_HEIGHT) : 0;
}

void direct_memory_panel(Scene *scene, Rect area) {
    const GArray *blocks = scene->model->heap.native_blocks;
    Usage usage = direct_usage(&scene->model->heap);
    Rect inside =
        panel_begin_noted(scene, area, "direct", _("Direct memory"), direct_memory_help(), _("native"));
    draw_gauge(scene, cut_top(&inside, GAUGE_HEIGHT), format_usage(scene, usage.used, usage.capacity), usage,
               scene->theme->runtime);
    RowRange rows = begin_list(scene, inside, PANE_DIRECT, blocks->len, MAX(blocks->len, 1) - 1);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_native_block(scene, row_at(rows.content, ROW_HEIGHT, i),
                          &g_array_index(blocks, NativeBlockEvent, i));
    scroll_end(scene);
    draw_end(scene->list);
}

void draw_direct_memory_box(Scene *scene, Rect box) {
    const Theme *theme = scene->theme;
    Usage usage = direct_usage(&scene->model->heap);
    const char *note = usage.used ? format_usage(scene, usage.used, usage.capacity) : _("no buffers");
    draw_box(scene->list, box, filled(theme->runtime.wash, 9));
    scene_help(scene, box, format(scene, "%s · %s", _("Direct memory"), note), direct_memory_help());
    Rect lines = rect_around(rect_center(box), box.width - 24, box.height >= 34 ? 32 : 16);
    put_text(scene, cut_top(&lines, 16), ALIGN_LEFT, bold(13), theme->runtime.ink, _("Direct memory"));
    put_fitted(scene, lines, ALIGN_LEFT, sans(12), 10.5F, theme->muted, note);
}

/* ---- Metaspace ---- */

static GPtrArray *own_loaders(const Model *model) {
    GPtrArray *loaders = g_ptr_array_new();
    for (size_t i = 0; i < model->metaspace.loaders->len; i++) {
        ModelLoader *loader = model->metaspace.loaders->pdata[i];
        if (loader && loader->metaspace_used) g_ptr_array_add(loaders, loader);
    }
    return loaders;
}

bool loader_is_unloading(const Model *model, const ModelLoader *loader) {
    return model_is_at(model, EVENT_GC_UNLOAD) && model->current.gc_unload.loader == loader->id;
}

bool loader_is_unreachable(const Scene *scene, const ModelLoader *loader) {
    const ModelObject *object =
        loader->kind == LOADER_CUSTOM ? model_object(scene->model, loader->object) : NULL;
    return loader->kind == LOADER_CUSTOM && (!object || scene_reach(scene, object) == REACH_GARBAGE);
}

static void draw_loader_size(Scene *scene, Rect row, const ModelLoader *loader) {
    const Theme *theme = scene->theme;
    bool is_dead = loader_is_unreachable(scene, loader);
    Color ink = loader_is_unloading(scene->model, loader) ? theme->touch.ink
                : is_dead                                 ? theme->garbage.ink
                                                          : theme->metaspace.ink;
    const char *name = loader->kind != LOADER_CUSTOM
                           ? format(scene, _("%s loader"), loader->name)
                           : format(scene, "%s %s", format_id(scene, loader->object),
                                    keep(scene, model_short_name(loader->name)));
    draw_begin(scene->list, (Group){.key = key_of("loader size", loader->id), .rect = row});
    if (loader_is_unloading(scene->model, loader))
        draw_box(scene->list, rect_inset(row, -3, 0), filled(theme->touch.wash, 5));
    scene_help(
        scene, row, keep(scene, spell_loader(loader)),
        is_dead
            ? _("Nothing leads to this loader any more, so its classes go once the whole heap is marked.")
            : _("The classes of a loader stay for as long as it is reachable, and are unloaded together."));
    take_right(scene, &row, sans(12.5F), theme->muted, format_size(scene, loader->metaspace_used));
    put_text(scene, row, ALIGN_LEFT, medium(12.5F), ink, name);
    draw_end(scene->list);
}

float metaspace_use_panel_height(const Scene *scene) {
    g_autoptr(GPtrArray) loaders = own_loaders(scene->model);
    return list_height(loaders->len, GAUGE_HEIGHT);
}

void metaspace_use_panel(Scene *scene, Rect area) {
    const ModelMetaspace *metaspace = &scene->model->metaspace;
    uint64_t limit = scene->model->heap.limits.metaspace_limit;
    Rect inside =
        panel_begin_noted(scene, area, "metaspace-use", _("Metaspace"),
                          _("The native memory that holds the classes. It is committed in large pieces, and "
                            "-XX:MaxMetaspaceSize limits what is committed. Only a full collection or G1's "
                            "Remark frees any of it."),
                          limit ? format(scene, _("limit %s"), format_size(scene, limit)) : _("no limit"));
    const char *text = format(scene, _("%s used, %s committed"), format_size(scene, metaspace->used),
                              format_size(scene, metaspace->committed));
    if (measure(scene, sans(11.5F), text) > inside.width - 4)
        text = format_usage(scene, metaspace->used, metaspace->committed);
    draw_gauge(scene, cut_top(&inside, GAUGE_HEIGHT), text,
               limit ? (Usage){metaspace->committed, limit} : (Usage){metaspace->used, metaspace->committed},
               scene->theme->metaspace);
    g_autoptr(GPtrArray) loaders = own_loaders(scene->model);
    size_t focus = 0;
    while (focus + 1 < loaders->len && !loader_is_unloading(scene->model, loaders->pdata[focus])) focus++;
    RowRange rows = begin_list(scene, inside, PANE_LOADER_SIZES, loaders->len, focus);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_loader_size(scene, row_at(rows.content, ROW_HEIGHT, i), loaders->pdata[i]);
    scroll_end(scene);
    draw_end(scene->list);
}
