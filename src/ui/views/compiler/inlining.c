/* The calls of a compiled method as a tree: those that are inlined, with their own calls, and those that
 * stay. */
#include "model/code/listing.h"
#include "ui/views/compiler/compiler_view.h"
#include "ui/widgets/optimiser_marks.h"

#define ROW_HEIGHT 21.0F
#define INDENT 13.0F

typedef struct {
    SourceSpot call;
    uint32_t scope; /* that it has become, or 0 */
    uint32_t depth;
    uint32_t parent; /* the row of its caller */
} CallRow;

static int by_pc(const void *a, const void *b) {
    return ((const CallRow *)a)->call.at - ((const CallRow *)b)->call.at;
}

/* Puts the calls of a row's scope right below it. Only the program's code is at hand to name one that stays.
 */
static void insert_calls(GArray *rows, const ModelMethod *version, uint32_t index) {
    const Provenance *provenance = version_provenance(version);
    CallRow caller = g_array_index(rows, CallRow, index);
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(CallRow));
    for (uint32_t scope = caller.scope + 1; scope < provenance->scope_count; scope++)
        if (provenance->scopes[scope].call.scope == caller.scope)
            g_array_append_vals(
                calls, &(CallRow){provenance->scopes[scope].call, scope, caller.depth + 1, index}, 1);
    for (uint32_t i = 0;
         model_method_code(version->compiled->scopes[caller.scope]) && i < provenance->remark_count; i++) {
        const OptimiserRemark *remark = &provenance->remarks[i];
        if (remark->spot.scope == caller.scope && remark->kind != REMARK_LOCK_REMOVED)
            g_array_append_vals(calls, &(CallRow){remark->spot, 0, caller.depth + 1, index}, 1);
    }
    g_array_sort(calls, by_pc);
    g_array_insert_vals(rows, index + 1, calls->data, calls->len);
}

static GArray *list_calls(const ModelMethod *version) {
    GArray *rows = g_array_new(false, true, sizeof(CallRow));
    g_array_set_size(rows, 1);
    for (uint32_t i = 0; i < rows->len; i++)
        if (i == 0 || g_array_index(rows, CallRow, i).scope) insert_calls(rows, version, i);
    return rows;
}

static const char *name_of(Scene *scene, const ModelMethod *version, const CallRow *row) {
    if (row->scope || !row->depth) return keep(scene, spell_method(version->compiled->scopes[row->scope]));
    const ModelMethod *caller = version->compiled->scopes[row->call.scope];
    g_auto(ListingLine) line = listing_line(caller->owner->file, model_method_code(caller), row->call.at);
    return format(scene, "%s", line.comment);
}

static void take_guard(Scene *scene, Rect *rect, const ModelMethod *version, uint32_t scope) {
    const Provenance *provenance = version_provenance(version);
    for (uint32_t i = 0; scope && i < provenance->guard_count; i++) {
        if (provenance->guards[i].scope != scope) continue;
        bool is_profile = provenance->guards[i].kind == GUARD_PROFILE;
        scene_help(
            scene, take_tag(scene, rect, scene->theme->survivor, is_profile ? _("profile") : _("hierarchy")),
            _("Inlined on a bet"),
            is_profile
                ? _("This call has met only one class so far. A guard checks that it stays so.")
                : _("No class that is loaded overrides this method. If one comes, the code is taken back."));
        return;
    }
}

static void take_refusal(Scene *scene, Rect *rect, const ModelMethod *version, SourceSpot call) {
    static const char *const reasons[REMARK_COUNT] = {
        [REMARK_INLINING_OFF] = N_("inlining is off"),
        [REMARK_UNSEEN] = N_("never ran"),
        [REMARK_UNCERTAIN] = N_("virtual call"),
        [REMARK_NATIVE] = N_("native method"),
        [REMARK_PINNED] = N_("needs a frame"),
        [REMARK_TOO_LARGE] = N_("too big"),
        [REMARK_TOO_DEEP] = N_("too deep"),
        [REMARK_UNFIT] = N_("unfit"),
    };
    take_tag(scene, rect, scene->theme->garbage, _(reasons[version_refusal_at(version, call)->kind]));
}

