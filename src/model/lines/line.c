/* Runs the line once more on terms in place of values, along the path that the program has really taken. */
#include "classfile/modified_utf8.h"
#include "model/code/versions.h"
#include "model/debugger/breakpoints.h"
#include "model/heap/changes.h"
#include "model/lines/branches.h"

#include "model/lines/narrator.h"
#include "model/lines/phrases.h"
#include "model/state/spelling.h"

enum { MOST_VALUES = 40, MOST_PLACES = 256 };

/* ---- Lines ---- */

static void clear_value(void *item) {
    LineValue *value = item;
    g_free(value->expression);
    g_free(value->value);
}

Line *line_new(uint64_t step, uint32_t run) {
    Line *line = g_rc_box_new(Line);
    *line = (Line){step,
                   step,
                   run,
                   language_current(),
                   .values = g_array_new(false, false, sizeof(LineValue)),
                   .reads = g_array_new(false, false, sizeof(Location)),
                   .writes = g_array_new(false, false, sizeof(Location))};
    g_array_set_clear_func(line->values, clear_value);
    return line;
}

static void clear_line(void *item) {
    Line *line = item;
    g_free(line->file);
    g_free(line->sentence);
    g_array_unref(line->values);
    g_array_unref(line->reads);
    g_array_unref(line->writes);
    if (line->changes) changes_free(line->changes);
}

Line *line_keep(Line *line) {
    return g_rc_box_acquire(line);
}

void line_release(Line *line) {
    if (line) g_rc_box_release_full(line, clear_line);
}

/* The end of the run, a failure, a collection and a read with a choice have their own explanations, which a
 * line cannot stand in for. */
Explanation *line_explanation(const Line *line, const Model *model) {
    Explanation *explanation = explanation_new(model);
    bool has_ended = model->phase == MODEL_ENDED;
    if (model->collecting.is_active || model_is_at_failure(model) || model_is_at(model, EVENT_READ) ||
        (has_ended ? !line || !line->number : model->phase != MODEL_AT_STEP))
        return explanation;
    GString *sentence = g_string_new(line ? line->sentence : NULL);
    if (has_ended) spell_sentence(sentence, explanation->sentence);
    g_free(explanation->sentence);
    explanation->sentence = g_string_free(sentence, false);
    if (has_ended) return explanation;

    g_free(explanation->badge);
    explanation->badge = !line || line->number < 0 ? g_strdup(_("line"))
                         : line->number            ? g_strdup_printf(_("line %d"), line->number)
                                                   : g_strdup(_("start"));
    explanation->caption = "";
    explanation->throws = line && line->throws;
    g_array_set_size(explanation->transfers, 0);
    g_array_set_size(explanation->touched, 0);
    if (line) g_array_append_vals(explanation->touched, line->writes->data, line->writes->len);
    return explanation;
}

/* ---- Values ---- */

void narrator_evaluate(Narrator *narrator, Term *term, Value value) {
    ObjectId id = value_object(value);
    term->value = value;
    if (!id) return;
    bool is_new = term->kind == TERM_NEW || term->kind == TERM_NEW_ARRAY ||
                  (id >= narrator->first_object && !object_id_is_runtime(id) && term->kind >= TERM_BOXING &&
                   !(term->count && term->operands[0]->kind == TERM_TEMPORARY));
    term->phrase = decompiler_keep(&narrator->decompiler,
                                   (is_new ? phrase_new_value : phrase_value)(narrator->model, value));
    term->brief = decompiler_keep(&narrator->decompiler, phrase_briefly(narrator->model, value));
}

