/* The markup of a worksheet and of its key. assets/page/worksheet.js marks the answers. */
#pragma once

#include "lessons/exercises/exercise.h"
#include "ui/render/svg.h"
#include "viewer/screen.h"

#define KEY_MARK "<body class=\"handout worksheet key\">"

typedef struct {
    Session *session;
    Screen *screen;
    const GPtrArray *exercises;
    bool is_exam;
} Worksheet;

/* Takes the session to each question and each answer, and fills in both pages. */
MUST_CHECK bool worksheet_put_pages(const Worksheet *worksheet, GString *sheet, GString *key, Error *error);
