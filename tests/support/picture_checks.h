/* Questions about a picture, answered from its draw list. */
#pragma once

#include "ui/widgets/picture.h"

/* The first text that holds `part`, or NULL. */
const Item *picture_find_text(const Picture *picture, const char *part);

size_t picture_count_arrows(const Picture *picture);

/* Describes a text that overlaps another, or leaves its panel or card; NULL if none does. Free it. */
char *picture_find_flaw(const Picture *picture);
