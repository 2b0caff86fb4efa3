/* Values and methods in the words of somebody who thinks of the source, not of the heap: an object goes by
 * what it holds. Free each result with g_free. */
#pragma once

#include "model/state/values.h"

/* For a sentence: 5, "abc", the Node with 9, the Point with x = 1, y = 2, the ArrayList [1, 2]. */
char *phrase_value(const Model *model, Value value);

/* The same for an object that has just been made: a new Node with 9. */
char *phrase_new_value(const Model *model, Value value);

/* For a list or a formula: 5, "abc", Node 9, [1, 2]. */
char *phrase_briefly(const Model *model, Value value);

/* The same, but with only the type of what has elements: int[5], ArrayList. */
char *phrase_label(const Model *model, Value value);

/* Whether it stands for a value and not for a thing: a String, a box or an enum constant. */
bool object_is_plain_value(const ModelObject *object);

/* As a call of it begins: "sum", "new Node", "lambda". */
char *phrase_method(const ModelMethod *method);

bool method_is_lambda(const ModelMethod *method);
