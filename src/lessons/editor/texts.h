/* The texts of a draft, as a teacher types them. A text that the lesson has in both languages is edited in
 * the current one. */
#pragma once

#include "lessons/editor/draft.h"

typedef enum {
    TEXT_NONE,
    TEXT_TITLE,
    TEXT_SUMMARY,
    TEXT_RECAP,
    /* These are the selected stop's. */
    TEXT_HEADING,
    TEXT_BODY,
    TEXT_CAPTION,
    TEXT_QUESTION,
    TEXT_ANSWER,
    TEXT_WRONG_ANSWER,
    TEXT_REASON,
    TEXT_NOTES,
    TEXT_KIND_COUNT
} TextKind;

typedef struct {
    TextKind kind;
    int index; /* among the wrong answers */
} TextPlace;

/* Not yet translated. */
typedef struct {
    const char *member;
    const char *label, *hint;
    bool has_probes, has_lines;
} TextInfo;

const TextInfo *text_info(TextKind kind);

static inline bool text_places_are_equal(TextPlace place, TextPlace other) {
    return place.kind == other.kind && place.index == other.index;
}

/* The TextPlaces that are on offer, in their order. Free them with g_array_unref. */
GArray *draft_text_places(const Draft *draft);

/* Of that stop, if it is a stop's. "" if there is none. Free it with g_free. */
char *draft_text(const Draft *draft, size_t stop, TextPlace place);

/* These two are called between draft_begin and draft_end. The second drops the texts that have been emptied,
 * with all that goes with them. */
void draft_set_text(Draft *draft, TextPlace place, const char *text);
void draft_tidy_texts(Draft *draft);

/* A text as a member has it. Free it with g_free. */
char *text_escape_braces(const char *text);
