/* Main memory and what each thread sees, side by side: a row for each shared variable, and a card for each
 * thread with its store buffer and its operand stack at the foot. Values travel between them. */
#include "model/threads/memory_phrases.h"
#include "ui/views/threads/threads_view.h"
#include "ui/widgets/value_cell.h"

#define CARD_GAP 6.0F
#define HEAD_HEIGHT 30.0F
#define LEAST_ROW_HEIGHT 26.0F
#define TWO_LINE_HEIGHT 35.0F
#define MOST_ROW_HEIGHT 72.0F
#define OPERANDS_HEIGHT 40.0F
#define STORE_HEIGHT 27.0F
#define LEAST_CARD_WIDTH 50.0F
#define MOST_CARD_WIDTH 330.0F
#define CHOICE_WIDTH 200.0F
#define NARROW_WIDTH 400.0F
#define ROOMY_CARD_WIDTH 110.0F

enum { MOST_STORE_ROWS = 3, MOST_CHIPS = 4 };

typedef struct {
    Scene *scene;
    GArray *variables;
    GPtrArray *threads;
    float main_width, card_width;
    SharedVariable being_read; /* at a `read` step */
} Table;

/* The part of a strip across the whole panel that lies in a thread's card. */
static Rect in_card(const Table *table, Rect strip, uint32_t column) {
    cut_left(&strip, table->main_width + CARD_GAP + (float)column * (table->card_width + CARD_GAP));
    return cut_left(&strip, table->card_width);
}

static float chip_height(Rect row) {
    return MIN(row.height - (row.height < TWO_LINE_HEIGHT ? 3 : 6), 48);
}

/* The fewer the variables, the larger their values. */
static float value_size(Rect row) {
    return clamp(roundf(row.height * 0.42F), 15, 25);
}

static const char *text_of(Scene *scene, const SharedVariable *variable, const Version *version) {
    return keep(scene, spell_value(variable_value(variable, version->value)));
}

/* A group with one of these keys is on show only as long as it holds that value, so a travel to it takes
 * place only in the step that brings the value there. */
static Key value_key(const char *place, const SharedVariable *variable, ThreadId thread,
                     const Version *version) {
    Key key = key_with(key_with(key_of(place, thread), variable->location.object), variable->location.offset);
    return key_with(key, version->value);
}

/* The explanation's values go to the variable and come from it. That is wherever its newest value lies. */
static void mark_as_place(Scene *scene, Rect rect, const SharedVariable *variable) {
    draw_begin(scene->list, (Group){.key = location_key(scene, variable->place), .rect = rect});
    draw_end(scene->list);
}

static void draw_chip(Scene *scene, Rect rect, Key key, Style style, Font font, Color ink, const char *text) {
    draw_begin(scene->list, (Group){.key = key, .rect = rect, .value = text});
    draw_box(scene->list, rect, style);
    put_fitted(scene, rect_inset(rect, rect.width < 60 ? 2 : 6, 0), ALIGN_CENTER, font, 10.5F, ink, text);
    draw_end(scene->list);
}

static const char *describe_origin(Scene *scene, const Version *version) {
    if (!version->site.thread) return _("initial value");
    const char *thread = model_name_of_thread(scene->model, version->site.thread);
    int line = site_line(scene->model, &version->site);
    return line < 0 ? thread : format(scene, _("%s, line %d"), thread, line);
}

/* ---- Main memory ---- */

static void take_modifier(Scene *scene, Rect *row, const SharedVariable *variable) {
    bool is_volatile = variable_is(variable, ACC_VOLATILE);
    if (!is_volatile && !variable_is(variable, ACC_FINAL)) return;
    const char *word = is_volatile ? "volatile" : "final";
    Tone tone = synchronization_tone(scene->theme);
    Rect tag = cut_left(row, measure(scene, bold(11.5F), word) + 12);
    draw_box(scene->list, rect_around(rect_center(tag), tag.width, 16), filled(tone.ink, 8));
    put_text(scene, tag, ALIGN_CENTER, bold(11.5F), scene->theme->panel, word);
    cut_left(row, 5);
    scene_help(scene, tag, word,
               is_volatile
                   ? _("Every read sees the latest write. And all that a thread did before such a write "
                       "happens-before all that another does after reading it.")
                   : _("It is frozen when the constructor ends. A thread that gets the object after that, "
                       "even through a race, sees this value."));
}

