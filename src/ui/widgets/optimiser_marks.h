/* What the optimiser has changed, as it is marked in a listing: tags on the original's instructions, and
 * headings and brackets over the ranges of the optimised code. */
#pragma once

#include "model/code/verdicts.h"
#include "ui/widgets/widgets.h"

typedef enum { ROW_INSTRUCTION, ROW_INLINED, ROW_REPLACED, ROW_CASES } CodeRowKind;

typedef struct {
    CodeRowKind kind;
    uint32_t pc;         /* of the instruction, or of the first under the heading */
    uint32_t depth;      /* how many inlined ranges it lies in */
    SourceSpot spot;     /* the call or the allocation that a heading stands for */
    uint32_t first_case; /* of those that a row under a switch has */
} CodeRow;

/* An original method has no headings. Free the CodeRows with g_array_unref. */
GArray *code_rows(const ModelMethod *method);

/* Cuts them off the left of the row. */
void take_brackets(Scene *scene, Rect *rect, CodeRow row);

void draw_code_heading(Scene *scene, Rect rect, Font font, const ModelMethod *version, CodeRow row);

/* A word on a pale ground, from the right of the row. */
Rect take_tag(Scene *scene, Rect *row, Tone tone, const char *text);

/* Tags from the right of the row for what has become of an instruction. True if it is gone. */
bool take_marks(Scene *scene, Rect *row, const ModelMethod *version, SourceSpot spot);

/* Shows it as the help for `rect`, and clears it. */
void show_verdict(Scene *scene, Rect rect, Verdict verdict);

/* The verdict on an instruction, while the pointer is in `rect`. See verdict_at. */
void offer_verdict(Scene *scene, Rect rect, const ModelMethod *method, uint32_t pc,
                   const ModelMethod *version);

/* ---- Heat ---- */

/* How near a method is to being optimised. */

/* "2/3", or "hot". */
const char *format_heat(Scene *scene, const ModelMethod *method);

void draw_heat_bar(Scene *scene, Rect bar, const ModelMethod *method);

/* Explains the counts while the pointer is in `rect`. */
void offer_heat_help(Scene *scene, Rect rect, const ModelMethod *method);

/* From the right of a row: a small bar, or a tag for an optimised method. Nothing with -Xint, or if that
 * would take more than `spare`. */
void take_heat(Scene *scene, Rect *row, const ModelMethod *method, float spare);

const char *optimised_code_help(void);
