/* The threads side by side. If they are too many, those of most interest keep their columns, and a roster
 * lists them all. */
#include "classfile/bytecode.h"
#include "ui/views/threads/threads_view.h"
#include "ui/widgets/frame_card.h"
#include "ui/widgets/value_cell.h"

#define COLUMN_GAP 8.0F
#define LEAST_COLUMN_WIDTH 180.0F
#define MOST_COLUMN_WIDTH 410.0F
#define ROSTER_WIDTH 172.0F
#define ROSTER_ROW_HEIGHT 24.0F

/* While the view has this key unfolded, the thread keeps a column. */
static Key pin_key(const ModelThread *thread) {
    return key_of("pinned thread", thread->id);
}

/* ---- One thread ---- */

/* One thread in a narrow column: its state, program counter, JVM stack and native method stack. Only its
 * highest frame of the program's own is opened, since that holds what it has read and is about to write. */

#define PADDING 8.0F
#define ROW_HEIGHT 25.0F
#define ROW_PITCH (ROW_HEIGHT + 4)
#define LABEL_HEIGHT 22.0F
#define OPERANDS_HEIGHT 32.0F
#define LEAST_CARD_WIDTH 225.0F
#define VERY_LOW_ON_SLIDE 300.0F
#define LOW 380.0F
#define VERY_LOW 220.0F

/* ---- The open frame, where there is no room for its full card ---- */

static uint32_t count_locals(const ModelFrame *frame) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < frame->local_count; slot++)
        count += model_slot_type(frame, slot) != SLOT_UNSET;
    return count;
}

static float open_frame_height(uint32_t local_rows) {
    return ROW_HEIGHT + OPERANDS_HEIGHT + (float)local_rows * FIELD_HEIGHT + 6;
}

/* The bottom of the stack is on the left. If not all fit, the top ones are shown. */
static void draw_operands(Scene *scene, Rect row, const ModelFrame *frame) {
    const Theme *theme = scene->theme;
    scene_help(scene, row, _("Operand stack"),
               _("The values that this thread is working on, the top one on the right. They stay as they are "
                 "while other threads run, even if the field that they came from changes."));
    row = rect_inset(row, 0, 3);
    if (frame->operand_count == 0) {
        draw_box(scene->list, row, dashed((Color){0}, theme->border, 6));
        const char *empty = _("operand stack is empty");
        put_fitted(scene, row, ALIGN_CENTER, sans(12), 10.5F, theme->muted,
                   measure(scene, sans(12), empty) <= row.width ? empty : _("empty"));
        return;
    }
    uint32_t most = MAX(1, (uint32_t)(row.width / 44)),
             room = CLAMP(frame->operand_count, MIN(is_projected(scene) ? 2U : 3U, most), most);
    uint32_t first = frame->operand_count > room ? frame->operand_count - room : 0;
    if (first && model_operand(frame, first).type == SLOT_UNSET) /* the second half of a long or a double */
        first = room > 1 ? first + 1 : first - 1;
    if (first && room > 1) take_left(scene, &row, sans(12), theme->muted, "…");
    float pitch = (row.width + 4) / (float)room;
    for (uint32_t slot = first, span = 1; slot < frame->operand_count; slot += span) {
        Cell cell = {.place = {LOCATION_OPERAND, frame->depth, slot}, .value = model_operand(frame, slot)};
        span = value_is_wide(cell.value) ? 2 : 1;
        draw_slot(scene, cut_left(&row, (float)span * pitch - 4), cell, 14.5F, false);
        cut_left(&row, 4);
    }
}

