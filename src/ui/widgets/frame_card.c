#include "ui/widgets/frame_card.h"

#include "ui/widgets/optimiser_marks.h"
#include "ui/widgets/value_cell.h"

#define PADDING 12.0F
#define SLOT_GAP 6.0F

#define NAME_HEIGHT 17.0F
#define OBJECT_PADDING 7.0F

enum { FOLDED_SLOT_ROWS = 3, FOLDED_OBJECTS = 3, MOST_OBJECTS = 64 };

/* Slots in rows. A long or a double takes two cells, and never straddles two rows. */
typedef struct {
    const ModelFrame *frame;
    LocationKind kind;
    const JudgedAllocation *object; /* the replaced one whose fields these locals are; NULL for all others */
    uint32_t count, columns;
    uint32_t first_row, row_count, hidden_rows;
} Grid;

typedef struct {
    uint32_t slot, span, row, column;
} GridCell;

/* The measures of a card. */
typedef struct {
    FrameCard card;
    bool is_top;
    float label, cell, operand; /* heights */
    float lane;                 /* above a row of slots, for their arrows */
    Grid locals, operands;
    Grid objects[MOST_OBJECTS];
    uint32_t object_count;
    bool hides_slots;
    uint32_t operand_rows; /* of the top frame's upright stack */
} Plan;

Key frame_key(const Scene *scene, const ModelFrame *frame) {
    return key_with(key_with(key_of("frame", scene->thread->id), frame->depth), frame->method->id);
}

static Key locals_key(const Scene *scene, const ModelFrame *frame) {
    return key_with(frame_key(scene, frame), LOCATION_LOCAL);
}

static Cell cell_at(const Scene *scene, const ModelFrame *frame, LocationKind kind, uint32_t slot) {
    return (Cell){.place = {.kind = kind, .depth = frame->depth, .index = slot},
                  .value = kind == LOCATION_LOCAL ? model_local(frame, slot) : model_operand(frame, slot),
                  .is_in_top_frame = frame == scene->frame};
}

/* ---- Planning ---- */

static bool grid_has_slot(const Grid *grid, uint32_t slot) {
    const ModelMethod *method = grid->frame->method;
    return grid->kind != LOCATION_LOCAL || !method->compiled ||
           version_object_in_slot(method, slot) == grid->object;
}

/* Start with a zeroed cell. False after the last. */
static bool grid_next(const Grid *grid, GridCell *cell) {
    cell->slot += cell->span;
    cell->column += cell->span;
    while (cell->slot < grid->count && !grid_has_slot(grid, cell->slot)) cell->slot++;
    if (cell->slot >= grid->count) return false;
    bool is_local = grid->kind == LOCATION_LOCAL;
    cell->span = value_is_wide((is_local ? model_local : model_operand)(grid->frame, cell->slot)) ? 2 : 1;
    if (cell->column + cell->span > grid->columns) {
        cell->row++;
        cell->column = 0;
    }
    return true;
}

/* Of many rows, it shows those around the slot that the step touches, or else the last that are in use. */
static Grid plan_grid(const Scene *scene, Grid grid, uint32_t most_rows) {
    uint32_t rows = 0, last_used = 0, touched = UINT32_MAX;
    for (GridCell at = {0}; grid_next(&grid, &at); rows = at.row + 1) {
        Cell cell = cell_at(scene, grid.frame, grid.kind, at.slot);
        if (cell.value.type != SLOT_UNSET) last_used = at.row;
        if (scene_touches(scene, cell.place)) touched = at.row;
    }
    grid.row_count = rows <= most_rows + 1 ? rows : most_rows;
    grid.hidden_rows = rows - grid.row_count;
    uint32_t first = last_used >= grid.row_count ? last_used + 1 - grid.row_count : 0;
    if (touched < first)
        first = touched;
    else if (touched != UINT32_MAX && touched >= first + grid.row_count)
        first = touched + 1 - grid.row_count;
    grid.first_row = MIN(first, grid.hidden_rows);
    return grid;
}

