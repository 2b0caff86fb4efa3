/* The actions of threads in the words of the source, and the reasons for what a read sees. Free each result
 * with g_free. */
#pragma once

#include "model/threads/happens_before.h"

/* NULL unless the code at the site is at hand. */
const ModelMethod *site_method(const Model *model, const ActionSite *site);

/* -1 if it is not known. */
int site_line(const Model *model, const ActionSite *site);

/* "Main.java:8", or "" if that is not known. */
char *spell_action_site(const Model *model, const ActionSite *site);

/* The field, the element or the call at the site: "box.size", "list.add(i)". NULL if its code is not at hand.
 */
char *spell_expression_at(const Model *model, const ActionSite *site);

/* "data = 42", "ready → true", "lock monitor", "latch.await()". */
char *spell_action(const Model *model, const ActionNode *node);

/* The write that has made a version: "data = 42" or, if the library has, "list.add(i)". */
char *spell_write(const Model *model, const SharedVariable *variable, const Version *version);

/* "0 or 42", from the oldest. */
char *spell_versions(const SharedVariable *variable, const Versions *versions);

/* At a `read` step, why it may see value number `choice`: "reader sees 0: nothing orders writer's data = 42
 * before this read." */
char *spell_reason_for_read(const Model *model, uint32_t choice);

/* Why the current thread is sure to see what another has written to the variable; NULL if no edge that is
 * known says so. */
char *spell_reason_for_visibility(const Model *model, const SharedVariable *variable);