/* If not all fit, the last ones are shown: they are the newest. */
static void draw_locals(Scene *scene, Rect rest, const ModelFrame *frame) {
    uint32_t rows = (uint32_t)(rest.height / FIELD_HEIGHT), count = count_locals(frame);
    uint32_t hidden = count > rows ? count - rows + 1 : 0;
    if (rows == 0) return;
    if (hidden)
        put_text(scene, cut_top(&rest, FIELD_HEIGHT), ALIGN_LEFT, sans(12), scene->theme->muted,
                 format(scene, ngettext("… %u variable", "… %u variables", hidden), hidden));
    for (uint32_t slot = 0, seen = 0; slot < frame->local_count; slot++) {
        Cell cell = {.place = {LOCATION_LOCAL, frame->depth, slot}, .value = model_local(frame, slot)};
        if (cell.value.type == SLOT_UNSET || seen++ < hidden) continue;
        bool is_in_scope = false;
        const char *name = keep(scene, model_local_name(frame, slot, &is_in_scope));
        draw_field(scene, cut_top(&rest, FIELD_HEIGHT),
                   name && is_in_scope ? name : format(scene, _("slot %u"), slot), cell, 0);
    }
}

/* ---- Frames ---- */

static void draw_frame(Scene *scene, Rect rect, const ModelFrame *frame, bool is_native) {
    const Theme *theme = scene->theme;
    const char *name =
        keep(scene, is_native ? spell_method(frame->method) : spell_frame(scene->thread, frame));
    bool is_own = frame->is_stepped && !is_native;
    int line = model_frame_line(frame);
    const char *note = is_native  ? ""
                       : !is_own  ? _("library")
                       : line < 0 ? ""
                                  : format(scene, _("line %d"), line);
    Font font = is_own ? mono_bold(13) : mono(12.5F);
    draw_begin(scene->list,
               (Group){.key = is_own ? frame_key(scene, frame) : key_with(frame_key(scene, frame), is_native),
                       .rect = rect,
                       .entrance = {0, -ROW_HEIGHT}});
    draw_box(scene->list, rect, bordered(is_own ? theme->inset : theme->panel, theme->border, 7));
    Rect rest = rect_inset(rect, PADDING, 0), row = cut_top(&rest, ROW_HEIGHT);
    scene_help(scene, row, name,
               is_native ? _("This method is native: it has no bytecode.")
               : is_own  ? _("A call that has not returned yet.")
                         : _("The JDK's own frames, folded into one."));
    name = method_name_within(scene, name, mono(11.5F), row.width);
    take_left(scene, &row, fitting(scene, font, 11.5F, name, row.width), is_own ? theme->text : theme->muted,
              name);
    if (measure(scene, sans(12), note) <= row.width) put_note(scene, row, sans(12), theme->muted, note);
    if (rest.height >= OPERANDS_HEIGHT) {
        cut_bottom(&rest, 3);
        draw_operands(scene, cut_bottom(&rest, OPERANDS_HEIGHT), frame);
        draw_locals(scene, rest, frame);
    }
    draw_end(scene->list);
}

/* The open frame leaves a row for what lies under it, unless it needs that for its operands. */
static float share_for_open_frame(const ModelFrame *frame, float room) {
    uint32_t rows = count_locals(frame);
    float spare = room - (frame->depth ? ROW_PITCH : 0);
    while (rows > 0 && open_frame_height(rows) > spare) rows--;
    return open_frame_height(rows) <= room ? open_frame_height(rows) : ROW_HEIGHT;
}

static void take_open_frame(Scene *scene, Rect *rest, const ModelFrame *frame) {
    FrameCard card = {frame, FRAME_SLOTS, 1, true};
    float height = frame_card_height(scene, card, rest->width);
    if (rest->width >= LEAST_CARD_WIDTH && height + (frame->depth ? ROW_PITCH : 0) <= rest->height)
        draw_frame_card(scene, cut_top(rest, height), card);
    else
        draw_frame(scene, cut_top(rest, share_for_open_frame(frame, rest->height)), frame, false);
}

