/* The class files that a user can look into, and behind them all that the verifier may ask about: the class
 * path, then the JDK. Names are as in Class.getName(). */
#pragma once

#include "model/class_file/verdict.h"
#include "model/state/model.h"
#include "replay/program/run_options.h"

typedef struct ClassSet ClassSet;

/* Those of a class file and the classes nested in it, of a jar or a folder of classes, of a source once it is
 * compiled, or a class by its name. */
MUST_CHECK ClassSet *class_set_open(const RunOptions *options, Error *error);

/* Those that a run has loaded so far, starting with `first` if that is one. NULL if there is none. */
ClassSet *class_set_of_run(const Model *model, const ModelClass *first, const char *jdk);

void class_set_free(ClassSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassSet, class_set_free)

const GPtrArray *class_set_names(const ClassSet *set); /* sorted, and never empty */
const char *class_set_first(const ClassSet *set);

/* Fails for one that is missing, empty, or larger than LARGEST_STRUCTURE. */
MUST_CHECK GBytes *class_set_read(ClassSet *set, const char *name, Error *error);

/* It lasts as long as the set. */
ClassFinder class_set_finder(ClassSet *set);

/* Whether the options name a class file or a jar that there is no running, but only looking into. */
bool is_only_for_inspection(const RunOptions *options);
