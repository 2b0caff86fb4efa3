/* Questions about one instruction. They need no source. */
#include "lessons/exercises/exercise.h"

#include "model/code/listing.h"
#include "model/explain/explanation.h"
#include "model/state/spelling.h"

enum {
    MOST_OPERANDS = 5, /* slots; the picture has room for all */
    MOST_LOCALS = 8,
    LONGEST_VALUE = 7,  /* characters; the question is about the JVM, and not about long division */
    STEPS_IN_SIGHT = 2, /* for which its result tends to stay on the stack */
    CLASS_LOADING_STEPS = 20,
};

static Bytecode instruction_at(const RunState *now) {
    return model_frame_instruction(now->frame);
}

static bool has_short_operands(const ModelFrame *frame) {
    for (uint32_t slot = 0; slot < frame->operand_count; slot++) {
        g_autofree char *value = spell_value(model_operand(frame, slot));
        if (strlen(value) > LONGEST_VALUE) return false;
    }
    return frame->operand_count <= MOST_OPERANDS;
}

/* `format` has a %s for the instruction, and a %u for its pc. */
G_GNUC_PRINTF(3, 0) static bool pose(Exercise *exercise, const RunState *now, const char *format) {
    const ModelFrame *frame = now->frame;
    g_autoptr(Explanation) explanation = explanation_new(now->model);
    if (explanation->throws) return false;
    g_auto(ListingLine) line =
        listing_line(frame->method->owner->file, model_method_code(frame->method), frame->pc);
    exercise->question = g_strdup_printf(format, line.mnemonic, exercise->pc);
    exercise->rings[0] = g_strdup_printf("instruction %u", exercise->pc);
    text_list_add(&exercise->explanation, "%s", g_strdelimit(explanation->sentence, "`", '\''));
    if (explanation->formula)
        text_list_add(&exercise->explanation, "`%s`", g_strdelimit(explanation->formula, "`", '\''));
    return true;
}

static ExerciseState follow(Exercise *exercise, const RunState *now) {
    if (model_is_at(now->model, EVENT_UNWIND) || now->model->current.step.thread != exercise->thread)
        return EXERCISE_DROPPED;
    if (!exercise_is_back(exercise, now) || now->frame->pc == exercise->pc) return EXERCISE_OPEN;
    exercise->in_sight_until = now->model->step + STEPS_IN_SIGHT;
    return EXERCISE_ANSWERED;
}

/* ---- The operand stack ---- */

/* On the stack a boolean or a char is a number, which a student may or may not write as one. */
static bool loads_plain_value(const ModelFrame *frame, const Bytecode *instruction) {
    char letter = model_local(frame, instruction->index).letter;
    return frame->local_count <= MOST_LOCALS && letter != 'Z' && letter != 'C';
}

/* A constant stands in the picture as it is, so pushing one is no question. Nor is a load onto an empty
 * stack. */
static bool pose_operands(Exercise *exercise, const RunState *now) {
    const ModelFrame *frame = now->frame;
    if (!frame || !model_is_at(now->model, EVENT_INSTRUCTION) || !frame->operand_count) return false;
    Bytecode instruction = instruction_at(now);
    bool computes =
        instruction.opcode >= OP_dup && instruction.opcode <= OP_dcmpg && instruction.opcode != OP_iinc;
    bool loads = opcode_is_load(instruction.general) && loads_plain_value(frame, &instruction);
    return (computes || loads) && has_short_operands(frame) &&
           pose(exercise, now,
                _("What is on the operand stack after `%s` at pc %u has run? List the values from the bottom "
                  "to the top."));
}

static ExerciseState follow_operands(Exercise *exercise, const RunState *now) {
    ExerciseState state = follow(exercise, now);
    if (state != EXERCISE_ANSWERED) return state;
    exercise->rings[1] = g_strdup("operands");
    return has_short_operands(now->frame) && exercise_ask(exercise, now, "operands") ? state
                                                                                     : EXERCISE_DROPPED;
}

#define CODE_PANELS .view = VIEW_OVERVIEW, .panels = {{"source"}, {"bytecode"}, {"thread"}}

const ExerciseKind operands_exercise = {"operands", REPLY_VALUES, pose_operands, follow_operands,
                                        1,          CODE_PANELS};

/* ---- Its height ---- */

static bool pose_height(Exercise *exercise, const RunState *now) {
    return exercise_is_back(exercise, now) && now->frame->operand_count <= MOST_OPERANDS &&
           bytecode_falls_through((Bytecode[]){instruction_at(now)}) &&
           pose(exercise, now, _("How many values are on the operand stack after `%s` at pc %u has run?"));
}

static ExerciseState follow_height(Exercise *exercise, const RunState *now) {
    ExerciseState state = follow(exercise, now);
    if (state != EXERCISE_ANSWERED) return state;
    unsigned count = 0;
    for (uint32_t slot = 0; slot < now->frame->operand_count; count++)
        slot += 1 + value_is_wide(model_operand(now->frame, slot));
    text_list_add(&exercise->answers, "%u", count);
    exercise->rings[1] = g_strdup("operands");
    exercise->in_sight_until = now->model->step;
    return state;
}

const ExerciseKind height_exercise = {
    "height",    REPLY_VALUES,          pose_height, follow_height, CLASS_LOADING_STEPS,
    CODE_PANELS, .is_last_resort = true};

/* ---- Branches ---- */

static bool pose_jump(Exercise *exercise, const RunState *now) {
    if (!now->frame || !model_is_at(now->model, EVENT_INSTRUCTION)) return false;
    Opcode opcode = instruction_at(now).opcode;
    bool branches =
        (opcode >= OP_ifeq && opcode <= OP_if_acmpne) || opcode == OP_ifnull || opcode == OP_ifnonnull;
    return branches && has_short_operands(now->frame) &&
           pose(exercise, now, _("`%s` at pc %u is next. At which pc does the method go on after it?"));
}

static ExerciseState follow_jump(Exercise *exercise, const RunState *now) {
    ExerciseState state = follow(exercise, now);
    if (state != EXERCISE_ANSWERED) return state;
    text_list_add(&exercise->answers, "%u", now->frame->pc);
    text_list_add(&exercise->answers, "pc %u", now->frame->pc);
    exercise->rings[1] = g_strdup_printf("instruction %u", now->frame->pc);
    return state;
}

const ExerciseKind jump_exercise = {"jump", REPLY_VALUES, pose_jump, follow_jump, 1, CODE_PANELS};
