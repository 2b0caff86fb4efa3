/* The file chooser: a few places, and what one folder holds. */
#pragma once

#include "ui/pages/page_parts.h"

typedef struct {
    char *path;
    char *name;       /* fit to draw */
    const char *kind; /* in words; NULL for a folder */
} FileRow;

typedef struct {
    const char *folder;   /* fit to draw */
    const GArray *places; /* these two hold FileRows */
    const GArray *rows;
    size_t chosen;
    const char *problem; /* why the folder cannot be read, or NULL */
} ChooserPage;

/* The verbs of its actions. */
enum { CHOOSER_ROW, CHOOSER_PLACE, CHOOSER_UP };

/* What the user has typed is in the view. */
void chooser_page_draw(Scene *scene, Rect rest, const ChooserPage *page);