/* Constants say nothing new, and the compiler's own variables are not in the source. */
static bool is_worth_listing(const Term *term) {
    if (term->count && term->operands[0]->kind == TERM_TEMPORARY) return false;
    switch (term->kind) {
    case TERM_LOCAL: return !g_str_equal(term->name, "this");
    case TERM_FIELD: return !name_is_synthetic(term->name) && !g_str_has_prefix(term->name, "System.");
    case TERM_ELEMENT:
        return term->operands[0]->kind != TERM_FIELD || !name_is_synthetic(term->operands[0]->name);
    case TERM_CALL: return term->opcode != OP_invokedynamic;
    default:
        return term->kind == TERM_OPERATOR || term->kind == TERM_CAST || term->kind == TERM_NEW ||
               term->kind == TERM_CONCATENATION;
    }
}

void narrator_list_value(Narrator *narrator, const Term *term) {
    GArray *values = narrator->line->values;
    if (values->len == MOST_VALUES || term->value.type == SLOT_UNSET || !is_worth_listing(term)) return;
    LineValue value = {g_strdup(narrator_spell(narrator, term)),
                       term->brief ? g_strdup(term->brief) : spell_value(term_value(term))};
    for (uint32_t i = 0; i < values->len; i++) {
        const LineValue *other = &g_array_index(values, LineValue, i);
        if (!g_str_equal(other->expression, value.expression) || !g_str_equal(other->value, value.value))
            continue;
        clear_value(&value);
        return;
    }
    g_array_append_val(values, value);
}

static void add_place(GArray *places, Location place) {
    if (place.kind != LOCATION_NONE && places->len < MOST_PLACES) g_array_append_val(places, place);
}

/* ---- Beginning an instruction ---- */

static Term *operand_at(const Narrator *narrator, uint32_t slot) {
    return narrator->stack->pdata[slot];
}

/* What waits on the operand stack was worked out before a call, or on an earlier line. */
static void enter_frame(Narrator *narrator, const Model *model, const ModelFrame *frame) {
    Line *line = narrator->line;
    const char *file = frame->method->owner->file->source_file;
    line->thread = model->current.step.thread;
    line->number = model_frame_line(frame);
    line->file = file ? modified_utf8_to_utf8(file) : NULL;
    narrator->depth = frame->depth;
    narrator->first_object = model->heap.next_object;
    decompiler_init(&narrator->decompiler, frame->method);
    for (uint32_t slot = 0; slot < frame->operand_count; slot++) {
        Value value = model_operand(frame, slot);
        Term *term =
            value.type == SLOT_UNSET ? NULL : term_of_operand(&narrator->decompiler, frame->pc, slot);
        g_ptr_array_add(narrator->stack, term);
        if (!term) continue;
        narrator_evaluate(narrator, term, value);
        if (term->kind != TERM_NEW) narrator_list_value(narrator, term);
        narrator->latest = term;
    }
}

static void shuffle(Narrator *narrator, Opcode opcode) {
    const char *effect = opcode_info[opcode].stack, *pushed = strchr(effect, '>');
    uint32_t count = (uint32_t)(pushed - effect), base = narrator->stack->len - count;
    Term *taken[4] = {0};
    for (uint32_t i = 0; i < count; i++) taken[i] = operand_at(narrator, base + i);
    g_ptr_array_set_size(narrator->stack, (int)base);
    while (*++pushed) g_ptr_array_add(narrator->stack, taken[*pushed - 'a']);
    if (opcode <= OP_pop2 && taken[0]) tell_unused(narrator, taken[0]);
}

/* Objects may have changed since they were pushed, so they are looked at again. */
static void pop_operands(Narrator *narrator, const ModelFrame *frame) {
    Operation *operation = &narrator->operation;
    Decompiler *decompiler = &narrator->decompiler;
    uint32_t slots = bytecode_stack_use(decompiler->file, &operation->instruction).popped_slots;
    operation->operands = ARENA_NEW(&decompiler->arena, Term *, slots + 1);
    for (uint32_t slot = frame->operand_count - slots; slot < frame->operand_count; slot++) {
        Value value = model_operand(frame, slot);
        if (value.type == SLOT_UNSET) continue;
        Term *term = operand_at(narrator, slot);
        operation->operands[operation->count++] = term =
            term ? term : term_of_operand(decompiler, frame->pc, slot);
        narrator_evaluate(narrator, term, value);
    }
    g_ptr_array_set_size(narrator->stack, (int)(frame->operand_count - slots));
}