static const char *describe_holder(Scene *scene, const SharedVariable *variable) {
    if (variable_is(variable, ACC_STATIC))
        return format(scene, _("static, in %s"), variable->field->owner->short_name);
    return format(scene, "%s %s", format_id(scene, variable->holder->id),
                  keep(scene, spell_object_type(variable->holder)));
}

/* Where room is short, the holder's name gives way to the field's. */
static void draw_name(Scene *scene, Rect rest, const SharedVariable *variable) {
    const Theme *theme = scene->theme;
    const char *name = keep(scene, spell_variable(scene->model, variable)),
               *holder = describe_holder(scene, variable);
    Font font = mono_bold(clamp(value_size(rest) - 3, 14, 20));
    if (scene_is_pointed_at(scene, rest)) scene_help(scene, rest, name, holder);
    Rect below = {0};
    if (rest.height < TWO_LINE_HEIGHT) {
        take_modifier(scene, &rest, variable);
    } else {
        below = rect_around(rect_center(rest), rest.width, font.size + 19);
        rest = cut_top(&below, font.size + 3);
        take_modifier(scene, &below, variable);
    }
    if (strchr(name, '.') && measure(scene, mono_bold(12), name) > rest.width) name = strrchr(name, '.') + 1;
    put_thread_name(scene, rest, ALIGN_LEFT, fitting(scene, font, 12, name, rest.width), theme->text, name);
    if (measure(scene, sans(11.5F), holder) <= below.width)
        put_text(scene, below, ALIGN_LEFT, sans(11.5F), theme->muted, holder);
}

static void draw_in_memory(const Table *table, Rect rest, const SharedVariable *variable) {
    Scene *scene = table->scene;
    const Theme *theme = scene->theme;
    Version version = variable_in_memory(scene->model, variable);
    bool is_touched = scene_touches(scene, variable->place);
    Rect box = cut_right(&rest, clamp(rest.width * 0.37F, 52, 110));
    box = rect_around(rect_center(box), box.width, chip_height(box));
    cut_right(&rest, 4);
    draw_name(scene, rest, variable);
    draw_chip(scene, box, value_key("main", variable, 0, &version),
              is_touched ? outlined(theme->touch, 6) : bordered(theme->panel, theme->border, 6),
              mono_bold(value_size(rest)), is_touched ? theme->touch.ink : theme->text,
              text_of(scene, variable, &version));
    if (!variable_versions(scene->model, variable).items[0].buffer_position)
        mark_as_place(scene, box, variable);
    const ModelObject *target =
        model_object(scene->model, value_object(variable_value(variable, version.value)));
    if (target) object_tooltip(scene, box, target);
}

/* ---- What a thread sees ---- */

static bool is_picking(const Scene *scene) {
    return model_is_at(scene->model, EVENT_READ);
}

static const Version *picked(const Scene *scene) {
    return memory_choice(&scene->model->memory, scene->model->current.read.chosen);
}

static const char *describe_sight(Scene *scene, const SharedVariable *variable, const Versions *seen,
                                  const Version *newest) {
    const char *writer = model_name_of_thread(scene->model, newest->site.thread);
    if (seen->items[0].buffer_position)
        return _("Its own store is still in its buffer. It reads that, though no other thread can.");
    if (seen->count == 1 && seen->items[0].value == newest->value)
        return _("That is the latest value, and it can read no other.");
    const char *write = keep(scene, spell_write(scene->model, variable, newest));
    return newest->buffer_position
               ? format(scene, _("%s's %s is still in the store buffer."), writer, write)
               : format(scene,
                        _("Nothing orders %s's %s before its next read, so that may return any of these."),
                        writer, write);
}

