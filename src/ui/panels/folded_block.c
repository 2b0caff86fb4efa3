#include "ui/panels/folded_block.h"

#include "ui/panels/collector/tile.h"

bool folded_block_find(Scene *scene, SpaceId id, FoldedKind kind, FoldedBlock *block) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    bool is_runtime = kind == FOLDED_RUNTIME;
    Tally now = is_runtime ? space->runtime : space->summarised;
    uint64_t bytes = MAX(now.bytes, (is_runtime ? space->runtime_before : space->summarised_before).bytes);
    if (bytes == 0) return false;
    const char *size = keep(scene, spell_size(now.bytes));
    const char *title =
        is_runtime ? _("the JDK's own") : format(scene, _("%s more objects"), format_count(scene, now.count));
    *block = (FoldedBlock){.kind = kind,
                           .space = id,
                           .tally = now,
                           .bytes_for_width = bytes,
                           .tone = is_runtime ? scene->theme->runtime : space_tone(scene->theme, id),
                           .title = title,
                           .size = size,
                           .brief = is_runtime ? format(scene, "JDK · %s", size) : title};
    return true;
}

void folded_block_help(Scene *scene, Rect rect, const FoldedBlock *block) {
    if (!scene_is_pointed_at(scene, rect)) return;
    if (block->kind == FOLDED_SUMMARISED) {
        scene_help(scene, rect, format(scene, "%s · %s", block->title, block->size),
                   _("The heap has more objects than --max-objects, so only those near the roots and those "
                     "that the program "
                     "comes to are shown. The table of live objects counts all of them."));
        return;
    }
    scene_help(
        scene, rect,
        format(scene, _("%s objects of the JDK · %s"), format_count(scene, block->tally.count), block->size),
        _("What the JDK has made for its own housekeeping, such as System.out, the Class objects and its "
          "caches. They take room, "
          "age and are promoted like the program's objects, among which they lie, but take no steps here."));
}

void draw_folded_block(Scene *scene, Rect rect, const FoldedBlock *block) {
    if (block->tally.count == 0) return;
    bool is_full = rect.height >= tile_height(TILE_FULL);
    draw_plain_tile(scene, rect, key_with(key_of("folded block", block->kind), block->space),
                    bordered(block->tone.wash, color_fade(block->tone.ink, 0.55F), TILE_RADIUS),
                    is_full ? block->title : block->brief, block->size);
    folded_block_help(scene, rect, block);
}
