/* Looking into class files, with nothing running: in a window, or for a file that is written. */
#pragma once

#include "inspector/class_set.h"
#include "model/class_file/inspection.h"
#include "viewer/perspective.h"

/* Where it starts. Any of these may be NULL. */
typedef struct {
    const char *class_name;
    char **changes;     /* each is OFFSET=HEX */
    const char *byte;   /* an offset */
    const char *method; /* for the verifier: NAME, NAME(DESCRIPTOR) or either with @PC or @end */
} InspectorOptions;

/* Of the class that the options name, changed and selected as they say. */
MUST_CHECK Inspection *inspection_open(ClassSet *classes, const InspectorOptions *options, Error *error);

/* It takes over the set, even if it fails. If it `can_close`, Esc gives ACTION_CLOSE. */
MUST_CHECK Perspective *inspector_new(ClassSet *classes, const InspectorOptions *options,
                                      const PictureOptions *picture, bool can_close, Error *error);

/* In front of a perspective that shows a run, on that class or, with 0, on the one that is running. */
MUST_CHECK Perspective *inspector_of_run(const Perspective *run, ClassId class, const PictureOptions *picture,
                                         Error *error);

const Inspection *inspector_inspection(const Perspective *perspective);
const char *inspector_class_name(const Perspective *perspective);

/* A still (.png, .svg), or the changed copy (.class). */
MUST_CHECK bool inspector_write(ClassSet *classes, const InspectorOptions *options,
                                const PictureOptions *picture, const char *output, Error *error);

/* A line of JSON for the class that the options name, or else for each. */
MUST_CHECK bool inspector_print(ClassSet *classes, const InspectorOptions *options, FILE *out, Error *error);

/* Into a folder that does not exist yet. Gives the path, to be freed with g_free. */
MUST_CHECK char *inspection_save(const Inspection *inspection, const char *name, Error *error);