/* The oldest are on the left, and are the ones that stay where room is short. */
static void draw_sight(const Table *table, Rect cell, const SharedVariable *variable,
                       const ModelThread *thread) {
    Scene *scene = table->scene;
    const Theme *theme = scene->theme;
    Versions seen = variable_seen_by(scene->model, variable, thread->id);
    Version newest = variable_versions(scene->model, variable).items[0];
    bool is_reading =
        is_picking(scene) && thread == scene->thread && variable_is_same(variable, &table->being_read);
    if (scene_is_pointed_at(scene, cell))
        scene_help(scene, cell,
                   format(scene, _("%s sees %s"), thread->name, keep(scene, spell_versions(variable, &seen))),
                   describe_sight(scene, variable, &seen, &newest));
    Rect rest = rect_around(rect_center(cell), cell.width - (cell.width < ROOMY_CARD_WIDTH ? 6 : 12),
                            chip_height(cell));
    float joint = rest.width < 120 ? 3 : measure(scene, sans(12), _("or")) + 8;
    uint32_t count =
        MIN(MIN(seen.count, MOST_CHIPS), MAX(1, (uint32_t)((rest.width + joint) / (38 + joint))));
    float width = MIN(110, (rest.width + joint) / (float)count - joint);
    rest = rect_around(rect_center(rest), (float)count * (width + joint) - joint, rest.height);
    bool is_stacked = count == 1 && seen.count > 1 && cell.height >= 2 * LEAST_ROW_HEIGHT;
    if (is_stacked) {
        count = 2;
        rest = rect_around(rect_center(rest), rest.width, cell.height - 4);
        cell.height = rest.height / 2;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Version *version = &seen.items[i && i + 1 == count ? 0 : seen.count - 1 - i];
        bool is_stale = version->value != newest.value && !version->buffer_position;
        Tone tone = version->buffer_position ? buffer_tone(theme)
                    : is_stale               ? theme->error
                                             : (Tone){theme->text, {0}};
        Style style = is_stale         ? dashed(tone.wash, tone.ink, 6)
                      : seen.count > 1 ? bordered(theme->panel, theme->border, 6)
                                       : filled(tone.wash, 6);
        if (is_reading && !scene->is_question_open && version->value == picked(scene)->value) {
            style = outlined(is_stale ? tone : theme->touch, 6);
            style.stroke_width = 3;
        }
        if (i && !is_stacked) {
            Rect between = cut_left(&rest, joint);
            if (joint > 3)
                put_text(scene, between, ALIGN_CENTER, sans(12), theme->muted,
                         count < seen.count && i + 1 == count ? "…" : _("or"));
        }
        if (count == 1 && seen.count > 1) /* the others lie behind it */
            draw_box(scene->list, rect_moved(rest, (Position){2, -2}),
                     bordered(theme->panel, theme->muted, 6));
        Key key =
            value_key(seen.count > 1 || is_stale ? "possible" : "certain", variable, thread->id, version);
        Rect chip = is_stacked ? rect_inset(cut_top(&rest, cell.height), 0, 1) : cut_left(&rest, width);
        draw_chip(scene, chip, key, style, mono(value_size(cell)), tone.ink,
                  text_of(scene, variable, version));
    }
    if (seen.count > 1)
        draw_travel(scene->list, (Travel){value_key("main", variable, 0, &newest),
                                          value_key("certain", variable, thread->id, &newest), NULL});
}

