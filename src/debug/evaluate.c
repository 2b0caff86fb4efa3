#include "debug/evaluate.h"

#include "classfile/arithmetic.h"

enum { LONGEST_CLASS_NAME = 512, MOST_NESTING = 16 };

typedef struct {
    const Inspector *inspector;
    const InspectorType *ask;
    Error *error;
} Evaluation;

/* The text is not even looked up unless somebody will read it. */
#define FAIL(evaluation, ...) ((evaluation)->error && error_set((evaluation)->error, __VA_ARGS__))

static bool evaluate(const Evaluation *evaluation, const Expr *expr, TypedValue *value);

/* ---- Numbers (JLS 5) ---- */

static bool is_real(char type) {
    return type == 'F' || type == 'D';
}

static TypedValue boolean(bool truth) {
    return (TypedValue){'Z', .integer = truth};
}

static TypedValue convert(TypedValue number, char type) {
    if (is_real(type)) {
        if (!is_real(number.type) && type == 'F') return (TypedValue){type, .real = (float)number.integer};
        double real = is_real(number.type) ? number.real : (double)number.integer;
        return (TypedValue){type, .real = type == 'F' ? (float)real : real};
    }
    int64_t whole = !is_real(number.type) ? number.integer
                    : type == 'J'         ? java_d2l(number.real)
                                          : java_d2i(number.real);
    switch (type) {
    case 'J': return (TypedValue){type, .integer = whole};
    case 'C': return (TypedValue){type, .integer = (uint16_t)whole};
    case 'S': return (TypedValue){type, .integer = (int16_t)whole};
    case 'B': return (TypedValue){type, .integer = (int8_t)whole};
    default: return (TypedValue){type, .integer = (int32_t)whole};
    }
}

static char promoted(char left, char right) {
    for (const char *type = "DFJ"; *type; type++)
        if (left == *type || right == *type) return *type;
    return 'I';
}

TypedValue typed_value_of(char letter, uint64_t bits) {
    union {
        uint64_t bits;
        float single;
        double real;
    } number = {bits};
    if (descriptor_is_reference(letter)) return (TypedValue){'L', .object = (uint32_t)bits};
    if (is_real(letter)) return (TypedValue){letter, .real = letter == 'F' ? number.single : number.real};
    return convert((TypedValue){'J', .integer = (int64_t)bits}, letter);
}

/* ---- Objects ---- */

/* Whether the class has this name, with or without its package and its outer classes. */
static bool answers_to(const char *class_name, const char *name) {
    size_t whole = strlen(class_name), length = strlen(name);
    if (length > whole || (length < whole && !strchr("./$", class_name[whole - length - 1]))) return false;
    for (const char *at = class_name + whole - length; *at; at++, name++)
        if (*name != *at && (*name != '.' || *at != '/')) return false;
    return true;
}

static bool is_subtype(const Evaluation *evaluation, const void *class, const char *name) {
    if (answers_to(evaluation->ask->name_of(class), name)) return true;
    const void *super;
    for (uint32_t i = 0; (super = evaluation->ask->supertype(class, i)); i++)
        if (is_subtype(evaluation, super, name)) return true;
    return false;
}

/* NULL for null, and for what is no reference. */
static const void *class_of(const Evaluation *evaluation, TypedValue value) {
    return value.type == 'L' && value.object ? evaluation->ask->class_of(evaluation->inspector, value.object)
                                             : NULL;
}

static bool is_a(const Evaluation *evaluation, TypedValue value, const char *name) {
    const void *class = class_of(evaluation, value);
    return class && is_subtype(evaluation, class, name);
}

static bool read_field(const Evaluation *evaluation, TypedValue object, const char *name, TypedValue *value) {
    const void *class = class_of(evaluation, object);
    return class && evaluation->ask->read_field(evaluation->inspector, class, object.object, name, value);
}

/* One of the library's, which has no type if it is not there. */
static TypedValue field_of(const Evaluation *evaluation, TypedValue object, const char *name) {
    TypedValue value;
    return read_field(evaluation, object, name, &value) ? value : (TypedValue){0};
}

static int32_t length_of(const Evaluation *evaluation, TypedValue array) {
    return class_of(evaluation, array) ? evaluation->ask->length_of(evaluation->inspector, array.object) : -1;
}