static void note_place(Narrator *narrator, const Model *model, const ModelFrame *frame) {
    Operation *operation = &narrator->operation;
    Opcode opcode = operation->instruction.general;
    Access access = model_next_access(model);
    if (opcode_is_load(opcode) || opcode_is_store(opcode) || opcode == OP_iinc) {
        uint32_t slot = operation->instruction.index;
        access.place = (Location){.kind = LOCATION_LOCAL, .depth = frame->depth, .index = slot};
        if (model_local_variable(frame, slot)) access.value = model_local(frame, slot);
    } else if (access.place.kind == LOCATION_ELEMENT && !*operation->term->type) {
        operation->term->type = arena_copy(&narrator->decompiler.arena, &access.value.letter, 1);
    }
    operation->place = access.place;
    operation->old = (Term){.type = operation->term ? operation->term->type : ""};
    narrator_evaluate(narrator, &operation->old, access.value);
}

static void begin_operation(Narrator *narrator, const Model *model, const ModelFrame *frame) {
    Operation *operation = &narrator->operation;
    *operation = (Operation){true, model_frame_instruction(frame),
                             .printed = model->console.dropped + model->console.text->len};
    operation->is_inlined = frame->method->compiled && version_origin(frame->method, frame->pc).scope != 0;
    narrator->has_inlined |= operation->is_inlined;
    g_ptr_array_set_size(narrator->stack, frame->operand_count);
    if (opcode_is_shuffle(operation->instruction.opcode)) return;
    pop_operands(narrator, frame);
    operation->term = term_of_instruction(&narrator->decompiler, &operation->instruction, operation->operands,
                                          operation->count);
    note_place(narrator, model, frame);
}

/* ---- Ending it ---- */

static bool is_store(Opcode opcode) {
    return opcode_is_store(opcode) || (opcode >= OP_iastore && opcode <= OP_sastore) ||
           opcode == OP_putfield || opcode == OP_putstatic;
}

static void end_store(Narrator *narrator, const ModelFrame *frame) {
    Operation *operation = &narrator->operation;
    Term increased = {.type = "I", .value = model_local(frame, operation->instruction.index)};
    Term *stored = operation->count ? operation->operands[operation->count - 1] : &increased;
    add_place(narrator->line->writes, operation->place);
    term_expect(stored, operation->term->type);
    tell_store(narrator, stored);
}

static void end_expression(Narrator *narrator, const ModelFrame *frame) {
    Operation *operation = &narrator->operation;
    Term *term = operation->term;
    uint32_t slot = narrator->stack->len;
    g_ptr_array_set_size(narrator->stack, frame->operand_count);
    if (slot < frame->operand_count) {
        narrator->stack->pdata[slot] = term;
        narrator_evaluate(narrator, term, model_operand(frame, slot));
    } else if (term->kind == TERM_NEW) {
        narrator_evaluate(narrator, term, term->value);
    }
    add_place(narrator->line->reads, operation->place);
    if (term->opcode == OP_new) return;
    narrator_list_value(narrator, term);
    if (is_worth_listing(term) || term->kind == TERM_CONSTANT) narrator->latest = term;
    if (term->kind == TERM_CALL) term->is_told = tell_library_call(narrator);
}

static void end_operation(Narrator *narrator, const ModelFrame *frame) {
    Opcode opcode = narrator->operation.instruction.general;
    if (opcode_is_shuffle(opcode))
        shuffle(narrator, opcode);
    else if (is_store(opcode) || opcode == OP_iinc)
        end_store(narrator, frame);
    else if (opcode_is_conditional(opcode))
        tell_branch(narrator);
    else if (opcode == OP_tableswitch || opcode == OP_lookupswitch)
        tell_switch(narrator, frame->pc);
    else if (opcode == OP_monitorenter || opcode == OP_monitorexit)
        tell_monitor(narrator);
    else if (narrator->operation.term)
        end_expression(narrator, frame);
}