static void draw_rows(const Table *table, Rect area) {
    Scene *scene = table->scene;
    const ModelMemory *memory = &scene->model->memory;
    uint32_t count = table->variables->len, focus = 0;
    const ActionEvent *last = memory->actions->len ? memory_action(memory, memory->actions->len - 1) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        const SharedVariable *variable = &g_array_index(table->variables, SharedVariable, i);
        bool is_touched = scene_touches(scene, variable->place);
        if (is_touched ||
            (last && last->object == variable->location.object && last->offset == variable->location.offset))
            focus = i;
        if (is_touched) break;
    }
    float height = clamp(floorf(area.height / (float)count), LEAST_ROW_HEIGHT, MOST_ROW_HEIGHT);
    RowRange rows = rows_begin(scene, area, PANE_MEMORY, height, count, focus);
    for (size_t i = rows.first; i < rows.end; i++) {
        const SharedVariable *variable = &g_array_index(table->variables, SharedVariable, i);
        Rect row = row_at(rows.content, height, i);
        Key key = key_with(key_of("shared variable", variable->location.object), variable->location.offset);
        draw_begin(scene->list, (Group){.key = key, .rect = row});
        draw_in_memory(table, rect_inset((Rect){row.x, row.y, table->main_width, height}, 9, 0), variable);
        for (uint32_t column = 0; column < table->threads->len; column++)
            draw_sight(table, in_card(table, row, column), variable, table->threads->pdata[column]);
        draw_end(scene->list);
    }
    scroll_end(scene);
}

/* ---- The feet of the cards ---- */

static void put_foot_label(const Table *table, Rect strip, const char *label, const char *help) {
    Rect room = rect_inset(cut_left(&strip, table->main_width), 4, 0);
    Rect rect =
        put_fitted(table->scene, room, ALIGN_RIGHT, medium(13.5F), 11, table->scene->theme->muted, label);
    scene_help(table->scene, rect, label, help);
}

static void draw_store(const Table *table, Rect rect, const BufferedStore *store) {
    Scene *scene = table->scene;
    const SharedVariable *variable = &store->variable;
    const char *value = text_of(scene, variable, &store->version),
               *name = keep(scene, spell_variable(scene->model, variable));
    const char *whole = format(scene, "%s = %s", name, value), *dot = strrchr(name, '.');
    const char *text =
        dot && measure(scene, mono(12), whole) > rect.width - 6 ? whole + (dot + 1 - name) : whole;
    if (measure(scene, mono(10.5F), text) > rect.width - 6) text = value;
    Tone tone = buffer_tone(scene->theme);
    Key key = key_with(key_of("buffered", store->version.site.thread), store->version.buffer_position);
    draw_chip(scene, rect, key, outlined(tone, 6), mono_bold(14.5F), tone.ink, text);
    scene_help(scene, rect, whole,
               _("It waits here until the buffer drains, oldest first. A volatile write, a lock or an atomic "
                 "operation drains all of it."));
    if (variable->place.kind &&
        variable_versions(scene->model, variable).items[0].buffer_position == store->version.buffer_position)
        mark_as_place(scene, rect, variable);
    if (variable_in_memory(scene->model, variable).value != store->version.value)
        draw_travel(scene->list, (Travel){key, value_key("main", variable, 0, &store->version), value});
}

/* The oldest is on top, next to memory. Where not all fit, the newest do. */
static void draw_store_buffer(const Table *table, Rect box, const ModelThread *thread) {
    Scene *scene = table->scene;
    const Theme *theme = scene->theme;
    g_autoptr(GArray) stores = model_store_buffer(scene->model, thread->id);
    draw_box(scene->list, box, dashed((Color){0}, color_fade(buffer_tone(theme).ink, 0.6F), 7));
    if (!stores->len)
        put_fitted(scene, rect_inset(box, 3, 0), ALIGN_CENTER, sans(12.5F), 10.5F, theme->muted, _("empty"));
    Rect rest = rect_inset(box, 3, 2);
    uint32_t room = MAX(1, (uint32_t)(rest.height / STORE_HEIGHT + 0.1F)), first = 0;
    if (stores->len > room) {
        first = stores->len - room;
        put_fitted(scene, cut_left(&rest, 22), ALIGN_CENTER, medium(12.5F), 10, theme->muted,
                   format(scene, "+%u", first));
    }
    for (uint32_t i = first; i < stores->len; i++)
        draw_store(table, rect_inset(cut_top(&rest, STORE_HEIGHT), 0, 1),
                   &g_array_index(stores, BufferedStore, i));
}