static float indent_of(Rect content, const CallRow *row) {
    return MIN((float)row->depth * INDENT, content.width * 0.4F);
}

static void draw_branch(Scene *scene, Rect content, const CallRow *row, size_t index) {
    Rect own = row_at(content, ROW_HEIGHT, index);
    float x = own.x + indent_of(content, row), y = rect_center(own).y;
    Position points[] = {
        {x - 8, rect_bottom(row_at(content, ROW_HEIGHT, row->parent)) - 2}, {x - 8, y}, {x - 1, y}};
    draw_line(scene->list, points, 3, (Style){.stroke = scene->theme->border, .stroke_width = 1.5F});
}

static void draw_call(Scene *scene, Rect rect, const ModelMethod *version, const CallRow *row) {
    const Theme *theme = scene->theme;
    bool stays = row->depth && !row->scope;
    draw_begin(scene->list,
               (Group){.key = key_with(key_with(key_with(key_of("inlined call", version->id), row->depth),
                                                row->call.scope),
                                       row->call.at),
                       .rect = rect,
                       .entrance = {-10, 0}});
    if (row->depth && scene_is_pointed_at(scene, rect))
        show_verdict(scene, rect, verdict_of_version(version, row->call));
    cut_left(&rect, indent_of(rect, row) + 2);
    if (rect.width > 150 && stays) take_refusal(scene, &rect, version, row->call);
    if (rect.width > 150) take_guard(scene, &rect, version, row->scope);
    Font font = (row->depth ? mono : mono_bold)(12.5F);
    put_fitted(scene, rect, ALIGN_LEFT, font, 11,
               stays        ? theme->muted
               : row->depth ? theme->ready.ink
                            : theme->text,
               method_name_within(scene, name_of(scene, version, row), mono(11), rect.width));
    draw_end(scene->list);
}

static void draw_tree(Scene *scene, Rect area, const ModelMethod *version) {
    g_autoptr(GArray) rows = list_calls(version);
    bool is_running = scene->frame && version == scene->frame->method;
    uint32_t scope = is_running ? version_origin(version, scene->frame->pc).scope : 0, current = 0;
    while (g_array_index(rows, CallRow, current).scope != scope) current++;
    RowRange shown = rows_begin(scene, area, PANE_INLINING, ROW_HEIGHT, rows->len, current);
    if (is_running)
        highlight_row(scene, row_at(shown.content, ROW_HEIGHT, current), key_of("current scope", 0),
                      current_tone(scene).wash);
    for (size_t i = MAX(shown.first, 1); i < rows->len; i++)
        if (g_array_index(rows, CallRow, i).parent < shown.end)
            draw_branch(scene, shown.content, &g_array_index(rows, CallRow, i), i);
    for (size_t i = shown.first; i < shown.end; i++)
        draw_call(scene, row_at(shown.content, ROW_HEIGHT, i), version, &g_array_index(rows, CallRow, i));
    scroll_end(scene);
}

/* While the running method has none, the last that was compiled. */
static const ModelMethod *version_to_show(const Model *model) {
    const ModelMethod *version = model_version_on_show(model);
    const GPtrArray *all = model->metaspace.compiled;
    for (uint32_t i = all->len; !version && i-- > 0;)
        if (model_version_is_listed(model, all->pdata[i]) && !model_invalidation(model, all->pdata[i]))
            version = all->pdata[i];
    return version;
}

void inlining_panel(Scene *scene, Rect area) {
    const ModelMethod *version = version_to_show(scene->model);
    Rect inside = panel_begin_noted(
        scene, area, "inlining", _("Inlining"),
        _("The calls of the compiled method. The code of those in colour has been copied into it, so they "
          "need no "
          "frame. Rest on one for the reason."),
        version ? format(scene, _("%u inlined"), version_provenance(version)->scope_count - 1U) : "");
    if (version)
        draw_tree(scene, inside, version);
    else if (require_compiler(scene, inside))
        put_hint(scene, inside, _("The calls of a compiled method appear here."));
    draw_end(scene->list);
}
