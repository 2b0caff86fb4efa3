#include "lessons/exercises/exercise.h"

#include "lessons/question.h"
#include "model/state/spelling.h"

enum { FRAMES_SHOWN = 8, MOST_OBJECTS_SHOWN = 400 };

void exercise_clear(Exercise *exercise) {
    g_free(exercise->question);
    g_strfreev(exercise->choices);
    g_strfreev(exercise->answers);
    g_strfreev(exercise->explanation);
    g_free(exercise->rings[0]);
    g_free(exercise->rings[1]);
    g_clear_pointer(&exercise->shown, g_ptr_array_unref);
    g_clear_pointer(&exercise->telling, g_ptr_array_unref);
    g_strfreev(exercise->locals);
    g_clear_pointer(&exercise->objects, g_array_unref);
}

void text_list_add(char ***list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    option_list_add(list, text);
}

const char *exercise_ask(Exercise *exercise, const RunState *now, const char *probe) {
    g_auto(Error) ignored = {0};
    g_auto(Finding) finding = {0};
    if (!probe_ask(probe, (Models){.own = now->model}, &finding, &ignored)) return NULL;
    exercise->answers = question_spellings(probe, &finding);
    return exercise->answers[0];
}

/* ---- Following the run ---- */

bool exercise_is_back(const Exercise *exercise, const RunState *now) {
    const Model *model = now->model;
    return now->frame && model_is_at(model, EVENT_INSTRUCTION) &&
           model->current.step.thread == exercise->thread && now->frame->depth == exercise->depth;
}

bool is_at_return(const RunState *now) {
    return opcode_is_return(model_frame_instruction(now->frame).opcode);
}

/* The header of a `for` lies in two pieces. */
bool is_at_line_start(const RunState *now) {
    const ModelFrame *frame = now->frame;
    if (!now->source || !model_is_at(now->model, EVENT_INSTRUCTION) || frame->operand_count ||
        is_at_return(now))
        return false;
    const Code *code = model_method_code(frame->method);
    int line = model_frame_line(frame);
    for (uint32_t i = 0; i < code->line_count; i++)
        if (code->lines[i].line == line && code->lines[i].start_pc != frame->pc) return false;
    return line > 0 && (guint)line <= g_strv_length((char **)now->source);
}

static bool is_well_known(MemberRef method) {
    static const char *const classes[] = {
        "java/io/PrintStream", "java/lang/IO",        "java/lang/String",     "java/lang/StringBuilder",
        "java/lang/Math",      "java/lang/Integer",   "java/lang/Long",       "java/lang/Double",
        "java/lang/Character", "java/lang/Boolean",   "java/util/Arrays",     "java/util/Objects",
        "java/util/List",      "java/util/ArrayList", "java/util/LinkedList", NULL};
    static const char *const arbitrary[] = {"random", "hashCode", "hash", NULL};
    if (g_strv_contains(arbitrary, method.name)) return false;
    return !method.class_name || g_strv_contains(classes, method.class_name) ||
           (g_str_equal(method.name, "<init>") && g_str_has_prefix(method.class_name, "java/lang/"));
}

bool exercise_can_foresee(const Exercise *exercise, const RunState *now) {
    const Model *model = now->model;
    if (model->collecting.is_active || model_is_at(model, EVENT_CLASS_STAGE)) return true;
    if (!now->frame || model->current.step.thread != exercise->thread || model_is_at(model, EVENT_READ))
        return false;
    Bytecode instruction = model_frame_instruction(now->frame);
    return !model_is_at(model, EVENT_CALL) ||
           (opcode_is_invoke(instruction.opcode) &&
            is_well_known(classfile_member_ref(now->frame->method->owner->file, instruction.index)));
}

ExerciseState exercise_follow_line(const Exercise *exercise, const RunState *now) {
    if (!exercise_can_foresee(exercise, now) || model_is_at(now->model, EVENT_UNWIND))
        return EXERCISE_DROPPED;
    if (!exercise_is_back(exercise, now)) return EXERCISE_OPEN;
    if (model_frame_line(now->frame) == exercise->line)
        return is_at_return(now) ? EXERCISE_DROPPED : EXERCISE_OPEN;
    return now->frame->operand_count ? EXERCISE_DROPPED : EXERCISE_ANSWERED; /* the statement goes on */
}

