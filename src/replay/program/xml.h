/* The elements of an XML file and their text, which is all that a pom.xml has. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct Xml Xml;
struct Xml {
    const char *name;
    const char *text; /* without white space at its ends */
    Xml *first_child, *next, *parent;
};

/* Gives the root element, which lives in `arena`. */
MUST_CHECK const Xml *xml_read(const char *path, Arena *arena, Error *error);

/* Each takes a path such as "build/resources", and NULL for an element that is missing. */
const Xml *xml_find(const Xml *element, const char *path);
const Xml *xml_first_in(const Xml *element, const char *path);
const char *xml_text(const Xml *element, const char *path); /* NULL if it is empty, too */
