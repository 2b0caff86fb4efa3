/* What is private to the current thread: its program counter, JVM stack and native method stack. Frames near
 * the top get the most room, and the middle of a deep stack is folded. */
#include "ui/panels/panels.h"
#include "ui/widgets/frame_card.h"

#define FRAME_GAP 7.0F
#define LABEL_HEIGHT 28.0F
#define NATIVE_HEIGHT 30.0F

enum { LEAST_ENTRIES = 2, FEW_FRAMES = 3, MOST_NATIVES = 2, NATIVE_SEARCH_DEPTH = 200 };

typedef enum { ENTRY_FRAME, ENTRY_LIBRARY, ENTRY_FOLD } EntryKind;

/* One box of the stack. It stands for `count` frames, from that of its card upwards. */
typedef struct {
    EntryKind kind;
    FrameCard card;
    uint32_t count;
    float height;
} Entry;

typedef struct {
    GArray *entries; /* from the top */
    float width, size;
    bool is_tight;
    FrameDetail top_detail;
} Stack;

/* ---- Choosing what to show ---- */

static Entry *entry_at(const Stack *stack, size_t index) {
    return &g_array_index(stack->entries, Entry, index);
}

static float stack_height(const Stack *stack) {
    float height = -FRAME_GAP;
    for (size_t i = 0; i < stack->entries->len; i++) height += entry_at(stack, i)->height + FRAME_GAP;
    return height;
}

static void set_detail(const Scene *scene, const Stack *stack, Entry *entry, FrameDetail detail) {
    entry->card.detail = detail;
    entry->height = frame_card_height(scene, entry->card, stack->width);
}

static void add_entry(const Scene *scene, Stack *stack, EntryKind kind, const ModelFrame *frame,
                      uint32_t count) {
    Entry entry = {
        kind, {frame, FRAME_TITLE, stack->size, stack->is_tight}, count, FRAME_TITLE_HEIGHT * stack->size};
    if (kind == ENTRY_FRAME && frame == scene->frame) set_detail(scene, stack, &entry, stack->top_detail);
    g_array_append_val(stack->entries, entry);
}

/* Lists `most` entries from the top, and then the bottom frame, with a fold for what lies between. */
static void list_entries(const Scene *scene, Stack *stack, uint32_t most) {
    const ModelThread *thread = scene->thread;
    g_array_set_size(stack->entries, 0);
    for (uint32_t depth = thread->depth; depth > 0;) {
        if (stack->entries->len >= most && depth > 2) {
            add_entry(scene, stack, ENTRY_FOLD, &thread->frames[1], depth - 1);
            depth = 1;
        }
        const ModelFrame *base = model_folded_base(thread, &thread->frames[depth - 1]);
        uint32_t count = depth - base->depth;
        if (count > 1 || !model_frame_is_native(base))
            add_entry(scene, stack, base->is_stepped ? ENTRY_FRAME : ENTRY_LIBRARY, base, count);
        depth = base->depth;
    }
}

/* From the top down, each frame that has the room for it. */
static void raise_details(const Scene *scene, Stack *stack, FrameDetail detail, float room) {
    float spare = room - stack_height(stack);
    for (size_t i = 0; i < stack->entries->len; i++) {
        Entry *entry = entry_at(stack, i), raised = *entry;
        if (entry->kind != ENTRY_FRAME || entry->card.detail + 1 != detail) continue;
        set_detail(scene, stack, &raised, detail);
        if (raised.height - entry->height > spare) continue;
        spare -= raised.height - entry->height;
        *entry = raised;
    }
}

static bool is_opened(const Scene *scene, const Entry *entry) {
    return entry->kind == ENTRY_FRAME && view_is_unfolded(scene->view, frame_key(scene, entry->card.frame));
}

/* The frames that the user has opened do not decide which are listed, or a click could fold one away. */
static void plan_stack(const Scene *scene, Stack *stack, float room) {
    uint32_t most = LEAST_ENTRIES + (uint32_t)(room / (FRAME_TITLE_HEIGHT * stack->size + FRAME_GAP));
    list_entries(scene, stack, most);
    while (stack_height(stack) > room && most > LEAST_ENTRIES) list_entries(scene, stack, --most);
    if (scene->view->extra_frames) list_entries(scene, stack, most + scene->view->extra_frames);
    for (size_t i = 0; i < stack->entries->len; i++)
        if (is_opened(scene, entry_at(stack, i))) set_detail(scene, stack, entry_at(stack, i), FRAME_WHOLE);
    for (FrameDetail detail = FRAME_LOCALS; detail <= FRAME_WHOLE; detail++)
        raise_details(scene, stack, detail, room);
}

/* ---- The JVM stack ---- */

