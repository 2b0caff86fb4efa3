/* Arithmetic, conversions and comparisons, with their results foretold. */
#include "classfile/arithmetic.h"
#include "model/explain/draft.h"

/* ---- Arithmetic ---- */

/* In the order of their opcodes. */
typedef enum { ADD, SUB, MUL, DIV, REM, NEG, SHL, SHR, USHR, AND, OR, XOR } Operation;

static Operation operation_of(Opcode opcode) {
    /* Each comes for int, long, float and double; from the shifts on, only for int and long. */
    return opcode < OP_ishl ? (opcode - OP_iadd) / 4 : SHL + (opcode - OP_ishl) / 2;
}

static int bit_count(SlotType type) {
    return type == SLOT_LONG ? 64 : 32;
}

/* An int's result is the low half of this one. `overflows` is about the 64 bits. */
static int64_t compute_integer(Operation operation, Value left, int64_t b, bool *overflows) {
    int64_t a = value_integer(left), result = 0;
    int distance = (int)(b & (bit_count(left.type) - 1));
    switch (operation) {
    case ADD: *overflows = __builtin_add_overflow(a, b, &result); return result;
    case SUB: *overflows = __builtin_sub_overflow(a, b, &result); return result;
    case MUL: *overflows = __builtin_mul_overflow(a, b, &result); return result;
    case NEG: *overflows = __builtin_sub_overflow(0, a, &result); return result;
    case DIV: *overflows = a == INT64_MIN && b == -1; return java_ldiv(a, b);
    case REM: return java_lrem(a, b);
    case SHL: return value_integer(value_of_integer(left.type, (int64_t)(left.bits << distance)));
    case SHR: return a >> distance;
    case USHR: return value_integer(value_of_integer(left.type, (int64_t)(left.bits >> distance)));
    case AND: return a & b;
    case OR: return a | b;
    default: return a ^ b;
    }
}

/* A double has more than twice a float's digits, so rounding this to a float gives the float result. */
static double compute_real(Operation operation, double a, double b) {
    switch (operation) {
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case DIV: return a / b;
    case REM: return fmod(a, b);
    default: return -a;
    }
}

static void say_operation(Draft *draft, Operation operation, const char *a, const char *b,
                          const char *result) {
    static const struct {
        const char *symbol, *sentence;
    } words[] = {
        [ADD] = {"+", N_("Pops %s and %s from the operand stack, adds them, and pushes %s.")},
        [SUB] = {"−", N_("Pops %s and %s, subtracts the second from the first, and pushes %s.")},
        [MUL] = {"×", N_("Pops %s and %s from the operand stack, multiplies them, and pushes %s.")},
        [DIV] = {"÷", N_("Pops %s and %s, divides the first by the second, and pushes %s.")},
        [REM] = {"%", N_("Pops %s and %s, divides the first by the second, and pushes the remainder, %s.")},
        [SHL] = {"<<", N_("Shifts the bits of %s left by %s, and pushes %s.")},
        [SHR] = {">>", N_("Shifts the bits of %s right by %s, keeping the sign, and pushes %s.")},
        [USHR] = {">>>", N_("Shifts the bits of %s right by %s, filling with zeros, and pushes %s.")},
        [AND] = {"&", N_("Pops %s and %s, keeps the bits that are set in both, and pushes %s.")},
        [OR] = {"|", N_("Pops %s and %s, keeps the bits that are set in either, and pushes %s.")},
        [XOR] = {"^", N_("Pops %s and %s, keeps the bits that are set in just one, and pushes %s.")},
    };
    if (operation == NEG) {
        draft_formula(draft, "−(%s) = %s", a, result);
        draft_say(draft, _("Pops %s, changes its sign, and pushes %s."), a, result);
    } else {
        draft_formula(draft, "%s %s %s = %s", a, words[operation].symbol, b, result);
        draft_say(draft, _(words[operation].sentence), a, b, result);
    }
}

static void mention_surprise(Draft *draft, Operation operation, Value left, int64_t b, bool overflows) {
    int bits = bit_count(left.type);
    if (overflows) {
        draft_say(draft, _("The true result does not fit in %d bits, so it wraps around."), bits);
    } else if (operation == DIV && java_lrem(value_integer(left), b) != 0) {
        draft_say(draft, _("Integer division drops the remainder."));
    } else if (operation >= SHL && operation <= USHR && (b < 0 || b >= bits)) {
        draft_say(draft, _("The distance counts modulo %d, so it is really %d."), bits,
                  (int)(b & (bits - 1)));
    }
}

