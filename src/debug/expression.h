/* An expression in Java's syntax that only reads: a breakpoint's condition, or what is hovered in the source.
 * It never changes once it is parsed, so threads may share it. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* A value with its Java type. */
typedef struct {
    char type; /* a descriptor letter, with L for arrays too; or one of the two below */
    union {
        int64_t integer; /* a boolean and a char too */
        double real;
        uint32_t object;   /* however the inspector numbers them; 0 is null */
        const char *text;  /* TYPE_OF_TEXT */
        const void *class; /* TYPE_OF_CLASS */
    };
} TypedValue;

enum { TYPE_OF_TEXT = '"', TYPE_OF_CLASS = 'T' }; /* a string literal, and a class's name before a dot */

typedef enum {
    EXPR_LITERAL,
    EXPR_NAME,
    EXPR_FIELD,   /* left.name */
    EXPR_CALL,    /* left.name(right); either may be NULL */
    EXPR_ELEMENT, /* left[right] */
    EXPR_CAST,    /* (literal.type) left */
    EXPR_INSTANCEOF,
    EXPR_CONDITIONAL, /* left ? right : otherwise */
    EXPR_NOT,
    EXPR_OR_ELSE,
    EXPR_AND_THEN,
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_LESS,
    EXPR_AT_MOST,
    EXPR_GREATER,
    EXPR_AT_LEAST,
    EXPR_OR,
    EXPR_XOR,
    EXPR_AND,
    EXPR_SHIFT_LEFT, /* from here on, the result is a number */
    EXPR_SHIFT_RIGHT,
    EXPR_SHIFT_UNSIGNED,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
    EXPR_NEGATE,
    EXPR_COMPLEMENT,
} ExprKind;

typedef struct Expr Expr;
struct Expr {
    ExprKind kind;
    const char *text; /* as it was written */
    const char *name;
    TypedValue literal;
    const Expr *left, *right, *otherwise;
};

/* The result lives in `arena`. The error says what is wrong, and where. */
MUST_CHECK const Expr *expression_parse(const char *text, Arena *arena, Error *error);