/* The instruction is over once its frame is on top again, at another pc. */
static void catch_up(Narrator *narrator, const Model *model) {
    Operation *operation = &narrator->operation;
    const ModelThread *thread = model_thread(model, narrator->line->thread);
    const ModelFrame *frame = thread ? model_top_frame(thread) : NULL;
    if (!operation->is_pending) return;
    if (opcode_is_return(operation->instruction.opcode)) {
        tell_return(narrator);
        narrator->has_left = true;
    } else if (frame && frame->depth == narrator->depth && frame->method == narrator->decompiler.method &&
               frame->pc != operation->instruction.pc) {
        end_operation(narrator, frame);
    } else {
        return;
    }
    operation->is_pending = false;
}

/* ---- The narrator ---- */

Narrator *narrator_new(Line *line) {
    Narrator *narrator = g_new(Narrator, 1);
    *narrator =
        (Narrator){line, .stack = g_ptr_array_new(), .sentences = g_ptr_array_new_with_free_func(g_free),
                   .overwritten = g_array_new(false, false, sizeof(ObjectId))};
    return narrator;
}

void narrator_free(Narrator *narrator) {
    decompiler_clear(&narrator->decompiler);
    g_ptr_array_unref(narrator->stack);
    g_ptr_array_unref(narrator->sentences);
    g_array_unref(narrator->overwritten);
    g_free(narrator);
}

static const ModelFrame *frame_of_step(const Model *model, EventType type) {
    const ModelFrame *frame = model_is_at(model, type) ? model_top_frame(model_current_thread(model)) : NULL;
    return frame && frame_has_lines(frame) ? frame : NULL;
}

static void see_unwinding(Narrator *narrator, const Model *model) {
    if (!frame_of_step(model, EVENT_UNWIND) || model->current.step.thread != narrator->line->thread) return;
    if (narrator->operation.is_pending && opcode_is_return(narrator->operation.instruction.opcode))
        catch_up(narrator, model);
    tell_unwinding(narrator);
    narrator->operation.is_pending = false;
    narrator->has_left = narrator->line->throws = true;
}

void narrator_see(Narrator *narrator, const Model *model) {
    const ModelFrame *frame = frame_of_step(model, EVENT_INSTRUCTION);
    narrator->model = model;
    line_stops_see(&narrator->stops, model);
    see_unwinding(narrator, model);
    if (model_is_at(model, EVENT_READ) && model->current.step.thread == narrator->line->thread)
        tell_choice_of_read(narrator);
    if (!frame) return;
    if (!narrator->decompiler.method) enter_frame(narrator, model, frame);
    catch_up(narrator, model);
    if (frame->method == narrator->decompiler.method) begin_operation(narrator, model, frame);
}

/* The slots of a frame that is gone, or of another thread's, are not those on show. */
static void forget_locals(GArray *places) {
    for (uint32_t i = places->len; i-- > 0;)
        if (g_array_index(places, Location, i).kind == LOCATION_LOCAL) g_array_remove_index(places, i);
}

void narrator_finish(Narrator *narrator, const Model *model) {
    narrator->model = model;
    if (!narrator->line->throws) see_unwinding(narrator, model);
    narrator->line->ends_at_stop = line_stops_see(&narrator->stops, model);
    narrator->is_unfinished = frame_of_step(model, EVENT_INSTRUCTION) && !narrator->line->ends_at_stop;
    catch_up(narrator, model);
    tell_ending(narrator);
    if (!narrator->has_left && model->current.step.thread == narrator->line->thread) return;
    forget_locals(narrator->line->reads);
    forget_locals(narrator->line->writes);
}