static const char *count_frames(Scene *scene, uint32_t count) {
    return format(scene, ngettext("%s frame", "%s frames", count), format_count(scene, count));
}

/* A frame of which only the name is shown. */
static void draw_named_frame(Scene *scene, Rect rect, const ModelFrame *frame, const char *note,
                             const char *help) {
    const Theme *theme = scene->theme;
    const char *name = keep(scene, spell_frame(scene->thread, frame));
    bool is_running = model_folded_base(scene->thread, model_top_frame(scene->thread)) == frame ||
                      frame == model_top_frame(scene->thread);
    draw_begin(scene->list, (Group){.key = key_with(frame_key(scene, frame), g_str_hash(help)),
                                    .rect = rect,
                                    .entrance = {0, -rect.height}});
    draw_box(scene->list, rect,
             is_running ? outlined((Tone){theme->accent.ink, theme->panel}, 9)
                        : bordered(theme->panel, theme->border, 9));
    scene_help(scene, rect, name, help);
    Rect row = rect_inset(rect, 12, 0);
    name = name_within(scene, name, mono(11.5F), row.width);
    take_left(scene, &row, fitting(scene, mono(13.5F), 11.5F, name, row.width), theme->text, name);
    put_note(scene, row, sans(12.5F), theme->muted, note);
    draw_end(scene->list);
}

static void draw_fold(Scene *scene, Rect rect, const Entry *entry) {
    const char *text = format(scene, ngettext("%s more frame", "%s more frames", entry->count),
                              format_count(scene, entry->count));
    draw_begin(scene->list, (Group){.key = key_of("folded frames", 0), .rect = rect});
    draw_box(scene->list, rect, dashed((Color){0}, scene->theme->garbage.ink, 9));
    put_text(scene, rect, ALIGN_CENTER, medium(13), scene->theme->muted, text);
    draw_end(scene->list);
    scene_on_click(scene, rect, (Action){.kind = ACTION_MORE_FRAMES});
    scene_help(scene, rect, text, _("The middle of a deep stack is folded. Click to see more of it."));
}

static void draw_entry(Scene *scene, Rect rect, const Entry *entry) {
    switch (entry->kind) {
    case ENTRY_FRAME: draw_frame_card(scene, rect, entry->card); break;
    case ENTRY_FOLD: draw_fold(scene, rect, entry); break;
    case ENTRY_LIBRARY:
        draw_named_frame(
            scene, rect, entry->card.frame,
            entry->count > 1 ? count_frames(scene, entry->count) : _("library"),
            _("The JDK's own code runs here. It is folded into one frame and one step, unless you "
              "switch on \"Into library\"."));
        break;
    }
}

/* When the top frame is taller than the panel, its operand stack matters most. A frame that has just been
 * opened matters more. */
static Scrolling follow_frames(const Scene *scene, const Stack *stack, float room) {
    Scrolling scrolling = {.pane = PANE_STACK, .height = stack_height(stack)};
    const Entry *top = entry_at(stack, 0);
    if (top->kind == ENTRY_FRAME) {
        float end = frame_card_operands_end(scene, top->card, stack->width);
        scrolling.context = MAX(0, end - room);
        scrolling.focus = (Span){scrolling.context, scrolling.context};
    }
    float y = 0;
    for (size_t i = 0; i < stack->entries->len; y += entry_at(stack, i++)->height + FRAME_GAP) {
        const Entry *entry = entry_at(stack, i);
        if (!is_opened(scene, entry) || frame_key(scene, entry->card.frame) != scene->view->just_unfolded)
            continue;
        scrolling.context = clamp(y + entry->height - room, 0, y);
        scrolling.focus = (Span){y, y};
    }
    return scrolling;
}

/* On a slide the top frame shares the room with the others, as far as what is pointed at allows. */
static FrameDetail least_top_detail(const Scene *scene) {
    if (!is_projected(scene) || scene_wants(scene, landmark_key("dynamic-link")) ||
        scene_wants(scene, landmark_key("return-address")))
        return FRAME_WHOLE;
    bool is_about_all =
        scene_wants(scene, landmark_key("stack")) && !scene_wants(scene, landmark_key("operands"));
    return is_about_all && scene->thread && scene->thread->depth > FEW_FRAMES ? FRAME_LOCALS : FRAME_SLOTS;
}

static void draw_stack(Scene *scene, Rect area, float size) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    Stack stack = {entries, area.width, size, area.height < 440, least_top_detail(scene)};
    if (scene->thread) plan_stack(scene, &stack, area.height);
    if (entries->len == 0) {
        draw_box(scene->list, area, dashed((Color){0}, scene->theme->border, 9));
        put_hint(scene, area, _("Each call pushes a frame here."));
        return;
    }
    Rect rest = scroll_begin(scene, area, follow_frames(scene, &stack, area.height));
    for (size_t i = 0; i < entries->len; i++) {
        Rect rect = cut_top(&rest, entry_at(&stack, i)->height);
        cut_top(&rest, FRAME_GAP);
        if (scene_shows(scene, rect)) draw_entry(scene, rect, entry_at(&stack, i));
    }
    scroll_end(scene);
}

