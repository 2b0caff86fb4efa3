/* A folder of sources with what its build file says of it. The build file is only read, never run. */
#pragma once

#include "replay/program/libraries.h"

typedef struct {
    const char *folder, *name;
    /* Folders, each of which may be missing. The first of each pair is the program's, the second its tests'.
     */
    GPtrArray *roots[2], *resources[2];
    GPtrArray *dependencies;
    const char *encoding; /* of its sources, or NULL */
} ProjectModule;

typedef struct {
    Libraries *libraries; /* whose arena holds all the strings */
    GPtrArray *modules;   /* of the whole build */
    GPtrArray *files;     /* the paths of those that were read */
    bool has_build_file;
} Project;

/* Whether it is named like a build file, or is a folder that has one. */
bool project_is_at(const char *path);

/* `folder` is absolute. Without a build file, the names of its folders tell what they hold. */
MUST_CHECK bool project_open(Project *project, const char *folder, Error *error);
void project_clear(Project *project);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Project, project_clear)

/* The nearest folder above with a build file, or NULL. Free it with g_free. */
char *project_folder_above(const char *path);

/* The modules within that folder, and after them perhaps those that they need; the Dependencies on those get
 * their `is_module`. Free the list only. */
GPtrArray *project_modules_for(const Project *project, const char *folder, bool follows_needs);

/* ---- For the readers of build files ---- */

/* With Maven's usual folders. NULL if the project has it already, or has too many. */
ProjectModule *project_add_module(Project *project, const char *folder);

/* The absolute path, which lasts as long as the project. */
char *project_path(Project *project, const char *folder, const char *relative);

/* What is not UTF-8 is replaced, since only comments and names of people have such characters. */
MUST_CHECK char *build_file_read(const char *path, Error *error);

MUST_CHECK bool maven_read(Project *project, const char *folder, Error *error);
MUST_CHECK bool gradle_read(Project *project, const char *folder, Error *error);
