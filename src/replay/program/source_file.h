/* A Java source file, read and skimmed: just enough is understood to lay it out for javac. */
#pragma once

#include "base/error.h"

#define LARGEST_SOURCE_FILE (8 * MB)

/* One that is not inside a method. */
typedef struct {
    char *name;       /* as Class.getName() gives it */
    char *super;      /* its simple name, or NULL */
    GPtrArray *tests; /* the names of its own methods that have one of JUnit's annotations */
    bool is_abstract, has_main;
} DeclaredClass;

typedef struct {
    char *path;         /* as the user would write it */
    char *text;         /* in UTF-8, without a byte-order mark */
    char *package;      /* as a relative path, such as com/example; "" if it has none */
    char *public_type;  /* NULL if none of its top-level types is public */
    GPtrArray *types;   /* the names of its top-level types, in order */
    GPtrArray *classes; /* DeclaredClasses, the nested ones too */
    GHashTable *names;  /* each identifier in its code, and each dotted name as a path: java, java/util */
    bool is_compact;    /* its main method stands outside any class, as JDK 25 allows */
} SourceFile;

MUST_CHECK SourceFile *source_file_read(const char *path, const char *encoding, Error *error);
void source_file_free(SourceFile *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFile, source_file_free)

/* Where javac wants it: in its package's folder, and named after its public type. Free it with g_free. */
char *source_file_proper_path(const SourceFile *source);

/* An empty list of SourceFiles, which frees them. */
GPtrArray *source_files_new(void);

/* Where sources are looked for, besides around those that need them. The lists may be NULL. */
typedef struct {
    const char *encoding;
    char **roots;
    char **class_path; /* as with javac; but a class file there is used in place of its source */
} SourcePath;

/* Adds the files that those in the list may need. One that cannot be read is left out, since it may not be
 * needed; `unreadable` says what was wrong with the first. */
void source_files_gather(GPtrArray *sources, const SourcePath *where, Error *unreadable);

/* Whether one of the SourceFiles has a top-level type of this name. */
bool source_files_declare(const GPtrArray *sources, const char *type);
