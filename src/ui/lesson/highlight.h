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

/* The highlights that are one word, such as "operands"; NULL beyond the last. */
const char *highlight_word(size_t index);

/* Once the panels are drawn. What is not on show gets no ring. */
void highlights_draw(Scene *scene, const Highlight *highlights, size_t count);

/* As much of it as has been drawn and is in sight. */
Rect highlight_place(Scene *scene, const Highlight *highlight);

/* By which a panel knows that it is wanted: that of its object, or else of the landmark of its name. */
Key highlight_key(const Scene *scene, const Highlight *highlight);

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
