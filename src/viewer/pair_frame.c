#include "viewer/pair_frame.h"

#include "ui/pages/page_parts.h"
#include "ui/views/heap/heap_view.h"

#define LEAST_HEIGHT_WITH_COMPARISON 560.0F

bool pair_options(RunOptions sides[SIDES], const RunOptions *run, TwinRuns *twins, Error *error) {
    run_options_copy(&sides[0], run);
    if (!run_options_vary(&sides[1], run, run->versus, error)) return false;
    sides[0].vm.file_access.twins = sides[1].vm.file_access.twins = twins;
    sides[1].vm.file_access.writes_to_memory = true;
    return true;
}

FollowingMove pair_following_move(const Model *follower, const Model *leader) {
    uint64_t here = model_program_steps(follower), wanted = model_program_steps(leader);
    if (here == wanted || (here < wanted && follower->phase == MODEL_ENDED))
        return (FollowingMove){.kind = MOVE_NOWHERE};
    if (!follower->collecting.is_active) return (FollowingMove){MOVE_TO_STEP, follower->step + wanted - here};
    return here < wanted ? (FollowingMove){.kind = MOVE_PAST_COLLECTION}
                         : (FollowingMove){MOVE_TO_STEP, follower->collecting.first_step - 1};
}

Rect pair_sides_area(const Screen *whole, const View *view) {
    Rect area = screen_bounds(whole);
    bool has_room = area.height >= LEAST_HEIGHT_WITH_COMPARISON;
    cut_top(&area, pair_bar_height(&whole->view));
    if (view->lone_panel == landmark_key("comparison"))
        area.height = 0;
    else if (view->kind == VIEW_HEAP && !view->lone_panel && has_room)
        cut_bottom(&area, COMPARISON_HEIGHT + 2 * PANEL_GAP);
    return area;
}

static void draw_comparison(Scene *scene, Rect area) {
    draw_box(scene->list, area, filled(scene->theme->background, 0));
    comparison_panel(scene, rect_inset(area, PANEL_GAP, PANEL_GAP));
}

Picture *pair_frame_picture(const Screen *whole, const View *view, Session *const sessions[SIDES],
                            size_t leader) {
    PairBar bar = {.shown = whole->options.display->is_compact ? (int)leader : BOTH_SIDES};
    for (size_t side = 0; side < SIDES; side++) {
        bar.flags[side] = session_options(sessions[side])->vm_flags->str;
        bar.models[side] = session_model(sessions[side]);
    }
    g_autofree char *title = run_options_title(session_options(sessions[0]));
    Subject subject = {.model = bar.models[leader],
                       .title = title,
                       .flags = "",
                       .horizon = session_horizon(sessions[leader])};
    Scene scene = screen_scene(whole);
    scene_init(&scene, scene.picture, &subject, view, scene.theme, scene.ruler);
    Rect rest = screen_bounds(whole), sides = pair_sides_area(whole, view);
    pair_bar_draw(&scene, cut_top(&rest, sides.y), &bar);
    cut_top(&rest, sides.height);
    scene.model = bar.models[0];
    subject.versus = bar.models[1];
    if (rest.height >= 1) draw_comparison(&scene, rest);
    Picture *picture = page_end(&scene);
    scene_clear(&scene);
    return picture;
}
