/* Questions about what the source does from the start of a line. */
#include "lessons/exercises/exercise.h"

#include "model/state/spelling.h"

enum { LONGEST_VALUE = 7, LONGEST_OUTPUT = 60, MOST_FRAMES_AT_FIRST = 6, MOST_FRAMES = 24 };

#define LINE_PANELS .view = VIEW_OBJECTS, .panels = {{"source"}, {"frames"}, {"objects"}}

static bool pose_at_line(Exercise *exercise, const RunState *now) {
    if (!is_at_line_start(now)) return false;
    exercise->rings[0] = g_strdup_printf("line %d", exercise->line);
    return true;
}

/* The words of the text that a student could not copy from that line of the source, nor from a variable. */
static char **words_to_work_out(const Exercise *exercise, const char *text, const char *line) {
    g_auto(GStrv) words = words_in(text), written = words_in(line);
    char **unseen = NULL;
    for (char **word = words; *word; word++)
        if (!exercise_shows(exercise, *word) && !g_strv_contains((const char *const *)written, *word))
            text_list_add(&unseen, "%s", *word);
    return unseen;
}

/* NULL if the source is not known, or is not the one that was compiled. */
static const char *source_line(const RunState *now, int line) {
    bool is_there = now->source && line > 0 && (guint)line <= g_strv_length((char **)now->source);
    return is_there ? now->source[line - 1] : NULL;
}

/* ---- A variable's value ---- */

static bool pose_value(Exercise *exercise, const RunState *now) {
    if (!pose_at_line(exercise, now)) return false;
    for (uint32_t slot = 0; slot < now->frame->local_count; slot++) {
        g_autofree char *value = spell_value(model_local(now->frame, slot));
        text_list_add(&exercise->locals, "%s", model_local_variable(now->frame, slot) ? value : "");
    }
    return true;
}

static bool ask_about_slot(Exercise *exercise, const RunState *now, uint32_t slot) {
    bool is_in_scope = false;
    Value value = model_local(now->frame, slot);
    g_autofree char *name = model_local_name(now->frame, slot, &is_in_scope), *after = spell_value(value);
    const char *before = exercise->locals[slot];
    if (!is_in_scope || name_is_synthetic(name) || value.type == SLOT_REF || strlen(after) > LONGEST_VALUE ||
        g_str_equal(after, before))
        return false;
    g_auto(GStrv) unseen = words_to_work_out(exercise, after, source_line(now, exercise->line));
    if (!unseen) return false;
    exercise->question = g_strdup_printf(_("Line %d is next. What is the value of `%s` once it has run?"),
                                         exercise->line, name);
    text_list_add(&exercise->answers, "%s", after);
    text_list_add(&exercise->answers, "%s = %s", name, after);
    if (*before)
        text_list_add(&exercise->explanation, _("Line %d changes `%s` from `%s` to `%s`."), exercise->line,
                      name, before, after);
    else
        text_list_add(&exercise->explanation, _("Line %d gives `%s` its first value, `%s`."), exercise->line,
                      name, after);
    exercise->rings[1] = g_strconcat("variable ", name, NULL);
    exercise_add_telling(exercise, "%s=%s", name, after);
    return true;
}

/* A line that only stores a constant has its answer in it, however that is spelled. */
static ExerciseState follow_value(Exercise *exercise, const RunState *now) {
    ExerciseState state = exercise_follow_line(exercise, now);
    if (state == EXERCISE_OPEN && now->frame)
        exercise->is_worked_out |= !opcode_is_store(model_frame_instruction(now->frame).general);
    if (state != EXERCISE_ANSWERED) return state;
    for (uint32_t slot = 0; exercise->is_worked_out && slot < now->frame->local_count; slot++)
        if (ask_about_slot(exercise, now, slot)) return state;
    return EXERCISE_DROPPED;
}

const ExerciseKind value_exercise = {"value", REPLY_VALUES, pose_value, follow_value, 150, LINE_PANELS};

/* ---- What is printed ---- */

static bool pose_output(Exercise *exercise, const RunState *now) {
    const Console *console = &now->model->console;
    const GString *text = console->text;
    exercise->console_start = console->dropped + text->len;
    return (!text->len || text->str[text->len - 1] == '\n') && pose_at_line(exercise, now);
}

/* An identity hash cannot be foreseen, and a path tells of the author. */
static bool is_fair_output(const char *text) {
    return g_utf8_strlen(text, -1) <= LONGEST_OUTPUT &&
           !g_regex_match_simple("@[0-9a-f]{4}|(^|[^\\w<])/\\w|[`\\pC]", text, 0, 0);
}

