/* The value of an expression in one of the model's frames. debug/expression.h has the language. */
#pragma once

#include "debug/evaluate.h"
#include "model/state/values.h"

/* The frame's code must be known. The value's letter is set. The error is a sentence for the user. */
MUST_CHECK bool frame_evaluate(const Model *model, const ModelFrame *frame, const char *text, Value *value,
                               Error *error);

/* See expression_test. */
MUST_CHECK bool frame_test(const Model *model, const ModelFrame *frame, const Expr *condition, bool *is_true,
                           Error *error);