static void draw_stack(Scene *scene, Rect rest) {
    const ModelThread *thread = scene->thread;
    const ModelFrame *open = scene->frame;
    if (thread->depth == 0) put_hint(scene, cut_top(&rest, ROW_HEIGHT), _("no frame yet"));
    for (uint32_t depth = thread->depth; depth > 0 && rest.height >= ROW_HEIGHT;) {
        const ModelFrame *base = model_folded_base(thread, &thread->frames[depth - 1]);
        if (base != open && base->depth > 0 && depth < thread->depth &&
            rest.height < ROW_PITCH + ROW_HEIGHT) {
            put_hint(scene, cut_top(&rest, ROW_HEIGHT),
                     format(scene, ngettext("%s more frame", "%s more frames", depth),
                            format_count(scene, depth)));
            return;
        }
        if (depth - base->depth > 1 || !model_frame_is_native(base)) {
            if (base == open)
                take_open_frame(scene, &rest, base);
            else
                draw_frame(scene, cut_top(&rest, ROW_HEIGHT), base, false);
            cut_top(&rest, ROW_PITCH - ROW_HEIGHT);
        }
        depth = base->depth;
    }
}

/* ---- The rest ---- */

static void put_label(Scene *scene, Rect row, const char *label, const char *note, const char *help) {
    scene_help(scene, take_left(scene, &row, medium(12), scene->theme->muted, label), label, help);
    put_note(scene, row, sans(12), scene->theme->muted, note);
}

static void take_native_stack(Scene *scene, Rect *rest, bool is_low) {
    const ModelFrame *top = model_top_frame(scene->thread);
    bool is_in_native = top && model_frame_is_native(top);
    const char *note = !is_in_native ? _("empty") : is_low ? format(scene, "%s()", top->method->name) : "";
    if (is_in_native && !is_low) draw_frame(scene, cut_bottom(rest, ROW_HEIGHT), top, true);
    put_label(scene, cut_bottom(rest, LABEL_HEIGHT), _("Native stack"), note,
              _("The native method that the thread is in, if any. Waiting and sleeping happen in such."));
}

static void draw_program_counter(Scene *scene, Rect rect, Tone tone) {
    const ModelFrame *top = model_top_frame(scene->thread);
    const Code *code = top ? model_method_code(top->method) : NULL;
    draw_begin(scene->list, (Group){.key = key_of("pc of thread", scene->thread->id), .rect = rect});
    draw_box(scene->list, rect, filled(tone.wash, 7));
    scene_help(
        scene, rect, _("Program counter"),
        _("Where this thread goes on when its turn comes. That is why each thread needs one of its own. In "
          "a native method it is undefined."));
    Rect row = rect_inset(rect, PADDING, 0);
    take_left(scene, &row, bold(13), tone.ink, _("PC"));
    if (top && !model_frame_is_native(top)) {
        take_left(scene, &row, mono_bold(16), tone.ink, format(scene, "%u", top->pc));
        put_note(scene, row, code ? mono(13) : sans(12), tone.ink,
                 code ? opcode_info[bytecode_at(code, top->pc).opcode].name : _("in the library"));
    } else {
        put_note(scene, row, sans(12.5F), tone.ink, top ? _("undefined") : "–");
    }
    draw_end(scene->list);
}

static const char *describe_state(ThreadState state) {
    switch (state) {
    case THREAD_BLOCKED: return _("It wants a monitor that another thread holds.");
    case THREAD_WAITING: return _("It waits until another thread wakes it, however long that takes.");
    case THREAD_TIMED_WAITING:
        return _("It waits until another thread wakes it, or until a time has passed.");
    default: return _("Java has one state for a thread that runs, is ready to, or waits inside the system.");
    }
}

static void draw_heading(Scene *scene, Rect row, Tone tone) {
    const ModelThread *thread = scene->thread;
    const ModelObject *object = model_object(scene->model, thread->object);
    const char *state = spell_thread_state(thread->state);
    Font font = mono_bold(row.width < 220 ? 10.5F : 12);
    scene_help(scene, take_right(scene, &row, font, tone.ink, state), state, describe_state(thread->state));
    Rect name = put_thread_name(scene, row, ALIGN_LEFT, fitting(scene, bold(15), 12, thread->name, row.width),
                                scene->theme->text, thread->name);
    if (object) object_tooltip(scene, name, object);
    cut_left(&row, name.width + 6);
    bool is_virtual = object && model_class_extends(object->class, "java.lang.BaseVirtualThread");
    const char *kind = is_virtual ? _("virtual") : thread->is_daemon ? _("daemon") : "";
    if (measure(scene, sans(12), kind) <= row.width)
        take_left(scene, &row, sans(12), scene->theme->muted, kind);
}