/* Of all that the method ever has below a slot, so that its slots keep their places. */
static float widest_name(const Scene *scene, const ModelFrame *frame) {
    const Code *code = model_method_code(frame->method);
    float widest = 0;
    for (size_t i = 0; code && i < code->variable_count; i++)
        widest = MAX(widest, measure(scene, mono(12), code->variables[i].name));
    return widest + measure(scene, mono(12), "0 ");
}

/* Slots are made narrower only if that saves a row. */
static uint32_t choose_columns(const Scene *scene, const ModelFrame *frame, float width) {
    float least = is_projected(scene) ? MAX(66, widest_name(scene, frame) + SLOT_GAP + 1) : 66;
    uint32_t count = frame->local_count, usual = MAX(2, (uint32_t)(width / MAX(least, 84))),
             most = MAX(2, (uint32_t)(width / least));
    return (count + most - 1) / most < (count + usual - 1) / usual ? most : usual;
}

static bool touches_object(const Scene *scene, const ModelFrame *frame, const JudgedAllocation *object) {
    for (uint32_t slot = object->first_slot; slot < (uint32_t)object->first_slot + object->slot_count; slot++)
        if (scene_touches(scene, cell_at(scene, frame, LOCATION_LOCAL, slot).place)) return true;
    return false;
}

/* If the step touches an object that is folded away, that one takes the last place. */
static void plan_objects(const Scene *scene, Plan *plan, float width, bool shows_all) {
    const ModelFrame *frame = plan->card.frame;
    const Provenance *provenance = version_provenance(frame->method);
    uint32_t columns = MAX(2, (uint32_t)(width / plan->card.size / 105));
    for (uint32_t i = 0; i < provenance->allocation_count; i++) {
        const JudgedAllocation *object = &provenance->allocations[i];
        if (object->slot_count == 0) continue;
        bool is_full = plan->object_count == (shows_all ? MOST_OBJECTS : FOLDED_OBJECTS);
        plan->hides_slots |= is_full;
        if (is_full && !touches_object(scene, frame, object)) continue;
        Grid grid = {frame, LOCATION_LOCAL, object, (uint32_t)object->first_slot + object->slot_count,
                     .columns = columns};
        grid = plan_grid(scene, grid, shows_all ? UINT16_MAX : 1);
        plan->hides_slots |= grid.hidden_rows > 0;
        plan->object_count += !is_full;
        plan->objects[plan->object_count - 1] = grid;
    }
}

static Plan plan_card(const Scene *scene, FrameCard card, float width) {
    const ModelFrame *frame = card.frame;
    const Code *code = model_method_code(frame->method);
    Plan plan = {.card = card,
                 .is_top = frame == scene->frame,
                 .label = 20 * card.size,
                 .cell = roundf((card.is_tight ? 25 : 28) * card.size),
                 .operand = roundf((card.is_tight ? 27 : 30) * card.size),
                 .lane = frame == scene->frame && !card.is_tight ? 12 : 7};
    uint32_t columns = choose_columns(scene, frame, (width - 2 * PADDING + SLOT_GAP) / card.size);
    bool shows_all = view_is_unfolded(scene->view, locals_key(scene, frame));
    plan.locals =
        plan_grid(scene, (Grid){frame, LOCATION_LOCAL, .count = frame->local_count, .columns = columns},
                  shows_all ? UINT16_MAX : FOLDED_SLOT_ROWS);
    plan.operands =
        plan_grid(scene, (Grid){frame, LOCATION_OPERAND, .count = frame->operand_count, .columns = columns},
                  UINT16_MAX);
    plan.hides_slots = plan.locals.hidden_rows > 0;
    if (frame->method->compiled)
        plan_objects(scene, &plan, width - 2 * (PADDING + OBJECT_PADDING), shows_all);
    /* Some room is kept free, so that the frames below do not move at every push and pop. */
    plan.operand_rows = MAX(frame->operand_count, MIN(code ? code->max_stack : 0, card.is_tight ? 2 : 3));
    return plan;
}

static float grid_row_height(const Plan *plan, const Grid *grid) {
    return plan->lane + plan->cell + (grid->kind == LOCATION_LOCAL ? NAME_HEIGHT * plan->card.size : 0);
}

static float grid_height(const Plan *plan, const Grid *grid) {
    return (float)grid->row_count * grid_row_height(plan, grid);
}

