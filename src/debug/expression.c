/* Parses by precedence climbing (JLS 15). */
#include "debug/expression.h"

#include "classfile/descriptor.h"

enum { MOST_PARTS = 200 }; /* which also bounds how deep parsing and evaluating recurse */

typedef struct {
    const char *at;
    const char *token_end; /* of the last token, before the white space that follows it */
    int part_count;
    Arena *arena;
    Error *error;
} Parser;

/* ---- Tokens ---- */

static void pass(Parser *parser, size_t length) {
    parser->at = parser->token_end = parser->at + length;
    while (g_unichar_isspace(g_utf8_get_char(parser->at))) parser->at = g_utf8_next_char(parser->at);
}

static size_t name_length(const char *text) {
    const char *end = text;
    while (g_unichar_isalnum(g_utf8_get_char(end)) || *end == '_' || *end == '$') end = g_utf8_next_char(end);
    return g_ascii_isdigit(*text) ? 0 : (size_t)(end - text);
}

static bool is_next(const Parser *parser, const char *token) {
    return g_str_has_prefix(parser->at, token) &&
           (!g_ascii_isalpha(*token) || name_length(parser->at) == strlen(token));
}

static bool take(Parser *parser, const char *token) {
    if (!is_next(parser, token)) return false;
    pass(parser, strlen(token));
    return true;
}

static Expr *refuse(Parser *parser, const char *missing) {
    if (*parser->at == '=')
        error_set(parser->error, _("= would assign. Write == to compare."));
    else if (is_next(parser, "++") || is_next(parser, "--"))
        error_set(parser->error, _("%.2s would change a variable, and this may only read."), parser->at);
    else if (!*parser->at)
        error_set(parser->error, _("It ends too soon: %s is missing."), missing);
    else if (missing)
        error_set(parser->error, _("Before “%s”, %s is missing."), parser->at, missing);
    else
        error_set(parser->error, _("“%s” does not fit what stands before it."), parser->at);
    return NULL;
}

static const char *take_name(Parser *parser) {
    size_t length = name_length(parser->at);
    const char *name = length ? arena_copy(parser->arena, parser->at, length) : NULL;
    if (name)
        pass(parser, length);
    else
        refuse(parser, _("a name"));
    return name;
}

static bool expect(Parser *parser, const char *token) {
    return take(parser, token) || refuse(parser, token);
}

static bool count_part(Parser *parser) {
    return ++parser->part_count <= MOST_PARTS ||
           error_set(parser->error, _("It has more than %d parts. Make it shorter."), MOST_PARTS);
}

static const Expr *finish(Parser *parser, const char *start, Expr expr) {
    expr.text = arena_copy(parser->arena, start, (size_t)(parser->token_end - start));
    return arena_copy(parser->arena, &expr, sizeof expr);
}

/* ---- Literals (JLS 3.10) ---- */

static bool read_integer(char *digits, bool is_negated, TypedValue *number) {
    char *last = digits + strlen(digits) - 1;
    bool is_long = *last == 'l';
    if (is_long) *last = 0;
    unsigned base = *digits != '0' || !digits[1] ? 10 : digits[1] == 'x' ? 16 : digits[1] == 'b' ? 2 : 8;
    uint64_t all = is_long ? UINT64_MAX : UINT32_MAX, bits = 0;
    bool fits = g_ascii_string_to_unsigned(digits + (base == 16 || base == 2 ? 2 : 0), base, 0,
                                           base == 10 ? all / 2 + is_negated : all, &bits, NULL);
    *number = (TypedValue){is_long ? 'J' : 'I', .integer = is_long ? (int64_t)bits : (int32_t)bits};
    return fits;
}

static bool read_real(const char *digits, TypedValue *number) {
    char *end;
    double real = g_ascii_strtod(digits, &end);
    *number = *end == 'f' ? (TypedValue){'F', .real = (float)real} : (TypedValue){'D', .real = real};
    return !end[*end == 'f' || *end == 'd'];
}

static bool parse_number(Parser *parser, bool is_negated, TypedValue *number) {
    g_autoptr(GString) digits = g_string_new(NULL);
    const char *end = parser->at;
    bool is_hex = g_ascii_strncasecmp(end, "0x", 2) == 0;
    for (; g_ascii_isalnum(*end) || *end == '_' || *end == '.' ||
           ((*end == '+' || *end == '-') && !is_hex && g_ascii_tolower(end[-1]) == 'e');
         end++)
        if (*end != '_') g_string_append_c(digits, g_ascii_tolower(*end));
    int length = (int)(end - parser->at);
    if (!(!is_hex && strpbrk(digits->str, ".efd") ? read_real(digits->str, number)
                                                  : read_integer(digits->str, is_negated, number)))
        return error_set(parser->error, _("%.*s is no number, or is too large. A long ends in L."), length,
                         parser->at);
    pass(parser, (size_t)length);
    return true;
}

