/* The page of a class file: its bytes beside its structure, or the verifier at work on one method. */
#pragma once

#include "model/class_file/inspection.h"
#include "ui/pages/page_parts.h"

/* What a click means, as the verb of a page_action. */
typedef enum {
    INSPECT_BYTE, /* its offset */
    INSPECT_ITEM, /* its index, as for the next two */
    INSPECT_FOLD,
    INSPECT_LINK,
    INSPECT_METHOD, /* its index */
    INSPECT_PC,
    INSPECT_CLASS, /* among the matches */
    INSPECT_BYTES,
    INSPECT_VERIFIER,
    INSPECT_FAULT,
    INSPECT_UNDO,
    INSPECT_LESS,
    INSPECT_MORE,
    INSPECT_SAVE,
    INSPECT_FIND,
    INSPECT_NEXT,
    INSPECT_PREVIOUS,
} InspectVerb;

typedef struct {
    const Inspection *inspection;
    const char *name;
    size_t class_count;       /* that there are to choose from */
    const GPtrArray *matches; /* the names that fit the view's finder, while that is open */
    size_t chosen_match;
    const ClassItem *pointed; /* in either panel; may be NULL */
    const char *notice;       /* what became of the last thing asked for; may be NULL */
    bool can_close;           /* there is a run behind it */
    bool is_still, is_compact;
} ClassFilePage;

void class_file_page_draw(Scene *scene, Rect window, const ClassFilePage *page);

/* ---- Its parts ---- */

/* How wide the bytes would like to be, if the window is so wide. */
float hex_panel_width(float window_width);
void hex_panel(Scene *scene, Rect area, const ClassFilePage *page);
void structure_panel(Scene *scene, Rect area, const ClassFilePage *page);
void verifier_panels(Scene *scene, Rect rest, const ClassFilePage *page);

/* As source code has them: an opcode is a keyword. */
Color item_color(const Scene *scene, const Structure *structure, const ClassItem *item);
void explain_item(Scene *scene, Rect rect, const Structure *structure, const ClassItem *item,
                  uint32_t offset);