static float object_height(const Plan *plan, const Grid *object) {
    return plan->label + grid_height(plan, object) + 10;
}

static float locals_height(const Plan *plan) {
    float height = plan->label + grid_height(plan, &plan->locals) + 2;
    for (uint32_t i = 0; i < plan->object_count; i++) height += object_height(plan, &plan->objects[i]);
    return height;
}

static float operands_height(const Plan *plan) {
    if (plan->card.detail < FRAME_SLOTS) return 0;
    if (plan->is_top) return plan->label + (float)plan->operand_rows * plan->operand + 4;
    return plan->label + grid_height(plan, &plan->operands) + 2;
}

float frame_card_operands_end(const Scene *scene, FrameCard card, float width) {
    Plan plan = plan_card(scene, card, width);
    return FRAME_TITLE_HEIGHT * card.size + locals_height(&plan) + operands_height(&plan);
}

float frame_card_height(const Scene *scene, FrameCard card, float width) {
    if (card.detail == FRAME_TITLE) return FRAME_TITLE_HEIGHT * card.size;
    return frame_card_operands_end(scene, card, width) +
           (card.detail == FRAME_WHOLE ? 15 + 40 * card.size : 6);
}

/* ---- Drawing ---- */

static bool is_running_frame(const Scene *scene, const ModelFrame *frame) {
    const ModelThread *thread = model_current_thread(scene->model);
    return frame == model_top_frame(thread) && thread->awaited.kind == AWAITS_NOTHING;
}

static void put_label(Scene *scene, Rect *row, const Plan *plan, const char *label, const char *help) {
    scene_help(scene, take_left(scene, row, medium(12.5F * plan->card.size), scene->theme->muted, label),
               label, help);
}

static void draw_local_name(Scene *scene, Rect rect, const Plan *plan, GridCell at) {
    bool is_in_scope = false;
    const char *name = keep(scene, model_local_name(plan->card.frame, at.slot, &is_in_scope));
    const char *number =
        at.span == 2 ? format(scene, "%u–%u", at.slot, at.slot + 1) : format(scene, "%u", at.slot);
    const char *text = name ? format(scene, "%s %s", number, name) : number;
    Color color = is_in_scope ? scene->theme->muted : color_fade(scene->theme->muted, 0.65F);
    put_fitted(scene, rect, ALIGN_CENTER, mono(12 * plan->card.size), 10.5F, color, text);
}

static void draw_grid(Scene *scene, Rect area, const Plan *plan, const Grid *grid) {
    float pitch = (area.width + SLOT_GAP) / (float)grid->columns, height = grid_row_height(plan, grid);
    for (GridCell at = {0}; grid_next(grid, &at) && at.row < grid->first_row + grid->row_count;) {
        if (at.row < grid->first_row) continue;
        Rect rect = {area.x + (float)at.column * pitch, area.y + (float)(at.row - grid->first_row) * height,
                     (float)at.span * pitch - SLOT_GAP, height};
        if (!scene_shows(scene, rect)) continue;
        cut_top(&rect, plan->lane);
        bool is_last = at.slot + at.span >= grid->count || at.column + at.span == grid->columns;
        draw_slot(scene, cut_top(&rect, plan->cell), cell_at(scene, grid->frame, grid->kind, at.slot),
                  14.5F * plan->card.size, is_last);
        if (grid->kind == LOCATION_LOCAL) draw_local_name(scene, rect, plan, at);
    }
}

/* It has the colour of Eden, where it would have been, and no solid outline, since it is no object. */
static void draw_replaced_object(Scene *scene, Rect rect, const Plan *plan, const Grid *grid) {
    const ModelMethod *version = grid->frame->method;
    Tone tone = scene->theme->eden;
    float size = plan->card.size;
    const char *name = keep(scene, version_object_name(version, grid->object));
    const char *type = keep(scene, version_allocated_type(version, grid->object));
    rect = rect_inset(rect, 0, 2);
    draw_box(scene->list, rect, dashed(tone.wash, tone.ink, 7));
    rect = rect_inset(rect, OBJECT_PADDING, 2);
    Rect row = cut_top(&rect, plan->label);
    scene_help(scene, row, _("Replaced object"),
               _("This object does not escape, so it is never allocated. Its fields are local slots of this "
                 "frame, and each holds a value only while the code still needs it."));
    if (name) take_left(scene, &row, mono_bold(13 * size), tone.ink, name);
    if (type && g_strcmp0(type, name) != 0)
        take_left(scene, &row, mono(12.5F * size), scene->theme->text, type);
    put_note(scene, row, sans(12 * size), tone.ink, _("not on the heap"));
    draw_grid(scene, rect, plan, grid);
}