/* On a slide its text cannot get smaller, so it takes the lines that it needs, and at least two. */
static void take_standing(Scene *scene, Rect *rest, float height, const ThreadList *list, Tone tone) {
    const char *text = describe_standing(scene, list, scene->thread);
    if (is_projected(scene)) height = MAX(35, paragraph_height(scene, medium(13), text, rest->width));
    Rect row = cut_top(rest, height);
    if (!scene->view->slide) take_choice_button(scene, &row, scene->thread, _("Run next"));
    put_paragraph(scene, row, ALIGN_LEFT, fitting_paragraph(scene, medium(13), 11, text, row), tone.ink,
                  text);
}

static void draw_parts(Scene *scene, Rect rest, const ThreadList *list) {
    const ModelThread *thread = scene->thread;
    Tone tone = thread_tone(scene, list, thread);
    bool is_low = rest.height < LOW,
         is_very_low = rest.height < (is_projected(scene) ? VERY_LOW_ON_SLIDE : VERY_LOW);
    draw_heading(scene, cut_top(&rest, is_low ? 26 : 32), tone);
    take_standing(scene, &rest, is_low ? 30 : 46, list, tone);
    cut_top(&rest, is_low ? 2 : 5);
    draw_program_counter(scene, cut_top(&rest, is_low ? 24 : 30), tone);
    if (is_very_low) {
        cut_top(&rest, 4);
    } else {
        put_label(scene, cut_top(&rest, LABEL_HEIGHT + (is_low ? 0 : 4)), _("JVM stack"),
                  format(scene, ngettext("%s frame", "%s frames", thread->depth),
                         format_count(scene, thread->depth)),
                  _("This thread's own calls, the newest on top. No other thread can see their variables."));
        take_native_stack(scene, &rest, is_low);
    }
    draw_stack(scene, rest);
}

/* Frames are drawn for the scene's thread, and the step touches only those of the one that runs. */
typedef struct {
    const ModelThread *thread;
    const ModelFrame *frame;
    Explanation *explanation;
    Explanation no_step;
} Viewpoint;

static void turn_to_thread(Scene *scene, const ModelThread *thread, Viewpoint *earlier) {
    *earlier = (Viewpoint){scene->thread,
                           scene->frame,
                           scene->explanation,
                           {.touched = g_array_new(false, false, sizeof(Location))}};
    if (thread != scene->thread) scene->explanation = &earlier->no_step;
    scene->thread = thread;
    scene->frame = model_stepped_frame(thread);
}

static void turn_back(Scene *scene, Viewpoint *earlier) {
    scene->thread = earlier->thread;
    scene->frame = earlier->frame;
    scene->explanation = earlier->explanation;
    g_array_unref(earlier->no_step.touched);
}

void draw_thread_operands(Scene *scene, Rect row, const ModelThread *thread) {
    Viewpoint running;
    turn_to_thread(scene, thread, &running);
    if (scene->frame) draw_operands(scene, row, scene->frame);
    turn_back(scene, &running);
}

static void draw_thread_column(Scene *scene, Rect area, const ThreadList *list, const ModelThread *thread) {
    const Theme *theme = scene->theme;
    Standing standing = list->standings[thread->id];
    bool stands_out = standing == STANDING_RUNNING || standing == STANDING_DEADLOCKED;
    draw_begin(scene->list, (Group){.key = key_of("thread", thread->id), .rect = area});
    draw_box(scene->list, area,
             stands_out ? outlined((Tone){standing_tone(theme, standing).ink, theme->panel}, 9)
                        : outlined((Tone){theme->border, theme->panel}, 9));
    Rect rest = rect_inset(area, PADDING + 1, 0);
    cut_bottom(&rest, area.height < LOW ? 3 : PADDING);
    Viewpoint running;
    turn_to_thread(scene, thread, &running);
    draw_parts(scene, rest, list);
    turn_back(scene, &running);
    draw_end(scene->list);
}