static TypedValue unboxed(const Evaluation *evaluation, TypedValue value) {
    static const char *const boxes[] = {"java.lang.Integer", "java.lang.Long",      "java.lang.Double",
                                        "java.lang.Boolean", "java.lang.Character", "java.lang.Float",
                                        "java.lang.Short",   "java.lang.Byte"};
    const void *class = class_of(evaluation, value);
    for (size_t i = 0; class && i < G_N_ELEMENTS(boxes); i++)
        if (answers_to(evaluation->ask->name_of(class), boxes[i]))
            return field_of(evaluation, value, "value");
    return value;
}

static bool check_known(const Evaluation *evaluation, const Expr *expr, TypedValue value) {
    if (value.type != 'L' || class_of(evaluation, value)) return true;
    return value.object ? FAIL(evaluation, _("%s is among the objects that are summarised."), expr->text)
                        : FAIL(evaluation, _("%s is null."), expr->text);
}

/* ---- Operands ---- */

static bool as_number(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    if (!check_known(evaluation, expr, *value)) return false;
    *value = unboxed(evaluation, *value);
    return (value->type && strchr("IJDCFSB", value->type)) ||
           FAIL(evaluation, _("%s is not a number."), expr->text);
}

static bool as_integer(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    return as_number(evaluation, expr, value) &&
           (!is_real(value->type) || FAIL(evaluation, _("%s is not a whole number."), expr->text));
}

static bool as_boolean(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    if (!check_known(evaluation, expr, *value)) return false;
    *value = unboxed(evaluation, *value);
    return value->type == 'Z' ||
           FAIL(evaluation, _("%s is neither true nor false. Compare it with something."), expr->text);
}

static bool evaluate_boolean(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    return evaluate(evaluation, expr, value) && as_boolean(evaluation, expr, value);
}

static bool evaluate_index(const Evaluation *evaluation, const Expr *expr, int32_t length, int32_t *index) {
    TypedValue value;
    if (!evaluate(evaluation, expr->right, &value) || !as_integer(evaluation, expr->right, &value))
        return false;
    *index = (int32_t)CLAMP(value.integer, INT32_MIN, INT32_MAX);
    return (*index >= 0 && *index < length) ||
           FAIL(evaluation, _("In %s, index %d is out of bounds for length %d."), expr->text, *index, length);
}

/* ---- Names (JLS 6.5) ---- */

/* In optimised code, that of an inlined call comes after its caller's. */
const LocalVariable *code_variable_named(const Code *code, uint32_t pc, const char *name) {
    for (uint32_t i = code->variable_count; i-- > 0;) {
        const LocalVariable *variable = &code->variables[i];
        if (pc - variable->start_pc < variable->length && *variable->name == *name &&
            g_str_equal(variable->name, name))
            return variable;
    }
    return NULL;
}

static bool read_local(const Evaluation *evaluation, const char *name, TypedValue *value) {
    const Inspector *inspector = evaluation->inspector;
    const LocalVariable *variable = code_variable_named(inspector->code, inspector->pc, name);
    if (!variable && !(inspector->has_this && g_str_equal(name, "this"))) return false;
    const char *letter = variable ? variable->descriptor : "L";
    uint64_t bits;
    if (!descriptor_is_reference(*letter) && !descriptor_primitive_name(*letter)) return false;
    if (!evaluation->ask->read_local(inspector, variable ? variable->slot : 0, descriptor_slot_type(*letter),
                                     &bits))
        return false;
    *value = typed_value_of(*letter, bits);
    return true;
}

/* javac keeps what an inner class captures in the fields val$x, and its outer instance in this$0 or the like.
 */
static bool read_from_outer(const Evaluation *evaluation, TypedValue object, const char *name,
                            TypedValue *value) {
    g_autofree char *captured = g_strconcat("val$", name, NULL);
    for (int level = 0; level < MOST_NESTING && class_of(evaluation, object); level++) {
        if (read_field(evaluation, object, name, value) || read_field(evaluation, object, captured, value))
            return true;
        TypedValue outer = {0};
        for (char link[] = "this$0"; !outer.type && link[5] <= '9'; link[5]++)
            outer = field_of(evaluation, object, link);
        object = outer;
    }
    return false;
}

static const void *find_class(const Evaluation *evaluation, const char *start, size_t length,
                              const char *rest) {
    char name[LONGEST_CLASS_NAME];
    g_snprintf(name, sizeof name, "%.*s%s", (int)length, start, rest);
    return evaluation->ask->find_class(evaluation->inspector, name);
}

