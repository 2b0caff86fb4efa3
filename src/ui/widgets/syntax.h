/* Just enough of Java's lexical grammar (JLS 3) to colour a file, line by line. */
#pragma once

#include "base/common.h"

typedef enum { TOKEN_PLAIN, TOKEN_KEYWORD, TOKEN_LITERAL, TOKEN_STRING, TOKEN_COMMENT } TokenKind;

/* What is still open at the end of a line. */
typedef enum { SYNTAX_IN_CODE, SYNTAX_IN_COMMENT, SYNTAX_IN_TEXT_BLOCK } SyntaxState;

/* Writes a TokenKind for each byte of the line into `kinds`, unless that is NULL. */
SyntaxState syntax_scan_line(const char *line, SyntaxState state, uint8_t *kinds);
