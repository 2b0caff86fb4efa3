/* Writes an object's life story. It visits only the few places that can matter: the birth, the collections
 * that can move the object, and the steps that it takes to close in on its death. */
#pragma once

#include "model/heap/story.h"
#include "replay/cursor.h"

/* Carries the story on up to step `end`. What it has found is kept if the task is cancelled. */
void life_story_extend(SearchCursor *cursor, Story *story, uint64_t end);

/* Does that for the model's step without a cursor, if it is plain that nothing has happened to the object. */
bool life_story_skips_to(Story *story, const Model *model);