/* ---- Choosing the columns ---- */

typedef struct {
    const ThreadList *list;
    GPtrArray *threads;
    uint32_t limit;
} Columns;

static void offer(const Columns *columns, const ModelThread *thread) {
    if (columns->threads->len < columns->limit && g_ptr_array_find(columns->list->threads, thread, NULL) &&
        !g_ptr_array_find(columns->threads, thread, NULL))
        g_ptr_array_add(columns->threads, (void *)thread);
}

static int compare_ids(const void *left, const void *right) {
    return (*(ModelThread *const *)left)->id < (*(ModelThread *const *)right)->id ? -1 : 1;
}

/* The running thread, the one that was asked for, the pinned, the deadlocked, those that have run lately, and
 * then the oldest. */
GPtrArray *threads_for_columns(const Scene *scene, const ThreadList *list, uint32_t limit) {
    const Columns *columns = &(Columns){list, g_ptr_array_new(), limit};
    const Schedule *schedule = &scene->model->schedule;
    const ModelThread *const *all = (const ModelThread *const *)list->threads->pdata;
    offer(columns, scene->thread);
    offer(columns, model_thread(scene->model, scene->view->questions.thread));
    for (uint32_t i = 0; i < list->threads->len; i++)
        if (view_is_unfolded(scene->view, pin_key(all[i]))) offer(columns, all[i]);
    for (uint32_t i = 0; i < list->threads->len; i++)
        if (list->standings[all[i]->id] == STANDING_DEADLOCKED) offer(columns, all[i]);
    for (uint32_t i = schedule->slices->len; i > 0; i--)
        offer(columns, model_thread(scene->model, schedule_slice(schedule, i - 1)->thread));
    for (uint32_t i = 0; i < list->threads->len; i++) offer(columns, all[i]);
    g_ptr_array_sort(columns->threads, compare_ids);
    return columns->threads;
}

/* ---- The roster ---- */

static void draw_roster_row(Scene *scene, Rect row, const Columns *columns, const ModelThread *thread) {
    const Theme *theme = scene->theme;
    Standing standing = columns->list->standings[thread->id];
    Tone tone = standing_tone(theme, standing);
    bool is_pinned = view_is_unfolded(scene->view, pin_key(thread));
    draw_begin(scene->list, (Group){.key = key_of("roster", thread->id), .rect = row});
    if (g_ptr_array_find(columns->threads, thread, NULL))
        draw_box(scene->list, rect_inset(row, 0, 1), is_pinned ? outlined(tone, 6) : filled(tone.wash, 6));
    scene_on_click(scene, row, (Action){.kind = ACTION_UNFOLD, .subject = pin_key(thread)});
    if (scene_is_pointed_at(scene, row))
        scene_help(
            scene, row, thread->name,
            format(scene, "%s %s", describe_standing(scene, columns->list, thread),
                   is_pinned ? _("Click to let it lose its column.") : _("Click to keep it in a column.")));
    draw_box(scene->list, rect_around(rect_center(cut_left(&row, 18)), 8, 8), filled(tone.ink, 4));
    if (model_can_choose(scene->model, thread)) {
        take_choice_button(scene, &row, thread, _("Run"));
    } else {
        cut_right(&row, 5);
        take_right(scene, &row, sans(11.5F), tone.ink, standing_name(standing));
    }
    put_thread_name(scene, row, ALIGN_LEFT, medium(12.5F), theme->text, thread->name);
    draw_end(scene->list);
}