static ExerciseState follow_output(Exercise *exercise, const RunState *now) {
    const Console *console = &now->model->console;
    if (console->dropped > exercise->console_start) return EXERCISE_DROPPED;
    const char *start = console->text->str + (exercise->console_start - console->dropped);
    if (!strchr(start, '\n')) {
        const char *line = now->frame ? source_line(now, model_frame_line(now->frame)) : NULL;
        if (line && model_is_at(now->model, EVENT_CALL)) {
            text_list_add(&exercise->locals, "%s", line);
            exercise->line = model_frame_line(now->frame);
        }
        return exercise_can_foresee(exercise, now) ? EXERCISE_OPEN : EXERCISE_DROPPED;
    }
    if (!exercise->locals || !now->frame ||
        g_array_index(console->runs, ConsoleRun, console->runs->len - 1).stream != STREAM_OUT)
        return EXERCISE_DROPPED;
    g_autofree char *text = g_strstrip(g_strdelimit(g_strndup(start, strcspn(start, "\n")), "\t", ' '));
    g_autofree char *calls = g_strjoinv("\n", exercise->locals);
    g_auto(GStrv) unseen = words_to_work_out(exercise, text, calls);
    if (!unseen || !is_fair_output(text)) return EXERCISE_DROPPED;
    exercise->question =
        g_strdup(_("The program goes on from the marked line. What is the next line that it prints?"));
    text_list_add(&exercise->answers, "%s", text);
    text_list_add(&exercise->explanation, _("The call in line %d ends that line of the output."),
                  exercise->line);
    exercise->rings[1] = g_strdup("console");
    for (char **word = unseen; *word; word++) exercise_add_telling(exercise, "%s", *word);
    return EXERCISE_ANSWERED;
}

const ExerciseKind output_exercise = {
    "output", REPLY_TEXT, pose_output, follow_output, 80, LINE_PANELS, .answer_panel = "console"};

/* ---- How many frames ---- */

static bool pose_frames(Exercise *exercise, const RunState *now) {
    if (!pose_at_line(exercise, now) || now->frame->depth >= MOST_FRAMES_AT_FIRST) return false;
    exercise->frames_at_first = exercise->most_frames = own_frame_count(model_current_thread(now->model));
    return true;
}

static void note_deepest(Exercise *exercise, const RunState *now) {
    const ModelThread *thread = model_current_thread(now->model);
    if (own_frame_count(thread) <= exercise->most_frames) return;
    exercise->most_frames = own_frame_count(thread);
    exercise->answered = now->model->step;
    g_autoptr(GString) chain = g_string_new(NULL);
    for (uint32_t depth = 0; depth < thread->depth; depth++) {
        const ModelFrame *frame = &thread->frames[depth];
        const ModelMethod *method = frame->method;
        if (!frame->is_stepped || !method->owner->is_user) continue;
        bool constructs = g_str_equal(method->name, "<init>");
        g_string_append_printf(chain, "%s%s()", chain->len ? " → " : "",
                               constructs ? method->owner->short_name : method->name);
    }
    g_clear_pointer(&exercise->explanation, g_strfreev);
    text_list_add(
        &exercise->explanation,
        _("Each call pushes a frame, and each return pops one. At the deepest, the calls are `%s`."),
        chain->str);
}

/* The source shows no call of a static initialiser, or of a method that the compiler has made. */
static bool is_hidden_call(const Exercise *exercise, const ModelFrame *frame) {
    return frame->depth > exercise->depth &&
           (frame->method->access & ACC_SYNTHETIC || g_str_equal(frame->method->name, "<clinit>"));
}

static ExerciseState follow_frames(Exercise *exercise, const RunState *now) {
    const ModelFrame *frame = now->frame;
    bool returns = exercise_is_back(exercise, now) && is_at_return(now);
    ExerciseState state = returns ? EXERCISE_ANSWERED : exercise_follow_line(exercise, now);
    if (frame && (is_hidden_call(exercise, frame) || frame->depth >= MOST_FRAMES)) return EXERCISE_DROPPED;
    if (state == EXERCISE_OPEN && frame && model_is_at(now->model, EVENT_INSTRUCTION))
        note_deepest(exercise, now);
    if (state != EXERCISE_ANSWERED) return state;
    if (exercise->most_frames == exercise->frames_at_first) return EXERCISE_DROPPED;
    exercise->question =
        g_strdup_printf(_("Line %d is next. While it runs, how many frames are on the stack at the most? "
                          "Count the program's own methods and constructors, those that are there now too."),
                        exercise->line);
    text_list_add(&exercise->answers, "%u", exercise->most_frames);
    text_list_add(&exercise->answers, _("%u frames"), exercise->most_frames);
    exercise_add_telling(exercise, "frames=%u", exercise->most_frames);
    exercise->tells_until = now->model->step;
    exercise->rings[1] = g_strdup("frames");
    return state;
}

const ExerciseKind frames_exercise = {"frames", REPLY_VALUES, pose_frames, follow_frames, 600, LINE_PANELS};
