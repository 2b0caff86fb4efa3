#include "ui/panels/space_map.h"

#include "model/reachability.h"
#include "ui/panels/value_cell.h"

#define LARGEST_PITCH 18.0F
#define SMALLEST_PITCH 8.0F
#define LEGEND_HEIGHT 18.0F

enum { MOST_CELLS = 2400, SAMPLES_PER_CELL = 4 };

/* Judged by a few of the cell's objects, so that the cost does not grow with their number. */
static Color cell_color(const Scene *scene, SpaceId space, size_t first, size_t count) {
    const GPtrArray *objects = scene->model->heap.spaces[space].objects;
    size_t samples = MIN(count, SAMPLES_PER_CELL), alive = 0;
    for (size_t i = 0; i < samples; i++) {
        const ModelObject *object = objects->pdata[first + i * count / samples];
        alive += object->space == space && model_reach(scene->model, object) != REACH_GARBAGE;
    }
    return color_mix(color_fade(scene->theme->garbage.ink, 0.3F), space_tone(scene->theme, space).ink,
                     (float)alive / (float)samples);
}

static void explain_cell(Scene *scene, Rect cell, const GPtrArray *objects, size_t first, size_t count) {
    if (!scene_is_pointed_at(scene, cell)) return;
    const ModelObject *object = objects->pdata[first];
    draw_box(scene->list, rect_inset(cell, -1, -1), outlined((Tone){.ink = scene->theme->text}, 3));
    if (count == 1)
        object_tooltip(scene, cell, object);
    else
        scene_help(scene, cell,
                   format(scene, _("%s objects from offset %s"), format_count(scene, count),
                          format_count(scene, object->offset)),
                   _("The stronger the colour, the more of them are alive. Click to see them as cards."));
}

static void draw_legend(Scene *scene, Rect row, size_t count, size_t per_cell) {
    const char *text = per_cell == 1 ? format(scene, _("%s objects in address order; grey is garbage"),
                                              format_count(scene, count))
                                     : format(scene, _("%s objects, %s to a cell; grey is garbage"),
                                              format_count(scene, count), format_count(scene, per_cell));
    put_text(scene, row, ALIGN_LEFT, sans(12), scene->theme->muted, text);
}

void draw_space_map(Scene *scene, Rect area, SpaceId space) {
    const GPtrArray *objects = scene->model->heap.spaces[space].objects;
    size_t count = objects->len;
    Rect legend = cut_bottom(&area, area.height >= LEGEND_HEIGHT + SMALLEST_PITCH ? LEGEND_HEIGHT : 0);
    float ideal = sqrtf(area.width * area.height / (float)MIN(MAX(count, 1), MOST_CELLS)) * 0.92F;
    float pitch = floorf(MIN(clamp(ideal, SMALLEST_PITCH, LARGEST_PITCH), area.height));
    if (count == 0 || pitch < 1 || area.width < pitch) return;
    size_t columns = (size_t)(area.width / pitch), cells = columns * (size_t)(area.height / pitch);
    size_t per_cell = (count + cells - 1) / cells;

    draw_begin(scene->list, (Group){.key = key_of("map", space), .rect = area});
    for (size_t cell = 0, first = 0; first < count; cell++, first += per_cell) {
        size_t row = cell / columns, here = MIN(per_cell, count - first);
        Rect rect = {area.x + (float)(cell % columns) * pitch, area.y + (float)row * pitch, pitch, pitch};
        draw_box(scene->list, rect_inset(rect, 1, 1), filled(cell_color(scene, space, first, here), 2));
        scene_on_click(scene, rect, (Action){ACTION_ZOOM_SPACE, space, (int64_t)first});
        explain_cell(scene, rect, objects, first, here);
    }
    draw_end(scene->list);
    draw_legend(scene, legend, count, per_cell);
    g_array_append_val(scene->obstacles.labels, area);
}
