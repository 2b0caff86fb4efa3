/* The ways into a program that has several: its main methods and its tests. */
#pragma once

#include "replay/program/source_file.h"

typedef enum { ENTRY_MAIN, ENTRY_TEST_CLASS, ENTRY_TEST } ProgramEntryKind;

typedef struct {
    ProgramEntryKind kind;
    char *name; /* com.example.StackTest, with #pops for a single test */
    char *path; /* of its SourceFile */
} ProgramEntry;

/* The ProgramEntries of these SourceFiles: first the main methods, and then each class before its tests. */
GPtrArray *entries_of(const GPtrArray *sources);

/* Those that --main or --test names: a class with or without its package, a test's method, or both with # or
 * a dot between. A star is all test classes. They are borrowed. */
GPtrArray *entries_named(const GPtrArray *entries, bool are_tests, const char *name);

/* The first few names of the main methods or the tests, for a message. Free it with g_free. */
char *entries_spell(const GPtrArray *entries, bool are_tests);