/* Only iinc computes without taking anything from the operand stack. */
static bool computes_in_slot(const Scene *scene) {
    const Explanation *explanation = scene->explanation;
    return model_is_at(scene->model, EVENT_INSTRUCTION) && explanation->formula && !explanation->popped;
}

static void draw_slot_formula(Scene *scene, Rect row, const Plan *plan) {
    draw_begin(scene->list, (Group){.key = key_of("slot formula", 0), .rect = row});
    put_fitted(scene, row, ALIGN_RIGHT, mono_bold(14.5F * plan->card.size), 11.5F, scene->theme->touch.ink,
               scene->explanation->formula);
    draw_end(scene->list);
}

static void draw_locals(Scene *scene, Rect area, const Plan *plan) {
    if (plan->is_top) name_part(scene, "locals", area);
    const Grid *grid = &plan->locals;
    Rect row = cut_top(&area, plan->label);
    Key key = locals_key(scene, grid->frame);
    put_label(
        scene, &row, plan, _("Local variables"),
        _("Numbered slots for this, the arguments and the method's variables. A long or a double takes two. "
          "The names are only debug information: the JVM goes by the numbers."));
    if (grid->count == 0) put_note(scene, row, sans(12.5F * plan->card.size), scene->theme->muted, _("none"));
    if (plan->is_top && computes_in_slot(scene)) {
        draw_slot_formula(scene, row, plan);
    } else if (plan->hides_slots || view_is_unfolded(scene->view, key)) {
        const char *label =
            plan->hides_slots ? format(scene, _("show all %u"), grid->count) : _("show fewer");
        scene_on_click(scene, put_note(scene, row, medium(12.5F), scene->theme->accent.ink, label),
                       (Action){.kind = ACTION_UNFOLD, .subject = key});
    }
    draw_grid(scene, cut_top(&area, grid_height(plan, grid)), plan, grid);
    if (plan->is_top && plan->object_count) name_part(scene, "replaced", area);
    for (uint32_t i = 0; i < plan->object_count; i++)
        draw_replaced_object(scene, cut_top(&area, object_height(plan, &plan->objects[i])), plan,
                             &plan->objects[i]);
}

/* A bracket around the operands that the step takes, and what it makes of them. */
static void draw_formula(Scene *scene, Rect beside, const Plan *plan) {
    const Explanation *explanation = scene->explanation;
    uint32_t count = plan->card.frame->operand_count, popped = MIN(explanation->popped, count);
    if (!explanation->formula || !popped || beside.height <= 0) return;
    Color ink = scene->theme->touch.ink;
    float top = rect_bottom(beside) - (float)count * plan->operand + 5;
    float bottom = top + (float)popped * plan->operand - 10, middle = (top + bottom) / 2;
    Rect text = beside;
    float x = cut_left(&text, 30).x + 6;
    const char *formula = explanation->formula;
    Font font = fitting(scene, mono_bold(14.5F * plan->card.size), 11.5F, formula, text.width);
    text.height = MIN(paragraph_height(scene, font, formula, text.width), beside.height);
    text.y = clamp(middle - text.height / 2, beside.y, rect_bottom(beside) - text.height);

    Rect group = {text.x, text.y, MIN(text.width, measure(scene, font, formula)), text.height};
    draw_begin(scene->list, (Group){.key = key_of("formula", 0), .rect = group});
    Style line = {.stroke = ink, .stroke_width = 1.6F};
    draw_line(scene->list, (Position[]){{x, top}, {x + 9, top}, {x + 9, bottom}, {x, bottom}}, 4, line);
    draw_line(scene->list, (Position[]){{x + 9, middle}, {x + 18, middle}}, 2, line);
    put_paragraph(scene, text, ALIGN_LEFT, font, ink, formula);
    draw_end(scene->list);
}

