/* Bytecode and constant pools as text, after the manner of javap. Free each `char *` with g_free. */
#pragma once

#include "classfile/bytecode.h"

/* The pc of each instruction, as uint32_t. Free them with g_array_unref. */
GArray *listing_pcs(const Code *code);

typedef struct {
    Bytecode instruction;
    char *mnemonic; /* "iload_1", "wide iinc" */
    char *operands; /* "10", "#7", "2, 1", a branch's target, a switch's cases; or "" */
    char *comment;  /* what they mean: a variable's name, "User.id", a string in quotes; or "" */
    char *bytes;    /* "10 0a" */
} ListingLine;

ListingLine listing_line(const ClassFile *file, const Code *code, uint32_t pc);
void listing_line_clear(ListingLine *line);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ListingLine, listing_line_clear)

/* The variable that a load, a store or an iinc uses, or NULL. */
const LocalVariable *listing_variable(const Code *code, const Bytecode *instruction);

/* "Methodref", as in JVMS 4.4; "" for an unused entry. */
const char *listing_constant_kind(ConstantTag tag);

/* What the entry means: "Frames.compute()", "User.id", "999" in quotes. */
char *listing_constant_text(const ClassFile *file, uint16_t index);

/* Whether entries of this kind start as symbolic references and are resolved on first use (JVMS 5.1). */
bool listing_constant_is_symbolic(ConstantTag tag);

/* The class that a row of an exception table catches, or "any". */
char *listing_catch_type(const ClassFile *file, const ExceptionHandler *handler);
