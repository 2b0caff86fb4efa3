/* An object's mark word, bit by bit. */
#pragma once

#include "model/mark_word.h"
#include "ui/panels/widgets.h"

#define MARK_WORD_HEIGHT 106.0F

void draw_mark_word(Scene *scene, Rect area, const ModelObject *object);

const char *mark_word_help(void);

/* "unlocked". */
const char *describe_lock(LockBits lock);
