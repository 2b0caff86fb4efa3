/* What a lesson points at, ringed as with a highlighter pen. It is written as a word, and for some kinds a
 * name or a range after it: "operands", "object user", "line 5-9". */
#pragma once

#include "ui/widgets/scene.h"

typedef struct HighlightKind HighlightKind;

typedef struct {
    const HighlightKind *kind;
    const char *name;
    uint64_t first, last; /* if the name is a number or a range */
} Highlight;

/* It borrows the text. */
MUST_CHECK bool highlight_parse(const char *text, Highlight *highlight, Error *error);

/* Once the panels are drawn. What is not on show gets no ring. */
void highlights_draw(Scene *scene, const Highlight *highlights, size_t count);

/* Of a highlight of lines, whether the source that has been drawn lacks the last; false for any other. */
bool highlight_is_scrolled_away(Scene *scene, const Highlight *highlight);

/* The ring of the highlight at that index, or NULL if it has found no place. */
const Group *highlight_ring(const Picture *picture, size_t index);

/* Words that a question mark stands for, in the parts of the picture that some highlights name. If none of
 * those is on show, it is in all panels but those of the program's code. */
typedef struct {
    char **words; /* may be NULL */
    const Highlight *places;
    size_t place_count;
} Concealment;

/* Once the panels are drawn. */
void concealment_apply(Scene *scene, const Concealment *concealment);
