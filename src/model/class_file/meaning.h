/* What the items of a class file mean, in words. Free each `char *` with g_free. */
#pragma once

#include "model/class_file/structure.h"

/* "max_stack"; for a row of a table "#7 Methodref", "[2]", "Code" or "12: iadd". */
char *item_title(const Structure *structure, const ClassItem *item);

/* The number as it stands in the file: "2", "#7", "0x0021". Empty for anything else. */
char *item_value(const Structure *structure, const ClassItem *item);

/* What that comes to: "Java 17", "java/lang/Object", "ACC_PUBLIC, ACC_SUPER". For an item with parts, a
 * summary of them. It may be empty. Long text is cut short unless it is wanted `whole`. */
char *item_meaning(const Structure *structure, const ClassItem *item, bool whole);

/* Explains the item, and the byte at `offset` if that is a character of it. */
char *item_sentence(const Structure *structure, const ClassItem *item, uint32_t offset);