static bool read_outer_static(const Evaluation *evaluation, const char *name, TypedValue *value) {
    const char *own = evaluation->inspector->file->name;
    for (size_t length = strlen(own); length-- > 0;) {
        const void *outer = own[length] == '$' ? find_class(evaluation, own, length, "") : NULL;
        if (outer && evaluation->ask->read_field(evaluation->inspector, outer, 0, name, value)) return true;
    }
    return false;
}

/* A class file has no imports, but it names each class that its code uses. */
static const void *class_named(const Evaluation *evaluation, const char *name) {
    const ClassFile *file = evaluation->inspector->file;
    const void *class = NULL;
    for (uint16_t i = 1; !class && i < file->constant_count; i++) {
        const char *used = classfile_text(file, i, CONSTANT_CLASS);
        if (used && answers_to(used, name)) class = evaluation->ask->find_class(evaluation->inspector, used);
    }
    const char *slash = strrchr(file->name, '/');
    if (!class)
        class = find_class(evaluation, file->name, slash ? (size_t)(slash + 1 - file->name) : 0, name);
    return class ? class : find_class(evaluation, "java/lang/", strlen("java/lang/"), name);
}

static bool read_name(const Evaluation *evaluation, const char *name, TypedValue *value) {
    const Inspector *inspector = evaluation->inspector;
    TypedValue self = {'L', .object = 0};
    if (read_local(evaluation, name, value)) return true;
    bool has_this = read_local(evaluation, "this", &self) && class_of(evaluation, self);
    bool is_own = has_this && is_subtype(evaluation, class_of(evaluation, self),
                                         evaluation->ask->name_of(inspector->class));
    return evaluation->ask->read_field(inspector, inspector->class, is_own ? self.object : 0, name, value) ||
           (has_this && read_from_outer(evaluation, self, name, value)) ||
           read_outer_static(evaluation, name, value);
}

static bool refuse_name(const Evaluation *evaluation, const char *name) {
    return FAIL(
        evaluation,
        evaluation->inspector->code->variable_count || g_ascii_isupper(*name)
            ? _("There is no variable or field %s here.")
            : _("There is no field %s here, and the class file names no variables. Compile it with -g."),
        name);
}

/* What stands before a dot. */
static bool evaluate_qualifier(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    if (expr->kind != EXPR_NAME)
        return evaluate(evaluation, expr, value) && check_known(evaluation, expr, *value);
    if (read_name(evaluation, expr->name, value)) return check_known(evaluation, expr, *value);
    *value = (TypedValue){TYPE_OF_CLASS, .class = class_named(evaluation, expr->name)};
    return value->class || refuse_name(evaluation, expr->name);
}

static bool evaluate_field(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    TypedValue holder;
    if (!evaluate_qualifier(evaluation, expr->left, &holder)) return false;
    bool is_length = g_str_equal(expr->name, "length");
    *value = (TypedValue){'I', .integer = is_length ? length_of(evaluation, holder) : -1};
    if (value->integer >= 0 ||
        (holder.type == TYPE_OF_CLASS
             ? evaluation->ask->read_field(evaluation->inspector, holder.class, 0, expr->name, value)
             : read_field(evaluation, holder, expr->name, value)))
        return true;
    if (is_length && is_a(evaluation, holder, "java.lang.CharSequence"))
        return FAIL(evaluation, _("%s is no array. Write %s()."), expr->left->text, expr->text);
    return FAIL(evaluation, _("%s has no field %s."), expr->left->text, expr->name);
}

static bool read_element(const Evaluation *evaluation, const Expr *expr, TypedValue array, int32_t length,
                         TypedValue *value) {
    int32_t index;
    return evaluate_index(evaluation, expr, length, &index) &&
           (evaluation->ask->read_element(evaluation->inspector, array.object, index, value) ||
            FAIL(evaluation, _("%s is among the objects that are summarised."), expr->text));
}

static bool evaluate_element(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    TypedValue array;
    if (!evaluate(evaluation, expr->left, &array) || !check_known(evaluation, expr->left, array))
        return false;
    int32_t length = length_of(evaluation, array);
    return length < 0 ? FAIL(evaluation, _("%s is not an array."), expr->left->text)
                      : read_element(evaluation, expr, array, length, value);
}

/* ---- Methods ---- */

/* The UTF-16 units of a literal, a String or a StringBuilder. */
typedef struct {
    gunichar2 *literal;
    uint32_t array;
    bool is_utf16;
    int32_t length; /* -1 for any other value */
} Text;

static void text_clear(Text *text) {
    g_free(text->literal);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Text, text_clear)