static void draw_upright_stack(Scene *scene, Rect area, const Plan *plan) {
    const ModelFrame *frame = plan->card.frame;
    Rect column = cut_left(&area, roundf(area.width * 0.42F));
    for (uint32_t slot = 0, span = 1; slot < plan->operand_rows; slot += span) {
        Cell cell = slot < frame->operand_count ? cell_at(scene, frame, LOCATION_OPERAND, slot) : (Cell){0};
        span = value_is_wide(cell.value) ? 2 : 1;
        Rect rect = rect_inset(cut_bottom(&column, (float)span * plan->operand), 0, 1.5F);
        if (!scene_shows(scene, rect)) continue;
        if (slot < frame->operand_count) {
            draw_slot(scene, rect, cell, 14.5F * plan->card.size, true);
        } else {
            draw_begin(scene->list,
                       (Group){.key = key_with(frame_key(scene, frame), ~(uint64_t)slot), .rect = rect});
            draw_box(scene->list, rect, dashed((Color){0}, scene->theme->border, 6));
            draw_end(scene->list);
        }
    }
    if (model_is_at(scene->model, EVENT_INSTRUCTION)) draw_formula(scene, area, plan);
}

static void draw_operands(Scene *scene, Rect area, const Plan *plan) {
    if (plan->is_top) name_part(scene, "operands", area);
    Rect row = cut_top(&area, plan->label);
    put_label(scene, &row, plan, _("Operand stack"),
              _("The frame's workbench. Instructions pop their inputs from the top and push their results. "
                "A long or a double takes two places."));
    if (plan->card.frame->operand_count == 0)
        put_note(scene, row, sans(12.5F * plan->card.size), scene->theme->muted, _("empty"));
    if (plan->is_top)
        draw_upright_stack(scene, rect_inset(area, 0, 2), plan);
    else
        draw_grid(scene, area, plan, &plan->operands);
}

static const char *describe_return(Scene *scene, const ModelFrame *frame) {
    if (frame->depth == 0) return _("the JVM");
    const ModelFrame *caller = frame - 1;
    if (!caller->is_stepped) return _("the library");
    /* The JVM runs an initializer in the middle of an instruction, which then carries on. */
    bool interrupts = strcmp(frame->method->name, "<clinit>") == 0;
    return format(scene, _("%s, pc %d"), caller->method->name,
                  interrupts ? caller->pc : model_frame_resume_pc(caller));
}

static void draw_links(Scene *scene, Rect area, const Plan *plan) {
    const Theme *theme = scene->theme;
    const ModelFrame *frame = plan->card.frame;
    const char *class_name = frame->method->owner->short_name;
    Font font = sans(13 * plan->card.size);
    draw_box(scene->list, rect_inset(cut_top(&area, 9), 0, 4), filled(theme->border, 0));
    Rect row = cut_top(&area, plan->label);
    if (plan->is_top) name_part(scene, "dynamic-link", row);
    put_label(scene, &row, plan, _("Dynamic link"),
              _("Points to the run-time constant pool of the method's class, through which names in the code "
                "become real classes, fields and methods."));
    const char *link = format(scene, _("constant pool of %s"), class_name);
    put_text(scene, row, ALIGN_RIGHT, font, theme->metaspace.ink,
             measure(scene, font, link) <= row.width ? link : class_name);
    row = cut_top(&area, plan->label);
    if (plan->is_top) name_part(scene, "return-address", row);
    put_label(scene, &row, plan, _("Return address"),
              _("Where the caller goes on when this method returns."));
    put_text(scene, row, ALIGN_RIGHT, font, theme->text, describe_return(scene, frame));
}

/* "Main.sum(3, #2)". */
static const char *describe_call(Scene *scene, const ModelFrame *frame) {
    return format(scene, "%s.%s(%s)", frame->method->owner->short_name, frame->method->name,
                  keep(scene, frame_arguments(view_calls(scene->view, scene->model), scene->model, frame)));
}