static void draw_roster(Scene *scene, Rect area, const Columns *columns) {
    const GPtrArray *threads = columns->list->threads;
    unsigned running = 0;
    g_ptr_array_find((GPtrArray *)threads, scene->thread, &running);
    RowRange rows = rows_begin(scene, area, PANE_THREADS, ROSTER_ROW_HEIGHT, threads->len, running);
    for (size_t i = rows.first; i < rows.end; i++)
        draw_roster_row(scene, row_at(rows.content, ROSTER_ROW_HEIGHT, i), columns, threads->pdata[i]);
    scroll_end(scene);
}

/* ---- The panel ---- */

static void take_system_switch(Scene *scene, Rect *row, const ThreadList *list) {
    if (list->system_count == 0) return;
    const char *label = view_is_unfolded(scene->view, SYSTEM_THREADS_KEY)
                            ? _("fold the JDK's own")
                            : format(scene, _("+ %u of the JDK's own"), list->system_count);
    Rect rect = take_right(scene, row, medium(12.5F), scene->theme->accent.ink, label);
    scene_on_click(scene, rect, (Action){.kind = ACTION_UNFOLD, .subject = SYSTEM_THREADS_KEY});
    scene_help(
        scene, rect, _("The JDK's own threads"),
        _("Daemon threads that queue references, run finalizers and clean up. They wait nearly all the "
          "time. Click to show or fold them."));
}

static void draw_counts(Scene *scene, Rect row, const ThreadList *list) {
    uint32_t counts[STANDING_COUNT] = {0};
    for (uint32_t i = 0; i < list->threads->len; i++)
        counts[list->standings[((const ModelThread *)list->threads->pdata[i])->id]]++;
    for (Standing standing = 0; standing < STANDING_COUNT; standing++) {
        const char *text =
            format(scene, "%s %s", format_count(scene, counts[standing]), standing_name(standing));
        if (counts[standing] == 0 || row.width < measure(scene, sans(12.5F), text) + 20) continue;
        draw_box(scene->list, rect_around(rect_center(cut_left(&row, 18)), 8, 8),
                 filled(standing_tone(scene->theme, standing).ink, 4));
        take_left(scene, &row, sans(12.5F), scene->theme->muted, text);
    }
}

static uint32_t columns_within(float width) {
    return MAX(1, (uint32_t)((width + COLUMN_GAP) / (LEAST_COLUMN_WIDTH + COLUMN_GAP)));
}

static void draw_columns(Scene *scene, Rect rest, const ThreadList *list) {
    bool has_roster = list->threads->len > columns_within(rest.width);
    Rect roster = has_roster ? cut_right(&rest, MIN(ROSTER_WIDTH, rest.width * 0.45F)) : (Rect){0};
    if (has_roster) cut_right(&rest, COLUMN_GAP);
    g_autoptr(GPtrArray) threads = threads_for_columns(scene, list, columns_within(rest.width));
    if (has_roster) draw_roster(scene, roster, &(Columns){list, .threads = threads});

    float width =
        MIN(MOST_COLUMN_WIDTH, floorf((rest.width + COLUMN_GAP) / (float)threads->len - COLUMN_GAP));
    for (uint32_t i = 0; i < threads->len; i++) {
        draw_thread_column(scene, cut_left(&rest, width), list, threads->pdata[i]);
        cut_left(&rest, COLUMN_GAP);
    }
    if (threads->len == 1 && rest.width > LEAST_COLUMN_WIDTH && scene->model->phase != MODEL_ENDED)
        put_hint(scene, rest, _("Each thread that the program starts appears here."));
}

void threads_panel(Scene *scene, Rect area, const ThreadList *list) {
    Panel panel =
        panel_begin(scene, area, "threads", _("Threads"),
                    _("Each thread has its own program counter and stacks, and shares the heap. Here "
                      "they take turns, as they would on a single core."));
    take_view_buttons(scene, &panel.header);
    take_system_switch(scene, &panel.header, list);
    draw_counts(scene, panel.header, list);
    if (list->threads->len)
        draw_columns(scene, panel.inside, list);
    else
        put_hint(scene, panel.inside,
                 scene->model->phase == MODEL_ENDED ? _("All of the program's threads have ended.")
                                                    : _("The program's threads appear here."));
    draw_end(scene->list);
}