static Text text_of(const Evaluation *evaluation, TypedValue value) {
    if (value.type == TYPE_OF_TEXT) {
        glong length = -1;
        gunichar2 *units = g_utf8_to_utf16(value.text, -1, NULL, &length, NULL);
        return (Text){units, .length = (int32_t)length};
    }
    TypedValue coder = field_of(evaluation, value, "coder"), array = field_of(evaluation, value, "value");
    int32_t size = length_of(evaluation, array);
    if (coder.type != 'B' || size < 0) return (Text){.length = -1};
    TypedValue count = field_of(evaluation, value, "count");
    int32_t room = coder.integer ? size / 2 : size;
    return (Text){NULL, array.object, coder.integer, count.type ? (int32_t)MIN(count.integer, room) : room};
}

static uint16_t unit_at(const Evaluation *evaluation, const Text *text, int32_t index) {
    if (text->literal) return text->literal[index];
    TypedValue low = {0}, high = {0};
    evaluation->ask->read_element(evaluation->inspector, text->array, index << text->is_utf16, &low);
    if (text->is_utf16)
        evaluation->ask->read_element(evaluation->inspector, text->array, 2 * index + 1, &high);
    return (uint16_t)((uint8_t)low.integer | (uint8_t)high.integer << 8);
}

static bool has_text_at(const Evaluation *evaluation, const Text *text, int32_t start, const Text *part) {
    if (part->length < 0 || start < 0 || part->length > text->length - start) return false;
    for (int32_t i = 0; i < part->length; i++)
        if (unit_at(evaluation, text, start + i) != unit_at(evaluation, part, i)) return false;
    return true;
}

static bool is_call_of(const Expr *call, const char *name, bool has_argument) {
    return g_str_equal(call->name, name) && (call->right != NULL) == has_argument;
}

static bool refuse_call(const Evaluation *evaluation, const Expr *call) {
    return FAIL(
        evaluation,
        _("%s cannot be called, since no code is run. Use fields; or length(), charAt, equals, "
          "startsWith, endsWith and contains of a String, size() and isEmpty() of a collection, or get "
          "of an ArrayList."),
        call->text);
}

static bool is_string(const Evaluation *evaluation, TypedValue value) {
    return value.type == TYPE_OF_TEXT || is_a(evaluation, value, "java.lang.String");
}

static bool compare_text(const Evaluation *evaluation, const Expr *call, const Text *text,
                         TypedValue *value) {
    TypedValue other;
    if (!evaluate(evaluation, call->right, &other)) return false;
    g_auto(Text) part = text_of(evaluation, other);
    int32_t spare = text->length - part.length;
    *value = boolean(false);
    if (is_call_of(call, "equals", true)) {
        value->integer =
            spare == 0 && is_string(evaluation, other) && has_text_at(evaluation, text, 0, &part);
    } else if (part.length < 0) {
        return refuse_call(evaluation, call);
    } else if (is_call_of(call, "contains", true)) {
        for (int32_t start = 0; start <= spare && !value->integer; start++)
            value->integer = has_text_at(evaluation, text, start, &part);
    } else {
        bool is_end = is_call_of(call, "endsWith", true);
        if (!is_end && !is_call_of(call, "startsWith", true)) return refuse_call(evaluation, call);
        value->integer = has_text_at(evaluation, text, is_end ? spare : 0, &part);
    }
    return true;
}

/* Of the JDK's common collections, or else -1. */
static int32_t size_of(const Evaluation *evaluation, TypedValue collection, int levels_left) {
    if (!is_a(evaluation, collection, "java.util.Collection") &&
        !is_a(evaluation, collection, "java.util.Map"))
        return -1;
    TypedValue found = {0};
    if (read_field(evaluation, collection, "size", &found) ||
        read_field(evaluation, collection, "elementCount", &found))
        return found.type == 'I' ? (int32_t)found.integer : -1;
    if (read_field(evaluation, collection, "map", &found) || read_field(evaluation, collection, "m", &found))
        return levels_left ? size_of(evaluation, found, levels_left - 1) : -1;
    if (!is_a(evaluation, collection, "java.util.ArrayDeque")) return -1;
    int64_t count =
        field_of(evaluation, collection, "tail").integer - field_of(evaluation, collection, "head").integer;
    return (int32_t)(count +
                     (count < 0 ? length_of(evaluation, field_of(evaluation, collection, "elements")) : 0));
}