/* A one-line frame still shows the values that wait for the call to return, if there is room. */
static void take_waiting_operands(Scene *scene, Rect *row, const Plan *plan, float spare) {
    const ModelFrame *frame = plan->card.frame;
    float pitch = (is_projected(scene) ? 68.0F : 52) * plan->card.size;
    if (frame->operand_count == 0 || (float)frame->operand_count * pitch > spare) return;
    Rect room = rect_inset(cut_right(row, (float)frame->operand_count * pitch), 0, 5);
    scene_help(scene, room, _("Operand stack"), _("These values wait here until the call returns."));
    for (uint32_t slot = 0, span = 1; slot < frame->operand_count; slot += span) {
        Cell cell = cell_at(scene, frame, LOCATION_OPERAND, slot);
        span = value_is_wide(cell.value) ? 2 : 1;
        draw_slot(scene, rect_inset(cut_left(&room, (float)span * pitch), 2, 0), cell, 13 * plan->card.size,
                  false);
    }
}

static void draw_title(Scene *scene, Rect row, const Plan *plan, Color accent) {
    const Theme *theme = scene->theme;
    const ModelFrame *frame = plan->card.frame;
    float size = plan->card.size;
    const char *title = plan->card.detail < FRAME_SLOTS ? describe_call(scene, frame)
                                                        : keep(scene, spell_frame(scene->thread, frame));
    const char *state = format(scene, _("waiting at pc %u"), frame->pc);
    bool has_operands = plan->card.detail < FRAME_SLOTS && frame->operand_count > 0;
    if (has_operands ||
        measure(scene, mono_bold(14 * size), title) + measure(scene, sans(12.5F * size), state) + 8 >
            row.width)
        state = format(scene, _("pc %u"), frame->pc);
    bool is_running = is_running_frame(scene, frame);
    if (is_running)
        state = model_is_at(scene->model, EVENT_UNWIND) ? _("unwinding")
                : scene->model->collecting.is_active    ? _("stopped")
                                                        : _("running");
    scene_help(scene, row, title,
               _("A frame holds the state of one call. It is pushed when the method is called, and popped "
                 "when it returns or throws."));
    take_right(scene, &row, is_running ? medium(12.5F * size) : sans(12.5F * size),
               is_running ? accent : theme->muted, state);
    float least = measure(scene, mono_bold(12), method_name_within(scene, title, mono_bold(12), 0));
    if (has_operands) take_waiting_operands(scene, &row, plan, row.width - least);
    take_heat(scene, &row, frame->method, row.width - least);
    title = name_within(scene, title, mono_bold(12), row.width);
    put_fitted(scene, row, ALIGN_LEFT, mono_bold(14 * size), 12, theme->text, title);
}

void draw_frame_card(Scene *scene, Rect rect, FrameCard card) {
    const Theme *theme = scene->theme;
    Plan plan = plan_card(scene, card, rect.width);
    Key key = frame_key(scene, card.frame);
    Color accent = current_tone(scene).ink;
    bool is_running = is_running_frame(scene, card.frame);
    draw_begin(scene->list, (Group){.key = key, .rect = rect, .entrance = {0, -rect.height}});
    draw_box(scene->list, rect,
             is_running ? outlined((Tone){accent, theme->inset}, 9)
                        : bordered(theme->inset, theme->border, 9));
    Rect rest = rect_inset(rect, PADDING, 0), title = cut_top(&rest, FRAME_TITLE_HEIGHT * card.size);
    draw_title(scene, title, &plan, accent);
    if (!plan.is_top && (card.detail != FRAME_WHOLE || view_is_unfolded(scene->view, key)))
        scene_on_click(scene, title, (Action){.kind = ACTION_UNFOLD, .subject = key});
    if (card.detail >= FRAME_LOCALS) draw_locals(scene, cut_top(&rest, locals_height(&plan)), &plan);
    if (card.detail >= FRAME_SLOTS) draw_operands(scene, cut_top(&rest, operands_height(&plan)), &plan);
    if (card.detail == FRAME_WHOLE) draw_links(scene, rest, &plan);
    draw_end(scene->list);
}
