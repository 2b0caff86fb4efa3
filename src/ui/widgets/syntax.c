#include "ui/widgets/syntax.h"

#define TEXT_BLOCK_QUOTES "\"\"\""

static const char keywords[] =
    " abstract assert boolean break byte case catch char class continue default do double else enum extends"
    " final finally float for if implements import instanceof int interface long native new package permits"
    " private protected public record return sealed short static strictfp super switch synchronized this"
    " throw throws transient try var void volatile while yield ";
static const char literals[] = " true false null ";

static bool is_among(const char *words, const char *word, size_t length) {
    for (const char *at = words; (at = memmem(at, strlen(at), word, length)); at++)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

/* Just past `closer`, or NULL if the line does not have it. */
static const char *past_closer(const char *at, const char *closer, bool has_escapes) {
    for (; *at; at += has_escapes && at[0] == '\\' && at[1] ? 2 : 1)
        if (strncmp(at, closer, strlen(closer)) == 0) return at + strlen(closer);
    return NULL;
}

typedef struct {
    TokenKind kind;
    const char *end;   /* NULL if it takes the rest of the line */
    SyntaxState state; /* in that case */
} Token;

static Token rest_of(SyntaxState state, const char *at) {
    if (state == SYNTAX_IN_COMMENT) return (Token){TOKEN_COMMENT, past_closer(at, "*/", false), state};
    return (Token){TOKEN_STRING, past_closer(at, TEXT_BLOCK_QUOTES, true), state};
}

static Token word_at(const char *at, bool looks_up) {
    bool is_number = g_ascii_isdigit(*at);
    size_t length = 1;
    while (is_word_byte(at[length]) || (is_number && at[length] == '.')) length++;
    Token token = {.kind = TOKEN_PLAIN, .end = at + length};
    if (!looks_up) return token;
    if (is_number || is_among(literals, at, length))
        token.kind = TOKEN_LITERAL;
    else if (is_among(keywords, at, length))
        token.kind = TOKEN_KEYWORD;
    return token;
}

static Token token_at(const char *at, bool looks_up) {
    if (is_word_byte(*at)) return word_at(at, looks_up);
    if (at[0] == '/' && at[1] == '/') return (Token){.kind = TOKEN_COMMENT};
    if (at[0] == '/' && at[1] == '*') return rest_of(SYNTAX_IN_COMMENT, at + 2);
    if (at[0] == '"' && at[1] == '"' && at[2] == '"') return rest_of(SYNTAX_IN_TEXT_BLOCK, at + 3);
    if (*at == '"' || *at == '\'')
        return (Token){.kind = TOKEN_STRING, .end = past_closer(at + 1, *at == '"' ? "\"" : "'", true)};
    return (Token){.kind = TOKEN_PLAIN, .end = at + 1};
}

SyntaxState syntax_scan_line(const char *line, SyntaxState state, uint8_t *kinds) {
    for (const char *at = line; *at;) {
        Token token = state == SYNTAX_IN_CODE ? token_at(at, kinds) : rest_of(state, at);
        const char *end = token.end ? token.end : at + strlen(at);
        if (kinds) memset(kinds + (at - line), (int)token.kind, (size_t)(end - at));
        state = token.end ? SYNTAX_IN_CODE : token.state;
        at = end;
    }
    return state;
}