static void draw_store_buffers(const Table *table, Rect strip) {
    name_part(table->scene, "store-buffers", strip);
    put_foot_label(table, strip, _("Store buffer"),
                   _("A processor does not wait for a store to reach memory. It queues the store and goes "
                     "on, so its later reads can overtake it."));
    for (uint32_t column = 0; column < table->threads->len; column++)
        draw_store_buffer(
            table, rect_inset(in_card(table, strip, column), table->card_width < ROOMY_CARD_WIDTH ? 2 : 6, 1),
            table->threads->pdata[column]);
}

static void draw_operand_stacks(const Table *table, Rect strip) {
    put_foot_label(table, strip, _("Operand stack"),
                   _("A read brings a value here, and a write takes it from here."));
    for (uint32_t column = 0; column < table->threads->len; column++)
        draw_thread_operands(
            table->scene,
            rect_inset(in_card(table, strip, column), table->card_width < ROOMY_CARD_WIDTH ? 3 : 6, 2),
            table->threads->pdata[column]);
}

/* ---- A read with a choice ---- */

static void draw_choice(const Table *table, Rect rect, uint32_t index) {
    Scene *scene = table->scene;
    const Theme *theme = scene->theme;
    const Version *version = memory_choice(&scene->model->memory, index);
    const char *value = text_of(scene, &table->being_read, version),
               *origin = describe_origin(scene, version);
    bool is_picked = version == picked(scene) && !scene->is_question_open;
    draw_begin(scene->list, (Group){.key = key_of("choice of value", index), .rect = rect});
    draw_box(scene->list, rect,
             is_picked ? filled(theme->touch.ink, 7)
                       : outlined((Tone){theme->touch.ink,
                                         scene_is_pointed_at(scene, rect) ? theme->touch.wash : theme->panel},
                                  7));
    Rect rest = rect_inset(rect, 8, 0);
    Color ink = is_picked ? theme->panel : theme->touch.ink;
    if (measure(scene, mono_bold(17), value) + measure(scene, sans(12.5F), origin) + 10 <= rest.width)
        take_right(scene, &rest, sans(12.5F), ink, origin);
    put_fitted(scene, rest, ALIGN_CENTER, mono_bold(17), 10.5F, ink, value);
    draw_end(scene->list);
    if (!scene->subject->is_recording)
        scene_on_click(scene, rect, (Action){.kind = ACTION_CHOOSE, .subject = index + 1});
    if (scene_is_pointed_at(scene, rect) && !scene->is_question_open)
        scene_help(scene, rect, format(scene, "%s: %s", value, origin),
                   keep(scene, spell_reason_for_read(scene->model, index)));
}

/* In place of the operand stacks. If not all fit, the picked one does. */
static void draw_choices(const Table *table, Rect strip) {
    Scene *scene = table->scene;
    uint32_t count = scene->model->memory.choices->len, chosen = scene->model->current.read.chosen;
    name_part(scene, "choices", strip);
    draw_box(scene->list, strip, filled(scene->theme->touch.wash, 9));
    strip = rect_inset(strip, 10, 3);
    bool is_fixed = scene->subject->is_recording || scene->view->slide || scene->view->is_film;
    const char *label =
        format(scene, is_fixed ? _("%s may read") : _("Pick what %s reads"), scene->thread->name);
    Rect room = cut_left(&strip, MIN(strip.width * 0.4F, measure(scene, bold(15), label) + 12));
    scene_help(scene, put_fitted(scene, room, ALIGN_LEFT, bold(15), 11, scene->theme->touch.ink, label),
               _("A read with a choice"),
               _("The memory model allows each of these values. Click one, or press N for the next, and the "
                 "run goes on from there."));
    uint32_t shown = MIN(count, MAX(1, (uint32_t)(strip.width / 40))),
             first = chosen < shown ? 0 : chosen + 1 - shown;
    float width = MIN(CHOICE_WIDTH, (strip.width + CARD_GAP) / (float)shown - CARD_GAP);
    for (uint32_t i = first + shown; i-- > first;) {
        draw_choice(table, cut_left(&strip, width), i);
        cut_left(&strip, CARD_GAP);
    }
}

