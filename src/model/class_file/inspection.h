/* A copy of one class file that a user looks into and changes: what is selected and unfolded, and where the
 * verifier stands. */
#pragma once

#include "model/class_file/structure.h"
#include "model/class_file/verdict.h"

typedef struct {
    GBytes *original;
    uint8_t *copy;
    GArray *changes; /* for undoing */
    ClassFinder finder;
    Structure structure; /* these two are of the copy */
    ClassVerdict verdict;

    const ClassItem *item; /* that is selected; never the whole file */
    uint32_t offset;       /* of the selected byte, which is in that item unless it is empty */
    bool is_half_typed;    /* the next digit is the low one */
    GHashTable *unfolded;
    GPtrArray *rows; /* the ClassItems that are not folded away */
    GArray *trail;   /* the offsets from which links were followed */

    int method; /* that the verifier is shown on; -1 while the bytes are */
    Verification verification;
} Inspection;

/* There must be some bytes, and LARGEST_STRUCTURE at most. */
Inspection *inspection_new(GBytes *bytes, ClassFinder finder);
void inspection_free(void *pointer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inspection, inspection_free)

static inline bool inspection_is_changed_at(const Inspection *inspection, uint32_t offset) {
    return inspection->copy[offset] !=
           ((const uint8_t *)g_bytes_get_data(inspection->original, NULL))[offset];
}

/* ---- Selecting ---- */

/* Both unfold what hides it. An offset past the end is the last. */
void inspection_select(Inspection *inspection, const ClassItem *item);
void inspection_select_byte(Inspection *inspection, uint32_t offset);

size_t inspection_row(const Inspection *inspection);
bool inspection_is_unfolded(const Inspection *inspection, const ClassItem *item);
void inspection_toggle(Inspection *inspection, const ClassItem *item);

/* The item's own link; for an instruction, that of its operand. NULL if there is none. */
const ClassItem *inspection_link(const Inspection *inspection, const ClassItem *item);
void inspection_follow(Inspection *inspection, const ClassItem *item);
void inspection_go_back(Inspection *inspection);

/* ---- Changing ---- */

/* Of the selected byte. */
void inspection_change(Inspection *inspection, uint8_t value);

/* The high half of it, and then the low half. */
void inspection_type_digit(Inspection *inspection, uint8_t digit);
void inspection_undo(Inspection *inspection);

/* ---- The verifier ---- */

/* The item of a method of the verdict's file. */
const ClassItem *inspection_method_item(const Inspection *inspection, int method);

/* The selected method, or else the one that is refused, or else the first with code. -1 if there is none. */
int inspection_likely_method(const Inspection *inspection);

/* Selects the instruction of that step, or of the last. The method must have code. */
void inspection_verify(Inspection *inspection, int method, uint32_t step);

/* The same at the first step that is about that pc. False if the verifier never gets there. */
bool inspection_verify_at(Inspection *inspection, int method, uint32_t pc);
void inspection_show_bytes(Inspection *inspection);

/* About the selection, or the verifier's step. Free them with g_free. */
char *inspection_badge(const Inspection *inspection);
char *inspection_sentence(const Inspection *inspection);