/* ---- The rest ---- */

static void draw_label(Scene *scene, Rect row, const char *label, const char *note, const char *help) {
    row = rect_inset(row, 2, 0);
    cut_top(&row, 4);
    draw_begin(scene->list, (Group){.key = key_of(label, 0), .rect = row});
    scene_help(scene, take_left(scene, &row, bold(13), scene->theme->muted, label), label, help);
    put_note(scene, row, sans(13), scene->theme->muted, note);
    draw_end(scene->list);
}

static void draw_program_counter(Scene *scene, Rect rect, float size) {
    Tone tone = scene->theme->accent;
    const ModelFrame *top = scene->thread ? model_top_frame(scene->thread) : NULL;
    bool is_defined = top && !model_frame_is_native(top);
    draw_begin(scene->list, (Group){.key = key_of("program counter", 0), .rect = rect});
    draw_box(scene->list, rect, filled(tone.wash, 8));
    scene_help(scene, rect, _("Program counter"),
               _("The offset of the instruction that this thread is at, within its current method. "
                 "While a native method runs there is no bytecode, so it is undefined."));
    Rect row = rect_inset(rect, 13, 0);
    if (is_defined)
        take_right(scene, &row, mono_bold(20 * size), tone.ink, format(scene, "%u", top->pc));
    else
        take_right(scene, &row, medium(14 * size), tone.ink, top ? _("undefined") : "–");
    take_left(scene, &row, bold(14 * size), tone.ink, _("Program counter"));
    if (is_defined && !top->is_stepped) put_note(scene, row, sans(12.5F), tone.ink, _("in the library"));
    draw_end(scene->list);
}

static void take_native_stack(Scene *scene, Rect *rest, bool is_low) {
    const char *help = _("The frames of native methods, which are machine code and usually written in C or "
                         "C++. The specification keeps them apart; HotSpot puts both kinds on one stack.");
    const ModelFrame *natives[MOST_NATIVES];
    size_t count = 0;
    uint32_t depth = scene->thread ? scene->thread->depth : 0;
    for (uint32_t i = 1; i <= MIN(depth, NATIVE_SEARCH_DEPTH) && count < MOST_NATIVES; i++)
        if (model_frame_is_native(&scene->thread->frames[depth - i]))
            natives[count++] = &scene->thread->frames[depth - i];

    if (!count && is_projected(scene) && !scene_wants(scene, landmark_key("native-stack"))) return;
    Rect box = cut_bottom(rest, NATIVE_HEIGHT * (float)MAX(count, is_low ? 0 : 1));
    name_part(scene, "native-stack",
              (Rect){box.x, box.y - LABEL_HEIGHT, box.width, box.height + LABEL_HEIGHT});
    draw_label(scene, cut_bottom(rest, LABEL_HEIGHT), _("Native method stack"),
               count || !is_low ? "" : _("empty"), help);
    for (size_t i = 0; i < count; i++)
        draw_named_frame(scene, rect_inset(row_at(box, NATIVE_HEIGHT, i), 0, 1), natives[i], _("native"),
                         help);
    if (count || is_low) return;
    draw_begin(scene->list, (Group){.key = key_of("no native", 0), .rect = box});
    draw_box(scene->list, box, dashed((Color){0}, scene->theme->border, 9));
    put_hint(scene, box, _("no native method is running"));
    draw_end(scene->list);
}

void thread_panel(Scene *scene, Rect area, bool is_large) {
    const ModelThread *thread = scene->thread;
    float size = is_large ? 1.2F : 1;
    bool is_low = area.height < 560;
    Rect rest = panel_begin_noted(
        scene, area, "thread", thread ? format(scene, _("Thread %s"), thread->name) : _("Thread"),
        _("Every thread has a program counter and stacks of its own, which no other thread can see."),
        thread && thread->state != THREAD_RUNNABLE ? spell_thread_state(thread->state)
                                                   : _("private to the thread"));
    draw_program_counter(scene, cut_top(&rest, is_low ? 30 : 40 * size), size);
    draw_label(
        scene, cut_top(&rest, LABEL_HEIGHT), _("JVM stack"), count_frames(scene, thread ? thread->depth : 0),
        _("One frame for each call that has not returned yet, the newest on top. -Xss limits its size, and "
          "going beyond that throws StackOverflowError."));
    take_native_stack(scene, &rest, is_low);
    name_part(scene, "stack", rest);
    draw_stack(scene, rest, size);
    draw_end(scene->list);
}