static bool evaluate_call(const Evaluation *evaluation, const Expr *call, TypedValue *value) {
    TypedValue receiver;
    if (!call->left) return refuse_call(evaluation, call);
    if (!evaluate_qualifier(evaluation, call->left, &receiver)) return false;
    g_auto(Text) text = text_of(evaluation, receiver);
    bool is_text = text.length >= 0;
    int32_t size = is_text ? text.length : size_of(evaluation, receiver, 1), index;
    if (size < 0) return refuse_call(evaluation, call);
    if (is_call_of(call, is_text ? "length" : "size", false)) {
        *value = (TypedValue){'I', .integer = size};
    } else if (is_call_of(call, "isEmpty", false)) {
        *value = boolean(size == 0);
    } else if (is_text && is_call_of(call, "charAt", true)) {
        if (!evaluate_index(evaluation, call, size, &index)) return false;
        *value = (TypedValue){'C', .integer = unit_at(evaluation, &text, index)};
    } else if (call->right && is_string(evaluation, receiver)) {
        return compare_text(evaluation, call, &text, value);
    } else {
        TypedValue array = field_of(evaluation, receiver, "elementData");
        return is_call_of(call, "get", true) && length_of(evaluation, array) >= size
                   ? read_element(evaluation, call, array, size, value)
                   : refuse_call(evaluation, call);
    }
    return true;
}

/* ---- Operators (JLS 15.15-15.25) ---- */

/* `order` is negative, zero or positive, or NaN. */
static TypedValue compare(ExprKind kind, double order) {
    switch (kind) {
    case EXPR_EQUAL: return boolean(order == 0);
    case EXPR_NOT_EQUAL: return boolean(order != 0);
    case EXPR_LESS: return boolean(order < 0);
    case EXPR_AT_MOST: return boolean(order <= 0);
    case EXPR_GREATER: return boolean(order > 0);
    default: return boolean(order >= 0);
    }
}

static TypedValue compute_real(ExprKind kind, double a, double b) {
    switch (kind) {
    case EXPR_ADD: return (TypedValue){'D', .real = a + b};
    case EXPR_SUBTRACT: return (TypedValue){'D', .real = a - b};
    case EXPR_MULTIPLY: return (TypedValue){'D', .real = a * b};
    case EXPR_DIVIDE: return (TypedValue){'D', .real = a / b};
    case EXPR_REMAINDER: return (TypedValue){'D', .real = fmod(a, b)};
    default: return compare(kind, a == b ? 0 : a - b);
    }
}

static uint64_t compute_bits(ExprKind kind, char type, int64_t a, int64_t b) {
    int distance = (int)(b & (type == 'J' ? 63 : 31));
    switch (kind) {
    case EXPR_OR: return (uint64_t)(a | b);
    case EXPR_XOR: return (uint64_t)(a ^ b);
    case EXPR_AND: return (uint64_t)(a & b);
    case EXPR_SHIFT_LEFT: return (uint64_t)a << distance;
    case EXPR_SHIFT_RIGHT: return (uint64_t)(a >> distance);
    case EXPR_SHIFT_UNSIGNED: return (type == 'J' ? (uint64_t)a : (uint32_t)a) >> distance;
    case EXPR_ADD: return (uint64_t)a + (uint64_t)b;
    case EXPR_SUBTRACT: return (uint64_t)a - (uint64_t)b;
    case EXPR_MULTIPLY: return (uint64_t)a * (uint64_t)b;
    case EXPR_DIVIDE: return (uint64_t)java_ldiv(a, b);
    default: return (uint64_t)java_lrem(a, b);
    }
}

static bool compute(const Evaluation *evaluation, const Expr *expr, TypedValue a, TypedValue b,
                    TypedValue *value) {
    ExprKind kind = expr->kind;
    bool (*as_operand)(const Evaluation *, const Expr *, TypedValue *) =
        kind >= EXPR_OR && kind <= EXPR_SHIFT_UNSIGNED ? as_integer : as_number;
    if (!as_operand(evaluation, expr->left, &a) || !as_operand(evaluation, expr->right, &b)) return false;
    bool is_shift = kind >= EXPR_SHIFT_LEFT && kind <= EXPR_SHIFT_UNSIGNED;
    char type = promoted(a.type, is_shift ? 'I' : b.type);
    if (is_real(type)) {
        *value = compute_real(kind, convert(a, type).real, convert(b, type).real);
        if (value->type != 'Z') *value = convert(*value, type);
    } else if (kind <= EXPR_AT_LEAST) {
        *value = compare(kind, java_lcmp(a.integer, b.integer));
    } else if (b.integer == 0 && (kind == EXPR_DIVIDE || kind == EXPR_REMAINDER)) {
        return FAIL(evaluation, _("%s divides by zero."), expr->text);
    } else {
        *value = typed_value_of(type, compute_bits(kind, type, a.integer, b.integer));
    }
    return true;
}

