/* Divides the room among the panels. A deadlock is drawn in place of the locks. */
#include "ui/panels/threads/threads_view.h"

#include "ui/panels/panels.h"

#define WIDE 1300.0F

static void draw_locks_or_deadlock(Scene *scene, Rect area, const Census *census) {
    (census->deadlocks->len ? deadlock_panel : locks_panel)(scene, area, census);
}

static void draw_wide(Scene *scene, Rect rest, const Census *census, bool has_console) {
    float width = rest.width, height = rest.height;
    Rect code = share_left(&rest, width * 0.235F);
    if (has_console) {
        console_panel(scene, code);
    } else {
        bytecode_panel(scene, share_bottom(&code, height * 0.36F), false);
        source_panel(scene, code);
    }
    Rect middle = share_left(&rest, width * 0.52F);
    float most_for_lanes = height * (census->threads->len ? 0.32F : 0.8F);
    lanes_panel(scene, share_bottom(&middle, clamp(lanes_panel_height(scene, census), 124, most_for_lanes)),
                census);
    threads_panel(scene, middle, census);
    float wanted = census->deadlocks->len ? deadlock_panel_height(census) : 0;
    draw_locks_or_deadlock(scene, share_bottom(&rest, clamp(wanted, height * 0.52F, height * 0.8F)), census);
    shared_data_panel(scene, rest);
}

static void draw_narrow(Scene *scene, Rect rest, const Census *census, bool has_console) {
    Rect bottom = share_bottom(&rest, rest.height * (census->deadlocks->len ? 0.38F : 0.32F));
    float left = rest.width * 0.28F;
    shared_data_panel(scene, share_left(&bottom, left));
    draw_locks_or_deadlock(
        scene, share_left(&bottom, bottom.width * (census->deadlocks->len ? 0.55F : 0.42F)), census);
    lanes_panel(scene, bottom, census);
    (has_console ? console_panel : source_panel)(scene, share_left(&rest, left));
    threads_panel(scene, rest, census);
}

void draw_threads_view(Scene *scene, Rect area, bool has_console) {
    g_auto(Census) census = census_take(scene);
    (area.width >= WIDE ? draw_wide : draw_narrow)(scene, area, &census, has_console);
}