/* A read inside the library has no slot that is on show. */
static void send_picked_value(const Table *table) {
    Scene *scene = table->scene;
    const ModelFrame *frame = model_top_frame(scene->thread);
    if (frame != scene->frame || !scene->code) return;
    Bytecode instruction = model_frame_instruction(frame);
    uint32_t slot =
        frame->operand_count - bytecode_stack_use(frame->method->owner->file, &instruction).popped_slots;
    Key from = value_key("possible", &table->being_read, scene->thread->id, picked(scene));
    if (!draw_list_find(scene->list, from))
        from = key_of("choice of value", scene->model->current.read.chosen);
    Location to = {LOCATION_OPERAND, frame->depth, .index = slot};
    draw_travel(scene->list,
                (Travel){from, location_key(scene, to), text_of(scene, &table->being_read, picked(scene))});
}

/* ---- The panel ---- */

static void draw_card(const Table *table, Rect card, const ThreadList *list, const ModelThread *thread) {
    Scene *scene = table->scene;
    const Theme *theme = scene->theme;
    Standing standing = list->standings[thread->id];
    bool is_running = standing == STANDING_RUNNING;
    draw_begin(scene->list, (Group){.key = key_of("thread", thread->id), .rect = card});
    draw_box(scene->list, card,
             outlined((Tone){is_running ? theme->accent.ink : theme->border, theme->panel}, 9));
    Rect head = rect_inset(cut_top(&card, HEAD_HEIGHT), card.width < ROOMY_CARD_WIDTH ? 3 : 8, 0);
    if (scene_is_pointed_at(scene, head))
        scene_help(scene, head, thread->name, describe_standing(scene, list, thread));
    float spare = head.width - measure(scene, bold(15), thread->name);
    if (!model_can_choose(scene->model, thread) || scene->view->slide) {
        if (spare > measure(scene, sans(12), standing_name(standing)) + 8)
            take_right(scene, &head, sans(12), standing_tone(theme, standing).ink, standing_name(standing));
    } else if (head.width >= ROOMY_CARD_WIDTH - 16) {
        take_choice_button(scene, &head, thread, _("Run"));
    } else {
        scene_on_click(scene, head, (Action){.kind = ACTION_CHOOSE, .subject = thread->id});
    }
    put_thread_name(scene, head, ALIGN_LEFT, fitting(scene, bold(15), 11.5F, thread->name, head.width),
                    is_running ? theme->accent.ink : theme->text, thread->name);
    draw_end(scene->list);
}

static void draw_main_card(Scene *scene, Rect card) {
    const Theme *theme = scene->theme;
    draw_begin(scene->list, (Group){.key = key_of("main memory", 0), .rect = card});
    draw_box(scene->list, card, bordered(theme->inset, theme->border, 9));
    Rect head = rect_inset(cut_top(&card, HEAD_HEIGHT), 9, 0);
    scene_help(scene, put_text(scene, head, ALIGN_LEFT, bold(15), theme->text, _("Main memory")),
               _("Main memory"),
               scene->model->memory.state.model == MEMORY_JAVA
                   ? _("The value that was written last. The language does not say where an older one "
                       "lingers: it may be in a register, or the compiler has moved the access.")
                   : _("The heap, with the static fields: what all processors share."));
    draw_end(scene->list);
}

static float store_buffers_height(const Table *table, float room) {
    if (table->scene->model->memory.state.model != MEMORY_X86) return 0;
    float spare = room - (TWO_LINE_HEIGHT + 15) * (float)table->variables->len;
    return STORE_HEIGHT * clamp(floorf(spare / STORE_HEIGHT), 1, MOST_STORE_ROWS) + 6;
}