static const char *read_character(const char *at, GString *text) {
    static const char letters[] = "btnfrs\"'\\", meanings[] = "\b\t\n\f\r \"'\\";
    const char *letter = *at == '\\' && at[1] ? strchr(letters, at[1]) : NULL;
    if (letter) {
        g_string_append_c(text, meanings[letter - letters]);
        return at + 2;
    }
    if (*at != '\\') {
        g_string_append_unichar(text, g_utf8_get_char(at));
        return g_utf8_next_char(at);
    }
    bool is_unicode = at[1] == 'u';
    int base = is_unicode ? 16 : 8;
    const char *digits = at + 1 + is_unicode, *end = digits;
    gunichar code = 0;
    for (; end - digits < 3 + is_unicode && (unsigned)g_ascii_xdigit_value(*end) < (unsigned)base; end++)
        code = code * (gunichar)base + (gunichar)g_ascii_xdigit_value(*end);
    g_string_append_unichar(text, code);
    return end - digits >= (is_unicode ? 4 : 1) ? end : NULL;
}

static bool parse_quoted(Parser *parser, TypedValue *literal) {
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = parser->at + 1;
    size_t count = 0;
    for (; at && *at && *at != *parser->at; count++) at = read_character(at, text);
    if (!at) return error_set(parser->error, _("%s has an escape that Java does not know."), parser->at);
    if (!*at) return error_set(parser->error, _("The quote in %s is not closed."), parser->at);
    gunichar first = g_utf8_get_char(text->str);
    if (*at == '\'' && (count != 1 || first > UINT16_MAX))
        return error_set(parser->error, _("Single quotes hold one char. Put a String in double quotes."));
    *literal = *at == '"' ? (TypedValue){TYPE_OF_TEXT, .text = arena_strdup(parser->arena, text->str)}
                          : (TypedValue){'C', .integer = first};
    pass(parser, (size_t)(at + 1 - parser->at));
    return true;
}

/* ---- Expressions ---- */

static const Expr *parse_conditional(Parser *parser);

static const Expr *parse_member(Parser *parser, const char *start, const Expr *left) {
    Expr expr = {left ? EXPR_FIELD : EXPR_NAME, .name = take_name(parser), .left = left};
    if (!expr.name) return NULL;
    if (!take(parser, "(")) return finish(parser, start, expr);
    expr.kind = EXPR_CALL;
    if (*parser->at && !is_next(parser, ")") && !(expr.right = parse_conditional(parser))) return NULL;
    return expect(parser, ")") ? finish(parser, start, expr) : NULL;
}

static const Expr *parse_primary(Parser *parser, bool is_negated) {
    const char *start = parser->at;
    Expr expr = {.kind = EXPR_LITERAL};
    if (take(parser, "(")) {
        const Expr *inner = parse_conditional(parser);
        return inner && expect(parser, ")") ? inner : NULL;
    }
    if (g_ascii_isdigit(start[*start == '.'])) {
        if (!parse_number(parser, is_negated, &expr.literal)) return NULL;
    } else if (*start == '"' || *start == '\'') {
        if (!parse_quoted(parser, &expr.literal)) return NULL;
    } else if (take(parser, "true") || take(parser, "false")) {
        expr.literal = (TypedValue){'Z', .integer = *start == 't'};
    } else if (take(parser, "null")) {
        expr.literal = (TypedValue){'L', .object = 0};
    } else if (is_next(parser, "new")) {
        error_set(parser->error, _("new would make an object, and this may only read."));
        return NULL;
    } else {
        return name_length(start) ? parse_member(parser, start, NULL) : refuse(parser, _("a value"));
    }
    return finish(parser, start, expr);
}

static const Expr *parse_postfix(Parser *parser, bool is_negated) {
    const char *start = parser->at;
    const Expr *left = parse_primary(parser, is_negated);
    while (left && (is_next(parser, ".") || is_next(parser, "["))) {
        if (!count_part(parser)) return NULL;
        if (take(parser, "[")) {
            const Expr *index = parse_conditional(parser);
            if (!index || !expect(parser, "]")) return NULL;
            left = finish(parser, start, (Expr){EXPR_ELEMENT, .left = left, .right = index});
        } else {
            pass(parser, 1);
            left = parse_member(parser, start, left);
        }
    }
    return left;
}

