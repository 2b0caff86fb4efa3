/* jvmscope exercises: a worksheet about a program as a web page, and the teacher's key as another. */
#pragma once

#include "viewer/screen.h"

enum { WORKSHEET_USUAL_QUESTIONS = 10, WORKSHEET_MOST_QUESTIONS = 40 };

typedef struct {
    uint64_t question_count; /* 0 if not given */
    bool is_exam;            /* the page has no answers in it, and so cannot mark any */
} WorksheetOptions;

/* For sheet.html, the key is sheet-key.html. `output` may be NULL, which is refused. */
MUST_CHECK bool worksheet_write(const RunOptions *run, const PictureOptions *picture,
                                const WorksheetOptions *options, const char *output, Error *error);
