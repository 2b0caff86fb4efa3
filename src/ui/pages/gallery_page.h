/* The first page: the lessons and the demos as cards, beside the files that were opened last. */
#pragma once

#include "ui/pages/page_parts.h"

/* Entries come in this order. */
typedef enum { ENTRY_OPEN, ENTRY_RECENT, ENTRY_LESSON, ENTRY_DEMO } EntryKind;

/* Something that can be chosen. */
typedef struct {
    EntryKind kind;
    const char *title, *summary;
    const char *chapter;
    size_t stop_count;

    /* Filled in by gallery_page_draw, also for a card that is out of sight: */
    Rect place, thumbnail_place;
} GalleryEntry;

/* A way through the lessons. */
typedef struct {
    const char *title, *summary;
} GalleryCourse;

typedef struct {
    GalleryEntry *entries; /* its lessons are those of one course, chapter by chapter */
    size_t count, chosen;
    const GalleryCourse *courses;
    size_t course_count, course;
    const char *problem; /* or NULL */
} GalleryPage;

/* The verbs of its actions. The index is an entry's, or for the last a course's. */
enum { GALLERY_START, GALLERY_SHOW, GALLERY_COURSE };

#define THUMBNAIL_ASPECT 1.6F
#define THUMBNAIL_RADIUS 7.0F

/* Each thumbnail's place has a placeholder, to be painted over. */
void gallery_page_draw(Scene *scene, Rect rest, GalleryPage *page);