/* The type, or 0 if no cast is next. Without the types of names, only an operand after (Node) tells one. */
static char take_cast(Parser *parser) {
    Parser ahead = *parser;
    if (!take(&ahead, "(")) return 0;
    char type = 'L';
    for (const char *letter = "BCSIJFD"; *letter; letter++)
        if (is_next(&ahead, descriptor_primitive_name(*letter))) type = *letter;
    size_t length = name_length(ahead.at);
    pass(&ahead, length);
    if (!length || !take(&ahead, ")") ||
        (type == 'L' && (!name_length(ahead.at) || is_next(&ahead, "instanceof"))))
        return 0;
    *parser = ahead;
    return type;
}

static const Expr *parse_unary(Parser *parser, bool is_negated) {
    const char *start = parser->at;
    if (!count_part(parser)) return NULL;
    if (is_next(parser, "++") || is_next(parser, "--")) return refuse(parser, NULL);
    if (take(parser, "+")) return parse_unary(parser, false);
    Expr expr = {.kind = take(parser, "!")   ? EXPR_NOT
                         : take(parser, "-") ? EXPR_NEGATE
                         : take(parser, "~") ? EXPR_COMPLEMENT
                                             : EXPR_CAST};
    if (expr.kind == EXPR_CAST && !(expr.literal.type = take_cast(parser)))
        return parse_postfix(parser, is_negated);
    expr.left = parse_unary(parser, expr.kind == EXPR_NEGATE);
    return expr.left && expr.literal.type != 'L' ? finish(parser, start, expr) : expr.left;
}

typedef struct {
    const char *token;
    ExprKind kind;
    int precedence;
} Operator;

/* One that begins like another comes first. */
static const Operator operators[] = {
    {"||", EXPR_OR_ELSE, 1},    {"&&", EXPR_AND_THEN, 2},
    {"|", EXPR_OR, 3},          {"^", EXPR_XOR, 4},
    {"&", EXPR_AND, 5},         {"==", EXPR_EQUAL, 6},
    {"!=", EXPR_NOT_EQUAL, 6},  {">>>", EXPR_SHIFT_UNSIGNED, 8},
    {"<<", EXPR_SHIFT_LEFT, 8}, {">>", EXPR_SHIFT_RIGHT, 8},
    {"<=", EXPR_AT_MOST, 7},    {">=", EXPR_AT_LEAST, 7},
    {"<", EXPR_LESS, 7},        {">", EXPR_GREATER, 7},
    {"+", EXPR_ADD, 9},         {"-", EXPR_SUBTRACT, 9},
    {"*", EXPR_MULTIPLY, 10},   {"/", EXPR_DIVIDE, 10},
    {"%", EXPR_REMAINDER, 10},  {"instanceof", EXPR_INSTANCEOF, 7},
};

static const Operator *take_operator(Parser *parser, int least_precedence) {
    if (is_next(parser, "++") || is_next(parser, "--")) return NULL;
    for (const Operator *one = operators; one < operators + G_N_ELEMENTS(operators); one++)
        if (is_next(parser, one->token))
            return one->precedence >= least_precedence && take(parser, one->token) ? one : NULL;
    return NULL;
}

static const Expr *parse_binary(Parser *parser, int least_precedence) {
    const char *start = parser->at;
    const Expr *left = parse_unary(parser, false);
    for (const Operator *taken; left && (taken = take_operator(parser, least_precedence));) {
        Expr expr = {taken->kind, .left = left};
        if (!count_part(parser)) return NULL;
        if (expr.kind == EXPR_INSTANCEOF) do
                expr.name = take_name(parser);
            while (expr.name && take(parser, "."));
        else
            expr.right = parse_binary(parser, taken->precedence + 1);
        left = expr.name || expr.right ? finish(parser, start, expr) : NULL;
    }
    return left;
}

static const Expr *parse_conditional(Parser *parser) {
    const char *start = parser->at;
    Expr expr = {EXPR_CONDITIONAL, .left = parse_binary(parser, 0)};
    if (!expr.left || !take(parser, "?")) return expr.left;
    expr.right = parse_conditional(parser);
    expr.otherwise = expr.right && expect(parser, ":") ? parse_conditional(parser) : NULL;
    return expr.otherwise ? finish(parser, start, expr) : NULL;
}

const Expr *expression_parse(const char *text, Arena *arena, Error *error) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    Parser parser = {valid, .arena = arena, .error = error};
    pass(&parser, 0);
    const Expr *expr = parse_conditional(&parser);
    if (expr) take(&parser, ";");
    return expr && *parser.at ? refuse(&parser, NULL) : expr;
}