/* ---- Facts ---- */

char **words_in(const char *text) {
    char **words = g_new0(char *, 1);
    for (const char *start = text, *at = text;; at = g_utf8_next_char(at)) {
        bool is_point = *at == '.' && at > start && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]);
        if (is_point || g_unichar_isalnum(g_utf8_get_char(at))) continue;
        if (at > start) text_list_add(&words, "%.*s", (int)(at - start), start);
        if (!*at) return words;
        start = g_utf8_next_char(at);
    }
}

uint32_t own_frame_count(const ModelThread *thread) {
    uint32_t count = 0;
    for (uint32_t depth = 0; depth < thread->depth; depth++)
        count += thread->frames[depth].is_stepped && thread->frames[depth].method->owner->is_user;
    return count;
}

/* Not the number of an object, which is no value that the program has worked out. */
static void note_words(GPtrArray *shown, const char *value) {
    g_auto(GStrv) words = words_in(value);
    for (char **word = words + (*value == '#'); *word; word++) g_ptr_array_add(shown, g_strdup(*word));
}

static void note_variables(GPtrArray *shown, const Model *model, const ModelFrame *frame) {
    for (uint32_t slot = 0; frame->is_stepped && slot < frame->local_count; slot++) {
        bool is_in_scope = false;
        g_autofree char *name = model_local_name(frame, slot, &is_in_scope);
        if (!is_in_scope) continue;
        g_autofree char *value = spell_value_fully(model, model_local(frame, slot));
        g_ptr_array_add(shown, g_strconcat(name, "=", value, NULL));
        note_words(shown, value);
    }
}

static void note_heap(GPtrArray *shown, const Model *model) {
    const ModelHeap *heap = &model->heap;
    g_ptr_array_add(shown, g_strdup("heap"));
    for (SpaceId space = 0; space < heap->shape.space_count; space++) {
        const GPtrArray *objects = model_space_residents(&heap->spaces[space]);
        for (guint i = 0; i < MIN(objects->len, MOST_OBJECTS_SHOWN); i++) {
            const ModelObject *object = objects->pdata[i];
            g_autofree char *content = spell_value_fully(model, value_of_object(object->id));
            char *id = spell_object_id(object->id);
            note_words(shown, content);
            g_ptr_array_add(shown, id);
            g_ptr_array_add(shown, g_strjoin(" ", id, heap->shape.spaces[space].name, NULL));
        }
    }
}

void exercise_note_shown(Exercise *exercise, const RunState *now) {
    const ModelThread *thread = model_current_thread(now->model);
    exercise->shown = g_ptr_array_new_with_free_func(g_free);
    exercise->telling = g_ptr_array_new_with_free_func(g_free);
    if (exercise->kind->shows_heap) note_heap(exercise->shown, now->model);
    if (!thread) return;
    g_ptr_array_add(exercise->shown, g_strdup_printf("frames=%u", own_frame_count(thread)));
    for (uint32_t i = 1; i <= MIN(thread->depth, FRAMES_SHOWN); i++)
        note_variables(exercise->shown, now->model, &thread->frames[thread->depth - i]);
}

bool exercise_shows(const Exercise *exercise, const char *fact) {
    return g_ptr_array_find_with_equal_func(exercise->shown, fact, g_str_equal, NULL);
}

void exercise_add_telling(Exercise *exercise, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(exercise->telling, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool exercise_gives_away(const Exercise *later, const Exercise *earlier) {
    if (later->asked <= earlier->asked || later->asked > earlier->tells_until) return false;
    if (later->asked <= earlier->in_sight_until) return true;
    for (guint i = 0; i < earlier->telling->len; i++)
        if (!exercise_shows(later, earlier->telling->pdata[i])) return false;
    return earlier->telling->len > 0;
}
