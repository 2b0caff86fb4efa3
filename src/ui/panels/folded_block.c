#include "ui/panels/folded_block.h"

#include "ui/panels/collector/tile.h"

bool folded_block_find(Scene *scene, SpaceId id, FoldedBlock *block) {
    const ModelSpace *space = &scene->model->heap.spaces[id];
    uint64_t bytes = MAX(space->runtime.bytes, space->runtime_before.bytes);
    if (bytes == 0) return false;
    const char *size = keep(scene, spell_size(space->runtime.bytes));
    *block = (FoldedBlock){.tally = space->runtime,
                           .bytes_for_width = bytes,
                           .title = _("the JDK's own"),
                           .note = size,
                           .brief = format(scene, "JDK · %s", size)};
    return true;
}

void folded_block_help(Scene *scene, Rect rect, const FoldedBlock *block) {
    if (!scene_is_pointed_at(scene, rect)) return;
    scene_help(
        scene, rect,
        format(scene, _("%s objects of the JDK · %s"), format_count(scene, block->tally.count), block->note),
        _("What the JDK has made for its own housekeeping, such as System.out, the Class objects and its "
          "caches. They take room, "
          "age and are promoted like the program's objects, among which they lie, but take no steps here."));
}

void draw_folded_block(Scene *scene, Rect rect, SpaceId space, const FoldedBlock *block) {
    if (block->tally.count == 0) return;
    Tone tone = scene->theme->runtime;
    bool is_full = rect.height >= tile_height(TILE_FULL);
    draw_plain_tile(scene, rect, key_of("JDK's block", space),
                    bordered(tone.wash, color_fade(tone.ink, 0.55F), TILE_RADIUS),
                    is_full ? block->title : block->brief, block->note);
    folded_block_help(scene, rect, block);
}