void explain_arithmetic(Draft *draft) {
    Operation operation = operation_of(draft->instruction.opcode);
    Value left = draft->popped[0].value, right = draft->popped[draft->popped_count - 1].value;
    const char *a = draft_brief(draft, left), *b = draft_brief(draft, right);

    if (left.type == SLOT_FLOAT || left.type == SLOT_DOUBLE) {
        Value result = value_of_real(left.type, compute_real(operation, value_real(left), value_real(right)));
        say_operation(draft, operation, a, b, draft_brief(draft, result));
        draft_push(draft, NOWHERE, result);
    } else if ((operation == DIV || operation == REM) && right.bits == 0) {
        draft_formula(draft, "%s %s 0", a, operation == DIV ? "÷" : "%");
        draft_throw(draft,
                    _("The integer %s cannot be divided by zero, so an ArithmeticException is thrown."), a);
    } else {
        bool overflows = false;
        int64_t exact = compute_integer(operation, left, value_integer(right), &overflows);
        Value result = value_of_integer(left.type, exact);
        say_operation(draft, operation, a, b, draft_brief(draft, result));
        mention_surprise(draft, operation, left, value_integer(right),
                         overflows || exact != value_integer(result));
        draft_push(draft, NOWHERE, result);
    }
}

/* ---- Conversions ---- */

static Value convert(Value value, char letter) {
    SlotType type = descriptor_slot_type(letter);
    if (value.type == SLOT_FLOAT || value.type == SLOT_DOUBLE) {
        double real = value_real(value);
        if (type == SLOT_INT) return value_of_integer(type, java_d2i(real));
        return type == SLOT_LONG ? value_of_integer(type, java_d2l(real)) : value_of_real(type, real);
    }
    int64_t integer = value_integer(value);
    switch (letter) {
    case 'B': return value_of_integer(type, (int8_t)integer);
    case 'C': return value_of_integer(type, (uint16_t)integer);
    case 'S': return value_of_integer(type, (int16_t)integer);
    case 'F': return value_of_real(type, (float)integer); /* not by way of double, which would round twice */
    case 'D': return value_of_real(type, (double)integer);
    default: return value_of_integer(type, integer);
    }
}

/* A conversion's name, such as l2i, spells its two types. */
static char letter_in_name(char initial) {
    return initial == 'l' ? 'J' : g_ascii_toupper(initial);
}

static void mention_loss(Draft *draft, Value value, char from, Value result, char to) {
    bool was_real = from == 'F' || from == 'D', is_real = to == 'F' || to == 'D';
    if (was_real && isnan(value_real(value))) return;
    if (convert(result, from).bits == value.bits || (was_real && value_real(value) == 0)) return;
    if (is_real && isinf(value_real(result))) {
        draft_say(draft, _("The value is too large for the type."));
    } else if (is_real) {
        draft_say(draft, _("That is the nearest value that the type has."));
    } else if (!was_real) {
        draft_say(draft, _("Only the low %d bits are kept."), 8 * descriptor_size(to));
    } else if (trunc(value_real(value)) == (double)value_integer(result)) {
        draft_say(draft, _("The fraction is cut off."));
    } else {
        draft_say(draft, _("The value is out of range, so the nearest limit is taken."));
    }
}

void explain_conversion(Draft *draft) {
    const char *name = opcode_info[draft->instruction.opcode].name;
    char from = letter_in_name(name[0]), to = letter_in_name(name[2]);
    Value value = draft->popped[0].value, result = convert(value, to);
    result.letter = to;
    const char *type = descriptor_primitive_name(to);
    draft_formula(draft, "(%s) %s = %s", type, draft_brief(draft, value), draft_brief(draft, result));
    draft_say(draft, _("Converts the %s %s to the %s %s."), descriptor_primitive_name(from),
              draft_brief(draft, value), type, draft_value(draft, result));
    mention_loss(draft, value, from, result, to);
    draft_push(draft, NOWHERE, result);
}

/* ---- Comparisons ---- */

void explain_comparison(Draft *draft) {
    Opcode opcode = draft->instruction.opcode;
    Value left = draft->popped[0].value, right = draft->popped[1].value;
    const char *a = draft_brief(draft, left), *b = draft_brief(draft, right);
    int32_t if_nan = opcode == OP_fcmpg || opcode == OP_dcmpg ? 1 : -1;
    int32_t order = opcode == OP_lcmp ? java_lcmp(value_integer(left), value_integer(right))
                                      : java_dcmp(value_real(left), value_real(right), if_nan);
    draft_push(draft, NOWHERE, value_of_integer(SLOT_INT, order));

    if (opcode != OP_lcmp && isunordered(value_real(left), value_real(right))) {
        draft_formula(draft, "NaN → %d", order);
        draft_say(draft, _("Pops %s and %s; NaN has no order, so this instruction pushes %d."), a, b, order);
    } else {
        char relation = "<=>"[order + 1];
        draft_formula(draft, "%s %c %s → %d", a, relation, b, order);
        draft_say(draft, _("Pops two numbers and finds %s %c %s, so it pushes %d for a branch to test."), a,
                  relation, b, order);
    }
}
