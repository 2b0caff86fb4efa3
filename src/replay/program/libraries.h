/* The jars that a program needs, out of those that the user has. Nothing is ever downloaded. */
#pragma once

#include "replay/program/xml.h"

typedef struct Pom Pom;
typedef struct Dependency Dependency;

struct Dependency {
    const char *group, *artifact;
    const char *version, *classifier; /* may be NULL */
    bool is_for_tests;
    bool is_pom;                   /* it has no jar, only dependencies */
    bool may_be_module, is_module; /* of the same build */
    const Xml *exclusions;         /* the first, or NULL */
    const Dependency *needed_by;   /* NULL if the build file names it */
};

typedef struct {
    Arena arena;
    GPtrArray *repositories;       /* folders */
    GHashTable *poms;              /* by path */
    GPtrArray *platforms;          /* the Poms that say which version is meant */
    GHashTable *seen;              /* "group:artifact" */
    GPtrArray *jars;               /* the class path so far */
    GPtrArray *missing, *replaced; /* of what was asked for, each as it is told to the user */
} Libraries;

Libraries *libraries_new(void);
void libraries_free(Libraries *libraries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Libraries, libraries_free)

/* Every jar in the folder and below it. */
void libraries_add_folder(Libraries *libraries, const char *folder);

/* The jars of these Dependencies, and of all that they need. Of several versions, the nearest is taken. */
void libraries_add(Libraries *libraries, const GPtrArray *dependencies);

/* The entry of the class path so far that has a file such as org/junit/Test.class, or NULL. */
const char *libraries_find_file(const Libraries *libraries, const char *name);

/* Adds sentences on what is missing, and on what another version stands in for. */
void libraries_tell(const Libraries *libraries, GString *notes);

/* The pom of that version or else of the nearest, or NULL. */
const Pom *libraries_find_pom(Libraries *libraries, const Dependency *dependency);

/* ---- maven.c ---- */

/* With its parents. It lasts as long as the libraries do. */
MUST_CHECK const Pom *pom_read(Libraries *libraries, const char *path, Error *error);

/* Adds those that whoever uses it needs too, or with no `user` all. */
void pom_add_dependencies(Libraries *libraries, const Pom *pom, const Dependency *user,
                          GPtrArray *dependencies);

/* What its dependencyManagement says, or NULL. */
const char *pom_managed_version(Libraries *libraries, const Pom *pom, const Dependency *dependency);
