/* The words for what a line does. Each sentence is put together from whole clauses, so that it can be
 * translated, and says only what has been seen to happen. */
#include "classfile/modified_utf8.h"
#include "model/heap/reachability.h"
#include "model/lines/branches.h"

#include "model/lines/narrator.h"
#include "model/lines/phrases.h"
#include "model/state/library.h"
#include "model/state/spelling.h"
#include "model/threads/races.h"

enum { MOST_SENTENCES = 6, MOST_ARGUMENTS = 6, QUOTED_LENGTH = 70, LARGEST_MARKED_HEAP = 100 * 1000 };

/* ---- Putting words together ---- */

static const char *words(Narrator *narrator, const char *format, ...) G_GNUC_PRINTF(2, 3);
static const char *words(Narrator *narrator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return decompiler_keep(&narrator->decompiler, text);
}

static const char *keep(Narrator *narrator, char *text) {
    return decompiler_keep(&narrator->decompiler, text);
}

static void end_tests(Narrator *narrator, LoopVerdict verdict) {
    const char *tests = g_steal_pointer(&narrator->tests);
    if (!tests) return;
    narrator->changed = (Term){0};
    g_ptr_array_add(narrator->sentences,
                    g_strdup_printf(verdict == LOOP_ENDS      ? _("%s, so the loop ends.")
                                    : verdict == LOOP_GOES_ON ? _("%s, so the loop goes on.")
                                                              : _("%s."),
                                    tests));
}