static void draw_table(Table *table, Rect rest, const ThreadList *list) {
    Scene *scene = table->scene;
    float count = (float)table->threads->len;
    if (count)
        table->card_width = MIN(MOST_CARD_WIDTH, floorf((rest.width - table->main_width) / count - CARD_GAP));
    Rect cards = rest, foot = cut_bottom(&rest, count ? OPERANDS_HEIGHT : 0);
    if (is_picking(scene)) cut_bottom(&cards, OPERANDS_HEIGHT);
    cut_bottom(&rest, is_picking(scene) ? 0 : 3);
    Rect buffers = cut_bottom(&rest, count ? store_buffers_height(table, rest.height - HEAD_HEIGHT) : 0);
    draw_main_card(scene, (Rect){rest.x, rest.y, table->main_width, rest.height});
    for (uint32_t column = 0; column < table->threads->len; column++)
        draw_card(table, in_card(table, cards, column), list, table->threads->pdata[column]);
    cut_top(&rest, HEAD_HEIGHT);
    if (table->variables->len)
        draw_rows(table, rest);
    else
        put_hint(scene, cut_left(&rest, table->main_width),
                 _("Static variables, and the fields that threads touch, appear here."));
    if (buffers.height > 0) draw_store_buffers(table, buffers);
    if (is_picking(scene)) {
        cut_top(&foot, 5);
        draw_choices(table, foot);
        send_picked_value(table);
    } else if (count) {
        draw_operand_stacks(table, foot);
    }
}

static void take_model_switch(Scene *scene, Rect *row) {
    MemoryModelId current = scene->model->memory.state.model;
    bool is_fixed = !scene_has_buttons(scene) || scene->subject->is_recording || scene->view->is_film;
    for (MemoryModelId model = MEMORY_MODEL_COUNT; model-- > 0;) {
        const char *name = memory_model_name(model);
        if (is_fixed && model != current) continue;
        Rect rect = is_fixed ? take_right(scene, row, mono(13), scene->theme->muted,
                                          format(scene, "--memory %s", name))
                             : rect_inset(cut_right(row, measure(scene, medium(12.5F), name) + 18), 0,
                                          (row->height - 24) / 2);
        if (!is_fixed)
            button(scene, rect, name, model == current ? BUTTON_CHOSEN : BUTTON_QUIET,
                   (Action){.kind = ACTION_MEMORY_MODEL, .subject = model});
        scene_help(
            scene, rect,
            format(scene, is_fixed || model == current ? "--memory %s" : _("Restart with --memory %s"), name),
            memory_model_help(model));
    }
}

void memory_panel(Scene *scene, Rect area, const ThreadList *list) {
    Panel panel = panel_begin(scene, area, "memory", _("What each thread sees"),
                              _("A row for each shared variable: its value in main memory, and what a read "
                                "by each thread could return. A red value is stale."));
    take_view_buttons(scene, &panel.header);
    Rect inside = panel.inside;
    bool is_narrow = inside.width < NARROW_WIDTH;
    if (is_narrow && scene_has_buttons(scene)) panel.header = cut_top(&inside, HEAD_HEIGHT);
    take_model_switch(scene, &panel.header);
    float main_width =
        clamp(roundf(inside.width * (list->threads->len > 3 ? 0.28F : 0.35F)), is_narrow ? 128 : 172, 330);
    g_autoptr(GArray) variables = model_shared_variables(scene->model);
    g_autoptr(GPtrArray) threads = threads_for_columns(
        scene, list, MAX(1, (uint32_t)(MAX(0, inside.width - main_width) / (LEAST_CARD_WIDTH + CARD_GAP))));
    if (threads->len < list->threads->len)
        put_note(scene, panel.header, sans(12.5F), scene->theme->muted,
                 format(scene, _("%u of %u threads"), threads->len, list->threads->len));
    Table table = {scene, variables, threads, .main_width = main_width};
    if (is_picking(scene)) table.being_read = shared_variable_being_read(scene->model);
    draw_table(&table, inside, list);
    draw_end(scene->list);
}