static bool evaluate_binary(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    TypedValue a, b;
    if (!evaluate(evaluation, expr->left, &a) || !evaluate(evaluation, expr->right, &b)) return false;
    bool is_equality = expr->kind == EXPR_EQUAL || expr->kind == EXPR_NOT_EQUAL;
    bool is_logical = expr->kind >= EXPR_OR && expr->kind <= EXPR_AND;
    if (is_equality && (a.type == TYPE_OF_TEXT || b.type == TYPE_OF_TEXT)) {
        return FAIL(evaluation, _("== compares references, not text. Write %s.equals(%s)."), expr->left->text,
                    expr->right->text);
    }
    if (is_equality && a.type == 'L' && b.type == 'L') {
        *value = compare(expr->kind, a.object != b.object);
        return true;
    }
    if ((!is_equality && !is_logical) || unboxed(evaluation, a).type != 'Z')
        return compute(evaluation, expr, a, b, value);
    if (!as_boolean(evaluation, expr->left, &a) || !as_boolean(evaluation, expr->right, &b)) return false;
    *value = is_equality ? compare(expr->kind, a.integer != b.integer)
                         : boolean(compute_bits(expr->kind, 'I', a.integer, b.integer));
    return true;
}

static bool evaluate_unary(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    if (!evaluate(evaluation, expr->left, value) ||
        !(expr->kind == EXPR_COMPLEMENT ? as_integer : as_number)(evaluation, expr->left, value))
        return false;
    if (expr->kind == EXPR_CAST)
        *value = convert(*value, expr->literal.type);
    else if (is_real(value->type))
        value->real = -value->real;
    else
        *value = typed_value_of(promoted(value->type, 'I'),
                                ~(uint64_t)value->integer + (expr->kind == EXPR_NEGATE));
    return true;
}

static bool evaluate(const Evaluation *evaluation, const Expr *expr, TypedValue *value) {
    switch (expr->kind) {
    case EXPR_LITERAL: *value = expr->literal; return true;
    case EXPR_NAME: return read_name(evaluation, expr->name, value) || refuse_name(evaluation, expr->name);
    case EXPR_FIELD: return evaluate_field(evaluation, expr, value);
    case EXPR_CALL: return evaluate_call(evaluation, expr, value);
    case EXPR_ELEMENT: return evaluate_element(evaluation, expr, value);
    case EXPR_CAST:
    case EXPR_NEGATE:
    case EXPR_COMPLEMENT: return evaluate_unary(evaluation, expr, value);
    case EXPR_INSTANCEOF:
        if (!evaluate(evaluation, expr->left, value)) return false;
        *value = boolean(is_a(evaluation, *value, expr->name));
        return true;
    case EXPR_NOT:
        if (!evaluate_boolean(evaluation, expr->left, value)) return false;
        *value = boolean(!value->integer);
        return true;
    case EXPR_CONDITIONAL:
        return evaluate_boolean(evaluation, expr->left, value) &&
               evaluate(evaluation, value->integer ? expr->right : expr->otherwise, value);
    case EXPR_OR_ELSE:
    case EXPR_AND_THEN:
        return evaluate_boolean(evaluation, expr->left, value) &&
               ((value->integer != 0) == (expr->kind == EXPR_OR_ELSE) ||
                evaluate_boolean(evaluation, expr->right, value));
    default: return evaluate_binary(evaluation, expr, value);
    }
}

bool expression_evaluate(const Expr *expr, const Inspector *inspector, TypedValue *value, Error *error) {
    Evaluation evaluation = {inspector, inspector->type, error};
    return evaluate(&evaluation, expr, value) &&
           (value->type != TYPE_OF_TEXT ||
            FAIL(&evaluation, _("%s is not an object of the program."), expr->text));
}

bool expression_test(const Expr *expr, const Inspector *inspector, bool *is_true, Error *error) {
    TypedValue value;
    if (!evaluate_boolean(&(Evaluation){inspector, inspector->type, error}, expr, &value)) return false;
    *is_true = value.integer;
    return true;
}
