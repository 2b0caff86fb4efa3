/* The text of a slide, in the little of Markdown that it needs: a line is a paragraph, or a point if it
 * begins with a dash, and lines between fences are code. */
#pragma once

#include "base/arena.h"

#define FENCE "```"

typedef enum { TEXT_PARAGRAPH, TEXT_POINT, TEXT_CODE } TextBlockKind;

typedef struct {
    TextBlockKind kind;
    const char *text; /* without its dash or its fences */
} TextBlock;

/* They end with one that has no text. */
const TextBlock *blocks_parse(const char *text, Arena *arena);

/* Whether every fence that opens has one that closes. */
bool blocks_are_closed(const char *text);