static void say(Narrator *narrator, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void say(Narrator *narrator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end_tests(narrator, LOOP_UNDECIDED);
    narrator->changed = (Term){0};
    g_ptr_array_add(narrator->sentences, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static const char *value_of(Narrator *narrator, const Term *term) {
    return term->phrase ? term->phrase : keep(narrator, spell_value(term_value(term)));
}

/* `text`, and in brackets how an operation has come to its value, unless that says nothing new. */
static const char *with_formula(Narrator *narrator, const char *text, const Term *term) {
    const char *formula = term_spell(&narrator->decompiler, term, SPELL_VALUES);
    bool is_plain = g_str_equal(formula, text) || strstr(formula, "…") ||
                    g_str_equal(formula, keep(narrator, spell_value(term_value(term))));
    return is_plain ? text : words(narrator, _("%s (%s)"), text, formula);
}

/* The array or the Iterable of a for-each loop, if the term is its next element, its test, or its length. */
static const Term *iterated_by(Term *term) {
    const Term *holder =
        term->count && term->operands[0]->kind == TERM_TEMPORARY ? term->operands[0]->operands[0] : NULL;
    if (!holder) return NULL;
    if (term->kind == TERM_ELEMENT || term->opcode == OP_arraylength) return holder;
    return term_is_call_of(holder, "iterator") ? holder->operands[0] : NULL;
}

/* A value, and where it has come from as far as that is not plain from the line. */
static const char *result_of(Narrator *narrator, Term *term) {
    const char *value = value_of(narrator, term);
    Term *bare = term_bare(term);
    ObjectId id = value_object(term->value);
    if (iterated_by(bare))
        return words(narrator, _("%s, the next element of %s"), value,
                     narrator_spell(narrator, iterated_by(bare)));
    if (term->kind == TERM_BOXING && (id < narrator->first_object || object_id_is_runtime(id)))
        return words(narrator, _("%s, a box that is cached and shared"), value);
    if (bare->kind == TERM_CALL)
        return words(narrator, _("%s, the result of %s"), value, narrator_spell(narrator, term));
    return term->value.type != SLOT_REF ? with_formula(narrator, value, term) : value;
}

/* ---- Stores ---- */

static const char *place_of(Narrator *narrator, const Term *place) {
    const char *source = narrator_spell(narrator, place),
               *indexed = term_spell(&narrator->decompiler, place, SPELL_INDEXES);
    return g_str_equal(source, indexed) ? source : words(narrator, _("%s, which is %s,"), source, indexed);
}

/* Whether it is `place++` or `place--`. If the old value waits on the stack, it is marked as that. */
static bool note_increment(Narrator *narrator, const Term *place, const Term *stored) {
    if (stored->kind != TERM_OPERATOR || stored->precedence != BINDS_SUM ||
        stored->operands[1]->kind != TERM_CONSTANT || stored->operands[1]->value.bits != 1 ||
        !g_str_equal(narrator_spell(narrator, place), narrator_spell(narrator, stored->operands[0])))
        return false;
    if (g_ptr_array_find(narrator->stack, stored->operands[0], NULL))
        stored->operands[0]->suffix = *stored->name == '+' ? "++" : "--";
    return true;
}

static void tell_assignment(Narrator *narrator, const Term *place, Term *stored) {
    const Term *old = &narrator->operation.old;
    const char *name = place_of(narrator, place), *was = value_of(narrator, old);
    const char *now =
        note_increment(narrator, place, stored) ? value_of(narrator, stored) : result_of(narrator, stored);
    ObjectId lost = value_object(old->value);
    if (old->value.type == SLOT_UNSET || iterated_by(term_bare(stored)))
        say(narrator, _("%s is now %s."), name, now);
    else if (old->value.bits == stored->value.bits)
        say(narrator, _("%s stays %s."), name, now);
    else if (lost && g_str_equal(was, value_of(narrator, stored)))
        say(narrator, _("%s was %s, and is now another object that looks the same."), name, was);
    else
        say(narrator, _("%s was %s, and is now %s."), name, was, now);
    if (lost) g_array_append_val(narrator->overwritten, lost);
}

void tell_store(Narrator *narrator, Term *stored) {
    Term *place = narrator->operation.term;
    bool is_hidden = place->kind == TERM_TEMPORARY || place->is_captured ||
                     (place->kind == TERM_FIELD && name_is_synthetic(place->name));
    if (place->kind == TERM_ELEMENT && place->operands[0]->kind == TERM_NEW_ARRAY)
        term_add_item(&narrator->decompiler, place->operands[0], stored);
    else if (is_hidden)
        narrator->latest = stored->kind == TERM_CONSTANT ? NULL : narrator->latest;
    else if (place->kind != TERM_LOCAL || !narrator->operation.is_inlined)
        tell_assignment(narrator, place, stored);
}

/* ---- Conditions ---- */

/* In the order of the opcodes, so the opposite of each is its neighbour. */
typedef enum { EQUAL, UNEQUAL, LESS, AT_LEAST, GREATER, AT_MOST } Relation;

typedef struct {
    Term *left, *right; /* the latter is NULL where a boolean is tested */
    Relation relation;  /* for which it jumps */
    bool is_taken;
    Opcode comparison;
} Test;

static Test test_of(Narrator *narrator) {
    const Operation *operation = &narrator->operation;
    Opcode opcode = operation->instruction.opcode;
    Term *left = operation->operands[0];
    Term *right = operation->count == 2
                      ? operation->operands[1]
                      : term_of_constant(&narrator->decompiler, (Value){.type = left->value.type});
    Relation relation = opcode >= OP_ifnull ? opcode - OP_ifnull : (opcode - OP_ifeq) % (AT_MOST + 1);
    int32_t x = value_int(left->value), y = value_int(right->value);
    bool holds[] = {x == y, x != y, x<y, x >= y, x> y, x <= y};
    if (left->kind == TERM_COMPARISON)
        return (Test){left->operands[0], left->operands[1], relation, holds[relation], left->opcode};
    return (Test){left, *left->type == 'Z' && operation->count == 1 ? NULL : right, relation, holds[relation],
                  OP_nop};
}

/* With NaN, a < b is not the opposite of a >= b, and javac picks the comparison for the one that is written.
 */
static bool is_as_written(Narrator *narrator, Test test) {
    bool is_below = test.relation == LESS || test.relation == AT_MOST;
    if (test.comparison > OP_lcmp && test.relation >= LESS)
        return is_below == (test.comparison == OP_fcmpg || test.comparison == OP_dcmpg);
    return branch_jumps_if_true(narrator->decompiler.code, &narrator->operation.instruction);
}

static const char *truth_of(Narrator *narrator, const Term *condition) {
    return words(narrator, condition->value.bits ? _("%s is true") : _("%s is false"),
                 narrator_spell(narrator, condition));
}

/* `left` and `right` are references. */
static const char *identity_of(Narrator *narrator, const Term *condition, const Term *left,
                               const Term *right) {
    const char *truth = truth_of(narrator, condition);
    if (!left->value.bits && !right->value.bits) return truth;
    if (!left->value.bits || !right->value.bits) {
        const Term *object = left->value.bits ? left : right;
        return words(narrator, _("%s (%s is %s)"), truth, narrator_spell(narrator, object),
                     value_of(narrator, object));
    }
    if (left->value.bits == right->value.bits)
        return words(narrator, _("%s (both are %s)"), truth, value_of(narrator, left));
    if (g_str_equal(left->brief, right->brief))
        return words(narrator, _("%s (two objects that look the same)"), truth);
    return words(narrator, _("%s (%s and %s)"), truth, value_of(narrator, left), value_of(narrator, right));
}

static const char *comparison_of(Narrator *narrator, Test test) {
    static const char *const signs[] = {"==", "!=", "<", ">=", ">", "<="};
    bool is_turned = !is_as_written(narrator, test);
    Term *condition =
        term_of_operator(&narrator->decompiler, signs[test.relation ^ is_turned],
                         test.relation < LESS ? BINDS_EQUALITY : BINDS_RELATION, test.left, test.right);
    condition->value = value_of_integer(SLOT_INT, test.is_taken != is_turned);
    narrator_list_value(narrator, condition);
    if (test.left->value.type == SLOT_REF) return identity_of(narrator, condition, test.left, test.right);
    return with_formula(narrator, truth_of(narrator, condition), condition);
}

/* NULL for the tests that the compiler has added, as long as they change nothing that the source shows. */
static const char *clause_of(Narrator *narrator, Test test, LoopVerdict verdict) {
    Term *left = test.left, *right = test.right;
    const Term *iterated = iterated_by(right && right->kind == TERM_TEMPORARY ? right->operands[0] : left);
    if (iterated)
        return verdict == LOOP_ENDS
                   ? words(narrator, _("%s has no more elements"), narrator_spell(narrator, iterated))
                   : NULL;
    if (term_is_call_of(left, "equals") && left->operands[0]->kind == TERM_TEMPORARY) return NULL;
    if (term_is_call_of(left, "desiredAssertionStatus")) return NULL;
    if (left->kind == TERM_FIELD && g_str_equal(left->name, "$assertionsDisabled"))
        return left->value.bits ? _("Assertions are off, so this one is skipped") : NULL;
    if (right) return comparison_of(narrator, test);
    if (left->opcode != OP_instanceof || !left->count) return truth_of(narrator, left);
    return words(narrator, _("%s (%s is %s)"), truth_of(narrator, left),
                 narrator_spell(narrator, left->operands[0]), value_of(narrator, left->operands[0]));
}

void tell_branch(Narrator *narrator) {
    if (narrator->operation.is_inlined) return;
    const Decompiler *decompiler = &narrator->decompiler;
    Test test = test_of(narrator);
    LoopVerdict verdict =
        branch_verdict(decompiler->file, decompiler->code, &narrator->operation.instruction, test.is_taken);
    const char *clause = clause_of(narrator, test, verdict);
    if (!clause) return;
    narrator->tests = narrator->tests ? words(narrator, _("%s, and %s"), narrator->tests, clause) : clause;
    if (verdict != LOOP_UNDECIDED || strlen(narrator->tests) > 2 * (size_t)QUOTED_LENGTH)
        end_tests(narrator, verdict);
}

/* javac switches on a String by its hash and then by a number of its own, on an enum by a table or its
 * ordinal, and on patterns by what a call site gives. */
void tell_switch(Narrator *narrator, uint32_t next_pc) {
    Term *subject = narrator->operation.operands[0];
    if (term_is_call_of(subject, "hashCode") && subject->operands[0]->kind == TERM_TEMPORARY) {
        narrator->switched = subject->operands[0];
        return;
    }
    if (subject->kind == TERM_TEMPORARY && narrator->switched) subject = narrator->switched;
    if (subject->kind == TERM_ELEMENT && subject->operands[0]->kind == TERM_FIELD &&
        name_is_synthetic(subject->operands[0]->name))
        subject = subject->operands[1];
    if (term_is_call_of(subject, "ordinal") || (subject->opcode == OP_invokedynamic && subject->count))
        subject = subject->operands[0];
    int line = code_line_at(narrator->decompiler.code, next_pc);
    const char *name = narrator_spell(narrator, subject), *value = value_of(narrator, subject);
    if (line != narrator->line->number && subject->value.type != SLOT_UNSET)
        say(narrator, _("%s is %s, so the switch goes on at line %d."), name, value, line);
    else if (subject->value.type != SLOT_UNSET)
        say(narrator, _("%s is %s."), name, value);
}

/* ---- The library ---- */

/* NULL if it has printed nothing. */
static const char *printed_text(Narrator *narrator) {
    const Console *console = &narrator->model->console;
    size_t from = (size_t)(MAX(narrator->operation.printed, console->dropped) - console->dropped);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = console->runs->len; i-- > 0 && console_run_end(console, i) > from;) {
        const ConsoleRun *run = &g_array_index(console->runs, ConsoleRun, i);
        size_t start = MAX(run->start, from);
        if (run->stream != STREAM_IN)
            g_string_prepend_len(text, console->text->str + start,
                                 (gssize)(console_run_end(console, i) - start));
    }
    if (!text->len) return NULL;
    if (text->str[text->len - 1] == '\n') g_string_truncate(text, text->len - 1);
    return text->len ? keep(narrator, spell_quoted(text->str, QUOTED_LENGTH)) : _("a line break");
}

/* In sb.append(a).append(b), both calls change sb, and one sentence is enough. */
static bool tell_change(Narrator *narrator, const Term *operand) {
    const char *was = operand->brief,
               *now = was ? keep(narrator, phrase_briefly(narrator->model, operand->value)) : NULL;
    if (!was || g_str_equal(was, now)) return false;
    while (operand->kind == TERM_CALL && operand->has_receiver &&
           operand->operands[0]->value.bits == operand->value.bits)
        operand = operand->operands[0];
    if (operand->kind == TERM_NEW || operand->kind == TERM_NEW_ARRAY) return false;
    if (narrator->changed.value.bits == operand->value.bits) {
        was = narrator->changed.brief;
        g_ptr_array_set_size(narrator->sentences, (int)narrator->sentences->len - 1);
    }
    say(narrator, _("%s changes %s from %s to %s."), narrator_spell(narrator, narrator->operation.term),
        narrator_spell(narrator, operand), was, now);
    narrator->changed = (Term){.value = operand->value, .brief = was};
    return true;
}

bool tell_library_call(Narrator *narrator) {
    const Operation *operation = &narrator->operation;
    const Term *call = operation->term;
    const char *text = narrator_spell(narrator, call), *printed = printed_text(narrator);
    bool is_told = printed;
    if (printed) say(narrator, _("%s prints %s."), text, printed);
    for (uint32_t i = 0; i < call->count; i++) is_told |= tell_change(narrator, call->operands[i]);
    if (is_told || *call->type != 'V') return is_told;
    if (g_str_equal(text, "super()"))
        say(narrator, _("The constructor of %s begins."), narrator->decompiler.method->owner->short_name);
    else
        say(narrator, _("%s runs in the library."), text);
    return true;
}

/* javac itself checks some references with requireNonNull. */
void tell_unused(Narrator *narrator, Term *result) {
    if ((result->kind != TERM_CALL && result->kind != TERM_NEW) || result->is_told ||
        g_str_has_suffix(result->name, "requireNonNull"))
        return;
    say(narrator, _("%s gives %s, which is not used."), narrator_spell(narrator, result),
        value_of(narrator, result));
}

void tell_monitor(Narrator *narrator) {
    const Operation *operation = &narrator->operation;
    say(narrator,
        operation->instruction.opcode == OP_monitorenter ? _("The thread takes the lock of %s.")
                                                         : _("The thread gives up the lock of %s."),
        narrator_spell(narrator, operation->operands[0]));
}

void tell_choice_of_read(Narrator *narrator) {
    say(narrator, "%s",
        keep(narrator, spell_reason_for_read(narrator->model, narrator->model->current.read.chosen)));
}

/* ---- Calls, returns and exceptions ---- */

static const char *name_of(Narrator *narrator, const ModelMethod *method) {
    if (g_str_equal(method->name, "<init>"))
        return words(narrator, _("the constructor of %s"), method->owner->short_name);
    if (g_str_equal(method->name, "<clinit>"))
        return words(narrator, _("the static initializer of %s"), method->owner->short_name);
    return method_is_lambda(method) ? _("the lambda") : method->name;
}

void tell_return(Narrator *narrator) {
    const ModelMethod *method = narrator->decompiler.method;
    Term *result = narrator->operation.count ? narrator->operation.operands[0] : NULL;
    if (result) term_expect(result, descriptor_result(method->descriptor));
    if (result && method_is_lambda(method))
        say(narrator, _("The lambda returns %s."), result_of(narrator, result));
    else if (result)
        say(narrator, _("%s returns %s."), method->name, result_of(narrator, result));
    else if (g_str_equal(method->name, "<init>"))
        say(narrator, _("The constructor of %s is done."), method->owner->short_name);
    else if (g_str_equal(method->name, "<clinit>"))
        say(narrator, _("The class %s is now initialized."), method->owner->short_name);
    else if (method_is_lambda(method))
        say(narrator, _("The lambda returns."));
    else
        say(narrator, _("%s returns."), method->name);
    const char *printed = printed_text(narrator);
    if (printed) say(narrator, _("The library then prints %s."), printed);
}

static bool is_used_while_null(const Operation *operation, const ModelObject *exception) {
    return (operation->term->has_receiver || operation->term->kind == TERM_ELEMENT ||
            operation->term->kind == TERM_WIDENING) &&
           !operation->operands[0]->value.bits &&
           g_str_equal(exception->class->name, "java.lang.NullPointerException");
}

static void tell_throw(Narrator *narrator, Value exception) {
    const Operation *operation = &narrator->operation;
    bool is_athrow = operation->instruction.opcode == OP_athrow;
    const char *thrown = keep(narrator, phrase_new_value(narrator->model, exception));
    const ModelObject *object = model_object(narrator->model, value_object(exception));
    g_autofree char *message = library_summary(narrator->model, object, QUOTED_LENGTH);
    if (message) thrown = words(narrator, _("a new %s %s"), object->class->short_name, message);
    if (operation->is_pending && is_athrow && operation->operands[0]->value.bits == exception.bits)
        say(narrator, _("The line throws %s."),
            operation->operands[0]->kind == TERM_NEW ? thrown : value_of(narrator, operation->operands[0]));
    else if (operation->is_pending && operation->term && is_used_while_null(operation, object))
        say(narrator, _("%s is null, so %s throws %s."), narrator_spell(narrator, operation->operands[0]),
            narrator_spell(narrator, operation->term), thrown);
    else if (operation->is_pending && operation->term)
        say(narrator, _("%s throws %s."), place_of(narrator, operation->term), thrown);
    else
        say(narrator, _("The line throws %s."), thrown);
}

void tell_unwinding(Narrator *narrator) {
    const UnwindEvent *unwind = &narrator->model->current.unwind;
    const ModelFrame *frame = model_top_frame(model_current_thread(narrator->model));
    if (!narrator->line->throws) tell_throw(narrator, value_of_object(unwind->exception));
    if (unwind->handler < 0) return;
    const char *name = name_of(narrator, frame->method);
    if (model_method_code(frame->method)->handlers[unwind->handler].catch_type)
        say(narrator, _("It is caught in %s."), name);
    else
        say(narrator, _("On its way out, it runs the clean-up in %s."), name);
}

/* "n = 3 and list = null", or NULL. */
static const char *arguments_of(Narrator *narrator, const ModelFrame *frame) {
    const char *list = NULL, *last = NULL;
    for (uint32_t slot = !(frame->method->access & ACC_STATIC), count = 0;
         slot < frame->local_count && count <= MOST_ARGUMENTS; slot++) {
        const LocalVariable *variable = model_local_variable(frame, slot);
        Value value = model_local(frame, slot);
        if (value.type == SLOT_UNSET ||
            (variable ? name_is_synthetic(variable->name) : model_method_code(frame->method)->variable_count))
            continue;
        if (last) list = list ? words(narrator, _("%s, %s"), list, last) : last;
        last = count++ < MOST_ARGUMENTS ? keep(narrator, phrase_value(narrator->model, value)) : "…";
        if (variable && count <= MOST_ARGUMENTS)
            last = words(narrator, "%s = %s", keep(narrator, modified_utf8_to_utf8(variable->name)), last);
    }
    return list ? words(narrator, _("%s and %s"), list, last) : last;
}

/* The method that runs is named if the line does not name it: an override, a lambda or a callback. */
static void tell_call(Narrator *narrator, const ModelFrame *callee) {
    const Operation *operation = &narrator->operation;
    const ModelMethod *method = callee->method;
    const char *arguments = arguments_of(narrator, callee), *name = name_of(narrator, method);
    if (name == method->name) name = words(narrator, "%s.%s", method->owner->short_name, name);
    if (g_str_equal(method->name, "<clinit>")) {
        say(narrator, _("The class %s is needed for the first time, so it is initialized."),
            method->owner->short_name);
    } else if (!operation->is_pending || !opcode_is_invoke(operation->instruction.opcode)) {
        say(narrator, _("Next comes %s."),
            arguments ? words(narrator, _("%s, with %s"), name, arguments) : name);
    } else {
        MemberRef member = classfile_member_ref(narrator->decompiler.file, operation->instruction.index);
        const char *call = narrator_spell(narrator, operation->term);
        bool is_named = g_str_equal(member.name, method->name) &&
                        g_strcmp0(member.class_name, method->owner->file->name) == 0;
        if (is_named && arguments)
            say(narrator, _("%s is called with %s."), call, arguments);
        else if (is_named)
            say(narrator, _("%s is called."), call);
        else
            say(narrator, _("%s calls %s."), call,
                arguments ? words(narrator, _("%s, with %s"), name, arguments) : name);
    }
}

/* ---- The end of the line ---- */

static void tell_garbage(Narrator *narrator) {
    const Model *model = narrator->model;
    if (model->heap.objects.count > LARGEST_MARKED_HEAP || model->heap.is_summarised ||
        model->collecting.is_active)
        return;
    for (uint32_t i = 0; i < narrator->overwritten->len; i++) {
        const ModelObject *object = model_object(model, g_array_index(narrator->overwritten, ObjectId, i));
        if (!object || object_is_plain_value(object) || model_reach(model, object) != REACH_GARBAGE) continue;
        say(narrator, _("Nothing reaches %s any more."),
            keep(narrator, phrase_value(model, value_of_object(object->id))));
        return;
    }
}

/* For a line that only works out a part of a longer statement, or only jumps. */
static void tell_little(Narrator *narrator, const ModelFrame *next) {
    const Term *latest = narrator->latest;
    if (latest && latest->kind == TERM_CONSTANT)
        say(narrator, _("The line gives %s."), value_of(narrator, latest));
    else if (latest && latest->kind != TERM_UNKNOWN && latest->value.type != SLOT_UNSET)
        say(narrator, _("%s is %s."), narrator_spell(narrator, latest), value_of(narrator, latest));
    else if (next && model_frame_line(next) != narrator->line->number)
        say(narrator, _("The program goes on at line %d."), model_frame_line(next));
    else
        say(narrator, _("Nothing has changed so far."));
}

static void tell_whereabouts(Narrator *narrator) {
    const Model *model = narrator->model;
    const Operation *operation = &narrator->operation;
    const ModelFrame *next = thread_line_frame(model_thread(model, narrator->line->thread));
    bool is_new = next && next->pc == 0 && next->depth + narrator->has_left > narrator->depth;
    if (is_new && !narrator->line->throws)
        tell_call(narrator, next);
    else if (operation->is_pending && operation->instruction.opcode == OP_monitorenter)
        say(narrator, _("The thread waits for the lock of %s."),
            narrator_spell(narrator, operation->operands[0]));
    else if (operation->is_pending && opcode_is_invoke(operation->instruction.opcode))
        say(narrator, _("%s has not returned yet."), narrator_spell(narrator, operation->term));
    end_tests(narrator, LOOP_UNDECIDED);
    if (narrator->is_unfinished) say(narrator, _("The line is not over yet."));
    if (!narrator->sentences->len) tell_little(narrator, next);
    if (model->phase != MODEL_AT_STEP) return;
    if (narrator->has_inlined) say(narrator, _("The optimiser has inlined calls into this line."));
    tell_garbage(narrator);
    const ModelRace *race = model_race_since(model, narrator->line->first_step);
    if (race) say(narrator, "%s", keep(narrator, spell_race(model, race)));
    if (model->current.step.thread != narrator->line->thread)
        say(narrator, _("Now the thread %s runs."), model_name_of_thread(model, model->current.step.thread));
}

/* Chinese has spaces only beside other scripts, and a phrase may begin or end with either. */
static void close_up(GString *text) {
    bool is_quoted = false;
    for (char *at = text->str; *at; at = g_utf8_next_char(at)) {
        if (*at == '\\' && at[1] == '"')
            at++;
        else if (*at == '"')
            is_quoted = !is_quoted;
        if (*at == ' ' && !is_quoted && at > text->str &&
            g_unichar_iswide(g_utf8_get_char(g_utf8_prev_char(at))) &&
            g_unichar_iswide(g_utf8_get_char(at + 1)))
            g_string_erase(text, at - text->str, 1);
    }
}

void tell_ending(Narrator *narrator) {
    const ModelFrame *first = thread_line_frame(model_current_thread(narrator->model));
    if (narrator->decompiler.method)
        tell_whereabouts(narrator);
    else if (first)
        say(narrator, _("The program stands in %s. Each step runs one line."),
            name_of(narrator, first->method));
    GString *text = g_string_new(NULL);
    const GPtrArray *sentences = narrator->sentences;
    for (uint32_t i = 0; i < sentences->len; i++) {
        if (i + 1 < MOST_SENTENCES || i + 1 == sentences->len)
            spell_sentence(text, sentences->pdata[i]);
        else if (i + 1 == MOST_SENTENCES)
            spell_sentence(text, "…");
    }
    close_up(text);
    narrator->line->sentence = g_string_free(text, false);
}
