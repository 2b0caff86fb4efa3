/* Reads an optimised method's provenance: what has become of the original, and what each part stands for. */
#pragma once

#include "model/state/model.h"

/* The latest optimised version of an original method that can be listed and is still entered, or NULL. */
const ModelMethod *model_newest_version(const Model *model, const ModelMethod *original);

/* The one that the current frame runs, or else the newest of its method; NULL if there is none. */
const ModelMethod *model_version_on_show(const Model *model);

static inline Invalidation model_invalidation(const Model *model, const ModelMethod *version) {
    return model_machine_code(&model->compiler, version->id).event.invalidation;
}

/* What the current step has made, if it is a `compile`; otherwise NULL. */
const ModelMethod *model_version_of_step(const Model *model);

/* Whether it can be listed, and its class is still loaded. */
bool model_version_is_listed(const Model *model, const ModelMethod *version);

/* NULL once its class is unloaded. */
const ModelMethod *model_heated_method(const Model *model, HeatEvent heat);

static inline const Provenance *version_provenance(const ModelMethod *version) {
    return version->compiled->provenance;
}

/* The instruction that the one at this pc of the optimised code has come from. */
static inline SourceSpot version_origin(const ModelMethod *version, uint32_t pc) {
    return version_provenance(version)->instructions[pc];
}

/* The same as a pc of the original, in which inlined code counts as its call. */
uint16_t version_original_pc(const ModelMethod *version, uint32_t pc);

/* The source line of an instruction of any method, in the file of that method: of inlined code the innermost
 * line that lies there. -1 if it is not known. */
int method_innermost_line(const ModelMethod *method, uint32_t pc);

/* Whether that is its line, or the line of an inlined call that has led there. */
bool method_is_on_line(const ModelMethod *method, uint32_t pc, int line);

/* The scope that has taken the place of a call, or 0 if that is not inlined. */
uint32_t version_scope_of_call(const ModelMethod *version, SourceSpot call);

/* NULL unless an object is made there. */
const JudgedAllocation *version_allocation_at(const ModelMethod *version, SourceSpot spot);

/* NULL if there is none. */
const OptimiserRemark *version_refusal_at(const ModelMethod *version, SourceSpot call);

bool version_has_removed_lock(const ModelMethod *version, SourceSpot spot);
uint32_t version_count_removed_locks(const ModelMethod *version);

static inline bool allocation_is_replaced(const JudgedAllocation *allocation) {
    return allocation && allocation->verdict.reason == REASON_STAYS_LOCAL;
}

/* The replaced object that has a field in this local slot, or NULL. */
const JudgedAllocation *version_object_in_slot(const ModelMethod *version, uint32_t slot);

/* ---- Names. Free each with g_free. ---- */

/* "User", "int[]". NULL if the object is made in code that is not at hand. */
char *version_allocated_type(const ModelMethod *version, const JudgedAllocation *allocation);

/* "user", if its slots are user.num and user.id. One without slots goes by its type, so this may be NULL. */
char *version_object_name(const ModelMethod *version, const JudgedAllocation *object);

/* ---- Coverage ---- */

/* Asks about the original instructions that an optimised one stands for: see compiler/provenance.h. */

/* About an instruction of an original method whose code is at hand. */
typedef bool InstructionTest(const void *context, const ModelMethod *method, uint32_t pc);

/* Whether the optimised instruction covers one that passes the test. Only then is `found` written. */
bool version_finds_covered(const ModelMethod *version, uint32_t pc, InstructionTest *test,
                           const void *context, SourceSpot *found);
